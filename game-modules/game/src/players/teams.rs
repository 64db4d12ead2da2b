//! Who plays, for whom, and who is next.

use serde::{Deserialize, Serialize};
use temblor_module::abi::ClientId;
use temblor_module::text::command::Args;
use temblor_module::text::{BStr, BString, ByteSlice, text};
use temblor_rules::wire::{Persistent, Team};

use super::Tally;
use crate::admin::Outcome;
use crate::messages::harmless;
use crate::{Game, Mod, Watch};

const TEAM_CHANGE_INTERVAL: i32 = 5000;

/// What a client keeps from one level to the next, as long as the mode stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    /// Change it with [`Game::take_seat`].
    pub team: Team,
    /// A spectator who is waiting to play has one. The lowest goes first.
    pub ticket: Option<i32>,
    /// Tournament matches won.
    pub wins: i32,
    /// And lost.
    pub losses: i32,
}

impl Default for Seat {
    fn default() -> Self {
        Self { team: Team::Spectator, ticket: None, wins: 0, losses: 0 }
    }
}

/// [`Team::Free`] stands for wherever there is need.
pub(crate) fn parse_team(word: &BStr) -> Result<Team, BString> {
    Ok(match word.to_ascii_lowercase().as_slice() {
        b"red" | b"r" => Team::Red,
        b"blue" | b"b" => Team::Blue,
        b"spectator" | b"spec" | b"s" | b"scoreboard" => Team::Spectator,
        b"free" | b"f" | b"auto" | b"" => Team::Free,
        _ => return Err(text!("There is no team ", harmless(word), ". Try red, blue, free or spectator.")),
    })
}

impl<M: Mod> Game<M> {
    /// Moves a client to a team, with a clean score. A living player dies of it.
    pub fn take_seat(&mut self, id: ClientId, team: Team) {
        if team == self.team_of(id) {
            self.state.clients[id].seat.ticket = None;
            return;
        }
        if self.state.clients[id].is_playing() {
            if self.is_alive(id) && self.state.phase.is_live() {
                self.commit_suicide(id);
            }
            self.withdraw(id);
            if team == Team::Spectator {
                self.mode.player_leaving(self, id);
            }
        }
        let client = &mut self.state.clients[id];
        let spawns = client.tally[Persistent::SpawnCount];
        (client.seat.team, client.seat.ticket, client.joined_at) = (team, None, self.state.now);
        (client.tally, client.accuracy, client.deeds, client.ready) = Default::default();
        client.tally[Persistent::SpawnCount] = spawns;
        self.publish_client(id);
        if self.state.clients[id].is_in_game() {
            let news = match team {
                Team::Free => "joined the battle.".into(),
                Team::Spectator => "joined the spectators.".into(),
                side => format!("joined the {} team.", side.name()),
            };
            self.tell_all(text!(self.state.clients[id].name, "^7 ", news));
            self.log(format!("ClientBegin: {id}"));
            self.embody(id);
        }
        self.rank_players();
    }

    /// Puts a spectator at the back of the queue for a seat.
    pub fn enqueue(&mut self, id: ClientId) {
        let last = ClientId::all().filter_map(|other| self.state.clients[other].seat.ticket).max();
        self.state.clients[id].seat.ticket.get_or_insert(last.map_or(0, |last| last + 1));
    }

    /// The team that a wish comes to in this mode: the smaller, else the losing one, else blue.
    pub(crate) fn team_for(&self, id: ClientId, wish: Team) -> Team {
        let [red, blue] = [0, 1].map(|side| (self.team_size(Team::SIDES[side], id), self.state.team_scores[side]));
        match wish {
            Team::Spectator => wish,
            _ if !self.mode.game_type().has_teams() => Team::Free,
            Team::Free if red < blue => Team::Red,
            Team::Free => Team::Blue,
            side => side,
        }
    }

    /// Those who are still loading count too.
    pub(crate) fn team_size(&self, team: Team, besides: ClientId) -> usize {
        self.state.clients.matching(|client| client.seat.team == team).into_iter().filter(|&id| id != besides).count()
    }

    /// Whether a team is two ahead with this client on it.
    pub(crate) fn is_surplus(&self, id: ClientId, team: Team) -> bool {
        self.team_size(team, id) > self.team_size(team.opponent(), id)
    }

    fn has_vacancy(&self) -> bool {
        let seated = self.state.clients.matching(|client| client.seat.team != Team::Spectator).len();
        self.terms.seats.is_none_or(|seats| seated < seats)
    }

