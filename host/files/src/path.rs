use temblor_text::{BStr, BString, ByteSlice, text};

const MAX_LENGTH: usize = 255;

/// A relative path that cannot leave the game's folders. Paths are equal whatever their case or kind of slash.
#[derive(Clone, Debug)]
pub struct GamePath {
    spelled: BString,
    folded: BString,
}

/// Why some text is no [`GamePath`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path:?} is not a game path: {reason}")]
pub struct BadPath {
    pub(crate) path: BString,
    pub(crate) reason: &'static str,
}

/// The form in which paths are compared.
pub(crate) fn fold(path: &[u8]) -> BString {
    path.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() }).collect()
}

/// The same for the name of an archive's entry, which some tools begin with `/` or `./`.
pub(crate) fn fold_entry(name: &[u8]) -> BString {
    match name {
        [b'/' | b'\\', rest @ ..] | [b'.', b'/' | b'\\', rest @ ..] => {
            fold(&rest[rest.find_not_byteset(b"/\\").unwrap_or(rest.len())..])
        }
        _ => fold(name),
    }
}

/// macOS leaves `._name` files of attributes beside the real ones.
pub(crate) fn is_attributes(path: &[u8]) -> bool {
    path.rsplit_str("/").next().is_some_and(|name| name.starts_with(b"._"))
}

impl GamePath {
    /// The only constructor. One leading slash is dropped; `..`, absolute paths and drive letters are refused.
    pub fn parse(raw: impl AsRef<[u8]>) -> Result<Self, BadPath> {
        let raw = raw.as_ref();
        let slashed = raw.replace("\\", "/");
        let path = slashed.strip_prefix(b"/").unwrap_or(&slashed);
        // Windows ignores trailing dots and spaces in a name, and takes what follows a colon for a stream of the file.
        let leads_up = |name: &[u8]| name.contains_str("..") && name.find_not_byteset(". ").is_none();
        let faults = [
            (path.is_empty(), "it is empty"),
            (path.len() > MAX_LENGTH, "it is longer than 255 bytes"),
            (path.starts_with(b"/") || path.get(1) == Some(&b':'), "it is absolute"),
            (cfg!(windows) && path.contains(&b':'), "it contains a colon"),
            (path.split_str("/").any(leads_up), "it has \"..\" for a folder"),
            (path.iter().any(u8::is_ascii_control), "it contains a control character"),
        ];
        match faults.into_iter().find(|(fault, _)| *fault) {
            Some((_, reason)) => Err(BadPath { path: raw.into(), reason }),
            None => Ok(Self { spelled: path.into(), folded: fold(path) }),
        }
    }

    /// The path as it was spelled, with forward slashes.
    pub fn as_bstr(&self) -> &BStr {
        self.spelled.as_ref()
    }

    /// The path in lower case.
    pub fn folded(&self) -> &BStr {
        self.folded.as_ref()
    }

    /// What follows the last dot of the file's name, in lower case.
    pub fn extension(&self) -> Option<&BStr> {
        let (_, extension) = self.folded.rsplit_once_str(".")?;
        (!extension.contains(&b'/')).then(|| extension.as_bstr())
    }

    /// The path without its extension, as it was spelled.
    pub fn stem(&self) -> &BStr {
        let dotted = self.extension().map_or(0, |extension| extension.len() + 1);
        self.spelled[..self.spelled.len() - dotted].as_bstr()
    }

    /// The names to try, in order, for a file that may come in any of these formats. A known extension is tried first
    /// and then replaced by the others; any other name has each of them appended.
    pub fn candidates(&self, extensions: &[&str]) -> Vec<GamePath> {
        let given = self.extension().filter(|given| extensions.iter().any(|known| known == given));
        let base = if given.is_some() { self.stem() } else { self.as_bstr() };
        let others = extensions.iter().filter(|&other| given.is_none_or(|given| given != other));
        let others = others.filter_map(|other| Self::parse(text!(base, ".", other)).ok());
        given.map(|_| self.clone()).into_iter().chain(others).collect()
    }
}

impl PartialEq for GamePath {
    fn eq(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

impl Eq for GamePath {}

impl std::hash::Hash for GamePath {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.folded.hash(state);
    }
}

impl std::fmt::Display for GamePath {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.spelled.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leaves_the_game() {
        for bad in ["", "/", "../x", "a/../../x", r"a\..\x", "//etc/passwd", r"\\host\x", "C:/x", "a/.. /x", "a\nb"] {
            assert!(GamePath::parse(bad).is_err(), "{bad}");
        }
        assert!(GamePath::parse("demos/so close...dm_71").is_ok());
        assert_eq!(GamePath::parse("demos/a 12:30.dm_71").is_ok(), !cfg!(windows));
        assert_eq!([255, 256].map(|length| GamePath::parse("x".repeat(length)).is_ok()), [true, false]);
        assert_eq!(GamePath::parse(r"\Models\A.md3"), GamePath::parse("models/a.MD3"));
    }

    #[test]
    fn an_entry_may_begin_at_the_root_or_at_a_dot() {
        for name in ["Maps/x", "//maps/x", "./maps/x", r".\maps\x"] {
            assert_eq!(fold_entry(name.as_bytes()), "maps/x");
        }
        assert_eq!(fold_entry(b"../maps/x"), "../maps/x");
    }

    #[test]
    fn extensions_fall_back_in_order() {
        let tried = |name| {
            let names = GamePath::parse(name).unwrap().candidates(&["tga", "jpg", "png"]);
            names.iter().map(GamePath::to_string).collect::<Vec<_>>()
        };
        assert_eq!(tried("a.b/Wall.JPG"), ["a.b/Wall.JPG", "a.b/Wall.tga", "a.b/Wall.png"]);
        assert_eq!(tried("light.blend"), ["light.blend.tga", "light.blend.jpg", "light.blend.png"]);
        assert_eq!(tried("a.b/c")[0], "a.b/c.tga");
    }
}
