//! Runs a mod in a headless match, from `cargo test`.
//!
//! The engine builds the crate under test and runs its wasm in the real sandbox, on the installed game data and in a
//! home folder of its own. Time passes only when the test asks, and the same steps give the same match. Whatever goes
//! wrong panics, with the console in the test's output.
//!
//! ```no_run
//! use temblor_harness::Match;
//!
//! let mut game = Match::start("devmap fault");
//! let ann = game.join("Ann");
//! game.command(ann, "kill");
//! assert!(game.log().contains("Ann killed Ann"));
//! ```
//!
//! The engine is `$TEMBLOR`, or else the program that unpacked this SDK. `$TEMBLOR_DATA` names other game data.

#[doc(hidden)]
pub mod wire;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::thread::JoinHandle;

use temblor_abi::{Buttons, EntityState, PlayerState, UserCmd};
use tempfile::TempDir;

use crate::wire::{Answer, Request};

/// The file of an unpacked SDK that holds the engine's path.
#[doc(hidden)]
pub const ENGINE_NOTE: &str = "sdk/harness/engine.txt";

/// The milliseconds in one frame of the server.
pub const FRAME: u32 = 50;

/// A server that runs the mod's game, and players whose hands the test moves.
pub struct Match {
    engine: Child,
    answers: BufReader<ChildStdout>,
    console: Option<JoinHandle<String>>,
    latest: Answer,
    log: String,
    inputs: Vec<UserCmd>,
    _home: TempDir,
}

/// One who has [joined](Match::join).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guest(usize);

impl Match {
    /// Builds the mod, and runs console commands that start a level, such as `set fraglimit 3; devmap fault`.
    pub fn start(commands: &str) -> Self {
        let home = TempDir::new().expect("a temporary folder");
        let mut command = engine(home.path());
        command.args(["mod", "drive"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut engine = command.spawn().expect("the engine runs; set TEMBLOR to its path");
        let (answers, mut errors) = engine.stdout.take().zip(engine.stderr.take()).expect("pipes");
        let console = std::thread::spawn(move || {
            let mut text = Vec::new();
            drop(errors.read_to_end(&mut text));
            String::from_utf8_lossy(&text).into_owned()
        });
        let (answers, console) = (BufReader::new(answers), Some(console));
        let (latest, log, inputs) = Default::default();
        let mut game = Self { engine, answers, console, latest, log, inputs, _home: home };
        game.console(commands);
        game
    }

    /// Types a line at the server's console, and runs a frame.
    #[track_caller]
    pub fn console(&mut self, line: &str) {
        self.ask(&Request::Console(line.into()));
        self.wait(FRAME);
    }

    /// Brings a player in, and runs a second more.
    #[track_caller]
    pub fn join(&mut self, name: &str) -> Guest {
        self.ask(&Request::Join { userinfo: format!("\\name\\{name}") });
        self.inputs.push(UserCmd::default());
        self.wait(1000);
        Guest(self.inputs.len() - 1)
    }

    /// Sends a player's command, such as `give all` or `setviewpos X Y Z YAW` under `devmap`, and runs a frame.
    #[track_caller]
    pub fn command(&mut self, Guest(player): Guest, line: &str) {
        self.ask(&Request::Command { player, line: line.into() });
        self.wait(FRAME);
    }

    /// Changes what a player holds down, and the weapon that they ask for, until the next change.
    #[track_caller]
    pub fn input(&mut self, Guest(player): Guest, change: impl FnOnce(&mut UserCmd)) {
        change(&mut self.inputs[player]);
        self.ask(&Request::Input { player, user_cmd: bytemuck::bytes_of(&self.inputs[player]).into() });
    }

    /// Holds the trigger for one frame, and lets go for another.
    #[track_caller]
    pub fn fire(&mut self, guest: Guest) {
        for is_held in [true, false] {
            self.input(guest, |input| input.buttons.set(Buttons::ATTACK, is_held));
            self.wait(FRAME);
        }
    }

    /// Stands one player a few steps in front of another, face to face, and waits until both are still. It needs
    /// `devmap`.
    #[track_caller]
    pub fn confront(&mut self, comer: Guest, other: Guest) {
        let PlayerState { origin, view_angles, .. } = self.player(other);
        let (sin, cos) = view_angles.y.to_radians().sin_cos();
        let (x, y, yaw) = (origin.x + 56.0 * cos, origin.y + 56.0 * sin, view_angles.y + 180.0);
        self.command(comer, &format!("setviewpos {x} {y} {} {yaw}", origin.z));
        self.wait(1000);
    }

    /// Lets so much of the game's time pass, as fast as it can.
    #[track_caller]
    pub fn wait(&mut self, milliseconds: u32) {
        self.ask(&Request::Wait { milliseconds });
    }

    /// A player's own state, as their latest snapshot has it.
    pub fn player(&self, Guest(player): Guest) -> PlayerState {
        bytemuck::pod_read_unaligned(&self.latest.players[player].state)
    }

    /// The entities in that snapshot.
    pub fn entities(&self, Guest(player): Guest) -> Vec<EntityState> {
        bytemuck::pod_collect_to_vec(&self.latest.players[player].entities)
    }

    /// Every command that the server has sent a player, such as `print "…"`.
    pub fn heard(&self, Guest(player): Guest) -> &[String] {
        &self.latest.players[player].heard
    }

    /// `games.log`, so far.
    pub fn log(&self) -> &str {
        &self.log
    }

    #[track_caller]
    fn ask(&mut self, request: &Request) {
        let (mut input, mut line) = (self.engine.stdin.as_ref().expect("a pipe"), String::new());
        let request = serde_json::to_string(request).expect("plain data");
        drop(writeln!(input, "{request}").and_then(|()| self.answers.read_line(&mut line)));
        let Ok(answer) = serde_json::from_str(&line) else { panic!("the engine has stopped: its console says why") };
        self.latest = answer;
        self.log += &self.latest.logged;
    }
}

impl Drop for Match {
    fn drop(&mut self) {
        drop(self.engine.stdin.take());
        drop(self.engine.wait());
        print!("{}", self.console.take().and_then(|console| console.join().ok()).unwrap_or_default());
    }
}

/// Builds the mod and plays it with all its modules but no screen, and gives what the console printed. The commands are
/// as on the command line: `+map fault ++attack +wait 200`.
#[track_caller]
pub fn play(commands: &str) -> String {
    let home = TempDir::new().expect("a temporary folder");
    let mut command = engine(home.path());
    command.args(["--headless", "--renderer=null", "--seed=1", "mod", "run"]).args(commands.split_whitespace());
    let output = command.output().expect("the engine runs; set TEMBLOR to its path");
    let console = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{console}");
    console
}

fn engine(home: &Path) -> Command {
    let noted = || std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(ENGINE_NOTE)).ok();
    // In the engine's own checkout, it was built beside the tests.
    let built = || Some(std::env::current_exe().ok()?.parent()?.with_file_name("temblor"));
    let found = noted().map(PathBuf::from).or_else(built).filter(|program| program.exists());
    let mut command =
        Command::new(std::env::var_os("TEMBLOR").map(PathBuf::from).or(found).unwrap_or("temblor".into()));
    command.arg("--home").arg(home);
    command.args(std::env::var_os("TEMBLOR_DATA").into_iter().flat_map(|data| ["--data".into(), data]));
    command
}
