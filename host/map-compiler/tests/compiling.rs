//! Small maps, compiled and then read as the engine reads them.

use glam::{Vec2, Vec3};
use temblor_abi::{Bounds, Contents};
use temblor_fixtures::cuboid;
use temblor_formats::Neighbours;
use temblor_formats::bsp::{Bsp, Lighting, Shape as Kind};
use temblor_formats::material::Library;
use temblor_map_compiler::{Compiled, Failure, Quality, Setup, compile};
use temblor_text::ByteSlice;
use temblor_world::{Path, Shape, World};

const SCRIPTS: &str = "textures/water {\nsurfaceparm water\nsurfaceparm trans\n{\nmap $whiteimage\n}\n}
textures/mist {\nsurfaceparm fog\nsurfaceparm trans\nfogparms ( 1 1 1 ) 100\n}
textures/origin {\nsurfaceparm origin\nsurfaceparm nodraw\n}
textures/portal {\nsurfaceparm areaportal\nsurfaceparm nodraw\nsurfaceparm trans\n}
textures/hint {\nsurfaceparm hint\nsurfaceparm nodraw\nsurfaceparm nonsolid\nsurfaceparm trans\n}
textures/wall {\n{\nmap $lightmap\n}\n}";
const STANDARD: &str = "wall 0 0 0 1 1 0 0 0";

/// From −512 to 512 and 256 high. The roof is its last wall.
fn room(walls: usize, inside: &str, entities: &str) -> String {
    let wall = |side: usize| {
        let mut corners = [[-528, -528, -16], [528, 528, 272]];
        corners[1 - side % 2][side / 2] = [[-512, -512, 0], [512, 512, 256]][side % 2][side / 2];
        cuboid(corners[0], corners[1], STANDARD)
    };
    let start = "{\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"-400 -400 24\"\n}\n";
    format!(
        "{{\n\"classname\" \"worldspawn\"\n{}{inside}}}\n{start}{entities}",
        (0..walls).map(wall).collect::<String>()
    )
}

fn build(text: impl AsRef<[u8]>) -> Result<Compiled, Failure> {
    build_with(text, &|_| None)
}

fn build_with(text: impl AsRef<[u8]>, files: Neighbours) -> Result<Compiled, Failure> {
    let mut scripts = Library::default();
    assert_eq!(scripts.add_file(String::new(), SCRIPTS.as_bytes()), []);
    compile(text.as_ref(), Setup { scripts: &scripts, files, quality: Quality::Full, progress: &|_, _| {} })
}

/// Most of these rooms have no lamp.
fn complaints(compiled: &Compiled) -> Vec<String> {
    compiled.warnings.iter().map(ToString::to_string).filter(|warning| !warning.contains("pitch black")).collect()
}

fn built(text: &str) -> (Bsp, World) {
    let compiled = build(text).unwrap();
    assert_eq!(complaints(&compiled), [""; 0]);
    let map = Bsp::parse(&compiled.bsp).unwrap();
    let world = World::new(&map).unwrap();
    (map, world)
}

fn end_of(world: &World, start: [f32; 3], end: [f32; 3]) -> Vec3 {
    world
        .trace(
            Shape::WORLD,
            Path { start: start.into(), end: end.into(), bounds: Bounds::POINT.grown(16.0), mask: Contents::SOLID },
        )
        .end
        .round()
}

#[test]
fn brushes_and_patches_stop_a_box_and_water_holds_one() {
    let points = |x: i32| format!("( {})\n", [-64, 0, 64].map(|y| format!("( {x} {y} 64 0 0 ) ")).concat());
    let patch = format!("{{\npatchDef2\n{{\nwall\n( 3 3 0 0 0 )\n(\n{})\n}}\n}}\n", [-64, 0, 64].map(points).concat());
    let (map, world) = built(&room(6, &(cuboid([200, 200, 0], [300, 300, 50], "water 0 0 0 1 1") + &patch), ""));
    assert_eq!(end_of(&world, [100.0, 0.0, 99.0], [900.0, 0.0, 99.0]).x, 496.0);
    assert_eq!([0.0, 100.0].map(|x| end_of(&world, [x, 0.0, 200.0], [x, 0.0, -99.0]).z), [80.0, 16.0]);
    assert!(world.point_contents(Shape::WORLD, Vec3::new(250.0, 250.0, 25.0)).contains(Contents::WATER));
    // The walls' outsides and the water's underside are gone.
    assert_eq!(map.surfaces.len(), 6 + 5 + 1);
}

