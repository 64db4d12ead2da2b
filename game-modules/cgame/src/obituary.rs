//! Who killed whom.

use temblor_module::abi::EntityState;
use temblor_module::text::{BString, text};
use temblor_rules::wire::{MeansOfDeath, Persistent, Rank};
use temblor_rules::{Attack, Missile, Player, WeaponId};

use crate::hud::Frag;
use crate::{Cgame, Mod};

impl<M: Mod> Cgame<M> {
    pub(crate) fn obituary(&mut self, event: &EntityState) {
        let means = MeansOfDeath::from_wire(event.event_parm).unwrap_or(MeansOfDeath::Unknown);
        let (victim, killer) = (event.other_entity, Some(event.other_entity2));
        let killer = killer.filter(|killer| killer.client().is_some() && *killer != victim);
        let (victim_name, killer_name) = (self.level.name(victim.0), killer.map(|killer| self.level.name(killer.0)));
        let (by_another, by_oneself) = wording(means);
        self.host.print(match &killer_name {
            Some(killer) => text!(victim_name, "^7 ", by_another, " ", killer, "\n"),
            None => text!(victim_name, "^7 ", by_oneself, "\n"),
        });
        if killer == Some(self.viewer()) {
            let player = &self.timeline.current.player;
            let standing = text!(
                place(Rank::from_wire(player.persistent(Persistent::Rank))),
                " with ",
                player.persistent(Persistent::Score)
            );
            self.hud.announce(vec![text!("You fragged ", victim_name), standing], self.now);
        }
        if victim == self.viewer() {
            self.hud.killer = killer_name.clone();
        }
        let causes = |&weapon: &WeaponId| {
            self.tables.weapon(weapon).is_some_and(|row| {
                row.means == means || matches!(row.attack, Some(Attack::Missile(Missile { splash: Some(splash), .. })) if splash.means == means)
            })
        };
        let icon = WeaponId::all().find(causes).and_then(|weapon| self.weapon_icon(weapon));
        let is_own = [Some(victim), killer].contains(&Some(self.viewer()));
        self.hud.add_frag(Frag { killer: killer_name, victim: victim_name, icon, is_own, at: self.now });
    }
}

/// "1st place", or "Tied for 22nd place".
pub(crate) fn place(rank: Rank) -> BString {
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
