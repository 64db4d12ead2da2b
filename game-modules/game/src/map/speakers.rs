//! The map's own sounds.

use serde::{Deserialize, Serialize};
use temblor_module::abi::{ClientId, EntityId, ServerFlags};
use temblor_module::text::{ByteSlice, text};
use temblor_rules::wire::{EntityKind, Event};

use super::Target;
use crate::objects::Kind;
use crate::{Game, Keys, Mod};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Speaker {
    sound: i32,
    manner: Playback,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Playback {
    Looped,
    OnActivator,
    Everywhere,
    Here,
}

impl<M: Mod> Game<M> {
    pub(super) fn spawn_speaker(&mut self, id: EntityId, keys: &Keys) -> Option<Kind> {
        let noise = keys.get("noise")?;
        let has_extension = noise.rsplit_str("/").next().is_some_and(|name| name.contains(&b'.'));
        let sound = self.sound_index(text!(noise, if has_extension { "" } else { ".wav" }));
        let manner = match () {
            () if keys.flag(1 | 2) => Playback::Looped,
            () if keys.flag(8) || noise.starts_with(b"*") => Playback::OnActivator,
            () if keys.flag(4) => Playback::Everywhere,
            () => Playback::Here,
        };
        let speaker = &mut self.entities[id];
        (speaker.state.kind, speaker.state.event_parm) = (EntityKind::Speaker.wire(), sound);
        // Clients repeat the sound by themselves, from these two in tenths of a second.
        [speaker.state.frame, speaker.state.client_num] =
            ["wait", "random"].map(|key| (keys.float(key, 0.0) * 10.0) as i32);
        speaker.state.loop_sound = if keys.flag(1) { sound } else { 0 };
        speaker.shared.server_flags.set(ServerFlags::BROADCAST, keys.flag(4));
        self.entities.link(id);
        Some(Kind::Target(Target::Speaker(Speaker { sound, manner })))
    }

    pub(super) fn play(&mut self, id: EntityId, Speaker { sound, manner }: Speaker, activator: Option<ClientId>) {
        match (manner, activator) {
            (Playback::Looped, _) => self.entities[id].state.loop_sound ^= sound,
            (Playback::OnActivator, Some(player)) => self.attach(player.entity(), Event::GeneralSound, sound),
            (Playback::Everywhere, _) => self.attach(id, Event::GlobalSound, sound),
            (Playback::Here | Playback::OnActivator, _) => self.attach(id, Event::GeneralSound, sound),
        }
    }
}
