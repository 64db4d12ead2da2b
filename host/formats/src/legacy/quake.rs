//! Quake maps: version 29, and BSP2 with its wider numbers.

mod textures;

use temblor_abi::Contents;
use temblor_text::{ByteSlice, text};

use super::faces::{self, Mapping, TextureInfo};
use super::tree::{self, Width};
use super::{Parsed, entities};
use crate::Neighbours;
use crate::bsp::lump::{Fields, Lumps};
use crate::bsp::{Bsp, BspError, Child, Clip, ClipNode, Game, Leaf, Lump, MAX_TREE_DEPTH, Model};

/// Each lump, with the size of its records in version 29 and in BSP2.
const LUMPS: [(Lump, [usize; 2]); 15] = [
    (Lump::Entities, [1, 1]),
    (Lump::Planes, [20, 20]),
    (Lump::Textures, [1, 1]),
    (Lump::Vertices, [12, 12]),
    (Lump::Visibility, [1, 1]),
    (Lump::Nodes, [24, 44]),
    (Lump::TextureInfo, [40, 40]),
    (Lump::Faces, [20, 28]),
    (Lump::Lighting, [1, 1]),
    (Lump::ClipNodes, [8, 12]),
    (Lump::Leafs, [28, 44]),
    (Lump::LeafSurfaces, [2, 4]),
    (Lump::Edges, [4, 8]),
    (Lump::FaceEdges, [4, 4]),
    (Lump::Models, [64, 64]),
];
/// The flag of the texture info for sky and liquids.
const UNLIT: i32 = 1;

pub(super) fn parse(file: &[u8], mut map: Bsp, path: &[u8], neighbours: Neighbours) -> Result<Parsed, BspError> {
    let width = if file.starts_with(b"BSP2") { Width::Long } else { Width::Short };
    let lumps = Lumps::find(file, 4, &LUMPS.map(|(lump, sizes)| (lump, sizes[width as usize])))?;
    lumps.require([Lump::Nodes, Lump::Leafs, Lump::Models])?;
    let entities = entities::parse(lumps.bytes(Lump::Entities))?;
    map.planes = lumps.planes()?;
    map.nodes = tree::nodes(&lumps, width, width)?;
    map.leaf_surfaces = lumps.read(Lump::LeafSurfaces, |fields| width.index(fields, "face", Lump::Faces))?;

    let (mut fillings, mut offsets) = (Vec::new(), Vec::new());
    map.leafs = lumps.read(Lump::Leafs, |fields| {
        fillings.push(filling(fields.raw.i32()));
        offsets.push(usize::try_from(fields.raw.i32()).ok());
        let (mins, maxs) = (width.corner(fields)?, width.corner(fields)?);
        Ok(Leaf {
            cluster: None,
            area: None,
            mins,
            maxs,
            surfaces: width.run(fields, "faces", Lump::LeafSurfaces)?,
            brushes: 0..0,
        })
    })?;

    // The hull for points is the drawn tree, and goes after the others' nodes.
    let stored = lumps.count(Lump::ClipNodes);
    let as_clip = |child| match child {
        Child::Node(node) => Clip::Node(stored + node),
        Child::Leaf(leaf) => fillings[leaf],
    };
    let clip = |fields: &Fields, field, child: i32| match child {
        0.. => fields.below(field, child, stored).map(Clip::Node),
        _ => Ok(filling(child)),
    };
    map.clip_nodes = lumps.read(Lump::ClipNodes, |fields| {
        let plane = fields.index("plane", Lump::Planes)?;
        let [front, back] = [(); 2].map(|()| width.child(fields, Lump::ClipNodes));
        Ok(ClipNode { plane, children: [clip(fields, "child", front)?, clip(fields, "child", back)?] })
    })?;
    map.clip_nodes
        .extend(map.nodes.iter().map(|node| ClipNode { plane: node.plane, children: node.children.map(as_clip) }));
    check_hulls(&map.clip_nodes)?;

    let mut roots = Vec::new();
    map.models = lumps.read(Lump::Models, |fields| {
        let [mins, maxs, _origin] = [fields.point("mins")?, fields.point("maxs")?, fields.raw.vec3()];
        let [drawn, player, large, _unused, clusters] = [(); 5].map(|()| fields.raw.i32());
        let drawn = fields.child(drawn)?;
        roots.push((drawn, clusters));
        // A map that was compiled without clipping, as boxes of ammunition are, has roots that lead nowhere.
        let hull = |root| if stored == 0 { Ok(as_clip(drawn)) } else { clip(fields, "hull", root) };
        let hulls = Some([as_clip(drawn), hull(player)?, hull(large).or(hull(player))?]);
        Ok(Model {
            mins: mins - 1.0,
            maxs: maxs + 1.0,
            surfaces: fields.range("faces", Lump::Faces)?,
            brushes: 0..0,
            hulls,
        })
    })?;
    tree::plant(&mut map, roots[0].0)?;

    // Leaf 0 is all solid space, and the leafs after the world's are other models'.
    let clusters = (roots[0].1.max(0) as usize).min(map.leafs.len() - 1);
    for (cluster, leaf) in map.leafs[1..=clusters].iter_mut().enumerate() {
        (leaf.cluster, leaf.area) = (Some(cluster), Some(0));
    }
    map.visibility = tree::visibility(lumps.bytes(Lump::Visibility), &offsets[1..=clusters])?;

    let paints = textures::read(lumps.bytes(Lump::Textures), &entities[0], neighbours, &mut map.embedded)?;
    let infos = lumps.read(Lump::TextureInfo, |fields| {
        let (mapping, texture) = (Mapping::read(fields), fields.raw.i32());
        // The last paint is a placeholder, for a map that was compiled without its textures.
        let paint = if paints.len() == 1 { 0 } else { fields.below("texture", texture, paints.len() - 1)? };
        Ok(TextureInfo { mapping, paint, is_lit: fields.raw.i32() & UNLIT == 0 })
    })?;
    let faces = faces::read(&lumps, width, &map.planes, &infos)?;
    let light = light(lumps.bytes(Lump::Lighting), path, neighbours, &mut map);
    Ok(Parsed {
        game: Game::Quake,
        world_faces: map.models[0].surfaces.clone(),
        map,
        entities,
        faces,
        paints,
        light,
        portals: Vec::new(),
    })
}

