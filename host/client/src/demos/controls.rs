//! The keys that work a demo, and the line that shows how far it has got.

use std::time::Duration;

use temblor_abi::Key;
use temblor_console::{Lane, Origin};

use crate::connection::Feed;
use crate::state::State;

const SPEEDS: [f32; 8] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const SHOWN_FOR: Duration = Duration::from_secs(3);
const HINT: &str = "Left/Right seek   Up/Down speed   P pause   F free camera";

impl State {
    pub(crate) fn demo_speed(&self) -> f32 {
        let wanted = Some(self.services.cvar(self.settings.demo_speed).float()).filter(|speed| *speed > 0.0);
        wanted.map_or(1.0, |speed| speed.clamp(0.01, SPEEDS[SPEEDS.len() - 1]))
    }

    /// Says whether a demo is playing and this is one of its keys, whose bindings then rest.
    pub(crate) fn press_demo_key(&mut self, key: Key) -> bool {
        let speed = self.demo_speed();
        let set_speed = |next: Option<f32>| format!("set cl_demoSpeed {}", next.unwrap_or(speed));
        let command = match key {
            _ if !self.link.is_demo() => return false,
            Key::LEFTARROW | Key::PAD0_DPAD_LEFT => "seek -10".into(),
            Key::RIGHTARROW | Key::PAD0_DPAD_RIGHT => "seek +10".into(),
            Key::UPARROW | Key::PAD0_DPAD_UP => set_speed(SPEEDS.into_iter().find(|&next| next > speed)),
            Key::DOWNARROW | Key::PAD0_DPAD_DOWN => set_speed(SPEEDS.into_iter().rfind(|&next| next < speed)),
            _ if key == Key::ascii(b'p') || key == Key::PAD0_X => "pause".into(),
            _ if key == Key::ascii(b'f') || key == Key::PAD0_Y => "freecam".into(),
            _ => return false,
        };
        self.services.console().append(Lane::Typed, Origin::User, command);
        self.demo_line_until = self.services.now() + SHOWN_FOR;
        true
    }

    /// Tells the menus.
    pub(crate) fn show_demo_position(&mut self) {
        if let Some((time, length)) = self.demo_position() {
            for (cvar, seconds) in [(self.settings.demo_time, time / 1000), (self.settings.demo_length, length / 1000)]
            {
                if self.services.cvar(cvar).int() != seconds {
                    self.services.set_cvar(cvar, seconds.to_string());
                }
            }
        }
    }

    /// The time and the keys, for a while after one of those has been pressed.
    pub(crate) fn demo_lines(&mut self) -> Option<[String; 2]> {
        let (time, length) = (self.services.now() < self.demo_line_until).then(|| self.demo_position())??;
        let [time, length] = [time, length].map(|time| format!("{}:{:02}", time / 60_000, time / 1000 % 60));
        Some([format!("^3{time} / {length}   speed {}", self.demo_speed()), HINT.into()])
    }

    /// The milliseconds that have been played, and those that there are.
    pub(crate) fn demo_position(&mut self) -> Option<(i32, i32)> {
        let connection = self.link.connection_mut()?;
        let ahead = connection.inbox.latest().map_or(0, |newest| newest.server_time.saturating_sub(connection.time));
        let Feed::Demo(playback) = &connection.feed else { return None };
        let ahead = if connection.stage == temblor_abi::ConnectionState::ACTIVE { ahead.max(0) } else { 0 };
        Some(((playback.index().time_after(playback.records_read) - ahead).max(0), playback.index().length()))
    }
}
