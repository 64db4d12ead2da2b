//! Decoded files, kept from one level for the next.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::SystemTime;

use temblor_files::Location;
use temblor_text::BString;

/// Tells one file's content from another's, whatever search path found it.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    name: BString,
    on_disk: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

pub(super) struct Cache<T> {
    /// Each value, and whether this level has asked for it.
    entries: HashMap<Identity, (T, bool)>,
    has_unused: bool,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self { entries: HashMap::new(), has_unused: false }
    }
}

impl<T: Clone> Cache<T> {
    pub(super) fn get(&mut self, location: &Location, load: impl FnOnce() -> T) -> T {
        let identity = Identity {
            name: location.path.folded().into(),
            on_disk: location.on_disk.clone(),
            size: location.size,
            modified: location.on_disk.metadata().and_then(|metadata| metadata.modified()).ok(),
        };
        let (value, used) = self.entries.entry(identity).or_insert_with(|| (load(), true));
        *used = true;
        value.clone()
    }

    pub(super) fn begin_level(&mut self) {
        self.entries.values_mut().for_each(|(_, used)| *used = false);
        self.has_unused = true;
    }

    pub(super) fn release_unused(&mut self) {
        if std::mem::take(&mut self.has_unused) {
            self.entries.retain(|_, (_, used)| *used);
        }
    }
}

#[cfg(test)]
mod tests {
    use temblor_files::GamePath;

    use super::*;

    #[test]
    fn only_what_the_next_level_asks_for_is_kept() {
        let file = |name: &str, size| Location {
            path: GamePath::parse(name).unwrap(),
            on_disk: "pak0.pk3".into(),
            packed: true,
            in_mod: false,
            size,
        };
        let mut cache = Cache::default();
        assert_eq!([cache.get(&file("a", 9), || 1), cache.get(&file("b", 9), || 1)], [1, 1]);
        cache.begin_level();
        assert_eq!([cache.get(&file("A", 9), || 2), cache.get(&file("a", 10), || 2)], [1, 2]);
        cache.release_unused();
        assert_eq!([cache.get(&file("a", 9), || 3), cache.get(&file("b", 9), || 3)], [1, 3]);
    }
}
