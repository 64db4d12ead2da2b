//! A new mod, changed while it is played.

use std::path::Path;
use std::time::Instant;

use temblor_fixtures::{Run, write};
use temblor_rules::wire::{Persistent, Stat};
use temblor_rules::{Player, WeaponId};
use tempfile::TempDir;

use crate::common::Game;
use crate::{PROGRAM, succeed, tool};

fn edit(file: &Path, old: &str, new: &str) {
    let text = std::fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{old}");
    write(file, text.replace(old, new));
}

impl Game {
    /// The health that a rocket at the player's own feet costs.
    fn rocket_jump(&mut self) -> i32 {
        self.run("give health; +lookdown; wait 150; -lookdown");
        let before = self.player().health();
        self.run("+attack; wait 2; -attack; wait 300");
        before - self.player().health()
    }

    fn await_reload(&mut self, notice: &str) {
        let before = self.times_printed(notice);
        self.until(|game| game.times_printed(notice) > before);
    }
}

#[test]
fn a_new_mod_is_edited_broken_and_packed_while_its_match_goes_on() {
    let (desk, home) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    succeed(tool(desk.path(), home.path(), "mod new my-mod"));
    let (folder, installed) = (desk.path().join("my-mod"), home.path().to_owned());
    let (tables, rules) = (folder.join("src/lib.rs"), folder.join("modules/game.rs"));
    let build = || succeed(tool(&folder, &installed, "mod build"));
    build();

    let mut game = Game::in_home(home, "+set fs_game my-mod +set bot_minplayers 0 +set g_knockback 0 +devmap oa_dm1");
    game.run("kill; wait 300; +attack; wait 2; -attack; wait 50; give weapons; give ammo; wait 50; weapon 5; wait 200");
    let usual = game.rocket_jump();
    game.run("give health; addbot sarge 1; notarget");
    let state = |game: &Game| {
        let player = game.player();
        (
            player.origin,
            player.persistent(Persistent::Score),
            player.stat(Stat::Weapons),
            player.rounds(WeaponId::ROCKET_LAUNCHER),
        )
    };
    let before = state(&game);
    let weaker = "if let Some(temblor_rules::Weapon { attack: Some(temblor_rules::Attack::Missile(rocket)), .. }) = &mut tables.weapons[5] {
        rocket.splash.iter_mut().for_each(|splash| splash.damage = 20);
    }
    tables\n}";
    let saved = Instant::now();
    edit(&tables, "tables\n}", weaker);
    build();
    game.await_reload("the match goes on");
    println!("from the save to the reload: {:?}", saved.elapsed());
    game.run("wait");
    assert_eq!((state(&game), before.1), (before, -1));
    game.run("kick allbots");
    let changed = game.rocket_jump();
    assert!(usual > 40 && (5..=10).contains(&changed), "{usual}, {changed}");

    // A build that fails, and a file that does not load, leave the match as it is.
    edit(&rules, "= 50;", "= fifty;");
    assert!(!tool(&folder, &installed, "mod build").output().unwrap().status.success());
    write(installed.join("my-mod/vm/qagame.wasm"), b"\0asm, but not for long");
    game.await_reload("the old module runs on");
    assert_eq!(game.rocket_jump(), changed);
    game.run("help addbot");
    assert!(game.has_printed("Adds a bot"), "its commands keep their help");

    edit(&rules, "= fifty;", "= 50;\n        assert!(game.score(player) == 0, \"a loser\");");
    edit(&rules, "#[serde(default)]\nstruct Rules {}", "struct Rules { novelty: i32 }");
    build();
    game.await_reload("does not fit");
    game.run("wait 100");
    assert!(game.has_printed("novelty") && game.player().persistent(Persistent::Score) == 0);
    game.run("kill; wait 300; +attack; wait 2; -attack");
    assert!(game.cvar("com_errorMessage").contains("a loser") && game.has_printed("player_spawned"));
    assert!(game.times_printed("modules/game.rs:") > 1, "the backtrace has files and lines");

    let (elsewhere, author) = (TempDir::new().unwrap(), dirs::home_dir().unwrap().join(".cargo"));
    let module = std::fs::read(installed.join("my-mod/vm/qagame.wasm")).unwrap();
    assert!(!String::from_utf8_lossy(&module).contains(author.to_str().unwrap()));
    succeed(tool(&folder, &installed, "mod pack"));
    write(elsewhere.path().join("my-mod/my-mod.pk3"), std::fs::read(folder.join("my-mod.pk3")).unwrap());
    assert_eq!(Game::in_home(elsewhere, "+set fs_game my-mod +map oa_dm1").player().held(), WeaponId::RAILGUN);
}

