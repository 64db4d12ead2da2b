//! The real program, with no display.

use temblor_fixtures::{Run, golden_files, write};
use tempfile::TempDir;

fn temblor(home: &TempDir, arguments: &str) -> Run {
    Run::new(env!("CARGO_BIN_EXE_temblor"), home.path(), arguments)
}

fn picture(home: &TempDir, name: &str) -> image::RgbImage {
    image::open(home.path().join(name)).unwrap().into_rgb8()
}

fn colours(picture: &image::RgbImage) -> usize {
    picture.pixels().collect::<std::collections::HashSet<_>>().len()
}

#[test]
fn a_shot_shows_the_place_that_was_asked_for() {
    let home = TempDir::new().unwrap();
    for (name, options) in [("a", "--angles=6,-135"), ("b", "--angles -6,45"), ("null", "--renderer=null")] {
        let run =
            temblor(&home, &format!("shot oa_dm1 --at=1128,1424,98 {options} --size=160x90 --out=HOME/{name}.png"));
        assert!(run.success && run.stdout.is_empty(), "{}", run.stderr);
    }
    let [a, b, null] = ["a.png", "b.png", "null.png"].map(|name| picture(&home, name));
    assert_eq!((a.dimensions(), colours(&null)), ((160, 90), 1));
    assert!(colours(&a) > 500 && colours(&b) > 100 && a != b);
}

#[test]
fn golden_digests_come_out_as_json() {
    let home = TempDir::new().unwrap();
    for golden in golden_files("demos") {
        let expected: serde_json::Value = serde_json::from_str(&golden.text).unwrap();
        let name = format!("{}.dm_{}", golden.name, expected["protocol"]);
        write(home.path().join(&name), temblor_fixtures::read(&format!("demos/{name}")));
        let by_file = temblor(&home, &format!("demo digest HOME/{name}")).stdout;
        assert_eq!(serde_json::from_str::<serde_json::Value>(&by_file).unwrap(), expected);
        assert_eq!(temblor(&home, &format!("demo digest {}", golden.name)).stdout, by_file);
    }
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/maps/cut.bsp"), &temblor_fixtures::read("maps/oa_dm1.bsp")[..500_000]);
    write(home.path().join("text.dm_71"), "not a demo at all");
    write(home.path().join("broken/baseoa/cut.pk3"), b"PK\x03\x04 and no more");
    for (arguments, parts) in [
        ("shot oa_dm1 --out=HOME/x.png --data HOME/nowhere", ["nowhere", "data folder"]),
        ("shot nosuch --out=HOME/x.png", ["nosuch", "no such file"]),
        ("shot cut --out=HOME/x.png", ["cut.bsp", "lump"]),
        ("shot oa_dm1 --out=HOME/x.png --data HOME/broken", ["cut.pk3", "truncated"]),
        ("shot oa_dm1 --out=HOME/x.png --renderer=vulkan", ["vulkan", "blueprint"]),
        ("shot oa_dm1 --out=HOME/text.dm_71/x.png --renderer=null", ["x.png", "cannot write"]),
        ("demo digest HOME/text.dm_71", ["text.dm_71", "record 1"]),
        ("demo digest HOME/none.dm_71", ["none.dm_71", "No such file"]),
        ("--headless +renderer null +map nosuch", ["maps/nosuch.bsp", "no such file"]),
        ("--headless +renderer null +screenshot ../x", ["../x", "not a game path"]),
        ("--headless +set r_without magic", ["r_without: magic", "grouping"]),
        ("+map oa_dm1", ["no display", "--headless"]),
    ] {
        temblor(&home, arguments).assert_fails_with(&parts);
    }
    assert!(!home.path().join("x.png").exists());
}

#[test]
fn a_script_plays_and_takes_a_screenshot_with_and_without_threads() {
    let home = TempDir::new().unwrap();
    for threads in [0, 1] {
        let script = format!("+set r_threads {threads} +set r_mode 0 +map oa_dm1 +wait 5 +screenshot {threads} +quit");
        let run = temblor(&home, &format!("--seed=1 {script}"));
        assert!(run.success, "{}", run.stderr);
    }
    let [inline, threaded] = ["screenshots/0.png", "screenshots/1.png"].map(|name| picture(&home, name));
    assert!(inline.dimensions() == (320, 240) && colours(&inline) > 1000 && inline == threaded);
}

/// Mesa can pass for a GPU, which gets no first pass for depths, and for a driver that has nothing past OpenGL 3.3.
#[test]
fn other_drivers_get_the_same_picture() {
    let home = TempDir::new().unwrap();
    let moment = |driver: &[(&str, &str)]| {
        let script = "+set r_mode 0 +demo demo088-test1 +seek 20 +wait 20 +screenshot now +renderer reload +quit";
        let run = Run::with_environment(env!("CARGO_BIN_EXE_temblor"), home.path(), script, driver);
        assert!(run.success, "{}", run.stderr);
        (picture(&home, "screenshots/now.png"), run.stderr)
    };
    let (usual, _) = moment(&[]);
    let older = ("MESA_EXTENSION_OVERRIDE", "-GL_ARB_buffer_storage -GL_ARB_multi_bind");
    let (other, log) = moment(&[("force_gl_renderer", "Plain GPU"), older]);
    assert!(log.contains("Plain GPU"), "{log}");
    assert!(colours(&usual) > 1000 && other == usual);
}

#[test]
fn a_demo_is_timed_with_its_drawing_dropped() {
    let (home, arguments) = (TempDir::new().unwrap(), "timedemo demo088-test1 --size=320x240");
    let run = Run::with_environment(env!("CARGO_BIN_EXE_temblor"), home.path(), arguments, &[("GALLIUM_NOOP", "1")]);
    let (_, calls) = run.stdout.split_once("GL calls: mean ").expect(&run.stderr);
    println!("GL calls: mean {calls}");
    assert!((100..=700).contains(&temblor_text::number::int(calls)));
}

#[test]
fn settings_last_and_the_command_line_wins_over_the_scripts() {
    let home = TempDir::new().unwrap();
    let run = |script: &str| temblor(&home, &format!("--headless +renderer null {script}")).stderr;
    run("+name Zoë +bind x kill +alias hi echo +set sensitivity 2 +set passing 1");
    assert_eq!(
        run("+echo $name $sensitivity $passing +bind x +bind w"),
        "Zoë 2 $passing\nx = \"kill\"\nw = \"+forward\"\n"
    );
    write(home.path().join("baseoa/autoexec.cfg"), "\u{feff}set a 1\r\nset b 1\r\nfrobnicate");
    assert_eq!(run("+echo $a $b +set b 2"), "autoexec.cfg:3: unknown command \"frobnicate\"\n1 2\n");
}
