//! What server and client share: the console, the files, the sandbox, the clock, and the syscalls that reach them.
//!
//! One [`Services`] is shared by `Rc`. Its parts are borrowed for one syscall or one command at a time, and never
//! across a call into a module. It reads no clock: its owner passes time in with [`Services::advance`].

pub mod purity;
pub mod terminal;

mod budget;
mod clock;
mod command_line;
mod commands;
mod cvars;
mod error;
mod manual;
mod map;
mod modules;
mod outside;
mod recording;
mod scripts;
mod secrets;
mod services;
mod startup;
mod syscalls;
mod transcript;
mod visit;
mod watch;
mod wiring;

pub use clock::Calendar;
pub use command_line::{CommandLine, Folders};
pub use cvars::CommonCvars;
pub use error::LoadError;
pub use manual::write_manuals;
pub use map::Map;
pub use modules::{StockModules, module_name};
pub use outside::{Circumstances, Journaling};
pub use recording::{RecordError, Recording, demo_path};
pub use services::{Services, Setup};
pub use startup::CONFIG_FILE;
pub use syscalls::{CommonSyscalls, read_box, read_placement};
pub use watch::Part;
pub use wiring::{ListenError, NetworkCvars, Wiring};
