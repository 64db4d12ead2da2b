//! The real program in a window on an X server of its own.

use std::cell::RefCell;
use std::process::Command;

use temblor_fixtures::Program;
use tempfile::TempDir;

pub(crate) struct Desktop {
    pub(crate) game: RefCell<Program>,
    _server: Program,
    pub(crate) display: String,
    pub(crate) home: TempDir,
}

impl Desktop {
    pub(crate) fn start(arguments: &str) -> Self {
        Self::in_home(TempDir::new().unwrap(), arguments)
    }

    pub(crate) fn in_home(home: TempDir, arguments: &str) -> Self {
        Self::launch(Command::new(env!("CARGO_BIN_EXE_temblor")), home, arguments)
    }

    pub(crate) fn launch(mut command: Command, home: TempDir, arguments: &str) -> Self {
        let (server, display) = Program::display();
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").args(["+set", "net_ip", "127.0.0.1"]);
        command.arg("--home").arg(home.path()).arg("--data").arg(temblor_fixtures::data_folder());
        let game = Program::start(command.args(arguments.split_whitespace()).args(["+echo", "ready"]));
        let desktop = Self { game: game.into(), _server: server, display, home };
        desktop.expect("ready");
        // With no window manager, nobody else gives the focus.
        desktop.xdotool("search --sync --name ^Temblor$ windowfocus --sync");
        desktop
    }

    pub(crate) fn xdotool(&self, script: &str) {
        assert!(
            Command::new("xdotool").env("DISPLAY", &self.display).args(script.split(' ')).status().unwrap().success()
        );
    }

    /// The next line of the log that contains `text`.
    #[track_caller]
    pub(crate) fn expect(&self, text: &str) -> String {
        self.game.borrow_mut().expect(text)
    }
}
