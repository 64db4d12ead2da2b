//! The colours of a triangle's fragments.
//!
//! Each part of a step is one small loop over many fragments. So a material picks its loops once, and the processor
//! overlaps the cache misses of one fragment with the next.

use fearless_simd::{f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use temblor_renderer::glam::{IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};
use temblor_renderer::{AlphaTest, Blend, Wrap};

use super::Colors;
use super::color::{self, Color, Packed};
use super::lanes::{Fragment, Slope};
use super::sampler::{Detail, Places, TEXEL, Taps};
use crate::crew::Job;
use crate::geometry::{Triangle, Varying};
use crate::plan::{Batch, Fill};
use crate::texture::Texture;

/// How many fragments go through each loop at a time.
const CHUNK: usize = 32;
const WHITE: u32 = u32::MAX;

/// A triangle, with what it refers to.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub(super) triangle: &'a Triangle,
    pub(super) batch: &'a Batch,
    /// All of its share's.
    pub(super) varyings: &'a Vec<Varying>,
}

pub(super) struct Shader<'a, S: Simd> {
    job: &'a Job<'a>,
    /// The tile's first pixel.
    origin: IVec2,
    points: [Points<S>; CHUNK],
    /// The pass so far.
    held: [Packed<S>; CHUNK],
    /// The step in hand.
    next: [Packed<S>; CHUNK],
    lookups: Lookups<S>,
}

/// The texels that a step is about to fetch.
struct Lookups<S: Simd> {
    fine: [Taps<S>; CHUNK],
    /// For the fragments that lie between two levels.
    coarse: [Taps<S>; CHUNK],
    /// Each one's number, and the share of the coarse level.
    shares: [(usize, u16); CHUNK],
}

/// Where in the mesh's triangle the pixels of a block are.
#[derive(Clone, Copy)]
struct Points<S: Simd> {
    /// The weight of its second corner.
    second: f32x16<S>,
    third: f32x16<S>,
    /// How those two change for a pixel to the right, and then for one down.
    slopes: Vec4,
}

/// A value at the first corner, and how much more it is at the other two.
#[derive(Clone, Copy)]
struct Spread<S: Simd>([f32x16<S>; 3]);

impl<S: Simd> Spread<S> {
    #[inline(always)]
    fn new(simd: S, a: f32, b: f32, c: f32) -> Self {
        Self([f32x16::splat(simd, a), f32x16::splat(simd, b - a), f32x16::splat(simd, c - a)])
    }

    #[inline(always)]
    fn at(&self, points: &Points<S>) -> f32x16<S> {
        self.0[0] + self.0[1] * points.second + self.0[2] * points.third
    }
}

