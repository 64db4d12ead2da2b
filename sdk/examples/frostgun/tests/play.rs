//! The mod in a headless match.

use frostgun::{FROST_GUN, is_chilled};
use temblor_harness::Match;

#[test]
fn a_bolt_slows_its_victim_for_a_while_and_others_can_tell() {
    let mut game = Match::start("devmap oa_dm1");
    let [ann, bob] = ["Ann", "Bob"].map(|name| game.join(name));
    game.input(ann, |input| input.weapon = FROST_GUN.wire());
    game.confront(ann, bob);
    game.fire(ann);
    assert!(game.entities(ann).iter().any(is_chilled));

    game.command(bob, "noclip");
    game.input(bob, |input| input.forward = -127);
    let [chilled, thawed] = [1000, 2000].map(|time| {
        game.wait(time);
        game.player(bob).velocity.length()
    });
    assert!(chilled < 0.5 * thawed, "{chilled}, {thawed}");
}

#[test]
fn a_client_loads_all_that_it_draws() {
    let console = temblor_harness::play("+map oa_dm1 +wait 50 ++attack +wait 200");
    assert!(console.contains("entered the game") && !console.contains("warning"), "{console}");
}
