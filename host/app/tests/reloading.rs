//! Renderer libraries that change, break and are mended while a match runs.
#![cfg(target_os = "linux")]

mod common;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use common::Game;
use temblor_abi::{ConnectionState, Key, ModuleKind};
use temblor_console::Origin;
use temblor_fixtures::write;
use tempfile::TempDir;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);
const SMALL: &str = "+set r_customwidth 64 +set r_customheight 64 +set bot_minplayers 0";

/// Builds `faulty_renderer.c` with these macros, and gives the library's bytes.
fn library(macros: &str) -> Vec<u8> {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), TempDir::new().unwrap());
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "-Wall", "-Werror", "-o"])
        .arg(folder.path().join("out"))
        .arg(root.join("tests/faulty_renderer.c"));
    cc.arg("-I")
        .arg(root.join("../../sdk/renderer/include"))
        .args(macros.split_whitespace().map(|name| format!("-D{name}")));
    assert!(cc.status().unwrap().success());
    std::fs::read(folder.path().join("out")).unwrap()
}

impl Game {
    fn with_flat(macros: &str) -> Self {
        let home = TempDir::new().unwrap();
        write(home.path().join("renderers/libflat.so"), library(macros));
        Self::in_home(home, &format!("+renderer flat {SMALL} +map oa_dm1"))
    }

    /// In place, as a linker or `cp` does it, which would crash a process that had this very file loaded.
    fn overwrite_flat(&self, bytes: &[u8]) {
        std::fs::write(self.home.path().join("renderers/libflat.so"), bytes).unwrap();
    }

    #[track_caller]
    fn play_until(&mut self, reached: impl Fn(&mut Self) -> bool) {
        let started = Instant::now();
        while !reached(self) {
            assert!(started.elapsed() < PATIENCE);
            self.headless.frame().unwrap();
            std::thread::sleep(Duration::from_millis(5));
        }
        assert_eq!(self.stage(), ConnectionState::ACTIVE);
    }

    fn colour(&mut self) -> [u8; 3] {
        self.run("screenshot now");
        image::open(self.home.path().join("screenshots/now.png")).unwrap().into_rgb8().get_pixel(9, 9).0
    }
}

#[test]
fn each_broken_build_says_why_and_leaves_the_last_good_one_drawing() {
    let mut game = Game::with_flat("COLOUR=0x102030");
    let whole = library("COLOUR=0x405060");
    for (bytes, cause) in [
        (whole[..whole.len() / 2].to_vec(), "libflat.so: cannot load this renderer: the file is cut short"),
        (library("VERSION=999"), "built for renderer interface 999"),
        (library("temblor_renderer=another_name"), "does not export temblor_renderer"),
        (library("LIGHTMAPS=0"), "its table has no function for set_lightmaps"),
        (library("MISSING_SYMBOL"), "undefined symbol: nowhere_defined"),
        (library("FAIL_TO_START"), "the renderer flat failed: no device"),
        (library("GOOD_FRAMES=0"), "the renderer flat failed: worn out"),
    ] {
        game.overwrite_flat(&bytes);
        game.play_until(|game| game.has_printed(cause));
        assert_eq!(game.colour(), [0x10, 0x20, 0x30], "{cause}");
    }
    game.overwrite_flat(&whole);
    game.play_until(|game| game.colour() == [0x40, 0x50, 0x60]);
}

#[test]
fn one_that_fails_in_mid_match_or_at_start_up_is_stood_in_for_until_it_is_mended() {
    for (macros, cause) in [("GOOD_FRAMES=60", "worn out"), ("FAIL_TO_START", "no device")] {
        let mut game = Game::with_flat(macros);
        game.play_until(|game| game.cvar("r_activeRenderer") == "gl");
        assert!(game.has_printed(&format!("{cause}. The stock renderer gl draws instead.")));
        game.overwrite_flat(&library("COLOUR=0x0000ff"));
        game.play_until(|game| game.cvar("r_activeRenderer") == "flat");
        assert_eq!((game.colour(), game.times_printed("entered the game")), ([0, 0, 0xff], 1));
    }
}

#[test]
fn reload_starts_the_renderer_afresh() {
    // It lasts for 100 frames, and each step takes 43.
    let mut game = Game::with_flat("GOOD_FRAMES=100");
    game.headless.engine.patience = None;
    (0..5).for_each(|_| game.run("renderer reload"));
    assert_eq!(game.cvar("r_activeRenderer"), "flat");
    game.run("wait 100");
    assert_eq!(game.cvar("r_activeRenderer"), "gl");
}

#[test]
fn only_the_user_and_the_menus_pick_and_only_from_the_renderer_folders() {
    let home = TempDir::new().unwrap();
    for place in ["renderers/flat.so", "baseoa/renderers/sneak.so", "baseoa/x.pk3dir/renderers/sneak.so"] {
        write(home.path().join(place), library(""));
    }
    let mut game = Game::in_home(home, SMALL);
    let elsewhere = game.home.path().join("baseoa/renderers/sneak.so");
    for (origin, name, refusal) in [
        (Origin::User, "sneak", "there is no renderer named \"sneak\""),
        (Origin::User, elsewhere.to_str().unwrap(), "only on the command line"),
        (Origin::Server, "flat", "renderer is not open to the server"),
        (Origin::Module(ModuleKind::Cgame), "flat", "renderer is not open to the cgame module"),
    ] {
        game.run_as(origin, &format!("renderer {name}"));
        assert!(game.has_printed(refusal) && game.cvar("r_activeRenderer") == "null", "{refusal}");
    }

    // The second in the list that the first line of the video settings opens.
    game.run("menu video");
    [Key::ENTER, Key::DOWNARROW, Key::ENTER].into_iter().for_each(|key| game.tap(key, ""));
    game.run("wait; renderer list");
    assert!(game.has_printed("* flat") && game.cvar("r_renderer") == "flat");
}
