//! Cvars as the menus show them.

use temblor_module::abi::CvarFlags;
use temblor_module::text::{BString, number};
use temblor_module::ui::Host;

use crate::Action;

/// A cvar and its value in this frame, from [`Context::setting`](crate::Context::setting).
#[derive(Clone, Debug)]
pub struct Setting {
    pub(crate) cvar: &'static str,
    /// What it is registered with, if nobody has made it yet.
    pub(crate) default: &'static str,
    pub(crate) may_be_blank: bool,
    /// Its value.
    pub text: BString,
}

impl Setting {
    /// The value's leading integer.
    pub fn int(&self) -> i32 {
        number::int(&self.text)
    }

    /// The value's leading real number.
    pub fn float(&self) -> f32 {
        number::float(&self.text)
    }

    /// One whose field may be left blank.
    pub fn optional(self) -> Self {
        Self { may_be_blank: true, ..self }
    }

    /// The action that gives it another value, and saves that.
    pub fn set_to(&self, value: impl Into<BString>) -> Action {
        Action::Set(self.clone(), value.into())
    }

    pub(crate) fn store(&self, host: &Host, value: &[u8]) {
        // Such a one is empty in the normal course of things, and a password is not to be saved.
        if host.cvar(self.cvar).is_empty() && !self.may_be_blank {
            host.register_cvar(self.cvar, self.default, CvarFlags::ARCHIVE);
        }
        host.set_cvar(self.cvar, value);
    }
}

/// The range of a slider.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    min: f32,
    max: f32,
    step: f32,
    label: fn(f32) -> String,
}

impl Scale {
    /// From nothing to all.
    pub const SHARE: Self = Self::new(0.0, 1.0, 0.05).in_percent();

    /// One press moves it by `step`.
    pub const fn new(min: f32, max: f32, step: f32) -> Self {
        Self { min, max, step, label: |value| value.to_string() }
    }

    /// With values shown another way.
    pub const fn shown_as(self, label: fn(f32) -> String) -> Self {
        Self { label, ..self }
    }

    /// With 1 shown as 100%.
    pub const fn in_percent(self) -> Self {
        self.shown_as(|share| format!("{:.0}%", share * 100.0))
    }

    pub(crate) fn label(&self, value: f32) -> String {
        (self.label)(value)
    }

    /// How far along the range a value is, from 0 to 1.
    pub(crate) fn share_of(&self, value: f32) -> f32 {
        ((value - self.min) / (self.max - self.min)).clamp(0.0, 1.0)
    }

    pub(crate) fn at_share(&self, share: f32) -> f32 {
        self.at_step(((self.min + share * (self.max - self.min)) / self.step).round())
    }

    /// The next step up or down. A value between two steps goes to one of those.
    pub(crate) fn stepped(&self, value: f32, direction: isize) -> f32 {
        let steps = value / self.step;
        self.at_step(if direction > 0 { (steps + 0.01).floor() + 1.0 } else { (steps - 0.01).ceil() - 1.0 })
    }

    fn at_step(&self, steps: f32) -> f32 {
        // Adding 0 turns -0 into 0.
        ((steps * self.step).clamp(self.min, self.max) * 1000.0).round() / 1000.0 + 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slider_stays_on_its_steps_and_within_its_range() {
        let stepped = [(0.8, 1), (0.33, -1), (0.33, 1), (1.0, 1), (-7.0, 1), (0.05, -1)]
            .map(|(value, direction)| Scale::SHARE.stepped(value, direction).to_string());
        assert_eq!(stepped, ["0.85", "0.3", "0.35", "1", "0", "0"]);
        assert_eq!([-1.0, 0.26, 9.0].map(|share| Scale::new(60.0, 140.0, 5.0).at_share(share)), [60.0, 80.0, 140.0]);
    }
}
