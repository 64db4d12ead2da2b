//! The `.map` text of level editors, through every step of the compiler that can fail.

use std::sync::LazyLock;

use temblor_fixtures::cuboid;
use temblor_formats::material::Library;
use temblor_map_compiler::{Quality, Setup, check};

use crate::inputs::utf16;

/// None has a lightmap, whose page would be most of a compiled map.
const SCRIPTS: &str = "textures/a {\n{\nmap $whiteimage\n}\n}
textures/w {\nsurfaceparm water\ntessSize 64\n{\nmap $whiteimage\n}\n}
textures/f {\nsurfaceparm fog\nsurfaceparm trans\nfogparms ( 1 1 1 ) 100\n}
textures/o {\nsurfaceparm origin\nsurfaceparm nodraw\n}
textures/p {\nsurfaceparm areaportal\nsurfaceparm nodraw\nsurfaceparm trans\n}";
const PLAIN: &str = "a 0 0 0 1 1";

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let mut library = Library::default();
    library.add_file(String::new(), SCRIPTS.as_bytes());
    library
});

pub(crate) fn setup() -> Setup<'static> {
    Setup {
        scripts: &LIBRARY,
        files: &|name| name.ends_with(b".md3").then(crate::models::md3),
        quality: Quality::Draft,
        progress: &|_, _| {},
    }
}

/// Builds the tree, floods it and lays the faces out.
pub fn read(input: &[u8]) -> bool {
    check(input, setup()).is_ok()
}

/// A bare room, also as UTF-16, and a furnished one.
pub fn seeds() -> Vec<Vec<u8>> {
    vec![room("", "").into(), utf16(&room("", "")), furnished_room().into()]
}

/// With each notation, a patch, water, fog, an area portal, a door and a model.
pub(crate) fn furnished_room() -> String {
    let column = |x: i32| format!("( {})\n", [0, 16, 32].map(|y| format!("( {x} {y} {} 0 0 ) ", x * y % 500)).concat());
    let inside = [
        cuboid([0, 0, 0], [32, 32, 8], "w [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1"),
        cuboid([-64, -64, 0], [64, 0, 16], "f 0 0 0 1 1"),
        cuboid([40, -64, 0], [44, 64, 64], "p 0 0 0 1 1"),
        format!("{{\nbrushDef\n{}}}\n", cuboid([-9, 0, 0], [0, 9, 9], "( ( 1 0 0 ) ( 0 1 0 ) ) a 134217728 0 0")),
        format!("{{\npatchDef2\n{{\na\n( 3 3 0 0 0 )\n(\n{})\n}}\n}}\n", [0, 4, 8].map(column).concat()),
    ];
    let door = cuboid([0, 40, 0], [8, 60, 32], PLAIN) + &cuboid([0, 40, 0], [2, 42, 2], "o 0 0 0 1 1");
    let model = "{\nclassname misc_model\nmodel m.md3\norigin \"9 9 9\"\nmodelscale 2\n}\n";
    room(&inside.concat(), &format!("{{\nclassname func_door\n{door}}}\n{model}"))
}

fn room(inside: &str, entities: &str) -> String {
    let wall = |side: usize| {
        let mut corners = [[-72, -72, -8], [72; 3]];
        corners[1 - side % 2][side / 2] = [[-64, -64, 0], [64; 3]][side % 2][side / 2];
        cuboid(corners[0], corners[1], PLAIN)
    };
    let (walls, start) = ((0..6).map(wall).collect::<String>(), "classname info_player_start\norigin \"-30 30 24\"");
    format!("{{\n\"classname\" \"worldspawn\"\n{walls}{inside}}}\n{{\n{start}\n}}\n{entities}")
}
