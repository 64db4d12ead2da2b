//! The parts of a download that block, on a thread of their own.

use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use temblor_files::Draft;
use temblor_net::http;

/// A silent server must not keep the thread and its file for ever. The player has been told by then.
const ABANDONED_AFTER: Duration = super::STALLED_AFTER.saturating_add(Duration::from_secs(5));

/// Dropping it stops the thread at its next read. With no draft, as in a replay, there is no thread.
pub(super) struct Job(Arc<Mutex<Status>>);

/// How a transfer stands.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Status {
    pub(super) count: u64,
    /// 0 while it is not known.
    pub(super) size: u64,
    pub(super) outcome: Option<Result<(), String>>,
}

struct Reporter(Weak<Mutex<Status>>);

impl Job {
    pub(super) fn fetch(draft: Option<Draft>, url: String, is_nearby: bool) -> Self {
        Self::start(draft, 0, move |draft, reporter| {
            let (mut body, mut buffer) = (http::get(&url, is_nearby, ABANDONED_AFTER)?, vec![0; 1 << 16]);
            draft.expect(body.size.unwrap_or(0))?;
            reporter.tell(|status| status.size = body.size.unwrap_or(0))?;
            while let count @ 1.. = body.content.read(&mut buffer)? {
                draft.write_all(&buffer[..count])?;
                reporter.tell(|status| status.count += count as u64)?;
            }
            Ok(())
        })
    }

    /// For a pak whose `size` bytes have all arrived.
    pub(super) fn check(draft: Option<Draft>, size: u64) -> Self {
        Self::start(draft, size, |_, _| Ok(()))
    }

    pub(super) fn status(&self) -> Status {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn start(
        draft: Option<Draft>,
        size: u64,
        fill: impl FnOnce(&mut Draft, &Reporter) -> io::Result<()> + Send + 'static,
    ) -> Self {
        let job = Self(Arc::new(Mutex::new(Status { count: size, size, outcome: None })));
        if let Some(mut draft) = draft {
            let reporter = Reporter(Arc::downgrade(&job.0));
            std::thread::spawn(move || {
                let outcome = fill(&mut draft, &reporter).and_then(|()| draft.keep());
                reporter.tell(|status| status.outcome = Some(outcome.map(drop).map_err(|error| error.to_string())))
            });
        }
        job
    }
}

impl Reporter {
    /// Fails once nobody is waiting.
    fn tell(&self, change: impl FnOnce(&mut Status)) -> io::Result<()> {
        let status = self.0.upgrade().ok_or(io::ErrorKind::ConnectionAborted)?;
        change(&mut status.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(())
    }
}
