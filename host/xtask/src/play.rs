//! `cargo xtask play`.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;
use temblor_files::Installed;

use crate::process::{release_folder, run};
use crate::setup::{self, Purpose};

const FIRST_MAP: [&str; 2] = ["+map", "fault"];
/// A map after one of these would take the place of what it starts.
const STARTS: [&str; 7] = ["+map", "+devmap", "+spmap", "+connect", "+reconnect", "+demo", "+cinematic"];

/// Ninety seconds against three bots, with the trigger held, which also respawns the player.
const SHORT_MATCH: &str = "++attack ++forward ++left +wait 11250 ++scores +wait 50 +screenshot match +status";

pub(crate) fn play(arguments: &[OsString]) -> Result<()> {
    let has = |start: &str| arguments.iter().any(|argument| argument.as_encoded_bytes().starts_with(start.as_bytes()));
    setup::prepare(Purpose::Run)?;
    crate::build()?;
    if !has("--data") && Installed::OpenArena.find().is_none() {
        eprintln!(
            "This plays the built-in arenas. `cargo xtask data` fetches OpenArena's 85 maps and its players too (450 MB)."
        );
    }

    let release = release_folder()?;
    let mut game = Command::new(release.join("temblor"));
    let is_scripted = has("+quit") || has("--headless") || has("--help");
    let is_watched = is_scripted || has_display();
    if !is_watched {
        game.args(["+set", "bot_minplayers", "4"]);
    }
    game.args(arguments);
    if !is_scripted && !starts_something(arguments) {
        game.args(FIRST_MAP);
    }
    if is_watched {
        return run(&mut game);
    }
    println!("There is no display, so here is a short match without one.");
    if !has("--home") {
        game.arg("--home").arg(release.with_file_name("play"));
    }
    // The match is this command's result.
    run(game.arg("--headless").args(SHORT_MATCH.split_whitespace()).stderr(std::io::stdout()))
}

fn starts_something(arguments: &[OsString]) -> bool {
    let mut first_words = arguments.iter().filter_map(|argument| argument.to_str()?.split(' ').next());
    first_words.any(|word| STARTS.iter().any(|start| word.eq_ignore_ascii_case(start)))
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_map_is_only_for_a_game_that_has_nothing_else_to_show() {
        let starts = |arguments: &[&str]| starts_something(&Vec::from_iter(arguments.iter().map(OsString::from)));
        assert!(starts(&["+set", "name", "x", "+connect", "localhost"]) && starts(&["+Demo old"]));
        assert!(!starts(&["+set", "g_gametype", "4"]) && !starts(&["+map_restart"]));
    }
}
