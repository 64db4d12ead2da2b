//! Standard error behind a thread, so that a reader who stalls cannot stop a match.

use std::io::Write;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

const MAX_WAITING_BYTES: usize = 4 << 20;
/// How long the end of the program waits for the reader.
const PATIENCE: Duration = Duration::from_secs(2);

/// This is global because standard error is.
static QUEUE: OnceLock<Queue> = OnceLock::new();

/// Once there is one, printing never blocks. Dropping it waits a little for what is still unwritten.
pub struct Relay(&'static Queue);

impl Relay {
    /// Starts the thread.
    pub fn start() -> Self {
        let queue = QUEUE.get_or_init(Queue::default);
        std::thread::spawn(|| {
            loop {
                queue.pass_on(&mut std::io::stderr());
            }
        });
        Self(queue)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let is_busy = |waiting: &mut Waiting| waiting.is_writing || !waiting.text.is_empty();
        drop(self.0.changed.wait_timeout_while(self.0.lock(), PATIENCE, is_busy));
    }
}

/// A closed stream is no reason to stop the game.
pub(super) fn write(text: &str) {
    match QUEUE.get() {
        Some(queue) => queue.push(text),
        None => drop(std::io::stderr().write_all(text.as_bytes())),
    }
}

#[derive(Default)]
struct Queue {
    waiting: Mutex<Waiting>,
    changed: Condvar,
}

#[derive(Default)]
struct Waiting {
    text: String,
    /// The bytes after it for which there was no room.
    dropped: usize,
    is_writing: bool,
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push(&self, text: &str) {
        let mut waiting = self.lock();
        if waiting.text.len() < MAX_WAITING_BYTES {
            waiting.text.push_str(text);
        } else {
            waiting.dropped += text.len();
        }
        self.changed.notify_all();
    }

    /// Waits for text, and writes all that there is.
    fn pass_on(&self, out: &mut impl Write) {
        let woken = self.changed.wait_while(self.lock(), |waiting| waiting.text.is_empty());
        let taken = Waiting { is_writing: true, ..Waiting::default() };
        let Waiting { mut text, dropped, .. } =
            std::mem::replace(&mut *woken.unwrap_or_else(PoisonError::into_inner), taken);
        if dropped > 0 {
            text += &format!("warning: standard error was not being read, so {dropped} bytes are missing here\n");
        }
        drop(out.write_all(text.as_bytes()));
        self.lock().is_writing = false;
        self.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_has_no_room_is_counted_in_its_place() {
        let (queue, line, mut out) = (Queue::default(), format!("{:1023}\n", ""), Vec::new());
        (0..4100).for_each(|_| queue.push(&line));
        queue.pass_on(&mut out);
        queue.push("later\n");
        queue.pass_on(&mut out);
        let end = String::from_utf8_lossy(&out[4 << 20..]);
        assert_eq!(end, "warning: standard error was not being read, so 4096 bytes are missing here\nlater\n");
    }
}
