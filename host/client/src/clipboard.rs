//! Pasting. The window reads the clipboard only when the player asks for that, so no module can look at it unasked.

use temblor_abi::syscall::Desktop;
use temblor_abi::{Key, KeyCatcher};
use temblor_vm::{Call, Fault};

use crate::Client;
use crate::state::State;

const MAX_LENGTH: usize = 1024;

impl Client {
    /// Whether a press of this key now would paste.
    pub fn is_pasting(&self, key: Key) -> bool {
        let keyboard = &self.state().keyboard;
        let chords = [(Key::CTRL, Key::ascii(b'v')), (Key::SHIFT, Key::INS)];
        keyboard.catcher.intersects(KeyCatcher::CONSOLE | KeyCatcher::UI | KeyCatcher::MESSAGE)
            && chords.iter().any(|(modifier, own)| *own == key && keyboard.down.contains(modifier))
    }

    /// The clipboard's text, for the next press. Only its first line is taken.
    pub fn offer_clipboard(&self, text: &str) {
        let line = text.lines().next().unwrap_or_default().chars().filter(|character| !character.is_control());
        self.state().keyboard.clipboard =
            line.filter_map(|character| character.try_into().ok()).take(MAX_LENGTH).collect();
    }
}

impl State {
    pub(crate) fn desktop(&mut self, which: Desktop, call: &mut Call<'_>) -> Result<i32, Fault> {
        match which {
            Desktop::GetClipboard => call.answer_text(&self.keyboard.clipboard)?,
            Desktop::GetCdKey => call.answer_text("")?,
            Desktop::VerifyCdKey => return Ok(1),
            Desktop::SetCdKey | Desktop::SetPunkBuster => {}
        }
        Ok(0)
    }
}