#[test]
fn the_three_notations_give_the_same_texture_coordinates() {
    let block = |paint| cuboid([0, 0, 32], [64, 64, 96], paint);
    let matrix = format!("{{\nbrushDef\n{}}}\n", block("( ( 0 0.03125 0.25 ) ( -0.03125 0 0.5 ) ) wall 0 0 0"));
    for brush in [block("wall 16 32 0 0.5 0.5"), block("wall [ 1 0 0 16 ] [ 0 -1 0 32 ] 0 0.5 0.5"), matrix] {
        let (map, _) = built(&room(6, &brush, ""));
        let top = map.vertices.iter().filter(|vertex| vertex.normal == Vec3::Z && vertex.position.z == 96.0);
        let mut seen =
            top.map(|vertex| vertex.texture - Vec2::new(vertex.position.x, 64.0 - vertex.position.y) / 32.0).peekable();
        assert!(seen.peek().is_some() && seen.all(|shift| shift.abs_diff_eq(Vec2::new(0.25, 0.5), 1e-4)), "{brush}");
    }
}

#[test]
fn walls_hide_what_is_behind_them_and_an_area_portal_parts_areas() {
    let walls =
        cuboid([-200, -512, 0], [-184, 400, 256], STANDARD) + &cuboid([184, -400, 0], [200, 512, 256], STANDARD);
    let (_, world) = built(&room(6, &(walls + &cuboid([190, -512, 0], [194, -400, 256], "portal 0 0 0 1 1")), ""));
    let [west, gap, middle, east] = [[-400.0, -400.0], [-400.0, 480.0], [0.0, 480.0], [400.0, 400.0]]
        .map(|[x, y]| world.locate(Vec3::new(x, y, 50.0)));
    let sees = |from: temblor_world::Location, to: temblor_world::Location| {
        world.sees(from.cluster.unwrap(), to.cluster.unwrap())
    };
    assert!(sees(gap, middle) && sees(middle, gap) && !sees(west, east));
    assert!(west.area == middle.area && middle.area != east.area);
}

#[test]
fn a_lamp_lights_the_floor_and_the_grid_and_a_block_casts_a_shadow() {
    let lamp = "{\n\"classname\" \"light\"\n\"origin\" \"0 0 200\"\n\"light\" \"300\"\n\"_color\" \"1 0 0\"\n}\n";
    let (map, _) = built(&room(6, &cuboid([32, -64, 90], [128, 64, 100], "wall 0 0 0 1 1 134217728 0 0"), lamp));
    let floor = map.surfaces.iter().find(|surface| surface.shape == Kind::Planar { normal: Vec3::Z }).unwrap();
    let (Lighting::Lightmap(page), corner) = (floor.lighting, map.vertices[floor.vertices.start]) else {
        panic!("it has no lightmap")
    };
    let light_at = |x: f32| {
        let texel = (corner.lightmap * 128.0 + (Vec2::X * x - corner.position.truncate()) / 16.0).as_usizevec2();
        map.lightmaps[page][texel.y * 128 + texel.x]
    };
    // 300 × 7500 / 200² is 56, and the lit roof adds to that.
    assert!(
        matches!(light_at(0.0), [56..=90, 0, 0]) && light_at(144.0)[0] < light_at(-144.0)[0] / 2,
        "{:?}",
        [0.0, 144.0, -144.0].map(light_at)
    );
    assert!(map.light_grid.len() == 17 * 17 * 3 && map.light_grid.iter().any(|sample| sample.directed[0] > 100));
    assert!(!map.entities.contains_str("\"light\""));
}

#[test]
fn a_model_turns_about_its_origin_brush_and_fog_is_cut_out() {
    let door = cuboid([100, 0, 0], [116, 64, 96], STANDARD) + &cuboid([92, -8, 40], [108, 8, 56], "origin 0 0 0 1 1");
    let (map, _) = built(&room(
        6,
        &cuboid([-512, -512, 0], [512, 512, 32], "mist 0 0 0 1 1"),
        &format!("{{\n\"classname\" \"func_rotating\"\n{door}}}\n"),
    ));
    assert_eq!([map.models[1].mins, map.models[1].maxs], [Vec3::new(0.0, 0.0, -48.0), Vec3::new(16.0, 64.0, 48.0)]);
    assert!(map.entities.contains_str("\"origin\" \"100 0 48\"\n\"model\" \"*1\""));
    assert_eq!(map.planes[map.brush_sides[map.fogs[0].visible_side.unwrap()].plane].normal, Vec3::Z);
    assert_eq!(map.surfaces.iter().filter(|surface| surface.fog.is_some()).count(), 6);
}

