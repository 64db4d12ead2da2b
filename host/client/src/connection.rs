//! The channel to a server: snapshots and commands in, user commands out.

use std::collections::VecDeque;
use std::time::Duration;

use temblor_abi::limits::USER_CMD_BACKUP;
use temblor_abi::{ConnectionState, SnapshotFlags, UserCmd};
use temblor_net::{Address, Datagram};
use temblor_protocol::{
    Assembler, Channel, ClientHeader, ClientMessage, Commands, Inbox, MAX_USER_CMDS, ProtocolError, Received, Role,
    SNAPSHOT_BACKUP, scramble_for_client, scramble_for_server,
};

use crate::clock::ServerClock;

const MAX_PING: i32 = 999;

pub(crate) struct Connection {
    pub(crate) server: Address,
    /// From `CONNECTED` to `ACTIVE`.
    pub(crate) stage: ConnectionState,
    pub(crate) inbox: Inbox,
    /// Reliable commands for the server.
    pub(crate) commands: Commands,
    /// The latest that the system info has named, which the server wants echoed.
    pub(crate) server_id: i32,
    /// The last server command that cgame has fetched.
    pub(crate) executed: i32,
    pub(crate) assembler: Assembler,
    pub(crate) clock: ServerClock,
    pub(crate) user_cmds: UserCmds,
    channel: Channel,
    challenge: i32,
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

/// The last 64 user commands, numbered from 1.
pub(crate) struct UserCmds {
    ring: [UserCmd; USER_CMD_BACKUP],
    latest: i32,
}

impl UserCmds {
    fn new() -> Self {
        Self { ring: [UserCmd::default(); _], latest: 0 }
    }

    pub(crate) fn latest(&self) -> i32 {
        self.latest
    }

    /// Before the first, the numbers within reach give zeros.
    pub(crate) fn get(&self, number: i32) -> Option<UserCmd> {
        let kept = (0..USER_CMD_BACKUP as i32).contains(&self.latest.wrapping_sub(number));
        kept.then(|| self.ring[number as usize % USER_CMD_BACKUP])
    }

    pub(crate) fn push(&mut self, cmd: UserCmd) {
        self.latest += 1;
        self.ring[self.latest as usize % USER_CMD_BACKUP] = cmd;
    }

    /// Zeroes them, so that prediction does not run the old match's input in the new one.
    pub(crate) fn blank(&mut self) {
        self.ring.fill(UserCmd::default());
    }
}

impl Connection {
    pub(crate) fn new(server: Address, challenge: i32, qport: u16) -> Self {
        Self {
            server,
            stage: ConnectionState::CONNECTED,
            inbox: Inbox::default(),
            commands: Commands::default(),
            server_id: 0,
            executed: 0,
            assembler: Assembler::default(),
            clock: ServerClock::default(),
            user_cmds: UserCmds::new(),
            channel: Channel::new(Role::Client { qport }),
            challenge,
            sent: VecDeque::new(),
            pings: [MAX_PING; _],
            fresh_snapshot: false,
        }
    }

    pub(crate) fn last_message(&self) -> i32 {
        self.channel.last_received()
    }

    /// The round trip as it was when this snapshot came.
    pub(crate) fn ping(&self, snapshot: i32) -> i32 {
        self.pings[snapshot as usize % SNAPSHOT_BACKUP]
    }

    /// What was new in the message that a datagram completes.
    pub(crate) fn receive(&mut self, datagram: &[u8], now: Duration) -> Result<Received, ProtocolError> {
        let Some(mut message) = self.channel.receive(datagram) else { return Ok(Received::default()) };
        let sequence = self.last_message();
        scramble_for_client(&mut message, self.challenge, sequence, &self.commands)?;
        let received = self.inbox.read(sequence, &message)?;
        self.commands.acknowledge(received.command_ack)?;
        if received.gamestate {
            (self.stage, self.executed) = (ConnectionState::CONNECTED, self.inbox.commands.latest());
            (self.clock, self.user_cmds, self.sent) = (ServerClock::default(), UserCmds::new(), VecDeque::new());
        }
        if let Some(snapshot) = self.inbox.latest().filter(|_| received.snapshot) {
            let answered = self.sent.iter().find(|sent| sent.last_cmd.1 <= snapshot.player.command_time);
            self.pings[sequence as usize % SNAPSHOT_BACKUP] =
                answered.map_or(MAX_PING, |sent| (now - sent.at).as_millis() as i32);
            self.fresh_snapshot = true;
        }
        Ok(received)
    }

    /// Starts a frame at `now` on the game clock. The first snapshot that is meant for play begins it.
    pub(crate) fn advance(&mut self, now: i32, nudge: i32) {
        let Some(newest) = self.inbox.latest() else { return };
        if self.stage == ConnectionState::PRIMED && !newest.flags.contains(SnapshotFlags::NOT_ACTIVE) {
            (self.stage, self.clock) = (ConnectionState::ACTIVE, ServerClock::starting_at(newest.server_time, now));
        }
        if self.stage == ConnectionState::ACTIVE {
            self.clock.advance(now, newest.server_time, nudge);
            if std::mem::take(&mut self.fresh_snapshot) {
                self.clock.adjust(now, newest.server_time);
            }
        }
    }

    /// Sends one message. It repeats the user commands of the one before, so one lost datagram loses none.
    pub(crate) fn transmit(&mut self, now: Duration, outbox: &mut Vec<Datagram>) -> Result<(), ProtocolError> {
        let header = ClientHeader {
            server_id: self.server_id,
            message_ack: self.last_message(),
            command_ack: self.inbox.commands.latest(),
        };
        let latest = self.user_cmds.latest;
        let known = self.sent.get(1).map_or(0, |sent| sent.last_cmd.0).max(latest - MAX_USER_CMDS as i32);
        let message = ClientMessage {
            user_cmds: (known + 1..=latest).filter_map(|number| self.user_cmds.get(number)).collect(),
            wants_delta: self.inbox.snapshot(header.message_ack).is_some(),
            ..ClientMessage::new(header, &self.commands)
        };
        self.sent.truncate(SNAPSHOT_BACKUP * 4);
        self.sent.push_front(Sent {
            at: now,
            last_cmd: (latest, self.user_cmds.get(latest).unwrap_or_default().server_time),
        });

        let feed = self.inbox.gamestate.as_ref().map_or(0, |gamestate| gamestate.checksum_feed);
        let mut bytes = message.write(feed, &self.inbox.commands);
        scramble_for_server(&mut bytes, self.challenge, &self.inbox.commands)?;
        self.channel.send(&bytes, |bytes| outbox.push(Datagram { peer: self.server, bytes }));
        Ok(())
    }
}
