//! The two snapshots around the moment being drawn, and what is remembered of each entity.

use glam::Vec3;
use temblor_module::abi::limits::MAX_ENTITIES;
use temblor_module::abi::{EntityId, EntityState, Snapshot, SnapshotFlags, TrajectoryKind, angles};
use temblor_module::cgame::{Host, Joined};
use temblor_rules::wire::{EntityFlags, EntityKind, Event};
use temblor_rules::{Entity, Motion};

use crate::hud::Lagometer;
use crate::players::Pose;
use crate::{Cgame, Mod};

/// The engine keeps this many snapshots.
const KEPT: i32 = 32;

pub(crate) struct Timeline {
    /// The latest that is not in the future; blank until `started`.
    pub current: Box<Snapshot>,
    next: Box<Snapshot>,
    started: bool,
    has_next: bool,
    last_fetched: i32,
    last_command: i32,
    memories: Vec<Memory>,
}

/// What outlasts a snapshot, for one entity number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Memory {
    /// The time of the last snapshot that had it.
    seen_at: Option<i32>,
    /// Its `kind` and `event` then.
    kind: i32,
    event: i32,
    /// When an item came back, or a speaker is next due.
    pub timer: Option<i32>,
    pub pose: Pose,
}

impl Timeline {
    pub(crate) fn new(joined: Joined) -> Self {
        Self {
            current: Box::default(),
            next: Box::default(),
            started: false,
            has_next: false,
            last_fetched: joined.last_snapshot,
            last_command: joined.last_command,
            memories: vec![Memory::default(); MAX_ENTITIES],
        }
    }

    pub(crate) fn memory(&mut self, id: EntityId) -> &mut Memory {
        &mut self.memories[id.index().unwrap_or(MAX_ENTITIES - 1)]
    }

    /// The snapshot after the current one, if the viewer goes on smoothly into it.
    pub(crate) fn upcoming(&self) -> Option<&Snapshot> {
        Some(&*self.next).filter(|next| self.has_next && !is_cut(&self.current, next))
    }

    /// How far `now` is from the current snapshot to the next.
    pub(crate) fn share(&self, now: i32) -> f32 {
        let (from, to) = (self.current.server_time, self.next.server_time);
        if self.has_next && to > from { (now - from) as f32 / (to - from) as f32 } else { 0.0 }
    }

    /// Where an entity of the current snapshot is at `now`, and how it is turned.
    pub(crate) fn place(&self, entity: &EntityState, now: i32) -> (Vec3, Vec3) {
        let is_player = entity.number.client().is_some();
        if entity.pos.kind != TrajectoryKind::INTERPOLATE && !is_player {
            return (entity.pos.at(now), entity.apos.at(now));
        }
        let at = |entity: &EntityState, time| (entity.pos.at(time), entity.apos.at(time));
        let (origin, turn) = at(entity, self.current.server_time);
        let next = find(&self.next, entity.number).filter(|next| self.has_next && !teleports(entity.flags, next.flags));
        let (next_origin, next_turn) = next.map_or((origin, turn), |next| at(next, self.next.server_time));
        (origin.lerp(next_origin, self.share(now)), blend_angles(turn, next_turn, self.share(now)))
    }

    fn fetch_next(&mut self, host: &Host, lagometer: &mut Lagometer) -> bool {
        let (latest, _) = host.latest_snapshot();
        self.last_fetched = self.last_fetched.max(latest - KEPT);
        while !self.has_next && self.last_fetched < latest {
            self.last_fetched += 1;
            let has_arrived = host.read_snapshot(self.last_fetched, &mut self.next);
            lagometer.note_snapshot(has_arrived.then_some(&self.next));
            self.has_next = has_arrived && !self.next.flags.contains(SnapshotFlags::NOT_ACTIVE);
        }
        self.has_next
    }
}

