//! What a run learns from the machine, all of which goes through its journal.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use temblor_files::{FileError, GamePath};
use temblor_net::journal::{Progress, Start};
use temblor_net::{Journal, Lookup, Side};
use temblor_text::BString;

use crate::{Calendar, CommandLine, LoadError, Services};

/// The options for journals, which both programs take.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Journaling {
    /// Record every input, packet and reading of the clock in a new file, passwords too
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,
    /// Repeat the run in a journal, with no socket and no window, and report the first frame that differs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["journal", "seed"])]
    pub replay: Option<PathBuf>,
}

/// What makes one run differ from another at its start.
#[derive(Default)]
pub struct Circumstances {
    /// Its early settings apply at once; [`Services::run_startup`] queues the rest.
    pub command_line: CommandLine,
    /// The source of all randomness.
    pub seed: u64,
    /// The date.
    pub calendar: Calendar,
    /// Where they and all that follows are recorded, or come from.
    pub journal: Journal,
}

impl Circumstances {
    /// Today's, with no journal. The seed is random unless it is given.
    pub fn new(command_line: CommandLine, seed: Option<u64>) -> Self {
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        Self { command_line, seed, calendar: Calendar::now(), journal: Journal::default() }
    }

    /// Starts recording these, or gives those of the run that is to be replayed in their place.
    pub fn journaled(self, options: &Journaling, program: Side) -> Result<Self, LoadError> {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        if let Some(file) = &options.journal {
            let commands = self.command_line.commands().iter().map(|command| command.to_vec()).collect();
            let start = Start { program, version, seed: self.seed, date: self.calendar.to_text(), commands };
            return Ok(Self { journal: Journal::record(file, start)?, ..self });
        }
        let Some(file) = &options.replay else { return Ok(self) };
        let (journal, start) = Journal::replay(file)?;
        let refuse = |cause| Err(LoadError::Replay { file: file.clone(), cause });
        let Some(calendar) = Calendar::parse(&start.date) else { return refuse("its date is damaged") };
        match start.program {
            _ if !self.command_line.commands().is_empty() => return refuse("a replay takes no +commands"),
            Side::Server if program == Side::Client => return refuse("it is for temblor-server to replay"),
            Side::Client if program == Side::Server => return refuse("it is for temblor to replay"),
            _ if start.version != version => log::warn!("{} was recorded by version {}", file.display(), start.version),
            _ => {}
        }
        let command_line = CommandLine(start.commands.into_iter().map(BString::from).collect());
        Ok(Self { command_line, seed: start.seed, calendar, journal })
    }
}

/// Loose files change from run to run, so a journal holds their content. Archives are taken to stay as they are.
#[derive(Default, Serialize, Deserialize)]
enum Found {
    #[default]
    Nowhere,
    InGameData,
    Loose(Vec<u8>),
}

impl Services {
    /// A file for a script or a module.
    pub fn read_file(&self, path: &GamePath) -> Result<Vec<u8>, FileError> {
        let files = self.files();
        let find = || match files.locate(path) {
            None => Found::Nowhere,
            Some(location) if location.packed => Found::InGameData,
            Some(_) => files.read(path).map_or(Found::InGameData, |file| Found::Loose(file.bytes)),
        };
        match self.journal.ask(find) {
            Found::Nowhere => Err(FileError::NotFound(path.clone())),
            Found::InGameData => files.read(path).map(|file| file.bytes),
            Found::Loose(bytes) => Ok(bytes),
        }
    }

    /// Starts or continues the search for a host. Ask again in a later frame while it is pending.
    pub fn look_up(&self, name: &str, default_port: u16) -> Lookup {
        self.journal.ask(|| self.resolver.borrow_mut().look_up(name, default_port))
    }

    /// Ends the journal, if there is one, and gives a line on how the run ended.
    pub fn finish_journal(&self) -> Result<Option<String>, LoadError> {
        Ok(self.journal.finish()?.map(|Progress { frames, state }| format!("{frames} frames, final state {state:08x}")))
    }
}
