//! The frame rate, and the health of the connection.

use std::collections::VecDeque;

use temblor_canvas::{Color, Style, palette};
use temblor_module::Rect;
use temblor_module::abi::{Snapshot, SnapshotFlags};

use super::sketch::Sketch;
use super::theme::{self, LABEL, Sides};
use crate::media::picture;
use crate::{Cgame, Mod};

/// One unit across for each.
const SAMPLES: usize = 60;
/// The milliseconds that fill the graph of frames each way, and the ping that fills the graph of snapshots.
const RANGES: (f32, f32) = (100.0, 300.0);
/// Milliseconds over which the frame rate is averaged.
const RATE_PERIOD: i32 = 500;

/// The latest frames and snapshots.
#[derive(Default)]
pub(crate) struct Lagometer {
    /// How far each frame was past the newest snapshot. Below 0 it had two to blend, as it should.
    frames: VecDeque<i32>,
    snapshots: VecDeque<Arrival>,
}

#[derive(Clone, Copy)]
enum Arrival {
    Lost,
    /// The server held it back to keep to the player's rate.
    Choked(i32),
    Timely(i32),
}

#[derive(Default)]
pub(super) struct FrameRate {
    since: i32,
    frames: i32,
    rate: i32,
}

fn keep<T>(samples: &mut VecDeque<T>, sample: T) {
    samples.truncate(SAMPLES - 1);
    samples.push_front(sample);
}

impl Lagometer {
    pub(crate) fn note_frame(&mut self, lateness: i32) {
        keep(&mut self.frames, lateness);
    }

    pub(crate) fn note_snapshot(&mut self, snapshot: Option<&Snapshot>) {
        let arrival = match snapshot {
            None => Arrival::Lost,
            Some(snapshot) if snapshot.flags.contains(SnapshotFlags::RATE_DELAYED) => Arrival::Choked(snapshot.ping),
            Some(snapshot) => Arrival::Timely(snapshot.ping),
        };
        keep(&mut self.snapshots, arrival);
    }

    fn draw(&self, canvas: &Sketch, panel: Rect) {
        let bar = |age: u8, base: f32, height: f32, color: Color| {
            canvas
                .fill(Rect::new(panel.right() - 1.0 - f32::from(age), base - height.max(0.0), 1.0, height.abs()), color)
        };
        canvas.fill(panel, palette::PANEL);
        for (age, &lateness) in (0..).zip(&self.frames) {
            let color = if lateness > 0 { palette::ACCENT } else { theme::BLUE };
            bar(age, panel.y + 9.0, 8.0 * (lateness as f32 / RANGES.0).clamp(-1.0, 1.0), color);
        }
        for (age, arrival) in (0..).zip(&self.snapshots) {
            let (ping, color) = match *arrival {
                Arrival::Lost => (RANGES.1, palette::DANGER),
                Arrival::Choked(ping) => (ping as f32, palette::ACCENT),
                Arrival::Timely(ping) => (ping as f32, theme::GOOD),
            };
            bar(age, panel.bottom(), 20.0 * (ping / RANGES.1).clamp(0.05, 1.0), color);
        }
    }
}

impl FrameRate {
    /// Counts a frame at the host's time `clock`, and gives the rate of the last whole period.
    fn count(&mut self, clock: i32) -> i32 {
        self.frames += 1;
        if let elapsed @ RATE_PERIOD.. = clock.wrapping_sub(self.since) {
            *self =
                Self { since: clock, frames: 0, rate: (1000.0 * self.frames as f32 / elapsed as f32).round() as i32 };
        }
        self.rate
    }
}

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_diagnostics(&mut self, canvas: &Sketch, frame: Rect) {
        let rate = self.hud.frame_rate.count(self.host.milliseconds());
        if self.settings.draw_fps.is_on() {
            canvas.text(frame.right(), frame.y + 6.0, Style::new(12.0).right(), format!("{rate} fps"));
        }
        if self.settings.lagometer.is_on() {
            let panel = Rect::new(frame.right() - SAMPLES as f32, frame.y + 160.0, SAMPLES as f32, 40.0);
            self.hud.lagometer.draw(canvas, panel);
            if !self.is_demo {
                let style = Style { shadow: true, ..LABEL.right() };
                canvas.text(panel.right(), panel.bottom() + 8.0, style, format!("{} ms", self.timeline.current.ping));
            }
        }
        if self.prediction.is_starved {
            let (style, y) = (Style::new(17.0).bold().centered().colored(palette::DANGER), canvas.height * 0.64);
            canvas.text(frame.middle_x(), y, style, "Connection interrupted");
            canvas.icon([frame.middle_x(), y + 28.0], 28.0, self.media.picture(picture::NO_CONNECTION), 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_frame_rate_is_that_of_the_last_period() {
        let mut rate = FrameRate::default();
        assert_eq!((1..=130).map(|frame| rate.count(8 * frame)).last(), Some(125));
    }
}
