//! The weapon table.

use serde::{Deserialize, Serialize};

use crate::Tables;
use crate::wire::MeansOfDeath;

/// One of the wire's sixteen weapon slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WeaponId(u8);

#[allow(missing_docs, reason = "the names say it all")]
impl WeaponId {
    pub const COUNT: usize = 16;

    pub const NONE: Self = Self(0);
    pub const GAUNTLET: Self = Self(1);
    pub const MACHINEGUN: Self = Self(2);
    pub const SHOTGUN: Self = Self(3);
    pub const GRENADE_LAUNCHER: Self = Self(4);
    pub const ROCKET_LAUNCHER: Self = Self(5);
    pub const LIGHTNING: Self = Self(6);
    pub const RAILGUN: Self = Self(7);
    pub const PLASMA_GUN: Self = Self(8);
    pub const BFG: Self = Self(9);
    pub const HOOK: Self = Self(10);
    pub const NAILGUN: Self = Self(11);
    pub const MINE_LAUNCHER: Self = Self(12);
    pub const CHAINGUN: Self = Self(13);

    /// The slot with this number; [`WeaponId::NONE`] if there is none.
    pub const fn from_wire(number: i32) -> Self {
        if number > 0 && number < Self::COUNT as i32 { Self(number as u8) } else { Self::NONE }
    }

    pub const fn wire(self) -> u8 {
        self.0
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Every slot but [`WeaponId::NONE`], lowest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (1..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn bit(self) -> i32 {
        1 << self.0
    }
}

/// All that the rules know of a weapon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weapon {
    /// Milliseconds between shots.
    pub refire: i32,
    /// Of each bullet, pellet or missile that hits directly.
    pub damage: i32,
    /// What the obituary blames.
    pub means: MeansOfDeath,
    /// How the damage gets there. A weapon without one is left out of a level, with its ammunition.
    pub attack: Option<Attack>,
}

/// The ways of delivering damage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "ranges are in units, and a spread is the greatest miss at 8192 units")]
pub enum Attack {
    /// Fires only when it touches someone.
    Melee { range: f32 },
    /// One instant shot.
    Bullet { spread: f32 },
    /// Several at once, in a pattern that clients work out again.
    Pellets { count: u8, spread: f32 },
    /// A short ray that clients draw for as long as the trigger is held.
    Beam { range: f32 },
    /// A ray that passes through bodies.
    Rail { range: f32, bodies: u8 },
    /// Something that flies.
    Missile(Missile),
}

/// What a launcher fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Missile {
    /// Units a second.
    pub speed: f32,
    /// Its path.
    pub flight: Flight,
    /// Milliseconds until it goes off by itself.
    pub fuse: i32,
    /// What it does around the impact.
    pub splash: Option<Splash>,
}

/// The paths of missiles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Flight {
    /// Where it is aimed.
    Straight,
    /// In an arc, bouncing off walls.
    Lobbed,
    /// In an arc, to stick where it lands and wait for an enemy.
    Sticky,
    /// Where it is aimed, on a rope that pulls the shooter after it.
    Tethered,
    /// As a cloud, each at a speed of its own.
    Scattered {
        /// How many leave at once.
        count: u8,
        /// As a bullet's.
        spread: f32,
        /// The most that is added to the speed.
        extra_speed: f32,
    },
}

/// Damage that falls off with distance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Splash {
    /// At the centre.
    pub damage: i32,
    /// Where it has fallen to nothing.
    pub radius: f32,
    /// What the obituary blames.
    pub means: MeansOfDeath,
}

impl Tables {
    /// The weapon in a slot.
    pub fn weapon(&self, id: WeaponId) -> Option<&Weapon> {
        self.weapons[id.index()].as_ref()
    }

    /// How the weapon in a slot attacks.
    pub fn attack(&self, id: WeaponId) -> Option<Attack> {
        self.weapon(id)?.attack
    }

