//! Giving keys to commands.

use temblor_module::abi::Key;
use temblor_module::text::text;

use super::Task;
use crate::kit::Widget;
use crate::paint::Cue;
use crate::stack::View;
use crate::{Device, Item, Mod, Ui};

/// One more key than this replaces them all.
const MAX_KEYS: usize = 2;

/// Those whose names in `bind` are not how a player knows them.
#[rustfmt::skip]
const LABELS: &[(Key, &str)] = &[
    (Key::ESCAPE, "Esc"), (Key::SEMICOLON, ";"), (Key::CAPSLOCK, "Caps Lock"), (Key::PGUP, "Page Up"),
    (Key::PGDN, "Page Down"), (Key::MWHEELUP, "Wheel up"), (Key::MWHEELDOWN, "Wheel down"),
    (Key::PAD0_LEFTSHOULDER, "LB"), (Key::PAD0_RIGHTSHOULDER, "RB"), (Key::PAD0_LEFTTRIGGER, "LT"),
    (Key::PAD0_RIGHTTRIGGER, "RT"),
];
#[rustfmt::skip]
const WORDS: &[(&str, &str)] = &[
    ("PAD0_", ""), ("ARROW", ""), ("MOUSE", "Mouse "), ("KP_", "Keypad "), ("DPAD", "D-pad"), ("LEFTSTICK", "Left stick"),
    ("RIGHTSTICK", "Right stick"), ("_", " "),
];

/// What a player calls a key.
pub(crate) fn key_label(key: Key) -> String {
    if let Some(&(_, label)) = LABELS.iter().find(|(known, _)| *known == key) {
        return label.into();
    }
    let mut name = key.to_string();
    if name.len() > 1 {
        name = WORDS.iter().fold(name, |name, (from, to)| name.replace(from, to)).to_lowercase();
    }
    name[..1].to_uppercase() + &name[1..]
}

impl<M: Mod> Ui<M> {
    /// Takes the key that the focused binding was waiting for. Escape, or a key of the other device, gives up.
    pub(super) fn bind(&mut self, view: &View, key: Key) {
        self.input.task = Task::Browsing;
        let Some(Widget::Binding { command, device, keys }) = view.focused().map(|item| &item.widget) else { return };
        if key == Key::ESCAPE || Device::of(key) != *device || keys.contains(&key) {
            return self.media.play(Cue::Left);
        } else if keys.len() >= MAX_KEYS {
            self.unbind(view);
        }
        let host = self.context.host;
        let had_it = view.page.items.iter().find(|item| item.keys().contains(&key));
        let before = had_it.map_or_else(|| host.binding(key), |item| item.label.clone());
        if !before.is_empty() {
            self.input.notice = Some((text!(key_label(key), " is taken from: ", before), host.milliseconds()));
        }
        host.bind(key, command);
        self.media.play(Cue::Chosen);
    }

    pub(super) fn unbind(&mut self, view: &View) {
        view.focused().into_iter().flat_map(Item::keys).for_each(|&key| self.context.host.bind(key, ""));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_has_a_label_of_its_own_on_its_device() {
        let keys = [Key::ascii(b'w'), Key::ascii(b'_'), Key::MOUSE1, Key::KP_UPARROW, Key::PAD0_A, Key::PAD0_DPAD_UP];
        assert_eq!(keys.map(key_label), ["W", "_", "Mouse 1", "Keypad up", "A", "D-pad up"]);
        let labels: std::collections::HashSet<_> =
            Key::all().map(|key| (key_label(key), Device::of(key) == Device::Gamepad)).collect();
        assert_eq!(labels.len(), Key::COUNT);
    }
}
