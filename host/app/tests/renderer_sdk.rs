//! What a person who writes a renderer does, with the real program and the system's compilers.
#![cfg(target_os = "linux")]

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use temblor_fixtures::{Run, write};
use tempfile::TempDir;

/// Only a hang takes this long. Nothing is asserted about speed.
const PATIENCE: Duration = Duration::from_secs(120);
const WIRE: Rgb<u8> = Rgb([0x30, 0xd0, 0x60]);

/// A person's folders, away from the checkout.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_temblor"));
        // The data folder's name needs escaping in a manifest.
        command.current_dir(self.0.path()).env("XDG_DATA_HOME", self.path("my \"dätä\""));
        command.args(["--home", "home", "--data"]).arg(temblor_fixtures::data_folder());
        command.args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    fn temblor(&self, arguments: &str) -> String {
        Run::succeeding(&mut self.command(arguments)).stdout
    }

    fn picture(&self, path: &str) -> Option<RgbImage> {
        Some(image::open(self.path(path)).ok()?.into_rgb8())
    }

    fn shot(&self, renderer: &str) -> RgbImage {
        self.temblor(&format!("shot oa_dm1 --at=1128,1424,98 --angles=6,-135 --renderer={renderer} --out=shot.png"));
        self.picture("shot.png").unwrap()
    }

    fn compile_c_example(&self, options: &[&str]) -> Run {
        let sdk = Path::new(self.temblor("renderer sdk").trim_end()).join("sdk/renderer");
        let mut cc = Command::new(std::env::var_os("CC").unwrap_or("cc".into()));
        cc.args(["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror", "-O2", "-shared", "-fPIC"]);
        cc.args(options).arg("-I").arg(sdk.join("include")).arg(sdk.join("examples/wireframe.c"));
        Run::of(cc.args(["-lm", "-o"]).arg(self.path("wireframe.so")))
    }
}

/// A game that ends with the test.
struct Game(Child);

impl Drop for Game {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

/// The share of the pixels whose red, green and blue pass a test.
fn share(picture: &RgbImage, passes: impl Fn([u8; 3]) -> bool) -> f32 {
    picture.pixels().filter(|pixel| passes(pixel.0)).count() as f32 / picture.pixels().len() as f32
}

#[test]
fn a_new_renderer_builds_plays_and_reloads_when_it_is_rebuilt() {
    let desk = Desk::new();
    write(desk.path("Cargo.toml"), "[workspace]\nmembers = []\n");
    let library = "target/release/libwet_clay.so";
    assert!(desk.temblor("renderer new wet-clay").contains(&format!("temblor --renderer {library} +map")));
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().to_str().unwrap();
    assert!(!std::fs::read_to_string(desk.path("wet-clay/Cargo.toml")).unwrap().contains(checkout));

    // A target folder that lasts spares later runs the third-party crates. Building this test has fetched them.
    let builds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-renderer");
    let build = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(desk.path("wet-clay")).args(["build", "--release", "--offline", "--target-dir"]);
        let built = Run::of(cargo.arg(builds.join("target")));
        assert!(built.success && !built.stderr.contains("warning"), "{}", built.stderr);
    };
    build();

