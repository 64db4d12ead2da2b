//! Each mode, from its start to its intermission.

use temblor_abi::Buttons;
use temblor_rules::wire::{EntityKind, Event, MoveFlags, MoveType, Persistent, Powerup, Team, TeamSound, config};
use temblor_rules::{Player, WeaponId};

use crate::arena::Arena;
use crate::rig::{ANN, BOB, CAT, DAN, Rig};

const RED_FLAG: [i32; 2] = [-1500, 0];
const BLUE_FLAG: [i32; 2] = [1500, 0];

fn bases() -> Arena {
    let base = |arena: Arena, (team, x): (&str, i32)| {
        let arena = arena.with(&format!("team_CTF_{team}flag origin={x},0,24"));
        let arena = arena.with(&format!("team_{team}obelisk origin={x},0,0"));
        arena
            .with(&format!("team_CTF_{team}player origin={x},-300,24"))
            .with(&format!("team_CTF_{team}spawn origin={x},-600,24"))
    };
    [("red", RED_FLAG[0]), ("blue", BLUE_FLAG[0])].into_iter().fold(Arena::new(), base)
}

fn team_scores(rig: &Rig) -> [String; 2] {
    config::SCORES.map(|index| rig.configstring(index))
}

fn team_sounds(rig: &mut Rig) -> Vec<TeamSound> {
    let sounds = rig.puppets[ANN].saw(Event::GlobalTeamSound);
    rig.puppets[ANN].events.clear();
    let mut sounds: Vec<_> = sounds.iter().map(|sound| TeamSound::from_wire(sound.event_parm).unwrap()).collect();
    sounds.sort();
    sounds
}

/// The match has just been decided.
#[track_caller]
fn assert_intermission_follows(rig: &mut Rig) {
    rig.until(100, |rig| rig.configstring(config::INTERMISSION) == "1");
    let all_watch = |rig: &Rig| (0..rig.puppets.len()).all(|who| rig.player(who).move_type() == MoveType::Intermission);
    assert!((850..=1000).contains(&rig.until(1000, all_watch)));
}

fn await_restart(rig: &mut Rig, patience: i32) -> i32 {
    let levels = rig.log().matches("InitGame").count();
    let waited = rig.until(patience, |rig| rig.log().matches("InitGame").count() > levels);
    rig.wait(1000);
    waited
}

#[test]
fn free_for_all_is_played_to_its_frag_limit() {
    let arena = Arena::new()
        .with("info_player_intermission origin=5,6,700 target=mark")
        .with("target_position targetname=mark");
    let mut rig = Rig::new(&arena, "fraglimit=2", 3);
    assert_eq!((rig.player(ANN).held(), rig.player(ANN).rounds(WeaponId::MACHINEGUN)), (WeaponId::MACHINEGUN, 100));
    rig.send(CAT, "kill");
    rig.frag(BOB, ANN);
    rig.revive(ANN);
    rig.send(BOB, "kill");
    // Nobody goes below zero in a crowd.
    assert_eq!(rig.scores(), [0, 0, 0]);
    for _ in 0..2 {
        rig.revive(BOB);
        rig.frag(ANN, BOB);
    }
    assert_intermission_follows(&mut rig);
    assert_eq!((team_scores(&rig), rig.count(BOB, Persistent::Rank)), (["2", "0"].map(String::from), 0x4001));
    assert!(rig.player(BOB).origin.z == 700.0 && rig.player(BOB).view_angles.x > 89.0);
    let scores: Vec<_> = rig.puppets[CAT].last("scores").split(' ').collect();
    assert_eq!(
        (scores.len(), &scores[..7], scores[11]),
        (5 + 3 * 15, ["scores", "3", "0", "0", "0", "0", "2"].as_slice(), "100")
    );
    rig.assert_logged(&[
        "ClientConnect: 0",
        "ClientUserinfoChanged: 0 n\\Ann\\t\\0\\model\\\\hmodel\\\\c1\\\\c2\\\\hc\\100\\w\\0\\l\\0\\tt\\0\\tl\\0\\id\\",
        "ClientBegin: 0",
        "Kill: 2 2 20: Cat killed Cat by MOD_SUICIDE",
        "PlayerScore: 0 2: Ann now has 2 points",
        "Exit: Fraglimit hit.",
        "client: 0 Ann",
    ]);
}

