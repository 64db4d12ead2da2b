//! Entities: the part that is sent to clients, and the part that the game shares with the host.

use glam::Vec3;

use crate::macros::{flags, layout, open_enum};
use crate::{Bool, Bounds, Contents, EntityId};

open_enum! {
    /// How a [`Trajectory`] changes with time.
    TrajectoryKind {
        STATIONARY = 0,
        INTERPOLATE = 1,
        LINEAR = 2,
        LINEAR_STOP = 3,
        SINE = 4,
        GRAVITY = 5,
    }
}

layout! {
    /// A position or a set of angles as a function of time.
    Trajectory (36 bytes) {
        /// The function.
        kind: TrajectoryKind,
        /// The server time at which it starts.
        time: i32,
        /// Its length or period, in milliseconds.
        duration: i32,
        /// The value at the start.
        base: Vec3,
        /// Velocity or amplitude.
        delta: Vec3,
    }
}

layout! {
    /// What clients are told of an entity. Apart from `number`, `solid` and a portal's two origins, the meaning of each
    /// field is agreed between game and cgame.
    #[doc(alias = "entityState_t")]
    EntityState (208 bytes) {
        /// The entity's own number.
        number: EntityId,
        /// `eType`: 8 bits on the wire.
        kind: i32,
        /// `eFlags`: 19 bits on the wire.
        flags: i32,
        /// Position.
        pos: Trajectory,
        /// Angles.
        apos: Trajectory,
        /// A time.
        time: i32,
        /// Another time.
        time2: i32,
        /// A point.
        origin: Vec3,
        /// Another point: a portal's camera, a beam's other end.
        origin2: Vec3,
        /// Angles.
        angles: Vec3,
        /// Other angles.
        angles2: Vec3,
        /// A related entity.
        other_entity: EntityId,
        /// Another one.
        other_entity2: EntityId,
        /// What it stands on.
        ground_entity: EntityId,
        /// `r | g << 8 | b << 16 | (radius / 4) << 24`.
        constant_light: i32,
        /// Index of a sound that it keeps playing.
        loop_sound: i32,
        /// Index of its model or item.
        model_index: i32,
        /// Index of a second model.
        model_index2: i32,
        /// The client that it shows.
        client_num: i32,
        /// Animation frame.
        frame: i32,
        /// Its shape for prediction, packed by the host on linking.
        solid: i32,
        /// An event, with two sequence bits above it.
        event: i32,
        /// The event's parameter.
        event_parm: i32,
        /// A bit for each power-up.
        powerups: i32,
        /// The weapon held or fired from.
        weapon: i32,
        /// Animation of the legs.
        legs_anim: i32,
        /// Animation of the torso.
        torso_anim: i32,
        /// Free for the mod; a portal's range.
        generic1: i32,
    }
}

impl EntityState {
    /// The `solid` of an entity whose shape is an inline model.
    pub const SOLID_MODEL: i32 = 0xff_ffff;

    /// The `solid` of an entity whose shape is this box.
    pub fn pack_solid(bounds: Bounds) -> i32 {
        let byte = |size: f32| (size as i32).clamp(1, 255);
        byte(bounds.max.x) | byte(-bounds.min.z) << 8 | byte(bounds.max.z + 32.0) << 16
    }

    /// The box that `solid` describes, if it describes one.
    pub fn solid_box(&self) -> Option<Bounds> {
        let [width, down, up, _] = self.solid.to_le_bytes().map(f32::from);
        let bounds = Bounds::new(Vec3::new(-width, -width, -down), Vec3::new(width, width, up - 32.0));
        (self.solid != 0 && self.solid != Self::SOLID_MODEL).then_some(bounds)
    }
}

flags! {
    /// Who is sent an entity.
    ServerFlags {
        NO_CLIENT = 0x1,
        CLIENT_MASK = 0x2,
        BOT = 0x8,
        BROADCAST = 0x20,
        PORTAL = 0x40,
        USE_CURRENT_ORIGIN = 0x80,
        SINGLE_CLIENT = 0x100,
        NO_SERVER_INFO = 0x200,
        CAPSULE = 0x400,
        NOT_SINGLE_CLIENT = 0x800,
    }
}

layout! {
    /// What the host needs to collide with an entity and to decide who sees it.
    #[doc(alias = "entityShared_t")]
    EntityShared (308 bytes) {
        /// Space that the ABI reserves.
        unused: [i32; 52],
        /// Written by the host.
        linked: Bool,
        /// Counted up by the host at each link.
        link_count: i32,
        /// Who is sent it.
        server_flags: ServerFlags,
        /// The client, or mask of clients, that `server_flags` refers to.
        single_client: i32,
        /// Whether its shape is the inline model `model_index` instead of its box.
        brush_model: Bool,
        /// Its box, relative to `origin`.
        bounds: Bounds,
        /// Which traces consider it.
        contents: Contents,
        /// Its box in the world, grown by 1; written by the host on linking.
        world_bounds: Bounds,
        /// Where it is for collision.
        origin: Vec3,
        /// How an inline model is turned.
        angles: Vec3,
        /// Traces that pass the owner pass this entity too.
        owner: EntityId,
    }
}

layout! {
    /// The start of each element of the game's entity array.
    #[doc(alias = "sharedEntity_t")]
    SharedEntity (516 bytes) {
        /// Sent to clients.
        state: EntityState,
        /// Shared with the host only.
        shared: EntityShared,
    }
}

const _: () = assert!(std::mem::offset_of!(SharedEntity, shared.world_bounds) == 464);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_players_box_survives_packing() {
        let player = Bounds::new(Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0));
        let state = EntityState { solid: EntityState::pack_solid(player), ..EntityState::default() };
        assert_eq!(state.solid, 0x40_180f);
        assert_eq!(state.solid_box(), Some(player));
    }
}
