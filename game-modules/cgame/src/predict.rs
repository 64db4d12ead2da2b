//! Moving the player at once, by replaying the commands that the server has not answered yet.

use glam::{Mat3, Vec3};
use temblor_module::abi::angles::Basis;
use temblor_module::abi::limits::USER_CMD_BACKUP;
use temblor_module::abi::{Bounds, Contents, EntityId, EntityState, PlayerState, Snapshot, UserCmd};
use temblor_module::cgame::Shape;
use temblor_rules::movement::{self, Physics, Setup};
use temblor_rules::wire::{EntityFlags, EntityKind, Event, MoveFlags, MoveType};
use temblor_rules::{Entity, ItemId, ItemKind, Motion, Player, mask, within_reach};

use crate::snapshots::{blend_angles, find, teleports};
use crate::teleporters::Teleporters;
use crate::{Cgame, Mod};

/// Smaller misses are rounding, and larger ones are better shown as the jump that they are.
const SMOOTHED: std::ops::Range<f32> = 0.1..200.0;
/// Servers with one of these on have items that nobody can take.
const NO_PICKUPS: [&str; 3] = ["g_instantgib", "g_rockets", "g_elimination"];

#[derive(Default)]
pub(crate) struct Prediction {
    pub teleporters: Teleporters,
    pub touched: Touched,
    /// So many commands are unanswered that the first is no longer kept.
    pub is_starved: bool,
    /// The last frame's player came from replaying commands, with no jump since.
    is_continuous: bool,
    error: Error,
}

/// What the player has run into, though the server has not said so yet.
#[derive(Default)]
pub(crate) struct Touched {
    pub items: Vec<EntityId>,
    /// A teleporter whose exit only the server knows.
    pub is_in_limbo: bool,
}

/// What is added to the view to hide recent misses.
#[derive(Clone, Copy, Default)]
struct Error {
    offset: Vec3,
    at: i32,
    decay: f32,
}

impl Prediction {
    pub(crate) fn forget(&mut self) {
        (self.is_continuous, self.error) = Default::default();
    }

    pub(crate) fn correction(&self, now: i32) -> Vec3 {
        let Error { offset, at, decay } = self.error;
        if decay > 0.0 { offset * (1.0 - (now - at) as f32 / decay).clamp(0.0, 1.0) } else { Vec3::ZERO }
    }

    fn absorb(&mut self, miss: Vec3, now: i32, decay: f32) {
        self.error = Error { offset: self.correction(now) + miss, at: now, decay };
    }
}

impl<M: Mod> Cgame<M> {
    /// Whether the view is somebody else's, or a recording.
    pub fn is_watching(&self) -> bool {
        self.is_demo || self.timeline.current.player.move_flags().contains(MoveFlags::FOLLOW)
    }

    pub(crate) fn is_predicting(&self) -> bool {
        !self.is_watching() && !self.settings.no_predict.is_on() && !self.settings.synchronous.is_on()
    }

    /// Whether the shooter is the player, on a server that judges instant shots by what the player saw.
    pub(crate) fn foresees_shots(&self, shooter: EntityId) -> bool {
        shooter == self.viewer()
            && self.is_predicting()
            && self.settings.delag.int() & 1 != 0
            && self.level.setting("g_delagHitscan") != 0
    }

    pub(crate) fn predict(&mut self) {
        let base = self.timeline.upcoming().unwrap_or(&self.timeline.current);
        self.solids.gather(base, &self.level);
        let (commands, is_starved) = self.commands_after(base.player.command_time);
        self.prediction.is_starved = is_starved && !self.is_watching();
        if !self.is_predicting() {
            self.prediction.forget();
            (self.player, self.prediction.touched) = (self.interpolated_player(), Touched::default());
            if let Some(command) = self.host.user_cmd(self.host.latest_user_cmd()).filter(|_| !self.is_watching()) {
                movement::update_view_angles(&mut self.player, &command);
            }
            return;
        }
        if is_starved && self.prediction.is_continuous {
            return;
        }
        let mut touched = Touched::default();
        let (player, miss) = self.replay(base, &commands, &mut touched);
        if let Some(miss) = miss.filter(|miss| self.prediction.is_continuous && miss.length() >= SMOOTHED.start) {
            if self.settings.show_miss.is_on() {
                self.host.print(format!("Prediction missed by {:.2}\n", miss.length()));
            }
            if SMOOTHED.contains(&miss.length()) {
                self.prediction.absorb(miss, self.now, self.settings.error_decay.float());
            }
        }
        if teleports(self.player.flags, player.flags) {
            self.prediction.forget();
        }
        (self.player, self.prediction.touched, self.prediction.is_continuous) = (player, touched, true);
    }

    fn interpolated_player(&self) -> PlayerState {
        let (mut player, share) = (self.timeline.current.player, self.timeline.share(self.now));
        if let Some(Snapshot { player: next, .. }) = self.timeline.upcoming() {
            (player.origin, player.velocity) =
                (player.origin.lerp(next.origin, share), player.velocity.lerp(next.velocity, share));
            player.view_angles = blend_angles(player.view_angles, next.view_angles, share);
            player.bob_cycle += (((next.bob_cycle - player.bob_cycle) & 255) as f32 * share) as i32;
        }
        player
    }

    /// The stored commands later than `time`, oldest first, and whether some are missing before them.
    fn commands_after(&self, time: i32) -> (Vec<UserCmd>, bool) {
        let (latest, kept) = (self.host.latest_user_cmd(), if self.is_watching() { 0 } else { USER_CMD_BACKUP });
        let stored = (0..kept as i32).map_while(|age| self.host.user_cmd(latest - age));
        let mut commands: Vec<UserCmd> = stored.take_while(|command| command.server_time > time).collect();
        commands.reverse();
        let is_starved = commands.len() == USER_CMD_BACKUP && commands[0].server_time.saturating_sub(time) > 250;
        (commands, is_starved)
    }

