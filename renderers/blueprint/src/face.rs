//! Faces, and the lines between them.

use temblor_raster::{Batch, Triangle};
use temblor_renderer::glam::{Vec2, Vec3};
use temblor_renderer::{AlphaTest, Blend, MaterialId, TcMod};

/// A triangle that showed at some pixel.
pub(crate) struct Face {
    pub(crate) triangle: Triangle,
    pub(crate) kind: Kind,
    pub(crate) normal: Vec3,
    material: MaterialId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Map,
    Model,
    /// Lava, slime or murky water.
    Liquid,
    /// A mirror or a portal, which leaves the view beneath it showing.
    Window,
    Sky,
}

/// The `width` is in pixels of a picture 720 high.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub(crate) width: f32,
    pub(crate) ink: f32,
}

/// Where one thing passes in front of another.
const OUTLINE: Pen = Pen { width: 1.8, ink: 1.0 };
/// Where a surface folds.
const CREASE: Pen = Pen { width: 1.1, ink: 0.85 };
/// Around each hole of a grating.
const HOLE: Pen = Pen { width: 1.0, ink: 0.55 };
/// Where it only bends, or changes its material.
const SEAM: Pen = Pen { width: 1.0, ink: 0.3 };

/// A piece of a line, one pixel long.
pub(crate) struct Stroke {
    /// A ramp of the distance from the line, in pixels.
    pub(crate) line: Vec3,
    pub(crate) pen: Pen,
}

impl Kind {
    /// Nothing for a batch that can be seen through.
    pub(crate) fn of(batch: &Batch) -> Option<Self> {
        let is_clear = || batch.look.stages.iter().all(|stage| stage.blend != Blend::REPLACE);
        match batch.solid_stage() {
            None => batch.is_sky().then_some(Self::Sky),
            Some(_) if batch.is_model() => Some(Self::Model),
            Some(stage) if stage.alpha_test == AlphaTest::None && is_clear() => Some(Self::Window),
            Some(stage) if stage.tc_mods.iter().any(|change| matches!(change, TcMod::Turbulence(_))) => {
                Some(Self::Liquid)
            }
            Some(_) => Some(Self::Map),
        }
    }
}

impl Face {
    pub(crate) fn new(batch: &Batch, kind: Kind, triangle: Triangle) -> Self {
        Self { kind, normal: triangle.normal(), material: batch.draw.material, triangle }
    }

    /// The first edge on the way from a point inside it to one that may be outside.
    fn exit(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        // Rounding may put a pixel that lies on an edge on either side of it.
        let beyond = to + (to - from) * 0.01;
        let crossed = self.triangle.edges.into_iter().filter(|edge| edge.dot(beyond) < 0.0);
        crossed.min_by(|one, other| crossing(*one, from, to).total_cmp(&crossing(*other, from, to)))
    }
}

/// What to draw between the centres of two pixels side by side, given the faces that show at them.
pub(crate) fn stroke(sides: [(Option<&Face>, Vec3); 2]) -> Option<Stroke> {
    let middle = sides[0].1.midpoint(sides[1].1);
    let halfway = || (sides[1].1 - sides[0].1).with_z(-(sides[1].1 - sides[0].1).dot(middle));
    let mut sides = sides.map(|(face, center)| (face.filter(|face| face.kind != Kind::Sky), center));
    let nearness = |face: Option<&Face>| face.map_or(f32::MIN, |face| face.triangle.nearness.dot(middle));
    if nearness(sides[0].0) < nearness(sides[1].0) {
        sides.reverse();
    }
    let [(Some(front), here), (back, there)] = sides else { return None };

    // The line is an edge of one face, or where the two cut through each other, or else the rim of a hole.
    let cut = |back: &Face| front.triangle.nearness - back.triangle.nearness;
    let known = (front.exit(here, there).or_else(|| back?.exit(there, here)))
        .or_else(|| back.map(cut).filter(|cut| cut.dot(here) * cut.dot(there) < 0.0));
    let line = known.unwrap_or_else(halfway);
    let place = here.lerp(there, crossing(line, here, there));
    let depth = front.triangle.depth(place).abs();
    let pen = back.map_or(Some(OUTLINE), |back| pen(front, back, (back.triangle.depth(place) - depth).abs(), depth))?;
    let pen = if known.is_some() { pen } else { HOLE };
    // Finer and fainter lines in the distance keep its detail from clotting.
    let strength = (1.1 - depth / 3000.0).clamp(0.55, 1.0);
    Some(Stroke {
        line: line / Vec2::new(line.x, line.y).length(),
        pen: Pen { width: pen.width * strength, ink: pen.ink * strength },
    })
}

/// `gap` is how far apart the faces are at the line.
fn pen(front: &Face, back: &Face, gap: f32, depth: f32) -> Option<Pen> {
    // The cosines of the least angles that make a crease and a seam. A model's facets stand for a smooth skin.
    let (crease, seam) = if front.kind == Kind::Model { (0.5, 0.8) } else { (0.85, 0.98) };
    let alignment = front.normal.dot(back.normal);
    if gap > 1.0 + depth * 0.02 || (front.kind == Kind::Model) != (back.kind == Kind::Model) {
        Some(OUTLINE)
    } else if alignment < crease || gap > 0.25 + depth * 0.005 {
        Some(CREASE)
    } else {
        (alignment < seam || front.material != back.material).then_some(SEAM)
    }
}

/// The share of the way from one point to another at which a ramp is zero.
fn crossing(ramp: Vec3, from: Vec3, to: Vec3) -> f32 {
    (ramp.dot(from) / ramp.dot(from - to)).clamp(0.0, 1.0)
}
