//! Changing and firing weapons, and using what is held. Only the timing is here: the server acts on the events.

use temblor_abi::Buttons;

use super::slice::Slice;
use crate::wire::{Animation, DmFlags, Event, Holdable, MoveFlags, Powerup, Stat, WeaponState};
use crate::{Collision, ItemId, ItemKind, Player, WeaponId};

const DROP_TIME: i32 = 200;
const RAISE_TIME: i32 = 250;
const DRY_FIRE_TIME: i32 = 500;
const BARE_HANDED_REFIRE: i32 = 400;
/// This many rounds are never used up.
const BOTTOMLESS: i32 = 999;

impl<W: Collision> Slice<'_, W> {
    pub(super) fn handle_weapon(&mut self) {
        if self.is(MoveFlags::RESPAWNED) || self.player.is_spectator() {
            return;
        }
        if !self.player.is_alive() {
            self.player.weapon = 0;
            return;
        }
        if !self.command.buttons.contains(Buttons::USE_HOLDABLE) {
            self.player.set_move_flags(MoveFlags::USE_HELD, false);
        } else if !self.is(MoveFlags::USE_HELD) {
            return self.use_holdable();
        }
        if self.player.weapon_time > 0 {
            self.player.weapon_time -= self.milliseconds;
        }
        let may_change = match self.player.weapon_phase() {
            WeaponState::Ready | WeaponState::Raising => true,
            WeaponState::Firing => self.player.weapon_time <= 0,
            WeaponState::Dropping => false,
        };
        if may_change && self.wanted_weapon().is_some_and(|wanted| wanted != self.player.held()) {
            self.player.weapon_state = WeaponState::Dropping.wire();
            if self.take_time_changing(Animation::Drop, DROP_TIME) {
                self.emit(Event::ChangeWeapon);
            }
        }
        match self.player.weapon_phase() {
            _ if self.player.weapon_time > 0 => {}
            WeaponState::Dropping => {
                self.player.weapon = self.wanted_weapon().unwrap_or_default().wire().into();
                self.player.weapon_state = WeaponState::Raising.wire();
                self.take_time_changing(Animation::Raise, RAISE_TIME);
            }
            WeaponState::Raising => {
                self.player.weapon_state = WeaponState::Ready.wire();
                self.start_torso(self.ready_pose());
            }
            WeaponState::Ready | WeaponState::Firing => self.pull_trigger(),
        }
    }

    fn wanted_weapon(&self) -> Option<WeaponId> {
        let wanted = WeaponId::from_wire(self.command.weapon.into());
        (self.setup.tables.weapon(wanted).is_some() && self.player.owns(wanted)).then_some(wanted)
    }

    /// Plays one half of a weapon change, unless changes are instant.
    fn take_time_changing(&mut self, animation: Animation, time: i32) -> bool {
        let takes_time = !self.setup.physics.flags.contains(DmFlags::INSTANT_WEAPON_CHANGE);
        if takes_time {
            self.player.weapon_time = self.player.weapon_time.saturating_add(time);
            self.start_torso(animation);
        }
        takes_time
    }

    fn use_holdable(&mut self) {
        let holdable = match self.setup.tables.item(ItemId(self.player.stat(Stat::Holdable))).map(|item| item.kind) {
            Some(ItemKind::Holdable(holdable)) => Some(holdable),
            _ => None,
        };
        if holdable == Some(Holdable::Medkit) && self.player.health() >= self.player.stat(Stat::MaxHealth) + 25 {
            return;
        }
        self.player.set_move_flags(MoveFlags::USE_HELD, true);
        self.player.add_event(Event::UseItem.wire() + holdable.map_or(0, Holdable::wire), 0);
        *self.player.stat_mut(Stat::Holdable) = 0;
    }

    fn pull_trigger(&mut self) {
        let weapon = self.player.held();
        let melee = self.setup.tables.is_melee(weapon);
        if !self.command.buttons.contains(Buttons::ATTACK) || (melee && !self.setup.melee_hit) {
            (self.player.weapon_time, self.player.weapon_state) = (0, WeaponState::Ready.wire());
            return;
        }
        self.start_torso(if melee { Animation::MeleeAttack } else { Animation::Attack });
        self.player.weapon_state = WeaponState::Firing.wire();
        match self.player.rounds(weapon) {
            0 => {
                self.player.weapon_time += DRY_FIRE_TIME;
                return self.emit(Event::NoAmmo);
            }
            1..BOTTOMLESS => *self.player.rounds_mut(weapon) -= 1,
            _ => {}
        }
        self.emit(Event::FireWeapon);
        let refire = self.setup.tables.weapon(weapon).map_or(BARE_HANDED_REFIRE, |weapon| weapon.refire);
        self.player.weapon_time += (f64::from(refire) / self.rate_of_fire()) as i32;
    }

    fn rate_of_fire(&self) -> f64 {
        match self.setup.tables.item(ItemId(self.player.stat(Stat::Rune))).map(|item| item.kind) {
            Some(ItemKind::Rune(Powerup::Scout)) => 1.5,
            Some(ItemKind::Rune(Powerup::AmmoRegeneration)) => 1.3,
            _ if self.player.has(Powerup::Haste) => 1.3,
            _ => 1.0,
        }
    }
}
