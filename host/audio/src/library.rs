//! Effects by name and by handle.

use std::collections::HashMap;
use std::sync::Arc;

use temblor_abi::SoundId;
use temblor_files::{FileError, Files, GamePath};
use temblor_formats::sound::{EXTENSIONS, Sound};

const MAX_SOUNDS: usize = 4096;
const MAX_BYTES: usize = 1 << 30;

#[derive(Default)]
pub(crate) struct Library {
    handles: HashMap<GamePath, SoundId>,
    /// Handle n is element n − 1.
    sounds: Vec<Arc<Sound>>,
    /// Of their samples. The sound that crosses the limit is the last.
    bytes: usize,
    /// The last level's, until it is clear which of them this one uses too.
    earlier: HashMap<GamePath, Arc<Sound>>,
    /// Unused, but perhaps still playing.
    retired: Vec<Arc<Sound>>,
}

impl Library {
    /// With nothing to play on, a file that exists gets a handle and is not decoded.
    pub(crate) fn register(&mut self, files: &Files, path: GamePath, audible: bool) -> SoundId {
        if let Some(&known) = self.handles.get(&path) {
            return known;
        } else if self.handles.len() == MAX_SOUNDS || self.bytes >= MAX_BYTES {
            log::warn!("{path}: a level may have only {MAX_SOUNDS} sounds, of {} MiB in all", MAX_BYTES >> 20);
            return SoundId::NONE;
        }
        let exists = || path.candidates(&EXTENSIONS).iter().any(|name| files.locate(name).is_some());
        let unread = || exists().then(|| Arc::new(Sound { rate: 1, samples: Vec::new() }));
        let sound = self.earlier.remove(&path).or_else(|| if audible { load(files, &path) } else { unread() });
        let id = sound.map_or(SoundId::NONE, |sound| {
            self.bytes += size_of_val(&sound.samples[..]);
            self.sounds.push(sound);
            SoundId(self.sounds.len() as i32)
        });
        *self.handles.entry(path).or_insert(id)
    }

    /// A sound that has something to play.
    pub(crate) fn get(&self, id: SoundId) -> Option<&Arc<Sound>> {
        self.sounds.get(usize::try_from(id.0).ok()?.checked_sub(1)?).filter(|sound| !sound.samples.is_empty())
    }

    pub(crate) fn begin_level(&mut self) {
        self.retired.retain(|sound| Arc::strong_count(sound) > 1);
        self.retired.extend(self.earlier.drain().map(|(_, sound)| sound));
        let handles = std::mem::take(&mut self.handles).into_iter();
        self.earlier = handles.filter_map(|(path, id)| Some((path, self.get(id)?.clone()))).collect();
        self.sounds.clear();
        self.bytes = 0;
    }
}

fn load(files: &Files, path: &GamePath) -> Option<Arc<Sound>> {
    let file = files.read_any(path, &EXTENSIONS).inspect_err(report).ok()?;
    Sound::decode(file.bytes).inspect_err(|error| log::warn!("{}: {error}", file.location)).ok().map(Arc::new)
}

/// A missing file is no news: modules probe for sounds, and a third of OpenArena's maps name music that it lacks.
pub(crate) fn report(error: &FileError) {
    log::log!(if matches!(error, FileError::NotFound(_)) { log::Level::Debug } else { log::Level::Warn }, "{error}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_holds_for_one_level_and_what_later_ones_leave_unused_is_freed() {
        let (files, mut library) = (temblor_fixtures::files(), Library { bytes: MAX_BYTES - 1, ..Library::default() });
        let register =
            |library: &mut Library, name: &str| library.register(&files, GamePath::parse(name).unwrap(), true);
        let (shot, hum) = ("sound/weapons/shotgun/sshotf1b.wav", "sound/weapons/rocket/rockfly.wav");
        assert_eq!([shot, hum].map(|name| register(&mut library, name)), [SoundId(1), SoundId::NONE]);
        let first = Arc::downgrade(library.get(SoundId(1)).unwrap());
        for _ in 0..3 {
            library.begin_level();
            assert_eq!(register(&mut library, hum), SoundId(1));
        }
        assert_eq!(first.strong_count(), 0);
    }
}
