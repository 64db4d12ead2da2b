//! Music, decoded a little ahead of the mixer.

use std::collections::VecDeque;

use crossbeam_queue::ArrayQueue;
use temblor_files::{Files, GamePath, Location};
use temblor_formats::sound::{EXTENSIONS, Stream};

use crate::library::report;

pub(crate) struct Track {
    stream: Stream,
    location: Location,
    /// What plays when this ends.
    repeated: Option<GamePath>,
    decoded: VecDeque<[i16; 2]>,
    /// Whether it has given a frame. A track that has none must not repeat.
    sounded: bool,
}

impl Track {
    pub(crate) fn open(files: &Files, path: &GamePath, repeated: Option<GamePath>) -> Option<Self> {
        let is_film = path.extension().is_some_and(|extension| extension == "roq");
        let file = if is_film { files.read(path) } else { files.read_any(path, &EXTENSIONS) };
        let file = file.inspect_err(report).ok()?;
        let stream = Stream::open(file.bytes).inspect_err(|error| log::warn!("{}: {error}", file.location)).ok()?;
        Some(Self { stream, location: file.location, repeated, decoded: VecDeque::new(), sounded: false })
    }

    pub(crate) fn rate(&self) -> u32 {
        self.stream.rate()
    }

    /// Fills the queue, and gives the track that is playing afterwards.
    pub(crate) fn feed(mut self, files: &Files, queue: &ArrayQueue<[i16; 2]>) -> Option<Self> {
        while !queue.is_full() {
            if let Some(frame) = self.decoded.pop_front() {
                self.sounded |= queue.push(frame).is_ok();
                continue;
            }
            match self.stream.next_piece().inspect_err(|error| log::warn!("{}: {error}", self.location)).ok()? {
                Some(frames) => self.decoded = frames.into(),
                None if self.sounded => return Self::open(files, &self.repeated.clone()?, self.repeated),
                None => return None,
            }
        }
        Some(self)
    }
}
