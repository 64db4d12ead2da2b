use std::sync::LazyLock;

use proptest::prelude::*;
use temblor_formats::bsp::{Bsp, Lump, Shape};
use temblor_text::Tokens;

use crate::Damage;

static SMALL_MAP: LazyLock<Vec<u8>> = LazyLock::new(|| temblor_fixtures::read("maps/oa_dm1.bsp"));

#[test]
fn every_map_has_the_reference_engines_counts() {
    let census = temblor_fixtures::map_census();
    assert_eq!(census.rows().count(), 85);
    for row in census.rows() {
        let map = temblor_fixtures::map(row["map"]);
        let shapes = |is: fn(&Shape) -> bool| map.surfaces.iter().filter(|surface| is(&surface.shape)).count();
        assert_eq!(map.checksum.to_string(), row["checksum"], "{}", row["map"]);
        for (column, found) in [
            ("planar", shapes(|shape| matches!(shape, Shape::Planar { .. }))),
            ("patches", shapes(|shape| matches!(shape, Shape::Patch { .. }))),
            ("soups", shapes(|shape| matches!(shape, Shape::Soup))),
            ("flares", shapes(|shape| matches!(shape, Shape::Flare { .. }))),
            ("vertices", map.vertices.len()),
            ("triangles", map.surfaces.iter().map(|surface| surface.indexes.len() / 3).sum()),
            ("shaders", map.shaders.len()),
            ("lightmaps", map.lightmaps.len()),
            ("leafs", map.leafs.len()),
            ("clusters", map.leafs.iter().filter_map(|leaf| leaf.cluster).max().unwrap() + 1),
            ("areas", map.leafs.iter().filter_map(|leaf| leaf.area).max().unwrap() + 1),
            ("brushes", map.brushes.len()),
            ("models", map.models.len()),
            ("entities", Tokens::new(&map.entities).filter(|&token| token == "{").count()),
            ("fogs", map.fogs.len()),
            ("vis", map.visibility.is_some().into()),
        ] {
            assert_eq!(found.to_string(), row[column], "{column} of {}", row["map"]);
        }
        let grid: usize = row["light_grid"].split('x').map(|side| side.parse::<usize>().unwrap()).product();
        assert_eq!(map.light_grid.len(), grid, "{}", row["map"]);
    }
}

/// The error for the small map with one word of a lump changed.
fn error_with(lump: Lump, word: usize, value: i32) -> String {
    let mut file = SMALL_MAP.clone();
    let words = file.as_chunks_mut().0;
    words[u32::from_le_bytes(words[2 + 2 * lump as usize]) as usize / 4 + word] = value.to_le_bytes();
    Bsp::parse(&file).unwrap_err().to_string()
}

/// A lump that is so many copies of one record.
type Copies<'a> = (Lump, &'a [i32], usize);

/// The small map with some lumps replaced.
fn with_lumps(lumps: &[Copies]) -> Vec<u8> {
    let mut file = SMALL_MAP.clone();
    for &(lump, record, count) in lumps {
        let (entry, place) = (8 + 8 * lump as usize, [file.len(), 4 * record.len() * count]);
        file[entry..entry + 8].copy_from_slice(place.map(|number| (number as u32).to_le_bytes()).as_flattened());
        file.extend(record.repeat(count).into_iter().flat_map(i32::to_le_bytes));
    }
    file
}

#[test]
fn records_that_share_too_much_are_refused() {
    let soup = [&[0, -1, 3, 0, 1, 0, 300_000][..], &[0; 19]].concat();
    let cases: [(&[Copies], &str); 4] = [
        (&[(Lump::Fogs, &[-1; 18], 257)], "fogs lump: it describes over 256 fogs"),
        (&[(Lump::Indexes, &[0], 300_000), (Lump::Surfaces, &soup, 9999)], "over 33554432 corners of triangles"),
        (&[(Lump::BrushSides, &[0, 0], 9999), (Lump::Brushes, &[0, 9999, 0], 9999)], "over 8388608 sides"),
        (
            &[(Lump::LeafBrushes, &[0], 99_999), (Lump::Leafs, &[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 99_999], 9999)],
            "leafs lump: it describes over 16777216 uses of surfaces and brushes",
        ),
    ];
    for (lumps, message) in cases {
        let error = Bsp::parse(&with_lumps(lumps)).unwrap_err().to_string();
        assert!(error.ends_with(message), "{error}");
    }
}

#[test]
fn the_tree_the_areas_and_a_patch_are_bounded() {
    let chain = |depth: i32| {
        let node = |next: i32| [0, if next < depth { next } else { -1 }, -1, 0, 0, 0, 0, 0, 0];
        let nodes = Vec::from_iter((1..=depth).flat_map(node));
        Bsp::parse(&with_lumps(&[(Lump::Nodes, &nodes, 1)])).err().map(|error| error.to_string())
    };
    assert_eq!([chain(1024), chain(1025)], [None, Some("nodes lump: the tree is over 1024 levels deep".into())]);
    assert_eq!(error_with(Lump::Leafs, 1, 256), "leafs lump, record 0: area is 256, but there are 256");
    let patch = [&[0, -1, 2, 0, 99][..], &[0; 19], &[33, 3]].concat();
    let error = Bsp::parse(&with_lumps(&[(Lump::Surfaces, &patch, 9999)])).unwrap_err().to_string();
    assert!(error.ends_with("patch width is 33, not an odd number from 3 to 31"), "{error}");
}

#[test]
fn a_fog_with_no_brush_is_left_out() {
    let map = Bsp::parse(&with_lumps(&[(Lump::Fogs, &[-1; 18], 1)])).unwrap();
    assert!(map.fogs.is_empty() && map.surfaces.iter().all(|surface| surface.fog.is_none()));
}

#[test]
fn errors_name_the_lump_and_the_field() {
    let planes = Bsp::parse(&SMALL_MAP).unwrap().planes.len();
    assert_eq!(
        error_with(Lump::Nodes, 9, 99999),
        format!("nodes lump, record 1: plane is 99999, but there are {planes}")
    );
    assert_eq!(error_with(Lump::Nodes, 10, 0), "nodes lump: node 0 is reached twice, so this is not a tree");
    assert_eq!(error_with(Lump::Vertices, 0, -1), "vertices lump, record 0: position is NaN");
    assert_eq!(error_with(Lump::Surfaces, 2, 7), "surfaces lump, record 0: type is 7, not 1 to 4");
    assert!(error_with(Lump::Indexes, 0, 70000).contains("indexes use vertex 70000 of"));
    assert!(Bsp::parse(&SMALL_MAP[..100_000]).unwrap_err().to_string().contains("pass the end of the file"));
    assert_eq!(Bsp::parse(b"IBSP").unwrap_err().to_string(), "4 bytes are too few for a map's header");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(100))]

    #[test]
    fn a_damaged_map_is_refused_or_safe_to_index(damage in Damage::any()) {
        let Ok(map) = Bsp::parse(&damage.done_to(&SMALL_MAP, 144)) else { return Ok(()) };
        for surface in map.leafs.iter().flat_map(|leaf| &map.leaf_surfaces[leaf.surfaces.clone()]) {
            let surface = &map.surfaces[*surface];
            let vertices = &map.vertices[surface.vertices.clone()];
            prop_assert!(map.indexes[surface.indexes.clone()].iter().all(|&at| vertices[at as usize].position.is_finite()));
        }
    }
}
