//! Maps. Quake III's IBSP version 46 is read as it is, and the older games' maps are converted to the same.

pub(crate) mod limits;
pub(crate) mod lump;
mod parse;

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, Vec3};
use temblor_abi::{Contents, SurfaceFlags};
use temblor_renderer::Few;
use temblor_text::BString;

use crate::Embedded;

pub use lump::{BspError, Lump};

/// The side of a Quake III map's lightmap pages, in texels.
pub const LIGHTMAP_SIZE: usize = 128;
/// Every area number is below this, so that a view's mask of 32 bytes can name it.
pub const MAX_AREAS: usize = 256;
/// No leaf lies deeper in the tree than this, so that a walk may recurse.
pub const MAX_TREE_DEPTH: usize = 1024;
/// The most control points along one side of a patch.
pub const MAX_PATCH_SIDE: usize = 31;

/// A map. Every index and range is within the list that it names, and every position and plane is finite.
#[derive(Clone, Debug, Default)]
pub struct Bsp {
    /// Whose map it is, for people to read.
    pub game: Game,
    /// The [block checksum](crate::block_checksum) of the whole file.
    pub checksum: i32,
    /// The entity text, without its NUL.
    pub entities: BString,
    /// The names and flags of surfaces, brushes and brush sides.
    pub shaders: Vec<Shader>,
    /// The planes of nodes and brush sides.
    pub planes: Vec<Plane>,
    /// The world's tree. Node 0 is its root; no node has two parents.
    pub nodes: Vec<Node>,
    /// The convex cells at the ends of the tree.
    pub leafs: Vec<Leaf>,
    /// Indexes into `surfaces`, in a run for each leaf.
    pub leaf_surfaces: Vec<usize>,
    /// Indexes into `brushes`, in a run for each leaf.
    pub leaf_brushes: Vec<usize>,
    /// The world, then the entity models `*1`, `*2`, …
    pub models: Vec<Model>,
    /// Convex solids.
    pub brushes: Vec<Brush>,
    /// A run for each brush.
    pub brush_sides: Vec<BrushSide>,
    /// A run for each surface.
    pub vertices: Vec<Vertex>,
    /// Clockwise triangles. Each counts from the first vertex of the surface that uses it.
    pub indexes: Vec<u32>,
    /// Volumes of fog.
    pub fogs: Vec<Fog>,
    /// What is drawn.
    pub surfaces: Vec<Surface>,
    /// Square pages of RGB texels.
    pub lightmaps: Vec<Box<[[u8; 3]]>>,
    /// Their side.
    pub lightmap_side: usize,
    /// What their texels are to be multiplied by, from 1 to 4.
    pub lightmap_scale: u8,
    /// For each light style, its strength in each tenth of a second, over and over. Any other style stays at 1.
    pub light_styles: Vec<Vec<f32>>,
    /// Light samples on a grid over the world's bounds. Their number is not checked against the grid's size.
    pub light_grid: Vec<LightSample>,
    /// Which clusters see which. Without it, everything is visible.
    pub visibility: Option<Visibility>,
    /// The nodes of the models' hulls. They may share children, but have no cycle and no more than [`MAX_TREE_DEPTH`] levels.
    pub clip_nodes: Vec<ClipNode>,
    /// What the names of its shaders may lead to.
    pub embedded: Embedded,
    /// How many entities of each class a conversion has left out.
    pub left_out: BTreeMap<BString, usize>,
}

impl Bsp {
    /// One line that tells which entities were left out, if any were.
    pub fn summary_of_left_out(&self) -> Option<String> {
        const NAMED: usize = 4;
        let mut classes: Vec<_> = self.left_out.iter().collect();
        classes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut counts: Vec<_> = classes.iter().take(NAMED).map(|(class, count)| format!("{count} {class}")).collect();
        counts.extend(
            (classes.len() > NAMED)
                .then(|| format!("{} more", classes[NAMED..].iter().map(|(_, count)| *count).sum::<usize>())),
        );
        (!counts.is_empty()).then(|| format!("left out of this {} map: {}", self.game, counts.join(", ")))
    }
}

/// The games whose maps are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Game {
    /// Version 29, and BSP2.
    Quake,
    /// IBSP version 38.
    Quake2,
    /// IBSP version 46.
    #[default]
    Quake3,
}

impl std::fmt::Display for Game {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(["Quake", "Quake II", "Quake III"][*self as usize])
    }
}

/// A split of a hull: of a model's space, with its solids grown by one size of box so that the box is traced as a point.
#[derive(Clone, Copy, Debug)]
pub struct ClipNode {
    /// Index into [`Bsp::planes`].
    pub plane: usize,
    /// What lies on or in front of the plane, and what behind.
    pub children: [Clip; 2],
}

/// One side of a [`ClipNode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clip {
    /// Index into [`Bsp::clip_nodes`].
    Node(usize),
    /// Space with these contents, or none.
    Filled(Contents),
    /// Solid, and it swallows what hits it.
    Sky,
}

/// A material's name, with the flags that the map compiler took from its script.
#[derive(Clone, Debug)]
pub struct Shader {
    /// As stored, in any case.
    pub name: BString,
    /// The flags of a side or patch that uses it.
    pub surface_flags: SurfaceFlags,
    /// The contents of a brush or patch that uses it.
    pub contents: Contents,
}

/// The points p with `normal · p = distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// Points to the front.
    pub normal: Vec3,
    /// From the origin, along the normal.
    pub distance: f32,
}

/// A split of space by a plane.
#[derive(Clone, Debug)]
pub struct Node {
    /// Index into [`Bsp::planes`].
    pub plane: usize,
    /// What lies in front of the plane, and what behind.
    pub children: [Child; 2],
    /// The low corner of the box around it.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
}

