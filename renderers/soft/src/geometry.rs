//! One thread's share of a picture's triangles: posed, projected, culled, clipped and sorted into the tiles' bins.

mod bins;
mod frustum;
mod triangle;
mod varying;

use std::ops::Range;

use temblor_renderer::glam::{Vec3, Vec4};
use temblor_renderer::{Mesh, MeshId, Options, Vertex};

use crate::crew::Job;
use crate::plan::{Batch, Step};
use bins::Bins;
use frustum::Sides;
use triangle::{Outline, Point};

pub(crate) use frustum::Frustum;
pub(crate) use triangle::{Edge, Paint, Triangle};
pub(crate) use varying::Varying;

/// Enough for all the vertices of a model's surface.
const CACHED: usize = 1024;

pub(crate) struct Share {
    /// In the order in which they are drawn.
    pub(crate) triangles: Vec<Triangle>,
    /// For each vertex that shows, one for each step of its batch.
    pub(crate) varyings: Vec<Varying>,
    pub(crate) bins: Bins,
    /// The vertices that were last projected, each at its index modulo the length.
    cache: Box<[Projected; CACHED]>,
    /// Counts batches, over all frames.
    batches: u64,
}

#[derive(Clone, Copy, Default)]
struct Projected {
    /// As [`Placement::to_screen`](crate::plan::Placement::to_screen) gives it.
    place: Vec4,
    /// The count of batches, and its index in the mesh.
    name: (u64, u32),
    beyond: Sides,
    /// Meaningless if it is beyond any side.
    point: Point,
    /// Its first, once a triangle that shows has needed them.
    varyings: Option<u32>,
}

impl Default for Share {
    fn default() -> Self {
        let cache = Box::new([Projected::default(); CACHED]);
        Self { triangles: Vec::new(), varyings: Vec::new(), bins: Bins::default(), cache, batches: 0 }
    }
}

/// The batch in hand.
struct Source<'a> {
    number: u32,
    batch: &'a Batch,
    steps: &'a [Step],
    mesh: Mesh<'a>,
    options: &'a Options,
}

impl Share {
    /// `wanted` counts through the triangles of all batches.
    pub(crate) fn build(&mut self, job: &Job, wanted: Range<usize>) {
        let plan = job.plan;
        self.triangles.clear();
        self.varyings.clear();
        self.bins.clear(plan.size);

        let first = plan.batches.partition_point(|batch| batch.triangles.end <= wanted.start);
        let batches = (first as u32..).zip(&plan.batches[first..]);
        for (number, batch) in batches.take_while(|(_, batch)| batch.triangles.start < wanted.end) {
            let mesh = match batch.mesh {
                MeshId::FRAME => job.own_mesh,
                id => job.assets.meshes[id.index()].lend(),
            };
            let source =
                Source { number, batch, steps: &plan.steps[batch.steps.clone()], mesh, options: &plan.options };
            self.batches += 1;
            let mut passed = batch.triangles.start;
            for surface in &plan.surfaces[batch.surfaces.range()] {
                let triangles = mesh.indexes[surface.range()].as_chunks().0;
                let [start, end] = [wanted.start, wanted.end].map(|at| at.saturating_sub(passed).min(triangles.len()));
                triangles[start..end].iter().for_each(|&indexes| self.add(&source, indexes));
                passed += triangles.len();
            }
        }
        self.bins.sort();
    }

    #[inline]
    fn add(&mut self, source: &Source, indexes: [u32; 3]) {
        let Batch { placement, .. } = source.batch;
        let corners @ [a, b, c] =
            [self.project(source, indexes[0]), self.project(source, indexes[1]), self.project(source, indexes[2])];
        if (a.beyond | b.beyond | c.beyond).is_empty() {
            if let Some(outline) = Outline::new([a.point, b.point, c.point], placement) {
                let paint = self.paint(source, &corners);
                self.keep(outline.fill(Vec3::AXES, placement, paint));
            }
        } else if Sides::may_show([a.beyond, b.beyond, c.beyond]) {
            self.add_clipped(source, &corners);
        }
    }

    #[cold]
    fn add_clipped(&mut self, source: &Source, corners: &[Projected; 3]) {
        let Batch { placement, .. } = source.batch;
        let polygon = placement.frustum.clip(corners.map(|corner| corner.place));
        let mut paint = None;
        for last in 2..polygon.len() {
            let piece = [polygon[0], polygon[last - 1], polygon[last]];
            if let Some(outline) =
                Outline::new(piece.map(|corner| Point::new(corner.place.as_vec4(), &placement.frustum)), placement)
            {
                let paint = *paint.get_or_insert_with(|| self.paint(source, corners));
                self.keep(outline.fill(piece.map(|corner| corner.weights.as_vec3()), placement, paint));
            }
        }
    }

    #[inline]
    fn project(&mut self, source: &Source, index: u32) -> Projected {
        let (cached, name) = (&mut self.cache[index as usize % CACHED], (self.batches, index));
        if cached.name != name {
            let placement = &source.batch.placement;
            let position = if placement.deforms.is_empty() {
                source.mesh.position(index, &placement.instance)
            } else {
                source.vertex(index).position
            };
            let place = placement.to_screen * position.extend(1.0);
            *cached = Projected {
                place,
                name,
                beyond: placement.frustum.beyond(place),
                point: Point::new(place, &placement.frustum),
                varyings: None,
            };
        }
        *cached
    }

    fn paint(&mut self, source: &Source, corners: &[Projected; 3]) -> Paint {
        let varyings = corners.each_ref().map(|corner| corner.varyings.unwrap_or_else(|| self.vary(source, corner)));
        let Vertex { lightmap_page, light_styles, .. } = source.mesh.vertices[corners[0].name.1 as usize];
        Paint { batch: source.number, varyings, lightmap_page, light_styles }
    }

    fn vary(&mut self, source: &Source, corner: &Projected) -> u32 {
        let (first, index) = (self.varyings.len() as u32, corner.name.1);
        let (vertex, excess) = (source.vertex(index), source.mesh.excess.get(index as usize).copied().unwrap_or(0));
        let at = varying::Corner { vertex, excess, depth: corner.place.z };
        self.varyings.extend(source.steps.iter().map(|step| at.vary(step, &source.batch.placement, source.options)));
        self.cache[index as usize % CACHED] = Projected { varyings: Some(first), ..*corner };
        first
    }

    #[inline]
    fn keep(&mut self, triangle: Triangle) {
        self.bins.add(self.triangles.len() as u32, &triangle);
        self.triangles.push(triangle);
    }
}

impl Source<'_> {
    /// Posed and deformed, in the instance's space.
    #[inline]
    fn vertex(&self, index: u32) -> Vertex {
        let placement = &self.batch.placement;
        let mut vertex = self.mesh.vertex(index, &placement.instance);
        placement.deforms.iter().for_each(|(deform, progress)| deform.apply(*progress, &mut vertex));
        vertex
    }
}
