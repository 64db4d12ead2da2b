//! One player of a swarm. It reads no clock and has no socket.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use temblor_abi::{SnapshotFlags, UserCmd};
use temblor_files::{Files, GameDir, Layout};
use temblor_protocol::{
    Configstrings, Handshake, MAX_USER_CMDS, Progress, ProtocolError, Uplink, Versions, connectionless,
};
use temblor_services::terminal::printable;
use temblor_services::{Map, purity};
use temblor_text::command::Args;
use temblor_text::{Info, number};

use super::hands::Hands;
use crate::follower::Follower;

const RESEND_AFTER: Duration = Duration::from_millis(1100);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);

/// A client that joins, and runs about.
pub struct Player {
    /// How it has fared.
    pub record: Record,
    userinfo: Info,
    files: Option<Arc<Files>>,
    handshake: Handshake,
    uplink: Option<Box<Uplink>>,
    follower: Follower,
    hands: Hands,
    /// The server's time in the newest snapshot, and when that came.
    clock: Option<(i32, Duration)>,
    /// Those of the last packet, which the next repeats, and those since.
    user_cmds: [Vec<UserCmd>; 2],
    /// The time of each packet's last user command, and when it went.
    unanswered: VecDeque<(i32, Duration)>,
    interval: Duration,
    wants_delta: bool,
    next_send: Duration,
    last_sequence: i32,
}

/// What a player has seen.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// When it had its first snapshot of play.
    pub joined: Option<Duration>,
    /// When it last heard from the server.
    pub last_heard: Duration,
    /// Why it is out, if it is.
    pub fate: Option<String>,
    /// Snapshots of play.
    pub snapshots: u64,
    /// The bytes that it has received since it joined.
    pub bytes: u64,
    /// Messages that never came.
    pub lost: u64,
    round_trips: (u32, Duration),
}

impl Record {
    /// Whether it is in the game.
    pub fn is_playing(&self) -> bool {
        self.joined.is_some() && self.fate.is_none()
    }

    /// The mean time from a packet to the first snapshot that shows its effect.
    pub fn ping(&self) -> Duration {
        self.round_trips.1.checked_div(self.round_trips.0).unwrap_or_default()
    }
}

