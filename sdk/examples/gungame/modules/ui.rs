//! A page for the mode, which the menu of a match leads to.

use gungame::FRAGS_A_RUNG;
use temblor_ui::{Action, Context, Item, Mod, Page, PageId, Scale, Ui, pages};

const GUN_GAME: PageId = PageId::new("Gun game", |menus| {
    let frags = Item::slider("Frags for each weapon", menus.setting_or(FRAGS_A_RUNG, "1"), Scale::new(1.0, 5.0, 1.0));
    let restart = Item::button("Start again", Action::Close.then(Action::run(["map_restart", "0"])));
    Page::sheet("Gun game", [frags.help("The host's setting counts."), restart])
});

#[derive(Default)]
struct GunGame;

impl Mod for GunGame {
    fn amend(&self, _: &Context, id: PageId, page: &mut Page) {
        if id == pages::IN_GAME {
            page.insert_after("Resume", Item::button("Gun game", Action::Open(GUN_GAME)));
        }
    }
}

temblor_module::export_ui!(Ui<GunGame>);
