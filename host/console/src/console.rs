//! The console's state, and the path of a command through it.

use std::collections::BTreeMap;

use temblor_text::{BString, text};

use crate::buffer::{self, Buffer, Waiting};
use crate::builtins::{self, BUILTINS};
use crate::command::Stored;
use crate::help::ModuleCommand;
use crate::{Bindings, Command, CommandDef, CommandError, CvarId, Cvars, Lane, Origin, Scrollback, expand::expand};

/// The files that `exec` and completion can reach.
pub trait Scripts {
    /// What `reader` may see of a script and who wrote that, or a message that names it and says why there is none.
    fn read(&self, name: &[u8], reader: Origin) -> Result<(Vec<u8>, Origin), String>;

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
    pub(crate) module_commands: Vec<ModuleCommand>,
    pub(crate) aliases: BTreeMap<Vec<u8>, Stored>,
    pub(crate) aliases_changed: bool,
    pub(crate) buffer: Buffer,
    failures: usize,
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
            buffer: Buffer::default(),
            failures: 0,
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

    /// Prints text. As in Quake III, what begins with `[skipnotify]` loses that and is not shown over the game.
    pub fn print(&mut self, text: impl AsRef<[u8]>) {
        let quiet = text.as_ref().strip_prefix(b"[skipnotify]");
        (self.echo)(quiet.unwrap_or(text.as_ref()));
        match quiet {
            Some(text) => self.scrollback.push_quietly(text),
            None => self.scrollback.push(text.as_ref()),
        }
    }

    /// Prints text and a newline.
    pub fn print_line(&mut self, text: impl AsRef<[u8]>) {
        self.print(text!(text.as_ref(), "\n"));
    }

    /// Prints an error that makes a scripted run fail.
    pub fn fail(&mut self, error: impl std::fmt::Display) {
        self.failures += 1;
        self.print_line(format!("^1error: {error}"));
    }

    /// How many there have been.
    pub fn failures(&self) -> usize {
        self.failures
    }

    /// Says why a command did nothing, and where it stood. Old configs are full of these, so it is no failure.
    pub fn report(&mut self, command: &Command, error: impl std::fmt::Display) {
        self.print_line(text!("^3", command.locate(error)));
    }

    /// Takes a command that nobody else has. A script may set a cvar that a module has yet to register, or that only
    /// another engine has, with no `set`. Anything else is reported.
    pub fn take_unclaimed(&mut self, command: &Command) {
        if !command.looks_like_setting() {
            self.report(command, command.unknown());
        } else if let Err(error) = builtins::show_or_set(self, command) {
            self.report(command, error);
        }
    }

    /// Queues text after what is waiting.
    pub fn append(&mut self, lane: Lane, origin: Origin, text: impl AsRef<[u8]>) {
        let queued = self.buffer.queue(lane).append(buffer::parse(text.as_ref(), origin, None));
        self.report_if_full(queued);
    }

    /// Queues text before what is waiting.
    pub fn insert(&mut self, lane: Lane, origin: Origin, text: impl AsRef<[u8]>) {
        let queued = self.buffer.queue(lane).insert(buffer::parse(text.as_ref(), origin, None));
        self.report_if_full(queued);
    }

    /// Queues text to run right after the command that was last handed out.
    pub fn follow_up(&mut self, origin: Origin, text: impl AsRef<[u8]>) {
        let queued = self.buffer.running().insert(buffer::parse(text.as_ref(), origin, None));
        self.report_if_full(queued);
    }

    /// Queues a cvar's text, with the rights of whoever set it, and empties the cvar.
    pub fn run_once(&mut self, lane: Lane, id: CvarId) {
        let (origin, text) = (self.cvars[id].origin, self.cvars[id].text().to_owned());
        self.cvars.force(id, "");
        self.append(lane, origin, text);
    }

    /// Makes a command that was handed out the next to run again.
    pub fn put_back(&mut self, lane: Lane, command: Command) {
        let queued = self.buffer.queue(lane).insert(vec![Waiting::Ready(command)]);
        self.report_if_full(queued);
    }

    fn report_if_full(&mut self, queued: Result<(), CommandError>) {
        if let Err(error) = queued {
            self.report(&Command::default(), error);
        }
    }

    /// Stops a lane for the rest of this frame, which does not count towards its `wait`.
    pub fn hold(&mut self, lane: Lane) {
        self.buffer.queue(lane).hold();
    }

    /// Whether a lane has nothing left to run, or to wait for.
    pub fn is_done(&self, lane: Lane) -> bool {
        self.buffer.is_done(lane)
    }

    /// Whether no lane has.
    pub fn is_idle(&self) -> bool {
        self.buffer.is_idle()
    }

    /// Runs waiting commands until one is not the console's own: an engine command, or a name that only a module or
    /// the server may know.
    pub fn next_command(&mut self, scripts: &dyn Scripts) -> Option<Command> {
        loop {
            let waiting = self.buffer.pop()?;
            if let Some(command) = self.run(waiting, scripts) {
                return Some(command);
            }
        }
    }

    /// Runs one line of a module's at once, and hands it back if it is not the console's own.
    pub fn run_now(&mut self, origin: Origin, line: &[u8], scripts: &dyn Scripts) -> Option<Command> {
        self.buffer.enter(Lane::Modules);
        self.run(Waiting::Text { line: line.into(), origin, place: None }, scripts)
    }

    /// Counts a frame for `wait`.
    pub fn end_frame(&mut self) {
        self.buffer.end_frame();
    }

    fn run(&mut self, waiting: Waiting, scripts: &dyn Scripts) -> Option<Command> {
        let command = match waiting {
            Waiting::Ready(command) => command,
            Waiting::Text { line, origin, place } => match expand(&line, origin, &self.cvars) {
                Ok((args, origin)) => Command { args, origin, place },
                Err(error) => {
                    self.report(&Command { place, ..Command::default() }, error);
                    return None;
                }
            },
        };
        match self.take(&command, scripts) {
            Ok(false) => return Some(command),
            Ok(true) => {}
            Err(error @ (CommandError::Script(_) | CommandError::Runaway(_))) => self.fail(command.locate(error)),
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
            self.buffer.running().expand(&command.args, &alias.text, alias.origin.and(command.origin), None)?;
        } else if self.cvars.get(&name).is_some() {
            builtins::show_or_set(self, command)?;
        } else {
            return Ok(name.is_empty());
        }
        Ok(true)
    }
}