impl Player {
    /// One that begins to join at `now`, and sends 30 packets a second.
    pub fn new(mut userinfo: Info, mut random: fastrand::Rng, now: Duration) -> Self {
        // OpenArena's game turns away a second client with the same one, so it comes from no seed that could repeat.
        let unique = |part| std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), part);
        drop(userinfo.set("cl_guid", format!("{:016X}{:016X}", unique(0), unique(1))));
        Self {
            record: Record { last_heard: now, ..Record::default() },
            userinfo,
            files: None,
            handshake: Handshake::new(Versions::default(), random.i32(..), unique(2) as u16),
            uplink: None,
            follower: Follower::default(),
            hands: Hands::new(random.fork()),
            clock: None,
            user_cmds: <_>::default(),
            unanswered: VecDeque::new(),
            interval: Duration::from_secs(1) / 30,
            wants_delta: true,
            next_send: now,
            last_sequence: 0,
        }
    }

    /// With so many packets a second, and with or without snapshots that are coded against earlier ones.
    pub fn sending(self, packets: u32, wants_delta: bool) -> Self {
        Self { interval: Duration::from_secs(1) / packets.max(1), wants_delta, ..self }
    }

    /// With paks to show a pure server.
    pub fn with_files(self, files: Option<Arc<Files>>) -> Self {
        Self { files, ..self }
    }

    /// Takes a datagram from the server.
    pub fn receive(&mut self, datagram: &[u8], now: Duration) {
        self.record.bytes += self.record.joined.map_or(0, |_| datagram.len() as u64);
        let outcome = match connectionless::parse(datagram) {
            _ if self.record.fate.is_some() => return,
            None => self.read_message(datagram, now),
            Some(_) if self.uplink.is_some() => return,
            Some(packet) => {
                match self.handshake.receive(&packet) {
                    Progress::Ignored => return,
                    Progress::Advanced => {}
                    Progress::Refused(reason) => self.record.fate = Some(format!("refused: {}", printable(&reason))),
                    Progress::Accepted(uplink) => self.uplink = Some(uplink),
                }
                (self.next_send, self.record.last_heard) = (now, now);
                Ok(())
            }
        };
        outcome.unwrap_or_else(|error| self.record.fate = Some(error.to_string()));
    }

    /// Makes a user command, and gives the datagrams that are due.
    pub fn frame(&mut self, now: Duration) -> Vec<Vec<u8>> {
        if now > self.record.last_heard + GIVE_UP_AFTER {
            self.record.fate.get_or_insert_with(|| format!("heard nothing for {GIVE_UP_AFTER:?}"));
        }
        if self.follower.configstrings().is_some() {
            let time = self.clock.map_or(0, |(time, at)| time.saturating_add((now - at).as_millis() as i32));
            let player = self.follower.inbox.latest().map(|snapshot| snapshot.player).unwrap_or_default();
            if time == 0 || self.user_cmds.iter().flatten().all(|cmd| cmd.server_time < time) {
                self.user_cmds[1].push(self.hands.command(time, &player));
            }
        }
        if self.record.fate.is_some() || now < self.next_send {
            return Vec::new();
        } else if self.uplink.is_none() {
            self.next_send = now + RESEND_AFTER;
            return vec![self.handshake.request(|| self.userinfo.clone())];
        }
        self.next_send = (self.next_send + self.interval).max(now);
        self.send(now)
    }

    /// The datagrams that say goodbye.
    pub fn leave(&mut self, now: Duration) -> Vec<Vec<u8>> {
        self.uplink.iter_mut().for_each(|uplink| uplink.commands.push_farewell(b"disconnect"));
        (0..3).flat_map(|_| self.send(now)).collect()
    }

    fn send(&mut self, now: Duration) -> Vec<Vec<u8>> {
        let (mut cmds, mut sent) = (self.user_cmds.concat(), Vec::new());
        self.user_cmds = [std::mem::take(&mut self.user_cmds[1]), Vec::new()];
        cmds.drain(..cmds.len().saturating_sub(MAX_USER_CMDS));
        self.unanswered.truncate(256);
        self.unanswered.extend(cmds.last().filter(|_| self.clock.is_some()).map(|cmd| (cmd.server_time, now)));
        let server_id = number::int(self.follower.info(Configstrings::SYSTEM_INFO).get("sv_serverid"));
        if let Some(uplink) = &mut self.uplink {
            (uplink.server_id, uplink.wants_delta) = (server_id, self.wants_delta);
            let outcome = uplink.send(&self.follower.inbox, cmds, |bytes| sent.push(bytes));
            outcome.unwrap_or_else(|error| self.record.fate = Some(error.to_string()));
        }
        sent
    }

    fn read_message(&mut self, datagram: &[u8], now: Duration) -> Result<(), ProtocolError> {
        let Some(message) = self.uplink.as_mut().and_then(|uplink| uplink.receive(datagram)) else { return Ok(()) };
        let (received, record) = (self.follower.read(message.sequence, &message.bytes, None)?, &mut self.record);
        record.lost +=
            u64::from(message.sequence.abs_diff(std::mem::replace(&mut self.last_sequence, message.sequence)) - 1);
        record.last_heard = now;
        if let Some(farewell) = received.commands.iter().map(Args::parse).find(|command| command.is("disconnect")) {
            record.fate = Some(format!("dropped: {}", printable(farewell.word(1))));
        }
        let snapshot = self
            .follower
            .inbox
            .latest()
            .filter(|new| received.snapshot && !new.flags.contains(SnapshotFlags::NOT_ACTIVE));
        if let Some(snapshot) = snapshot {
            (record.snapshots, self.clock) = (record.snapshots + 1, Some((snapshot.server_time, now)));
            record.joined.get_or_insert(now);
            let answered =
                std::iter::from_fn(|| self.unanswered.pop_front_if(|(time, _)| *time <= snapshot.player.command_time));
            answered
                .last()
                .into_iter()
                .for_each(|(_, at)| record.round_trips = (record.round_trips.0 + 1, record.round_trips.1 + (now - at)));
        }
        if received.gamestate {
            (self.clock, self.user_cmds, self.unanswered) = <_>::default();
            self.prove_purity()?;
        }
        Ok(())
    }

    fn prove_purity(&mut self) -> Result<(), ProtocolError> {
        let [server, system] =
            [Configstrings::SERVER_INFO, Configstrings::SYSTEM_INFO].map(|index| self.follower.info(index));
        let Some((uplink, gamestate)) = self.uplink.as_mut().zip(self.follower.inbox.gamestate.as_ref()) else {
            return Ok(());
        };
        let pledge = || {
            let layout =
                Layout { game: GameDir::parse(system.get("fs_game")).ok()?, ..self.files.as_ref()?.layout().clone() };
            let (files, map) =
                (Files::open_for(layout, purity::terms(&system)).ok()?, Map::path(server.get("mapname")).ok()?);
            Some(purity::pledge(&files, &map, number::int(system.get("sv_serverid")), gamestate.checksum_feed))
        };
        match (number::int(system.get("sv_pure")) != 0).then(pledge) {
            Some(Some(pledge)) => uplink.commands.push(&pledge)?,
            Some(None) => {
                self.record.fate = Some("the server is pure, and there is no game data here to show it".into())
            }
            None => {}
        }
        Ok(())
    }
}
