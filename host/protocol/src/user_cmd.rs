//! User commands as their differences from the one before, under a key.

use temblor_abi::{Buttons, UserCmd};

use crate::ProtocolError;
use crate::bits::{BitReader, BitWriter};

const WIDTHS: [u32; 8] = [16, 16, 16, 8, 8, 8, 16, 8];
const NAMES: [&str; 8] =
    ["angles[0]", "angles[1]", "angles[2]", "forwardmove", "rightmove", "upmove", "buttons", "weapon"];

/// The key of one message's user commands. `server_command` is the last one that the client acknowledges in it.
pub(crate) fn key(checksum_feed: i32, message_ack: i32, server_command: &[u8]) -> i32 {
    let sum: i32 = server_command.iter().take(32).zip(119..).map(|(&byte, factor)| i32::from(byte) * factor).sum();
    checksum_feed ^ message_ack ^ sum ^ (sum >> 10) ^ (sum >> 20)
}

fn fields(cmd: &UserCmd) -> [u32; 8] {
    let [pitch, yaw, roll] = cmd.angles.map(|angle| u32::from(angle as u16));
    let [forward, right, up] = [cmd.forward, cmd.right, cmd.up].map(|amount| amount.cast_unsigned().into());
    [pitch, yaw, roll, forward, right, up, cmd.buttons.bits() & 0xffff, cmd.weapon.into()]
}

pub(crate) fn write(writer: &mut BitWriter, key: i32, old: &UserCmd, new: &UserCmd) {
    let step = u8::try_from(new.server_time.wrapping_sub(old.server_time));
    writer.flag(step.is_ok());
    match step {
        Ok(step) => writer.byte(step),
        Err(_) => writer.int(new.server_time),
    }
    let (key, old, new) = ((key ^ new.server_time).cast_unsigned(), fields(old), fields(new));
    if writer.flag(old != new) {
        for ((old, new), width) in old.into_iter().zip(new).zip(WIDTHS) {
            if writer.flag(old != new) {
                writer.unsigned(new ^ key, width);
            }
        }
    }
}

pub(crate) fn read(reader: &mut BitReader, key: i32, old: &UserCmd) -> Result<UserCmd, ProtocolError> {
    let server_time = reader.field("serverTime", |reader| match reader.flag()? {
        true => reader.byte().map(|step| old.server_time.wrapping_add(step.into())),
        false => reader.int(),
    })?;
    let mut values = fields(old);
    if reader.flag()? {
        for ((value, width), name) in values.iter_mut().zip(WIDTHS).zip(NAMES) {
            if reader.flag()? {
                *value = (reader.field(name, |reader| reader.unsigned(width))? ^ (key ^ server_time).cast_unsigned())
                    & ((1 << width) - 1);
            }
        }
    }
    let [pitch, yaw, roll, forward, right, up, buttons, weapon] = values;
    // −128 would make one direction faster than the other.
    let [forward, right, up] = [forward, right, up].map(|amount| (amount as i8).max(-127));
    let (angles, buttons) = ([pitch, yaw, roll].map(u32::cast_signed), Buttons::from_bits_retain(buttons));
    Ok(UserCmd { server_time, angles, buttons, weapon: weapon as u8, forward, right, up })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_coded_as_the_reference_codes_them() {
        let (key, zero) = (key(0x1234_5678, 100, b"print \"hi\""), UserCmd::default());
        let first = UserCmd {
            server_time: 1000,
            angles: [0, 16384, 0],
            buttons: Buttons::ATTACK,
            weapon: 2,
            forward: 127,
            ..zero
        };
        let second = UserCmd { server_time: 1016, right: -127, ..first };
        let mut writer = BitWriter::default();
        write(&mut writer, key, &zero, &first);
        write(&mut writer, key, &first, &second);
        let bytes = writer.finish();
        assert_eq!(bytes, [0x92, 0x6c, 0x6d, 0xbc, 0x2b, 0x01, 0xf1, 0x40, 0x11, 0x23, 0x5b, 0x0a, 0x71, 0x02]);

        let mut reader = BitReader::new(&bytes);
        assert_eq!((read(&mut reader, key, &zero), read(&mut reader, key, &first)), (Ok(first), Ok(second)));
    }
}
