//! A number in a cvar that a row turns up and down.

use temblor_module::abi::CvarFlags;
use temblor_module::text::number;
use temblor_module::ui::Host;

/// A setting with a range.
#[derive(Clone, Copy, Debug)]
pub struct Dial {
    /// Where it is kept.
    pub cvar: &'static str,
    /// Its value if nothing has made the cvar yet.
    pub default: &'static str,
    /// The least value.
    pub min: f32,
    /// The greatest.
    pub max: f32,
    /// What one press changes it by.
    pub step: f32,
    /// A value as it is shown.
    pub label: fn(f32) -> String,
}

impl Dial {
    /// The value now.
    pub fn value(&self, host: &Host) -> f32 {
        number::float(host.register_cvar(self.cvar, self.default, CvarFlags::ARCHIVE).text())
    }

    pub(crate) fn turn(&self, host: &Host, steps: i32) {
        host.set_cvar(self.cvar, self.turned(self.value(host), steps).to_string());
    }

    fn turned(&self, value: f32, steps: i32) -> f32 {
        let turned = ((value / self.step).round() + steps as f32) * self.step;
        (turned.clamp(self.min, self.max) * 100.0).round() / 100.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dial_stays_on_its_steps_and_within_its_range() {
        let dial = Dial { cvar: "", default: "", min: 0.0, max: 1.0, step: 0.05, label: |_| String::new() };
        let turned =
            [(0.8, 1), (0.33, -1), (1.0, 1), (-7.0, 1)].map(|(value, steps)| dial.turned(value, steps).to_string());
        assert_eq!(turned, ["0.85", "0.3", "1", "0"]);
    }
}
