//! The weapons. Each has its grip at the origin, and fires along x a little above that.

use glam::{Affine3A, Vec3};
use temblor_rules::WeaponId;

use super::Paint::{Glow, Lit};
use super::md3::{self, Frame};
use super::mesh::{Mesh, ball, bar, block, hoop, sheet, slab, tube};
use super::{DARK, PALE, STEEL, Tone};
use crate::Pack;

const BORE_HEIGHT: f32 = 3.2;

/// The colour by which a weapon and its ammunition are known.
pub(super) fn tone(weapon: WeaponId) -> Tone {
    match weapon {
        WeaponId::MACHINEGUN => Tone::Yellow,
        WeaponId::SHOTGUN => Tone::Orange,
        WeaponId::GRENADE_LAUNCHER => Tone::Lime,
        WeaponId::ROCKET_LAUNCHER => Tone::Red,
        WeaponId::GAUNTLET | WeaponId::LIGHTNING => Tone::Cyan,
        WeaponId::RAILGUN => Tone::Green,
        WeaponId::PLASMA_GUN => Tone::Violet,
        WeaponId::BFG | WeaponId::NAILGUN => Tone::Blue,
        WeaponId::MINE_LAUNCHER => Tone::Pink,
        _ => Tone::Steel,
    }
}

pub(super) fn mesh(weapon: WeaponId) -> Mesh {
    let (paint, glow) = (Lit(tone(weapon)), Glow(tone(weapon)));
    let stock =
        |length: f32| bar(PALE, &[[-6.0, 1.1, 1.3], [-4.0, 1.7, 2.0], [length - 2.0, 1.7, 2.0], [length, 1.3, 1.4]]);
    let stripe = |length: f32, x: f32| block(glow, [length, 0.3, 0.5]).at(x, 1.7, 0.5).paired();
    let barrel = |from: f32, to: f32, radius: f32| tube(DARK, 8, &[[from, radius], [to, radius]]);
    let body = match weapon {
        WeaponId::GAUNTLET => {
            let blade = tube(STEEL, 12, &[[-0.15, 4.2], [0.15, 4.2]])
                + slab(glow, 0.3, &[[0.0, 4.0], [1.6, 3.8], [1.4, 5.4]]).turned(Vec3::Z, 90.0).around(Vec3::X, 10);
            stock(7.0)
                + stripe(6.0, 1.0)
                + block(paint, [7.0, 0.6, 1.8]).at(8.0, 0.8, 0.0).paired()
                + blade.turned(Vec3::Z, 90.0).at(11.0, 0.0, 0.0)
        }
        WeaponId::MACHINEGUN => {
            let magazine = slab(paint, 1.6, &[[4.0, -1.5], [4.8, -6.0], [7.2, -5.6], [6.8, -1.5]]);
            let sleeve = bar(paint, &[[9.0, 1.3, 1.4], [14.0, 1.1, 1.1]])
                + block(DARK, [0.6, 2.7, 1.2]).at(10.3, 0.0, 0.0).repeated(3, 1.3);
            stock(9.0)
                + stripe(7.0, 2.0)
                + magazine
                + sleeve
                + barrel(14.0, 19.0, 0.6)
                + barrel(18.0, 20.0, 0.9)
                + block(DARK, [7.0, 0.8, 0.7]).at(3.0, 0.0, 2.3)
        }
        WeaponId::SHOTGUN => {
            let barrels =
                (barrel(5.0, 19.0, 1.0) + hoop(glow, 8, 1.15, 0.4).at(18.0, 0.0, 0.0)).at(0.0, 1.0, 0.6).paired();
            stock(6.0)
                + stripe(5.0, 0.5)
                + barrels
                + bar(paint, &[[7.0, 1.9, 1.0], [14.0, 1.7, 0.9]]).at(0.0, 0.0, -1.0)
        }
        WeaponId::GRENADE_LAUNCHER | WeaponId::MINE_LAUNCHER => {
            let drum = tube(paint, 6, &[[3.0, 2.6], [4.0, 3.4], [8.5, 3.4], [9.5, 2.6]])
                + block(DARK, [3.5, 1.2, 0.5]).at(6.2, 0.0, 2.9).around(Vec3::X, 6);
            let muzzle = if weapon == WeaponId::MINE_LAUNCHER {
                bar(DARK, &[[9.0, 2.0, 1.2], [15.0, 2.8, 1.2]])
            } else {
                barrel(9.0, 16.0, 1.8)
            };
            stock(4.0) + drum.at(0.0, 0.0, -0.8) + muzzle + hoop(glow, 8, 2.1, 0.6).at(14.0, 0.0, 0.0)
        }
        WeaponId::ROCKET_LAUNCHER => {
            let pipe = tube(PALE, 8, &[[-8.0, 2.8], [-5.0, 2.1], [14.0, 2.1]])
                + tube(paint, 8, &[[12.0, 2.4], [14.0, 3.0], [19.0, 3.0], [20.0, 2.5]]);
            let sight = bar(DARK, &[[3.0, 0.7, 0.8], [8.0, 0.9, 1.0]]).at(0.0, 0.0, 2.8)
                + tube(paint, 8, &[[-2.0, 2.35], [1.0, 2.35]]);
            pipe + sight + barrel(19.0, 20.1, 2.0) + hoop(glow, 8, 2.35, 0.5).at(9.5, 0.0, 0.0).repeated(2, 1.2)
        }
        WeaponId::LIGHTNING => {
            let prong = slab(PALE, 0.8, &[[12.0, 1.4], [20.0, 1.0], [15.5, 2.9], [12.0, 2.6]]);
            stock(6.0)
                + barrel(6.0, 15.0, 1.0)
                + hoop(glow, 8, 2.1, 0.7).at(7.2, 0.0, 0.0).repeated(4, 1.4)
                + prong.around(Vec3::X, 3)
                + ball(glow, 6, 0.9).at(17.0, 0.0, 0.0)
        }
        WeaponId::RAILGUN => {
            let rail = slab(DARK, 1.4, &[[7.0, 0.6], [25.0, 0.6], [23.0, 1.4], [7.0, 1.8]]).around(Vec3::X, 2);
            let scope = tube(paint, 6, &[[0.0, 0.7], [5.0, 0.7], [6.5, 1.0]]).at(0.0, 0.0, 2.8);
            stock(8.0)
                + stripe(7.0, 2.0)
                + rail
                + scope
                + tube(glow, 6, &[[8.0, 0.55], [23.0, 0.35]])
                + bar(paint, &[[10.0, 1.2, 2.0], [11.0, 1.2, 2.0]]).repeated(3, 3.5)
        }
        WeaponId::PLASMA_GUN => {
            let cage = block(DARK, [7.0, 0.8, 0.6]).at(8.0, 0.0, 2.2).around(Vec3::X, 4);
            stock(5.0)
                + tube(glow, 8, &[[5.0, 1.4], [8.0, 2.1], [11.0, 1.4]])
                + cage
                + tube(PALE, 8, &[[11.0, 2.5], [14.0, 2.2]])
                + tube(paint, 8, &[[14.0, 2.0], [17.0, 1.1]])
        }
        WeaponId::BFG => {
            let hull = bar(PALE, &[[-6.0, 2.0, 2.0], [0.0, 3.4, 3.0], [11.0, 3.4, 3.0]])
                + bar(paint, &[[11.0, 3.7, 3.3], [17.0, 2.6, 2.2]]);
            hull + block(glow, [0.8, 7.0, 3.0]).at(2.0, 0.0, 0.0).repeated(4, 2.0)
                + block(glow, [8.0, 1.2, 0.4]).at(5.0, 0.0, 3.0)
                + ball(glow, 8, 1.9).at(17.0, 0.0, 0.0)
        }
        WeaponId::HOOK => stock(8.0) + stripe(6.0, 1.0) + barrel(8.0, 13.0, 1.0) + claw().at(15.0, 0.0, 0.0),
        WeaponId::NAILGUN => {
            stock(7.0)
                + stripe(6.0, 1.0)
                + bar(paint, &[[7.0, 2.8, 1.8], [12.0, 2.6, 1.5]])
                + barrel(12.0, 17.0, 0.6).at(0.0, 1.4, 0.0).paired()
                + barrel(12.0, 18.0, 0.6)
        }
        _ => {
            stock(6.0)
                + tube(paint, 8, &[[5.0, 2.7], [9.0, 2.7]])
                + barrel(9.0, 21.0, 0.55).at(0.0, 0.0, 1.4).around(Vec3::X, 5)
                + hoop(Glow(Tone::Yellow), 8, 2.4, 0.8).at(18.0, 0.0, 0.0)
        }
    };
    body.at(0.0, 0.0, BORE_HEIGHT) + slab(DARK, 1.5, &[[-2.2, -2.6], [-0.2, -2.6], [1.2, 1.6], [-1.2, 1.6]])
}

