//! What the server's commands say of the match: scores, rounds and team-mates.

use std::collections::BTreeSet;

use temblor_module::abi::ClientId;
use temblor_module::text::command::Args;
use temblor_module::text::{ByteSlice, number};
use temblor_rules::WeaponId;
use temblor_rules::wire::{GameType, config};

/// How many numbers `scores` has before its rows, and in each: in OpenArena 0.8.8, and in the games before it.
const SCORE_LAYOUTS: [(usize, usize); 3] = [(4, 15), (3, 14), (4, 14)];

/// The state of the match, as last heard.
#[derive(Default)]
pub struct Standings {
    /// Best first.
    pub scores: Vec<Score>,
    /// The viewer's team.
    pub mates: Vec<Mate>,
    /// The viewer's hits in a hundred shots, for each weapon fired.
    pub accuracy: Vec<(WeaponId, i32)>,
    /// When the present round began, or the next will.
    pub round_start: i32,
    /// Who is out of this round.
    pub eliminated: BTreeSet<ClientId>,
    /// The earliest that the viewer can come back from the dead.
    pub respawn_at: i32,
    /// Someone has come, gone or changed sides since the scores were sent.
    pub(crate) is_stale: bool,
}

/// A line of the scoreboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// Whose it is.
    pub client: ClientId,
    /// Frags, and what else the mode gives points for.
    pub points: i32,
    /// Milliseconds; negative while connecting.
    pub ping: i32,
    /// Played so far.
    pub minutes: i32,
    /// A bit for each power-up or flag held.
    pub powerups: i32,
    /// Hits in a hundred shots.
    pub accuracy: i32,
    /// Of the enemy's flag.
    pub captures: i32,
}

/// How a team-mate is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Mate {
    pub client: ClientId,
    /// Counted from [`config::LOCATIONS`]; 0 is nowhere.
    pub location: usize,
    pub health: i32,
    pub armor: i32,
    pub weapon: WeaponId,
    /// A bit for each power-up or flag held.
    pub powerups: i32,
}

impl Standings {
    /// Takes in a command from the server, if it is one about the match.
    pub(crate) fn read(&mut self, command: &Args, game_type: GameType) {
        let numbers: Vec<i32> = command.words().iter().skip(1).map(number::int).collect();
        match (command.name().as_bytes(), &numbers[..]) {
            (b"scores", _) => self.read_scores(&numbers, game_type),
            (b"tinfo", [_, rows @ ..]) => self.mates = rows.as_chunks().0.iter().filter_map(Mate::parse).collect(),
            (b"accs", pairs) => {
                let fired =
                    (2..).map(WeaponId::from_wire).zip(pairs.as_chunks().0).filter(|(_, [shots, _])| *shots > 0);
                let percent = |[shots, hits]: [i32; 2]| (hits.saturating_mul(100) / shots).clamp(0, 100);
                self.accuracy = fired.take(WeaponId::COUNT).map(|(weapon, &pair)| (weapon, percent(pair))).collect();
            }
            (b"elimination", &[_, _, start, ..]) => self.schedule_round(start),
            (b"respawn", &[time, ..]) => self.respawn_at = time,
            _ => {}
        }
    }

    fn read_scores(&mut self, numbers: &[i32], game_type: GameType) {
        let count = numbers.first().map_or(0, |&count| count.clamp(0, 64) as usize);
        let layout = SCORE_LAYOUTS.into_iter().find(|(head, row)| head + count * row == numbers.len());
        let (head, width) = layout.unwrap_or(SCORE_LAYOUTS[0]);
        if let Some(&[_, _, _, start]) = numbers.get(..head) {
            self.schedule_round(start);
        }
        (self.scores, self.eliminated, self.is_stale) = Default::default();
        for row in numbers.get(head..).unwrap_or_default().chunks_exact(width) {
            let &[client, points, ping, minutes, _, powerups, accuracy, ..] = row else { continue };
            let Some(client) = ClientId::new(client) else { continue };
            self.scores.push(Score { client, points, ping, minutes, powerups, accuracy, captures: row[13] });
            // The last man standing counts lives there instead.
            if row.get(14).is_some_and(|&last| (last != 0) != (game_type == GameType::LastManStanding)) {
                self.eliminated.insert(client);
            }
        }
    }

    fn schedule_round(&mut self, start: i32) {
        if std::mem::replace(&mut self.round_start, start) != start {
            self.eliminated.clear();
        }
    }
}

impl Mate {
    fn parse(&[client, location, health, armor, weapon, powerups]: &[i32; 6]) -> Option<Self> {
        let (client, weapon) = (ClientId::new(client)?, WeaponId::from_wire(weapon));
        let location = Some(location as usize).filter(|&slot| slot < config::LOCATION_SLOTS);
        Some(Self { client, location: location.unwrap_or(0), health, armor, weapon, powerups })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(commands: &[&str]) -> Standings {
        let mut standings = Standings::default();
        commands.iter().for_each(|line| standings.read(&Args::parse(line), GameType::Elimination));
        standings
    }

    #[test]
    fn scores_are_read_in_each_layout_and_whatever_the_count_claims() {
        let row = "3 -1 48 2 0 128 37 0 0 0 0 0 0 4";
        let client = ClientId::new(3).unwrap();
        let score = Score { client, points: -1, ping: 48, minutes: 2, powerups: 128, accuracy: 37, captures: 4 };
        for line in [format!("1 0 0 0 {row} 0"), format!("1 0 0 {row}"), format!("9 0 0 0 {row} 0 5 5")] {
            assert_eq!(after(&[&format!("scores {line}")]).scores, [score], "{line}");
        }
        assert_eq!(after(&["scores", "scores 1 0 0 0 64 0 0 0 0 0 0 0 0 0 0 0 0 0 0"]).scores, []);
    }

    #[test]
    fn the_eliminated_are_back_for_the_next_round() {
        let scores = "scores 1 0 0 5000 3 0 0 0 0 0 0 0 0 0 0 0 0 0 1";
        assert_eq!(after(&[scores, "elimination 0 0 5000"]).eliminated.len(), 1);
        let next = after(&[scores, "elimination 1 0 9000"]);
        assert_eq!((next.eliminated.len(), next.round_start), (0, 9000));
    }

    #[test]
    fn only_fired_weapons_have_an_accuracy_and_only_real_slots_a_mate() {
        let standings = after(&["accs 40 10 0 0 3 3", "tinfo 2  99 0 0 0 0 0 5 -7 80 25 7 2"]);
        assert_eq!(standings.accuracy, [(WeaponId::MACHINEGUN, 25), (WeaponId::GRENADE_LAUNCHER, 100)]);
        let mates: Vec<_> =
            standings.mates.iter().map(|mate| (mate.client.number(), mate.location, mate.health)).collect();
        assert_eq!(mates, [(5, 0, 80)]);
    }
}
