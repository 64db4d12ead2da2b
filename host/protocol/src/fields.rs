//! The fields of entities and players in wire order. One table serves the writer, the reader and the digest.

use std::mem::offset_of;

use temblor_abi::{EntityState, PlayerState};

use self::Coding::{Float, Signed, Unsigned};

/// How a 32-bit word travels.
#[derive(Clone, Copy)]
pub(crate) enum Coding {
    Unsigned(u32),
    Signed(u32),
    /// Small whole numbers in 13 bits, all else as its pattern.
    Float,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    /// Its index when the struct is seen as 32-bit words.
    pub(crate) word: usize,
    pub(crate) coding: Coding,
}

macro_rules! fields {
    ($state:ty; $($($path:ident).+ $([$index:literal])?: $coding:expr,)*) => {
        [$(Field { word: offset_of!($state, $($path).+) / 4 $(+ $index)?, coding: $coding },)*]
    };
}

pub(crate) const ENTITY: [Field; 51] = fields![
    EntityState;
    pos.time: Unsigned(32), pos.base.x: Float, pos.base.y: Float, pos.delta.x: Float, pos.delta.y: Float,
    pos.base.z: Float, apos.base.y: Float, pos.delta.z: Float, apos.base.x: Float, event: Unsigned(10),
    angles2.y: Float, kind: Unsigned(8), torso_anim: Unsigned(8), event_parm: Unsigned(8), legs_anim: Unsigned(8),
    ground_entity: Unsigned(10), pos.kind: Unsigned(8), flags: Unsigned(19), other_entity: Unsigned(10),
    weapon: Unsigned(8), client_num: Unsigned(8), angles.y: Float, pos.duration: Unsigned(32), apos.kind: Unsigned(8),
    origin.x: Float, origin.y: Float, origin.z: Float, solid: Unsigned(24), powerups: Unsigned(16),
    model_index: Unsigned(8), other_entity2: Unsigned(10), loop_sound: Unsigned(8), generic1: Unsigned(8),
    origin2.z: Float, origin2.x: Float, origin2.y: Float, model_index2: Unsigned(8), angles.x: Float,
    time: Unsigned(32), apos.time: Unsigned(32), apos.duration: Unsigned(32), apos.base.z: Float, apos.delta.x: Float,
    apos.delta.y: Float, apos.delta.z: Float, time2: Unsigned(32), angles.z: Float, angles2.x: Float,
    angles2.z: Float, constant_light: Unsigned(32), frame: Unsigned(16),
];

pub(crate) const PLAYER: [Field; 48] = fields![
    PlayerState;
    command_time: Unsigned(32), origin.x: Float, origin.y: Float, bob_cycle: Unsigned(8), velocity.x: Float,
    velocity.y: Float, view_angles.y: Float, view_angles.x: Float, weapon_time: Signed(16), origin.z: Float,
    velocity.z: Float, legs_timer: Unsigned(8), pm_time: Signed(16), event_sequence: Unsigned(16),
    torso_anim: Unsigned(8), movement_dir: Unsigned(4), events: Unsigned(8), legs_anim: Unsigned(8),
    events[1]: Unsigned(8), pm_flags: Unsigned(16), ground_entity: Unsigned(10), weapon_state: Unsigned(4),
    flags: Unsigned(16), external_event: Unsigned(10), gravity: Unsigned(16), speed: Unsigned(16),
    delta_angles[1]: Unsigned(16), external_event_parm: Unsigned(8), view_height: Signed(8),
    damage_event: Unsigned(8), damage_yaw: Unsigned(8), damage_pitch: Unsigned(8), damage_count: Unsigned(8),
    generic1: Unsigned(8), pm_type: Unsigned(8), delta_angles: Unsigned(16), delta_angles[2]: Unsigned(16),
    torso_timer: Unsigned(12), event_parms: Unsigned(8), event_parms[1]: Unsigned(8), client_num: Unsigned(8),
    weapon: Unsigned(5), view_angles.z: Float, grapple_point.x: Float, grapple_point.y: Float, grapple_point.z: Float,
    jump_pad_entity: Unsigned(10), loop_sound: Unsigned(16),
];

/// The first element of each of the player's arrays.
pub(crate) const PLAYER_ARRAYS: [Field; 4] = fields![
    PlayerState;
    stats: Signed(16), persistant: Signed(16), ammo: Signed(16), powerups: Unsigned(32),
];

pub(crate) const ARRAY_LENGTH: usize = 16;

/// A state as 32-bit words.
pub(crate) fn words<T: bytemuck::Pod>(state: &T) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(state))
}

pub(crate) fn words_mut<T: bytemuck::Pod>(state: &mut T) -> &mut [u32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(state))
}
