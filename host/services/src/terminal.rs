//! Standard error, where the console and the log go.

use std::io::Write;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use log::{Level, LevelFilter, Log, Metadata, Record};
use temblor_text::color;

/// Game text as a terminal can show it: [`harmless`], and with no colour codes.
pub fn printable(text: &[u8]) -> String {
    harmless(&color::strip(text))
}

/// Text with no control character that could move the cursor. It is taken for Latin-1 where it is not UTF-8.
pub fn harmless(text: &[u8]) -> String {
    let characters = text
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().map(|&byte| char::from(byte))));
    characters.filter(|character| !character.is_control() || matches!(character, '\n' | '\t')).collect()
}

/// Writes game text to standard error. A closed stream is no reason to stop the game.
pub fn echo(text: &[u8]) {
    drop(std::io::stderr().write_all(printable(text).as_bytes()));
}

/// How a program ends: with one message for an error, unless that message is empty because it has been printed already.
pub fn exit_code(outcome: Result<(), impl std::fmt::Display>) -> ExitCode {
    let Err(message) = outcome.map_err(|error| error.to_string()) else { return ExitCode::SUCCESS };
    if !message.is_empty() {
        log::error!("{message}");
    }
    ExitCode::FAILURE
}

/// Fails if the console has shown an error, which needs no second message.
pub fn verdict(console: &temblor_console::Console) -> Result<(), AlreadyReported> {
    if console.failures() == 0 { Ok(()) } else { Err(AlreadyReported) }
}

/// What [`verdict`] fails with.
#[derive(Debug, thiserror::Error)]
#[error("")]
pub struct AlreadyReported;

/// Sends the engine's log to standard error, and gives a copy of each line for the drop-down console.
pub fn install_logger() -> Receiver<String> {
    let (lines, copies) = sync_channel(1024);
    if log::set_boxed_logger(Box::new(Logger(lines))).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
    copies
}

struct Logger(SyncSender<String>);

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with("temblor")
    }

    fn log(&self, record: &Record) {
        if self.enabled(record.metadata()) {
            let heading = match record.level() {
                Level::Error => "^1error: ",
                Level::Warn => "^3warning: ",
                _ => "",
            };
            let line = format!("{heading}{}\n", record.args());
            echo(line.as_bytes());
            drop(self.0.try_send(line));
        }
    }

    fn flush(&self) {}
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_name_cannot_drive_the_terminal() {
        assert_eq!(super::printable(b"^1J\xfcrgen \x1b[2J\x9b\r\xc3\xa9\n"), "Jürgen [2Jé\n");
    }
}
