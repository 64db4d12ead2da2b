//! One short stretch of a command, from input to events.

use glam::Vec3;
use temblor_abi::angles::{self, Basis};
use temblor_abi::{Bounds, Buttons, Contents, PlayerState, Trace, UserCmd};

use super::{Outcome, STANDING, Setup, VIEW_HEIGHT, Water};
use crate::trajectory::seconds;
use crate::wire::{EntityFlags, Event, MoveFlags, MoveType, Powerup};
use crate::{Collision, Player, mask};

/// In 65536ths of a turn: just short of straight up or down.
const STEEPEST_PITCH: i32 = 16000;
const SHIELD: Bounds = Bounds::new(Vec3::splat(-42.0), Vec3::splat(42.0));

pub(super) struct Slice<'a, W> {
    pub player: &'a mut PlayerState,
    pub command: &'a mut UserCmd,
    pub setup: &'a Setup<'a>,
    pub world: &'a W,
    pub outcome: &'a mut Outcome,
    pub milliseconds: i32,
    pub seconds: f32,
    pub mask: Contents,
    pub view: Basis,
    pub previous_origin: Vec3,
    pub previous_velocity: Vec3,
    /// The last look at what lies beneath the feet.
    pub ground: Trace,
    /// There is a surface there, however steep.
    pub touching: bool,
    /// It can be stood on.
    pub walking: bool,
}

/// Points the view where `command` says.
pub fn update_view_angles(player: &mut PlayerState, command: &UserCmd) {
    let kind = player.move_type();
    if kind >= MoveType::Intermission || (!player.is_alive() && kind != MoveType::Spectator) {
        return;
    }
    let mut view: [i32; 3] =
        std::array::from_fn(|axis| (command.angles[axis].wrapping_add(player.delta_angles[axis]) as i16).into());
    if view[0].abs() > STEEPEST_PITCH {
        view[0] = view[0].signum() * STEEPEST_PITCH;
        player.delta_angles[0] = view[0].wrapping_sub(command.angles[0]);
    }
    player.view_angles = view.map(angles::from_short).into();
}

impl<'a, W: Collision> Slice<'a, W> {
    pub(super) fn new(
        player: &'a mut PlayerState,
        command: &'a mut UserCmd,
        setup: &'a Setup<'a>,
        world: &'a W,
        outcome: &'a mut Outcome,
        milliseconds: i32,
    ) -> Self {
        update_view_angles(player, command);
        outcome.water = Water::default();
        outcome.touched.clear();
        Self {
            milliseconds,
            seconds: seconds(milliseconds),
            mask: if player.is_alive() { setup.mask } else { setup.mask - Contents::BODY },
            view: Basis::new(player.view_angles),
            previous_origin: player.origin,
            previous_velocity: player.velocity,
            ground: Trace::default(),
            touching: false,
            walking: false,
            player,
            command,
            setup,
            world,
            outcome,
        }
    }

    pub(super) fn run(mut self) {
        self.player.command_time += self.milliseconds;
        self.read_buttons();
        self.read_movement_keys();
        match self.player.move_type() {
            MoveType::Normal | MoveType::Dead => self.move_body(),
            MoveType::Spectator => {
                self.take_stance();
                self.fly();
                self.run_timers();
            }
            MoveType::Noclip => {
                self.noclip();
                self.run_timers();
            }
            MoveType::Frozen | MoveType::Intermission | MoveType::Podium => {}
        }
    }

    fn move_body(&mut self) {
        self.measure_water();
        let previous_water_level = self.outcome.water.level;
        self.take_stance();
        self.check_ground();
        if self.player.move_type() == MoveType::Dead && self.walking {
            let velocity = &mut self.player.velocity;
            *velocity = velocity.normalize_or_zero() * (velocity.length() - 20.0).max(0.0);
        }
        self.run_timers();

        if self.player.has(Powerup::Invulnerability) {
            self.release_movement_keys();
            self.player.velocity = Vec3::ZERO;
        } else if self.player.has(Powerup::Flight) {
            self.fly();
        } else if self.is(MoveFlags::GRAPPLE_PULL) {
            self.follow_grapple();
        } else if self.is(MoveFlags::TIME_WATER_JUMP) {
            self.leap_from_water();
        } else if let Some(rise) = self.ladder_speed() {
            self.climb(rise);
        } else if self.outcome.water.level > 1 {
            self.swim();
        } else if self.walking {
            self.walk();
        } else {
            self.fall();
        }

        self.gesture();
        self.check_ground();
        self.measure_water();
        if !self.is(MoveFlags::ROUND_WARMUP) {
            self.handle_weapon();
        }
        self.rest_torso();
        self.take_steps();
        self.report_water(previous_water_level);
        if self.setup.physics.whole_velocity {
            self.player.velocity = self.player.velocity.map(f32::round_ties_even);
        }
    }

