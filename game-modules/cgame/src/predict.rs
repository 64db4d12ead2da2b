//! Moving the player at once, by replaying the commands that the server has not answered yet.

use glam::Vec3;
use temblor_module::abi::limits::USER_CMD_BACKUP;
use temblor_module::abi::{Bounds, Contents, EntityId, EntityState, PlayerState, Snapshot, UserCmd};
use temblor_module::cgame::Shape;
use temblor_rules::movement::{self, Physics, Setup};
use temblor_rules::wire::{EntityFlags, EntityKind, Event, MoveFlags, MoveType};
use temblor_rules::{Entity, ItemId, ItemKind, Motion, Player, mask, within_reach};

use crate::snapshots::{blend_angles, find};
use crate::{Cgame, Mod};

/// Milliseconds over which a misprediction is smoothed away.
const ERROR_DECAY: f32 = 100.0;
/// Smaller misses are rounding, and larger ones are better shown as the jump that they are.
const SMOOTHED: std::ops::Range<f32> = 0.1..200.0;

#[derive(Default)]
pub(crate) struct Prediction {
    /// The last frame's player came from replaying commands, with no jump since.
    is_continuous: bool,
    error: Vec3,
    error_at: i32,
    /// The items that the player has taken, though the server has not said so yet.
    pub taken: Vec<EntityId>,
    /// So many commands are unanswered that the first is no longer kept.
    pub is_starved: bool,
}

impl Prediction {
    pub(crate) fn forget(&mut self) {
        (self.is_continuous, self.error) = (false, Vec3::ZERO);
    }

    /// What is added to the view to hide recent misses.
    pub(crate) fn correction(&self, now: i32) -> Vec3 {
        self.error * (1.0 - (now - self.error_at) as f32 / ERROR_DECAY).clamp(0.0, 1.0)
    }
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn predict(&mut self, is_demo: bool) {
        let base = self.timeline.upcoming().unwrap_or(&self.timeline.current);
        self.solids.gather(base, &self.level);
        self.prediction.taken.clear();
        let is_watching = is_demo || base.player.move_flags().contains(MoveFlags::FOLLOW);
        if is_watching || self.settings.no_predict.is_on() || self.settings.synchronous.is_on() {
            self.prediction.forget();
            self.player = self.interpolated_player();
            if let Some(command) = self.host.user_cmd(self.host.latest_user_cmd()).filter(|_| !is_watching) {
                movement::update_view_angles(&mut self.player, &command);
            }
            return;
        }
        let (commands, is_starved) = self.commands_after(base.player.command_time);
        self.prediction.is_starved = is_starved;
        if is_starved && self.prediction.is_continuous {
            return;
        }
        let mut taken = Vec::new();
        let (player, miss) = self.replay(base, &commands, &mut taken);
        if let Some(miss) = miss.filter(|miss| self.prediction.is_continuous && SMOOTHED.contains(&miss.length())) {
            if self.settings.show_miss.is_on() {
                self.host.print(format!("Prediction missed by {:.2}\n", miss.length()));
            }
            (self.prediction.error, self.prediction.error_at) = (self.prediction.correction(self.now) + miss, self.now);
        }
        (self.player, self.prediction.taken, self.prediction.is_continuous) = (player, taken, true);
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
        let latest = self.host.latest_user_cmd();
        let stored = (0..USER_CMD_BACKUP as i32).map_while(|age| self.host.user_cmd(latest - age));
        let mut commands: Vec<UserCmd> = stored.take_while(|command| command.server_time > time).collect();
        commands.reverse();
        let is_starved = commands.len() == USER_CMD_BACKUP && commands[0].server_time - time > 250;
        (commands, is_starved)
    }

    /// The player after `commands`, and how far the last frame's prediction was from this one's for the same moment.
    fn replay(&self, base: &Snapshot, commands: &[UserCmd], taken: &mut Vec<EntityId>) -> (PlayerState, Option<Vec3>) {
        let mut player = base.player;
        let [float, fixed] = [&self.settings.pmove_float, &self.settings.pmove_fixed].map(|cvar| cvar.is_on());
        let physics = Physics::from_cvars(float, fixed, self.settings.pmove_msec.int(), self.level.setting("dmflags"));
        let mask = if player.is_spectator() { mask::GHOST } else { mask::PLAYER };
        let (setup, world) = (
            Setup { physics, tables: &self.tables, mask, melee_hit: false },
            self.surroundings(EntityId(player.client_num)),
        );
        let miss_of = |player: &PlayerState| {
            (player.command_time == self.player.command_time)
                .then(|| self.player.origin - self.carried(player, base, self.previous_frame))
        };
        let mut miss = miss_of(&player);
        for &command in commands {
            let command = UserCmd { server_time: physics.align(command.server_time), ..command };
            if command.server_time <= player.command_time {
                movement::update_view_angles(&mut player, &command);
                continue;
            }
            let bounds = movement::step(&mut player, command, &setup, &world).bounds;
            if player.move_type() == MoveType::Normal && player.is_alive() {
                base.entities().iter().for_each(|entity| self.touch(&mut player, bounds, entity, taken));
                player.leave_jump_pad();
            }
            miss = miss.or(miss_of(&player));
        }
        (PlayerState { origin: self.carried(&player, base, self.now), ..player }, miss)
    }

    fn touch(&self, player: &mut PlayerState, bounds: Bounds, entity: &EntityState, taken: &mut Vec<EntityId>) {
        match entity.entity_kind() {
            EntityKind::Item
                if self.settings.predict_items.is_on() && within_reach(player.origin, entity.pos.at(self.now)) =>
            {
                let is_there = !entity.entity_flags().contains(EntityFlags::NO_DRAW) && !taken.contains(&entity.number);
                let item = self.tables.item(ItemId(entity.model_index));
                let Some(item) = item.filter(|item| is_there && item.is_wanted_by(player)) else { return };
                taken.push(entity.number);
                player.add_event(Event::ItemPickup.wire(), entity.model_index);
                // Only the server knows the quantity, but a weapon must be loaded to be selected.
                if matches!(item.kind, ItemKind::Weapon(weapon) if !player.can_fire(weapon)) {
                    item.give(ItemId(entity.model_index), 1, player, self.now);
                }
            }
            EntityKind::PushTrigger if self.level.inline_model(entity.model_index).is_some() => {
                let pad = Shape::Model { index: entity.model_index, origin: entity.pos.base, angles: Vec3::ZERO };
                if self.host.trace(pad, player.origin, player.origin, bounds, Contents::ANY).start_solid.get() {
                    player.touch_jump_pad(entity);
                }
            }
            _ => {}
        }
    }

    /// Where a player of `base` is at `time`, with the mover that they stand on where it is drawn then.
    fn carried(&self, player: &PlayerState, base: &Snapshot, time: i32) -> Vec3 {
        let mover = find(base, player.ground_entity).filter(|ground| ground.entity_kind() == EntityKind::Mover);
        let Some(mover) = mover else { return player.origin };
        let drawn = find(&self.timeline.current, mover.number).unwrap_or(mover);
        player.origin + drawn.pos.at(time) - mover.pos.at(base.server_time)
    }
}
