//! What outgrows the protocol is named, and the rest stays right.

use temblor_abi::{CvarFlags, ModuleKind};
use temblor_rules::wire::{EntityKind, config};

use crate::arena::Arena;
use crate::rig::{ANN, BOB, Rig};

/// With every text that others are told of as long as it may be, in the letter that takes most bits on the wire.
fn longest_userinfo(slot: usize) -> String {
    let settings = ["model", "headmodel", "color1", "color2"].map(|key| format!("\\{key}\\{}", "#".repeat(99)));
    format!("\\name\\{slot:#<99}{}", settings.concat())
}

#[test]
fn a_huge_name_and_many_notes_push_no_rule_out_of_the_server_info() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    let info = |rig: &Rig| rig.puppets[ANN].configstrings.info(config::SERVER_INFO);
    let mut expected = info(&rig);
    expected.remove("sv_hostname");
    rig.admin(&format!("sv_hostname {}", "x".repeat(1000)));
    assert_eq!(info(&rig), expected);
    assert!(rig.answer("getinfo token").ends_with(r"\gametype\0\pure\0\g_needpass\0"));

    rig.admin(&(0..10).map(|note| format!("sets about{note} {}; ", "x".repeat(50))).collect::<String>());
    (0..9).for_each(|note| expected.set(format!("about{note}"), "x".repeat(50)).unwrap());
    assert_eq!(info(&rig), expected);
    let status = rig.answer("getstatus token");
    assert_eq!(status.lines().nth(1), Some(format!("\\challenge\\token{}", expected.as_bstr()).as_str()));
    let warnings = [
        "sv_hostname is left out of the serverinfo: there is no room for it",
        "the answer to getinfo has no room for hostname in its 1023 bytes",
        "about9 is left out of the serverinfo: there is no room for it",
    ];
    assert_eq!(rig.warnings(), warnings);
}

#[test]
fn a_mods_long_lists_push_nothing_of_the_engines_out_of_the_system_info() {
    let mut rig = Rig::new(&Arena::new(), "sv_pure=1", 1);
    let info = |rig: &Rig, who: usize| rig.puppets[who].configstrings.info(config::SYSTEM_INFO);
    let mut expected = info(&rig, ANN);
    assert!(expected.get("sv_paks").len() > 64 && !expected.get("sv_serverid").is_empty());
    // The first fills the string to its last byte.
    let fitting = "x".repeat(8191 - expected.as_bstr().len() - r"\a_list\".len());
    for (name, list) in [("a_list", fitting.as_str()), ("b_list", &"x".repeat(5000))] {
        let cvars = &mut rig.services.console().cvars;
        cvars.register(ModuleKind::Game, name.as_bytes(), list.as_bytes(), CvarFlags::SYSTEM_INFO).unwrap();
    }
    rig.wait(2000);
    rig.join("\\name\\Bob");
    expected.set("a_list", fitting).unwrap();
    assert_eq!([info(&rig, ANN), info(&rig, BOB)], [expected.clone(), expected]);
    assert_eq!(rig.warnings(), ["b_list is left out of the systeminfo: there is no room for it"]);
}

#[test]
fn a_full_userinfo_loses_its_longest_key_and_an_overfull_one_is_refused() {
    let mut rig = Rig::new(&Arena::new(), "", 1);
    rig.send(ANN, &format!("userinfo \"\\name\\Anna\\junk\\{}\\model\\major\"", "x".repeat(983)));
    assert_eq!([rig.about(ANN, "n"), rig.about(ANN, "model")], ["Anna", "major"]);
    assert!(rig.puppets[ANN].has_heard("print \"Your userinfo has no room for junk in its 1023 bytes.\n\""));
    assert_eq!(rig.warnings(), ["the userinfo of slot 0 is too long, and its longest keys are left out"]);
    rig.admit(&format!("\\name\\Bob\\junk\\{}", "x".repeat(2000)));
    rig.wait(500);
    assert_eq!(rig.puppets[BOB].last("refused"), "refused Userinfo is too long, or damaged.");
}

#[test]
fn sixty_four_of_the_longest_userinfos_fit() {
    let mut rig = Rig::new(&Arena::new(), "sv_maxclients=64 sv_pure=1", 0);
    (0..64).for_each(|slot| rig.join(&longest_userinfo(slot)));
    rig.wait(500);
    assert!((0..64).all(|slot| rig.about(slot, "n") == format!("{slot:#<35}")));
    assert!(rig.puppets[63].configstrings == rig.puppets[ANN].configstrings);
}

#[test]
fn a_map_with_too_many_strings_leaves_room_for_players_who_all_get_the_same() {
    let sound = |number: usize| format!("{number:#<70}.wav");
    let arena =
        (0..250).fold(Arena::new(), |arena, number| arena.with(&format!("target_speaker noise={}", sound(number))));
    let mut rig = Rig::new(&arena, "", 0);
    (0..8).for_each(|slot| rig.join(&longest_userinfo(slot)));
    rig.admin("endgamenow");
    rig.wait(500);
    assert!(rig.puppets.iter().all(|puppet| puppet.configstrings == rig.puppets[ANN].configstrings));
    assert_eq!([rig.about(7, "n"), rig.configstring(config::INTERMISSION)], [format!("{:#<35}", 7), "1".into()]);

    // The game's own sound comes first.
    let (first, warnings) = (config::SOUNDS + 2, rig.warnings());
    let kept = (0..250).take_while(|&number| rig.configstring(first + number) == sound(number)).count();
    let lost =
        format!("configstring {} is not set: the 16000 bytes of the gamestate have no room for it", first + kept);
    assert!(kept > 150 && warnings.contains(&lost), "{kept}: {warnings:?}");
    let split = "the gamestate outgrows a message of 16384 bytes, so its last configstrings follow after loading";
    assert_eq!(warnings.last().unwrap(), split);
}

#[test]
fn a_map_with_too_many_entities_for_its_baselines_can_be_joined() {
    let speaker = |number| format!("target_speaker noise=hum spawnflags=1 origin={number}.25,7.25,9.25");
    let rig = Rig::new(&(0..900).fold(Arena::new(), |arena, number| arena.with(&speaker(number))), "", 1);
    let places: Vec<f32> = rig.seen(EntityKind::Speaker).iter().map(|speaker| speaker.pos.base.x).collect();
    assert_eq!(places, Vec::from_iter((0..256).map(|number| number as f32 + 0.25)));
    let [warning] = &rig.warnings()[..] else { panic!("{:?}", rig.warnings()) };
    assert!(warning.starts_with("the gamestate has room for the baselines of ") && warning.ends_with("900 entities"));
}

#[test]
fn a_level_gives_a_hundred_warnings_about_its_strings() {
    let mut rig = Rig::new(&Arena::new(), "", 0);
    rig.admin(&(0..150).map(|note| format!("sets about{note} {}; ", "x".repeat(200))).collect::<String>());
    assert_eq!(rig.warnings().len(), 100);
}
