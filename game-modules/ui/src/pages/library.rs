//! Demos and mods.

use temblor_module::text::{BString, ByteSlice, color, text};

use crate::{Action, Context, Item, Page};

const BASE_GAME: &str = "baseoa";
const BASE_TITLE: &str = "OpenArena";

pub(super) fn demos(menus: &Context) -> Page {
    let mut items = vec![
        Item::toggle("Record every match", menus.setting("cl_autoRecordDemo"))
            .help("Each level that you play is saved in demos, under the home folder."),
        Item::heading("Watch"),
    ];
    let demo = |file: &BString| {
        let (name, kind) = file.rsplit_once_str(".").unwrap_or_default();
        let help = "Plays this demo. While it plays, the menu can pause or stop it.";
        Item::button(name, Action::run([b"demo", text!("demos/", file).as_slice()])).verbatim().detail(kind).help(help)
    };
    items.extend(menus.catalog.demos().iter().map(demo));
    if menus.catalog.demos().is_empty() {
        items.push(Item::note("There are no demos yet."));
    }
    Page::sheet("Demos", items)
}

pub(super) fn mods(menus: &Context) -> Page {
    let current = current_folder(menus);
    let game = |(folder, title): (BString, BString)| {
        let help = text!("Restarts with the game in the folder ", folder, ", which keeps settings of its own.");
        let item = Item::button(title, Action::run([b"game_restart", folder.as_slice()]));
        item.marked(folder.eq_ignore_ascii_case(&current)).detail(folder).help(help)
    };
    let how = format!("Put its folder beside {BASE_GAME}, in the home folder or in the game's data.");
    Page::sheet("Mods", games(menus).map(game).chain([Item::heading("Adding a mod"), Item::note(how)]))
}

/// The title of the game or mod that is running.
pub(super) fn current_game(menus: &Context) -> BString {
    let current = current_folder(menus);
    games(menus)
        .find(|(folder, _)| folder.eq_ignore_ascii_case(&current))
        .map_or(current, |(_, title)| color::strip(&title))
}

fn current_folder(menus: &Context) -> BString {
    menus.setting_or("fs_game", BASE_GAME).text
}

/// Each one's folder and title.
fn games(menus: &Context) -> impl Iterator<Item = (BString, BString)> {
    let mods = menus.catalog.mods().iter().map(|found| (found.folder.clone(), found.title.clone()));
    let base = if menus.host.cvar(super::NOTICE_CVAR).is_empty() { BASE_TITLE } else { "Built-in arenas" };
    [(BASE_GAME.into(), base.into())].into_iter().chain(mods)
}
