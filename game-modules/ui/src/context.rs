//! What a page is made from.

use temblor_module::abi::{ConnectionState, Key};
use temblor_module::text::{BString, number};
use temblor_module::ui::Host;

use crate::catalog::Catalog;
use crate::kit::Widget;
use crate::{Device, Item, Setting};

/// What a page is made from: the engine, and lists of what the game data holds.
pub struct Context {
    /// The engine.
    pub host: Host,
    /// The maps, bots, player models, demos and mods.
    pub catalog: Catalog,
}

impl Context {
    /// A cvar of the engine's, or one that the ui has registered.
    pub fn setting(&self, cvar: &'static str) -> Setting {
        self.setting_or(cvar, "")
    }

    /// A cvar of the game's or cgame's, which does not exist before the first match and then has the value `default`.
    pub fn setting_or(&self, cvar: &'static str, default: &'static str) -> Setting {
        let text = self.host.cvar(cvar);
        Setting { cvar, default, may_be_blank: false, text: if text.is_empty() { default.into() } else { text } }
    }

    /// An item for each pair of a label and a command, which shows and changes that command's keys on `device`.
    pub fn bindings(&self, device: Device, commands: &[(&str, &str)]) -> Vec<Item> {
        let keys = Key::all().filter(|&key| Device::of(key) == device);
        let bound: Vec<(Key, BString)> = keys.map(|key| (key, self.host.binding(key))).collect();
        let item = |&(label, command): &(&str, &str)| {
            let runs_it = bound.iter().filter(|(_, binding)| binding.eq_ignore_ascii_case(command.as_bytes()));
            let keys = runs_it.map(|&(key, _)| key).collect();
            Item::new(label, Widget::Binding { command: command.into(), device, keys })
        };
        commands.iter().map(item).collect()
    }

    /// Whether a match or a demo is on the screen.
    pub fn is_in_game(&self) -> bool {
        self.host.client_state().state == ConnectionState::ACTIVE
    }

    /// Whether this program is the match's server.
    pub fn is_hosting(&self) -> bool {
        number::int(self.host.cvar("sv_running")) != 0
    }
}
