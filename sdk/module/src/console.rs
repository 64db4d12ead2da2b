//! Printing, cvars, commands and clocks, which every kind of module has.

use temblor_abi::limits::{MAX_BIG_STRING, MAX_STRING};
use temblor_abi::syscall::{Extension, System};
use temblor_abi::{CvarFlags, ExecWhen, ModuleKind, RealTime, VmCvar};
use temblor_text::command::Args;
use temblor_text::{BStr, BString, text, until_nul};

use crate::call::{Text, call, fetch, fetch_text};
use crate::{Host, Side};

/// A module's copy of a cvar. It changes only in [`Cvar::update`], so a frame sees one value throughout.
#[derive(Clone, Debug, Default)]
pub struct Cvar(VmCvar);

impl Cvar {
    /// Refreshes the copy, and says whether it changed.
    pub fn update(&mut self, host: &Host<impl Side>) -> bool {
        let before = self.0.modification_count;
        call!(host, System::CvarUpdate, &mut self.0);
        before != self.0.modification_count
    }

    /// The value's leading integer.
    pub fn int(&self) -> i32 {
        self.0.int
    }

    /// The value's leading real number.
    pub fn float(&self) -> f32 {
        self.0.float
    }

    /// Whether the leading integer is not 0.
    pub fn is_on(&self) -> bool {
        self.0.int != 0
    }

    /// The value.
    pub fn text(&self) -> &BStr {
        until_nul(&self.0.string)
    }
}

impl<S: Side> Host<S> {
    /// Writes to the console. No newline is added.
    pub fn print(&self, text: impl AsRef<[u8]>) {
        call!(self, System::Print, &Text::new(text));
    }

    /// Ends the level or the connection, and shows `message`.
    pub fn abort(&self, message: impl AsRef<[u8]>) -> ! {
        call!(self, System::Error, &Text::new(message));
        unreachable!("the host unwinds the module")
    }

    /// The host's clock, which runs on while a match is paused.
    pub fn milliseconds(&self) -> i32 {
        call!(self, System::Milliseconds)
    }

    /// The local date and time.
    pub fn real_time(&self) -> RealTime {
        fetch(|time| call!(self, System::RealTime, time))
    }

    /// Creates a cvar unless it exists, adds `flags` to it, lets a latched value take effect, and copies it.
    pub fn register_cvar(&self, name: impl AsRef<[u8]>, default: impl AsRef<[u8]>, flags: CvarFlags) -> Cvar {
        Cvar(fetch(|mirror| call!(self, System::CvarRegister, mirror, &Text::new(name), &Text::new(default), flags)))
    }

    /// Says what a cvar means, for the console's `help`. [`cvars!`](crate::cvars) does this with its doc comments.
    pub fn describe_cvar(&self, name: impl AsRef<[u8]>, help: impl AsRef<[u8]>) {
        call!(self, Extension::DescribeCvar, &Text::new(name), &Text::new(help));
    }

    /// Says what a command does, for `help` and for completion. `arguments` reads like `NAME [SKILL]`.
    pub fn describe_command(&self, name: impl AsRef<[u8]>, arguments: impl AsRef<[u8]>, help: impl AsRef<[u8]>) {
        call!(self, Extension::DescribeCommand, &Text::new(name), &Text::new(arguments), &Text::new(help));
    }

    /// A cvar's value now; empty if there is no such cvar.
    pub fn cvar(&self, name: impl AsRef<[u8]>) -> BString {
        fetch_text::<MAX_BIG_STRING>(|buffer, size| call!(self, System::CvarString, &Text::new(name), buffer, size))
    }

    /// Sets a cvar at once, even a read-only or latched one. A protected one aborts the module.
    pub fn set_cvar(&self, name: impl AsRef<[u8]>, value: impl AsRef<[u8]>) {
        call!(self, System::CvarSet, &Text::new(name), &Text::new(value));
    }

    /// Queues a console line, which runs after this call into the module has returned.
    ///
    /// Pass text that came from a player or a file through [`temblor_text::command::quoted`].
    pub fn queue_command(&self, line: impl AsRef<[u8]>) {
        let line = Text::new(text!(line.as_ref(), "\n"));
        match S::KIND {
            ModuleKind::Cgame => call!(self, System::AppendText, &line),
            ModuleKind::Game | ModuleKind::Ui => call!(self, System::ExecuteText, ExecWhen::Append as i32, &line),
        };
    }

    pub(crate) fn current_command(&self) -> Args {
        // A long configstring arrives as one word.
        let word = |index: i32| match S::KIND {
            ModuleKind::Cgame => fetch_text::<MAX_BIG_STRING>(|to, size| call!(self, System::Argv, index, to, size)),
            _ => fetch_text::<MAX_STRING>(|to, size| call!(self, System::Argv, index, to, size)),
        };
        (0..call!(self, System::Argc)).map(word).collect()
    }
}

/// Declares a struct of [`Cvar`]s from a table, with `register` to make it and `update` to refresh it. A row's
/// doc comment is its help in the console.
///
/// ```
/// use temblor_module::abi::CvarFlags;
///
/// temblor_module::cvars! {
///     /// What the mod can be told.
///     pub struct Settings {
///         /// The share of damage that heals the attacker.
///         thirst: "g_vampire" = "0.5", CvarFlags::ARCHIVE;
///     }
/// }
/// ```
#[macro_export]
macro_rules! cvars {
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $help:literal])* $field:ident: $cvar:literal = $default:literal, $flags:expr;)*
        }
    ) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[doc = $help])* #[doc = concat!("\n\n`", $cvar, "`.")] $visibility $field: $crate::Cvar,)*
        }

        impl $name {
            /// Registers every cvar.
            $visibility fn register(host: &$crate::Host<impl $crate::Side>) -> Self {
                let cvars = Self { $($field: host.register_cvar($cvar, $default, $flags),)* };
                $(host.describe_cvar($cvar, concat!($($help),*));)*
                cvars
            }

            /// Refreshes every copy.
            $visibility fn update(&mut self, host: &$crate::Host<impl $crate::Side>) {
                $(self.$field.update(host);)*
            }
        }
    };
}
