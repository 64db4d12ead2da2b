//! How a body follows its player's view and animations from frame to frame.

use glam::Vec3;
use temblor_module::abi::EntityState;
use temblor_module::abi::angles::{self, Basis};
use temblor_rules::wire::{Animation, EntityFlags, Powerup};
use temblor_rules::{Animations, Entity};

use crate::camera::Jolt;

/// Degrees by which the legs turn from the view, for each direction of movement.
const LEG_TURNS: [f32; 8] = [0.0, 22.0, 45.0, -22.0, 0.0, 22.0, -45.0, -22.0];
/// Degrees of lean for each unit a second.
const LEAN: f32 = 0.05;

#[derive(Clone, Copy, Default)]
pub(crate) struct Pose {
    legs: Channel,
    torso: Channel,
    legs_yaw: Swing,
    torso_yaw: Swing,
    torso_pitch: Swing,
    pain: Jolt,
    winces_left: bool,
    pub winced_at: Option<i32>,
    pub fired_at: Option<i32>,
    /// The barrel's angle, and its speed in degrees a millisecond.
    pub spin: (f32, f32),
    /// Where the weapon's flash was last drawn.
    pub muzzle: Option<Vec3>,
}

/// A blend of two of a model's frames.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frames {
    pub from: i32,
    pub to: i32,
    pub share: f32,
}

/// One part's animation.
#[derive(Clone, Copy, Default)]
struct Channel {
    /// As in the entity, toggle included.
    playing: Option<i32>,
    /// Periods since it began. The first blends in from the frame before.
    progress: f32,
    frames: Frames,
}

/// An angle that trails its target, and lets it stray a little before following.
#[derive(Clone, Copy, Default)]
struct Swing {
    angle: Option<f32>,
    following: bool,
}

impl Pose {
    pub(crate) fn wince(&mut self, now: i32) {
        (self.winces_left, self.winced_at) = (!self.winces_left, Some(now));
        self.pain = Jolt::new(if self.winces_left { -20.0 } else { 20.0 }, now, 0.0, 200.0);
    }

    /// The torso's blend of frames.
    pub(crate) fn torso_frames(&self) -> Frames {
        self.torso.frames
    }

    /// The legs', torso's and head's frames, and the angles of each from the part that carries it.
    pub(crate) fn update(
        &mut self,
        entity: &EntityState,
        view: Vec3,
        animations: &Animations,
        now: i32,
        elapsed: f32,
    ) -> [(Vec3, Frames); 3] {
        let is_dead = entity.entity_flags().contains(EntityFlags::DEAD);
        let is_idle = Animation::playing_in(entity.legs_anim) == Some(Animation::Idle);
        if !is_idle
            || !matches!(Animation::playing_in(entity.torso_anim), Some(Animation::Stand | Animation::MeleeStand))
        {
            (self.legs_yaw.following, self.torso_yaw.following, self.torso_pitch.following) = (true, true, true);
        }
        let turn = if is_dead { 0.0 } else { LEG_TURNS[entity.angles2.y as usize & 7] };
        let torso_yaw = self.torso_yaw.follow(view.y + turn / 4.0, 25.0, 90.0, 0.3 * elapsed);
        let legs_yaw = self.legs_yaw.follow(view.y + turn, 40.0, 90.0, 0.3 * elapsed);
        let torso_pitch = self.torso_pitch.follow(0.75 * angles::wrap(view.x), 15.0, 30.0, 0.1 * elapsed);

        let facing = Basis::new(Vec3::Y * legs_yaw);
        let lean = if is_dead { Vec3::ZERO } else { entity.pos.delta.clamp_length_max(500.0) * LEAN };
        let legs = Vec3::new(lean.dot(facing.forward), legs_yaw, lean.dot(facing.right));
        let legs = if animations.fixed_legs { Vec3::Y * torso_yaw } else { legs };
        let torso = Vec3::new(if animations.fixed_torso { 0.0 } else { torso_pitch }, torso_yaw, self.pain.at(now));

        let elapsed = if entity.has(Powerup::Haste) { 1.5 * elapsed } else { elapsed };
        let stepping = if is_idle && self.legs_yaw.following { Animation::Turn.wire() } else { entity.legs_anim };
        self.legs.play(stepping, animations, elapsed);
        self.torso.play(entity.torso_anim, animations, elapsed);
        [(legs, self.legs.frames), (torso - legs, self.torso.frames), (view - torso, Frames::default())]
    }
}

impl Channel {
    fn play(&mut self, field: i32, animations: &Animations, elapsed: f32) {
        let clip = animations.clip(Animation::playing_in(field).unwrap_or(Animation::Idle));
        match self.playing.replace(field) {
            Some(playing) if playing == field => self.progress += elapsed / clip.period as f32,
            Some(_) => {
                (self.progress, self.frames.from) =
                    (0.0, if self.frames.share < 0.5 { self.frames.from } else { self.frames.to })
            }
            None => self.progress = 1.0,
        }
        let step = self.progress as i32;
        let from = if step == 0 { self.frames.from } else { clip.frame(step - 1) };
        self.frames = Frames { from, to: clip.frame(step), share: self.progress.fract() };
    }
}

impl Swing {
    /// Starts to follow beyond `slack` degrees, by `step` of them at the usual pace, and never lags more than `most`.
    fn follow(&mut self, target: f32, slack: f32, most: f32, step: f32) -> f32 {
        let mut lag = angles::wrap(target - self.angle.unwrap_or(target)).clamp(-most, most);
        self.following |= lag.abs() > slack;
        if self.following {
            let step = step * (2.0 * lag.abs() / slack).clamp(0.5, 2.0);
            lag -= lag.clamp(-step, step);
            self.following = lag != 0.0;
        }
        *self.angle.insert(target - lag)
    }
}
