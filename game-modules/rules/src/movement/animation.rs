//! What the body is seen and heard to do.

use temblor_abi::{Buttons, EntityId};

use super::slice::Slice;
use crate::wire::{Animation, DmFlags, Event, MoveFlags, MoveType, Powerup, WeaponState};
use crate::{Collision, Player};

/// Each gesture's button, and for how many milliseconds it holds the torso.
const GESTURES: [(Buttons, Animation, i32); 7] = [
    (Buttons::GESTURE, Animation::Gesture, 2294),
    (Buttons::GET_FLAG, Animation::GetFlag, 600),
    (Buttons::GUARD_BASE, Animation::GuardBase, 600),
    (Buttons::PATROL, Animation::Patrol, 600),
    (Buttons::FOLLOW_ME, Animation::FollowMe, 600),
    (Buttons::AFFIRMATIVE, Animation::Affirmative, 600),
    (Buttons::NEGATIVE, Animation::Negative, 600),
];

struct Gait {
    /// 256ths of a stride in a millisecond.
    pace: f32,
    forwards: Animation,
    backwards: Animation,
    audible: bool,
}

const CRAWL: Gait =
    Gait { pace: 0.5, forwards: Animation::CrouchWalk, backwards: Animation::CrouchBack, audible: false };
const WALK: Gait = Gait { pace: 0.3, forwards: Animation::Walk, backwards: Animation::WalkBack, audible: false };
const RUN: Gait = Gait { pace: 0.4, forwards: Animation::Run, backwards: Animation::Back, audible: true };

impl<W: Collision> Slice<'_, W> {
    pub(super) fn start_torso(&mut self, animation: Animation) {
        if self.player.move_type() < MoveType::Dead {
            animation.start_in(&mut self.player.torso_anim);
        }
    }

    pub(super) fn force_legs(&mut self, animation: Animation) {
        self.player.legs_timer = 0;
        if self.player.move_type() < MoveType::Dead {
            animation.start_in(&mut self.player.legs_anim);
        }
    }

    fn continue_legs(&mut self, animation: Animation) {
        if self.player.legs_timer <= 0 && Animation::playing_in(self.player.legs_anim) != Some(animation) {
            self.force_legs(animation);
        }
    }

    pub(super) fn strike_jump_pose(&mut self) {
        let backwards = self.command.forward < 0;
        self.force_legs(if backwards { Animation::JumpBack } else { Animation::Jump });
        self.player.set_move_flags(MoveFlags::BACKWARDS_JUMP, backwards);
    }

    /// How the weapon in hand is held between shots.
    pub(super) fn ready_pose(&self) -> Animation {
        if self.setup.tables.is_melee(self.player.held()) { Animation::MeleeStand } else { Animation::Stand }
    }

    pub(super) fn rest_torso(&mut self) {
        let pose = self.ready_pose();
        if self.player.weapon_phase() == WeaponState::Ready
            && self.player.torso_timer <= 0
            && Animation::playing_in(self.player.torso_anim) != Some(pose)
        {
            self.start_torso(pose);
        }
    }

    pub(super) fn gesture(&mut self) {
        let wanted = GESTURES.iter().find(|(button, ..)| self.command.buttons.contains(*button));
        if let Some(&(_, animation, length)) = wanted.filter(|_| self.player.torso_timer == 0) {
            self.start_torso(animation);
            self.player.torso_timer = length;
            if animation == Animation::Gesture {
                self.emit(Event::Taunt);
            }
        }
    }

    pub(super) fn take_steps(&mut self) {
        let ducked = self.is(MoveFlags::DUCKED);
        if self.player.ground_entity == EntityId::NONE {
            if self.player.has(Powerup::Invulnerability) {
                self.continue_legs(Animation::CrouchIdle);
            }
            if self.outcome.water.level > 1 {
                self.continue_legs(Animation::Swim);
            }
        } else if self.command.forward != 0 || self.command.right != 0 {
            let upright = if self.command.buttons.contains(Buttons::WALKING) { WALK } else { RUN };
            self.stride(if ducked { CRAWL } else { upright });
        } else if self.player.velocity.truncate().length() < 5.0 {
            self.player.bob_cycle = 0;
            self.continue_legs(if ducked { Animation::CrouchIdle } else { Animation::Idle });
        }
    }

    fn stride(&mut self, gait: Gait) {
        self.continue_legs(if self.is(MoveFlags::BACKWARDS_RUN) { gait.backwards } else { gait.forwards });
        let before = self.player.bob_cycle & 255;
        self.player.bob_cycle = (before as f32 + gait.pace * self.milliseconds as f32) as i32 & 255;
        let foot_fell = ((before + 64) ^ (self.player.bob_cycle + 64)) & 128 != 0;
        match self.outcome.water.level {
            _ if !foot_fell => {}
            0 if gait.audible && !self.setup.physics.flags.contains(DmFlags::NO_FOOTSTEPS) => {
                self.emit(self.footstep())
            }
            1 => self.emit(Event::FootSplash),
            2 => self.emit(Event::Swim),
            _ => {}
        }
    }
}
