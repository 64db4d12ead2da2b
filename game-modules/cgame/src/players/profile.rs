//! Who a player is, as their configstring says.

use std::rc::Rc;

use temblor_canvas::parse_color;
use temblor_module::abi::ShaderId;
use temblor_module::text::{BString, Info, number};
use temblor_rules::wire::Team;

use super::Character;

/// Someone on the server.
pub struct Profile {
    /// With its colour codes.
    pub name: BString,
    /// The side that they play for.
    pub team: Team,
    /// As they chose it: `MODEL` or `MODEL/SKIN`.
    pub model: BString,
    /// Of a rail's core and of its spiral.
    pub colors: [[u8; 4]; 2],
    /// From 1 to 5, for a bot.
    pub skill: Option<i32>,
    /// Matches won and lost in a tournament.
    pub record: [i32; 2],
    /// Whether they play against the viewer.
    pub is_enemy: bool,
    /// How they are shown. `None` if not even the default model loads.
    pub(crate) character: Option<Rc<Character>>,
}

impl Profile {
    pub(crate) fn parse(info: &Info) -> Self {
        Self {
            name: info.get("n").into(),
            team: Team::from_wire(number::int(info.get("t"))).unwrap_or(Team::Free),
            model: info.get("model").into(),
            colors: ["c1", "c2"].map(|key| parse_color(info.get(key))),
            skill: Some(info.get("skill")).filter(|skill| !skill.is_empty()).map(number::int),
            record: ["w", "l"].map(|key| number::int(info.get(key))),
            is_enemy: false,
            character: None,
        }
    }

    /// Their face.
    pub fn icon(&self) -> Option<ShaderId> {
        self.character.as_ref()?.icon
    }
}
