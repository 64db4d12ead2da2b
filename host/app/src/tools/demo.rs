//! `temblor demo`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use temblor_client::DemoFile;
use temblor_protocol::Digest;
use temblor_protocol::demo::protocol_of;
use temblor_services::{CommandLine, Folders};

use super::OpenFiles;
use super::video::Video;

#[derive(clap::Subcommand)]
pub enum Demo {
    /// Decode every message, and print counts, checksums and samples as JSON
    Digest {
        /// A .dm_71, .dm_70 or .dm_68 file, or the name of a demo in the game data
        file: PathBuf,
    },
    /// Print each gamestate, server command and snapshot as a line of JSON
    Dump {
        /// A demo's file, or the name of one in the game data
        file: PathBuf,
    },
    /// Render a demo with its sound into a video, through ffmpeg and with no display
    Video(Video),
}

impl Demo {
    pub(super) fn run(self, open_files: OpenFiles<'_>, folders: &Folders, command_line: &CommandLine) -> Result<()> {
        match self {
            Self::Digest { file } => digest(read(&file, open_files)?),
            Self::Dump { file } => {
                let DemoFile { place, bytes, .. } = read(&file, open_files)?;
                temblor_lab::dump::write(&bytes, &place, BufWriter::new(std::io::stdout().lock()))
            }
            Self::Video(video) => video.run(folders, command_line),
        }
    }
}

/// A file on disk needs no game data.
pub(super) fn read(file: &Path, open_files: OpenFiles<'_>) -> Result<DemoFile> {
    DemoFile::anywhere(file, |name| anyhow::Ok(DemoFile::in_game(&*open_files()?, name)?))
}

fn digest(DemoFile { title, place, bytes }: DemoFile) -> Result<()> {
    let protocol =
        protocol_of(&title).with_context(|| format!("{place}: a demo's name ends in its protocol, such as .dm_71"))?;
    let digest = Digest::of(&bytes, protocol).map_err(|error| anyhow!("{place}: {error}"))?;
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(&digest)?)?)
}
