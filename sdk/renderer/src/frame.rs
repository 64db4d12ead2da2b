//! One picture, as data: views, each with a list of draws that is already culled and sorted.

use std::cell::Cell;

use glam::{Affine3A, DMat4, DVec4, Mat3, Mat4, Vec2, Vec3, Vec4};

use crate::{ImageId, List, MaterialId, MeshId, Options, Rgba, Slice, Span, StructSize, Tally, Vertex};

/// A picture. It starts black, and each view draws over what is there.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Frame<'a> {
    /// Of this struct.
    pub size: StructSize,
    /// In pixels; never 0.
    pub width: u32,
    /// In pixels; never 0.
    pub height: u32,
    /// To be drawn in order.
    pub views: List<'a, View>,
    /// A run for each view.
    pub draws: List<'a, Draw>,
    /// A run for each draw. Each is a span of its mesh's indexes.
    pub surfaces: Slice<'a, Span>,
    /// What draws are placed and lit by. The first is the world's.
    pub instances: List<'a, Instance>,
    /// The world's fogs.
    pub fogs: List<'a, Fog>,
    /// The dynamic lights of all views.
    pub lights: List<'a, Light>,
    /// The vertices of [`MeshId::FRAME`]: sprites, polygons, sky and 2D.
    pub vertices: Slice<'a, Vertex>,
    /// Its indexes.
    pub indexes: Slice<'a, u32>,
    /// The brightness of each of 256 light styles, 1 being the lightmap as stored.
    pub light_styles: Slice<'a, f32>,
    /// The player's settings.
    pub options: &'a Options,
    /// How many of the first views show the world. Render scale and multisampling apply to these alone.
    pub world_views: u32,
    /// The images that films are playing in, of those that this frame shows.
    pub films: List<'a, Film>,
    /// A run for each film.
    pub film_texels: Slice<'a, Rgba>,
    /// For the renderer to fill in, if it counts its work.
    pub tally: &'a Cell<Tally>,
}

/// New texels for an image that has one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Film {
    /// Its size stays the same.
    pub image: ImageId,
    /// Which of the film's pictures this is. The texels change only when this does.
    pub picture: u32,
    /// Of [`Frame::film_texels`], top row first.
    pub texels: Span,
}

/// A camera and what it sees. Each perspective view starts by clearing depth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct View {
    /// The materials' time, in seconds.
    pub time: f64,
    /// The part of the picture that it covers. It may reach beyond the picture's edges.
    pub rect: Rect,
    /// The eye.
    pub origin: Vec3,
    /// Forward, left and up, as columns.
    pub axes: Mat3,
    /// How space maps to the rectangle.
    pub projection: Projection,
    /// Only what lies on or in front of it is drawn. It is [`Plane::EVERYWHERE`] except behind a portal.
    pub clip_plane: Plane,
    /// Whether the axes are a mirror image, so that front faces are counter-clockwise.
    pub mirrored: bool,
    /// Of [`Frame::draws`], to be drawn in order.
    pub draws: Span,
}

/// Pixels, from the picture's top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[expect(missing_docs, reason = "a rectangle")]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// How a view maps space to its rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, u32)]
pub enum Projection {
    /// x and y are pixels from the rectangle's top left corner. Depth is neither tested nor written.
    Flat,
    /// Through the eye.
    Perspective {
        /// The tangents of half the horizontal and vertical angles.
        tan_half_fov: Vec2,
        /// The least depth that is drawn.
        near: f32,
        /// The greatest.
        far: f32,
    },
}

impl View {
    /// From the world to OpenGL's clip space: x to the right, y up, z away, each from −w to w.
    pub fn to_clip(&self) -> Mat4 {
        let rows = match self.projection {
            Projection::Flat => [
                Vec4::new(2.0 / self.rect.width as f32, 0.0, 0.0, -1.0),
                Vec4::new(0.0, -2.0 / self.rect.height as f32, 0.0, 1.0),
                Vec4::ZERO,
                Vec4::W,
            ],
            Projection::Perspective { tan_half_fov, near, far } => {
                let along = |axis: Vec3| axis.extend(-axis.dot(self.origin));
                let depth = along(self.axes.x_axis);
                [
                    along(self.axes.y_axis) / -tan_half_fov.x,
                    along(self.axes.z_axis) / tan_half_fov.y,
                    (depth * (far + near) - Vec4::W * (2.0 * far * near)) / (far - near),
                    depth,
                ]
            }
        };
        Mat4::from_cols(rows[0], rows[1], rows[2], rows[3]).transpose()
    }

    /// From the world to x and y in the picture's pixels, each times the depth, and then the depth, which is 1 if flat.
    pub fn to_screen(&self) -> DMat4 {
        let [x, y, width, height] = [self.rect.x, self.rect.y, self.rect.width, self.rect.height].map(f64::from);
        let center = DVec4::new(x + width / 2.0, y + height / 2.0, 1.0, 0.0);
        DMat4::from_cols(DVec4::X * width / 2.0, DVec4::Y * height / -2.0, DVec4::ZERO, center)
            * self.to_clip().as_dmat4()
    }
}

