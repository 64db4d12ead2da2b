//! Faces, patches and meshes as a map's surfaces, each with its place in the lightmaps.

use glam::{DVec2, DVec3, USizeVec2, Vec2};
use temblor_formats::bsp::{Bsp, LIGHTMAP_SIZE, Lighting, Shape, Surface, Vertex};

use crate::faces::Face;
use crate::geometry::{Extent, Plane, Polygon};
use crate::parts::{Level, Mesh};
use crate::source::Patch;

/// A map in the making.
pub(crate) struct Layout<'a> {
    /// The first of its shaders are the level's materials, in their order.
    pub(crate) map: Bsp,
    /// One for each surface.
    pub(crate) charts: Vec<Chart<'a>>,
    /// Units between the texels of a lightmap.
    pub(crate) spacing: f64,
}

/// Where a surface's light is measured.
pub(crate) struct Chart<'a> {
    pub(crate) form: Form<'a>,
    /// What takes its vertices to where the editor shows them.
    pub(crate) origin: DVec3,
    /// In texels; zero if it has no lightmap.
    pub(crate) size: USizeVec2,
    /// Its page, and its first texel there.
    pub(crate) place: (usize, USizeVec2),
}

pub(crate) enum Form<'a> {
    /// Its texels lie on a grid along two of the world's axes, from `first`.
    Flat {
        polygon: Polygon,
        plane: Plane,
        axes: [usize; 2],
        first: DVec2,
    },
    Curved(&'a Patch),
    Loose,
}

impl Chart<'_> {
    /// From a place among its own texels to one in its page.
    pub(crate) fn in_page(&self, texel: Vec2) -> Vec2 {
        (self.place.1.as_vec2() + texel + 0.5) / LIGHTMAP_SIZE as f32
    }
}

impl<'a> Layout<'a> {
    pub(crate) fn add_face(&mut self, face: Face, origin: DVec3, level: &Level) {
        let (plane, rows) = (level.planes[face.side.plane], face.side.mapping);
        let axes = [1, 2].map(|step| (plane.normal.abs().max_position() + step) % 3);
        let on_grid = |point: DVec3| DVec2::from(axes.map(|axis| point[axis])) / self.spacing;
        let extent = Extent::of(&face.polygon.0);
        let (first, last) = ((on_grid(extent.min) + 1e-4).floor(), (on_grid(extent.max) - 1e-4).ceil());
        let texture = |point: DVec3| DVec2::from(rows.map(|row| row.dot(point.extend(1.0))));
        // Whole repeats are taken off, to keep precision.
        let (middle, count) = (face.polygon.middle(), face.polygon.0.len() as u32);
        let repeats = face.polygon.0.iter().map(|&corner| texture(corner) + 1e-4).fold(DVec2::MAX, DVec2::min).floor();
        let vertices = face.polygon.0.iter().copied().chain(face.is_stitched.then_some(middle)).map(|point| Vertex {
            position: (point - origin).as_vec3(),
            texture: (texture(point) - repeats).as_vec2(),
            lightmap: (on_grid(point) - first).as_vec2(),
            normal: plane.normal.as_vec3(),
            color: [255; 4],
        });
        let triangles = match face.is_stitched {
            true => (0..count).map(|corner| [count, corner, (corner + 1) % count]).collect(),
            false => (2..count).map(|corner| [0, corner - 1, corner]).collect::<Vec<_>>(),
        };
        let (vertices, size) =
            (vertices.collect(), ((last - first).as_usizevec2() + 1).min(USizeVec2::splat(LIGHTMAP_SIZE)));
        let shape = Shape::Planar { normal: plane.normal.as_vec3() };
        let chart = Chart {
            form: Form::Flat { polygon: face.polygon, plane, axes, first },
            origin,
            size,
            place: Default::default(),
        };
        self.add(level, face.side.material, shape, vertices, &triangles, chart).fog = face.fog;
    }

