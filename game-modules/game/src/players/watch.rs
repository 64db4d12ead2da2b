//! Looking on without a body: flying freely, or through another's eyes.

use serde::{Deserialize, Serialize};
use temblor_module::abi::{Buttons, ClientId, PlayerState, UserCmd};
use temblor_module::text::command::Args;
use temblor_rules::movement::{self, Setup};
use temblor_rules::wire::{MoveFlags, MoveType, Team};
use temblor_rules::{Player, mask};

use super::Surroundings;
use crate::admin::Outcome;
use crate::{Game, Mod, Phase};

const SPEED: i32 = 400;

/// How a client without a body sees the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Watch {
    /// It flies about.
    Free,
    /// It follows this player, and then another once that one is out.
    Player(ClientId),
    /// It follows whoever has this place in the standings, from 0.
    Place(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Next,
    Previous,
}

impl<M: Mod> Game<M> {
    /// Takes a client's body away. One who sits out a round follows a team-mate.
    pub fn bench(&mut self, id: ClientId) {
        self.leave_corpse(id);
        self.become_ghost(id, MoveType::Spectator);
        self.state.clients[id].watch.get_or_insert(Watch::Free);
        if self.state.clients[id].is_playing() {
            self.follow_another(id, Turn::Next);
        }
    }

    /// Gives a client a player state that nothing sees or touches, at the level's viewpoint.
    pub(super) fn become_ghost(&mut self, id: ClientId, move_type: MoveType) {
        let (origin, angles) = self.viewpoint(id);
        self.renew_state(id, origin, angles);
        self.entities[id].pm_type = move_type.wire();
        let flags = self.entities[id.entity()].shared.server_flags;
        self.entities.reset(id.entity());
        self.entities[id.entity()].shared.server_flags = flags;
    }

    pub(super) fn run_watcher(&mut self, id: ClientId, command: UserCmd, pressed: Buttons) {
        let mut ghost = self.entities[id];
        if !ghost.move_flags().contains(MoveFlags::FOLLOW) && !self.has_locked_view(id) {
            ghost.speed = SPEED;
            let world = Surroundings { entities: &self.entities, player: id.entity() };
            movement::step(&mut ghost, command, &Setup { mask: mask::GHOST, ..self.movement_setup(id) }, &world);
            self.entities[id] = ghost;
            self.touch_as_ghost(id);
        }
        if pressed.contains(Buttons::ATTACK) {
            self.follow_another(id, Turn::Next);
        } else if pressed.contains(Buttons::USE_HOLDABLE) && !self.has_locked_view(id) {
            self.state.clients[id].watch = Some(Watch::Free);
        }
    }

    /// Makes a watcher's player state what it should see.
    pub(super) fn update_view(&mut self, id: ClientId) {
        let (own, is_following) = (self.entities[id], self.entities[id].move_flags().contains(MoveFlags::FOLLOW));
        if self.subject(id).is_none() && is_following && matches!(self.state.clients[id].watch, Some(Watch::Player(_)))
        {
            self.follow_another(id, Turn::Next);
        }
        if let Some(subject) = self.subject(id) {
            self.entities[id] = PlayerState { ping: own.ping, ..self.entities[subject] };
            self.entities[id].set_move_flags(MoveFlags::FOLLOW, true);
        } else if is_following {
            self.renew_state(id, own.origin, own.view_angles.with_z(0.0));
            self.entities[id].pm_type = MoveType::Spectator.wire();
        }
    }

    fn subject(&self, id: ClientId) -> Option<ClientId> {
        let wanted = match self.state.clients[id].watch? {
            Watch::Free => None,
            Watch::Player(player) => Some(player),
            Watch::Place(place) => self.standings().get(place).copied(),
        };
        wanted.filter(|&player| self.may_follow(id, player))
    }

    fn has_locked_view(&self, id: ClientId) -> bool {
        self.terms.locked_view && self.state.clients[id].is_playing()
    }

    /// One who sits out a round sees only team-mates, or could tell them what the enemy is up to.
    fn may_follow(&self, id: ClientId, player: ClientId) -> bool {
        let is_fair = [Team::Spectator, self.team_of(player)].contains(&self.team_of(id));
        is_fair && self.state.clients[player].has_body() && !matches!(self.state.phase, Phase::Intermission { .. })
    }

    fn follow_another(&mut self, id: ClientId, turn: Turn) {
        let current = ClientId::new(self.entities[id].client_num).unwrap_or(id);
        let current = if let Some(Watch::Player(player)) = self.state.clients[id].watch { player } else { current };
        let mut choices: Vec<_> = ClientId::all().filter(|&player| self.may_follow(id, player)).collect();
        if turn == Turn::Previous {
            choices.reverse();
        }
        let beyond = choices.iter().find(|&&player| player != current && (player > current) == (turn == Turn::Next));
        self.state.clients[id].watch =
            Some(beyond.or(choices.first()).map_or(Watch::Free, |&next| Watch::Player(next)));
    }

    pub(super) fn follow_in_turn(&mut self, id: ClientId, turn: Turn) -> Outcome {
        self.give_up_body(id)?;
        self.follow_another(id, turn);
        Ok(())
    }

    /// With no name, it stops following, or starts.
    pub(super) fn follow_by_name(&mut self, id: ClientId, line: &Args) -> Outcome {
        if line.get(1).is_none() {
            return if self.subject(id).is_some() { self.fly_freely(id) } else { self.follow_in_turn(id, Turn::Next) };
        }
        let player = self.find_player(&line.joined_from(1))?;
        if player == id || !self.state.clients[player].has_body() {
            return Err("That player cannot be followed now.".into());
        }
        self.give_up_body(id)?;
        if !self.may_follow(id, player) {
            return Err("You can follow only your team-mates.".into());
        }
        self.state.clients[id].watch = Some(Watch::Player(player));
        Ok(())
    }

    pub(super) fn fly_freely(&mut self, id: ClientId) -> Outcome {
        if self.has_locked_view(id) {
            return Err("You can follow only your team-mates.".into());
        }
        self.give_up_body(id)?;
        self.state.clients[id].watch = Some(Watch::Free);
        Ok(())
    }

    fn give_up_body(&mut self, id: ClientId) -> Outcome {
        if self.state.clients[id].has_body() { self.change_team(id, Team::Spectator) } else { Ok(()) }
    }
}