#[test]
fn a_tournament_goes_round_its_queue() {
    let mut rig = Rig::new(&Arena::new(), "g_gametype=1 fraglimit=1 g_warmup=5", 4);
    let teams = |rig: &Rig| [ANN, BOB, CAT, DAN].map(|who| rig.team(who) == Team::Free);
    assert_eq!(teams(&rig), [true, true, false, false]);
    await_restart(&mut rig, 4000);
    assert_eq!(rig.configstring(config::WARM_UP), "");
    rig.send(CAT, "say psst");
    assert_eq!([BOB, DAN].map(|who| rig.puppets[who].has_heard("psst")), [false, true]);

    // In a duel, one's own fault is the opponent's point.
    rig.send(ANN, "kill");
    assert_intermission_follows(&mut rig);
    assert_eq!([rig.about(BOB, "w"), rig.about(ANN, "l")], ["1", "1"]);
    rig.tap(BOB, Buttons::ATTACK);
    assert!((14_800..=15_000).contains(&await_restart(&mut rig, 16_000)));
    assert_eq!((teams(&rig), rig.about(BOB, "w")), ([false, true, true, false], "1".into()));

    // To walk away is a loss, and the next in line starts afresh.
    await_restart(&mut rig, 4000);
    rig.send(CAT, "team spectator");
    assert_eq!(
        (teams(&rig), [rig.about(BOB, "w"), rig.about(CAT, "l")]),
        ([false, true, false, true], ["2", "1"].map(String::from))
    );
    assert!(rig.configstring(config::INTERMISSION).is_empty() && !rig.configstring(config::WARM_UP).is_empty());
    rig.send(DAN, "disconnect");
    rig.puppets[DAN].is_silent = true;
    rig.step();
    assert_eq!([ANN, CAT].map(|who| rig.team(who)), [Team::Free, Team::Spectator]);
}

#[test]
fn team_deathmatch_is_played_to_its_frag_limit() {
    let mut rig = Rig::with_teams(&Arena::new().with("weapon_machinegun origin=0,0,24"), "g_gametype=3 fraglimit=2", 4);
    rig.put(ANN, [0, 0], 0);
    rig.put(BOB, [100, 0], 0);
    rig.put(CAT, [0, 100], 0);
    [BOB, CAT].into_iter().for_each(|who| rig.send(who, "give health"));
    assert_eq!(rig.player(ANN).rounds(WeaponId::MACHINEGUN), 50 + 40);
    for (yaw, friendly_fire, health) in [(0, 0, [95, 100]), (90, 0, [95, 100]), (90, 1, [95, 95])] {
        rig.admin(&format!("g_friendlyFire {friendly_fire}"));
        rig.put(ANN, [0, 0], yaw);
        rig.tap(ANN, Buttons::ATTACK);
        assert_eq!([BOB, CAT].map(|who| rig.condition(who)[0]), health);
    }
    assert_eq!(rig.count(ANN, Persistent::Hits), 0);
    rig.put(ANN, [300, 300], 0);
    assert!(rig.until(30_000, |rig| !rig.seen(EntityKind::Item).is_empty()) > 28_000);

    rig.send(BOB, "give item_quad");
    rig.frag(ANN, BOB);
    assert_eq!((rig.seen(EntityKind::Item).len(), rig.count(BOB, Persistent::Rank)), (1, 0));
    rig.frag(CAT, DAN);
    assert_intermission_follows(&mut rig);
    assert_eq!((team_scores(&rig), rig.scores()), (["2", "0"].map(String::from), vec![1, 0, 1, 0]));
    rig.assert_logged(&["TeamScore: 1 2: Team 1 now has 2 points", "Exit: Fraglimit hit.", "red:2  blue:0"]);
}

