//! How each weapon looks and sounds. Names are as [`Media`] takes them, and an empty one is nothing.

use temblor_module::abi::ShaderId;
use temblor_rules::{ItemKind, WeaponId};

use crate::media::{GunModels, shader};
use crate::{Cgame, Media, Mod};

/// The presentation of one weapon. Its model and icon are its item's.
#[derive(Clone, Copy, Debug, Default)]
pub struct WeaponLook {
    /// One of these plays at each shot.
    pub shots: &'static [&'static str],
    /// Loops while it is held.
    pub hum: &'static str,
    /// Loops instead while the trigger is down.
    pub roar: &'static str,
    /// Its flash lasts while the trigger is down, and its shot sounds only at the start.
    pub is_continuous: bool,
    /// The colour of its muzzle's light.
    pub flash: [f32; 3],
    /// The material of a puff from its muzzle.
    pub smoke: &'static str,
    /// What it throws out to the side.
    pub brass: Option<Brass>,
    /// What it fires, if that can be seen in flight.
    pub projectile: Projectile,
    /// What happens where it hits.
    pub impact: Impact,
}

/// Spent cartridges.
#[derive(Clone, Copy, Debug)]
pub struct Brass {
    /// Their model.
    pub model: &'static str,
    /// How many each shot leaves.
    pub count: u8,
}

/// A missile in flight, or the far end of a beam.
#[derive(Clone, Copy, Debug, Default)]
pub struct Projectile {
    /// Its model.
    pub model: &'static str,
    /// Its model when it is blue's, if that is another.
    pub blue_model: &'static str,
    /// Or its material, as a sprite.
    pub sprite: &'static str,
    /// The material of a line back to the shooter: a beam, or a rope.
    pub line: &'static str,
    /// Loops as it flies.
    pub sound: &'static str,
    /// The radius of its light, which has the colour of the weapon's flash.
    pub light: f32,
    /// What it leaves in the air.
    pub trail: Option<Trail>,
}

