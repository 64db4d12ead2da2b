//! Which level comes next.

use temblor_module::text::{BString, ByteSlice, number, text};

use crate::messages::harmless;
use crate::{Game, Mod};

/// Tells apart the turns of a map that the rotation names twice.
const PLACE: &str = "g_mapRotationPlace";

impl<M: Mod> Game<M> {
    /// Starts this level again, with the same clients.
    pub fn restart_level(&self) {
        self.host.queue_command("map_restart 0");
    }

    /// Goes on to the next map of `g_mapRotation`, or else runs `nextmap`.
    pub fn load_next_map(&self) {
        // A cvar's copy holds 255 bytes, and a rotation may be longer.
        let rotation = self.host.cvar("g_mapRotation");
        let maps: Vec<&[u8]> = rotation.fields_with(|letter| letter.is_whitespace() || letter == ',').collect();
        let last_place = usize::try_from(number::int(self.host.cvar(PLACE))).ok();
        for place in turns_after(&maps, &self.host.cvar("mapname"), last_place) {
            match self.map_command(maps[place]) {
                Ok(command) => {
                    self.host.set_cvar(PLACE, place.to_string());
                    self.host.describe_cvar(PLACE, "How far into g_mapRotation the server has got.");
                    return self.host.queue_command(command);
                }
                Err(fault) => self.host.print(text!("^3g_mapRotation: ", fault, "\n")),
            }
        }
        self.host.queue_command("vstr nextmap");
    }

    /// The console line that loads a map, if there is a map of that name.
    pub(super) fn map_command(&self, name: &[u8]) -> Result<BString, BString> {
        let is_plain = name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-+.[]()!".contains(byte));
        if !is_plain || name.len() > 48 || !self.host.file_exists(text!("maps/", name, ".bsp")) {
            return Err(text!("There is no map called ", harmless(name), "."));
        }
        Ok(text!("map ", name))
    }
}

/// Every place in the rotation, from the one after the current map's. A map from outside it leads to its start.
fn turns_after(maps: &[&[u8]], current: &[u8], last_place: Option<usize>) -> impl Iterator<Item = usize> + use<> {
    let count = maps.len();
    let mut places = last_place.into_iter().chain(0..count);
    let here = places.find(|&place| maps.get(place).is_some_and(|map| map.eq_ignore_ascii_case(current)));
    let first = here.map_or(0, |place| place + 1);
    (first..first + count).map(move |place| place % count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_may_have_two_turns() {
        let maps = ["a", "b", "a", "c"].map(str::as_bytes);
        let next = |current: &str, place| turns_after(&maps, current.as_bytes(), place).next();
        assert_eq!(
            [next("A", None), next("a", Some(2)), next("c", Some(0)), next("x", Some(1))],
            [1, 3, 0, 0].map(Some)
        );
        assert_eq!(turns_after(&[], b"a", None).next(), None);
    }
}
