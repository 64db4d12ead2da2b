//! When movers start, stop and turn back.

use glam::Vec3;
use temblor_module::abi::{Bounds, ClientId, EntityId, TrajectoryKind};
use temblor_rules::mask;
use temblor_rules::movement::STANDING;
use temblor_rules::wire::{EntityFlags, Event, MeansOfDeath};

use super::course::{BEND_PAUSE, Course, trip};
use super::{DOOR_APPROACH, Mover, Role, Shuttle, Stage};
use crate::map::milliseconds;
use crate::objects::Kind;
use crate::{Contact, Game, Hit, Mod};

/// A mover that is used between frames starts with the next one.
const START_DELAY: i32 = 50;

/// A spectator's origin this near a shut door is put on its other side.
const SLIP_DISTANCE: f32 = 36.0;

impl<M: Mod> Game<M> {
    /// Acts on how far the group that `id` leads has got.
    pub(crate) fn run_mover(&mut self, id: EntityId, contact: Option<Contact>) {
        let now = self.state.now;
        if let Some(Contact::Blocked(obstacle)) = contact {
            return self.meet_obstacle(id, obstacle);
        }
        for part in self.led_by(id) {
            let state = &self.entities[part].state;
            if [state.pos, state.apos]
                .iter()
                .any(|path| path.kind == TrajectoryKind::LINEAR_STOP && now >= path.time + path.duration)
            {
                self.arrive(part, id);
            }
        }
        if let Some(Shuttle { stage: Stage::Away { since }, wait: wait @ 0.., .. }) = self.shuttle_at(id)
            && now >= since + wait
            && !self.led_by(id).is_empty()
        {
            self.send_group(id, Stage::Returning, now);
        }
    }

    pub(crate) fn use_mover(&mut self, id: EntityId, activator: Option<ClientId>) {
        let id = self.state.objects.get(id).map_or(id, |object| object.leader);
        match self.state.objects.kind(id) {
            Some(Kind::Mover(Mover::Parked { speed, corner })) => return self.leave_corner(id, speed, corner),
            // A wall of a Quake map may have a second set of textures.
            Some(Kind::Mover(Mover::Steady)) => self.entities[id].state.frame ^= 1,
            _ => {}
        }
        let (Some(shuttle), now) = (self.shuttle_at(id), self.state.now) else { return };
        self.change_shuttle(id, |shuttle| shuttle.activator = activator);
        match shuttle.stage {
            Stage::Home => {
                self.send_group(id, Stage::Leaving, now + START_DELAY);
                for part in self.led_by(id).into_iter().filter(|_| shuttle.fires_early()) {
                    self.fire_targets(part, activator);
                }
            }
            Stage::Leaving if shuttle.is_classic && !shuttle.toggles => {}
            Stage::Away { .. } if shuttle.toggles => self.send_group(id, Stage::Returning, now + START_DELAY),
            Stage::Away { .. } => self.change_shuttle(id, |shuttle| shuttle.stage = Stage::Away { since: now }),
            Stage::Leaving => self.send_group(id, Stage::Returning, now),
            Stage::Returning => self.send_group(id, Stage::Leaving, now),
        }
    }

    /// Leaves open the area portal of a door that is about to go.
    pub(crate) fn remove_mover(&mut self, id: EntityId) {
        if self.shuttle_at(id).is_some_and(|shuttle| shuttle.is_shut()) && !self.led_by(id).is_empty() {
            self.entities.adjust_area_portal(id, true);
        }
    }

    /// A player is in a door's or a lift's own trigger.
    pub(crate) fn approach_mover(&mut self, id: EntityId, player: ClientId) {
        let Some(Shuttle { role, stage, toggles, .. }) = self.shuttle_at(id) else { return };
        if stage == Stage::Home || (role == Role::Door && stage != Stage::Leaving && !toggles) {
            self.use_mover(id, Some(player));
        }
    }

    /// A spectator is within `approach`, the trigger of a door or a lift.
    pub(crate) fn slip_through(&mut self, id: EntityId, approach: Bounds, ghost: ClientId) {
        if !self.shuttle_at(id).is_some_and(|door| door.role == Role::Door && door.is_shut()) {
            return;
        }
        let (door, body) = (self.entities[id].shared.world_bounds, self.entities[ghost]);
        let axis = (door.max - door.min).min_position();
        let reach = ((approach.max - approach.min)[axis] / 2.0 - DOOR_APPROACH).max((door.max - door.min)[axis] / 2.0)
            + SLIP_DISTANCE;
        let offset = (body.origin - approach.center())[axis];
        let beyond = body.origin - Vec3::AXES[axis] * (offset + offset.signum() * (reach + 1.0));
        let fits = || !self.entities.trace(beyond, beyond, STANDING, ghost.entity(), mask::GHOST).start_solid.get();
        if offset.abs() < reach && offset * body.velocity[axis] <= 0.0 && fits() {
            self.entities[ghost].origin = beyond;
            self.entities[ghost].flags ^= EntityFlags::TELEPORTED.bits();
        }
    }

    /// A living player has run into an entity, or stands on it.
    pub(crate) fn touch_mover(&mut self, id: EntityId, player: ClientId) {
        let Some(Shuttle { role, stage, shootable, .. }) = self.shuttle_at(id) else { return };
        if matches!((role, stage, shootable), (Role::Button, Stage::Home, false) | (Role::Lift, Stage::Away { .. }, _))
        {
            self.use_mover(id, Some(player));
        }
    }

    pub(crate) fn shoot_mover(&mut self, id: EntityId, attacker: Option<ClientId>) {
        if self.shuttle_at(id).is_some_and(|shuttle| shuttle.shootable && shuttle.stage == Stage::Home) {
            self.use_mover(id, attacker);
        }
    }

