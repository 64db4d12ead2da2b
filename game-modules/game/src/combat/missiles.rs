//! Things that fly and go off.

use glam::Vec3;
use temblor_module::abi::{Bounds, Contents, EntityId, SurfaceFlags, Trace, Trajectory, TrajectoryKind};
use temblor_rules::spread::Scatter;
use temblor_rules::wire::{EntityFlags, EntityKind, Event, direction_to_byte};
use temblor_rules::{Entity, Flight, Missile, Motion, Splash, mask};

use super::{Shot, snap_towards};
use crate::objects::Kind;
use crate::toss::SETTLING_SPEED;
use crate::{Game, Hit, Mod, Protection};

/// A missile starts this many milliseconds along its path.
const HEAD_START: i32 = 50;
/// How far above the aim a lobbed missile leaves.
const LOB: f32 = 0.2;
/// The share of its speed that it keeps at a bounce.
const BOUNCE: f32 = 0.65;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Projectile {
    hit: Hit,
    splash: Option<Splash>,
    bounces: bool,
    explodes_at: i32,
}

impl<M: Mod> Game<M> {
    pub(crate) fn launch(&mut self, shot: &Shot, missile: Missile) {
        let (now, forward) = (self.state.now, shot.aim.forward);
        let path = |kind, velocity: Vec3, time| Trajectory::moving(kind, shot.muzzle, velocity.trunc(), time);
        match missile.flight {
            Flight::Straight | Flight::Tethered => {
                self.release(shot, missile, path(TrajectoryKind::LINEAR, forward * missile.speed, now - HEAD_START))
            }
            Flight::Lobbed | Flight::Sticky => {
                let velocity = (forward + Vec3::Z * LOB).normalize_or_zero() * missile.speed;
                self.release(shot, missile, path(TrajectoryKind::GRAVITY, velocity, now - HEAD_START));
            }
            Flight::Scattered { count, spread, extra_speed } => {
                let mut scatter = Scatter::new((self.state.random.unit() * 65536.0) as i32);
                for _ in 0..count {
                    let direction = scatter.bullet(Vec3::ZERO, shot.aim, spread).normalize_or_zero();
                    let speed = missile.speed + extra_speed * self.state.random.unit();
                    self.release(shot, missile, path(TrajectoryKind::LINEAR, direction * speed, now));
                }
            }
        }
    }

    fn release(&mut self, shot: &Shot, missile: Missile, path: Trajectory) {
        let projectile = Projectile {
            hit: self.hit_of(shot),
            splash: missile
                .splash
                .map(|splash| Splash { damage: (splash.damage as f32 * shot.power) as i32, ..splash }),
            bounces: missile.flight == Flight::Lobbed,
            explodes_at: self.state.now + missile.fuse,
        };
        let Some(id) = self.create(Kind::Projectile(projectile), shot.muzzle) else { return };
        let entity = &mut self.entities[id];
        (entity.state.kind, entity.state.pos, entity.state.weapon) =
            (EntityKind::Missile.wire(), path, shot.weapon.wire().into());
        (entity.state.other_entity, entity.shared.owner) = (shot.source(), shot.source());
        entity.state.set_entity_flags(EntityFlags::BOUNCE_HALF, projectile.bounces);
        self.entities.link(id);
    }

    pub(crate) fn run_projectile(&mut self, id: EntityId, mut projectile: Projectile) {
        let (now, entity) = (self.state.now, self.entities[id]);
        projectile.hit.attacker.take_if(|attacker| !self.state.clients[*attacker].is_playing());
        let hit = self.entities.trace(
            entity.shared.origin,
            entity.state.pos.at(now),
            Bounds::POINT,
            entity.shared.owner,
            mask::SHOT,
        );
        self.entities[id].shared.origin = hit.end;
        if hit.fraction == 1.0 {
            self.entities.link(id);
        } else if hit.surface.contains(SurfaceFlags::NO_IMPACT) {
            return self.remove(id);
        } else if projectile.bounces && !self.is_damageable(hit.entity) {
            self.bounce(id, &hit);
        } else {
            return self.explode(id, projectile, &hit);
        }
        if projectile.explodes_at <= now {
            let mut midair = Trace { end: hit.end, entity: EntityId::NONE, ..Trace::default() };
            midair.plane.normal = Vec3::Z;
            self.explode(id, projectile, &midair);
        }
    }

    fn bounce(&mut self, id: EntityId, hit: &Trace) {
        let rebound = self.rebound(id, hit, BOUNCE);
        if hit.all_solid.get() || (hit.plane.normal.z > 0.2 && rebound.delta.length() < SETTLING_SPEED) {
            self.rest_at(id, hit.end);
            self.entities[id].state.time = self.state.now / 4;
        } else {
            (self.entities[id].state.pos, self.entities[id].shared.origin) = (rebound, rebound.base);
        }
        self.entities.link(id);
        self.attach(id, Event::GrenadeBounce, 0);
    }

    /// The missile's own entity carries the explosion, so that clients see the one turn into the other.
    fn explode(&mut self, id: EntityId, projectile: Projectile, impact: &Trace) {
        let (path, attacker) = (self.entities[id].state.pos, projectile.hit.attacker);
        let event = match impact.surface.contains(SurfaceFlags::METAL_STEPS) {
            _ if self.bleeds(impact.entity) => Event::MissileHit,
            true => Event::MissileMissMetal,
            false => Event::MissileMiss,
        };
        let place = snap_towards(impact.end, impact.end + impact.plane.normal);
        self.state.objects.set_kind(id, Kind::Event);
        self.rest_at(id, place);
        (self.entities[id].state.kind, self.entities[id].state.other_entity) =
            (EntityKind::General.wire(), impact.entity);
        self.attach(id, event, direction_to_byte(impact.plane.normal));
        self.entities.link(id);

        let mut hit_someone = self.is_living_opponent(impact.entity, attacker);
        let direction = Some(path.velocity_at(self.state.now).normalize_or(Vec3::Z));
        self.damage(impact.entity, Hit { direction, ..projectile.hit });
        if let Some(splash) = projectile.splash {
            for (victim, hit) in self.splash_hits(place, splash, impact.entity) {
                hit_someone |= self.is_living_opponent(victim, attacker);
                self.damage(victim, Hit { attacker, ..hit });
            }
        }
        if let Some(attacker) = attacker.filter(|_| hit_someone) {
            self.state.clients[attacker].hits += 1;
        }
    }

    fn splash_hits(&self, centre: Vec3, splash: Splash, spared: EntityId) -> Vec<(EntityId, Hit)> {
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
            let hit =
                Hit { attacker: None, damage, means: splash.means, direction, protection: Protection::SuitIsEnough };
            [[0.0, 0.0], [15.0, 15.0], [15.0, -15.0], [-15.0, 15.0], [-15.0, -15.0]]
                .into_iter()
                .any(is_reached)
                .then_some((victim, hit))
        };
        let near = self.entities.in_box(Bounds::POINT.moved(centre).grown(splash.radius));
        near.into_iter().filter(|&victim| victim != spared && self.is_damageable(victim)).filter_map(hit_on).collect()
    }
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
