//! Writing, which always goes to the current game's folder under the home folder.

use std::fs::OpenOptions;
use std::path::PathBuf;

use temblor_text::ByteSlice;

use crate::replace::make_parent;
use crate::{FileError, Files, GamePath, Replacement, replace_file, set_aside};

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

    /// Opens a file for writing from its start. A new one or a `.log` grows in plain sight; any other keeps its content
    /// until the replacement is finished.
    pub fn create(&self, path: &GamePath) -> Result<Replacement, FileError> {
        match self.writable(path)? {
            file if file.exists() && !path.folded().ends_with(b".log") => Replacement::begin(&file),
            _ => self.open_with(path, OpenOptions::new().write(true).truncate(true)).map(Replacement::in_place),
        }
    }

    /// Starts a new file, and says where it lies. One that had the name is [set aside](set_aside).
    pub fn create_keeping_old(&self, path: &GamePath) -> Result<(std::fs::File, PathBuf), FileError> {
        let file = self.writable(path)?;
        set_aside(&file)?;
        Ok((self.open_with(path, OpenOptions::new().write(true))?, file))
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
