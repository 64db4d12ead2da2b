//! What the player asks of a picture, and what a renderer tells of its work.

use glam::Vec3;

use crate::StructSize;

/// The player's settings. A renderer may ignore any of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Options {
    /// Of this struct.
    pub size: StructSize,
    /// Each channel of the finished picture is raised to the inverse of this.
    pub gamma: f32,
    /// Multiplies the images of perspective views, which then clamp.
    pub intensity: f32,
    /// Multiplies lightmaps and the colours of static meshes, once their excess is restored.
    pub light_scale: f32,
    /// The most by which light may multiply an image. Above 1 is overbright.
    pub light_ceiling: f32,
    /// The size at which the world's views are drawn, as a share of the picture's.
    pub render_scale: f32,
    /// Samples in each pixel of the world's views; 1 is no multisampling.
    pub samples: u32,
    /// The most samples of an image along a slanted pixel; 1 is plain trilinear filtering.
    pub anisotropy: u32,
    /// Whether to outline every triangle of perspective views, hidden ones too.
    pub show_triangles: bool,
    /// Whether an image with mip levels shows its nearest texel, unfiltered.
    pub point_sampling: bool,
    /// Whether to dither the picture down to 256 colours.
    pub retro: bool,
    /// Whether to draw each stage in a pass of its own, to measure what collapsing them buys.
    pub separate_stages: bool,
    /// The frames a second to hold by lowering the render scale; 0 leaves that alone.
    pub target_rate: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            size: StructSize::of::<Self>(),
            gamma: 1.0,
            intensity: 1.0,
            light_scale: 1.0,
            light_ceiling: 1.0,
            render_scale: 1.0,
            samples: 1,
            anisotropy: 1,
            show_triangles: false,
            point_sampling: false,
            retro: false,
            separate_stages: false,
            target_rate: 0.0,
        }
    }
}

impl Options {
    /// Stored light with its excess restored, under the player's scale and ceiling. It keeps its hue.
    pub fn relit(&self, stored: Vec3, excess: u8) -> Vec3 {
        let light = stored * (1.0 + f32::from(excess) / 85.0) * self.light_scale;
        light * self.light_ceiling / light.max_element().max(self.light_ceiling)
    }
}

/// What a renderer did for one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Tally {
    /// Calls that draw.
    pub draws: u32,
    /// Triangles in them.
    pub triangles: u32,
    /// Changes of texture.
    pub binds: u32,
    /// All calls to its graphics interface.
    pub calls: u32,
}
