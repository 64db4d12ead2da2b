//! Effects and music.

use glam::Vec3;
use temblor_abi::syscall::Sound;
use temblor_audio::{Listener, Loop};
use temblor_vm::{Call, Fault};

use crate::state::State;

impl State {
    pub(super) fn sound(&mut self, which: Sound, call: &mut Call<'_>) -> Result<i32, Fault> {
        let audio = &mut self.audio;
        match which {
            Sound::Register => return Ok(audio.register(&call.string()?).0),
            Sound::Start => {
                let (origin, entity, channel) = (call.optional_value()?, call.word()?, call.word()?);
                audio.start(call.word()?, entity, channel, origin);
            }
            Sound::StartLocal => audio.start_local(call.word()?),
            Sound::ClearLoops => {
                let all = call.flag()?;
                audio.clear_loops(|sound| all || !sound.lasting);
            }
            Sound::AddLoop | Sound::AddLastingLoop => {
                let (entity, origin, velocity) = (call.word()?, call.value()?, call.optional_value()?);
                let velocity =
                    velocity.filter(|_| self.services.cvar(self.settings.doppler).is_on()).unwrap_or_default();
                let lasting = which == Sound::AddLastingLoop;
                audio.set_loop(entity, Some(Loop { sound: call.word()?, origin, velocity, lasting }));
            }
            Sound::StopLoop => audio.set_loop(call.word()?, None),
            Sound::UpdateEntityPosition => audio.place(call.word()?, call.value()?),
            Sound::SetListener => {
                let (entity, origin, [_, left, _]) = (call.word()?, call.value()?, call.value::<[Vec3; 3]>()?);
                audio.listener = Listener { entity, origin, left };
            }
            Sound::StartMusic => {
                let (intro, repeated) = (call.optional_string()?, call.optional_string()?);
                audio.start_music(&intro.unwrap_or_default(), &repeated.unwrap_or_default());
            }
            Sound::StopMusic => audio.start_music(b"", b""),
        }
        Ok(0)
    }
}
