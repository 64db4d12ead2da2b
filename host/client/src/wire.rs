//! The channel to a server: datagrams in, user commands out.

use std::collections::VecDeque;
use std::time::Duration;

use temblor_abi::ConnectionState;
use temblor_net::{Address, Datagram};
use temblor_protocol::{
    Channel, ClientHeader, ClientMessage, Commands, MAX_USER_CMDS, ProtocolError, Received, Role, SNAPSHOT_BACKUP,
    scramble_for_client, scramble_for_server,
};

use crate::clock::ServerClock;
use crate::connection::{Connection, Feed};

const MAX_PING: i32 = 999;

pub(crate) struct Wire {
    pub(crate) server: Address,
    /// Reliable commands for the server.
    pub(crate) commands: Commands,
    /// The latest that the system info has named, which the server wants echoed.
    pub(crate) server_id: i32,
    channel: Channel,
    challenge: i32,
    clock: ServerClock,
    /// The last few messages sent, newest first.
    sent: VecDeque<Sent>,
    pings: [i32; SNAPSHOT_BACKUP],
    /// Whether a snapshot has come since the last frame.
    fresh_snapshot: bool,
}

struct Sent {
    at: Duration,
    /// The number and the time of its last user command.
    last_cmd: (i32, i32),
}

impl Wire {
    /// The round trip as it was when this snapshot came.
    pub(crate) fn ping(&self, snapshot: i32) -> i32 {
        self.pings[snapshot as usize % SNAPSHOT_BACKUP]
    }
}

/// With a demo for a feed, these do nothing.
impl Connection {
    pub(crate) fn to_server(server: Address, challenge: i32, qport: u16) -> Self {
        Self::new(Feed::Server(Box::new(Wire {
            server,
            commands: Commands::default(),
            server_id: 0,
            channel: Channel::new(Role::Client { qport }),
            challenge,
            clock: ServerClock::default(),
            sent: VecDeque::new(),
            pings: [MAX_PING; _],
            fresh_snapshot: false,
        })))
    }

    /// What was new in the message that a datagram completes.
    pub(crate) fn receive(&mut self, datagram: &Datagram, now: Duration) -> Result<Received, ProtocolError> {
        let wire = self.wire_mut().filter(|wire| wire.server == datagram.peer);
        let Some((mut message, wire)) = wire.and_then(|wire| Some((wire.channel.receive(&datagram.bytes)?, wire)))
        else {
            return Ok(Received::default());
        };
        let sequence = wire.channel.last_received();
        scramble_for_client(&mut message, wire.challenge, sequence, &wire.commands)?;
        let received = self.read(sequence, &message)?;

        let Feed::Server(wire) = &mut self.feed else { return Ok(received) };
        wire.commands.acknowledge(received.command_ack)?;
        if received.gamestate {
            wire.sent.clear();
        }
        if let Some(snapshot) = self.inbox.latest().filter(|_| received.snapshot) {
            let answered = wire.sent.iter().find(|sent| sent.last_cmd.1 <= snapshot.player.command_time);
            wire.pings[sequence as usize % SNAPSHOT_BACKUP] =
                answered.map_or(MAX_PING, |sent| (now - sent.at).as_millis() as i32);
            wire.fresh_snapshot = true;
        }
        Ok(received)
    }

    /// Starts a frame at `now` on the game clock, and says whether play begins with it.
    pub(crate) fn follow_server(&mut self, now: i32, nudge: i32) -> bool {
        let begins = self.wire().is_some() && self.activate();
        if let (Feed::Server(wire), Some(newest), ConnectionState::ACTIVE) =
            (&mut self.feed, self.inbox.latest(), self.stage)
        {
            if begins {
                wire.clock = ServerClock::starting_at(newest.server_time, now);
            }
            wire.clock.advance(now, newest.server_time, nudge);
            if std::mem::take(&mut wire.fresh_snapshot) {
                wire.clock.adjust(now, newest.server_time);
            }
            self.time = wire.clock.time();
        }
        begins
    }

    /// Sends one message. It repeats the user commands of the one before, so one lost datagram loses none.
    pub(crate) fn transmit(&mut self, now: Duration, outbox: &mut Vec<Datagram>) -> Result<(), ProtocolError> {
        let Self { feed: Feed::Server(wire), inbox, user_cmds, last_message, .. } = self else { return Ok(()) };
        let header = ClientHeader {
            server_id: wire.server_id,
            message_ack: *last_message,
            command_ack: inbox.commands.latest(),
        };
        let latest = user_cmds.latest();
        let known = wire.sent.get(1).map_or(0, |sent| sent.last_cmd.0).max(latest - MAX_USER_CMDS as i32);
        let message = ClientMessage {
            user_cmds: (known + 1..=latest).filter_map(|number| user_cmds.get(number)).collect(),
            wants_delta: inbox.snapshot(header.message_ack).is_some(),
            ..ClientMessage::new(header, &wire.commands)
        };
        wire.sent.truncate(SNAPSHOT_BACKUP * 4);
        wire.sent
            .push_front(Sent { at: now, last_cmd: (latest, user_cmds.get(latest).unwrap_or_default().server_time) });

        let feed = inbox.gamestate.as_ref().map_or(0, |gamestate| gamestate.checksum_feed);
        let mut bytes = message.write(feed, &inbox.commands);
        scramble_for_server(&mut bytes, wire.challenge, &inbox.commands)?;
        let peer = wire.server;
        wire.channel.send(&bytes, |bytes| outbox.push(Datagram { peer, bytes }));
        Ok(())
    }

    /// Three times, since nothing will be resent. If it cannot be said, the server times out.
    pub(crate) fn say_farewell(mut self, now: Duration, outbox: &mut Vec<Datagram>) {
        if self.wire_mut().is_some_and(|wire| wire.commands.push(b"disconnect").is_ok()) {
            drop((0..3).try_for_each(|_| self.transmit(now, outbox)));
        }
    }
}