/// A line of puffs.
#[derive(Clone, Copy, Debug)]
pub struct Trail {
    /// Their material.
    pub shader: &'static str,
    /// The radius that each grows to.
    pub radius: f32,
    /// The milliseconds that each lasts.
    pub lifetime: i32,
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
    /// Plays instead on metal.
    pub on_metal: &'static str,
    /// Plays on a body, where only a shot with splash has its burst and its usual sounds.
    pub on_flesh: &'static str,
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
        const YELLOW: [f32; 3] = [1.0, 1.0, 0.0];
        const ORANGE: [f32; 3] = [1.0, 0.75, 0.0];
        const BLUE: [f32; 3] = [0.6, 0.6, 1.0];
        const RICOCHETS: &[&str] = &["weapons/machinegun/ric1", "weapons/machinegun/ric2", "weapons/machinegun/ric3"];
        let (plain, unseen, harmless) = (Self::default(), Projectile::default(), Impact::default());
        let smoke = |radius, lifetime| Some(Trail { shader: shader::SMOKE, radius, lifetime });
        let cartridge = Some(Brass { model: "weapons2/shells/m_shell", count: 1 });
        let bullet = Impact {
            burst: Burst::Model("weaphits/bullet"), shader: "bulletExplosion", sounds: RICOCHETS,
            mark: "gfx/damage/bullet_mrk", mark_radius: 8.0, ..harmless
        };
        let blast = Impact {
            burst: Burst::Fireball(600), shader: "grenadeExplosion", sounds: &["weapons/rocket/rocklx1a"],
            mark: "gfx/damage/burn_med_mrk", mark_radius: 64.0, ..harmless
        };
        let ring = Impact {
            burst: Burst::Model("weaphits/ring02"), shader: "plasmaExplosion", sounds: &["weapons/plasma/plasmx1a"],
            mark: "gfx/damage/plasma_mrk", mark_radius: 16.0, ..harmless
        };
        let hole = Impact { mark: "gfx/damage/hole_lg_mrk", mark_radius: 12.0, ..harmless };
        let nail = Impact {
            sounds: &["weapons/nailgun/wnalimpd"], on_metal: "weapons/nailgun/wnalimpm",
            on_flesh: "weapons/nailgun/wnalimpl", ..hole
        };
        match weapon {
            WeaponId::GAUNTLET => Self {
                shots: &["weapons/melee/fstatck"], roar: "weapons/melee/fstrun", is_continuous: true, flash: BLUE, ..plain
            },
            WeaponId::MACHINEGUN => Self {
                shots: &[
                    "weapons/machinegun/machgf1b", "weapons/machinegun/machgf2b",
                    "weapons/machinegun/machgf3b", "weapons/machinegun/machgf4b",
                ],
                flash: YELLOW, brass: cartridge, impact: bullet, ..plain
            },
            WeaponId::SHOTGUN => Self {
                shots: &["weapons/shotgun/sshotf1b"], flash: YELLOW, smoke: "shotgunSmokePuff",
                brass: Some(Brass { model: "weapons2/shells/s_shell", count: 2 }),
                impact: Impact { sounds: &[], mark_radius: 4.0, ..bullet }, ..plain
            },
            WeaponId::GRENADE_LAUNCHER => Self {
                shots: &["weapons/grenade/grenlf1a"], flash: ORANGE, impact: blast,
                projectile: Projectile { model: "ammo/grenade1", trail: smoke(32.0, 700), ..unseen }, ..plain
            },
            WeaponId::ROCKET_LAUNCHER => Self {
                shots: &["weapons/rocket/rocklf1a"], flash: ORANGE,
                projectile: Projectile {
                    model: "ammo/rocket/rocket", sound: "weapons/rocket/rockfly", light: 200.0,
                    trail: smoke(64.0, 2000), ..unseen
                },
                impact: Impact { burst: Burst::Fireball(1000), shader: "rocketExplosion", ..blast }, ..plain
            },
            WeaponId::LIGHTNING => Self {
                shots: &["weapons/lightning/lg_fire"], hum: "weapons/melee/fsthum", roar: "weapons/lightning/lg_hum",
                is_continuous: true, flash: BLUE,
                projectile: Projectile { model: "weaphits/crackle", line: shader::LIGHTNING, ..unseen },
                impact: Impact {
                    sounds: &["weapons/lightning/lg_hit", "weapons/lightning/lg_hit2", "weapons/lightning/lg_hit3"], ..hole
                },
                ..plain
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
                shots: &["weapons/grapple/grapfire"], roar: "weapons/grapple/grappull", is_continuous: true,
                flash: BLUE, impact: Impact { sounds: &["weapons/grapple/graphit"], ..nail },
                projectile: Projectile { model: "ammo/hook/hook", line: "grappleRope", ..unseen }, ..plain
            },
            WeaponId::NAILGUN => Self {
                shots: &["weapons/nailgun/wnalfire"], flash: ORANGE, impact: nail,
                projectile: Projectile {
                    model: "weaphits/nail", trail: Some(Trail { shader: "nailtrail", radius: 16.0, lifetime: 250 }), ..unseen
                },
                ..plain
            },
            WeaponId::MINE_LAUNCHER => Self {
                shots: &["weapons/proxmine/wstbfire"], flash: ORANGE,
                projectile: Projectile {
                    model: "weaphits/proxmine", blue_model: "weaphits/proxmineb", trail: smoke(32.0, 700), ..unseen
                },
                impact: Impact { sounds: &["weapons/proxmine/wstbexpl"], ..blast }, ..plain
            },
            WeaponId::CHAINGUN => Self {
                shots: &[
                    "weapons/vulcan/vulcanf1b", "weapons/vulcan/vulcanf2b",
                    "weapons/vulcan/vulcanf3b", "weapons/vulcan/vulcanf4b",
                ],
                roar: "weapons/vulcan/wvulfire", flash: YELLOW, brass: cartridge, impact: bullet, ..plain
            },
            _ => plain,
        }
    }

    pub(crate) fn preload(&self, media: &Media) {
        let Self { projectile, impact, .. } = self;
        let others = [self.hum, self.roar, projectile.sound, impact.on_metal, impact.on_flesh];
        for name in [self.shots, impact.sounds, &others].concat() {
            media.sound(name);
        }
        let trail = projectile.trail.map_or("", |trail| trail.shader);
        for name in [self.smoke, projectile.sprite, projectile.line, trail, impact.shader, impact.mark] {
            media.shader(name);
        }
        let burst = if let Burst::Model(name) = impact.burst { name } else { "" };
        for name in [projectile.model, projectile.blue_model, burst, self.brass.map_or("", |brass| brass.model)] {
            media.model(name);
        }
    }
}

impl<M: Mod> Cgame<M> {
    /// What [`Mod::weapon_look`] said of a weapon.
    pub fn look(&self, weapon: WeaponId) -> WeaponLook {
        self.looks[weapon.index()]
    }

    /// The icon of a weapon's item.
    pub fn weapon_icon(&self, weapon: WeaponId) -> Option<ShaderId> {
        self.media.icon(self.tables.item_of_kind(ItemKind::Weapon(weapon))?.1.icon)
    }

    pub(crate) fn gun_models(&self, weapon: WeaponId) -> Option<GunModels> {
        self.media.gun(self.tables.item_of_kind(ItemKind::Weapon(weapon))?.1.models.first()?)
    }
}
