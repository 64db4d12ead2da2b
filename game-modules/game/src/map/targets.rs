//! Entities that act when another one fires them.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::{ClientId, EntityId};
use temblor_module::text::ByteSlice;
use temblor_rules::WeaponId;
use temblor_rules::wire::{Event, MeansOfDeath, Powerup, Team};

use super::lasers::Laser;
use super::speakers::Speaker;
use super::triggers::launch_velocity;
use super::{Class, Name, milliseconds};
use crate::objects::Kind;
use crate::{Game, Hit, Keys, Mod, Shot};

/// A map can wire its targets in a circle, so one firing sets off no more than this many others.
const LONGEST_CHAIN: usize = 256;
const PUSH_SOUND_INTERVAL: i32 = 1500;
/// What runs from the start waits this long for the level to settle.
const FIRST_FIRING: i32 = 300;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Target {
    /// Sets the activator's velocity, aimed at its own target if it has one.
    Push {
        velocity: Vec3,
        sound: Option<i32>,
    },
    Teleporter,
    Give,
    RemovePowerups,
    Kill,
    Score(i32),
    Speaker(Speaker),
    Laser(Laser),
    Print {
        message: Name,
        audience: Audience,
    },
    Relay {
        only_one: bool,
        only_for: Option<Team>,
    },
    Timer(Timer),
    /// Fires its targets once, when it has been used so many more times.
    Counter(i32),
    /// `spread` is the sine of the greatest error.
    Shooter {
        weapon: WeaponId,
        direction: Vec3,
        spread: f32,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Audience {
    Everyone,
    Activator,
    Teams { red: bool, blue: bool },
}

/// Fires its targets after `wait` seconds, and if it `repeats`, again and again until it is next used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timer {
    wait: f32,
    variation: f32,
    repeats: bool,
    /// A use does not put off what is due already.
    keeps_time: bool,
    due: Option<i32>,
    activator: Option<ClientId>,
}

impl From<Target> for Option<Kind> {
    fn from(target: Target) -> Self {
        Some(Kind::Target(target))
    }
}

impl<M: Mod> Game<M> {
    pub(super) const TARGETS: &[Class<M>] = &[
        ("target_teleporter", |_, _, _| Target::Teleporter.into()),
        ("target_give", |_, _, _| Target::Give.into()),
        ("target_remove_powerups", |_, _, _| Target::RemovePowerups.into()),
        ("target_kill", |_, _, _| Target::Kill.into()),
        ("target_score", |_, _, keys| Target::Score(keys.nonzero("count", 1.0) as i32).into()),
        ("target_counter", |_, _, keys| Target::Counter(keys.nonzero("count", 2.0) as i32).into()),
        ("target_relay", |_, _, keys| Target::Relay { only_one: keys.flag(4), only_for: keys.team() }.into()),
        ("target_push", |game, _, keys| {
            let sound = keys.flag(1).then(|| game.sound_index("sound/world/jumppad.wav"));
            Target::Push { velocity: keys.direction() * keys.nonzero("speed", 1000.0), sound }.into()
        }),
        ("target_print", |game, _, keys| {
            let audience = match () {
                () if keys.flag(4) => Audience::Activator,
                () if keys.flag(1 | 2) => Audience::Teams { red: keys.flag(1), blue: keys.flag(2) },
                () => Audience::Everyone,
            };
            Target::Print { message: game.state.names.of(keys.get("message"))?, audience }.into()
        }),
        ("target_delay", |_, _, keys| {
            let wait = keys.nonzero("delay", keys.nonzero("wait", 1.0));
            Target::Timer(Timer {
                wait,
                variation: keys.float("random", 0.0),
                keeps_time: keys.int("classic", 0) != 0,
                ..Timer::default()
            })
            .into()
        }),
        ("func_timer", |game, _, keys| {
            let [wait, variation] = ["wait", "random"].map(|key| keys.float(key, 1.0));
            let due = keys.flag(1).then_some(game.state.now + FIRST_FIRING);
            Target::Timer(Timer { wait, variation, repeats: true, due, ..Timer::default() }).into()
        }),
        ("trigger_always", |game, _, _| {
            Target::Timer(Timer { due: Some(game.state.now + FIRST_FIRING), ..Timer::default() }).into()
        }),
        ("target_speaker", Self::spawn_speaker),
        ("target_laser", Self::spawn_laser),
        ("shooter_rocket", |game, id, keys| game.spawn_shooter(id, keys, WeaponId::ROCKET_LAUNCHER)),
        ("shooter_grenade", |game, id, keys| game.spawn_shooter(id, keys, WeaponId::GRENADE_LAUNCHER)),
        ("shooter_plasma", |game, id, keys| game.spawn_shooter(id, keys, WeaponId::PLASMA_GUN)),
    ];

    fn spawn_shooter(&mut self, id: EntityId, keys: &Keys, weapon: WeaponId) -> Option<Kind> {
        self.entities[id].state.weapon = weapon.wire().into();
        self.entities.link(id);
        Target::Shooter { weapon, direction: keys.direction(), spread: keys.nonzero("random", 1.0).to_radians().sin() }
            .into()
    }

    /// Uses every entity that `id` targets.
    pub(crate) fn fire_targets(&mut self, id: EntityId, activator: Option<ClientId>) {
        let activator = activator.filter(|&player| self.state.clients[player].has_body());
        let mut chain = self.begin_firing(id);
        let mut next = 0;
        while let Some(&id) = chain.get(next).filter(|_| next < LONGEST_CHAIN) {
            next += 1;
            match self.state.objects.kind(id) {
                Some(Kind::Target(Target::Relay { only_for, .. })) if !self.passes(activator, only_for) => {}
                Some(Kind::Target(Target::Relay { only_one: true, .. })) => chain.extend(self.pick_target(id)),
                Some(Kind::Target(Target::Relay { only_one: false, .. })) => chain.extend(self.begin_firing(id)),
                Some(Kind::Target(Target::Counter(left @ 1..))) => {
                    self.state.objects.set_kind(id, Kind::Target(Target::Counter(left - 1)));
                    if left == 1 {
                        chain.extend(self.begin_firing(id));
                    }
                }
                Some(Kind::Target(target)) => self.use_target(id, target, activator),
                Some(Kind::Trigger(trigger)) => self.use_trigger(id, trigger, activator),
                Some(Kind::Mover(_)) => self.use_mover(id, activator),
                Some(Kind::Pickup(_)) => self.respawn_item(id),
                _ => {}
            }
        }
    }

    /// Does what any entity does when it fires, and gives its targets.
    fn begin_firing(&mut self, id: EntityId) -> Vec<EntityId> {
        self.apply_remap_of(id);
        let targets = self.state.objects.targets_of(id);
        if let Some(doomed) = self.state.objects.get(id).and_then(|object| object.kills) {
            for victim in self.state.objects.matching(|object| object.name == Some(doomed)) {
                self.remove_mover(victim);
                self.remove(victim);
            }
        }
        targets
    }

    /// Whether something that is kept for one team works for an activator.
    pub(super) fn passes(&self, activator: Option<ClientId>, only_for: Option<Team>) -> bool {
        activator.zip(only_for).is_none_or(|(player, team)| self.team_of(player) == team)
    }

    pub(crate) fn run_target(&mut self, id: EntityId, target: Target) {
        match target {
            Target::Timer(timer) if timer.due.is_some_and(|time| time <= self.state.now) => {
                let due = timer.repeats.then(|| self.next_firing(timer));
                self.state.objects.set_kind(id, Kind::Target(Target::Timer(Timer { due, ..timer })));
                self.fire_targets(id, timer.activator);
            }
            Target::Laser(laser) => self.run_laser(id, laser),
            _ => {}
        }
    }

    fn next_firing(&mut self, timer: Timer) -> i32 {
        self.state.now + milliseconds(timer.wait + timer.variation * self.state.random.signed())
    }

    fn use_target(&mut self, id: EntityId, target: Target, activator: Option<ClientId>) {
        match (target, activator.filter(|&player| self.is_alive(player))) {
            (Target::Speaker(speaker), _) => self.play(id, speaker, activator),
            (Target::Laser(laser), _) => self.toggle_laser(id, laser, activator),
            (Target::Print { message, audience }, _) => self.print_for(audience, message, activator),
            (Target::Timer(Timer { keeps_time: true, due: Some(_), .. }), _) => {}
            (Target::Timer(timer), _) => {
                let due =
                    if timer.repeats { timer.due.xor(Some(self.state.now)) } else { Some(self.next_firing(timer)) };
                self.state.objects.set_kind(id, Kind::Target(Target::Timer(Timer { due, activator, ..timer })));
            }
            (Target::Shooter { weapon, direction, spread }, _) => self.shoot(id, weapon, direction, spread),
            (Target::Relay { .. } | Target::Counter(_), _) | (_, None) => {}
            (Target::Push { velocity, sound }, Some(player)) => self.throw(id, player, velocity, sound),
            (Target::Teleporter, Some(player)) => self.teleport_to_target(id, player),
            (Target::Give, Some(player)) => {
                for gift in self.state.objects.targets_of(id) {
                    if let Some(pickup) = self.pickup(gift) {
                        self.give_item(player, pickup.item, pickup.quantity);
                    }
                }
            }
            // Runes, which come after the flags, stay.
            (Target::RemovePowerups, Some(player)) => self.entities[player].powerups[..Powerup::Scout as usize].fill(0),
            (Target::Kill, Some(player)) => self.damage(player.entity(), Hit::fatal(None, MeansOfDeath::Telefrag)),
            (Target::Score(points), Some(player)) => self.add_score(player, points, self.entities[player].origin),
        }
    }

    fn print_for(&self, audience: Audience, message: Name, activator: Option<ClientId>) {
        let message = self.state.names.text(message).replace("\\n", "\n");
        let is_addressed = |&client: &ClientId| match audience {
            Audience::Everyone => true,
            Audience::Activator => Some(client) == activator,
            Audience::Teams { red, blue } => self.team_of(client).side().is_some_and(|side| [red, blue][side]),
        };
        self.state
            .clients
            .in_game()
            .into_iter()
            .filter(is_addressed)
            .for_each(|client| self.show_notice(client, &message));
    }

    fn shoot(&mut self, id: EntityId, weapon: WeaponId, direction: Vec3, spread: f32) {
        let muzzle = self.entities[id].shared.origin;
        let aimed = self.pick_target(id).and_then(|mark| (self.entities[mark].shared.origin - muzzle).try_normalize());
        let direction = aimed.unwrap_or(direction);
        let (across, up) = direction.any_orthonormal_pair();
        let error = spread * (across * self.state.random.signed() + up * self.state.random.signed());
        if let Some(attack) = self.tables.attack(weapon) {
            self.discharge(&Shot::from_map(weapon, muzzle, direction + error), attack);
            self.attach(id, Event::FireWeapon, 0);
        }
    }

    fn throw(&mut self, id: EntityId, player: ClientId, velocity: Vec3, sound: Option<i32>) {
        let (start, gravity) = (self.entities[id].shared.origin, self.settings.gravity.float());
        let aimed =
            self.pick_target(id).and_then(|apex| launch_velocity(start, self.entities[apex].shared.origin, gravity));
        self.entities[player].velocity = aimed.unwrap_or(velocity);
        let life = &mut self.state.clients[player].life;
        if let Some(sound) = sound.filter(|_| life.next_push_sound <= self.state.now) {
            life.next_push_sound = self.state.now + PUSH_SOUND_INTERVAL;
            self.attach(player.entity(), Event::GeneralSound, sound);
        }
    }
}
