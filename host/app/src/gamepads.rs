//! The system's gamepads, which act as one.

use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};
use glam::Vec2;
use temblor_abi::Key;
use temblor_client::Gamepad;

#[rustfmt::skip]
const BUTTONS: [(Button, Key); 15] = [
    (Button::South, Key::PAD0_A), (Button::East, Key::PAD0_B), (Button::West, Key::PAD0_X), (Button::North, Key::PAD0_Y),
    (Button::Select, Key::PAD0_BACK), (Button::Mode, Key::PAD0_GUIDE), (Button::Start, Key::PAD0_START),
    (Button::LeftThumb, Key::PAD0_LEFTSTICK_CLICK), (Button::RightThumb, Key::PAD0_RIGHTSTICK_CLICK),
    (Button::LeftTrigger, Key::PAD0_LEFTSHOULDER), (Button::RightTrigger, Key::PAD0_RIGHTSHOULDER),
    (Button::DPadUp, Key::PAD0_DPAD_UP), (Button::DPadDown, Key::PAD0_DPAD_DOWN),
    (Button::DPadLeft, Key::PAD0_DPAD_LEFT), (Button::DPadRight, Key::PAD0_DPAD_RIGHT),
];

pub(crate) struct Gamepads {
    system: Gilrs,
    held: Gamepad,
}

impl Gamepads {
    /// The client has a dead zone of its own, so the library's filters are off.
    pub(crate) fn open() -> Option<Self> {
        let system = GilrsBuilder::new().with_default_filters(false).build();
        let system = system.inspect_err(|error| log::info!("Playing without gamepads: {error}")).ok()?;
        system.gamepads().for_each(|(_, pad)| log::info!("Found the gamepad {}", pad.name()));
        Some(Self { system, held: Gamepad::default() })
    }

    /// How the pad was held after each button's change since the last call, so that no tap is lost, and last how it is now.
    pub(crate) fn poll(&mut self) -> Vec<Gamepad> {
        let mut states = Vec::new();
        while let Some(event) = self.system.next_event() {
            if event.event == EventType::Connected {
                log::info!("Found the gamepad {}", self.system.gamepad(event.id).name());
            }
            let before = self.held.clone();
            apply(&mut self.held, event.event);
            states.extend((before.buttons != self.held.buttons).then(|| self.held.clone()));
        }
        states.push(self.held.clone());
        states
    }
}

fn apply(pad: &mut Gamepad, event: EventType) {
    let mut switch = |button, down: bool| {
        for &(_, key) in BUTTONS.iter().filter(|(known, _)| *known == button) {
            _ = if down { pad.buttons.insert(key) } else { pad.buttons.remove(&key) };
        }
    };
    match event {
        EventType::ButtonPressed(button, _) => switch(button, true),
        EventType::ButtonReleased(button, _) => switch(button, false),
        EventType::ButtonChanged(Button::LeftTrigger2, travel, _) => pad.triggers[0] = travel,
        EventType::ButtonChanged(Button::RightTrigger2, travel, _) => pad.triggers[1] = travel,
        // Many pads report their cross as two axes.
        EventType::AxisChanged(axis @ (Axis::DPadX | Axis::DPadY), value, _) => {
            let [more, less] = match axis {
                Axis::DPadX => [Button::DPadRight, Button::DPadLeft],
                _ => [Button::DPadUp, Button::DPadDown],
            };
            switch(more, value > 0.5);
            switch(less, value < -0.5);
        }
        EventType::AxisChanged(axis, value, _) => {
            let [Vec2 { x: left_x, y: left_y }, Vec2 { x: right_x, y: right_y }] = &mut pad.sticks;
            match axis {
                Axis::LeftStickX => *left_x = value,
                Axis::LeftStickY => *left_y = value,
                Axis::RightStickX => *right_x = value,
                Axis::RightStickY => *right_y = value,
                _ => {}
            }
        }
        EventType::Disconnected => *pad = Gamepad::default(),
        _ => {}
    }
}
