//! The render thread's end: it owns the output and the renderer.

use temblor_renderer::Description;

use super::library::Library;
use super::plugin::Plugin;
use crate::assets::Upload;
use crate::frame::FrameData;
use crate::{Output, SceneError, Screenshot};

pub(super) struct Request {
    pub(super) task: Task,
    /// Handed over before the frame.
    pub(super) uploads: Vec<Upload>,
    pub(super) frame: FrameData,
}

pub(super) enum Task {
    /// Tries a renderer on the frame, unseen, and keeps it if it draws.
    Start(Library),
    Draw {
        vsync: bool,
        capture: bool,
    },
}

pub(super) struct Reply {
    pub(super) frame: FrameData,
    pub(super) outcome: Result<Outcome, SceneError>,
}

pub(super) enum Outcome {
    Started(Description),
    Shown,
    Captured(Screenshot),
}

pub(super) struct Painter {
    /// The renderer, or why there is none. It comes before the output so that it ends first.
    plugin: Result<Plugin, SceneError>,
    output: Box<dyn Output>,
    pixels: Vec<u32>,
}

impl Painter {
    pub(super) fn new(output: Box<dyn Output>) -> Self {
        let plugin = Err(SceneError::Renderer { name: "thread".into(), cause: "no renderer has started".into() });
        Self { plugin, output, pixels: Vec::new() }
    }

    pub(super) fn serve(&mut self, Request { task, uploads, frame }: Request) -> Reply {
        let outcome = match task {
            Task::Start(library) => self.start(library, &uploads, &frame),
            Task::Draw { vsync, capture } => {
                self.draw(&uploads, &frame, vsync, capture).inspect_err(|error| self.plugin = Err(error.clone()))
            }
        };
        Reply { frame, outcome }
    }

    fn start(&mut self, library: Library, uploads: &[Upload], frame: &FrameData) -> Result<Outcome, SceneError> {
        let mut plugin = Plugin::start(library, self.output.as_mut(), frame.size)?;
        plugin.draw(uploads, frame, &mut self.pixels, false)?;
        let description = plugin.description();
        self.plugin = Ok(plugin);
        Ok(Outcome::Started(description))
    }

    fn draw(
        &mut self,
        uploads: &[Upload],
        frame: &FrameData,
        vsync: bool,
        capture: bool,
    ) -> Result<Outcome, SceneError> {
        let plugin = self.plugin.as_mut().map_err(|error| error.clone())?;
        plugin.draw(uploads, frame, &mut self.pixels, capture)?;
        plugin.present(&self.pixels, vsync)?;
        if !capture {
            return Ok(Outcome::Shown);
        }
        let rgb = self.pixels.iter().flat_map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift) as u8)).collect();
        Ok(Outcome::Captured(Screenshot { size: frame.size, rgb }))
    }
}
