//! Frames that are made by hand, seen from the origin along x.
#![allow(dead_code, reason = "each test program uses a part of this")]

use std::cell::Cell;

use fastrand::Rng;
use temblor_renderer::glam::{Mat3, Vec2, Vec3};
use temblor_renderer::*;
use temblor_soft::Soft;

/// Neither side is a whole number of blocks.
pub(crate) const WIDTH: u32 = 150;
pub(crate) const HEIGHT: u32 = 101;
pub(crate) const VIEW: View = View {
    time: 0.0,
    rect: Rect { x: 0, y: 0, width: WIDTH as i32, height: HEIGHT as i32 },
    origin: Vec3::ZERO,
    axes: Mat3::IDENTITY,
    projection: Projection::Perspective { tan_half_fov: Vec2::ONE, near: 4.0, far: 1e5 },
    clip_plane: Plane::EVERYWHERE,
    mirrored: false,
    draws: Span { first: 0, count: 0 },
};

/// Triangles, each run with a material of its own.
#[derive(Default)]
pub(crate) struct Sketch {
    pub(crate) options: Options,
    pub(crate) vertices: Vec<Vertex>,
    indexes: Vec<u32>,
    surfaces: Vec<Span>,
    draws: Vec<Draw>,
    materials: Vec<Vec<Stage>>,
}

impl Sketch {
    pub(crate) fn add(&mut self, pass: Pass, stages: &[Stage], corners: impl IntoIterator<Item = Vertex>) {
        let (number, first) = (self.draws.len(), self.vertices.len());
        self.vertices.extend(corners);
        self.indexes.extend(first as u32..self.vertices.len() as u32);
        self.surfaces.push(Span::from(first..self.vertices.len()));
        self.materials.push(stages.to_vec());
        self.draws.push(Draw {
            material: MaterialId(number as u32),
            pass,
            mesh: MeshId::FRAME,
            instance: 0,
            time_offset: 0.0,
            depth_range: DepthRange::Full,
            surfaces: Span::from(number..number + 1),
        });
    }

    /// Every kind of stage and pass, over each other.
    pub(crate) fn random(seed: u64) -> Self {
        use BlendFactor::*;
        let (mut sketch, mut rng) = (Self::default(), Rng::with_seed(seed));
        for _ in 0..12 {
            let stage = |rng: &mut Rng| Stage {
                color: [ColorGen::Vertex, ColorGen::Constant(Vec3::new(1.0, 0.8, 0.6))][rng.usize(..2)],
                alpha: AlphaGen::Vertex,
                alpha_test: [AlphaTest::None, AlphaTest::None, AlphaTest::AtLeastHalf, AlphaTest::BelowHalf]
                    [rng.usize(..4)],
                blend: [
                    Blend::REPLACE,
                    Blend::ADD,
                    Blend::FILTER,
                    Blend::ALPHA,
                    Blend { source: OneMinusPictureColor, destination: StageColor },
                ][rng.usize(..5)],
                depth_write: rng.bool(),
                ..Stage::new(
                    [
                        Source::image(ImageId(0)),
                        Source::image(ImageId(1)),
                        Source::Lightmap,
                        Source::StyledLightmap { layers: 2 },
                    ][rng.usize(..4)],
                )
            };
            let vertex = |rng: &mut Rng| Vertex {
                position: Vec3::from_array([(); 3].map(|()| rng.f32())) * 200.0 - Vec3::new(20.0, 100.0, 100.0),
                texture: Vec2::new(rng.f32(), rng.f32()) * 8.0 - 4.0,
                lightmap: Vec2::new(rng.f32(), rng.f32()),
                color: rng.u32(..).to_le_bytes(),
                ..Vertex::default()
            };
            let stages: Vec<_> = (0..rng.usize(1..4)).map(|_| stage(&mut rng)).collect();
            let corners: Vec<_> = (0..9).map(|_| vertex(&mut rng)).collect();
            for pass in [Pass::FadedStages(0), [Pass::Light(0), Pass::Fog(0)][rng.usize(..2)]] {
                sketch.add(pass, &stages, corners.clone());
            }
        }
        sketch
    }

    /// Gives it two images of noise, the second clamped; two lightmap pages; and the materials.
    pub(crate) fn load(&self, soft: &mut Soft) {
        let mut rng = Rng::with_seed(1);
        let noise: Vec<Rgba> = (0..128 + 32 + 8 + 2 + 1).map(|_| rng.u32(..).to_le_bytes()).collect();
        soft.assets = Default::default();
        for wrap in [Wrap::Repeat, Wrap::Clamp] {
            soft.assets.add_image(&Image {
                size: StructSize::of::<Image>(),
                width: 16,
                height: 8,
                wrap,
                texels: noise[..].into(),
            });
        }
        let (texels, excess) = (noise[..128].into(), [0; 128][..].into());
        soft.assets.set_lightmaps(&Lightmaps {
            size: StructSize::of::<Lightmaps>(),
            side: 8,
            pages: 2,
            texels,
            excess,
        });
        for stages in &self.materials {
            let (size, stages) = (StructSize::of::<Material>(), stages[..].into());
            soft.assets.add_material(&Material {
                size,
                cull: Cull::None,
                polygon_offset: false,
                deforms: Few::default(),
                stages,
            });
        }
    }

    pub(crate) fn draw(&self, soft: &mut Soft, view: View) -> Vec<u32> {
        let mut pixels = vec![u32::MAX; (WIDTH * HEIGHT) as usize];
        self.load(soft);
        self.draw_into(soft, view, &mut pixels);
        pixels
    }

    pub(crate) fn draw_into(&self, soft: &mut Soft, view: View, pixels: &mut [u32]) {
        let views = [View { draws: Span::from(0..self.draws.len()), ..view }];
        let fogs = [Fog { color: Vec3::X, opaque_depth: 900.0, surface: Plane::EVERYWHERE }];
        let lights = [Light { origin: Vec3::X * 60.0, radius: 200.0, color: Vec3::ONE, additive: false }];
        let frame = Frame {
            size: StructSize::of::<Frame>(),
            width: WIDTH,
            height: HEIGHT,
            views: views[..].into(),
            draws: self.draws[..].into(),
            surfaces: self.surfaces[..].into(),
            instances: [Instance::WORLD][..].into(),
            fogs: fogs[..].into(),
            lights: lights[..].into(),
            vertices: self.vertices[..].into(),
            indexes: self.indexes[..].into(),
            light_styles: [0.7][..].into(),
            options: &self.options,
            world_views: 1,
            films: [][..].into(),
            film_texels: [][..].into(),
            tally: &Cell::default(),
        };
        soft.paint(&frame, pixels);
    }
}
