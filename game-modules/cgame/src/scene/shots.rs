//! What a shot leaves: brass at the gun, a streak in the air, and a burst and a mark where it ends.

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{Contents, EntityId, RefEntity, SurfaceFlags, Trace};
use temblor_rules::spread::Scatter;
use temblor_rules::{Attack, Missile, WeaponId, mask};

use super::{Decal, Effect, Fade, Form, Ribbon, axes_along, model_at, sprite_at};
use crate::media::shader;
use crate::{Brass, Burst, Cgame, Mod};

/// How far in front of the eyes a server starts a shot.
const MUZZLE_REACH: f32 = 14.0;
/// From further away a cartridge is a pixel or two, and not worth a draw.
const BRASS_SIGHT: f32 = 400.0;
const RAIL_DISCS: u8 = 120;
const TRACER_CHANCE: f32 = 0.4;
const TRACER_SPEED: f32 = 6000.0;
const TRACER_LENGTH: f32 = 120.0;

/// The end of a shot.
#[derive(Clone, Copy)]
pub(crate) struct Shot {
    pub weapon: WeaponId,
    pub end: Vec3,
    /// Zero where it hit nothing that shows it.
    pub normal: Vec3,
    pub color: [u8; 4],
}

/// What a shot has hit.
#[derive(Clone, Copy)]
pub(crate) enum Struck {
    Stone,
    Metal,
    Body(EntityId),
}

impl Shot {
    fn along(weapon: WeaponId, ray: &Trace) -> Self {
        let shows = ray.fraction < 1.0 && !ray.surface.contains(SurfaceFlags::NO_IMPACT);
        Self { weapon, end: ray.end, normal: if shows { ray.plane.normal } else { Vec3::ZERO }, color: [255; 4] }
    }
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn impact(&mut self, shot: Shot, struck: Struck) {
        let impact = self.look(shot.weapon).impact;
        if let Struck::Body(victim) = struck {
            self.bleed(shot.end, victim);
            if !matches!(self.tables.attack(shot.weapon), Some(Attack::Missile(Missile { splash: Some(_), .. }))) {
                return self.media.play_at(impact.on_flesh, shot.end);
            }
        }
        if shot.normal == Vec3::ZERO {
            return;
        }
        let on_metal = matches!(struck, Struck::Metal) && !impact.on_metal.is_empty();
        let sound = if on_metal { impact.on_metal } else { self.random.pick(impact.sounds).unwrap_or(&"") };
        self.media.play_at(sound, shot.end);
        self.burst(shot);
        let Shot { end: origin, normal, color, .. } = shot;
        self.leave_decal(Decal { shader: impact.mark, origin, normal, radius: impact.mark_radius, color });
    }

    pub(super) fn burst(&mut self, Shot { weapon, end, normal, color }: Shot) {
        let (look, now, roll) = (self.look(weapon), self.now, 360.0 * self.random.unit());
        let Some(custom_shader) = self.media.shader(look.impact.shader) else { return };
        match look.impact.burst {
            Burst::None => {}
            Burst::Model(name) => {
                if let Some(model) = self.media.model(name) {
                    let entity = RefEntity { custom_shader, color, ..model_at(model, end, axes_along(normal, roll)) };
                    self.effects.add(Effect::still(entity, now, 600));
                }
            }
            Burst::Fireball(lifetime) => {
                let sprite = RefEntity { rotation: roll, ..sprite_at(custom_shader, end + normal * 16.0, 30.0) };
                let fireball = Effect::still(sprite, now, lifetime).growing(42.0).fading(Fade::Alpha);
                self.effects.add(fireball);
                self.effects.add(Effect { form: Form::Light { radius: 300.0, color: look.flash }, ..fireball });
            }
        }
    }

    pub(crate) fn bleed(&mut self, origin: Vec3, victim: EntityId) {
        let is_seen = self.settings.blood.is_on() && (victim != self.viewer() || self.camera.is_outside);
        if let Some(blood) = self.media.shader(shader::BLOOD).filter(|_| is_seen) {
            let sprite = RefEntity { rotation: 360.0 * self.random.unit(), ..sprite_at(blood, origin, 24.0) };
            self.effects.add(Effect::still(sprite, self.now, 500));
        }
    }

    /// Throws spent cartridges to the right of a shooter at `origin`.
    pub(crate) fn eject(&mut self, brass: Brass, origin: Vec3, aim: Vec3) {
        let lifetime = self.settings.brass_time.int().min(30_000);
        let Some(model) = self.media.model(brass.model).filter(|_| lifetime > 0 && self.is_within(BRASS_SIGHT, origin))
        else {
            return;
        };
        let Basis { forward, right, up } = Basis::new(aim);
        // Low and wide, or the shooter's own would fill their view.
        let breech = origin + Vec3::Z * 14.0 + 14.0 * forward + 10.0 * right;
        let vigor = if self.is_wet(breech) { 0.1 } else { 1.0 };
        for _ in 0..brass.count {
            let velocity = vigor * (50.0 * forward + 80.0 * right + 70.0 * up + 25.0 * self.random.vector());
            let form = Form::Debris { entity: model_at(model, breech, Vec3::AXES), bleeds: false };
            self.effects.add(Effect::thrown(form, breech, velocity, self.now, lifetime));
        }
    }

