//! What each kind of attack does when the trigger is pulled.

use glam::Vec3;
use temblor_module::abi::angles::{self, Basis};
use temblor_module::abi::{Bounds, ClientId, EntityId, SurfaceFlags, Trace};
use temblor_rules::spread::Scatter;
use temblor_rules::wire::{Event, MeansOfDeath, Powerup, direction_to_byte};
use temblor_rules::{Attack, Player, WeaponId, mask};

use super::snap_towards;
use crate::{Award, Game, Hit, Mod, Protection};

const MUZZLE_DISTANCE: f32 = 14.0;
/// In an event's direction: the rail ended in the sky.
const NO_IMPACT: i32 = 255;
/// A shot that has glanced off this many shields is spent.
const MOST_RICOCHETS: u8 = 4;

/// One pull of the trigger.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// `None` is the map.
    pub shooter: Option<ClientId>,
    /// Its row says how much damage is done.
    pub weapon: WeaponId,
    /// Where it starts.
    pub muzzle: Vec3,
    /// Where it points.
    pub aim: Basis,
    /// What the damage is multiplied by.
    pub power: f32,
    /// Decides the spread.
    pub seed: i32,
    /// What it passes through: the shooter, or the shield that it has glanced off.
    pub(super) source: EntityId,
    ricochets: u8,
}

impl Shot {
    /// A shot that nobody fires.
    pub fn from_map(weapon: WeaponId, muzzle: Vec3, direction: Vec3) -> Self {
        let aim = Basis::new(angles::facing(direction));
        Self { shooter: None, weapon, muzzle, aim, power: 1.0, seed: 0, source: EntityId::NONE, ricochets: 0 }
    }
}

impl<M: Mod> Game<M> {
    /// Fires the weapon in a player's hands, whose movement has said that it is time.
    pub(crate) fn fire(&mut self, player: ClientId) {
        let shot = self.shot_of(player);
        self.state.clients[player].life.protected_until = 0;
        if !M::fire(self, &shot)
            && let Some(attack) = self.tables.attack(shot.weapon)
        {
            self.discharge(&shot, attack);
        }
    }

    /// Makes any attack with a shot. A melee attack does nothing here, since it has struck before the shot is fired.
    pub fn discharge(&mut self, shot: &Shot, attack: Attack) {
        let hits = match attack {
            Attack::Melee { .. } => return,
            Attack::Missile(missile) => return self.launch(shot, missile),
            Attack::Bullet { spread } => self.as_shooter_saw(shot, attack, |game| game.fire_bullet(shot, spread)),
            Attack::Beam { range } => self.as_shooter_saw(shot, attack, |game| game.fire_beam(shot, range)),
            Attack::Pellets { count, spread } => {
                self.as_shooter_saw(shot, attack, |game| game.fire_pellets(shot, count, spread))
            }
            Attack::Rail { range, bodies } => {
                self.as_shooter_saw(shot, attack, |game| game.fire_rail(shot, range, bodies))
            }
        };
        let Some(shooter) = shot.shooter else { return };
        let client = &mut self.state.clients[shooter];
        let accuracy = &mut client.accuracy[shot.weapon.index()];
        (accuracy.shots, accuracy.hits) = (accuracy.shots + 1, accuracy.hits + hits.min(1));
        if matches!(attack, Attack::Rail { .. }) {
            let streak = &mut client.life.rail_streak;
            *streak = if hits == 0 { 0 } else { *streak + hits };
            if *streak >= 2 {
                *streak -= 2;
                self.award(shooter, Award::Impressive);
            }
        }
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
        let factors = [(Powerup::Quad, self.settings.quad_factor.float()), (Powerup::Doubler, 2.0)];
        Shot {
            shooter: Some(player),
            weapon: body.held(),
            muzzle: (eye + MUZZLE_DISTANCE * aim.forward).trunc(),
            aim,
            power: factors.into_iter().filter(|&(powerup, _)| body.has(powerup)).map(|(_, factor)| factor).product(),
            seed: body.command_time & 255,
            source: player.entity(),
            ricochets: 0,
        }
    }

    fn ray(&self, shot: &Shot, end: Vec3) -> Trace {
        self.entities.trace(shot.muzzle, end, Bounds::POINT, shot.source, mask::SHOT)
    }

    /// The direct hit of a shot.
    pub(super) fn hit_of(&self, shot: &Shot) -> Hit {
        let (damage, means) =
            self.tables.weapon(shot.weapon).map_or((0, MeansOfDeath::Unknown), |row| (row.damage, row.means));
        let (damage, direction) = ((damage as f32 * shot.power) as i32, Some(shot.aim.forward));
        Hit { attacker: shot.shooter, damage, means, direction, protection: Protection::Applies }
    }

    /// Hurts whatever was hit. Like the attacks below, it answers with how many living opponents that was.
    fn strike(&mut self, shot: &Shot, victim: EntityId) -> i32 {
        let counts = self.is_living_opponent(victim, shot.shooter);
        self.damage(victim, self.hit_of(shot));
        counts.into()
    }

