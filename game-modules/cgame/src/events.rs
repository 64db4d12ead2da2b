//! What each event shows and plays. One that this client does not know is passed over.

use glam::Vec3;
use temblor_module::abi::{EntityId, EntityState, SoundChannel};
use temblor_module::text::text;
use temblor_rules::wire::{Event, Holdable, Powerup, direction_from_byte};
use temblor_rules::{Attack, Collision, Entity, ItemId, ItemKind, Player, WeaponId, mask};

use crate::camera::Jolt;
use crate::media::sound;
use crate::{Cgame, Mod};

const CLANKS: &[&str] = &["player/footsteps/clank1", "player/footsteps/clank2", "player/footsteps/clank3"];
const SPLASHES: &[&str] = &["player/footsteps/splash1", "player/footsteps/splash2", "player/footsteps/splash3"];

/// One of these plays on the entity, beside whatever else the event does.
const SOUNDS: [(Event, &[&str]); 19] = [
    (Event::FootstepMetal, CLANKS),
    (Event::FootSplash, SPLASHES),
    (Event::FootWade, SPLASHES),
    (Event::Swim, SPLASHES),
    (Event::FallShort, &["player/land1"]),
    (Event::JumpPad, &["world/jumppad"]),
    (Event::WaterTouch, &["player/watr_in"]),
    (Event::WaterLeave, &["player/watr_out"]),
    (Event::WaterUnder, &["player/watr_un"]),
    (Event::ChangeWeapon, &["weapons/change"]),
    (Event::ItemRespawn, &["items/respawn1"]),
    (Event::ItemPop, &["items/respawn1"]),
    (Event::TeleportIn, &["world/telein"]),
    (Event::TeleportOut, &["world/teleout"]),
    (Event::GrenadeBounce, &["weapons/grenade/hgrenb1a", "weapons/grenade/hgrenb2a"]),
    (Event::PowerupQuad, &[sound::QUAD_SHOT]),
    (Event::PowerupBattleSuit, &["items/protect3"]),
    (Event::PowerupRegeneration, &["items/regen"]),
    (Event::GibPlayer, &["player/gibsplt1"]),
];

/// These are in the player's own voice.
const CRIES: [(Event, &str); 9] = [
    (Event::FallMedium, "pain100_1"),
    (Event::FallFar, "fall1"),
    (Event::Jump, "jump1"),
    (Event::JumpPad, "jump1"),
    (Event::WaterClear, "gasp"),
    (Event::Taunt, "taunt"),
    (Event::Death1, "death1"),
    (Event::Death2, "death2"),
    (Event::Death3, "death3"),
];

