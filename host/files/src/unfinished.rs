//! The hidden files that new content is written to before it gets its name, and those that a kill has left.

use std::ffi::{OsStr, OsString};
use std::fs::{DirEntry, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

/// A tool may write to any of the user's folders, where other programs have `.part` files of their own.
const PREFIX: &str = ".temblor-";
const SUFFIX: &str = ".part";
/// A younger file may be about to be locked, or be a download that is being checked.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// Starts one in `folder`, for a file with this extension. It is removed when it is dropped.
pub(crate) fn begin(folder: &Path, extension: &OsStr) -> io::Result<NamedTempFile> {
    for entry in folder.read_dir().into_iter().flatten().flatten().filter(is_abandoned) {
        // Another process may be removing it too.
        drop(std::fs::remove_file(entry.path()));
    }
    // One that a kill leaves is as private as its file: modules are kept from configs by that ending.
    let suffix = OsString::from_iter([".".as_ref(), extension, SUFFIX.as_ref()]);
    let file =
        tempfile::Builder::new().prefix(PREFIX).suffix(&suffix).make_in(folder, |path| File::create_new(path))?;
    // The lock lasts as long as its process. Where there are no locks, nothing counts as abandoned.
    drop(file.as_file().try_lock());
    Ok(file)
}

fn is_abandoned(entry: &DirEntry) -> bool {
    let is_ours = entry.file_name().to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX));
    let age = || entry.metadata().ok().filter(|data| data.is_file())?.modified().ok()?.elapsed().ok();
    let is_unlocked = || File::options().write(true).open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
    is_ours && age().is_some_and(|age| age > ABANDONED_AFTER) && is_unlocked()
}
