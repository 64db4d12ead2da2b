//! The formats of Quake and Quake II.

use proptest::prelude::*;
use temblor_fixtures::older::{self, Format, GREEN, RED, Room, ints};
use temblor_formats::bsp::{Bsp, Game, Lighting};
use temblor_formats::image::{Picture, Wad};
use temblor_formats::model::{Facing, Form, Model};
use temblor_text::ByteSlice;

use crate::Damage;

const FORMATS: [Format; 3] = [Format::Quake, Format::Bsp2, Format::Quake2];

fn neighbours(name: &[u8]) -> Option<Vec<u8>> {
    match name {
        b"gfx/palette.lmp" => Some(older::palette()),
        b"pics/colormap.pcx" | b"models/thing/skin.pcx" => Some(older::pcx(GREEN)),
        b"textures/wall.wal" => Some(older::wal(RED)),
        _ => None,
    }
}

fn load(room: &Room, format: Format) -> Bsp {
    Bsp::load(&room.to_bsp(format), b"maps/room.bsp", &neighbours).unwrap()
}

fn models() -> [Vec<u8>; 5] {
    [
        older::mdl(),
        older::md2("c:\\junk\\skin.pcx"),
        older::spr(3),
        older::sp2("skin.pcx"),
        Room::default().to_bsp(Format::Quake),
    ]
}

#[test]
fn each_format_of_map_gives_the_same_room() {
    for (format, game) in FORMATS.into_iter().zip([Game::Quake, Game::Quake, Game::Quake2]) {
        let mut room = Room::default();
        room.light.push((5, 30));
        let map = load(&room, format);
        assert_eq!((map.game, map.surfaces.len(), map.embedded.warnings.len()), (game, 6, 0), "{format:?}");
        assert_eq!([map.models[0].mins.to_array(), map.models[0].maxs.to_array()], [[-256.0, -256.0, 0.0], [256.0; 3]]);
        assert!(
            map.surfaces
                .iter()
                .all(|surface| matches!(surface.lighting, Lighting::Styled { styles, .. } if styles[..] == [0, 5]))
        );
        assert!(map.embedded.images.iter().any(|(_, picture)| picture.pixels[0] == [200, 0, 0, 255]));
        assert!(map.light_grid.iter().any(|sample| sample.ambient != [0; 3]));
    }
}

#[test]
fn entities_become_the_stock_games_or_are_counted() {
    let room = ["monster_ogre", "monster_ogre", "light", "item_health spawnflags=2", "weapon_nailgun spawnflags=2048"];
    let room = room.into_iter().fold(Room::default(), Room::with);
    let [quake, quake2] = [Format::Quake, Format::Quake2].map(|format| load(&room, format));
    assert_eq!(quake.summary_of_left_out().unwrap(), "left out of this Quake map: 2 monster_ogre");
    assert!(quake.entities.contains_str("item_health_mega") && !quake.entities.contains_str("weapon_"));
    assert!(quake2.entities.contains_str("\"item_health\"") && quake2.entities.contains_str("quake2"));
}

#[test]
fn entities_are_bounded_in_their_keys_and_in_how_they_name_each_other() {
    let wordy = Room::default().with(&format!("light{}", " a=b".repeat(256)));
    let refusal = Bsp::parse(&wordy.to_bsp(Format::Quake)).unwrap_err().to_string();
    assert!(refusal.starts_with("entities lump: entity 2 has over 256 keys"), "{refusal}");

    // Each door would otherwise note each portal, once for each door of its team.
    let room = Room::default().with_box("func_wall", [0; 3], [8; 3]);
    let room = std::iter::repeat_n("func_door model=*1 team=t target=p", 100).fold(room, Room::with);
    let room = std::iter::repeat_n("func_areaportal targetname=p", 30_000).fold(room, Room::with);
    assert_eq!(load(&room, Format::Quake2).models.len(), 102);
}

