//! Snapshots, and the way of every message to a client.

use temblor_abi::{ClientId, SnapshotFlags};
use temblor_net::Datagram;
use temblor_protocol::{ProtocolError, ServerMessage, SharedSnapshot, Snapshot};
use temblor_vm::{Fault, Memory};

use crate::client::{Client, Link, Stage};
use crate::line::Turn;
use crate::state::State;
use crate::visibility::{View, Visible};

/// The most bytes that wait for a client's rate. It could otherwise ask for answers faster than it takes them.
const MAX_BACKLOG: usize = 128 << 10;

impl State {
    /// Sends a snapshot to every human who is due one. Those not in the game get an empty one, which carries their
    /// commands and keeps their acknowledgements moving.
    pub(crate) fn send_snapshots(&mut self, memory: &Memory<'_>) -> Result<(), Fault> {
        let (now, mut playing) = (self.services.now(), Vec::new());
        for id in ClientId::all().take(self.slots.len()) {
            let listening = self.link_mut(id).filter(|link| link.has_spoken() && link.download.is_none());
            match listening.map(|link| link.line.take_turn(now)) {
                None | Some(Turn::NotDue) => {}
                Some(Turn::HeldBack) => self.held_back += 1,
                Some(Turn::Due { .. }) if self.stage(id) != Some(Stage::Active) => self.send_empty_snapshot(id),
                Some(Turn::Due { after_holding_back: true }) => playing.push((id, SnapshotFlags::RATE_DELAYED)),
                Some(Turn::Due { .. }) => playing.push((id, SnapshotFlags::empty())),
            }
        }
        let is_recorded = |client: &Client| client.recorder.is_some() && client.stage == Stage::Active;
        let recorded: Vec<_> = self.present().filter(|(_, client)| is_recorded(client)).map(|(id, _)| id).collect();
        if playing.is_empty() && recorded.is_empty() {
            return Ok(());
        }
        let (visible, culls) =
            (Visible::gather(&self.level, memory)?, !self.services.cvar(self.settings.no_vis).is_on());
        let tableau = self.coder.begin(visible.states().collect());
        let build = |(id, flags)| {
            let player = memory.read(self.level.data.player(id))?;
            let View { seen, hidden_areas } = visible.view(&player, culls);
            let head = Snapshot { flags, player, area_mask: hidden_areas, ..Snapshot::default() };
            Ok((id, SharedSnapshot { head, tableau: tableau.clone(), seen }))
        };
        let to_send: Vec<_> = playing.into_iter().map(build).collect::<Result<_, Fault>>()?;
        let to_record = recorded.into_iter().map(|id| build((id, SnapshotFlags::empty())));
        let to_record: Vec<_> = to_record.collect::<Result<_, Fault>>()?;
        to_send.into_iter().for_each(|(id, snapshot)| self.send_snapshot(id, snapshot));
        to_record.into_iter().for_each(|(id, snapshot)| self.record(id, snapshot.unshared()));
        Ok(())
    }

    pub(crate) fn send_empty_snapshot(&mut self, id: ClientId) {
        // A client executes commands only along with active snapshots, so one that is being told to go gets those.
        let dropped = self.client(id).is_some_and(Client::is_dropped);
        let flags = if dropped { SnapshotFlags::empty() } else { SnapshotFlags::NOT_ACTIVE };
        self.link_mut(id).into_iter().for_each(|link| link.delta_source = None);
        self.send_snapshot(id, SharedSnapshot { head: Snapshot { flags, ..<_>::default() }, ..<_>::default() });
    }

    /// Moves what the clients' lines have room for into `outbox`.
    pub(crate) fn flush(&mut self, outbox: &mut Vec<Datagram>) {
        let now = self.services.now();
        let links = self.slots.iter_mut().flatten().filter_map(|client| client.link.as_mut());
        links.for_each(|link| link.line.flush(link.address, now, outbox));
    }

    fn send_snapshot(&mut self, id: ClientId, mut snapshot: SharedSnapshot) {
        let Self { slots, level, services, coder, .. } = self;
        let Some(Some(Client { link: Some(link), .. })) = slots.get_mut(id.index()) else { return };
        snapshot.head.number = link.channel.next_sequence();
        snapshot.head.server_time = level.time.saturating_add(link.time_bias);
        snapshot.head.flags.set(SnapshotFlags::SERVER_COUNT, level.server_id() % 2 == 1);
        let message = loop {
            match link.begin_message().shared_snapshot(&snapshot, link.source(), &level.baselines, coder) {
                // Fewer entities are better than no snapshot.
                Err(_) if !snapshot.seen.is_empty() => snapshot.seen.truncate(snapshot.seen.len() / 2),
                outcome => break outcome,
            }
        };
        match message.and_then(|message| link.transmit(message)) {
            Ok(()) => link.remember(snapshot, services.now()),
            Err(error) => self.drop_client(id, error.to_string().as_bytes()),
        }
    }
}

impl Link {
    pub(crate) fn begin_message(&self) -> ServerMessage {
        ServerMessage::new(self.from_client.latest(), &self.to_client)
    }

    pub(crate) fn transmit(&mut self, message: Vec<u8>) -> Result<(), ProtocolError> {
        if self.line.backlog() + message.len() > MAX_BACKLOG {
            return Err(ProtocolError::TooLong { what: "what waits for the client's rate", limit: MAX_BACKLOG });
        }
        self.channel.send(message, &self.from_client, |datagram| self.line.push(datagram))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use temblor_net::Address;
    use temblor_protocol::{Channel, Framing, Role};

    use super::*;

    #[test]
    fn messages_do_not_pile_up_behind_a_slow_line() {
        let channel = Channel::new(Role::Server, 1, Framing::Checksummed);
        let mut link = Link::new(Address::Loopback(1), 1, channel, Duration::ZERO);
        assert_eq!((0..1000).filter(|_| link.transmit(vec![0; 10_000]).is_ok()).count(), 12);
        link.line.flush(link.address, Duration::ZERO, &mut Vec::new());
        assert_eq!(link.transmit(vec![0; 10_000]), Ok(()));
    }
}
