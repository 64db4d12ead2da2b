//! Teams, spectators, chat and cheats.

use temblor_abi::Buttons;
use temblor_rules::Player;
use temblor_rules::wire::{EntityKind, MoveFlags, MoveType, Team, config};

use crate::arena::Arena;
use crate::rig::{ANN, BOB, CAT, DAN, Rig};

#[test]
fn newcomers_to_a_team_game_watch_until_they_choose() {
    let mut rig = Rig::new(&Arena::new(), "g_gametype=3 g_teamForceBalance=1", 3);
    let teams = |rig: &Rig| [ANN, BOB, CAT].map(|who| rig.team(who));
    assert_eq!(teams(&rig), [Team::Spectator; 3]);
    rig.send(ANN, "team free; team red");
    rig.send(BOB, "team blue; team free");
    rig.send(CAT, "team r");
    assert_eq!(teams(&rig), [Team::Blue, Team::Red, Team::Red]);
    assert!(rig.puppets[ANN].has_heard("once in five seconds") && rig.puppets[BOB].has_heard("too many players"));
    rig.admin("forceteam cat blue; g_teamAutoJoin 1");
    rig.assert_logged(&["Cat killed Cat by MOD_SUICIDE"]);
    rig.join("\\name\\Dan");
    assert_eq!([CAT, DAN].map(|who| rig.team(who)), [Team::Blue, Team::Red]);
}

#[test]
fn a_spectator_flies_unseen_and_follows_players() {
    let mut rig = Rig::new(&Arena::new(), "", 2);
    rig.join("\\name\\Cat\\team\\s");
    rig.send(CAT, "setviewpos 0 0 500 0");
    rig.puppets[CAT].input.forward = 127;
    rig.wait(2000);
    let ghost = rig.player(CAT);
    assert_eq!((ghost.move_type(), ghost.velocity.x.round(), ghost.origin.z), (MoveType::Spectator, 400.0, 501.0));
    assert_eq!(rig.seen(EntityKind::Player).len(), 1);

    rig.puppets[CAT].input.forward = 0;
    let subject = |rig: &Rig| {
        Some(rig.player(CAT)).filter(|view| view.move_flags().contains(MoveFlags::FOLLOW)).map(|view| view.client_num)
    };
    let clicked = [Buttons::ATTACK, Buttons::ATTACK, Buttons::ATTACK, Buttons::USE_HOLDABLE].map(|button| {
        rig.tap(CAT, button);
        subject(&rig)
    });
    assert_eq!(clicked, [Some(0), Some(1), Some(0), None]);
    assert!(rig.player(CAT).origin.distance(rig.player(ANN).origin) < 1.0 && rig.player(CAT).is_spectator());

    rig.frag(BOB, ANN);
    let typed = ["follow ann", "followprev", "follow", "team follow1", "freespectator", "follow 1"].map(|command| {
        rig.send(CAT, command);
        subject(&rig)
    });
    assert_eq!(typed, [Some(0), Some(1), None, Some(1), None, Some(1)]);
    rig.admin("map_restart 0");
    rig.wait(500);
    assert_eq!(subject(&rig), Some(1));
    rig.send(BOB, "team spectator");
    assert_eq!(subject(&rig), Some(0));
    rig.send(CAT, "team free");
    assert_eq!((subject(&rig), rig.condition(CAT), rig.scores()[CAT]), (None, [125, 0], 0));
}

#[test]
fn those_beyond_the_seats_queue() {
    let mut rig = Rig::new(&Arena::new(), "g_maxGameClients=2", 3);
    assert_eq!(rig.team(CAT), Team::Spectator);
    rig.send(BOB, "team spectator");
    assert_eq!(rig.team(CAT), Team::Free);
}

