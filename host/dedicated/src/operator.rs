//! What the admin and the system tell the server: lines on standard input, and signals.

use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use temblor_net::Alarm;

/// A longer line is cut here, so that a file piped in by mistake fills no memory.
const MAX_LINE: u64 = 1 << 16;

/// Journals hold these, so new ones go at the end.
#[derive(Serialize, Deserialize)]
pub(crate) enum Event {
    Line(Vec<u8>),
    ConsoleClosed,
    Stop,
    ReopenLogs,
}

/// Starts the threads that wait for them. Each event rings the alarm.
pub(crate) fn listen(alarm: &Alarm) -> io::Result<Receiver<Event>> {
    let ((sender, events), alarm) = (sync_channel(256), alarm.clone());
    let tell = move |event| sender.send(event).map_or((), |()| alarm.ring());
    #[cfg(unix)]
    watch_signals(tell.clone())?;
    std::thread::spawn(move || read_console(tell));
    Ok(events)
}

fn read_console(tell: impl Fn(Event)) {
    loop {
        let line = read_line(&mut io::stdin().lock());
        match line {
            Ok(line) if !line.is_empty() => tell(Event::Line(line)),
            // A job in the background may not read its terminal until it is brought back.
            Err(_) if io::stdin().is_terminal() => std::thread::sleep(Duration::from_secs(1)),
            Ok(_) | Err(_) => return tell(Event::ConsoleClosed),
        }
    }
}

/// What is cut off is skipped, or it would run as a command of its own.
fn read_line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    if input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? as u64 == MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok(line)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call ignores a signal")]
fn watch_signals(tell: impl Fn(Event) + Send + 'static) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTTIN};

    // Otherwise reading the terminal from the background would suspend the whole server.
    // SAFETY: ignoring a signal installs no handler, and nothing else in this program handles this one.
    unsafe { libc::signal(SIGTTIN, libc::SIG_IGN) };
    let mut signals = signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP])?;
    let event = |signal| if signal == SIGHUP { Event::ReopenLogs } else { Event::Stop };
    std::thread::spawn(move || signals.forever().map(event).for_each(tell));
    Ok(())
}
