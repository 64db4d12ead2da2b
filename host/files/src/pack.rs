//! The directory of a PAK, the archive of Quake and Quake II.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use temblor_text::BString;

use crate::archive::{check_directory, read_bounded};
use crate::path::fold_entry;

const ENTRY_SIZE: usize = 64;
const NAME_SIZE: usize = 56;

/// Each entry's folded name, and where its bytes lie.
pub(crate) fn directory(path: &Path) -> io::Result<(Vec<BString>, Vec<Range<u64>>)> {
    let (mut header, length) = ([0; 12], path.metadata()?.len());
    if File::open(path)?.read_exact(&mut header).is_err() || !header.starts_with(b"PACK") {
        return Err(io::Error::other("it does not begin with a PACK header"));
    }
    let within = |what: &dyn std::fmt::Display, offset_and_size: &[u8]| {
        let [offset, size] = [0, 1].map(|at| u64::from(u32::from_le_bytes(offset_and_size.as_chunks().0[at])));
        let passes = || io::Error::other(format!("{what} has {size} bytes at {offset}, but the file ends at {length}"));
        Some(offset..offset + size).filter(|range| range.end <= length).ok_or_else(passes)
    };
    let entry = |entry: &[u8; ENTRY_SIZE]| {
        let name = fold_entry(entry[..NAME_SIZE].split(|&byte| byte == 0).next().unwrap_or_default());
        within(&name, &entry[NAME_SIZE..]).map(|range| (name, range))
    };
    let directory = within(&"its directory", &header[4..])?;
    check_directory(directory.end - directory.start)?;
    // The first of two equal names wins here, and the last in a pk3.
    read(path, &directory)?.as_chunks().0.iter().rev().map(entry).collect()
}

pub(crate) fn read(path: &Path, range: &Range<u64>) -> io::Result<Vec<u8>> {
    let (mut file, size) = (File::open(path)?, range.end - range.start);
    file.seek(SeekFrom::Start(range.start))?;
    read_bounded(file.take(size), size)
}
