//! What keys do.

use std::collections::BTreeMap;

use temblor_abi::Key;
use temblor_text::{BStr, text};

use crate::command::Stored;
use crate::{Console, Lane, Origin, script};

/// The command of each bound key.
#[derive(Debug, Default)]
pub struct Bindings {
    pub(crate) bound: BTreeMap<Key, Stored>,
    /// The `-` commands that each held key owes, fixed when it went down, so that rebinding it leaves nothing stuck.
    releases: BTreeMap<Key, Stored>,
    pub(crate) changed: bool,
}

impl Bindings {
    /// A key's command; empty if it has none.
    pub fn get(&self, key: Key) -> &BStr {
        self.bound.get(&key).map(|binding| binding.text.as_ref()).unwrap_or_default()
    }

    /// Binds a key. An empty command unbinds it.
    pub fn set(&mut self, key: Key, command: &[u8], origin: Origin) {
        self.changed = true;
        match command {
            [] => self.bound.remove(&key),
            _ => self.bound.insert(key, Stored { text: command.into(), origin }),
        };
    }

    /// Every bound key with its command, lowest key first.
    pub fn iter(&self) -> impl Iterator<Item = (Key, &BStr)> {
        self.bound.iter().map(|(&key, binding)| (key, binding.text.as_ref()))
    }
}

impl Console {
    /// Queues a key's binding. A `+command` in it gets the key's code and `now` as two more words.
    pub fn press(&mut self, key: Key, now: i32) {
        let Some(Stored { text, origin }) = self.bindings.bound.get(&key).cloned() else { return };
        let mut release = Stored { origin, ..Stored::default() };
        for (_, command) in script::commands(&text) {
            if let Some(name) = command.strip_prefix(b"+") {
                self.append(Lane::Key(key), origin, text!(command, " ", key.code(), " ", now));
                release.text.extend_from_slice(&text!("-", name, "\n"));
            } else {
                self.append(Lane::Key(key), origin, command);
            }
        }
        self.bindings.releases.insert(key, release);
    }

    /// Queues the `-command` of each `+command` that pressing the key ran.
    pub fn release(&mut self, key: Key, now: i32) {
        let Stored { text, origin } = self.bindings.releases.remove(&key).unwrap_or_default();
        for (_, command) in script::commands(&text) {
            self.append(Lane::Key(key), origin, text!(command, " ", key.code(), " ", now));
        }
    }
}
