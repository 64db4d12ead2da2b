//! Loose files, found in any case as they would be in an archive.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use temblor_text::{BString, ByteSlice, ByteVec};

/// The entries of a folder in name order. One that cannot be read has none.
pub(crate) fn entries(folder: &Path) -> Vec<(BString, PathBuf)> {
    let listed = folder.read_dir().into_iter().flatten().flatten();
    let mut entries: Vec<(BString, PathBuf)> =
        listed.map(|entry| (Vec::from_os_str_lossy(&entry.file_name()).to_vec().into(), entry.path())).collect();
    entries.sort();
    entries
}

/// [`Spellings::resolve`], for a single look.
pub(crate) fn resolve(root: &Path, path: &[u8]) -> Option<PathBuf> {
    Spellings::default().resolve(root, path)
}

/// The names in large folders. Each file that is not loose would otherwise cost a listing of thousands of archives.
#[derive(Default)]
pub(crate) struct Spellings(Mutex<HashMap<PathBuf, Listing>>);

struct Listing {
    /// When the folder was last changed.
    stamp: Option<SystemTime>,
    by_lower_case: HashMap<Vec<u8>, PathBuf>,
}

impl Spellings {
    /// Where `path` exists under `root`. The exact spelling wins over another case.
    pub(crate) fn resolve(&self, root: &Path, path: &[u8]) -> Option<PathBuf> {
        path.split_str("/").filter(|name| !name.is_empty()).try_fold(root.to_owned(), |parent, name| {
            let exact = parent.join(name.to_path_lossy());
            if exact.exists() { Some(exact) } else { self.in_any_case(parent, &name.to_ascii_lowercase()) }
        })
    }

    fn in_any_case(&self, folder: PathBuf, lower_case: &[u8]) -> Option<PathBuf> {
        const LARGE: usize = 32;
        let stamp = folder.metadata().ok()?.modified().ok();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listing) = known.get(&folder).filter(|listing| listing.stamp == stamp) {
            return listing.by_lower_case.get(lower_case).cloned();
        }
        let is_settled = stamp.is_some_and(is_settled);
        let entries = entries(&folder);
        let found =
            entries.iter().find(|(name, _)| name.eq_ignore_ascii_case(lower_case)).map(|(_, path)| path.clone());
        if is_settled && entries.len() >= LARGE {
            // Backwards, so that here too the first of two spellings wins.
            let by_lower_case = entries.into_iter().rev().map(|(name, path)| (name.to_ascii_lowercase(), path));
            known.insert(folder, Listing { stamp, by_lower_case: by_lower_case.collect() });
        }
        found
    }
}

/// A second change within one tick of the file system's clock leaves a stamp as it is. FAT's ticks are two seconds.
fn is_settled(stamp: SystemTime) -> bool {
    let is_coarse = stamp.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() == 0);
    stamp.elapsed().is_ok_and(|age| age > Duration::from_millis(if is_coarse { 2050 } else { 50 }))
}
