//! The calls that fill a screen.

use glam::Vec3;
use temblor_abi::{Font, FontMetrics, PolyVert, RefDef, RefEntity, ShaderId, ViewFlags};
use temblor_renderer::{Light, Rect, Rgba};

use super::WHITE;
use crate::assets::{Materials, Typeface};
use crate::compose::{self, Camera, Extras, Sources};
use crate::{Pvs, Scene, SceneError};

/// Drawing. Scenes and pictures appear in the order of the calls.
impl Scene {
    /// Starts an empty scene.
    pub fn clear_scene(&mut self) {
        self.contents.clear_scene();
    }

    /// Adds an entity. It fails only for a kind that does not exist.
    pub fn add_entity(&mut self, entity: &RefEntity) -> Result<(), SceneError> {
        self.contents.add_entity(entity)
    }

    /// Adds a convex fan in the world's space, unless `shader` is `NONE`.
    pub fn add_polygon(&mut self, shader: ShaderId, corners: &[PolyVert]) {
        if shader != ShaderId::NONE {
            self.contents.add_polygon(self.assets.materials.by_handle(shader), corners);
        }
    }

    /// Sets the glowing convex polygons that each view of the world shows, whatever its scene holds.
    pub fn set_markers(&mut self, markers: impl IntoIterator<Item = (Rgba, Vec<Vec3>)>) {
        let paint = |(color, corners): (Rgba, Vec<Vec3>)| {
            corners.into_iter().map(|position| PolyVert { position, color, ..PolyVert::default() }).collect()
        };
        self.markers = markers.into_iter().map(paint).collect();
    }

    /// Adds a light that brightens what it falls on. Colours run from 0 to 1.
    pub fn add_light(&mut self, origin: Vec3, radius: f32, color: Vec3) {
        self.contents.add_light(Light { origin, radius, color, additive: false });
    }

    /// Adds a light whose colour is added to what it falls on.
    pub fn add_additive_light(&mut self, origin: Vec3, radius: f32, color: Vec3) {
        self.contents.add_light(Light { origin, radius, color, additive: true });
    }

    /// Lets the visibility worker start on a view that will be rendered, while its entities are still being added.
    pub fn announce_view(&mut self, view: &RefDef) {
        if let Some((world, camera)) = self.world.as_ref().zip(self.camera(view)) {
            self.visibility.request(world, camera.viewpoint(world));
        }
    }

    /// Draws the scene into the view's rectangle, and starts an empty one.
    pub fn render_scene(&mut self, view: &RefDef) {
        if !view.flags.contains(ViewFlags::NO_WORLD) {
            self.markers.iter().for_each(|corners| self.contents.add_polygon(Materials::MARKER, corners));
        }
        if let Some(camera) = self.camera(view).filter(|_| !self.frame.is_full()) {
            if view.flags.contains(ViewFlags::HYPERSPACE) {
                let (Rect { x, y, width, height }, grey) = (camera.rect, view.time as u8);
                let (area, color) = ([x, y, width, height].map(|side| side as f32), [grey, grey, grey, 255]);
                compose::add_picture(&mut self.frame, &self.assets.materials, Materials::FILL, area, [0.0; 4], color);
            }
            let world = self.world.as_ref().filter(|_| !view.flags.contains(ViewFlags::NO_WORLD));
            if world.is_some() {
                self.assets.release_unused();
            }
            if self.graphics.no_dynamic_lights {
                self.contents.clear_lights();
            }
            let (graphics, extras) = (&self.graphics, Extras::register(&mut self.assets, &self.graphics));
            let without = self.settings.without;
            let sources = Sources { assets: &self.assets, world, contents: &self.contents, graphics, extras, without };
            self.composer.add_scene(&mut self.frame, &camera, sources, &mut self.visibility);
            if world.is_some() {
                self.anchor = camera.anchor;
                self.visibility.count_view(&mut self.meter);
            }
        }
        self.clear_scene();
    }

    fn camera(&self, view: &RefDef) -> Option<Camera> {
        let mut camera = Camera::new(view)?;
        camera.anchor = match self.graphics.pvs {
            Pvs::Followed => camera.anchor,
            Pvs::Locked => self.anchor.or(camera.anchor),
            Pvs::Ignored => None,
        };
        Some(camera)
    }

    /// Sets the colour of later pictures: RGBA from 0 to 1, or white.
    pub fn set_color(&mut self, color: Option<[f32; 4]>) {
        self.color = color.map_or(WHITE, |color| color.map(|channel| (channel * 255.0) as u8));
    }

    /// Draws a rectangle. `area` is x, y, width and height in pixels; `image` is s1, t1, s2 and t2.
    #[doc(alias = "R_DrawStretchPic")]
    pub fn draw_picture(&mut self, area: [f32; 4], image: [f32; 4], shader: ShaderId) {
        let materials = &self.assets.materials;
        compose::add_picture(&mut self.frame, materials, materials.by_handle(shader), area, image, self.color);
    }

    /// Draws a line of Windows-1252 from a point on its baseline, in glyphs made for `size`. All is in pixels.
    pub fn draw_text(&mut self, pen: [f32; 2], font: Font, size: f32, text: &[u8]) {
        compose::add_text(&mut self.frame, &mut self.assets, pen, font, size, text, self.color);
    }

    /// The measures that [`Self::draw_text`] keeps to.
    pub fn font_metrics(font: Font) -> &'static FontMetrics {
        &Typeface::of(font).metrics
    }
}