    write(desk.path("home/baseoa/film.cfg"), "screenshot now; wait 25; exec film.cfg");
    let mut game = desk.command("--headless --seed=1 +set r_mode 0 +set bot_minplayers 0 +map oa_dm1 +exec film.cfg");
    let mut game = Game(game.arg("--renderer").arg(builds.join(library)).spawn().unwrap());
    let mut wait_for = |passes: fn([u8; 3]) -> bool| {
        let started = Instant::now();
        loop {
            match desk.picture("home/screenshots/now.png") {
                Some(picture) if share(&picture, passes) > 0.5 => return picture,
                _ => assert!(started.elapsed() < PATIENCE && game.0.try_wait().unwrap().is_none()),
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    let before = wait_for(|[red, green, blue]| red > green && green > blue);
    assert!(before.pixels().collect::<HashSet<_>>().len() > 200, "it shades the world");

    let source = desk.path("wet-clay/src/lib.rs");
    write(&source, std::fs::read_to_string(&source).unwrap().replace("(0.9, 0.5, 0.3)", "(0.3, 0.9, 0.5)"));
    build();
    wait_for(|[red, green, blue]| green > blue && blue > red);
}

#[test]
fn a_bad_name_or_place_is_refused_and_nothing_is_touched() {
    let desk = Desk::new();
    write(desk.path("taken/src/lib.rs"), "mine");
    for (name, cause) in [
        ("taken", "exists already"),
        ("../up", "a-z, 0-9"),
        ("Capital", "a-z, 0-9"),
        ("9lives", "a letter first"),
        (&"long".repeat(9), "up to 32"),
        ("temblor_raster", "the SDK's"),
        ("gl", "in the console"),
        ("reload", "in the console"),
    ] {
        Run::of(&mut desk.command(&format!("renderer new {name}"))).assert_fails_with(&[name, cause]);
    }
    // Not even root can make a folder in /proc, or beneath a file.
    Run::of(desk.command("renderer new clay").current_dir("/proc")).assert_fails_with(&["/proc/clay", "cannot make"]);
    Run::of(desk.command("renderer new clay").env("XDG_DATA_HOME", desk.path("taken/src/lib.rs")))
        .assert_fails_with(&["lib.rs/temblor-sdk", "cannot write"]);

    assert_eq!(std::fs::read_to_string(desk.path("taken/src/lib.rs")).unwrap(), "mine");
    assert_eq!(desk.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn unpacking_again_mends_the_sdk_and_leaves_sound_files_alone() {
    let desk = Desk::new();
    let sdk = PathBuf::from(desk.temblor("renderer sdk").trim_end());
    let [damaged, sound] = ["sdk/renderer/src/lib.rs", "Cargo.toml"].map(|path| sdk.join(path));
    let state = || (std::fs::read(&damaged).unwrap(), sound.metadata().unwrap().modified().unwrap());
    let before = state();
    write(&damaged, "");
    desk.temblor("renderer sdk");
    assert!(state() == before);
}

#[test]
fn the_header_refuses_another_layout() {
    let packed = Desk::new().compile_c_example(&["-fpack-struct"]);
    assert!(!packed.success && packed.stderr.contains("the size of TemblorView"), "{}", packed.stderr);
}

/// The two share no code, so each checks the other's projection.
#[test]
fn a_renderer_in_c_draws_every_edge_and_blueprint_inks_a_few_of_them() {
    let desk = Desk::new();
    let compiled = desk.compile_c_example(&[]);
    assert!(compiled.success, "{}", compiled.stderr);
    let (wires, drawing) = (desk.shot("./wireframe.so"), desk.shot("blueprint"));
    assert_eq!(wires.pixels().collect::<HashSet<_>>(), HashSet::from([&WIRE, &Rgb([0x10; 3])]));
    assert_eq!(share(&drawing, |[red, green, blue]| blue > green && green > red), 1.0);

    let is_ink = |[red, _, _]: [u8; 3]| red > 128;
    let (ink, wire) = (share(&drawing, is_ink), share(&wires, |pixel| pixel == WIRE.0));
    assert!(ink > 0.01 && ink < wire / 4.0 && wire < 0.3, "{ink} {wire}");
    let is_wire = |x: u32, y: u32| wires.get_pixel_checked(x, y).is_none_or(|pixel| *pixel == WIRE);
    let is_near_wire =
        |x: u32, y: u32| (0..9).any(|near| is_wire((x + near % 3).wrapping_sub(1), (y + near / 3).wrapping_sub(1)));
    let astray = drawing.enumerate_pixels().filter(|&(x, y, pixel)| is_ink(pixel.0) && !is_near_wire(x, y)).count();
    assert!(astray < 20, "{astray}");
}

#[test]
fn the_console_reads_the_same_under_every_renderer() {
    let desk = Desk::new();
    assert!(desk.compile_c_example(&[]).success);
    let letters = |renderer: &str| {
        let script = "+set r_mode 3 +wait 1 +toggleconsole +wait 60 +clear +echo Sphinx of black quartz +wait 2";
        desk.temblor(&format!("--headless --renderer={renderer} {script} +screenshot console"));
        let picture = desk.picture("home/screenshots/console.png").unwrap();
        let white =
            picture.enumerate_pixels().filter(|(_, y, pixel)| *y < 240 && pixel.0.iter().all(|&part| part > 128));
        white.map(|(x, y, _)| (x, y)).collect::<HashSet<_>>()
    };
    let expected = letters("gl");
    assert!(expected.len() > 200);
    for (renderer, tolerance) in [("blueprint", 0.05), ("./wireframe.so", 0.3)] {
        let wrong = letters(renderer).symmetric_difference(&expected).count() as f32 / expected.len() as f32;
        assert!(wrong < tolerance, "{renderer}: {wrong}");
    }
}

#[test]
fn blueprint_draws_the_weapon_in_hand_paler_than_the_map() {
    let desk = Desk::new();
    desk.temblor("--headless --seed=1 +set r_mode 0 +renderer blueprint +map oa_dm1 +wait 50 +screenshot match");
    let picture = desk.picture("home/screenshots/match.png").unwrap();
    let pale = |x| {
        let part = image::imageops::crop_imm(&picture, x, 150, 100, 50).to_image();
        share(&part, |[red, green, blue]| red < 70 && green > 85 && blue > 150)
    };
    assert!(pale(0) < 0.15 && pale(220) > 0.4, "{} {}", pale(0), pale(220));
}
