//! The characters and weights of `botfiles/`.

use temblor_bots::Character;
use temblor_rules::Tables;

use crate::inputs::{file_of, joined};

const CHARACTER: &str = r#"#include "2"
skill 1 { AGGRESSION HALF(0.5) 3 "1" 40 "1" 7 $evalfloat(-(1 + 2) * 3) } /* and */
skill 5 { AGGRESSION 0.75 37 $evalint(7 / 2 >= 3 || !1) }
"#;
const WEIGHTS: &str = r#"weight "Shotgun" { switch (1) { case 1: return 0; case 200: { return balance(9, 1, 20); } default: return 5; } }
weight "weapon_railgun" return 80;
weight "item_quad" return 400;
"#;
const HEADER: &str = "#ifndef AGGRESSION\n#define AGGRESSION 41\n#else\n#undef AGGRESSION\n#endif
#if 1 != 2 && 1\n#define HALF(x) $evalfloat((x) > 0 ? (x) / 2 : 9) // half\n#endif\n";

/// Loads the first file as a character.
pub fn read(input: &[u8]) -> bool {
    let Ok(character) = Character::load("0", 3, &Tables::default(), &|name| file_of(input, name.as_bytes())) else {
        return false;
    };
    let Character { aggression, caution, jumpiness, rocket_jumping, clumsiness, slowness, .. } = character;
    let tastes = character.item_tastes.values().chain(character.weapon_tastes.values()).copied();
    let mut numbers = tastes.chain([aggression, caution, jumpiness, rocket_jumping, clumsiness, slowness]);
    assert!(numbers.all(|number| (0.0..2.0).contains(&number)), "{character:?}");
    true
}

/// A character, its weights and a header.
pub fn seeds() -> Vec<Vec<u8>> {
    vec![joined(&[CHARACTER, WEIGHTS, HEADER])]
}
