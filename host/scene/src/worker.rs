//! A job that runs on a thread of its own or in line, with one request at a time either way.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded};

use crate::SceneError;

/// Requests and replies own their buffers, so the two sides share nothing that changes.
pub(crate) struct Worker<Request, Reply> {
    runner: Runner<Request, (Reply, Duration)>,
    /// When the request in hand was sent.
    busy_since: Option<Instant>,
    /// How long the job took over the last reply that was taken.
    pub(crate) last_time: Duration,
    /// The shorter of the last two, so that one hitch is not expected again.
    expected_time: Duration,
}

enum Runner<Request, Reply> {
    InLine { job: Box<dyn FnMut(Request) -> Reply>, reply: Option<Reply> },
    // Fields drop in order: closing the requests is what lets the thread end.
    Threaded { requests: Sender<Request>, replies: Receiver<Reply>, thread: Joined },
}

struct Joined(Option<JoinHandle<()>>);

impl<Request: Send + 'static, Reply: Send + 'static> Worker<Request, Reply> {
    /// The job is made on the thread that runs it, so it may hold what cannot move, such as a GL context.
    pub(crate) fn start<Job: FnMut(Request) -> Reply + 'static>(
        name: &'static str,
        threaded: bool,
        make_job: impl FnOnce() -> Job + Send + 'static,
    ) -> Result<Self, SceneError> {
        let make_job = move || {
            let mut job = make_job();
            move |request| {
                let start = Instant::now();
                (job(request), start.elapsed())
            }
        };
        let idle = |runner| Self { runner, busy_since: None, last_time: Duration::ZERO, expected_time: Duration::ZERO };
        if !threaded {
            return Ok(idle(Runner::InLine { job: Box::new(make_job()), reply: None }));
        }
        let ((requests, inbox), (outbox, replies)) = (bounded(1), bounded(1));
        let serve = move || _ = inbox.iter().map(make_job()).try_for_each(|reply| outbox.send(reply));
        let thread = std::thread::Builder::new().name(name.into()).spawn(serve);
        let thread = Joined(Some(thread.map_err(|cause| SceneError::Thread { name, cause: cause.to_string() })?));
        Ok(idle(Runner::Threaded { requests, replies, thread }))
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.busy_since.is_some()
    }

    /// When the request in hand will probably be done.
    pub(crate) fn expected_end(&self) -> Option<Instant> {
        self.busy_since.map(|since| since + self.expected_time)
    }

    /// The last reply must have been taken.
    pub(crate) fn send(&mut self, request: Request) {
        assert!(self.busy_since.replace(Instant::now()).is_none(), "one request at a time");
        match &mut self.runner {
            Runner::InLine { job, reply } => *reply = Some(job(request)),
            Runner::Threaded { requests, thread, .. } => requests.send(request).unwrap_or_else(|_| thread.died()),
        }
    }

    /// Lets the thread run on by itself when this is dropped.
    pub(crate) fn abandon(&mut self) {
        if let Runner::Threaded { thread, .. } = &mut self.runner {
            thread.0 = None;
        }
    }

    /// Waits for the reply that is due, if any; with `patience`, for no longer than that.
    pub(crate) fn receive(&mut self, patience: Option<Duration>) -> Option<Reply> {
        self.busy_since?;
        let reply = match &mut self.runner {
            Runner::InLine { reply, .. } => reply.take(),
            Runner::Threaded { replies, thread, .. } => match replies.recv_timeout(patience.unwrap_or(Duration::MAX)) {
                Ok(reply) => Some(reply),
                Err(RecvTimeoutError::Timeout) => return None,
                Err(RecvTimeoutError::Disconnected) => thread.died(),
            },
        };
        self.busy_since = None;
        let (reply, time) = reply?;
        self.expected_time = std::mem::replace(&mut self.last_time, time).min(time);
        Some(reply)
    }
}

impl Joined {
    /// A job that panics does so in its caller, as it would in line.
    fn died(&mut self) -> ! {
        let panic = self.0.take().and_then(|thread| thread.join().err());
        std::panic::resume_unwind(panic.unwrap_or_else(|| Box::new("a worker thread has ended")))
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}
