//! Things that fly and go off.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{Bounds, ClientId, Contents, EntityId, ServerFlags, SurfaceFlags, Trace};
use temblor_rules::spread::Scatter;
use temblor_rules::wire::{EntityFlags, EntityKind, Event, direction_to_byte};
use temblor_rules::{Entity, Flight, Missile, Motion, Splash, WeaponId, mask};

use super::{Shot, snap_towards};
use crate::objects::Kind;
use crate::{Contact, Game, Hit, Mod, Physics, Protection};

/// A missile starts this many milliseconds along its path.
const HEAD_START: i32 = 50;
/// How far above the aim a lobbed missile leaves.
const LOB: f32 = 0.2;
/// The share of its speed that it keeps at a bounce.
const BOUNCE: f32 = 0.65;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Projectile {
    pub(super) hit: Hit,
    pub(super) splash: Option<Splash>,
    pub(super) flight: Flight,
    pub(super) explodes_at: i32,
    /// When a mine or a hook landed.
    pub(super) stuck_at: Option<i32>,
}

impl<M: Mod> Game<M> {
    pub(super) fn launch(&mut self, shot: &Shot, missile: Missile) {
        let (straight, lobbed) = (shot.aim.forward, (shot.aim.forward + Vec3::Z * LOB).normalize_or_zero());
        let mut release = |physics, direction: Vec3| self.release(shot, missile, physics, direction * missile.speed);
        match missile.flight {
            Flight::Straight => release(Physics::Fly, straight),
            Flight::Lobbed => release(Physics::Bounce(BOUNCE), lobbed),
            Flight::Sticky => release(Physics::Toss, lobbed),
            Flight::Tethered => {
                if shot.shooter.is_some_and(|id| !std::mem::replace(&mut self.state.clients[id].life.hook_out, true)) {
                    self.release(shot, missile, Physics::Fly, straight * missile.speed);
                }
            }
            Flight::Scattered { count, spread, extra_speed } => {
                let mut scatter = Scatter::new((self.state.random.unit() * 65536.0) as i32);
                for _ in 0..count {
                    let direction = scatter.bullet(Vec3::ZERO, shot.aim, spread).normalize_or_zero();
                    let speed = missile.speed + extra_speed * self.state.random.unit();
                    self.release(shot, missile, Physics::Fly, direction * speed);
                }
            }
        }
    }

    fn release(&mut self, shot: &Shot, missile: Missile, physics: Physics, velocity: Vec3) {
        let flight = missile.flight;
        let projectile = Projectile {
            hit: self.hit_of(shot),
            splash: missile
                .splash
                .map(|splash| Splash { damage: (splash.damage as f32 * shot.power) as i32, ..splash }),
            flight,
            explodes_at: self.state.now + missile.fuse,
            stuck_at: None,
        };
        let Some(id) = self.create(Kind::Projectile(projectile), shot.muzzle) else { return };
        self.set_mask(id, mask::SHOT);
        self.set_physics(id, physics, velocity.trunc());
        let team = shot.shooter.filter(|_| flight == Flight::Sticky).map_or(0, |owner| self.team_of(owner).wire());
        let entity = &mut self.entities[id];
        (entity.state.kind, entity.state.weapon) = (EntityKind::Missile.wire(), shot.weapon.wire().into());
        (entity.state.other_entity, entity.shared.owner, entity.state.generic1) = (shot.source, shot.source, team);
        entity.state.set_entity_flags(EntityFlags::BOUNCE_HALF, flight == Flight::Lobbed);
        if !matches!(flight, Flight::Scattered { .. } | Flight::Tethered) {
            entity.state.pos.time -= HEAD_START;
        }
        self.entities.link(id);
        if let Some(shooter) = shot.shooter.filter(|_| !sticks(flight)) {
            self.state.clients[shooter].accuracy[shot.weapon.index()].shots += 1;
        }
    }

    /// Missiles meet the players where the last snapshot showed them.
    pub(crate) fn run_projectiles(&mut self) {
        let projectiles = self.state.objects.matching(|object| matches!(object.kind, Kind::Projectile(_)));
        if !projectiles.is_empty() {
            let run = |game: &mut Self| projectiles.into_iter().for_each(|id| game.run_projectile(id));
            self.with_players_at(self.state.previous_frame, None, run);
        }
    }

    fn run_projectile(&mut self, id: EntityId) {
        let Some(Kind::Projectile(projectile)) = self.state.objects.kind(id) else { return };
        let velocity = self.entities[id].state.pos.velocity_at(self.state.now);
        match (self.run_physics(id), projectile.stuck_at) {
            (_, Some(_)) if projectile.flight == Flight::Tethered => self.run_hook(id, projectile),
            (_, Some(stuck_at)) => self.run_mine(id, projectile, stuck_at),
            (Some(Contact::Struck(impact)), None) => self.meet(id, projectile, &impact, velocity),
            _ if self.state.now < projectile.explodes_at => {}
            _ if projectile.flight == Flight::Tethered => self.remove(id),
            _ => self.explode_in_place(id, projectile),
        }
    }

