//! The overlay that tells how team-mates are doing.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;
use temblor_module::abi::ShaderId;
use temblor_rules::wire::config;
use temblor_rules::{ItemKind, Player};

use super::sketch::Sketch;
use super::theme::{self, Sides};
use crate::{Cgame, Mate, Mod};

/// Below the clock, and the prompt under that.
const TOP: f32 = 84.0;
const PITCH: f32 = 15.0;
const MOST_ROWS: usize = 7;
/// The width of a row, and what a place's name adds to it.
const WIDTH: (f32, f32) = (160.0, 76.0);

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_team(&self, canvas: &Sketch, frame: Rect) {
        let is_mate =
            |mate: &&Mate| mate.client.entity() != self.viewer() && self.level.team(mate.client) == self.player.team();
        let mates: Vec<&Mate> = self.standings.mates.iter().filter(is_mate).take(MOST_ROWS).collect();
        let width = WIDTH.0 + if mates.iter().any(|mate| mate.location != 0) { WIDTH.1 } else { 0.0 };
        for (row, mate) in (0u8..).zip(mates) {
            let top = frame.y + TOP + f32::from(row) * PITCH;
            self.draw_mate(canvas, Rect::new(frame.x, top, width, PITCH - 1.0), mate);
        }
    }

    fn draw_mate(&self, canvas: &Sketch, row: Rect, mate: &Mate) {
        let is_out = self.round_start().is_some() && self.standings.eliminated.contains(&mate.client);
        let is_alive = mate.health > 0 && !is_out;
        let (y, style) = (row.middle_y(), Style::new(11.0).flat().faded(if is_alive { 1.0 } else { 0.45 }));
        theme::tab(canvas, row, if is_alive { theme::team_color(self.player.team()) } else { palette::MUTED }, 1.0);
        canvas.text(row.x + 7.0, y, style.bold().elided(70.0), self.level.name(mate.client));
        if !is_alive {
            canvas.text(row.x + 82.0, y, style, "dead");
            return;
        }
        let health = if mate.health > 25 { palette::TEXT } else { palette::DANGER };
        canvas.text(row.x + 100.0, y, style.bold().right().colored(health), mate.health.to_string());
        canvas.text(row.x + 124.0, y, style.right().colored(palette::MUTED), mate.armor.max(0).to_string());
        canvas.icon([row.x + 136.0, y], 12.0, self.weapon_icon(mate.weapon), 1.0);
        canvas.icon([row.x + 151.0, y], 12.0, self.powerup_icon(mate.powerups), 1.0);
        if mate.location != 0 {
            let place = self.level.string(config::LOCATIONS + mate.location);
            canvas.text(row.x + WIDTH.0, y, style.colored(palette::MUTED).elided(WIDTH.1 - 4.0), place);
        }
    }

    /// The icon of a flag among these bits, or else of a power-up.
    pub(super) fn powerup_icon(&self, bits: i32) -> Option<ShaderId> {
        let held = self.tables.items.iter().rfind(|item| {
            let powerup = match item.kind {
                ItemKind::Powerup(powerup) => Some(powerup),
                ItemKind::Flag(team) => team.flag(),
                _ => None,
            };
            powerup.is_some_and(|powerup| bits & 1 << powerup.wire() != 0)
        });
        self.media.icon(held?.icon)
    }
}
