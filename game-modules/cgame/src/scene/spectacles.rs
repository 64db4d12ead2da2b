//! The effects of what is not a shot: gibs, teleporters, jump pads, points scored and the rarer items.

use glam::Vec3;
use temblor_module::abi::RefEntity;
use temblor_module::abi::angles::Basis;
use temblor_rules::WeaponId;

use super::{Effect, Fade, Form, Shot, bolt, model_at, sprite_at};
use crate::media::{model, shader};
use crate::{Cgame, Mod};

/// From further away, a body leaves only its largest pieces.
const SMALL_GIB_SIGHT: f32 = 1000.0;
/// A body leaves one of the first two, and the others, of which the first three are large.
#[rustfmt::skip]
pub(crate) const GIBS: [&str; 11] = [
    "gibs/skull", "gibs/brain", "gibs/abdomen", "gibs/chest", "gibs/leg", "gibs/leg", "gibs/arm", "gibs/fist",
    "gibs/foot", "gibs/forearm", "gibs/intestine",
];
/// 0 to 9, and a minus.
#[rustfmt::skip]
pub(crate) const DIGITS: [&str; 11] = [
    "gfx/2d/numbers/zero_32b", "gfx/2d/numbers/one_32b", "gfx/2d/numbers/two_32b", "gfx/2d/numbers/three_32b",
    "gfx/2d/numbers/four_32b", "gfx/2d/numbers/five_32b", "gfx/2d/numbers/six_32b", "gfx/2d/numbers/seven_32b",
    "gfx/2d/numbers/eight_32b", "gfx/2d/numbers/nine_32b", "gfx/2d/numbers/minus_32b",
];

impl<M: Mod> Cgame<M> {
    pub(crate) fn gib(&mut self, origin: Vec3) {
        if !self.settings.blood.is_on() {
            return;
        }
        let head = GIBS[usize::from(self.random.chance(0.5))];
        let rest = match self.settings.gibs.is_on() {
            true if self.is_within(SMALL_GIB_SIGHT, origin) => &GIBS[2..],
            true => &GIBS[2..5],
            false => &[],
        };
        for model in rest.iter().chain([&head]).filter_map(|name| self.media.model(name)) {
            let entity = model_at(model, origin, Basis::new(Vec3::Y * 180.0 * self.random.signed()).axes());
            let (velocity, lifetime) = ((self.random.vector() + Vec3::Z) * 250.0, 5000.0 + 3000.0 * self.random.unit());
            self.effects.add(Effect::thrown(
                Form::Debris { entity, bleeds: true },
                origin,
                velocity,
                self.now,
                lifetime as i32,
            ));
        }
    }

    pub(crate) fn teleport_flash(&mut self, origin: Vec3) {
        let is_around_the_eye = origin.distance(self.player.origin) < 32.0 && !self.camera.is_outside;
        let art = self.media.model(model::TELEPORT).zip(self.media.shader(shader::TELEPORT));
        if let Some((model, custom_shader)) = art.filter(|_| !is_around_the_eye) {
            let entity = RefEntity { custom_shader, ..model_at(model, origin - Vec3::Z * 24.0, Vec3::AXES) };
            self.effects.add(Effect::still(entity, self.now, 500).fading(Fade::Brightness));
        }
    }

    pub(crate) fn jump_pad_puff(&mut self, origin: Vec3) {
        if let Some(smoke) = self.media.shader(shader::SMOKE) {
            let sprite = RefEntity { color: [255, 255, 255, 85], ..sprite_at(smoke, origin, 32.0) };
            self.effects.add(Effect::still(sprite, self.now, 1000).fading(Fade::Alpha));
        }
    }

    /// Points that rise from where they were earned.
    pub(crate) fn score_plum(&mut self, origin: Vec3, points: i32) {
        let color = match points {
            ..0 => [255, 40, 40, 255],
            0..=1 => [255; 4],
            2.. => [255, 220, 60, 255],
        };
        let signs = points.to_string().into_bytes();
        for (place, sign) in (0u8..).zip(&signs).filter(|_| self.settings.score_plums.is_on()) {
            let name = DIGITS[usize::from(sign.wrapping_sub(b'0')).min(10)];
            let Some(digit) = self.media.shader(name) else { continue };
            let leftwards = 8.0 * (signs.len() as f32 / 2.0 - 0.5 - f32::from(place));
            let sprite = sprite_at(digit, origin + self.camera.view.axes[1] * leftwards + Vec3::Z * 10.0, 4.0);
            let plum = Effect::still(RefEntity { color, ..sprite }, self.now, 4000);
            self.effects.add(plum.drifting(Vec3::Z * 25.0).fading(Fade::Alpha));
        }
    }

    /// A wave, and a ball of fire after it, each growing to the reach of its damage.
    pub(crate) fn kamikaze(&mut self, origin: Vec3) {
        for (name, delay, reach) in [("weaphits/kamwave", 0, 1320.0), ("weaphits/kamboom2", 250, 720.0)] {
            let Some(model) = self.media.model(name) else { continue };
            let growth = reach / self.host.model_bounds(model).max.max_element().max(1.0);
            let swell = Effect::still(model_at(model, origin, Vec3::AXES), self.now + delay, 2000 - delay);
            self.effects.add(swell.growing(growth).fading(Fade::Brightness));
            self.effects.add(Effect { form: Form::Light { radius: reach / 2.0, color: [1.0, 0.9, 0.6] }, ..swell });
        }
    }

    pub(crate) fn obelisk_blast(&mut self, origin: Vec3) {
        let end = origin + Vec3::Z * 48.0;
        self.burst(Shot { weapon: WeaponId::ROCKET_LAUNCHER, end, normal: Vec3::Z, color: [255; 4] });
    }

    /// A shot has glanced off an invulnerable player.
    pub(crate) fn shield_ripple(&mut self, origin: Vec3, angles: Vec3) {
        if let Some(model) = self.media.model("powerups/shield/impact") {
            self.effects.add(Effect::still(model_at(model, origin, Basis::new(angles).axes()), self.now, 1000));
        }
    }

    /// A mine has gone off inside an invulnerable player's shield.
    pub(crate) fn juice(&mut self, origin: Vec3) {
        if let Some(model) = self.media.model("powerups/shield/juicer") {
            self.effects.add(Effect::still(model_at(model, origin, Vec3::AXES), self.now, 3000));
        }
    }

    /// Lightning that no weapon is seen to fire, such as a bolt that a shield has turned aside.
    pub(crate) fn stray_bolt(&mut self, from: Vec3, to: Vec3) {
        if let Some(shader) = self.media.shader(shader::LIGHTNING) {
            self.effects.add(Effect::still(bolt(shader, from, to), self.now, 50));
        }
    }
}
