//! Loose files, found in any case as they would be in an archive.

use std::path::{Path, PathBuf};

use temblor_text::{BString, ByteSlice, ByteVec};

/// The entries of a folder in name order. One that cannot be read has none.
pub(crate) fn entries(folder: &Path) -> Vec<(BString, PathBuf)> {
    let listed = folder.read_dir().into_iter().flatten().flatten();
    let mut entries: Vec<(BString, PathBuf)> =
        listed.map(|entry| (Vec::from_os_str_lossy(&entry.file_name()).to_vec().into(), entry.path())).collect();
    entries.sort();
    entries
}

/// Where `path` exists under `root`. The exact spelling wins over another case.
pub(crate) fn resolve(root: &Path, path: &[u8]) -> Option<PathBuf> {
    path.split_str("/").filter(|name| !name.is_empty()).try_fold(root.to_owned(), |parent, name| {
        let exact = parent.join(name.to_path_lossy());
        if exact.exists() {
            return Some(exact);
        }
        entries(&parent).into_iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, path)| path)
    })
}
