//! Small maps made of boxes.

use glam::Vec3;
use temblor_abi::{Bounds, Contents};

/// Beyond this x lies a second area, which is hidden until a door that stands on the border opens.
pub(crate) const BORDER: f32 = 1800.0;
const EXTENT: i32 = 4096;

/// A floor at height 0, with whatever a test adds.
#[derive(Clone)]
pub(crate) struct Arena {
    world: Vec<(Bounds, Contents)>,
    models: Vec<Bounds>,
    entities: String,
}

fn bounds(min: [i32; 3], max: [i32; 3]) -> Bounds {
    let [min, max] = [min, max].map(|corner| Vec3::from(corner.map(|part| part as f32)));
    Bounds::new(min, max)
}

impl Arena {
    /// With no spawn point.
    pub(crate) fn bare() -> Self {
        let empty = Self { world: Vec::new(), models: Vec::new(), entities: String::new() };
        empty.with("worldspawn").wall([-EXTENT, -EXTENT, -64], [EXTENT, EXTENT, 0])
    }

    /// With four spawn points, far to the south.
    pub(crate) fn new() -> Self {
        (0..4).fold(Self::bare(), |arena, n| arena.with(&format!("info_player_deathmatch origin={},-3000,24", 200 * n)))
    }

    /// Adds `CLASSNAME KEY=VALUE…`. A comma in a value stands for a space.
    pub(crate) fn with(mut self, entity: &str) -> Self {
        self.entities += "{\n";
        for pair in format!("classname={entity}").split(' ') {
            let (key, value) = pair.split_once('=').expect(pair);
            self.entities += &format!("\"{key}\" \"{}\"\n", value.replace(',', " "));
        }
        self.entities += "}\n";
        self
    }

    /// Adds an entity whose model is a box.
    pub(crate) fn with_box(mut self, entity: &str, min: [i32; 3], max: [i32; 3]) -> Self {
        self.models.push(bounds(min, max));
        let model = self.models.len();
        self.with(&format!("{entity} model=*{model}"))
    }

    /// Adds a trigger that fires `target` when a player stands at x, 500.
    pub(crate) fn with_switch(self, x: i32, target: &str) -> Self {
        self.with_box(&format!("trigger_multiple wait=30 target={target}"), [x - 8, 492, 0], [x + 8, 508, 64])
    }

    pub(crate) fn wall(self, min: [i32; 3], max: [i32; 3]) -> Self {
        self.filled(Contents::SOLID, min, max)
    }

    pub(crate) fn filled(mut self, contents: Contents, min: [i32; 3], max: [i32; 3]) -> Self {
        self.world.push((bounds(min, max), contents));
        self
    }

    /// As a map file, with a shader for each brush and nothing to draw.
    pub(crate) fn to_bsp(&self) -> Vec<u8> {
        let ints = |numbers: &[i32]| numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<u8>>();
        let floats = |numbers: &[f32]| ints(&numbers.iter().map(|number| number.to_bits() as i32).collect::<Vec<_>>());
        let model = |space: Bounds, first: usize, count: usize| {
            [floats(&space.min.to_array()), floats(&space.max.to_array()), ints(&[0, 0, first as i32, count as i32])]
                .concat()
        };
        let (everywhere, world) = (ints(&[-EXTENT, -EXTENT, -EXTENT, EXTENT, EXTENT, EXTENT]), self.world.len());
        let mut lumps: [Vec<u8>; 17] = Default::default();
        let [entities, shaders, planes, nodes, leafs, _, leaf_brushes, models, brushes, sides, ..] = &mut lumps;
        entities.extend(self.entities.bytes().chain([0]));
        planes.extend(floats(&[1.0, 0.0, 0.0, BORDER]));
        nodes.extend([ints(&[0, !1, !0]), everywhere.clone()].concat());
        for area in 0..2 {
            leafs.extend([ints(&[area, area]), everywhere.clone(), ints(&[0, 0, 0, world as i32])].concat());
        }
        leaf_brushes.extend(ints(&Vec::from_iter(0..world as i32)));
        models.extend(model(Bounds::POINT.grown(EXTENT as f32), 0, world));
        (world..).zip(&self.models).for_each(|(brush, &space)| models.extend(model(space, brush, 1)));
        let solids = self.models.iter().map(|&space| (space, Contents::SOLID));
        for (brush, (space, contents)) in (0..).zip(self.world.iter().copied().chain(solids)) {
            shaders.extend([vec![0; 64], ints(&[0, contents.bits() as i32])].concat());
            brushes.extend(ints(&[6 * brush, 6, brush]));
            let faces = Vec3::AXES.into_iter().flat_map(|axis| [(-axis, space.min), (axis, space.max)]);
            for (side, (normal, corner)) in (1..).zip(faces) {
                planes.extend(floats(&(normal + 0.0).extend(normal.dot(corner)).to_array()));
                sides.extend(ints(&[6 * brush + side, brush]));
            }
        }
        let (mut file, mut offset) = ([b"IBSP".to_vec(), ints(&[46])].concat(), 8 + 8 * lumps.len());
        for lump in &lumps {
            file.extend(ints(&[offset as i32, lump.len() as i32]));
            offset += lump.len();
        }
        [file, lumps.concat()].concat()
    }
}
