//! The older games' ways of painting, as materials.

use glam::{Vec2, Vec3};
use temblor_renderer::*;
use temblor_text::{BString, text};

use crate::image::indexed::HOLE;
use crate::image::{EXTENSIONS, Indexed, Palette, Picture};
use crate::material::{Clouds, Map, Script, ScriptStage, Sky, SurfaceParms, sort};
use crate::{Embedded, Neighbours};

/// In Quake, the colours from here on ignore light.
const FIRST_FULLBRIGHT: u8 = 224;
/// As many images as a stage can show in turn.
pub(super) const MAX_FRAMES: usize = 16;
/// Units from one crest of a liquid's ripples to the next.
const RIPPLE_LENGTH: f32 = 128.0;

/// The images of a texture or a skin.
#[derive(Clone, Default)]
pub(crate) struct Skin {
    frames: Vec<BString>,
    /// For each frame, the colours that ignore light, if it has any. They are black in the frame.
    glows: Vec<Option<BString>>,
    /// Frames in a second.
    rate: f32,
    has_holes: bool,
}

impl Skin {
    pub(crate) fn plain(picture: Picture, embedded: &mut Embedded) -> Self {
        let has_holes = picture.pixels.iter().any(|pixel| pixel[3] == 0);
        Self { frames: vec![embedded.add_image(picture)], glows: vec![None], rate: 0.0, has_holes }
    }

    /// Splits Quake's fullbright colours off, before any filter can mix them with the others.
    pub(crate) fn glowing(indexed: Indexed, palette: &Palette, has_holes: bool, embedded: &mut Embedded) -> Self {
        const BLACK: Rgba = [0, 0, 0, 255];
        let glows = |index: u8| index >= FIRST_FULLBRIGHT && !(has_holes && index == HOLE);
        let mut lit = if has_holes { indexed.with_holes(palette, HOLE) } else { indexed.picture(palette) };
        lit.pixels
            .iter_mut()
            .zip(indexed.indexes)
            .filter(|(_, index)| glows(**index))
            .for_each(|(pixel, _)| *pixel = BLACK);
        let glow = || embedded.add_image(indexed.map(|index| if glows(index) { palette.color(index) } else { BLACK }));
        Self { glows: vec![indexed.indexes.iter().copied().any(glows).then(glow)], ..Self::plain(lit, embedded) }
    }

    /// A grey chequer.
    pub(crate) fn missing(embedded: &mut Embedded) -> Self {
        const SIDE: usize = 64;
        let pixel = |at: usize| {
            if (at % SIDE / 16 + at / SIDE / 16).is_multiple_of(2) { [96, 96, 96, 255] } else { [64, 64, 64, 255] }
        };
        Self::plain(Picture { width: SIDE, height: SIDE, pixels: (0..SIDE * SIDE).map(pixel).collect() }, embedded)
    }

    /// These in turn. There must be at least one.
    pub(super) fn animated<'a>(skins: impl Iterator<Item = &'a Self>, rate: f32) -> Self {
        skins.take(MAX_FRAMES).fold(Self { rate, ..Self::default() }, |mut all, skin| {
            all.frames.extend(skin.frames.first().cloned());
            all.glows.extend(skin.glows.first().cloned());
            Self { has_holes: all.has_holes || skin.has_holes, ..all }
        })
    }

    pub(crate) fn script(&self, light: Light, motion: &[TcMod], embedded: &mut Embedded) -> Script {
        let images = |names| Some(Map::Images { names, rate: self.rate, wrap: Wrap::Repeat, mipmaps: true });
        let base = Stage { tc_mods: motion.iter().copied().collect(), ..Stage::new(Source::White) };
        let depth_test = if self.has_holes { DepthTest::Equal } else { DepthTest::LessOrEqual };
        let over = |blend, stage| Stage { blend, depth_test, depth_write: false, ..stage };

        let alpha_test = if self.has_holes { AlphaTest::AtLeastHalf } else { AlphaTest::None };
        let color = if light == Light::Diffuse { ColorGen::Diffuse } else { base.color };
        let mut stages =
            vec![ScriptStage { map: images(self.frames.clone()), stage: Stage { alpha_test, color, ..base } }];
        let shading = match light {
            Light::Lightmap => Some((Map::Lightmap, Stage::new(Source::Lightmap))),
            Light::Vertex => Some((Map::White, Stage { color: ColorGen::Vertex, ..Stage::new(Source::White) })),
            Light::Diffuse | Light::Full => None,
        };
        stages.extend(
            shading.map(|(map, stage)| ScriptStage { map: Some(map), stage: over(Blend::FILTER_TWICE, stage) }),
        );
        if self.glows.iter().any(Option::is_some) {
            let mut black = || embedded.add_image(Picture { width: 1, height: 1, pixels: vec![[0, 0, 0, 255]] });
            let glows = self.glows.iter().map(|glow| glow.clone().unwrap_or_else(&mut black)).collect();
            stages.push(ScriptStage { map: images(glows), stage: over(Blend::ADD, base) });
        }
        Script { stages, sort: sort::OPAQUE, ..Script::default() }
    }
}

/// Where a material's light comes from. In the first two, half of the range leaves a texture as it is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Light {
    Lightmap,
    Vertex,
    Diffuse,
    Full,
}

