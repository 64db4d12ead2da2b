//! Many players with no screens, each on a socket of its own, to put a server under load.

mod hands;
mod player;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use temblor_files::Files;
use temblor_net::{Address, DEFAULT_PORT, Datagram, Interfaces, Resolver, Transport, Udp};
use temblor_text::Info;

pub use self::player::{Player, Record};
use crate::table::{Table, one_line, row};

/// Each makes a user command in each frame, as a game at 125 frames a second does.
const FRAME: Duration = Duration::from_millis(8);
/// How long the last may take to get in.
const JOIN_WITHIN: Duration = Duration::from_secs(60);

/// What a swarm is to do.
#[derive(Clone, Debug, clap::Args)]
pub struct Swarm {
    /// HOST or HOST:PORT of a server that is yours to load
    pub server: String,
    /// How many join
    #[arg(long, visible_alias = "clients", value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..=64))]
    pub players: u8,
    /// How long they play once all are in
    #[arg(long, default_value_t = 60)]
    pub seconds: u32,
    /// Milliseconds between two joins; servers take about one a second from an address [default: 50 on this machine, else 1100]
    #[arg(long, value_name = "MS")]
    pub stagger: Option<u32>,
    /// Give each an address of its own on the loopback, as servers admit few at a time from one; Linux only
    #[arg(long)]
    pub spread: bool,
    /// The packets that each sends in a second
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=125))]
    pub packets: u32,
    /// Ask for whole snapshots instead of changes
    #[arg(long)]
    pub no_delta: bool,
    /// A key of their userinfo, such as rate=25000, snaps=40 or password=secret; repeat it for more
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = pair)]
    pub userinfo: Vec<(String, String)>,
    /// Seeds their moves [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

fn pair(text: &str) -> Result<(String, String)> {
    let (key, value) = text.split_once('=').ok_or(anyhow!("expected KEY=VALUE"))?;
    Info::default().set(key, value)?;
    Ok((key.into(), value.into()))
}

impl Swarm {
    /// Plays, and gives each player's record. A pure server is shown `files`, and without them lets nobody in.
    pub fn run(&self, files: Option<Arc<Files>>) -> Result<Vec<Record>> {
        let server = Resolver::wait_for(&self.server, DEFAULT_PORT).map_err(|message| anyhow!(message))?;
        let interfaces = |number: usize| match (server.is_loopback(), self.spread) {
            (true, true) => Interfaces([Some(([127, 0, 1, 1 + number as u8], 0).into()), None]),
            (true, false) => Interfaces::LOOPBACK,
            (false, _) => Interfaces::ALL,
        };
        let stagger =
            Duration::from_millis(self.stagger.unwrap_or(if server.is_loopback() { 50 } else { 1100 }).into());
        let entropy = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
        let mut random = fastrand::Rng::with_seed(self.seed.unwrap_or_else(entropy));
        let (started, mut players, mut end) = (Instant::now(), Vec::<(Player, Udp)>::new(), None);
        while end.is_none_or(|end| started.elapsed() < end) {
            let now = started.elapsed();
            while players.len() < self.players.into() && now >= stagger * players.len() as u32 {
                let player =
                    Player::new(self.userinfo(players.len()), random.fork(), now).sending(self.packets, !self.no_delta);
                players.push((player.with_files(files.clone()), Udp::bind(interfaces(players.len()))?));
            }
            players.iter_mut().for_each(|(player, socket)| exchange(player, socket, server, now));
            let are_here = players.len() == usize::from(self.players);
            let records = || players.iter().map(|(player, _)| &player.record);
            let are_in = records().all(|record| record.joined.is_some() || record.fate.is_some());
            if are_here && records().all(|record| record.fate.is_some()) {
                break;
            } else if end.is_none() && are_here && (are_in || now > stagger * self.players.into() + JOIN_WITHIN) {
                log::info!(
                    "{} of {} players are in",
                    records().filter(|record| record.is_playing()).count(),
                    self.players
                );
                end = Some(now + Duration::from_secs(self.seconds.into()));
            }
            std::thread::sleep(FRAME.saturating_sub(started.elapsed() - now));
        }
        let leave = |(mut player, mut socket): (Player, Udp)| {
            player.leave(started.elapsed()).into_iter().for_each(|bytes| socket.send(Datagram { peer: server, bytes }));
            player.record
        };
        Ok(players.into_iter().map(leave).collect())
    }

    fn userinfo(&self, number: usize) -> Info {
        let mut userinfo =
            Info::new(format!(r"\name\swarm{number}\model\sarge\headmodel\sarge\rate\90000\snaps\20\handicap\100"));
        self.userinfo.iter().for_each(|(key, value)| drop(userinfo.set(key, value)));
        userinfo
    }
}

fn exchange(player: &mut Player, socket: &mut Udp, server: Address, now: Duration) {
    while let Some(Datagram { peer, bytes }) = socket.receive() {
        if peer == server {
            player.receive(&bytes, now);
        }
    }
    player.frame(now).into_iter().for_each(|bytes| socket.send(Datagram { peer: server, bytes }));
}

/// A line for each player.
pub fn table(records: &[Record]) -> Table {
    let line = |(number, record): (usize, &Record)| {
        let seconds = record.joined.map_or(0.0, |joined| (record.last_heard - joined).as_secs_f64());
        let [snapshots, bytes] =
            [record.snapshots, record.bytes].map(|count| format!("{:.1}", count as f64 / seconds.max(1.0)));
        let fate = record.fate.as_deref().unwrap_or(if record.joined.is_some() {
            "played to the end"
        } else {
            "never got in"
        });
        row![number, format!("{seconds:.1}"), snapshots, bytes, record.lost, record.ping().as_millis(), one_line(fate)]
    };
    Table {
        name: "swarm",
        title: "What each player received",
        columns: &["player", "seconds", "snapshots_a_second", "bytes_a_second", "lost", "ping", "fate"],
        rows: records.iter().enumerate().map(line).collect(),
    }
}
