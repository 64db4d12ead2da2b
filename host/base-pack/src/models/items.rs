//! A model and an icon for each row of the stock game's table of items.

use glam::Vec3;
use temblor_rules::wire::{Holdable, Powerup, Team};
use temblor_rules::{Item, ItemKind, Tables};

use super::Paint::{Glow, Haze, Lit};
use super::mesh::{Mesh, ball, bar, block, hoop, slab, tube};
use super::{DARK, PALE, STEEL, Tone, weapons};
use crate::Pack;

pub(super) fn add(pack: &mut Pack) {
    weapons::add_hands(pack);
    // Backwards, because the objectives of other modes borrow the names of earlier items' files.
    for item in Tables::default().items.iter().rev() {
        let (mesh, tone) = look(item);
        let mut shown = mesh.clone().turned(Vec3::Z, 15.0).turned(Vec3::X, 10.0);
        match item.kind {
            ItemKind::Weapon(weapon) => {
                weapons::add(pack, item.models[0], weapon);
                shown = mesh.turned(Vec3::Y, -30.0);
            }
            ItemKind::Powerup(_) => pack.model(item.models[0], mesh.at(0.0, 0.0, 12.0)),
            _ => pack.model(item.models[0], mesh),
        }
        if let Some(second) = item.models.get(1) {
            let ring = hoop(Glow(tone), 16, 19.0, 0.8).turned(Vec3::Y, 70.0);
            pack.model(
                second,
                if matches!(item.kind, ItemKind::Powerup(_)) {
                    ring
                } else {
                    ball(Haze(tone), 12, 1.25 * shown.bounds()[1].z)
                },
            );
        }
        // A flag has two more icons, for when it is carried and when it lies about.
        for (ending, tint) in
            [('2', Tone::Yellow), ('3', Tone::Dark)].into_iter().filter(|_| matches!(item.kind, ItemKind::Flag(_)))
        {
            pack.icon(
                &format!("icons/{}{ending}", item.icon.trim_end_matches('1')),
                shown.clone().turned(Vec3::Y, 20.0),
                tint.color(),
            );
        }
        pack.icon(&format!("icons/{}", item.icon), shown, tone.color());
    }
}

/// Its broad side faces y.
fn look(item: &Item) -> (Mesh, Tone) {
    let with = |tone: Tone, make: &dyn Fn(Tone) -> Mesh| (make(tone), tone);
    match (item.kind, item.quantity) {
        (ItemKind::Weapon(weapon), _) => (weapons::mesh(weapon), weapons::tone(weapon)),
        (ItemKind::Ammo(weapon), _) => with(weapons::tone(weapon), &crate_of_rounds),
        (ItemKind::Armor, ..=10) => with(Tone::Green, &|tone| gem(tone, 4.0, 8.0)),
        (ItemKind::Armor, quantity) => with(if quantity < 100 { Tone::Yellow } else { Tone::Red }, &shield),
        (ItemKind::Health | ItemKind::BonusHealth, quantity) => {
            let (tone, size) = [(5, Tone::Lime, 5.0), (25, Tone::Yellow, 8.0), (50, Tone::Orange, 9.5)]
                .into_iter()
                .find(|row| quantity <= row.0)
                .map_or((Tone::Blue, 12.0), |row| (row.1, row.2));
            (cross(tone, size), tone)
        }
        (ItemKind::Flag(team), _) => with(if team == Team::Red { Tone::Red } else { Tone::Blue }, &flag),
        (ItemKind::Powerup(Powerup::Quad), _) => with(Tone::Blue, &|tone| {
            slab(Glow(tone), 3.0, &[[0.0, 2.0], [4.5, 7.5], [0.0, 14.0], [-4.5, 7.5]]).around(Vec3::Y, 4)
        }),
        (ItemKind::Powerup(Powerup::BattleSuit), _) => with(Tone::Orange, &|tone| shield(tone).scaled(0.8)),
        (ItemKind::Powerup(Powerup::Haste), _) => with(Tone::Yellow, &|tone| {
            slab(Glow(tone), 3.0, &[[-7.0, -2.0], [2.0, -2.0], [3.0, 14.0]]).around(Vec3::Y, 2)
        }),
        (ItemKind::Powerup(Powerup::Invisibility), _) => {
            with(Tone::Pale, &|tone| (hoop(Glow(tone), 8, 11.0, 2.0) + ball(Glow(tone), 8, 4.0)).turned(Vec3::Z, 90.0))
        }
        (ItemKind::Powerup(Powerup::Regeneration), _) => with(Tone::Red, &|tone| cross(tone, 11.0)),
        (ItemKind::Powerup(_), _) => with(Tone::Violet, &|tone| {
            slab(Glow(tone), 2.0, &[[1.0, -6.0], [10.0, 0.0], [14.0, 9.0], [1.0, 2.0]]).around(Vec3::Z, 2)
        }),
        (ItemKind::Holdable(kind), _) => {
            let tones = [
                (Holdable::Teleporter, Tone::Violet),
                (Holdable::Medkit, Tone::Lime),
                (Holdable::Kamikaze, Tone::Red),
                (Holdable::Portal, Tone::Cyan),
            ];
            with(tones.into_iter().find(|row| row.0 == kind).map_or(Tone::Yellow, |row| row.1), &canister)
        }
        (ItemKind::Rune(kind), _) => {
            let tones = [(Powerup::Scout, Tone::Lime), (Powerup::Guard, Tone::Cyan), (Powerup::Doubler, Tone::Orange)];
            with(tones.into_iter().find(|row| row.0 == kind).map_or(Tone::Yellow, |row| row.1), &|tone| {
                gem(tone, 6.0, 9.0) + hoop(STEEL, 6, 13.0, 2.0).turned(Vec3::Z, 90.0)
            })
        }
        (ItemKind::Objective, _) if item.classname.ends_with("flag") => with(Tone::Pale, &flag),
        (ItemKind::Objective, _) => {
            with(if item.classname.contains("red") { Tone::Red } else { Tone::Blue }, &|tone| gem(tone, 8.0, 8.0))
        }
    }
}

