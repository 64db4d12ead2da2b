//! All that the game's syscalls reach. It is never borrowed across a call into the game.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::rc::Rc;
use std::time::Duration;

use temblor_abi::ClientId;
use temblor_abi::limits::{MAX_BIG_STRING, MAX_STRING};
use temblor_console::CvarFlags;

use temblor_protocol::{Coder, Configstrings, ProtocolError};
use temblor_services::Services;
use temblor_services::terminal::printable;
use temblor_text::command::quoted;
use temblor_text::{BString, text};

use crate::client::{Client, Link, Stage};
use crate::level::Level;
use crate::line::Pace;
use crate::settings::Settings;

/// How long a dropped client is still sent the reason.
const FAREWELL: Duration = Duration::from_secs(2);

pub(crate) struct State {
    pub(crate) services: Rc<Services>,
    pub(crate) settings: Settings,
    pub(crate) level: Level,
    pub(crate) coder: Coder,
    /// One for each of `sv_maxclients`.
    pub(crate) slots: Vec<Option<Client>>,
    /// Clients that have been dropped, of which the game has yet to be told.
    pub(crate) leaving: VecDeque<ClientId>,
    /// Whoever joins from one of these is muted.
    pub(crate) muted_hosts: Vec<IpAddr>,
    /// Snapshots that were skipped, and humans who were dropped, since the server last took these counts.
    pub(crate) held_back: u64,
    pub(crate) dropped: u64,
    /// When `sv_dlRate` next lets a block go.
    pub(crate) downloads_free_at: Duration,
}

impl State {
    pub(crate) fn new(services: Rc<Services>, settings: Settings, level: Level) -> Self {
        let (coder, slots, leaving, muted_hosts, held_back, dropped, downloads_free_at) = Default::default();
        Self { services, settings, level, coder, slots, leaving, muted_hosts, held_back, dropped, downloads_free_at }
    }
    pub(crate) fn client(&self, id: ClientId) -> Option<&Client> {
        self.slots.get(id.index())?.as_ref()
    }

    pub(crate) fn client_mut(&mut self, id: ClientId) -> Option<&mut Client> {
        self.slots.get_mut(id.index())?.as_mut()
    }

    pub(crate) fn link_mut(&mut self, id: ClientId) -> Option<&mut Link> {
        self.client_mut(id)?.link.as_deref_mut()
    }

    pub(crate) fn stage(&self, id: ClientId) -> Option<Stage> {
        self.client(id).map(|client| client.stage)
    }

    /// The clients that the game knows.
    pub(crate) fn present(&self) -> impl Iterator<Item = (ClientId, &Client)> {
        ClientId::all()
            .zip(&self.slots)
            .filter_map(|(id, slot)| Some((id, slot.as_ref().filter(|client| !client.is_dropped())?)))
    }

    pub(crate) fn present_ids(&self) -> Vec<ClientId> {
        self.present().map(|(id, _)| id).collect()
    }

    /// The humans among them.
    pub(crate) fn links(&self) -> impl Iterator<Item = (ClientId, &Link)> {
        self.present().filter_map(|(id, client)| Some((id, client.link.as_deref()?)))
    }

    pub(crate) fn free_slot(&self, first: usize) -> Option<ClientId> {
        ClientId::all().zip(&self.slots).skip(first).find(|(_, slot)| slot.is_none()).map(|(id, _)| id)
    }

    /// Sets a client's rate and snapshots from its userinfo and the server's limits.
    pub(crate) fn grant_pace(&mut self, id: ClientId) {
        if let Some(Some(Client { userinfo, link: Some(link), .. })) = self.slots.get_mut(id.index()) {
            link.line.pace = Pace::grant(userinfo, link.address, &self.services, self.settings);
        }
    }

    /// Queues a reliable command for a client that has the gamestate. One that cannot take more is dropped.
    pub(crate) fn send_command(&mut self, id: ClientId, command: &[u8]) {
        let Some(Client { stage: Stage::Primed | Stage::Active, link, recorder, .. }) = self.client_mut(id) else {
            return;
        };
        recorder.iter_mut().for_each(|recorder| drop(recorder.commands.push(command)));
        let Some(link) = link else { return };
        match link.to_client.push(command) {
            Ok(()) => {}
            Err(error @ ProtocolError::CommandOverflow) => self.drop_client(id, error.to_string().as_bytes()),
            Err(error) => log::warn!("not sent: {error}"),
        }
    }

    pub(crate) fn broadcast(&mut self, command: &[u8]) {
        ClientId::all().take(self.slots.len()).for_each(|id| self.send_command(id, command));
    }

    pub(crate) fn set_configstring(&mut self, index: usize, text: &[u8]) -> Result<(), ProtocolError> {
        if self.level.configstrings.set(index, text)? {
            for id in self.present_ids() {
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
        Ok(())
    }

    pub(crate) fn send_configstring(&mut self, id: ClientId, index: usize) {
        for command in self.level.configstrings.update_commands(index) {
            self.send_command(id, &command);
        }
    }

    /// Brings the two configstrings that mirror cvars up to date.
    pub(crate) fn publish_cvars(&mut self) -> Result<(), ProtocolError> {
        for (flag, index, limit) in [
            (CvarFlags::SYSTEM_INFO, Configstrings::SYSTEM_INFO, MAX_BIG_STRING),
            (CvarFlags::SERVER_INFO, Configstrings::SERVER_INFO, MAX_STRING),
        ] {
            if self.services.console().cvars.take_changed(flag) || self.level.configstrings.get(index).is_empty() {
                let (info, left_out) = self.services.console().cvars.info_string(flag, limit);
                left_out
                    .iter()
                    .for_each(|name| log::warn!("{name} does not fit in configstring {index}, and is left out"));
                self.set_configstring(index, info.as_ref())?;
            }
        }
        Ok(())
    }

    /// Takes a client out of the match, and tells the others. The game is told by [`crate::session::settle`].
    pub(crate) fn drop_client(&mut self, id: ClientId, reason: &[u8]) {
        let is_human = self.links().any(|(human, _)| human == id);
        self.dropped += u64::from(is_human);
        self.let_go(id, reason);
    }

    /// The same for one that has asked for it.
    pub(crate) fn let_go(&mut self, id: ClientId, reason: &[u8]) {
        if let Some(name) = self.dismiss(id, reason) {
            self.leaving.push_back(id);
            let mut notice = quoted(text!(name, "^7 ", reason));
            notice.pop();
            self.broadcast(&text!("print ", notice, "\n\""));
        }
    }

    /// Tells a client to go, and gives its name unless it has gone already.
    pub(crate) fn dismiss(&mut self, id: ClientId, reason: &[u8]) -> Option<BString> {
        let now = self.services.now();
        let client = self.client_mut(id).filter(|client| !client.is_dropped())?;
        client.stage = Stage::Dropped { until: if client.link.is_some() { now + FAREWELL } else { now } };
        client.recorder = None;
        if let Some(link) = &mut client.link {
            link.download = None;
            link.to_client.push_farewell(&text!("disconnect ", quoted(&reason[..reason.len().min(MAX_STRING / 2)])));
            link.line.pace = Pace::default();
            if !link.address.is_local() {
                log::info!("{} at {}: {}", printable(client.userinfo.get("name")), link.address, printable(reason));
            }
        }
        Some(client.name().into())
    }
}
