//! The drawing services, as modules and the client call them.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use temblor_abi::angles::Basis;
use temblor_abi::{
    Bounds, Font, FontMetrics, ModelId, Orientation, PolyVert, RefDef, RefEntity, ShaderId, SkinId, ViewFlags,
};
use temblor_files::Files;
use temblor_formats::bsp::Bsp;
use temblor_renderer::{Light, Rect, Rgba};
use temblor_text::ByteSlice;

use crate::assets::{Assets, Materials, Model, Typeface};
use crate::compose::{self, Camera, Composer, Contents, Extras, Sources};
use crate::frame::FrameData;
use crate::graphics::Meter;
use crate::render::RenderThread;
use crate::visibility::Visibility;
use crate::world::{Marker, World};
use crate::{
    Description, Graphics, GridLight, Marks, Output, Pvs, RendererSource, SceneError, Screenshot, Size, Speeds,
    Techniques,
};

const WHITE: Rgba = [255; 4];

/// How frames reach the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Whether visibility, drawing and image decoding have threads of their own. Only [`Scene::new`] reads this.
    pub threads: bool,
    /// What is switched off, to be measured. It must not change once the scene is made.
    pub without: Techniques,
    /// Whether showing a frame waits for the display.
    pub vsync: bool,
    /// How long a finished frame waits for a busy renderer before it is dropped. A timedemo or a video needs `None`.
    ///
    /// The default outlasts a refresh at 50 Hz, so vsync paces the game, while a hidden window or a slow renderer costs
    /// frames and never stalls the network.
    pub patience: Option<Duration>,
    /// How long anything else waits before it takes the renderer for stuck. Only [`Scene::new`] reads this.
    pub longest_wait: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            threads: true,
            without: Techniques::empty(),
            vsync: false,
            patience: Some(Duration::from_millis(25)),
            longest_wait: Duration::from_secs(30),
        }
    }
}

impl Settings {
    pub(crate) fn uses(&self, technique: Techniques) -> bool {
        !self.without.contains(technique)
    }
}

/// One screen's drawing, with the assets and the renderer behind it.
///
/// Every argument may come straight from a module. A bad handle draws nothing or the default material, and a shape
/// with a NaN is dropped. Registering returns the same handle for the same name, or `NONE`.
pub struct Scene {
    /// May be changed between frames.
    pub settings: Settings,
    graphics: Graphics,
    /// The eye in the last view of the world that followed the visibility table.
    anchor: Option<Vec3>,
    meter: Meter,
    assets: Assets,
    world: Option<Arc<World>>,
    contents: Contents,
    color: Rgba,
    frame: FrameData,
    composer: Composer,
    marker: Marker,
    markers: Vec<Vec<PolyVert>>,
    visibility: Visibility,
    render: RenderThread,
}

/// The renderer and the screen.
impl Scene {
    /// Reads the material scripts, starts the threads, and loads the renderer.
    pub fn new(
        files: Arc<Files>,
        output: Box<dyn Output>,
        renderer: &RendererSource,
        settings: Settings,
    ) -> Result<Self, SceneError> {
        let mut scene = Self {
            settings,
            graphics: Graphics::default(),
            anchor: None,
            meter: Meter::default(),
            assets: Assets::new(files, settings.threads),
            world: None,
            contents: Contents::default(),
            color: WHITE,
            markers: Vec::new(),
            frame: FrameData::new(output.size()),
            composer: Composer::default(),
            marker: Marker::default(),
            visibility: Visibility::start(settings)?,
            render: RenderThread::start(output, settings)?,
        };
        scene.replace_renderer(renderer)?;
        Ok(scene)
    }

    /// Swaps renderers; every handle stays good. On an error the old one goes on drawing.
    pub fn replace_renderer(&mut self, renderer: &RendererSource) -> Result<(), SceneError> {
        self.render.replace(renderer, &mut self.assets.uploads, self.frame.size)
    }

    /// The name that the renderer was loaded under.
    pub fn renderer_name(&self) -> &str {
        &self.render.name
    }

    /// What the renderer draws with.
    pub fn description(&self) -> &Description {
        &self.render.description
    }

    /// The size of the picture.
    pub fn size(&self) -> Size {
        self.frame.size
    }

    /// Changes it, from the frame in the making.
    pub fn resize(&mut self, size: Size) {
        self.frame.size = Size::new(size.width, size.height);
    }

    /// Sets how this screen and later ones are drawn, and starts the clock of [`Speeds::main`].
    pub fn begin_screen(&mut self, graphics: Graphics) {
        self.graphics = graphics;
        self.meter.start();
    }

    /// The cost of the latest frames.
    pub fn speeds(&self) -> Speeds {
        let (visibility, render) = (self.visibility.last_time(), self.render.last_time());
        let shown_by = self.render.expected_end();
        Speeds { tally: self.frame.tally.get(), visibility, render, shown_by, ..self.meter.speeds }
    }

    /// Sends the screen to be drawn, over black, and starts the next. `real_time` is for 2D materials, in ms.
    ///
    /// Returns false if the frame was dropped because the one before is still being shown. An error comes from an
    /// earlier frame: the renderer has ended, and later frames fail too until it is [replaced](Self::replace_renderer).
    pub fn end_frame(&mut self, real_time: i32) -> Result<bool, SceneError> {
        self.close_frame(real_time);
        self.render.draw(&mut self.frame, &mut self.assets.uploads, self.settings)
    }

    /// Like [`Self::end_frame`], but waits for the picture and returns it.
    pub fn end_frame_with_screenshot(&mut self, real_time: i32) -> Result<Screenshot, SceneError> {
        self.close_frame(real_time);
        self.render.capture(&mut self.frame, &mut self.assets.uploads, self.settings)
    }

