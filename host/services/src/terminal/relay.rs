//! Standard error behind a thread, so that a reader who stalls cannot stop a match.

use std::io::Write;
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

const MAX_WAITING_BYTES: usize = 4 << 20;
/// How long the end of the program waits for a reader who takes nothing.
const PATIENCE: Duration = Duration::from_secs(2);
/// What a pipe takes in one piece.
const PIECE: usize = 4096;

/// This is global because standard error is.
static QUEUE: OnceLock<Queue> = OnceLock::new();

/// From now on printing never blocks. The program must end through [`super::exit_code`], or its last lines may be lost.
pub fn stop_blocking() {
    let queue = QUEUE.get_or_init(Queue::default);
    std::thread::spawn(|| {
        loop {
            queue.pass_on(&mut std::io::stderr());
        }
    });
}

/// A closed stream is no reason to stop the game.
pub(super) fn write(text: &str) {
    match QUEUE.get() {
        Some(queue) => queue.push(text),
        None => drop(std::io::stderr().write_all(text.as_bytes())),
    }
}

/// Waits for what is unwritten, as long as the reader goes on taking it.
pub(super) fn flush() {
    let Some(queue) = QUEUE.get() else { return };
    let mut waiting = queue.lock();
    while waiting.is_writing || !waiting.text.is_empty() {
        match queue.changed.wait_timeout(waiting, PATIENCE) {
            Ok((woken, wait)) if !wait.timed_out() => waiting = woken,
            _ => return,
        }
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
        for piece in text.as_bytes().chunks(PIECE) {
            drop(out.write_all(piece));
            self.changed.notify_all();
        }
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
