//! Listening in on one client and its server.

use std::time::Duration;

use temblor_abi::limits::MAX_CLIENTS;
use temblor_protocol::demo::Record;
use temblor_protocol::{
    Channel, ClientMessage, Commands, Framing, Message, Meter, ProtocolError, Role, Section, connectionless,
};
use temblor_rules::wire::config;
use temblor_text::{Info, number};

use super::Direction;
use super::tally::Tally;
use crate::follower::Follower;

#[derive(Default)]
pub(super) struct Observer {
    /// The receiving end of each direction, once the handshake has given the challenge away.
    channels: Option<[Channel; 2]>,
    /// The challenge of a `connect` that has yet to be answered. A client that comes back may have the same one again.
    asked: Option<i32>,
    follower: Follower,
    client_commands: Commands,
    /// The bytes of the datagrams of the message that is arriving in each direction.
    gathered: [usize; 2],
    /// The times of each direction's first and last packet on the channel.
    span: [Option<(Duration, Duration)>; 2],
    /// In a demo, the server's time at the last snapshot, and the time that has been played.
    demo_clock: (Option<i32>, Duration),
}

impl Observer {
    pub(super) fn hear(&mut self, time: Duration, direction: Direction, datagram: &[u8], tally: &mut Tally) {
        if let Some(packet) = connectionless::parse(datagram) {
            if packet.command.is("connect") {
                self.asked = Some(number::int(Info::new(packet.command.word(1)).get("challenge")));
            } else if let Some(challenge) = self.asked.take_if(|_| packet.command.is("connectResponse")) {
                let ends = [Role::Client { qport: 0 }, Role::Server]
                    .map(|role| Channel::new(role, challenge, Framing::Legacy));
                *self = Self { channels: Some(ends), span: self.span, ..Self::default() };
            }
            return tally.add_message(direction, "connectionless", datagram.len(), None);
        }
        self.count_packet(time, direction, datagram.len(), tally);
        self.gathered[direction as usize] += datagram.len();
        let is_fragment = datagram.get(3).is_some_and(|top| top & 0x80 != 0);
        let keys = if direction == Direction::ToClient { &self.client_commands } else { &self.follower.inbox.commands };
        let message = match self.channels.as_mut().map(|channels| channels[direction as usize].receive(datagram, keys))
        {
            Some(None) if is_fragment => return,
            message => message.flatten(),
        };
        let size = std::mem::take(&mut self.gathered[direction as usize]);
        let read = message.filter(|message| match direction {
            Direction::ToClient => self.read_servers(message.sequence, &message.bytes, size, tally).is_ok(),
            Direction::ToServer => self.read_clients(message, size, tally).is_ok(),
        });
        match read.zip(self.channels.as_mut()) {
            Some((message, channels)) => channels[direction as usize].accept(&message),
            None => {
                tally.unread += 1;
                tally.add_message(direction, "not decoded", size, None);
            }
        }
    }

    /// Takes a demo's next record.
    pub(super) fn replay(
        &mut self,
        Record { sequence, message }: Record<'_>,
        tally: &mut Tally,
    ) -> Result<(), ProtocolError> {
        self.read_servers(sequence, message, message.len(), tally)?;
        let (before, played) = &mut self.demo_clock;
        let now = self.follower.inbox.latest().map(|snapshot| snapshot.server_time);
        let step = now.zip(std::mem::replace(before, now)).map_or(0, |(now, before)| now.saturating_sub(before).max(0));
        *played += Duration::from_millis(step as u64);
        self.count_packet(self.demo_clock.1, Direction::ToClient, message.len(), tally);
        Ok(())
    }

    pub(super) fn has_gamestate(&self) -> bool {
        self.follower.configstrings().is_some()
    }

    pub(super) fn finish(&self, tally: &mut Tally) {
        for (flow, (first, last)) in
            tally.flows.iter_mut().zip(self.span).filter_map(|(flow, span)| Some((flow, span?)))
        {
            (flow.clients, flow.seconds) = (flow.clients + 1, flow.seconds + last.saturating_sub(first).as_secs_f64());
        }
    }

    fn count_packet(&mut self, time: Duration, direction: Direction, size: usize, tally: &mut Tally) {
        let (span, flow) = (&mut self.span[direction as usize], &mut tally.flows[direction as usize]);
        span.iter()
            .for_each(|(_, last)| flow.gaps.add((time.saturating_sub(*last).as_secs_f64() * 1e4).round() as u32));
        *span = Some((span.map_or(time, |(first, _)| first), time));
        flow.sizes.add(size as u32);
    }

    /// Everyone on the server: humans, bots and spectators.
    fn clients(&self) -> usize {
        let slots = self
            .follower
            .configstrings()
            .map(|strings| (0..MAX_CLIENTS).map(|slot| strings.get(config::PLAYERS + slot)));
        slots.into_iter().flatten().filter(|info| !info.is_empty()).count()
    }

    fn read_servers(
        &mut self,
        sequence: i32,
        message: &[u8],
        size: usize,
        tally: &mut Tally,
    ) -> Result<(), ProtocolError> {
        let mut meter = Meter::default();
        let received = self.follower.read(sequence, message, Some(&mut meter))?;
        let of_snapshot = |section| matches!(section, Section::SnapshotHeader | Section::Player | Section::Entity);
        let snapshot_bits: u32 =
            meter.charges.iter().filter(|charge| of_snapshot(charge.section)).map(|charge| charge.bits).sum();
        let kinds = [
            (received.gamestate, "gamestate"),
            (!received.downloads.is_empty(), "download"),
            (snapshot_bits > 0, "snapshot"),
        ];
        let kind = kinds.into_iter().find_map(|(is_so, kind)| is_so.then_some(kind)).unwrap_or("other");
        tally.add_message(Direction::ToClient, kind, size, Some((message.len(), &meter)));
        let inbox = &self.follower.inbox;
        if let Some((snapshot, gamestate)) = inbox.latest().filter(|_| received.snapshot).zip(inbox.gamestate.as_ref())
        {
            tally.saved_by_deltas += snapshot.whole_bits(&gamestate.baselines) as i64 - i64::from(snapshot_bits);
            tally.culling.add(snapshot, gamestate, &meter);
            tally.flows[Direction::ToClient as usize].by_clients.entry(self.clients()).or_default().add(size as u32);
        }
        Ok(())
    }

    fn read_clients(&mut self, message: &Message, size: usize, tally: &mut Tally) -> Result<(), ProtocolError> {
        let (inbox, mut meter) = (&self.follower.inbox, Meter::default());
        let feed = inbox.gamestate.as_ref().map_or(0, |gamestate| gamestate.checksum_feed);
        let read = ClientMessage::read_metered(&message.bytes, feed, &inbox.commands, Some(&mut meter))?;
        for (number, text) in read.commands {
            if number > self.client_commands.latest() {
                self.client_commands.store(number, text);
            }
        }
        let kind = if read.user_cmds.is_empty() { "acknowledgement" } else { "move" };
        tally.add_message(Direction::ToServer, kind, size, Some((message.bytes.len(), &meter)));
        if !read.user_cmds.is_empty() {
            tally.flows[Direction::ToServer as usize].by_clients.entry(self.clients()).or_default().add(size as u32);
        }
        Ok(())
    }
}
