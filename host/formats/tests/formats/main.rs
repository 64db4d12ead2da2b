//! The parsers against all of OpenArena's data, and against damaged copies of it.

mod films;
mod images;
mod maps;
mod materials;
mod models;
mod older;

use proptest::prelude::*;
use proptest::sample::Index;

/// A text as editors may save it: with each kind of line end and of encoding, with tabs, and with no last line end.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    let latin1 = text.chars().map(|letter| letter as u8).collect();
    let others = [windows.clone(), text.replace('\n', "\r"), text.replace(' ', "\t"), text.trim_end().into()];
    [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), latin1].into_iter().chain(others.map(Vec::from)).collect()
}

/// Harm to do to a file: some 32-bit words to overwrite, and perhaps a place to cut it.
#[derive(Debug)]
struct Damage {
    words: Vec<(Index, i32)>,
    cut: Option<Index>,
}

impl Damage {
    fn any() -> impl Strategy<Value = Self> {
        let word = prop_oneof![any::<i32>(), -2..2000, Just(i32::MAX), Just(i32::MIN)];
        let words = prop::collection::vec((any::<Index>(), word), 1..6);
        (words, prop::option::weighted(0.2, any::<Index>())).prop_map(|(words, cut)| Self { words, cut })
    }

    /// Every other word lands in the first `header` bytes, where it does the most harm.
    fn done_to(&self, file: &[u8], header: usize) -> Vec<u8> {
        let mut file = file.to_vec();
        for (number, (place, word)) in self.words.iter().enumerate() {
            let offset = 4 * place.index([file.len(), header][number % 2] / 4);
            file[offset..offset + 4].copy_from_slice(&word.to_le_bytes());
        }
        file.truncate(self.cut.map_or(file.len(), |cut| cut.index(file.len())));
        file
    }
}
