//! Keys, gamepad buttons and the mouse.

mod binding;
mod editor;
mod intent;
mod navigate;
mod pointer;

use temblor_module::abi::Key;
use temblor_module::text::BString;

use crate::paint::Cue;
use crate::{Device, Mod, Setting, Ui};
pub(crate) use binding::key_label;
pub(crate) use editor::Editor;
pub(crate) use intent::{Hint, Intent};

#[derive(Default)]
pub(crate) struct Input {
    pub task: Task,
    /// The one that was used last, which the hints are for.
    pub device: Device,

    /// A line for the footer, and when it was first shown.
    pub notice: Option<(BString, i32)>,
    /// In canvas units, once the mouse has moved.
    cursor: Option<[f32; 2]>,
    /// Whether the mouse was used last.
    is_pointing: bool,
    /// The key that is down, whose further presses are repeats.
    held: Option<Key>,
    /// The text that the last key types was meant for nobody, as when Space began an edit.
    text_is_spent: bool,
}

/// What the player is in the middle of.
#[derive(Default)]
pub(crate) enum Task {
    #[default]
    Browsing,
    Typing(Setting, Editor),
    /// The next key is for the focused binding.
    Binding,
    DraggingSlider,
    DraggingScrollBar,
}

impl Input {
    pub(crate) fn shown_cursor(&self) -> Option<[f32; 2]> {
        self.cursor.filter(|_| self.is_pointing)
    }
}

impl<M: Mod> Ui<M> {
    pub(crate) fn press(&mut self, key: Key) {
        let Some(view) = self.view() else { return };
        let is_repeat = self.input.held.replace(key) == Some(key);
        // A gamepad's Start arrives as Escape.
        if key != Key::ESCAPE {
            self.input.device = Device::of(key);
            self.input.is_pointing = (Key::MOUSE1..=Key::MWHEELUP).contains(&key);
        }
        let intent = Intent::of(key, self.context.host.key_is_down(Key::SHIFT));
        let was_typing = matches!(self.input.task, Task::Typing(..));
        let edited = match &mut self.input.task {
            Task::Typing(_, editor) => editor.press(key),
            _ => false,
        };
        self.input.text_is_spent = !was_typing && (intent.is_some() || !matches!(self.input.task, Task::Browsing));
        match (&self.input.task, intent) {
            _ if edited => {}
            (Task::Binding, _) if is_repeat => {}
            (Task::Binding, _) if key == Key::MOUSE1 && self.hint_under_cursor(&view).is_some() => self.click(&view),
            (Task::Binding, _) => self.bind(&view, key),
            (_, Some(intent)) if is_repeat && !intent.repeats() => {}
            (Task::Typing(..), _) if key == Key::SPACE => {}
            (_, Some(intent)) => self.obey(&view, intent),
            (_, None) if key == Key::MOUSE1 => self.click(&view),
            _ => {}
        }
        if let Some(view) = self.view() {
            self.set_paused(view.page.pauses && self.context.is_in_game());
        }
    }

    pub(crate) fn release(&mut self, key: Key) {
        self.input.held.take_if(|held| *held == key);
        if key == Key::MOUSE1 && matches!(self.input.task, Task::DraggingSlider | Task::DraggingScrollBar) {
            self.input.task = Task::Browsing;
        }
    }

    pub(crate) fn type_character(&mut self, character: u8) {
        match &mut self.input.task {
            _ if self.input.text_is_spent => {}
            Task::Typing(_, editor) => editor.insert(character),
            _ => self.seek(character),
        }
    }

    /// Ends an edit, and keeps its text unless that is blank and may not be.
    fn finish_typing(&mut self) {
        if let Task::Typing(setting, editor) = std::mem::take(&mut self.input.task)
            && (setting.may_be_blank || !editor.text.trim_ascii().is_empty())
        {
            setting.store(&self.context.host, editor.text.trim_ascii());
            self.media.play(Cue::Chosen);
        }
    }
}
