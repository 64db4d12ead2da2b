//! The stock pages.

mod controls;
pub(crate) mod cvars;
mod diagrams;
mod front;
mod in_game;
mod library;
mod multiplayer;
mod options;
mod player;
mod quick_match;
mod roster;
mod video;
mod votes;

use crate::{Item, Page, PageId};

/// The first page, with no game running.
pub const MAIN: PageId = PageId::new("Main", front::main);
/// Why the last game ended or did not start.
pub const ERROR: PageId = PageId::new("Error", front::error);
/// Where game data was looked for, and how to get it.
pub const MORE_ARENAS: PageId = PageId::new("More arenas", front::more_arenas);
/// Setting up a match.
pub const QUICK_MATCH: PageId = PageId::new("Play", quick_match::quick_match);
/// The maps of the chosen mode.
pub const MAPS: PageId = PageId::new("Maps", quick_match::maps);
/// The servers on the LAN.
pub const LAN: PageId = PageId::new("LAN", multiplayer::lan);
/// Those that the masters list.
pub const INTERNET: PageId = PageId::new("Internet", multiplayer::internet);
/// Those that the player keeps.
pub const FAVORITES: PageId = PageId::new("Favourites", multiplayer::favorites);
/// Setting up a match that others can join.
pub const HOST: PageId = PageId::new("Host", quick_match::host);
/// One server and its players.
pub const SERVER: PageId = PageId::new("Server", multiplayer::server);
/// The demos.
pub const DEMOS: PageId = PageId::new("Demos", library::demos);
/// The mods.
pub const MODS: PageId = PageId::new("Mods", library::mods);

/// The player's name and model.
pub const PLAYER: PageId = PageId::new("Player", player::player);
/// The mouse and the keys.
pub const CONTROLS: PageId = PageId::new("Controls", controls::controls);
/// The gamepad's sticks and buttons.
pub const GAMEPAD: PageId = PageId::new("Gamepad", controls::gamepad);
/// The renderer, the window and the picture.
pub const VIDEO: PageId = PageId::new("Video", video::video);
/// Loudness.
pub const SOUND: PageId = PageId::new("Sound", options::sound);
/// The crosshair, and what else is drawn over the game.
pub const HUD: PageId = PageId::new("HUD", options::hud);
/// The view and the effects.
pub const GAME: PageId = PageId::new("Game", options::game);

/// The first page over a match or a demo.
pub const IN_GAME: PageId = PageId::new("In game", in_game::in_game);
/// Pausing a demo, and jumping about in it.
pub const PLAYBACK: PageId = PageId::new("Playback", in_game::playback);
/// Joining a team, or watching.
pub const TEAM: PageId = PageId::new("Team", in_game::team);
/// Adding and removing bots.
pub const BOTS: PageId = PageId::new("Bots", in_game::bots);
/// Calling a vote, and answering one.
pub const VOTE: PageId = PageId::new("Vote", votes::vote);

/// Empty unless there is nothing but the built-in pack.
const NOTICE_CVAR: &str = "fs_notice";
pub(crate) const ERROR_CVAR: &str = "com_errorMessage";
/// What the command `menu` opens.
pub(crate) const ANYWHERE: &[PageId] = &[
    QUICK_MATCH,
    MAPS,
    LAN,
    INTERNET,
    FAVORITES,
    HOST,
    DEMOS,
    MODS,
    PLAYER,
    CONTROLS,
    GAMEPAD,
    VIDEO,
    SOUND,
    HUD,
    GAME,
];
pub(crate) const DURING_PLAY: &[PageId] = &[TEAM, BOTS, VOTE];

/// A tab of the settings. A mod adds one by changing [`Page::tabs`] wherever it is not empty.
pub fn settings(items: impl IntoIterator<Item = Item>) -> Page {
    Page { tabs: vec![PLAYER, CONTROLS, GAMEPAD, VIDEO, SOUND, HUD, GAME], ..Page::sheet("Settings", items) }
}

/// A limit as it is shown, where 0 is none.
fn limit(value: f32) -> String {
    if value > 0.0 { value.to_string() } else { "None".into() }
}
