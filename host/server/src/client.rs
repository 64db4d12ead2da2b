//! One slot's occupant.

use std::collections::BTreeSet;
use std::time::Duration;

use temblor_abi::UserCmd;
use temblor_net::Address;
use temblor_protocol::{Channel, Commands, SNAPSHOT_BACKUP, SharedSnapshot};
use temblor_text::{BStr, Info};

use crate::download::Transfer;
use crate::limiter::Allowance;
use crate::line::Line;
use crate::recorder::Recorder;

const MAX_PING: i32 = 999;
/// Games cut names here too.
const MAX_NAME: usize = 35;
/// A client that has said nothing for this long is taken to be gone when another like it knocks.
const PRESUMED_GONE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Accepted by the game, and without this level's gamestate.
    Connected,
    /// Sent the gamestate, and loading.
    Primed,
    /// In the game.
    Active,
    /// Gone from the game. The slot rests until then, while the client is told why.
    Dropped { until: Duration },
}

pub(crate) struct Client {
    pub(crate) stage: Stage,
    pub(crate) userinfo: Info,
    pub(crate) last_cmd: UserCmd,
    /// A bot has none.
    pub(crate) link: Option<Box<Link>>,
    pub(crate) recorder: Option<Box<Recorder>>,
}

/// The connection to a human.
pub(crate) struct Link {
    pub(crate) address: Address,
    pub(crate) qport: u16,
    pub(crate) channel: Channel,
    pub(crate) line: Line,
    pub(crate) to_client: Commands,
    pub(crate) from_client: Commands,
    pub(crate) joined: Duration,
    pub(crate) last_heard: Duration,
    pub(crate) game_commands: Allowance,
    pub(crate) userinfo_changes: Allowance,
    pub(crate) gamestates: Allowance,
    /// Whether the game has yet to be told of a change.
    pub(crate) userinfo_is_news: bool,
    /// Whether its last command was one too many.
    pub(crate) is_flooding: bool,
    pub(crate) is_muted: bool,
    /// Whether it has shown, since its last gamestate, that it plays with the server's paks.
    pub(crate) is_proven_pure: bool,
    pub(crate) download: Option<Transfer>,
    /// The message that last carried a gamestate.
    pub(crate) gamestate_sequence: Option<i32>,
    /// The snapshot that the client has and wants later ones coded against.
    pub(crate) delta_source: Option<i32>,
    /// Configstrings that changed while it was loading.
    pub(crate) stale_configstrings: BTreeSet<usize>,
    /// The time of the last level, added until the client is in this one, so that its clock never runs back.
    pub(crate) time_bias: i32,
    sent: [Option<Sent>; SNAPSHOT_BACKUP],
}

struct Sent {
    snapshot: SharedSnapshot,
    at: Duration,
    round_trip: Option<Duration>,
}

impl Client {
    pub(crate) fn bot() -> Self {
        Self {
            stage: Stage::Active,
            userinfo: Info::default(),
            last_cmd: UserCmd::default(),
            link: None,
            recorder: None,
        }
    }

    pub(crate) fn human(userinfo: Info, link: Link) -> Self {
        Self { stage: Stage::Connected, userinfo, link: Some(Box::new(link)), ..Self::bot() }
    }

    pub(crate) fn name(&self) -> &BStr {
        let name = self.userinfo.get("name");
        BStr::new(&name[..name.len().min(MAX_NAME)])
    }

    pub(crate) fn is_dropped(&self) -> bool {
        matches!(self.stage, Stage::Dropped { .. })
    }

    pub(crate) fn ping(&self) -> i32 {
        match (&self.link, self.stage) {
            (None, _) => 0,
            (Some(link), Stage::Active) => link.ping(),
            _ => MAX_PING,
        }
    }
}

impl Link {
    pub(crate) fn new(address: Address, qport: u16, channel: Channel, now: Duration) -> Self {
        Self {
            address,
            qport,
            channel,
            line: Line::default(),
            to_client: Commands::default(),
            from_client: Commands::default(),
            joined: now,
            last_heard: now,
            game_commands: Allowance::default(),
            userinfo_changes: Allowance::default(),
            gamestates: Allowance::default(),
            userinfo_is_news: false,
            is_flooding: false,
            is_muted: false,
            is_proven_pure: false,
            download: None,
            gamestate_sequence: None,
            delta_source: None,
            stale_configstrings: BTreeSet::new(),
            time_bias: 0,
            sent: Default::default(),
        }
    }

    /// Until it has, its framing is not known, and it is sent nothing.
    pub(crate) fn has_spoken(&self) -> bool {
        self.channel.last_received() > 0
    }

    /// Whether `peer` could be this client after a router has given it another port.
    pub(crate) fn is_behind_router_of(&self, peer: Address) -> bool {
        peer.ip().is_some() && self.address.ip() == peer.ip()
    }

    /// Whether this new connection is an old one's client coming back.
    pub(crate) fn replaces(&self, old: &Self) -> bool {
        let has_moved = old.is_behind_router_of(self.address) && old.qport == self.qport;
        old.address == self.address || has_moved && self.joined >= old.last_heard + PRESUMED_GONE
    }

    /// The snapshot that the next may be coded against. It leaves the client a margin before its own copy is gone.
    pub(crate) fn source(&self) -> Option<&SharedSnapshot> {
        let number =
            self.delta_source.filter(|number| self.channel.next_sequence() - number < SNAPSHOT_BACKUP as i32 - 3)?;
        self.sent[slot(number)].as_ref().map(|sent| &sent.snapshot).filter(|snapshot| snapshot.head.number == number)
    }

    pub(crate) fn remember(&mut self, snapshot: SharedSnapshot, now: Duration) {
        let slot = slot(snapshot.head.number);
        self.sent[slot] = Some(Sent { snapshot, at: now, round_trip: None });
    }

    pub(crate) fn note_acknowledged(&mut self, number: i32, now: Duration) {
        if let Some(sent) = self.sent[slot(number)].as_mut().filter(|sent| sent.snapshot.head.number == number) {
            sent.round_trip.get_or_insert(now - sent.at);
        }
    }

    fn ping(&self) -> i32 {
        let trips = self.sent.iter().flatten().filter_map(|sent| sent.round_trip);
        let mean = trips.clone().sum::<Duration>().checked_div(trips.count() as u32);
        mean.map_or(MAX_PING, |mean| mean.as_millis().min(MAX_PING as u128) as i32)
    }
}

fn slot(number: i32) -> usize {
    number.rem_euclid(SNAPSHOT_BACKUP as i32) as usize
}
