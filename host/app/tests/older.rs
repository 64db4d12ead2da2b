//! The files of Quake and Quake II, through `temblor shot` and `temblor check`.

use std::path::Path;

use temblor_fixtures::older::{self, Format, GLOWING_BLUE, GREEN, RED, Room};
use temblor_fixtures::{Run, write};
use tempfile::TempDir;

const RENDERERS: [&str; 2] = ["gl", "soft"];

fn temblor(home: &Path, arguments: &str) -> Run {
    let data = temblor_fixtures::data_folder();
    Run::new(env!("CARGO_BIN_EXE_temblor"), home, &format!("--data {} --data HOME/Games {arguments}", data.display()))
}

/// Both games, as they come off an old disc.
fn games() -> TempDir {
    let home = TempDir::new().unwrap();
    let models =
        [("progs/thing.mdl", older::mdl()), ("progs/flash.spr", older::spr(2)), ("gfx/palette.lmp", older::palette())];
    write(
        home.path().join("Games/ID1/PAK0.PAK"),
        older::pak(&models.each_ref().map(|(name, file)| (*name, file.as_slice()))),
    );
    for (name, file) in [
        ("PICS/COLORMAP.PCX", older::pcx(0)),
        ("TEXTURES/WALL.WAL", older::wal(RED)),
        ("MODELS/THING/TRIS.MD2", older::md2("models/thing/skin.pcx")),
        ("MODELS/THING/SKIN.PCX", older::pcx(GREEN)),
        ("SPRITES/FLASH.SP2", older::sp2("models/thing/skin.pcx")),
    ] {
        write(home.path().join("Games/baseq2").join(name), file);
    }
    home
}

fn picture(home: &Path, arguments: &str) -> image::RgbImage {
    let run = temblor(home, &format!("shot {arguments} --size=64x64 --out=HOME/shot.png"));
    assert!(run.success && !run.stderr.contains("warning"), "{}", run.stderr);
    image::open(home.join("shot.png")).unwrap().into_rgb8()
}

#[track_caller]
fn assert_wall(room: &Room, format: Format, expected: &[(i32, [u8; 3])]) {
    let home = games();
    write(
        home.path().join(if format == Format::Quake2 {
            "Games/baseq2/MAPS/ROOM.BSP"
        } else {
            "Games/ID1/MAPS/ROOM.BSP"
        }),
        room.to_bsp(format),
    );
    for (renderer, &(time, color)) in
        RENDERERS.iter().flat_map(|renderer| expected.iter().map(move |sample| (renderer, sample)))
    {
        let seen = picture(home.path(), &format!("room --at=0,0,128 --time={time} --renderer={renderer}"))[(32, 32)].0;
        assert!(
            seen.iter().zip(color).all(|(seen, due)| seen.abs_diff(due) <= 8),
            "{renderer} at {time}: {seen:?} for {color:?}"
        );
    }
}

fn room(textures: &[(&'static str, u8)], light: &[(u8, u8)]) -> Room {
    let mut room = Room::default();
    (room.textures, room.light) = (textures.into(), light.into());
    room
}

#[test]
fn light_styles_add_up_and_follow_their_patterns() {
    for format in [Format::Quake, Format::Bsp2, Format::Quake2] {
        // Style 4 is on and off in turn.
        assert_wall(&room(&[("wall", RED)], &[(0, 64), (4, 64)]), format, &[(50, [202, 0, 0]), (150, [101, 0, 0])]);
    }
}

#[test]
fn textures_are_animated_and_some_colours_and_liquids_ignore_light() {
    let frames = [("+0wall", RED), ("+1wall", GREEN), ("+2wall", GLOWING_BLUE)];
    assert_wall(&room(&frames, &[(0, 32)]), Format::Quake, &[(100, [51, 0, 0]), (300, [0, 51, 0]), (500, [0, 0, 200])]);
    for name in ["*water", "sky1"] {
        let mut room = room(&[(name, GREEN)], &[(0, 32)]);
        room.flags = 1;
        assert_wall(&room, Format::Quake, &[(700, [0, 200, 0])]);
    }
}

#[test]
fn a_model_is_shown_with_its_frame_and_its_skin() {
    let home = games();
    for renderer in RENDERERS {
        let count = |arguments: &str, channel: usize| {
            let picture = picture(home.path(), &format!("{arguments} --renderer={renderer}"));
            picture
                .pixels()
                .filter(|pixel| pixel[channel] > 90 && pixel.0.iter().filter(|&&part| part < 20).count() == 2)
                .count()
        };
        for (arguments, channel) in [
            ("progs/thing.mdl", 0),
            ("progs/thing.mdl --skin=1", 1),
            ("progs/thing.mdl --skin=1 --time=1500", 2),
            ("progs/flash.spr", 0),
            ("progs/flash.spr --time=1500", 1),
            ("HOME/Games/baseq2/MODELS/THING/TRIS.MD2 --frame=1", 1),
            ("sprites/flash.sp2", 1),
        ] {
            assert!(count(arguments, channel) > 400, "{renderer}: {arguments}");
        }
        let sizes = [0, 500, 1000].map(|time| count(&format!("progs/thing.mdl --frame=1 --time={time}"), 0));
        assert!(sizes[0] > sizes[1] && sizes[1] > sizes[2], "{sizes:?}");
    }
    temblor(home.path(), "shot progs/thing.mdl --frame=2 --out=HOME/a.png")
        .assert_fails_with(&["thing.mdl", "2 frames"]);
}

#[test]
fn check_names_each_fault_and_where_each_file_came_from() {
    let home = games();
    let (map, model) = (room(&[("gone", RED)], &[]).to_bsp(Format::Quake2), older::mdl());
    write(
        home.path().join("new.pak"),
        older::pak(&[("maps/a.bsp", &map), ("progs/cut.mdl", &model[..100]), ("notes.txt", b"")]),
    );
    let run = temblor(home.path(), "check HOME/new.pak");
    run.assert_fails_with(&["1 of the files"]);
    for part in
        ["new.pak): a Quake II map", "textures/gone.wal is missing", "progs/cut.mdl (in", "refused", "2 checked"]
    {
        assert!(run.stdout.contains(part), "no {part:?} in {}", run.stdout);
    }
    let run = temblor(home.path(), "check progs/thing.mdl oa_dm1");
    assert!(
        run.success && run.stdout.contains("uses gfx/palette.lmp (in") && run.stdout.contains(".pk3)"),
        "{}",
        run.stdout
    );
    write(home.path().join("own/scripts/a.shader"), "textures/a\n{\n{\nmap textures/nowhere.tga\n}\n}\n");
    temblor(home.path(), "check --strict HOME/own/scripts/a.shader").assert_fails_with(&["warnings"]);
    write(home.path().join("cut.pak"), &older::pak(&[("a", b"b")])[..40]);
    temblor(home.path(), "check HOME/cut.pak").assert_fails_with(&["cut.pak", "its directory"]);
}

#[test]
#[ignore = "needs other people's files in $TEMBLOR_OLDER"]
fn every_real_file_is_read() {
    let home = games();
    for folder in older::real_folders() {
        let run = temblor(home.path(), &format!("check {}", folder.display()));
        assert!(run.success && run.stdout.contains(" map of "), "{}", run.stdout);
    }
}
