//! The files that one module has open.

use std::io::{Cursor, Read, Seek, Write};

use temblor_abi::syscall::File;
use temblor_abi::{FileMode, SeekFrom};
use temblor_files::{FileError, GamePath, Replacement};
use temblor_text::{BString, ByteSlice, text};
use temblor_vm::{Call, Fault, Guest};

use crate::Services;
use crate::terminal::harmless;

const MAX_OPEN: usize = 63;
const MAX_LISTED: usize = 4095;
/// Files are read whole when they are opened, so this bounds what one module can make the host hold.
const MAX_BYTES_HELD: u64 = 256 << 20;

/// Handle n is slot n − 1. Handle 0 stands for no file, and C modules use it freely.
#[derive(Default)]
pub(super) struct OpenFiles(Vec<Option<Open>>);

enum Open {
    Reading(Cursor<Vec<u8>>),
    Writing(Replacement, GamePath),
    /// With the count of [`Services::reopen_logs`] as it was opened.
    Appending(std::fs::File, GamePath, u32),
    DivertedLog,
    /// What is written is dropped: a write has failed and been reported, or a journal is being replayed.
    Sink,
}

impl OpenFiles {
    pub(super) fn serve(&mut self, which: File, guest: &mut Guest<'_>, services: &Services) -> Result<i32, Fault> {
        let call = &mut guest.arguments();
        match which {
            File::Open => {
                let (path, to) = (GamePath::parse(call.string()?), call.optional_ptr()?);
                let mode = call.checked("file mode", FileMode::from_number)?;
                let Some(to) = to else {
                    let size = services.journal.ask(|| Some(services.files().locate(&path.ok()?)?.size));
                    return Ok(size.map_or(0, |size| size.clamp(1, i32::MAX as u64) as i32));
                };
                path.iter().try_for_each(|path| services.charge_for_opening(path, mode))?;
                let (handle, length) = path.ok().and_then(|path| self.open(path, mode, services)).unwrap_or((0, -1));
                call.memory.write(to, &handle)?;
                guest.note_loading();
                return Ok(length);
            }
            File::Read => {
                let (to, length) = (call.address()?, call.length()?);
                if let Some(Some(Open::Reading(content))) = self.slot(call)? {
                    drop(content.read(call.memory.bytes_mut(to, length)?));
                }
            }
            File::Write => {
                let (from, length) = (call.address()?, call.length()?);
                if let Some(Some(open)) = self.slot(call)? {
                    let bytes = call.memory.bytes(from, length)?;
                    services.charge_for_writing(if matches!(open, Open::DivertedLog) { 0 } else { length as u64 })?;
                    open.write(bytes, services);
                }
            }
            File::Close => self.slot(call)?.and_then(Option::take).into_iter().for_each(Open::close),
            File::Seek => {
                let (slot, offset) = (self.slot(call)?, i64::from(call.int()?));
                let to = match call.checked("seek origin", SeekFrom::from_number)? {
                    SeekFrom::Current => std::io::SeekFrom::Current(offset),
                    SeekFrom::End => std::io::SeekFrom::End(offset),
                    SeekFrom::Start => std::io::SeekFrom::Start(offset.max(0).cast_unsigned()),
                };
                let moved = match slot {
                    Some(Some(Open::Reading(content))) => content.seek(to).is_ok(),
                    Some(Some(Open::Writing(replacement, _))) => seek_within(replacement.file(), to),
                    Some(Some(Open::Appending(file, ..))) => seek_within(file, to),
                    _ => false,
                };
                return Ok(if moved { 0 } else { -1 });
            }
            File::List => return list(call, services),
        }
        Ok(0)
    }

    /// Takes a handle.
    fn slot(&mut self, call: &mut Call<'_>) -> Result<Option<&mut Option<Open>>, Fault> {
        Ok(call.index("file handle", MAX_OPEN + 1)?.checked_sub(1).and_then(|index| self.0.get_mut(index)))
    }

    /// The handle and the length.
    fn open(&mut self, path: GamePath, mode: FileMode, services: &Services) -> Option<(i32, i32)> {
        self.0.resize_with(MAX_OPEN, || None);
        let held: u64 = self.0.iter().flatten().map(Open::length).sum();
        let size = services.files().locate(&path).filter(|_| mode == FileMode::Read).map_or(0, |found| found.size);
        let Some(index) = self.0.iter().position(Option::is_none).filter(|_| held + size <= MAX_BYTES_HELD) else {
            log::warn!("{path}: a module may have {MAX_OPEN} files of {} MiB in all open", MAX_BYTES_HELD >> 20);
            return None;
        };
        match Open::new(path, mode, services) {
            Ok(open) => Some((index as i32 + 1, self.0[index].insert(open).length() as i32)),
            Err(FileError::NotFound(_)) => None,
            Err(error) => {
                log::warn!("{error}");
                None
            }
        }
    }
}

