//! Player movement, to the bit as OpenArena 0.8.8 does it.
//!
//! Server and client both run this, so the order of float operations and every quirk are part of the contract.

mod animation;
mod ground;
mod ladder;
mod moves;
mod slice;
mod slide;
mod weapon;

use glam::Vec3;
use temblor_abi::{Bounds, Contents, EntityId, PlayerState, UserCmd};

use crate::wire::{DmFlags, MoveFlags};
use crate::{Collision, Player, Tables};
pub use slice::update_view_angles;

/// A standing player's box.
pub const STANDING: Bounds = Bounds::new(Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0));
/// A standing player's eyes, above the origin.
pub const VIEW_HEIGHT: i32 = 26;
/// A player walks up a step this high.
pub const STEP_HEIGHT: f32 = 18.0;

const LONGEST_SLICE: i32 = 66;
const LONGEST_COMMAND: i32 = 1000;

/// The server's settings that movement depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Physics {
    /// Velocity is rounded after each slice, as in Quake III: `pmove_float 0`.
    pub whole_velocity: bool,
    /// Milliseconds in each slice: `pmove_msec`, with `pmove_fixed`.
    pub fixed_slice: Option<i32>,
    /// `dmflags`.
    pub flags: DmFlags,
    /// `pmove_profile`.
    pub profile: Profile,
}

/// What the map's own game lets a player do, where its routes depend on that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Nothing more.
    #[default]
    Arena,
    /// Climb ladders, and crouch to a height of 28 instead of 40.
    Quake2,
}

impl Profile {
    /// The systeminfo key that names it.
    pub const CVAR: &str = "pmove_profile";

    /// From that key's value.
    pub fn named(name: &[u8]) -> Self {
        if name == b"quake2" { Self::Quake2 } else { Self::Arena }
    }

    /// The top of a crouching player's box and their eyes, above the origin.
    fn crouch(self) -> (f32, i32) {
        if self == Self::Quake2 { (4.0, -2) } else { (16.0, 12) }
    }
}

impl Physics {
    /// From the values of `pmove_float`, `pmove_fixed`, `pmove_msec` and `dmflags`.
    pub fn from_cvars(float: bool, fixed: bool, msec: i32, dmflags: i32) -> Self {
        let fixed_slice = fixed.then_some(msec.clamp(8, 33));
        Self { whole_velocity: !float, fixed_slice, flags: DmFlags::from_bits_retain(dmflags), profile: Profile::Arena }
    }

    /// A command's time, rounded up to a whole number of fixed slices.
    pub fn align(&self, time: i32) -> i32 {
        self.fixed_slice.map_or(time, |slice| time.saturating_add(slice - 1) / slice * slice)
    }
}

/// What a move needs besides the player, the command and the world.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    /// The server's settings.
    pub physics: Physics,
    /// The weapons and items in play.
    pub tables: &'a Tables,
    /// What stops this player: see [`mask`](crate::mask).
    pub mask: Contents,
    /// The player's melee weapon has someone in reach. Only the server knows.
    pub melee_hit: bool,
}

/// What a move found out.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    /// The player's box.
    pub bounds: Bounds,
    /// How deep the player is, and in what.
    pub water: Water,
    /// The entities that the player stood on or ran into.
    pub touched: Vec<EntityId>,
}

/// A liquid around a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Water {
    /// 0 dry, 1 wading, 2 up to the waist, 3 under.
    pub level: i32,
    /// What the feet are in.
    pub contents: Contents,
}

/// Moves a player up to the time of `command`.
#[doc(alias = "Pmove")]
pub fn step(player: &mut PlayerState, mut command: UserCmd, setup: &Setup, world: &impl Collision) -> Outcome {
    let mut outcome = Outcome { bounds: STANDING, ..Outcome::default() };
    let end = command.server_time;
    if end < player.command_time {
        return outcome;
    }
    player.command_time = player.command_time.max(end.saturating_sub(LONGEST_COMMAND));
    player.pmove_frame_count = player.pmove_frame_count.wrapping_add(1) & 63;
    while player.command_time != end {
        let length = (end - player.command_time).min(setup.physics.fixed_slice.unwrap_or(LONGEST_SLICE).max(1));
        slice::Slice::new(player, &mut command, setup, world, &mut outcome, length).run();
        if player.move_flags().contains(MoveFlags::JUMP_HELD) {
            command.up = 20;
        }
    }
    outcome
}
