//! The stock menus, used as a player uses them.

mod common;
#[cfg(target_os = "linux")]
#[path = "common/desktop.rs"]
mod desktop;
#[path = "menus/devices.rs"]
mod devices;
#[path = "menus/lists.rs"]
mod lists;
#[path = "menus/pages.rs"]
mod pages;

use common::Game;

impl Game {
    fn keys_of(&self, command: &str) -> Vec<String> {
        let console = self.headless.engine.services.console();
        console.bindings.iter().filter(|(_, bound)| *bound == command).map(|(key, _)| key.to_string()).collect()
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_binding_and_a_renderer_that_are_chosen_during_a_match_outlast_a_restart() {
    use desktop::Desktop;

    let desktop = Desktop::start("+set r_mode 0");
    // Quick match, Start match.
    desktop.xdotool("key Return Return");
    desktop.expect("UnnamedPlayer entered the game");
    // Until the first snapshot Escape would give up instead of opening the menu.
    desktop.xdotool("key grave w a i t space 9 0 semicolon e c h o space i n s i d e Return grave");
    desktop.expect("]wait");
    desktop.expect("inside");

    // Settings, Controls, Jump.
    desktop.xdotool("key Escape s Return Tab j Return k");
    // Video, and the renderer before gl.
    desktop.xdotool("key Tab Tab Left");
    desktop.expect("blueprint");
    // Back, Quit, and yes.
    desktop.xdotool("key Escape q Return Return");
    assert!(desktop.game.borrow_mut().finish());

    let desktop = Desktop::in_home(desktop.home, "");
    desktop.xdotool("key grave b i n d space k Return r e n d e r e r space l i s t Return");
    assert_eq!(desktop.expect("k = "), "k = \"+moveup\"");
    assert!(desktop.expect("* ").starts_with("* blueprint"));
}