#[test]
fn faults_are_told_by_their_lines() {
    let leak = build(room(5, "", "")).err().unwrap();
    assert!(
        leak.to_string().starts_with("line 44: the map leaks: from this info_player_deathmatch")
            && leak.fault.trail.len() >= 2,
        "{leak}"
    );
    let flat = build(room(6, &cuboid([0, 0, 8], [64, 64, 8], STANDARD), "")).unwrap();
    assert_eq!(complaints(&flat), ["line 51: this brush has no volume, so it is left out"]);
    let flat_roof = build(room(5, &cuboid([-528, -528, 256], [528, 528, 256], STANDARD), "")).err().unwrap();
    assert!(flat_roof.fault.problem.contains("leaks") && flat_roof.warnings[0].line == 43, "{flat_roof:?}");
    let bare = build(room(6, "\"message\"\n\"music\" \"x\"\n", "")).err().unwrap();
    assert_eq!(bare.to_string(), "line 51: the key \"message\" has no value on its line");
    let typo = build(room(6, &cuboid([0; 3], [8; 3], "wall 0 O 0 1 1"), "")).err().unwrap();
    assert_eq!(typo.to_string(), "line 52: expected a number, and found \"O\"");
    let whole = room(6, "", "");
    assert!((0..whole.len() - 2).step_by(7).all(|length| build(&whole[..length]).is_err()));
}

#[test]
fn a_map_that_cannot_be_played_is_warned_of() {
    let lamp = "{\n\"classname\" \"light\"\n\"origin\" \"0 0 200\"\n}\n";
    assert_eq!(build(room(6, "", lamp)).unwrap().warnings, []);
    for (text, problem) in [
        (room(6, "", ""), "line 1: the map is pitch black"),
        (room(6, "", lamp).replace("info_player_deathmatch", "item_quad"), "line 1: nobody can start"),
        (room(6, "", lamp).replace("-400 24", "-400 -8"), "line 52: this info_player_deathmatch is inside a wall"),
    ] {
        let warnings = build(text).unwrap().warnings;
        assert!(warnings.len() == 1 && warnings[0].to_string().starts_with(problem), "{warnings:?}");
    }
}

