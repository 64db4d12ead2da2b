//! How a surface looks: a Quake III shader script with its names resolved and its defaults filled in.

use glam::{Vec2, Vec3};

use crate::{Few, ImageId, List, StructSize, Wave};

/// Deforms, then stages that are blended into the picture in turn. The picture clamps after every stage.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Material<'a> {
    /// Of this struct.
    pub size: StructSize,
    /// Which triangles to leave out.
    pub cull: Cull,
    /// Whether it is pulled towards the eye, to win over the surface that it lies on.
    pub polygon_offset: bool,
    /// Applied to each vertex, in order.
    pub deforms: Few<Deform, 3>,
    /// At most eight; none for a surface that only shows fog.
    pub stages: List<'a, Stage>,
}

/// Which triangles to leave out. Front faces are clockwise, except in a mirrored view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub enum Cull {
    /// Those that face away.
    #[default]
    Back,
    /// Those that face the eye.
    Front,
    /// Neither.
    None,
}

/// A movement of vertices. Deforms that need whole quads, such as autosprites, are done by the host.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, u32)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Deform {
    /// Along the normal by `wave`, whose phase gains `spread · (x + y + z)`.
    Wave { spread: f32, wave: Wave },
    /// By `direction · wave`.
    Move { direction: Vec3, wave: Wave },
    /// Along the normal by `height · sin(s · width + time · speed)`, s being the first texture coordinate.
    Bulge { width: f32, height: f32, speed: f32 },
    /// Shakes the normal with [`noise`](crate::noise).
    Normal { amplitude: f32, frequency: f32 },
}

impl Default for Deform {
    fn default() -> Self {
        Self::Move { direction: Vec3::ZERO, wave: Wave::default() }
    }
}

/// One layer of a material: a texture times a colour. Coordinates and colours are found per vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Stage {
    /// The texture.
    pub source: Source,
    /// Where its coordinates start.
    pub tc_gen: TcGen,
    /// How they then change, in order.
    pub tc_mods: Few<TcMod, 4>,
    /// The colour's red, green and blue.
    pub color: ColorGen,
    /// Its alpha.
    pub alpha: AlphaGen,
    /// What fades out of the colour in fog.
    pub fog_fade: FogFade,
    /// Which pixels to keep.
    pub alpha_test: AlphaTest,
    /// How they meet the picture.
    pub blend: Blend,
    /// Which depths to keep.
    pub depth_test: DepthTest,
    /// Whether it writes depth.
    pub depth_write: bool,
}

impl Stage {
    /// An opaque stage that shows `source` as it is.
    pub fn new(source: Source) -> Self {
        let is_lightmap = matches!(source, Source::Lightmap | Source::StyledLightmap { .. });
        Self {
            source,
            tc_gen: if is_lightmap { TcGen::Lightmap } else { TcGen::Base },
            tc_mods: Few::default(),
            color: ColorGen::Constant(Vec3::ONE),
            alpha: AlphaGen::Constant(1.0),
            fog_fade: FogFade::None,
            alpha_test: AlphaTest::None,
            blend: Blend::REPLACE,
            depth_test: DepthTest::LessOrEqual,
            depth_write: true,
        }
    }
}

/// The texture of a stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, u32)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Source {
    /// Opaque white.
    White,
    /// One of `images`, of which there is at least one, changing `rate` times a second.
    Images { images: Few<ImageId, 16>, rate: f32 },
    /// The vertices' lightmap page.
    Lightmap,
    /// The sum of `layers` pages, from 1 to 4, each times the frame's value for the vertices' style of that layer.
    StyledLightmap { layers: u32 },
}

impl Source {
    /// A single image.
    pub fn image(image: ImageId) -> Self {
        Self::Images { images: Few::from_iter([image]), rate: 0.0 }
    }
}

/// Where a stage's texture coordinates start.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, u32)]
pub enum TcGen {
    /// The vertex's own.
    Base,
    /// Its lightmap coordinates.
    Lightmap,
    /// From the reflection of the direction to the eye.
    Environment,
    /// The position's dot products with two vectors.
    Vector([Vec3; 2]),
}

