//! The mod in a headless match.

use gungame::LADDER;
use temblor_harness::Match;
use temblor_rules::Player;

#[test]
fn a_frag_brings_the_next_weapon() {
    let mut game = Match::start("devmap oa_dm1");
    let [ann, bob] = ["Ann", "Bob"].map(|name| game.join(name));
    game.command(ann, "god");
    for _ in 0..2 {
        assert_eq!(game.player(ann).held(), LADDER[0]);
        game.confront(ann, bob);
        game.fire(ann);
        game.wait(2000);
    }
    assert!(!game.player(bob).is_alive());
    assert_eq!((game.player(ann).held(), game.player(ann).owns(LADDER[0])), (LADDER[1], false));
}

#[test]
fn bots_climb_the_whole_ladder() {
    let mut game = Match::start("set bot_minplayers 5; set g_spSkill 4; map oa_dm4");
    game.wait(600_000);
    assert!(game.log().contains("Exit: The ladder is climbed."));
}

#[test]
fn a_client_draws_the_ladder_and_the_menu() {
    assert!(temblor_harness::play("+map oa_dm1 +wait 100 +togglemenu +wait 20").contains("entered the game"));
}
