//! The game on the network: with `temblor-server` and with ioquake3, all on the loopback.

#[path = "../common/mod.rs"]
mod common;

mod browser;
mod crowded;
mod downloads;
mod joining;
mod lab;
mod lasting;
mod reference;
mod text;

use std::net::SocketAddr;
use std::path::Path;

use common::Game;
use temblor_fixtures::{Program, Run};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_temblor");

/// A `temblor-server` with no bots.
struct Host {
    server: Program,
    address: SocketAddr,
    home: TempDir,
}

impl Host {
    fn new(arguments: &str) -> Self {
        Self::with_files(&[], arguments)
    }

    fn with_files(files: &[(&str, &[u8])], arguments: &str) -> Self {
        // Testing the workspace builds it beside the game.
        let (program, home) = (Path::new(PROGRAM).with_file_name("temblor-server"), home_with(files));
        let arguments = format!("+set rconPassword secret +set bot_minplayers 0 {arguments}");
        let (server, address) = Program::server(program, home.path(), &arguments);
        Self { server, address, home }
    }
}

fn home_with(files: &[(&str, &[u8])]) -> TempDir {
    let home = TempDir::new().unwrap();
    files.iter().for_each(|(name, content)| temblor_fixtures::write(home.path().join(name), content));
    home
}

/// A pak with the map `mine`, and so many bytes more.
fn map_pak(padding: usize) -> Vec<u8> {
    let (map, noise) = (temblor_fixtures::read("maps/oa_dm1.bsp"), temblor_fixtures::noise(padding));
    temblor_fixtures::pk3(&[("maps/mine.bsp", &map), ("noise", &noise), ("autoexec.cfg", b"echo intruder")])
}

/// The lines of `temblor demo dump` that have this type.
fn dump(demo: &Path, kind: &str) -> Vec<serde_json::Value> {
    let run = Run::new(PROGRAM, TempDir::new().unwrap().path(), &format!("demo dump {}", demo.display()));
    assert!(run.success, "{}", run.stderr);
    let lines = run.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    lines.filter(|line| line["type"] == kind).collect()
}

impl Game {
    /// It is in the match, or back in the menu.
    fn joining(server: SocketAddr, settings: &str) -> Self {
        Self::new(&format!("{settings} +connect {server}"))
    }

    fn error(&self) -> String {
        self.cvar("com_errorMessage")
    }

    #[track_caller]
    fn assert_plays(&self) {
        assert!(self.stage() == temblor_abi::ConnectionState::ACTIVE, "{}", self.error());
    }
}
