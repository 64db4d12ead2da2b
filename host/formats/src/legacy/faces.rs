//! Faces: convex outlines, each with a texture's mapping and a place in the light.

use glam::{Vec2, Vec3, Vec4};

use super::tree::Width;
use crate::bsp::limits::Budget;
use crate::bsp::lump::{Fields, Lumps};
use crate::bsp::{BspError, Lump, Plane};

/// Of all faces together, and of the pieces that they are cut into.
pub(super) const MAX_CORNERS: usize = 1 << 23;
/// How far from the origin a vertex may lie. Faces are cut up, and the sums for that must stay finite.
const MAX_REACH: f32 = 16_777_216.0;
const NO_STYLE: u8 = 255;

pub(super) struct Face {
    pub(super) normal: Vec3,
    /// Clockwise. Some have fewer than three.
    pub(super) corners: Vec<Vec3>,
    pub(super) mapping: Mapping,
    /// Index into [`Parsed::paints`](super::Parsed::paints).
    pub(super) paint: usize,
    /// Whether it may have light. Sky and most liquids have none, whatever their offset says.
    pub(super) is_lit: bool,
    /// One for each layer of its light.
    pub(super) styles: Vec<u8>,
    /// In bytes of the lighting lump.
    pub(super) light_offset: Option<usize>,
}

/// From a point to texels.
#[derive(Clone, Copy)]
pub(super) struct Mapping(pub(super) [Vec4; 2]);

impl Mapping {
    /// Some compilers leave numbers that are not finite on faces with no area.
    pub(super) fn read(fields: &mut Fields) -> Self {
        Self([(); 2].map(|()| {
            Some(fields.raw.vec3().extend(fields.raw.f32())).filter(|axis| axis.is_finite()).unwrap_or_default()
        }))
    }

    /// In double precision, rounded at the end.
    pub(super) fn at(self, point: Vec3) -> Vec2 {
        self.0.map(|axis| axis.as_dvec4().dot(point.as_dvec3().extend(1.0)) as f32).into()
    }

    /// In single precision throughout, as some compilers work.
    pub(super) fn roughly_at(self, point: Vec3) -> Vec2 {
        self.0.map(|axis| point.x * axis.x + point.y * axis.y + point.z * axis.z + axis.w).into()
    }
}

/// What a face takes from its record of the texture info.
#[derive(Clone, Copy)]
pub(super) struct TextureInfo {
    pub(super) mapping: Mapping,
    pub(super) paint: usize,
    pub(super) is_lit: bool,
}

pub(super) fn read(
    lumps: &Lumps,
    width: Width,
    planes: &[Plane],
    infos: &[TextureInfo],
) -> Result<Vec<Face>, BspError> {
    let vertices = lumps.read(Lump::Vertices, |fields| match fields.point("position")? {
        point if point.abs().max_element() <= MAX_REACH => Ok(point),
        point => Err(fields.error("position", format_args!("is {point}, beyond {MAX_REACH} units"))),
    })?;
    // Edge 0 is never used, and holds junk in some maps.
    let edges = lumps.read(Lump::Edges, |fields| Ok([(); 2].map(|()| width.number(fields))))?;
    let starts = lumps.read(Lump::FaceEdges, |fields| {
        let signed = fields.raw.i32();
        let edge = fields.below("edge", signed.saturating_abs(), edges.len())?;
        Ok(vertices[fields.below("vertex of the edge", edges[edge][usize::from(signed < 0)], vertices.len())?])
    })?;
    let mut budget = Budget::new(MAX_CORNERS, "corners");
    lumps.read(Lump::Faces, |fields| {
        let normal = planes[width.index(fields, "plane", Lump::Planes)?].normal;
        let (is_flipped, first, count) = (width.number(fields) != 0, fields.raw.i32(), width.number(fields));
        let corners = &starts[fields.run("edges", first, count, Lump::FaceEdges)?];
        budget.spend(corners.len(), Lump::Faces)?;
        let TextureInfo { mapping, paint, is_lit } = infos[width.index(fields, "texture info", Lump::TextureInfo)?];
        Ok(Face {
            normal: if is_flipped { -normal } else { normal },
            corners: corners.to_vec(),
            mapping,
            paint,
            is_lit: is_lit && corners.len() >= 3,
            styles: fields.raw.bytes::<4>().into_iter().take_while(|&style| style != NO_STYLE).collect(),
            light_offset: fields.raw.i32().try_into().ok(),
        })
    })
}
