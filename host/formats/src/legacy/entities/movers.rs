//! Doors, lifts, buttons, trains and walls.

use std::collections::BTreeSet;

use glam::Vec3;
use temblor_text::{BString, ByteSlice, text};

use super::{Entity, MAX_ENTITIES, Part, Rewriter, Solidity};
use crate::bsp::Game;

/// How near a player must come for a door to open.
const APPROACH: f32 = 60.0;
const MAX_CORNERS: usize = 128;
const DOORS: [&str; 2] = ["func_door", "func_door_rotating"];

impl Rewriter<'_> {
    pub(super) fn mover(&mut self, number: usize) -> Option<()> {
        let (old, is_quake) = (self.old[number], self.game == Game::Quake);
        let mut part = self.part(old, Solidity::Own)?;
        // The stock game measures a model with a margin, which Quake does not.
        let lip = |default: f32| old.number("lip", default) + if is_quake { 2.0 } else { 0.0 };
        let timed = |class, speed: f32, wait: f32| {
            let new =
                Entity::of(class).with_keys(old, &["angle", "angles", "health", "targetname"]).with("classic", 1.0);
            new.with("speed", old.number("speed", speed))
                .with("wait", old.number("wait", wait))
                .with("dmg", old.number("dmg", 2.0))
        };
        let mut new = match old.class().to_str().ok()? {
            "func_door" if is_quake => {
                self.door(number, timed("func_door", 100.0, 3.0).with_flags(old.flags(1))).with("lip", lip(8.0))
            }
            "func_door" => {
                let new = timed("func_door", 100.0, 3.0).with("speed", 2.0 * old.number("speed", 100.0));
                self.door(number, new.with_flags(old.flags(1 | 4))).with("lip", lip(8.0))
            }
            "func_door_rotating" => {
                let new = timed("func_door_rotating", 100.0, 3.0).with("distance", old.number("distance", 90.0));
                self.door(number, new.with_flags(old.flags(1 | 2 | 4 | 64 | 128)))
            }
            "func_door_secret" => {
                let flags = if is_quake { old.flags(1 | 2 | 4 | 16) } else { old.flags(2 | 4) | old.flags(1) << 4 };
                timed("func_door_secret", 50.0, 5.0).with_keys(old, &["t_width", "t_length"]).with_flags(flags)
            }
            "func_water" if old.get("targetname").is_some() => {
                timed("func_door", 25.0, -1.0).with_flags(old.flags(1)).with("lip", lip(0.0)).with("toggle", 1.0)
            }
            // One that waits to be called would be of no use in a deathmatch.
            "func_plat" => {
                let height = part.bounds.max.z - part.bounds.min.z + 2.0 - if is_quake { 10.0 } else { lip(8.0) };
                let speed = old.number("speed", if is_quake { 150.0 } else { 200.0 });
                Entity::of("func_plat")
                    .with("classic", 1.0)
                    .with("height", old.number("height", height))
                    .with("speed", speed)
            }
            "func_button" => timed("func_button", 40.0, if is_quake { 1.0 } else { 3.0 }).with("lip", lip(4.0)),
            "func_train" => self.train(old, part)?,
            "func_rotating" if old.flag(1) => {
                let speed = old.number("speed", 100.0) * if old.flag(2) { -1.0 } else { 1.0 };
                Entity::of("func_rotating").with("speed", speed).with_flags(old.flags(4 | 8))
            }
            "func_wall" if !is_quake && old.flags(1 | 4) == 1 => return None,
            "func_wall" | "func_bossgate" | "func_object" | "func_rotating" | "func_water" | "func_conveyor"
            | "func_detail_wall" => Entity::of("func_static").with_keys(old, &["targetname"]),
            "func_illusionary" => {
                part.solidity = Solidity::None;
                Entity::of("func_static").with_keys(old, &["targetname"])
            }
            _ => return None,
        };
        if new.class() != "func_train" {
            self.aim(&mut new, old);
        }
        self.add(new.with_keys(old, &["origin"]), Some(part))
    }

    fn door(&mut self, number: usize, new: Entity) -> Entity {
        let (old, group) = (self.old[number], self.group_of(number));
        let opened =
            group.iter().filter_map(|&door| self.old[door].get("target")).flat_map(|target| self.named(target));
        let portals: Vec<_> = opened
            .filter(|portal| portal.class() == "func_areaportal")
            .map(|portal| portal.number("style", 0.0) as i32)
            .collect();
        let bounds = self.part(old, Solidity::Own).map(|part| part.bounds.moved(old.origin()));
        self.result.doors_of_portals.extend(portals.into_iter().zip(bounds.into_iter().cycle()));

        let health = group.iter().map(|&door| self.old[door].number("health", 0.0)).fold(0.0, f32::max);
        let new = new.with("health", health).with("approach", APPROACH).with("toggle", f32::from(old.flag(32)));
        match group.first() {
            Some(first) if group.len() > 1 => new.with("team", text!("*doors", *first)),
            _ => new,
        }
    }

    /// The doors that move with one: in Quake those that touch, unless they refuse; in Quake II those of one team.
    fn group_of(&self, door: usize) -> BTreeSet<usize> {
        const MOST: usize = 64;
        const ALONE: i32 = 4;
        let joins = |one: &Entity, other: &Entity| match self.game {
            Game::Quake => {
                let bounds = |door: &Entity| {
                    self.part(door, Solidity::Own).filter(|_| !door.flag(ALONE)).map(|part| part.bounds)
                };
                bounds(one).zip(bounds(other)).is_some_and(|(one, other)| one.touches(other))
            }
            _ => one.get("team").is_some() && one.get("team") == other.get("team"),
        };
        let doors: Vec<_> = DOORS.iter().flat_map(|class| self.of_class(class)).copied().take(MAX_ENTITIES).collect();
        let (mut group, mut pending) = (BTreeSet::from([door]), vec![door]);
        while let Some(member) = pending.pop().filter(|_| group.len() < MOST) {
            pending.extend(
                doors.iter().copied().filter(|&other| joins(self.old[member], self.old[other]) && group.insert(other)),
            );
        }
        group
    }

    /// Its low corner follows the path here and its origin in the stock game, so each gets a path of its own.
    fn train(&mut self, old: &Entity, part: Part) -> Option<Entity> {
        let (own, low) =
            (self.new.len(), part.bounds.min - if self.game == Game::Quake { Vec3::ZERO } else { Vec3::ONE });
        let renamed = |name: &[u8]| text!("*path", own, name);
        let (first, mut seen) = (old.get("target")?, BTreeSet::<BString>::new());
        let mut next = Some(BString::from(first));
        while let Some(name) = next.take().filter(|name| seen.len() < MAX_CORNERS && seen.insert(name.clone())) {
            let Some(corner) = self.named(&name).next() else { break };
            let mut new = Entity::of("path_corner")
                .with_keys(corner, &["wait"])
                .with("targetname", renamed(&name))
                .at(corner.origin() - low);
            new.set("stop", f32::from(corner.number("wait", 0.0) < 0.0));
            next = corner.get("target").map(BString::from).inspect(|next| new.set("target", renamed(next)));
            self.add(new, None);
        }
        let waits = old.get("targetname").is_some() && !(self.game == Game::Quake2 && old.flag(1));
        let new = Entity::of("func_train").with_keys(old, &["targetname"]).with("target", renamed(first));
        Some(new.with("speed", old.number("speed", 100.0)).with("on_call", f32::from(waits)))
    }
}