#[test]
fn capture_the_flag_is_played_to_its_capture_limit() {
    let mut rig = Rig::with_teams(&bases(), "g_gametype=4 capturelimit=2", 2);
    assert_eq!(
        [ANN, BOB].map(|who| rig.player(who).origin.truncate().to_array()),
        [[-1500.0, -300.0], [1500.0, -300.0]]
    );
    assert_eq!((rig.configstring(config::FLAGS), rig.seen(EntityKind::Team).len()), ("00".into(), 2));
    rig.put(ANN, BLUE_FLAG, 0);
    assert_eq!(
        (rig.player(ANN).powerups[Powerup::BlueFlag as usize], rig.configstring(config::FLAGS)),
        (i32::MAX, "01".into())
    );
    assert_eq!(team_sounds(&mut rig), [TeamSound::RedTaken]);

    // There is no capture while one's own flag is away. Giving up sends it home.
    rig.put(BOB, RED_FLAG, 0);
    rig.put(BOB, [0, 900], 0);
    rig.put(ANN, RED_FLAG, 0);
    assert_eq!((rig.configstring(config::FLAGS), rig.scores()), ("11".into(), vec![0, 0]));
    team_sounds(&mut rig);
    rig.send(BOB, "kill");
    rig.step();
    assert_eq!(team_sounds(&mut rig), [TeamSound::RedCapture, TeamSound::BlueReturn, TeamSound::RedTookLead]);
    assert_eq!((rig.configstring(config::FLAGS), rig.scores()), ("00".into(), vec![5, -1]));
    rig.revive(BOB);
    assert_eq!(rig.player(BOB).origin.y, -600.0);

    [BLUE_FLAG, RED_FLAG].into_iter().for_each(|flag| rig.put(ANN, flag, 0));
    assert_intermission_follows(&mut rig);
    assert!(rig.puppets[BOB].has_heard("Ann^7 captured the BLUE flag!") && rig.count(ANN, Persistent::Captures) == 2);
    rig.assert_logged(&[
        "Item: 0 team_CTF_blueflag",
        "CTF: 0 2 0: Ann got the BLUE flag!",
        "CTF: -1 1 2: The RED flag was returned!",
        "CTF: 0 2 1: Ann captured the BLUE flag!",
        "Award: 0 4: Ann gained the CAPTURE award!",
        "Exit: Capturelimit hit.",
        "red:2  blue:0",
    ]);
}

#[test]
fn helping_a_capture_earns_its_bonuses() {
    let mut rig = Rig::with_teams(&bases(), "g_gametype=4", 4);
    [(ANN, BLUE_FLAG), (ANN, [0, 2000]), (BOB, RED_FLAG), (BOB, [0, 0])]
        .into_iter()
        .for_each(|(who, place)| rig.put(who, place, 0));
    rig.frag(CAT, BOB);
    rig.wait(2000);
    assert_eq!((rig.configstring(config::FLAGS), rig.scores()[CAT]), ("21".into(), 1 + 2));
    let flag = rig.seen(EntityKind::Item)[0].pos.base;
    rig.put(CAT, [flag.x as i32, flag.y as i32], 0);
    rig.put(ANN, RED_FLAG, 0);
    assert_eq!((rig.scores()[CAT], rig.count(CAT, Persistent::Assist)), (3 + 1 + 1 + 2, 2));
    rig.assert_logged(&["CTF: 2 2 3: Cat fragged BLUE's flag carrier!", "CTF: 2 1 2: Cat returned the RED flag!"]);

    rig.put(DAN, [-900, 0], 0);
    rig.frag(CAT, DAN);
    assert_eq!((rig.scores()[CAT], rig.count(CAT, Persistent::Defend)), (7 + 1 + 1, 1));
}

#[test]
fn a_flag_goes_home_when_it_is_left_or_its_carrier_leaves() {
    let mut rig = Rig::with_teams(&bases(), "g_gametype=4", 2);
    rig.put(BOB, RED_FLAG, 0);
    rig.send(BOB, "give holdable_teleporter; setviewpos 0 0 24 0");
    rig.tap(BOB, Buttons::USE_HOLDABLE);
    assert_eq!(rig.configstring(config::FLAGS), "20");
    assert_eq!(rig.until(31_000, |rig| rig.configstring(config::FLAGS) == "00"), 29_900);
    rig.put(BOB, RED_FLAG, 0);
    rig.admin("kick Bob");
    assert_eq!((rig.configstring(config::FLAGS), rig.seen(EntityKind::Item).len()), ("00".into(), 2));
}

fn await_fight(rig: &mut Rig, round: i32) {
    rig.until(8000, |rig| rig.log().contains(&format!("Round {round} has started!")));
    rig.step();
}

