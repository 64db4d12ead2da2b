//! Capturing the mouse, and counting its motion and its wheel.

use glam::DVec2;
use winit::event::MouseScrollDelta;
use winit::window::{CursorGrabMode, Window};

/// Pixels of a touchpad's scroll that count as one notch of a wheel.
const NOTCH: f64 = 40.0;

#[derive(Default)]
pub(crate) struct Pointer {
    grab: Option<CursorGrabMode>,
    /// The last motion, until its echo has come.
    unechoed: Option<(f64, f64)>,
    /// Counts that have not been taken. Some systems give fractions.
    motion: DVec2,
    wheel: f64,
}

impl Pointer {
    /// A grab can fail while another program has one, and is then tried again in the next frame.
    pub(crate) fn set_captured(&mut self, window: &Window, wanted: bool) {
        if wanted != self.grab.is_some() {
            // X11 cannot lock and macOS cannot confine.
            let modes: &[_] =
                if wanted { &[CursorGrabMode::Locked, CursorGrabMode::Confined] } else { &[CursorGrabMode::None] };
            self.grab = modes.iter().copied().find(|&mode| window.set_cursor_grab(mode).is_ok()).filter(|_| wanted);
            self.unechoed = None;
            window.set_cursor_visible(self.grab.is_none());
        }
    }

    pub(crate) fn moved(&mut self, delta: (f64, f64)) {
        // While winit confines the cursor on X11, each motion arrives twice in a row: for the grab, and for the root window.
        let echoes = cfg!(unix) && self.grab == Some(CursorGrabMode::Confined);
        if self.grab.is_some() && self.unechoed.take() != Some(delta) {
            self.unechoed = echoes.then_some(delta);
            self.motion += DVec2::from(delta);
        }
    }

    /// The whole counts since this was last asked.
    pub(crate) fn take_motion(&mut self) -> Option<[i32; 2]> {
        let whole = self.motion.trunc();
        self.motion -= whole;
        (whole != DVec2::ZERO).then(|| whole.to_array().map(|counts| counts as i32))
    }

    /// The whole notches that this scroll completes; up is positive.
    pub(crate) fn scrolled(&mut self, delta: MouseScrollDelta) -> i32 {
        self.wheel += match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / NOTCH,
        };
        let whole = self.wheel.trunc();
        self.wheel -= whole;
        whole as i32
    }
}
