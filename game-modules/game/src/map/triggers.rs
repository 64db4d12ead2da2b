//! Volumes that act on the players who enter them.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{Bounds, ClientId, Contents, EntityId, ServerFlags};
use temblor_rules::movement::STANDING;
use temblor_rules::wire::{EntityKind, Event, MeansOfDeath, Team};
use temblor_rules::{Player, within_reach};

use super::{Class, milliseconds};
use crate::objects::Kind;
use crate::players::EXIT_SPEED;
use crate::{Game, Hit, Keys, Mod, Protection};

/// Whatever a player can touch lies within this of their origin.
const TOUCH_RANGE: Vec3 = Vec3::new(40.0, 40.0, 52.0);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Trigger {
    Switch(Switch),
    /// Its velocity is in the entity's `origin2`, where clients predict with it.
    JumpPad,
    Teleporter {
        spectators_only: bool,
    },
    Hurt(Hurt),
    /// Calls a door or a lift.
    Approach {
        mover: EntityId,
    },
}

/// Fires its targets, and then rests for `wait` seconds or, if that is not positive, for good.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Switch {
    wait: f32,
    variation: f32,
    ready_at: i32,
    only_for: Option<Team>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Hurt {
    damage: i32,
    interval: i32,
    ready_at: i32,
    sound: Option<i32>,
    protection: Protection,
}

/// The velocity at `start` of a flight whose highest point is `apex`.
pub(crate) fn launch_velocity(start: Vec3, apex: Vec3, gravity: f32) -> Option<Vec3> {
    let time = ((apex.z - start.z) / (0.5 * gravity)).sqrt();
    Some(((apex - start) / time).with_z(time * gravity)).filter(|velocity| velocity.is_finite())
}

impl<M: Mod> Game<M> {
    pub(super) const TRIGGERS: &[Class<M>] = &[
        ("trigger_multiple", |game, id, keys| {
            let (wait, variation) = (keys.float("wait", 0.5), keys.float("random", 0.0));
            game.spawn_trigger(
                id,
                keys,
                Trigger::Switch(Switch { wait, variation, ready_at: 0, only_for: keys.team() }),
            )
        }),
        ("trigger_push", |game, id, keys| game.spawn_trigger(id, keys, Trigger::JumpPad)),
        ("trigger_teleport", |game, id, keys| {
            game.spawn_trigger(id, keys, Trigger::Teleporter { spectators_only: keys.flag(1) })
        }),
        ("trigger_hurt", |game, id, keys| {
            let hurt = Hurt {
                damage: keys.nonzero("dmg", 5.0) as i32,
                interval: if keys.flag(16) { 1000 } else { 100 },
                ready_at: 0,
                sound: (!keys.flag(4)).then(|| game.sound_index("sound/world/electro.wav")),
                protection: if keys.flag(8) { Protection::Ignored } else { Protection::Applies },
            };
            game.spawn_trigger(id, keys, Trigger::Hurt(hurt))
        }),
    ];

    fn spawn_trigger(&mut self, id: EntityId, keys: &Keys, trigger: Trigger) -> Option<Kind> {
        self.take_brush_model(id, keys)?;
        let entity = &mut self.entities[id];
        entity.shared.contents = Contents::TRIGGER;
        // Clients are sent only those that they predict.
        match trigger {
            Trigger::JumpPad => entity.state.kind = EntityKind::PushTrigger.wire(),
            Trigger::Teleporter { spectators_only: false } => entity.state.kind = EntityKind::TeleportTrigger.wire(),
            _ => entity.shared.server_flags = ServerFlags::NO_CLIENT,
        }
        if matches!(trigger, Trigger::Hurt(_)) && keys.flag(1) {
            self.entities.unlink(id);
        }
        Some(Kind::Trigger(trigger))
    }

    /// Adds a volume that calls `mover`.
    pub(crate) fn add_approach(&mut self, mover: EntityId, bounds: Bounds) {
        let Some(id) = self.create(Kind::Trigger(Trigger::Approach { mover }), Vec3::ZERO) else { return };
        let shared = &mut self.entities[id].shared;
        (shared.bounds, shared.contents, shared.server_flags) = (bounds, Contents::TRIGGER, ServerFlags::NO_CLIENT);
        self.entities.link(id);
    }

    pub(super) fn aim_jump_pad(&mut self, id: EntityId, keys: &Keys) {
        let (start, gravity) = (self.entities[id].shared.world_bounds.center(), self.settings.gravity.float());
        let aimed =
            self.pick_target(id).and_then(|apex| launch_velocity(start, self.entities[apex].shared.origin, gravity));
        match aimed.or(keys.vector("velocity")) {
            Some(velocity) => self.entities[id].state.origin2 = velocity,
            None => self.remove(id),
        }
    }

