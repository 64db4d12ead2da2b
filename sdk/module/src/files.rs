//! The game's files.

use temblor_abi::FileMode;
use temblor_abi::syscall::File;
use temblor_text::BString;

use crate::call::{Text, call};
use crate::{Host, Side};

/// A file that is open for writing, in the current game's folder under the user's home. Dropping it closes it.
pub struct FileWriter<S: Side> {
    host: Host<S>,
    handle: i32,
}

impl<S: Side> FileWriter<S> {
    /// Adds bytes. The host reports a failure on the console.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        call!(self.host, File::Write, bytes, bytes.len(), self.handle);
    }
}

impl<S: Side> Drop for FileWriter<S> {
    fn drop(&mut self) {
        call!(self.host, File::Close, self.handle);
    }
}

impl<S: Side> Host<S> {
    /// Whether a file is on the search path.
    pub fn file_exists(&self, path: impl AsRef<[u8]>) -> bool {
        call!(self, File::Open, &Text::new(path), 0, FileMode::Read as i32) > 0
    }

    /// A file's content. For text, pass it through [`temblor_text::plain_text`].
    pub fn read_file(&self, path: impl AsRef<[u8]>) -> Option<Vec<u8>> {
        let (handle, length) = self.open(path.as_ref(), FileMode::Read)?;
        let mut content = vec![0_u8; length];
        call!(self, File::Read, content.as_mut_slice(), length, handle);
        call!(self, File::Close, handle);
        Some(content)
    }

    /// Starts a file afresh.
    pub fn create_file(&self, path: impl AsRef<[u8]>) -> Option<FileWriter<S>> {
        self.open(path.as_ref(), FileMode::Write).map(|(handle, _)| FileWriter { host: Self::NEW, handle })
    }

    /// Opens a file to add to its end.
    pub fn append_file(&self, path: impl AsRef<[u8]>) -> Option<FileWriter<S>> {
        self.open(path.as_ref(), FileMode::Append).map(|(handle, _)| FileWriter { host: Self::NEW, handle })
    }

    fn open(&self, path: &[u8], mode: FileMode) -> Option<(i32, usize)> {
        let mut handle = 0;
        let length = call!(self, File::Open, &Text::new(path), &mut handle, mode as i32);
        Some((handle, usize::try_from(length).ok()?))
    }

    pub(crate) fn list(&self, folder: &[u8], suffix: &[u8]) -> Vec<BString> {
        self.list_in_parts(folder, suffix, 1)
    }

    /// The host counts an entry once, though it has this many strings.
    pub(crate) fn list_in_parts(&self, folder: &[u8], suffix: &[u8], parts: usize) -> Vec<BString> {
        // Room for the ABI's 4095 names at their longest.
        const SIZE: usize = 4096 * temblor_abi::limits::MAX_PATH;
        let mut names = vec![0_u8; SIZE];
        let count = call!(self, File::List, &Text::new(folder), &Text::new(suffix), names.as_mut_slice(), SIZE);
        names.split(|&byte| byte == 0).take(count as usize * parts).map(BString::from).collect()
    }
}
