//! Standard error, where the console and the log go.

mod relay;

use std::error::Error;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use log::{Level, LevelFilter, Log, Metadata, Record};
use temblor_text::color;

pub use relay::stop_blocking;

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

/// Writes game text to standard error.
pub fn echo(text: &[u8]) {
    relay::write(&printable(text));
}

/// How a program ends: with one message for an error, unless that message is empty because it has been printed already.
pub fn exit_code(outcome: Result<(), impl AsRef<dyn Error>>) -> ExitCode {
    let message = outcome.err().map(|error| with_causes(error.as_ref()));
    message.iter().filter(|message| !message.is_empty()).for_each(|message| log::error!("{message}"));
    relay::flush();
    if message.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// Most of the engine's errors tell their cause themselves, and it is not told twice.
fn with_causes(error: &dyn Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source()).map(ToString::to_string);
    causes.fold(error.to_string(), |told, cause| if told.contains(&cause) { told } else { format!("{told}: {cause}") })
}

/// Fails if the console has shown an error, which needs no second message.
pub fn verdict(console: &temblor_console::Console) -> Result<(), AlreadyReported> {
    if console.failures() == 0 { Ok(()) } else { Err(AlreadyReported) }
}

/// What [`verdict`] fails with.
#[derive(Debug, thiserror::Error)]
#[error("")]
pub struct AlreadyReported;

/// A line of the engine's log.
pub struct LogLine {
    /// The module of the engine that it comes from.
    pub source: &'static str,
    /// Its text, with colour codes and a newline.
    pub text: String,
}

/// Sends the engine's log to standard error, and gives a copy of each line for the drop-down console.
pub fn install_logger() -> Receiver<LogLine> {
    let (lines, copies) = sync_channel(1024);
    if log::set_boxed_logger(Box::new(Logger(lines))).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
    copies
}

struct Logger(SyncSender<LogLine>);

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
            let text = format!("{heading}{}\n", record.args());
            echo(text.as_bytes());
            drop(self.0.try_send(LogLine { source: record.module_path_static().unwrap_or_default(), text }));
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
