//! The records of each lump.

use glam::{Vec2, Vec3};
use temblor_abi::{Contents, SurfaceFlags};

use super::limits::{Budget, check_totals, check_tree};
use super::lump::{Fields, Lumps};
use super::*;
use crate::Neighbours;
use crate::legacy::{self, Purpose};
use crate::record::Record;

/// Each lump, with the size of its records.
const LUMPS: [(Lump, usize); 17] = [
    (Lump::Entities, 1),
    (Lump::Shaders, 72),
    (Lump::Planes, 16),
    (Lump::Nodes, 36),
    (Lump::Leafs, 48),
    (Lump::LeafSurfaces, 4),
    (Lump::LeafBrushes, 4),
    (Lump::Models, 40),
    (Lump::Brushes, 12),
    (Lump::BrushSides, 8),
    (Lump::Vertices, 44),
    (Lump::Indexes, 4),
    (Lump::Fogs, 72),
    (Lump::Surfaces, 104),
    (Lump::Lightmaps, LIGHTMAP_SIZE * LIGHTMAP_SIZE * 3),
    (Lump::LightGrid, 8),
    (Lump::Visibility, 1),
];

const NAME_SIZE: usize = 64;
const AXIAL_SIDES: usize = 6;
const MAX_FOGS: usize = 256;
/// Of all surfaces together, which may share them.
const MAX_INDEXES: usize = 1 << 25;

impl Game {
    /// By the first bytes of a map.
    pub fn of(file: &[u8]) -> Result<Self, BspError> {
        let mut header = Record(file.get(..8).ok_or(BspError::NoHeader(file.len()))?);
        match (&header.bytes(), header.i32()) {
            ([29, 0, 0, 0] | b"BSP2", _) => Ok(Self::Quake),
            ([30, 0, 0, 0], _) => Err(BspError::Relative("Half-Life")),
            (b"2PSB", _) => Err(BspError::Relative("the early kind of BSP2")),
            (b"QBSP", _) => Err(BspError::Relative("the wide kind of Quake II's format")),
            (b"IBSP", 38) => Ok(Self::Quake2),
            // The magic goes unchecked, as in Quake III.
            (_, 46) => Ok(Self::Quake3),
            (_, version) => Err(BspError::Version(version)),
        }
    }
}

impl Bsp {
    /// Reads and checks a whole map of any game. Its palette, textures and coloured light are found by its `path`.
    pub fn load(file: &[u8], path: &[u8], neighbours: Neighbours) -> Result<Self, BspError> {
        let map = match Game::of(file)? {
            Game::Quake3 => Self::parse_quake3(file)?,
            older => legacy::convert(older, file, path, neighbours, Purpose::World)?,
        };
        check_totals(&map).map(|()| map)
    }

    /// The same for a map that stands alone, as Quake III's do.
    pub fn parse(file: &[u8]) -> Result<Self, BspError> {
        Self::load(file, b"", &|_| None)
    }

    fn parse_quake3(file: &[u8]) -> Result<Self, BspError> {
        let lumps = Lumps::find(file, 8, &LUMPS)?;
        lumps.require([Lump::Nodes, Lump::Leafs, Lump::Models])?;
        let visibility = visibility(lumps.bytes(Lump::Visibility))?;
        let clusters = visibility.as_ref().map_or(lumps.count(Lump::Leafs), Visibility::clusters);
        let nodes = lumps.read(Lump::Nodes, node)?;
        check_tree(&nodes)?;
        let brushes = lumps.read(Lump::Brushes, brush)?;
        let indexes = lumps.read(Lump::Indexes, |fields| Ok(fields.raw.u32()))?;
        Budget::new(MAX_FOGS, "fogs").spend(lumps.count(Lump::Fogs), Lump::Fogs)?;
        let fogs = lumps.read(Lump::Fogs, |fields| fog(fields, &brushes))?;
        let mut budget = Budget::new(MAX_INDEXES, "corners of triangles");
        let entities = lumps.bytes(Lump::Entities);
        Ok(Self {
            checksum: crate::block_checksum(file),
            entities: Record(entities).name(entities.len()).into(),
            shaders: lumps.read(Lump::Shaders, shader)?,
            planes: lumps.planes()?,
            leafs: lumps.read(Lump::Leafs, |fields| leaf(fields, clusters))?,
            leaf_surfaces: lumps.read(Lump::LeafSurfaces, |fields| fields.index("surface", Lump::Surfaces))?,
            leaf_brushes: lumps.read(Lump::LeafBrushes, |fields| fields.index("brush", Lump::Brushes))?,
            models: lumps.read(Lump::Models, model)?,
            brush_sides: lumps.read(Lump::BrushSides, brush_side)?,
            vertices: lumps.read(Lump::Vertices, vertex)?,
            surfaces: lumps.read(Lump::Surfaces, |fields| surface(fields, &indexes, &fogs, &mut budget))?,
            fogs: fogs.into_iter().flatten().collect(),
            lightmaps: lumps.read(Lump::Lightmaps, |fields| Ok(fields.raw.0.as_chunks().0.into()))?,
            light_grid: lumps.read(Lump::LightGrid, light_sample)?,
            nodes,
            brushes,
            indexes,
            visibility,
            lightmap_side: LIGHTMAP_SIZE,
            lightmap_scale: 4,
            ..Self::default()
        })
    }
}

