//! Entities that change a material for everyone when they fire their targets.

use serde::{Deserialize, Serialize};
use temblor_module::abi::EntityId;
use temblor_module::abi::limits::MAX_STRING;
use temblor_module::text::text;
use temblor_rules::wire::config;

use super::{Name, Names};
use crate::messages::harmless;
use crate::{Game, Keys, Mod};

/// Draws one material in place of another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Remap {
    old: Name,
    new: Name,
}

impl Remap {
    pub(super) fn from_keys(keys: &Keys, names: &mut Names) -> Option<Self> {
        Some(Self { old: names.of(keys.get("targetShaderName"))?, new: names.of(keys.get("targetShaderNewName"))? })
    }
}

impl<M: Mod> Game<M> {
    /// The new material's time starts now. If the configstring fills, the oldest remaps are left out of it.
    pub(super) fn apply_remap_of(&mut self, id: EntityId) {
        let Some(remap) = self.state.objects.get(id).and_then(|object| object.remap) else { return };
        self.state.remaps.retain(|(earlier, _)| earlier.old != remap.old);
        self.state.remaps.push((remap, self.state.now));
        let mut all = Vec::new();
        for &(Remap { old, new }, since) in self.state.remaps.iter().rev() {
            let [old, new] = [old, new].map(|name| harmless(self.state.names.text(name)));
            let entry = text!(old, "=", new, format!(":{:5.2}@", f64::from(since) / 1000.0));
            if all.len() + entry.len() < MAX_STRING {
                all.splice(..0, entry.iter().copied());
            }
        }
        self.host.set_configstring(config::REMAPS, all);
    }
}
