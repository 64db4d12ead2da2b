//! Films: those that modules show, and the one that the `cinematic` command fills the window with.

use std::time::Duration;

use temblor_abi::ShaderId;
use temblor_abi::syscall::Film;
use temblor_files::GamePath;
use temblor_text::{ByteSlice, text};
use temblor_vm::{Call, Fault};

use crate::state::State;

const MAX_SHOWINGS: usize = 16;
/// The ABI's flags, and its states of a film.
const LOOP: i32 = 2;
const HOLD: i32 = 4;
const SILENT: i32 = 8;
const IDLE: i32 = 0;
const PLAYING: i32 = 1;
const ENDED: i32 = 2;
const WHOLE_WINDOW: [i32; 4] = [0, 0, 640, 480];

#[derive(Default)]
pub(crate) struct Cinema {
    /// By their handles.
    showings: [Option<Showing>; MAX_SHOWINGS],
    /// The handle of the one that fills the window.
    feature: Option<usize>,
}

struct Showing {
    shader: ShaderId,
    /// In a window of 640 by 480.
    place: [i32; 4],
    flags: i32,
    ends: Duration,
}

impl Cinema {
    pub(crate) fn has_feature(&self) -> bool {
        self.feature.is_some()
    }
}

impl State {
    pub(crate) fn film(&mut self, which: Film, call: &mut Call<'_>) -> Result<i32, Fault> {
        let place = |call: &mut Call<'_>| call.floats::<4>().map(bytemuck::cast::<_, [i32; 4]>);
        if which == Film::Play {
            let (name, place, flags) = (call.string()?, place(call)?, call.int()?);
            return Ok(self
                .play_film(&name, place, flags)
                .inspect_err(|error| log::debug!("{error}"))
                .map_or(-1, |handle| handle as i32));
        }
        let handle = call.int()? as usize;
        match (which, self.cinema.showings.get_mut(handle).and_then(Option::as_mut)) {
            (Film::Run, _) => return Ok(self.run_film(handle)),
            (Film::Stop, _) => return Ok(self.stop_film(handle)),
            (Film::Place, Some(showing)) => showing.place = place(call)?,
            _ => self.draw_film(handle),
        }
        Ok(0)
    }

    /// `how` is 1 to hold the last picture, and 2 to loop.
    pub(crate) fn play_feature(&mut self, name: &[u8], how: i32) -> Result<(), String> {
        self.stop_feature();
        let flags = [(1, HOLD), (2, LOOP)].into_iter().find(|&(own, _)| own == how).map_or(0, |(_, flag)| flag);
        self.play_film(name, WHOLE_WINDOW, flags).map(|handle| self.cinema.feature = Some(handle))
    }

    /// Says whether there was one.
    pub(crate) fn stop_feature(&mut self) -> bool {
        self.cinema.feature.take().map(|handle| self.stop_film(handle)).is_some()
    }

    pub(crate) fn draw_feature(&mut self) {
        self.cinema.feature = self.cinema.feature.filter(|&handle| self.run_film(handle) != ENDED);
        self.cinema.feature.into_iter().for_each(|handle| self.draw_film(handle));
    }

    fn play_film(&mut self, name: &[u8], place: [i32; 4], flags: i32) -> Result<usize, String> {
        let folder = if name.find_byteset(b"/\\").is_some() { "" } else { "video/" };
        let path = GamePath::parse(text!(folder, name, if name.contains(&b'.') { "" } else { ".roq" }))
            .map_err(|error| error.to_string())?;
        let handle = self.cinema.showings.iter().position(Option::is_none).ok_or("too many films are playing")?;
        let (shader, seconds) = self.scene.screen_film(&path, flags & LOOP != 0)?;
        if flags & SILENT == 0 {
            self.audio.start_soundtrack(&path, flags & LOOP != 0);
        }
        self.cinema.showings[handle] =
            Some(Showing { shader, place, flags, ends: self.services.now() + Duration::from_secs_f64(seconds) });
        Ok(handle)
    }

    fn run_film(&mut self, handle: usize) -> i32 {
        match self.cinema.showings.get(handle).and_then(Option::as_ref) {
            Some(Showing { flags, ends, .. }) if flags & LOOP != 0 || self.services.now() < *ends => PLAYING,
            Some(Showing { flags, .. }) if flags & HOLD != 0 => IDLE,
            _ => self.stop_film(handle),
        }
    }

    fn stop_film(&mut self, handle: usize) -> i32 {
        if self
            .cinema
            .showings
            .get_mut(handle)
            .and_then(Option::take)
            .is_some_and(|showing| showing.flags & SILENT == 0)
        {
            self.audio.start_music(b"", b"");
        }
        ENDED
    }

    fn draw_film(&mut self, handle: usize) {
        let Some(Some(Showing { shader, place, .. })) = self.cinema.showings.get(handle) else { return };
        let scale = [self.scene.size().width as f32 / 640.0, self.scene.size().height as f32 / 480.0];
        self.scene.draw_picture(
            std::array::from_fn(|part| place[part] as f32 * scale[part % 2]),
            [0.0, 0.0, 1.0, 1.0],
            *shader,
        );
    }
}
