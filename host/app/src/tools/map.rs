//! `temblor map`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use temblor_files::{BASE_GAME, Files, GameDir, GamePath, replace_file};
use temblor_formats::bsp::Bsp;
use temblor_formats::material::{Library, lookup_name};
use temblor_map_compiler::{Failure, Fault, Quality, Setup, compile};
use temblor_scene::{Screenshot, Size};

#[derive(clap::Subcommand)]
pub enum Map {
    /// Compile the .map text of Radiant or TrenchBroom into a map, with its visibility and light
    Build {
        /// The map's text. If it lies in a folder named maps, the textures beside that are found too
        #[arg(value_name = "FILE.map")]
        source: PathBuf,
        /// The file to write [default: beside the text]
        #[arg(long, value_name = "FILE.bsp")]
        out: Option<PathBuf>,
        /// Write it into the home folder instead, with a picture for the menus, where +map NAME finds it
        #[arg(long, conflicts_with = "out")]
        install: bool,
        /// Take seconds: a rough PVS, hard shadows and no bounced light
        #[arg(long)]
        draft: bool,
    },
}

impl Map {
    pub(super) fn run(self, mut files: Files) -> Result<()> {
        let Self::Build { source, out, install, draft } = self;
        let (text, started) = (std::fs::read(&source).with_context(|| source.display().to_string())?, Instant::now());
        let own = files.lay_over_home_of(&source)?;
        let name = Path::new(source.file_name().with_context(|| format!("{own} is no file"))?);
        let game = files.layout().home.join(files.layout().game.as_ref().map_or(BASE_GAME, GameDir::as_str));
        let out = out.unwrap_or_else(|| {
            if install { game.join("maps").join(name) } else { source.clone() }.with_extension("bsp")
        });
        let is_text = out.extension().is_some_and(|end| end.eq_ignore_ascii_case("map"))
            || out.canonicalize().ok() == Some(source.canonicalize()?);
        ensure!(!is_text, "{}: that is a map's text, so name a .bsp with --out", out.display());
        if install {
            temblor_services::Map::check_name(name.as_os_str().as_encoded_bytes())?;
        }

        let used = RefCell::new(BTreeSet::new());
        let read = |name: &[u8]| {
            let file = files.read(&GamePath::parse(name).ok()?).ok()?;
            used.borrow_mut().insert(name.to_vec());
            Some(file.bytes)
        };
        let (scripts, quality) =
            (temblor_scene::read_scripts(&files), if draft { Quality::Draft } else { Quality::Full });
        let warn =
            |warnings: &[Fault]| warnings.iter().for_each(|warning| log::warn!("{}: {warning}", source.display()));
        let map = match compile(&text, Setup { scripts: &scripts, files: &read, quality, progress: &show_progress }) {
            Ok(map) => map,
            Err(Failure { fault, warnings }) => {
                warn(&warnings);
                return refuse(&source, &fault);
            }
        };
        warn(&map.warnings);
        replace_file(&out, &map.bsp)?;
        if install {
            let size = Size::new(map.picture.width as u32, map.picture.height as u32);
            let picture =
                Screenshot { size, rgb: map.picture.pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect() };
            temblor_client::save_png(&game.join("levelshots").join(name).with_extension("png"), &picture)?;
            let installed = Files::open(files.layout().clone())?;
            let used = used.take().into_iter().filter_map(|name| GamePath::parse(name).ok());
            let lacking = used.filter(|path| installed.locate(path).is_none()).map(|path| path.to_string());
            for left in lacking.chain(lacking_scripts(&Bsp::parse(&map.bsp)?, &scripts, &installed)) {
                log::warn!("the game will not find {left} beside the map's text: copy it into {}", game.display());
            }
        }
        Ok(writeln!(
            std::io::stdout(),
            "{}: {}; made in {:.1} s",
            out.display(),
            map.summary,
            started.elapsed().as_secs_f32()
        )?)
    }
}

/// The files of those of a map's materials for which the game has no script.
fn lacking_scripts(map: &Bsp, known: &Library, installed: &Files) -> BTreeSet<String> {
    let installed = temblor_scene::read_scripts(installed);
    let lacking =
        map.shaders.iter().map(|shader| lookup_name(&shader.name)).filter(|name| installed.body(name).is_none());
    lacking.filter_map(|name| Some(known.script(&name)?.1.to_owned())).collect()
}

/// A leak leaves a point file.
fn refuse(source: &Path, fault: &Fault) -> Result<()> {
    ensure!(!fault.trail.is_empty(), "{}: {fault}", source.display());
    let (trail, points) = (source.with_extension("lin"), fault.trail.iter());
    let points: String = points.map(|point| format!("{} {} {}\n", point.x, point.y, point.z)).collect();
    replace_file(&trail, points.as_bytes())?;
    bail!("{}: {fault}. An editor shows that way from the point file {}", source.display(), trail.display())
}

/// One line for each step, which a terminal shows growing.
fn show_progress(step: &str, percent: usize) {
    let mut log = std::io::stderr();
    let (start, end) = (if log.is_terminal() { "\r" } else { "" }, if percent == 100 { "\n" } else { "" });
    if percent == 100 || log.is_terminal() {
        drop(write!(log, "{start}{step}: {percent}%{end}"));
    }
}
