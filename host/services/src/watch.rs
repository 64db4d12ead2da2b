//! Noticing that a mod's modules or assets have changed on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use serde::{Deserialize, Serialize};
use temblor_abi::ModuleKind;
use temblor_console::Command;
use temblor_vm::Compilation;

use crate::Services;
use crate::modules::module_file;

/// A file counts as written when nothing has happened for this long.
const SETTLING: Duration = Duration::from_millis(100);
const ASSETS: [&str; 11] = ["shader", "tga", "jpg", "jpeg", "png", "pcx", "md3", "skin", "wav", "ogg", "roq"];
const PARTS: [(&str, Part); 4] = [
    ("game", Part::Module(ModuleKind::Game)),
    ("assets", Part::Assets),
    ("cgame", Part::Module(ModuleKind::Cgame)),
    ("ui", Part::Module(ModuleKind::Ui)),
];

/// What can be loaded again by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// One module.
    Module(ModuleKind),
    /// Materials, pictures, models and sounds.
    Assets,
}

/// Which of [`PARTS`] have changed.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Changes([bool; 4]);

#[derive(Default)]
pub(crate) struct Watch {
    /// The game's folder in the home folder, by which a change of game is noticed, and whether that existed.
    following: Option<(PathBuf, bool)>,
    watcher: Option<(RecommendedWatcher, Receiver<Event>)>,
    /// The files that have changed and the folders that have arrived, and when the last one did.
    unsettled: Option<(BTreeSet<PathBuf>, Instant)>,
    compiling: Option<(Changes, Vec<Compilation>)>,
}

impl Part {
    /// Those that a `mod reload` command asks for.
    pub fn named_by(command: &Command) -> Result<Vec<Self>, &'static str> {
        let is_named =
            |name: &str| command.args.get(2).is_none_or(|wanted| wanted.eq_ignore_ascii_case(name.as_bytes()));
        let parts: Vec<_> = PARTS.into_iter().filter(|(name, _)| is_named(name)).map(|(_, part)| part).collect();
        Some(parts)
            .filter(|parts| command.args.word(1).eq_ignore_ascii_case(b"reload") && !parts.is_empty())
            .ok_or("usage: mod reload [game, cgame, ui or assets]")
    }

    fn of(file: &Path) -> Option<Self> {
        let [stem, extension] =
            [file.file_stem()?, file.extension()?].map(|part| part.to_string_lossy().to_ascii_lowercase());
        let is_module =
            ["wasm", "qvm"].contains(&&*extension) && file.parent()?.file_name()?.eq_ignore_ascii_case("vm");
        let is_it = |part: &Self| match part {
            Self::Module(kind) => is_module && kind.name() == stem,
            Self::Assets => ASSETS.contains(&&*extension),
        };
        PARTS.map(|(_, part)| part).into_iter().find(is_it)
    }
}

impl Changes {
    /// Adds a file, or all that a folder holds: no event tells of what was in it before the system began to watch it.
    fn with(self, path: PathBuf) -> Self {
        if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            return path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).fold(self, Self::with);
        }
        let part = Part::of(&path);
        Self(std::array::from_fn(|index| self.0[index] || Some(PARTS[index].1) == part))
    }

    fn parts(self) -> impl Iterator<Item = Part> {
        PARTS.into_iter().zip(self.0).filter_map(|((_, part), has_changed)| has_changed.then_some(part))
    }
}

impl Services {
    /// The parts of the mod whose loose files have changed, once the modules among them are compiled. Ask in each frame.
    pub fn changed_parts(&self) -> Vec<Part> {
        let is_wanted =
            self.cvar(self.cvars.watch).is_on() && !self.cvar(self.cvars.game).text().is_empty() && !self.is_visiting();
        if !is_wanted {
            // Events that nobody takes would pile up, one for each line of the game's log.
            self.watch.replace(Watch::default());
            return Vec::new();
        }
        self.journal.ask(|| self.watch.borrow_mut().poll(self)).parts().collect()
    }
}

impl Watch {
    fn poll(&mut self, services: &Services) -> Changes {
        let files = services.files();
        let home = files.mod_folders().next().map(|folder| {
            (folder.to_owned(), self.following.as_ref().is_some_and(|old| old.1 && old.0 == folder) || folder.is_dir())
        });
        if self.following != home {
            let watcher =
                start(files.mod_folders()).inspect_err(|error| log::warn!("changed files need `mod reload`: {error}"));
            *self = Self { following: home, watcher: watcher.ok(), ..Self::default() };
        }
        for Event { kind, paths, .. } in self.watcher.iter().flat_map(|(_, events)| events.try_iter()) {
            let has_arrived = matches!(kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
            for path in paths.into_iter().filter(|path| Part::of(path).is_some() || has_arrived && path.is_dir()) {
                let (known, last) = self.unsettled.get_or_insert((BTreeSet::new(), Instant::now()));
                known.insert(path);
                *last = Instant::now();
            }
        }
        if let Some((paths, _)) =
            self.unsettled.take_if(|(_, last)| self.compiling.is_none() && last.elapsed() > SETTLING)
        {
            let changes = paths.into_iter().fold(Changes::default(), Changes::with);
            let kinds =
                changes.parts().filter_map(|part| if let Part::Module(kind) = part { Some(kind) } else { None });
            let modules = kinds.filter_map(|kind| module_file(&files, kind).ok().flatten());
            self.compiling = Some((changes, modules.map(|file| services.sandbox.compile_ahead(file.bytes)).collect()));
        }
        let done = self.compiling.take_if(|(_, compilations)| compilations.iter().all(Compilation::is_finished));
        let (changes, compilations) = done.unwrap_or_default();
        compilations.into_iter().for_each(|compilation| services.sandbox.finish(compilation));
        changes
    }
}

fn start<'a>(folders: impl Iterator<Item = &'a Path>) -> notify::Result<(RecommendedWatcher, Receiver<Event>)> {
    let (sender, events) = channel();
    let report = move |event: notify::Result<Event>| drop(event.map(|event| sender.send(event).is_ok()));
    // Opening and closing are masked, or the engine's own reading would count.
    let mut watcher = RecommendedWatcher::new(report, Config::default().with_event_kinds(EventKindMask::CORE))?;
    folders.filter(|folder| folder.is_dir()).try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
    Ok((watcher, events))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_watched_while_nobody_asks() {
        let (services, _home) = Services::of_empty_mod();
        let is_watching = ["1", "0", "1"].map(|setting| {
            services.set_cvar(services.cvars.watch, setting);
            services.changed_parts();
            services.watch.borrow().watcher.is_some()
        });
        assert_eq!(is_watching, [true, false, true]);
    }
}
