//! What a bot wants from its next few steps.

use glam::Vec3;
use temblor_abi::{EntityId, EntityState, PlayerState};
use temblor_rules::wire::{EntityFlags, EntityKind, FlagStatus, Stat};
use temblor_rules::{Collision, Entity, Item, ItemId, ItemKind, Player, Random};

use crate::senses::Enemy;
use crate::{Scene, combat};

/// Milliseconds between looks around for items.
const GLANCE: i32 = 500;
/// A place that has come no nearer for this long is given up.
const PATIENCE: i32 = 1500;
/// And is then ignored for this long.
const SULK: i32 = 15_000;
/// Only so many of the most tempting items are checked for sight at a glance.
const ITEMS_PER_GLANCE: usize = 6;
/// Value over distance: below the first an item is ignored, and below the second it is not worth a risk in a fight.
const TEMPTATION: [f32; 2] = [0.02, 0.25];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Explore,
    Reach(Vec3),
    /// Keep about `range` from an enemy, circling to the left if `side` is 1 and to the right if it is −1.
    Duel {
        enemy: Vec3,
        range: f32,
        side: f32,
    },
}

/// An item or an enemy that the bot is heading for.
#[derive(Clone, Copy, Debug)]
struct Errand {
    /// `None` is the enemy.
    item: Option<EntityId>,
    place: Vec3,
    nearest: f32,
    nearest_at: i32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Goals {
    errand: Option<Errand>,
    /// What was given up, and until when.
    abandoned: Vec<(Option<EntityId>, i32)>,
    next_glance: i32,
    circling_left: bool,
    next_dodge: i32,
}

impl Goals {
    pub(crate) fn choose(&mut self, scene: &Scene<impl Collision>, enemy: Option<Enemy>, random: &mut Random) -> Aim {
        let opponent = enemy.filter(|enemy| enemy.watched_for.is_some());
        self.follow_progress(scene);
        if scene.now >= self.next_glance {
            self.next_glance = scene.now + GLANCE;
            let item = self.best_item(scene, TEMPTATION[usize::from(opponent.is_some())]);
            let chase = enemy.filter(|_| !self.has_abandoned(None)).map(|enemy| (None, enemy.origin));
            let duty = duty(scene).filter(|&(stand, _)| !self.has_abandoned(stand));
            let errand = if scene.me.carried_flag().is_some() { duty.or(item) } else { item.or(chase).or(duty) };
            self.errand = errand.map(|(item, place)| match self.errand {
                Some(errand) if errand.item == item => Errand { place, ..errand },
                _ => Errand { item, place, nearest: f32::MAX, nearest_at: scene.now },
            });
        }
        if scene.now >= self.next_dodge {
            (self.circling_left, self.next_dodge) =
                (!self.circling_left, scene.now + 400 + (random.unit() * 1200.0) as i32);
        }
        match (self.errand, opponent) {
            (Some(errand @ Errand { item: Some(_), .. }), _) | (Some(errand), None) => Aim::Reach(errand.place),
            (_, Some(opponent)) => {
                self.errand = None;
                let range = combat::preferred_range(scene.setup.tables, scene.me.held());
                Aim::Duel { enemy: opponent.origin, range, side: if self.circling_left { 1.0 } else { -1.0 } }
            }
            (None, None) => Aim::Explore,
        }
    }

    fn follow_progress(&mut self, scene: &Scene<impl Collision>) {
        self.abandoned.retain(|&(_, until)| until > scene.now);
        let Some(errand) = &mut self.errand else { return };
        let distance = errand.place.distance(scene.me.origin);
        if distance < errand.nearest - 8.0 {
            (errand.nearest, errand.nearest_at) = (distance, scene.now);
        }
        if scene.now - errand.nearest_at > PATIENCE {
            self.abandoned.push((errand.item, scene.now + if errand.item.is_some() { SULK } else { SULK / 4 }));
            self.errand = None;
        } else if distance < 36.0 {
            (self.errand, self.next_glance) = (None, scene.now + scene.frame_time);
        }
    }

    fn has_abandoned(&self, item: Option<EntityId>) -> bool {
        self.abandoned.iter().any(|&(abandoned, _)| abandoned == item)
    }

    fn best_item(&self, scene: &Scene<impl Collision>, least: f32) -> Option<(Option<EntityId>, Vec3)> {
        let temptation = |entity: &EntityState| {
            let present =
                entity.entity_kind() == EntityKind::Item && !entity.entity_flags().contains(EntityFlags::NO_DRAW);
            let item = scene.setup.tables.item(ItemId(entity.model_index)).filter(|_| present)?;
            let offset = entity.pos.base - scene.me.origin;
            // What is overhead usually takes a long way round.
            let effort = 64.0 + offset.length() + 6.0 * (offset.z - 32.0).max(0.0);
            Some(value(item, scene.me) / effort)
                .filter(|_| item.can_be_taken(entity, scene.me))
                .filter(|&share| share >= least && !self.has_abandoned(Some(entity.number)))
        };
        let mut tempting: Vec<_> =
            scene.entities.iter().filter_map(|entity| Some((temptation(entity)?, entity))).collect();
        tempting.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (_, entity) =
            tempting.into_iter().take(ITEMS_PER_GLANCE).find(|(_, entity)| scene.has_sight_of(entity.pos.base))?;
        Some((Some(entity.number), entity.pos.base))
    }
}

/// Where the flags call the bot: home with the enemy's, after its own if that lies about, or else to the enemy's.
fn duty(scene: &Scene<impl Collision>) -> Option<(Option<EntityId>, Vec3)> {
    let team = scene.me.team();
    let (own, theirs) = scene.situation.flag(team).zip(scene.situation.flag(team.opponent()))?;
    Some(match own.status {
        FlagStatus::Dropped => (Some(own.stand), own.place),
        _ if scene.me.carried_flag().is_some() => (Some(own.stand), own.home),
        _ => (Some(theirs.stand), theirs.place),
    })
}

/// About 100 for a new weapon.
fn value(item: &Item, me: &PlayerState) -> f32 {
    let quantity = item.quantity as f32;
    match item.kind {
        ItemKind::Weapon(weapon) if !me.can_fire(weapon) => 100.0,
        ItemKind::Weapon(weapon) | ItemKind::Ammo(weapon) if me.owns(weapon) && me.rounds(weapon) < item.quantity => {
            25.0
        }
        ItemKind::Weapon(_) | ItemKind::Ammo(_) => 0.0,
        ItemKind::Health | ItemKind::BonusHealth if 2 * me.health() < me.stat(Stat::MaxHealth) => 3.0 * quantity,
        ItemKind::Health | ItemKind::BonusHealth | ItemKind::Armor => 4.0 + quantity,
        ItemKind::Powerup(_) | ItemKind::Flag(_) => 200.0,
        ItemKind::Holdable(_) | ItemKind::Rune(_) | ItemKind::Objective => 30.0,
    }
}
