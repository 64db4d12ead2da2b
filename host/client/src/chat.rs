//! The line in which a message to other players is typed.

use temblor_abi::{ClientId, Key};
use temblor_console::Prompt;
use temblor_text::command::quoted;
use temblor_text::{BString, text};

use crate::font::Pen;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Audience {
    #[default]
    All,
    Team,
    One(ClientId),
}

#[derive(Default)]
pub(crate) struct Chat {
    audience: Audience,
    prompt: Prompt,
}

impl Chat {
    pub(crate) fn to(audience: Audience) -> Self {
        Self { audience, prompt: Prompt::default() }
    }

    /// Gives the console line that sends the message, once it is finished. An empty message gives an empty line.
    pub(crate) fn press(&mut self, key: Key, typed: &[u8], control: bool) -> Option<BString> {
        if !matches!(key, Key::ENTER | Key::KP_ENTER) {
            self.prompt.press(key, typed, control);
            return None;
        }
        let command = match self.audience {
            Audience::All => text!("say"),
            Audience::Team => text!("say_team"),
            Audience::One(client) => text!("tell ", client.number()),
        };
        let message = self.prompt.submit();
        Some(if message.is_empty() { message } else { text!("cmd ", command, " ", quoted(message)) })
    }

    pub(crate) fn draw(&self, pen: &mut Pen<'_>, row: f32, now: i32) {
        let label = match self.audience {
            Audience::All => "say: ",
            Audience::Team => "team: ",
            Audience::One(_) => "tell: ",
        };
        pen.prompt(row, label, &self.prompt, now);
    }
}
