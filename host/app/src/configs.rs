//! The scripts that set a game up: its defaults, the saved settings or on a first run the old ones, and the user's own.

use std::path::PathBuf;

use temblor_files::{BASE_GAME, GamePath};
use temblor_services::{CONFIG_FILE, Services};
use temblor_text::command::Args;
use temblor_text::{BString, ByteSlice, plain_text, text};

const OLD_CONFIG: &str = "q3config.cfg";

/// What OpenArena's `default.cfg` leaves unbound.
const BINDINGS: &str = include_str!("bindings.cfg");

/// A `q3config.cfg` lists every setting, chosen or not. These are the defaults that would spoil Temblor's.
#[rustfmt::skip]
const OLD_DEFAULTS: &[(&str, &str)] = &[
    ("com_maxfps", "85"), ("in_joystick", "0"), ("r_mode", "3"),
    ("r_overBrightBits", "1"), ("r_ext_max_anisotropy", "2"), ("F3", "ui_teamorders"),
    ("cg_drawCrosshair", "4"), ("cg_drawTeamOverlay", "0"), ("cg_drawTimer", "0"), ("cg_lagometer", "1"),
    ("rate", "25000"), ("snaps", "20"), ("cl_maxpackets", "30"), ("g_delagHitscan", "0"), ("sv_hostname", "noname"),
    ("g_voteNames", "/map_restart/nextmap/map/g_gametype/kick/clientkick/g_doWarmup/timelimit/fraglimit/shuffle/"),
];

/// The script that sets up the current game. `elsewhere` holds the folders in which OpenArena may have kept its config.
pub(crate) fn startup(services: &Services, elsewhere: &[PathBuf]) -> BString {
    services.set_aside_unreadable_config();
    let saved = services.exec_those_present(&[CONFIG_FILE]);
    let settings = if saved.is_empty() { first_settings(services, elsewhere) } else { saved };
    text!(services.exec_those_present(&["default.cfg"]), settings, services.exec_those_present(&["autoexec.cfg"]))
}

/// The script that puts every key back.
pub(crate) fn default_bindings(services: &Services) -> BString {
    let defaults = GamePath::parse("default.cfg").ok().and_then(|path| services.files().read(&path).ok());
    let defaults = defaults.map(|file| file.bytes).unwrap_or_default();
    let mut script = text!("unbindall\n");
    for line in plain_text(&defaults).lines().filter(|line| Args::parse(line).is("bind")) {
        script.extend_from_slice(&text!(line, "\n"));
    }
    text!(script, BINDINGS)
}

fn first_settings(services: &Services, elsewhere: &[PathBuf]) -> BString {
    let in_game = GamePath::parse(OLD_CONFIG).ok().and_then(|path| services.files().locate(&path));
    let others = elsewhere.iter().map(|home| home.join(BASE_GAME).join(OLD_CONFIG));
    let Some(file) = in_game.map(|location| location.on_disk).into_iter().chain(others).find(|file| file.is_file())
    else {
        return BINDINGS.into();
    };
    match std::fs::read(&file) {
        Ok(old) => {
            services.print_line(format!("Importing the settings of {}, which stays as it is", file.display()));
            text!(BINDINGS, imported(&plain_text(&old)))
        }
        Err(error) => {
            log::warn!("{} is not imported: {error}", file.display());
            BINDINGS.into()
        }
    }
}

fn imported(old: &[u8]) -> BString {
    let says = |command: &Args, (name, value): (&str, &str)| {
        command.word(1).eq_ignore_ascii_case(name.as_bytes())
            && command.joined_from(2).eq_ignore_ascii_case(value.as_bytes())
    };
    let has_custom_size = old.lines().any(|line| says(&Args::parse(line), ("r_mode", "-1")));
    let carry_over = |line: &[u8]| {
        let command = Args::parse(line);
        let is_idle_size = !has_custom_size && command.word(1).to_ascii_lowercase().starts_with(b"r_custom");
        if is_idle_size || OLD_DEFAULTS.iter().any(|&setting| says(&command, setting)) {
            BString::default()
        } else if says(&command, ("cg_bobup", "0")) {
            text!("seta cg_bob 0\n")
        } else {
            text!(
                line.replace("screenshotJPEG", "screenshot"),
                "\n",
                if command.is("unbindall") { BINDINGS } else { "" }
            )
        }
    };
    old.lines().map(carry_over).collect()
}
