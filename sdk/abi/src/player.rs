//! A player's input and the state that it drives.

use glam::Vec3;

use crate::EntityId;
use crate::macros::{flags, layout};

flags! {
    /// Buttons held during a [`UserCmd`]. Bit k is the console command `+buttonk`.
    Buttons {
        ATTACK = 0x1,
        TALK = 0x2,
        USE_HOLDABLE = 0x4,
        GESTURE = 0x8,
        WALKING = 0x10,
        AFFIRMATIVE = 0x20,
        NEGATIVE = 0x40,
        GET_FLAG = 0x80,
        GUARD_BASE = 0x100,
        PATROL = 0x200,
        FOLLOW_ME = 0x400,
        ANY = 0x800,
    }
}

layout! {
    /// One frame of a player's input.
    #[doc(alias = "usercmd_t")]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    UserCmd (24 bytes) {
        /// The server time up to which it moves the player.
        server_time: i32,
        /// Pitch, yaw and roll in 65536ths of a turn, before the player's `delta_angles` are added.
        angles: [i32; 3],
        /// Buttons that were down at any time since the last command.
        buttons: Buttons,
        /// The weapon wanted.
        weapon: u8,
        /// −127 (back) to 127.
        forward: i8,
        /// −127 (left) to 127.
        right: i8,
        /// −127 (crouch) to 127 (jump).
        up: i8,
    }
}

layout! {
    /// All that a client needs to predict and show its own player. The host reads only `origin`, `view_height`,
    /// `client_num`, `command_time`, `delta_angles` and the score in `persistant[0]`, and writes only `ping`.
    #[doc(alias = "playerState_t")]
    PlayerState (468 bytes) {
        /// `server_time` of the last command run.
        command_time: i32,
        /// Kind of movement.
        pm_type: i32,
        /// Phase of the walk, 0 to 255.
        bob_cycle: i32,
        /// Movement flags: 16 bits on the wire.
        pm_flags: i32,
        /// Milliseconds left of the timed movement flags.
        pm_time: i32,
        /// Position.
        origin: Vec3,
        /// Units a second.
        velocity: Vec3,
        /// Milliseconds until the weapon is ready.
        weapon_time: i32,
        /// Units a second squared.
        gravity: i32,
        /// Running speed.
        speed: i32,
        /// Added to a command's angles; how the game turns a player.
        delta_angles: [i32; 3],
        /// What the player stands on.
        ground_entity: EntityId,
        /// Milliseconds for which the legs' animation is held.
        legs_timer: i32,
        /// Animation of the legs.
        legs_anim: i32,
        /// Milliseconds for which the torso's animation is held.
        torso_timer: i32,
        /// Animation of the torso.
        torso_anim: i32,
        /// Eighths of a turn between view and movement.
        movement_dir: i32,
        /// Where the hook pulls.
        grapple_point: Vec3,
        /// `eFlags`: 16 bits on the wire.
        flags: i32,
        /// How many predictable events there have been.
        event_sequence: i32,
        /// The last two of them.
        events: [i32; 2],
        /// Their parameters.
        event_parms: [i32; 2],
        /// An event that the client cannot predict.
        external_event: i32,
        /// Its parameter.
        external_event_parm: i32,
        /// When it was set; not sent.
        external_event_time: i32,
        /// Whose state this is: the followed player's when spectating.
        client_num: i32,
        /// The weapon held.
        weapon: i32,
        /// Ready, raising, dropping or firing.
        weapon_state: i32,
        /// Pitch, yaw and roll.
        view_angles: Vec3,
        /// Height of the eye above `origin`.
        view_height: i32,
        /// Counts up when damage is taken.
        damage_event: i32,
        /// Direction of that damage, in 256ths of a turn.
        damage_yaw: i32,
        /// Likewise.
        damage_pitch: i32,
        /// Its amount.
        damage_count: i32,
        /// Health, armour and the like: 16 bits each on the wire.
        stats: [i32; 16],
        /// What outlasts a death: 16 bits each on the wire.
        persistant: [i32; 16],
        /// The server time at which each power-up ends.
        powerups: [i32; 16],
        /// Rounds for each weapon: 16 bits each on the wire.
        ammo: [i32; 16],
        /// Free for the mod.
        generic1: i32,
        /// Index of a sound that the player keeps playing.
        loop_sound: i32,
        /// The jump pad last touched.
        jump_pad_entity: EntityId,
        /// Written by the host; not sent.
        ping: i32,
        /// Counts commands, modulo 64; not sent.
        pmove_frame_count: i32,
        /// `pmove_frame_count` when the jump pad was touched; not sent.
        jump_pad_frame: i32,
        /// How many predictable events the player's entity has shown; not sent.
        entity_event_sequence: i32,
    }
}

impl PlayerState {
    /// The point that the player sees from.
    pub fn eye(&self) -> Vec3 {
        self.origin + Vec3::new(0.0, 0.0, self.view_height as f32)
    }
}

const _: () = assert!(std::mem::offset_of!(PlayerState, stats) == 184);
