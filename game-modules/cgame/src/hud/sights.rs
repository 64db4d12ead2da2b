//! The middle of the screen: the crosshair, who is under it, and where damage comes from.

use glam::Vec2;
use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_rules::wire::Powerup;
use temblor_rules::{Entity, mask};

use crate::snapshots::find;
use crate::{Canvas, Cgame, Mod};

const WOUND_TIME: i32 = 700;

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_sights(&mut self, canvas: &Canvas) {
        let view = self.camera.view;
        let hit = self.surroundings(self.viewer()).ray(view.origin, view.origin + view.axes[0] * 8192.0, mask::SHOT);
        let target = find(&self.timeline.current, hit.entity).filter(|entity| entity.number.client().is_some());
        if let Some(target) = target.filter(|target| !target.has(Powerup::Invisibility)) {
            self.hud.aimed_at = Some((target.client_num, self.now));
        }
        if let Some((player, opacity)) =
            self.hud.aimed_at.and_then(|(player, time)| Some((player, self.freshness(time, 700)?)))
        {
            canvas.text(
                canvas.width / 2.0,
                canvas.height / 2.0 + 40.0,
                Style::new(13.0).centered().faded(0.8 * opacity),
                self.level.name(player),
            );
        }
        if self.settings.draw_crosshair.is_on() {
            let just_hit = self.hud.hit_at.is_some_and(|time| self.now - time < 150);
            crosshair(canvas, if just_hit { palette::DANGER } else { palette::WHITE });
        }
    }

    /// A red wash, and an arc on the side that the damage came from.
    pub(super) fn draw_wound(&self, canvas: &Canvas) {
        let Some((severity, source, time)) = self.hud.wound.filter(|&(.., time)| self.now - time < WOUND_TIME) else {
            return;
        };
        let left = 1.0 - (self.now - time) as f32 / WOUND_TIME as f32;
        canvas.fill(canvas.area(), [0.7, 0.0, 0.0, 0.28 * severity * left * left]);
        let Some(source) = source else { return };
        let [forward, leftward, _] = self.camera.view.axes;
        let on_screen = -Vec2::new(source.dot(leftward), source.dot(forward)).normalize_or(Vec2::Y);
        for step in -8i8..=8 {
            let point = Vec2::from_angle(f32::from(step) * 0.045).rotate(on_screen) * 70.0;
            let size = 4.5 - 0.35 * f32::from(step.abs());
            let dot =
                Rect::new((canvas.width - size) / 2.0 + point.x, (canvas.height - size) / 2.0 + point.y, size, size);
            canvas.fill(dot, faded(palette::DANGER, left));
        }
    }
}

/// Four arms with a dark edge, measured in whole pixels so that they are alike.
fn crosshair(canvas: &Canvas, color: Color) {
    let pixel = 1.0 / canvas.scale;
    let [half, gap, length] = [0.55, 2.5, 4.0].map(|units: f32| (units * canvas.scale).round().max(1.0) * pixel);
    let [x, y] = canvas.pixels.map(|size| (size / 2) as f32 * pixel);
    for (edge, color) in [(pixel, [0.0, 0.0, 0.0, 0.55]), (0.0, color)] {
        let (long, thick) = (length + 2.0 * edge, 2.0 * (half + edge));
        for along in [gap - edge, -gap - length - edge] {
            canvas.fill(Rect::new(x + along, y - thick / 2.0, long, thick), color);
            canvas.fill(Rect::new(x - thick / 2.0, y + along, thick, long), color);
        }
    }
}