impl<'a, S: Simd> Shader<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, job: &'a Job, origin: IVec2) -> Self {
        let (zero, black) = (f32x16::splat(simd, 0.0), u32x16::splat(simd, 0));
        let points = [Points { second: zero, third: zero, slopes: Vec4::ZERO }; _];
        let lookups = Lookups { fine: [Taps::none(simd); _], coarse: [Taps::none(simd); _], shares: [(0, 0); _] };
        Self { job, origin, points, held: [black; _], next: [black; _], lookups }
    }

    /// Leaves the pixels that pass the first step's alpha test at the front of the list, and says how many fragments
    /// that is.
    #[simd]
    pub(super) fn cut_holes(&mut self, simd: S, piece: Piece, fragments: &mut [Fragment]) -> usize {
        let (test, mut kept) = (self.job.plan.steps[piece.batch.steps.start].stage.alpha_test, 0);
        for first in (0..fragments.len()).step_by(CHUNK) {
            let count = CHUNK.min(fragments.len() - first);
            self.locate(simd, piece.triangle, &fragments[first..][..count]);
            shade(simd, self.job, piece, 0, &mut self.lookups, &self.points[..count], &mut self.held[..count]);
            for (number, &color) in (first..).zip(&self.held[..count]) {
                fragments[kept] = fragments[number].only(color::passes(test, color));
                kept += usize::from(!fragments[kept].is_empty());
            }
        }
        kept
    }

    #[inline(always)]
    pub(super) fn paint(&mut self, simd: S, piece: Piece, fragments: &mut [Fragment], colors: &mut Colors) {
        let steps = &self.job.plan.steps[piece.batch.steps.clone()];
        for chunk in fragments.chunks_mut(CHUNK) {
            self.locate(simd, piece.triangle, chunk);
            let count = chunk.len();
            let (points, held, next) = (&self.points[..count], &mut self.held[..count], &mut self.next[..count]);

            shade(simd, self.job, piece, 0, &mut self.lookups, points, held);
            if steps[0].stage.alpha_test != AlphaTest::None && !piece.batch.has_holes {
                for (fragment, &color) in chunk.iter_mut().zip(&*held) {
                    *fragment = fragment.only(color::passes(steps[0].stage.alpha_test, color));
                }
            }
            for (number, step) in steps.iter().enumerate().skip(1) {
                shade(simd, self.job, piece, number, &mut self.lookups, points, next);
                match (step.stage.blend, step.stage.alpha_test) {
                    (Blend::FILTER, AlphaTest::None) => merge(Blend::FILTER, AlphaTest::None, next, held),
                    (Blend::FILTER_TWICE, AlphaTest::None) => merge(Blend::FILTER_TWICE, AlphaTest::None, next, held),
                    (Blend::ADD, AlphaTest::None) => merge(Blend::ADD, AlphaTest::None, next, held),
                    (Blend::ALPHA, AlphaTest::None) => merge(Blend::ALPHA, AlphaTest::None, next, held),
                    (blend, test) => merge(blend, test, next, held),
                }
                brighten(held, step.gains.after_blending);
            }
            match piece.batch.blend {
                Blend::REPLACE => lay(Blend::REPLACE, held, chunk, colors),
                Blend::ADD => lay(Blend::ADD, held, chunk, colors),
                Blend::ALPHA => lay(Blend::ALPHA, held, chunk, colors),
                blend => lay(blend, held, chunk, colors),
            }
        }
    }

    #[inline(always)]
    fn locate(&mut self, simd: S, triangle: &Triangle, fragments: &[Fragment]) {
        let (start, Triangle { across, down, .. }) = (triangle.at(self.origin), triangle);
        let second = Slope::new(simd, start.x, across.x, down.x);
        let third = Slope::new(simd, start.y, across.y, down.y);
        let nearness = Slope::new(simd, start.z, across.z, down.z);
        let (of_weights, of_nearness) = (Vec4::from((across.xy(), down.xy())), Vec4::from((across.zz(), down.zz())));
        for (points, fragment) in self.points.iter_mut().zip(fragments) {
            let (block, lane) = (fragment.block(), fragment.lane());
            let depth = 1.0 / nearness.at(block);
            (points.second, points.third) = (second.at(block) * depth, third.at(block) * depth);
            let weights = Vec2::new(points.second[lane], points.third[lane]);
            points.slopes = (of_weights - Vec4::from((weights, weights)) * of_nearness) * depth[lane];
        }
    }
}

