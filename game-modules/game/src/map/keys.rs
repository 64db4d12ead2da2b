//! The text of a map's entities.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::angles::Basis;
use temblor_module::text::{BStr, BString, ByteSlice, number};
use temblor_rules::wire::{GameType, Team};

/// One entity as the map describes it. Keys ignore case, and numbers are read leniently.
#[derive(Clone, Debug, Default)]
pub struct Keys(Vec<(BString, BString)>);

impl Keys {
    /// The next block of `tokens`, if there is one. An error says what is wrong with it.
    pub(crate) fn parse(tokens: &mut impl Iterator<Item = BString>) -> Result<Option<Self>, String> {
        match tokens.next() {
            None => return Ok(None),
            Some(brace) if brace == "{" => {}
            Some(other) => return Err(format!("begins with {other:?} instead of {{")),
        }
        let mut keys = Self::default();
        loop {
            let key = tokens.next().ok_or("has no closing }")?;
            if key == "}" {
                return Ok(Some(keys));
            }
            let value =
                tokens.next().filter(|value| value != "}").ok_or_else(|| format!("has no value for {key:?}"))?;
            keys.0.push((key, value));
        }
    }

    /// A key's value.
    pub fn get(&self, key: &str) -> Option<&BStr> {
        self.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.as_bytes())).map(|(_, value)| value.as_bstr())
    }

    /// What kind of entity it is.
    pub fn classname(&self) -> &BStr {
        self.get("classname").unwrap_or_default()
    }

    /// Whether it is of this class, in any case.
    pub fn is(&self, class: &str) -> bool {
        self.classname().eq_ignore_ascii_case(class.as_bytes())
    }

    /// A key's value as a real number.
    pub fn float(&self, key: &str, default: f32) -> f32 {
        self.get(key).map_or(default, number::float)
    }

    /// The same, for keys where 0 also means the default.
    pub fn nonzero(&self, key: &str, default: f32) -> f32 {
        Some(self.float(key, 0.0)).filter(|&value| value != 0.0).unwrap_or(default)
    }

    /// A key's value as a whole number.
    pub fn int(&self, key: &str, default: i32) -> i32 {
        self.get(key).map_or(default, number::int)
    }

    /// A key's value as three numbers.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        self.get(key).map(|value| number::floats(value).into())
    }

    /// Whether `spawnflags` has this bit.
    pub fn flag(&self, bit: i32) -> bool {
        self.int("spawnflags", 0) & bit != 0
    }

    /// Pitch, yaw and roll.
    pub fn angles(&self) -> Vec3 {
        self.vector("angles").unwrap_or(Vec3::Y * self.float("angle", 0.0))
    }

    /// Where the angles point, with yaw −1 for up and −2 for down.
    pub fn direction(&self) -> Vec3 {
        match self.angles().to_array() {
            [0.0, -1.0, 0.0] => Vec3::Z,
            [0.0, -2.0, 0.0] => Vec3::NEG_Z,
            angles => Basis::new(angles.into()).forward,
        }
    }

    /// The team that `spawnflags` keep it for: 1 is red, and 2 blue.
    pub(crate) fn team(&self) -> Option<Team> {
        Team::SIDES.into_iter().zip([1, 2]).find(|&(_, bit)| self.flag(bit)).map(|(team, _)| team)
    }

    pub(crate) fn belongs_in(&self, game_type: GameType) -> bool {
        let lists_it = |key| self.get(key).map(|modes| modes.contains_str(game_type.keyword()));
        self.int(if game_type.has_teams() { "notteam" } else { "notfree" }, 0) == 0
            && self.int("notq3a", 0) == 0
            && lists_it("gametype") != Some(false)
            && lists_it("!gametype") != Some(true)
    }
}

/// A name that entities use for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Name(usize);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Names(Vec<BString>);

impl Names {
    pub(crate) fn of(&mut self, text: Option<&BStr>) -> Option<Name> {
        let text = text.filter(|text| !text.is_empty())?;
        let known = self.0.iter().position(|known| known.eq_ignore_ascii_case(text));
        self.0.extend(known.is_none().then(|| text.into()));
        Some(Name(known.unwrap_or(self.0.len() - 1)))
    }

    pub(crate) fn text(&self, name: Name) -> &BString {
        &self.0[name.0]
    }
}

#[cfg(test)]
mod tests {
    use temblor_module::text::Tokens;

    use super::*;

    fn parse(text: &str) -> Result<Option<Keys>, String> {
        Keys::parse(&mut Tokens::new(text.as_bytes()).map(BString::from))
    }

    #[test]
    fn keys_ignore_case_and_junk_after_numbers() {
        let keys = parse(r#"{ "ClassName" "func_door" "ANGLE" "-2" "speed" "50x" "wait" "0" }"#).unwrap().unwrap();
        assert_eq!((keys.classname(), keys.direction()), ("func_door".into(), Vec3::NEG_Z));
        assert_eq!((keys.float("speed", 1.0), keys.nonzero("wait", 2.0)), (50.0, 2.0));
    }

    #[test]
    fn filters_leave_entities_out() {
        let filters = ["gametype \"ctf, ffa\"", "gametype tourney", "!gametype ffa", "notfree 1", "notteam 1"];
        let kept = |mode| filters.map(|filter| parse(&format!("{{ {filter} }}")).unwrap().unwrap().belongs_in(mode));
        assert_eq!(kept(GameType::FreeForAll), [true, false, false, false, true]);
        assert_eq!(kept(GameType::Tournament), [false, false, true, false, true]);
        assert_eq!(kept(GameType::CaptureTheFlag), [true, false, true, true, false]);
    }

    #[test]
    fn broken_text_says_what_is_wrong() {
        assert_eq!(parse("{ origin }").unwrap_err(), "has no value for \"origin\"");
        assert_eq!(parse("{ a b").unwrap_err(), "has no closing }");
        assert_eq!(parse("a").unwrap_err(), "begins with \"a\" instead of {");
    }
}
