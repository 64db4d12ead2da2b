//! The mind: what to be doing.

mod flags;
mod items;

use glam::Vec3;
use temblor_abi::PlayerState;
use temblor_rules::wire::{Powerup, Stat};
use temblor_rules::{Player, Random};

use crate::fuzzy::Curve;
use crate::nav::{AreaId, Means, Place};
use crate::pilot::{Duel, Errand};
use crate::senses::Enemy;
use crate::{Atlas, Character, ItemSpot, Scene, Skill, weapons};
use items::{Find, Items, Shopper};

/// Milliseconds for which a choice stands.
const RESOLVE: i32 = 600;
/// How fit for a fight a bot feels, by the damage that it can take and by the power of its best weapon.
const BY_STAMINA: Curve = Curve(&[(25.0, 0.1), (70.0, 0.7), (150.0, 1.1)]);
const BY_WEAPON: Curve = Curve(&[(15.0, 0.35), (35.0, 0.6), (60.0, 1.0)]);
/// A defender stays within this many milliseconds of the flag.
const BEAT: u32 = 3500;
/// Milliseconds with nowhere to go after which a bot would rather start again.
const HOPELESS: i32 = 14_000;

/// Why a bot is going somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    Fetch,
    Chase,
    Retreat,
    Attack,
    Capture,
    Defend,
    Escort,
    Return,
    /// Look for the thief of the flag.
    Search,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub aim: Aim,
    pub place: Place,
    spot: Option<usize>,
    /// When it has taken too long.
    deadline: i32,
}

/// What a decision rests on.
pub(crate) struct Outlook<'a> {
    pub area: Option<AreaId>,
    pub enemy: Option<Enemy>,
    pub dodge: Option<glam::Vec2>,
    pub character: &'a Character,
    pub skill: Skill,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Goals {
    pub current: Option<Goal>,
    items: Items,
    means: Option<Means>,
    decide_at: i32,
    wants_duel: bool,
    /// When the bot last had somewhere to go.
    hope_at: Option<i32>,
    /// Where it last was that is far from where it had been, and when.
    moved: (Vec3, i32),
}

impl Goals {
    /// Forgets all but the items.
    pub(crate) fn die(&mut self) {
        *self = Self { items: std::mem::take(&mut self.items), ..Self::default() };
    }

    pub(crate) fn means(&self) -> Means {
        self.means.unwrap_or(Means::Feet)
    }

    /// Whether the bot is in a pit or a cage that only dying gets it out of.
    pub(crate) fn is_hopeless(&self, now: i32) -> bool {
        self.hope_at.is_some_and(|time| now > time.min(self.moved.1) + HOPELESS)
    }

    pub(crate) fn errand(
        &mut self,
        scene: &Scene,
        atlas: Option<&mut Atlas>,
        outlook: &Outlook,
        random: &mut Random,
    ) -> Errand {
        let (me, now) = (scene.me, scene.now);
        let is_on_guard = self.current.is_some_and(|goal| goal.aim == Aim::Defend);
        if me.origin.distance(self.moved.0) > 100.0 || is_on_guard || self.hope_at.is_none() {
            self.moved = (me.origin, now);
        }
        let in_sight = outlook.enemy.filter(|enemy| enemy.watched_for.is_some());
        if let Some(atlas) = atlas {
            self.hope_at.get_or_insert(now);
            self.items.look_around(scene, atlas, self.current.and_then(|goal| goal.spot));
            let is_done = self.is_done(scene, atlas);
            if let Some(area) = outlook.area.filter(|_| now >= self.decide_at || is_done) {
                self.decide_at = now + RESOLVE / 2 + (random.unit() * RESOLVE as f32) as i32;
                self.decide(scene, atlas, area, outlook, random);
            }
        }

        let range = weapons::preferred_range(scene.field.setup.tables, me.held());
        let is_close = |enemy: &Enemy| {
            let offset = enemy.origin - me.origin;
            offset.length() < 1.4 * range + 200.0 && offset.z.abs() < range + 48.0
        };
        let rival = in_sight.filter(|enemy| self.current.is_none() || self.wants_duel && is_close(enemy));
        let threatened = outlook.dodge.and(outlook.enemy).filter(|_| me.carried_flag().is_none());
        match (rival.or(threatened), self.current) {
            (Some(enemy), _) => {
                let (agility, jumpiness) =
                    (outlook.skill.agility, outlook.character.jumpiness * outlook.skill.agility * 0.7);
                Errand::Duel(Duel { enemy: enemy.origin, range, dodge: outlook.dodge, jumpiness, agility })
            }
            (None, Some(goal))
                if goal.aim != Aim::Defend || goal.spot.is_some() || goal.place.point.distance(me.origin) > 300.0 =>
            {
                let is_under_fire = outlook.enemy.is_some_and(|enemy| now - enemy.noticed_at < 500 && enemy.is_firing);
                Errand::Reach {
                    goal: goal.place,
                    means: self.means(),
                    evades: is_under_fire && outlook.skill.agility > 0.5,
                }
            }
            _ => Errand::Wander,
        }
    }

    /// Whether the goal has been reached or given up.
    fn is_done(&mut self, scene: &Scene, atlas: &Atlas) -> bool {
        let Some(Goal { spot: Some(spot), deadline, .. }) = self.current else { return false };
        let is_spent = self.items.is_spent(scene, &atlas.spots[spot], spot);
        if is_spent || scene.now > deadline {
            // An item that is still there under the bot's feet is out of reach after all.
            let item = atlas.spots[spot].item.and_then(|item| scene.items.get(item));
            let is_wanted = |item: &ItemSpot| {
                scene.field.setup.tables.item(item.item).is_some_and(|row| row.is_wanted_by(scene.me))
            };
            let has_failed = !is_spent || item.is_some_and(|item| item.is_there && is_wanted(item));
            self.items.shun(spot, scene.now + if has_failed { 30_000 } else { 2500 });
            self.current = None;
        }
        self.current.is_none()
    }

