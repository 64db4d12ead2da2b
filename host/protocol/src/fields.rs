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
    /// As Quake III's tools and papers call it.
    pub(crate) name: &'static str,
    /// Its index when the struct is seen as 32-bit words.
    pub(crate) word: usize,
    pub(crate) coding: Coding,
}

macro_rules! fields {
    ($state:ty; $($name:literal $($path:ident).+ $([$index:literal])?: $coding:expr,)*) => {
        [$(Field { name: $name, word: offset_of!($state, $($path).+) / 4 $(+ $index)?, coding: $coding },)*]
    };
}

pub(crate) const ENTITY: [Field; 51] = fields![
    EntityState;
    "pos.trTime" pos.time: Unsigned(32), "pos.trBase[0]" pos.base.x: Float, "pos.trBase[1]" pos.base.y: Float,
    "pos.trDelta[0]" pos.delta.x: Float, "pos.trDelta[1]" pos.delta.y: Float, "pos.trBase[2]" pos.base.z: Float,
    "apos.trBase[1]" apos.base.y: Float, "pos.trDelta[2]" pos.delta.z: Float, "apos.trBase[0]" apos.base.x: Float,
    "event" event: Unsigned(10), "angles2[1]" angles2.y: Float, "eType" kind: Unsigned(8),
    "torsoAnim" torso_anim: Unsigned(8), "eventParm" event_parm: Unsigned(8), "legsAnim" legs_anim: Unsigned(8),
    "groundEntityNum" ground_entity: Unsigned(10), "pos.trType" pos.kind: Unsigned(8), "eFlags" flags: Unsigned(19),
    "otherEntityNum" other_entity: Unsigned(10), "weapon" weapon: Unsigned(8), "clientNum" client_num: Unsigned(8),
    "angles[1]" angles.y: Float, "pos.trDuration" pos.duration: Unsigned(32), "apos.trType" apos.kind: Unsigned(8),
    "origin[0]" origin.x: Float, "origin[1]" origin.y: Float, "origin[2]" origin.z: Float, "solid" solid: Unsigned(24),
    "powerups" powerups: Unsigned(16), "modelindex" model_index: Unsigned(8),
    "otherEntityNum2" other_entity2: Unsigned(10), "loopSound" loop_sound: Unsigned(8),
    "generic1" generic1: Unsigned(8), "origin2[2]" origin2.z: Float, "origin2[0]" origin2.x: Float,
    "origin2[1]" origin2.y: Float, "modelindex2" model_index2: Unsigned(8), "angles[0]" angles.x: Float,
    "time" time: Unsigned(32), "apos.trTime" apos.time: Unsigned(32), "apos.trDuration" apos.duration: Unsigned(32),
    "apos.trBase[2]" apos.base.z: Float, "apos.trDelta[0]" apos.delta.x: Float, "apos.trDelta[1]" apos.delta.y: Float,
    "apos.trDelta[2]" apos.delta.z: Float, "time2" time2: Unsigned(32), "angles[2]" angles.z: Float,
    "angles2[0]" angles2.x: Float, "angles2[2]" angles2.z: Float, "constantLight" constant_light: Unsigned(32),
    "frame" frame: Unsigned(16),
];

pub(crate) const PLAYER: [Field; 48] = fields![
    PlayerState;
    "commandTime" command_time: Unsigned(32), "origin[0]" origin.x: Float, "origin[1]" origin.y: Float,
    "bobCycle" bob_cycle: Unsigned(8), "velocity[0]" velocity.x: Float, "velocity[1]" velocity.y: Float,
    "viewangles[1]" view_angles.y: Float, "viewangles[0]" view_angles.x: Float, "weaponTime" weapon_time: Signed(16),
    "origin[2]" origin.z: Float, "velocity[2]" velocity.z: Float, "legsTimer" legs_timer: Unsigned(8),
    "pm_time" pm_time: Signed(16), "eventSequence" event_sequence: Unsigned(16), "torsoAnim" torso_anim: Unsigned(8),
    "movementDir" movement_dir: Unsigned(4), "events[0]" events: Unsigned(8), "legsAnim" legs_anim: Unsigned(8),
    "events[1]" events[1]: Unsigned(8), "pm_flags" pm_flags: Unsigned(16),
    "groundEntityNum" ground_entity: Unsigned(10), "weaponstate" weapon_state: Unsigned(4),
    "eFlags" flags: Unsigned(16), "externalEvent" external_event: Unsigned(10), "gravity" gravity: Unsigned(16),
    "speed" speed: Unsigned(16), "delta_angles[1]" delta_angles[1]: Unsigned(16),
    "externalEventParm" external_event_parm: Unsigned(8), "viewheight" view_height: Signed(8),
    "damageEvent" damage_event: Unsigned(8), "damageYaw" damage_yaw: Unsigned(8),
    "damagePitch" damage_pitch: Unsigned(8), "damageCount" damage_count: Unsigned(8), "generic1" generic1: Unsigned(8),
    "pm_type" pm_type: Unsigned(8), "delta_angles[0]" delta_angles: Unsigned(16),
    "delta_angles[2]" delta_angles[2]: Unsigned(16), "torsoTimer" torso_timer: Unsigned(12),
    "eventParms[0]" event_parms: Unsigned(8), "eventParms[1]" event_parms[1]: Unsigned(8),
    "clientNum" client_num: Unsigned(8), "weapon" weapon: Unsigned(5), "viewangles[2]" view_angles.z: Float,
    "grapplePoint[0]" grapple_point.x: Float, "grapplePoint[1]" grapple_point.y: Float,
    "grapplePoint[2]" grapple_point.z: Float, "jumppad_ent" jump_pad_entity: Unsigned(10),
    "loopSound" loop_sound: Unsigned(16),
];

/// The first element of each of the player's arrays.
pub(crate) const PLAYER_ARRAYS: [Field; 4] = fields![
    PlayerState;
    "stats" stats: Signed(16), "persistant" persistant: Signed(16), "ammo" ammo: Signed(16),
    "powerups" powerups: Unsigned(32),
];

pub(crate) const ARRAY_LENGTH: usize = 16;

/// A state as 32-bit words.
pub(crate) fn words<T: bytemuck::Pod>(state: &T) -> &[u32] {
    bytemuck::cast_slice(std::slice::from_ref(state))
}

pub(crate) fn words_mut<T: bytemuck::Pod>(state: &mut T) -> &mut [u32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(state))
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    /// A whole number.
    Int(i32),
    /// A real one.
    Float(f32),
    /// One of the player's arrays.
    Array(&'a [i32]),
}

/// Each field of an entity that travels, with its name on the wire.
pub fn entity_fields(entity: &EntityState) -> impl Iterator<Item = (&'static str, Value<'_>)> {
    ENTITY.iter().map(|field| field.of(words(entity)))
}

/// The same of a player.
pub fn player_fields(player: &PlayerState) -> impl Iterator<Item = (&'static str, Value<'_>)> {
    let array = |array: &Field| bytemuck::cast_slice(&words(player)[array.word..][..ARRAY_LENGTH]);
    let arrays = PLAYER_ARRAYS.iter().map(move |field| (field.name, Value::Array(array(field))));
    PLAYER.iter().map(|field| field.of(words(player))).chain(arrays)
}

impl Field {
    fn of(&self, words: &[u32]) -> (&'static str, Value<'static>) {
        let word = words[self.word];
        (
            self.name,
            if let Float = self.coding { Value::Float(f32::from_bits(word)) } else { Value::Int(word.cast_signed()) },
        )
    }
}
