//! The eyes and the trigger finger: turning no faster than a hand does, aiming no better, and holding fire.

use glam::{Vec2, Vec3};
use temblor_abi::angles::{self, Basis};
use temblor_abi::{Bounds, Buttons};
use temblor_rules::wire::{Holdable, Stat};
use temblor_rules::{Attack, Flight, ItemId, ItemKind, Missile, Player, Random, WeaponId, mask};

use crate::pilot::{Demand, Steering};
use crate::senses::Enemy;
use crate::weapons::{self, TARGET_RADIUS, USUAL_RANGE};
use crate::{Character, Scene, Skill};

/// Milliseconds for which a bot keeps looking where it last noticed an enemy.
const WARINESS: i32 = 900;
/// A bot with less health uses what it holds.
const DESPERATE: i32 = 35;
/// The share of the way to its mark that the view goes in a second, in a fight and at ease.
const BRISKNESS: [f32; 2] = [17.0, 9.0];
/// The room that a shot leaves around a team-mate.
const BERTH: f32 = 36.0;

/// What the hands do in one frame.
pub(crate) struct Hands {
    pub view: Vec3,
    pub weapon: WeaponId,
    pub buttons: Buttons,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Gunner {
    /// The aim's error in pitch and yaw, each from −1 to 1.
    wander: Vec2,
    wander_target: Vec2,
    /// The enemy's velocity as the bot has taken it in. A change of direction takes a moment to notice.
    believed_velocity: Vec3,
}

/// Who is aiming.
pub(crate) struct Marksman<'a> {
    pub skill: Skill,
    pub character: &'a Character,
}

impl Gunner {
    pub(crate) fn handle(
        &mut self,
        scene: &Scene,
        enemy: Option<Enemy>,
        steering: Steering,
        Marksman { skill, character }: Marksman,
        random: &mut Random,
    ) -> Hands {
        let (me, tables, seconds) = (scene.me, scene.field.setup.tables, scene.frame_time as f32 / 1000.0);
        if random.chance(4.0 * seconds) {
            self.wander_target = random.vector().truncate();
        }
        self.wander = self.wander.lerp(self.wander_target, (6.0 * seconds).min(1.0));

        let enemy = enemy.filter(|enemy| scene.now - enemy.noticed_at < WARINESS && steering.demand == Demand::Nothing);
        // Turning to a noise through a wall would only make a bot run backwards.
        let enemy = enemy.filter(|enemy| {
            enemy.watched_for.is_some()
                || enemy.origin.distance(me.origin) < 260.0
                || scene.field.is_clear(me.eye(), enemy.origin)
        });
        let velocity = enemy.map_or(Vec3::ZERO, |enemy| enemy.velocity);
        self.believed_velocity = self.believed_velocity.lerp(velocity, (seconds / skill.tracking_lag).min(1.0));
        let distance = enemy.map_or(USUAL_RANGE, |enemy| enemy.origin.distance(me.origin));
        let mark = enemy.map(|enemy| self.mark(scene, enemy, skill));

        let error = self.wander * Vec2::new(0.6, 1.0) * skill.unsteadiness * character.clumsiness;
        let wanted = match (mark, steering.demand) {
            (_, Demand::RocketJump { .. }) => me.view_angles.with_x(87.0),
            (Some(mark), _) => angles::facing(mark - me.eye()) + error.extend(0.0),
            (None, _) => idle_view(scene, steering.outlook),
        };
        let turn = (wanted - me.view_angles).map(angles::wrap);
        let briskness = BRISKNESS[usize::from(mark.is_none() && steering.demand == Demand::Nothing)];
        let turned = (turn * (briskness * seconds).min(1.0)).clamp_length_max(skill.turn_rate * seconds);
        let view = me.view_angles + turned;

        let has_reacted = |time| time as f32 >= skill.reaction_time as f32 * character.slowness;
        let is_on_target = (turn - turned).length() < 2.0 + TARGET_RADIUS.atan2(distance).to_degrees();
        let is_worthwhile = tables.weapon(me.held()).is_some_and(|weapon| weapons::merit(weapon, distance) > 0.0);
        let fires = enemy.and_then(|enemy| enemy.watched_for).is_some_and(has_reacted)
            && is_on_target
            && is_worthwhile
            && is_safe(scene, Basis::new(view).forward, distance);
        let mut buttons = Buttons::empty();
        buttons.set(Buttons::ATTACK, fires || steering.demand == Demand::RocketJump { now: true });
        buttons.set(Buttons::USE_HOLDABLE, wants_holdable(scene, enemy.is_some()));
        let jumper =
            weapons::for_rocket_jump(tables, me).filter(|_| matches!(steering.demand, Demand::RocketJump { .. }));
        Hands { view, weapon: jumper.unwrap_or_else(|| weapons::choose(tables, me, character, distance)), buttons }
    }

