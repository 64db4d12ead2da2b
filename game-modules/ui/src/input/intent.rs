//! What a key means in a menu, and the hints that say so.

use temblor_canvas::Style;
use temblor_module::Rect;
use temblor_module::abi::Key;

use super::{Task, key_label};
use crate::kit::Widget;
use crate::paint::keycap_width;
use crate::stack::View;
use crate::{Device, Mod, Ui};

/// A direction is -1 for up, left or the one before, and otherwise 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Vertical(isize),
    Horizontal(isize),
    Page(isize),
    End(isize),
    Tab(isize),
    Scroll(isize),
    Accept,
    Back,
    Clear,
}

#[rustfmt::skip]
const MEANINGS: &[(Intent, &[Key])] = &[
    (Intent::Vertical(-1), &[Key::UPARROW, Key::KP_UPARROW, Key::PAD0_DPAD_UP, Key::PAD0_LEFTSTICK_UP]),
    (Intent::Vertical(1), &[Key::DOWNARROW, Key::KP_DOWNARROW, Key::PAD0_DPAD_DOWN, Key::PAD0_LEFTSTICK_DOWN]),
    (Intent::Horizontal(-1), &[Key::LEFTARROW, Key::KP_LEFTARROW, Key::PAD0_DPAD_LEFT, Key::PAD0_LEFTSTICK_LEFT]),
    (Intent::Horizontal(1), &[Key::RIGHTARROW, Key::KP_RIGHTARROW, Key::PAD0_DPAD_RIGHT, Key::PAD0_LEFTSTICK_RIGHT]),
    (Intent::Page(-1), &[Key::PGUP, Key::PAD0_LEFTTRIGGER]),
    (Intent::Page(1), &[Key::PGDN, Key::PAD0_RIGHTTRIGGER]),
    (Intent::End(-1), &[Key::HOME]),
    (Intent::End(1), &[Key::END]),
    (Intent::Tab(-1), &[Key::PAD0_LEFTSHOULDER]),
    (Intent::Tab(1), &[Key::TAB, Key::PAD0_RIGHTSHOULDER]),
    (Intent::Scroll(-1), &[Key::MWHEELUP]),
    (Intent::Scroll(1), &[Key::MWHEELDOWN]),
    (Intent::Accept, &[Key::ENTER, Key::KP_ENTER, Key::SPACE, Key::PAD0_A]),
    (Intent::Back, &[Key::ESCAPE, Key::MOUSE2, Key::PAD0_B]),
    (Intent::Clear, &[Key::DEL, Key::BACKSPACE, Key::PAD0_X]),
];

impl Intent {
    pub(crate) fn of(key: Key, shift: bool) -> Option<Self> {
        let meaning = MEANINGS.iter().find(|(_, keys)| keys.contains(&key)).map(|&(intent, _)| intent);
        if key == Key::TAB && shift { Some(Self::Tab(-1)) } else { meaning }
    }

    /// Whether holding the key does it again. A held Enter must not run through page after page.
    pub(crate) fn repeats(self) -> bool {
        !matches!(self, Self::Accept | Self::Back | Self::Tab(_))
    }

    fn key_on(self, device: Device) -> Option<Key> {
        let (_, keys) = MEANINGS.iter().find(|&&(intent, _)| intent == self)?;
        keys.iter().copied().find(|&key| Device::of(key) == device)
    }
}

/// A key and what it does now. A click on it does the same.
pub(crate) struct Hint {
    pub intent: Intent,
    pub key: String,
    pub label: &'static str,
    pub place: Rect,
}

impl Hint {
    pub(crate) const STYLE: Style = Style::new(13.0).flat();
}

impl<M: Mod> Ui<M> {
    pub(crate) fn hints(&self, view: &View) -> Vec<Hint> {
        let (widget, device) = (view.focused().map(|item| &item.widget), self.input.device);
        let mut offered = match (&self.input.task, widget) {
            (Task::Typing(..), _) if device == Device::Gamepad => {
                vec![(Intent::Accept, "Done"), (Intent::Vertical(-1), "Next letter"), (Intent::Clear, "Delete")]
            }
            (Task::Typing(..), _) => vec![(Intent::Accept, "Done")],
            (Task::Binding, _) | (_, None) => vec![],
            (_, Some(Widget::Binding { .. })) => vec![(Intent::Accept, "Add"), (Intent::Clear, "Clear")],
            (_, Some(Widget::Slider(..))) => vec![(Intent::Horizontal(-1), "Less"), (Intent::Horizontal(1), "More")],
            (_, Some(Widget::Switch { .. } | Widget::Choice { .. } | Widget::Field { .. })) => {
                vec![(Intent::Accept, "Change")]
            }
            _ => vec![(Intent::Accept, "Select")],
        };
        if matches!(self.input.task, Task::Typing(..) | Task::Binding) {
            offered.insert(0, (Intent::Back, "Cancel"));
        } else {
            // Back stays in one place, for the mouse.
            offered.splice(..0, (self.stack.len() > 1 || self.context.is_in_game()).then_some((Intent::Back, "Back")));
            offered.extend((view.page.tabs.len() > 1).then_some((Intent::Tab(1), "Next tab")));
        }
        let mut place = Rect { width: 0.0, ..view.layout.footer };
        let hint = |(intent, label): (Intent, &'static str)| {
            // B may be the very button that is wanted.
            let cancels_with_start = matches!(self.input.task, Task::Binding) && device == Device::Gamepad;
            let key = key_label(if cancels_with_start { Key::PAD0_START } else { intent.key_on(device)? });
            let width = keycap_width(&key) + Hint::STYLE.width(label) + 28.0;
            place = Rect { x: place.x + place.width, width, ..place };
            Some(Hint { intent, key, label, place })
        };
        offered.into_iter().filter_map(hint).collect()
    }
}
