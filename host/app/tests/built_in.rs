//! The game with nothing but what is built in, and the tools that go with it.

use std::path::Path;

use temblor_abi::angles::Basis;
use temblor_abi::{Bounds, Contents, Vec3};
use temblor_files::{BuiltIn, Files, GamePath, Layout};
use temblor_fixtures::{Run, pk3, write};
use temblor_formats::bsp::Bsp;
use temblor_text::{ByteSlice, info_blocks, number};
use temblor_world::{Shape, World};
use tempfile::TempDir;

const SMALL: &str = "+set r_customwidth 160 +set r_customheight 120 +set com_maxfps 20";

fn temblor(home: &Path, arguments: &str) -> Run {
    Run::new(env!("CARGO_BIN_EXE_temblor"), home, &format!("--no-data {arguments}"))
}

fn open(home: &Path) -> Files {
    Files::open(Layout {
        data: Vec::new(),
        home: home.into(),
        built_in: BuiltIn(temblor_bundle::PACK),
        ..Layout::default()
    })
    .unwrap()
}

#[test]
fn a_match_on_each_arena_runs_to_its_end_and_lacks_nothing() {
    for (settings, renderer, end) in [
        ("+set fraglimit 6 +map fault", "gl", "Fraglimit hit"),
        ("+set g_gametype 4 +set timelimit 2 +set capturelimit 1 +map rift", "soft", "limit hit"),
    ] {
        let home = TempDir::new().unwrap();
        let watch = format!("+wait 200 +team follow1 +wait 200 +renderer null +wait 4000 +renderer {renderer} +wait 2");
        let run = temblor(
            home.path(),
            &format!(
                "--headless --seed=1 --renderer {renderer} {SMALL} +set developer 1 +set bot_minplayers 6 {settings} {watch} +quit"
            ),
        );
        let lacks = |line: &&str| ["warning", "missing", "no such"].iter().any(|word| line.contains(word));
        assert!(run.success && !run.stderr.lines().any(|line| lacks(&line)), "{}", run.stderr);
        assert!(std::fs::read_to_string(home.path().join("baseoa/games.log")).unwrap().contains(end), "{settings}");
    }
}

#[test]
fn nobody_spawns_facing_a_near_wall() {
    let home = TempDir::new().unwrap();
    let files = open(home.path());
    for name in ["fault", "rift"] {
        let map =
            Bsp::parse(&files.read(&GamePath::parse(format!("maps/{name}.bsp")).unwrap()).unwrap().bytes).unwrap();
        let (world, mut spawns) = (World::new(&map).unwrap(), info_blocks(&map.entities));
        spawns.retain(|entity| {
            ["deathmatch", "player", "redspawn", "bluespawn"]
                .iter()
                .any(|end| entity.get("classname").ends_with_str(end))
        });
        assert!(spawns.len() >= 8, "{name}");
        for spawn in spawns {
            let start = Vec3::from(number::floats::<3>(spawn.get("origin"))) + Vec3::Z * 26.0;
            let end = start + Basis::new(Vec3::Y * number::float(spawn.get("angle"))).forward * 512.0;
            let sight = temblor_world::Path { start, end, bounds: Bounds::POINT, mask: Contents::SOLID };
            assert_eq!(world.trace(Shape::WORLD, sight).fraction, 1.0, "{name}: {}", spawn.as_bstr());
        }
    }
}

#[test]
fn with_no_data_the_keys_are_bound_and_the_way_to_more_is_told() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/unrelated.pk3"), pk3(&[("readme.txt", b"")]));
    let run = temblor(home.path(), &format!("--headless {SMALL} +bind w +wait 2 +quit"));
    assert!(run.success && run.stderr.contains("+forward") && run.stderr.contains("openarena.ws"), "{}", run.stderr);
}

#[test]
fn the_pack_is_small_and_sound_and_has_every_item() {
    let home = TempDir::new().unwrap();
    assert!(temblor_bundle::PACK.len() < 5_000_000 && temblor(home.path(), "unpack HOME/out").success);
    let run = temblor(home.path(), "check --strict HOME/out/temblor-base.pk3");
    assert!(run.success, "{}", run.stdout);
    let files = open(home.path());
    for item in temblor_rules::Tables::default().items {
        let sound = Some(format!("sound/{}.wav", item.sound)).filter(|_| !item.sound.is_empty());
        for path in item
            .models
            .iter()
            .map(|model| format!("models/{model}.md3"))
            .chain(sound)
            .chain([format!("icons/{}.png", item.icon)])
        {
            assert!(files.locate(&GamePath::parse(&path).unwrap()).is_some(), "{path}");
        }
    }
}

