//! The strings that a server keeps its clients' copies of, and the commands that do so.

use temblor_abi::GameState;
use temblor_abi::limits::{MAX_BIG_STRING, MAX_CONFIGSTRINGS, MAX_GAMESTATE_BYTES};
use temblor_text::command::Args;
use temblor_text::{BStr, BString, ByteSlice, Info, number, text};

use crate::ProtocolError;

const PIECE_LENGTH: usize = 999;

/// All 1024 configstrings, which together always fit a client.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Configstrings {
    strings: Vec<BString>,
    /// The size that they have when packed.
    bytes: usize,
}

impl Default for Configstrings {
    fn default() -> Self {
        Self { strings: vec![BString::default(); MAX_CONFIGSTRINGS], bytes: 1 }
    }
}

impl Configstrings {
    /// The index of the server info.
    pub const SERVER_INFO: usize = 0;
    /// The index of the system info.
    pub const SYSTEM_INFO: usize = 1;

    /// One of them; empty if it is unset or there is no such index.
    pub fn get(&self, index: usize) -> &BStr {
        self.strings.get(index).map(AsRef::as_ref).unwrap_or_default()
    }

    /// The same as an info string.
    pub fn info(&self, index: usize) -> Info {
        Info::new(self.get(index))
    }

    /// Sets one, and says whether it changed.
    pub fn set(&mut self, index: usize, text: &[u8]) -> Result<bool, ProtocolError> {
        let packed = |text: &[u8]| text.len() + usize::from(!text.is_empty());
        let slot = self.strings.get_mut(index).ok_or(ProtocolError::out_of_range("configstring index", index))?;
        let bytes = self.bytes - packed(slot) + packed(text);
        if text.len() >= MAX_BIG_STRING {
            return Err(ProtocolError::TooLong { what: "a configstring", limit: MAX_BIG_STRING - 1 });
        } else if bytes > MAX_GAMESTATE_BYTES {
            return Err(ProtocolError::TooLong { what: "the configstrings", limit: MAX_GAMESTATE_BYTES });
        }
        self.bytes = bytes;
        Ok(std::mem::replace(slot, text.into()) != text)
    }

    /// Those that are set.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &BStr)> {
        self.strings.iter().map(|text| text.as_bstr()).enumerate().filter(|(_, text)| !text.is_empty())
    }

    /// As cgame takes them.
    pub fn packed(&self) -> Box<GameState> {
        let mut state: Box<GameState> = bytemuck::zeroed_box();
        let mut end = 1;
        for (index, text) in self.iter() {
            state.offsets[index] = end as i32;
            state.data[end..][..text.len()].copy_from_slice(text);
            end += text.len() + 1;
        }
        state.data_count = end as i32;
        state
    }

    /// The server commands that bring a client's copy of one up to date. A `"` cannot travel, and becomes `'`.
    pub fn update_commands(&self, index: usize) -> Vec<BString> {
        let text = self.get(index).replace("\"", "'");
        let command = |name: &str, piece: &[u8]| text!(name, " ", index, " \"", piece, "\"\n");
        match text.chunks(PIECE_LENGTH).collect::<Vec<_>>().as_slice() {
            [first, middle @ .., last] => {
                let middle = middle.iter().map(|piece| command("bcs1", piece));
                [command("bcs0", first)].into_iter().chain(middle).chain([command("bcs2", last)]).collect()
            }
            _ => vec![command("cs", &text)],
        }
    }
}

/// What a server command does to the configstrings.
#[derive(Debug, PartialEq, Eq)]
pub enum Piece {
    /// Nothing: it is some other command.
    Unrelated,
    /// It carries a part of a long one.
    Partial,
    /// It sets or completes the one with this index.
    Whole(usize, BString),
}

/// Joins the pieces of long configstrings.
#[derive(Debug, Default)]
pub struct Assembler(BString);

impl Assembler {
    /// Takes the next server command.
    pub fn take(&mut self, command: &Args) -> Result<Piece, ProtocolError> {
        let (starts, ends) = match command.name().as_bytes() {
            b"cs" => (true, true),
            b"bcs0" => (true, false),
            b"bcs1" => (false, false),
            b"bcs2" => (false, true),
            _ => return Ok(Piece::Unrelated),
        };
        let index = ProtocolError::at_most("configstring index", number::int(command.word(1)), MAX_CONFIGSTRINGS - 1)?;
        if starts {
            self.0.clear();
        }
        self.0.extend_from_slice(&command.joined_from(2));
        if self.0.len() >= MAX_BIG_STRING {
            return Err(ProtocolError::TooLong { what: "a configstring", limit: MAX_BIG_STRING - 1 });
        }
        Ok(if ends { Piece::Whole(index, std::mem::take(&mut self.0)) } else { Piece::Partial })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_update_of_any_length_arrives_whole() {
        for (length, commands) in [(0, 1), (999, 1), (1000, 2), (1998, 2), (8191, 9)] {
            let (mut strings, mut assembler) = (Configstrings::default(), Assembler::default());
            let text: BString = b"a ;//".iter().copied().cycle().take(length).collect();
            strings.set(700, &text).unwrap();
            let sent = strings.update_commands(700);
            let mut pieces: Vec<_> = sent.iter().map(|line| assembler.take(&Args::parse(line)).unwrap()).collect();
            assert_eq!(strings.packed().get(700), text);
            assert_eq!((pieces.len(), pieces.pop()), (commands, Some(Piece::Whole(700, text))));
        }
    }

    #[test]
    fn they_never_outgrow_a_client() {
        let mut strings = Configstrings::default();
        strings.set(0, &[b'x'; 8000]).unwrap();
        assert!(strings.set(1, &[b'x'; 7998]).is_err());
        strings.set(1, &[b'x'; 7997]).unwrap();
        assert_eq!(strings.packed().data_count, 16000);
    }
}
