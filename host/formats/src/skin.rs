//! Skins: which material each surface of a model wears.

use temblor_text::{BString, ByteSlice, Tokens, plain_text};

/// Pairs beyond this many are dropped, as in Quake III.
const MAX_PAIRS: usize = 256;

/// One `surface,material` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkinPair {
    /// In lower case.
    pub surface: BString,
    /// Empty if the file ends before it.
    pub shader: BString,
}

/// The pairs of a `.skin` file. Line ends mean nothing: a surface with no material takes the next word for one.
pub fn parse(file: &[u8]) -> Vec<SkinPair> {
    let text = plain_text(file);
    let mut words =
        Tokens::with_any_letters(&text).flat_map(|token| token.split_str(",")).filter(|word| !word.is_empty());
    let pairs = std::iter::from_fn(|| {
        let surface = words.by_ref().map(<[u8]>::to_ascii_lowercase).find(|word| !word.contains_str("tag_"))?;
        Some(SkinPair { surface: surface.into(), shader: words.next().unwrap_or_default().into() })
    });
    pairs.take(MAX_PAIRS).collect()
}