    /// Lets a living player take the items and set off the triggers that they touch.
    pub(crate) fn touch_triggers(&mut self, player: ClientId) {
        let origin = self.entities[player].origin;
        let body = self.entities[player.entity()].shared.bounds.moved(origin);
        for id in self.entities.in_box(Bounds::new(-TOUCH_RANGE, TOUCH_RANGE).moved(origin)) {
            match self.state.objects.kind(id) {
                _ if !self.entities[player].is_alive() || self.entities[player].origin != origin => break,
                Some(Kind::Pickup(pickup)) if within_reach(origin, self.entities[id].shared.origin) => {
                    self.touch_item(id, pickup, player);
                }
                Some(Kind::Trigger(trigger)) if self.entities.touches(body, id) => {
                    self.touch_trigger(id, trigger, player)
                }
                Some(Kind::Gate(gate)) if self.entities.touches(body, id) => self.touch_gate(gate, player),
                Some(Kind::Prop) if self.entities[id].shared.world_bounds.touches(body) => {
                    M::prop_touched(self, id, player)
                }
                _ => {}
            }
        }
        self.entities[player].leave_jump_pad();
    }

    /// A spectator uses teleporters, and slips through doors without opening them.
    pub(crate) fn touch_as_ghost(&mut self, ghost: ClientId) {
        let space = STANDING.moved(self.entities[ghost].origin);
        for id in self.entities.in_box(space) {
            match self.state.objects.kind(id) {
                Some(Kind::Trigger(Trigger::Teleporter { .. })) if self.entities.touches(space, id) => {
                    return self.teleport_to_target(id, ghost);
                }
                Some(Kind::Trigger(Trigger::Approach { mover })) => {
                    self.slip_through(mover, self.entities[id].shared.bounds, ghost);
                }
                _ => {}
            }
        }
    }

    fn touch_trigger(&mut self, id: EntityId, trigger: Trigger, player: ClientId) {
        match trigger {
            Trigger::Switch(_) => self.use_trigger(id, trigger, Some(player)),
            Trigger::JumpPad => {
                let pad = self.entities[id].state;
                self.entities[player].touch_jump_pad(&pad);
            }
            Trigger::Teleporter { spectators_only: false } => self.teleport_to_target(id, player),
            Trigger::Hurt(hurt) if hurt.ready_at <= self.state.now => {
                let rested = Hurt { ready_at: self.state.now + hurt.interval, ..hurt };
                self.state.objects.set_kind(id, Kind::Trigger(Trigger::Hurt(rested)));
                if let Some(sound) = hurt.sound {
                    self.emit(Event::GeneralSound, self.entities[player].origin, |event| {
                        event.state.event_parm = sound
                    });
                }
                let hit = Hit { protection: hurt.protection, ..Hit::by_world(hurt.damage, MeansOfDeath::TriggerHurt) };
                self.damage(player.entity(), hit);
            }
            Trigger::Hurt(_) | Trigger::Teleporter { spectators_only: true } => {}
            Trigger::Approach { mover } => self.approach_mover(mover, player),
        }
    }

    pub(super) fn use_trigger(&mut self, id: EntityId, trigger: Trigger, activator: Option<ClientId>) {
        match trigger {
            Trigger::Switch(switch) if switch.ready_at <= self.state.now && self.passes(activator, switch.only_for) => {
                let rest = milliseconds(switch.wait + switch.variation * self.state.random.signed()).max(1);
                let ready_at = if switch.wait > 0.0 { self.state.now + rest } else { i32::MAX };
                self.state.objects.set_kind(id, Kind::Trigger(Trigger::Switch(Switch { ready_at, ..switch })));
                self.fire_targets(id, activator);
            }
            Trigger::Hurt(_) if self.entities[id].shared.linked.get() => self.entities.unlink(id),
            Trigger::Hurt(_) => self.entities.link(id),
            _ => {}
        }
    }

    pub(super) fn teleport_to_target(&mut self, id: EntityId, player: ClientId) {
        if let Some(exit) = self.pick_target(id) {
            self.teleport(player, self.entities[exit].shared.origin, self.entities[exit].shared.angles);
            self.entities[player].velocity =
                Basis::new(self.entities[exit].shared.angles).forward * self.exit_speed(exit);
        }
    }

    pub(crate) fn exit_speed(&self, exit: EntityId) -> f32 {
        if let Some(Kind::Exit { speed }) = self.state.objects.kind(exit) { speed } else { EXIT_SPEED }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pad_peaks_at_its_target_and_needs_one_above_it() {
        let apex = Vec3::new(300.0, 0.0, 100.0);
        assert_eq!(launch_velocity(Vec3::ZERO, apex, 800.0), Some(Vec3::new(600.0, 0.0, 400.0)));
        assert_eq!(launch_velocity(apex, Vec3::ZERO, 800.0), None);
    }
}