/// The points p with `normal · p = distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Plane {
    /// Points to the front.
    pub normal: Vec3,
    /// From the origin, along the normal.
    pub distance: f32,
}

impl Plane {
    /// Every point is one unit in front of this one.
    pub const EVERYWHERE: Self = Self { normal: Vec3::ZERO, distance: -1.0 };

    /// The plane through `point`.
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, distance: normal.dot(point) }
    }

    /// How far `point` is in front of it.
    pub fn height(self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.distance
    }
}

/// Surfaces of one mesh that share all their state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Draw {
    /// Its deforms, culling and offset apply to every pass.
    pub material: MaterialId,
    /// What to paint.
    pub pass: Pass,
    /// Whose vertices and indexes to use.
    pub mesh: MeshId,
    /// Of [`Frame::instances`].
    pub instance: u32,
    /// Seconds to take from the view's time.
    pub time_offset: f32,
    /// The part of the depth buffer's range to use.
    pub depth_range: DepthRange,
    /// Of [`Frame::surfaces`].
    pub surfaces: Span,
}

/// What a [`Draw`] paints. Only stages write depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, u32)]
pub enum Pass {
    /// The material's stages.
    Stages,
    /// The same, each [faded](crate::FogFade) by this one of [`Frame::fogs`].
    FadedStages(u32),
    /// This one of [`Frame::lights`], where depth is equal.
    Light(u32),
    /// This fog's colour, mixed in by its density, where depth is equal.
    Fog(u32),
    /// The same where depth is less or equal.
    FogVolume(u32),
}

impl Pass {
    /// Whether it paints the material's own stages, and not light or fog over them.
    #[inline]
    pub fn paints_stages(self) -> bool {
        matches!(self, Self::Stages | Self::FadedStages(_))
    }
}

/// The part of the depth buffer's range that a [`Draw`] uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum DepthRange {
    /// All of it.
    Full,
    /// The near end, so that a weapon in hand stays out of walls.
    Near,
    /// The far limit, for sky.
    Far,
}

impl DepthRange {
    /// What the near and far planes map to, from 0 to 1.
    pub fn limits(self) -> [f32; 2] {
        match self {
            Self::Full => [0.0, 1.0],
            Self::Near => [0.0, 0.3],
            Self::Far => [1.0, 1.0],
        }
    }
}

/// Where a mesh stands, and how it is posed, coloured and lit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Instance {
    /// In the world.
    pub origin: Vec3,
    /// Forward, left and up, as columns. They may carry a scale.
    pub axes: Mat3,
    /// Two poses of an animated mesh.
    pub poses: [u32; 2],
    /// From 0 for the first pose to 1 for the second.
    pub pose_mix: f32,
    /// For stages that ask for it.
    pub color: Rgba,
    /// For [`TcMod::InstanceScroll`](crate::TcMod::InstanceScroll).
    pub scroll: Vec2,
    /// Light from all around, 1 being full.
    pub ambient: Vec3,
    /// Light from one direction.
    pub directed: Vec3,
    /// Towards that light, in the instance's own space.
    pub light_direction: Vec3,
}

impl Instance {
    /// The world's own: it stands at the origin, and has no colour or light.
    pub const WORLD: Self = Self {
        origin: Vec3::ZERO,
        axes: Mat3::IDENTITY,
        poses: [0; 2],
        pose_mix: 0.0,
        color: [0; 4],
        scroll: Vec2::ZERO,
        ambient: Vec3::ZERO,
        directed: Vec3::ZERO,
        light_direction: Vec3::ZERO,
    };

    /// From its own space to the world.
    pub fn to_world(&self) -> Affine3A {
        Affine3A::from_mat3_translation(self.axes, self.origin)
    }

    /// A direction in the world, in its own space.
    pub fn local_vector(&self, vector: Vec3) -> Vec3 {
        let along = |axis: Vec3| axis.dot(vector) / axis.length_squared().max(f32::MIN_POSITIVE);
        Vec3::new(along(self.axes.x_axis), along(self.axes.y_axis), along(self.axes.z_axis))
    }

    /// A point in the world, in its own space.
    pub fn local_point(&self, point: Vec3) -> Vec3 {
        self.local_vector(point - self.origin)
    }

    /// A plane in the world, for points in its own space. Heights stay in the world's units.
    pub fn local_plane(&self, plane: Plane) -> Plane {
        Plane { normal: self.axes.transpose() * plane.normal, distance: -plane.height(self.origin) }
    }
}

/// A volume of fog.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Fog {
    /// Red, green and blue.
    pub color: Vec3,
    /// How much of it hides what lies behind; at least 1.
    pub opaque_depth: f32,
    /// The fog lies in front of this plane.
    pub surface: Plane,
}

/// A dynamic light on the map's surfaces. Models get theirs through their [`Instance`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Light {
    /// In the world.
    pub origin: Vec3,
    /// It reaches this far up and down, and half as far sideways.
    pub radius: f32,
    /// Red, green and blue.
    pub color: Vec3,
    /// Whether it blends as [`Blend::ADD`](crate::Blend::ADD) instead of [`Blend::BRIGHTEN`](crate::Blend::BRIGHTEN).
    pub additive: bool,
}
