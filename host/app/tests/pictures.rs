//! What a match looks like: the stock modules, the protocol and the GL renderer together.

mod common;

use std::ops::Range;

use common::Game;
use glam::Vec3;
use image::RgbImage;
use temblor_abi::angles::Basis;
use temblor_scene::Techniques;
use tempfile::TempDir;

const ALONE: &str =
    "+renderer gl +set r_mode 0 +set bot_minplayers 0 +set cg_draw2D 0 +set cg_drawGun 0 +set con_notifytime 0";

/// Alone on a map, in a picture of 320 by 240, hovering at `X Y Z YAW PITCH`.
fn hovering(map: &str, place: &str) -> Game {
    let mut game = Game::new(&format!("{ALONE} +devmap {map}"));
    game.run(&format!("noclip; setviewpos {place}"));
    game
}

fn shoot(game: &mut Game, script: &str) -> RgbImage {
    game.run(&format!("{script}; wait 20; screenshot now"));
    image::open(game.home.path().join("screenshots/now.png")).unwrap().into_rgb8()
}

fn region(picture: &RgbImage, (columns, rows): (Range<u32>, Range<u32>)) -> impl Iterator<Item = Vec3> {
    let places = rows.flat_map(move |y| columns.clone().map(move |x| (x, y)));
    places.map(|(x, y)| picture[(x, y)].0.map(f32::from).into())
}

fn mean(picture: &RgbImage, area: (Range<u32>, Range<u32>)) -> Vec3 {
    region(picture, area.clone()).sum::<Vec3>() / (area.0.len() * area.1.len()) as f32
}

#[test]
fn a_mirror_shows_the_player_who_is_otherwise_unseen() {
    let mut game = hovering("oa_dm1", "394 1590 -90 180");
    let armor = |picture: &RgbImage, area| region(picture, area).filter(|color| color.z > color.x + 15.0).count();
    let facing_it = shoot(&mut game, "");
    let in_the_mirror = armor(&facing_it, (150..170, 115..155));
    assert!(in_the_mirror > 40 && in_the_mirror == armor(&facing_it, (0..320, 0..240)), "{in_the_mirror}");
    assert_eq!(armor(&shoot(&mut game, "setviewpos 394 1590 -90 0"), (0..320, 0..240)), 0);
}

#[test]
fn a_portal_shows_its_cameras_place_and_the_snapshot_brings_what_is_there() {
    const CAMERA: Vec3 = Vec3::new(1328.0, 608.0, 104.0);
    let game = hovering("oa_dm3", "1322 -904 -10 180");
    let snapshot = game.headless.engine.client().snapshot().unwrap();
    assert!(snapshot.entities.iter().any(|entity| entity.origin2 == CAMERA));
    let scene = game.headless.engine.client().scene();
    let sees = |eye, place| scene.in_pvs(eye, place);
    let places = snapshot.entities.iter().map(|entity| entity.pos.base);
    assert!(places.filter(|&place| sees(CAMERA, place) && !sees(snapshot.player.eye(), place)).count() >= 3);
    drop(scene);

    // A red room's portal looks out on grey walls over a red floor, the right way up.
    let picture = shoot(&mut hovering("oa_spirit3", "782 2560 -20 180"), "");
    let [walls, floor] = [90..120, 140..165].map(|rows| mean(&picture, (125..190, rows)));
    assert!(walls.y > 40.0 && (walls.x - walls.y).abs() < 8.0 && floor.x > floor.y + 30.0, "{walls}, {floor}");
}

#[test]
fn a_bullet_leaves_a_mark_where_it_hits() {
    let mut game = Game::new(&format!("{ALONE} +devmap oa_dm1"));
    let clean = shoot(&mut game, "setviewpos 470 1590 -118 0; wait 150");
    let marked = shoot(&mut game, "+attack; wait 5; -attack; wait 200");
    let changed = |area: (Range<u32>, Range<u32>)| {
        region(&clean, area.clone())
            .zip(region(&marked, area))
            .filter(|(clean, marked)| clean.distance(*marked) > 8.0)
            .count()
    };
    let at_the_middle = changed((130..190, 90..150));
    assert!(at_the_middle > 40 && at_the_middle == changed((0..320, 0..170)), "{at_the_middle}");
}

#[test]
fn quad_damage_lights_the_walls_blue_unless_lights_are_off() {
    let mut game = hovering("oa_dm3", "1322 -904 -10 180");
    let [plain, lit, unlit] =
        ["", "give quad damage", "r_dynamiclight 0"].map(|script| mean(&shoot(&mut game, script), (0..30, 120..160)));
    let gain = lit / plain;
    assert!(gain.z > 1.3 && gain.x < 1.21 && unlit == plain, "{plain}, {lit}, {unlit}");
}

