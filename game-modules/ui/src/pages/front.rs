//! The main menu.

use super::{DEMOS, ERROR_CVAR, LAN, MODS, MORE_ARENAS, NOTICE_CVAR, PLAYER, QUICK_MATCH, library, player};
use crate::{Action, Context, Item, Look, Page};

pub(super) fn main(menus: &Context) -> Page {
    let items = [
        Item::button("Quick match", Action::Open(QUICK_MATCH)),
        Item::button("Multiplayer", Action::Open(LAN)),
        Item::button("Settings", Action::Open(PLAYER)),
        Item::button("Demos", Action::Open(DEMOS)),
        Item::button("Mods", Action::Open(MODS)),
    ];
    let notice =
        (!menus.host.cvar(NOTICE_CVAR).is_empty()).then(|| Item::button("More arenas", Action::Open(MORE_ARENAS)));
    let items = items.into_iter().chain(notice).chain([quit()]);
    Page::new(Look::Front, library::current_game(menus), items).illustrated(player::portrait(menus))
}

pub(super) fn more_arenas(menus: &Context) -> Page {
    Page::dialog("More arenas", [Item::note(menus.host.cvar(NOTICE_CVAR)), Item::button("Close", Action::Back)])
}

pub(super) fn quit() -> Item {
    Item::button("Quit", Action::run(["quit"]).after_asking("Quit Temblor?", "Quit"))
}

pub(super) fn error(menus: &Context) -> Page {
    let dismiss = Action::call(|menus| menus.host.set_cvar(ERROR_CVAR, "")).then(Action::Back);
    Page::dialog("Something went wrong", [Item::note(menus.host.cvar(ERROR_CVAR)), Item::button("Close", dismiss)])
}
