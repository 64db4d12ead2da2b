//! The real program in a real window, played with real key and mouse events.
#![cfg(target_os = "linux")]

#[path = "common/desktop.rs"]
mod desktop;

use std::process::Command;
use std::time::Instant;

use desktop::Desktop;
use glam::Vec3;
use temblor_fixtures::PATIENCE;
use temblor_text::number::floats;

const DEGREES_A_COUNT: f32 = 5.0 * 0.022;

#[derive(Clone, Copy, Debug, PartialEq)]
struct View {
    eye: Vec3,
    yaw: f32,
    pitch: f32,
}

impl Desktop {
    fn view(&self) -> View {
        self.xdotool("key p");
        let [x, y, z, yaw, pitch] = floats(self.expect(") : ").replace(['(', ')', ':'], ""));
        View { eye: Vec3::new(x, y, z), yaw, pitch }
    }

    #[track_caller]
    fn view_when(&self, reached: impl Fn(View) -> bool) -> View {
        let started = Instant::now();
        let mut views = std::iter::repeat_with(|| self.view()).take_while(|_| started.elapsed() < PATIENCE);
        views.find(|&view| reached(view)).expect("the view to get there")
    }

    /// Waits until the X server shows, in a window of 320 by 240, what a screenshot holds.
    #[track_caller]
    fn expect_on_screen(&self, name: &str) {
        use x11rb::connection::Connection;
        use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

        self.expect("Wrote ");
        let picture = image::open(self.home.path().join(format!("screenshots/{name}.png"))).unwrap().into_rgb8();
        assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 300, "{name} shows little");
        let (server, screen) = x11rb::connect(Some(&self.display)).unwrap();
        let is_shown = || {
            let request =
                server.get_image(ImageFormat::Z_PIXMAP, server.setup().roots[screen].root, 0, 0, 320, 240, !0);
            let shown = request.unwrap().reply().unwrap().data;
            let pairs = shown.chunks(4).zip(picture.pixels());
            pairs.filter(|(shown, taken)| [shown[2], shown[1], shown[0]] == taken.0).count() > 320 * 240 * 2 / 3
        };
        let started = Instant::now();
        while !is_shown() {
            assert!(started.elapsed() < PATIENCE, "{name} is not on the screen");
        }
    }

    fn type_in_console(&self, keys: &str) {
        self.xdotool(&format!("key grave {keys} Return grave"));
    }
}

#[test]
fn keys_bind_by_position_and_type_by_layout() {
    // X's numbers for the key below Escape, and for those that a US keyboard labels Q, Y and semicolon.
    const KEYS: [u8; 4] = [49, 24, 29, 47];
    let [console, q, y, semicolon] = KEYS;
    let desktop = Desktop::start("+set r_mode 0 +bind y echo bound-to-y +map oa_dm1 +wait 20");
    // The German console key is a dead accent, and the French one a small 2.
    for (layout, typed) in [("de", "]qzö"), ("fr", "]aym")] {
        assert!(Command::new("setxkbmap").args(["-display", &desktop.display, layout]).status().unwrap().success());
        desktop.xdotool(&format!("key {y}"));
        desktop.expect("bound-to-y");
        desktop.xdotool(&format!("key {console} {q} {y} {semicolon} Return {console}"));
        assert_eq!(desktop.expect("]"), typed);
    }
}

const STILL_MATCH: &str = "+set r_mode 0 +set bot_minplayers 0 +set cg_drawGun 0 +devmap oa_dm1 +wait 50";

#[test]
fn the_window_shows_each_renderer_in_turn() {
    let renderers = ["soft", "gl", "soft", "toon"];
    let bind =
        |(key, name)| format!("+alias to{key} \"renderer {name}; wait 5; screenshot {key}\" +bind {key} to{key} ");
    let home = tempfile::TempDir::new().unwrap();
    std::fs::create_dir(home.path().join("baseoa")).unwrap();
    let script: String = (1..).zip(renderers).map(bind).collect();
    std::fs::write(home.path().join("baseoa/turns.cfg"), script.replace('+', "\n")).unwrap();
    let desktop = Desktop::in_home(home, &format!("+exec turns {STILL_MATCH}"));
    for (key, name) in (1..).zip(renderers) {
        // Each faces elsewhere, so that the last one's picture will not do.
        desktop.xdotool(&format!("mousemove_relative 800 0 sleep 0.3 key {key}"));
        desktop.expect(&format!("Renderer {name} is drawing"));
        desktop.expect_on_screen(&key.to_string());
    }
}

