//! `temblor unpack`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use temblor_bundle::{CGAME, GAME, PACK, RENDERERS, SDK, UI};
use temblor_files::replace_file;

#[derive(clap::Args)]
pub struct Unpack {
    /// The folder to write into
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Unpack {
    pub(super) fn run(self) -> Result<()> {
        let modules =
            [("qagame", GAME), ("cgame", CGAME), ("ui", UI)].map(|(name, code)| (format!("modules/{name}.wasm"), code));
        let renderers =
            RENDERERS.iter().map(|&(name, code)| (format!("renderers/{DLL_PREFIX}{name}{DLL_SUFFIX}"), code));
        let sdk = SDK.iter().map(|(path, text)| (format!("sdk/{path}"), text.as_bytes()));
        for (path, content) in
            modules.into_iter().chain(renderers).chain(sdk).chain([("temblor-base.pk3".into(), PACK)])
        {
            replace_file(&self.folder.join(path), content)?;
        }
        Ok(writeln!(std::io::stdout(), "{} has temblor-base.pk3, modules, renderers and sdk", self.folder.display())?)
    }
}
