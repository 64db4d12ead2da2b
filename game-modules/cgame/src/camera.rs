//! Where the view is, and how it sways.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use temblor_module::abi::angles::{self, Basis};
use temblor_module::abi::{Bounds, Contents, PlayerState, RefDef, ViewFlags};
use temblor_rules::wire::{DmFlags, MoveFlags, MoveType, Stat};
use temblor_rules::{Collision, Player};

use crate::free_camera::FreeCamera;
use crate::snapshots::teleports;
use crate::{Cgame, Mod};

const ZOOM_TIME: f32 = 150.0;
/// The degrees of view that a player may choose.
const FOV: (f32, f32) = (1.0, 160.0);
/// Under water the view stretches and shrinks by this share, once in this many milliseconds.
const WARP: (f32, i32) = (0.012, 2500);

/// A disturbance that swells for `rise` milliseconds and dies away in `fall` more.
#[derive(Clone, Copy, Default)]
pub(crate) struct Jolt {
    size: f32,
    at: i32,
    rise: f32,
    fall: f32,
}

impl Jolt {
    pub(crate) fn new(size: f32, at: i32, rise: f32, fall: f32) -> Self {
        Self { size, at, rise, fall }
    }

    pub(crate) fn at(&self, now: i32) -> f32 {
        match (now - self.at) as f32 {
            age if age < 0.0 || age >= self.rise + self.fall => 0.0,
            age if age < self.rise => self.size * age / self.rise,
            age => self.size * (1.0 - (age - self.rise) / self.fall),
        }
    }
}

#[derive(Default)]
pub(crate) struct Camera {
    pub view: RefDef,
    pub angles: Vec3,
    /// The player's own body is in sight.
    pub is_outside: bool,
    pub free: Option<FreeCamera>,
    pub zooming: bool,
    /// From 0 to 1.
    pub zoom: f32,
    pub mouse_scale: f32,
    /// How far the eyes dip after a fall.
    pub landing: Jolt,
    /// How far they lag behind a step up.
    step: Jolt,
    /// And behind crouching or rising.
    stance: Jolt,
    view_height: i32,
    /// Degrees by which damage knocks the head, and the shares of that in pitch and roll.
    kick: (Jolt, Vec3),
}

impl Camera {
    pub(crate) fn step_up(&mut self, height: f32, now: i32) {
        self.step = Jolt::new((self.step.at(now) + height).min(32.0), now, 0.0, 200.0);
    }

    /// Knocks the head along `push`, or straight back.
    pub(crate) fn flinch(&mut self, degrees: f32, push: Option<Vec3>, now: i32) {
        let [forward, left, _] = self.view.axes;
        let shares = push.map_or(Vec3::NEG_X, |push| Vec3::new(push.dot(forward), 0.0, -push.dot(left)));
        self.kick = (Jolt::new(degrees, now, 100.0, 400.0), shares);
    }
}

