use std::sync::LazyLock;

use proptest::prelude::*;
use temblor_fixtures::read;
use temblor_formats::md3::Md3;
use temblor_formats::skin;

use crate::Damage;

fn model(path: &str) -> Md3 {
    Md3::parse(&read(&format!("models/{path}.md3"))).unwrap_or_else(|error| panic!("{path}: {error}"))
}

#[test]
fn the_odd_models_of_the_data_load() {
    assert_eq!(model("players/sorceress/lower").frames.len(), 325);
    assert_eq!(model("weaphits/kamboom2").surfaces.len(), 24);
    assert_eq!(model("players/gargoyle/lower_1").frames.len(), 206);
    assert!(model("players/tony/lower").surfaces.iter().any(|surface| surface.triangles.is_empty()));
    assert!(
        model("ammo/rocket/rocket").surfaces.iter().all(|surface| !surface.name.iter().any(u8::is_ascii_uppercase))
    );

    let tags_only = model("players/angelyss/upper");
    assert!(tags_only.surfaces.is_empty());
    let head = tags_only.tags.iter().find(|tag| tag.name == "tag_head").unwrap();
    assert_eq!(head.frames.len(), tags_only.frames.len());
}

static GIB: LazyLock<Vec<u8>> = LazyLock::new(|| read("models/gibs/arm.md3"));

#[test]
fn errors_name_the_part() {
    assert_eq!(Md3::parse(&[0; 200]).unwrap_err().to_string(), "not an MD3 model of version 15");
    let cut = Md3::parse(&GIB[..GIB.len() - 8]).unwrap_err().to_string();
    assert!(
        cut.starts_with("surface ") && cut.contains("vertices: ") && cut.ends_with("pass the end of the file"),
        "{cut}"
    );
}

#[test]
fn parts_that_share_their_bytes_cannot_multiply_a_file() {
    let (mut file, surface) = (GIB.clone(), u32::from_le_bytes(GIB[100..104].try_into().unwrap()) as usize);
    // The first surface ends where it begins, so it is also each of the others.
    file[surface + 104..surface + 108].fill(0);
    file[84..88].copy_from_slice(&999_u32.to_le_bytes());
    let error = Md3::parse(&file).unwrap_err().to_string();
    assert!(error.ends_with("its parts overlap: they add up to more than the file"), "{error}");
}

#[test]
fn a_skin_keeps_its_first_256_lines() {
    let pairs = skin::parse((1..=300).map(|number| format!("part{number},cloth\n")).collect::<String>().as_bytes());
    assert!(pairs.len() == 256 && pairs[255].surface == "part256");
}

#[test]
fn skins_skip_tags_and_ignore_line_ends() {
    let pairs = skin::parse(b"\xef\xbb\xbftag_head,\r\nU_Torso,models/Body.tga // note\r\ntag_weapon\r\nhat,\r\nhair");
    let pairs: Vec<_> = pairs.iter().map(|pair| format!("{}={}", pair.surface, pair.shader)).collect();
    assert_eq!(pairs, ["u_torso=models/Body.tga", "hat=hair"]);
}

#[test]
fn a_skin_reads_the_same_however_it_was_saved() {
    let clean = "tag_head, // café\nU_Torso, models/a.tga\nhat,models/b.tga\n";
    let expected = skin::parse(b"u_torso,models/a.tga hat,models/b.tga");
    assert!(expected.len() == 2 && crate::as_saved(clean).iter().all(|file| skin::parse(file) == expected));
    assert_eq!(skin::parse(b"hat,models/j\xfcrgen/b.tga")[0].shader, b"models/j\xfcrgen/b.tga".as_slice());
}

proptest! {
    #[test]
    fn a_damaged_model_is_refused_or_safe_to_index(damage in Damage::any()) {
        let Ok(model) = Md3::parse(&damage.done_to(&GIB, 300)) else { return Ok(()) };
        for surface in &model.surfaces {
            prop_assert_eq!(surface.poses.len(), surface.coordinates.len() * model.frames.len());
            prop_assert!(surface.triangles.as_flattened().iter().all(|&at| (at as usize) < surface.coordinates.len()));
        }
    }
}
