//! Rewrites a map's entities as those of the stock game. Equal class names mean different things in each game.

mod movers;
mod pickups;
mod scenery;
mod text;
mod triggers;

use std::collections::BTreeMap;

use glam::Vec3;
use temblor_abi::{Bounds, Contents};
use temblor_text::{BString, ByteSlice, number, text};

use crate::Neighbours;
use crate::bsp::{Game, Model};
pub(super) use text::{Entity, parse, text};

const NOT_IN_DEATHMATCH: i32 = 2048;
/// Clients are told an entity's model in one byte.
const MAX_MODELS: usize = 256;
/// The stock game holds 950, and needs room for shots, drops and the triggers of doors.
const MAX_ENTITIES: usize = 700;
/// So many entities of one name are looked at, for a door's portals or a train's next corner.
const MAX_NAMESAKES: usize = 64;
/// These have served the map's compiler or are read through others, so nobody misses them.
const UNMISSED: [&str; 7] = [
    "func_group",
    "func_areaportal",
    "info_null",
    "path_corner",
    "info_player_coop",
    "info_player_start",
    "info_player_start2",
];

#[derive(Default)]
pub(super) struct Rewritten {
    /// The world is the first.
    pub(super) entities: Vec<Entity>,
    /// The models that they name, the world's first.
    pub(super) parts: Vec<Part>,
    /// How many of each class were left out.
    pub(super) left_out: BTreeMap<BString, usize>,
    /// The box of each door that opens an area portal, with that portal's number.
    pub(super) doors_of_portals: Vec<(i32, Bounds)>,
}

/// A model of the new map.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The old model that it is made from.
    pub(super) source: Option<usize>,
    pub(super) bounds: Bounds,
    pub(super) solidity: Solidity,
}

#[derive(Clone, Copy)]
pub(super) enum Solidity {
    /// Drawn, and as solid as it was.
    Own,
    /// Only drawn.
    None,
    /// Not drawn. These games test a trigger by its bounds.
    Box(Contents),
    /// Drawn as light, and not solid.
    Glow,
}

struct Rewriter<'a> {
    game: Game,
    /// Those of deathmatch.
    old: Vec<&'a Entity>,
    /// Their places there, in order, by `classname` and by `targetname`.
    by_class: BTreeMap<&'a [u8], Vec<usize>>,
    by_name: BTreeMap<&'a [u8], Vec<usize>>,
    models: &'a [Model],
    neighbours: Neighbours<'a>,
    has_file: BTreeMap<BString, bool>,
    new: Vec<(Entity, Option<Part>)>,
    result: Rewritten,
}

pub(super) fn rewrite(game: Game, entities: &[Entity], models: &[Model], neighbours: Neighbours) -> Rewritten {
    let old: Vec<&Entity> = entities[1..].iter().filter(|entity| !entity.flag(NOT_IN_DEATHMATCH)).collect();
    let (by_class, by_name) = (index(&old, "classname"), index(&old, "targetname"));
    let mut rewriter = Rewriter {
        game,
        old,
        by_class,
        by_name,
        models,
        neighbours,
        has_file: BTreeMap::new(),
        new: Vec::new(),
        result: Rewritten::default(),
    };
    let mut world = Entity::of("worldspawn").with_keys(&entities[0], &["message", "gravity"]);
    if game == Game::Quake2 {
        world.set("movement", "quake2");
    }
    rewriter.new.push((world, Some(Part { source: Some(0), bounds: bounds_of(&models[0]), solidity: Solidity::Own })));

    // What matters most comes first, in case the level fills.
    let kinds = [Rewriter::place, Rewriter::pickup, Rewriter::mover, Rewriter::trigger, Rewriter::scenery];
    let mut left: Vec<usize> = (0..rewriter.old.len()).collect();
    for kind in kinds {
        left.retain(|&number| rewriter.new.len() >= MAX_ENTITIES || kind(&mut rewriter, number).is_none());
    }
    for class in left.into_iter().map(|number| rewriter.old[number].class()).collect::<Vec<_>>() {
        if !class.starts_with(b"light") && !UNMISSED.iter().any(|unmissed| class == *unmissed) {
            *rewriter.result.left_out.entry(class.into()).or_default() += 1;
        }
    }
    rewriter.finish()
}

fn index<'a>(entities: &[&'a Entity], key: &str) -> BTreeMap<&'a [u8], Vec<usize>> {
    let mut index = BTreeMap::<_, Vec<_>>::new();
    for (number, &entity) in entities.iter().enumerate() {
        if let Some(value) = entity.get(key) {
            index.entry(value.as_bytes()).or_default().push(number);
        }
    }
    index
}

