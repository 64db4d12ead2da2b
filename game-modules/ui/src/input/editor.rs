//! A line of text that is being typed, or dialled in with a gamepad.

use temblor_canvas::single_bytes;
use temblor_module::abi::Key;
use temblor_module::text::Info;

use super::Intent;
use crate::Device;

/// What up and down on a gamepad go through.
const DIAL: &[u8] = b" abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789^-_.!";

pub(crate) struct Editor {
    /// A byte for each character.
    pub text: Vec<u8>,
    /// How many of them are before the caret.
    pub caret: usize,
    max_length: usize,
}

impl Editor {
    pub(crate) fn new(text: &[u8], max_length: usize) -> Self {
        let text = single_bytes(text).into_owned();
        Self { caret: text.len(), text, max_length }
    }

    pub(crate) fn insert(&mut self, character: u8) {
        if self.text.len() < self.max_length && !character.is_ascii_control() && Info::check(&[character]).is_ok() {
            self.text.insert(self.caret, character);
            self.caret += 1;
        }
    }

    /// Says whether the key is one that edits.
    pub(crate) fn press(&mut self, key: Key) -> bool {
        let (length, on_gamepad) = (self.text.len(), Device::of(key) == Device::Gamepad);
        match Intent::of(key, false) {
            Some(Intent::Clear) if key == Key::DEL => drop(self.text.drain(self.caret..length.min(self.caret + 1))),
            Some(Intent::Clear) => {
                self.text.drain(self.caret.saturating_sub(1)..self.caret);
                self.caret = self.caret.saturating_sub(1);
            }
            Some(Intent::Horizontal(1)) if on_gamepad && self.caret == length => self.insert(DIAL[1]),
            Some(Intent::Horizontal(direction)) => self.caret = self.caret.saturating_add_signed(direction).min(length),
            Some(Intent::End(direction)) => self.caret = if direction < 0 { 0 } else { length },
            Some(Intent::Vertical(direction)) if on_gamepad => self.dial(-direction),
            _ => return false,
        }
        true
    }

    /// Turns the character before the caret.
    fn dial(&mut self, direction: isize) {
        let Some(character) = self.text[..self.caret].last_mut() else { return self.insert(DIAL[1]) };
        let place = DIAL.iter().position(|known| known == character).unwrap_or(0) as isize;
        *character = DIAL[(place + direction).rem_euclid(DIAL.len() as isize) as usize];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(text: &str, keys: &[Key], typed: &str) -> Vec<u8> {
        let mut editor = Editor::new(text.as_bytes(), 6);
        assert!(keys.iter().all(|&key| editor.press(key)));
        typed.bytes().for_each(|character| editor.insert(character));
        editor.text
    }

    #[test]
    fn keys_edit_whole_characters_within_the_length() {
        assert_eq!(after("Zoë", &[Key::BACKSPACE, Key::DEL], "e"), b"Zoe");
        assert_eq!(after("ab", &[Key::HOME, Key::BACKSPACE, Key::DEL], "\"x;\\\x08y12345"), b"xy123b");
    }

    #[test]
    fn a_gamepad_dials_letters() {
        let (up, right) = (Key::PAD0_DPAD_UP, Key::PAD0_DPAD_RIGHT);
        assert_eq!(after("", &[up, up, right, right, Key::PAD0_X, right, up, up], ""), b"bac");
    }
}