pub(crate) fn sounds() -> impl Iterator<Item = &'static str> {
    SOUNDS.into_iter().flat_map(|(_, names)| names).copied()
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn play_event(&mut self, number: i32, entity: &EntityState, origin: Vec3) {
        if number == Event::None.wire() || M::event(self, number, entity, origin) {
            return;
        }
        self.host.place_sounds(entity.number, origin);
        if Holdable::from_wire(number - Event::UseItem.wire()) == Some(Holdable::Medkit) {
            self.media.play_on(sound::MEDKIT, entity.number);
        }
        let Some(event) = Event::from_wire(number) else { return };
        if let Some((_, names)) = SOUNDS.into_iter().find(|&(known, _)| known == event) {
            self.media.play_on(self.random.pick(names).unwrap_or(&""), entity.number);
        }
        if let Some((_, cry)) = CRIES.into_iter().find(|&(known, _)| known == event) {
            self.cry(entity, cry);
        }
        self.show_event(event, entity, origin);
        if entity.number == self.viewer() {
            self.feel_event(event, entity.event_parm);
        }
    }

    fn show_event(&mut self, event: Event, entity: &EntityState, origin: Vec3) {
        let (parameter, weapon) = (entity.event_parm, WeaponId::from_wire(entity.weapon));
        let item = self.tables.item(ItemId(parameter));
        match event {
            Event::Footstep => {
                let steps = self.level.profile(entity.client_num).map_or(&[][..], |profile| &profile.voice.steps);
                if let Some(&step) = self.random.pick(steps) {
                    self.host.start_sound(step, entity.number, SoundChannel::BODY, None);
                }
            }
            Event::ItemPickup => {
                let is_announced =
                    |kind| matches!(kind, ItemKind::Powerup(_) | ItemKind::Flag(_) | ItemKind::Objective);
                let name =
                    item.map_or("", |item| if is_announced(item.kind) { sound::POWERUP_TAKEN } else { item.sound });
                self.media.play_on(name, entity.number);
            }
            Event::GlobalItemPickup => self.media.play_local(item.map_or("", |item| item.sound)),
            Event::ItemRespawn => self.timeline.memory(entity.number).timer = Some(self.now),
            Event::UseItem => self.media.play_on(sound::NOTHING_TO_USE, entity.number),
            Event::FireWeapon => self.fire(entity, weapon),
            Event::TeleportIn | Event::TeleportOut => self.teleport_flash(origin),
            Event::GeneralSound => {
                self.host.place_sounds(entity.number, self.sound_origin(entity, origin));
                self.play_indexed(parameter, entity.number, entity.number.0);
            }
            Event::GlobalSound => self.play_indexed(parameter, self.viewer(), entity.number.0),
            Event::BulletHitFlesh => {
                self.tracer(entity.other_entity, origin);
                self.bleed(origin, EntityId(parameter));
            }
            Event::BulletHitWall => {
                self.tracer(entity.other_entity, origin);
                self.impact(WeaponId::MACHINEGUN, origin, direction_from_byte(parameter), [255; 4]);
            }
            Event::MissileHit => {
                self.bleed(origin, entity.other_entity);
                if matches!(self.tables.attack(weapon), Some(Attack::Missile(missile)) if missile.splash.is_some()) {
                    self.burst(weapon, origin, direction_from_byte(parameter), [255; 4]);
                }
            }
            Event::MissileMiss | Event::MissileMissMetal => {
                self.impact(weapon, origin, direction_from_byte(parameter), [255; 4])
            }
            Event::RailTrail => self.rail_trail(entity, origin),
            Event::Shotgun => self.pellets(entity, origin),
            Event::Pain => self.wince(entity, origin, parameter),
            Event::GibPlayer => self.gib(origin),
            Event::Obituary => self.obituary(entity),
            Event::StopLoopingSound => self.host.stop_loop(entity.number),
            _ => {}
        }
    }

    /// What an event does only when it happens to the viewer.
    fn feel_event(&mut self, event: Event, parameter: i32) {
        let steps_past = |first: Event| (event.wire() - first.wire() + 1) as f32;
        match event {
            Event::Step4 | Event::Step8 | Event::Step12 | Event::Step16 => {
                self.camera.step_up(4.0 * steps_past(Event::Step4), self.now)
            }
            Event::FallShort | Event::FallMedium | Event::FallFar => {
                self.camera.landing = Jolt::new(8.0 * steps_past(Event::FallShort), self.now, 150.0, 300.0);
            }
            Event::NoAmmo => {
                let loaded = WeaponId::all()
                    .rfind(|&weapon| self.player.can_fire(weapon) && self.tables.attack(weapon).is_some());
                self.selected = loaded.unwrap_or(self.selected);
            }
            Event::ItemPickup => {
                let Some(item) = self.tables.item(ItemId(parameter)) else { return };
                self.host.print(text!("You picked up: ", item.name, "\n"));
                self.hud.pickup = Some((ItemId(parameter), self.now));
                if let ItemKind::Weapon(weapon) = item.kind
                    && self.settings.auto_switch.is_on()
                    && weapon != WeaponId::MACHINEGUN
                    && !self.feedback.loaded[weapon.index()]
                {
                    self.selected = weapon;
                }
            }
            _ => {}
        }
    }

    fn cry(&self, entity: &EntityState, name: &str) {
        if let Some(cry) = self.level.profile(entity.client_num).and_then(|profile| profile.voice.cry(name.as_bytes()))
        {
            self.host.start_sound(cry, entity.number, SoundChannel::VOICE, None);
        }
    }

    fn wince(&mut self, entity: &EntityState, origin: Vec3, health: i32) {
        self.timeline.memory(entity.number).pose.wince(self.now);
        if self.surroundings(entity.number).contents(origin + Vec3::Z * 26.0).intersects(mask::LIQUID) {
            return self.media.play_on(sound::GURGLE, entity.number);
        }
        self.cry(entity, ["pain25_1", "pain50_1", "pain75_1", "pain100_1"][(health / 25).clamp(0, 3) as usize]);
    }

    fn fire(&mut self, entity: &EntityState, weapon: WeaponId) {
        let (look, now) = (self.look(weapon), self.now);
        let last_shot = self.timeline.memory(entity.number).pose.fired_at.replace(now);
        if look.roar.is_empty() || last_shot.is_none_or(|time| now - time > 300) {
            self.media.play_on(self.random.pick(look.shots).unwrap_or(&""), entity.number);
            if entity.has(Powerup::Quad) {
                self.media.play_on(sound::QUAD_SHOT, entity.number);
            }
        }
    }
}