#[test]
fn trenchbrooms_quotes_layers_and_details_are_read() {
    let block = |x| cuboid([x, -32, 0], [x + 16, 32, 200], STANDARD);
    let entities = [
        (r#""func_group" "_tb_id" "1" "_tb_layer_omit_from_export" "1""#, block(100)),
        (r#""func_group" "_tb_id" "2" "_tb_layer" "1""#, block(150)),
        (r#""func_door" "_tb_group" "2""#, block(200)),
        (r#""func_detail""#, block(300)),
    ];
    let entities = entities.map(|(keys, brush)| format!("{{\n\"classname\" {keys}\n{brush}}}\n")).concat();
    let (map, world) = built(&room(6, "\"message\" \"The \\\"Pit\\\"\"\n\"wad\" \"C:\\wads\\\"\n", &entities));
    assert!(map.entities.contains_str("\"The 'Pit'\"\n\"wad\" \"C:\\wads\\\"\n") && map.models.len() == 1);
    assert_eq!(end_of(&world, [0.0, 0.0, 99.0], [900.0, 0.0, 99.0]).x, 284.0);
}

#[test]
fn case_tabs_line_ends_and_latin_1_change_nothing() {
    let brush = format!("{{\nbrushDef\n{}}}\n", cuboid([0; 3], [8; 3], "( ( 1 0 0 ) ( 0 1 0 ) ) wall 0 0 0"));
    let text = room(6, &brush, "{\n\"classname\" \"light\"\n\"origin\" \"0 0 200\"\n}\n");
    let odd = text.to_uppercase().replace('\n', "\r").replace(") ", ")\t");
    let [clean, odd] = [text.into_bytes(), [b"// caf\xe9\r".as_slice(), odd.trim_end().as_bytes()].concat()]
        .map(|text| build(text).unwrap());
    assert!(odd.warnings.is_empty() && odd.bsp.eq_ignore_ascii_case(&clean.bsp));

    let foreign = build(room(6, &cuboid([0; 3], [8; 3], "café/mur 0 0 0 1 1"), "")).unwrap();
    assert_eq!(complaints(&foreign), ["line 51: textures/café/mur has neither an image nor a script"]);
}

#[test]
fn what_would_take_too_long_or_is_no_text_is_refused() {
    let vast = cuboid([-60_000; 3], [60_000; 3], "wall 0 0 0 1 1 134217728 0 0");
    let block = cuboid([0; 3], [8; 3], STANDARD);
    let faces = block.replace(['{', '}'], "").repeat(43);
    let shelf = |step| cuboid([-500, -500, 5 * step], [500, 500, 5 * step + 2], "wall 0 0 0 1 1 134217728 0 0");
    let shelves: String = (10..50).map(shelf).collect();
    for (text, problem) in [
        (room(6, &"{\n}\n".repeat(1 << 16), ""), "a map may have only 16384 entities, and 65536 brushes"),
        (room(6, "", &format!("{{\n{block}}}\n").repeat(256)), "a map may have only 255 entities with brushes"),
        (room(6, &format!("{{{faces}}}\n"), ""), "this brush has over 256 faces"),
        (room(6, &(shelves + "_lightmapscale 0.1\n"), ""), "the lightmaps would have over 16 million texels"),
        (room(6, "", &"{\n}\n".repeat(1 << 14)), "a map may have only 16384 entities"),
        (room(6, &"a b\n".repeat(256), ""), "this entity has over 256 keys"),
        (room(6, &(vast + "_lightmapscale 0.1\n"), ""), "the faces would be cut into over a million pieces"),
        (room(6, "", "\0{"), "there is a NUL byte"),
    ] {
        let fault = build(text).err().unwrap().fault;
        assert!(fault.problem.starts_with(problem), "{fault}");
    }
}

#[test]
fn space_may_be_cut_into_only_so_many_pieces() {
    // Slabs across each axis of the room, which all cross each other.
    let lattice = |count: i32, paint: &str| {
        let slab = |number: i32| {
            let (mut min, mut max, axis) = ([-512, -512, 0], [512, 512, 256], number as usize % 3);
            min[axis] = 50 + 6 * (number / 3);
            max[axis] = min[axis] + 3;
            cuboid(min, max, paint)
        };
        (0..3 * count).map(slab).collect::<String>()
    };
    // 67³ cells, in a room whose leak would be found next; and 25³ clusters, with 45,000 portals.
    for text in [room(5, &lattice(33, STANDARD), ""), room(6, &lattice(12, "hint 0 0 0 1 1"), "")] {
        let fault = build(text).err().unwrap().fault;
        assert!(fault.problem.starts_with("the structural brushes cut space into too many pieces"), "{fault}");
    }
}

#[test]
fn what_lies_too_far_out_or_has_too_many_corners_is_left_out() {
    let far = build(room(6, &cuboid([0, 0, 65_530], [8, 8, 65_540], STANDARD), "")).unwrap();
    assert_eq!(
        complaints(&far),
        ["line 51: this brush is open on one side, or lies beyond 65536 units, so it is left out"]
    );

    // One surface with 3 million corners. Its frame, its vertex and its triangles are all zeros.
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let header = [b"IDP3".to_vec(), words(&[15]), vec![0; 68], words(&[1, 0, 1, 0, 216, 216, 108, 0])];
    let surface = [vec![0; 72], words(&[1, 0, 1, 1 << 20, 108, 108, 108, 108, 0]), vec![0; 12 << 20]];
    let model = [header.concat(), surface.concat()].concat();
    // The leak ends the work before the two that fit are lit.
    let text = room(5, "", &"{\n\"classname\" \"misc_model\"\n\"model\" \"big.md3\"\n}\n".repeat(3));
    let failure = build_with(text, &|name| (name == b"big.md3").then(|| model.clone())).err().unwrap();
    let left_out = failure.warnings.iter().map(ToString::to_string).filter(|warning| warning.contains("left out"));
    assert_eq!(
        Vec::from_iter(left_out),
        ["line 56: the map's models have over 8388608 corners, so this misc_model is left out"]
    );
}

#[test]
fn neither_the_threads_nor_the_way_of_saving_change_a_byte() {
    let text = room(
        6,
        &cuboid([-200, -512, 0], [-184, 400, 256], STANDARD),
        "{\n\"classname\" \"light\"\n\"origin\" \"0 0 200\"\n}\n",
    );
    let wide: Vec<u8> =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let on = |threads, text: &[u8]| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| build(text).unwrap().bsp)
    };
    assert!(on(1, text.as_bytes()) == on(5, &wide));
}
