//! Quake's and Quake II's maps, with their entities.

use temblor_fixtures::older::{self, Format, GREEN, RED, Room};
use temblor_formats::bsp::Bsp;

const POINTS: [&str; 8] = [
    "path_corner targetname=a target=b origin=0,0,9",
    "path_corner targetname=b target=a wait=-1",
    "func_areaportal targetname=p style=1",
    "misc_teleporter target=a origin=9,9,9",
    "trigger_relay target=a delay=1 message=hi",
    "item_rockets spawnflags=1",
    "weapon_grenadelauncher",
    "light style=32 spawnflags=1",
];
const BOXES: [&str; 3] = ["func_door target=p team=t", "func_train target=a", "trigger_push angle=-1"];

/// Converts a map, and uses it as any other.
pub fn read(input: &[u8]) -> bool {
    Bsp::load(input, b"maps/room.bsp", &neighbours).is_ok_and(|map| {
        map.embedded.images.iter().for_each(|(_, picture)| crate::images::check(picture));
        crate::maps::is_playable(&map)
    })
}

pub(crate) fn neighbours(name: &[u8]) -> Option<Vec<u8>> {
    match name {
        b"gfx/palette.lmp" => Some(older::palette()),
        b"pics/colormap.pcx" | b"skin.pcx" => Some(older::pcx(GREEN)),
        b"textures/wall.wal" => Some(older::wal(RED)),
        _ => None,
    }
}

/// In each format a room with entities, and rooms with light, ripples and a sky.
pub fn seeds() -> Vec<Vec<u8>> {
    // Light would be most of a file.
    let dark = |flags, textures: &[&'static str]| {
        let mut room = Room::default();
        (room.flags, room.light, room.textures) =
            (flags, Vec::new(), textures.iter().map(|&name| (name, RED)).collect());
        room
    };
    let busy = POINTS.into_iter().fold(dark(0, &["wall"]), Room::with);
    let busy = BOXES.into_iter().fold(busy, |room, entity| room.with_box(entity, [0; 3], [16; 3]));
    let rooms = [busy, Room::default(), dark(8, &["*water", "+0a", "+aa"]), dark(4, &["sky1", "{a"])];
    let formats = [Format::Quake, Format::Bsp2, Format::Quake2];
    rooms.iter().flat_map(|room| formats.map(|format| room.to_bsp(format))).collect()
}