pub(super) fn claw() -> Mesh {
    slab(STEEL, 0.6, &[[-2.5, 0.0], [2.5, 0.0], [-2.5, 2.8]]).around(Vec3::X, 3)
}

/// Adds a weapon and its flash.
pub(super) fn add(pack: &mut Pack, name: &str, weapon: WeaponId) {
    let mesh = mesh(weapon);
    let muzzle = Affine3A::from_translation(Vec3::new(mesh.bounds()[1].x, 0.0, BORE_HEIGHT));
    pack.add(format!("models/{name}.md3"), md3::to_bytes(&[Frame { mesh, tags: vec![("tag_flash", muzzle)] }]));
    if !matches!(weapon, WeaponId::GAUNTLET | WeaponId::HOOK) {
        pack.model(
            &format!("{name}_flash"),
            (sheet(5.0) + sheet(5.0).turned(Vec3::Z, 90.0).around(Vec3::X, 3)).at(3.0, 0.0, 0.0),
        );
    }
}

/// Where the viewer holds any weapon: at rest, in six frames of recoil, and in nine of putting it away and raising the
/// next.
pub(super) fn add_hands(pack: &mut Pack) {
    let recoil = [0.0, 1.0, 0.7, 0.4, 0.2, 0.1].map(|kick| (kick, 0.0));
    let change = [0.0, 0.25, 0.5, 0.75, 1.0, 0.75, 0.5, 0.25, 0.05].map(|lowered| (0.0, lowered));
    let frame = |(kick, lowered): (f32, f32)| {
        let place = Vec3::new(15.0 - 1.2 * kick, -9.0, -12.0 - 8.0 * lowered);
        let turn = glam::Quat::from_rotation_z(0.03) * glam::Quat::from_rotation_y(0.6 * lowered - 0.03 * kick);
        Frame { mesh: Mesh::default(), tags: vec![("tag_weapon", Affine3A::from_rotation_translation(turn, place))] }
    };
    pack.add(
        "models/weapons2/shotgun/shotgun_hand.md3",
        md3::to_bytes(&recoil.into_iter().chain(change).map(frame).collect::<Vec<_>>()),
    );
}
