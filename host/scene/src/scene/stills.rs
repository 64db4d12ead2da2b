//! Single pictures of a map or a model, which no module makes.

use glam::Vec3;
use temblor_abi::angles::Basis;
use temblor_abi::{Bounds, RefDef, RefEntity, ViewFlags};

use crate::assets::{Materials, Model};
use crate::{Scene, SceneError, Screenshot, compose};

/// Stills.
impl Scene {
    /// Draws the world alone over the whole picture, 90° across. `angles` are pitch, yaw and roll; `time` is in ms.
    pub fn shoot_world(&mut self, eye: Vec3, angles: Vec3, time: i32) -> Result<Screenshot, SceneError> {
        let (width, height) = (self.frame.size.width as i32, self.frame.size.height as i32);
        let fov_y = 2.0 * (height as f32).atan2(width as f32).to_degrees();
        let axes = Basis::new(angles).axes();
        self.clear_scene();
        self.render_scene(&RefDef { width, height, fov_x: 90.0, fov_y, origin: eye, axes, time, ..RefDef::default() });
        self.end_frame_with_screenshot(time)
    }

    /// Draws a model alone, as large as fits, on grey. It is seen along `angles`, which are pitch and yaw.
    pub fn shoot_model(
        &mut self,
        model: &RefEntity,
        [pitch, yaw]: [f32; 2],
        time: i32,
    ) -> Result<Screenshot, SceneError> {
        const FOV: f32 = 30.0;
        let (width, height) = (self.frame.size.width as f32, self.frame.size.height as f32);
        let bounds = match self.assets.models.get(model.model) {
            Some(Model::Mesh(levels)) => {
                levels[0].file.frames.get(model.frame as usize).map(|cycle| levels[0].file.bounds[cycle.first])
            }
            _ => None,
        };
        let bounds = bounds.filter(|bounds| bounds.min.cmple(bounds.max).all()).unwrap_or(Bounds::POINT).grown(0.5);
        // It is scaled to one size, so that neither the near nor the far plane cuts it.
        let (tangent, scale) = ((FOV / 2.0).to_radians().tan(), 200.0 / bounds.min.distance(bounds.max));
        let [fov_x, fov_y] = [width, height].map(|side| 2.0 * (tangent * side / width.min(height)).atan().to_degrees());
        let axes = Basis::new(Vec3::new(pitch, yaw, 0.0)).axes();
        let origin = bounds.center() * scale - axes[0] * 100.0 / tangent;
        compose::add_picture(
            &mut self.frame,
            &self.assets.materials,
            Materials::FILL,
            [0.0, 0.0, width, height],
            [0.0; 4],
            [56, 60, 68, 255],
        );
        self.add_entity(&RefEntity { axes: Vec3::AXES.map(|axis| axis * scale), ..*model })?;
        let (width, height, flags) = (width as i32, height as i32, ViewFlags::NO_WORLD);
        self.render_scene(&RefDef { width, height, fov_x, fov_y, origin, axes, time, flags, ..RefDef::default() });
        self.end_frame_with_screenshot(time)
    }
}