    /// Draws the player's own instant shot as the server will judge it. Only the server's word draws a bullet's blood.
    pub(crate) fn foresee_shot(&mut self, weapon: WeaponId) {
        let (player, shooter) = (self.player, self.viewer());
        let (aim, seed) = (Basis::new(player.view_angles), player.command_time % 256);
        let muzzle = (player.origin.trunc() + Vec3::Z * player.view_height as f32 + MUZZLE_REACH * aim.forward).trunc();
        match self.tables.attack(weapon) {
            Some(Attack::Bullet { spread }) => {
                let hit = self.ray(shooter, muzzle, Scatter::new(seed).bullet(muzzle, aim, spread), mask::SHOT);
                if hit.entity.client().is_none() {
                    self.bullet_trail(shooter, hit.end);
                    self.impact(Shot::along(weapon, &hit), Struck::Stone);
                }
            }
            Some(Attack::Pellets { .. }) => self.pellets(weapon, shooter, muzzle, (aim.forward * 4096.0).trunc(), seed),
            Some(Attack::Rail { range, .. }) => {
                let hit = self.ray(shooter, muzzle, muzzle + aim.forward * range, Contents::SOLID);
                self.rail_trail(shooter, muzzle + 4.0 * aim.right - aim.up, Shot::along(weapon, &hit));
            }
            _ => {}
        }
    }

    /// Bubbles, and now and then a streak, from a shooter's muzzle to where the bullet ended.
    pub(crate) fn bullet_trail(&mut self, shooter: EntityId, end: Vec3) {
        let Some(muzzle) = self.muzzle_of(shooter) else { return };
        self.stir_water(muzzle, end);
        let (direction, distance) = (end - muzzle).normalize_and_length();
        let is_seen = distance > 2.0 * TRACER_LENGTH && self.random.chance(TRACER_CHANCE);
        if let Some(shader) = self.media.shader(shader::TRACER).filter(|_| is_seen) {
            let ends = [32.0, 32.0 + TRACER_LENGTH].map(|along| muzzle + direction * along);
            let lifetime = (1000.0 * (distance - TRACER_LENGTH) / TRACER_SPEED) as i32;
            let streak = Ribbon { shader, ends, half_width: 1.0, tile: None, color: [255; 4] };
            self.effects.add(Effect::ribbon(streak, self.now, lifetime).drifting(direction * TRACER_SPEED));
        }
    }

    /// Leaves bubbles along the part of a shot's way that is under water.
    fn stir_water(&mut self, start: Vec3, end: Vec3) {
        let surface = |dry, wet| self.ray(EntityId::NONE, dry, wet, mask::LIQUID).end;
        let (from, to) = match (self.is_wet(start), self.is_wet(end)) {
            (false, false) => return,
            (true, true) => (start, end),
            (true, false) => (start, surface(end, start)),
            (false, true) => (surface(start, end), end),
        };
        self.leave_bubbles(from, to);
    }

    /// Works out again where each pellet of a blast went.
    pub(crate) fn pellets(&mut self, weapon: WeaponId, shooter: EntityId, muzzle: Vec3, direction: Vec3, seed: i32) {
        let Some(Attack::Pellets { count, spread }) = self.tables.attack(weapon) else { return };
        if let Some(smoke) = self.media.shader(self.look(weapon).smoke).filter(|_| !self.is_wet(muzzle)) {
            let origin = muzzle + direction.normalize_or_zero() * 32.0;
            let puff =
                Effect::still(RefEntity { color: [255, 255, 255, 85], ..sprite_at(smoke, origin, 8.0) }, self.now, 900);
            self.effects.add(puff.growing(32.0).drifting(Vec3::Z * 8.0).fading(Fade::Alpha));
        }
        let mut scatter = Scatter::new(seed);
        for _ in 0..count {
            let hit = self.ray(shooter, muzzle, scatter.pellet(muzzle, direction, spread), mask::SHOT);
            let struck = if hit.entity.client().is_some() { Struck::Body(hit.entity) } else { Struck::Stone };
            self.stir_water(muzzle, hit.end);
            self.impact(Shot::along(weapon, &hit), struck);
        }
    }

    /// A core and a spiral, in the shooter's two colours.
    pub(crate) fn rail_trail(&mut self, shooter: EntityId, start: Vec3, shot: Shot) {
        let profile = shooter.client().and_then(|client| self.level.profile(client));
        let [core, spiral] = profile.map_or([[255; 4]; 2], |profile| profile.colors);
        let start = self.muzzle_of(shooter).filter(|muzzle| muzzle.distance(start) < 64.0).unwrap_or(start);
        let (now, lifetime) = (self.now, self.settings.rail_time.int().min(10_000));
        if let Some(shader) = self.media.shader(shader::RAIL_CORE) {
            let ribbon = Ribbon { shader, ends: [start, shot.end], half_width: 6.0, tile: Some(256.0), color: core };
            self.effects.add(Effect::ribbon(ribbon, now, lifetime).fading(Fade::Brightness));
        }
        if let Some(disc) = self.media.shader(shader::RAIL_DISC) {
            let (direction, length) = (shot.end - start).normalize_and_length();
            let spacing = (length / f32::from(RAIL_DISCS)).clamp(5.0, 16.0);
            for step in (0..RAIL_DISCS).map(f32::from).take_while(|step| 20.0 + step * spacing < length) {
                let (outwards, along) = (axes_along(direction, 20.0 * step)[1], 20.0 + step * spacing);
                let sprite =
                    RefEntity { color: spiral, ..sprite_at(disc, start + direction * along + outwards * 4.0, 1.4) };
                self.effects
                    .add(Effect::still(sprite, now, lifetime).drifting(outwards * 6.0).fading(Fade::Brightness));
            }
        }
        self.impact(Shot { color: core, ..shot }, Struck::Stone);
    }
}