#[test]
fn elimination_is_played_in_rounds_to_its_limit() {
    let mut rig = Rig::with_teams(&bases().with("item_health origin=0,0,24"), "g_gametype=8 capturelimit=2", 4);
    let starts_at: i32 = rig.puppets[ANN].last("elimination").rsplit(' ').next().unwrap().parse().unwrap();
    rig.until(2000, |rig| rig.player(ANN).move_flags().contains(MoveFlags::ROUND_WARMUP));
    assert_eq!(starts_at - rig.now(), 5000);
    rig.wait(2000);
    rig.tap(ANN, Buttons::ATTACK);
    assert_eq!(
        (rig.condition(ANN), rig.player(ANN).ammo[..9].to_vec()),
        ([200, 150], vec![0, -1, 500, 500, 100, 50, 300, 20, 200])
    );
    assert!(rig.seen(EntityKind::Item).is_empty() && rig.log().matches("Kill:").count() == 0);
    await_fight(&mut rig, 1);

    // A rocket jump is free.
    rig.arm(ANN, WeaponId::ROCKET_LAUNCHER);
    rig.send(ANN, "give health; setviewpos 0 0 23.25 0 87");
    rig.tap(ANN, Buttons::ATTACK);
    assert!(rig.player(ANN).velocity.z > 300.0 && rig.condition(ANN)[0] == 100);

    // The dead stay out, and see through a team-mate's eyes.
    rig.frag(ANN, BOB);
    rig.wait(2000);
    rig.tap(BOB, Buttons::ATTACK);
    assert!(rig.player(BOB).client_num == DAN as i32 && rig.player(BOB).move_flags().contains(MoveFlags::FOLLOW));
    rig.send(BOB, "follow Ann; score");
    assert!(rig.puppets[BOB].has_heard("only your team-mates"));
    let eliminated: Vec<_> = rig.puppets[BOB].last("scores").split(' ').skip(5 + 14).step_by(15).collect();
    assert_eq!(eliminated, ["0", "1", "0", "0"]);
    rig.send(DAN, "kill");
    assert_eq!(rig.puppets[ANN].last("elimination"), format!("elimination 1 0 {}", rig.now() + 7000));

    await_fight(&mut rig, 2);
    assert_eq!((rig.player(BOB).client_num, rig.condition(BOB), rig.scores()[ANN]), (BOB as i32, [200, 150], 1));
    [BOB, DAN].into_iter().for_each(|who| rig.send(who, "kill"));
    assert_intermission_follows(&mut rig);
    rig.assert_logged(&[
        "ELIMINATION: 2 1 1: RED wins round 2 by eleminating the enemy team!",
        "Exit: Capturelimit hit.",
    ]);
}

#[test]
fn a_round_that_runs_out_goes_to_the_survivors_and_then_to_their_health() {
    let mut rig = Rig::with_teams(&bases(), "g_gametype=8 elimination_roundtime=5", 4);
    for (round, who, command) in [(1, ANN, "kill"), (2, BOB, "give health"), (3, BOB, "where")] {
        await_fight(&mut rig, round);
        rig.send(who, command);
        rig.wait(5000);
    }
    rig.assert_logged(&[
        "BLUE wins round 1 due to more survivors!",
        "RED wins round 2 due to more health left!",
        "Round 3 ended in a draw!",
    ]);
}

#[test]
fn bots_keep_to_their_teams() {
    let mut rig = Rig::idle();
    rig.admin("set g_gametype 3; set g_friendlyFire 1; set g_instantgib 1; map oa_dm1");
    rig.admin("addbot sarge 4 red; addbot major 4 red; addbot grism 4 green");
    rig.wait(60_000);
    assert!(rig.console().iter().any(|line| line.starts_with("addbot: There is no team green")));
    assert!(!rig.log().contains("MOD_RAILGUN") && rig.log().matches("\\t\\1\\").count() == 2, "{}", rig.log());
    rig.admin("g_friendlyFire 0; fraglimit 5; addbot gargoyle 4");
    rig.until(300_000, |rig| rig.log().contains("Exit: Fraglimit hit."));
    assert!(rig.log().contains("n\\Gargoyle\\t\\2\\"));
}

#[test]
fn a_bot_captures_a_flag_that_it_can_run_to() {
    let mut rig = Rig::new(&bases(), "g_gametype=4 capturelimit=1", 0);
    rig.admin("addbot sarge 3 blue");
    rig.until(60_000, |rig| rig.log().contains("Sarge captured the RED flag!"));
}
