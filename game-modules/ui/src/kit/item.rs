//! The lines and tiles of a page.

use temblor_module::abi::Key;
use temblor_module::text::BString;

use crate::{Action, Scale, Setting};

/// One line or tile of a page.
#[derive(Clone)]
pub struct Item {
    /// What it says. A mod finds a stock item by this.
    pub label: BString,
    pub(crate) detail: BString,
    pub(crate) help: BString,
    pub(crate) picture: BString,
    pub(crate) is_marked: bool,
    pub(crate) is_enabled: bool,
    /// The label is a file's name, in which `^1` is no colour.
    pub(crate) is_verbatim: bool,
    pub(crate) widget: Widget,
}

#[derive(Clone)]
pub(crate) enum Widget {
    Heading,
    Note,
    Button(Action),
    Primary(Action),
    Tile(Action),
    Switch { is_on: bool, flip: Action },
    Choice { value: BString, picks: Vec<Pick>, browse: Option<Action> },
    Slider(Setting, Scale),
    Field { setting: Setting, max_length: usize },
    Binding { command: BString, device: Device, keys: Vec<Key> },
}

/// One of the things that a choice offers.
#[derive(Clone)]
pub struct Pick {
    /// The choice shows this pick while it has this value.
    pub value: BString,
    /// What it says.
    pub label: BString,
    /// What picking it does.
    pub action: Action,
}

/// What the player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The keyboard and the mouse.
    #[default]
    Keyboard,
    /// A gamepad.
    Gamepad,
}

impl Device {
    /// The one that has this key.
    pub fn of(key: Key) -> Self {
        if (Key::PAD0_A..=Key::PAD0_TOUCHPAD).contains(&key) { Self::Gamepad } else { Self::Keyboard }
    }
}

impl Item {
    pub(crate) fn new(label: impl Into<BString>, widget: Widget) -> Self {
        let [detail, help, picture] = <_>::default();
        Self {
            label: label.into(),
            detail,
            help,
            picture,
            is_marked: false,
            is_enabled: true,
            is_verbatim: false,
            widget,
        }
    }

    /// The title of the items below it.
    pub fn heading(label: impl Into<BString>) -> Self {
        Self::new(label, Widget::Heading)
    }

    /// Text to read, on as many lines as it needs.
    pub fn note(text: impl Into<BString>) -> Self {
        Self::new(text, Widget::Note)
    }

    /// Does something when chosen.
    pub fn button(label: impl Into<BString>, action: Action) -> Self {
        Self::new(label, Widget::Button(action))
    }

    /// The button that a page is there for.
    pub fn primary(label: impl Into<BString>, action: Action) -> Self {
        Self::new(label, Widget::Primary(action))
    }

    /// A button that is mostly its [`Item::picture`]. Tiles that follow each other form a grid.
    pub fn tile(label: impl Into<BString>, action: Action) -> Self {
        Self::new(label, Widget::Tile(action))
    }

    /// A setting that is 0 or 1.
    pub fn toggle(label: impl Into<BString>, setting: Setting) -> Self {
        let is_on = setting.int() != 0;
        Self::switch(label, is_on, setting.set_to(if is_on { "0" } else { "1" }))
    }

    /// Anything else that is on or off.
    pub fn switch(label: impl Into<BString>, is_on: bool, flip: Action) -> Self {
        Self::new(label, Widget::Switch { is_on, flip })
    }

    /// A setting with a few values, each given with its label. Any other value shows as it is.
    pub fn choice<Value: Into<BString>, Label: Into<BString>>(
        label: impl Into<BString>,
        setting: Setting,
        values: impl IntoIterator<Item = (Value, Label)>,
    ) -> Self {
        let picks = values.into_iter().map(|(value, label)| {
            let value = value.into();
            Pick { action: setting.set_to(value.clone()), label: label.into(), value }
        });
        Self::picker(label, setting.text.clone(), picks)
    }

    /// A choice whose picks do more than change one setting.
    pub fn picker(label: impl Into<BString>, value: impl Into<BString>, picks: impl IntoIterator<Item = Pick>) -> Self {
        Self::new(label, Widget::Choice { value: value.into(), picks: picks.into_iter().collect(), browse: None })
    }

    /// A setting with a range.
    pub fn slider(label: impl Into<BString>, setting: Setting, scale: Scale) -> Self {
        Self::new(label, Widget::Slider(setting, scale))
    }

    /// A setting that is typed. It takes no `"`, `;` or `\`, which info strings cannot hold.
    pub fn field(label: impl Into<BString>, setting: Setting, max_length: usize) -> Self {
        Self::new(label, Widget::Field { setting, max_length })
    }

    /// With a sentence that shows beside the list while this has the focus.
    pub fn help(self, help: impl Into<BString>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// With a few more words at a button's right end, or under a tile's label.
    pub fn detail(self, detail: impl Into<BString>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// With the image that has this path, less its extension.
    pub fn picture(self, path: impl Into<BString>) -> Self {
        Self { picture: path.into(), ..self }
    }

    /// Marked as the current one of its kind, or not. A gallery or a dialog opens with the focus on it.
    pub fn marked(self, is_marked: bool) -> Self {
        Self { is_marked, ..self }
    }

    /// Dimmed and passed over, unless `is_enabled`.
    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// With colour codes in its label shown instead of obeyed.
    pub fn verbatim(self) -> Self {
        Self { is_verbatim: true, ..self }
    }

    /// For a choice: choosing it does this instead of listing the picks.
    pub fn browsed_by(mut self, action: Action) -> Self {
        if let Widget::Choice { browse, .. } = &mut self.widget {
            *browse = Some(action);
        }
        self
    }

    /// The keys of a binding.
    pub fn keys(&self) -> &[Key] {
        if let Widget::Binding { keys, .. } = &self.widget { keys } else { &[] }
    }

    pub(crate) fn takes_focus(&self) -> bool {
        self.is_enabled && !matches!(self.widget, Widget::Heading | Widget::Note)
    }

    /// What left (-1) or right (1) does.
    pub(crate) fn stepped(&self, direction: isize) -> Option<Action> {
        match &self.widget {
            Widget::Switch { flip, .. } => Some(flip.clone()),
            Widget::Slider(setting, scale) => {
                Some(setting.set_to(scale.stepped(setting.float(), direction).to_string()))
            }
            Widget::Choice { value, picks, .. } => {
                let next = Pick::place(picks, value).map_or(0, |place| place as isize + direction);
                Some(picks[next.checked_rem_euclid(picks.len() as isize)? as usize].action.clone())
            }
            _ => None,
        }
    }
}

impl Pick {
    pub(crate) fn place(picks: &[Self], value: &[u8]) -> Option<usize> {
        picks.iter().position(|pick| pick.value.eq_ignore_ascii_case(value))
    }
}
