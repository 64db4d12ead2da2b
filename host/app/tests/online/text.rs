//! Odd text on its way through both programs, their files and the tools.

use std::time::Instant;

use temblor_abi::Key;
use temblor_fixtures::{PATIENCE, Run, free_port, http, read};

use crate::common::Game;
use crate::{Host, PROGRAM, dump, home_with};

#[test]
fn a_name_and_typed_chat_are_text_in_the_terminal_the_logs_and_json() {
    let mut host = Host::new("+set logfile 1 +map oa_dm1");
    let mut game = Game::joining(host.address, "+set rconPassword secret");
    game.run("name \"^1$rconPassword%ü\"; record odd");
    host.server.expect("n\\$rconPassword...\\t");
    game.run("messagemode");
    game.tap(Key::ascii(b'x'), "\"; quit; $rconPassword \\n //^2ü%");
    game.keys("ENTER");
    let line = "$rconPassword...: '  quit  $rconPassword \\n //..";
    assert_eq!(host.server.expect("say: "), format!("say: {line}"));
    game.until(|game| game.has_printed(line));
    game.run("stoprecord");

    let log = |name: &str| std::fs::read_to_string(host.home.path().join("baseoa").join(name)).unwrap();
    let words = "'  quit  $rconPassword \\n //^2..";
    assert!(log("qconsole.log").contains(&format!("\nsay: {line}\n")));
    assert!(log("games.log").contains(&format!(" say: ^1$rconPassword...: {words}\n")));
    let chat = format!("chat \"^1$rconPassword...^7\x19: ^2{words}\"");
    assert!(dump(&game.home.path().join("baseoa/demos/odd.dm_71"), "command").iter().any(|line| line["text"] == chat));
}

#[test]
fn any_rcon_password_and_a_maps_name_in_the_metrics_arrive_whole() {
    let (port, map) = (free_port(), read("maps/oa_dm1.bsp"));
    let files = [("baseoa/maps/it's {a} $map,x=1.bsp", map.as_slice())];
    let mut host = Host::with_files(&files, &format!("+set net_httpPort {port} +map oa_dm1"));
    let password = "set rconPassword \"a;b//100%ü\"";
    host.server.say(&format!("{password}; echo changed"));
    host.server.expect("changed");
    let mut game = Game::new(&format!("+set rconAddress {}", host.address));
    game.run(&format!("{password}; rcon map \"it's {{a}} $map,x=1\""));
    host.server.expect("\\mapname\\it's");
    let metrics = || String::from_utf8(http(port, "GET /metrics")).unwrap();
    let up = || metrics().lines().find(|line| line.starts_with("temblor_up{map=\"i")).map(String::from);
    let deadline = Instant::now() + PATIENCE;
    let found = std::iter::repeat_with(up).take_while(|_| Instant::now() < deadline).flatten().next();
    assert_eq!(found.unwrap(), "temblor_up{map=\"it's {a} $map,x=1\"} 1");
}

#[test]
#[cfg(unix)]
fn a_files_name_is_no_formula_no_markup_and_no_escape_sequence() {
    const NAME: &str = "=A1,\"<b>&\x1b[2J.dm_71";
    let home = home_with(&[(NAME, &read("demos/demo088-test1.dm_71"))]);
    let run = Run::new(PROGRAM, home.path(), &format!("traffic HOME/{NAME} --out HOME/out"));
    assert_eq!(run.stdout.lines().next(), Some("== =A1,\"<b>& [2J.dm_71 =="));
    let written = |name: &str| std::fs::read_to_string(home.path().join("out").join(name)).unwrap();
    assert!(written("flows.csv").lines().nth(1).unwrap().starts_with("\"'=A1,\"\"<b>& [2J.dm_71\",to client,"));
    assert!(written("parts.svg").contains("=A1,&quot;&lt;b&gt;&amp; [2J.dm_71"));
}

#[test]
fn a_favourite_keeps_its_title_in_latin_1_and_in_utf_16() {
    // The menus ask it for its ping, so it is a socket of the test's own.
    let server = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap().to_string();
    let utf16 = format!("\u{feff}# mine\r\n{address}\tZoë; co").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [utf16, [address.as_bytes(), b" Zo\xeb; co\r"].concat()] {
        let mut game = Game::in_home(home_with(&[("favorites.txt", &saved)]), "");
        game.run("menu favourites");
        game.keys("z ENTER");
        assert_eq!(game.cvar("ui_server"), address);
    }
}

#[test]
#[cfg(unix)]
fn a_key_that_cannot_be_read_is_not_replaced() {
    let home = home_with(&[]);
    let key = home.path().join("identity.key");
    std::os::unix::fs::symlink(&key, &key).unwrap();
    let run = Run::new(PROGRAM, home.path(), "--headless --renderer null +set bot_minplayers 0 +map oa_dm1 +wait 5");
    assert!(run.success && run.stderr.contains("identity.key") && key.is_symlink(), "{}", run.stderr);
}
