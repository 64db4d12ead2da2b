//! The bolt, the flakes around those whom it has chilled, and the rime on their own screens.

use frostgun::{FROST_GUN, is_chilled};
use temblor_cgame::{Canvas, Cgame, Effect, Fade, Mod, Projectile, Trail, WeaponLook, sprite_at};
use temblor_module::abi::{EntityState, Vec3};
use temblor_rules::wire::EntityKind;
use temblor_rules::{Entity, Tables, WeaponId};

/// A material of `assets/scripts/frostgun.shader`.
const FLAKE: &str = "frostgun/flake";
const FLAKE_EVERY: i32 = 30;

#[derive(Default)]
struct Frost {
    next_flakes: i32,
}

impl Mod for Frost {
    fn tables() -> Tables {
        frostgun::tables()
    }

    fn weapon_look(weapon: WeaponId) -> WeaponLook {
        if weapon != FROST_GUN {
            return WeaponLook::stock(weapon);
        }
        let trail = Some(Trail { shader: FLAKE, radius: 6.0, lifetime: 400 });
        let projectile = Projectile { sprite: FLAKE, light: 120.0, trail, ..Projectile::default() };
        WeaponLook { flash: [0.5, 0.9, 1.0], projectile, ..WeaponLook::stock(WeaponId::PLASMA_GUN) }
    }

    fn entity(cgame: &mut Cgame<Self>, entity: &EntityState, origin: Vec3, _: Vec3) -> bool {
        let is_due = cgame.now >= cgame.extension.next_flakes;
        if is_due
            && entity.entity_kind() == EntityKind::Player
            && is_chilled(entity)
            && let Some(flake) = cgame.media.shader(FLAKE)
        {
            let offset = Vec3::from_array([(); 3].map(|()| cgame.random.unit() - 0.5)) * Vec3::new(36.0, 36.0, 56.0);
            let falling = Effect::still(sprite_at(flake, origin + offset, 4.0), cgame.now, 700);
            cgame.effects.add(falling.drifting(Vec3::NEG_Z * 20.0).fading(Fade::Alpha));
        }
        false
    }

    fn extend_scene(cgame: &mut Cgame<Self>) {
        if cgame.now >= cgame.extension.next_flakes {
            cgame.extension.next_flakes = cgame.now + FLAKE_EVERY;
        }
    }

    fn draw_hud(cgame: &mut Cgame<Self>, canvas: &Canvas) {
        if cgame.player.generic1 != 0 {
            canvas.fill(canvas.area(), [0.6, 0.85, 1.0, 0.25]);
        }
        cgame.draw_stock_hud(canvas);
    }
}

temblor_module::export_cgame!(Cgame<Frost>);
