//! Capture the flag.
//!
//! A flag's state is not kept but read off the level: it is wherever its item or its power-up is. One that is in neither
//! form, however that came about, goes home.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_bots::Flag;
use temblor_module::abi::{ClientId, EntityId};
use temblor_module::text::{BString, text};
use temblor_rules::wire::{FlagStatus, GameType, Persistent, PlayerEvents, Team, TeamSound, config};
use temblor_rules::{ItemKind, Player};

use super::shouted;
use crate::{Award, Game, Hit, Mod, Mode, Settings, Terms};

const CAPTURE_POINTS: i32 = 5;
/// Milliseconds for which a return, or a frag of the enemy's carrier, counts towards a capture.
const ASSIST_WINDOW: i32 = 10_000;
/// Milliseconds for which whoever hurt a carrier is a threat to them.
const THREAT_WINDOW: i32 = 8000;
/// A frag this near a flag or its carrier defends it.
const DEFENCE_RADIUS: f32 = 1000.0;
/// A carrier who dies this near home very nearly captured.
const NEAR_CAPTURE: f32 = 200.0;

/// When a player last did each of the things that can earn a bonus later.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Deeds {
    returned_flag: Option<i32>,
    fragged_carrier: Option<i32>,
    hurt_carrier: Option<i32>,
}

/// The number after `CTF:` in the log.
#[derive(Clone, Copy)]
enum Report {
    Taken,
    Captured,
    Returned,
    CarrierFragged,
}

/// Bring the enemy's flag to your own.
pub struct CaptureTheFlag;

impl<M: Mod> Mode<M> for CaptureTheFlag {
    fn game_type(&self) -> GameType {
        GameType::CaptureTheFlag
    }

    fn terms(&self, settings: &Settings) -> Terms {
        Terms { flags: true, bases: true, ..Terms::usual(settings) }
    }

    fn start(&self, game: &mut Game<M>) {
        for team in Team::SIDES {
            let stands = game.placed_items(ItemKind::Flag(team));
            if stands.is_empty() {
                game.warn_of_map(format!("it has no {} flag, so nobody can capture", team.name()));
            }
            stands.into_iter().skip(1).for_each(|spare| game.remove(spare));
        }
    }

    fn frame(&self, game: &mut Game<M>) {
        let flags = Team::SIDES.map(|team| game.flag(team));
        for flag in flags.into_iter().flatten() {
            if flag.status == FlagStatus::Home && !game.is_item_present(flag.stand) {
                game.tell_all(format!("The {} flag has returned!", shouted(flag.team)));
                let number = Report::Returned as i32;
                game.log(format!(
                    "CTF: -1 {} {number}: The {} flag was returned!",
                    flag.team.wire(),
                    shouted(flag.team)
                ));
                game.send_flag_home(flag);
            }
        }
        let [red, blue] = flags.map(|flag| flag.map_or(FlagStatus::Home, |flag| flag.status).wire());
        game.host.set_configstring(config::FLAGS, format!("{red}{blue}"));
    }

    fn wounded(&self, game: &mut Game<M>, victim: ClientId, hit: Hit) {
        if let Some(enemy) = game.enemy_behind(hit, victim).filter(|_| game.entities[victim].carried_flag().is_some()) {
            game.state.clients[enemy].deeds.hurt_carrier = Some(game.state.now);
        }
    }

    fn killed(&self, game: &mut Game<M>, victim: ClientId, hit: Hit) {
        game.score_frag(victim, hit.attacker);
        match game.enemy_behind(hit, victim) {
            Some(killer) if game.entities[victim].carried_flag().is_some() => game.reward_carrier_frag(killer, victim),
            Some(killer) => game.reward_defence(killer, victim),
            None => {}
        }
    }

    fn touch_objective(&self, game: &mut Game<M>, objective: EntityId, player: ClientId) {
        let Some(ItemKind::Flag(team)) = game.item_kind(objective) else { return };
        let Some(flag) = game.flag(team) else { return };
        if team != game.team_of(player) {
            game.take_item(objective, player);
            game.state.clients[player].life.protected_until = 0;
            game.report(Report::Taken, player, team, format!("got the {} flag!", shouted(team)));
            game.announce(if team == Team::Blue { TeamSound::RedTaken } else { TeamSound::BlueTaken });
        } else if objective == flag.stand {
            game.capture(player);
        } else {
            game.remove(objective);
            game.report(Report::Returned, player, team, format!("returned the {} flag!", shouted(team)));
            game.add_score(player, 1, flag.place);
            game.state.clients[player].deeds.returned_flag = Some(game.state.now);
            game.send_flag_home(flag);
        }
    }
}

