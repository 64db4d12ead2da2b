//! Telling team-mates where each other are, and how they fare.

use temblor_module::abi::ClientId;
use temblor_rules::Player;
use temblor_rules::wire::{Stat, Team};

use super::Client;
use crate::map::Location;
use crate::{Game, Mod};

const REPORT_INTERVAL: i32 = 1000;
/// Clients keep no more rows than this.
const MOST_ROWS: usize = 32;

impl<M: Mod> Game<M> {
    /// The nearest named place that a living player could see, with its number.
    pub(super) fn locate(&self, id: ClientId) -> Option<(usize, &Location)> {
        let origin = Some(self.entities[id].origin).filter(|_| self.is_alive(id))?;
        let mut places: Vec<_> = (1..).zip(&self.state.locations).collect();
        places.sort_by_key(|(_, place)| place.origin.distance(origin) as i32);
        places.into_iter().find(|(_, place)| self.host.in_pvs(origin, place.origin))
    }

    /// Feeds the clients' team overlay.
    pub(crate) fn report_to_teams(&mut self) {
        if self.state.now <= self.state.next_team_report {
            return;
        }
        self.state.next_team_report = self.state.now + REPORT_INTERVAL;
        for members in Team::SIDES.map(|team| self.state.clients.on_team(team)) {
            let wants_it = |client: &Client| !client.is_bot && client.wants_team_report;
            let mut people = members.iter().filter(|&&member| wants_it(&self.state.clients[member])).peekable();
            if people.peek().is_some() {
                let rows: Vec<_> = members.iter().take(MOST_ROWS).map(|&member| self.overlay_row(member)).collect();
                let report = format!("tinfo {} {}", rows.len(), rows.concat());
                people.for_each(|&person| self.host.send(person, &report));
            }
        }
    }

    fn overlay_row(&self, id: ClientId) -> String {
        let body = if self.is_alive(id) { self.entities[id] } else { Default::default() };
        let (place, powerups) =
            (self.locate(id).map_or(0, |(number, _)| number), self.entities[id.entity()].state.powerups);
        format!(" {id} {place} {} {} {} {powerups}", body.health(), body.stat(Stat::Armor), body.weapon)
    }
}
