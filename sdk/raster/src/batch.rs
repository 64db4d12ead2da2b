//! One draw, from its mesh to its colours.

use std::ops::Range;

use temblor_renderer::glam::{Affine3A, DMat4, DVec3, Vec2, Vec3, Vec4};
use temblor_renderer::*;

use crate::texture::{Level, Texture};
use crate::{Area, Assets, DepthBuffer, Pixel, Triangle, color};

/// A draw, with all that it refers to at hand.
pub struct Batch<'a> {
    /// The draw.
    pub draw: &'a Draw,
    /// Its material.
    pub look: &'a Look,
    /// Its place, pose, colour and light.
    pub instance: &'a Instance,
    view: &'a View,
    area: Area,
    time: f64,
    to_world: Affine3A,
    /// From the world to x and y in pixels, each times the depth, and then the depth.
    to_screen: DMat4,
    textures: &'a [Texture],
    surfaces: &'a [Span],
    mesh: Mesh<'a>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(assets: &'a Assets, frame: &'a Frame, view: &'a View, draw: &'a Draw) -> Self {
        let instance = frame.instances.at(draw.instance);
        Self {
            draw,
            look: &assets.looks[draw.material.index()],
            instance,
            view,
            area: Area::of(frame, view),
            time: view.time - f64::from(draw.time_offset),
            to_world: instance.to_world(),
            to_screen: view.to_screen(),
            textures: &assets.textures,
            surfaces: &frame.surfaces[draw.surfaces.range()],
            mesh: if draw.mesh == MeshId::FRAME { frame.mesh() } else { assets.meshes[draw.mesh.index()].lend() },
        }
    }

    /// Whether it is a model, not a part of the map or of the frame's own mesh.
    pub fn is_model(&self) -> bool {
        // Only models are lit through their instances.
        self.instance.ambient != Vec3::ZERO
    }

    /// Whether it is sky.
    pub fn is_sky(&self) -> bool {
        self.draw.depth_range == DepthRange::Far
    }

    /// The stage by which it hides what lies behind it. There is none for 2D, sky, glass, flames and the like.
    pub fn solid_stage(&self) -> Option<&'a Stage> {
        let has_depth = self.view.projection != Projection::Flat && !self.is_sky();
        self.look.stages.iter().find(|stage| has_depth && stage.depth_write)
    }

    /// Its triangles that may show.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let corners = self.surfaces.iter().flat_map(|surface| self.mesh.indexes[surface.range()].as_chunks().0);
        corners.filter_map(|&indexes| self.project(indexes))
    }

    /// The colours of one of its stages over one of its triangles.
    pub fn shader(&self, stage: &Stage, triangle: &Triangle) -> Shader<'a> {
        let (vertices, eye) =
            (triangle.indexes.map(|index| self.vertex(index)), self.instance.local_point(self.view.origin));
        let (tint, transform) =
            (stage.tint(self.time, self.instance), stage.texture_transform(self.time, self.instance));
        let coordinates = vertices.map(|vertex| transform.apply(stage.tc_gen.at(&vertex, eye), vertex.position));
        let share = (coordinates[1] - coordinates[0]).perp_dot(coordinates[2] - coordinates[0]).abs() / 2.0;
        Shader {
            level: stage.image(self.time).and_then(|image| self.textures[image.index()].level(share / triangle.size)),
            coordinates,
            colors: vertices.map(|vertex| tint * stage.shade(&vertex, self.instance, eye)),
            alpha_test: stage.alpha_test,
        }
    }

    /// Calls `take` for each pixel at which one of its triangles is in front, and writes that pixel's depth. Gratings
    /// and the like keep their holes.
    #[inline]
    pub fn fill(&self, triangle: &Triangle, depth: &mut DepthBuffer, mut take: impl FnMut(Pixel)) {
        let Some(stage) = self.solid_stage().filter(|stage| stage.alpha_test != AlphaTest::None) else {
            return triangle.scan(|pixel| {
                if depth.shows(pixel) {
                    depth.write(pixel);
                    take(pixel);
                }
            });
        };
        let shader = self.shader(stage, triangle);
        triangle.scan(|pixel| {
            if depth.shows(pixel) && shader.color(triangle, pixel).is_some() {
                depth.write(pixel);
                take(pixel);
            }
        });
    }

    /// Blends its stages into the picture as its material says, wherever `depth` does not hide it.
    pub fn paint(&self, depth: &DepthBuffer, pixels: &mut [u32]) {
        for stage in &self.look.stages {
            for triangle in self.triangles() {
                self.shader(stage, &triangle).scan(&triangle, depth, |pixel, color| {
                    pixels[pixel.at] = color::blend(stage.blend, color, pixels[pixel.at]);
                });
            }
        }
    }

    /// Posed and deformed, in the instance's space.
    fn vertex(&self, index: u32) -> Vertex {
        let mut vertex = self.mesh.vertex(index, self.instance);
        self.look.deforms.iter().for_each(|deform| deform.apply(deform.progress(self.time), &mut vertex));
        vertex
    }

    fn position(&self, index: u32) -> Vec3 {
        if self.look.deforms.is_empty() {
            self.mesh.position(index, self.instance)
        } else {
            self.vertex(index).position
        }
    }

    fn project(&self, indexes: [u32; 3]) -> Option<Triangle> {
        let corners = indexes.map(|index| self.to_world.transform_point3(self.position(index)));
        let screen @ [a, b, c] = corners.map(|corner| (self.to_screen * corner.as_dvec3().extend(1.0)).truncate());
        let sides = [b.cross(c), c.cross(a), a.cross(b)];
        let winding = a.dot(sides[0]);
        let (near, cull) = match self.view.projection {
            Projection::Flat => (0.5, Cull::None),
            Projection::Perspective { near, .. } => (f64::from(near), self.look.cull),
        };
        let facing = if (winding > 0.0) != self.view.mirrored { Cull::Front } else { Cull::Back };
        if !winding.is_normal() || cull == facing || screen.iter().all(|corner| corner.z < near) {
            return None;
        }

        let (mut bounds, mut size) = (self.area.clone(), f32::INFINITY);
        if screen.iter().all(|corner| corner.z > 0.0) {
            let [a, b, c] = screen.map(|corner| corner.truncate() / corner.z);
            let (least, most) = (a.min(b).min(c), a.max(b).max(c) + 1.0);
            let within = |all: Range<usize>, from: f64, to: f64| all.start.max(from as usize)..all.end.min(to as usize);
            bounds.columns = within(bounds.columns, least.x, most.x);
            bounds.rows = within(bounds.rows, least.y, most.y);
            size = (b - a).perp_dot(c - a).abs() as f32 / 2.0;
        }
        if bounds.columns.is_empty() || bounds.rows.is_empty() {
            return None;
        }

        let edges = sides.map(|side| side / winding);
        let nearness: DVec3 = edges.iter().sum();
        let clip = (0..3).map(|corner| edges[corner] * f64::from(self.view.clip_plane.height(corners[corner]))).sum();
        let [first, second, third] = sides.map(|side| side * winding.signum());
        let rank = match self.draw.depth_range {
            DepthRange::Full if self.look.polygon_offset => nearness * 1.002,
            DepthRange::Full => nearness,
            DepthRange::Near => nearness + DVec3::Z / near,
            DepthRange::Far => DVec3::ZERO,
        };
        Some(Triangle {
            corners,
            edges: edges.map(|edge| edge.as_vec3()),
            nearness: nearness.as_vec3(),
            indexes,
            rank: rank.as_vec3(),
            limits: [first, second, third, DVec3::Z / near - nearness, clip],
            bounds,
            size,
        })
    }
}

