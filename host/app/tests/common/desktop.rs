//! The real program in a window on an X server of its own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use tempfile::TempDir;

/// Only a hang takes this long. Nothing is asserted about speed.
pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

/// A process that ends with the test.
pub(crate) struct Process(pub(crate) Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Killed outright, Xvfb would leave its socket behind.
        drop(Command::new("kill").arg(self.0.id().to_string()).stderr(Stdio::null()).status());
        drop(self.0.wait());
    }
}

pub(crate) struct Desktop {
    pub(crate) game: Process,
    _server: Process,
    pub(crate) display: String,
    lines: Receiver<String>,
    pub(crate) home: TempDir,
}

impl Desktop {
    pub(crate) fn start(arguments: &str) -> Self {
        Self::in_home(TempDir::new().unwrap(), arguments)
    }

    pub(crate) fn in_home(home: TempDir, arguments: &str) -> Self {
        let xvfb = ["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"];
        let mut server = Process(
            Command::new("Xvfb").args(xvfb).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"),
        );
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());

        let mut command = Command::new(env!("CARGO_BIN_EXE_temblor"));
        command.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").stderr(Stdio::piped());
        command.arg("--home").arg(home.path()).arg("--data").arg(temblor_fixtures::data_folder());
        let mut game = Process(command.args(arguments.split_whitespace()).args(["+echo", "ready"]).spawn().unwrap());
        let ((sender, lines), log) = (channel(), BufReader::new(game.0.stderr.take().unwrap()));
        std::thread::spawn(move || log.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));

        let desktop = Self { game, _server: server, display, lines, home };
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
        let lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        lines.inspect(|line| println!("{line}")).find(|line| line.contains(text)).expect(text)
    }
}