#[test]
fn a_reload_keeps_bots_playing() {
    let home = TempDir::new().unwrap();
    write(home.path().join("paint/description.txt"), "Paint");
    let mut game =
        Game::in_home(home, "+set fs_game paint +set bot_minplayers 6 +set g_gametype 4 +map oa_ctf2 +wait 2000");
    let entities = |game: &Game| game.headless.engine.client().snapshot().unwrap().entities.len();
    let seen = entities(&game);
    game.run("mod reload; vm_profile");
    assert!(game.has_printed("the match goes on") && entities(&game) > seen / 2);
    let items = |game: &Game| {
        std::fs::read_to_string(game.home.path().join("paint/games.log")).unwrap().matches("Item:").count()
    };
    let taken = items(&game);
    game.run("wait 3000; vm_profile");
    assert!(items(&game) > taken + 5 && game.has_printed("Trace"));
}

#[test]
fn a_changed_model_texture_material_and_sound_are_seen_and_heard() {
    let home = TempDir::new().unwrap();
    let (folder, tape) = (home.path().join("paint"), home.path().join("tape.wav"));
    write(folder.join("description.txt"), "Paint");
    let settings = "+renderer gl +set r_mode 1 +set fs_game paint +set bot_minplayers 0 +set s_musicvolume 0 +map oa_dm1 +wait 300";
    let mut game = Game::launched(home, settings, |launch| launch.with_sound_file(Some(tape.clone())));
    let change = |game: &mut Game, file: &str, content: &[u8]| {
        write(folder.join(file), content);
        game.await_reload("Reloaded the assets");
        game.run("wait 50; screenshot now");
        image::open(game.home.path().join("screenshots/now.png")).unwrap().into_rgb8()
    };
    let count = |picture: &image::RgbImage, color: [u8; 3]| picture.pixels().filter(|pixel| pixel.0 == color).count();
    let plain = |color: [u8; 3]| {
        let mut file = std::io::Cursor::new(Vec::new());
        image::RgbImage::from_pixel(4, 4, color.into()).write_to(&mut file, image::ImageFormat::Png).unwrap();
        file.into_inner()
    };
    let (pink, green) = ([255, 0, 255], [0, 255, 0]);

    // The gun in hand becomes a model whose every surface has the mod's own material.
    write(folder.join("coat.png"), plain(pink));
    assert_eq!(count(&change(&mut game, "scripts/paint.shader", b"coat { { map coat.png } }"), pink), 0);
    let mut model = temblor_fixtures::read("models/weapons2/rocketl/rocketl.md3");
    let word = |model: &[u8], at: usize| u32::from_le_bytes(model[at..at + 4].try_into().unwrap()) as usize;
    let mut surface = word(&model, 100);
    for _ in 0..word(&model, 84) {
        let name = surface + word(&model, surface + 92);
        model[name..name + 5].copy_from_slice(b"coat\0");
        surface += word(&model, surface + 104);
    }
    assert!(count(&change(&mut game, "models/weapons2/machinegun/machinegun.md3", &model), pink) > 500);
    assert!(count(&change(&mut game, "coat.png", &plain(green)), green) > 500);
    assert!(
        count(
            &change(&mut game, "scripts/paint.shader", b"coat { { map $whiteimage\nrgbGen const ( 0 0 1 ) } }"),
            [0, 0, 255]
        ) > 500
    );

    // A steady level, which no real sound has.
    let mut wave = std::io::Cursor::new(Vec::new());
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: 22050,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(&mut wave, format).unwrap();
    (0..22050).for_each(|_| writer.write_sample(20000_i16).unwrap());
    writer.finalize().unwrap();
    game.run("play sound/items/n_health.wav; wait 200");
    change(&mut game, "sound/items/n_health.wav", wave.get_ref());
    game.run("play sound/items/n_health.wav; wait 200");
    assert_eq!(game.headless.engine.services.console().failures(), 0);
    game.headless.engine.shut_down().unwrap();
    let samples: Vec<i16> = hound::WavReader::open(&tape).unwrap().into_samples().map(Result::unwrap).collect();
    let steady = samples.split(|&sample| sample < 2000).filter(|run| run.len() > 48000);
    assert_eq!(steady.count(), 1);
}

#[test]
fn a_folder_that_arrives_with_its_files_is_noticed() {
    let home = TempDir::new().unwrap();
    let (folder, outside) = (home.path().join("paint"), home.path().join("outside"));
    write(folder.join("description.txt"), "Paint");
    write(outside.join("robot/head_red.skin"), "h_head,coat");
    let mut game =
        Game::launched(home, "+set fs_game paint +set bot_minplayers 0 +map oa_dm1 +wait 50", |launch| launch);
    std::fs::rename(outside, folder.join("models")).unwrap();
    game.await_reload("Reloaded the assets");
}

#[test]
fn a_folder_with_no_mod_and_a_name_that_is_taken_are_refused() {
    let home = TempDir::new().unwrap();
    Run::new(PROGRAM, home.path(), "mod build HOME").assert_fails_with(&["there is no mod here", "mod new"]);
    for name in ["baseoa", "downloads", "match"] {
        Run::new(PROGRAM, home.path(), &format!("mod new {name}")).assert_fails_with(&[name, "will not do"]);
    }
}
