//! A module that writes over a file of its own.

use temblor_abi::ModuleKind;
use temblor_abi::syscall::{File, Syscall};
use temblor_fixtures::write;

use crate::common::Game;
use crate::limited::{FULL_DISK, KILLED_IN_MID_WRITE, drafts_in, play};
use crate::plot::Argument::{Handle, Int};
use crate::plot::Plot;

const START: &str = "+set fs_game evil +set bot_minplayers 0 +map oa_dm1";

fn home_with_scores(plot: Plot) -> tempfile::TempDir {
    let home = plot.home();
    write(home.path().join("evil/scores.dat"), "old");
    home
}

fn scores(home: &tempfile::TempDir) -> String {
    std::fs::read_to_string(home.path().join("evil/scores.dat")).unwrap()
}

#[test]
fn a_log_can_be_followed_while_it_is_open() {
    let home = Plot::new(ModuleKind::Cgame).write("kills.log").home();
    write(home.path().join("evil/kills.log"), "a longer, older run");
    let game = Game::in_home(home, START);
    assert_eq!(std::fs::read_to_string(game.home.path().join("evil/kills.log")).unwrap(), "payload");
}

#[test]
fn the_old_content_stays_until_all_of_the_new_is_written() {
    let written = || Plot::new(ModuleKind::Cgame).write("scores.dat");
    let close = |plot: Plot| plot.call(Syscall::File(File::Close), &[Handle]);
    assert_eq!(scores(&Game::in_home(home_with_scores(close(written())), START).home), "payload");

    let mut left_open = Game::in_home(home_with_scores(written()), START);
    assert_eq!(scores(&left_open.home), "old");
    left_open.run("disconnect");
    assert_eq!(scores(&left_open.home), "payload");

    let home = home_with_scores(close(written().call(Syscall::File(File::Write), &[Int(1), Int(300_000), Handle])));
    // This fills the caches, which would otherwise be the first to meet the limit.
    play("true", home.path(), START);
    write(home.path().join("evil/scores.dat"), "old");
    let (_, log) = play(FULL_DISK, home.path(), START);
    assert!(log.contains("scores.dat: cannot write") && scores(&home) == "old", "{log}");
    assert_eq!(play(KILLED_IN_MID_WRITE, home.path(), START).0.code(), None);
    assert_eq!((scores(&home), drafts_in(&home.path().join("evil"))), ("old".into(), 1));
}