    fn meet(&mut self, id: EntityId, projectile: Projectile, impact: &Trace, velocity: Vec3) {
        let direction = velocity.normalize_or(Vec3::Z);
        if impact.surface.contains(SurfaceFlags::NO_IMPACT) {
            self.remove(id);
        } else if sticks(projectile.flight) {
            self.stick(id, projectile, impact);
        } else if let Some((place, onward)) = self.deflect(impact, direction) {
            let physics = self.state.objects.get(id).map_or(Physics::Fly, |object| object.physics);
            (self.entities[id].shared.origin, self.entities[id].shared.owner) = (place, impact.entity);
            self.set_physics(id, physics, onward * velocity.length());
        } else if projectile.flight != Flight::Lobbed || self.is_damageable(impact.entity) {
            self.explode(id, projectile, impact, direction);
        } else if self.state.now >= projectile.explodes_at {
            self.explode_in_place(id, projectile);
        } else {
            // Clients turn a grenade that lies still by this.
            self.entities[id].state.time = self.state.now / 4;
            self.attach(id, Event::GrenadeBounce, 0);
        }
    }

    pub(super) fn explode_in_place(&mut self, id: EntityId, projectile: Projectile) {
        let mut midair = Trace { end: self.entities[id].shared.origin, entity: EntityId::NONE, ..Trace::default() };
        midair.plane.normal = Vec3::Z;
        self.explode(id, projectile, &midair, Vec3::Z);
    }

    pub(super) fn impact_event(&self, impact: &Trace) -> Event {
        match impact.surface.contains(SurfaceFlags::METAL_STEPS) {
            _ if self.bleeds(impact.entity) => Event::MissileHit,
            true => Event::MissileMissMetal,
            false => Event::MissileMiss,
        }
    }

    /// The missile's own entity carries the explosion, so that clients see the one turn into the other.
    fn explode(&mut self, id: EntityId, projectile: Projectile, impact: &Trace, direction: Vec3) {
        let (attacker, weapon) = (projectile.hit.attacker, WeaponId::from_wire(self.entities[id].state.weapon));
        let place = snap_towards(impact.end, impact.end + impact.plane.normal);
        self.state.objects.set_kind(id, Kind::Event);
        self.rest_at(id, place);
        self.set_physics(id, Physics::Fixed, Vec3::ZERO);
        self.entities[id].shared.server_flags = ServerFlags::empty();
        let state = &mut self.entities[id].state;
        (state.kind, state.other_entity, state.loop_sound) = (EntityKind::General.wire(), impact.entity, 0);
        self.attach(id, self.impact_event(impact), direction_to_byte(impact.plane.normal));
        self.entities.link(id);

        let mut victims = vec![(impact.entity, Hit { direction: Some(direction), ..projectile.hit })];
        let splashed = projectile.splash.map(|splash| self.splash_hits(attacker, place, splash)).unwrap_or_default();
        // A mine never hurts its own side.
        let is_spared = |victim: EntityId| {
            let is_friend =
                victim.client().zip(attacker).is_some_and(|(victim, owner)| !self.are_enemies(victim, owner));
            victim == impact.entity || (projectile.flight == Flight::Sticky && is_friend)
        };
        victims.extend(splashed.into_iter().filter(|&(victim, _)| !is_spared(victim)));
        let counts = !sticks(projectile.flight) && victims.iter().any(|&(id, _)| self.is_living_opponent(id, attacker));
        if let Some(attacker) = attacker.filter(|_| counts) {
            self.state.clients[attacker].accuracy[weapon.index()].hits += 1;
        }
        victims.into_iter().for_each(|(victim, hit)| self.damage(victim, hit));
    }

    /// What a blast would do to each thing that it reaches. Pass them to [`Game::damage`].
    pub fn splash_hits(&self, attacker: Option<ClientId>, centre: Vec3, splash: Splash) -> Vec<(EntityId, Hit)> {
        let hit_on = |victim: EntityId| {
            let shared = &self.entities[victim].shared;
            let damage = splash_damage(splash, centre, shared.world_bounds)?;
            let is_reached = |[x, y]: [f32; 2]| {
                let point = shared.world_bounds.center() + Vec3::new(x, y, 0.0);
                let ray = self.entities.trace(centre, point, Bounds::POINT, EntityId::NONE, Contents::SOLID);
                ray.fraction == 1.0 || ray.entity == victim
            };
            // Lifted, so that a blast at the feet throws its victim into the air.
            let direction = Some(shared.origin - centre + Vec3::Z * 24.0);
            let hit = Hit { attacker, damage, means: splash.means, direction, protection: Protection::SuitIsEnough };
            [[0.0, 0.0], [15.0, 15.0], [15.0, -15.0], [-15.0, 15.0], [-15.0, -15.0]]
                .into_iter()
                .any(is_reached)
                .then_some((victim, hit))
        };
        let near = self.entities.in_box(Bounds::POINT.moved(centre).grown(splash.radius));
        near.into_iter().filter(|&victim| self.is_damageable(victim)).filter_map(hit_on).collect()
    }
}

fn sticks(flight: Flight) -> bool {
    matches!(flight, Flight::Sticky | Flight::Tethered)
}

fn splash_damage(splash: Splash, centre: Vec3, victim: Bounds) -> Option<i32> {
    let distance = centre.distance(centre.max(victim.min).min(victim.max));
    (distance < splash.radius).then(|| (splash.damage as f32 * (1.0 - distance / splash.radius)) as i32)
}

#[cfg(test)]
mod tests {
    use temblor_rules::movement::STANDING;
    use temblor_rules::wire::MeansOfDeath;

    use super::*;

    #[test]
    fn splash_falls_off_with_the_distance_from_the_victims_box() {
        let rocket = Splash { damage: 100, radius: 120.0, means: MeansOfDeath::RocketSplash };
        let damage = [10.0, 75.0, 135.0].map(|x| splash_damage(rocket, Vec3::X * x, STANDING));
        assert_eq!(damage, [Some(100), Some(50), None]);
    }
}
