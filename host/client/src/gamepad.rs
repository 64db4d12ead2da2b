//! A gamepad's sticks, triggers and buttons as keys.
//!
//! Each direction of a stick is a key that can be bound like any other. Bound to a move or a turn, it is analogue.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use glam::Vec2;
use temblor_abi::Key;

use crate::input::Input;
use crate::{Client, ClientError};

/// Right, left, up and down of each stick.
pub(crate) const STICK_KEYS: [[Key; 4]; 2] = [
    [Key::PAD0_LEFTSTICK_RIGHT, Key::PAD0_LEFTSTICK_LEFT, Key::PAD0_LEFTSTICK_UP, Key::PAD0_LEFTSTICK_DOWN],
    [Key::PAD0_RIGHTSTICK_RIGHT, Key::PAD0_RIGHTSTICK_LEFT, Key::PAD0_RIGHTSTICK_UP, Key::PAD0_RIGHTSTICK_DOWN],
];
const TRIGGER_KEYS: [Key; 2] = [Key::PAD0_LEFTTRIGGER, Key::PAD0_RIGHTTRIGGER];
const DPAD_KEYS: [Key; 4] = [Key::PAD0_DPAD_RIGHT, Key::PAD0_DPAD_LEFT, Key::PAD0_DPAD_UP, Key::PAD0_DPAD_DOWN];

/// The travel at which a stick or a trigger that acts as a button goes down, and up again. The gap stops chatter.
const PRESS_AT: f32 = 0.5;
const RELEASE_AT: f32 = 0.35;
/// Worn sticks no longer reach the rim.
const FULL_TILT: f32 = 0.95;
const FIRST_REPEAT: Duration = Duration::from_millis(400);
const NEXT_REPEAT: Duration = Duration::from_millis(90);

/// How a gamepad is being held.
#[derive(Clone, Debug, Default)]
pub struct Gamepad {
    /// The left and the right, unfiltered: from −1 to 1, right and up.
    pub sticks: [Vec2; 2],
    /// The left and the right, from 0 to 1.
    pub triggers: [f32; 2],
    /// Those that are down.
    pub buttons: BTreeSet<Key>,
}

/// The pad's keys that are down, and when each repeats.
#[derive(Default)]
pub(crate) struct PadKeys(BTreeMap<Key, Duration>);

impl Client {
    /// Presses and releases what has changed. Call it in each frame.
    pub fn hold_gamepad(&mut self, pad: &Gamepad) -> Result<(), ClientError> {
        let dead_zone = self.shared.services.cvar(self.state().settings.pad_dead_zone).float();
        let sticks = pad.sticks.map(|stick| beyond(dead_zone, stick)).map(|Vec2 { x, y }| [x, -x, y, -y]);
        let tilts = STICK_KEYS.as_flattened().iter().copied().zip(sticks.as_flattened().iter().copied());
        self.state().input.tilts = tilts.clone().collect();

        let buttons = pad.buttons.iter().map(|&key| (key, 1.0));
        let mut travels: BTreeMap<Key, f32> = self.state().pad_keys.0.keys().map(|&key| (key, 0.0)).collect();
        travels.extend(tilts.chain(TRIGGER_KEYS.into_iter().zip(pad.triggers)).chain(buttons));
        travels.into_iter().try_for_each(|(key, travel)| self.move_pad_key(key, travel))
    }

    fn move_pad_key(&mut self, key: Key, travel: f32) -> Result<(), ClientError> {
        let (services, mut state) = (&self.shared.services, self.state());
        let (now, is_caught) = (services.now(), !state.keyboard.catcher.is_empty());
        let is_stick = STICK_KEYS.as_flattened().contains(&key);
        let is_analogue = is_stick && !is_caught && Input::is_analogue(services.console().bindings.get(key));
        let repeats_at = state.pad_keys.0.get(&key).copied();
        let threshold = match repeats_at {
            _ if is_analogue => 0.0,
            Some(_) => RELEASE_AT,
            None => PRESS_AT,
        };
        // Start opens and closes the menu, whatever is bound.
        let sent = if key == Key::PAD0_START { Key::ESCAPE } else { key };
        let delay = match (travel > threshold, repeats_at) {
            (true, None) => FIRST_REPEAT,
            (true, Some(due)) if is_caught && now >= due && (is_stick || DPAD_KEYS.contains(&key)) => NEXT_REPEAT,
            // A closing menu has released it, but the thumb has not.
            (true, Some(_)) if is_analogue && !state.keyboard.down.contains(&key) => FIRST_REPEAT,
            (false, Some(_)) => {
                state.pad_keys.0.remove(&key);
                drop(state);
                return self.release(sent);
            }
            _ => return Ok(()),
        };
        state.pad_keys.0.insert(key, now + delay);
        drop(state);
        self.press(sent, "")
    }
}

/// A round dead zone, beyond which the tilt grows from 0 without a jump.
fn beyond(dead_zone: f32, stick: Vec2) -> Vec2 {
    let dead_zone = dead_zone.clamp(0.0, 0.9);
    stick.normalize_or_zero() * ((stick.length() - dead_zone) / (FULL_TILT - dead_zone)).clamp(0.0, 1.0)
}
