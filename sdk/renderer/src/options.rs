//! What the player asks of a picture, and what a renderer tells of its work.

/// The player's settings. A renderer may ignore any of them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Options {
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
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gamma: 1.0,
            intensity: 1.0,
            light_scale: 1.0,
            light_ceiling: 1.0,
            render_scale: 1.0,
            samples: 1,
            anisotropy: 1,
            show_triangles: false,
        }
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
