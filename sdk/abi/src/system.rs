//! Modules, cvars, commands, files and the calendar.

use crate::limits::MAX_CVAR_STRING;
use crate::macros::{closed_enum, flags, layout};

/// One of the three modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModuleKind {
    /// The rules, on the server.
    Game,
    /// Prediction and presentation, on the client.
    Cgame,
    /// The menus.
    Ui,
}

impl ModuleKind {
    /// The module's file name in `vm/`, without its extension.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Game => "qagame",
            Self::Cgame => "cgame",
            Self::Ui => "ui",
        }
    }
}

/// A 32-bit truth value: anything but 0 is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
#[doc(alias = "qboolean")]
pub struct Bool(i32);

impl Bool {
    /// 1.
    pub const TRUE: Self = Self(1);
    /// 0.
    pub const FALSE: Self = Self(0);

    /// The value.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

flags! {
    /// How a cvar is kept, shared and guarded.
    ///
    /// `ARCHIVE` is saved. `USER_INFO`, `SERVER_INFO` and `SYSTEM_INFO` go in those info strings. `INIT` is set only
    /// from the command line, `ROM` not by the user at all, and `CHEAT` only with `sv_cheats`. A `LATCH` change waits
    /// for the next registration. `PROTECTED` is closed to modules and servers, and `GUARDED`, which only the engine
    /// gives, is theirs to read but not to set.
    CvarFlags {
        ARCHIVE = 0x1,
        USER_INFO = 0x2,
        SERVER_INFO = 0x4,
        SYSTEM_INFO = 0x8,
        INIT = 0x10,
        LATCH = 0x20,
        ROM = 0x40,
        USER_CREATED = 0x80,
        TEMP = 0x100,
        CHEAT = 0x200,
        NO_RESTART = 0x400,
        SERVER_CREATED = 0x800,
        VM_CREATED = 0x1000,
        PROTECTED = 0x2000,
        GUARDED = 0x100_0000,
    }
}

layout! {
    /// A module's copy of a cvar, refreshed on request.
    #[doc(alias = "vmCvar_t")]
    VmCvar (272 bytes) {
        /// Names the cvar to the host; 0 before it is registered.
        handle: i32,
        /// Differs whenever the value does.
        modification_count: i32,
        /// The leading real number.
        float: f32,
        /// The leading integer.
        int: i32,
        /// The value, NUL-terminated.
        string: [u8; MAX_CVAR_STRING],
    }
}

closed_enum! {
    /// When text given to the console runs.
    ExecWhen {
        /// Before the syscall returns, unless that would unload the module.
        Now = 0,
        /// Before what is waiting.
        Insert = 1,
        /// After what is waiting.
        Append = 2,
    }
}

closed_enum! {
    /// What a file is opened for.
    FileMode {
        /// Reading, from anywhere on the search path.
        Read = 0,
        /// Writing afresh, in the home folder.
        Write = 1,
        /// Adding to its end.
        Append = 2,
        /// Adding to its end, with each write flushed.
        AppendSync = 3,
    }
}

closed_enum! {
    /// What a seek counts from.
    SeekFrom {
        /// The current position.
        Current = 0,
        /// The end.
        End = 1,
        /// The start.
        Start = 2,
    }
}

layout! {
    /// The local date and time.
    #[doc(alias = "qtime_t")]
    RealTime (36 bytes) {
        /// 0 to 59.
        second: i32,
        /// 0 to 59.
        minute: i32,
        /// 0 to 23.
        hour: i32,
        /// From 1.
        day: i32,
        /// From 0.
        month: i32,
        /// From 1900.
        year: i32,
        /// From Sunday, which is 0.
        weekday: i32,
        /// From 0.
        day_of_year: i32,
        /// Whether summer time is known to apply.
        summer_time: Bool,
    }
}

layout! {
    /// A word of a C-like script.
    #[doc(alias = "pc_token_t")]
    ScriptToken (1040 bytes) {
        /// 1 a string, 2 a character, 3 a number, 4 a name, 5 punctuation.
        kind: i32,
        /// A number's base and suffixes as bits, a character's code, or the length of a string or a name.
        subkind: i32,
        /// A number's whole part.
        int: i32,
        /// A number's value.
        float: f32,
        /// A string's is without its quotes.
        text: [u8; 1024],
    }
}

/// The userinfo key by which a game marks a bot that gives up its slot to a person.
pub const STAND_IN: &str = "standin";