#[test]
fn any_other_file_wins_over_the_pack_whatever_its_format() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/own.pk3"), pk3(&[("sound/feedback/hit.ogg", b"own"), ("sprites/foe.bmp", b"")]));
    let files = open(home.path());
    assert_eq!(
        files.read_any(&GamePath::parse("sound/feedback/hit.wav").unwrap(), &["wav", "ogg"]).unwrap().bytes,
        b"own"
    );
    let scripts = temblor_scene::read_scripts(&files);
    assert_eq!(["sprites/foe", "sprites/plasma1"].map(|name| scripts.script(&name.into()).is_some()), [false, true]);
}

#[test]
fn quake_3s_folder_is_played_on_with_the_pack_in_its_gaps() {
    let home = TempDir::new().unwrap();
    write(
        home.path().join("Quake3/baseq3/pak0.pk3"),
        pk3(&[("maps/q3dm1.bsp", &temblor_fixtures::read("maps/oa_dm1.bsp")), ("vm/qagame.qvm", b"junk")]),
    );
    let run = Run::new(
        env!("CARGO_BIN_EXE_temblor"),
        home.path(),
        &format!("--data HOME/Quake3 --headless {SMALL} +map q3dm1 +addbot Moho +wait 20 +quit"),
    );
    assert!(run.success && run.stderr.contains("Moho"), "{}", run.stderr);
}

#[test]
fn a_map_is_built_from_its_text_and_played_and_a_leak_is_shown() {
    let home = TempDir::new().unwrap();
    let text =
        String::from_utf8(open(home.path()).read(&GamePath::parse("maps/fault.map").unwrap()).unwrap().bytes).unwrap();
    write(home.path().join("mine.map"), text.replace("classname", "CLASSNAME").replace("info_player", "INFO_PLAYER"));
    let run = temblor(home.path(), "map build --draft --install HOME/mine.map");
    assert!(run.success && run.stdout.contains("clusters") && run.stderr.contains("lamps: 100%"), "{}", run.stderr);
    assert!(
        temblor(home.path(), "shot mine --size=64x64 --out=HOME/a.png").success
            && home.path().join("baseoa/levelshots/mine.png").is_file()
    );
    write(home.path().join("leaky.map"), text.replace("temblor/sky", "common/nodraw"));
    temblor(home.path(), "map build HOME/leaky.map").assert_fails_with(&["leaky.map: line ", "leaks", "leaky.lin"]);
}

#[test]
fn a_build_spares_texts_and_tells_what_the_game_will_lack() {
    let home = TempDir::new().unwrap();
    let text = open(home.path()).read(&GamePath::parse("maps/fault.map").unwrap()).unwrap().bytes;
    let text = String::from_utf8(text).unwrap().replace("temblor/wall ", "mine/red ");
    let red = open(home.path()).read(&GamePath::parse("levelshots/fault.jpg").unwrap()).unwrap().bytes;
    write(home.path().join("maps/game/textures/mine/red.jpg"), red);
    write(home.path().join("maps/game/scripts/mine.shader"), "textures/mine/red { { map textures/mine/red.jpg } }");
    ["maps/game/maps/own.map", "text", "é.map"].iter().for_each(|name| write(home.path().join(name), &text));
    for arguments in ["HOME/text --out HOME/maps/../text", "HOME/text --out HOME/é.map"] {
        temblor(home.path(), &format!("map build {arguments}")).assert_fails_with(&["is a map's text"]);
    }
    temblor(home.path(), "map build --install HOME/é.map").assert_fails_with(&["é.map", "rename"]);
    let run = temblor(home.path(), "map build --draft --install HOME/maps/game/maps/own.map");
    assert!(run.success && run.stderr.contains("will not find textures/mine/red.jpg"), "{}", run.stderr);
    assert!(run.stderr.contains("scripts/mine.shader beside the map's text"), "{}", run.stderr);
}

#[test]
fn unpacking_keeps_a_changed_file_unless_it_is_forced() {
    let home = TempDir::new().unwrap();
    let changed = home.path().join("kit/sdk/Cargo.toml");
    write(&changed, "mine");
    temblor(home.path(), "unpack HOME/kit").assert_fails_with(&["Cargo.toml", "--force"]);
    assert_eq!(std::fs::read(&changed).unwrap(), b"mine");
    assert!(temblor(home.path(), "unpack --force HOME/kit").success && temblor(home.path(), "unpack HOME/kit").success);
}

#[test]
fn the_doctor_says_what_is_wrong_and_what_to_do() {
    let home = TempDir::new().unwrap();
    let run = temblor(home.path(), "doctor");
    assert!(
        run.success
            && ["openarena.ws", "ok      renderer  soft", "audio", "builds wasm"]
                .iter()
                .all(|part| run.stdout.contains(part)),
        "{}",
        run.stdout
    );
    write(home.path().join("baseoa/cut.pk3"), "PK");
    let run = temblor(home.path(), "doctor");
    assert!(!run.success && run.stdout.contains("cut.pk3") && run.stdout.contains("fetch it again"), "{}", run.stdout);
}
