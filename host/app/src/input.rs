//! What the player does, as values that a journal can hold.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use temblor_abi::Key;
use temblor_client::Gamepad;
use temblor_scene::Size;

use crate::Engine;

/// An event from the window or a device. Keys go by their numbers in the module ABI. New variants go at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Input {
    /// A key goes down or repeats, and types this.
    Press(i32, String),
    /// A key goes up.
    Release(i32),
    /// The window loses the focus.
    ReleaseAll,
    /// The mouse moves right and down by these counts.
    Mouse([i32; 2]),
    /// A gamepad's sticks, triggers and the buttons that are down.
    Gamepad([[f32; 2]; 2], [f32; 2], Vec<i32>),
    /// The window has this width and height.
    Resize(u32, u32),
    /// The player asks for the full screen, or for a window.
    Fullscreen(bool),
    /// The system asks the game to end.
    Quit,
    /// The next key pastes, and the clipboard holds this.
    Clipboard(String),
}

impl From<Gamepad> for Input {
    fn from(Gamepad { sticks, triggers, buttons }: Gamepad) -> Self {
        Self::Gamepad(sticks.map(Into::into), triggers, buttons.into_iter().map(Key::code).collect())
    }
}

impl Engine {
    /// Takes an event between two frames.
    pub fn deliver(&mut self, input: Input) -> Result<()> {
        self.services.journal.note_input(&input);
        match input {
            Input::Press(key, text) => {
                self.input(|client| Key::new(key).map_or(Ok(()), |key| client.press(key, &text)))?
            }
            Input::Release(key) => self.input(|client| Key::new(key).map_or(Ok(()), |key| client.release(key)))?,
            Input::ReleaseAll => self.input(|client| client.release_all())?,
            Input::Mouse(counts) => self.input(|client| client.move_mouse(counts))?,
            Input::Gamepad(sticks, triggers, buttons) => {
                let buttons = buttons.into_iter().filter_map(Key::new).collect();
                let pad = Gamepad { sticks: sticks.map(Into::into), triggers, buttons };
                self.input(|client| client.hold_gamepad(&pad))?;
            }
            Input::Clipboard(text) => self.client.offer_clipboard(&text),
            Input::Quit => self.services.quit(),
            Input::Resize(width, height) => self.client.resize(Size::new(width, height)),
            Input::Fullscreen(is_wanted) => {
                self.services.set_cvar(self.settings.fullscreen, if is_wanted { "1" } else { "0" })
            }
        }
        Ok(())
    }
}
