//! The main thread's end of the render thread.

mod library;
mod painter;
mod plugin;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use temblor_renderer::table::RendererTable;
use temblor_renderer::{Description, Renderer};

use crate::assets::Uploads;
use crate::frame::FrameData;
use crate::worker::Worker;
use crate::{Output, SceneError, Settings, Size, Techniques};
use library::Library;
use painter::{Outcome, Painter, Reply, Request, Task};

/// A renderer to load.
#[derive(Clone)]
pub struct RendererSource {
    /// For messages, and for the name of its private copy.
    pub name: String,
    /// Where its code is.
    pub code: RendererCode,
    /// A folder that no module or download can write to. Libraries are loaded only from copies in it.
    pub cache: PathBuf,
}

/// Where a renderer's code is.
#[derive(Clone)]
pub enum RendererCode {
    /// The bytes of a dynamic library.
    Embedded(&'static [u8]),
    /// A dynamic library on disk. It may be overwritten once it is loaded.
    File(PathBuf),
    /// In this program.
    Linked(LinkedRenderer),
}

/// A renderer's type, as a value. Unlike a bare table, it cannot hold the functions of two.
#[derive(Clone, Copy)]
pub struct LinkedRenderer(RendererTable);

impl LinkedRenderer {
    /// The one that runs `R`.
    pub const fn of<R: Renderer>() -> Self {
        Self(RendererTable::of::<R>())
    }
}

/// A finished picture.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    /// Its size.
    pub size: Size,
    /// Three bytes for each pixel, top row first.
    pub rgb: Vec<u8>,
}

pub(crate) struct RenderThread {
    worker: Worker<Request, Reply>,
    /// The last frame that came back. Its buffers are the next to be filled.
    spare: Option<FrameData>,
    longest_wait: Duration,
    /// Whether the request in flight has outlasted that, so that nothing waits for it again.
    is_stuck: bool,
    pub(crate) name: String,
    pub(crate) description: Description,
}

impl RenderThread {
    /// It draws nothing until it has a renderer.
    pub(crate) fn start(output: Box<dyn Output>, settings: Settings) -> Result<Self, SceneError> {
        let worker = Worker::start("render", settings.threads && settings.uses(Techniques::THREAD), move || {
            let mut painter = Painter::new(output);
            move |request| painter.serve(request)
        })?;
        let longest_wait = settings.longest_wait;
        Ok(Self {
            worker,
            spare: None,
            longest_wait,
            is_stuck: false,
            name: String::new(),
            description: Description::default(),
        })
    }

    /// The old renderer stays unless the new one loads, takes every asset and draws a frame.
    pub(crate) fn replace(
        &mut self,
        source: &RendererSource,
        uploads: &mut Uploads,
        size: Size,
    ) -> Result<(), SceneError> {
        let library = Library::load(source)?;
        // A failure of the old renderer no longer matters, unless it keeps the thread.
        if let Err(stuck @ SceneError::Stuck { .. }) = self.wait(None) {
            return Err(stuck);
        }
        let mut frame = self.spare.take().unwrap_or_else(|| FrameData::new(size));
        frame.size = size;
        if uploads.starts_afresh() {
            frame.clear();
        }
        self.worker.send(Request { task: Task::Start(library), uploads: uploads.all(), frame });
        if let Some(Outcome::Started(description)) = self.wait(Some(&source.name))? {
            (self.name, self.description) = (source.name.clone(), description);
            uploads.take_new();
        }
        Ok(())
    }

    /// Sends `frame` to be drawn and leaves an empty one in its place. Returns false if it was dropped instead.
    pub(crate) fn draw(
        &mut self,
        frame: &mut FrameData,
        uploads: &mut Uploads,
        settings: Settings,
    ) -> Result<bool, SceneError> {
        self.submit(frame, uploads, Task::Draw { vsync: settings.vsync, capture: false }, settings.patience)
    }

    /// Draws `frame` now and returns the picture.
    pub(crate) fn capture(
        &mut self,
        frame: &mut FrameData,
        uploads: &mut Uploads,
        settings: Settings,
    ) -> Result<Screenshot, SceneError> {
        self.submit(frame, uploads, Task::Draw { vsync: settings.vsync, capture: true }, None)?;
        match self.wait(None)? {
            Some(Outcome::Captured(screenshot)) => Ok(screenshot),
            _ => unreachable!("a capture is answered with a picture or an error"),
        }
    }

    /// The thread's time over the last frame that came back.
    pub(crate) fn last_time(&self) -> Duration {
        self.worker.last_time
    }

    pub(crate) fn expected_end(&self) -> Option<Instant> {
        self.worker.expected_end()
    }

    /// Waits until the frame in flight has been shown.
    pub(crate) fn finish(&mut self) -> Result<(), SceneError> {
        self.wait(None).map(drop)
    }

    fn submit(
        &mut self,
        frame: &mut FrameData,
        uploads: &mut Uploads,
        task: Task,
        patience: Option<Duration>,
    ) -> Result<bool, SceneError> {
        let previous = if patience.is_some() { self.collect(patience) } else { self.wait(None) };
        let sending = previous.is_ok() && !self.worker.is_busy();
        if sending {
            let mut next = self.spare.take().unwrap_or_else(|| FrameData::new(frame.size));
            next.size = frame.size;
            self.worker.send(Request { task, uploads: uploads.take_new(), frame: std::mem::replace(frame, next) });
        }
        frame.clear();
        previous.map(|_| sending)
    }

    /// Takes the reply that is due, if any, and gives up on a renderer that is in an endless loop.
    fn wait(&mut self, newcomer: Option<&str>) -> Result<Option<Outcome>, SceneError> {
        let outcome = self.collect(Some(self.longest_wait));
        self.is_stuck = self.worker.is_busy();
        let name = newcomer.unwrap_or(&self.name);
        if self.is_stuck { Err(SceneError::Stuck { name: name.into(), waited: self.longest_wait }) } else { outcome }
    }

    fn collect(&mut self, patience: Option<Duration>) -> Result<Option<Outcome>, SceneError> {
        let patience = if self.is_stuck { Some(Duration::ZERO) } else { patience };
        let Some(Reply { frame, outcome }) = self.worker.receive(patience) else { return Ok(None) };
        self.spare = Some(frame);
        match (outcome?, std::mem::take(&mut self.is_stuck)) {
            // It has taken over, but has missed the assets that came meanwhile.
            (Outcome::Started(_), true) => {
                Err(SceneError::Renderer { name: "that was loading".into(), cause: "it started too late".into() })
            }
            (outcome, _) => Ok(Some(outcome)),
        }
    }
}

/// Joining a thread that is stuck would keep the program from ending.
impl Drop for RenderThread {
    fn drop(&mut self) {
        if matches!(self.finish(), Err(SceneError::Stuck { .. })) {
            self.worker.abandon();
        }
    }
}
