//! One console variable.

use temblor_abi::CvarFlags;
use temblor_text::{BStr, BString, number};

use crate::Origin;
use crate::help::Help;

/// Names a declared cvar without a look-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CvarId(pub(crate) usize);

impl CvarId {
    /// The handle that a module's mirror holds. It is never 0.
    pub fn handle(self) -> i32 {
        self.0 as i32 + 1
    }
}

/// A named value, read as text or as the number that it starts with.
#[derive(Clone, Debug, Default)]
pub struct Cvar {
    pub(crate) name: BString,
    pub(crate) default: BString,
    /// A latched value, which takes effect when the cvar is next registered.
    pub(crate) pending: Option<BString>,
    pub(crate) flags: CvarFlags,
    pub(crate) help: Help,
    /// Who wrote the value, for when `vstr` runs it.
    pub(crate) origin: Origin,
    value: BString,
    float: f32,
    int: i32,
    changes: i32,
}

impl Cvar {
    /// The name, as it was first spelled.
    pub fn name(&self) -> &BStr {
        self.name.as_ref()
    }

    /// The value.
    pub fn text(&self) -> &BStr {
        self.value.as_ref()
    }

    /// The value that it has, or will have once a latched change takes effect.
    pub fn next_text(&self) -> &BStr {
        self.pending.as_ref().unwrap_or(&self.value).as_ref()
    }

    /// The value's leading real number.
    pub fn float(&self) -> f32 {
        self.float
    }

    /// The value's leading integer.
    pub fn int(&self) -> i32 {
        self.int
    }

    /// Whether that integer is not 0.
    pub fn is_on(&self) -> bool {
        self.int != 0
    }

    /// How it is kept, shared and guarded.
    pub fn flags(&self) -> CvarFlags {
        self.flags
    }

    /// A count that differs whenever the value does.
    pub fn changes(&self) -> i32 {
        self.changes
    }

    pub(crate) fn heeds(&self, origin: Origin) -> bool {
        origin == Origin::User || !self.flags.intersects(CvarFlags::PROTECTED | CvarFlags::GUARDED)
    }

    pub(crate) fn is_open_to(&self, origin: Origin) -> bool {
        origin == Origin::User || !self.flags.contains(CvarFlags::PROTECTED)
    }

    /// Says whether the value changed.
    pub(crate) fn assign(&mut self, value: &[u8]) -> bool {
        self.pending = None;
        let changed = self.value != value || self.changes == 0;
        if changed {
            (self.value, self.float, self.int) = (value.into(), number::float(value), number::int(value));
            self.changes = self.changes.wrapping_add(1).max(1);
        }
        changed
    }
}

/// Declares a struct of [`CvarId`]s from a table. A row's doc comment is its help text. One that only modules or the
/// other end of the network read has a field whose name starts with `_`.
///
/// ```
/// temblor_console::cvar_table! {
///     /// The server's settings.
///     struct Settings {
///         /// Game frames a second.
///         fps: "sv_fps" = "20", SYSTEM_INFO | ARCHIVE;
///     }
/// }
/// let mut cvars = temblor_console::Cvars::default();
/// let settings = Settings::declare(&mut cvars);
/// assert_eq!(cvars[settings.fps].int(), 20);
/// ```
#[macro_export]
macro_rules! cvar_table {
    ($(#[$doc:meta])* $visibility:vis struct $table:ident {
        $(#[doc = $help:literal] $field:ident: $name:literal = $default:expr $(, $($flag:ident)|+)?;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        $visibility struct $table {
            $(#[doc = $help] $visibility $field: $crate::CvarId,)*
        }

        impl $table {
            /// Creates these cvars, keeping any value that the user has given them.
            $visibility fn declare(cvars: &mut $crate::Cvars) -> Self {
                Self {$(
                    $field: cvars.declare(
                        $name,
                        $default,
                        $crate::CvarFlags::empty() $($(| $crate::CvarFlags::$flag)+)?,
                        $help.trim_ascii(),
                    ),
                )*}
            }
        }
    };
}
