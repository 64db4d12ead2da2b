//! What each kind of attack does when the trigger is pulled.

use glam::Vec3;
use temblor_module::abi::angles::{self, Basis};
use temblor_module::abi::{Bounds, ClientId, EntityId, SurfaceFlags, Trace};
use temblor_rules::spread::Scatter;
use temblor_rules::wire::{EntityFlags, Event, MeansOfDeath, Persistent, Powerup, direction_to_byte};
use temblor_rules::{Attack, Player, WeaponId, mask};

use super::snap_towards;
use crate::{Game, Hit, Mod, Protection};

const MUZZLE_DISTANCE: f32 = 14.0;
/// In an event's direction: the rail ended in the sky.
const NO_IMPACT: i32 = 255;

/// One pull of the trigger.
pub(crate) struct Shot {
    pub shooter: Option<ClientId>,
    pub weapon: WeaponId,
    pub muzzle: Vec3,
    pub aim: Basis,
    /// What the damage is multiplied by.
    pub power: f32,
    /// Decides the spread.
    pub seed: i32,
}

impl Shot {
    pub(crate) fn from_map(weapon: WeaponId, muzzle: Vec3, direction: Vec3) -> Self {
        Self { shooter: None, weapon, muzzle, aim: Basis::new(angles::facing(direction)), power: 1.0, seed: 0 }
    }

    pub(super) fn source(&self) -> EntityId {
        self.shooter.map_or(EntityId::NONE, ClientId::entity)
    }
}

impl<M: Mod> Game<M> {
    /// Fires the weapon in a player's hands, whose movement has said that it is time.
    pub(crate) fn fire(&mut self, player: ClientId) {
        let shot = self.shot_of(player);
        self.state.clients[player].life.protected_until = 0;
        let hit_someone = match self.tables.attack(shot.weapon) {
            None | Some(Attack::Melee { .. }) => return,
            Some(Attack::Bullet { spread }) => self.fire_bullet(&shot, spread),
            Some(Attack::Pellets { count, spread }) => self.fire_pellets(&shot, count, spread),
            Some(Attack::Beam { range }) => self.fire_beam(&shot, range),
            Some(Attack::Rail { range, bodies }) => self.fire_rail(player, &shot, range, bodies),
            Some(Attack::Missile(missile)) => {
                self.launch(&shot, missile);
                false
            }
        };
        let client = &mut self.state.clients[player];
        (client.shots, client.hits) = (client.shots + 1, client.hits + i32::from(hit_someone));
    }

    /// Strikes with a melee weapon if someone is in reach, and answers whether they were.
    pub(crate) fn try_melee(&mut self, player: ClientId) -> bool {
        let shot = self.shot_of(player);
        let Some(Attack::Melee { range }) = self.tables.attack(shot.weapon) else { return false };
        let hit = self.ray(&shot, shot.muzzle + range * shot.aim.forward);
        let reached = self.is_damageable(hit.entity);
        if reached {
            self.show_beam_impact(&shot, &hit);
            self.strike(&shot, hit.entity);
        }
        reached
    }

    fn shot_of(&self, player: ClientId) -> Shot {
        let body = &self.entities[player];
        let aim = Basis::new(body.view_angles);
        let eye = body.origin.trunc() + Vec3::Z * body.view_height as f32;
        Shot {
            shooter: Some(player),
            weapon: body.held(),
            muzzle: (eye + MUZZLE_DISTANCE * aim.forward).trunc(),
            aim,
            power: if body.has(Powerup::Quad) { self.settings.quad_factor.float() } else { 1.0 },
            seed: body.command_time & 255,
        }
    }

    fn ray(&self, shot: &Shot, end: Vec3) -> Trace {
        self.entities.trace(shot.muzzle, end, Bounds::POINT, shot.source(), mask::SHOT)
    }

    /// The direct hit of a shot.
    pub(super) fn hit_of(&self, shot: &Shot) -> Hit {
        let (damage, means) =
            self.tables.weapon(shot.weapon).map_or((0, MeansOfDeath::Unknown), |row| (row.damage, row.means));
        let damage = (damage as f32 * shot.power) as i32;
        Hit {
            attacker: shot.shooter,
            damage,
            means,
            direction: Some(shot.aim.forward),
            protection: Protection::Applies,
        }
    }

