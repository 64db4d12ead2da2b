//! What each event shows and plays.

use glam::Vec3;
use temblor_module::abi::{EntityId, EntityState, SoundChannel, SurfaceFlags};
use temblor_module::text::text;
use temblor_rules::wire::{Event, Holdable, Powerup, TeamSound, direction_from_byte};
use temblor_rules::{Entity, ItemId, ItemKind, Player, WeaponId};

use crate::camera::Jolt;
use crate::media::sound;
use crate::scene::{Shot, Struck};
use crate::{Cgame, Mod};

/// The numbers from [`Event::UseItem`] on that stand for using a holdable.
const HOLDABLE_EVENTS: i32 = 15;
/// Milliseconds between a player's cries of pain.
const PAIN_INTERVAL: i32 = 500;
/// Milliseconds without a shot after which a continuous weapon has stopped.
const BURST_GAP: i32 = 300;
/// From a player's origin to their mouth.
const MOUTH: Vec3 = Vec3::new(0.0, 0.0, 26.0);

const GURGLES: &[&str] = &["player/gurp1", "player/gurp2"];
const CLANKS: &[&str] =
    &["player/footsteps/clank1", "player/footsteps/clank2", "player/footsteps/clank3", "player/footsteps/clank4"];
const SPLASHES: &[&str] =
    &["player/footsteps/splash1", "player/footsteps/splash2", "player/footsteps/splash3", "player/footsteps/splash4"];

