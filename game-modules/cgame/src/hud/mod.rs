//! What is drawn over the scene.

mod loading;
mod messages;
mod scoreboard;
mod sights;
mod status;

use std::collections::VecDeque;

use glam::Vec3;
use temblor_canvas::Ink;
use temblor_module::abi::ShaderId;
use temblor_module::cgame::Host;
use temblor_module::text::BString;
use temblor_rules::wire::MoveType;
use temblor_rules::{ItemId, Player};

use crate::{Canvas, Cgame, Mod};
pub(crate) use loading::LoadingScreen;

/// Units between the HUD and the window's edge.
const MARGIN: f32 = 14.0;
const FRAGS_SHOWN: usize = 5;

/// What the HUD has to show for a while. Each last number is when it happened.
pub(crate) struct Hud {
    pub ink: Ink,
    pub loading: Option<LoadingScreen>,
    pub scoreboard: scoreboard::Scoreboard,
    /// The last player under the crosshair.
    pub aimed_at: Option<(i32, i32)>,
    pub hit_at: Option<i32>,
    /// Severity from 0 to 1, and the direction that it came from.
    pub wound: Option<(f32, Option<Vec3>, i32)>,
    pub pickup: Option<(ItemId, i32)>,
    /// Its material, and how many the player has.
    pub medal: Option<(&'static str, i32, i32)>,
    /// Who last killed the viewer, unless they did it themselves.
    pub killer: Option<BString>,
    banner: Option<(Vec<BString>, i32)>,
    frags: VecDeque<Frag>,
    /// The host's clock at each frame of the last second.
    frame_times: VecDeque<i32>,
}

/// A line of the kill feed.
pub(crate) struct Frag {
    pub killer: Option<BString>,
    pub victim: BString,
    pub icon: Option<ShaderId>,
    pub is_own: bool,
    pub at: i32,
}

impl Hud {
    pub(crate) fn new(host: &Host) -> Self {
        let (scoreboard, frags, frame_times) = Default::default();
        let (loading, aimed_at, hit_at, wound, pickup, medal, killer, banner) = Default::default();
        Self {
            ink: Ink::load(host),
            loading,
            scoreboard,
            aimed_at,
            hit_at,
            wound,
            pickup,
            medal,
            killer,
            banner,
            frags,
            frame_times,
        }
    }

    /// Shows lines in the middle of the screen.
    pub(crate) fn announce(&mut self, lines: Vec<BString>, now: i32) {
        self.banner = Some((lines, now));
    }

    pub(crate) fn add_frag(&mut self, frag: Frag) {
        self.frags.push_back(frag);
        self.frags.drain(..self.frags.len().saturating_sub(FRAGS_SHOWN));
    }
}

impl<M: Mod> Cgame<M> {
    /// Draws the whole of the stock HUD.
    pub fn draw_stock_hud(&mut self, canvas: &Canvas) {
        let is_over = self.player.move_type() >= MoveType::Intermission;
        let is_dead = !self.player.is_alive() && !self.player.is_spectator();
        if !is_over {
            self.draw_wound(canvas);
            self.draw_race(canvas);
            self.draw_frags(canvas);
        }
        if !is_over && !is_dead && !self.player.is_spectator() {
            self.draw_status(canvas);
        }
        if is_over || self.hud.scoreboard.held {
            self.draw_scoreboard(canvas);
        } else if is_dead {
            self.draw_epitaph(canvas);
        } else {
            self.draw_sights(canvas);
            self.draw_banner(canvas);
        }
        self.draw_diagnostics(canvas);
    }

    /// The opacity of something that happened at `time` and shows for `duration`, the last quarter second fading.
    fn freshness(&self, time: i32, duration: i32) -> Option<f32> {
        Some(((time + duration - self.now) as f32 / 250.0).min(1.0)).filter(|&opacity| opacity > 0.0)
    }
}
