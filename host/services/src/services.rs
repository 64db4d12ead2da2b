//! What server and client share, and how it is put together.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::io::Write;
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use temblor_abi::syscall::{EXTENSION_CVAR, Extension, Syscall};
use temblor_abi::{CvarFlags, ModuleKind};
use temblor_console::{Command, Console, Cvar, CvarId, Origin};
use temblor_files::{Files, GameDir};
use temblor_net::{Journal, Resolver};
use temblor_protocol::Versions;
use temblor_text::command::Args;
use temblor_vm::{Limits, Sandbox};

use crate::budget::Budget;
use crate::clock::Clock;
use crate::transcript::Transcript;
use crate::visit::Visit;
use crate::watch::Watch;
use crate::{Circumstances, CommandLine, CommonCvars, Folders, LoadError, Map, NetworkCvars, StockModules};

/// What [`Services`] are made from.
pub struct Setup {
    /// Where the game's files are.
    pub folders: Folders,
    /// The command line, the seed, the date and the journal.
    pub circumstances: Circumstances,
    /// The modules for a game that brings none.
    pub stock: StockModules,
    /// A private folder for compiled modules, such as [`Folders::cache`].
    pub cache: Option<PathBuf>,
    /// Where printed text goes besides the scrollback, such as [`crate::terminal::echo`].
    pub echo: fn(&[u8]),
}

/// The parts of the engine that server and client share.
pub struct Services {
    /// The ids of the cvars that both heed.
    pub cvars: CommonCvars,
    /// Those of the network.
    pub network: NetworkCvars,
    /// The source of the run's randomness.
    pub seed: u64,
    /// Whatever could differ from run to run is asked for through this.
    pub journal: Journal,
    pub(crate) command_line: CommandLine,
    pub(crate) clock: Clock,
    pub(crate) resolver: RefCell<Resolver>,
    pub(crate) transcript: Rc<RefCell<Transcript>>,
    pub(crate) log_generation: Cell<u32>,
    pub(crate) sandbox: Sandbox,
    pub(crate) stock: StockModules,
    /// The command that modules read with `Argv`.
    pub(crate) current_command: RefCell<Args>,
    pub(crate) last_map: RefCell<Weak<Map>>,
    pub(crate) game_log: RefCell<Option<Box<dyn Write>>>,
    pub(crate) visit: RefCell<Option<Visit>>,
    pub(crate) watch: RefCell<Watch>,
    pub(crate) tap: RefCell<Option<crate::modules::Tap>>,
    pub(crate) budget: Budget,
    pub(crate) has_told_of_botlib: Cell<bool>,
    /// Whether a script or the list of bans is there and could not be read. It may have been meant to keep people out.
    pub has_unread_settings: Cell<bool>,
    quitting: Cell<bool>,
    console: RefCell<Console>,
    files: RefCell<Arc<Files>>,
}

impl Services {
    /// Opens the search path and starts the sandbox. See to [`Files::damaged`] afterwards.
    pub fn new(setup: Setup) -> Result<Rc<Self>, LoadError> {
        let Setup { folders, circumstances, stock, cache, echo } = setup;
        let Circumstances { command_line, seed, calendar, journal } = circumstances;
        let files = Arc::new(Files::open(folders.layout(command_line.game()?)?)?);
        let transcript = Rc::new(RefCell::new(Transcript::default()));
        let copy = transcript.clone();
        let mut console = Console::new(move |text| {
            echo(text);
            copy.borrow_mut().write(text);
        });
        for (name, value) in command_line.settings() {
            // The command runs again in its turn, and is reported then.
            drop(console.cvars.set_now(Origin::User, &name, Some(&value)));
        }
        let cvars = CommonCvars::declare(&mut console.cvars);
        console.cvars.force(cvars.game, files.layout().game.as_ref().map_or("", GameDir::as_str));
        console.cvars.force(cvars.data_notice, folders.notice(&files).unwrap_or_default());
        let look_up = Syscall::from(Extension::GetValue).number(ModuleKind::Game).unwrap_or_default().to_string();
        console.cvars.declare(
            EXTENSION_CVAR,
            &look_up,
            CvarFlags::ROM,
            "The syscall by which modules find extensions.",
        );
        console.declare(crate::commands::COMMANDS);
        Ok(Rc::new(Self {
            cvars,
            network: NetworkCvars::declare(&mut console.cvars),
            seed,
            journal,
            command_line,
            clock: Clock::new(calendar),
            resolver: RefCell::default(),
            transcript,
            log_generation: Cell::default(),
            sandbox: Sandbox::new(Limits::default(), cache.map(|cache| cache.join("modules")))?,
            stock,
            current_command: RefCell::default(),
            last_map: RefCell::default(),
            game_log: RefCell::default(),
            visit: RefCell::default(),
            watch: RefCell::default(),
            tap: RefCell::default(),
            budget: Budget::default(),
            has_told_of_botlib: Cell::default(),
            has_unread_settings: Cell::default(),
            quitting: Cell::default(),
            console: RefCell::new(console),
            files: RefCell::new(files),
        }))
    }

