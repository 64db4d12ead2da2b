//! Files as editors, old engines and twenty years of collecting leave them.

use temblor_abi::Key;
use temblor_fixtures::{Run, pk3, savings, write};
use tempfile::TempDir;

use crate::common::Game;
use crate::limited::play;

#[test]
fn a_config_gives_the_same_settings_however_it_was_saved() {
    let mut game = Game::new("");
    for saved in savings("set first 1 // note\nbind x \"+ZOOM\"\n\nsensitivity 7\n") {
        write(game.home.path().join("baseoa/Odd.CFG"), &saved);
        game.run("set first 0; unbind x; sensitivity 1; exec odd");
        let bound = game.headless.engine.services.console().bindings.get(Key::ascii(b'x')).to_string();
        assert_eq!([game.cvar("first"), bound, game.cvar("sensitivity")], ["1", "+ZOOM", "7"], "{saved:?}");
    }
    assert!(!game.has_printed("odd.cfg:"));
}

#[test]
fn materials_and_skins_do_too_and_from_archives_with_backslashes() {
    let home = TempDir::new().unwrap();
    let materials = savings("textures/odd/wall // note\n{\n cull none\n {\n  map textures/odd/lost.tga\n }\n}\n");
    let skins = savings("tag_head,\nh_head,models/odd/face.tga // note\nh_hat,models/odd/hat.tga\n");
    let named = |pattern: &'static str, files: Vec<Vec<u8>>| {
        (0..).map(move |number: u8| pattern.replace('#', &number.to_string())).zip(files)
    };
    let files: Vec<_> = named("Scripts\\Odd#.SHADER", materials).chain(named("MODELS\\odd\\#.Skin", skins)).collect();
    let entries: Vec<_> = files.iter().map(|(name, content)| (name.as_str(), content.as_slice())).collect();
    write(home.path().join("odd.pk3"), pk3(&entries));
    let report = Run::new(env!("CARGO_BIN_EXE_temblor"), home.path(), "check HOME/odd.pk3").stdout.to_lowercase();
    for finding in ["a script of 1 materials", "odd/lost.tga is missing", "a skin for 2 surfaces", "hat.tga is missing"]
    {
        assert_eq!(report.matches(finding).count(), files.len() / 2, "{finding}: {report}");
    }
    assert_eq!(report.matches("warning:").count(), 3 * files.len() / 2, "{report}");
}

#[test]
fn a_name_in_a_file_cannot_drive_the_terminal() {
    let home = TempDir::new().unwrap();
    write(home.path().join("a.skin"), "\"h_head,\x1b[2Jface\u{9b}\"");
    let report = Run::new(env!("CARGO_BIN_EXE_temblor"), home.path(), "check HOME/a.skin").stdout;
    assert!(report.contains("the texture [2Jface is missing"), "{report:?}");
}

#[test]
fn an_old_config_sets_quietly_what_only_another_engine_has_and_that_is_kept() {
    let home = TempDir::new().unwrap();
    write(
        home.path().join("baseoa/q3config.cfg"),
        "seta com_hunkMegs \"128\"\nseta r_picmip \"2\"\nseta osp_x \"a b\"\n",
    );
    write(home.path().join("baseoa/autoexec.cfg"), "r_vertexLight 1\ncg_fov 115\nnonsense 1\n");
    let mut game = Game::in_home(home, "+map oa_dm1");
    assert_eq!(["r_picmip", "r_vertexLight", "cg_fov"].map(|name| game.cvar(name)), ["2", "1", "115"]);
    assert!(game.has_printed("autoexec.cfg:3: unknown command") && game.times_printed("unknown") == 1);

    game.run("disconnect; r_typo 1");
    assert!(game.has_printed("unknown command \"r_typo\""));
    game.headless.engine.shut_down().unwrap();
    let saved = std::fs::read_to_string(game.home.path().join("baseoa/temblor.cfg")).unwrap();
    assert!(saved.contains("seta com_hunkMegs \"128\"") && saved.contains("seta osp_x \"a b\""), "{saved}");
}

#[test]
fn two_thousand_archives_need_few_descriptors() {
    let home = TempDir::new().unwrap();
    let folder = home.path().join("baseoa");
    std::fs::create_dir(&folder).unwrap();
    for number in 0..2000 {
        let (material, script) = (format!("textures/many/m{number} {{ }}"), format!("echo from-pak-{number}"));
        let names = [format!("scripts/many{number}.shader"), format!("many{number}.cfg")];
        let archive = pk3(&[(&names[0], material.as_bytes()), (&names[1], script.as_bytes())]);
        std::fs::write(folder.join(format!("many{number}.pk3")), archive).unwrap();
    }
    let pause = |number: u32| if number.is_multiple_of(500) { "; wait" } else { "" };
    let each: String = (0..2000).map(|number| format!("exec many{number}{}\n", pause(number))).collect();
    write(folder.join("each.cfg"), each);
    let (status, log) = play("ulimit -n 1024", home.path(), "+set bot_minplayers 0 +map oa_dm1 +exec each");
    let complaints: Vec<_> = log.lines().filter(|line| line.contains("many") || line.starts_with("error")).collect();
    assert!(status.success() && complaints.is_empty(), "{complaints:?}");
    assert_eq!(log.matches("from-pak-").count(), 2000);
}

#[test]
fn what_openarena_kept_in_its_home_lies_over_its_installation() {
    let user = TempDir::new().unwrap();
    write(user.path().join(".openarena/baseoa/autoexec.cfg"), "echo an old friend");
    write(user.path().join(".openarena/baseoa/maps/mine.bsp"), temblor_fixtures::read("maps/oa_dm1.bsp"));
    write(user.path().join(".openarena/baseoa/half.pk3"), "PK");
    // It is found even on a system where it is installed nowhere else.
    let installation = user.path().join("Library/Application Support/OpenArena");
    std::fs::create_dir_all(installation.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(temblor_fixtures::data_folder(), installation).unwrap();
    let run = |options: &[&str]| {
        let mut game = std::process::Command::new(env!("CARGO_BIN_EXE_temblor"));
        game.current_dir(user.path()).env("HOME", user.path()).env("XDG_CACHE_HOME", dirs::cache_dir().unwrap());
        game.env_remove("XDG_DATA_HOME").env_remove("XDG_CONFIG_HOME").args(options);
        Run::of(game.args("--headless --renderer null +set bot_minplayers 0 +map mine".split(' ')))
    };
    let (usual, apart) = (run(&[]), run(&["--home=apart"]));
    assert!(
        usual.success && ["an old friend", "half.pk3"].iter().all(|news| usual.stderr.contains(news)),
        "{}",
        usual.stderr
    );
    assert!(!apart.success && !apart.stderr.contains("an old friend"), "{}", apart.stderr);
}

#[test]
fn a_demo_of_another_protocol_and_a_folder_packed_whole_are_named() {
    let home = TempDir::new().unwrap();
    let temblor = |arguments: &str| Run::new(env!("CARGO_BIN_EXE_temblor"), home.path(), arguments);
    write(home.path().join("baseoa/demos/Old.DM3"), "old");
    for name in ["old", "old.dm3", "HOME/baseoa/demos/Old.DM3"] {
        temblor(&format!("demo dump {name}")).assert_fails_with(&["Old.DM3", "this protocol", ".dm_71"]);
    }
    write(home.path().join("mine.pk3"), pk3(&[("mine/maps/x.bsp", &temblor_fixtures::read("maps/oa_dm1.bsp"))]));
    assert!(temblor("check HOME/mine.pk3").stdout.contains("will not find it: pack what mine holds"));
}
