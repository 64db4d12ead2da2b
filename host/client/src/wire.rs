//! The channel to a server: datagrams in, user commands out.

use std::collections::VecDeque;
use std::time::Duration;

use temblor_abi::ConnectionState;
use temblor_net::{Address, Datagram};
use temblor_protocol::{MAX_USER_CMDS, ProtocolError, Received, SNAPSHOT_BACKUP, Uplink};
use temblor_services::Services;

use crate::clock::ServerClock;
use crate::connection::{Connection, Feed};
use crate::downloads::Downloads;
use crate::settings::Settings;

const MAX_PING: i32 = 999;
/// How many sent messages are remembered: more than are under way at the highest rate and ping.
const REMEMBERED: usize = 512;

pub(crate) struct Wire {
    pub(crate) server: Address,
    pub(crate) uplink: Uplink,
    pub(crate) last_heard: Duration,
    pub(crate) downloads: Downloads,
    clock: ServerClock,
    /// The last few messages sent, newest first.
    sent: VecDeque<Sent>,
    next_send: Duration,
    pings: [i32; SNAPSHOT_BACKUP],
    /// Whether a snapshot has come since the last frame.
    fresh_snapshot: bool,
}

struct Sent {
    at: Duration,
    /// The number and the time of its last user command.
    last_cmd: (i32, i32),
}

/// How the player wants messages sent.
#[derive(Clone, Copy)]
pub(crate) struct Sending {
    interval: Duration,
    /// How many earlier messages' user commands each repeats.
    repeats: usize,
    wants_delta: bool,
}

impl Sending {
    pub(crate) fn read(services: &Services, settings: &Settings) -> Self {
        Self {
            interval: Duration::from_secs(1)
                / services.cvar(settings.max_packets).int().clamp(15, 1000).cast_unsigned(),
            repeats: services.cvar(settings.packet_dup).int().clamp(0, 5) as usize,
            wants_delta: !services.cvar(settings.no_delta).is_on(),
        }
    }
}

impl Wire {
    /// The round trip as it was when this snapshot came.
    pub(crate) fn ping(&self, snapshot: i32) -> i32 {
        self.pings[snapshot as usize % SNAPSHOT_BACKUP]
    }

    /// The number of the last user command in the message that went this many before the last.
    fn last_cmd_sent(&self, messages_ago: usize) -> i32 {
        self.sent.get(messages_ago).map_or(0, |sent| sent.last_cmd.0)
    }
}

/// With a demo for a feed, these do nothing.
impl Connection {
    pub(crate) fn to_server(server: Address, uplink: Uplink, now: Duration) -> Self {
        Self::new(Feed::Server(Box::new(Wire {
            server,
            uplink,
            last_heard: now,
            downloads: Downloads::default(),
            clock: ServerClock::default(),
            sent: VecDeque::new(),
            next_send: now,
            pings: [MAX_PING; _],
            fresh_snapshot: false,
        })))
    }

    /// What was new in the message that a datagram completes, and its size.
    pub(crate) fn receive(
        &mut self,
        datagram: &Datagram,
        now: Duration,
    ) -> Result<Option<(Received, usize)>, ProtocolError> {
        let wire = self.wire_mut().filter(|wire| wire.server == datagram.peer);
        let Some(message) = wire.and_then(|wire| wire.uplink.receive(&datagram.bytes)) else { return Ok(None) };
        let mut received = self.read(message.sequence, &message.bytes)?;
        self.take_blocks(&mut received)?;

        let Feed::Server(wire) = &mut self.feed else { return Ok(None) };
        wire.last_heard = now;
        if received.gamestate {
            wire.sent.clear();
        }
        if let Some(snapshot) = self.inbox.latest().filter(|_| received.snapshot) {
            let answered = wire.sent.iter().find(|sent| sent.last_cmd.1 <= snapshot.player.command_time);
            wire.pings[message.sequence as usize % SNAPSHOT_BACKUP] =
                answered.map_or(MAX_PING, |sent| (now - sent.at).as_millis() as i32);
            wire.fresh_snapshot = true;
        }
        Ok(Some((received, message.bytes.len())))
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

    /// Sends a message if one is due, or if more user commands would not fit in it.
    pub(crate) fn transmit(
        &mut self,
        now: Duration,
        how: Sending,
        outbox: &mut Vec<Datagram>,
    ) -> Result<(), ProtocolError> {
        let Feed::Server(wire) = &mut self.feed else { return Ok(()) };
        let is_full = self.user_cmds.latest() - wire.last_cmd_sent(0) >= MAX_USER_CMDS as i32;
        // Frames at the very rate that is allowed come a little early as often as late.
        if now + how.interval / 2 < wire.next_send && !is_full {
            return Ok(());
        }
        wire.next_send =
            wire.next_send.clamp(now.saturating_sub(how.interval / 2), now + how.interval / 2) + how.interval;
        self.send(now, how, outbox)
    }

    fn send(&mut self, now: Duration, how: Sending, outbox: &mut Vec<Datagram>) -> Result<(), ProtocolError> {
        let Self { feed: Feed::Server(wire), inbox, user_cmds, .. } = self else { return Ok(()) };
        let (latest, peer) = (user_cmds.latest(), wire.server);
        let known = wire.last_cmd_sent(how.repeats).max(latest - MAX_USER_CMDS as i32);
        let news = (known + 1..=latest).filter_map(|number| user_cmds.get(number)).collect();
        wire.sent.truncate(REMEMBERED);
        wire.sent
            .push_front(Sent { at: now, last_cmd: (latest, user_cmds.get(latest).unwrap_or_default().server_time) });
        wire.uplink.wants_delta = how.wants_delta;
        wire.uplink.send(inbox, news, |bytes| outbox.push(Datagram { peer, bytes }))
    }

    /// Three times, since nothing will be resent. If it cannot be said, the server times out.
    pub(crate) fn say_farewell(mut self, now: Duration, how: Sending, outbox: &mut Vec<Datagram>) {
        self.wire_mut().into_iter().for_each(|wire| wire.uplink.commands.push_farewell(b"disconnect"));
        drop((0..3).try_for_each(|_| self.send(now, how, outbox)));
    }

    /// The line that `cl_shownet` prints for the message that has just been read.
    pub(crate) fn describe(&self, received: &Received, size: usize, in_detail: bool) -> String {
        let mut line = format!("Message {}: {size} bytes", self.last_message);
        if received.gamestate {
            line += ", a gamestate";
        }
        if let Some(snapshot) = self.inbox.latest().filter(|_| received.snapshot && in_detail) {
            let (time, entities) = (snapshot.server_time, snapshot.entities.len());
            let ping = self.wire().map_or(0, |wire| wire.ping(snapshot.number));
            line += &format!(", a snapshot of time {time} with {entities} entities, ping {ping}");
        }
        for command in received.commands.iter().filter(|_| in_detail) {
            line += &format!("\n    {command:?}");
        }
        line
    }
}
