//! Both engines with equal settings, on a display of their own and on the loopback alone.

use std::path::{Path, PathBuf};
use std::process::Command;

use temblor_fixtures::{Program, data_folder, free_port, write};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_temblor");
const REFERENCE: &str = "/usr/lib/ioquake3";

/// Both read these. ioquake3 takes too few `+` commands for them.
const SETTINGS: &str = r#"
    set r_fullscreen 0; set r_mode -1; set r_customwidth 1280; set r_customheight 720; set r_swapInterval 0
    set r_picmip 0; set r_textureMode GL_LINEAR_MIPMAP_LINEAR; set com_maxfps 125
    set cl_motd 0; set sv_master1 ""; set sv_master2 ""; set sv_pure 0; set com_introplayed 1; set com_ansiColor 0
    set bot_minplayers 0; set fraglimit 0; set timelimit 0
"#;
const AT_START: &str = "+set net_enabled 1 +set net_ip 127.0.0.1 +set s_initsound 0 +set bot_enable 0";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Engine {
    Temblor,
    Ioquake3,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Drawing {
    /// Mesa takes the calls and draws nothing, which leaves the work that limits a machine with a GPU.
    Dropped,
    Llvmpipe,
}

pub(crate) struct Rig {
    pub(crate) rounds: usize,
    pub(crate) display: String,
    _display_server: Program,
    homes: TempDir,
}

impl Rig {
    pub(crate) fn new(rounds: usize) -> Self {
        let (display_server, display) = Program::display_of_size("1920x1080");
        let rig = Self { rounds, display, _display_server: display_server, homes: TempDir::new().expect("a folder") };
        rig.give_both("autoexec.cfg", SETTINGS.as_bytes());
        rig
    }

    pub(crate) fn home(&self, engine: Engine) -> PathBuf {
        self.homes.path().join(if engine == Engine::Temblor { "temblor" } else { "ioquake3" })
    }

    /// Puts a file into the base game.
    pub(crate) fn give_both(&self, path: &str, content: &[u8]) {
        for engine in [Engine::Temblor, Engine::Ioquake3] {
            write(self.home(engine).join("baseoa").join(path), content);
        }
    }

    pub(crate) fn client(&self, engine: Engine, drawing: Drawing, arguments: &str) -> Command {
        let mut command = match engine {
            Engine::Temblor => self.ours(PROGRAM.as_ref(), &format!("{arguments} {AT_START}")),
            Engine::Ioquake3 => {
                self.theirs("ioquake3", &format!("+set cl_renderer opengl1 +set net_port {} {arguments}", free_port()))
            }
        };
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").env("LIBGL_ALWAYS_SOFTWARE", "1");
        command.env("MESA_SHADER_CACHE_DIR", self.homes.path());
        command.env("GALLIUM_NOOP", if drawing == Drawing::Dropped { "1" } else { "0" });
        command
    }

    pub(crate) fn server(&self, engine: Engine, port: u16, arguments: &str) -> Command {
        let arguments = format!("+set dedicated 1 +set net_port {port} {arguments}");
        match engine {
            Engine::Temblor => {
                self.ours(&Path::new(PROGRAM).with_file_name("temblor-server"), &format!("{AT_START} {arguments}"))
            }
            Engine::Ioquake3 => self.theirs("ioq3ded", &arguments),
        }
    }

    /// `temblor` with a subcommand that runs no game.
    pub(crate) fn tool(&self, arguments: &str) -> Command {
        self.ours(PROGRAM.as_ref(), arguments)
    }

    fn ours(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.arg("--home").arg(self.home(Engine::Temblor)).arg("--data").arg(data_folder());
        command.args(arguments.split_whitespace());
        command
    }

    fn theirs(&self, program: &str, arguments: &str) -> Command {
        let (mut command, home) = (Command::new(Path::new(REFERENCE).join(program)), self.home(Engine::Ioquake3));
        let game = "+set com_basegame baseoa +set com_protocol 71 +set com_legacyprotocol 71";
        command.args(format!("{game} {AT_START} {arguments}").split_whitespace());
        command.args(["+set", "fs_basepath"]).arg(data_folder()).args(["+set", "fs_homepath"]).arg(&home);
        command.env("HOME", home);
        command
    }
}
