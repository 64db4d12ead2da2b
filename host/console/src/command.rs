//! A command, who gave it, and the tables that describe commands.

use std::rc::Rc;

use temblor_abi::ModuleKind;
use temblor_text::BString;
use temblor_text::command::Args;

use crate::CvarError;
use crate::buffer::{MAX_TEXT, MAX_WAITING};

/// Who wrote a command or a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The person at the keyboard, their command line and their configs; and the engine itself.
    #[default]
    User,
    /// A sandboxed module.
    Module(ModuleKind),
    /// The server that the client is connected to.
    Server,
}

impl Origin {
    /// Most trusted first. The user picks the menus; a server has a say in the other two modules.
    pub(crate) const ALL: [Self; 5] = [
        Self::User,
        Self::Module(ModuleKind::Ui),
        Self::Module(ModuleKind::Cgame),
        Self::Module(ModuleKind::Game),
        Self::Server,
    ];

    /// The origin of a command that both had a hand in: the less trusted one.
    pub fn and(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |origin| Self::ALL.iter().position(|known| known == origin))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Module(kind) => kind.name(),
            Self::Server => "server",
        }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::User => write!(formatter, "the user"),
            Self::Module(kind) => write!(formatter, "the {} module", kind.name()),
            Self::Server => write!(formatter, "the server"),
        }
    }
}

/// Text that is kept to be run later.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stored {
    pub(crate) text: BString,
    pub(crate) origin: Origin,
}

/// A script's name and a line in it.
pub(crate) type Place = (Rc<str>, usize);

/// One command, split into words.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Its words, with `$name` expanded.
    pub args: Args,
    /// Who gave it.
    pub origin: Origin,
    pub(crate) place: Option<Place>,
}

impl Command {
    /// Its origin, if that is the user or the menus. A server decides what the other two modules are, so they have no say
    /// in what the player's keys do, or in what the player runs.
    pub fn users_choice(&self) -> Result<Origin, CommandError> {
        match self.origin {
            Origin::User | Origin::Module(ModuleKind::Ui) => Ok(self.origin),
            origin => Err(CommandError::Forbidden { name: self.args.name().into(), origin }),
        }
    }

    /// Whether it is a line such as a script's `r_picmip 3`, which sets a cvar in an engine that has one of that name.
    pub(crate) fn looks_like_setting(&self) -> bool {
        const FAMILIES: &str = "bot_ cg_ cl_ com_ con_ elimination_ fs_ g_ in_ j_ m_ net_ pmove_ r_ s_ sv_ vm_";
        /// The game's, which other engines take even before there is a game.
        const RULES: [&str; 4] = ["capturelimit", "dmflags", "fraglimit", "timelimit"];
        let name = self.args.name().to_ascii_lowercase();
        let is_in_family = FAMILIES.split(' ').any(|family| name.starts_with(family.as_bytes()));
        let is_rule = RULES.iter().any(|rule| self.args.is(rule));
        self.args.get(1).is_some() && (is_rule || is_in_family && self.place.is_some())
    }

    /// What to say when nobody takes it.
    pub fn unknown(&self) -> String {
        format!("unknown command {:?}", self.args.name())
    }

    /// `message`, after the file and line that the command came from if it came from one.
    pub fn locate(&self, message: impl std::fmt::Display) -> String {
        match &self.place {
            Some((file, line)) => format!("{file}:{line}: {message}"),
            None => message.to_string(),
        }
    }
}

/// A row in a table of commands. `F` is how its owner runs it.
pub struct CommandDef<F> {
    /// The name and the arguments, such as `bind KEY [COMMAND]`. The console insists on those outside brackets, and
    /// completes `CVAR`, `DEMO`, `KEY`, `MAP` and `SCRIPT`.
    pub usage: &'static str,
    /// One sentence.
    pub help: &'static str,
    /// What it does.
    pub run: F,
}

impl<F> CommandDef<F> {
    /// The first word of the usage.
    pub fn name(&self) -> &'static str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// The row that `command` names.
    pub fn find<'a>(table: &'a [Self], command: &Command) -> Option<&'a Self> {
        table.iter().find(|row| command.args.is(row.name()))
    }
}

/// Why one of the console's own commands failed.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum CommandError {
    #[error("usage: {0}")]
    Usage(&'static str),
    #[error(transparent)]
    Cvar(#[from] CvarError),
    #[error("{0:?} is not the name of a key")]
    UnknownKey(BString),
    #[error("there is no {kind} named {name:?}")]
    Unknown { kind: &'static str, name: BString },
    #[error("{0:?} cannot be the name of an alias: it is taken, or is not one plain word")]
    AliasName(BString),
    #[error("there are more than {0} aliases")]
    TooManyAliases(usize),
    #[error("{0}")]
    Script(String),
    #[error("{0} keeps calling itself with no wait, so the loop is dropped")]
    Runaway(BString),
    #[error("more than {} commands or {} MiB would be waiting, so these are dropped", MAX_WAITING, MAX_TEXT >> 20)]
    BufferFull,
    #[error("{what} cannot have more than {most} bytes")]
    TooLong { what: &'static str, most: usize },
    #[error("{name} is not open to {origin}")]
    Forbidden { name: BString, origin: Origin },
}