/// What a face is painted with.
#[derive(Clone)]
pub(super) enum Paint {
    Texture(Texture),
    /// By the name of its material.
    Sky(BString),
    Nothing,
}

#[derive(Clone)]
pub(super) struct Texture {
    /// In texels, whatever the size of its images.
    pub(super) size: Vec2,
    pub(super) skin: Skin,
    /// What shows on a pressed button.
    pub(super) alternate: Option<Skin>,
    /// By how many texels it ripples.
    pub(super) warp: Option<f32>,
    /// Repeats in a second, along its rows.
    pub(super) flow: f32,
    pub(super) opacity: f32,
}

impl Texture {
    pub(super) fn new(size: Vec2, skin: Skin) -> Self {
        Self { size, skin, alternate: None, warp: None, flow: 0.0, opacity: 1.0 }
    }

    pub(super) fn material(&self, light: Light, embedded: &mut Embedded) -> BString {
        let warp = self.warp.map(|texels| TcMod::Warp {
            amplitude: texels / self.size.x,
            length: RIPPLE_LENGTH,
            frequency: 0.16,
        });
        let motion: Vec<_> =
            warp.into_iter().chain((self.flow != 0.0).then_some(TcMod::Scroll(Vec2::X * self.flow))).collect();
        let mut add = |skin: &Skin, alternate| {
            let mut script = Script { alternate, ..skin.script(light, &motion, embedded) };
            script.surface.no_marks = self.warp.is_some();
            if let Some(ScriptStage { stage, .. }) = script.stages.first_mut().filter(|_| self.opacity < 1.0) {
                *stage = Stage {
                    alpha: AlphaGen::Constant(self.opacity),
                    blend: Blend::ALPHA,
                    depth_write: false,
                    ..*stage
                };
                script.sort = sort::BLENDED;
            }
            embedded.add_material(script)
        };
        let alternate = self.alternate.as_ref().map(|skin| add(skin, None));
        add(&self.skin, alternate)
    }
}

const UNTOUCHED: SurfaceParms = SurfaceParms { fog: false, no_draw: false, no_lights: true, no_marks: true };

/// Six images whose names begin alike. `spin` is the axis that they turn about, times degrees in a second.
pub(super) fn sky_box(prefix: BString, spin: Vec3) -> Script {
    let sky = Some(Sky { far_box: Some(prefix), clouds: Clouds::Dome, spin });
    Script { sky, sort: sort::SKY, surface: UNTOUCHED, ..Script::default() }
}

pub(super) fn has_sky_box(prefix: &BString, neighbours: Neighbours) -> bool {
    EXTENSIONS.iter().any(|extension| neighbours(&text!(prefix, "rt.", *extension)).is_some())
}

/// The right half of a Quake sky is its back layer, and the left half drifts over that twice as fast.
pub(super) fn layered_sky(whole: Indexed, palette: &Palette, embedded: &mut Embedded) -> Script {
    let width = (whole.width / 2).max(1);
    let mut layer = |first: usize, hole: Option<u8>, stage: Stage, speed: f32| {
        let indexes: Vec<u8> =
            whole.indexes.chunks(whole.width).flat_map(|row| &row[first..][..width]).copied().collect();
        let half = Indexed { width, height: whole.height, indexes: &indexes };
        let names =
            vec![embedded.add_image(hole.map_or_else(|| half.picture(palette), |hole| half.with_holes(palette, hole)))];
        let tc_mods = Few::from_iter([TcMod::Scroll(Vec2::splat(speed))]);
        ScriptStage {
            map: Some(Map::Images { names, rate: 0.0, wrap: Wrap::Repeat, mipmaps: true }),
            stage: Stage { tc_mods, ..stage },
        }
    };
    let back = Stage::new(Source::White);
    let front = Stage { blend: Blend::ALPHA, depth_write: false, ..back };
    let stages = vec![layer(whole.width - width, None, back, 1.0 / 16.0), layer(0, Some(0), front, 1.0 / 8.0)];
    let sky = Some(Sky { far_box: None, clouds: Clouds::Dome, spin: Vec3::ZERO });
    Script { stages, sky, sort: sort::SKY, surface: UNTOUCHED, ..Script::default() }
}

/// Writes depth and no colour, after the sky: in these games a sky's face hides the rooms behind it.
pub(super) fn sky_mask() -> Script {
    let stages =
        vec![ScriptStage { map: Some(Map::White), stage: Stage { blend: Blend::KEEP, ..Stage::new(Source::White) } }];
    Script { stages, sort: sort::SKY + 0.5, surface: UNTOUCHED, ..Script::default() }
}

/// Adds its vertices' colours, and pulses.
pub(super) fn glow() -> Script {
    let pulse = Wave { base: 0.7, amplitude: 0.3, frequency: 0.8, ..Wave::default() };
    let blend = Blend { source: BlendFactor::StageAlpha, destination: BlendFactor::One };
    let stage = Stage {
        color: ColorGen::Vertex,
        alpha: AlphaGen::Wave(pulse),
        blend,
        depth_write: false,
        ..Stage::new(Source::White)
    };
    let stages = vec![ScriptStage { map: Some(Map::White), stage }];
    Script { stages, cull: Cull::None, sort: sort::BLENDED, surface: UNTOUCHED, ..Script::default() }
}