#[test]
fn the_totals_of_a_map_are_bounded() {
    const ENTITIES: usize = 0;
    const TEXTURES: usize = 2;
    const VERTICES: usize = 3;
    const FACES: usize = 7;
    const FACE_EDGES: usize = 13;
    let refusal = |lumps: &[(usize, Vec<u8>)]| {
        let mut file = Room::default().to_bsp(Format::Quake);
        for (lump, content) in lumps {
            let place = ints(&[file.len() as i32, content.len() as i32]);
            file[4 + 8 * lump..][..8].copy_from_slice(&place);
            file.extend(content);
        }
        Bsp::parse(&file).map(drop).unwrap_err().to_string()
    };
    // A small file can list one texture, or one run of edges, many times.
    let textures = |count: i32| {
        let (directory, header) = (ints(&[4 + 4 * count]).repeat(count as usize), ints(&[256, 256, 40, 0, 0, 0]));
        [ints(&[count]), directory, b"clip".to_vec(), vec![0; 12], header, vec![0; 256 * 256]].concat()
    };
    let face = ints(&[0, 0, 65_535, -1, -1]);
    let zigzag = |reach: f32| [[0.0; 3], [reach; 3]].as_flattened().repeat(12).into_iter().flat_map(f32::to_le_bytes);
    for (lumps, cause) in [
        (vec![(ENTITIES, "{ }\n".repeat(32_769).into())], "entity 32768 is one too many"),
        (vec![(ENTITIES, format!("{{ a \"{}\" }}", "b".repeat(65_537)).into())], "a value of over 65536 bytes"),
        (vec![(TEXTURES, textures(8193))], "over 8192 textures"),
        (vec![(TEXTURES, textures(2049))], "over 134217728 texels"),
        (vec![(VERTICES, zigzag(2e7).collect())], "beyond 16777216 units"),
        (vec![(VERTICES, zigzag(2e5).collect())], "over 67108864 light samples"),
        (vec![(FACES, face.repeat(129)), (FACE_EDGES, ints(&[1; 65_535]))], "over 8388608 corners"),
    ] {
        let refusal = refusal(&lumps);
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn what_is_missing_gives_a_warning_and_what_is_cut_short_an_error() {
    let bare = Bsp::parse(&Room::default().to_bsp(Format::Quake2)).unwrap().embedded.warnings;
    assert!(
        bare[0].contains("pics/colormap.pcx is missing") && bare[1].contains("textures/wall.wal is missing"),
        "{bare:?}"
    );
    let file = Room::default().to_bsp(Format::Quake);
    let refusal = Bsp::parse(&file[..file.len() - 1]).unwrap_err().to_string();
    assert!(refusal.contains("models") && refusal.contains("end of the file"), "{refusal}");
    let wrong_light =
        Bsp::load(&file, b"maps/a.bsp", &|name| neighbours(name).or(Some(b"QLIT\x01\0\0\0abc".to_vec()))).unwrap();
    assert_eq!(wrong_light.embedded.warnings, ["maps/a.lit does not fit this map, so its light is grey"]);
    assert!(Bsp::parse(&[&[30, 0, 0, 0], &file[4..]].concat()).unwrap_err().to_string().contains("Half-Life"));
}

#[test]
fn models_are_told_by_their_first_bytes() {
    let parsed = models().map(|file| Model::parse(&file, b"models/thing/tris.md3", &neighbours).unwrap());
    let described = parsed.each_ref().map(|model| (model.format, model.frames.len(), model.embedded.warnings.len()));
    assert_eq!(described, [("MDL", 2, 0), ("MD2", 2, 0), ("SPR", 1, 0), ("SP2", 1, 0), ("brush model", 1, 0)]);
    assert!(
        matches!(&parsed[0].form, Form::Mesh(mesh) if mesh.shape.frames.len() == 3 && mesh.skins[1].at(1.5).0[0] == 2)
    );
    assert!(
        matches!(&parsed[2].form, Form::Sprite(sprite) if sprite.facing == Facing::Fixed && sprite.cards.len() == 2)
    );
    for file in models() {
        assert!((0..file.len().min(700)).all(|length| Model::parse(&file[..length], b"a", &neighbours).is_err()));
    }
}

#[test]
fn a_models_counts_are_bounded() {
    let [mdl, md2, spr, sp2, _] = models();
    for (file, offset, count, message) in [
        (&mdl, 48, 257_u32, "the count of skins is 257, not from 0 to 256"),
        (&mdl, 68, 65_536, "the count of frames is 65536, not from 1 to 65535"),
        (&md2, 20, 65, "the count of skins is 65, not from 0 to 64"),
        (&md2, 40, 65_536, "the count of frames is 65536, not from 1 to 65535"),
        (&spr, 24, 1025, "the count of frames is 1025, not from 1 to 1024"),
        (&sp2, 8, 1025, "the count of frames is 1025, not from 1 to 1024"),
    ] {
        let file = [&file[..offset], &count.to_le_bytes(), &file[offset + 4..]].concat();
        assert_eq!(Model::parse(&file, b"a", &neighbours).err().unwrap().to_string(), message);
    }

    // Its triangles and its frames are the same zeros.
    let header = [8, 16, 16, 44, 0, 1, 0, 4000, 0, 4000, 68, 68, 68, 68, 0, 0].map(i32::to_le_bytes);
    let file = [b"IDP2".to_vec(), header.concat(), vec![0; 44 * 4000]].concat();
    let error = Model::parse(&file, b"a", &neighbours).err().unwrap();
    assert_eq!(error.to_string(), "the frames are 4000, too many for 4000 triangles");
}

#[test]
fn a_tga_may_have_a_palette_or_runs_of_grey() {
    let decode = |start: [u8; 8], data: &[u8]| {
        Picture::decode(b"tga", &[&start[..], &[0, 0, 0, 0, 2, 0, 1, 0, 8, 0], data].concat()).unwrap().pixels
    };
    assert_eq!(decode([0, 0, 11, 0, 0, 0, 0, 0], &[0x81, 7]), [[7, 7, 7, 255]; 2]);
    assert_eq!(decode([0, 1, 1, 5, 0, 2, 0, 24], &[1, 2, 3, 4, 5, 6, 6, 5]), [[6, 5, 4, 255], [3, 2, 1, 255]]);
}

#[test]
fn images_take_their_own_games_palette() {
    for (extension, file) in [("lmp", older::lmp(GREEN)), ("wal", older::wal(GREEN)), ("pcx", older::pcx(GREEN))] {
        let picture =
            Picture::decode_any(extension.as_bytes(), &file, &neighbours, |warning| panic!("{warning}")).unwrap();
        assert_eq!(picture.pixels, [[0, 200, 0, 255]; 256], "{extension}");
    }
    let wad = older::wad("WALL", RED);
    assert!(Wad::parse(&wad).unwrap().find(b"wall").is_some());
    assert!(Wad::parse(&wad[..wad.len() - 1]).is_err_and(|error| error.to_string().contains("directory")));
}

proptest! {
    #[test]
    fn a_damaged_older_map_is_refused_or_whole(damage in Damage::any(), format in 0..3usize) {
        let mut room = Room::default().with_box("func_door", [0, 0, 0], [32, 32, 32]);
        // Or most of the damage would be to light.
        room.light.clear();
        if let Ok(map) = Bsp::load(&damage.done_to(&room.to_bsp(FORMATS[format]), 160), b"a.bsp", &neighbours) {
            let is_whole = |surface: &temblor_formats::bsp::Surface| map.indexes[surface.indexes.clone()].iter().all(|&index| (index as usize) < surface.vertices.len());
            prop_assert!(map.surfaces.iter().all(is_whole) && map.vertices.iter().all(|vertex| vertex.position.is_finite()));
        }
    }

    #[test]
    fn a_damaged_older_model_is_refused_or_whole(damage in Damage::any(), kind in 0..4usize) {
        if let Ok(model) = Model::parse(&damage.done_to(&models()[kind], 68), b"a", &neighbours) {
            let count = match &model.form { Form::Mesh(mesh) => mesh.shape.frames.len(), Form::Sprite(sprite) => sprite.cards.len() };
            prop_assert!(model.frames.iter().all(|cycle| cycle.at(0.7).0.iter().all(|&member| member < count)));
        }
    }
}