    fn decide(&mut self, scene: &Scene, atlas: &mut Atlas, area: AreaId, outlook: &Outlook, random: &mut Random) {
        let (me, now, character) = (scene.me, scene.now, outlook.character);
        let can_blast = character.rocket_jumping * outlook.skill.agility > 0.3
            && weapons::for_rocket_jump(scene.field.setup.tables, me).is_some();
        let means = *self.means.insert(if can_blast { Means::Rockets } else { Means::Feet });
        let duty = flags::duty(scene, atlas).filter(|(_, place)| atlas.routes.time(area, place.area, means).is_some());
        let fitness = fitness(scene, me);
        let is_fit = fitness > 0.45 + 0.3 * (character.caution - character.aggression);
        let is_urgent = duty.is_some_and(|(aim, place)| match aim {
            Aim::Capture => true,
            Aim::Attack | Aim::Return => place.point.distance(me.origin) < 600.0,
            _ => false,
        });

        let shopper = Shopper { area, means, character, current: self.current.and_then(|goal| goal.spot) };
        let (find, reachable) = self.items.choose(scene, atlas, &shopper, random, |atlas, find| match duty {
            Some((Aim::Defend, home)) => {
                atlas.routes.time(find.place.area, home.area, Means::Feet).is_some_and(|time| time < BEAT)
            }
            // A carrier stops only for what keeps it alive, and an attacker takes the time to be ready.
            Some((Aim::Capture, place)) => {
                find.heals
                    && place.point.distance(me.origin) > 600.0
                    && is_worth_a_detour(atlas, area, find, place, 40.0)
            }
            Some((aim, place)) => {
                let haste = if aim == Aim::Attack && fitness < 1.0 { 10.0 } else { 22.0 };
                !is_urgent && is_worth_a_detour(atlas, area, find, place, haste)
            }
            // Running past the enemy is no retreat.
            None => {
                is_fit
                    || outlook.enemy.is_none_or(|enemy| {
                        enemy.origin.distance(find.place.point) > 0.8 * me.origin.distance(find.place.point)
                    })
            }
        });
        if reachable > 2 || reachable * 2 > atlas.spots.len() {
            self.hope_at = Some(now);
        }

        let is_tempted = find.is_some_and(|find| find.worth > 45.0 * (0.5 + find.seconds));
        let is_free = duty.is_none_or(|(aim, place)| match aim {
            Aim::Defend => me.carried_flag().is_none() && place.point.distance(me.origin) < 900.0,
            _ => false,
        });
        let prey = outlook.enemy.filter(|enemy| !is_tempted && !is_urgent && (is_fit && is_free || enemy.has_flag));
        self.wants_duel = prey.is_some_and(|enemy| !enemy.has_flag || enemy.origin.distance(me.origin) < 250.0);
        let lair = prey.and_then(|enemy| atlas.place_of_player(&scene.field, enemy.origin));
        let lair = lair.filter(|lair| {
            let is_elsewhere =
                prey.is_some_and(|enemy| enemy.watched_for.is_some()) || lair.point.distance(me.origin) > 80.0;
            is_elsewhere && atlas.routes.time(area, lair.area, Means::Feet).is_some_and(|time| time < 9000)
        });

        let fetch = find.map(|find| {
            let aim = match duty {
                Some((Aim::Defend, _)) => Aim::Defend,
                None if outlook.enemy.is_some() && !is_fit => Aim::Retreat,
                _ => Aim::Fetch,
            };
            let kept = self.current.filter(|goal| goal.spot == find.spot && find.spot.is_some());
            let deadline = kept.map_or(now + 4000 + (2000.0 * find.seconds) as i32, |goal| goal.deadline);
            Goal { aim, place: find.place, spot: find.spot, deadline }
        });
        let plain = |(aim, place)| Goal { aim, place, spot: None, deadline: i32::MAX };
        self.current = lair.map(|lair| plain((Aim::Chase, lair))).or(fetch).or(duty.map(plain));
    }
}

/// Whether an item pays for the seconds that it adds to the way to `duty`, each of which costs `haste`.
fn is_worth_a_detour(atlas: &mut Atlas, area: AreaId, find: &Find, duty: Place, haste: f32) -> bool {
    let [direct, onward] = [area, find.place.area].map(|from| atlas.routes.time(from, duty.area, Means::Feet));
    let detour = direct.zip(onward).map(|(direct, onward)| find.seconds + (onward as f32 - direct as f32) / 1000.0);
    find.seconds < 5.0 && detour.is_some_and(|detour| find.worth > 8.0 + haste * detour.max(0.0))
}

/// From 0, for a bot that should run, to about 1.
fn fitness(scene: &Scene, me: &PlayerState) -> f32 {
    let stamina = me.health() + me.stat(Stat::Armor).min(2 * me.health());
    let powers = temblor_rules::WeaponId::all().filter(|&weapon| me.can_fire(weapon));
    let power = powers.map(|weapon| weapons::power(scene.field.setup.tables, weapon)).fold(0.0, f32::max);
    let is_all_there_is = scene.items.is_empty();
    if is_all_there_is || me.has(Powerup::Quad) { 1.0 } else { BY_STAMINA.at(stamina as f32) * BY_WEAPON.at(power) }
}
