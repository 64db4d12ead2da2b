//! The mod in a headless match.

use temblor_harness::Match;
use temblor_rules::{Player, WeaponId};

#[test]
fn a_hit_heals_whoever_dealt_it() {
    let mut game = Match::start("devmap oa_dm1");
    let [ann, bob] = ["Ann", "Bob"].map(|name| game.join(name));
    game.command(ann, "give weapons");
    game.command(ann, "give ammo");
    game.input(ann, |input| input.weapon = WeaponId::GAUNTLET.wire());
    // Until the health that they spawned with has run down to 100.
    game.wait(30_000);
    game.input(ann, |input| input.weapon = WeaponId::MACHINEGUN.wire());
    game.confront(ann, bob);
    game.fire(ann);
    assert_eq!([ann, bob].map(|guest| game.player(guest).health()), [103, 93]);
}