    /// Whether the weapon in a slot is a way to travel, which nobody wants put in their hands unasked.
    pub fn is_hook(&self, id: WeaponId) -> bool {
        matches!(self.attack(id), Some(Attack::Missile(Missile { flight: Flight::Tethered, .. })))
    }

    /// Whether the weapon in a slot is held like a gauntlet.
    pub fn is_melee(&self, id: WeaponId) -> bool {
        matches!(self.attack(id), Some(Attack::Melee { .. }))
    }
}

#[rustfmt::skip]
pub(crate) fn stock() -> [Option<Weapon>; WeaponId::COUNT] {
    use {Attack::*, Flight::*, MeansOfDeath as By, WeaponId as Id};
    let splash = |damage, radius, means| Some(Splash { damage, radius, means });
    let grenade = self::Missile { speed: 700.0, flight: Lobbed, fuse: 2500, splash: splash(100, 150.0, By::GrenadeSplash) };
    let rocket = self::Missile { speed: 900.0, flight: Straight, fuse: 15_000, splash: splash(100, 120.0, By::RocketSplash) };
    let plasma = self::Missile { speed: 2000.0, flight: Straight, fuse: 10_000, splash: splash(15, 20.0, By::PlasmaSplash) };
    let bfg = self::Missile { splash: splash(100, 120.0, By::BfgSplash), ..plasma };
    let cloud = Scattered { count: 15, spread: 500.0, extra_speed: 1800.0 };
    let nails = self::Missile { speed: 555.0, flight: cloud, fuse: 10_000, splash: None };
    let hook = self::Missile { speed: 800.0, flight: Tethered, fuse: 10_000, splash: None };
    let mine = self::Missile { speed: 700.0, flight: Sticky, fuse: 3000, splash: splash(100, 150.0, By::ProximityMine) };
    let rows = [
        (Id::GAUNTLET, Weapon { refire: 400, damage: 50, means: By::Gauntlet, attack: Some(Melee { range: 32.0 }) }),
        (Id::MACHINEGUN, Weapon { refire: 100, damage: 7, means: By::Machinegun, attack: Some(Bullet { spread: 200.0 }) }),
        (Id::SHOTGUN, Weapon { refire: 1000, damage: 10, means: By::Shotgun, attack: Some(Pellets { count: 11, spread: 700.0 }) }),
        (Id::GRENADE_LAUNCHER, Weapon { refire: 800, damage: 100, means: By::Grenade, attack: Some(Missile(grenade)) }),
        (Id::ROCKET_LAUNCHER, Weapon { refire: 800, damage: 100, means: By::Rocket, attack: Some(Missile(rocket)) }),
        (Id::LIGHTNING, Weapon { refire: 50, damage: 8, means: By::Lightning, attack: Some(Beam { range: 768.0 }) }),
        (Id::RAILGUN, Weapon { refire: 1500, damage: 100, means: By::Railgun, attack: Some(Rail { range: 8192.0, bodies: 4 }) }),
        (Id::PLASMA_GUN, Weapon { refire: 100, damage: 20, means: By::Plasma, attack: Some(Missile(plasma)) }),
        (Id::BFG, Weapon { refire: 200, damage: 100, means: By::Bfg, attack: Some(Missile(bfg)) }),
        (Id::HOOK, Weapon { refire: 400, damage: 0, means: By::Grapple, attack: Some(Missile(hook)) }),
        (Id::NAILGUN, Weapon { refire: 1000, damage: 20, means: By::Nail, attack: Some(Missile(nails)) }),
        (Id::MINE_LAUNCHER, Weapon { refire: 800, damage: 0, means: By::ProximityMine, attack: Some(Missile(mine)) }),
        (Id::CHAINGUN, Weapon { refire: 30, damage: 7, means: By::Chaingun, attack: Some(Bullet { spread: 600.0 }) }),
    ];
    let mut weapons = [None; WeaponId::COUNT];
    for (id, weapon) in rows {
        weapons[id.index()] = Some(weapon);
    }
    weapons
}
