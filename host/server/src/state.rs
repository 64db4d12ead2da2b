//! All that the game's syscalls reach. It is never borrowed across a call into the game.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use temblor_abi::ClientId;
use temblor_abi::limits::MAX_STRING;
use temblor_protocol::{Coder, ProtocolError};
use temblor_services::Services;
use temblor_services::terminal::printable;
use temblor_text::command::quoted;
use temblor_text::{BString, text};

use crate::client::{Client, Link, Stage};
use crate::level::Level;
use crate::line::Pace;
use crate::muted::MutedHosts;
use crate::settings::Settings;

/// How long a dropped client is still sent the reason.
const FAREWELL: Duration = Duration::from_secs(2);
/// A reason is cut here, so that it fits in a command with a name.
const MAX_REASON: usize = MAX_STRING / 2;
/// How many different warnings a level gives.
const MAX_WARNINGS: usize = 100;

pub(crate) struct State {
    pub(crate) services: Rc<Services>,
    pub(crate) settings: Settings,
    pub(crate) level: Level,
    pub(crate) coder: Coder,
    /// One for each of `sv_maxclients`.
    pub(crate) slots: Vec<Option<Client>>,
    /// Clients that have been dropped, of which the game has yet to be told.
    pub(crate) leaving: VecDeque<ClientId>,
    pub(crate) muted_hosts: MutedHosts,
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

    /// Of the slots whose clients have gone, the one whose farewell has been repeated for longest.
    pub(crate) fn resting_slot(&self, first: usize) -> Option<ClientId> {
        let resting =
            ClientId::all().zip(&self.slots).skip(first).filter_map(|(id, slot)| match slot.as_ref()?.stage {
                Stage::Dropped { until } => Some((until, id)),
                _ => None,
            });
        resting.min_by_key(|&(until, _)| until).map(|(_, id)| id)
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

    /// Tells the admin of something that may come up in every frame.
    pub(crate) fn warn_once(&mut self, warning: String) {
        if self.level.warnings.len() < MAX_WARNINGS && self.level.warnings.insert(warning.clone()) {
            self.services.print_line(format!("^3warning: {warning}"));
        }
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
            let mut notice = quoted(text!(name, "^7 ", cut_short(reason)));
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
        let name = BString::from(client.name());
        if let Some(link) = &mut client.link {
            link.download = None;
            link.to_client.push_farewell(&text!("disconnect ", quoted(cut_short(reason))));
            link.line.pace = Pace::default();
            if !link.address.is_local() {
                log::info!("{} at {}: {}", printable(&name), link.address, printable(reason));
            }
        }
        Some(name)
    }
}

fn cut_short(reason: &[u8]) -> &[u8] {
    &reason[..reason.len().min(MAX_REASON)]
}
