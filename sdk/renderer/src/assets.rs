//! What a renderer is given once and keeps: images, lightmaps and meshes.
//!
//! Assets of each kind are numbered from 0 in the order in which they are added.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::{Slice, StructSize};

macro_rules! asset_ids {
    ($($name:ident for $asset:ident,)*) => {$(
        #[doc = concat!("The number of a [`", stringify!($asset), "`](crate::", stringify!($asset), ").")]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(pub u32);

        impl $name {
            /// The number, to index with.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
asset_ids! {
    ImageId for Image,
    MaterialId for Material,
    MeshId for Mesh,
}

impl MeshId {
    /// Not an asset: the vertices and indexes that come with each [`Frame`](crate::Frame).
    pub const FRAME: Self = Self(u32::MAX);
}

/// Red, green, blue and alpha. Colours are blended as stored: nothing is decoded from sRGB or encoded to it.
pub type Rgba = [u8; 4];

/// A texture. Filter it bilinearly, and between levels if it has several.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Image<'a> {
    /// Of this struct.
    pub size: StructSize,
    /// A power of two.
    pub width: u32,
    /// A power of two.
    pub height: u32,
    /// What lies beyond its edges.
    pub wrap: Wrap,
    /// The whole image alone, or followed by each halving down to one texel. The top row comes first.
    pub texels: Slice<'a, Rgba>,
}

impl Image<'_> {
    /// The width, height and texels of each level, largest first.
    pub fn levels(&self) -> impl Iterator<Item = (u32, u32, &[Rgba])> {
        let mut rest = &*self.texels;
        (0..u32::BITS).map_while(move |level| {
            let (width, height) = ((self.width >> level).max(1), (self.height >> level).max(1));
            Some((width, height, rest.split_off(..width as usize * height as usize)?))
        })
    }
}

/// What lies beyond the edges of an [`Image`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Wrap {
    /// More copies of it.
    Repeat,
    /// Its edge texels.
    Clamp,
}

/// The world's light, as square pages of one size. Filter them bilinearly and clamp them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Lightmaps<'a> {
    /// Of this struct.
    pub size: StructSize,
    /// The side of a page.
    pub side: u32,
    /// How many pages there are.
    pub pages: u32,
    /// One page after another.
    pub texels: Slice<'a, Rgba>,
    /// For each texel, how much light did not fit in it: the whole is `1 + excess / 85` times as bright.
    pub excess: Slice<'a, u8>,
}

impl Lightmaps<'_> {
    /// Each texel with its excess in place of alpha, which light does not have.
    pub fn texels_with_excess(&self) -> Vec<Rgba> {
        let texels = self.texels.iter().zip(&*self.excess);
        texels.map(|(&[red, green, blue, _], &excess)| [red, green, blue, excess]).collect()
    }
}

/// Static geometry: the whole world, or one model. A surface is a span of its indexes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Mesh<'a> {
    /// Of this struct.
    pub size: StructSize,
    /// The length of one step in a [`PoseVertex`].
    pub pose_scale: f32,
    /// Its vertices.
    pub vertices: Slice<'a, Vertex>,
    /// Triangles, clockwise from the front.
    pub indexes: Slice<'a, u32>,
    /// For an animated mesh, every vertex in pose 0, then in pose 1, … They replace the positions and normals.
    pub poses: Slice<'a, PoseVertex>,
    /// Empty, or for each vertex how much light did not fit in its colour, as for a lightmap's texel.
    pub excess: Slice<'a, u8>,
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the space of the [`Instance`](crate::Instance) that it is drawn with.
    pub position: Vec3,
    /// Of unit length, or zero.
    pub normal: Vec3,
    /// In an image, from its top left corner.
    pub texture: Vec2,
    /// In a lightmap page.
    pub lightmap: Vec2,
    /// Its colour.
    pub color: Rgba,
    /// The light style of each layer of a [styled lightmap](crate::Source::StyledLightmap).
    pub light_styles: [u8; 4],
    /// Its lightmap page. Further layers are at the same place on the pages that follow.
    pub lightmap_page: u32,
}

/// Where a vertex is in one pose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct PoseVertex {
    /// In steps of [`Mesh::pose_scale`].
    pub position: [i16; 3],
    /// The normal's polar angle and azimuth, in 256ths of a turn.
    pub normal: [u8; 2],
}

impl PoseVertex {
    /// The position in units.
    #[inline]
    pub fn position(self, pose_scale: f32) -> Vec3 {
        Vec3::from_array(self.position.map(f32::from)) * pose_scale
    }

    /// The unit vector that a polar angle and an azimuth stand for.
    #[inline]
    pub fn direction(angles: [u8; 2]) -> Vec3 {
        static TURNS: LazyLock<[Vec2; 256]> =
            LazyLock::new(|| std::array::from_fn(|angle| Vec2::from_angle(angle as f32 * TAU / 256.0)));
        let [polar, azimuth] = angles.map(|angle| TURNS[usize::from(angle)]);
        (azimuth * polar.y).extend(polar.x)
    }
}
