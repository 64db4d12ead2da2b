//! Entities that act when another one fires them.

use glam::Vec3;
use temblor_module::abi::{ClientId, EntityId, ServerFlags};
use temblor_module::text::{ByteSlice, text};
use temblor_rules::wire::{EntityKind, Event, MeansOfDeath};
use temblor_rules::{Attack, Player, WeaponId};

use super::milliseconds;
use super::triggers::launch_velocity;
use crate::combat::Shot;
use crate::objects::Kind;
use crate::{Game, Hit, Keys, Mod};

/// A map can wire its targets in a circle, so one firing sets off no more than this many others.
const LONGEST_CHAIN: usize = 256;
const PUSH_SOUND_INTERVAL: i32 = 1500;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    /// Sets the activator's velocity, aimed at its own target if it has one.
    Push {
        velocity: Vec3,
        sound: Option<i32>,
        quiet_until: i32,
    },
    Teleporter,
    Speaker {
        sound: i32,
        manner: Playback,
    },
    Give,
    RemovePowerups,
    Kill,
    Score(i32),
    Relay {
        only_one: bool,
    },
    /// Fires its targets after `wait` seconds, and if it `repeats`, again and again until it is next used.
    Timer {
        wait: f32,
        variation: f32,
        repeats: bool,
        due: Option<(i32, Option<ClientId>)>,
    },
    /// `spread` is the sine of the greatest error.
    Shooter {
        weapon: WeaponId,
        direction: Vec3,
        spread: f32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Playback {
    Looped,
    OnActivator,
    Everywhere,
    Here,
}

impl<M: Mod> Game<M> {
    pub(super) fn spawn_target(&mut self, id: EntityId, class: &str, keys: &Keys) -> Option<Kind> {
        let shooter = |weapon| Target::Shooter {
            weapon,
            direction: keys.direction(),
            spread: keys.nonzero("random", 1.0).to_radians().sin(),
        };
        let soon = Some((self.state.now + 300, None));
        Some(Kind::Target(match class {
            "target_push" => Target::Push {
                velocity: keys.direction() * keys.nonzero("speed", 1000.0),
                sound: keys.flag(1).then(|| self.sound_index("sound/world/jumppad.wav")),
                quiet_until: 0,
            },
            "target_teleporter" => Target::Teleporter,
            "target_speaker" => self.spawn_speaker(id, keys)?,
            "target_give" => Target::Give,
            "target_remove_powerups" => Target::RemovePowerups,
            "target_kill" => Target::Kill,
            "target_score" => Target::Score(keys.nonzero("count", 1.0) as i32),
            "target_relay" if !keys.flag(1 | 2) => Target::Relay { only_one: keys.flag(4) },
            "target_delay" => {
                let wait = keys.nonzero("delay", keys.nonzero("wait", 1.0));
                Target::Timer { wait, variation: keys.float("random", 0.0), repeats: false, due: None }
            }
            "func_timer" => {
                let due = soon.filter(|_| keys.flag(1));
                Target::Timer {
                    wait: keys.float("wait", 1.0),
                    variation: keys.float("random", 1.0),
                    repeats: true,
                    due,
                }
            }
            "trigger_always" => Target::Timer { wait: 0.0, variation: 0.0, repeats: false, due: soon },
            "shooter_rocket" => shooter(WeaponId::ROCKET_LAUNCHER),
            "shooter_grenade" => shooter(WeaponId::GRENADE_LAUNCHER),
            "shooter_plasma" => shooter(WeaponId::PLASMA_GUN),
            _ => return None,
        }))
    }

    fn spawn_speaker(&mut self, id: EntityId, keys: &Keys) -> Option<Target> {
        let noise = keys.get("noise")?;
        let has_extension = noise.rsplit_str("/").next().is_some_and(|name| name.contains(&b'.'));
        let sound = self.sound_index(text!(noise, if has_extension { "" } else { ".wav" }));
        let manner = match () {
            () if keys.flag(1 | 2) => Playback::Looped,
            () if keys.flag(8) || noise.starts_with(b"*") => Playback::OnActivator,
            () if keys.flag(4) => Playback::Everywhere,
            () => Playback::Here,
        };
        let speaker = &mut self.entities[id];
        (speaker.state.kind, speaker.state.event_parm) = (EntityKind::Speaker.wire(), sound);
        // Clients repeat the sound by themselves, from these two in tenths of a second.
        [speaker.state.frame, speaker.state.client_num] =
            ["wait", "random"].map(|key| (keys.float(key, 0.0) * 10.0) as i32);
        speaker.state.loop_sound = if keys.flag(1) { sound } else { 0 };
        speaker.shared.server_flags.set(ServerFlags::BROADCAST, keys.flag(4));
        self.entities.link(id);
        Some(Target::Speaker { sound, manner })
    }

    /// Uses every entity that `id` targets.
    pub(crate) fn fire_targets(&mut self, id: EntityId, activator: Option<ClientId>) {
        self.apply_remap_of(id);
        let mut chain = self.state.objects.targets_of(id);
        let mut next = 0;
        while let Some(&id) = chain.get(next).filter(|_| next < LONGEST_CHAIN) {
            next += 1;
            match self.state.objects.kind(id) {
                Some(Kind::Target(Target::Relay { only_one: true })) => chain.extend(self.pick_target(id)),
                Some(Kind::Target(Target::Relay { only_one: false })) => {
                    self.apply_remap_of(id);
                    chain.extend(self.state.objects.targets_of(id))
                }
                Some(Kind::Target(target)) => self.use_target(id, target, activator),
                Some(Kind::Trigger(trigger)) => self.use_trigger(id, trigger, activator),
                Some(Kind::Mover(_)) => self.use_mover(id, activator),
                Some(Kind::Pickup(_)) => self.respawn_item(id),
                _ => {}
            }
        }
    }

    pub(crate) fn run_target(&mut self, id: EntityId, target: Target) {
        if let Target::Timer { wait, variation, repeats, due: Some((time, activator)) } = target
            && time <= self.state.now
        {
            let due = repeats.then(|| (self.after(wait, variation), activator));
            self.state.objects.set_kind(id, Kind::Target(Target::Timer { wait, variation, repeats, due }));
            self.fire_targets(id, activator.filter(|&player| self.state.clients[player].is_playing()));
        }
    }

    fn after(&mut self, seconds: f32, variation: f32) -> i32 {
        self.state.now + milliseconds(seconds + variation * self.state.random.signed())
    }

    fn use_target(&mut self, id: EntityId, target: Target, activator: Option<ClientId>) {
        match target {
            Target::Speaker { sound, manner } => self.play(id, sound, manner, activator),
            Target::Timer { wait, variation, repeats, due } => {
                let due = match due {
                    Some(_) if repeats => None,
                    None if repeats => Some((self.state.now, activator)),
                    _ => Some((self.after(wait, variation), activator)),
                };
                self.state.objects.set_kind(id, Kind::Target(Target::Timer { wait, variation, repeats, due }));
            }
            Target::Shooter { weapon, direction, spread } => {
                let muzzle = self.entities[id].shared.origin;
                let aimed =
                    self.pick_target(id).and_then(|mark| (self.entities[mark].shared.origin - muzzle).try_normalize());
                let direction = aimed.unwrap_or(direction) + spread * self.state.random.vector();
                if let Some(Attack::Missile(missile)) = self.tables.attack(weapon) {
                    self.launch(&Shot::from_map(weapon, muzzle, direction), missile);
                }
            }
            _ => {
                if let Some(player) = activator.filter(|&player| self.entities[player].is_alive()) {
                    self.act_on_player(id, target, player);
                }
            }
        }
    }

    fn act_on_player(&mut self, id: EntityId, target: Target, player: ClientId) {
        match target {
            Target::Push { velocity, sound, quiet_until } => {
                let (start, gravity) = (self.entities[id].shared.origin, self.settings.gravity.float());
                let aimed = self
                    .pick_target(id)
                    .and_then(|apex| launch_velocity(start, self.entities[apex].shared.origin, gravity));
                self.entities[player].velocity = aimed.unwrap_or(velocity);
                if let Some(index) = sound.filter(|_| quiet_until <= self.state.now) {
                    let quiet_until = self.state.now + PUSH_SOUND_INTERVAL;
                    self.state.objects.set_kind(id, Kind::Target(Target::Push { velocity, sound, quiet_until }));
                    self.attach(player.entity(), Event::GeneralSound, index);
                }
            }
            Target::Teleporter => self.teleport_to_target(id, player),
            Target::Give => {
                for gift in self.state.objects.targets_of(id) {
                    if let Some(Kind::Pickup(pickup)) = self.state.objects.kind(gift) {
                        self.give_item(player, pickup.item, pickup.quantity);
                    }
                }
            }
            Target::RemovePowerups => self.entities[player].powerups.fill(0),
            Target::Kill => self.damage(player.entity(), Hit::fatal(None, MeansOfDeath::Telefrag)),
            Target::Score(points) => self.add_score(player, points),
            Target::Speaker { .. } | Target::Relay { .. } | Target::Timer { .. } | Target::Shooter { .. } => {}
        }
    }

    fn play(&mut self, speaker: EntityId, sound: i32, manner: Playback, activator: Option<ClientId>) {
        match (manner, activator) {
            (Playback::Looped, _) => self.entities[speaker].state.loop_sound ^= sound,
            (Playback::OnActivator, Some(player)) => self.attach(player.entity(), Event::GeneralSound, sound),
            (Playback::Everywhere, _) => self.attach(speaker, Event::GlobalSound, sound),
            (Playback::Here | Playback::OnActivator, _) => self.attach(speaker, Event::GeneralSound, sound),
        }
    }
}