    /// Waits until the last frame has been shown.
    pub fn finish(&mut self) -> Result<(), SceneError> {
        self.render.finish()
    }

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

    fn close_frame(&mut self, real_time: i32) {
        let seconds = f64::from(real_time) / 1000.0;
        compose::finish_flat_views(&mut self.frame, seconds);
        self.assets.films.play(&mut self.frame, seconds);
        self.assets.tend_sheets();
        self.frame.options = self.graphics.options;
        self.frame.options.separate_stages = !self.settings.uses(Techniques::COLLAPSING);
        self.meter.stop();
        self.contents.clear_screen();
    }
}

/// Assets.
impl Scene {
    /// Forgets the world, every handle and the frame so far. Files that the level asks for again are not decoded
    /// again; the rest are let go when its world is first drawn.
    pub fn begin_level(&mut self, files: Arc<Files>) {
        self.set_world(None);
        self.assets.begin_level(files);
    }

    /// Starts a film, which plays while the material that this gives is drawn. Also gives its length in seconds.
    pub fn screen_film(&mut self, path: &temblor_files::GamePath, repeats: bool) -> Result<(ShaderId, f64), String> {
        self.assets.screen_film(path, repeats).map_err(|error| error.to_string())
    }

    /// Makes `map` the world. `name` is for messages.
    #[doc(alias = "R_LoadWorldMap")]
    pub fn load_world(&mut self, name: &[u8], map: Arc<Bsp>) -> Result<(), SceneError> {
        if self.world.as_ref().is_none_or(|world| world.map.checksum != map.checksum) {
            let world = World::build(name.as_bstr(), map, &mut self.assets)?;
            self.set_world(Some(Arc::new(world)));
        }
        Ok(())
    }

    fn set_world(&mut self, world: Option<Arc<World>>) {
        (self.world, self.anchor) = (world, None);
        self.visibility.forget_world();
        self.composer = Composer::default();
        self.contents.clear_screen();
        self.frame.clear();
    }

    /// A model or a sprite of any format, or `*N` for a model of the world.
    pub fn register_model(&mut self, name: &[u8]) -> ModelId {
        let brush_models = self.world.as_ref().map_or(0, |world| world.map.models.len());
        self.assets.register_model(name, brush_models).unwrap_or(ModelId::NONE)
    }

    /// A `.skin` file.
    pub fn register_skin(&mut self, name: &[u8]) -> SkinId {
        self.assets.register_skin(name).unwrap_or(SkinId::NONE)
    }

    /// A scripted material, or else an image.
    pub fn register_shader(&mut self, name: &[u8]) -> ShaderId {
        self.assets.register_shader(name, true)
    }

    /// The same, but a plain image is clamped and gets no mipmaps.
    pub fn register_shader_no_mip(&mut self, name: &[u8]) -> ShaderId {
        self.assets.register_shader(name, false)
    }

    /// Draws `new` wherever `old` is used, with its time set back by `time_offset` seconds. Equal names undo that.
    pub fn remap_shader(&mut self, old: &[u8], new: &[u8], time_offset: f32) {
        self.assets.remap_material(old, new, if time_offset.is_finite() { time_offset } else { 0.0 });
    }
}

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

/// Questions about models and the world.
impl Scene {
    /// The box around a model's first frame; a point for a bad handle.
    pub fn model_bounds(&self, model: ModelId) -> Bounds {
        match self.assets.models.get(model) {
            Some(Model::Mesh(levels)) => levels[0].file.stated_bounds[0],
            Some(&Model::Brush(number)) => {
                let model = self.world.as_ref().and_then(|world| world.map.models.get(number));
                model.map_or(Bounds::POINT, |model| Bounds::new(model.mins, model.maxs))
            }
            None => Bounds::POINT,
        }
    }

    /// How many frames a model has, and how many skins of its own.
    pub fn model_counts(&self, model: ModelId) -> [usize; 2] {
        let Some(Model::Mesh(levels)) = self.assets.models.get(model) else { return [0; 2] };
        let (file, materials) = (&levels[0].file, levels[0].materials.iter().map(Vec::len).max().unwrap_or(0));
        [
            file.frames.len(),
            if file.skins.is_empty() && file.sprite.is_none() { materials } else { file.skins.len() }.max(1),
        ]
    }

    /// Where a tag is at `fraction` of the way between two frames, if the model has it.
    pub fn lerp_tag(&self, model: ModelId, from: i32, to: i32, fraction: f32, tag: &[u8]) -> Option<Orientation> {
        self.assets.models.tag(model, [from, to], fraction, tag)
    }

    /// The map's light at a point, if it has a light grid.
    pub fn light_for_point(&self, point: Vec3) -> Option<GridLight> {
        self.world.as_ref()?.light_at(point, &self.graphics.options)
    }

    /// Whether `to` may be visible from `from`. Closed doors are not considered.
    pub fn in_pvs(&self, from: Vec3, to: Vec3) -> bool {
        self.world.as_ref().is_some_and(|world| {
            let clusters = world.cluster_at(from).zip(world.cluster_at(to));
            clusters.is_some_and(|(from, to)| world.map.visibility.as_ref().is_none_or(|table| table.sees(from, to)))
        })
    }

    /// The pieces of the world under a convex polygon, along `projection`. Pieces that do not fit are left out.
    pub fn mark_fragments(
        &mut self,
        polygon: &[Vec3],
        projection: Vec3,
        max_points: usize,
        max_fragments: usize,
    ) -> &Marks {
        self.marker.clear();
        if let Some(world) = &self.world {
            self.marker.project(world, polygon, projection, max_points, max_fragments);
        }
        &self.marker.marks
    }
}