/// The colours of one step.
#[simd]
fn shade<S: Simd>(
    simd: S,
    job: &Job,
    piece: Piece,
    number: usize,
    lookups: &mut Lookups<S>,
    points: &[Points<S>],
    out: &mut [Packed<S>],
) {
    let (step, paint) = (&job.plan.steps[piece.batch.steps.start + number], &piece.triangle.paint);
    let [a, b, c] = paint.varyings;
    let [a, b, c] = [
        &piece.varyings[a as usize + number],
        &piece.varyings[b as usize + number],
        &piece.varyings[c as usize + number],
    ];
    let at = [a.coordinates, b.coordinates, c.coordinates];
    let page = |layer: u32| job.assets.pages.get(paint.lightmap_page as usize + layer as usize);
    match step.fill {
        Fill::Image(image) => sample(simd, &job.assets.images[image.index()], job, at, lookups, points, out),
        Fill::Lightmap if let Some(page) = page(0) => sample(simd, page, job, at, lookups, points, out),
        Fill::White | Fill::Lightmap => out.fill(u32x16::splat(simd, WHITE)),
        Fill::StyledLightmap { layers } => {
            out.fill(u32x16::splat(simd, 0));
            for (page, style) in (0..layers).map_while(page).zip(paint.light_styles) {
                add_layer(
                    simd,
                    page,
                    job.light_styles.get(usize::from(style)).copied().unwrap_or(1.0),
                    at,
                    points,
                    out,
                );
            }
        }
        Fill::Fog(fog) => {
            let (depth, share) = (spread(simd, at, 0), spread(simd, at, 1));
            for (out, points) in out.iter_mut().zip(points) {
                let (mut densities, shares) = (depth.at(points).to_array(), share.at(points).to_array());
                for (density, share) in densities.iter_mut().zip(shares) {
                    *density = fog.density(*density, share);
                }
                *out = (level(simd, densities) << 24) | (WHITE >> 8);
            }
        }
        Fill::Light(light) => {
            let (x, y, z) = (spread(simd, at, 0), spread(simd, at, 1), spread(simd, at, 2));
            for (out, points) in out.iter_mut().zip(points) {
                let (x, y, z, mut strengths) = (x.at(points), y.at(points), z.at(points), [0.0; 16]);
                for (lane, strength) in strengths.iter_mut().enumerate() {
                    *strength = light.strength(Vec3::new(x[lane], y[lane], z[lane]));
                }
                *out = level(simd, strengths) * 0x0101_0101;
            }
        }
        Fill::Outline => outline(simd, points, out),
    }
    brighten(out, step.gains.on_fill);
    tint(simd, [a.color, b.color, c.color], points, out);
    brighten(out, step.gains.on_product);
}

#[inline(always)]
fn spread<S: Simd>(simd: S, [a, b, c]: [Vec3A; 3], axis: usize) -> Spread<S> {
    Spread::new(simd, a[axis], b[axis], c[axis])
}

/// From shares of 1 to 255ths.
#[inline(always)]
fn level<S: Simd>(simd: S, shares: [f32; 16]) -> u32x16<S> {
    color::byte(f32x16::load_array(simd, shares) * 255.0).bitcast()
}

/// Coordinates in a sampler's units. Whole repeats are taken out, which leaves more bits for the rest.
#[inline(always)]
fn in_texels(texture: &Texture, [a, b, c]: [Vec3A; 3]) -> [Vec3A; 3] {
    let start = if texture.wrap == Wrap::Repeat { a.min(b).min(c).floor() } else { Vec3A::ZERO };
    let scale = Vec3A::from((texture.size().as_vec2() * TEXEL, 0.0));
    [(a - start) * scale, (b - start) * scale, (c - start) * scale]
}

#[inline(always)]
fn sample<S: Simd>(
    simd: S,
    texture: &Texture,
    job: &Job,
    at: [Vec3A; 3],
    lookups: &mut Lookups<S>,
    points: &[Points<S>],
    out: &mut [Packed<S>],
) {
    let at @ [a, b, c] = in_texels(texture, at);
    let (x, y, texels) = (spread(simd, at, 0), spread(simd, at, 1), &texture.texels[..]);
    let (to_second, to_third) = ((b - a).xyxy(), (c - a).xyxy());
    let detail = |points: &Points<S>| {
        let spans = to_second * points.slopes.xxzz() + to_third * points.slopes.yyww();
        let squares = spans * spans + (spans * spans).yxwz();
        Detail::of(squares.max(squares.zwxy()).x, texture)
    };
    let (Lookups { fine, coarse, shares }, mut between) = (lookups, 0);
    if texture.levels.len() == 1 {
        for (taps, points) in fine.iter_mut().zip(points) {
            *taps = Places::new(x.at(points), y.at(points)).around(texture, 0);
        }
    } else if job.plan.options.point_sampling {
        for (taps, points) in fine.iter_mut().zip(points) {
            *taps = Places::new(x.at(points), y.at(points)).within(texture, detail(points).nearest_level());
        }
        for (out, taps) in out.iter_mut().zip(fine) {
            *out = taps.first(texels);
        }
        return;
    } else {
        for (number, (taps, points)) in fine.iter_mut().zip(points).enumerate() {
            let (places, (level, share)) = (Places::new(x.at(points), y.at(points)), detail(points).between());
            *taps = places.around(texture, level);
            if share > 0 {
                (coarse[between], shares[between]) = (places.around(texture, level + 1), (number, share));
                between += 1;
            }
        }
    }
    for (out, taps) in out.iter_mut().zip(fine) {
        *out = taps.bilinear(texels).pack();
    }
    for (taps, &(number, share)) in coarse.iter().zip(&shares[..between]) {
        out[number] = Color::unpack(out[number]).towards(taps.bilinear(texels), share).pack();
    }
}

