//! Cvars, commands, aliases, key bindings and scripts.
//!
//! The console calls nobody. Its owner pulls with [`Console::next_command`], which runs the console's own commands
//! and hands out the rest. Every command carries its [`Origin`], and text that is stored and run later (a cvar, an
//! alias, a binding) keeps the origin of whoever wrote it.

mod bindings;
mod buffer;
mod builtins;
mod command;
mod complete;
mod config;
mod console;
mod cvar;
mod cvars;
mod expand;
mod help;
mod prompt;
mod script;
mod scrollback;

pub use bindings::Bindings;
pub use buffer::Lane;
pub use command::{Command, CommandDef, CommandError, Origin};
pub use complete::Completion;
pub use console::{Console, Scripts};
pub use cvar::{Cvar, CvarId};
pub use cvars::{CvarError, Cvars};
pub use prompt::Prompt;
pub use scrollback::{Line, Scrollback};
pub use temblor_abi::CvarFlags;
