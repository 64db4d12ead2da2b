//! The bit stream. A field's odd low bits go raw, and each whole byte above them as its Huffman code.

use temblor_text::BString;

use crate::huffman::{DECODE, ENCODE, MAX_LENGTH};
use crate::{Meter, ProtocolError, Section, Subject};

/// Whether the wire carries a text as it is.
pub fn is_sendable(text: &[u8]) -> bool {
    text.iter().all(|&byte| clean(byte) == byte)
}

/// What a byte of text becomes on the wire.
pub(crate) fn clean(byte: u8) -> u8 {
    if byte == b'%' || byte > 127 { b'.' } else { byte }
}

#[derive(Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    /// Fewer than 32 bits that have yet to reach `bytes`.
    pending: u64,
    pending_count: u32,
}

/// Some bits of a [`BitWriter`] that begin at a word.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    first_word: u32,
    bits: u32,
}

impl BitWriter {
    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), ..Self::default() }
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        (self.pending, self.pending_count) = (0, 0);
    }

    /// Keeps what `write` writes, to be [copied](Self::copy). Such a writer must hold nothing but runs.
    pub(crate) fn run(&mut self, write: impl FnOnce(&mut Self)) -> Run {
        let start = self.bit_count();
        write(self);
        let run = Run { first_word: (start / 32) as u32, bits: (self.bit_count() - start) as u32 };
        self.raw(0, (32 - self.pending_count) % 32);
        run
    }

    pub(crate) fn copy(&mut self, from: &Self, Run { first_word, bits }: Run) {
        let words = &from.bytes.as_chunks().0[first_word as usize..];
        for (done, &word) in (0..bits).step_by(32).zip(words) {
            self.raw(u32::from_le_bytes(word), (bits - done).min(32));
        }
    }

    #[inline]
    pub(crate) fn raw(&mut self, value: u32, width: u32) {
        self.pending |= (u64::from(value) & ((1 << width) - 1)) << self.pending_count;
        self.pending_count += width;
        if self.pending_count >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            (self.pending, self.pending_count) = (self.pending >> 32, self.pending_count - 32);
        }
    }

    /// Writes a bit, and hands it back for the branch that follows.
    pub(crate) fn flag(&mut self, set: bool) -> bool {
        self.raw(set.into(), 1);
        set
    }

    pub(crate) fn byte(&mut self, value: u8) {
        let (code, length) = ENCODE[usize::from(value)];
        self.raw(code.into(), length.into());
    }

    pub(crate) fn unsigned(&mut self, value: u32, width: u32) {
        self.raw(value, width % 8);
        (value >> (width % 8)).to_le_bytes().into_iter().take(width as usize / 8).for_each(|byte| self.byte(byte));
    }

    pub(crate) fn int(&mut self, value: i32) {
        self.unsigned(value.cast_unsigned(), 32);
    }

    pub(crate) fn string(&mut self, text: &[u8]) {
        temblor_text::until_nul(text).iter().for_each(|&byte| self.byte(clean(byte)));
        self.byte(0);
    }

    pub(crate) fn bit_count(&self) -> usize {
        8 * self.bytes.len() + self.pending_count as usize
    }

    /// The bytes, with a spare one if the last is full: the reference's reader needs it.
    pub(crate) fn finish(mut self) -> Vec<u8> {
        self.bytes.extend_from_slice(&self.pending.to_le_bytes()[..=self.pending_count as usize / 8]);
        self.bytes
    }
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
    /// The whole bytes that have been read, and the bits that their codes took.
    decoded: (usize, usize),
    meter: Option<&'a mut Meter>,
}

