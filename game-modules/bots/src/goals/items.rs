//! Which item to go for: its worth to the bot now, for the time that it takes to get there and for it to be back.

use temblor_abi::PlayerState;
use temblor_rules::wire::{Powerup, Stat};
use temblor_rules::{ItemId, ItemKind, Player, Random, Tables, WeaponId};

use crate::atlas::Spot;
use crate::fuzzy::Curve;
use crate::nav::{AreaId, Footing, Means, Place, RUN_SPEED};
use crate::{Atlas, Character, ItemSpot, Scene, weapons};

/// The worth of a point of health, by the health that there is.
const HEALTH_NEED: Curve = Curve(&[(20.0, 4.0), (50.0, 2.0), (100.0, 0.8), (200.0, 0.4)]);
const ARMOR_NEED: Curve = Curve(&[(0.0, 1.0), (100.0, 0.7), (200.0, 0.4)]);
/// The worth of more rounds, by how many packs of them there are.
const AMMO_NEED: Curve = Curve(&[(0.0, 50.0), (1.0, 22.0), (3.0, 5.0), (6.0, 0.0)]);
/// The worth of a new weapon, by how it compares with the best in hand.
const WEAPON_NEED: Curve = Curve(&[(0.3, 20.0), (1.0, 55.0), (2.0, 130.0)]);
/// The pull of a place that the bot has not been to, by the seconds since.
const CURIOSITY: Curve = Curve(&[(10.0, 0.0), (90.0, 7.0)]);
/// Seconds that are added to every trip, or the nearest shard would always win.
const OVERHEAD: f32 = 1.6;
/// Seconds that are added for an item in water, which is slow to get out of again.
const DIVE: f32 = 5.0;
/// The longest that a bot waits for an item, in seconds.
const LONGEST_WAIT: f32 = 2.0;
/// How far off a bot notices whether an item is there.
const SIGHT: f32 = 900.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Items {
    /// For each of the atlas's spots.
    notes: Vec<Note>,
    /// The spot that is looked at next.
    glance: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Note {
    /// When its item is thought to be back.
    back_at: i32,
    seen_there_at: Option<i32>,
    visited_at: Option<i32>,
    shunned_until: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Find {
    /// Which of the atlas's spots; a dropped item is none.
    pub spot: Option<usize>,
    pub place: Place,
    pub worth: f32,
    pub seconds: f32,
    /// Whether it is health or armour.
    pub heals: bool,
}

/// Who is choosing, and where.
pub(super) struct Shopper<'a> {
    pub area: AreaId,
    pub means: Means,
    pub character: &'a Character,
    /// The spot that it is on its way to.
    pub current: Option<usize>,
}

impl Items {
    /// Notes the items that are at hand, and a few of those in sight.
    pub(super) fn look_around(&mut self, scene: &Scene, atlas: &Atlas, current: Option<usize>) {
        let (me, now, count) = (scene.me, scene.now, atlas.spots.len());
        self.notes.resize(count, Note::default());
        self.glance = (self.glance + 1) % 10;
        for (number, (spot, note)) in atlas.spots.iter().zip(&mut self.notes).enumerate() {
            let distance = spot.place.point.distance(me.origin);
            if distance < 64.0 {
                note.visited_at = Some(now);
            }
            let Some(item) = spot.item.and_then(|item| scene.items.get(item)) else { continue };
            let is_watched = number % 10 == self.glance || current == Some(number);
            let is_news = item.is_there == (note.back_at > now) || item.is_there && distance < 200.0;
            if distance < 80.0 || is_watched && is_news && distance < SIGHT && scene.sees(item.origin, 0.3) {
                note.see(item, now);
            }
        }
    }

    pub(super) fn shun(&mut self, spot: usize, until: i32) {
        self.notes[spot].shunned_until = until;
    }

    /// Whether a spot is no longer worth being on the way to.
    pub(super) fn is_spent(&self, scene: &Scene, spot: &Spot, number: usize) -> bool {
        let (note, is_there) = (self.notes[number], spot.place.point.distance(scene.me.origin) < 30.0);
        let is_gone = note.back_at
            > scene.now + (1000.0 * LONGEST_WAIT) as i32 + (4.0 * spot.place.point.distance(scene.me.origin)) as i32;
        is_gone || is_there && note.back_at <= scene.now
    }

    /// The best of those that `suits` lets through, and how many spots can be reached at all.
    pub(super) fn choose(
        &self,
        scene: &Scene,
        atlas: &mut Atlas,
        shopper: &Shopper,
        random: &mut Random,
        mut suits: impl FnMut(&mut Atlas, &Find) -> bool,
    ) -> (Option<Find>, usize) {
        let (me, now, tables) = (scene.me, scene.now, scene.field.setup.tables);
        let worth = |item: &ItemSpot| worth(tables, me, item.item) * shopper.character.taste_for(item.item);
        let heals = |item: &ItemSpot| {
            tables
                .item(item.item)
                .is_some_and(|item| matches!(item.kind, ItemKind::Health | ItemKind::BonusHealth | ItemKind::Armor))
        };
        let trip = |atlas: &mut Atlas, place: Place| {
            let [plain, rockets] = [Means::Feet, shopper.means]
                .map(|means| move |atlas: &mut Atlas| atlas.routes.time(shopper.area, place.area, means));
            let time = plain(atlas).or_else(|| rockets(atlas))?;
            let is_sunk = atlas.routes.navigation()[place.area].footing == Footing::Water;
            Some(
                (time as f32 / 1000.0).max(place.point.distance(me.origin) / RUN_SPEED)
                    + if is_sunk { DIVE } else { 0.0 },
            )
        };
        let trips: Vec<Option<f32>> =
            (0..atlas.spots.len()).map(|number| trip(atlas, atlas.spots[number].place)).collect();
        let reachable = trips.iter().flatten().count();

        let mut finds: Vec<(f32, Find)> = Vec::new();
        for (number, ((spot, note), trip)) in atlas.spots.iter().zip(&self.notes).zip(trips).enumerate() {
            let Some(trip) = trip.filter(|_| note.shunned_until <= now && 2 * spot.onward >= reachable) else {
                continue;
            };
            let wait = (note.back_at.saturating_sub(now) as f32 / 1000.0 - trip).max(0.0);
            let item = spot.item.and_then(|item| scene.items.get(item)).filter(|_| wait <= LONGEST_WAIT);
            let curiosity = CURIOSITY.at(note.visited_at.map_or(f32::MAX, |time| (now - time) as f32 / 1000.0));
            let find = Find {
                spot: Some(number),
                place: spot.place,
                worth: item.map_or(0.0, worth),
                seconds: trip + wait,
                heals: item.is_some_and(heals),
            };
            let resolve = if shopper.current == Some(number) { 1.4 } else { 0.9 + 0.2 * random.unit() };
            // Curiosity hardly minds the distance, so that it takes a bot across the map.
            let score = find.worth / (find.seconds + OVERHEAD) + curiosity / (trip / 4.0 + 2.0 * OVERHEAD);
            finds.push((score * resolve, find));
        }
        for item in scene
            .litter
            .iter()
            .filter(|item| item.origin.distance(me.origin) < SIGHT / 2.0 && scene.sees(item.origin, -0.2))
        {
            let place = atlas
                .place_of_item(&scene.field, item.origin)
                .filter(|place| scene.field.is_plain_walk(me.origin, place.point));
            let find = place.map(|place| Find {
                spot: None,
                place,
                worth: worth(item),
                heals: heals(item),
                seconds: place.point.distance(me.origin) / RUN_SPEED,
            });
            finds.extend(find.map(|find| (find.worth / (find.seconds + OVERHEAD), find)));
        }
        finds.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        (
            finds.into_iter().filter(|&(score, _)| score > 0.0).map(|(_, find)| find).find(|find| suits(atlas, find)),
            reachable,
        )
    }
}

impl Note {
    fn see(&mut self, item: &ItemSpot, now: i32) {
        if item.is_there {
            (self.back_at, self.seen_there_at) = (0, Some(now));
        } else if self.back_at <= now {
            // Whoever saw it go can time it. Anyone else guesses that half of its time has passed.
            let saw_it_go = self.seen_there_at.take().is_some_and(|time| now - time < 1000);
            self.back_at = now + item.respawn_time.map_or(60_000, |time| if saw_it_go { time } else { time / 2 });
        }
    }
}

fn worth(tables: &Tables, me: &PlayerState, id: ItemId) -> f32 {
    let Some(item) = tables.item(id).filter(|item| item.is_wanted_by(me)) else { return 0.0 };
    let (most, quantity) = (me.stat(Stat::MaxHealth), item.quantity.max(1));
    let gain = |have: i32, limit: i32, need: &Curve| quantity.min(limit - have) as f32 * need.at(have as f32);
    let power = |weapon: WeaponId| weapons::power(tables, weapon);
    match item.kind {
        ItemKind::Weapon(weapon) if !me.can_fire(weapon) => {
            let best = WeaponId::all().filter(|&own| me.can_fire(own)).map(power).fold(1.0, f32::max);
            if power(weapon) > 0.0 { WEAPON_NEED.at(power(weapon) / best) } else { 0.0 }
        }
        ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) if me.owns(weapon) && me.rounds(weapon) >= 0 => {
            // A weapon that is picked up again tops its rounds up only to what it comes with.
            let is_topped_up = item.kind == ItemKind::Weapon(weapon) && me.rounds(weapon) >= quantity;
            if is_topped_up {
                0.0
            } else {
                AMMO_NEED.at(me.rounds(weapon) as f32 / quantity as f32) * (power(weapon) / 60.0).min(1.0)
            }
        }
        ItemKind::Ammo(_) => 2.0,
        ItemKind::Armor => gain(me.stat(Stat::Armor), 2 * most, &ARMOR_NEED),
        ItemKind::Health => gain(me.health(), most, &HEALTH_NEED),
        ItemKind::BonusHealth => gain(me.health(), 2 * most, &HEALTH_NEED),
        // Routes are for those who walk.
        ItemKind::Powerup(Powerup::Flight) => 0.0,
        ItemKind::Powerup(_) => 160.0,
        ItemKind::Rune(_) => 70.0,
        ItemKind::Holdable(_) => 35.0,
        ItemKind::Weapon(_) | ItemKind::Flag(_) | ItemKind::Objective => 0.0,
    }
}
