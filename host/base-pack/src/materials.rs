//! The material scripts.

use glam::Vec3;

use crate::Pack;
use crate::images::rgb;

/// The way to the sun, in degrees: about the compass, and up from the horizon.
pub(crate) const SUN: [f32; 2] = [205.0, 36.0];
pub(crate) const FIREBALL_FRAMES: usize = 8;
/// Frames in a second.
const FIREBALL_RATE: f32 = 14.0;
const TRIMS: [(&str, u32); 5] =
    [("orange", 0xffa94d), ("cyan", 0x5ff0ff), ("red", 0xff5a5a), ("blue", 0x5fa8ff), ("white", 0xfff1dc)];

const TINTED: &str = "blendFunc blend; rgbGen exactVertex; alphaGen vertex";
const DARKENING: &str = "blendFunc GL_ZERO GL_ONE_MINUS_SRC_COLOR; rgbGen exactVertex";
const FLAT: &str = "cull none";
const ON_WALLS: &str = "polygonOffset";

/// The text of a script. Settings and stages are written on one line, with a semicolon for each break.
#[derive(Default)]
struct Script(String);

impl Script {
    fn add(&mut self, name: &str, settings: &str, stages: &[&str]) {
        let lines = |text: &str, indent: &str| {
            text.split_terminator("; ").map(|line| format!("{indent}{line}\n")).collect::<String>()
        };
        let stages: String = stages.iter().map(|stage| format!("\t{{\n{}\t}}\n", lines(stage, "\t\t"))).collect();
        self.0 += &format!("{name}\n{{\n{}{stages}}}\n\n", lines(settings, "\t"));
    }

    /// Each of some names shows one of the pack's images of effects.
    fn effect(&mut self, names: &[&str], settings: &str, image: &str, stage: &str) {
        names
            .iter()
            .for_each(|name| self.add(name, settings, &[&format!("clampMap gfx/temblor/{image}.png; {stage}")]));
    }
}

fn constant(hex: u32) -> String {
    let Vec3 { x, y, z } = rgb(hex);
    format!("rgbGen const ( {x:.2} {y:.2} {z:.2} )")
}

fn lamp(hex: u32, strength: u32) -> String {
    let Vec3 { x, y, z } = rgb(hex).powf(2.0);
    format!(
        "surfaceparm nolightmap; surfaceparm nomarks; q3map_surfacelight {strength}; q3map_lightRGB {x:.2} {y:.2} {z:.2}"
    )
}

pub(crate) fn add(pack: &mut Pack) {
    pack.add("scripts/temblor_common.shader", include_str!("../text/common.shader"));
    for (name, hex) in TRIMS {
        pack.paint(&format!("textures/temblor/glow_{name}"), 8, |_| rgb(hex).extend(1.0));
    }
    for (name, write) in [("world", world as fn(&mut Script)), ("models", models), ("effects", effects)] {
        let mut script = Script::default();
        write(&mut script);
        pack.add(format!("scripts/temblor_{name}.shader"), script.0);
    }
}

fn world(script: &mut Script) {
    for (name, hex) in TRIMS {
        let path = format!("textures/temblor/glow_{name}");
        script.add(&path, &lamp(hex, 550), &[&format!("map {path}.png")]);
    }
    let [azimuth, elevation] = SUN;
    let sky = format!(
        "surfaceparm sky; surfaceparm noimpact; surfaceparm nolightmap; q3map_sun 1 0.76 0.52 62 {azimuth} {elevation}; \
         q3map_skylight 62 4; q3map_lightRGB 0.66 0.68 1; skyParms env/temblor - -"
    );
    script.add("textures/temblor/sky", &sky, &[]);
    let ripple =
        |speed: &str| format!("map textures/temblor/water.png; blendFunc blend; tcMod turb 0 0.03 0 0.2; {speed}");
    let water = "surfaceparm water; surfaceparm trans; surfaceparm nolightmap; cull none";
    script.add("textures/temblor/water", water, &[&ripple("tcMod scale 0.5 0.5; tcMod scroll 0.02 0.03")]);
    let wave = |phase| {
        format!(
            "clampMap textures/temblor/rings.png; blendFunc add; {}; tcMod stretch sawtooth 0.2 1.1 {phase} 0.9",
            constant(0xffd9a0)
        )
    };
    let pad = format!("qer_editorimage textures/temblor/rings.png; {}", lamp(0xffa94d, 500));
    script.add(
        "textures/temblor/pad",
        &pad,
        &[&format!("map $whiteimage; {}", constant(0xf07020)), &wave(0.0), &wave(0.5)],
    );
    let flow = |speed| {
        format!("map textures/temblor/streaks.png; blendFunc add; {}; tcMod scroll {speed}", constant(0x70c0e0))
    };
    let gate = format!("qer_editorimage textures/temblor/streaks.png; {}", lamp(0xa890ff, 400));
    script.add(
        "textures/temblor/gate",
        &gate,
        &[&format!("map $whiteimage; {}", constant(0x5a30c8)), &flow("0.05 0.6"), &flow("-0.08 0.25")],
    );
}