impl<'a> BitReader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self::metered(bytes, None)
    }

    pub(crate) fn metered(bytes: &'a [u8], meter: Option<&'a mut Meter>) -> Self {
        Self { bytes, position: 0, decoded: (0, 0), meter }
    }

    /// Puts what has been read since the last charge down to a field, or to the section's own upkeep.
    pub(crate) fn charge(&mut self, field: Option<&'static str>) {
        if let Some(meter) = &mut self.meter {
            meter.charge(field, (self.position, self.position - self.decoded.1 + 8 * self.decoded.0));
        }
    }

    /// Reads one field's value.
    pub(crate) fn field<T>(&mut self, name: &'static str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.charge(None);
        let value = read(self);
        self.charge(Some(name));
        value
    }

    /// Ends a section, or an entity within one.
    pub(crate) fn settle(&mut self, subject: Option<Subject>) {
        self.charge(None);
        self.meter.iter_mut().for_each(|meter| meter.settle(subject));
    }

    pub(crate) fn enter(&mut self, section: Section) {
        self.settle(None);
        self.meter.iter_mut().for_each(|meter| meter.section = section);
    }

    /// Reads an op, which is charged to the section that it begins.
    pub(crate) fn op(&mut self, section_of: fn(u8) -> Section) -> Result<u8, ProtocolError> {
        self.settle(None);
        let op = self.byte()?;
        self.meter.iter_mut().for_each(|meter| meter.section = section_of(op));
        self.charge(None);
        Ok(op)
    }

    /// Up to 24 bits, with zeros past the end.
    fn peek(&self, width: u32) -> u32 {
        let rest = &self.bytes[self.position / 8..];
        let word =
            rest.first_chunk().copied().unwrap_or_else(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
        (u32::from_le_bytes(word) >> (self.position % 8)) & ((1 << width) - 1)
    }

    pub(crate) fn raw(&mut self, width: u32) -> Result<u32, ProtocolError> {
        let (value, end) = (self.peek(width), self.position + width as usize);
        if end > self.bytes.len() * 8 {
            return Err(ProtocolError::Truncated);
        }
        self.position = end;
        Ok(value)
    }

    pub(crate) fn flag(&mut self) -> Result<bool, ProtocolError> {
        Ok(self.raw(1)? != 0)
    }

    pub(crate) fn byte(&mut self) -> Result<u8, ProtocolError> {
        match DECODE[self.peek(MAX_LENGTH) as usize] {
            (_, 0) => Err(ProtocolError::BadCode),
            (byte, length) => {
                self.raw(length.into())?;
                self.decoded = (self.decoded.0 + 1, self.decoded.1 + usize::from(length));
                Ok(byte)
            }
        }
    }

    pub(crate) fn unsigned(&mut self, width: u32) -> Result<u32, ProtocolError> {
        let low = self.raw(width % 8)?;
        (width % 8..width).step_by(8).try_fold(low, |value, shift| Ok(value | u32::from(self.byte()?) << shift))
    }

    pub(crate) fn signed(&mut self, width: u32) -> Result<i32, ProtocolError> {
        Ok((self.unsigned(width)? << (32 - width)).cast_signed() >> (32 - width))
    }

    pub(crate) fn int(&mut self) -> Result<i32, ProtocolError> {
        self.signed(32)
    }

    /// A string that fits in `limit` bytes with its NUL.
    pub(crate) fn string(&mut self, limit: usize) -> Result<BString, ProtocolError> {
        let mut text = BString::default();
        while text.len() < limit {
            match self.byte()? {
                0 => return Ok(text),
                byte => text.push(clean(byte)),
            }
        }
        Err(ProtocolError::TooLong { what: "a string", limit })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_coded_as_the_reference_codes_them() {
        let mut writer = BitWriter::default();
        writer.flag(true);
        writer.unsigned(1023, 10);
        writer.int(0x1234_5678);
        let bytes = writer.finish();
        assert_eq!(bytes, [0x27, 0x97, 0xc6, 0x9b, 0x82, 0x0f]);

        let mut reader = BitReader::new(&bytes);
        assert_eq!((reader.flag(), reader.signed(10), reader.int()), (Ok(true), Ok(-1), Ok(0x1234_5678)));
        assert_eq!(reader.int(), Err(ProtocolError::Truncated));
    }

    #[test]
    fn a_full_last_byte_is_followed_by_a_spare_one() {
        let mut writer = BitWriter::default();
        writer.int(0);
        assert_eq!(writer.finish().len(), 2);
    }

    #[test]
    fn the_unassigned_pattern_is_refused() {
        assert_eq!(BitReader::new(&[0, 1]).byte(), Err(ProtocolError::BadCode));
    }
}
