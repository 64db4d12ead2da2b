//! Text for players and for the log.

use temblor_module::abi::ClientId;
use temblor_module::text::{BString, ByteSlice, text};

use crate::{Game, Mod};

/// Leaves room for the command's name and quotes.
const LONGEST_NOTICE: usize = 1000;

impl<M: Mod> Game<M> {
    /// Writes a line on one player's console.
    pub fn tell(&self, client: ClientId, line: impl AsRef<[u8]>) {
        self.host.send(client, text!("print \"", harmless(line), "\n\""));
    }

    /// Writes a line on every player's console.
    pub fn tell_all(&self, line: impl AsRef<[u8]>) {
        self.host.broadcast(text!("print \"", harmless(line), "\n\""));
    }

    /// Shows text in the middle of one player's screen. It may have several lines.
    pub fn show_notice(&self, client: ClientId, notice: impl AsRef<[u8]>) {
        let lines: Vec<_> = notice.as_ref().lines().map(harmless).collect();
        let mut notice = bstr::join("\n", lines);
        notice.truncate(LONGEST_NOTICE);
        self.host.send(client, text!("cp \"", notice, "\""));
    }

    /// Writes a line of `games.log`, after the time. It stays one line, whatever it holds.
    pub fn log(&mut self, line: impl AsRef<[u8]>) {
        let line = one_line(line);
        if self.settings.log_echo.is_on() && self.is_dedicated() {
            self.host.print(text!(line, "\n"));
        }
        if let Some(file) = &mut self.log_file {
            file.write(text!(time_stamp(self.state.now), line, "\n"));
        }
    }
}

/// Text that cannot end the quoted word that it is put in.
pub(crate) fn harmless(text: impl AsRef<[u8]>) -> BString {
    one_line(text).replace("\"", "'").into()
}

fn one_line(text: impl AsRef<[u8]>) -> BString {
    let tame = |&byte: &u8| if byte.is_ascii_control() { b' ' } else { byte };
    text.as_ref().iter().map(tame).collect()
}

fn time_stamp(time: i32) -> String {
    let seconds = time / 1000;
    format!("{:3}:{:02} ", seconds / 60, seconds % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_close_its_quotes_or_start_a_line() {
        assert_eq!(harmless("x\"; quit\n  0:00 Kill:"), "x'; quit   0:00 Kill:");
    }

    #[test]
    fn the_stamp_is_seven_columns_wide() {
        assert_eq!([time_stamp(0), time_stamp(754_999)], ["  0:00 ", " 12:34 "]);
    }
}