/// A change to texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, u32)]
pub enum TcMod {
    /// A fixed affine map: what the first and second coordinates each become, then an offset.
    Transform([Vec2; 3]),
    /// Moves this far in a second.
    Scroll(Vec2),
    /// Scrolls at the instance's rates.
    #[default]
    InstanceScroll,
    /// Turns about the image's centre by this many degrees a second.
    Rotate(f32),
    /// Grows about the image's centre.
    Stretch(Wave),
    /// Ripples by position, with the wave's amplitude, phase and frequency.
    Turbulence(Wave),
    /// Ripples as Quake's liquids do: each coordinate sways with the position across it.
    Warp {
        /// How far.
        amplitude: f32,
        /// Units from one crest to the next.
        length: f32,
        /// Cycles in a second.
        frequency: f32,
    },
}

/// The red, green and blue of a stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, u32)]
pub enum ColorGen {
    /// These.
    Constant(Vec3),
    /// A grey.
    Wave(Wave),
    /// The instance's.
    Instance,
    /// Their complement.
    OneMinusInstance,
    /// The vertex's.
    Vertex,
    /// Their complement.
    OneMinusVertex,
    /// The instance's light on the vertex.
    Diffuse,
}

/// The alpha of a stage.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, u32)]
pub enum AlphaGen {
    /// This.
    Constant(f32),
    /// A wave.
    Wave(Wave),
    /// The instance's.
    Instance,
    /// Its complement.
    OneMinusInstance,
    /// The vertex's.
    Vertex,
    /// Its complement.
    OneMinusVertex,
    /// A highlight from [`SPECULAR_LIGHT`](crate::SPECULAR_LIGHT).
    Specular,
    /// The distance to the eye, as a share of this range.
    Portal(f32),
}

/// The channels of a stage's colour that are multiplied by one minus the fog's density.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(missing_docs, reason = "the names are the channels")]
pub enum FogFade {
    None,
    Color,
    Alpha,
    Both,
}

/// Which pixels of a stage are kept, by their alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(missing_docs, reason = "the names are the tests")]
pub enum AlphaTest {
    None,
    AboveZero,
    BelowHalf,
    AtLeastHalf,
}

/// Which pixels of a stage are kept, by their depth against the picture's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(missing_docs, reason = "the names are the tests")]
pub enum DepthTest {
    LessOrEqual,
    Equal,
    Always,
}

/// The new picture is `stage · source + picture · destination`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Blend {
    /// The stage's factor.
    pub source: BlendFactor,
    /// The picture's factor.
    pub destination: BlendFactor,
}

impl Blend {
    /// No blending.
    pub const REPLACE: Self = Self { source: BlendFactor::One, destination: BlendFactor::Zero };
    /// The sum.
    pub const ADD: Self = Self { source: BlendFactor::One, destination: BlendFactor::One };
    /// The product.
    pub const FILTER: Self = Self { source: BlendFactor::PictureColor, destination: BlendFactor::Zero };
    /// Twice the product, so that a stage of one half changes nothing.
    pub const FILTER_TWICE: Self = Self { source: BlendFactor::PictureColor, destination: BlendFactor::StageColor };
    /// The picture as it is, for a stage that only writes depth.
    pub const KEEP: Self = Self { source: BlendFactor::Zero, destination: BlendFactor::One };
    /// A mix by the stage's alpha.
    pub const ALPHA: Self = Self { source: BlendFactor::StageAlpha, destination: BlendFactor::OneMinusStageAlpha };
    /// The picture times one plus the stage.
    pub const BRIGHTEN: Self = Self { source: BlendFactor::PictureColor, destination: BlendFactor::One };
}

/// One factor of a [`Blend`]. The picture has no alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[expect(missing_docs, reason = "the names are the factors")]
pub enum BlendFactor {
    Zero,
    One,
    StageColor,
    OneMinusStageColor,
    StageAlpha,
    OneMinusStageAlpha,
    PictureColor,
    OneMinusPictureColor,
}
