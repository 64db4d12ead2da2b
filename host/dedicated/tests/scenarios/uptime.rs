//! A server that has been running for weeks.

use std::time::Duration;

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
    rig.wait(20_000);
    rig.send(ANN, "say still here");
    assert!((1..5000).contains(&rig.now()) && rig.puppets[ANN].has_heard("still here"));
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