#[test]
fn a_map_remaps_a_material_for_its_players() {
    let (home, mut file) = (TempDir::new().unwrap(), temblor_fixtures::read("maps/oa_dm1.bsp"));
    let remap =
        r#"{ "classname" "trigger_always" "targetShaderName" "textures/common/portal" "targetShaderNewName" "green" }"#;
    let entities = temblor_fixtures::map("oa_dm1").entities.to_string().replace('\0', "") + remap;
    let lump = [file.len(), entities.len()].map(|number| (number as u32).to_le_bytes());
    file[8..16].copy_from_slice(lump.as_flattened());
    let script = "green { { map $whiteimage \n rgbGen const ( 0 1 0 ) } }";
    temblor_fixtures::write(home.path().join("baseoa/scripts/green.shader"), script);
    temblor_fixtures::write(home.path().join("baseoa/maps/remap.bsp"), [file, entities.into_bytes()].concat());
    let mut game = Game::in_home(home, &format!("{ALONE} +devmap remap"));
    let picture = shoot(&mut game, "noclip; setviewpos 394 1590 -90 180; wait 100");
    assert_eq!(mean(&picture, (150..170, 115..155)), Vec3::Y * 255.0);
}

#[test]
fn cvars_apply_at_once_and_speeds_show() {
    let mut game = hovering("oa_dm1", "470 1590 -90 0");
    let [plain, bright, back, speeds] =
        ["", "r_gamma 2", "r_gamma 1", "r_speeds 1"].map(|script| shoot(&mut game, script));
    let whole = (0..320, 0..240);
    assert!(mean(&bright, whole.clone()).x > 2.0 * mean(&plain, whole.clone()).x && back == plain);
    assert!(region(&speeds, whole).filter(|color| color.z > 150.0).count() > 1000);
}

#[test]
fn what_the_hud_shows_is_kept_out_of_the_notices_but_not_out_of_the_console() {
    let mut game = hovering("oa_dm1", "394 1590 -90 0");
    let [plain, said, echoed] =
        ["", "con_notifytime 3; clear; say hello", "echo hello"].map(|script| shoot(&mut game, script));
    assert!(said == plain && echoed != plain);
    assert!(game.times_printed("hello") == 2 && !game.has_printed("skipnotify"));
}

#[test]
fn a_fight_of_eight_players_takes_at_most_700_gl_calls() {
    let mut game = Game::new(
        "+renderer gl +set r_mode 0 +set r_threads 0 +set com_maxfps 20 +set sv_maxclients 9 +set bot_minplayers 0 +devmap wrackdm17",
    );
    game.run(&format!("{} god; noclip; setviewpos -400 -1500 1100 90 28; wait 160", "addbot; ".repeat(8)));
    let mut calls = Vec::new();
    for _ in 0..200 {
        game.headless.frame().unwrap();
        let client = game.headless.engine.client();
        let snapshot = client.snapshot().unwrap();
        let [forward, left, up] = Basis::new(snapshot.player.view_angles).axes();
        let players = snapshot.entities.iter().filter(|entity| entity.number.client().is_some());
        let in_view = players.map(|entity| entity.pos.base - snapshot.player.eye()).filter(|offset| {
            let half_width = offset.dot(forward);

            offset.dot(left).abs() < half_width && offset.dot(up).abs() < 0.75 * half_width
        });
        calls.extend((in_view.count() == 8).then(|| client.scene().speeds().tally.calls));
    }
    calls.sort_unstable();
    assert!(calls.len() >= 20, "{} frames show all eight", calls.len());
    let (median, most) = (calls[calls.len() / 2], calls[calls.len() - 1]);
    println!("{} frames show all eight, with a median of {median} calls and at most {most}", calls.len());
    assert!(median > 100 && most <= 700);
}

/// Separate passes round after each stage, and surfaces that share a plane depend on their order.
#[test]
fn no_technique_changes_the_picture() {
    let moments = |without: &str| {
        let settings = format!("+renderer gl +set r_mode 0 +set con_notifytime 0 +set r_without {without}");
        let mut game = Game::new(&format!("{settings} +demo demo088-test1"));
        ["seek 20", "seek 95"].map(|script| shoot(&mut game, script))
    };
    let usual = moments(",");
    assert!(usual[0] != usual[1]);
    for technique in Techniques::all().names() {
        for (picture, usual) in moments(&technique).iter().zip(&usual) {
            let pairs = region(picture, (0..320, 0..240)).zip(region(usual, (0..320, 0..240)));
            let changed = pairs.filter(|(pixel, usual)| (*pixel - *usual).abs().max_element() > 4.0).count();
            println!("without {technique}, {changed} pixels change");
            assert!(changed < 320 * 240 / 200);
        }
    }
}
