//! The C library that mods in C are built on.

use temblor_fixtures::write;
use tempfile::TempDir;

use crate::common::Game;
use crate::{succeed, tool};

#[test]
fn it_gives_what_any_other_does_and_a_crash_names_its_line() {
    let (sources, home) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    write(sources.path().join("code/game/game.q3asm"), "-o qagame\r\ng_syscalls\r\nbg_lib\r\n");
    write(sources.path().join("code/game/g_syscalls.c"), include_str!("probe.c"));
    succeed(tool(sources.path(), home.path(), "mod build --name probe"));

    let game = Game::in_home(home, "+set fs_game probe +map oa_dm1");
    for line in [
        "[   -5|42   |00042|+7|ff|FFFFFFFF|007|x|%]",
        "[3.14|  -0.500|10.0|2|1.5|  ab|abc]",
        "cut 11 hello",
        "scanned 5: -12 25.000 word 255 12",
        "short 1: -3 7 word",
        "sorted -1 2 3 9",
        "maths 1024.000 1.414 2.303 1.047 1.500",
        "text /c ab/c 0 -1",
        "g_syscalls.c:",
    ] {
        assert!(game.has_printed(line), "{line}");
    }
}