    /// Puts a train on a corner and sends it to the next, after the corner's wait.
    pub(super) fn leave_corner(&mut self, train: EntityId, speed: f32, corner: EntityId) {
        let (origin, heading_for) = (self.entities[corner].shared.origin, self.pick_target(corner));
        self.rest_at(train, origin);
        if let (Some(next), Some(Kind::Corner { speed: own, wait, .. })) =
            (heading_for, self.state.objects.kind(corner))
        {
            let next = self.entities[next].shared.origin;
            let duration = milliseconds(origin.distance(next) / if own > 0.0 { own } else { speed }).max(1);
            self.entities[train].state.pos = trip(origin, next, self.state.now + wait.max(0), duration);
        }
        self.state.objects.set_kind(train, Kind::Mover(Mover::Train { speed, heading_for }));
        self.entities.link(train);
    }

    pub(super) fn park(&mut self, train: EntityId, speed: f32, corner: EntityId) {
        self.halt(train, Course::Straight, self.entities[corner].shared.origin);
        self.state.objects.set_kind(train, Kind::Mover(Mover::Parked { speed, corner }));
    }

    pub(super) fn shuttle_at(&self, id: EntityId) -> Option<Shuttle> {
        match self.state.objects.kind(id)? {
            Kind::Mover(Mover::Shuttle(shuttle)) => Some(shuttle),
            _ => None,
        }
    }

    pub(super) fn change_shuttle(&mut self, id: EntityId, change: impl FnOnce(&mut Shuttle)) {
        if let Some(Kind::Mover(Mover::Shuttle(shuttle))) =
            self.state.objects.get_mut(id).map(|object| &mut object.kind)
        {
            change(shuttle);
        }
    }

    /// Sends every part of a group one way, from wherever it is at the time `start`.
    fn send_group(&mut self, leader: EntityId, stage: Stage, start: i32) {
        if self.shuttle_at(leader).is_some_and(|shuttle| shuttle.is_shut()) {
            self.entities.adjust_area_portal(leader, true);
        }
        for part in self.led_by(leader) {
            self.change_shuttle(part, |shuttle| shuttle.stage = stage);
            let Some(shuttle @ Shuttle { start_sound, role, .. }) = self.shuttle_at(part) else { continue };
            self.set_out(part, shuttle, start);
            let state = &mut self.entities[part].state;
            (state.loop_sound, state.frame) = (0, i32::from(role == Role::Button && stage == Stage::Leaving));
            if part == leader {
                self.attach(part, Event::GeneralSound, start_sound);
            }
        }
    }

    /// Starts a straight stretch of a shuttle's course, from wherever on it the shuttle is.
    fn set_out(
        &mut self,
        id: EntityId,
        Shuttle { course, home, away, speed, stage, is_past_bend, .. }: Shuttle,
        start: i32,
    ) {
        let (near, far) = match course {
            Course::Bent(bend) if is_past_bend => (bend, away),
            Course::Bent(bend) => (home, bend),
            Course::Straight | Course::Turning => (home, away),
        };
        let (from, to) = if stage == Stage::Leaving { (near, far) } else { (far, near) };
        let (duration, (path, place)) = (milliseconds(from.distance(to) / speed).max(1), self.progress(id, course));
        let covered = place.distance(from) / from.distance(to).max(0.001);
        *path = trip(from, to, start - (covered * duration as f32).round() as i32, duration);
    }

    fn arrive(&mut self, id: EntityId, leader: EntityId) {
        let shuttle = match self.state.objects.kind(id) {
            Some(Kind::Mover(Mover::Train { speed, heading_for: Some(corner) })) => {
                if !matches!(self.state.objects.kind(corner), Some(Kind::Corner { stops: true, .. })) {
                    return self.leave_corner(id, speed, corner);
                }
                return self.park(id, speed, corner);
            }
            Some(Kind::Mover(Mover::Shuttle(shuttle))) => shuttle,
            _ => return,
        };
        let leaving = shuttle.stage == Stage::Leaving;
        if matches!(shuttle.course, Course::Bent(_)) && leaving != shuttle.is_past_bend {
            self.change_shuttle(id, |shuttle| shuttle.is_past_bend = leaving);
            return self.set_out(id, Shuttle { is_past_bend: leaving, ..shuttle }, self.state.now + BEND_PAUSE);
        }
        let (stage, place) =
            if leaving { (Stage::Away { since: self.state.now }, shuttle.away) } else { (Stage::Home, shuttle.home) };
        self.change_shuttle(id, |shuttle| shuttle.stage = stage);
        self.halt(id, shuttle.course, place);
        if let Some(sound) = shuttle.stop_sound {
            self.attach(id, Event::GeneralSound, sound);
        }
        if id == leader && (Shuttle { stage, ..shuttle }).is_shut() {
            self.entities.adjust_area_portal(id, false);
        }
        if leaving && !shuttle.fires_early() {
            self.fire_targets(id, shuttle.activator);
        }
    }

    fn meet_obstacle(&mut self, id: EntityId, obstacle: EntityId) {
        let Some(shuttle) = self.shuttle_at(id) else { return };
        if obstacle.client().is_none() {
            self.emit(Event::ItemPop, self.entities[obstacle].shared.origin, |_| {});
            return self.destroy(obstacle);
        }
        if shuttle.damage > 0 {
            self.damage(obstacle, Hit::by_world(shuttle.damage, MeansOfDeath::Crush));
        }
        match shuttle.stage {
            _ if shuttle.crushes => {}
            Stage::Leaving => self.send_group(id, Stage::Returning, self.state.now),
            _ => self.use_mover(id, obstacle.client()),
        }
    }
}
