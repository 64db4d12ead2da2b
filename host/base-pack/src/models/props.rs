//! Missiles, debris, bases and the shapes of effects.

use glam::Vec3;

use super::Paint::{Flash, Glow, Haze, Lit};
use super::mesh::{Mesh, ball, bar, block, hoop, sheet, slab, tube};
use super::{DARK, PALE, STEEL, Tone, weapons};
use crate::Pack;

pub(super) fn add(pack: &mut Pack) {
    let fins = slab(DARK, 0.4, &[[-7.0, 1.0], [-2.0, 1.0], [-7.0, 4.0]]).around(Vec3::X, 4);
    let flame = tube(Glow(Tone::Yellow), 6, &[[-16.0, 0.0], [-8.0, 2.0], [-6.0, 1.4]])
        + tube(Haze(Tone::Orange), 8, &[[-26.0, 0.0], [-9.0, 4.5], [-5.0, 1.0]]);
    let mine =
        |tone| tube(DARK, 8, &[[-2.0, 5.0], [1.0, 5.0], [2.0, 3.0]]) + ball(Glow(tone), 6, 2.4).at(2.0, 0.0, 0.0);
    let base = |tone| {
        (tube(DARK, 8, &[[-24.0, 34.0], [-21.0, 30.0]]) + hoop(Glow(tone), 8, 26.0, 3.0).at(-21.5, 0.0, 0.0)).upright()
    };
    let open_tube = Mesh(tube(Flash, 8, &[[0.0, 24.0], [72.0, 20.0]]).upright().0.into_iter().take(8).collect());
    for (name, mesh) in [
        (
            "ammo/rocket/rocket",
            tube(PALE, 8, &[[-6.0, 1.8], [3.0, 1.8]])
                + tube(Lit(Tone::Red), 8, &[[3.0, 1.8], [6.0, 1.2], [8.0, 0.0]])
                + fins
                + flame,
        ),
        (
            "ammo/grenade1",
            tube(DARK, 8, &[[-4.0, 1.8], [-2.5, 3.0], [2.5, 3.0], [4.0, 1.8]]) + hoop(Glow(Tone::Lime), 8, 3.3, 1.8),
        ),
        ("ammo/hook/hook", weapons::claw().scaled(2.0)),
        ("weaphits/nail", tube(Glow(Tone::Cyan), 4, &[[-6.0, 0.7], [6.0, 0.0]])),
        ("weaphits/proxmine", mine(Tone::Red)),
        ("weaphits/proxmineb", mine(Tone::Blue)),
        (
            "weaphits/bfg",
            ball(Glow(Tone::Pale), 8, 5.0) + ball(Haze(Tone::Green), 8, 9.0) + ball(Haze(Tone::Blue), 8, 14.0),
        ),
        (
            "weaphits/bullet",
            sheet(6.0).at(1.0, 0.0, 0.0) + sheet(5.0).turned(Vec3::Z, 90.0).at(3.0, 0.0, 0.0).around(Vec3::X, 3),
        ),
        ("weaphits/ring02", sheet(20.0).at(1.0, 0.0, 0.0)),
        ("weaphits/crackle", sheet(12.0) + sheet(12.0).turned(Vec3::Z, 90.0)),
        ("weaphits/kamwave", hoop(Haze(Tone::Orange), 24, 64.0, 4.0).upright()),
        ("weaphits/kamboom2", ball(Haze(Tone::Orange), 16, 64.0) + ball(Haze(Tone::Yellow), 16, 48.0)),
        ("weapons2/shells/m_shell", tube(Lit(Tone::Yellow), 5, &[[-0.8, 0.3], [0.8, 0.25]])),
        ("weapons2/shells/s_shell", tube(Lit(Tone::Orange), 6, &[[-1.1, 0.5], [1.1, 0.5]])),
        ("misc/telep", open_tube),
        ("mapobjects/flagbase/red_base", base(Tone::Red)),
        ("mapobjects/flagbase/blue_base", base(Tone::Blue)),
        ("mapobjects/flagbase/ntrl_base", base(Tone::Pale)),
        ("powerups/overload_base", base(Tone::Steel)),
        ("powerups/overload_lights", block(Glow(Tone::Orange), [3.0, 3.0, 50.0]).at(24.0, 0.0, 4.0).around(Vec3::Z, 4)),
        ("powerups/overload_target", ball(Glow(Tone::Pale), 6, 18.0)),
        (
            "powerups/obelisk/obelisk",
            base(Tone::Pale) + tube(STEEL, 4, &[[-22.0, 16.0], [50.0, 10.0], [62.0, 0.0]]).upright(),
        ),
        ("powerups/shield/shield", ball(Haze(Tone::Cyan), 16, 42.0)),
        ("powerups/shield/impact", hoop(Haze(Tone::Pale), 12, 16.0, 3.0).at(40.0, 0.0, 0.0)),
        ("powerups/shield/juicer", ball(Haze(Tone::Red), 16, 41.0)),
    ] {
        pack.model(name, mesh);
    }
    let scraps = ["skull", "brain", "abdomen", "chest", "leg", "arm", "fist", "foot", "forearm", "intestine"];
    for (name, size) in scraps.into_iter().zip([4.0, 3.0, 5.0, 6.5, 6.0, 4.5, 2.0, 3.0, 3.5, 2.5]) {
        let plate = bar(if size > 3.2 { PALE } else { DARK }, &[[-1.0, 0.4, 0.3], [0.2, 0.6, 0.5], [0.9, 0.5, 0.4]]);
        pack.model(
            &format!("gibs/{name}"),
            (plate + tube(Glow(Tone::Orange), 5, &[[0.9, 0.3], [1.3, 0.15]])).scaled(size),
        );
    }
}
