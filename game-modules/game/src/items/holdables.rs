//! What the items that are kept for later do.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{ClientId, EntityId, Trajectory};
use temblor_rules::wire::{Holdable, MeansOfDeath, Powerup, Stat};
use temblor_rules::{ITEM_BOUNDS, ItemKind, Motion, Player};

use crate::objects::Kind;
use crate::players::FRESH_BONUS;
use crate::{Game, Hit, Mod};

const INVULNERABILITY_TIME: i32 = 10_000;
const GATE_MODEL: &str = "models/misc/telep.md3";
const GATE_LIFETIME: i32 = 120_000;
/// Time for its maker to step out of a new entrance.
const GATE_DELAY: i32 = 1000;

/// One end of a portal that a player has made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Gate {
    made_at: i32,
    /// An entrance has the origin and angles of its exit.
    leads_to: Option<(Vec3, Vec3)>,
}

impl<M: Mod> Game<M> {
    /// Movement has already taken it out of the player's hands.
    pub(crate) fn use_holdable(&mut self, player: ClientId, holdable: Holdable) {
        let body = &mut self.entities[player];
        match holdable {
            Holdable::Medkit => *body.stat_mut(Stat::Health) = body.stat(Stat::MaxHealth) + FRESH_BONUS,
            Holdable::Invulnerability => {
                *body.powerup_mut(Powerup::Invulnerability) = self.state.now + INVULNERABILITY_TIME
            }
            Holdable::Teleporter => {
                if let Some((spot, origin)) = self.choose_spawn_point(player) {
                    self.drop_flag(player);
                    self.teleport(player, origin, self.entities[spot].shared.angles);
                }
            }
            Holdable::Kamikaze => {
                *body.powerup_mut(Powerup::Invulnerability) = 0;
                let origin = body.origin;
                self.damage(player.entity(), Hit::fatal(Some(player), MeansOfDeath::Kamikaze));
                self.detonate(Some(player), origin);
            }
            Holdable::Portal => self.make_gate(player),
        }
    }

    /// The first use makes the exit and keeps the item; the second makes the entrance.
    fn make_gate(&mut self, player: ClientId) {
        let (origin, angles) = (self.entities[player].origin, Vec3::Y * self.entities[player].view_angles.y);
        let leads_to = self.state.clients[player].life.portal_exit.take();
        if let Some((item, _)) =
            self.tables.item_of_kind(ItemKind::Holdable(Holdable::Portal)).filter(|_| leads_to.is_none())
        {
            *self.entities[player].stat_mut(Stat::Holdable) = item.0;
            self.state.clients[player].life.portal_exit = Some((origin, angles));
        }
        let Some(id) = self.create(Kind::Gate(Gate { made_at: self.state.now, leads_to }), origin) else { return };
        let model = self.model_index(GATE_MODEL);
        let gate = &mut self.entities[id];
        (gate.state.model_index, gate.state.apos, gate.shared.bounds) =
            (model, Trajectory::resting(angles), ITEM_BOUNDS);
        self.entities.link(id);
    }

    pub(crate) fn run_gate(&mut self, id: EntityId, gate: Gate) {
        if self.state.now - gate.made_at >= GATE_LIFETIME {
            self.remove(id);
        }
    }

    pub(crate) fn touch_gate(&mut self, gate: Gate, player: ClientId) {
        if let Some((exit, angles)) = gate.leads_to.filter(|_| self.state.now - gate.made_at >= GATE_DELAY) {
            self.drop_flag(player);
            self.teleport(player, exit, angles);
        }
    }
}
