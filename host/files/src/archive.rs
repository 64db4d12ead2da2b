//! One pk3 or PAK: its directory in memory, its content read on demand.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use temblor_text::{BString, text};
use zip::ZipArchive;

use crate::path::fold_entry;
use crate::{FileError, Pak, pack, pak};

/// The largest file that is read into memory. It stops a zip bomb; the largest real map has 11 MB.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Room for some 100,000 files. The largest real archive has under 4,000.
const MAX_DIRECTORY_BYTES: u64 = 16 << 20;

/// Checking a download unpacks it, and must end even if that would give terabytes.
const MAX_UNPACKED: u64 = 8 << 30;

pub(crate) struct Archive {
    pub(crate) pak: Pak,
    /// Folded, in the order of the central directory. One that is not to be found is empty.
    pub(crate) names: Vec<BString>,
    content: Content,
}

enum Content {
    Zip(ZipArchive<Reopened>),
    Pack(Vec<std::ops::Range<u64>>),
    BuiltIn(ZipArchive<io::Cursor<&'static [u8]>>),
}

/// What messages give as the place of a built-in file.
pub(crate) const BUILT_IN: &str = "the built-in pack";

impl Archive {
    pub(crate) fn open(path: PathBuf, game: &[u8], in_mod: bool) -> Result<Self, FileError> {
        let read = || -> Result<_, Box<dyn std::error::Error + Send + Sync>> {
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pak")) {
                let (names, ranges) = pack::directory(&path)?;
                return Ok((names, Vec::new(), Content::Pack(ranges)));
            }
            let reader = Reopened { path: path.as_path().into(), file: None, directory_bytes: Some(0) };
            let zip = ZipArchive::new(reader)?;
            let crcs = read_crcs(&path, zip.central_directory_start())?;
            // The clone has no file open.
            Ok((zip.file_names_raw().map(fold_entry).collect(), crcs, Content::Zip(zip.clone())))
        };
        let (names, crcs, content) = read().map_err(|cause| FileError::Archive { archive: path.clone(), cause })?;
        let name = text!(game, "/", path.file_stem().unwrap_or_default().as_encoded_bytes());
        Ok(Self { pak: Pak { name, path, checksum: pak::fold(&crcs), in_mod, crcs }, names, content })
    }

    pub(crate) fn built_in(bytes: &'static [u8]) -> Option<Self> {
        let zip = ZipArchive::new(io::Cursor::new(bytes)).ok()?;
        let pak = Pak { name: BString::default(), path: BUILT_IN.into(), checksum: 0, in_mod: false, crcs: Vec::new() };
        Some(Self { pak, names: zip.file_names_raw().map(fold_entry).collect(), content: Content::BuiltIn(zip) })
    }

    /// Reads every entry, which checks it against its CRC.
    pub(crate) fn verify(&self) -> io::Result<()> {
        let Content::Zip(zip) = &self.content else { return Ok(()) };
        // The zip library refuses an entry as soon as it outgrows its declared size.
        if (0..self.names.len()).map(|entry| self.size(entry)).fold(0, u64::saturating_add) > MAX_UNPACKED {
            return Err(io::Error::other(format!("it unpacks to more than {} GiB", MAX_UNPACKED >> 30)));
        }
        let mut zip = zip.clone();
        for (entry, name) in self.names.iter().enumerate() {
            let mut read = || io::copy(&mut zip.by_index(entry)?, &mut io::sink());
            read().map_err(|cause| io::Error::other(format!("its file {name} is damaged: {cause}")))?;
        }
        Ok(())
    }

    pub(crate) fn size(&self, entry: usize) -> u64 {
        match &self.content {
            Content::Zip(zip) => zip.by_index_data(entry).map_or(0, |data| data.size()),
            Content::BuiltIn(zip) => zip.by_index_data(entry).map_or(0, |data| data.size()),
            Content::Pack(ranges) => ranges[entry].end - ranges[entry].start,
        }
    }

    pub(crate) fn read(&self, entry: usize) -> io::Result<Vec<u8>> {
        match &self.content {
            Content::Zip(zip) => read_bounded(zip.clone().by_index(entry)?, self.size(entry)),
            Content::BuiltIn(zip) => read_bounded(zip.clone().by_index(entry)?, self.size(entry)),
            Content::Pack(ranges) => pack::read(&self.pak.path, &ranges[entry]),
        }
    }
}

/// Reads content that claims to have `size` bytes, and trusts that claim no further than the limit.
pub(crate) fn read_bounded(reader: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20));
    if size > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let length = reader.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Refuses a directory of this size if it is over the limit.
pub(crate) fn check_directory(bytes: u64) -> io::Result<()> {
    let refusal = || format!("its directory is larger than the limit of {} MiB", MAX_DIRECTORY_BYTES >> 20);
    if bytes > MAX_DIRECTORY_BYTES { Err(io::Error::other(refusal())) } else { Ok(()) }
}

/// The zip library merges entries of one name, and a checksum counts each.
fn read_crcs(path: &Path, directory: u64) -> io::Result<Vec<u8>> {
    let (mut file, mut header, mut crcs) = (BufReader::new(File::open(path)?), [0; 46], Vec::new());
    file.seek(SeekFrom::Start(directory))?;
    let mut bytes = 0;
    while file.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let (crc, size, lengths) = (&header[16..20], &header[24..28], header[28..34].as_chunks().0);
        bytes += header.len() as u64;
        check_directory(bytes)?;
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
    /// How much has been read, in the original, which reads nothing but the directory. The zip library sets no limit.
    directory_bytes: Option<u64>,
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
        Self { path: self.path.clone(), file: None, directory_bytes: None }
    }
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file()?.read(buffer)?;
        if let Some(bytes) = &mut self.directory_bytes {
            *bytes += count as u64;
            check_directory(*bytes)?;
        }
        Ok(count)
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