    fn first_in_queue(&self) -> Option<ClientId> {
        let waiting = self.state.clients.matching(|client| client.seat.ticket.is_some());
        waiting.into_iter().min_by_key(|&id| self.state.clients[id].seat.ticket)
    }

    pub(crate) fn fill_seats(&mut self) {
        while let Some(next) = self.first_in_queue().filter(|_| self.has_vacancy()) {
            self.take_seat(next, self.team_for(next, Team::Free));
        }
    }

    /// Seats a client where it wishes, or queues it if it wishes to play and there is no room.
    pub(super) fn seek_seat(&mut self, id: ClientId, wish: Team) {
        let is_seated = self.team_of(id) != Team::Spectator;
        if wish == Team::Spectator || is_seated || (self.has_vacancy() && self.first_in_queue().is_none()) {
            self.take_seat(id, self.team_for(id, wish));
        } else {
            self.enqueue(id);
        }
    }

    pub(super) fn choose_team(&mut self, id: ClientId, line: &Args) -> Outcome {
        let Some(word) = line.get(1) else {
            self.tell(id, format!("Your team is {}.", self.team_of(id).name()));
            return Ok(());
        };
        if let Some(place) = ["follow1", "follow2"].iter().position(|name| word.eq_ignore_ascii_case(name.as_bytes())) {
            self.change_team(id, Team::Spectator)?;
            self.state.clients[id].watch = Some(Watch::Place(place));
            return Ok(());
        }
        // Other clients' menus have their own words for joining the game.
        self.change_team(id, parse_team(word).unwrap_or(Team::Free))?;
        if self.state.clients[id].seat.ticket.is_some() {
            self.tell(id, "You are in the queue to play.");
        }
        Ok(())
    }

    pub(super) fn change_team(&mut self, id: ClientId, wish: Team) -> Outcome {
        let (team, client) = (self.team_for(id, wish), &self.state.clients[id]);
        if team != client.seat.team {
            if self.state.now < client.next_team_change && !client.is_host {
                return Err("You may change teams only once in five seconds.".into());
            }
            if self.settings.force_balance.is_on() && self.is_surplus(id, team) {
                return Err(format!("The {} team has too many players.", team.name()).into());
            }
            self.state.clients[id].next_team_change = self.state.now + TEAM_CHANGE_INTERVAL;
        }
        self.seek_seat(id, wish);
        Ok(())
    }

    pub(crate) fn expect_teams(&self) -> Outcome {
        self.mode.game_type().has_teams().then_some(()).ok_or_else(|| "This mode has no teams.".into())
    }

    /// The best goes to red, the next two to blue, the next two to red, and so on.
    pub(crate) fn shuffle_teams(&mut self) -> Outcome {
        self.expect_teams()?;
        for (place, player) in self.standings().into_iter().enumerate() {
            self.state.clients[player].seat.team = Team::SIDES[place.div_ceil(2) % 2];
        }
        self.tell_all("The teams have been shuffled.");
        self.restart_level();
        Ok(())
    }

    /// Only cvars outlive a level.
    pub(crate) fn save_seats(&self) {
        for id in self.state.clients.matching(|_| true) {
            let client = &self.state.clients[id];
            let Seat { team, ticket, wins, losses } = client.seat;
            let followed = if let Some(Watch::Player(other)) = client.watch { other.number() } else { -1 };
            let numbers = [self.mode.game_type().wire(), team.wire(), ticket.unwrap_or(-1), wins, losses, followed];
            self.host.set_cvar(format!("session{id}"), numbers.map(|number| number.to_string()).join(" "));
        }
    }

    /// Answers whether there was a seat to restore.
    pub(super) fn restore_seat(&mut self, id: ClientId) -> bool {
        let saved = self.host.cvar(format!("session{id}"));
        let numbers: Vec<i32> = saved.to_str_lossy().split(' ').filter_map(|word| word.parse().ok()).collect();
        let [game_type, team, ticket, wins, losses, followed] = numbers[..] else { return false };
        let Some(team) = Team::from_wire(team).filter(|_| game_type == self.mode.game_type().wire()) else {
            return false;
        };
        let client = &mut self.state.clients[id];
        client.seat = Seat { team, ticket: (ticket >= 0).then_some(ticket), wins, losses };
        client.watch = ClientId::new(followed).map(Watch::Player);
        true
    }
}

impl Tally {
    /// The numbers as a player state carries them.
    pub(super) fn wire(mut self, team: Team) -> [i32; 16] {
        self[Persistent::Team] = team.wire();
        self.0
    }
}
