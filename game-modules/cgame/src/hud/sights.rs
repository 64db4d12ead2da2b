//! The middle of the screen: the crosshair, who is under it, and where damage comes from.

use glam::Vec2;
use temblor_canvas::{Style, faded, palette, parse_color};
use temblor_module::Rect;
use temblor_module::abi::Contents;
use temblor_module::text::text;
use temblor_rules::wire::Powerup;
use temblor_rules::{Collision, Entity, Player, mask};

use super::sketch::Sketch;
use super::theme::{self, Sides};
use crate::media::shader;
use crate::snapshots::find;
use crate::{Cgame, Mod};

const WOUND_RADIUS: f32 = 64.0;

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_sights(&mut self, canvas: &Sketch) {
        let view = self.camera.view;
        let hit = self.ray(self.viewer(), view.origin, view.origin + view.axes[0] * 8192.0, mask::SHOT);
        let is_hidden = || self.surroundings(self.viewer()).contents(hit.end).contains(Contents::FOG);
        let target = find(&self.timeline.current, hit.entity).filter(|target| !target.has(Powerup::Invisibility));
        if let Some(target) = target.and_then(|target| target.number.client()).filter(|_| !is_hidden()) {
            self.hud.aimed_at.show(target, self.now);
        }
        if let Some((&target, opacity)) = self.hud.aimed_at.shown(self.now).filter(|_| self.settings.draw_names.is_on())
        {
            let style = Style::new(12.0).bold().centered().colored(theme::team_color(self.level.team(target)));
            let is_mate = self.level.team(target) == self.player.team();
            let name = match self.standings.mates.iter().find(|mate| mate.client == target && is_mate) {
                Some(mate) => text!(self.level.name(target), "^7  ", mate.health, " / ", mate.armor),
                None => self.level.name(target),
            };
            canvas.text(canvas.width / 2.0, canvas.height / 2.0 + 34.0, style.faded(0.85 * opacity), name);
        }
        if !self.player.is_spectator() {
            self.draw_crosshair(canvas);
        }
    }

    fn draw_crosshair(&self, canvas: &Sketch) {
        let size = self.settings.crosshair_size.float().clamp(8.0, 96.0);
        let usual = parse_color(self.settings.crosshair_color.text()).map(|part| f32::from(part) / 255.0);
        let color = if self.hud.hit.left(self.now) > 0.0 { palette::DANGER } else { usual };
        canvas.crosshair([canvas.width / 2.0, canvas.height / 2.0], self.settings.draw_crosshair.int(), size, color);
    }

    /// Blood and an arc on the side that the damage came from, and the face of whoever dealt it.
    pub(super) fn draw_wound(&self, canvas: &Sketch, frame: Rect) {
        if let Some((&attacker, opacity)) =
            self.hud.attacker.shown(self.now).filter(|_| self.settings.draw_attacker.is_on())
            && let Some(profile) = self.level.profile(attacker)
        {
            let (style, y) = (Style::new(11.5).bold().right().elided(100.0).flat().faded(opacity), frame.y + 138.0);
            let width = style.width(&profile.name) + 36.0;
            theme::tab(canvas, Rect::new(frame.right() - width, y - 11.0, width, 22.0), palette::DANGER, opacity);
            canvas.icon([frame.right() - 11.0, y], 20.0, profile.icon(), opacity);
            canvas.text(frame.right() - 27.0, y, style, &profile.name);
        }
        let Some((wound, _)) = self.hud.wound.shown(self.now) else { return };
        let (left, middle) = (self.hud.wound.left(self.now), Vec2::new(canvas.width, canvas.height) / 2.0);
        canvas.fill(canvas.area(), [0.7, 0.0, 0.0, 0.12 * wound.severity * left * left]);
        let Some(source) = wound.source else { return };
        let [forward, leftward, _] = self.camera.view.axes;
        let on_screen = -Vec2::new(source.dot(leftward), source.dot(forward)).normalize_or(Vec2::Y);
        if let Some(blood) = self.media.shader(shader::BLOOD_ON_SCREEN).filter(|_| self.settings.blood.is_on()) {
            let (Vec2 { x, y }, size) = (middle + on_screen * middle * 0.7, 300.0 + 200.0 * wound.severity);
            canvas.picture(
                Rect::new(x - size / 2.0, y - size / 2.0, size, size),
                blood,
                faded(palette::WHITE, 0.8 * left),
            );
        }
        for step in -16i8..=16 {
            let point = middle + Vec2::from_angle(f32::from(step) * 0.022).rotate(on_screen) * WOUND_RADIUS;
            let size = 4.0 - 0.17 * f32::from(step.abs());
            canvas
                .fill(Rect::new(point.x - size / 2.0, point.y - size / 2.0, size, size), faded(palette::DANGER, left));
        }
    }
}
