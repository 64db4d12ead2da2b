//! `temblor unpack`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use temblor_bundle::{CGAME, GAME, PACK, RENDERERS, SDK, UI};
use temblor_files::replace_file;

#[derive(clap::Args)]
pub struct Unpack {
    /// The folder to write into
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Replace files that have been changed
    #[arg(long)]
    force: bool,
}

impl Unpack {
    pub(super) fn run(self) -> Result<()> {
        let modules =
            [("qagame", GAME), ("cgame", CGAME), ("ui", UI)].map(|(name, code)| (format!("modules/{name}.wasm"), code));
        let renderers =
            RENDERERS.iter().map(|&(name, code)| (format!("renderers/{DLL_PREFIX}{name}{DLL_SUFFIX}"), code));
        let sdk = SDK.iter().map(|(path, text)| (format!("sdk/{path}"), text.as_bytes()));
        let all = modules.into_iter().chain(renderers).chain(sdk).chain([("temblor-base.pk3".into(), PACK)]);
        let all: Vec<_> = all.map(|(path, content)| (self.folder.join(path), content)).collect();
        for (file, content) in &all {
            let is_changed = std::fs::read(file).is_ok_and(|there| there != *content);
            ensure!(self.force || !is_changed, "{} is there with other content: --force replaces it", file.display());
        }
        all.iter().try_for_each(|(file, content)| replace_file(file, content))?;
        Ok(writeln!(std::io::stdout(), "{} has temblor-base.pk3, modules, renderers and sdk", self.folder.display())?)
    }
}
