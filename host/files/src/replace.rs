//! Putting new content under a name without ever losing the old.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{FileError, unfinished};

/// Replaces any file in one step, so that a kill or a full disk leaves the old content whole.
pub fn replace_file(file: &Path, content: &[u8]) -> Result<(), FileError> {
    let mut replacement = Replacement::begin(file)?;
    replacement.file().write_all(content).map_err(|cause| FileError::Write { file: file.to_owned(), cause })?;
    replacement.finish()
}

/// A file's next content, for one that is written piece by piece. The old stays unless this is [finished](Self::finish).
#[derive(Debug)]
pub struct Replacement {
    file: File,
    /// The draft, and where it goes. There is none for what is written in place.
    rename: Option<(TempPath, PathBuf)>,
}

impl Replacement {
    /// Starts a draft beside `file`, and makes the folders above it.
    pub fn begin(file: &Path) -> Result<Self, FileError> {
        let begin = || {
            let old = file.metadata().ok();
            // A pipe or a device is written to, not replaced.
            if old.as_ref().is_some_and(|old| !old.is_file()) {
                return File::create(file).map(Self::in_place);
            } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
                return Err(io::Error::other("the file is read-only"));
            }
            // Writing through a link keeps configs that people keep elsewhere.
            let target = file.canonicalize().unwrap_or(file.to_owned());
            let extension = file.extension().unwrap_or_default();
            let (file, draft) = unfinished::begin(make_parent(&target)?, extension)?.into_parts();
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok(Self { file, rename: Some((draft, target)) })
        };
        begin().map_err(|cause| FileError::Write { file: file.to_owned(), cause })
    }

    pub(crate) fn in_place(file: File) -> Self {
        Self { file, rename: None }
    }

    /// What to write to.
    pub fn file(&mut self) -> &mut File {
        &mut self.file
    }

    /// Gives the new content the name, once it is on the disk. That is waited for, since some file systems tell of a
    /// full disk only then, and the caller may read the file next.
    pub fn finish(self) -> Result<(), FileError> {
        let Some((draft, target)) = self.rename else { return Ok(()) };
        let renamed = self.file.sync_data().and_then(|()| draft.persist(&target).map_err(io::Error::from));
        renamed.map_err(|cause| FileError::Write { file: target, cause })
    }
}

/// Frees a name. A file that has it gets a number: `duel.dm_71` becomes `duel-1.dm_71`.
pub fn set_aside(file: &Path) -> Result<(), FileError> {
    if !file.is_file() {
        return Ok(());
    }
    let numbered = |number: u64| {
        let mut name = file.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        file.extension().into_iter().for_each(|extension| name.extend([".".as_ref(), extension]));
        file.with_file_name(name)
    };
    let free = (1..).map(numbered).find(|name| !name.exists()).unwrap_or_default();
    std::fs::rename(file, &free).map_err(|cause| FileError::Write { file: free.clone(), cause })?;
    log::info!("The old {} is now {}", file.display(), free.display());
    Ok(())
}

pub(crate) fn make_parent(file: &Path) -> io::Result<&Path> {
    let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(parent).map(|()| parent)
}