/// Many modules leave it to the engine to close their files.
impl Drop for OpenFiles {
    fn drop(&mut self) {
        self.0.drain(..).flatten().for_each(Open::close);
    }
}

impl Open {
    fn new(path: GamePath, mode: FileMode, services: &Services) -> Result<Self, FileError> {
        let files = services.files();
        let is_log = services
            .console()
            .cvars
            .get("g_log")
            .is_some_and(|name| GamePath::parse(name.text()).as_ref() == Ok(&path));
        match mode {
            FileMode::Read => Ok(Self::Reading(Cursor::new(services.read_for_module(&path)?))),
            // A script that a module wrote would run as the user's.
            _ if path.folded().contains_str(".cfg") => Err(FileError::Forbidden(path)),
            _ if is_log && services.game_log.borrow().is_some() => Ok(Self::DivertedLog),
            _ if services.journal.is_replaying() => Ok(Self::Sink),
            FileMode::Write => Ok(Self::Writing(files.create(&path)?, path)),
            FileMode::Append | FileMode::AppendSync => {
                Ok(Self::Appending(files.append(&path)?, path, services.log_generation.get()))
            }
        }
    }

    fn close(self) {
        if let Self::Writing(replacement, _) = self {
            replacement.finish().unwrap_or_else(|error| log::warn!("{error}"));
        }
    }

    fn length(&self) -> u64 {
        if let Self::Reading(content) = self { content.get_ref().len() as u64 } else { 0 }
    }

    fn write(&mut self, bytes: &[u8], services: &Services) {
        if let Self::Appending(file, path, generation) = self
            && std::mem::replace(generation, services.log_generation.get()) != *generation
        {
            services.files().append(path).map_or_else(|error| log::warn!("{error}"), |fresh| *file = fresh);
        }
        match (&mut *self, services.game_log.borrow_mut().as_mut()) {
            (Self::Writing(replacement, path), _) => {
                if let Err(error) = replacement.file().write_all(bytes) {
                    log::warn!("{path}: cannot write: {error}");
                    // That drops the replacement, and the old content stays.
                    *self = Self::Sink;
                }
            }
            // A log goes on once the disk has room again.
            (Self::Appending(file, path, _), _) => {
                file.write_all(bytes).unwrap_or_else(|error| log::warn!("{path}: cannot write: {error}"));
            }
            // The log is then all that the run is for.
            (Self::DivertedLog, Some(sink)) => {
                if let Err(error) = sink.write_all(harmless(bytes).as_bytes()) {
                    services.console().fail(format!("cannot print the game log: {error}"));
                    services.quit();
                    *self = Self::Sink;
                }
            }
            _ => {}
        }
    }
}

/// A jump past the end would make a file longer than what was written to it.
fn seek_within(file: &mut std::fs::File, to: std::io::SeekFrom) -> bool {
    let (moved, end) = (file.seek(to), file.metadata().map_or(0, |data| data.len()));
    moved.is_ok_and(|place| place <= end || file.seek(std::io::SeekFrom::End(0)).is_err())
}

fn list(call: &mut Call<'_>, services: &Services) -> Result<i32, Fault> {
    let (folder, suffix, to, size) = (call.string()?, call.string()?, call.address()?, call.length()?);
    let entries: Vec<BString> = if folder.eq_ignore_ascii_case(b"$modlist") {
        services
            .files()
            .layout()
            .mods()
            .iter()
            .map(|found| text!(found.folder.as_str(), "\0", found.title, "\0"))
            .collect()
    } else {
        services.files().list(folder, suffix).iter().map(|name| text!(name, "\0")).collect()
    };
    let entries: Vec<Vec<u8>> = services.journal.ask(|| entries.into_iter().map(Vec::from).collect());
    let mut room = call.memory.bytes_mut(to, size)?;
    room.iter_mut().take(1).for_each(|first| *first = 0);
    let fits = |entry: &&Vec<u8>| entry.len() < room.len() && room.write_all(entry).is_ok();
    Ok(entries.iter().take(MAX_LISTED).take_while(fits).count() as i32)
}
