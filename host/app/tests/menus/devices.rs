//! Finding one's way with the keyboard, the mouse and a gamepad.

use glam::Vec2;
use temblor_abi::{ConnectionState, Key};
use temblor_client::Gamepad;

use crate::common::Game;

/// At 640x480 a unit of the menus is a pixel.
fn at_the_main_menu() -> Game {
    Game::new("+set r_mode 3")
}

impl Game {
    fn point(&mut self, at: [i32; 2]) {
        self.headless
            .engine
            .input(|client| client.move_mouse([-9999; 2]).and_then(|()| client.move_mouse(at)))
            .unwrap();
    }

    fn click(&mut self, at: [i32; 2]) {
        self.point(at);
        self.keys("MOUSE1");
    }

    fn drag(&mut self, from: [i32; 2], by: [i32; 2]) {
        self.point(from);
        self.headless.engine.input(|client| client.press(Key::MOUSE1, "")).unwrap();
        self.headless.engine.input(|client| client.move_mouse(by)).unwrap();
        self.headless.engine.input(|client| client.release(Key::MOUSE1)).unwrap();
    }

    fn hold(&mut self, pad: &Gamepad, frames: usize) {
        for pad in std::iter::repeat_n(pad, frames).chain([&Gamepad::default()]) {
            self.headless.engine.input(|client| client.hold_gamepad(pad)).unwrap();
            self.headless.frame().unwrap();
        }
    }

    fn buttons(&mut self, names: &str) {
        for name in names.split_whitespace() {
            let button = Key::from_name(format!("PAD0_{name}").as_bytes()).expect(name);
            self.hold(&Gamepad { buttons: [button].into(), ..Gamepad::default() }, 2);
        }
    }
}

#[test]
fn the_keyboard_reaches_every_kind_of_item() {
    let mut game = at_the_main_menu();
    // In Settings: the last model, its second skin, and the name.
    game.keys("DOWNARROW DOWNARROW ENTER END LEFTARROW RIGHTARROW ENTER HOME DOWNARROW RIGHTARROW UPARROW");
    game.keys("ENTER HOME DEL DEL DEL DEL DEL DEL DEL A SPACE ENTER");
    assert_eq!(["model", "headmodel", "name"].map(|name| game.cvar(name)), ["tony/blue", "tony/blue", "APlayer"]);
    game.keys("ENTER BACKSPACE x ESCAPE r ENTER DOWNARROW ENTER DOWNARROW LEFTARROW DOWNARROW LEFTARROW");
    assert_eq!(["name", "color1", "color2", "handicap"].map(|name| game.cvar(name)), ["APlayer", "6", "1", "95"]);

    game.keys("TAB i ENTER");
    assert_eq!(game.cvar("m_pitch"), "-0.022");
    game.keys("j ENTER w");
    assert_eq!(
        [game.keys_of("+moveup"), game.keys_of("+forward")].map(|keys| keys.join(" ")),
        ["SPACE w PAD0_A PAD0_LEFTTRIGGER", "UPARROW PAD0_LEFTSTICK_UP"]
    );
    game.keys("ENTER ESCAPE ENTER MWHEELUP");
    assert_eq!(game.keys_of("+moveup"), ["MWHEELUP", "PAD0_A", "PAD0_LEFTTRIGGER"]);
    game.keys("DEL");
    assert_eq!(game.keys_of("+moveup"), ["PAD0_A", "PAD0_LEFTTRIGGER"]);
    game.keys("END ENTER ENTER");
    game.run("wait");
    assert_eq!(game.keys_of("+moveup"), ["SPACE", "PAD0_A", "PAD0_LEFTTRIGGER"]);
}

#[test]
fn a_held_enter_neither_runs_through_pages_nor_binds_itself() {
    let mut game = at_the_main_menu();
    let hold_enter = |game: &mut Game| {
        (0..5).for_each(|_| game.headless.engine.input(|client| client.press(Key::ENTER, "")).unwrap());
        game.keys("ENTER");
        game.run("wait");
    };
    hold_enter(&mut game);
    assert_eq!(game.stage(), ConnectionState::DISCONNECTED);
    game.run("menu controls");
    game.keys("z");
    hold_enter(&mut game);
    game.keys("q");
    assert_eq!(game.keys_of("+zoom"), ["q", "MOUSE3", "PAD0_RIGHTSTICK_CLICK"]);
}