    pub(crate) fn add_patch(&mut self, patch: &'a Patch, material: usize, origin: DVec3, level: &Level) {
        let size = ((patch.lengths() / self.spacing).ceil().as_usizevec2() + 1)
            .clamp(USizeVec2::splat(2), USizeVec2::splat(LIGHTMAP_SIZE));
        let vertices = patch.points.iter().enumerate().map(|(at, &(position, texture))| {
            let place = USizeVec2::new(at % patch.width, at / patch.width).as_dvec2() / (patch.size() - 1).as_dvec2();
            let (lightmap, normal) = ((place * (size - 1).as_dvec2()).as_vec2(), patch.normal_at(place).as_vec3());
            Vertex {
                position: (position - origin).as_vec3(),
                texture: texture.as_vec2(),
                lightmap,
                normal,
                color: [255; 4],
            }
        });
        let shape = Shape::Patch { width: patch.size().x, height: patch.size().y };
        self.add(
            level,
            material,
            shape,
            vertices.collect(),
            &[],
            Chart { form: Form::Curved(patch), origin, size, place: Default::default() },
        );
    }

    pub(crate) fn add_mesh(&mut self, mesh: &Mesh, level: &Level) {
        let chart = Chart { form: Form::Loose, origin: DVec3::ZERO, size: USizeVec2::ZERO, place: Default::default() };
        self.add(level, mesh.material, Shape::Soup, mesh.vertices.clone(), &mesh.triangles, chart);
    }

    fn add(
        &mut self,
        level: &Level,
        shader: usize,
        shape: Shape,
        vertices: Vec<Vertex>,
        triangles: &[[u32; 3]],
        chart: Chart<'a>,
    ) -> &mut Surface {
        let (map, material) = (&mut self.map, &level.materials[shader]);
        self.charts.push(Chart {
            size: if material.has_lightmap && material.is_drawn() { chart.size } else { USizeVec2::ZERO },
            ..chart
        });
        let (first_vertex, first_index) = (map.vertices.len(), map.indexes.len());
        map.vertices.extend(vertices);
        map.indexes.extend(triangles.as_flattened());
        let (vertices, indexes) = (first_vertex..map.vertices.len(), first_index..map.indexes.len());
        map.surfaces.push_mut(Surface { shader, fog: None, lighting: Lighting::Vertex, vertices, indexes, shape })
    }

    /// Packs the charts in rows, tallest first, and moves the vertices' lightmap coordinates there.
    pub(crate) fn pack(&mut self) {
        let mut order: Vec<usize> = (0..self.charts.len()).filter(|&at| self.charts[at].size.x > 0).collect();
        order.sort_by_key(|&at| std::cmp::Reverse(self.charts[at].size.y));
        // Each row's page and its first free texel. No later chart is taller than a row.
        let (mut rows, mut heights): (Vec<(usize, USizeVec2)>, Vec<usize>) = Default::default();
        for at in order {
            let size = self.charts[at].size;
            let row = rows.iter().position(|(_, free)| free.x + size.x <= LIGHTMAP_SIZE).unwrap_or_else(|| {
                let page = heights.iter().position(|height| height + size.y <= LIGHTMAP_SIZE).unwrap_or(heights.len());
                heights.resize(heights.len().max(page + 1), 0);
                rows.push((page, USizeVec2::new(0, heights[page])));
                heights[page] += size.y;
                rows.len() - 1
            });
            let (chart, surface) = (&mut self.charts[at], &mut self.map.surfaces[at]);
            (chart.place, surface.lighting) = (rows[row], Lighting::Lightmap(rows[row].0));
            self.map.vertices[surface.vertices.clone()]
                .iter_mut()
                .for_each(|vertex| vertex.lightmap = chart.in_page(vertex.lightmap));
            rows[row].1.x += size.x;
        }
        self.map.lightmaps = vec![vec![[0; 3]; LIGHTMAP_SIZE * LIGHTMAP_SIZE].into(); heights.len()];
    }
}
