//! Quake III's maps, and the collision and curves that are made from any map.

use glam::Vec3;
use temblor_abi::{Bounds, Contents};
use temblor_formats::bsp::{Bsp, Lighting};
use temblor_formats::patch;
use temblor_world::{AreaPortals, Path, Shape, World};

use crate::map_sources;

const POINTS: [Vec3; 3] = [Vec3::new(-30.0, 30.0, 25.0), Vec3::new(6.0, 20.0, -90.0), Vec3::new(300.0, -20.0, 60.0)];

/// Loads a map and moves boxes through it.
pub fn read(input: &[u8]) -> bool {
    Bsp::parse(input).is_ok_and(|map| is_playable(&map))
}

pub(crate) fn is_playable(map: &Bsp) -> bool {
    check_surfaces(map);
    let Ok(world) = World::new(map) else { return false };
    for index in (0..).take(world.model_count().min(4)) {
        let shape = Shape::Model(world.model(index).expect("a model that it has"));
        for (start, end) in POINTS.into_iter().flat_map(|start| POINTS.map(|end| (start, end))) {
            for bounds in [0.0, 15.0, 32.0].map(|size| Bounds::POINT.grown(size)) {
                let trace = world.trace(shape, Path { start, end, bounds, mask: Contents::ANY });
                assert!((0.0..=1.0).contains(&trace.fraction) && trace.end.is_finite(), "{trace:?}");
            }
            world.point_contents(shape, end);
        }
    }
    let (eye, portals) = (world.locate(POINTS[0]), AreaPortals::new(world.area_count()));
    portals.hidden_from(eye.area);
    world.locate_box(Bounds::POINT.grown(1000.0), |place| {
        _ = eye.cluster.zip(place.cluster).map(|(from, to)| world.sees(from, to))
    });
    true
}

/// What those who draw a map rely on.
fn check_surfaces(map: &Bsp) {
    assert!(map.vertices.iter().all(|vertex| vertex.position.is_finite()));
    assert!(map.leaf_surfaces.iter().all(|&surface| surface < map.surfaces.len()));
    assert!(map.leafs.iter().all(|leaf| leaf.surfaces.end <= map.leaf_surfaces.len()));
    for surface in &map.surfaces {
        assert!(surface.shader < map.shaders.len() && surface.fog.is_none_or(|fog| fog < map.fogs.len()));
        let count = map.vertices[surface.vertices.clone()].len();
        assert!(map.indexes[surface.indexes.clone()].iter().all(|&index| (index as usize) < count));
        match surface.lighting {
            Lighting::Lightmap(page) => assert!(page < map.lightmaps.len()),
            Lighting::Styled { page, styles } => assert!(page + styles.len() <= map.lightmaps.len()),
            Lighting::Vertex | Lighting::White | Lighting::None => {}
        }
    }
    for grid in patch::tessellate(map).values() {
        assert!(grid.triangles().flatten().all(|index| (index as usize) < grid.vertices.len()));
    }
}

/// A room from our own compiler.
pub fn seeds() -> Vec<Vec<u8>> {
    let compiled = temblor_map_compiler::compile(map_sources::furnished_room().as_bytes(), map_sources::setup());
    vec![compiled.expect("a sealed room").bsp]
}
