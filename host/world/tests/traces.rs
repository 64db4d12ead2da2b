//! Collision on real maps: against ioquake3's results, and against any numbers at all.

use std::collections::HashMap;

use glam::Vec3;
use temblor_abi::{Bounds, Contents};
use temblor_fixtures::traces::{Query, bits, vector};
use temblor_formats::bsp;
use temblor_world::{Path, Placement, Shape, World};

fn world(map: &str) -> World {
    World::new(&temblor_fixtures::map(map)).unwrap_or_else(|error| panic!("{map}: {error}"))
}

/// Whether the world gives one row's results.
fn reproduces(world: &World, row: &HashMap<&str, &str>) -> bool {
    let query = Query::new(world, row);
    let (trace, contents) = (query.trace(world), query.point_contents(world));
    (trace.fraction, trace.end, trace.plane.normal)
        == (row["fraction"].parse().unwrap(), vector(row, "end"), vector(row, "normal"))
        && [trace.contents.bits(), trace.surface.bits(), contents.bits()]
            == ["contents", "surface", "point_contents"].map(|column| bits(row, column))
        && [trace.start_solid.get(), trace.all_solid.get()] == ["startsolid", "allsolid"].map(|flag| row[flag] == "1")
}

#[test]
fn golden_traces_are_reproduced_exactly() {
    for file in temblor_fixtures::golden_files("traces") {
        let world = world(&file.name);
        let wrong: Vec<_> =
            (2..).zip(file.rows()).filter(|(_, row)| !reproduces(&world, row)).map(|(line, _)| line).collect();
        assert!(file.rows().count() > 0 && wrong.is_empty(), "{}: these lines differ: {wrong:?}", file.name);
    }
}

#[test]
fn every_map_has_a_cluster_that_sees_itself() {
    for map in temblor_fixtures::map_names() {
        let world = world(&map);
        let mut clusters = Vec::new();
        world.locate_box(world.model_bounds(world.model(0).unwrap()), |location| clusters.extend(location.cluster));
        assert!(world.area_count() > 0 && clusters.iter().any(|&cluster| world.sees(cluster, cluster)), "{map}");
    }
}

#[test]
fn wild_numbers_give_a_fraction_from_zero_to_one() {
    let world = world("oa_dm5");
    let wild = [0.0, -300.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-40];
    let points = wild.map(|number| Vec3::new(number, 64.0, number));
    for (a, b, c) in points.iter().flat_map(|&a| points.iter().flat_map(move |&b| points.map(|c| (a, b, c)))) {
        let path = Path { start: a, end: b, bounds: Bounds::new(-c, c), mask: Contents::ANY };
        for shape in [Shape::WORLD, Shape::Model(world.model(1).unwrap()), Shape::Box(Bounds::new(b, c))] {
            for trace in [world.trace(shape, path), world.trace_placed(shape, Placement { origin: c, angles: a }, path)]
            {
                assert!((0.0..=1.0).contains(&trace.fraction), "{path:?} against {shape:?}");
            }
            world.point_contents_placed(shape, Placement { origin: c, angles: b }, a);
        }
        world.locate_box(Bounds::new(a, b), |_| {});
    }
    assert!(world.model(-1).is_err() && world.model(world.model_count() as i32).is_err());
}

#[test]
fn a_patch_that_never_flattens_is_refused() {
    let mut map = temblor_fixtures::map("oa_dm5");
    for (index, vertex) in map.vertices.iter_mut().enumerate() {
        vertex.position *= if index % 2 == 0 { 1e30 } else { -1e30 };
    }
    let error = World::new(&map).err().expect("an error").to_string();
    assert!(error.contains("is a patch that needs more than"), "{error}");
}

#[test]
fn a_great_many_patches_are_refused() {
    let mut map = temblor_fixtures::map("oa_dm5");
    let solid = map.shaders.iter().position(|shader| shader.contents == Contents::SOLID).unwrap();
    // A line in 225 cells, none of which has an area to make a facet of.
    (0..).zip(&mut map.vertices).for_each(|(at, vertex)| vertex.position = Vec3::X * at as f32);
    let shape = bsp::Shape::Patch { width: 31, height: 31 };
    let patch = bsp::Surface { shader: solid, vertices: 0..31 * 31, indexes: 0..0, shape, ..map.surfaces[0].clone() };
    map.surfaces.resize(map.surfaces.len() + 9999, patch);
    let error = World::new(&map).err().expect("an error").to_string();
    assert!(error.starts_with("its patches together are too intricate"), "{error}");
}
