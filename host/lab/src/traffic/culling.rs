//! What the server saved by leaving out what the player could not see.
//!
//! That is not in the stream, so it is estimated from what is: the configstrings tell how many are playing, and the
//! baselines how many items and movers there are. Each that is hidden is taken to cost what one in sight does while
//! it stays in sight, and missiles and events to come in proportion to the players.

use temblor_abi::limits::MAX_CLIENTS;
use temblor_abi::{EntityState, SnapshotFlags};
use temblor_protocol::{Gamestate, Meter, Snapshot};
use temblor_rules::wire::{EntityKind, Team, config};
use temblor_text::number;

/// Sums over all snapshots.
#[derive(Default)]
pub(super) struct Culling {
    snapshots: f64,
    players: Group,
    fixtures: Group,
    fleeting_bits: f64,
}

#[derive(Default)]
struct Group {
    existing: f64,
    seen: f64,
    /// Those of `seen` that were not in the snapshot's source.
    entering: f64,
    bits: f64,
    /// Those of `bits` that went on entities which neither came nor left.
    staying_bits: f64,
}

impl Group {
    /// The bits that it would take if all of it were always in sight.
    fn unculled(&self) -> f64 {
        let staying = self.seen - self.entering;
        // With cl_nodelta nothing ever stays.
        let each = if staying > self.entering { self.staying_bits / staying } else { self.bits / self.seen.max(1.0) };
        each * self.existing.max(self.seen)
    }
}

fn is_fleeting(kind: i32) -> bool {
    kind == EntityKind::Missile.wire() || kind >= EntityKind::Event.wire()
}

impl Culling {
    pub(super) fn add(&mut self, snapshot: &Snapshot, gamestate: &Gamestate, meter: &Meter) {
        if snapshot.flags.contains(SnapshotFlags::NOT_ACTIVE) {
            return;
        }
        let plays = |&slot: &usize| {
            let team = gamestate.configstrings.info(config::PLAYERS + slot).get("t").to_owned();
            slot as i32 != snapshot.player.client_num && !team.is_empty() && number::int(team) != Team::Spectator.wire()
        };
        let is_player = |entity: &&EntityState| entity.number.client().is_some();
        let is_fixture = |entity: &&EntityState| !is_player(entity) && !is_fleeting(entity.kind);
        self.snapshots += 1.0;
        self.players.existing += (0..MAX_CLIENTS).filter(plays).count() as f64;
        self.players.seen += snapshot.entities.iter().filter(is_player).count() as f64;
        self.fixtures.existing += gamestate.baselines.iter().filter(is_fixture).count() as f64;
        self.fixtures.seen += snapshot.entities.iter().filter(is_fixture).count() as f64;
        for run in meter.charges.chunk_by(|a, b| a.subject == b.subject) {
            let (Some(subject), bits) = (run[0].subject, run.iter().map(|charge| f64::from(charge.bits)).sum::<f64>())
            else {
                continue;
            };
            if is_fleeting(subject.kind) {
                self.fleeting_bits += bits;
                continue;
            }
            let group = if subject.number.client().is_some() { &mut self.players } else { &mut self.fixtures };
            let is_there = snapshot.entities.binary_search_by_key(&subject.number, |entity| entity.number).is_ok();
            group.bits += bits;
            group.staying_bits += if subject.stays { bits } else { 0.0 };
            group.entering += f64::from(is_there && !subject.stays);
        }
    }

    /// It is less than nothing where entities come and go more than they are hidden.
    pub(super) fn saved_bits(&self) -> i64 {
        let Self { snapshots, players, fixtures, fleeting_bits } = self;
        let crowd = (players.existing.max(players.seen) + snapshots) / (players.seen + snapshots).max(1.0);
        (players.unculled() - players.bits + fixtures.unculled() - fixtures.bits
            + fleeting_bits * (crowd - 1.0).max(0.0)) as i64
    }
}