    /// The console, for one statement.
    pub fn console(&self) -> RefMut<'_, Console> {
        self.console.borrow_mut()
    }

    /// One cvar, for one statement.
    pub fn cvar(&self, id: CvarId) -> Ref<'_, Cvar> {
        Ref::map(self.console.borrow(), |console| &console.cvars[id])
    }

    /// Sets one of the engine's own cvars.
    pub fn set_cvar(&self, id: CvarId, value: impl AsRef<[u8]>) {
        self.console().cvars.force(id, value);
    }

    /// Prints a line on the console.
    pub fn print_line(&self, text: impl AsRef<[u8]>) {
        self.console().print_line(text);
    }

    /// The search path.
    pub fn files(&self) -> Arc<Files> {
        self.files.borrow().clone()
    }

    /// Makes another search path the game, and forgets what the old game set. No module may be running.
    pub fn change_game(&self, files: Files) {
        self.console().forget_game();
        self.use_files(Arc::new(files));
    }

    pub(crate) fn use_files(&self, files: Arc<Files>) {
        self.set_cvar(self.cvars.game, files.layout().game.as_ref().map_or("", GameDir::as_str));
        self.files.replace(files);
    }

    /// The next waiting command that is not the console's own.
    pub fn next_command(&self) -> Option<Command> {
        if self.quitting.get() { None } else { self.console().next_command(self) }
    }

    /// Ends the program after this frame.
    pub fn quit(&self) {
        self.quitting.set(true);
    }

    /// Whether `quit` has run.
    pub fn is_quitting(&self) -> bool {
        self.quitting.get()
    }

    /// Makes a command the one that modules read, before one of them is told of it.
    pub fn set_current_command(&self, command: Args) {
        self.current_command.replace(command);
    }

    /// Sends what the game writes to the file `g_log` to `sink` instead.
    pub fn divert_game_log(&self, sink: impl Write + 'static) {
        self.game_log.replace(Some(Box::new(sink)));
    }

    /// The protocols that this program speaks.
    pub fn versions(&self) -> Versions {
        let [legacy, checksummed] = [self.network.legacy_protocol, self.network.protocol].map(|id| self.cvar(id).int());
        Versions { legacy, checksummed }
    }

    /// Starts a frame at `now`, the time since the program started.
    pub fn advance(&self, now: Duration) {
        self.set_clock(now);
        self.follow_log_setting();
        let verbose = self.cvar(self.cvars.developer).is_on();
        log::set_max_level(if verbose { log::LevelFilter::Debug } else { log::LevelFilter::Info });
        let mut console = self.console();
        console.end_frame();
        console.scrollback.set_time(self.milliseconds());
    }
}

#[cfg(test)]
impl Services {
    /// Those of a mod with no files, and its home folder.
    pub(crate) fn of_empty_mod() -> (Rc<Self>, tempfile::TempDir) {
        let home = tempfile::TempDir::new().unwrap();
        temblor_files::replace_file(&home.path().join("mine/maps/none.bsp"), b"").unwrap();
        let folders = Folders { no_data: true, home: Some(home.path().to_owned()), ..Folders::default() };
        let (command_line, _) = CommandLine::split(["+set fs_game mine"]);
        let circumstances = Circumstances { command_line, ..Circumstances::default() };
        let setup = Setup { folders, circumstances, stock: StockModules::default(), cache: None, echo: |_| () };
        (Self::new(setup).unwrap(), home)
    }
}