/// How far through a stride the player is, from 0 to 1 and back, and which foot leads: 1 or −1.
pub(crate) fn stride(player: &PlayerState) -> (f32, f32) {
    ((PI * (player.bob_cycle & 127) as f32 / 127.0).sin().abs(), if player.bob_cycle & 128 == 0 { 1.0 } else { -1.0 })
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn place_camera(&mut self, [width, height]: [i32; 2]) {
        let (player, now) = (self.player, self.now);
        let is_over = player.move_type() >= MoveType::Intermission;
        let free = self.fly_free_camera();
        self.camera.is_outside = free.is_some()
            || !is_over && !player.is_spectator() && (self.settings.third_person.is_on() || !player.is_alive());
        let drop = std::mem::replace(&mut self.camera.view_height, player.view_height) - player.view_height;
        if drop != 0 && drop != -player.view_height {
            self.camera.stance = Jolt::new(self.camera.stance.at(now) + drop as f32, now, 0.0, 100.0);
        }
        let (origin, angles) = match free {
            Some(view) => view,
            None if is_over => (player.origin, player.view_angles),
            None if self.camera.is_outside => self.chase_view(),
            None => self.eye_view(),
        };
        let in_water = self.is_wet(origin);
        let (fov_x, fov_y) = field_of_view(self.zoomed_fov(is_over), width as f32 / height as f32);
        let warp = if in_water { WARP.0 * (TAU * (now % WARP.1) as f32 / WARP.1 as f32).sin() } else { 0.0 };
        let (fov_x, fov_y, axes) = (fov_x * (1.0 + warp), fov_y * (1.0 - warp), Basis::new(angles).axes());
        let mut view = RefDef { width, height, fov_x, fov_y, origin, axes, time: now, ..RefDef::default() };
        // Beyond a foreseen teleport, the areas that the server has closed off are the ones in sight.
        if free.is_none() && !teleports(player.flags, self.timeline.current.player.flags) {
            view.area_mask = self.timeline.current.area_mask;
        }
        if self.prediction.touched.is_in_limbo {
            view.flags = ViewFlags::NO_WORLD | ViewFlags::HYPERSPACE;
        }
        (self.camera.view, self.camera.angles) = (M::view(self, view), angles);
        if self.viewer().index().is_some() {
            self.host.set_listener(self.viewer(), self.camera.view.origin, self.camera.view.axes, in_water);
        }
    }

    /// The view of this frame.
    pub fn view(&self) -> &RefDef {
        &self.camera.view
    }

    /// Whether a point looks no further away than `distance`, zoom included.
    pub(crate) fn is_within(&self, distance: f32, point: Vec3) -> bool {
        point.distance(self.camera.view.origin) * self.camera.mouse_scale <= distance
    }

    /// The degrees of view when not zoomed.
    pub(crate) fn wide_fov(&self) -> f32 {
        if self.level.dm_flags().contains(DmFlags::FIXED_FOV) {
            90.0
        } else {
            self.settings.fov.float().clamp(FOV.0, FOV.1)
        }
    }

    fn zoomed_fov(&mut self, is_over: bool) -> f32 {
        let wide = if is_over { 90.0 } else { self.wide_fov() };
        let can_zoom = !is_over && (self.player.is_alive() || self.player.is_spectator());
        let camera = &mut self.camera;
        let direction = if camera.zooming && can_zoom { 1.0 } else { -1.0 };
        camera.zoom = (camera.zoom + direction * (self.now - self.previous_frame) as f32 / ZOOM_TIME).clamp(0.0, 1.0);
        let fov = wide + (self.settings.zoom_fov.float().clamp(FOV.0, FOV.1) - wide) * camera.zoom;
        camera.mouse_scale = fov / wide;
        fov
    }

    fn eye_view(&self) -> (Vec3, Vec3) {
        let (player, camera, now) = (&self.player, &self.camera, self.now);
        let (speed, (swing, foot)) = (player.velocity.truncate().length(), stride(player));
        let sway = if player.is_spectator() { 0.0 } else { self.settings.bob.float().clamp(0.0, 2.0) };
        let stoop = if player.move_flags().contains(MoveFlags::DUCKED) { 3.0 } else { 1.0 };
        let nod = 0.002 * swing * speed.max(200.0) * stoop;
        let facing = Basis::new(player.view_angles);
        let lean =
            Vec3::new(0.002 * player.velocity.dot(facing.forward), 0.0, 0.005 * player.velocity.dot(facing.right));
        let angles = player.view_angles
            + sway * (lean + Vec3::new(nod, 0.0, nod * foot))
            + camera.kick.1 * camera.kick.0.at(now);
        let lift = sway * (0.005 * swing * speed).min(6.0) + camera.stance.at(now)
            - camera.landing.at(now)
            - camera.step.at(now);
        (player.eye() + Vec3::Z * lift + self.prediction.correction(now), angles)
    }

    /// From behind the player; for a dead one, with the killer beyond the body.
    fn chase_view(&self) -> (Vec3, Vec3) {
        let player = &self.player;
        let angles = if player.is_alive() {
            player.view_angles + Vec3::Y * self.settings.third_person_angle.float()
        } else {
            Vec3::new(20.0, player.stat(Stat::DeadYaw) as f32, 0.0)
        };
        let pivot = player.origin
            + self.prediction.correction(self.now)
            + Vec3::Z * if player.is_alive() { 24.0 } else { 10.0 };
        let range = if player.is_alive() { self.settings.third_person_range.float().clamp(0.0, 1000.0) } else { 100.0 };
        let wanted = pivot - Basis::new(angles).forward * range + Vec3::Z * 16.0;
        let room = self.surroundings(self.viewer()).trace(pivot, wanted, Bounds::POINT.grown(5.0), Contents::SOLID);
        (room.end, angles.map(angles::wrap))
    }
}

/// The horizontal and vertical angles of a window that shows at least what a 4:3 one of `fov` degrees does.
fn field_of_view(fov: f32, aspect: f32) -> (f32, f32) {
    let half_width = (fov / 2.0).to_radians().tan() * (aspect * 0.75).max(1.0);
    let whole = |tangent: f32| 2.0 * tangent.atan().to_degrees();
    (whole(half_width), whole(half_width / aspect))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wider_window_sees_more_and_a_taller_one_no_less() {
        let rounded =
            [4.0 / 3.0, 16.0 / 9.0, 1.0].map(|aspect| field_of_view(90.0, aspect)).map(|(x, y)| (x.round(), y.round()));
        assert_eq!(rounded, [(90.0, 74.0), (106.0, 74.0), (90.0, 90.0)]);
    }

    #[test]
    fn a_jolt_swells_and_dies_away() {
        let landing = Jolt::new(8.0, 1000, 150.0, 300.0);
        assert_eq!([999, 1075, 1150, 1300, 1450].map(|now| landing.at(now)), [0.0, 4.0, 8.0, 4.0, 0.0]);
        assert_eq!(Jolt::default().at(0), 0.0);
    }
}
