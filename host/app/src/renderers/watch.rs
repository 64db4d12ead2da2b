//! Noticing that a renderer has been rebuilt.
//!
//! An event from the system is only a hint to look: some are lost, and some file systems send none. What counts is that
//! a library's size or time has changed and has then stayed put, so that the linker is done with it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use temblor_scene::RendererCode;

use super::Catalog;

const SETTLING: Duration = Duration::from_millis(150);
/// How often it looks without a hint.
const POLLING: Duration = Duration::from_secs(2);

/// Each renderer on disk, by name: its file, with its size and time if it exists.
type Survey = BTreeMap<String, (PathBuf, Option<(u64, SystemTime)>)>;

enum Signal {
    Hint,
    Stop,
}

/// A thread that only reports. The engine reloads between frames.
pub(super) struct Watch {
    followed: String,
    /// The names whose files have changed or gone, and whether each still exists.
    reports: Receiver<(String, bool)>,
    signals: Sender<Signal>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
pub(super) struct Changes {
    pub(super) any: bool,
    /// The followed renderer has a new file. One that is merely gone, as after `cargo clean`, draws on.
    pub(super) wanted_file: bool,
}

impl Watch {
    pub(super) fn start(catalog: Catalog, wanted: &str) -> Self {
        let followed = catalog.find(wanted).map(|source| source.name).unwrap_or_default();
        let ((signals, inbox), (reporter, reports), known) = (channel(), channel(), survey(&catalog));
        let hints = signals.clone();
        let thread = std::thread::Builder::new().name("renderer watch".into());
        let thread = thread.spawn(move || watch(&catalog, known, hints, &inbox, &reporter));
        let thread = thread.inspect_err(|error| log::warn!("rebuilt renderers need `renderer reload`: {error}")).ok();
        Self { followed, reports, signals, thread }
    }

    pub(super) fn follow(&mut self, name: &str) {
        self.followed = name.to_owned();
    }

    pub(super) fn take_changes(&self) -> Changes {
        let add = |sum: Changes, (name, exists)| Changes {
            any: true,
            wanted_file: sum.wanted_file || (exists && name == self.followed),
        };
        self.reports.try_iter().fold(Changes::default(), add)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        drop(self.signals.send(Signal::Stop));
        drop(self.thread.take().map(JoinHandle::join));
    }
}

fn survey(catalog: &Catalog) -> Survey {
    let stamp = |file: &PathBuf| file.metadata().and_then(|data| Ok((data.len(), data.modified()?))).ok();
    let on_disk = catalog.all().into_iter().filter_map(|source| match source.code {
        RendererCode::File(file) => Some((source.name, (file.clone(), stamp(&file)))),
        _ => None,
    });
    on_disk.collect()
}

fn watch(
    catalog: &Catalog,
    mut known: Survey,
    hints: Sender<Signal>,
    inbox: &Receiver<Signal>,
    reporter: &Sender<(String, bool)>,
) {
    // Opening and closing are masked, or the engine's own reading of a library would be a hint.
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(move |_| drop(hints.send(Signal::Hint)), config).ok();
    let mut unsettled = None;
    loop {
        let patience = if unsettled.is_some() { SETTLING } else { POLLING };
        // A watch on a file would end when the file is replaced, and one on a folder ends when a clean build removes it.
        if let Some(watcher) = watcher.as_mut().filter(|_| unsettled.is_none()) {
            catalog.places().for_each(|folder| drop(watcher.watch(folder, RecursiveMode::NonRecursive)));
        }
        let quiet = match inbox.recv_timeout(patience) {
            Ok(Signal::Hint) => false,
            Err(RecvTimeoutError::Timeout) => true,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return,
        };
        let now = survey(catalog);
        if quiet && unsettled.as_ref() == Some(&now) {
            for name in known.keys().chain(now.keys()).filter(|&name| known.get(name) != now.get(name)) {
                drop(reporter.send((name.clone(), now.get(name).is_some_and(|(_, stamp)| stamp.is_some()))));
            }
            known = now.clone();
        }
        unsettled = (now != known).then_some(now);
    }
}
