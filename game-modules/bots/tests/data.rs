//! OpenArena's own characters and area files.

use proptest::prelude::*;
use temblor_bots::{Character, Navigation, ScriptError};
use temblor_files::GamePath;
use temblor_rules::{Tables, WeaponId};

fn from_game(name: &str) -> Option<Vec<u8>> {
    temblor_fixtures::files().read(&GamePath::parse(format!("botfiles/{name}")).ok()?).ok().map(|file| file.bytes)
}

fn with_file(content: &[u8], skill: i32) -> Result<Character, ScriptError> {
    let read = |name: &str| if name == "mine.c" { Some(content.to_vec()) } else { from_game(name) };
    Character::load("mine.c", skill, &Tables::default(), &read)
}

#[test]
fn every_character_loads_and_has_tastes_of_its_own() {
    let names = temblor_fixtures::files().list("botfiles/bots", "_c.c");
    let load = |name: &str| Character::load(&format!("bots/{name}"), 3, &Tables::default(), &from_game).unwrap();
    let characters: Vec<Character> = names.iter().map(|name| load(&name.to_string())).collect();
    assert!(characters.len() >= 24 && characters.iter().all(|character| character.weapon_tastes.len() > 8));
    // His file rates the chaingun 365, the railgun 190 and the rocket launcher 150.
    let [chaingun, railgun, rockets] = [WeaponId::CHAINGUN, WeaponId::RAILGUN, WeaponId::ROCKET_LAUNCHER]
        .map(|weapon| load("sarge_c.c").weapon_tastes[&weapon]);
    assert!(chaingun > railgun && (railgun / rockets - (190.0_f32 / 150.0).sqrt()).abs() < 0.001);
}

#[test]
fn skills_between_two_blocks_are_mixed_however_the_file_was_saved() {
    let text = "#include \"chars.h\"\n#define HALF(x) $evalfloat((x) > 0 ? (x) / 2 : 9)\n#ifdef NOTHING\nbroken\n#endif\n\
                skill 1 { CHARACTERISTIC_AGGRESSION HALF(0.5) } /* and */\nskill 5\n{\n CHARACTERISTIC_AGGRESSION 0.75 // top\n}";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        text.into(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        utf16,
    ] {
        assert_eq!([1, 2, 3, 5].map(|skill| with_file(&file, skill).unwrap().aggression), [0.25, 0.375, 0.5, 0.75]);
    }
}

#[test]
fn a_file_that_never_ends_or_ends_too_soon_is_an_error() {
    let brackets = format!("skill $evalint({}1{})", "(".repeat(10_000), ")".repeat(10_000));
    for (content, message) in [
        ("#include \"mine.c\"", "botfiles/mine.c, line 1: files include each other too deeply"),
        ("#define A A A\nA", "botfiles/mine.c, line 2: the script is too long, or a macro never ends"),
        ("#include \"gone.h\"", "botfiles/mine.c, line 1: there is no file gone.h"),
        ("skill 1 { 41", "botfiles/mine.c: it ends where a number should be"),
        ("", "botfiles/mine.c: it ends where skill should be"),
        (&brackets, "botfiles/mine.c, line 1: a sum is nested too deeply"),
        ("skill 1 {\n41 HALF }", "botfiles/mine.c, line 2: expected a number, not \"HALF\""),
    ] {
        assert_eq!(with_file(content.as_bytes(), 1).unwrap_err().to_string(), message);
    }
    let absent = Character::load("gone.c", 1, &Tables::default(), &from_game).unwrap_err();
    assert_eq!(absent.to_string(), "botfiles/gone.c: there is no such file");
}

#[test]
fn includes_macros_and_numbers_cannot_multiply_without_end() {
    let fourfold = |name: &str| {
        let next = name.parse::<u8>().ok()? + 1;
        Some(format!("#include \"{next}\"\n").repeat(if next < 16 { 4 } else { 0 }).into_bytes())
    };
    let error = Character::load("0", 1, &Tables::default(), &fourfold).unwrap_err().to_string();
    assert!(error.ends_with("the script is too long, or a macro never ends"), "{error}");

    let unused = format!("#define F(x)\n#define G F({})\n{}", "1 ".repeat(9999), "G ".repeat(9999));
    let error = with_file(unused.as_bytes(), 1).unwrap_err().to_string();
    assert_eq!(error, "botfiles/mine.c, line 3: the script is too long, or a macro never ends");
    let huge = "9".repeat(400);
    let extremes = format!("skill 1 {{ 41 -{huge} 42 $evalfloat({huge} - {huge}) }} skill 5 {{ 41 {huge} }}");
    let character = with_file(extremes.as_bytes(), 1).unwrap();
    assert_eq!([character.aggression, character.caution], [0.0; 2]);
}

#[test]
fn every_area_file_loads_for_its_own_map() {
    let census = temblor_fixtures::map_census();
    let rows = census.rows().filter(|row| row["map"] != "islandctf");
    let load =
        |map: &str, checksum| Navigation::from_aas(&temblor_fixtures::read(&format!("maps/{map}.aas")), checksum);
    let sizes: Vec<_> =
        rows.map(|row| load(row["map"], row["checksum"].parse().unwrap()).expect(row["map"]).size()).collect();
    // All but the links for the grappling hook and for bobbing platforms.
    assert_eq!((sizes.len(), sizes.iter().map(|(_, reaches)| reaches).sum()), (84, 325_405));
}

proptest! {
    #[test]
    fn no_scribble_in_an_area_file_panics(scribbles in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..200)) {
        let mut file = temblor_fixtures::read("maps/aggressor.aas");
        for (place, byte) in scribbles {
            *place.get_mut(&mut file) = byte;
        }
        if let Ok(navigation) = Navigation::from_aas(&file, -412_133_527) {
            prop_assert!(navigation.size().1 > 0);
        }
    }
}
