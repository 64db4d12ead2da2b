//! Choosing a weapon, aiming and firing. What a weapon is good for is read from its row, so a mod's weapons work too.

use glam::{Vec2, Vec3};
use temblor_abi::{Buttons, PlayerState, angles};
use temblor_rules::wire::Stat;
use temblor_rules::{Attack, Collision, Flight, Missile, Player, Random, Tables, Weapon, WeaponId};

use crate::senses::Enemy;
use crate::{Scene, Skill};

/// Half the width of a player, and a little more for hope.
const TARGET_RADIUS: f32 = 24.0;
/// With no enemy about, a bot carries what suits this distance.
const USUAL_RANGE: f32 = 450.0;
/// Changing weapons takes time, so another must be this much better than the one in hand.
const WORTH_CHANGING: f32 = 1.4;
/// Milliseconds for which a bot keeps looking where it last noticed an enemy.
const WARINESS: i32 = 600;
/// A bot with less health uses what it holds.
const DESPERATE: i32 = 35;

/// What the hands do in one frame.
pub(crate) struct Hands {
    pub view: Vec3,
    pub weapon: WeaponId,
    pub buttons: Buttons,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Gunner {
    /// The aim's error in pitch and yaw, each from −1 to 1.
    wander: Vec2,
    wander_target: Vec2,
}

impl Gunner {
    pub(crate) fn handle(
        &mut self,
        scene: &Scene<impl Collision>,
        enemy: Option<Enemy>,
        heading: Option<f32>,
        skill: Skill,
        random: &mut Random,
    ) -> Hands {
        let (me, tables) = (scene.me, scene.setup.tables);
        let seconds = scene.frame_time as f32 / 1000.0;
        if random.chance(4.0 * seconds) {
            self.wander_target = random.vector().truncate();
        }
        self.wander = self.wander.lerp(self.wander_target, (6.0 * seconds).min(1.0));

        let enemy = enemy.filter(|enemy| scene.now - enemy.noticed_at < WARINESS);
        let distance = enemy.map_or(USUAL_RANGE, |enemy| enemy.origin.distance(me.origin));
        let mark = enemy.map(|enemy| mark(scene, enemy, skill));
        let wanted = match mark {
            Some(mark) => angles::facing(mark - me.eye()) + (self.wander * skill.unsteadiness).extend(0.0),
            None => Vec3::new(0.0, heading.unwrap_or(me.view_angles.y), 0.0),
        };
        let turn = (wanted - me.view_angles).map(angles::wrap);
        // An idle head eases round; a fighting one goes as fast as it can.
        let turned = (turn * if mark.is_some() { 1.0 } else { (9.0 * seconds).min(1.0) })
            .clamp_length_max(skill.turn_rate * seconds);

        let ready = enemy.and_then(|enemy| enemy.watched_for).is_some_and(|time| time >= skill.reaction_time);
        let on_target = (turn - turned).length() < 4.0 + TARGET_RADIUS.atan2(distance).to_degrees();
        let worthwhile = tables.weapon(me.held()).is_some_and(|weapon| merit(weapon, distance) > 0.0);
        let mut buttons = Buttons::empty();
        buttons.set(Buttons::ATTACK, ready && on_target && worthwhile && mark.is_some_and(|mark| is_safe(scene, mark)));
        buttons.set(Buttons::USE_HOLDABLE, me.stat(Stat::Holdable) != 0 && me.health() < DESPERATE);
        Hands { view: me.view_angles + turned, weapon: best_weapon(tables, me, distance), buttons }
    }
}

/// The distance to fight at.
pub(crate) fn preferred_range(tables: &Tables, weapon: WeaponId) -> f32 {
    match tables.attack(weapon) {
        Some(Attack::Melee { .. }) | None => 0.0,
        Some(Attack::Pellets { .. }) => 120.0,
        Some(Attack::Rail { .. }) => 700.0,
        Some(_) => 320.0,
    }
}

fn missile(scene: &Scene<impl Collision>) -> Option<Missile> {
    match scene.setup.tables.attack(scene.me.held())? {
        Attack::Missile(missile) => Some(missile),
        _ => None,
    }
}

/// The point to shoot at.
fn mark(scene: &Scene<impl Collision>, enemy: Enemy, skill: Skill) -> Vec3 {
    let chest = enemy.origin + Vec3::Z * 8.0;
    let Some(missile) = missile(scene) else { return chest - enemy.velocity * skill.tracking_lag };
    let flight_time = (chest.distance(scene.me.origin) / missile.speed).min(1.0);
    let ahead = chest + enemy.velocity.with_z(0.0) * flight_time * skill.lead;
    let feet = ahead - Vec3::Z * 28.0;
    match missile.flight {
        Flight::Lobbed => ahead + Vec3::Z * (400.0 * flight_time - 0.2 * missile.speed) * flight_time,
        _ if enemy.on_ground
            && missile.splash.is_some_and(|splash| splash.radius > 60.0)
            && scene.has_sight_of(feet) =>
        {
            feet
        }
        _ if scene.has_sight_of(ahead) => ahead,
        _ => chest,
    }
}

/// Whether a shot would not burst in the bot's own face.
fn is_safe(scene: &Scene<impl Collision>, mark: Vec3) -> bool {
    let eye = scene.me.eye();
    missile(scene)
        .and_then(|missile| missile.splash)
        .is_none_or(|splash| scene.has_sight_of(eye + (mark - eye).normalize_or_zero() * splash.radius))
}

fn best_weapon(tables: &Tables, me: &PlayerState, distance: f32) -> WeaponId {
    let rating = |id: WeaponId| {
        // The slot's number breaks the tie when nothing reaches.
        let merit = tables.weapon(id).map_or(0.0, |weapon| merit(weapon, distance)) + 0.01 * f32::from(id.wire());
        if id == me.held() { merit * WORTH_CHANGING } else { merit }
    };
    WeaponId::all().filter(|&id| me.can_fire(id)).max_by(|&a, &b| rating(a).total_cmp(&rating(b))).unwrap_or_default()
}

/// Roughly the damage done in a second to a dodging enemy at that distance.
fn merit(weapon: &Weapon, distance: f32) -> f32 {
    let within = |miss: f32| (TARGET_RADIUS / miss.max(1.0)).min(1.0);
    let scatter = |spread: f32| within(spread * distance / 8192.0).powi(2);
    let hits = match weapon.attack {
        Some(Attack::Melee { range }) if distance < 3.0 * range => 0.3,
        Some(Attack::Bullet { spread }) => 0.45 * scatter(spread / 2.0),
        Some(Attack::Pellets { count, spread }) => 0.7 * f32::from(count) * scatter(spread),
        Some(Attack::Beam { range }) if distance < range => 0.5,
        Some(Attack::Rail { range, .. }) if distance < range => 0.8,
        Some(Attack::Missile(Missile { speed, flight, splash, .. })) => {
            let radius = splash.map_or(0.0, |splash| splash.radius);
            let dodge = 200.0 * distance / speed;
            let accuracy = 0.7 * within(dodge - radius / 2.0);
            match flight {
                _ if distance < radius => 0.0,
                Flight::Straight => accuracy,
                Flight::Lobbed if distance < speed => 0.5 * accuracy,
                Flight::Lobbed | Flight::Sticky | Flight::Tethered => 0.0,
                Flight::Scattered { count, spread, .. } => accuracy * f32::from(count) * scatter(spread),
            }
        }
        _ => 0.0,
    };
    hits * weapon.damage as f32 * 1000.0 / weapon.refire.max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weapon_suits_the_range() {
        let mut me = PlayerState::default();
        for weapon in [WeaponId::MACHINEGUN, WeaponId::SHOTGUN, WeaponId::ROCKET_LAUNCHER, WeaponId::RAILGUN] {
            me.grant(weapon);
            *me.rounds_mut(weapon) = 10;
        }
        let chosen = [80.0, 350.0, 1500.0].map(|distance| best_weapon(&Tables::default(), &me, distance));
        assert_eq!(chosen, [WeaponId::SHOTGUN, WeaponId::ROCKET_LAUNCHER, WeaponId::RAILGUN]);
    }
}