#[test]
fn chat_reaches_whom_it_is_for_and_tells_team_mates_where() {
    let arena = Arena::new()
        .with("target_location message=Yard")
        .with("target_location message=Red,Tower count=1 origin=900,0,0");
    let mut rig = Rig::with_teams(&arena, "g_gametype=3", 3);
    assert_eq!([0, 1, 2].map(|slot| rig.configstring(config::LOCATIONS + slot)), ["unknown", "Yard", "Red Tower"]);
    rig.send(ANN, "setviewpos 800 0 24 0; give health; give item_armor_combat; say hi all; say_team cover me");
    assert_eq!(rig.puppets[BOB].last("chat"), "chat \"Ann^7\x19: ^2hi all\"");
    assert_eq!(rig.puppets[CAT].last("tchat"), "tchat \"\x19(Ann^7\x19) (^1Red Tower^7)\x19: ^5cover me\"");
    rig.send(ANN, "tell bob truce?");
    assert_eq!(rig.puppets[BOB].last("chat"), "chat \"\x19[Ann^7\x19]\x19: ^6truce?\"");
    assert!(!rig.puppets[BOB].has_heard("cover me") && !rig.puppets[CAT].has_heard("truce"));
    rig.assert_logged(&["say: Ann: hi all", "sayteam: Ann: cover me", "tell: Ann to Bob: truce?"]);

    rig.send(CAT, "setviewpos 0 0 24 0; give health");
    rig.wait(1100);
    assert_eq!(rig.puppets[CAT].last("tinfo"), "tinfo 2  0 2 100 50 2 0 2 1 100 0 2 0");
}

#[test]
fn floods_of_chat_and_of_names_are_held_back() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    rig.send(ANN, &["say spam"; 9].join("; "));
    assert_eq!(rig.log().matches("say: Ann: spam").count(), 5);
    rig.send(
        ANN,
        &Vec::from_iter((0..20).map(|color| format!("userinfo \"\\name\\Anna\\color1\\{color}\""))).join("; "),
    );
    assert_eq!((rig.about(ANN, "c1"), rig.log().matches("ClientUserinfoChanged").count()), ("19".into(), 2));
    rig.send(ANN, "userinfo \"\\name\\Annie\"");
    assert!(rig.about(ANN, "n") == "Anna" && rig.puppets[ANN].has_heard("once in ten seconds"));
    rig.admin("say closing soon");
    assert_eq!(rig.puppets[ANN].last("chat"), "chat \"server\x19: ^3closing soon\"");
}

#[test]
fn cheats_need_devmap() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    rig.send(ANN, "noclip; give all");
    assert_eq!((rig.player(ANN).move_type(), rig.condition(ANN)), (MoveType::Noclip, [100, 200]));
    rig.send(ANN, "give red flag; kill");
    assert!(!rig.player(ANN).is_alive() && rig.puppets[ANN].has_heard("cannot take that"));
    rig.admin("map arena");
    rig.wait(1000);
    rig.send(ANN, "noclip; give all; god; notarget; setviewpos 0 0 0 0");
    assert_eq!(rig.puppets[ANN].heard.iter().filter(|line| line.contains("is a cheat")).count(), 5);
    assert_eq!((rig.player(ANN).move_type(), rig.condition(ANN)[1]), (MoveType::Normal, 0));
}

#[test]
fn a_full_server_keeps_its_clients_through_a_shuffle_and_an_intermission() {
    let mut rig = Rig::new(&Arena::new(), "g_gametype=8 g_teamAutoJoin=1 sv_maxclients=64", 1);
    (1..64).for_each(|slot| rig.join(&format!("\\name\\Player{slot}")));
    rig.admin("shuffle");
    rig.until(9000, |rig| rig.log().split("InitGame").nth(2).is_some_and(|level| level.contains("has started")));
    rig.admin("endgamenow");
    rig.wait(1200);
    assert!((0..64).all(|who| rig.player(who).move_type() == MoveType::Intermission));
    assert!(!rig.log().contains("ClientDisconnect") && rig.puppets[ANN].last("scores").len() > 900);
}

#[test]
fn a_crowd_at_one_spawn_point_does_not_telefrag_itself() {
    let rig = Rig::new(&Arena::bare().with("info_player_start origin=0,0,24"), "", 4);
    assert!((0..4).all(|who| rig.player(who).is_alive()));
}

#[test]
fn stand_ins_fill_both_teams_and_make_room() {
    let mut rig = Rig::new(&Arena::new(), "g_gametype=3 g_teamAutoJoin=1", 1);
    let sizes = |rig: &Rig| ["1", "2"].map(|team| (0..8).filter(|&slot| rig.about(slot, "t") == team).count());
    rig.admin("bot_minplayers 4");
    rig.wait(2000);
    assert_eq!(sizes(&rig), [2, 2]);
    rig.join("\\name\\Bob");
    rig.wait(2000);
    assert_eq!((sizes(&rig), rig.about(4, "n")), ([2, 2], "Bob".into()));
    rig.send(ANN, "team red");
    rig.wait(500);
    assert_eq!((sizes(&rig), rig.team(ANN)), ([2, 2], Team::Red));
}
