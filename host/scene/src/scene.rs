//! The drawing services, as modules and the client call them.

mod drawing;
mod loading;
mod queries;
mod stills;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use temblor_abi::PolyVert;
use temblor_files::Files;
use temblor_renderer::Rgba;

use crate::assets::Assets;
use crate::compose::{self, Composer, Contents};
use crate::frame::FrameData;
use crate::graphics::Meter;
use crate::render::RenderThread;
use crate::visibility::Visibility;
use crate::world::{Marker, World};
use crate::{Description, Graphics, Output, RendererSource, SceneError, Screenshot, Size, Speeds, Techniques};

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
