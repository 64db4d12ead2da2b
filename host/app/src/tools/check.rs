//! `temblor check`.

mod findings;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use temblor_files::{Files, GamePath};
use temblor_services::terminal::harmless;
use temblor_text::{BStr, ByteSlice};

use findings::{Findings, Inspector};

#[derive(clap::Args)]
pub struct Check {
    /// Maps, models, images, sounds, material scripts, archives or game folders: on disk, or by their names in the game
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also list the files that each one uses, and where they come from
    #[arg(long, short)]
    verbose: bool,
    /// Fail for a missing texture or another warning too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub(super) fn run(self, mut files: Files) -> Result<()> {
        let (mut out, mut counts) = (std::io::stdout().lock(), [0; 3]);
        for path in &Vec::from_iter(self.paths.iter().flat_map(|path| temblor_files::game_folders(path))) {
            let is_archive = path
                .extension()
                .is_some_and(|own| ["pk3", "pak"].iter().any(|ending| own.eq_ignore_ascii_case(ending)));
            let is_collection = path.is_dir() || is_archive && path.exists();
            let names = if is_collection { files.lay_over(path)? } else { vec![super::game_file(&mut files, path)?] };
            let inspector = Inspector::new(&files);
            for name in &names {
                let Some(mut findings) = inspector.inspect(name) else {
                    ensure!(is_collection, "{}: this is no kind of file that the engine reads", path.display());
                    continue;
                };
                if is_archive && let Some(wrapper) = wrapper_of(name) {
                    findings
                        .warnings
                        .push(format!("the game will not find it: pack what {wrapper} holds, and not the folder"));
                }
                self.print(&mut out, &files, name, &findings, is_collection)?;
                counts[if findings.outcome.is_err() { 2 } else { usize::from(!findings.warnings.is_empty()) }] += 1;
            }
        }
        let [sound, warned, refused] = counts;
        writeln!(
            out,
            "{} checked: {sound} sound, {warned} with warnings, {refused} refused",
            sound + warned + refused
        )?;
        ensure!(refused == 0, "{refused} of the files cannot be used");
        ensure!(warned == 0 || !self.strict, "{warned} of the files have warnings");
        Ok(())
    }

    fn print(
        &self,
        out: &mut impl Write,
        files: &Files,
        name: &GamePath,
        findings: &Findings,
        is_one_of_many: bool,
    ) -> Result<()> {
        let place = files.locate(name).map_or(name.to_string(), |location| location.to_string());
        let mut lines = vec![match &findings.outcome {
            Ok(summary) => format!("{place}: {summary}"),
            Err(cause) => format!("{place}: refused: {cause}"),
        }];
        lines.extend(findings.warnings.iter().map(|warning| format!("  warning: {warning}")));
        if self.verbose || !is_one_of_many {
            lines.extend(findings.used.iter().map(|location| format!("  uses {location}")));
        }
        // The names come from strangers' files.
        lines.iter().try_for_each(|line| writeln!(out, "{}", harmless(line.as_bytes())))?;
        Ok(())
    }
}

/// The folder above a map's `maps`, which was packed by mistake.
fn wrapper_of(path: &GamePath) -> Option<&BStr> {
    let (wrapper, _) = path.folded().split_once_str("/maps/")?;
    (path.folded().ends_with(b".bsp") && !path.folded().starts_with(b"maps/")).then(|| wrapper.as_bstr())
}
