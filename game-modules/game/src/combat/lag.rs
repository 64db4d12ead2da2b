//! Making up for the time that packets take.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{Bounds, ClientId};
use temblor_rules::wire::EntityFlags;
use temblor_rules::{Attack, Player, mask};

use crate::{Game, Mod, Shot};

/// How far back a player can be moved, in milliseconds.
const MEMORY: i32 = 800;
/// A silent player is moved on for this many milliseconds, and then shown to be lagging.
const LONGEST_GUESS: i32 = 100;
/// Clients draw a beam from a view that is one frame newer.
const BEAM_LEAD: i32 = 50;

/// Where a player was at the end of each recent frame, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trail(VecDeque<Pose>);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Pose {
    time: i32,
    origin: Vec3,
    bounds: Bounds,
}

impl Trail {
    fn push(&mut self, pose: Pose) {
        self.0.push_back(pose);
        while self.0.pop_front_if(|oldest| oldest.time < pose.time - MEMORY).is_some() {}
    }

    /// `None` unless the time is before the newest record.
    fn at(&self, time: i32) -> Option<Pose> {
        let next = self.0.iter().position(|pose| pose.time > time)?;
        let [before, after] = [next.saturating_sub(1), next].map(|index| self.0[index]);
        let share = ((time - before.time) as f32 / (after.time - before.time).max(1) as f32).max(0.0);
        let [min, max] =
            [before.bounds.min.lerp(after.bounds.min, share), before.bounds.max.lerp(after.bounds.max, share)];
        Some(Pose { time, origin: before.origin.lerp(after.origin, share), bounds: Bounds::new(min, max) })
    }
}

impl<M: Mod> Game<M> {
    /// Settles where others see a player in this frame, and remembers it.
    pub(crate) fn record_pose(&mut self, id: ClientId) {
        let (body, bounds) = (self.entities[id], self.entities[id.entity()].shared.bounds);
        let silence = self.state.previous_frame - self.state.clients[id].heard_at;
        self.entities[id].set_entity_flags(EntityFlags::CONNECTION, silence > LONGEST_GUESS);
        if silence > 0 && self.settings.smooth_clients.is_on() {
            let guess = body.origin + body.velocity * (silence.min(LONGEST_GUESS) as f32 / 1000.0);
            let reached = self.entities.trace(body.origin, guess, bounds, id.entity(), mask::PLAYER).end;
            self.entities[id.entity()].state.pos.base = reached.trunc();
        }
        let origin = self.entities[id.entity()].state.pos.base;
        self.state.clients[id].trail.push(Pose { time: self.state.now, origin, bounds });
    }

    /// Fires with the other players where they were on the shooter's screen.
    pub(super) fn as_shooter_saw<T>(&mut self, shot: &Shot, attack: Attack, fire: impl FnOnce(&mut Self) -> T) -> T {
        let Some(client) = shot.shooter.map(|id| &self.state.clients[id]).filter(|client| !client.is_bot) else {
            return fire(self);
        };
        // In `cg_delag`, 1 asks for it with every weapon, and these bits with one.
        let (bit, lead) = match attack {
            Attack::Pellets { .. } => (4, 0),
            Attack::Beam { .. } => (8, BEAM_LEAD),
            Attack::Rail { .. } => (16, 0),
            _ => (2, 0),
        };
        let time = if self.settings.delag.is_on() && client.delag & (1 | bit) != 0 {
            client.command.server_time + client.time_nudge + lead
        } else {
            self.state.previous_frame.saturating_add(self.host.milliseconds().wrapping_sub(self.state.frame_ended_at))
        };
        self.with_players_at(time, shot.shooter, fire)
    }

    /// Moves the living back to a time for the length of `act`.
    pub(super) fn with_players_at<T>(
        &mut self,
        time: i32,
        spared: Option<ClientId>,
        act: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut moved = Vec::new();
        for id in self.state.clients.embodied() {
            let pose = self.state.clients[id].trail.at(time).filter(|_| Some(id) != spared && self.is_alive(id));
            if let Some(Pose { origin, bounds, .. }) = pose {
                moved.push((id, self.entities[id.entity()].shared.bounds));
                self.relink(id, origin, bounds);
            }
        }
        let outcome = act(self);
        for (id, bounds) in moved {
            // Dying has put a player back already, in a box of another shape.
            if self.is_alive(id) {
                self.relink(id, self.entities[id].origin, bounds);
            }
        }
        outcome
    }

    fn relink(&mut self, id: ClientId, origin: Vec3, bounds: Bounds) {
        let shared = &mut self.entities[id.entity()].shared;
        (shared.origin, shared.bounds) = (origin, bounds);
        self.entities.link(id.entity());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_blends_its_last_seventeen_frames() {
        let mut trail = Trail::default();
        for time in (0..=1000).step_by(50) {
            trail.push(Pose { time, origin: Vec3::X * time as f32, bounds: Bounds::POINT });
        }
        let places = [0, 200, 625, 1000].map(|time| trail.at(time).map(|pose| pose.origin.x));
        assert_eq!((trail.0.len(), places), (17, [Some(200.0), Some(200.0), Some(625.0), None]));
    }
}
