//! One view's drawing: the face and the ink at each pixel.

use temblor_raster::{Area, Batch, DepthBuffer, Triangle, pack, unpack};
use temblor_renderer::glam::{Vec2, Vec3};
use temblor_renderer::{Blend, BlendFactor, Frame};

use crate::face::{self, Face, Kind, Stroke};

pub(crate) const PAPER: Vec3 = Vec3::new(0.05, 0.2, 0.47);
const INK: Vec3 = Vec3::new(0.94, 0.97, 1.0);
/// For each of two sets of lines, how many are crossed in a unit along x, y and z.
const FLOOR_GRID: [Vec3; 2] = [Vec3::new(1.0 / 64.0, 0.0, 0.0), Vec3::new(0.0, 1.0 / 64.0, 0.0)];
const HATCHING: [Vec3; 2] = [Vec3::splat(1.0 / 40.0), Vec3::new(1.0 / 40.0, -1.0 / 40.0, -1.0 / 40.0)];
const NO_FACE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Sheet {
    faces: Vec<Face>,
    /// For each pixel, its place in `faces`.
    owners: Vec<u32>,
    /// For each pixel, how much of it is ink.
    ink: Vec<f32>,
    pen_scale: f32,
}

impl Sheet {
    pub(crate) fn clear(&mut self, frame: &Frame, area: &Area) {
        let pixels = frame.width as usize * frame.height as usize;
        self.pen_scale = (frame.height as f32 / 720.0).clamp(0.85, 1.6);
        self.faces.clear();
        self.owners.resize(pixels, NO_FACE);
        self.ink.resize(pixels, 0.0);
        for run in area.runs() {
            self.owners[run.clone()].fill(NO_FACE);
            self.ink[run].fill(0.0);
        }
    }

    /// Gives a batch's faces the pixels at which they are in front.
    pub(crate) fn add(&mut self, batch: &Batch, depth: &mut DepthBuffer) {
        let Some(kind) = Kind::of(batch) else { return };
        for triangle in batch.triangles() {
            let (number, mut shows) = (self.faces.len() as u32, false);
            batch.fill(&triangle, depth, |pixel| (self.owners[pixel.at], shows) = (number, true));
            if shows {
                self.faces.push(Face::new(batch, kind, triangle));
            }
        }
    }

    /// Inks the lines between pixels of different faces.
    pub(crate) fn trace(&mut self, area: &Area) {
        let owners = std::mem::take(&mut self.owners);
        for (y, run) in area.rows.clone().zip(area.runs()) {
            let (row, last) = (&owners[run.clone()], y + 1 == area.rows.end);
            let below = if last { &[] } else { &owners[run.start + area.stride..run.end + area.stride] };
            for (neighbours, step) in [(row.get(1..).unwrap_or_default(), [1, 0]), (below, [0, 1])] {
                for (x, (&one, &other)) in area.columns.clone().zip(row.iter().zip(neighbours)) {
                    if one != other {
                        self.ink_between(area, [one, other], [x, y], step);
                    }
                }
            }
        }
        self.owners = owners;
    }

    fn ink_between(&mut self, area: &Area, owners: [u32; 2], [x, y]: [usize; 2], [right, down]: [isize; 2]) {
        let step = |steps: isize| (x.wrapping_add_signed(right * steps), y.wrapping_add_signed(down * steps));
        let side = |owner: u32, (x, y)| (self.faces.get(owner as usize), center(x, y));
        let Some(Stroke { line, pen }) = face::stroke([side(owners[0], step(0)), side(owners[1], step(1))]) else {
            return;
        };
        // A line that runs nearly along the step is inked by the steps across it.
        let is_across = (line.x.abs() >= line.y.abs()) == (right == 1);
        let steps = if is_across { -1..3 } else { 0..2 };
        for (x, y) in steps.map(step).filter(|(x, y)| area.columns.contains(x) && area.rows.contains(y)) {
            let cover = (pen.width * self.pen_scale / 2.0 + 0.5 - line.dot(center(x, y)).abs()).min(1.0);
            let ink = &mut self.ink[y * area.stride + x];
            *ink = ink.max(cover * pen.ink);
        }
    }

