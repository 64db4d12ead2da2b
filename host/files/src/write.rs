//! Writing, which always goes to the current game's folder under the home folder.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use temblor_text::ByteSlice;

use crate::{FileError, Files, GamePath};

/// Lists what `mod build` last installed, so that the next build removes what is gone and none of the player's own files.
pub const BUILD_RECEIPT: &str = ".built";
/// Endings of what could later be loaded as code or as part of the search path, or would have files removed.
const NEVER_WRITTEN: [&str; 8] = [".pk3", ".pk3dir", ".qvm", ".wasm", ".so", ".dll", ".dylib", BUILD_RECEIPT];

impl Files {
    /// Replaces a file in one step, and says where it lies.
    pub fn save(&self, path: &GamePath, content: &[u8]) -> Result<PathBuf, FileError> {
        let file = self.writable(path)?;
        replace_file(&file, content).map(|()| file)
    }

    /// Opens a file for writing from its start.
    pub fn create(&self, path: &GamePath) -> Result<std::fs::File, FileError> {
        self.open_with(path, OpenOptions::new().write(true).truncate(true))
    }

    /// The same, and says where it lies. A file that had the name is [set aside](set_aside).
    pub fn create_keeping_old(&self, path: &GamePath) -> Result<(std::fs::File, PathBuf), FileError> {
        let file = self.writable(path)?;
        set_aside(&file)?;
        Ok((self.create(path)?, file))
    }

    /// Opens a file for adding to its end.
    pub fn append(&self, path: &GamePath) -> Result<std::fs::File, FileError> {
        self.open_with(path, OpenOptions::new().append(true))
    }

    fn open_with(&self, path: &GamePath, options: &mut OpenOptions) -> Result<std::fs::File, FileError> {
        let file = self.writable(path)?;
        let opened = make_parent(&file).and_then(|_| options.create(true).open(&file));
        opened.map_err(|cause| FileError::Write { file, cause })
    }

    fn writable(&self, path: &GamePath) -> Result<PathBuf, FileError> {
        // Windows ignores trailing dots and spaces in a name.
        let mut names = path.folded().split_str("/").map(|name| name.trim_end_with(|last| matches!(last, '.' | ' ')));
        if names.any(|name| NEVER_WRITTEN.iter().any(|ending| name.ends_with_str(ending))) {
            return Err(FileError::Forbidden(path.clone()));
        }
        let (layout, is_config) = (self.layout(), path.folded().ends_with(b".cfg"));
        let folder =
            layout.config_folder(layout.game.as_ref()).filter(|_| is_config).unwrap_or_else(|| layout.write_folder());
        Ok(folder.join(path.as_bstr().to_path_lossy()))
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

/// Replaces any file in one step, so that a crash or a full disk leaves the old content whole.
pub fn replace_file(file: &Path, content: &[u8]) -> Result<(), FileError> {
    let replace = || {
        let old = file.metadata().ok();
        // A pipe or a device is written to, not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return std::fs::write(file, content);
        } else if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("the file is read-only"));
        }
        // Writing through a link keeps configs that people keep elsewhere.
        let target = file.canonicalize().unwrap_or(file.to_owned());
        let new = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        let mut draft = tempfile::Builder::new().make_in(make_parent(&target)?, new)?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.write_all(content)?;
        draft.as_file().sync_data()?;
        draft.persist(&target).map(drop).map_err(io::Error::from)
    };
    replace().map_err(|cause| FileError::Write { file: file.to_owned(), cause })
}

fn make_parent(file: &Path) -> io::Result<&Path> {
    let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(parent).map(|()| parent)
}
