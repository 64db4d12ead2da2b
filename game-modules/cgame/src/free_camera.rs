//! A camera that flies about a demo by itself, steered as a player is.

use glam::Vec3;
use temblor_module::abi::UserCmd;
use temblor_module::abi::angles::{self, Basis};
use temblor_module::text::number;

use crate::{Cgame, Mod};

#[derive(Clone, Copy)]
pub(crate) struct FreeCamera {
    origin: Vec3,
    angles: Vec3,
    /// The player's own angles, and the host's clock, in the last frame.
    last: (Vec3, i32),
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn toggle_free_camera(&mut self) {
        let is_wanted = !self.settings.free_camera.is_on();
        self.host.set_cvar("cg_freeCamera", if is_wanted && self.is_demo { "1" } else { "0" });
        self.host.set_cvar("cg_freeCameraAt", "");
        if !self.is_demo {
            self.host.print("The free camera is for demos.\n");
        }
    }

    /// Its origin and angles, unless it is off. It goes by the host's clock, so it flies while the demo is paused.
    pub(crate) fn fly_free_camera(&mut self) -> Option<(Vec3, Vec3)> {
        let flying = self.camera.free.take();
        if !self.is_demo || !self.settings.free_camera.is_on() {
            return None;
        }
        let cmd = self.host.user_cmd(self.host.latest_user_cmd()).unwrap_or_default();
        let now = (Vec3::from(cmd.angles.map(angles::from_short)), self.host.milliseconds());
        let mut camera =
            flying.unwrap_or(FreeCamera { origin: self.player.eye(), angles: self.player.view_angles, last: now });
        // The cvar outlasts a jump in the demo, which this module does not, and a script may set it.
        let (told, shown) = (self.settings.free_camera_at.text(), camera.describe());
        if !told.is_empty() && told != shown.as_bytes() {
            let [x, y, z, pitch, yaw] = number::floats(told).map(|part| if part.is_finite() { part } else { 0.0 });
            (camera.origin, camera.angles) = (Vec3::new(x, y, z), Vec3::new(pitch, yaw, 0.0));
        }
        camera.steer(&cmd, now, self.settings.free_camera_speed.float().clamp(0.0, 10_000.0));
        self.host.set_cvar("cg_freeCameraAt", camera.describe());
        self.camera.free = Some(camera);
        Some((camera.origin, camera.angles))
    }
}

impl FreeCamera {
    fn steer(&mut self, cmd: &UserCmd, now: (Vec3, i32), speed: f32) {
        let (last_angles, last_time) = std::mem::replace(&mut self.last, now);
        let turned = (self.angles + now.0 - last_angles).map(angles::wrap);
        self.angles = Vec3::new(turned.x.clamp(-89.0, 89.0), turned.y, 0.0);
        let (facing, seconds) = (Basis::new(self.angles), now.1.wrapping_sub(last_time).clamp(0, 200) as f32 / 1000.0);
        let push =
            facing.forward * f32::from(cmd.forward) + facing.right * f32::from(cmd.right) + Vec3::Z * f32::from(cmd.up);
        self.origin += (push / 127.0).clamp_length_max(1.0) * speed * seconds;
    }

    fn describe(&self) -> String {
        let (Vec3 { x, y, z }, Vec3 { x: pitch, y: yaw, .. }) = (self.origin, self.angles);
        format!("{x:.1} {y:.1} {z:.1} {pitch:.1} {yaw:.1}")
    }
}
