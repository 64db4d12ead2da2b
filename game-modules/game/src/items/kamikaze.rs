//! The holdable that takes everyone near along with its user.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{ClientId, EntityId, PlayerState};
use temblor_rules::wire::{EntityFlags, Event, Holdable, MeansOfDeath, Stat, TeamSound};
use temblor_rules::{ItemId, ItemKind, Player};

use crate::objects::Kind;
use crate::{Game, Hit, Mod};

/// From a carrier's death to the blast, unless the body is destroyed first.
const FUSE: i32 = 5000;
const DURATION: i32 = 2000;
const WAVE: Front = Front { delay: 0, radius: 1320.0, damage: 25 };
const FIREBALL: Front = Front { delay: 250, radius: 720.0, damage: 400 };
/// The velocity that the wave gives: outwards, and upwards.
const SHOVE: (f32, f32) = (400.0, 100.0);

/// A sphere that grows, through walls, until the blast is over.
struct Front {
    delay: i32,
    radius: f32,
    damage: i32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Blast {
    owner: Option<ClientId>,
    started_at: i32,
    /// A bit for each client that the wave has reached, and for each that the fireball has.
    reached: [u64; 2],
}

impl<M: Mod> Game<M> {
    /// Shows who carries one, and counts down on a carrier's dead body.
    pub(crate) fn tend_kamikaze(&mut self, player: ClientId) {
        let held = self.kind_of(ItemId(self.entities[player].stat(Stat::Holdable)));
        let is_whole = self.entities[player].health() > PlayerState::GIB_HEALTH;
        let carries = is_whole && held == Some(ItemKind::Holdable(Holdable::Kamikaze));
        let (now, body, life) = (self.state.now, &mut self.entities[player], &mut self.state.clients[player].life);
        body.set_entity_flags(EntityFlags::KAMIKAZE, carries);
        life.detonates_at = (carries && !body.is_alive()).then(|| life.detonates_at.unwrap_or(now + FUSE));
        if life.detonates_at.take_if(|time| *time <= now).is_some() {
            *body.stat_mut(Stat::Holdable) = 0;
            let origin = body.origin;
            self.detonate(Some(player), origin);
        }
    }

    /// Sets off a kamikaze's blast.
    pub fn detonate(&mut self, owner: Option<ClientId>, origin: Vec3) {
        self.create(Kind::Blast(Blast { owner, started_at: self.state.now, reached: [0; 2] }), origin);
        self.emit(Event::Kamikaze, origin, |_| {});
        self.announce(TeamSound::Kamikaze);
    }

    pub(crate) fn run_blast(&mut self, id: EntityId, mut blast: Blast) {
        let (centre, age) = (self.entities[id].shared.origin, (self.state.now - blast.started_at).min(DURATION));
        let attacker = blast.owner.filter(|&owner| self.state.clients[owner].is_playing());
        for victim in self.state.clients.embodied() {
            let bounds = self.entities[victim.entity()].shared.world_bounds;
            let distance = centre.distance(centre.max(bounds.min).min(bounds.max));
            let outwards = (self.entities[victim].origin - centre).with_z(0.0).normalize_or_zero();
            for (front, reached) in [WAVE, FIREBALL].into_iter().zip(&mut blast.reached) {
                let radius = front.radius * (age - front.delay) as f32 / (DURATION - front.delay) as f32;
                if distance >= radius || *reached & 1 << victim.index() != 0 || !self.is_alive(victim) {
                    continue;
                }
                *reached |= 1 << victim.index();
                self.entities[victim].velocity = SHOVE.0 * outwards + SHOVE.1 * Vec3::Z;
                self.damage(victim.entity(), Hit { attacker, ..Hit::by_world(front.damage, MeansOfDeath::Kamikaze) });
            }
        }
        if age < DURATION { self.state.objects.set_kind(id, Kind::Blast(blast)) } else { self.remove(id) }
    }
}
