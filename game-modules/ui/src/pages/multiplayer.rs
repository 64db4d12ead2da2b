//! Finding a server, and joining it.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;
use temblor_module::abi::ServerList;
use temblor_module::text::{BString, number, text};

use super::{FAVORITES, HOST, INTERNET, LAN, SERVER};
use crate::catalog::{Listed, mode_name};
use crate::{Action, Brush, Context, Item, Page};

const OPENARENAS_MASTER: &str = "dpmaster.deathmask.net";

/// A tab of the multiplayer pages.
pub(super) fn tab(items: impl IntoIterator<Item = Item>) -> Page {
    Page { tabs: vec![LAN, INTERNET, FAVORITES, HOST], ..Page::sheet("Multiplayer", items) }
}

pub(super) fn lan(menus: &Context) -> Page {
    browser(menus, ServerList::Local, Vec::new(), "No server on this network has answered.")
}

pub(super) fn internet(menus: &Context) -> Page {
    let master = menus.setting("sv_master1").optional();
    let field = Item::field("Master", master.clone(), 63).help("The server that keeps the list of public servers.");
    if menus.catalog.servers.has_master() {
        return browser(menus, ServerList::Internet, vec![field], "The master lists no server that answers.");
    }
    let ask = Action::call(|menus| menus.catalog.servers.refresh(ServerList::Internet));
    let help = format!("Asks {OPENARENAS_MASTER} for its list, and then each server on it.");
    let usual = Item::primary("Use OpenArena's master", master.set_to(OPENARENAS_MASTER).then(ask)).help(help);
    tab([usual, field, Item::note("Temblor asks nobody on the internet until you choose a master.")])
}

pub(super) fn favorites(menus: &Context) -> Page {
    let address = menus.setting("ui_address").optional();
    let items = vec![
        Item::field("Address", address.clone(), 63).help("A server's HOST or HOST:PORT."),
        Item::button("Go to this address", open(menus, &address.text))
            .enabled(!address.text.is_empty())
            .help("Shows who is playing there. You can then join, or keep it in this list."),
    ];
    browser(menus, ServerList::Favorites, items, "You keep no server yet.")
}

fn open(menus: &Context, address: &[u8]) -> Action {
    menus.setting("ui_server").set_to(address).then(Action::Open(SERVER))
}

fn browser(menus: &Context, list: ServerList, mut items: Vec<Item>, if_empty: &str) -> Page {
    let (servers, is_busy) = menus.catalog.servers.list(list);
    let refresh = Item::button("Refresh", Action::call(move |menus| menus.catalog.servers.refresh(list)));
    items.insert(0, refresh.detail(if is_busy { "Searching" } else { "" }).help("Asks every server again."));
    items.push(Item::heading(format!("Servers: {}", servers.len())));
    items.extend((servers.is_empty() && !is_busy).then(|| Item::note(if_empty)));
    let line = |server: &Listed| {
        let detail = match server.ping() {
            Some(ping) => text!(
                server.get("mapname"),
                "   ",
                server.humans(),
                "/",
                server.number("sv_maxclients"),
                "   ",
                ping,
                " ms"
            ),
            None => text!(if server.is_silent() { "No answer" } else { "Asking" }),
        };
        Item::button(server.title(), open(menus, server.address())).detail(detail).help(server.address())
    };
    items.extend(servers.iter().map(line));
    tab(items).illustrated(move |brush, room| {
        let focused = servers.iter().find(|server| brush.focused.is_some_and(|item| item.help == server.address()));
        focused.filter(|server| server.ping().is_some()).map_or(0.0, |server| {
            let bots = server.number("clients") - server.humans();
            let facts = [
                text!(server.humans(), " playing, with ", bots, if bots == 1 { " bot" } else { " bots" }),
                notes(server.get("game"), server.number("g_needpass") != 0),
            ];
            paint_card(brush, room, server.get("mapname"), mode_name(server.get("gametype")), &facts)
        })
    })
}

/// The one that `ui_server` names.
pub(super) fn server(menus: &Context) -> Page {
    let address = menus.host.cvar("ui_server");
    let (status, is_kept) = (menus.catalog.servers.status(&address), menus.catalog.servers.is_favorite(&address));
    let has_answered = status.is_some();
    let (info, mut players) = status.map(|status| (status.info, status.players)).unwrap_or_default();
    let title = BString::from(
        Some(info.get("sv_hostname")).filter(|name| !name.is_empty()).map_or(address.as_slice(), |name| name),
    );
    let (name, kept) = (title.clone(), address.clone());
    let flip = Action::call(move |menus| match is_kept {
        true => menus.host.remove_favorite(&kept),
        false => drop(menus.host.add_favorite(&name, &kept)),
    });
    let mut items = vec![
        Item::primary("Join", Action::run([b"connect", address.as_slice()])).help(address),
        Item::field("Password", menus.setting("password").optional(), 63)
            .help("For a private server, or a private slot."),
        Item::switch("Favourite", is_kept, flip).help("Keeps it in your list."),
        Item::heading(if has_answered { format!("Players: {}", players.len()) } else { "No answer yet".into() }),
    ];
    players.sort_by_key(|player| std::cmp::Reverse(player.score));
    items.extend(players.into_iter().map(|player| {
        let ping = if player.ping == 0 { "bot".into() } else { format!("{} ms", player.ping) };
        Item::button(player.name, Action::All(Vec::new())).detail(format!("score {}   {ping}", player.score))
    }));
    Page::sheet(title, items).illustrated(move |brush, room| {
        let game = Some(info.get("gamename")).filter(|game| *game != "baseoa").unwrap_or_default();
        let facts = [text!(info.get("version")), notes(game, number::int(info.get("g_needpass")) != 0)];
        if has_answered {
            paint_card(brush, room, info.get("mapname"), mode_name(info.get("g_gametype")), &facts)
        } else {
            0.0
        }
    })
}

fn notes(game: &[u8], needs_password: bool) -> BString {
    let game = if game.is_empty() { BString::default() } else { text!("The mod ", game, ". ") };
    text!(game, if needs_password { "Needs a password." } else { "" })
}

/// The map's picture over the mode and a few lines.
fn paint_card(brush: &Brush, room: Rect, map: &[u8], mode: &str, facts: &[BString]) -> f32 {
    let (facts, left): (Vec<_>, _) = (facts.iter().filter(|fact| !fact.is_empty()).collect(), room.x + 12.0);
    let text_height = 56.0 + 17.0 * facts.len() as f32;
    let top = brush.map_card(room, &text!("levelshots/", map), map, text_height);
    let style = Style::new(12.0).flat().verbatim().elided(room.width - 24.0);
    for (row, line) in (0..4_u8).zip([mode.as_bytes()].into_iter().chain(facts.iter().map(|fact| fact.as_slice()))) {
        brush.canvas.text(left, top + 41.0 + 17.0 * f32::from(row), style.colored(palette::MUTED), line);
    }
    top - room.y + text_height
}