fn shader(fields: &mut Fields) -> Result<Shader, BspError> {
    Ok(Shader {
        name: fields.raw.name(NAME_SIZE).into(),
        surface_flags: SurfaceFlags::from_bits_retain(fields.raw.u32()),
        contents: Contents::from_bits_retain(fields.raw.u32()),
    })
}

fn node(fields: &mut Fields) -> Result<Node, BspError> {
    let plane = fields.index("plane", Lump::Planes)?;
    let [front, back] = [fields.raw.i32(), fields.raw.i32()];
    let children = [fields.child(front)?, fields.child(back)?];
    Ok(Node { plane, children, mins: fields.integer_point(), maxs: fields.integer_point() })
}

fn leaf(fields: &mut Fields, clusters: usize) -> Result<Leaf, BspError> {
    Ok(Leaf {
        cluster: fields.optional("cluster", clusters)?,
        area: fields.optional("area", MAX_AREAS)?,
        mins: fields.integer_point(),
        maxs: fields.integer_point(),
        surfaces: fields.range("leaf surfaces", Lump::LeafSurfaces)?,
        brushes: fields.range("leaf brushes", Lump::LeafBrushes)?,
    })
}

fn model(fields: &mut Fields) -> Result<Model, BspError> {
    Ok(Model {
        mins: fields.point("mins")?,
        maxs: fields.point("maxs")?,
        surfaces: fields.range("surfaces", Lump::Surfaces)?,
        brushes: fields.range("brushes", Lump::Brushes)?,
        hulls: None,
    })
}

fn brush(fields: &mut Fields) -> Result<Brush, BspError> {
    let sides = fields.range("sides", Lump::BrushSides)?;
    if sides.len() < AXIAL_SIDES {
        return Err(fields.error("sides", format_args!("are {}, fewer than the six that bound it", sides.len())));
    }
    Ok(Brush { sides, shader: fields.index("shader", Lump::Shaders)? })
}

fn brush_side(fields: &mut Fields) -> Result<BrushSide, BspError> {
    Ok(BrushSide { plane: fields.index("plane", Lump::Planes)?, shader: fields.index("shader", Lump::Shaders)? })
}

fn vertex(fields: &mut Fields) -> Result<Vertex, BspError> {
    let tamed = |coordinates: Vec2| if coordinates.is_finite() { coordinates } else { Vec2::ZERO };
    Ok(Vertex {
        position: fields.point("position")?,
        texture: tamed(fields.raw.vec2()),
        lightmap: tamed(fields.raw.vec2()),
        normal: finite_or_zero(fields.raw.vec3()),
        color: fields.raw.bytes(),
    })
}

fn finite_or_zero(vector: Vec3) -> Vec3 {
    if vector.is_finite() { vector } else { Vec3::ZERO }
}

/// Nothing for one with no brush, by which later games fill a whole map with a fog of their own kind.
fn fog(fields: &mut Fields, brushes: &[Brush]) -> Result<Option<Fog>, BspError> {
    let shader = fields.raw.name(NAME_SIZE).into();
    let Some(brush) = fields.optional("brush", brushes.len())? else { return Ok(None) };
    let sides = &brushes[brush].sides;
    let visible_side = fields.optional("visible side", sides.len())?.map(|side| sides.start + side);
    Ok(Some(Fog { shader, brush, visible_side }))
}

