//! The lists of bots and of bans, however an editor has saved them.

use temblor_fixtures::{savings, write};
use temblor_lab::Puppet;

use crate::arena::Arena;
use crate::rig::{ANN, Rig};

#[test]
fn a_list_of_bots_gives_the_same_bot() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    for (number, saved) in savings("{\nname Zed // new\nmodel \"liz/red\"\n}\n").into_iter().enumerate() {
        write(rig.home.path().join("baseoa/Scripts/Odd.BOT"), saved);
        rig.admin("kick allbots; map_restart 0; wait 2; addbot zed");
        rig.wait(200);
        assert_eq!(["n", "model"].map(|key| rig.about(1, key).to_lowercase()), ["zed", "liz/red"], "saving {number}");
    }
}

#[test]
fn a_bots_name_keeps_its_letters_in_latin_1_and_in_utf_8() {
    for name in [b"Zo\xeb".as_slice(), "Zoë".as_bytes()] {
        let mut rig = Rig::idle();
        write(rig.home.path().join("baseoa/scripts/odd.bot"), [b"{\nname ", name, b"\nmodel liz\n}"].concat());
        rig.admin("map oa_dm1; botlist");
        assert!(rig.console().contains(&"Zoë (liz)".into()));
    }
}

#[test]
fn a_list_of_bans_keeps_the_same_people_out_and_says_why() {
    let mut rig = Rig::new(&Arena::new(), "", 0);
    rig.puppets.push(Puppet::remote(1, "\\name\\Ann"));
    let mut refusal = |saved: &[u8]| {
        write(rig.home.path().join("bans.txt"), saved);
        rig.admin("rehashbans");
        rig.puppets[ANN].heard.clear();
        rig.wait(100);
        // The limiter would not answer so many requests in a row.
        rig.puppets[ANN].is_silent = true;
        rig.wait(2000);
        rig.puppets[ANN].is_silent = false;
        rig.puppets[ANN].last("refused").to_lowercase()
    };
    for saved in savings("# mine\nexcept 192.0.2.9\nban 192.0.2.0/24 until 120 # camping\n") {
        assert_eq!(refusal(&saved), "refused you are banned from this server for 2 more minutes. camping", "{saved:?}");
    }
    assert_eq!(refusal(b"192.0.2.1 # J\xfcrgen"), "refused you are banned from this server. jürgen");
}
