//! How each weapon looks and sounds. Names are as [`Media`] takes them, and an empty one is nothing.

use temblor_rules::{ItemKind, WeaponId};

use crate::{Cgame, Media, Mod};

/// The presentation of one weapon. Its model and icon are its item's.
#[derive(Clone, Copy, Debug, Default)]
pub struct WeaponLook {
    /// One of these plays at each shot.
    pub shots: &'static [&'static str],
    /// Loops while it is held.
    pub hum: &'static str,
    /// Loops instead while the trigger is down. Its shot then sounds only once.
    pub roar: &'static str,
    /// The colour of its muzzle's light.
    pub flash: [f32; 3],
    /// What it fires, if that can be seen in flight.
    pub projectile: Projectile,
    /// What happens where it hits.
    pub impact: Impact,
}

/// A missile in flight.
#[derive(Clone, Copy, Debug, Default)]
pub struct Projectile {
    /// Its model.
    pub model: &'static str,
    /// Or its material, as a sprite.
    pub sprite: &'static str,
    /// Loops as it flies.
    pub sound: &'static str,
    /// The radius of its light, which has the colour of the weapon's flash.
    pub light: f32,
    /// The radius that its smoke grows to, and the milliseconds that it lasts.
    pub smoke: Option<(f32, i32)>,
}

/// A shot arriving.
#[derive(Clone, Copy, Debug, Default)]
pub struct Impact {
    /// Its shape.
    pub burst: Burst,
    /// Its material.
    pub shader: &'static str,
    /// One of these plays.
    pub sounds: &'static [&'static str],
    /// The material that it leaves on a wall.
    pub mark: &'static str,
    /// The radius of that.
    pub mark_radius: f32,
}