/// One of these plays on the entity, beside whatever else the event does.
const SOUNDS: [(Event, &[&str]); 25] = [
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
    (Event::MineTrigger, &["weapons/proxmine/wstbactv"]),
    (Event::Kamikaze, &["items/kam_explode"]),
    (Event::ObeliskPain, &["items/obelisk_hit_01", "items/obelisk_hit_02", "items/obelisk_hit_03"]),
    (Event::ObeliskExplode, &["weapons/rocket/rocklx1a"]),
    (Event::InvulnerabilityImpact, &["items/invul_impact_01", "items/invul_impact_02", "items/invul_impact_03"]),
    (Event::Juiced, &["items/invul_juiced"]),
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
    SOUNDS.into_iter().flat_map(|(_, names)| names).chain(GURGLES).copied()
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn play_event(&mut self, number: i32, entity: &EntityState, origin: Vec3) {
        if number == Event::None.wire() || M::event(self, number, entity, origin) {
            return;
        }
        self.host.place_sounds(entity.number, self.sound_origin(entity, origin));
        if let used @ 0..HOLDABLE_EVENTS = number - Event::UseItem.wire() {
            return self.use_holdable(entity, Holdable::from_wire(used));
        }
        let Some(event) = Event::from_wire(number) else {
            return self.host.print(text!("^3Unknown event ", number, " on entity ", entity.number.0, "\n"));
        };
        if let Some((_, names)) = SOUNDS.into_iter().find(|&(known, _)| known == event) {
            self.play_one_of(names, entity.number);
        }
        if let Some((_, cry)) = CRIES.into_iter().find(|&(known, _)| known == event) {
            let drowns = (Event::Death1..=Event::Death3).contains(&event) && self.is_wet(origin + MOUTH);
            self.cry(entity, if drowns { "drown" } else { cry });
        }
        self.sound_event(event, entity, origin);
        self.show_event(event, entity, origin);
        if entity.number == self.viewer() {
            self.feel_event(event, entity.event_parm);
        }
    }

    /// The sounds that depend on more than the event.
    fn sound_event(&mut self, event: Event, entity: &EntityState, origin: Vec3) {
        let parameter = entity.event_parm;
        let item = self.tables.item(ItemId(parameter));
        match event {
            Event::Footstep => {
                let steps = self.level.character(entity).map_or(&[][..], |character| &character.voice.steps);
                if let Some(&step) = self.random.pick(steps) {
                    self.host.start_sound(step, entity.number, SoundChannel::BODY, None);
                }
            }
            Event::ItemPickup => {
                let is_announced =
                    |kind| matches!(kind, ItemKind::Powerup(_) | ItemKind::Flag(_) | ItemKind::Objective);
                let name = item.map(|item| if is_announced(item.kind) { sound::POWERUP_TAKEN } else { item.sound });
                self.media.play_on(name.unwrap_or_default(), entity.number);
            }
            Event::GlobalItemPickup => self.media.play_local(item.map_or("", |item| item.sound)),
            Event::GeneralSound => self.play_indexed(parameter, entity.number, entity.number),
            Event::GlobalSound => self.play_indexed(parameter, self.viewer(), entity.number),
            Event::GlobalTeamSound => TeamSound::from_wire(parameter).map_or((), |sound| self.play_team_sound(sound)),
            Event::MineStick => {
                let name = match SurfaceFlags::from_bits_retain(parameter.cast_unsigned()) {
                    surface if surface.contains(SurfaceFlags::FLESH) => sound::MINE_ON_FLESH,
                    surface if surface.contains(SurfaceFlags::METAL_STEPS) => sound::MINE_ON_METAL,
                    _ => sound::MINE_ON_STONE,
                };
                self.media.play_on(name, entity.number);
            }
            Event::Pain => self.wince(entity, origin, parameter),
            Event::StopLoopingSound => self.host.stop_loop(entity.number),
            _ => {}
        }
    }

    fn show_event(&mut self, event: Event, entity: &EntityState, origin: Vec3) {
        let parameter = entity.event_parm;
        // A lightning bolt's miss names no weapon.
        let weapon = if entity.weapon == 0 { WeaponId::LIGHTNING } else { WeaponId::from_wire(entity.weapon) };
        let shot = Shot { weapon, end: origin, normal: direction_from_byte(parameter), color: [255; 4] };
        match event {
            Event::ItemRespawn => self.timeline.memory(entity.number).timer = Some(self.now),
            Event::FireWeapon => self.fire(entity, origin),
            Event::JumpPad => self.jump_pad_puff(origin),
            Event::TeleportIn | Event::TeleportOut => self.teleport_flash(origin),
            Event::BulletHitFlesh => {
                self.bullet_trail(entity.other_entity, origin);
                self.bleed(origin, EntityId(parameter));
            }
            Event::BulletHitWall if !self.foresees_shots(entity.other_entity) => {
                self.bullet_trail(entity.other_entity, origin);
                self.impact(Shot { weapon: WeaponId::MACHINEGUN, ..shot }, Struck::Stone);
            }
            Event::Shotgun if !self.foresees_shots(entity.other_entity) => {
                self.pellets(WeaponId::SHOTGUN, entity.other_entity, origin, entity.origin2, parameter)
            }
            Event::RailTrail if !self.foresees_shots(EntityId(entity.client_num)) => {
                self.rail_trail(EntityId(entity.client_num), entity.origin2, Shot { weapon: WeaponId::RAILGUN, ..shot })
            }
            Event::MissileHit => self.impact(shot, Struck::Body(entity.other_entity)),
            Event::MissileMiss => self.impact(shot, Struck::Stone),
            Event::MissileMissMetal => self.impact(shot, Struck::Metal),
            Event::GibPlayer => self.gib(origin),
            Event::Obituary => self.obituary(entity),
            Event::ScorePlum if entity.other_entity == self.viewer() => self.score_plum(origin, entity.time),
            Event::Kamikaze => self.kamikaze(origin),
            Event::ObeliskExplode => self.obelisk_blast(origin),
            Event::InvulnerabilityImpact => self.shield_ripple(origin, entity.angles),
            Event::Juiced => self.juice(origin),
            Event::LightningBolt | Event::DebugLine => self.stray_bolt(entity.origin2, origin),
            _ => {}
        }
    }

    /// What an event does only when it happens to the viewer.
    fn feel_event(&mut self, event: Event, parameter: i32) {
        let steps_past = |first: Event| (event.wire() - first.wire() + 1) as f32;
        match event {
            // Interpolation between snapshots has already smoothed a step that was not predicted.
            Event::Step4 | Event::Step8 | Event::Step12 | Event::Step16 if self.is_predicting() => {
                self.camera.step_up(4.0 * steps_past(Event::Step4), self.now)
            }
            Event::FallShort | Event::FallMedium | Event::FallFar => {
                self.camera.landing = Jolt::new(8.0 * steps_past(Event::FallShort), self.now, 150.0, 300.0);
            }
            Event::NoAmmo => {
                let loaded =
                    WeaponId::all().rfind(|&weapon| self.player.can_fire(weapon) && !self.tables.is_hook(weapon));
                self.selected = loaded.unwrap_or(self.selected);
            }
            Event::ItemPickup => self.pick_up(ItemId(parameter)),
            _ => {}
        }
    }

    fn pick_up(&mut self, id: ItemId) {
        let Some(item) = self.tables.item(id) else { return };
        self.log(text!("You picked up: ", item.name, "\n"));
        self.hud.add_pickup(id, self.now);
        if let ItemKind::Weapon(weapon) = item.kind
            && self.settings.auto_switch.is_on()
            && weapon != WeaponId::MACHINEGUN
            && !self.tables.is_hook(weapon)
            && self.is_newly_loaded(weapon)
        {
            self.selected = weapon;
        }
    }

    fn use_holdable(&mut self, user: &EntityState, holdable: Option<Holdable>) {
        let name = match holdable {
            None => sound::NOTHING_TO_USE,
            Some(Holdable::Medkit) => sound::MEDKIT,
            Some(Holdable::Invulnerability) => sound::SHIELD,
            Some(_) => "",
        };
        self.media.play_on(name, user.number);
    }

    pub(crate) fn play_one_of(&mut self, names: &[&'static str], entity: EntityId) {
        self.media.play_on(self.random.pick(names).unwrap_or(&""), entity);
    }

    fn cry(&self, entity: &EntityState, name: &str) {
        if let Some(cry) = self.level.character(entity).and_then(|character| character.voice.cry(name.as_bytes())) {
            self.host.start_sound(cry, entity.number, SoundChannel::VOICE, None);
        }
    }

    pub(crate) fn wince(&mut self, entity: &EntityState, origin: Vec3, health: i32) {
        let (now, pose) = (self.now, &mut self.timeline.memory(entity.number).pose);
        if pose.winced_at.is_some_and(|time| now - time < PAIN_INTERVAL) {
            return;
        }
        pose.wince(now);
        if self.is_wet(origin + MOUTH) {
            return self.play_one_of(GURGLES, entity.number);
        }
        self.cry(entity, ["pain25_1", "pain50_1", "pain75_1", "pain100_1"][(health / 25).clamp(0, 3) as usize]);
    }

    fn fire(&mut self, shooter: &EntityState, origin: Vec3) {
        let (weapon, now) = (WeaponId::from_wire(shooter.weapon), self.now);
        let (look, last_shot) = (self.look(weapon), self.timeline.memory(shooter.number).pose.fired_at.replace(now));
        if !look.is_continuous || last_shot.is_none_or(|time| now - time > BURST_GAP) {
            self.play_one_of(look.shots, shooter.number);
            if shooter.has(Powerup::Quad) {
                self.media.play_on(sound::QUAD_SHOT, shooter.number);
            }
        }
        if let Some(brass) = look.brass {
            self.eject(brass, origin, shooter.apos.base);
        }
        if self.foresees_shots(shooter.number) {
            self.foresee_shot(weapon);
        }
    }
}
