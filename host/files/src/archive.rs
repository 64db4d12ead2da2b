//! One pk3: its directory in memory, its content read on demand.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use temblor_text::{BString, text};
use zip::ZipArchive;

use crate::path::fold;
use crate::search::read_bounded;
use crate::{FileError, Pak, pak};

/// Checking a download unpacks it, and must end even if that would give terabytes.
const MAX_UNPACKED: u64 = 8 << 30;

pub(crate) struct Archive {
    pub(crate) pak: Pak,
    /// Folded, in the order of the central directory. One that is not to be found is empty.
    pub(crate) names: Vec<BString>,
    zip: ZipArchive<Reopened>,
}

impl Archive {
    pub(crate) fn open(path: PathBuf, game: &[u8], in_mod: bool) -> Result<Self, FileError> {
        let read = || {
            let zip = ZipArchive::new(Reopened { path: path.as_path().into(), file: None })?;
            Ok((read_crcs(&path, zip.central_directory_start())?, zip.clone()))
        };
        let (crcs, zip) = read().map_err(|cause| FileError::Archive { archive: path.clone(), cause })?;
        let name = text!(game, "/", path.file_stem().unwrap_or_default().as_encoded_bytes());
        let pak = Pak { name, path, checksum: pak::fold(&crcs), in_mod, crcs };
        Ok(Self { names: zip.file_names_raw().map(fold).collect(), zip, pak })
    }

    /// Reads every entry, which checks it against its CRC.
    pub(crate) fn verify(&self) -> io::Result<()> {
        let (mut zip, mut room) = (self.zip.clone(), MAX_UNPACKED);
        for (entry, name) in self.names.iter().enumerate() {
            let mut read = || io::copy(&mut zip.by_index(entry)?.take(room), &mut io::sink());
            room -= read().map_err(|cause| io::Error::other(format!("its file {name} is damaged: {cause}")))?;
            if room == 0 {
                return Err(io::Error::other(format!("it unpacks to more than {} GiB", MAX_UNPACKED >> 30)));
            }
        }
        Ok(())
    }

    pub(crate) fn size(&self, entry: usize) -> u64 {
        self.zip.by_index_data(entry).map_or(0, |data| data.size())
    }

    pub(crate) fn read(&self, entry: usize) -> io::Result<Vec<u8>> {
        let mut zip = self.zip.clone();
        read_bounded(zip.by_index(entry)?, self.size(entry))
    }
}

/// The zip library merges entries of one name, and a checksum counts each.
fn read_crcs(path: &Path, directory: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut header, mut crcs) = (BufReader::new(File::open(path)?), [0; 46], Vec::new());
    file.seek(SeekFrom::Start(directory))?;
    while file.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let (crc, size, lengths) = (&header[16..20], &header[24..28], header[28..34].as_chunks().0);
        crcs.extend(crc.iter().filter(|_| size != [0; 4]));
        file.seek_relative(lengths.iter().map(|&length| i64::from(u16::from_le_bytes(length))).sum())?;
    }
    Ok(crcs)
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