    /// The player after `commands`, and how far the last frame's prediction was from this one's for the same moment.
    fn replay(&self, base: &Snapshot, commands: &[UserCmd], touched: &mut Touched) -> (PlayerState, Option<Vec3>) {
        let mut player = base.player;
        let [float, fixed] = [&self.settings.pmove_float, &self.settings.pmove_fixed].map(|cvar| cvar.is_on());
        let physics = Physics::from_cvars(float, fixed, self.settings.pmove_msec.int(), self.level.setting("dmflags"));
        let physics = Physics { profile: self.level.movement, ..physics };
        let is_ghost = player.is_spectator() || player.move_type() == MoveType::Dead;
        let mask = if is_ghost { mask::GHOST } else { mask::PLAYER };
        let setup = Setup { physics, tables: &self.tables, mask, melee_hit: false };
        let world = self.surroundings(EntityId(player.client_num));
        let miss_of = |player: &PlayerState| {
            (player.command_time == self.player.command_time)
                .then(|| self.player.origin - self.carried(player, base, self.previous_frame).origin)
        };
        let mut miss = miss_of(&player);
        for &command in commands {
            let command = UserCmd { server_time: physics.align(command.server_time), ..command };
            if command.server_time <= player.command_time {
                movement::update_view_angles(&mut player, &command);
                continue;
            }
            let bounds = movement::step(&mut player, command, &setup, &world).bounds;
            if player.move_type() == MoveType::Spectator
                || (player.move_type() == MoveType::Normal && player.is_alive())
            {
                for entity in base.entities() {
                    self.touch(&mut player, (bounds, &command), entity, touched);
                }
                player.leave_jump_pad();
            }
            miss = miss.or(miss_of(&player));
        }
        (self.carried(&player, base, self.now), miss)
    }

    fn touch(&self, player: &mut PlayerState, step: (Bounds, &UserCmd), entity: &EntityState, touched: &mut Touched) {
        let (bounds, command) = step;
        let is_inside = || {
            let trigger = Shape::Model { index: entity.model_index, origin: entity.pos.base, angles: Vec3::ZERO };
            self.level.inline_model(entity.model_index).is_some()
                && self.host.trace(trigger, player.origin, player.origin, bounds, Contents::ANY).start_solid.get()
        };
        match entity.entity_kind() {
            EntityKind::Item if within_reach(player.origin, entity.pos.at(self.now)) => {
                self.take(player, entity, &mut touched.items)
            }
            EntityKind::PushTrigger if is_inside() => player.touch_jump_pad(entity),
            EntityKind::TeleportTrigger if is_inside() => match self.prediction.teleporters.exit(entity.model_index) {
                Some(exit) => exit.receive(player, command),
                None => touched.is_in_limbo = true,
            },
            _ => {}
        }
    }

    fn take(&self, player: &mut PlayerState, entity: &EntityState, taken: &mut Vec<EntityId>) {
        let is_there = !entity.entity_flags().contains(EntityFlags::NO_DRAW) && !taken.contains(&entity.number);
        let is_offered = is_there && self.settings.predict_items.is_on() && !player.is_spectator();
        let item = self.tables.item(ItemId(entity.model_index));
        let Some(item) = item.filter(|item| is_offered && item.can_be_taken(entity, player)) else { return };
        let is_certain = match item.kind {
            // Touching one's own flag returns it or captures, and picks up nothing.
            ItemKind::Flag(team) => team != player.team() && !self.level.has_rounds(),
            _ => !self.level.has_rounds() && NO_PICKUPS.iter().all(|key| self.level.setting(key) == 0),
        };
        if is_certain {
            taken.push(entity.number);
            player.add_event(Event::ItemPickup.wire(), entity.model_index);
            // Only the server knows the quantity, but a weapon must be loaded to be selected.
            if matches!(item.kind, ItemKind::Weapon(weapon) if !player.can_fire(weapon)) {
                item.give(ItemId(entity.model_index), 1, player, self.now);
            }
        }
    }

    /// A player of `base`, moved and turned with the mover that they stand on to where it is drawn at `time`.
    fn carried(&self, player: &PlayerState, base: &Snapshot, time: i32) -> PlayerState {
        let mover = find(base, player.ground_entity).filter(|ground| ground.entity_kind() == EntityKind::Mover);
        let Some(mover) = mover else { return *player };
        let drawn = find(&self.timeline.current, mover.number).unwrap_or(mover);
        let turn = drawn.apos.at(time) - mover.apos.at(base.server_time);
        let [x, y, z] = Basis::new(turn).axes();
        let origin = drawn.pos.at(time) + Mat3::from_cols(x, y, z) * (player.origin - mover.pos.at(base.server_time));
        PlayerState { origin, view_angles: player.view_angles + Vec3::Y * turn.y, ..*player }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misses_add_up_and_fade_unless_smoothing_is_off() {
        let mut prediction = Prediction::default();
        prediction.absorb(Vec3::X * 8.0, 1000, 100.0);
        prediction.absorb(Vec3::X * 2.0, 1050, 100.0);
        assert_eq!([1050, 1100, 1150].map(|now| prediction.correction(now).x), [6.0, 3.0, 0.0]);
        prediction.absorb(Vec3::X, 2000, 0.0);
        assert_eq!(prediction.correction(2000), Vec3::ZERO);
    }
}
