//! Warm-up, limits, the intermission, the next map, and votes.

use temblor_abi::Buttons;
use temblor_rules::Player;
use temblor_rules::wire::{EntityFlags, MoveType, Stat, Team, config};

use crate::arena::Arena;
use crate::rig::{ANN, BOB, CAT, Rig};

fn countdown(rig: &Rig) -> Option<i32> {
    Some(rig.configstring(config::WARM_UP).parse::<i32>().unwrap())
        .filter(|&time| time != -1)
        .map(|time| time - rig.now())
}

#[test]
fn a_warm_up_waits_for_two_and_counts_nothing() {
    let mut rig = Rig::new(&Arena::new(), "g_doWarmup=1", 1);
    assert_eq!(countdown(&rig), None);
    rig.join("\\name\\Bob");
    assert_eq!(countdown(&rig), Some(19_000));
    rig.frag(ANN, BOB);
    assert_eq!(rig.scores(), [0, 0]);
    rig.until(20_000, |rig| rig.puppets[ANN].has_heard("map_restart"));
    rig.wait(1000);
    assert!(rig.configstring(config::WARM_UP).is_empty() && rig.player(BOB).is_alive());
    rig.frag(ANN, BOB);
    assert_eq!((rig.scores(), rig.log().matches("Warmup:").count()), (vec![1, 0], 1));
}

#[test]
fn a_ready_up_waits_for_every_person_who_plays() {
    let mut rig = Rig::new(&Arena::new(), "g_readyUp=1", 3);
    rig.admin("addbot sarge 1");
    rig.send(CAT, "team spectator");
    rig.send(ANN, "ready");
    rig.wait(30_000);
    assert_eq!((countdown(&rig), rig.player(CAT).stat(Stat::ClientsReady)), (None, 0b1001));
    let countdowns = [(); 3].map(|()| {
        rig.send(BOB, "ready");
        countdown(&rig)
    });
    assert_eq!(countdowns, [Some(5000), None, Some(5000)]);
    rig.until(5200, |rig| rig.configstring(config::WARM_UP).is_empty());
}

#[test]
fn a_tie_at_the_time_limit_goes_on_as_sudden_death() {
    let mut rig = Rig::new(&Arena::new(), "timelimit=1", 2);
    rig.wait(90_000);
    assert_eq!(rig.configstring(config::INTERMISSION), "");
    rig.frag(BOB, ANN);
    rig.assert_logged(&["Exit: Timelimit hit.", "client: 1 Bob", "client: 0 Ann"]);
}

#[test]
fn the_dead_may_respawn_after_a_moment_and_must_after_twenty_seconds() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    let delays = [Buttons::ATTACK, Buttons::empty()].map(|buttons| {
        rig.puppets[ANN].input.buttons = buttons;
        rig.send(ANN, "kill");
        rig.until(30_000, |rig| rig.player(ANN).is_alive())
    });
    assert_eq!((delays, rig.condition(ANN)), ([1750, 21_700], [125, 0]));
}

#[test]
fn the_intermission_ends_when_all_are_ready_and_the_rotation_goes_on() {
    let mut rig = Rig::with_teams(&Arena::new(), "g_gametype=3", 2);
    rig.admin("g_mapRotation \"oa_dm1 arena nosuch oa_dm2\"; endgamenow");
    rig.until(1100, |rig| rig.player(ANN).move_type() == MoveType::Intermission);
    rig.send(ANN, "team blue");
    rig.wait(30_000);
    rig.tap(BOB, Buttons::ATTACK);
    assert_eq!((rig.cvar("mapname"), rig.player(ANN).stat(Stat::ClientsReady)), ("arena".into(), 0b10));
    rig.tap(ANN, Buttons::USE_HOLDABLE);
    rig.wait(1000);
    assert_eq!(
        (rig.cvar("mapname"), [ANN, BOB].map(|who| rig.player(who).team())),
        ("oa_dm2".into(), [Team::Red, Team::Blue])
    );
    assert!(rig.console().contains(&"g_mapRotation: There is no map called nosuch.".into()));
    rig.admin("skipmap");
    rig.wait(100);
    assert_eq!(rig.cvar("mapname"), "oa_dm1");
}

#[test]
fn a_rotation_may_be_longer_than_a_cvars_copy() {
    let mut rig = Rig::idle();
    rig.admin(&format!("set g_mapRotation \"{}oa_dm1 oa_dm2\"; map oa_dm1; skipmap", "wrackdm17 ".repeat(60)));
    rig.wait(100);
    assert_eq!(rig.cvar("mapname"), "oa_dm2");
}

