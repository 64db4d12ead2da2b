//! A game that runs in the test's own thread.
#![allow(dead_code, reason = "each test program uses a part of this")]

use temblor::Launch;
use temblor::headless::Headless;
use temblor_abi::{ConnectionState, Key, PlayerState};
use temblor_console::{Lane, Origin};
use temblor_services::{Circumstances, CommandLine, Folders, terminal};
use tempfile::TempDir;

pub(crate) struct Game {
    pub(crate) headless: Headless,
    pub(crate) home: TempDir,
}

impl Game {
    pub(crate) fn new(command_line: &str) -> Self {
        Self::in_home(TempDir::new().unwrap(), command_line)
    }

    /// It draws with `null`, unless the command line names another renderer.
    pub(crate) fn in_home(home: TempDir, command_line: &str) -> Self {
        Self::launched(home, command_line, |launch| launch)
    }

    pub(crate) fn launched(home: TempDir, command_line: &str, amend: impl FnOnce(Launch) -> Launch) -> Self {
        let folders = Folders {
            data: vec![temblor_fixtures::data_folder()],
            home: Some(home.path().to_owned()),
            ..Folders::default()
        };
        let renderer = if command_line.starts_with("+renderer") { "" } else { "+renderer null" };
        if renderer.is_empty() {
            temblor_fixtures::claim_opengl();
        }
        let (commands, _) = CommandLine::split(
            format!("{renderer} +set net_ip 127.0.0.1 {command_line} +wait 10 +echo").split_whitespace(),
        );
        let echo = |text: &[u8]| print!("{}", terminal::printable(text));
        let launch = Launch::new(folders, Circumstances::new(commands, Some(1)), echo).unwrap();
        let mut headless = Headless::new(amend(launch)).unwrap();
        headless.finish_script().unwrap();
        Self { headless, home }
    }

    /// Runs commands, and then a third of a second more.
    pub(crate) fn run(&mut self, script: &str) {
        self.run_as(Origin::User, script);
    }

    pub(crate) fn run_as(&mut self, origin: Origin, script: &str) {
        self.headless.engine.services.console().append(Lane::Startup, origin, format!("{script}; wait 40; echo"));
        self.headless.finish_script().unwrap();
    }

    pub(crate) fn tap(&mut self, key: Key, text: &str) {
        self.headless.engine.input(|client| client.press(key, text).and_then(|()| client.release(key))).unwrap();
    }

    /// Taps the keys with these names, a frame apart. A letter also types itself, which goes to the next item that
    /// begins with it.
    pub(crate) fn keys(&mut self, names: &str) {
        for name in names.split_whitespace() {
            self.tap(Key::from_name(name.as_bytes()).expect(name), if name.len() == 1 { name } else { "" });
            self.headless.frame().unwrap();
        }
    }

    /// Runs frames until something is so.
    #[track_caller]
    pub(crate) fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let deadline = std::time::Instant::now() + temblor_fixtures::lasting(1, 10) * temblor_fixtures::PATIENCE;
        while !is_so(self) {
            assert!(std::time::Instant::now() < deadline, "it never became so");
            self.headless.frame().unwrap();
        }
    }

    pub(crate) fn stage(&self) -> ConnectionState {
        self.headless.engine.client().stage()
    }

    pub(crate) fn player(&self) -> PlayerState {
        self.headless.engine.client().snapshot().expect("a snapshot").player
    }

    pub(crate) fn cvar(&self, name: &str) -> String {
        self.headless.engine.services.console().cvars.get(name).unwrap().text().to_string()
    }

    pub(crate) fn times_printed(&self, text: &str) -> usize {
        let console = self.headless.engine.services.console();
        console.scrollback.newest_first().filter(|line| terminal::printable(&line.text).contains(text)).count()
    }

    pub(crate) fn has_printed(&self, text: &str) -> bool {
        self.times_printed(text) > 0
    }
}
