//! What makes one bot unlike another of the same skill.
//!
//! It comes from a character's files in `botfiles/`, where there are any. Their weights were tuned for another mind and
//! span four orders of magnitude, so only how a character rates a thing against others of its kind is taken from them.

mod reader;

use std::collections::BTreeMap;

use temblor_rules::{ItemId, ItemKind, Random, Tables, WeaponId};

pub use reader::ScriptError;
use reader::{Read, Reader};

/// The file that fills in what a character leaves out.
const DEFAULTS: &str = "bots/default_c.c";
/// The most that a taste multiplies or divides a weight by.
const STRONGEST_TASTE: f32 = 1.35;
/// Of braces and switches, each of which takes some stack.
const DEEPEST_WEIGHT: usize = 32;

/// The numbers that the files give to the traits that are used.
mod index {
    pub(super) const WEAPON_WEIGHTS: i32 = 3;
    pub(super) const AIM_ACCURACY: i32 = 7;
    pub(super) const JUMPER: i32 = 37;
    pub(super) const WEAPON_JUMPING: i32 = 38;
    pub(super) const ITEM_WEIGHTS: i32 = 40;
    pub(super) const AGGRESSION: i32 = 41;
    pub(super) const SELF_PRESERVATION: i32 = 42;
    pub(super) const ALERTNESS: i32 = 46;
}

/// A bot's temper and tastes.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    /// From 0 to 1: how poorly equipped it will still go after an enemy.
    pub aggression: f32,
    /// From 0 to 1: how soon it retreats.
    pub caution: f32,
    /// From 0 to 1: how often it jumps in a fight.
    pub jumpiness: f32,
    /// From 0 to 1: how readily it takes a way that needs a rocket jump.
    pub rocket_jumping: f32,
    /// Multiplies its skill's error of aim.
    pub clumsiness: f32,
    /// Multiplies its skill's reaction time.
    pub slowness: f32,
    /// Multiplies an item's worth, by the item's number.
    pub item_tastes: BTreeMap<i32, f32>,
    /// Multiplies a weapon's merit.
    pub weapon_tastes: BTreeMap<WeaponId, f32>,
}

#[derive(Clone, Debug)]
enum Trait {
    Amount(f32),
    File(String),
}

impl Default for Character {
    fn default() -> Self {
        let (item_tastes, weapon_tastes) = Default::default();
        Self {
            aggression: 0.6,
            caution: 0.5,
            jumpiness: 0.5,
            rocket_jumping: 0.5,
            clumsiness: 1.0,
            slowness: 1.0,
            item_tastes,
            weapon_tastes,
        }
    }
}

impl Character {
    /// A character for a bot that has no files. The same name always gives the same one.
    pub fn invent(name: &[u8]) -> Self {
        let random = &mut Random::new(crc32fast::hash(&name.to_ascii_lowercase()).into());
        let [aggression, caution, jumpiness, rocket_jumping] = [(); 4].map(|()| 0.2 + 0.7 * random.unit());
        let weapon_tastes = WeaponId::all().map(|weapon| (weapon, 1.0 + 0.2 * random.signed())).collect();
        Self { aggression, caution, jumpiness, rocket_jumping, weapon_tastes, ..Self::default() }
    }

    /// Reads the character in `file` as it is at a skill from 1 to 5. `read` gives a file under `botfiles/`.
    pub fn load(file: &str, skill: i32, tables: &Tables, read: Read) -> Result<Self, ScriptError> {
        let mut traits = read_traits(file, skill, read)?;
        for (index, fallback) in
            read(DEFAULTS).map(|_| read_traits(DEFAULTS, skill, read)).transpose()?.unwrap_or_default()
        {
            traits.entry(index).or_insert(fallback);
        }
        let amount =
            |index| if let Some(Trait::Amount(amount)) = traits.get(&index) { amount.clamp(0.0, 1.0) } else { 0.5 };
        let weights = |index, stock| match traits.get(&index) {
            Some(Trait::File(file)) => read_weights(file, stock, read),
            _ => Ok(BTreeMap::new()),
        };
        // Items are rated as by a bot that has nothing, and weapons as by one that has plenty.
        let (items, weapons) = (weights(index::ITEM_WEIGHTS, 0.0)?, weights(index::WEAPON_WEIGHTS, 100.0)?);
        let rated = |weights: &BTreeMap<String, f32>, name: &str| weights.get(&name.to_lowercase()).copied();

        let mut item_tastes = BTreeMap::new();
        let classes: [fn(ItemKind) -> bool; 2] = [
            |kind| matches!(kind, ItemKind::Weapon(_)),
            |kind| matches!(kind, ItemKind::Powerup(_) | ItemKind::Holdable(_) | ItemKind::Rune(_)),
        ];
        for belongs in classes {
            let class = tables.numbered_items().filter(|(_, item)| belongs(item.kind));
            item_tastes.extend(tastes(class.filter_map(|(id, item)| Some((id.0, rated(&items, item.classname)?)))));
        }
        let arms = tables.items.iter().filter_map(|item| match item.kind {
            ItemKind::Weapon(weapon) => Some((weapon, rated(&weapons, item.name)?)),
            _ => None,
        });
        Ok(Self {
            aggression: amount(index::AGGRESSION),
            caution: amount(index::SELF_PRESERVATION),
            jumpiness: amount(index::JUMPER),
            rocket_jumping: amount(index::WEAPON_JUMPING),
            clumsiness: 1.15 - 0.3 * amount(index::AIM_ACCURACY),
            slowness: 1.15 - 0.3 * amount(index::ALERTNESS),
            item_tastes,
            weapon_tastes: tastes(arms).collect(),
        })
    }

