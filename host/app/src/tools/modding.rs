//! `temblor mod`.

mod c;
mod drive;
mod project;
mod rust;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use temblor_bundle::MOD_TEMPLATE;
use temblor_services::{CommandLine, Folders};
use temblor_text::command::Args;

use self::project::{Place, Project};
use super::sdk;

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// A command line with none of these gets a map.
const STARTS: [&str; 7] = ["map", "devmap", "spmap", "demo", "connect", "menu", "exec"];

/// The modules call the crate's library by its name.
const RUSTS_WORDS: &str = "abstract alloc as async await become box break const continue core crate do dyn else enum extern \
    false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self serde static std \
    struct super test trait true try type typeof unsafe unsized use virtual where while yield";

#[derive(clap::Subcommand)]
pub enum Mod {
    /// Write a small working mod into a new folder here
    New {
        /// The name of the folder, the crate and the mod
        name: String,
    },
    /// Compile a mod, and put it and its assets into its folder in the home folder
    Build(Place),
    /// Build a mod and play it; whenever one of its files is saved, build it again and reload it
    Run(Place),
    /// Build a mod into one pk3, for every platform
    Pack {
        #[command(flatten)]
        place: Place,
        /// The file to write [default: NAME.pk3]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Unpack the SDK, with the stock game's sources and the example mods, and print its folder
    Sdk,
    /// Build a mod, and serve it to the SDK's test harness
    #[command(hide = true)]
    Drive(Place),
}

impl Mod {
    pub(super) fn run(self, folders: &Folders) -> Result<()> {
        let result = match self {
            Self::New { name } => new(&name)?,
            Self::Build(place) | Self::Run(place) => {
                let project = Project::find(&place)?;
                let folder = project.install(&folders.home()?)?;
                format!("Built {}. Play it with: temblor +set fs_game {}", folder.display(), project.name)
            }
            Self::Pack { place, out } => {
                let project = Project::find(&place)?;
                let file = out.unwrap_or_else(|| format!("{}.pk3", project.name).into());
                project.pack(&file)?;
                format!("Wrote {}. It belongs in a folder named {} beside baseoa.", file.display(), project.name)
            }
            Self::Sdk => sdk::unpack()?.display().to_string(),
            Self::Drive(place) => {
                let project = Project::find(&place)?;
                return project.install(&folders.home()?).and_then(|_| drive::serve(folders, &project.name));
            }
        };
        Ok(writeln!(std::io::stdout(), "{result}")?)
    }

    /// The game notices by itself what each later build changes.
    pub(super) fn lead_to_play(&self, folders: &Folders, command_line: &mut CommandLine) -> Result<bool> {
        let Self::Run(place) = self else { return Ok(false) };
        let (project, home) = (Project::find(place)?, folders.home()?);
        let mut built = project.stamps();
        project.install(&home)?;

        let mut commands = command_line.commands().iter().map(Args::parse);
        if !commands.any(|command| STARTS.iter().any(|name| command.is(name))) {
            command_line.prepend(&["devmap", "fault"].into_iter().collect());
        }
        command_line.prepend(&["set", "fs_game", &project.name].into_iter().collect());
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(LOOK_EVERY);
                let found = project.stamps();
                if std::mem::replace(&mut built, found.clone()) != found
                    && let Err(error) = project.install(&home)
                {
                    log::warn!("{error:#}; the game goes on as it was");
                }
            }
        });
        Ok(true)
    }
}

/// Returns what to do next.
fn new(name: &str) -> Result<String> {
    project::check_name(name)?;
    let is_rusts = RUSTS_WORDS.split_whitespace().any(|word| word == name);
    anyhow::ensure!(!is_rusts, "{name:?} will not do as a name: Rust has its own use for it");
    sdk::new_crate(name, MOD_TEMPLATE)?;
    Ok(format!(
        "Wrote the mod {name}. Build it and play it:

    cd {name}
    temblor mod run

Then change the railgun's damage in src/lib.rs, and save. The running match picks it up."
    ))
}
