//! Where the map's teleporters lead. Servers do not say, so prediction reads it from the map itself.

use std::collections::BTreeMap;

use glam::Vec3;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{PlayerState, UserCmd};
use temblor_module::text::{BString, Info, number};
use temblor_rules::Player;
use temblor_rules::wire::{EntityFlags, MoveFlags};

/// A player leaves a teleporter at this speed, and cannot steer for this many milliseconds.
const EXIT_SPEED: f32 = 400.0;
const EXIT_TIME: i32 = 160;

/// The exit of each teleporter that has only one, by the trigger's inline model.
#[derive(Default)]
pub(crate) struct Teleporters(BTreeMap<i32, Exit>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Exit {
    origin: Vec3,
    angles: Vec3,
    speed: f32,
}

impl Teleporters {
    /// From the tokens of the map's entities.
    pub(crate) fn parse(tokens: impl Iterator<Item = BString>) -> Self {
        let tokens: Vec<BString> = tokens.collect();
        let entity = |block: &[BString]| {
            let mut keys = Info::default();
            // A value that an info string cannot carry is prose, and no name or number.
            block.get(1..).unwrap_or_default().as_chunks().0.iter().for_each(|[key, value]| drop(keys.set(key, value)));
            keys
        };
        let entities: Vec<Info> = tokens.split(|token| token == "}").map(entity).collect();
        let exit_of = |trigger: &Info| {
            let target = Some(trigger.get("target")).filter(|target| !target.is_empty())?;
            let mut exits = entities.iter().filter(|exit| exit.get("targetname").eq_ignore_ascii_case(target));
            let (exit, None) = (exits.next()?, exits.next()) else { return None };
            Some((number::int(trigger.get("model").strip_prefix(b"*")?), Exit::parse(exit)))
        };
        Self(
            entities
                .iter()
                .filter(|entity| entity.get("classname") == "trigger_teleport")
                .filter_map(exit_of)
                .collect(),
        )
    }

    pub(crate) fn exit(&self, model_index: i32) -> Option<Exit> {
        self.0.get(&model_index).copied()
    }
}

impl Exit {
    fn parse(keys: &Info) -> Self {
        let angles = match keys.get("angles") {
            none if none.is_empty() => Vec3::Y * number::float(keys.get("angle")),
            all => number::floats(all).into(),
        };
        let speed = Some(keys.get("exit_speed")).filter(|speed| !speed.is_empty()).map_or(EXIT_SPEED, number::float);
        Self { origin: number::floats(keys.get("origin")).into(), angles, speed }
    }

    /// Puts a player here, as the server will after `command`.
    pub(crate) fn receive(self, player: &mut PlayerState, command: &UserCmd) {
        (player.origin, player.velocity) = (self.origin + Vec3::Z, Basis::new(self.angles).forward * self.speed);
        player.pm_time = EXIT_TIME;
        player.set_move_flags(MoveFlags::TIME_KNOCKBACK, true);
        player.flags ^= EntityFlags::TELEPORTED.bits();
        player.face(self.angles, command);
    }
}

#[cfg(test)]
mod tests {
    use temblor_module::text::Tokens;

    use super::*;

    #[test]
    fn only_a_teleporter_with_one_exit_is_foreseen() {
        let map =
            br#"{ classname trigger_teleport model *1 target Up } { classname trigger_teleport model *2 target any }
            { classname trigger_teleport model *3 } { message "a;b" targetname up origin "1 2 3" angle 90 }
            { targetname any } { targetname any }"#;
        let teleporters = Teleporters::parse(Tokens::new(map).map(Into::into));
        let exit = Exit { origin: Vec3::new(1.0, 2.0, 3.0), angles: Vec3::Y * 90.0, speed: EXIT_SPEED };
        assert_eq!([1, 2, 3].map(|model| teleporters.exit(model)), [Some(exit), None, None]);
    }
}
