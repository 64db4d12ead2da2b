//! One pk3: its directory in memory, its content read on demand.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use temblor_text::BString;
use zip::ZipArchive;

use crate::FileError;
use crate::path::fold;
use crate::search::read_bounded;

pub(crate) struct Archive {
    pub(crate) path: PathBuf,
    /// Folded, in the order of the central directory.
    pub(crate) names: Vec<BString>,
    zip: ZipArchive<Reopened>,
}

impl Archive {
    pub(crate) fn open(path: PathBuf) -> Result<Self, FileError> {
        match ZipArchive::new(Reopened { path: path.as_path().into(), file: None }) {
            Ok(zip) => Ok(Self { names: zip.file_names_raw().map(fold).collect(), zip: zip.clone(), path }),
            Err(cause) => Err(FileError::Archive { archive: path, cause }),
        }
    }

    pub(crate) fn size(&self, entry: usize) -> u64 {
        self.zip.by_index_data(entry).map_or(0, |data| data.size())
    }

    pub(crate) fn read(&self, entry: usize) -> io::Result<Vec<u8>> {
        let mut zip = self.zip.clone();
        read_bounded(zip.by_index(entry)?, self.size(entry))
    }
}

/// A file that each clone opens for itself on first use, so that threads share no cursor and thousands of archives
/// hold no descriptor.
struct Reopened {
    path: Arc<Path>,
    file: Option<BufReader<File>>,
}

impl Reopened {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        match &mut self.file {
            Some(file) => Ok(file),
            closed => Ok(closed.insert(BufReader::new(File::open(&self.path)?))),
        }
    }
}

impl Clone for Reopened {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for Reopened {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}
