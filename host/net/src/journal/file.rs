//! Entries in a file.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Entry, Start};

/// What a journal begins with.
pub const MAGIC: &[u8; 8] = b"TEMBLORJ";
/// The version of the format.
pub const VERSION: u32 = 1;
/// The largest entry is the content of a loose file, which has at most 256 MiB.
const MAX_ENTRY_BYTES: u32 = 320 << 20;
/// No run lasts a century, and sums of times that are far larger would overflow.
const MAX_TIME: Duration = Duration::from_secs(100 * 365 * 86_400);

/// Why a journal could not be written, read or repeated.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", file.display())]
pub struct JournalError {
    file: PathBuf,
    cause: String,
}

fn blame(file: &Path, cause: impl ToString) -> JournalError {
    JournalError { file: file.to_owned(), cause: cause.to_string() }
}

#[derive(Debug)]
pub(super) struct Writer {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Writer {
    /// A file that is there already is never replaced. It will hold passwords, so only its owner may read it.
    pub(super) fn create(path: &Path) -> Result<Self, JournalError> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options
            .write(true)
            .create_new(true)
            .open(path)
            .map_err(|cause| blame(path, format!("cannot start a journal: {cause}")))?;
        let mut writer = Self { path: path.to_owned(), file: BufWriter::new(file) };
        writer.put(&[MAGIC.as_slice(), &VERSION.to_le_bytes()].concat()).map(|()| writer)
    }

    pub(super) fn write(&mut self, entry: &Entry) -> Result<(), JournalError> {
        let bytes = postcard::to_stdvec(entry).map_err(|cause| blame(&self.path, cause))?;
        self.put(&(bytes.len() as u32).to_le_bytes())?;
        self.put(&bytes)?;
        // The journal of a run that crashes is the one that is wanted most.
        if matches!(entry, Entry::Frame(_) | Entry::Input(_)) { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<(), JournalError> {
        self.file.flush().map_err(|cause| blame(&self.path, format!("cannot write: {cause}")))
    }

    fn put(&mut self, bytes: &[u8]) -> Result<(), JournalError> {
        self.file.write_all(bytes).map_err(|cause| blame(&self.path, format!("cannot write: {cause}")))
    }
}

/// The entries of a journal after its first. One that was cut off ends at its last whole entry.
#[derive(Debug)]
pub struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    count: u64,
}

impl Reader {
    /// Reads a journal's start.
    pub fn open(path: &Path) -> Result<(Self, Start), JournalError> {
        let file = BufReader::new(File::open(path).map_err(|cause| blame(path, cause))?);
        let mut reader = Self { path: path.to_owned(), file, count: 0 };
        if reader.bytes(MAGIC.len() as u32)?.is_none_or(|magic| magic != MAGIC) {
            return Err(blame(path, "this is not a journal"));
        }
        if let Some(version) = reader.number()?.filter(|&version| version != VERSION) {
            return Err(blame(path, format!("the journal has version {version}, and this program reads {VERSION}")));
        }
        match reader.entry()? {
            Some(Entry::Start(start)) => Ok((reader, start)),
            _ => Err(blame(path, "the journal is cut off before its run begins")),
        }
    }

    pub(super) fn difference(&self, frame: u64, then: &str, now: &str) -> JournalError {
        let what = if then == now {
            format!("{now} is not the same")
        } else {
            format!("the journal has {then} next, but this run has {now}")
        };
        blame(
            &self.path,
            format!("the replay differs at frame {frame}: {what}; it needs the same paks, downloads included"),
        )
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    fn entry(&mut self) -> Result<Option<Entry>, JournalError> {
        let Some(length) = self.number()? else { return Ok(None) };
        self.count += 1;
        if length > MAX_ENTRY_BYTES {
            return Err(self.damage(format!("it claims more than {} MiB", MAX_ENTRY_BYTES >> 20)));
        }
        let Some(bytes) = self.bytes(length)? else { return Ok(None) };
        match postcard::from_bytes::<Entry>(&bytes).map_err(|cause| self.damage(cause))? {
            Entry::Frame(time) | Entry::Clock(time) if time > MAX_TIME => {
                Err(self.damage("its time is more than a century after the start"))
            }
            entry => Ok(Some(entry)),
        }
    }

    fn damage(&self, cause: impl std::fmt::Display) -> JournalError {
        blame(&self.path, format!("entry {} is damaged: {cause}", self.count))
    }

    fn number(&mut self) -> Result<Option<u32>, JournalError> {
        Ok(self.bytes(4)?.and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes))
    }

    /// It grows as it reads, so a false length costs no more memory than the file is long.
    fn bytes(&mut self, length: u32) -> Result<Option<Vec<u8>>, JournalError> {
        let mut bytes = Vec::new();
        self.file.by_ref().take(length.into()).read_to_end(&mut bytes).map_err(|cause| blame(&self.path, cause))?;
        Ok((bytes.len() == length as usize).then_some(bytes))
    }
}

impl Iterator for Reader {
    type Item = Result<Entry, JournalError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.entry().transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Side;

    /// What is read after the start of a journal that goes on as `write` has it.
    fn next_entry(write: impl FnOnce(&mut Writer) -> Result<(), JournalError>) -> Result<Option<Entry>, String> {
        let folder = tempfile::TempDir::new().unwrap();
        let path = folder.path().join("run.journal");
        let start =
            Start { program: Side::Server, version: String::new(), seed: 0, date: String::new(), commands: Vec::new() };
        let mut writer = Writer::create(&path).unwrap();
        writer.write(&Entry::Start(start)).and_then(|()| write(&mut writer)).and_then(|()| writer.flush()).unwrap();
        let (mut reader, _) = Reader::open(&path).unwrap();
        reader.entry().map_err(|error| error.to_string())
    }

    #[test]
    fn an_entry_that_claims_too_much_is_damaged_and_one_that_claims_less_is_cut_off() {
        let claiming = |length: u32| next_entry(|writer| writer.put(&length.to_le_bytes()));
        assert_eq!(claiming(320 << 20), Ok(None));
        let error = claiming((320 << 20) + 1).unwrap_err();
        assert!(error.ends_with("run.journal: entry 2 is damaged: it claims more than 320 MiB"), "{error}");
    }

    #[test]
    fn a_time_that_no_run_reaches_is_damage() {
        for entry in [Entry::Frame, Entry::Clock] {
            let read = |time| next_entry(|writer| writer.write(&entry(time)));
            assert_eq!(read(MAX_TIME), Ok(Some(entry(MAX_TIME))));
            assert!(read(Duration::MAX).unwrap_err().contains("entry 2 is damaged: its time"));
        }
    }
}