#[test]
fn the_mouse_clicks_drags_and_scrolls() {
    let mut game = at_the_main_menu();
    // Settings, its tab Sound, and the first slider from its middle to beyond its end.
    game.click([80, 276]);
    game.click([460, 87]);
    game.click([254, 128]);
    assert_eq!(game.cvar("s_volume"), "0.5");
    game.drag([254, 128], [300, 90]);
    game.point([200, 128]);
    game.click([100, 190]);
    assert_eq!(["s_volume", "s_musicvolume", "s_doppler"].map(|name| game.cvar(name)), ["1", "0.25", "0"]);

    // Controls and Forward: a click on Cancel binds nothing, and any other binds the button.
    [[150, 87], [100, 221], [40, 458]].into_iter().for_each(|at| game.click(at));
    assert!(!game.keys_of("+forward").contains(&"MOUSE1".into()));
    [[100, 221], [100, 221]].into_iter().for_each(|at| game.click(at));
    assert_eq!(game.keys_of("+forward"), ["MOUSE1", "PAD0_LEFTSTICK_UP"]);

    // Back in the footer, Quick match, and the mode's two arrows.
    game.click([40, 458]);
    game.click([80, 196]);
    [[368, 146], [368, 146], [197, 146]].into_iter().for_each(|arrow| game.click(arrow));
    assert_eq!(game.cvar("ui_gametype"), "1");
    // Its list closes on a click beside it, and then takes its first line.
    [[100, 146], [20, 20], [100, 146], [320, 188]].into_iter().for_each(|at| game.click(at));
    assert_eq!(game.cvar("ui_gametype"), "0");

    // The same place in the gallery is another map after the wheel, and after the scroll bar.
    let mut choose = |scroll: &dyn Fn(&mut Game)| {
        game.click([100, 177]);
        (0..20).for_each(|_| game.keys("MWHEELUP"));
        scroll(&mut game);
        game.click([60, 120]);
        game.cvar("ui_map")
    };
    let maps =
        [choose(&|_| {}), choose(&|game| game.keys("MWHEELDOWN")), choose(&|game| game.drag([623, 90], [0, 400]))];
    assert!(maps[0] != maps[1] && maps[1] != maps[2] && maps[2] != maps[0], "{maps:?}");
    game.click([200, 100]);
    game.run("wait");
    assert_eq!((game.stage(), game.cvar("mapname")), (ConnectionState::ACTIVE, maps[2].clone()));
}

#[test]
fn a_gamepad_alone_sets_a_name_binds_a_button_plays_and_leaves() {
    let mut game = Game::new("+set name a");
    game.buttons("DPAD_DOWN DPAD_DOWN A A DPAD_UP DPAD_RIGHT DPAD_RIGHT DPAD_RIGHT X A");
    assert_eq!(game.cvar("name"), "baa");

    // B is a button to bind here, and does not go back.
    game.buttons("RIGHTSHOULDER RIGHTSHOULDER DPAD_DOWN DPAD_DOWN DPAD_DOWN DPAD_DOWN DPAD_DOWN X A START A B");
    assert_eq!(game.keys_of("+attack"), ["CTRL", "MOUSE1", "PAD0_B"]);
    // A stick that is held repeats.
    game.buttons("RIGHTSHOULDER RIGHTSHOULDER RIGHTSHOULDER LEFTSHOULDER");
    game.hold(&Gamepad { sticks: [Vec2::NEG_X, Vec2::ZERO], ..Gamepad::default() }, 250);
    assert_eq!(game.cvar("s_volume"), "0");

    game.buttons("B DPAD_UP DPAD_UP A A");
    game.run("wait");
    assert_eq!(game.stage(), ConnectionState::ACTIVE);
    game.buttons("START DPAD_UP DPAD_UP A A");
    game.run("wait");
    assert_eq!(game.stage(), ConnectionState::DISCONNECTED);
}
