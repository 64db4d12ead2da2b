//! The menus' own cvars, which remember what was chosen and change nothing in a running match.

use temblor_module::abi::CvarFlags;
use temblor_module::ui::Host;

/// Each one's name, default and help.
const CVARS: [(&str, &str, &str); 12] = [
    ("ui_gametype", "0", "The mode of a quick match, numbered as in g_gametype."),
    ("ui_map", "oa_dm1", "The map of a quick match, if it lists that mode."),
    ("ui_weapons", "0", "The weapons of a quick match: 0 the map's own, 1 instagib, 2 all rockets."),
    ("ui_opponents", "3", "How many bots a quick match starts with, up to 15."),
    ("ui_fraglimit", "20", "The fraglimit of a quick match."),
    ("ui_capturelimit", "8", "The capturelimit of a quick match."),
    ("ui_timelimit", "10", "The timelimit of a quick match."),
    ("ui_warmup", "0", "Whether a quick match waits for you to be ready."),
    ("ui_rotation", "1", "Whether a quick match goes on to the mode's other maps."),
    ("ui_address", "", "The address that was last typed among the favourites."),
    ("ui_server", "", "The server whose page the browser shows."),
    ("ui_botTeam", "auto", "The team of a bot that the menu adds: auto, red or blue."),
];

pub(crate) fn register(host: &Host) {
    for (name, default, help) in CVARS {
        host.register_cvar(name, default, CvarFlags::ARCHIVE);
        host.describe_cvar(name, help);
    }
}