#[test]
fn with_the_opengl_libraries_hidden_soft_stands_in_and_the_game_plays() {
    let hiding = tempfile::TempDir::new().unwrap();
    for library in ["libEGL.so", "libEGL.so.1", "libGL.so", "libGL.so.1", "libGLX.so.0", "libOpenGL.so.0"] {
        std::fs::write(hiding.path().join(library), "").unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_temblor"));
    command.env("LD_LIBRARY_PATH", hiding.path());
    let binds = "+bind p viewpos +bind o screenshot o +bind q quit";
    let desktop = Desktop::launch(command, tempfile::TempDir::new().unwrap(), &format!("{binds} {STILL_MATCH}"));
    let start = desktop.view();
    desktop.xdotool("key o");
    desktop.expect_on_screen("o");
    desktop.xdotool("keydown w");
    desktop.view_when(|view| view.eye.distance(start.eye) > 32.0);
    desktop.xdotool("keyup w key q");
    assert!(desktop.game.borrow_mut().finish());

    let mut command = Command::new(env!("CARGO_BIN_EXE_temblor"));
    command
        .env("LD_LIBRARY_PATH", hiding.path())
        .arg("--home")
        .arg(hiding.path())
        .arg("--data")
        .arg(temblor_fixtures::data_folder());
    let run = command.args(["--headless", "+wait", "5"]).output().unwrap();
    let log = String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && log.contains("needs OpenGL 3.3") && log.contains("soft draws instead"), "{log}");
}

#[test]
fn losing_the_focus_releases_every_key() {
    let desktop = Desktop::start(
        r#"+set r_mode 0 +alias "+hold" echo held +alias -hold echo let-go +bind h "+hold" +map oa_dm1 +wait 20"#,
    );
    desktop.xdotool("keydown h");
    desktop.expect("held");
    desktop.xdotool("search --maxdepth 0 --name .* windowfocus");
    desktop.expect("let-go");
}

/// A point from which a player who faces +y walks over the map's shotgun.
fn before_the_shotgun() -> Vec3 {
    let entities = temblor_fixtures::map("oa_dm1").entities.to_string();
    let shotgun = entities.split('}').find(|entity| entity.contains("\"weapon_shotgun\"")).unwrap();
    Vec3::from(floats(shotgun.split_once("\"origin\" \"").unwrap().1)) + Vec3::new(0.0, -96.0, 16.0)
}

#[test]
fn a_person_turns_runs_jumps_picks_up_fires_and_uses_the_console() {
    let Vec3 { x, y, z } = before_the_shotgun();
    let desktop = Desktop::start(&format!(
        "+set r_mode 0 +set bot_minplayers 0 +set cg_bob 0 +bind p viewpos +bind g give rocket launcher \
         +devmap oa_dm1 +setviewpos {x} {y} {z} 90 +wait 150"
    ));
    // The second answer comes from a frame after the one that captured the mouse.
    let start = [desktop.view(), desktop.view()][1];
    assert_eq!((start.yaw, start.pitch), (90.0, 0.0));

    desktop.xdotool("mousemove_relative 100 0 mousemove_relative 100 0 mousemove_relative 0 50");
    let turned = desktop.view_when(|view| view.pitch != 0.0);
    let expected = [-200.0, 50.0].map(|counts| counts * DEGREES_A_COUNT);
    assert!(
        (turned.yaw - start.yaw - expected[0]).abs() < 0.02 && (turned.pitch - expected[1]).abs() < 0.02,
        "{turned:?}"
    );
    desktop.xdotool("mousemove_relative -- -200 -50");
    desktop.view_when(|view| (view.yaw - start.yaw).abs() < 0.02);

    desktop.xdotool("keydown w");
    desktop.expect("Shotgun");
    desktop.xdotool("keyup w");
    let moved = desktop.view();
    assert!(moved.eye.y > start.eye.y + 32.0 && (moved.eye.x - start.eye.x).abs() < 2.0, "{start:?} {moved:?}");
    desktop.view_when(|view| {
        desktop.xdotool("key space");
        view.eye.z > moved.eye.z + 20.0
    });

    // Only rockets that were really fired at one's own feet end like this.
    desktop.xdotool("key g");
    desktop.expect("Rocket Launcher");
    desktop.xdotool("key 5 mousemove_relative 0 800 mousedown 1");
    desktop.expect("stood too close");
    desktop.xdotool("mouseup 1");

    desktop.type_in_console("s c r e Tab space x");
    desktop.expect("Wrote ");
    let picture = image::open(desktop.home.path().join("screenshots/x.png")).unwrap();
    assert_eq!((picture.width(), picture.height()), (320, 240));
    desktop.type_in_console("Up");
    desktop.expect("]screenshot x");
    desktop.xdotool("key grave q u i t Return");
    assert!(desktop.game.borrow_mut().finish());

    let log = std::fs::read_to_string(desktop.home.path().join("baseoa/games.log")).unwrap();
    assert!(log.contains("Item: 0 weapon_shotgun") && log.contains("by MOD_ROCKET_SPLASH"), "{log}");
}
