//! An archive as servers and clients tell each other of it.

use std::path::PathBuf;

use md4::{Digest, Md4};
use temblor_text::{BStr, BString, ByteSlice, text};

use crate::GameDir;

/// The reference's fold of no bytes at all, which is not MD4's.
const FOLD_OF_NOTHING: i32 = -1_737_972_033;
/// Clients keep `NAME.pk3` in 64 bytes.
const MAX_NAME: usize = 59;

/// One pk3 of the search path.
#[derive(Clone, Debug)]
pub struct Pak {
    /// Its game's folder and its own name without the extension, as in `baseoa/pak0`.
    pub name: BString,
    /// Its file.
    pub path: PathBuf,
    /// What tells its content from another's.
    pub checksum: i32,
    /// Whether it belongs to the mod instead of the base game.
    pub in_mod: bool,
    /// The CRC of each entry that is not empty, in the order of the central directory.
    pub(crate) crcs: Vec<u8>,
}

impl Pak {
    /// The checksum by which a client proves to a pure server, for one level, that it has this.
    pub fn pure_checksum(&self, checksum_feed: i32) -> i32 {
        fold(&[&checksum_feed.to_le_bytes(), self.crcs.as_slice()].concat())
    }
}

pub(crate) fn fold(bytes: &[u8]) -> i32 {
    let words = || Md4::digest(bytes).as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).reduce(|a, b| a ^ b);
    words().filter(|_| !bytes.is_empty()).unwrap_or(FOLD_OF_NOTHING)
}

/// A pak's name that is safe to put in a path, a URL and a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PakName {
    /// The mod, or `None` for the base game.
    pub game: Option<GameDir>,
    pub(crate) stem: String,
    whole: BString,
}

impl PakName {
    /// Reads `FOLDER/NAME`, with no extension.
    pub fn parse(name: &[u8]) -> Option<Self> {
        let is_plain = |part: &&str| {
            let is_safe = |byte: u8| byte.is_ascii_graphic() && !b"/\\:;\"%*?<>|".contains(&byte);
            !part.is_empty() && !part.starts_with('.') && !part.contains("..") && part.bytes().all(is_safe)
        };
        let (folder, stem) = name.to_str().ok().filter(|name| name.len() <= MAX_NAME)?.split_once('/')?;
        let game = GameDir::parse(Some(folder).filter(is_plain)?.as_bytes()).ok()?;
        Some(Self { game, stem: Some(stem).filter(is_plain)?.into(), whole: text!(name, ".pk3") })
    }

    /// As it is asked for: `FOLDER/NAME.pk3`.
    pub fn file(&self) -> &BStr {
        self.whole.as_bstr()
    }
}

/// What a server decides about its clients' search paths. Paks go by their checksums.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    /// The only paks that may be read, best first; empty unless the server is pure.
    pub pure: Vec<i32>,
    /// The paks that the level needs.
    pub referenced: Vec<i32>,
}

impl Terms {
    pub(crate) fn names(&self, checksum: i32) -> bool {
        self.pure.contains(&checksum) || self.referenced.contains(&checksum)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_folder_and_one_plain_word() {
        let long = format!("baseoa/{}", "x".repeat(53));
        for bad in ["pak0", "/pak0", "baseoa/", "../x", "a/../b", "a/b/c", r"a/b\c", "c:/x", "a/.b", "a/b c", &long] {
            assert_eq!(PakName::parse(bad.as_bytes()), None, "{bad}");
        }
        let name = PakName::parse(b"BaseOA/z_map-v1.2[b]").unwrap();
        assert_eq!((name.file().to_str().unwrap(), &name.game), ("BaseOA/z_map-v1.2[b].pk3", &None));
    }
}