/// One side of a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    /// Index into [`Bsp::nodes`].
    Node(usize),
    /// Index into [`Bsp::leafs`].
    Leaf(usize),
}

/// A convex cell of the world.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// Its row and column in [`Visibility`]; none inside a wall.
    pub cluster: Option<usize>,
    /// The region between area portals that holds it. A few leafs have a cluster but no area.
    pub area: Option<usize>,
    /// The low corner of the box around it.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// Range of [`Bsp::leaf_surfaces`].
    pub surfaces: Range<usize>,
    /// Range of [`Bsp::leaf_brushes`].
    pub brushes: Range<usize>,
}

/// The world, or the geometry of one entity.
#[derive(Clone, Debug)]
pub struct Model {
    /// The low corner of the box around it.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// Range of [`Bsp::surfaces`].
    pub surfaces: Range<usize>,
    /// Range of [`Bsp::brushes`].
    pub brushes: Range<usize>,
    /// What a Quake map has instead: the roots of its hulls for a point, a player and a large monster.
    pub hulls: Option<[Clip; 3]>,
}

/// A convex solid.
#[derive(Clone, Debug)]
pub struct Brush {
    /// Range of [`Bsp::brush_sides`]: six or more. The first six face −x, +x, −y, +y, −z, +z and give its bounds.
    pub sides: Range<usize>,
    /// Index into [`Bsp::shaders`], for its contents.
    pub shader: usize,
}

/// One face of a [`Brush`].
#[derive(Clone, Copy, Debug)]
pub struct BrushSide {
    /// Index into [`Bsp::planes`]. It faces out.
    pub plane: usize,
    /// Index into [`Bsp::shaders`], for its surface flags.
    pub shader: usize,
}

/// A corner of a triangle, or a control point of a patch. Coordinates stored as NaN or infinity read as zero.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// In the space of its model.
    pub position: Vec3,
    /// In the material's images.
    pub texture: Vec2,
    /// In the surface's lightmap page.
    pub lightmap: Vec2,
    /// Meaningful only in a triangle soup.
    pub normal: Vec3,
    /// RGBA.
    pub color: [u8; 4],
}

/// A brush filled with fog.
#[derive(Clone, Debug)]
pub struct Fog {
    /// The material that gives its colour and depth.
    pub shader: BString,
    /// Index into [`Bsp::brushes`].
    pub brush: usize,
    /// Index into [`Bsp::brush_sides`] of the side that is the fog's surface.
    pub visible_side: Option<usize>,
}

/// A piece of drawn geometry with one material.
#[derive(Clone, Debug)]
pub struct Surface {
    /// Index into [`Bsp::shaders`].
    pub shader: usize,
    /// Index into [`Bsp::fogs`] of the fog that it stands in.
    pub fog: Option<usize>,
    /// Where its light comes from.
    pub lighting: Lighting,
    /// Range of [`Bsp::vertices`].
    pub vertices: Range<usize>,
    /// Range of [`Bsp::indexes`]: whole triangles, and none for a patch or flare. Surfaces may share a range.
    pub indexes: Range<usize>,
    /// What the vertices mean.
    pub shape: Shape,
}

/// The kinds of [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Triangles in one plane.
    Planar {
        /// Replaces the vertices' normals. Some compilers leave it zero.
        normal: Vec3,
    },
    /// Biquadratic Bézier patches. The vertices are the control points, row by row.
    Patch {
        /// Odd, from 3 to 31.
        width: usize,
        /// Odd, from 3 to 31.
        height: usize,
    },
    /// Triangles with a normal at each vertex.
    Soup,
    /// A glare around a light. It has no vertices.
    Flare {
        /// Where the light is.
        origin: Vec3,
        /// RGB, 0 to 1.
        color: Vec3,
        /// Where it shines.
        normal: Vec3,
    },
}

/// How a [`Surface`] is lit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lighting {
    /// By this page of [`Bsp::lightmaps`].
    Lightmap(usize),
    /// By a sum of layers, which lie at one place on pages that follow each other.
    Styled {
        /// The first layer's.
        page: usize,
        /// Each layer's place in [`Bsp::light_styles`]; at least one.
        styles: Few<u8, 4>,
    },
    /// By its vertices' colours.
    Vertex,
    /// At full brightness.
    White,
    /// By nothing that the map stores.
    None,
}

/// The light at one point of the grid.
#[derive(Clone, Copy, Debug)]
pub struct LightSample {
    /// RGB from all around; all zero inside a wall.
    pub ambient: [u8; 3],
    /// RGB from one direction.
    pub directed: [u8; 3],
    /// Polar angle and azimuth towards the light, in 256ths of a turn.
    pub direction: [u8; 2],
}

/// The potentially visible sets: a row of bits for each cluster.
#[derive(Clone, Debug)]
pub struct Visibility {
    clusters: usize,
    row_size: usize,
    rows: Vec<u8>,
}

impl Visibility {
    pub(crate) fn new(clusters: usize, rows: Vec<u8>) -> Self {
        Self { clusters, row_size: clusters.div_ceil(8), rows }
    }

    /// Every leaf's cluster is below this.
    pub fn clusters(&self) -> usize {
        self.clusters
    }

    /// What `cluster` sees: bit `b % 8` of byte `b / 8` for cluster `b`. Empty if there is no such cluster.
    pub fn row(&self, cluster: usize) -> &[u8] {
        if cluster < self.clusters { &self.rows[cluster * self.row_size..][..self.row_size] } else { &[] }
    }

    /// Whether anything in `to` may be visible from `from`. This is not symmetric.
    pub fn sees(&self, from: usize, to: usize) -> bool {
        self.row(from).get(to / 8).is_some_and(|byte| byte & (1 << (to % 8)) != 0)
    }
}
