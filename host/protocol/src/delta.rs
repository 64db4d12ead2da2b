//! Entities and players as their differences from an earlier state.

use temblor_abi::{EntityId, EntityState, PlayerState};

use crate::ProtocolError;
use crate::bits::{BitReader, BitWriter};
use crate::fields::{ARRAY_LENGTH, Coding, ENTITY, Field, PLAYER, PLAYER_ARRAYS, words, words_mut};

const NUMBER_BITS: u32 = 10;
const SMALL_FLOAT_BITS: u32 = 13;
const SMALL_FLOAT_BIAS: i32 = 4096;

impl Coding {
    fn write(self, writer: &mut BitWriter, word: u32) {
        match self {
            Self::Unsigned(width) | Self::Signed(width) => writer.unsigned(word, width),
            Self::Float => {
                let whole = f32::from_bits(word) as i32;
                let small =
                    whole as f32 == f32::from_bits(word) && (-SMALL_FLOAT_BIAS..SMALL_FLOAT_BIAS).contains(&whole);
                match writer.flag(!small) {
                    true => writer.unsigned(word, 32),
                    false => writer.unsigned((whole + SMALL_FLOAT_BIAS).cast_unsigned(), SMALL_FLOAT_BITS),
                }
            }
        }
    }

    fn read(self, reader: &mut BitReader) -> Result<u32, ProtocolError> {
        match self {
            Self::Unsigned(width) => reader.unsigned(width),
            Self::Signed(width) => reader.signed(width).map(i32::cast_unsigned),
            Self::Float if reader.flag()? => reader.unsigned(32),
            Self::Float => Ok(((reader.unsigned(SMALL_FLOAT_BITS)?.cast_signed() - SMALL_FLOAT_BIAS) as f32).to_bits()),
        }
    }
}

/// The fields up to the last one that differs.
fn changed<'a>(fields: &'a [Field], old: &[u32], new: &[u32]) -> &'a [Field] {
    &fields[..fields.iter().rposition(|field| old[field.word] != new[field.word]).map_or(0, |last| last + 1)]
}

fn read_count<'a>(reader: &mut BitReader, fields: &'a [Field]) -> Result<&'a [Field], ProtocolError> {
    Ok(&fields[..ProtocolError::at_most("field count", reader.byte()?, fields.len())?])
}

pub(crate) fn write_number(writer: &mut BitWriter, number: EntityId) {
    writer.unsigned(number.0.cast_unsigned(), NUMBER_BITS);
}

pub(crate) fn read_number(reader: &mut BitReader) -> Result<EntityId, ProtocolError> {
    Ok(EntityId(reader.unsigned(NUMBER_BITS)?.cast_signed()))
}

/// Writes an entity's number and its changes; `None` is its removal.
pub(crate) fn write_entity(writer: &mut BitWriter, number: EntityId, old: &EntityState, new: Option<&EntityState>) {
    write_number(writer, number);
    writer.flag(new.is_none());
    let (old, Some(new)) = (words(old), new.map(words)) else { return };
    let fields = changed(&ENTITY, old, new);
    if writer.flag(!fields.is_empty()) {
        writer.byte(fields.len() as u8);
        for &Field { word, coding, .. } in fields {
            if writer.flag(old[word] != new[word]) && writer.flag(new[word] != 0) {
                coding.write(writer, new[word]);
            }
        }
    }
}

/// Reads what follows an entity's number.
pub(crate) fn read_entity(
    reader: &mut BitReader,
    number: EntityId,
    old: &EntityState,
) -> Result<Option<EntityState>, ProtocolError> {
    if reader.flag()? {
        return Ok(None);
    }
    let mut new = EntityState { number, ..*old };
    if reader.flag()? {
        for field in read_count(reader, &ENTITY)? {
            if reader.flag()? {
                let read = |reader: &mut BitReader| if reader.flag()? { field.coding.read(reader) } else { Ok(0) };
                words_mut(&mut new)[field.word] = reader.field(field.name, read)?;
            }
        }
    }
    Ok(Some(new))
}

pub(crate) fn write_player(writer: &mut BitWriter, old: &PlayerState, new: &PlayerState) {
    let (old, new) = (words(old), words(new));
    let fields = changed(&PLAYER, old, new);
    writer.byte(fields.len() as u8);
    for &Field { word, coding, .. } in fields {
        if writer.flag(old[word] != new[word]) {
            coding.write(writer, new[word]);
        }
    }

    let differing =
        |array: Field| (0..ARRAY_LENGTH).filter(move |index| old[array.word + index] != new[array.word + index]);
    let masks = PLAYER_ARRAYS.map(|array| differing(array).fold(0, |mask, index| mask | 1 << index));
    if writer.flag(masks != [0; 4]) {
        for (array, mask) in PLAYER_ARRAYS.into_iter().zip(masks) {
            if writer.flag(mask != 0) {
                writer.unsigned(mask, ARRAY_LENGTH as u32);
                differing(array).for_each(|index| array.coding.write(writer, new[array.word + index]));
            }
        }
    }
}

pub(crate) fn read_player(reader: &mut BitReader, old: &PlayerState) -> Result<PlayerState, ProtocolError> {
    let mut new = *old;
    for field in read_count(reader, &PLAYER)? {
        if reader.flag()? {
            words_mut(&mut new)[field.word] = reader.field(field.name, |reader| field.coding.read(reader))?;
        }
    }
    if reader.flag()? {
        for array in PLAYER_ARRAYS {
            let mask = if reader.flag()? { reader.unsigned(ARRAY_LENGTH as u32)? } else { 0 };
            for index in (0..ARRAY_LENGTH).filter(|index| mask & 1 << index != 0) {
                words_mut(&mut new)[array.word + index] =
                    reader.field(array.name, |reader| array.coding.read(reader))?;
            }
        }
    }
    Ok(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entity_is_coded_as_the_reference_codes_it() {
        let (mut old, mut new) =
            (EntityState::default(), EntityState { number: EntityId(72), kind: 3, ..<_>::default() });
        (old.pos.delta.x, new.pos.time, new.pos.base.x, new.pos.base.y) = (8.0, 1000, 100.0, -0.5);
        let mut writer = BitWriter::default();
        write_entity(&mut writer, new.number, &old, Some(&new));
        let bytes = writer.finish();
        assert_eq!(bytes, [0xc0, 0x77, 0x72, 0x92, 0xad, 0x23, 0xfd, 0xab, 0x8d, 0x04, 0x98, 0x0d]);

        let mut reader = BitReader::new(&bytes);
        let number = read_number(&mut reader).unwrap();
        assert_eq!(read_entity(&mut reader, number, &old), Ok(Some(new)));
    }
}