#[test]
fn a_vote_passes_by_a_majority_and_takes_effect_three_seconds_later() {
    let mut rig = Rig::new(&Arena::new(), "", 3);
    rig.send(ANN, "callvote fraglimit 7");
    let shown = [config::VOTE_TEXT, config::VOTE_YES, config::VOTE_NO].map(|index| rig.configstring(index));
    assert_eq!(shown, ["fraglimit 7", "1", "0"]);
    assert_eq!([ANN, BOB].map(|who| rig.player(who).entity_flags().contains(EntityFlags::VOTED)), [true, false]);
    rig.send(BOB, "callvote nextmap; vote yes");
    assert!(rig.puppets[BOB].has_heard("already in progress") && rig.configstring(config::VOTE_TIME).is_empty());
    assert_eq!(rig.until(4000, |rig| rig.cvar("fraglimit") == "7"), 3050);
}

#[test]
fn a_vote_fails_by_noes_or_by_time_and_a_player_has_three() {
    let mut rig = Rig::new(&Arena::new(), "", 4);
    let is_open = |rig: &Rig| !rig.configstring(config::VOTE_TIME).is_empty();
    rig.send(ANN, "callvote kick bob");
    rig.send(BOB, "vote no");
    assert!(is_open(&rig));
    rig.send(CAT, "vote no");
    assert!(!is_open(&rig));
    rig.send(ANN, "callvote map_restart");
    assert_eq!(rig.until(31_000, |rig| !is_open(rig)), 29_950);
    rig.send(ANN, "callvote clientkick 3");
    rig.admin("kick Dan");
    rig.send(ANN, "callvote nextmap");
    assert!(!is_open(&rig) && rig.puppets[ANN].has_heard("has lapsed") && rig.puppets[ANN].has_heard("your 3 votes"));
}

#[test]
fn votes_change_the_map_the_mode_and_who_is_here() {
    let mut rig = Rig::new(&Arena::new(), "g_maxVotes=0", 1);
    rig.admin("nextmap \"map oa_dm3; echo on\"; addbot sarge");
    let mut vote = |motion| {
        rig.send(ANN, &format!("callvote {motion}"));
        rig.wait(4000);
        [rig.cvar("mapname"), rig.cvar("g_gametype"), rig.about(1, "n")].join(" ")
    };
    let outcomes = ["map oa_dm2", "nextmap", "g_gametype 3", "shuffle", "kick sarge"].map(&mut vote);
    assert_eq!(outcomes, ["oa_dm2 0 Sarge", "oa_dm3 0 Sarge", "oa_dm3 3 Sarge", "oa_dm3 3 Sarge", "oa_dm3 3 "]);
    assert_eq!(rig.log().matches("InitGame").count(), 5);
}

#[test]
fn a_vote_on_nonsense_is_refused_with_the_reason() {
    let mut rig = Rig::new(&Arena::new(), "g_voteNames=/map/g_gametype/timelimit/kick/shuffle/", 2);
    for (motion, reason) in [
        ("map nosuch", "There is no map called nosuch."),
        ("map \"oa_dm1;quit\"", "There is no map called oa_dm1 quit."),
        ("map ../maps/oa_dm1", "There is no map called ../maps/oa_dm1."),
        ("timelimit \"5;quit\"", "timelimit takes a number from 0 to 1000."),
        ("timelimit 99999999999", "timelimit takes a number from 0 to 1000."),
        ("g_gametype 7", "There is no mode 7. The modes are: 0 Free for all, 1 Tournament"),
        ("kick 9", "There is no player 9"),
        ("shuffle", "This mode has no teams."),
        ("g_gametype 4", "This map has no flags."),
        (
            "fraglimit 1",
            "You can call a vote on: map NAME, g_gametype NUMBER, kick PLAYER, timelimit MINUTES, shuffle.",
        ),
    ] {
        rig.send(ANN, &format!("callvote {motion}"));
        assert!(rig.puppets[ANN].last("print").contains(reason), "{}", rig.puppets[ANN].last("print"));
    }
    rig.send(BOB, "team spectator; callvote map oa_dm1");
    assert!(rig.puppets[BOB].has_heard("not for spectators") && rig.configstring(config::VOTE_TIME).is_empty());
}

#[test]
fn a_mode_that_the_game_lacks_becomes_free_for_all() {
    let rig = Rig::new(&Arena::new(), "g_gametype=6", 1);
    assert!(rig.console().iter().any(|line| line.starts_with("There is no mode 6.")));
    assert_eq!((rig.cvar("g_gametype"), rig.player(ANN).team()), ("0".into(), Team::Free));
}
