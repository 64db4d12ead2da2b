//! Which model and skin each player is shown in: their own, their team's colours, or what the viewer forces on them.

use std::collections::BTreeMap;
use std::rc::Rc;

use temblor_canvas::{USUAL_MODEL, stand_in_model};
use temblor_module::abi::ClientId;
use temblor_module::cgame::Host;
use temblor_module::text::{BString, ByteSlice, text};
use temblor_rules::wire::Team;

use super::character::Character;
use crate::{Cgame, Mod, Profile};

/// Players may name new outfits without end, so beyond this many all are forgotten and fetched again as they are worn.
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub(crate) struct Wardrobe {
    loaded: BTreeMap<Outfit, Option<Rc<Character>>>,
    /// What everyone was last dressed by.
    fitted: Option<DressCode>,
}

/// A model, and the skins that would do for it, best first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Outfit {
    model: BString,
    skins: Vec<BString>,
}

/// All that decides how players look, besides their own choice. An empty model is not forced.
#[derive(PartialEq)]
struct DressCode {
    viewer: ClientId,
    /// The viewer's, in a team game.
    team: Option<Team>,
    enemies: BString,
    mates: BString,
    everyone: BString,
}

impl Wardrobe {
    /// Someone's own choice has changed.
    pub(crate) fn refit(&mut self) {
        self.fitted = None;
        if self.loaded.len() > MOST_KEPT {
            self.loaded.clear();
        }
    }

    /// An outfit that does not load is reported once, and the default model stands in.
    fn fetch(&mut self, host: &Host, outfit: Outfit) -> Option<Rc<Character>> {
        if let Some(known) = self.loaded.get(&outfit) {
            return known.clone();
        }
        let character = match Character::load(host, &outfit.model, &outfit.skins) {
            Ok(character) => Some(Rc::new(character)),
            Err(fault) => {
                // Nobody has asked for the usual model, so nobody misses it.
                if outfit.model != USUAL_MODEL || stand_in_model(host) == USUAL_MODEL {
                    host.print(text!("^3", fault, "\n"));
                }
                let stand_in = Outfit { model: stand_in_model(host).into(), skins: outfit.skins.clone() };
                if stand_in == outfit { None } else { self.fetch(host, stand_in) }
            }
        };
        self.loaded.insert(outfit, character.clone());
        character
    }
}

impl Outfit {
    /// From `MODEL` or `MODEL/SKIN`. A team's colour comes before the skin.
    fn new(choice: &[u8], team: Team) -> Self {
        let (model, skin) = choice.split_once_str("/").unwrap_or((choice, b"default"));
        let color = team.name();
        let skins = match team.side() {
            Some(_) => vec![text!(skin, "_", color), text!(skin, color), text!(color), text!("default")],
            // Some models come only in the teams' colours.
            None => vec![text!(skin), text!("default"), text!("red")],
        };
        Self { model: if model.is_empty() { USUAL_MODEL } else { model }.into(), skins }
    }
}

impl DressCode {
    fn is_enemy(&self, client: ClientId, team: Team) -> bool {
        client != self.viewer && self.team.is_none_or(|own| own.side().is_some() && team == own.opponent())
    }

    fn outfit(&self, client: ClientId, profile: &Profile) -> Outfit {
        let forced = match () {
            () if self.is_enemy(client, profile.team) => self.enemies.as_slice(),
            () if client != self.viewer && self.team == Some(profile.team) => &self.mates,
            () => b"",
        };
        let colors = if self.team.is_some() { profile.team } else { Team::Free };
        match () {
            // Whoever names a skin for one side wants that side to look the same in every match.
            () if forced.contains(&b'/') => Outfit::new(forced, Team::Free),
            () if !forced.is_empty() => Outfit::new(forced, colors),
            () if !self.everyone.is_empty() => Outfit::new(&self.everyone, colors),
            () => Outfit::new(&profile.model, colors),
        }
    }
}

impl<M: Mod> Cgame<M> {
    /// Gives each player a character, if anything that decides it has changed.
    pub(crate) fn dress_players(&mut self) {
        let viewer = self.viewer().client().unwrap_or(self.level.own);
        let code = DressCode {
            viewer,
            team: self.level.game_type.has_teams().then(|| self.level.team(viewer)),
            enemies: self.settings.enemy_model.text().into(),
            mates: self.settings.team_model.text().into(),
            everyone: if self.settings.force_model.is_on() { self.host.cvar("model") } else { BString::default() },
        };
        if self.wardrobe.fitted.as_ref() == Some(&code) {
            return;
        }
        for (client, profile) in ClientId::all().zip(&mut self.level.profiles) {
            if let Some(profile) = profile {
                profile.is_enemy = code.is_enemy(client, profile.team);
                profile.character = self.wardrobe.fetch(&self.host, code.outfit(client, profile));
            }
        }
        self.wardrobe.fitted = Some(code);
    }
}

#[cfg(test)]
mod tests {
    use temblor_module::text::Info;

    use super::*;

    /// What players 0 to 2, of whom the first two are red and 0 is the viewer, wear for choice.
    fn worn(team: Option<Team>, [enemies, mates, everyone]: [&str; 3]) -> [String; 3] {
        let (enemies, mates, everyone) = (enemies.into(), mates.into(), everyone.into());
        let code = DressCode { viewer: ClientId::default(), team, enemies, mates, everyone };
        [(0, 1), (1, 1), (2, 2)].map(|(slot, team)| {
            let profile = Profile::parse(&Info::new(format!(r"t\{team}\model\liz/old")));
            let Outfit { model, skins } = code.outfit(ClientId::new(slot).unwrap(), &profile);
            format!("{model}/{}", skins[0])
        })
    }

    #[test]
    fn outfits_that_nobody_wears_any_more_do_not_pile_up() {
        let mut wardrobe = Wardrobe::default();
        let sizes = (0..1000_u32).map(|number| {
            wardrobe.refit();
            wardrobe.loaded.insert(Outfit::new(&text!(number), Team::Free), None);
            wardrobe.loaded.len()
        });
        assert_eq!(sizes.max(), Some(MOST_KEPT + 1));
    }

    #[test]
    fn teams_wear_their_colours_and_forced_models_go_to_the_right_side() {
        assert_eq!(worn(None, [""; 3]), ["liz/old"; 3]);
        assert_eq!(worn(None, ["tony", "beret", ""]), ["liz/old", "tony/default", "tony/default"]);
        assert_eq!(worn(Some(Team::Red), ["tony/pm", "beret", ""]), ["liz/old_red", "beret/default_red", "tony/pm"]);
        let spectated = worn(Some(Team::Spectator), ["tony", "beret", "major"]);
        assert_eq!(spectated, ["major/default_red", "major/default_red", "major/default_blue"]);
    }
}
