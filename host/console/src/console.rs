//! The console's state, and the path of a command through it.

use std::collections::BTreeMap;

use temblor_abi::CvarFlags;
use temblor_text::command::quoted;
use temblor_text::{BString, text};

use crate::buffer::{self, Queue, Waiting};
use crate::builtins::{self, BUILTINS};
use crate::command::Stored;
use crate::{Bindings, Command, CommandDef, CommandError, Cvars, Lane, Origin, Scrollback, expand::expand};

/// Uses of `exec`, `vstr` and aliases in one frame, beyond which a script is taken to be an endless loop.
const MAX_EXPANSIONS: usize = 2000;
const MAX_MODULE_COMMANDS: usize = 1024;

/// The files that `exec` and completion can reach.
pub trait Scripts {
    /// A script's content, or a message that names it and says why there is none.
    fn read(&self, name: &[u8]) -> Result<Vec<u8>, String>;

    /// The names in a folder that end in `suffix`.
    fn list(&self, folder: &str, suffix: &str) -> Vec<BString>;
}

type Echo = Box<dyn FnMut(&[u8])>;

/// Cvars, bindings, aliases, waiting commands and printed text.
pub struct Console {
    /// The variables.
    pub cvars: Cvars,
    /// What keys do.
    pub bindings: Bindings,
    /// What has been printed.
    pub scrollback: Scrollback,
    /// The engine's commands, the console's own among them, by name.
    pub(crate) commands: BTreeMap<&'static [u8], CommandDef<()>>,
    /// Names that modules offer for completion.
    pub(crate) module_commands: Vec<BString>,
    pub(crate) aliases: BTreeMap<Vec<u8>, Stored>,
    pub(crate) aliases_changed: bool,
    queues: [Queue; 3],
    /// Where the command that is running came from.
    running: Lane,
    expansions: usize,
    /// The shortest that the running lane has been since this frame's expansions began. A loop lies in front of that.
    untouched: usize,
    echo: Echo,
}

impl Console {
    /// An empty console. Everything that it prints also goes to `echo`.
    pub fn new(echo: impl FnMut(&[u8]) + 'static) -> Self {
        let mut console = Self {
            cvars: Cvars::default(),
            bindings: Bindings::default(),
            scrollback: Scrollback::default(),
            commands: BTreeMap::new(),
            module_commands: Vec::new(),
            aliases: BTreeMap::new(),
            aliases_changed: false,
            queues: Default::default(),
            running: Lane::default(),
            expansions: 0,
            untouched: usize::MAX,
            echo: Box::new(echo),
        };
        console.declare(BUILTINS);
        console
    }

    /// Makes engine commands known. They then win over aliases and cvars, and have help and completion.
    pub fn declare<F>(&mut self, table: &[CommandDef<F>]) {
        let described = |row: &CommandDef<F>| CommandDef { usage: row.usage, help: row.help, run: () };
        self.commands.extend(table.iter().map(|row| (row.name().as_bytes(), described(row))));
    }

    /// Whether the engine has a command of this name.
    pub fn is_engine_command(&self, name: &[u8]) -> bool {
        self.commands.contains_key(name.to_ascii_lowercase().as_slice())
    }

    /// Offers a module's command for completion.
    pub fn offer_command(&mut self, name: &[u8]) {
        if self.module_commands.len() < MAX_MODULE_COMMANDS && !self.module_commands.iter().any(|known| known == name) {
            self.module_commands.push(name.into());
        }
    }

    /// Withdraws the offers whose names are `unwanted`.
    pub fn withdraw_commands(&mut self, unwanted: impl Fn(&[u8]) -> bool) {
        self.module_commands.retain(|name| !unwanted(name));
    }

    /// Prints text as it is.
    pub fn print(&mut self, text: impl AsRef<[u8]>) {
        (self.echo)(text.as_ref());
        self.scrollback.push(text.as_ref());
    }

    /// Prints text and a newline.
    pub fn print_line(&mut self, text: impl AsRef<[u8]>) {
        self.print(text!(text.as_ref(), "\n"));
    }

    /// Says that a command failed, and where it stood.
    pub fn report(&mut self, command: &Command, error: impl std::fmt::Display) {
        self.print_line(text!("^3", command.locate(error)));
    }

    /// Queues text after what is waiting.
    pub fn append(&mut self, lane: Lane, origin: Origin, text: impl AsRef<[u8]>) {
        if let Err(error) = self.queues[lane as usize].append(buffer::parse(text.as_ref(), origin, None)) {
            self.report(&Command::default(), error);
        }
    }

    /// Queues text before what is waiting.
    pub fn insert(&mut self, lane: Lane, origin: Origin, text: impl AsRef<[u8]>) {
        self.insert_parsed(lane, buffer::parse(text.as_ref(), origin, None));
    }

    /// Makes a command that was handed out the next to run again.
    pub fn put_back(&mut self, lane: Lane, Command { args, origin, place }: Command) {
        self.insert_parsed(lane, vec![Waiting { line: args.to_line(), origin, place }]);
    }

    fn insert_parsed(&mut self, lane: Lane, commands: Vec<Waiting>) {
        if let Err(error) = self.queues[lane as usize].insert(commands) {
            self.report(&Command::default(), error);
        }
    }