impl<M: Mod> Game<M> {
    /// Where a team's flag is, if the level has one.
    pub fn flag(&self, team: Team) -> Option<Flag> {
        let stand = *self.placed_items(ItemKind::Flag(team)).first()?;
        let carries = |player: &ClientId| self.entities[*player].carried_flag() == Some(team);
        let carrier = self.state.clients.embodied().into_iter().find(carries);
        let (status, bearer) = match (carrier, self.dropped_items(ItemKind::Flag(team)).first()) {
            (Some(carrier), _) => (FlagStatus::Carried, carrier.entity()),
            (None, Some(&dropped)) => (FlagStatus::Dropped, dropped),
            (None, None) => (FlagStatus::Home, stand),
        };
        let [home, place] = [stand, bearer].map(|id| self.entities[id].shared.origin);
        Some(Flag { team, stand, home, status, place, carrier })
    }

    fn send_flag_home(&mut self, flag: Flag) {
        self.respawn_item(flag.stand);
        self.announce(if flag.team == Team::Blue { TeamSound::RedReturn } else { TeamSound::BlueReturn });
    }

    fn capture(&mut self, player: ClientId) {
        let (team, place, now) = (self.team_of(player), self.entities[player].origin, self.state.now);
        let Some((flag, carried)) = self.flag(team.opponent()).zip(team.opponent().flag()) else { return };
        *self.entities[player].powerup_mut(carried) = 0;
        self.respawn_item(flag.stand);
        self.report(Report::Captured, player, flag.team, format!("captured the {} flag!", shouted(flag.team)));
        self.score_for_team(team);
        self.announce(if team == Team::Red { TeamSound::RedCapture } else { TeamSound::BlueCapture });
        self.award(player, Award::Capture);
        self.add_score(player, CAPTURE_POINTS, place);
        for other in self.state.clients.playing() {
            let deeds = std::mem::take(&mut self.state.clients[other].deeds);
            if self.team_of(other) != team {
                continue;
            }
            self.state.clients[other].life.cheers = true;
            for (deed, points) in [(deeds.returned_flag, 1), (deeds.fragged_carrier, 2)] {
                if other != player && deed.is_some_and(|time| now - time < ASSIST_WINDOW) {
                    self.award(other, Award::Assist);
                    self.add_score(other, points, place);
                }
            }
        }
    }

    fn reward_carrier_frag(&mut self, killer: ClientId, carrier: ClientId) {
        let (team, place) = (self.team_of(carrier), self.entities[carrier].origin);
        self.add_score(killer, 2, place);
        self.report(Report::CarrierFragged, killer, team, format!("fragged {}'s flag carrier!", shouted(team)));
        self.state.clients[killer].deeds.fragged_carrier = Some(self.state.now);
        // There is no longer a carrier to avenge.
        for hunter in self.state.clients.on_team(team.opponent()) {
            self.state.clients[hunter].deeds.hurt_carrier = None;
        }
        if self.flag(team).is_some_and(|own| own.status == FlagStatus::Home && own.home.distance(place) < NEAR_CAPTURE)
        {
            for player in [killer, carrier] {
                self.state.clients[player].tally[Persistent::PlayerEvents] ^= PlayerEvents::NEAR_CAPTURE.bits();
            }
        }
    }

    fn reward_defence(&mut self, killer: ClientId, victim: ClientId) {
        let (team, now) = (self.team_of(killer), self.state.now);
        let threat = self.state.clients[victim].deeds.hurt_carrier.take();
        let fighters = [killer, victim].map(|player| self.entities[player.entity()].shared.origin);
        let is_near = |ward: Vec3| {
            fighters.iter().any(|&fighter| fighter.distance(ward) < DEFENCE_RADIUS && self.host.in_pvs(ward, fighter))
        };
        let carrier = self.flag(team.opponent()).and_then(|flag| flag.carrier);
        let points = match () {
            () if carrier != Some(killer) && threat.is_some_and(|time| now - time < THREAT_WINDOW) => 2,
            () if self.flag(team).is_some_and(|own| is_near(own.home)) => 1,
            () if carrier.is_some_and(|carrier| carrier != killer && is_near(self.entities[carrier].origin)) => 1,
            () => return,
        };
        self.award(killer, Award::Defence);
        self.add_score(killer, points, fighters[1]);
    }

    fn report(&mut self, report: Report, player: ClientId, team: Team, deed: String) {
        let name: BString = self.state.clients[player].name.clone();
        self.tell_all(text!(name, "^7 ", deed));
        self.log(text!(format!("CTF: {player} {} {}: ", team.wire(), report as i32), name, " ", deed));
    }
}
