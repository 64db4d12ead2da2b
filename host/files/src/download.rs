//! Putting a pak that a server has sent into the downloads folder.

use std::io::{self, Write};
use std::path::PathBuf;

use tempfile::NamedTempFile;

use crate::archive::Archive;
use crate::{Layout, PakName, unfinished};

/// A pak that is arriving. Nothing of it is left unless it is [kept](Self::keep).
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    /// Where it goes, and where if that name is taken.
    places: [PathBuf; 2],
    checksum: i32,
    limit: u64,
    written: u64,
}

impl Draft {
    /// Starts one that must turn out to have this checksum, and at most `limit` bytes.
    pub fn begin(layout: &Layout, name: &PakName, checksum: i32, limit: u64) -> io::Result<Self> {
        let folder = layout.download_folder(name.game.as_ref());
        let file = std::fs::create_dir_all(&folder).and_then(|()| unfinished::begin(&folder, "download".as_ref()));
        let file = file.map_err(|cause| io::Error::other(format!("cannot write to {}: {cause}", folder.display())))?;
        let places = [format!("{}.pk3", name.stem), format!("{}.{checksum:08x}.pk3", name.stem)];
        Ok(Self { file, places: places.map(|name| folder.join(name)), checksum, limit, written: 0 })
    }

    /// Refuses a size that is over the limit.
    pub fn expect(&self, size: u64) -> io::Result<()> {
        let refusal = || io::Error::other(format!("it is larger than the {} MiB that are allowed", self.limit >> 20));
        if size > self.limit { Err(refusal()) } else { Ok(()) }
    }

    /// Checks the pak and every file in it, and gives it its name. No file is ever replaced.
    pub fn keep(self) -> io::Result<PathBuf> {
        // On Windows the lock would keep the check from reading it.
        if cfg!(windows) {
            self.file.as_file().unlock()?;
        }
        let archive = Archive::open(self.file.path().to_owned(), b"", false);
        let archive = archive.map_err(|_| io::Error::other("what arrived is not a whole pk3"))?;
        if archive.pak.checksum != self.checksum {
            return Err(io::Error::other("what arrived is not the pak that the server uses: its checksum differs"));
        }
        archive.verify()?;
        self.file.as_file().sync_data()?;
        let [usual, spare] = self.places;
        let place = if usual.exists() { spare } else { usual };
        self.file.persist_noclobber(&place).map(|_| place).map_err(io::Error::from)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.expect(self.written + bytes.len() as u64)?;
        self.file.write(bytes).inspect(|&count| self.written += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
