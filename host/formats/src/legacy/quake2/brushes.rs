//! Quake II's brushes, which are Quake III's but for their flags.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use temblor_abi::{Contents, SurfaceFlags};

use super::{Info, flag};
use crate::bsp::limits::{Budget, MAX_BRUSH_SIDES};
use crate::bsp::lump::Lumps;
use crate::bsp::{self, Brush, BrushSide, Bsp, BspError, Child, Lump, Shader};
use crate::legacy::tree::Width;

/// Nodes and brushes that are passed on the way to all models' brushes.
const MAX_STEPS: usize = 1 << 22;
const LADDER: u32 = 0x2000_0000;
/// Beyond any map.
const FAR: f32 = 65536.0;
/// A window is solid too. Mist and currents are nothing.
const CONTENTS: [(u32, Contents); 5] = [
    (0x3, Contents::SOLID),
    (0x8, Contents::LAVA),
    (0x10, Contents::SLIME),
    (0x20, Contents::WATER),
    (0x1_0000, Contents::PLAYER_CLIP),
];

/// `roots` are those of the models, whose brushes are found through their leafs.
pub(super) fn read(lumps: &Lumps, infos: &[Info], roots: &[Child], map: &mut Bsp) -> Result<(), BspError> {
    let sides = lumps.read(Lump::BrushSides, |fields| {
        let plane = Width::Short.index(fields, "plane", Lump::Planes)?;
        Ok((plane, infos.get(usize::from(fields.raw.u16())).map_or(0, |info| info.flags)))
    })?;
    let (mut shaders, mut budget) = (HashMap::new(), Budget::new(MAX_BRUSH_SIDES, "sides"));
    let mut shader = |map: &mut Bsp, surface_flags: SurfaceFlags, contents: Contents| {
        *shaders.entry((surface_flags.bits(), contents.bits())).or_insert_with(|| {
            map.shaders.push(Shader { name: "".into(), surface_flags, contents });
            map.shaders.len() - 1
        })
    };
    map.brushes = lumps.read(Lump::Brushes, |fields| {
        let (mut own, bits) = (sides[fields.range("sides", Lump::BrushSides)?].to_vec(), fields.raw.u32());
        budget.spend(own.len() + 6, Lump::Brushes)?;
        let contents = CONTENTS
            .into_iter()
            .filter(|(bit, _)| bits & bit != 0 && !own.is_empty())
            .map(|(_, contents)| contents)
            .collect();
        // The first six must give its bounds, which not every compiler sees to.
        let axial = Vec3::AXES.map(|axis| [-axis, axis]);
        for (place, &normal) in axial.as_flattened().iter().enumerate() {
            let found = own[place..].iter().position(|&(plane, _)| map.planes[plane].normal == normal);
            let side = found.map(|at| own.remove(place + at)).unwrap_or_else(|| {
                map.planes.push(bsp::Plane { normal, distance: FAR });
                (map.planes.len() - 1, 0)
            });
            own.insert(place, side);
        }
        let first = map.brush_sides.len();
        for (plane, flags) in own {
            let mut surface = SurfaceFlags::empty();
            surface.set(SurfaceFlags::SLICK, flags & flag::SLICK != 0);
            surface.set(SurfaceFlags::SKY | SurfaceFlags::NO_IMPACT, flags & flag::SKY != 0);
            surface.set(SurfaceFlags::LADDER, bits & LADDER != 0);
            let shader = shader(map, surface, contents);
            map.brush_sides.push(BrushSide { plane, shader });
        }
        Ok(Brush { sides: first..map.brush_sides.len(), shader: shader(map, SurfaceFlags::empty(), contents) })
    })?;

    let mut steps = Budget::new(MAX_STEPS, "nodes and brushes");
    for (model, &root) in roots.iter().enumerate().skip(1) {
        let (mut pending, mut found) = (vec![root], BTreeSet::<usize>::new());
        while let Some(child) = pending.pop() {
            // This also ends a cycle.
            steps.spend(1, Lump::Models)?;
            match child {
                Child::Node(node) => pending.extend(map.nodes[node].children),
                Child::Leaf(leaf) => {
                    steps.spend(map.leafs[leaf].brushes.len(), Lump::Models)?;
                    found.extend(&map.leaf_brushes[map.leafs[leaf].brushes.clone()]);
                }
            }
        }
        let first = map.brushes.len();
        found.into_iter().for_each(|brush| map.brushes.push(map.brushes[brush].clone()));
        map.models[model].brushes = first..map.brushes.len();
    }
    Ok(())
}
