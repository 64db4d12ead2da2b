//! What each weapon is good for. That is read from its row, so a mod's weapons work too.

use temblor_abi::PlayerState;
use temblor_rules::wire::{Powerup, Stat};
use temblor_rules::{Attack, Flight, Missile, Player, Tables, Weapon, WeaponId};

use crate::Character;
use crate::fuzzy::Curve;

/// Half the width of a player, and a little more for hope.
pub(crate) const TARGET_RADIUS: f32 = 24.0;
/// With no enemy about, a bot carries what suits this distance.
pub(crate) const USUAL_RANGE: f32 = 400.0;
/// Changing weapons takes time, so another must be this much better than the one in hand.
const WORTH_CHANGING: f32 = 1.4;
/// By the seconds of fire that are left. A weapon that is about to run dry is hardly worth raising.
const BY_AMMUNITION: Curve = Curve(&[(0.0, 0.5), (2.0, 1.0)]);
/// By the distance, in radii of the splash.
const BY_SPLASH_RISK: Curve = Curve(&[(1.0, 0.0), (1.8, 1.0)]);

/// The weapon for an enemy at this distance.
pub(crate) fn choose(tables: &Tables, me: &PlayerState, character: &Character, distance: f32) -> WeaponId {
    let rating = |id: WeaponId| {
        let Some(weapon) = tables.weapon(id) else { return 0.0 };
        let seconds = if me.rounds(id) < 0 { f32::MAX } else { me.rounds(id) as f32 * weapon.refire as f32 / 1000.0 };
        let rating = merit(weapon, distance) * BY_AMMUNITION.at(seconds) * character.taste_for_weapon(id);
        // The slot's number breaks the tie when nothing reaches.
        (rating + 0.01 * f32::from(id.wire())) * if id == me.held() { WORTH_CHANGING } else { 1.0 }
    };
    let usable = WeaponId::all().filter(|&id| me.can_fire(id) && !tables.is_hook(id));
    usable.max_by(|&a, &b| rating(a).total_cmp(&rating(b))).unwrap_or_default()
}

/// How good a weapon is to have, whatever the distance.
pub(crate) fn power(tables: &Tables, id: WeaponId) -> f32 {
    let mean = |weapon| [0.5, 1.0, 1.8].map(|share| merit(weapon, share * USUAL_RANGE)).iter().sum::<f32>() / 3.0;
    tables.weapon(id).map_or(0.0, mean)
}

/// The weapon to jump with, if the bot has one and can afford the wound.
pub(crate) fn for_rocket_jump(tables: &Tables, me: &PlayerState) -> Option<WeaponId> {
    let can_bear_it = me.health() + me.stat(Stat::Armor).min(35) >= 100 && !me.has(Powerup::Quad);
    let launcher = WeaponId::ROCKET_LAUNCHER;
    let bursts = matches!(tables.attack(launcher), Some(Attack::Missile(Missile { splash: Some(_), .. })));
    (can_bear_it && bursts && me.can_fire(launcher)).then_some(launcher)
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

/// Roughly the damage done in a second to a dodging enemy at that distance.
pub(crate) fn merit(weapon: &Weapon, distance: f32) -> f32 {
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
            let accuracy = 0.7 * within(dodge - radius / 2.0) * BY_SPLASH_RISK.at(distance / radius.max(1.0));
            match flight {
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
    fn the_weapon_suits_the_range_and_the_rounds() {
        let mut me = PlayerState::default();
        for weapon in [WeaponId::MACHINEGUN, WeaponId::SHOTGUN, WeaponId::ROCKET_LAUNCHER, WeaponId::RAILGUN] {
            me.grant(weapon);
            *me.rounds_mut(weapon) = 10;
        }
        let chosen =
            |me: &_| [80.0, 350.0, 1500.0].map(|far| choose(&Tables::default(), me, &Character::default(), far));
        assert_eq!(chosen(&me), [WeaponId::SHOTGUN, WeaponId::ROCKET_LAUNCHER, WeaponId::RAILGUN]);
        *me.rounds_mut(WeaponId::RAILGUN) = 0;
        assert_ne!(chosen(&me)[2], WeaponId::RAILGUN);
    }
}