fn bounds_of(model: &Model) -> Bounds {
    Bounds::new(model.mins.min(model.maxs), model.mins.max(model.maxs))
}

impl Rewriter<'_> {
    /// Spawn points and other points. The stock game lifts a new player by 9, and one who is teleported by 1.
    fn place(&mut self, number: usize) -> Option<()> {
        let (old, is_quake) = (self.old[number], self.game == Game::Quake);
        let (class, lift) = match old.class().to_str().ok()? {
            "info_player_start" if !self.of_class("info_player_deathmatch").is_empty() => return None,
            "info_player_deathmatch" | "info_player_start" => {
                ("info_player_deathmatch", if is_quake { -8.0 } else { 1.25 })
            }
            "info_intermission" | "info_player_intermission" => ("info_player_intermission", 0.0),
            "info_teleport_destination" => ("misc_teleporter_dest", 26.0),
            "misc_teleporter_dest" => ("misc_teleporter_dest", 9.25),
            "info_notnull" => ("info_notnull", 0.0),
            _ => return None,
        };
        let mut new =
            Entity::of(class).with_keys(old, &["angle", "angles", "targetname"]).at(old.origin() + Vec3::Z * lift);
        if let Some(angles) = old.get("mangle") {
            new.set("angles", angles);
        }
        if class == "misc_teleporter_dest" {
            new.set("exit_speed", if is_quake { 300.0 } else { 0.0 });
        }
        self.add(new, None)
    }

    fn add(&mut self, entity: Entity, part: Option<Part>) -> Option<()> {
        self.new.push((entity, part));
        Some(())
    }

    /// The model that an entity names, unless that is the world or none.
    fn part(&self, entity: &Entity, solidity: Solidity) -> Option<Part> {
        let source =
            usize::try_from(number::int(entity.get("model")?.strip_prefix(b"*")?)).ok().filter(|&number| number > 0)?;
        Some(Part { source: Some(source), bounds: bounds_of(self.models.get(source)?), solidity })
    }

    fn of_class(&self, class: &str) -> &[usize] {
        self.by_class.get(class.as_bytes()).map_or(&[], Vec::as_slice)
    }

    fn named(&self, name: &[u8]) -> impl Iterator<Item = &Entity> {
        self.by_name.get(name).into_iter().flatten().take(MAX_NAMESAKES).map(|&number| self.old[number])
    }

    fn has_file(&mut self, path: &BString) -> bool {
        *self.has_file.entry(path.clone()).or_insert_with(|| (self.neighbours)(path).is_some())
    }

    /// Gives `new` the targets of `old`. A delay or a message, which any entity may have here, takes one of its own.
    fn aim(&mut self, new: &mut Entity, old: &Entity) {
        const KEYS: [&str; 2] = ["target", "killtarget"];
        // A door shows its message when it will not open.
        let message = old.get("message").filter(|_| !old.class().starts_with(b"func_door"));
        let delay = old.number("delay", 0.0);
        if delay <= 0.0 && message.is_none() {
            return *new = std::mem::take(new).with_keys(old, &KEYS);
        }
        let name = text!("*between", self.new.len());
        new.set("target", &name);
        let between = if delay > 0.0 {
            Entity::of("target_delay").with("delay", delay).with("classic", 1.0)
        } else {
            Entity::of("target_relay")
        };
        self.add(between.with_keys(old, &KEYS).with("targetname", &name), None);
        if let Some(message) = message {
            self.add(
                Entity::of("target_print").with("targetname", &name).with("message", message).with("spawnflags", 4.0),
                None,
            );
        }
    }

    /// Numbers the models, first those that clients are sent.
    fn finish(mut self) -> Rewritten {
        let is_private = |entity: &Entity| matches!(entity.class().as_bytes(), b"trigger_multiple" | b"trigger_hurt");
        let (private, public): (Vec<_>, Vec<_>) = self.new.into_iter().partition(|(entity, _)| is_private(entity));
        for (mut entity, part) in public.into_iter().chain(private) {
            if part.is_some() && self.result.parts.len() >= MAX_MODELS && !is_private(&entity) {
                *self.result.left_out.entry(entity.class().into()).or_default() += 1;
                continue;
            }
            if let Some(part) = part {
                entity.set("model", text!("*", self.result.parts.len()));
                self.result.parts.push(part);
            }
            self.result.entities.push(entity);
        }
        self.result
    }
}
