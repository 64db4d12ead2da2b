//! The mod in a headless match.

use temblor_harness::Match;
use temblor_rules::{Player, WeaponId};

#[test]
fn a_rail_does_the_damage_in_the_table() {
    let mut game = Match::start("devmap fault");
    let [ann, bob] = ["Ann", "Bob"].map(|name| game.join(name));
    game.input(ann, |input| input.weapon = WeaponId::RAILGUN.wire());
    game.confront(ann, bob);
    game.command(bob, "give health");
    let damage = temblor_mod_template::tables().weapon(WeaponId::RAILGUN).unwrap().damage;
    game.fire(ann);
    assert_eq!(game.player(bob).health().max(0), (100 - damage).max(0));
}

#[test]
fn a_client_plays_it() {
    assert!(temblor_harness::play("+map fault ++attack +wait 200").contains("entered the game"));
}