    /// How a shot goes on, if it has hit a shield.
    fn ricochet(&mut self, shot: &Shot, hit: &Trace) -> Option<Shot> {
        let ricochets = Some(shot.ricochets + 1).filter(|&count| count <= MOST_RICOCHETS)?;
        let (muzzle, direction) = self.deflect(hit, (hit.end - shot.muzzle).normalize_or(shot.aim.forward))?;
        Some(Shot { muzzle, aim: Basis::new(angles::facing(direction)), source: hit.entity, ricochets, ..*shot })
    }

    fn fire_bullet(&mut self, shot: &Shot, spread: f32) -> i32 {
        let hit = self.ray(shot, Scatter::new(shot.seed).bullet(shot.muzzle, shot.aim, spread));
        if let Some(onward) = self.ricochet(shot, &hit) {
            return self.fire_bullet(&onward, 0.0);
        } else if leaves_no_trace(&hit) {
            return 0;
        }
        let (event, parameter) = if self.bleeds(hit.entity) {
            (Event::BulletHitFlesh, hit.entity.0)
        } else {
            (Event::BulletHitWall, direction_to_byte(hit.plane.normal))
        };
        let shooter = shot.shooter.map_or(EntityId::WORLD, ClientId::entity);
        self.emit(event, snap_towards(hit.end, shot.muzzle), |impact| {
            (impact.state.event_parm, impact.state.other_entity, impact.state.client_num) =
                (parameter, shooter, shooter.0);
        });
        self.strike(shot, hit.entity)
    }

    fn fire_pellets(&mut self, shot: &Shot, count: u8, spread: f32) -> i32 {
        let direction = (shot.aim.forward * 4096.0).trunc();
        self.emit(Event::Shotgun, shot.muzzle, |blast| {
            (blast.state.origin2, blast.state.event_parm, blast.state.other_entity) =
                (direction, shot.seed, shot.source);
        });
        let mut scatter = Scatter::new(shot.seed);
        let fire_pellet = |_| {
            let hit = self.ray(shot, scatter.pellet(shot.muzzle, direction, spread));
            match self.ricochet(shot, &hit) {
                Some(onward) => self.fire_bullet(&onward, 0.0),
                None => self.strike(shot, hit.entity),
            }
        };
        (0..count).map(fire_pellet).sum()
    }

    fn fire_beam(&mut self, shot: &Shot, range: f32) -> i32 {
        let hit = self.ray(shot, shot.muzzle + range * shot.aim.forward);
        // Clients draw a beam by themselves only as far as its first impact.
        if shot.ricochets > 0 {
            self.emit(Event::LightningBolt, shot.muzzle, |bolt| bolt.state.origin2 = hit.end.trunc());
        }
        if let Some(onward) = self.ricochet(shot, &hit) {
            return self.fire_beam(&onward, range);
        } else if !leaves_no_trace(&hit) {
            self.show_beam_impact(shot, &hit);
        }
        self.strike(shot, hit.entity)
    }

    /// A miss names no weapon, since clients show a beam's own end.
    fn show_beam_impact(&mut self, shot: &Shot, hit: &Trace) {
        let (event, weapon) = if self.bleeds(hit.entity) {
            (Event::MissileHit, shot.weapon)
        } else {
            (Event::MissileMiss, WeaponId::NONE)
        };
        self.emit(event, snap_towards(hit.end, shot.muzzle), |impact| {
            (impact.state.event_parm, impact.state.other_entity) = (direction_to_byte(hit.plane.normal), hit.entity);
            impact.state.weapon = weapon.wire().into();
        });
    }

    fn fire_rail(&mut self, shot: &Shot, range: f32, bodies: u8) -> i32 {
        let end = shot.muzzle + range * shot.aim.forward;
        let (mut hit, mut pierced) = (self.ray(shot, end), Vec::new());
        while self.bleeds(hit.entity) && self.shield_of(hit.entity).is_none() && pierced.len() < bodies.into() {
            pierced.push(hit.entity);
            self.entities.unlink(hit.entity);
            hit = self.ray(shot, end);
        }
        pierced.iter().for_each(|&body| self.entities.link(body));
        self.emit(Event::RailTrail, snap_towards(hit.end, shot.muzzle), |trail| {
            trail.state.origin2 = shot.muzzle + 4.0 * shot.aim.right - shot.aim.up;
            trail.state.event_parm =
                if leaves_no_trace(&hit) { NO_IMPACT } else { direction_to_byte(hit.plane.normal) };
            trail.state.client_num = shot.shooter.map_or(0, ClientId::number);
            // The trail is seen from both of its ends, even where one of them is outside the map.
            trail.shared.bounds = Bounds::POINT.union(Bounds::POINT.moved(shot.muzzle - trail.shared.origin));
        });
        pierced.extend((!self.bleeds(hit.entity)).then_some(hit.entity));
        let hits: i32 = pierced.into_iter().map(|victim| self.strike(shot, victim)).sum();
        hits + self.ricochet(shot, &hit).map_or(0, |onward| self.fire_rail(&onward, range, bodies))
    }
}

fn leaves_no_trace(hit: &Trace) -> bool {
    hit.fraction == 1.0 || hit.surface.contains(SurfaceFlags::NO_IMPACT)
}
