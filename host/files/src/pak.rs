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
            !part.is_empty() && !part.starts_with('.') && !part.contains("..") && part.bytes().all(is_safe)
        };
        let (folder, stem) = name.to_str().ok().filter(|name| name.len() <= MAX_NAME)?.split_once('/')?;
        let game = GameDir::parse(Some(folder).filter(is_plain)?.as_bytes()).ok()?;
        Some(Self { game, stem: Some(stem).filter(is_plain)?.into(), whole: text!(name, ".pk3") })
    }

    /// What a [`Pak::name`] is called on the wire: itself if [`parse`](Self::parse) takes it, else something near it.
    /// A file may be called `map (1).pk3`, or `map..pk3`.
    pub fn fit(name: &[u8]) -> BString {
        let mut fitted = BString::default();
        for &byte in name {
            let is_stray_dot = byte == b'.' && matches!(fitted.last(), None | Some(b'.' | b'/'));
            fitted.push(if byte == b'/' || is_safe(byte) && !is_stray_dot { byte } else { b'_' });
        }
        if fitted.ends_with(b".") {
            fitted.push(b'_');
        }
        if fitted.len() <= MAX_NAME { fitted } else { text!(&fitted[..MAX_NAME - 9], format!("_{:08x}", fold(name))) }
    }

    /// As it is asked for: `FOLDER/NAME.pk3`.
    pub fn file(&self) -> &BStr {
        self.whole.as_bstr()
    }
}

fn is_safe(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"/\\:;\"%*?<>|".contains(&byte)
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
    fn any_files_name_can_be_made_to_fit() {
        let [long, longer] = [70, 71].map(|length| format!("baseoa/{}", "x".repeat(length)));
        for odd in ["baseoa/map (1)", "baseoa/x.v1..2", "baseoa/.x", "baseoa/x.", "baseoa/kärta;", &long] {
            let name = PakName::parse(&PakName::fit(odd.as_bytes()));
            assert!(name.is_some_and(|name| !name.file().contains_str("..")), "{odd}");
        }
        assert_ne!(PakName::fit(long.as_bytes()), PakName::fit(longer.as_bytes()));
        assert_eq!(PakName::fit(b"baseoa/z-v1.2"), "baseoa/z-v1.2");
    }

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
