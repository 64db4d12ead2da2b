//! The techniques that make drawing fast. Each can be switched off, to measure what it buys.

use std::str::FromStr;

bitflags::bitflags! {
    /// Some of the techniques.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Techniques: u8 {
        /// Meshes stay with the renderer. Without it, each frame carries a posed copy of what is visible.
        const BUFFERS = 1;
        /// Opaque surfaces are drawn by material. Without it, they come in the order of the map's tree.
        const GROUPING = 1 << 1;
        /// A material's stages collapse into one pass.
        const COLLAPSING = 1 << 2;
        /// A walk of the map serves several frames.
        const REUSE = 1 << 3;
        /// Visibility has a thread of its own.
        const WORKER = 1 << 4;
        /// The renderer has one.
        const THREAD = 1 << 5;
    }
}

/// A word that names no technique.
#[derive(Debug, thiserror::Error)]
#[error("{0} is none of {names}", names = Techniques::all().names().collect::<Vec<_>>().join(", "))]
pub struct UnknownTechnique(String);

impl Techniques {
    /// The name of each.
    pub fn names(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_lowercase())
    }
}

/// Names with spaces or commas between them.
impl FromStr for Techniques {
    type Err = UnknownTechnique;

    fn from_str(text: &str) -> Result<Self, UnknownTechnique> {
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        words.map(|word| Self::from_name(&word.to_uppercase()).ok_or_else(|| UnknownTechnique(word.into()))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_and_a_wrong_one_is_named() {
        assert_eq!("Reuse, worker".parse::<Techniques>().unwrap(), Techniques::REUSE | Techniques::WORKER);
        let error = "reuse magic".parse::<Techniques>().unwrap_err().to_string();
        assert_eq!(error, "magic is none of buffers, grouping, collapsing, reuse, worker, thread");
    }
}
