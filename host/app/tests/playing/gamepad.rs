//! Sticks, triggers and buttons.

use glam::Vec2;
use temblor_abi::Key;
use temblor_client::Gamepad;

use crate::common::Game;

fn hold(game: &mut Game, pad: &Gamepad, frames: usize) {
    for _ in 0..frames {
        game.headless.engine.input(|client| client.hold_gamepad(pad)).unwrap();
        game.headless.frame().unwrap();
    }
}

fn sticks(left: Vec2, right: Vec2) -> Gamepad {
    Gamepad { sticks: [left, right], ..Gamepad::default() }
}

fn alone() -> Game {
    Game::new("+set bot_minplayers 0 +devmap oa_dm1 +wait 100")
}

#[test]
fn a_stick_moves_as_fast_as_it_is_pushed_in_any_direction() {
    let mut game = alone();
    game.run("noclip");
    let mut speed = |stick| {
        hold(&mut game, &sticks(stick, Vec2::ZERO), 250);
        game.player().velocity.length()
    };
    let [full, slant, half, resting] = [Vec2::Y, Vec2::splat(-0.707), Vec2::X * 0.55, Vec2::splat(0.1)].map(&mut speed);
    assert!(full > 300.0 && (slant / full - 1.0).abs() < 0.02, "{full} {slant}");
    assert!((half / full - 0.5).abs() < 0.05, "{full} {half}");
    assert_eq!(resting, 0.0);
}

#[test]
fn a_stick_turns_by_the_square_of_its_tilt() {
    let mut game = alone();
    // Half a second, at 300 degrees a second.
    for (tilt, expected) in [(1.0, 150.0), (0.55, 37.5)] {
        let before = game.player().view_angles.y;
        hold(&mut game, &sticks(Vec2::ZERO, Vec2::X * tilt), 62);
        hold(&mut game, &Gamepad::default(), 20);
        let turned = (before - game.player().view_angles.y).rem_euclid(360.0);
        assert!((turned - expected).abs() < 2.0, "{tilt}: {turned}");
    }
}

#[test]
fn a_trigger_that_wavers_is_one_press_and_start_opens_the_menu() {
    let mut game = alone();
    game.run("bind PAD0_RIGHTTRIGGER echo pulled; bind PAD0_LEFTSTICK_UP echo pushed");
    for travel in [0.3, 0.55, 0.45, 0.55, 1.0, 0.2, 0.9] {
        let pad = Gamepad { triggers: [0.0, travel], ..sticks(Vec2::Y * 0.3, Vec2::ZERO) };
        hold(&mut game, &pad, 2);
    }
    assert_eq!((game.times_printed("pulled"), game.times_printed("pushed")), (2, 0));
    hold(&mut game, &Gamepad { buttons: [Key::PAD0_START].into(), ..Gamepad::default() }, 100);
    assert_eq!(game.cvar("cl_paused"), "1");
}
