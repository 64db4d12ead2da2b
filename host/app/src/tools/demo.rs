//! `temblor demo`.

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use temblor_client::DemoFile;
use temblor_files::Files;
use temblor_protocol::Digest;
use temblor_protocol::demo::protocol_of;

#[derive(clap::Subcommand)]
pub enum Demo {
    /// Decode every message, and print counts, checksums and samples as JSON
    Digest {
        /// A .dm_71, .dm_70 or .dm_68 file, or the name of a demo in the game data
        file: PathBuf,
    },
}

impl Demo {
    pub(super) fn run(self, open_files: impl FnOnce() -> Result<Arc<Files>>) -> Result<()> {
        let Self::Digest { file } = self;
        // A file on disk needs no game data.
        let DemoFile { title, place, bytes } =
            DemoFile::anywhere(&file, |name| anyhow::Ok(DemoFile::in_game(&*open_files()?, name)?))?;
        let protocol = protocol_of(&title)
            .with_context(|| format!("{place}: a demo's name ends in its protocol, such as .dm_71"))?;
        let digest = Digest::of(&bytes, protocol).map_err(|error| anyhow!("{place}: {error}"))?;
        Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(&digest)?)?)
    }
}