    /// Hurts whatever was hit, and answers whether that was a living opponent.
    fn strike(&mut self, shot: &Shot, victim: EntityId) -> bool {
        let counts = self.is_living_opponent(victim, shot.shooter);
        self.damage(victim, self.hit_of(shot));
        counts
    }

    fn fire_bullet(&mut self, shot: &Shot, spread: f32) -> bool {
        let hit = self.ray(shot, Scatter::new(shot.seed).bullet(shot.muzzle, shot.aim, spread));
        if leaves_no_trace(&hit) {
            return false;
        }
        let (event, parameter) = if self.bleeds(hit.entity) {
            (Event::BulletHitFlesh, hit.entity.0)
        } else {
            (Event::BulletHitWall, direction_to_byte(hit.plane.normal))
        };
        self.emit(event, snap_towards(hit.end, shot.muzzle), |impact| {
            (impact.state.event_parm, impact.state.other_entity) = (parameter, shot.source());
            impact.state.client_num = shot.source().0;
        });
        self.strike(shot, hit.entity)
    }

    fn fire_pellets(&mut self, shot: &Shot, count: u8, spread: f32) -> bool {
        let direction = (shot.aim.forward * 4096.0).trunc();
        self.emit(Event::Shotgun, shot.muzzle, |blast| {
            (blast.state.origin2, blast.state.event_parm, blast.state.other_entity) =
                (direction, shot.seed, shot.source());
        });
        let (mut scatter, mut hit_someone) = (Scatter::new(shot.seed), false);
        for _ in 0..count {
            let hit = self.ray(shot, scatter.pellet(shot.muzzle, direction, spread));
            hit_someone |= self.strike(shot, hit.entity);
        }
        hit_someone
    }

    fn fire_beam(&mut self, shot: &Shot, range: f32) -> bool {
        let hit = self.ray(shot, shot.muzzle + range * shot.aim.forward);
        if !leaves_no_trace(&hit) {
            self.show_beam_impact(shot, &hit);
        }
        self.strike(shot, hit.entity)
    }

    fn show_beam_impact(&mut self, shot: &Shot, hit: &Trace) {
        let event = if self.bleeds(hit.entity) { Event::MissileHit } else { Event::MissileMiss };
        self.emit(event, snap_towards(hit.end, shot.muzzle), |impact| {
            (impact.state.event_parm, impact.state.other_entity) = (direction_to_byte(hit.plane.normal), hit.entity);
            impact.state.weapon = shot.weapon.wire().into();
        });
    }

    fn fire_rail(&mut self, player: ClientId, shot: &Shot, range: f32, bodies: u8) -> bool {
        let end = shot.muzzle + range * shot.aim.forward;
        let (mut hit, mut pierced, mut hits) = (self.ray(shot, end), Vec::new(), 0);
        while self.bleeds(hit.entity) && pierced.len() < bodies.into() {
            pierced.push(hit.entity);
            self.entities.unlink(hit.entity);
            hit = self.ray(shot, end);
        }
        for &body in &pierced {
            self.entities.link(body);
        }
        for victim in pierced.into_iter().chain((!self.bleeds(hit.entity)).then_some(hit.entity)) {
            hits += i32::from(self.strike(shot, victim));
        }
        self.emit(Event::RailTrail, snap_towards(hit.end, shot.muzzle), |trail| {
            trail.state.origin2 = shot.muzzle + 4.0 * shot.aim.right - shot.aim.up;
            trail.state.event_parm =
                if leaves_no_trace(&hit) { NO_IMPACT } else { direction_to_byte(hit.plane.normal) };
            trail.state.client_num = player.number();
            // The trail is seen from both of its ends, even where one of them is outside the map.
            trail.shared.bounds = Bounds::POINT.union(Bounds::POINT.moved(shot.muzzle - trail.shared.origin));
        });
        let streak = &mut self.state.clients[player].life.rail_streak;
        *streak = if hits == 0 { 0 } else { *streak + hits };
        if *streak >= 2 {
            *streak -= 2;
            self.award(player, Persistent::Impressive, EntityFlags::AWARD_IMPRESSIVE);
        }
        hits > 0
    }
}

fn leaves_no_trace(hit: &Trace) -> bool {
    hit.fraction == 1.0 || hit.surface.contains(SurfaceFlags::NO_IMPACT)
}
