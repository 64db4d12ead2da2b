//! Which level comes next.

use temblor_module::text::command::Args;
use temblor_module::text::{BString, ByteSlice, number, text};

use crate::messages::harmless;
use crate::{Game, Mod};

/// The place that was last asked for, and the map on which that was. It tells apart the turns of a map that the rotation
/// names twice, and shows when a map has failed to load.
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
        let (current, last) = (self.host.cvar("mapname"), self.host.cvar(PLACE));
        let last_place = usize::try_from(number::int(&last)).ok();
        let has_stayed = last.split_once_str(" ").is_some_and(|(_, from)| from.eq_ignore_ascii_case(&current));
        let asked_for = last_place.and_then(|place| maps.get(place)).filter(|_| has_stayed);
        for place in turns_after(&maps, asked_for.copied().unwrap_or(current.as_slice()), last_place) {
            match self.map_command(maps[place]) {
                Ok(command) => {
                    self.host.set_cvar(PLACE, text!(place, " ", current));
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
        if !self.host.file_exists(text!("maps/", name, ".bsp")) {
            return Err(text!("There is no map called ", harmless(name), "."));
        }
        Ok(Args::from_iter([b"map".as_slice(), name]).to_line())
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