/// The shapes of impacts.
#[derive(Clone, Copy, Debug, Default)]
pub enum Burst {
    /// Nothing is seen.
    #[default]
    None,
    /// This model stands on the wall.
    Model(&'static str),
    /// A growing sprite with a light, for this many milliseconds.
    Fireball(i32),
}

impl WeaponLook {
    /// OpenArena's.
    #[rustfmt::skip]
    pub fn stock(weapon: WeaponId) -> Self {
        const YELLOW: [f32; 3] = [1.0, 0.9, 0.3];
        const ORANGE: [f32; 3] = [1.0, 0.75, 0.0];
        const BLUE: [f32; 3] = [0.6, 0.6, 1.0];
        const RICOCHETS: &[&str] = &["weapons/machinegun/ric1", "weapons/machinegun/ric2", "weapons/machinegun/ric3"];
        let (plain, unseen) = (Self::default(), Projectile::default());
        let bullet = Impact {
            burst: Burst::Model("weaphits/bullet"), shader: "bulletExplosion", sounds: RICOCHETS,
            mark: "gfx/damage/bullet_mrk", mark_radius: 8.0,
        };
        let blast = Impact {
            burst: Burst::Fireball(600), shader: "grenadeExplosion", sounds: &["weapons/rocket/rocklx1a"],
            mark: "gfx/damage/burn_med_mrk", mark_radius: 64.0,
        };
        let ring = Impact {
            burst: Burst::Model("weaphits/ring02"), shader: "plasmaExplosion", sounds: &["weapons/plasma/plasmx1a"],
            mark: "gfx/damage/plasma_mrk", mark_radius: 16.0,
        };
        let hole = Impact { mark: "gfx/damage/hole_lg_mrk", mark_radius: 12.0, ..Impact::default() };
        match weapon {
            WeaponId::GAUNTLET => Self { shots: &["weapons/melee/fstatck"], roar: "weapons/melee/fstrun", flash: BLUE, ..plain },
            WeaponId::MACHINEGUN => Self {
                shots: &["weapons/machinegun/machgf1b", "weapons/machinegun/machgf2b", "weapons/machinegun/machgf3b"],
                flash: YELLOW, impact: bullet, ..plain
            },
            WeaponId::SHOTGUN => Self {
                shots: &["weapons/shotgun/sshotf1b"], flash: YELLOW,
                impact: Impact { sounds: &[], mark_radius: 4.0, ..bullet }, ..plain
            },
            WeaponId::GRENADE_LAUNCHER => Self {
                shots: &["weapons/grenade/grenlf1a"], flash: ORANGE, impact: blast,
                projectile: Projectile { model: "ammo/grenade1", smoke: Some((24.0, 700)), ..unseen }, ..plain
            },
            WeaponId::ROCKET_LAUNCHER => Self {
                shots: &["weapons/rocket/rocklf1a"], flash: ORANGE,
                projectile: Projectile {
                    model: "ammo/rocket/rocket", sound: "weapons/rocket/rockfly", light: 200.0, smoke: Some((36.0, 1200)),
                    ..unseen
                },
                impact: Impact { burst: Burst::Fireball(1000), shader: "rocketExplosion", ..blast }, ..plain
            },
            WeaponId::LIGHTNING => Self {
                shots: &["weapons/lightning/lg_fire"], hum: "weapons/melee/fsthum", roar: "weapons/lightning/lg_hum",
                flash: BLUE, impact: Impact { sounds: &["weapons/lightning/lg_hit", "weapons/lightning/lg_hit2"], ..hole },
                projectile: Projectile { model: "weaphits/crackle", ..unseen },
            },
            WeaponId::RAILGUN => Self {
                shots: &["weapons/railgun/railgf1a"], hum: "weapons/railgun/rg_hum", flash: [1.0, 0.5, 0.0],
                impact: Impact { shader: "railExplosion", mark_radius: 24.0, ..ring }, ..plain
            },
            WeaponId::PLASMA_GUN => Self {
                shots: &["weapons/plasma/hyprbf1a"], flash: BLUE, impact: ring,
                projectile: Projectile { sprite: "sprites/plasma1", sound: "weapons/plasma/lasfly", ..unseen }, ..plain
            },
            WeaponId::BFG => Self {
                shots: &["weapons/bfg/bfg_fire"], hum: "weapons/bfg/bfg_hum", flash: [1.0, 0.7, 1.0],
                projectile: Projectile { model: "weaphits/bfg", sound: "weapons/rocket/rockfly", ..unseen },
                impact: Impact { shader: "bfgExplosion", mark_radius: 32.0, ..blast }, ..plain
            },
            WeaponId::HOOK => Self {
                shots: &["weapons/grapple/grapfire"], flash: BLUE, impact: hole,
                projectile: Projectile { model: "ammo/hook/hook", ..unseen }, ..plain
            },
            WeaponId::NAILGUN => Self {
                shots: &["weapons/nailgun/wnalfire"], flash: ORANGE,
                projectile: Projectile { model: "weaphits/nail", ..unseen },
                impact: Impact { sounds: &["weapons/nailgun/wnalimpm"], ..hole }, ..plain
            },
            WeaponId::MINE_LAUNCHER => Self {
                shots: &["weapons/proxmine/wstbfire"], flash: ORANGE,
                projectile: Projectile { model: "weaphits/proxmine", smoke: Some((24.0, 700)), ..unseen },
                impact: Impact { sounds: &["weapons/proxmine/wstbexpl"], ..blast }, ..plain
            },
            WeaponId::CHAINGUN => Self {
                shots: &["weapons/vulcan/vulcanf1b", "weapons/vulcan/vulcanf2b", "weapons/vulcan/vulcanf3b"],
                flash: YELLOW, impact: bullet, ..plain
            },
            _ => plain,
        }
    }

    pub(crate) fn preload(&self, media: &Media) {
        let Self { projectile, impact, .. } = self;
        for name in [self.shots, impact.sounds, &[self.hum, self.roar, projectile.sound]].concat() {
            media.sound(name);
        }
        for name in [projectile.sprite, impact.shader, impact.mark] {
            media.shader(name);
        }
        media.model(projectile.model);
        if let Burst::Model(name) = impact.burst {
            media.model(name);
        }
    }
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn look(&self, weapon: WeaponId) -> WeaponLook {
        self.looks[weapon.index()]
    }

    pub(crate) fn weapon_icon(&self, weapon: WeaponId) -> Option<temblor_module::abi::ShaderId> {
        self.media.icon(self.tables.item_of_kind(ItemKind::Weapon(weapon))?.1.icon)
    }
}