/// One stage's texture and colour over one triangle.
pub struct Shader<'a> {
    level: Option<&'a Level>,
    coordinates: [Vec2; 3],
    colors: [Vec4; 3],
    alpha_test: AlphaTest,
}

impl Shader<'_> {
    /// Calls `take` with each pixel that `depth` does not hide, and with its colour.
    #[inline]
    pub fn scan(&self, triangle: &Triangle, depth: &DepthBuffer, mut take: impl FnMut(Pixel, Vec4)) {
        // The panels behind the console and the menus are large, and of one colour.
        let is_plain = self.level.is_none_or(Level::is_plain) && self.colors == [self.colors[0]; 3];
        let plain = is_plain.then(|| self.mix(Vec3::X));
        triangle.scan(|pixel| {
            if depth.shows(pixel)
                && let Some(color) = plain.unwrap_or_else(|| self.color(triangle, pixel))
            {
                take(pixel, color);
            }
        });
    }

    /// Red, green, blue and alpha, or nothing where the alpha test cuts a hole.
    pub fn color(&self, triangle: &Triangle, pixel: Pixel) -> Option<Vec4> {
        self.mix(triangle.weights(pixel.center))
    }

    fn mix(&self, Vec3 { x, y, z }: Vec3) -> Option<Vec4> {
        let coordinates = self.coordinates[0] * x + self.coordinates[1] * y + self.coordinates[2] * z;
        let texel = self.level.map_or(Vec4::ONE, |level| level.sample(coordinates));
        let color = texel * (self.colors[0] * x + self.colors[1] * y + self.colors[2] * z);
        let is_kept = match self.alpha_test {
            AlphaTest::None => true,
            AlphaTest::AboveZero => color.w > 0.0,
            AlphaTest::BelowHalf => color.w < 0.5,
            AlphaTest::AtLeastHalf => color.w >= 0.5,
        };
        is_kept.then_some(color)
    }
}