    fn read_buttons(&mut self) {
        let (player, command) = (&mut *self.player, &mut *self.command);
        if command.forward.unsigned_abs().max(command.right.unsigned_abs()) > 64 {
            command.buttons -= Buttons::WALKING;
        }
        let firing = command.buttons.contains(Buttons::ATTACK)
            && !player.move_flags().contains(MoveFlags::RESPAWNED)
            && !matches!(player.move_type(), MoveType::Intermission | MoveType::Noclip)
            && player.rounds(player.held()) != 0;
        player.set_entity_flags(EntityFlags::FIRING, firing);
        player.set_entity_flags(EntityFlags::TALK, command.buttons.contains(Buttons::TALK));
        if player.is_alive() && !command.buttons.intersects(Buttons::ATTACK | Buttons::USE_HOLDABLE) {
            player.set_move_flags(MoveFlags::RESPAWNED, false);
        }
        if command.buttons.contains(Buttons::TALK) {
            command.buttons = Buttons::TALK;
            self.release_movement_keys();
        }
    }

    fn read_movement_keys(&mut self) {
        let UserCmd { forward, right, up, .. } = *self.command;
        if up < 10 {
            self.player.set_move_flags(MoveFlags::JUMP_HELD, false);
        }
        if forward != 0 || right != 0 {
            self.player.set_move_flags(MoveFlags::BACKWARDS_RUN, forward < 0);
        }
        if self.player.move_type() >= MoveType::Dead {
            self.release_movement_keys();
        }
    }

    fn release_movement_keys(&mut self) {
        (self.command.forward, self.command.right, self.command.up) = (0, 0, 0);
    }

    fn run_timers(&mut self) {
        let player = &mut *self.player;
        if player.pm_time != 0 && self.milliseconds >= player.pm_time {
            player.set_move_flags(MoveFlags::TIMED, false);
        }
        for timer in [&mut player.pm_time, &mut player.legs_timer, &mut player.torso_timer] {
            *timer = timer.saturating_sub(self.milliseconds).max(0);
        }
    }

    /// Sets the box and the eyes' height.
    fn take_stance(&mut self) {
        let with_top = |top: f32| Bounds::new(STANDING.min, STANDING.max.with_z(top));
        let (top, eyes) = self.setup.physics.profile.crouch();
        let (crouching, lying) = ((with_top(top), eyes), (with_top(-8.0), -16));
        let shielded = self.player.has(Powerup::Invulnerability);
        if !shielded {
            self.player.set_move_flags(MoveFlags::SHIELD_EXPANDED, false);
        }
        (self.outcome.bounds, self.player.view_height) = if shielded {
            self.player.set_move_flags(MoveFlags::DUCKED, true);
            if self.is(MoveFlags::SHIELD_EXPANDED) { (SHIELD, crouching.1) } else { crouching }
        } else if self.player.move_type() == MoveType::Dead {
            lying
        } else {
            let origin = self.player.origin;
            let ducked = self.command.up < 0
                || (self.is(MoveFlags::DUCKED)
                    && self.world.trace(origin, origin, STANDING, self.mask).all_solid.get());
            self.player.set_move_flags(MoveFlags::DUCKED, ducked);
            if ducked { crouching } else { (STANDING, VIEW_HEIGHT) }
        };
    }

    fn measure_water(&mut self) {
        let origin = self.player.origin;
        let eyes = self.player.view_height.saturating_sub(STANDING.min.z as i32);
        let mut water = Water::default();
        for height in [1, eyes / 2, eyes] {
            let contents = self.world.contents(origin.with_z(origin.z + STANDING.min.z + height as f32));
            if !contents.intersects(mask::LIQUID) {
                break;
            }
            if water.level == 0 {
                water.contents = contents;
            }
            water.level += 1;
        }
        self.outcome.water = water;
    }

    fn report_water(&mut self, before: i32) {
        let now = self.outcome.water.level;
        let changes = [
            (before == 0, Event::WaterTouch),
            (now == 0, Event::WaterLeave),
            (now == 3, Event::WaterUnder),
            (before == 3, Event::WaterClear),
        ];
        for (happened, event) in changes {
            if happened && now != before {
                self.emit(event);
            }
        }
    }

    pub(super) fn is(&self, flag: MoveFlags) -> bool {
        self.player.move_flags().contains(flag)
    }

    pub(super) fn emit(&mut self, event: Event) {
        self.player.add_event(event.wire(), 0);
    }

    pub(super) fn trace(&self, start: Vec3, end: Vec3) -> Trace {
        self.world.trace(start, end, self.outcome.bounds, self.mask)
    }

    /// The speed that gravity adds during this slice.
    pub(super) fn gravity_step(&self) -> f32 {
        self.player.gravity as f32 * self.seconds
    }
}