#[simd]
fn add_layer<S: Simd>(
    simd: S,
    page: &Texture,
    strength: f32,
    at: [Vec3A; 3],
    points: &[Points<S>],
    out: &mut [Packed<S>],
) {
    let at = in_texels(page, at);
    let (x, y) = (spread(simd, at, 0), spread(simd, at, 1));
    for (out, points) in out.iter_mut().zip(points) {
        *out = color::sum(
            *out,
            Places::new(x.at(points), y.at(points)).around(page, 0).bilinear(&page.texels).gain(strength).pack(),
        );
    }
}

#[simd]
fn outline<S: Simd>(simd: S, points: &[Points<S>], out: &mut [Packed<S>]) {
    for (out, &Points { second, third, slopes }) in out.iter_mut().zip(points) {
        let half_pixel = |slope: Vec2| 0.5 * slope.abs().max_element();
        let on_an_edge = second.simd_lt(half_pixel(slopes.xz()))
            | third.simd_lt(half_pixel(slopes.yw()))
            | (1.0 - second - third).simd_lt(half_pixel(slopes.xz() + slopes.yw()));
        *out = on_an_edge.select(u32x16::splat(simd, WHITE), u32x16::splat(simd, 0));
    }
}

#[inline(always)]
fn tint<S: Simd>(simd: S, [a, b, c]: [Vec4; 3], points: &[Points<S>], out: &mut [Packed<S>]) {
    if a != b || a != c {
        let [a, b, c] = [a * 255.0, b * 255.0, c * 255.0];
        let (red, green) = (Spread::new(simd, a.x, b.x, c.x), Spread::new(simd, a.y, b.y, c.y));
        let (blue, alpha) = (Spread::new(simd, a.z, b.z, c.z), Spread::new(simd, a.w, b.w, c.w));
        for (out, at) in out.iter_mut().zip(points) {
            *out = Color::unpack(*out)
                .times(Color::from_channels(red.at(at), green.at(at), blue.at(at), alpha.at(at)))
                .pack();
        }
    } else if a != Vec4::ONE {
        let color = Color::unpack(color::plain(simd, a));
        for out in out {
            *out = Color::unpack(*out).times(color).pack();
        }
    }
}

#[inline(always)]
fn brighten<S: Simd>(colors: &mut [Packed<S>], gain: Option<f32>) {
    let Some(gain) = gain else { return };
    for color in colors {
        *color = Color::unpack(*color).gain(gain).pack();
    }
}

/// Blends a step into its pass. A call with constants becomes a loop that does only that.
#[inline(always)]
fn merge<S: Simd>(blend: Blend, test: AlphaTest, step: &[Packed<S>], held: &mut [Packed<S>]) {
    for (held, &step) in held.iter_mut().zip(step) {
        *held = color::passes(test, step).select(color::blend(blend, step, *held), *held);
    }
}

/// Blends a pass into the picture, likewise.
#[inline(always)]
fn lay<S: Simd>(blend: Blend, held: &[Packed<S>], fragments: &[Fragment], colors: &mut Colors) {
    for (&held, fragment) in held.iter().zip(fragments) {
        let pixels = &mut colors.0[fragment.block()];
        let picture = u32x16::load_array_ref(held.simd, pixels);
        fragment.mask(held.simd).select(color::blend(blend, held, picture), picture).store_array(pixels);
    }
}
