//! Where the console's text goes besides the screen: a log file, and the answer to a remote command.

use std::fs::File;
use std::io::Write;

use temblor_console::{Lane, Origin};
use temblor_files::GamePath;

use crate::{Services, terminal};

pub(crate) const LOG_FILE: &str = "qconsole.log";
/// More than any list that the console prints.
const MAX_ANSWER: usize = 64 << 10;

#[derive(Default)]
pub(crate) struct Transcript {
    /// With the count of [`Services::reopen_logs`] as it was opened. It has no file if that failed.
    log: Option<(Option<File>, u32)>,
    answer: Option<Vec<u8>>,
}

impl Transcript {
    pub(crate) fn write(&mut self, text: &[u8]) {
        if let Some((Some(file), _)) = &mut self.log {
            // A full disk cannot be reported without coming back here.
            drop(file.write_all(terminal::printable(text).as_bytes()));
        }
        if let Some(answer) = &mut self.answer {
            answer.extend(text.iter().take(MAX_ANSWER - answer.len()));
        }
    }
}

impl Services {
    /// Closes the log files, so that each is made anew if it has been moved away.
    pub fn reopen_logs(&self) {
        self.log_generation.update(|count| count + 1);
        self.follow_log_setting();
    }

    /// Adds a line of the engine's own log to the console's log file.
    pub fn transcribe(&self, line: &str) {
        self.transcript.borrow_mut().write(line.as_bytes());
    }

    /// Queues a remote command, and collects all that is printed until [`Services::end_remote_command`].
    pub fn begin_remote_command(&self, origin: Origin, line: &[u8]) {
        self.transcript.borrow_mut().answer = Some(Vec::new());
        self.console().append(Lane::Typed, origin, line);
    }

    /// What the command printed.
    pub fn end_remote_command(&self) -> Vec<u8> {
        self.transcript.borrow_mut().answer.take().unwrap_or_default()
    }

    pub(crate) fn follow_log_setting(&self) {
        let is_wanted = self.cvar(self.cvars.log_file).is_on() && !self.journal.is_replaying();
        let (wanted, log) = (is_wanted.then(|| self.log_generation.get()), &mut self.transcript.borrow_mut().log);
        if log.as_ref().map(|(_, generation)| *generation) != wanted {
            let open = || self.own_files().append(&GamePath::parse(LOG_FILE)?);
            *log = wanted.map(|generation| (open().inspect_err(|error| log::warn!("{error}")).ok(), generation));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_to_a_remote_command_is_cut_within_one_print() {
        let (services, _home) = Services::of_empty_mod();
        let notes: String = (0..20).map(|number| format!("set note{number} {}\n", "x".repeat(8000))).collect();
        services.begin_remote_command(Origin::User, format!("{notes}cvarlist note; echo more").as_bytes());
        assert!(services.next_command().is_none());
        assert_eq!(services.end_remote_command().len(), 64 << 10);
    }
}
