//! Who killed whom.

use temblor_module::abi::{ClientId, EntityState};
use temblor_module::text::{BString, text};
use temblor_rules::wire::{GameType, MeansOfDeath, Persistent, Rank};
use temblor_rules::{Attack, Missile, Player, WeaponId};

use crate::hud::{Frag, Party};
use crate::{Cgame, Mod};

impl<M: Mod> Cgame<M> {
    pub(crate) fn obituary(&mut self, event: &EntityState) {
        let Some(victim) = event.other_entity.client() else { return };
        let killer = event.other_entity2.client().filter(|&killer| killer != victim);
        let means = MeansOfDeath::from_wire(event.event_parm).unwrap_or(MeansOfDeath::Unknown);
        let (by_another, by_oneself) = wording(means);
        self.log(match killer {
            Some(killer) => text!(self.level.name(victim), "^7 ", by_another, " ", self.level.name(killer), "\n"),
            None => text!(self.level.name(victim), "^7 ", by_oneself, "\n"),
        });
        let viewer = self.viewer().client();
        if killer.is_some() && killer == viewer {
            self.hud.announce(&self.boast(victim, event.generic1 != 0), self.now);
        }
        if Some(victim) == viewer {
            self.hud.killer = killer.map(|killer| self.level.name(killer));
        }
        if self.level.game_type != GameType::LastManStanding
            && self.round_start().is_some_and(|start| start <= self.now)
        {
            self.standings.eliminated.insert(victim);
        }
        let party = |client| Party { name: self.level.name(client), team: self.level.team(client) };
        let frag = Frag {
            killer: killer.map(party),
            victim: party(victim),
            icon: self.weapon_behind(means).and_then(|weapon| self.weapon_icon(weapon)),
            is_own: [Some(victim), killer].contains(&viewer),
        };
        self.hud.add_frag(frag, self.now);
    }

    /// What the viewer is told of a frag of their own.
    fn boast(&self, victim: ClientId, is_team_kill: bool) -> BString {
        let name = self.level.name(victim);
        match self.level.game_type.has_teams() {
            true if is_team_kill => text!("^1You fragged your team-mate ^7", name),
            false if self.level.warm_up().is_none() => text!("You fragged ", name, "\n", self.standing()),
            _ => text!("You fragged ", name),
        }
    }

    /// "2nd place with 14".
    pub(crate) fn standing(&self) -> BString {
        let player = &self.timeline.current.player;
        text!(
            place(Rank::from_wire(player.persistent(Persistent::Rank))),
            " with ",
            player.persistent(Persistent::Score)
        )
    }

    fn weapon_behind(&self, means: MeansOfDeath) -> Option<WeaponId> {
        WeaponId::all().find(|&weapon| {
            let splash = match self.tables.attack(weapon) {
                Some(Attack::Missile(Missile { splash, .. })) => splash.map(|splash| splash.means),
                _ => None,
            };
            [self.tables.weapon(weapon).map(|row| row.means), splash].contains(&Some(means))
        })
    }
}

/// "1st place", or "Tied for 22nd place".
fn place(rank: Rank) -> BString {
    let number = rank.behind + 1;
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    text!(if rank.tied { "Tied for " } else { "" }, number, suffix, " place")
}

/// What follows the victim's name: before a killer's, and with no killer.
fn wording(means: MeansOfDeath) -> (&'static str, &'static str) {
    use MeansOfDeath::*;
    match means {
        Gauntlet => ("was cut down by", "died"),
        Machinegun | Chaingun => ("was riddled by", "died"),
        Shotgun => ("was peppered by", "died"),
        Grenade | GrenadeSplash => ("caught a grenade from", "stood on a grenade"),
        Rocket => ("took a rocket from", "ran into a rocket"),
        RocketSplash => ("was blown up by", "stood too close to the blast"),
        Plasma | PlasmaSplash => ("was melted by", "melted"),
        Railgun => ("was railed by", "died"),
        Lightning => ("was fried by", "died"),
        Bfg | BfgSplash => ("was vaporised by", "was vaporised"),
        Nail => ("was nailed by", "died"),
        Water => ("was drowned by", "drowned"),
        Slime => ("was dunked in slime by", "dissolved in slime"),
        Lava => ("was knocked into the lava by", "burned in the lava"),
        Crush => ("was crushed by", "was crushed"),
        Telefrag => ("was telefragged by", "died"),
        Falling => ("was thrown down by", "fell too far"),
        TriggerHurt => ("was pushed over the edge by", "went over the edge"),
        Suicide => ("was killed by", "gave up"),
        Unknown | TargetLaser | ProximityMine | Kamikaze | Juiced | Grapple => ("was killed by", "died"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_english_ordinals() {
        let places = [0, 0x4001, 11, 22].map(|rank| place(Rank::from_wire(rank)));
        assert_eq!(places, ["1st place", "Tied for 2nd place", "12th place", "23rd place"]);
    }
}
