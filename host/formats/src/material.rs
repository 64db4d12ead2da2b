//! Material scripts, which Quake III calls shaders.
//!
//! A [`Library`] indexes the definitions of every script file; a definition is parsed into a [`Script`] only when it
//! is asked for, so a bad one costs only itself.

mod body;
mod library;
mod stage;
mod words;

use glam::Vec3;
use temblor_renderer::{Cull, Deform, Few, Stage, Wrap};
use temblor_text::BString;

pub use library::{Library, lookup_name};

/// One definition, with its defaults filled in.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// Those that were complete before `fault`, if there is one.
    pub stages: Vec<ScriptStage>,
    /// Which triangles to leave out.
    pub cull: Cull,
    /// Whether it is pulled towards the eye.
    pub polygon_offset: bool,
    /// Those that move single vertices.
    pub deforms: Few<Deform, 3>,
    /// The deform that needs more than one vertex and the time.
    pub reshape: Option<Reshape>,
    /// When it is drawn: lower first.
    pub sort: f32,
    /// Makes its surfaces windows on a sky.
    pub sky: Option<Sky>,
    /// What a fog volume of this material is like.
    pub fog: Option<FogLook>,
    /// What its `surfaceparm` lines say.
    pub surface: SurfaceParms,
    /// How far away it still shows a portal's view.
    pub portal_range: f32,
    /// Its time stops here, in seconds.
    pub time_limit: Option<f32>,
    /// Towards the sun, which lights models where there is no light grid.
    pub sun: Option<Vec3>,
    /// The material that a brush entity shows instead while its frame is not 0. Only Quake's maps have one.
    pub alternate: Option<BString>,
    /// Why it fails, if it does.
    pub fault: Option<ScriptError>,
}

/// The named places in the order of drawing.
pub mod sort {
    /// Mirrors and portals.
    pub const PORTAL: f32 = 1.0;
    /// Skies.
    pub const SKY: f32 = 2.0;
    /// Whatever does not blend. Dynamic lights and fog are painted over materials up to here.
    pub const OPAQUE: f32 = 3.0;
    /// Marks, and other things with a polygon offset.
    pub const DECAL: f32 = 4.0;
    /// Blended, but writing depth.
    pub const SEE_THROUGH: f32 = 5.0;
    /// The faces of fog volumes.
    pub const FOG: f32 = 7.0;
    /// Whatever else blends.
    pub const BLENDED: f32 = 9.0;
}

/// A stage whose images are still names.
#[derive(Clone, Debug)]
pub struct ScriptStage {
    /// Its texture. With none, neither this stage nor any later one is drawn.
    pub map: Option<Map>,
    /// The rest. Its `source` is for the caller to fill in.
    pub stage: Stage,
}

/// The texture of a [`ScriptStage`].
#[derive(Clone, Debug, PartialEq)]
pub enum Map {
    /// Plain white.
    White,
    /// The surface's lightmap.
    Lightmap,
    /// A film, by its path.
    Film(BString),
    /// Image files.
    Images {
        /// At least one.
        names: Vec<BString>,
        /// Changes in a second.
        rate: f32,
        /// What lies beyond their edges.
        wrap: Wrap,
        /// Whether they get mip levels.
        mipmaps: bool,
    },
}

/// A deform that makes new geometry for each view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reshape {
    /// Each quad becomes a square that faces the view.
    Sprite,
    /// Each quad turns about its long axis.
    AxialSprite,
    /// A quad becomes this one of the view's eight strings.
    Text(usize),
    /// A model is flattened onto its shadow plane, along its light.
    Shadow,
}

/// A sky. The script's stages are its clouds.
#[derive(Clone, Debug, PartialEq)]
pub struct Sky {
    /// How the names of six images begin. They end in `rt`, `lf`, `bk`, `ft`, `up` and `dn`.
    pub far_box: Option<BString>,
    /// What the stages lie on.
    pub clouds: Clouds,
    /// The axis that it turns about, times the degrees in a second.
    pub spin: Vec3,
}

/// The shape of a sky's clouds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clouds {
    /// A shell at this height around a planet, as in Quake III.
    Shell(f32),
    /// A flattened ball around the eye, as in Quake.
    Dome,
}

/// The inside of a fog volume.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FogLook {
    /// Red, green and blue.
    pub color: Vec3,
    /// How much of it hides what lies behind.
    pub opaque_depth: f32,
}

/// The `surfaceparm` words that matter after a map is compiled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SurfaceParms {
    /// `fog`: it is the face of a fog volume.
    pub fog: bool,
    /// `nodraw`: it is for a map's compiler, and needs no stages.
    pub no_draw: bool,
    /// `nodlight` or `sky`.
    pub no_lights: bool,
    /// `nomarks`, `noimpact` or `fog`.
    pub no_marks: bool,
}

/// What is wrong with a definition.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct ScriptError {
    /// In its file, from 1.
    pub line: usize,
    /// In words.
    pub problem: String,
}