fn gem(tone: Tone, radius: f32, height: f32) -> Mesh {
    tube(Lit(tone), 4, &[[-height, 0.0], [0.0, radius], [height, 0.0]]).upright()
        + tube(Glow(tone), 4, &[[-0.5, radius], [0.5, radius]]).upright()
}

fn cross(tone: Tone, size: f32) -> Mesh {
    let arm =
        bar(Glow(tone), &[[0.0, 0.3, 0.36], [0.85, 0.3, 0.36]]) + bar(PALE, &[[0.85, 0.3, 0.36], [1.0, 0.2, 0.26]]);
    arm.around(Vec3::Y, 4).scaled(size)
}

fn shield(tone: Tone) -> Mesh {
    let outline = [[0.0, -15.0], [10.0, -6.0], [12.0, 10.0], [0.0, 14.0], [-12.0, 10.0], [-10.0, -6.0]];
    let inset = |paint, thickness: f32, scale: f32| {
        slab(paint, thickness, &outline.map(|point: [f32; 2]| point.map(|part| part * scale)))
    };
    (inset(DARK, 3.0, 1.0) + inset(Glow(tone), 4.0, 0.88) + inset(Lit(tone), 6.0, 0.72) + inset(PALE, 7.0, 0.3))
        .at(0.0, 0.0, 4.0)
}

fn crate_of_rounds(tone: Tone) -> Mesh {
    let round =
        tube(Glow(tone), 6, &[[0.0, 1.7], [5.0, 1.7], [8.0, 0.4]]).upright().at(-4.2, 0.0, 0.0).repeated(3, 4.2);
    (bar(Lit(tone), &[[-7.0, 4.5, 4.0], [7.0, 4.5, 4.0]])
        + bar(DARK, &[[6.5, 5.0, 4.5], [8.5, 4.5, 4.0]]).around(Vec3::Z, 2)
        + round.at(0.0, 0.0, 3.0))
    .at(0.0, 0.0, -6.0)
}

fn canister(tone: Tone) -> Mesh {
    (tube(Glow(tone), 8, &[[-6.0, 4.5], [6.0, 4.5]])
        + tube(PALE, 8, &[[5.0, 6.0], [8.0, 6.0], [10.0, 3.0]]).around(Vec3::Z, 2))
    .upright()
}

/// It trails behind whoever carries it.
fn flag(tone: Tone) -> Mesh {
    let cloth = slab(Glow(tone), 1.0, &[[-1.0, 14.0], [-1.0, 46.0], [-38.0, 30.0]])
        + slab(PALE, 1.6, &[[-5.0, 24.0], [-5.0, 36.0], [-19.0, 30.0]]);
    cloth
        + tube(STEEL, 6, &[[-20.0, 1.2], [48.0, 1.2]]).upright()
        + block(Glow(tone), [3.5, 3.5, 3.5]).at(0.0, 0.0, 49.0)
}
