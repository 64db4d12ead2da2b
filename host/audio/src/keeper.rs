//! A thread that keeps the mixer on an output. Opening one can take a second, which the game must not wait for.

use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;

use glam::Vec2;

use crate::Mixer;

/// With no output, the mixer plays to nobody in steps of this length, so that nothing stale is heard later.
const IDLE_STEP: Duration = Duration::from_millis(100);
const IDLE_RATE: u32 = 1000;
/// The steps from one try to the next.
const STEPS_BETWEEN_TRIES: usize = 10;

pub(crate) struct Keeper {
    news: SyncSender<News>,
    thread: Option<JoinHandle<()>>,
}

enum News {
    Lost,
    Quit,
}

/// The mixer, lent to one stream. It goes back when the stream drops it.
pub(crate) struct Lease {
    mixer: Option<Mixer>,
    home: SyncSender<Mixer>,
}

/// How a stream says that it is dead. It neither blocks nor allocates.
pub(crate) struct Alarm(SyncSender<News>);

impl Keeper {
    /// `open` gives a stream that plays until it is dropped.
    pub(crate) fn start<S, E: std::fmt::Display>(
        mixer: Mixer,
        open: impl FnMut(Lease, Alarm) -> Result<S, E> + Send + 'static,
    ) -> Self {
        let (news, inbox) = sync_channel(1);
        let alarms = news.clone();
        let thread = std::thread::Builder::new().name("sound".into()).spawn(move || {
            keep(mixer, open, &alarms, &inbox);
        });
        Self { news, thread: thread.inspect_err(|error| log::warn!("Playing without sound: {error}")).ok() }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        drop(self.news.send(News::Quit));
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Runs until it is told to quit.
fn keep<S, E: std::fmt::Display>(
    mut mixer: Mixer,
    mut open: impl FnMut(Lease, Alarm) -> Result<S, E>,
    alarms: &SyncSender<News>,
    inbox: &Receiver<News>,
) -> Option<()> {
    let mut is_silent = false;
    loop {
        let (home, returned) = sync_channel(1);
        match open(Lease { mixer: Some(mixer), home }, Alarm(alarms.clone())) {
            Ok(_stream) => {
                if std::mem::take(&mut is_silent) {
                    log::info!("The sound is back");
                }
                let News::Lost = inbox.recv().ok()? else { return None };
                log::warn!("the sound device was lost; looking for another");
            }
            Err(_) if is_silent => {}
            Err(error) => log::info!("Playing without sound: {error}"),
        }
        is_silent = true;
        mixer = returned.recv().ok()?;
        for _ in 0..STEPS_BETWEEN_TRIES {
            mixer.mix(&mut [Vec2::ZERO; IDLE_STEP.as_millis() as usize], IDLE_RATE);
            let (Ok(News::Lost) | Err(RecvTimeoutError::Timeout)) = inbox.recv_timeout(IDLE_STEP) else { return None };
        }
    }
}

impl Lease {
    pub(crate) fn mix(&mut self, out: &mut [Vec2], rate: u32) {
        self.mixer.iter_mut().for_each(|mixer| mixer.mix(out, rate));
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if let Some(mixer) = self.mixer.take() {
            drop(self.home.try_send(mixer));
        }
    }
}

impl Alarm {
    pub(crate) fn raise(&self) {
        drop(self.0.try_send(News::Lost));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::{Audio, Loop, Volume};

    #[test]
    fn a_loop_plays_on_after_its_device_is_lost_and_another_is_plugged_in() {
        let (mut audio, mixer) = Audio::new(temblor_fixtures::files());
        let hum = Loop { sound: audio.register(b"sound/weapons/rocket/rockfly.wav"), ..Loop::default() };
        audio.set_loop(temblor_abi::EntityId(5), Some(hum));
        audio.update(Duration::ZERO, Volume { master: 1.0, music: 0.0 });

        let ((opened, streams), mut is_plugged) = (channel(), [true, false, true].into_iter());
        let keeper = Keeper::start(mixer, move |lease, alarm| {
            let stream = Arc::new(Mutex::new(lease));
            is_plugged.next().filter(|&plugged| plugged).ok_or("unplugged")?;
            opened.send((Arc::downgrade(&stream), alarm)).unwrap();
            Ok::<_, &str>(stream)
        });
        let listen = || {
            let ((stream, alarm), mut frames) = (streams.recv().unwrap(), [Vec2::ZERO; 4800]);
            stream.upgrade().unwrap().lock().unwrap().mix(&mut frames, 48000);
            assert!(frames.iter().any(|frame| frame.x > 0.001));
            (stream, alarm)
        };
        let (first, alarm) = listen();
        alarm.raise();
        let (second, _) = listen();
        drop(keeper);
        assert_eq!([first.strong_count(), second.strong_count()], [0, 0]);
    }
}
