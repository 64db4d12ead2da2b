//! A server that has been running for weeks.

use std::time::Duration;

use temblor_fixtures::{Program, write};
use temblor_rules::Motion;
use temblor_rules::wire::EntityKind;
use tempfile::TempDir;

use crate::arena::Arena;
use crate::rig::{ANN, Rig};

#[test]
fn play_goes_on_as_the_milliseconds_wrap() {
    for wrap in [1 << 31, 1 << 32] {
        let mut rig = Rig::new(&Arena::new(), "", 0);
        rig.clock = Duration::from_millis(wrap - 3000);
        rig.join("\\name\\Ann");
        rig.puppets[ANN].input.forward = 127;
        let (time, place) = (rig.now(), rig.player(ANN).origin);
        rig.wait(6000);
        rig.send(ANN, "say still here");
        assert!(
            rig.now() == time + 6050 && rig.player(ANN).origin != place && rig.puppets[ANN].has_heard("still here")
        );
    }
}

#[test]
fn a_level_is_loaded_again_before_its_own_clock_runs_out() {
    let mut rig = Rig::new(&Arena::new(), "sv_maxLevelHours=0.005", 1);
    rig.admin("set nextmap \"vstr second\"");
    rig.wait(20_000);
    rig.send(ANN, "say still here");
    assert!((1..5000).contains(&rig.now()) && rig.puppets[ANN].has_heard("still here"));
    assert_eq!(rig.cvar("nextmap"), "vstr second");
}

#[test]
fn a_restart_sets_an_old_clock_back_and_leaves_a_young_one() {
    let mut rig = Rig::new(&Arena::new(), "sv_maxLevelHours=0.01", 1);
    let seconds = [(); 2].map(|()| {
        rig.wait(10_000);
        rig.admin("map_restart 0");
        rig.wait(1000);
        rig.now() / 1000
    });
    assert_eq!(seconds, [13, 1]);
}

#[test]
fn a_fans_angle_stays_small_and_right() {
    let mut rig = Rig::new(&Arena::new().with_box("func_rotating speed=97", [-200, -200, 0], [200, 200, 16]), "", 1);
    let spin = |rig: &Rig| rig.seen(EntityKind::Mover)[0].apos;
    let started = spin(&rig).time;
    rig.wait(200_000);
    let (angle, expected) = (f64::from(spin(&rig).at(rig.now()).y), 0.097 * f64::from(rig.now() - started));
    assert!(angle < 6200.0 && (angle % 360.0 - expected % 360.0).abs() < 0.01, "{angle} {expected}");
}

#[test]
fn a_rotation_gets_past_a_damaged_map_and_one_that_the_game_refuses() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/maps/damaged.bsp"), "not a map");
    write(home.path().join("baseoa/maps/bare.bsp"), Arena::bare().to_bsp());
    let arguments = "+set g_mapRotation oa_dm1,damaged,bare,oa_dm2 +map oa_dm1";
    let (mut server, _) = Program::server(env!("CARGO_BIN_EXE_temblor-server"), home.path(), arguments);
    for news in ["damaged.bsp", "no info_player_deathmatch", r"\mapname\oa_dm2\"] {
        server.say("skipmap");
        server.expect(news);
    }
    assert_eq!(server.count(r"\mapname\oa_dm1\"), 2);
}

#[test]
fn a_silent_client_times_out_and_a_muted_one_is_not_heard() {
    let mut rig = Rig::new(&Arena::new(), "sv_timeout=5", 0);
    rig.puppets.push(temblor_lab::Puppet::remote(1, "\\name\\Ann"));
    rig.until(1000, |rig| rig.now() > 0);
    rig.admin("mute Ann");
    rig.send(ANN, "say hello");
    assert!(rig.puppets[ANN].has_heard("You are muted") && !rig.puppets[ANN].has_heard("hello"));
    rig.puppets[ANN].is_silent = true;
    assert!((4900..5200).contains(&rig.until(9000, |rig| rig.puppets[ANN].has_heard("timed out"))));
}

#[test]
fn a_muted_host_stays_muted_through_a_new_level_and_a_new_connection_until_it_is_let_off() {
    let mut rig = Rig::new(&Arena::new(), "", 0);
    let is_heard_before = |command: &str| {
        let who = rig.puppets.len();
        rig.puppets.push(temblor_lab::Puppet::remote(1 + who as u16, &format!("\\name\\Guest{who}")));
        rig.until(5000, |rig| rig.puppets[who].snapshot.server_time > 0);
        rig.send(who, "say hello");
        rig.wait(500);
        let is_heard = rig.puppets[who].has_heard("hello");
        rig.admin(&format!("{command} Guest{who}; kick all"));
        rig.wait(5000);
        rig.puppets[who].is_silent = true;
        rig.admin("devmap arena");
        is_heard
    };
    assert_eq!(["mute", "unmute", "echo"].map(is_heard_before), [true, false, true]);
}