    /// Stops a lane for the rest of this frame, which does not count towards its `wait`.
    pub fn hold(&mut self, lane: Lane) {
        self.queues[lane as usize].held = true;
    }

    /// Whether a lane has nothing left to run.
    pub fn is_done(&self, lane: Lane) -> bool {
        self.queues[lane as usize].len() == 0
    }

    /// Runs waiting commands until one is not the console's own: an engine command, or a name that only a module or
    /// the server may know.
    pub fn next_command(&mut self, scripts: &dyn Scripts) -> Option<Command> {
        loop {
            let mut lanes = [Lane::Startup, Lane::Input, Lane::Modules].into_iter();
            let (lane, waiting) = lanes.find_map(|lane| Some((lane, self.queues[lane as usize].pop()?)))?;
            if lane != self.running {
                (self.running, self.untouched) = (lane, usize::MAX);
            }
            self.untouched = self.untouched.min(self.queues[lane as usize].len());
            if let Some(command) = self.run(waiting, scripts) {
                return Some(command);
            }
        }
    }

    /// Runs one line of a module's at once, and hands it back if it is not the console's own.
    pub fn run_now(&mut self, origin: Origin, line: &[u8], scripts: &dyn Scripts) -> Option<Command> {
        (self.running, self.untouched) = (Lane::Modules, self.queues[Lane::Modules as usize].len());
        self.run(Waiting { line: line.into(), origin, place: None }, scripts)
    }

    /// Counts a frame for `wait`.
    pub fn end_frame(&mut self) {
        self.queues.iter_mut().for_each(Queue::end_frame);
        (self.expansions, self.untouched) = (0, usize::MAX);
    }

    /// Whether [`Console::config`] may have changed since this was last asked.
    pub fn take_config_changed(&mut self) -> bool {
        let cvars = self.cvars.take_changed(CvarFlags::ARCHIVE);
        cvars | std::mem::take(&mut self.bindings.changed) | std::mem::take(&mut self.aliases_changed)
    }

    /// A script that restores the bindings, the aliases and the archived cvars that the user has changed.
    pub fn config(&self) -> BString {
        let bindings =
            self.bindings.iter().map(|(key, command)| text!("bind ", quoted(key.to_string()), " ", quoted(command)));
        let aliases = self.aliases.iter().map(|(name, alias)| text!("alias ", quoted(name), " ", quoted(&alias.text)));
        // Leaving defaults out lets a later version improve them.
        let chosen =
            |cvar: &&crate::Cvar| cvar.next_text() != cvar.default || cvar.flags.contains(CvarFlags::USER_CREATED);
        let archived = self.cvars.iter().filter(|cvar| cvar.flags.contains(CvarFlags::ARCHIVE)).filter(chosen);
        let cvars = archived.map(|cvar| text!("seta ", quoted(cvar.name()), " ", quoted(cvar.next_text())));
        [text!("unbindall")]
            .into_iter()
            .chain(bindings)
            .chain(aliases)
            .chain(cvars)
            .map(|line| text!(line, "\n"))
            .collect()
    }

    /// Runs `commands` next, in place of `caller`.
    pub(crate) fn run_next(&mut self, caller: &Command, commands: Vec<Waiting>) -> Result<(), CommandError> {
        self.expansions += 1;
        let queue = &mut self.queues[self.running as usize];
        let inserted = match self.expansions > MAX_EXPANSIONS {
            true => Err(CommandError::Runaway(caller.args.to_line())),
            false => queue.insert(commands),
        };
        inserted.inspect_err(|_| {
            queue.cut_back_to(self.untouched);
            self.expansions = 0;
        })
    }

    pub(crate) fn wait(&mut self, frames: u32) {
        self.queues[self.running as usize].wait = frames;
    }

    fn run(&mut self, Waiting { line, origin, place }: Waiting, scripts: &dyn Scripts) -> Option<Command> {
        let (args, origin) = expand(&line, origin, &self.cvars);
        let command = Command { args, origin, place };
        match self.take(&command, scripts) {
            Ok(false) => return Some(command),
            Ok(true) => {}
            Err(error) => self.report(&command, error),
        }
        None
    }

    /// Says whether the command was the console's own.
    fn take(&mut self, command: &Command, scripts: &dyn Scripts) -> Result<bool, CommandError> {
        let name = command.args.name().to_ascii_lowercase();
        if let Some(&CommandDef { usage, .. }) = self.commands.get(name.as_slice()) {
            if command.args.words().len() < usage.split(' ').take_while(|word| !word.starts_with('[')).count() {
                return Err(CommandError::Usage(usage));
            }
            let Some(builtin) = CommandDef::find(BUILTINS, command) else { return Ok(false) };
            (builtin.run)(self, command, scripts)?;
        } else if let Some(alias) = self.aliases.get(&name) {
            self.run_next(command, buffer::parse(&alias.text, alias.origin.and(command.origin), None))?;
        } else if self.cvars.get(&name).is_some() {
            builtins::show_or_set(self, command)?;
        } else {
            return Ok(name.is_empty());
        }
        Ok(true)
    }
}