fn filling(contents: i32) -> Clip {
    match contents {
        -2 => Clip::Filled(Contents::SOLID),
        // From -9 to -14 are currents.
        -3 | -14..=-9 => Clip::Filled(Contents::WATER),
        -4 => Clip::Filled(Contents::SLIME),
        -5 => Clip::Filled(Contents::LAVA),
        -6 => Clip::Sky,
        _ => Clip::Filled(Contents::empty()),
    }
}

/// Compilers share subtrees between hulls, so only a cycle or a great depth is a fault.
fn check_hulls(nodes: &[ClipNode]) -> Result<(), BspError> {
    fn height(nodes: &[ClipNode], known: &mut [usize], node: usize, depth: usize) -> Option<usize> {
        if known[node] == 0 && depth <= MAX_TREE_DEPTH {
            let mut of =
                |child| if let Clip::Node(child) = child { height(nodes, known, child, depth + 1) } else { Some(0) };
            known[node] = 1 + of(nodes[node].children[0])?.max(of(nodes[node].children[1])?);
        }
        Some(known[node]).filter(|height| (1..=MAX_TREE_DEPTH).contains(height))
    }
    let mut known = vec![0; nodes.len()];
    match (0..nodes.len()).find(|&node| height(nodes, &mut known, node, 1).is_none()) {
        Some(_) => {
            Err(Lump::ClipNodes.error(format_args!("a hull has a cycle, or is over {MAX_TREE_DEPTH} levels deep")))
        }
        None => Ok(()),
    }
}

/// In colour, if a `.lit` file that fits lies beside the map.
fn light(grey: &[u8], path: &[u8], neighbours: Neighbours, map: &mut Bsp) -> Vec<u8> {
    let name = text!(path.rsplit_once_str(".").map_or(path, |(stem, _)| stem), ".lit");
    match neighbours(&name).as_deref().map(|file| file.strip_prefix(b"QLIT\x01\0\0\0")) {
        Some(Some(colors)) if colors.len() == 3 * grey.len() => return colors.to_vec(),
        Some(_) => map.embedded.warn(format!("{name} does not fit this map, so its light is grey")),
        None => {}
    }
    grey.iter().flat_map(|&level| [level; 3]).collect()
}
