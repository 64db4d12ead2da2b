//! Effects by name and by handle.

use std::collections::HashMap;
use std::sync::Arc;

use temblor_abi::SoundId;
use temblor_files::{FileError, Files, GamePath};
use temblor_formats::sound::{EXTENSIONS, Sound};

const MAX_SOUNDS: usize = 4096;

#[derive(Default)]
pub(crate) struct Library {
    handles: HashMap<GamePath, SoundId>,
    /// Handle n is element n − 1.
    sounds: Vec<Arc<Sound>>,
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
        } else if self.handles.len() == MAX_SOUNDS {
            log::warn!("{path}: a level may have {MAX_SOUNDS} sounds");
            return SoundId::NONE;
        }
        let exists = || path.candidates(&EXTENSIONS).iter().any(|name| files.locate(name).is_some());
        let unread = || exists().then(|| Arc::new(Sound { rate: 1, samples: Vec::new() }));
        let sound = self.earlier.remove(&path).or_else(|| if audible { load(files, &path) } else { unread() });
        let id = sound.map_or(SoundId::NONE, |sound| {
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
    }
}

fn load(files: &Files, path: &GamePath) -> Option<Arc<Sound>> {
    // Modules probe for sounds, so a missing one is no news.
    let level =
        |error: &FileError| if matches!(error, FileError::NotFound(_)) { log::Level::Debug } else { log::Level::Warn };
    let file = files.read_any(path, &EXTENSIONS).inspect_err(|error| log::log!(level(error), "{error}")).ok()?;
    Sound::decode(file.bytes).inspect_err(|error| log::warn!("{}: {error}", file.location)).ok().map(Arc::new)
}
