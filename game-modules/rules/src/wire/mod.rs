//! The numbers that OpenArena 0.8.8 puts on the wire, as types.
#![allow(missing_docs, reason = "a variant or flag is documented where its name does not say it all")]

/// Declares an enumeration whose variants count from 0, or from the value given, as the wire's do.
macro_rules! wire_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident $(= $value:literal)?),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($(#[$variant_meta])* $variant $(= $value)?),+ }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The variant with this number, if there is one.
            pub fn from_wire(number: i32) -> Option<Self> {
                Self::ALL.binary_search_by_key(&number, |variant| variant.wire()).ok().map(|index| Self::ALL[index])
            }

            /// Its number.
            pub const fn wire(self) -> i32 {
                self as i32
            }
        }
    };
}

mod animation;
pub mod config;
mod direction;
mod entity;
mod event;
mod mode;
mod player;

pub use animation::Animation;
pub use direction::{direction_from_byte, direction_to_byte};
pub use entity::{EntityFlags, EntityKind};
pub use event::{Event, MeansOfDeath};
pub use mode::{FlagStatus, GameType, Team, TeamLead, TeamSound};
pub use player::{DmFlags, Holdable, MoveFlags, MoveType, Persistent, PlayerEvents, Powerup, Rank, Stat, WeaponState};
