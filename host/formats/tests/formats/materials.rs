use glam::Vec2;
use proptest::prelude::*;
use temblor_files::GamePath;
use temblor_formats::image::EXTENSIONS;
use temblor_formats::material::{Library, Map, Reshape, Script, lookup_name, sort};
use temblor_renderer::{AlphaGen, Blend, Cull, FogFade, TcGen, TcMod};

use crate::Damage;

#[test]
fn the_scripts_of_the_data_load_and_fail_as_in_the_reference_engine() {
    let files = temblor_fixtures::files();
    let mut library = Library::default();
    for name in files.list("scripts", ".shader") {
        assert_eq!(library.add_file(name.to_string(), &temblor_fixtures::read(&format!("scripts/{name}"))), []);
    }
    let exists =
        |name| GamePath::parse(name).unwrap().candidates(&EXTENSIONS).iter().any(|path| files.locate(path).is_some());
    let scripts: Vec<_> = library.names().map(|name| library.script(name).unwrap().0).collect();
    assert_eq!(scripts.len(), 2228);
    let faults: Vec<_> = scripts.iter().filter_map(|script| Some(script.fault.as_ref()?.problem.as_str())).collect();
    assert_eq!(faults, ["it has no stages"; 28]);

    let has_its_images = |script: &&Script| {
        script.stages.iter().all(|stage| match &stage.map {
            Some(Map::Images { names, .. }) => names.iter().cloned().all(exists),
            _ => true,
        })
    };
    let loaded: Vec<_> = scripts.iter().filter(|script| script.fault.is_none()).filter(has_its_images).collect();
    let count = |test: &dyn Fn(&Script) -> bool| loaded.iter().filter(|script| test(script)).count();
    let by_stages: [_; 8] = std::array::from_fn(|stages| count(&|script| script.stages.len() == stages));
    assert_eq!(by_stages, [44, 576, 469, 592, 117, 35, 8, 1]);
    assert_eq!(count(&|script| script.reshape == Some(Reshape::Sprite)), 161);
    assert_eq!(count(&|script| script.sky.is_some()), 80);
    assert_eq!(count(&|script| script.fog.is_some()), 56);
    assert_eq!(count(&|script| script.stages.iter().any(|stage| stage.stage.tc_gen == TcGen::Environment)), 238);
}

const SAMPLE: &[u8] =
    b"\xef\xbb\xbfTextures/Glow\r\n{\r\n CULL None//both\r\n {\r map a.tga\r blendFunc GL_ONE GL_DST_ALPHA
 rgbGen vertex\n alphaGen identity\n tcMod scroll 1 2 surplus\n tcMod scale 3\n tcMod rotate 9\n }\n}
broken\n{\n{\nmap b\n}\nshiny 1\n}
unclosed\n{\n{\nmap c\n}
after\n{\n{\nmap $lightmap\n}\n}
textures/glow\n{\n}";

#[test]
fn defaults_follow_from_what_a_script_says() {
    let mut library = Library::default();
    library.add_file("sample".into(), SAMPLE);
    let (glow, _) = library.script(&lookup_name(b"textures/GLOW.jpg")).unwrap();
    assert_eq!((glow.fault, glow.cull, glow.sort), (None, Cull::None, sort::BLENDED));
    let stage = glow.stages[0].stage;
    assert_eq!((stage.blend, stage.depth_write, stage.alpha), (Blend::ADD, false, AlphaGen::Vertex));
    assert_eq!(stage.fog_fade, FogFade::Color);
    assert_eq!(*stage.tc_mods, [TcMod::Scroll(Vec2::new(1.0, 2.0))]);
}

#[test]
fn a_material_has_at_most_8_stages() {
    let fault = |stages: usize| {
        let mut library = Library::default();
        library.add_file(String::new(), format!("many\n{{\n{}}}", "{\nmap a\n}\n".repeat(stages)).as_bytes());
        library.script(&"many".into()).unwrap().0.fault.map(|fault| fault.to_string())
    };
    assert_eq!([fault(8), fault(9)], [None, Some("line 27: it has more than 8 stages".into())]);
}

#[test]
fn a_bad_definition_costs_only_itself() {
    let mut library = Library::default();
    let skipped = library.add_file("sample".into(), SAMPLE);
    assert_eq!(skipped.iter().map(ToString::to_string).collect::<Vec<_>>(), ["line 22: unclosed is never closed"]);
    let (broken, file) = library.script(&"broken".into()).unwrap();
    assert_eq!((file, broken.stages.len()), ("sample", 1));
    assert_eq!(broken.fault.unwrap().to_string(), "line 19: unknown keyword shiny");
    assert_eq!(library.script(&"after".into()).unwrap().0.stages[0].stage.tc_gen, TcGen::Lightmap);

    library.add_file("later".into(), b"broken { { map b\n } }");
    assert_eq!(library.script(&"broken".into()).unwrap().0.fault, None);
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let clean = "textures/a // café\n{\n cull none\n {\n  map a.tga\n  tcmod scroll 1 2\n }\n oops\n}\n";
    let read = |file: &[u8]| {
        let mut library = Library::default();
        assert_eq!(library.add_file(String::new(), file), []);
        format!("{:?}", library.script(&"textures/a".into()).unwrap().0).to_lowercase()
    };
    assert!(read(clean.as_bytes()).contains("line: 8"));
    for file in crate::as_saved(clean).into_iter().chain([clean.to_uppercase().into()]) {
        assert_eq!(read(&file), read(clean.as_bytes()), "{}", file.escape_ascii());
    }
}

#[test]
fn a_byte_that_changes_how_a_script_reads_is_named() {
    let first_fault = |file: &[u8]| Library::default().add_file(String::new(), file).first().map(ToString::to_string);
    assert!(first_fault(b"\ncaf\xe9/a\n{\n}").unwrap().starts_with("line 2: a character outside ASCII counts as"));
    assert_eq!(first_fault(b"a\n{\n}\0b\n{\n}").unwrap(), "line 3: a NUL byte ends the file here");
    assert_eq!(first_fault(b"\"caf\xe9/a\"\n{\n}\0\0"), None);
}

proptest! {
    #[test]
    fn damaged_scripts_stay_within_the_limits(damage in Damage::any()) {
        let mut library = Library::default();
        library.add_file("damaged".into(), &damage.done_to(SAMPLE, SAMPLE.len()));
        for name in library.names() {
            let (script, _) = library.script(name).unwrap();
            prop_assert!(script.stages.len() <= 8 && script.sort.is_finite());
        }
    }
}
