//! `temblor demo`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use temblor_files::{Files, GamePath};
use temblor_protocol::Digest;
use temblor_protocol::demo::protocol_of;

/// Newest first. The messages of all are alike.
const EXTENSIONS: [&str; 3] = ["dm_71", "dm_70", "dm_68"];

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
        let (name, protocol, bytes) = read(&file, open_files)?;
        let protocol =
            protocol.with_context(|| format!("{name}: a demo's name ends in its protocol, such as .dm_71"))?;
        let digest = Digest::of(&bytes, protocol).map_err(|error| anyhow!("{name}: {error}"))?;
        Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(&digest)?)?)
    }
}

/// A demo's name for messages, its protocol and its content. A file on disk needs no game data.
fn read(file: &Path, open_files: impl FnOnce() -> Result<Arc<Files>>) -> Result<(String, Option<i32>, Vec<u8>)> {
    let name = file.display().to_string();
    let missing = match std::fs::read(file) {
        Ok(bytes) => return Ok((name.clone(), protocol_of(&name), bytes)),
        Err(error) => anyhow!("{name}: {error}"),
    };
    let bare = name.strip_prefix("demos/").unwrap_or(&name);
    let Some(path) = GamePath::parse(format!("demos/{bare}")).ok().filter(|_| !bare.contains('/')) else {
        return Err(missing);
    };
    let found = open_files()?.read_any(&path, &EXTENSIONS)?;
    Ok((found.location.to_string(), protocol_of(&found.location.path.to_string()), found.bytes))
}