pub(crate) fn find(snapshot: &Snapshot, id: EntityId) -> Option<&EntityState> {
    let entities = snapshot.entities();
    entities.binary_search_by_key(&id, |entity| entity.number).ok().map(|index| &entities[index])
}

pub(crate) fn blend_angles(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + (to - from).map(angles::wrap) * share
}

pub(crate) fn teleports(flags: i32, next_flags: i32) -> bool {
    (flags ^ next_flags) & EntityFlags::TELEPORTED.bits() != 0
}

/// Whether the view jumps between two snapshots.
fn is_cut(from: &Snapshot, to: &Snapshot) -> bool {
    teleports(from.player.flags, to.player.flags)
        || from.player.client_num != to.player.client_num
        || (from.flags ^ to.flags).contains(SnapshotFlags::SERVER_COUNT)
}

impl<M: Mod> Cgame<M> {
    /// The latest snapshot that is not in the future.
    pub fn snapshot(&self) -> &Snapshot {
        &self.timeline.current
    }

    /// Steps through every snapshot up to now, and answers whether there has been one.
    pub(crate) fn follow_snapshots(&mut self) -> bool {
        while self.timeline.fetch_next(&self.host, &mut self.hud.lagometer)
            && (!self.timeline.started || self.timeline.next.server_time <= self.now)
        {
            self.step_to_next_snapshot();
        }
        self.now = self.now.max(self.timeline.current.server_time);
        self.timeline.started
    }

    fn step_to_next_snapshot(&mut self) {
        while self.timeline.last_command < self.timeline.next.server_command_sequence {
            self.timeline.last_command += 1;
            if let Some(command) = self.host.server_command(self.timeline.last_command) {
                self.obey_server(&command);
            }
        }
        let timeline = &mut self.timeline;
        let is_first = !std::mem::replace(&mut timeline.started, true);
        let (before, after, cut) =
            (timeline.current.player, timeline.next.player, is_cut(&timeline.current, &timeline.next));
        let restarted = (timeline.current.flags ^ timeline.next.flags).contains(SnapshotFlags::SERVER_COUNT);
        std::mem::swap(&mut timeline.current, &mut timeline.next);
        timeline.has_next = false;
        // A teleport that was foreseen is no cut to the predicted player.
        let is_foreseen = !teleports(self.player.flags, after.flags) && teleports(before.flags, after.flags);
        if is_first || restarted || before.client_num != after.client_num || (cut && !is_foreseen) {
            self.player = after;
            self.prediction.forget();
        }
        if is_first || restarted || before.client_num != after.client_num {
            self.begin_watching(&after);
        } else {
            self.notice_changes(&before, &after);
            self.play_own_events(after);
        }
        for index in 0..self.timeline.current.entities().len() {
            self.notice_entity(self.timeline.current.entities()[index]);
        }
    }

    /// Plays an entity's event, unless an earlier snapshot showed it.
    fn notice_entity(&mut self, mut entity: EntityState) {
        let time = self.timeline.current.server_time;
        let memory = self.timeline.memory(entity.number);
        if memory.seen_at.is_none_or(|seen_at| time - seen_at > Event::LIFETIME) {
            *memory = Memory { kind: -1, ..Memory::default() };
        }
        memory.seen_at = Some(time);
        let is_new_kind = std::mem::replace(&mut memory.kind, entity.kind) != entity.kind;
        let is_new_event = std::mem::replace(&mut memory.event, entity.event) != entity.event;
        let event = match entity.entity_kind() {
            EntityKind::Event if is_new_kind => entity.kind - EntityKind::Event.wire(),
            EntityKind::Event => return,
            _ if is_new_event => entity.event,
            _ => return,
        };
        if entity.entity_kind() == EntityKind::Event && entity.entity_flags().contains(EntityFlags::PLAYER_EVENT) {
            entity.number = entity.other_entity;
        }
        if entity.number.index().is_some() {
            self.play_event(event & !Event::SEQUENCE_BITS, &entity, entity.pos.at(time));
        }
    }
}