    /// The point to shoot at.
    fn mark(&self, scene: &Scene, enemy: Enemy, skill: Skill) -> Vec3 {
        let (me, sees) = (scene.me, |point| scene.field.is_clear(scene.me.eye(), point));
        // The eye is where the enemy would be, had they kept going as the bot believes; and the bot's own step comes first.
        let drift = (self.believed_velocity - enemy.velocity) * skill.tracking_lag;
        let chest = enemy.origin + Vec3::Z * 8.0 + drift - me.velocity * scene.frame_time as f32 / 1000.0;
        let Some(missile) = missile(scene) else { return chest };
        let flight_time = (chest.distance(me.origin) / missile.speed).min(1.0);
        let ahead = chest + self.believed_velocity.with_z(0.0) * flight_time * skill.lead;
        let feet = ahead - Vec3::Z * 28.0;
        let is_wide = missile.splash.is_some_and(|splash| splash.radius > 60.0);
        match missile.flight {
            Flight::Lobbed => ahead + Vec3::Z * (400.0 * flight_time - 0.2 * missile.speed) * flight_time,
            _ if enemy.on_ground && is_wide && skill.lead > 0.4 && feet.z < me.eye().z && sees(feet) => feet,
            _ if sees(ahead) => ahead,
            _ => chest,
        }
    }
}

/// Along the way, and a little up or down with it.
fn idle_view(scene: &Scene, outlook: Option<Vec3>) -> Vec3 {
    let offset = outlook.map(|outlook| outlook - scene.me.origin).filter(|offset| offset.truncate().length() > 24.0);
    let view = offset.map_or(scene.me.view_angles.with_x(0.0), angles::facing);
    view.with_x((angles::wrap(view.x) / 2.0).clamp(-25.0, 25.0))
}

fn missile(scene: &Scene) -> Option<Missile> {
    match scene.field.setup.tables.attack(scene.me.held())? {
        Attack::Missile(missile) => Some(missile),
        _ => None,
    }
}

/// Whether a shot neither bursts in the bot's own face nor goes through a team-mate.
fn is_safe(scene: &Scene, forward: Vec3, distance: f32) -> bool {
    let (me, splash) =
        (scene.me, missile(scene).and_then(|missile| missile.splash).map_or(0.0, |splash| splash.radius));
    let eye = me.eye() + me.velocity * scene.frame_time as f32 / 1000.0;
    let clearance = splash * 1.2 + me.velocity.dot(forward).max(0.0) * 0.15;
    let is_free = || {
        scene.field.terrain.trace(eye, eye + forward * clearance, Bounds::POINT.grown(4.0), mask::SHOT).fraction == 1.0
    };
    let pierces = matches!(scene.field.setup.tables.attack(me.held()), Some(Attack::Rail { .. }));
    let reach = if pierces { f32::MAX } else { distance + BERTH };
    let mut mates = scene
        .players()
        .filter(|other| other.number.0 != me.client_num && scene.situation.is_on(other.number, me.team()));
    let is_in_the_way = mates.any(|mate| {
        let offset = mate.pos.base + Vec3::Z * 4.0 - eye;
        let along = offset.dot(forward);
        (0.0..reach).contains(&along) && (offset - forward * along).length() < BERTH
    });
    !is_in_the_way && (splash == 0.0 || is_free())
}

fn wants_holdable(scene: &Scene, is_in_a_fight: bool) -> bool {
    let me = scene.me;
    match scene.field.setup.tables.item(ItemId(me.stat(Stat::Holdable))).map(|item| item.kind) {
        Some(ItemKind::Holdable(Holdable::Medkit)) => me.health() < DESPERATE,
        // The others would cost the flag, or be wasted.
        Some(_) => me.health() < DESPERATE && is_in_a_fight && me.carried_flag().is_none(),
        None => false,
    }
}