    /// Puts the drawing into the picture. Where there is no face, as around a model in the HUD, only ink is added.
    pub(crate) fn print(&self, area: &Area, pixels: &mut [u32]) {
        for (y, run) in area.rows.clone().zip(area.runs()) {
            let mut x = area.columns.start;
            for owners in self.owners[run].chunk_by(u32::eq) {
                let (at, face) = (y * area.stride + x, self.faces.get(owners[0] as usize));
                let pixels = &mut pixels[at..at + owners.len()];
                face.inspect(|face| fill(face, center(x, y), pixels));
                for (pixel, &ink) in pixels.iter_mut().zip(&self.ink[at..]).filter(|&(_, &ink)| ink > 0.0) {
                    *pixel = pack(unpack(*pixel).lerp(INK, ink));
                }
                x += owners.len();
            }
        }
    }
}

/// Tones a run of a face's pixels, of which the first is at `start`.
fn fill(face: &Face, start: Vec3, pixels: &mut [u32]) {
    let light = face.normal.dot(Vec3::new(0.3, 0.5, 0.8));
    let tone = match face.kind {
        Kind::Window => return,
        Kind::Sky | Kind::Liquid => PAPER * 0.7,
        Kind::Map => PAPER * (1.08 + 0.16 * light),
        // Paler, so that players and items stand out.
        Kind::Model => Vec3::new(0.2, 0.47, 0.8) * (0.95 + 0.25 * light),
    };
    pixels.fill(pack(tone));
    match face.kind {
        Kind::Map if face.normal.z > 0.7 => rule(&face.triangle, FLOOR_GRID, 0.2, start, pixels),
        Kind::Liquid => rule(&face.triangle, HATCHING, 0.45, start, pixels),
        _ => {}
    }
}

/// Rules two sets of lines over such a run. They fade out where they would crowd together.
fn rule(triangle: &Triangle, lines: [Vec3; 2], strength: f32, start: Vec3, pixels: &mut [u32]) {
    // Over the depth, the count of lines is a ramp. Half a unit keeps them off the feet of walls.
    let [one, other] = lines.map(|lines| -> Vec3 {
        (0..3).map(|corner| triangle.edges[corner] * lines.dot(triangle.corners[corner] + 0.5)).sum()
    });
    let (across, down) = (Vec2::new(one.x, other.x), Vec2::new(one.y, other.y));
    for (x, pixel) in (0_u16..).map(f32::from).zip(pixels) {
        let center = start + Vec3::X * x;
        let (depth, slope) = (triangle.depth(center), triangle.nearness);
        let count = Vec2::new(one.dot(center), other.dot(center)) * depth;
        let per_pixel = ((across - count * slope.x).abs() + (down - count * slope.y).abs()) * depth;
        let from_line = (count.abs() - (count.abs() + 0.5).as_ivec2().as_vec2()).abs() / per_pixel;
        let ink = ((1.0 - from_line).max(Vec2::ZERO) * (1.0 - 3.0 * per_pixel)).max_element();
        if ink > 0.0 {
            *pixel = pack(unpack(*pixel).lerp(INK, strength * ink));
        }
    }
}

/// Lays thin ink over the picture for a batch that glows or can be seen through: flames, beams, smoke and water.
pub(crate) fn wash(batch: &Batch, depth: &DepthBuffer, pixels: &mut [u32]) {
    let lightens = |blend: Blend| matches!(blend.source, BlendFactor::One | BlendFactor::StageAlpha);
    let stage = batch.look.stages.iter().find(|stage| lightens(stage.blend));
    let Some(stage) = stage.filter(|_| Kind::of(batch).is_none()) else { return };
    for triangle in batch.triangles() {
        batch.shader(stage, &triangle).scan(&triangle, depth, |pixel, color| {
            let alpha = if stage.blend.source == BlendFactor::StageAlpha { color.w } else { 1.0 };
            pixels[pixel.at] = pack(unpack(pixels[pixel.at]).lerp(INK, 0.7 * alpha * color.truncate().max_element()));
        });
    }
}

fn center(x: usize, y: usize) -> Vec3 {
    Vec3::new(x as f32 + 0.5, y as f32 + 0.5, 1.0)
}
