//! What clients are sent: gamestates and snapshots.

use temblor_abi::{ClientId, SnapshotFlags};
use temblor_net::Datagram;
use temblor_protocol::{ProtocolError, ServerMessage, Snapshot, scramble_for_client};
use temblor_vm::{Fault, Memory};

use crate::client::{Client, Link, Stage};
use crate::state::State;
use crate::visibility::{View, Visible};

impl State {
    pub(crate) fn send_gamestate(&mut self, id: ClientId) {
        let Self { slots, level, outbox, .. } = self;
        let Some(Some(Client { stage, link: Some(link), .. })) = slots.get_mut(id.index()) else { return };
        (*stage, link.gamestate_sequence) = (Stage::Primed, Some(link.channel.next_sequence()));
        link.stale_configstrings.clear();
        let message = link.begin_message().gamestate(&level.configstrings, &level.baselines, id, level.checksum_feed);
        if let Err(error) = message.and_then(|message| link.transmit(message, outbox)) {
            self.drop_client(id, error.to_string().as_bytes());
        }
    }

    /// Sends every human a snapshot. Those not in the game get an empty one, which carries their commands and keeps
    /// their acknowledgements moving.
    pub(crate) fn send_snapshots(&mut self, memory: &Memory<'_>) -> Result<(), Fault> {
        let is_human = |id: &ClientId| self.client(*id).is_some_and(|client| client.link.is_some());
        let (playing, waiting): (Vec<_>, Vec<_>) =
            ClientId::all().filter(is_human).partition(|&id| self.stage(id) == Some(Stage::Active));
        if !playing.is_empty() {
            let visible = Visible::gather(&self.level, memory)?;
            let build = |id| {
                let player = memory.read(self.level.data.player(id))?;
                let View { entities, hidden_areas } = visible.view(&player);
                Ok((id, Snapshot { player, entities, area_mask: hidden_areas, ..Snapshot::default() }))
            };
            let snapshots: Vec<_> = playing.into_iter().map(build).collect::<Result<_, Fault>>()?;
            snapshots.into_iter().for_each(|(id, snapshot)| self.send_snapshot(id, snapshot));
        }
        waiting.into_iter().for_each(|id| self.send_empty_snapshot(id));
        Ok(())
    }

    pub(crate) fn send_empty_snapshot(&mut self, id: ClientId) {
        // A client executes commands only along with active snapshots, so one that is being told to go gets those.
        let dropped = self.client(id).is_some_and(Client::is_dropped);
        let flags = if dropped { SnapshotFlags::empty() } else { SnapshotFlags::NOT_ACTIVE };
        self.link_mut(id).into_iter().for_each(|link| link.delta_source = None);
        self.send_snapshot(id, Snapshot { flags, ..Snapshot::default() });
    }

    fn send_snapshot(&mut self, id: ClientId, mut snapshot: Snapshot) {
        let Self { slots, level, outbox, services, .. } = self;
        let Some(Some(Client { link: Some(link), .. })) = slots.get_mut(id.index()) else { return };
        snapshot.number = link.channel.next_sequence();
        snapshot.server_time = level.time.saturating_add(link.time_bias);
        snapshot.flags.set(SnapshotFlags::SERVER_COUNT, level.server_id() % 2 == 1);
        let message = loop {
            match link.begin_message().snapshot(&snapshot, link.source(), &level.baselines) {
                // Fewer entities are better than no snapshot.
                Err(_) if !snapshot.entities.is_empty() => snapshot.entities.truncate(snapshot.entities.len() / 2),
                outcome => break outcome,
            }
        };
        match message.and_then(|message| link.transmit(message, outbox)) {
            Ok(()) => link.remember(snapshot, services.now()),
            Err(error) => self.drop_client(id, error.to_string().as_bytes()),
        }
    }
}

impl Link {
    fn begin_message(&self) -> ServerMessage {
        ServerMessage::new(self.from_client.latest(), &self.to_client)
    }

    fn transmit(&mut self, mut message: Vec<u8>, outbox: &mut Vec<Datagram>) -> Result<(), ProtocolError> {
        scramble_for_client(&mut message, self.challenge, self.channel.next_sequence(), &self.from_client)?;
        self.channel.send(&message, |bytes| outbox.push(Datagram { peer: self.address, bytes }));
        Ok(())
    }
}
