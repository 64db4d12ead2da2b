//! Names and chat stay text, whatever they hold.

use temblor_console::Origin;
use temblor_fixtures::write;
use temblor_lab::Puppet;
use temblor_rules::wire::config;

use crate::arena::Arena;
use crate::rig::{ANN, BOB, Rig};

/// As a client sends it, and as everyone then reads it.
const NAME: [&str; 2] = ["^1$name%;quit\n//ü'", "^1$name.quit//..'"];
const CHAT: [&str; 2] = ["a;b\n0:00 Kill: $name 5% \\ ^3ü\x1b[2J", "a b 0:00 Kill: $name 5. \\ ^3.. [2J"];

#[test]
fn a_name_and_chat_reach_players_the_log_and_browsers_as_text() {
    let ([sent, name], [said, heard]) = (NAME, CHAT);
    let mut rig = Rig::new(&Arena::new(), "", 1);
    rig.join(&format!("\\name\\{sent}\\a\nb;\\c"));
    rig.send(BOB, &format!("say \"{said}\""));
    assert_eq!(rig.about(BOB, "n"), name);
    assert_eq!(rig.puppets[ANN].last("print"), format!("print \"{name}^7 entered the game\n\""));
    assert_eq!(rig.puppets[ANN].last("chat"), format!("chat \"{name}^7\x19: ^2{heard}\""));
    assert_eq!(rig.log().lines().last().map(|line| &line[7..]), Some(format!("say: {name}: {heard}").as_str()));

    let status = rig.answer("getstatus");
    let names: Vec<_> = status.lines().skip(2).filter_map(|line| line.splitn(3, ' ').last()).collect();
    assert_eq!(names, ["\"Ann\"".into(), format!("\"{name}\"")]);
    rig.admin("dumpuser 1");
    assert!(rig.console().iter().any(|line| line.split_whitespace().eq(["ab", "c"])));

    rig.send(ANN, &format!("callvote kick \"{name}\""));
    assert_eq!(rig.configstring(config::VOTE_TEXT), format!("Kick {name}"));
    rig.send(BOB, "vote yes");
    rig.until(4000, |rig| rig.puppets[BOB].last("disconnect") == "disconnect \"was kicked\"");
    assert_eq!(rig.puppets[ANN].last("print"), format!("print \"{name}^7 was kicked\n\""));
    assert!(!rig.services.is_quitting());
}

#[test]
fn a_huge_name_and_a_huge_reason_still_make_a_notice() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    rig.join(&format!("\\name\\{}", "n".repeat(900)));
    rig.admin(&format!("clientkick 1 {}", "r".repeat(2000)));
    let notice = format!("print \"{}^7 was kicked: {}\n\"", "n".repeat(35), "r".repeat(500));
    assert_eq!(rig.puppets[ANN].last("print"), notice);
}

#[test]
fn a_map_with_an_odd_name_can_be_voted_for_and_be_in_the_rotation() {
    let (mut rig, names) = (Rig::new(&Arena::new(), "", 1), ["it's $sv_fps & co", "$sv_fps'#2"]);
    for name in names {
        write(rig.home.path().join(format!("baseoa/maps/{name}.bsp")), Arena::new().to_bsp());
    }
    rig.send(ANN, &format!("callvote map \"{}\"", names[0]));
    rig.wait(4000);
    assert_eq!(rig.puppets[ANN].configstrings.info(config::SERVER_INFO).get("mapname"), names[0]);
    rig.admin(&format!("set g_mapRotation \"{}\"; skipmap", names[1]));
    rig.wait(1000);
    assert_eq!(rig.puppets[ANN].configstrings.info(config::SERVER_INFO).get("mapname"), names[1]);
}

#[test]
fn the_admins_and_the_mappers_text_breaks_no_line_and_no_game() {
    let mut rig = Rig::new(&Arena::new().with("worldspawn movement=a;b\\c"), "", 1);
    rig.services.console().cvars.set_now(Origin::User, b"sv_hostname", Some(b"two\n0 0 lines")).unwrap();
    rig.admin("map_restart 0");
    assert!(rig.answer("getinfo").ends_with(r"\hostname\two0 0 lines"));
    assert_eq!(rig.answer("getstatus").lines().count(), 3);
    assert!(rig.log().contains(r"\sv_hostname\two 0 0 lines\"));
}

#[test]
fn a_password_works_though_the_wire_cannot_carry_it() {
    let mut rig = Rig::new(&Arena::new(), "g_password=100%ü sv_privatePassword=100%ü sv_privateClients=8", 0);
    rig.puppets.push(Puppet::remote(1, "\\name\\Ann\\password\\100%ü"));
    rig.puppets.push(Puppet::remote(2, "\\name\\Bob\\password\\100"));
    rig.until(1000, |rig| rig.now() > 0);
    assert_eq!(rig.puppets[BOB].last("refused"), "refused Server is full.");
}