fn models(script: &mut Script) {
    let palette = "map models/temblor/palette.png";
    script.add("models/temblor/lit", "", &[&format!("{palette}; rgbGen lightingDiffuse")]);
    script.add("models/temblor/glow", "", &[palette]);
    script.add(
        "models/temblor/haze",
        FLAT,
        &[&format!("{palette}; blendFunc GL_SRC_ALPHA GL_ONE; rgbGen entity; alphaGen const 0.22")],
    );
    script.effect(&["models/temblor/flash"], FLAT, "star", &format!("blendFunc add; {}", constant(0xffd890)));
    for (skin, _, glow) in crate::models::SKINS {
        script.add(
            &format!("models/players/tremor/{skin}_glow"),
            "",
            &[&format!("map $whiteimage; {}", constant(glow))],
        );
    }
    let shells = [
        ("quad", 0x3868ff),
        ("quadWeapon", 0x3868ff),
        ("battleSuit", 0xe0a020),
        ("battleWeapon", 0xe0a020),
        ("regen", 0xe03030),
        ("invisibility", 0x283038),
    ];
    for (name, hex) in shells
        .map(|(name, hex)| (format!("powerups/{name}"), hex))
        .into_iter()
        .chain([("overloadCrystal".into(), 0x909090)])
    {
        script.add(
            &name,
            "",
            &[&format!(
                "map textures/temblor/streaks.png; blendFunc add; {}; tcGen environment; tcMod scroll 0.3 0.8",
                constant(hex)
            )],
        );
    }
}

fn effects(script: &mut Script) {
    // They play from the moment of the shot, and their entity ends before they would repeat.
    let (flash, spread) =
        ("blendFunc add; rgbGen wave inversesawtooth -2 3 0 1.6", "tcMod stretch sawtooth 0.3 1.6 0 1.6");
    script.add("white", "", &[&format!("map $whiteimage; {TINTED}")]);
    script.effect(&["smokePuff", "hasteSmokePuff", "shotgunSmokePuff", "nailtrail"], FLAT, "puff", TINTED);
    script.effect(&["waterBubble"], FLAT, "bubble", TINTED);
    script.effect(&["bloodTrail"], FLAT, "splash", TINTED);
    script.effect(&["viewBloodBlend"], FLAT, "hurt", TINTED);
    script.effect(
        &["bloodExplosion"],
        FLAT,
        "splash",
        &format!("blendFunc blend; alphaGen wave inversesawtooth 0 1 0 1.9; {spread}"),
    );
    script.effect(&["bloodMark"], ON_WALLS, "splash", TINTED);
    script.effect(&["markShadow"], ON_WALLS, "disc", DARKENING);
    script.effect(&["gfx/damage/bullet_mrk", "gfx/damage/hole_lg_mrk"], ON_WALLS, "hole", DARKENING);
    script.effect(&["gfx/damage/burn_med_mrk", "gfx/damage/plasma_mrk"], ON_WALLS, "scorch", DARKENING);
    script.effect(
        &["wake"],
        ON_WALLS,
        "ring",
        "blendFunc add; rgbGen wave inversesawtooth 0 0.4 0 0.8; tcMod stretch sawtooth 0.3 0.7 0 0.8",
    );
    script.effect(&["bulletExplosion"], FLAT, "star", flash);
    script.effect(&["plasmaExplosion", "railExplosion"], FLAT, "ring", &format!("{flash}; {spread}"));
    script.effect(&["railDisc", "flareShader"], FLAT, "spot", "blendFunc add; rgbGen exactVertex");
    script.effect(&["gfx/misc/tracer"], FLAT, "spot", &format!("blendFunc add; {}", constant(0xffd890)));
    script.effect(&["teleportEffect"], FLAT, "rising", "blendFunc add; rgbGen entity");
    script.add("railCore", FLAT, &["map gfx/temblor/beam.png; blendFunc add; rgbGen exactVertex"]);
    script.add("grappleRope", FLAT, &[&format!("map gfx/temblor/beam.png; blendFunc add; {}", constant(0x405868))]);
    let bolt =
        |hex, scroll| format!("map gfx/temblor/bolt.png; blendFunc add; {}; tcMod scroll {scroll} 0", constant(hex));
    script.add("lightningBoltNew", FLAT, &[&bolt(0x5070c0, -5.0), &bolt(0x506080, 3.1)]);
    let spot = |hex| format!("clampMap gfx/temblor/spot.png; blendFunc add; {}", constant(hex));
    script.add(
        "sprites/plasma1",
        FLAT,
        &[&spot(0x9050ff), &format!("{}; tcMod stretch sin 0.5 0.05 0 9", spot(0xffffff))],
    );
    let frames: String = (0..FIREBALL_FRAMES).map(|frame| format!(" gfx/temblor/fire{frame}.png")).collect();
    let last_frame = (FIREBALL_FRAMES as f32 - 0.5) / FIREBALL_RATE;
    for (name, tint) in [("rocketExplosion", 0xffffff), ("grenadeExplosion", 0xffffff), ("bfgExplosion", 0x70ffc0)] {
        script.add(
            name,
            &format!("{FLAT}; clampTime {last_frame:.2}"),
            &[&format!("animMap {FIREBALL_RATE}{frames}; blendFunc blend; {}", constant(tint))],
        );
    }
    for medal in ["impressive", "excellent", "gauntlet", "defend", "assist", "capture"] {
        script.effect(&[&format!("medal_{medal}")], FLAT, medal, TINTED);
    }
    script.effect(&["sprites/balloon3"], FLAT, "talking", TINTED);
    script.effect(&["sprites/foe"], FLAT, "friend", TINTED);
    script.add("disconnected", FLAT, &[&format!("clampMap gfx/2d/net.png; {TINTED}")]);
}
