//! Bad links and large files, in small in the tests and in full under `cargo xtask soak`.

use temblor_fixtures::{Program, free_port, lasting};

use crate::common::Game;
use crate::{Host, PROGRAM, home_with, map_pak};

const BAD_LINK: &str =
    "+set net_loss 20 +set net_delay 150 +set net_jitter 20 +set net_reorder 10 +set net_duplicate 2";

/// The numbers after `mark` in some lines.
fn numbers<'a>(lines: impl IntoIterator<Item = &'a String>, mark: &str) -> Vec<usize> {
    lines.into_iter().filter_map(|line| line.split_once(mark)?.1.trim().parse().ok()).collect()
}

/// Each line of chat is a reliable command to the server, and another back.
#[test]
fn every_reliable_command_crosses_a_bad_link_once_and_in_order() {
    let count = 2 * lasting(10, 600);
    let mut host =
        Host::new("+set sv_floodProtect 0 +set bot_minplayers 4 +set fraglimit 0 +set timelimit 0 +map oa_dm1");
    let script: String = (0..count).map(|number| format!("say line {number}; +forward; +left; wait 63\n")).collect();
    let home = home_with(&[("baseoa/talk.cfg", script.as_bytes())]);
    let arguments =
        format!("--headless --renderer null {BAD_LINK} +connect {} +exec talk.cfg +wait 1000000", host.address);
    let (mut client, last) = (Program::temblor(PROGRAM, home.path(), &arguments), format!("line {}", count - 1));
    host.server.expect(&last);
    client.expect(&last);
    let all: Vec<usize> = (0..count).collect();
    assert_eq!(
        [numbers(host.server.log.iter().filter(|line| line.contains("say:")), "line "), numbers(&client.log, "line ")],
        [all.clone(), all]
    );
}

/// More than 64 MiB make the numbers of the blocks wrap.
#[test]
fn a_large_pak_arrives_whole_either_way() {
    let pak = map_pak(lasting(1_000_000, 100_000_000));
    let host = Host::with_files(
        &[("baseoa/mine.pk3", &pak)],
        &format!("+set sv_dlRate 0 +set net_httpPort {} +map mine", free_port()),
    );
    for (allowed, source) in [(5, "from http://"), (3, "from the server")] {
        let started = std::time::Instant::now();
        let game = Game::joining(host.address, &format!("+set cl_allowDownload {allowed}"));
        println!("{} bytes {source}, and the level, in {:.1?}", pak.len(), started.elapsed());
        game.assert_plays();
        assert!(game.has_printed(source) && game.downloaded("baseoa/mine.pk3").as_ref() == Some(&pak));
    }
}