fn surface(
    fields: &mut Fields,
    all_indexes: &[u32],
    fogs: &[Option<Fog>],
    budget: &mut Budget,
) -> Result<Surface, BspError> {
    let shader = fields.index("shader", Lump::Shaders)?;
    // Map compilers write fog 0 on some surfaces of maps that have no fog.
    let fog = usize::try_from(fields.raw.i32()).ok().filter(|&fog| fogs.get(fog).is_some_and(Option::is_some));
    let fog = fog.map(|fog| fogs[..fog].iter().flatten().count());
    let kind = fields.raw.i32();
    let mut vertices = fields.range("vertices", Lump::Vertices)?;
    let mut indexes = fields.range("indexes", Lump::Indexes)?;
    let mut lighting = match fields.raw.i32() {
        -1 => Lighting::None,
        -2 => Lighting::White,
        page @ 0.. if (page as usize) < fields.count(Lump::Lightmaps) => Lighting::Lightmap(page as usize),
        _ => Lighting::Vertex,
    };
    let _lightmap_rectangle = fields.raw.take(16);
    let [origin, color, _, normal] = std::array::from_fn(|_| finite_or_zero(fields.raw.vec3()));
    let shape = match kind {
        1 => Shape::Planar { normal },
        2 => Shape::Patch { width: patch_side(fields, "patch width")?, height: patch_side(fields, "patch height")? },
        3 => Shape::Soup,
        4 => Shape::Flare { origin, color, normal },
        _ => return Err(fields.error("type", format_args!("is {kind}, not 1 to 4"))),
    };
    match shape {
        Shape::Planar { .. } => {}
        Shape::Soup => lighting = Lighting::Vertex,
        Shape::Flare { .. } => (lighting, vertices, indexes) = (Lighting::Vertex, 0..0, 0..0),
        Shape::Patch { width, height } if width * height == vertices.len() => indexes = 0..0,
        Shape::Patch { width, height } => {
            return Err(fields.error("vertices", format_args!("are {}, not {width} by {height}", vertices.len())));
        }
    }
    if !indexes.len().is_multiple_of(3) {
        return Err(fields.error("indexes", format_args!("are {}, not whole triangles", indexes.len())));
    }
    budget.spend(indexes.len(), Lump::Surfaces)?;
    if let Some(stray) = all_indexes[indexes.clone()].iter().find(|&&index| index as usize >= vertices.len()) {
        return Err(fields.error("indexes", format_args!("use vertex {stray} of {}", vertices.len())));
    }
    Ok(Surface { shader, fog, lighting, vertices, indexes, shape })
}

fn patch_side(fields: &mut Fields, field: &'static str) -> Result<usize, BspError> {
    let stored = fields.raw.i32();
    usize::try_from(stored)
        .ok()
        .filter(|side| (3..=MAX_PATCH_SIDE).contains(side) && side % 2 == 1)
        .ok_or_else(|| fields.error(field, format_args!("is {stored}, not an odd number from 3 to {MAX_PATCH_SIDE}")))
}

fn light_sample(fields: &mut Fields) -> Result<LightSample, BspError> {
    Ok(LightSample { ambient: fields.raw.bytes(), directed: fields.raw.bytes(), direction: fields.raw.bytes() })
}

fn visibility(lump: &[u8]) -> Result<Option<Visibility>, BspError> {
    let mut record = Record(lump);
    let (clusters, row_size) = (record.u32() as usize, record.u32() as usize);
    if clusters == 0 {
        return Ok(None);
    }
    if row_size < clusters.div_ceil(8) {
        return Err(Lump::Visibility.error(format_args!("rows of {row_size} bytes cannot name {clusters} clusters")));
    }
    let rows = clusters.checked_mul(row_size).and_then(|size| record.0.get(..size)).ok_or_else(|| {
        Lump::Visibility.error(format_args!("{} bytes do not hold {clusters} rows of {row_size}", record.0.len()))
    })?;
    Ok(Some(Visibility { clusters, row_size, rows: rows.to_vec() }))
}
