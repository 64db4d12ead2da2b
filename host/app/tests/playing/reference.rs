//! The page of cvars and commands.

use crate::common::Game;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
const HEADING: &str = "# Cvars and commands

`cargo xtask reference` writes this page from the help texts, which `help NAME` shows in the game.

Flags: **A** saved; **L** takes effect at the next map or restart; **C** needs cheats; **R** read only; **I** set on the
command line only; **U** sent to the server; **S** and **s** sent to clients.
";

#[test]
fn the_reference_is_what_the_help_texts_say() {
    let game = Game::new("+map oa_dm1");
    let console = game.headless.engine.services.console();
    let page = [HEADING, &console.reference()].concat();
    if std::env::var_os("TEMBLOR_WRITE_REFERENCE").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == page, "docs/reference.md is stale: run `cargo xtask reference`");
    assert!(["`g_gametype`", "`cg_fov`", "`record [NAME]`"].iter().all(|name| page.contains(name)));
}