    pub(crate) fn taste_for(&self, item: ItemId) -> f32 {
        self.item_tastes.get(&item.0).copied().unwrap_or(1.0)
    }

    pub(crate) fn taste_for_weapon(&self, weapon: WeaponId) -> f32 {
        self.weapon_tastes.get(&weapon).copied().unwrap_or(1.0)
    }
}

/// Weights as factors around 1.
fn tastes<K>(weights: impl Iterator<Item = (K, f32)>) -> impl Iterator<Item = (K, f32)> {
    let weights: Vec<(K, f32)> = weights.collect();
    let mean =
        (weights.iter().map(|(_, weight)| weight).sum::<f32>() / weights.len() as f32).clamp(f32::EPSILON, f32::MAX);
    weights
        .into_iter()
        .map(move |(key, weight)| (key, (weight / mean).sqrt().clamp(1.0 / STRONGEST_TASTE, STRONGEST_TASTE)))
}

/// A skill that the file has no block for mixes the amounts of its two neighbours.
fn read_traits(file: &str, skill: i32, read: Read) -> Result<BTreeMap<i32, Trait>, ScriptError> {
    let (mut script, mut blocks) = (Reader::open(file, read)?, BTreeMap::<i32, BTreeMap<i32, Trait>>::new());
    while !script.is_finished() || blocks.is_empty() {
        script.expect("skill")?;
        let block = blocks.entry(script.number()?.clamp(0.0, 100.0) as i32).or_default();
        script.expect("{")?;
        while !script.take("}") {
            let index = script.number()? as i32;
            block.insert(
                index,
                script.string().map_or_else(|| script.number().map(Trait::Amount), |file| Ok(Trait::File(file)))?,
            );
        }
    }
    let (lower, upper) = (blocks.range(..=skill).next_back(), blocks.range(skill..).next());
    let Some(((&low, from), (&high, to))) = lower.or(upper).zip(upper.or(lower)) else { return Ok(BTreeMap::new()) };
    let share = (skill - low) as f32 / (high - low).max(1) as f32;
    let mix = |(index, value): (&i32, &Trait)| match (value, to.get(index)) {
        (Trait::Amount(from), Some(Trait::Amount(to))) => (*index, Trait::Amount(from + (to - from) * share)),
        _ => (*index, value.clone()),
    };
    Ok(from.iter().map(mix).collect())
}

/// Each named weight, for a bot that has `stock` of everything.
fn read_weights(file: &str, stock: f32, read: Read) -> Result<BTreeMap<String, f32>, ScriptError> {
    let (mut script, mut weights) = (Reader::open(file, read)?, BTreeMap::new());
    while !script.is_finished() {
        script.expect("weight")?;
        let name = script.string().ok_or_else(|| script.lacks("a name"))?;
        weights.insert(name.to_lowercase(), weigh(&mut script, stock, 0)?.abs());
    }
    Ok(weights)
}

/// A `return`, or a `switch` whose cases are rising thresholds.
fn weigh(script: &mut Reader, stock: f32, depth: usize) -> Result<f32, ScriptError> {
    if depth > DEEPEST_WEIGHT {
        return Err(script.fault("a weight is nested too deeply"));
    } else if script.take("{") {
        let weight = weigh(script, stock, depth + 1)?;
        return script.expect("}").map(|()| weight);
    } else if !script.take("switch") {
        script.expect("return")?;
        let is_balanced = script.take("balance") && script.take("(");
        let weight = script.number()?;
        while is_balanced && !script.take(")") {
            script.expect(",").and_then(|()| script.number())?;
        }
        return script.expect(";").map(|()| weight);
    }
    script.expect("(").and_then(|()| script.number())?;
    script.expect(")").and_then(|()| script.expect("{"))?;
    let (mut below, mut result, mut default) = (None, None, 0.0);
    while !script.take("}") {
        let threshold =
            if script.take("default") { None } else { Some(script.expect("case").and_then(|()| script.number())?) };
        let weight = script.expect(":").and_then(|()| weigh(script, stock, depth + 1))?;
        match threshold {
            Some(high) if stock < high => {
                let mixed = below.map(|(low, from): (f32, f32)| from + (weight - from) * (stock - low) / (high - low));
                result.get_or_insert(mixed.unwrap_or(weight));
            }
            Some(low) => below = Some((low, weight)),
            None => default = weight,
        }
    }
    Ok(result.unwrap_or(default))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_weight_may_be_nested_only_so_deep() {
        let weigh = |depth: usize| {
            let file = format!("weight \"a\"\n{} return 7; {}", "{".repeat(depth), "}".repeat(depth));
            super::read_weights("w.c", 0.0, &|_| Some(file.clone().into())).map_err(|error| error.to_string())
        };
        assert_eq!(weigh(32).unwrap()["a"], 7.0);
        assert_eq!(weigh(100_000).unwrap_err(), "botfiles/w.c, line 2: a weight is nested too deeply");
    }
}
