//! What modules ask to have drawn.

use glam::Vec3;

use crate::limits::{AREA_MASK_BYTES, MAX_BIG_STRING, MAX_STRING};
use crate::macros::{flags, layout, open_enum};
use crate::{Bool, ModelId, ShaderId, SkinId};

open_enum! {
    /// What a [`RefEntity`] is drawn as.
    RefEntityKind {
        MODEL = 0,
        POLY = 1,
        SPRITE = 2,
        BEAM = 3,
        RAIL_CORE = 4,
        RAIL_RINGS = 5,
        LIGHTNING = 6,
        PORTAL_SURFACE = 7,
    }
}

flags! {
    /// How a [`RefEntity`] is drawn. `THIRD_PERSON` shows only in mirrors and portals, and `FIRST_PERSON` never does.
    RenderFlags {
        MIN_LIGHT = 0x1,
        THIRD_PERSON = 0x2,
        FIRST_PERSON = 0x4,
        DEPTH_HACK = 0x8,
        CROSSHAIR = 0x10,
        NO_SHADOW = 0x40,
        LIGHTING_ORIGIN = 0x80,
        SHADOW_PLANE = 0x100,
        WRAP_FRAMES = 0x200,
    }
}

layout! {
    /// One thing in a scene.
    #[doc(alias = "refEntity_t")]
    RefEntity (140 bytes) {
        /// What it is drawn as.
        kind: RefEntityKind,
        /// How.
        flags: RenderFlags,
        /// Its model.
        model: ModelId,
        /// Where it is lit from, with [`RenderFlags::LIGHTING_ORIGIN`].
        lighting_origin: Vec3,
        /// Height of its shadow, with [`RenderFlags::SHADOW_PLANE`].
        shadow_plane: f32,
        /// Forward, left and up.
        axes: [Vec3; 3],
        /// Whether the axes carry a scale.
        scaled_axes: Bool,
        /// Its position; one end of a beam.
        origin: Vec3,
        /// The frame that it moves towards.
        frame: i32,
        /// A beam's other end; a portal's camera.
        old_origin: Vec3,
        /// The frame that it comes from.
        old_frame: i32,
        /// 0 shows `frame` and 1 `old_frame`.
        back_lerp: f32,
        /// Which of the model's own materials to use.
        skin_num: i32,
        /// Overrides the model's own materials.
        custom_skin: SkinId,
        /// Overrides the skin.
        custom_shader: ShaderId,
        /// The colour of `rgbGen entity`, and a sprite's vertex colour.
        color: [u8; 4],
        /// The rates of `tcMod entityTranslate`.
        shader_tex_coord: [f32; 2],
        /// Seconds taken from the scene's time for its materials.
        shader_time: f32,
        /// A sprite's radius.
        radius: f32,
        /// A sprite's rotation, in degrees.
        rotation: f32,
    }
}

flags! {
    /// How a [`RefDef`] is drawn.
    ViewFlags {
        NO_WORLD = 0x1,
        HYPERSPACE = 0x4,
    }
}

layout! {
    /// The camera of a scene, and its rectangle in window pixels from the top left.
    #[doc(alias = "refdef_t")]
    RefDef (368 bytes) {
        /// Left edge.
        x: i32,
        /// Top edge.
        y: i32,
        /// Width.
        width: i32,
        /// Height.
        height: i32,
        /// The whole horizontal angle, in degrees.
        fov_x: f32,
        /// The whole vertical angle, in degrees.
        fov_y: f32,
        /// The eye.
        origin: Vec3,
        /// Forward, left and up.
        axes: [Vec3; 3],
        /// The materials' time, in milliseconds.
        time: i32,
        /// How it is drawn.
        flags: ViewFlags,
        /// A set bit hides that area.
        area_mask: [u8; AREA_MASK_BYTES],
        /// Strings for text deforms.
        text: [[u8; 32]; 8],
    }
}

layout! {
    /// A corner of a polygon.
    PolyVert (24 bytes) {
        /// In the world.
        position: Vec3,
        /// In the texture.
        tex_coord: [f32; 2],
        /// Its vertex colour.
        color: [u8; 4],
    }
}

layout! {
    /// A place and a set of axes: a model's tag.
    Orientation (48 bytes) {
        /// The place.
        origin: Vec3,
        /// Forward, left and up.
        axes: [Vec3; 3],
    }
}

impl Orientation {
    /// No offset and no rotation.
    pub const IDENTITY: Self = Self { origin: Vec3::ZERO, axes: Vec3::AXES };
}

layout! {
    /// One piece of a mark: a run in the list of points.
    MarkFragment (8 bytes) {
        /// Index of its first point.
        first_point: i32,
        /// How many it has.
        point_count: i32,
    }
}

layout! {
    /// The renderer and the window.
    #[doc(alias = "glconfig_t")]
    GlConfig (11332 bytes) {
        /// The device.
        renderer: [u8; MAX_STRING],
        /// Its maker.
        vendor: [u8; MAX_STRING],
        /// Its driver.
        version: [u8; MAX_STRING],
        /// Its extensions.
        extensions: [u8; MAX_BIG_STRING],
        /// Longest side of a texture.
        max_texture_size: i32,
        /// Texture units.
        texture_units: i32,
        /// Bits of colour.
        color_bits: i32,
        /// Bits of depth.
        depth_bits: i32,
        /// Bits of stencil.
        stencil_bits: i32,
        /// Always 0.
        driver_type: i32,
        /// Always 0.
        hardware_type: i32,
        /// Whether there is a hardware gamma ramp.
        supports_gamma: Bool,
        /// Kind of texture compression.
        texture_compression: i32,
        /// Whether two textures can be added in one pass.
        texture_env_add: Bool,
        /// The window's width in pixels.
        width: i32,
        /// Its height.
        height: i32,
        /// Width over height.
        aspect: f32,
        /// Refresh rate, or 0.
        display_frequency: i32,
        /// Whether the window fills the screen.
        fullscreen: Bool,
        /// Whether each eye is drawn.
        stereo: Bool,
        /// Whether drawing has a thread of its own.
        threaded: Bool,
    }
}
