//! Configstrings and baselines, kept within what a client can hold and a message can carry.

use std::borrow::Cow;
use std::collections::BTreeSet;

use temblor_abi::limits::{MAX_BIG_STRING, MAX_GAMESTATE_BYTES, MAX_STRING};
use temblor_abi::{ClientId, EntityState};
use temblor_console::CvarFlags;
use temblor_protocol::{Baselines, Commands, Configstrings, MAX_MESSAGE, ProtocolError, ServerMessage};
use temblor_text::{BStr, Info};

use crate::client::{Client, Stage};
use crate::level::Level;
use crate::state::State;

/// Long strings leave this many bytes free, so that scores, times and the server's own keys can still change.
const RESERVE: usize = 512;
const LONGEST_NUMBER: usize = 11;
/// A map's own strings and baselines leave this many more for the players who are yet to come.
const ROOM_FOR_PLAYERS: usize = 2000;
/// How many strings are put off before a gamestate is tried again.
const PUT_OFF_AT_ONCE: usize = 8;

impl State {
    /// One that there is no room for keeps its old text.
    pub(crate) fn set_configstring(&mut self, index: usize, text: &[u8]) {
        let reserve = match text.len() > LONGEST_NUMBER && index > Configstrings::SYSTEM_INFO {
            true if self.level.is_spawning => RESERVE + ROOM_FOR_PLAYERS,
            true => RESERVE,
            false => 0,
        };
        if text.len() > self.level.configstrings.get(index).len() && text.len() + reserve >= self.level.room_at(index) {
            return self.warn_once(format!(
                "configstring {index} is not set: the {MAX_GAMESTATE_BYTES} bytes of the gamestate have no room for it"
            ));
        }
        match self.level.configstrings.set(index, text) {
            Ok(true) => self.present_ids().into_iter().for_each(|id| self.tell_of_configstring(id, index)),
            Ok(false) => {}
            Err(error) => self.warn_once(format!("configstring {index} is not set: {error}")),
        }
    }

    pub(crate) fn send_configstring(&mut self, id: ClientId, index: usize) {
        for command in self.level.configstrings.update_commands(index) {
            self.send_command(id, &command);
        }
    }

    /// Brings the two configstrings that mirror cvars up to date.
    pub(crate) fn publish_cvars(&mut self) {
        for (title, flag, index, limit) in [
            ("systeminfo", CvarFlags::SYSTEM_INFO, Configstrings::SYSTEM_INFO, MAX_BIG_STRING),
            ("serverinfo", CvarFlags::SERVER_INFO, Configstrings::SERVER_INFO, MAX_STRING),
        ] {
            if !self.services.console().cvars.take_changed(flag) && !self.level.configstrings.get(index).is_empty() {
                continue;
            }
            let limit = limit.min(self.level.room_at(index));
            let (info, left_out) = self.services.console().cvars.info_string(flag, limit);
            for name in left_out {
                let fault = self.services.console().cvars.get(&name).and_then(|cvar| Info::check(cvar.text()).err());
                let cause = fault.map_or("there is no room for it".into(), |fault| fault.to_string());
                self.warn_once(format!("{name} is left out of the {title}: {cause}"));
            }
            self.set_configstring(index, info.as_ref());
        }
    }

    /// Takes as many as a gamestate has room for. An entity without one only costs more as it comes into view.
    pub(crate) fn choose_baselines(&mut self, states: &[EntityState]) {
        let mut kept = states.len();
        loop {
            let Level { configstrings, baselines, .. } = &mut self.level;
            *baselines = Baselines::default();
            states[..kept].iter().for_each(|&state| baselines.set(state));
            let message =
                ServerMessage::new(0, &Commands::default()).gamestate(configstrings, baselines, ClientId::default(), 0);
            if kept == 0 || message.is_ok_and(|message| message.len() + ROOM_FOR_PLAYERS <= MAX_MESSAGE) {
                break;
            }
            kept = kept * 7 / 8;
        }
        if kept < states.len() {
            let count = states.len();
            self.warn_once(format!("the gamestate has room for the baselines of {kept} of the {count} entities"));
        }
    }

    /// The configstrings that its message has no room for follow as commands, once the client is in the level.
    pub(crate) fn send_gamestate(&mut self, id: ClientId) {
        let Self { slots, level, .. } = self;
        let Some(Some(Client { stage, link: Some(link), .. })) = slots.get_mut(id.index()) else { return };
        (*stage, link.gamestate_sequence) = (Stage::Primed, Some(link.channel.next_sequence()));
        (link.is_proven_pure, link.download) = (false, None);
        link.to_client.drop_backlog();
        let written = write_what_fits(&level.configstrings, |strings| {
            link.begin_message().gamestate(strings, &level.baselines, id, level.checksum_feed)
        });
        let sent = written.and_then(|(message, put_off)| {
            link.stale_configstrings = put_off;
            link.transmit(message)
        });
        match sent {
            Ok(()) if link.stale_configstrings.is_empty() => {}
            Ok(()) => self.warn_once(format!(
                "the gamestate outgrows a message of {MAX_MESSAGE} bytes, so its last configstrings follow after loading"
            )),
            Err(error) => self.drop_client(id, error.to_string().as_bytes()),
        }
    }

    fn tell_of_configstring(&mut self, id: ClientId, index: usize) {
        match self.client_mut(id) {
            Some(Client { stage: Stage::Primed, link: Some(link), .. }) => {
                link.stale_configstrings.insert(index);
            }
            Some(client @ Client { stage: Stage::Active, .. })
                if client.link.is_some() || client.recorder.is_some() =>
            {
                self.send_configstring(id, index);
            }
            _ => {}
        }
    }
}

impl Level {
    /// The bytes that the other configstrings leave for this one and its NUL. The server info counts as full.
    fn room_at(&self, index: usize) -> usize {
        let others = self.configstrings.iter().filter(|&(other, _)| other != index);
        let size = |(other, text): (usize, &BStr)| {
            (text.len() + 1).max(if other == Configstrings::SERVER_INFO { MAX_STRING } else { 0 })
        };
        (MAX_GAMESTATE_BYTES - 1).saturating_sub(others.map(size).sum())
    }
}

/// The message with as many of the first strings as `write` takes, and the indexes of the others.
fn write_what_fits(
    all: &Configstrings,
    write: impl Fn(&Configstrings) -> Result<Vec<u8>, ProtocolError>,
) -> Result<(Vec<u8>, BTreeSet<usize>), ProtocolError> {
    let mut spare: Vec<usize> =
        all.iter().map(|(index, _)| index).filter(|&index| index > Configstrings::SYSTEM_INFO).collect();
    let (mut kept, mut put_off) = (Cow::Borrowed(all), BTreeSet::new());
    loop {
        let outcome = write(&kept);
        if outcome.is_ok() || spare.is_empty() {
            return outcome.map(|message| (message, put_off));
        }
        for index in spare.split_off(spare.len().saturating_sub(PUT_OFF_AT_ONCE)) {
            kept.to_mut().set(index, b"")?;
            put_off.insert(index);
        }
    }
}
