//! A typed view of a player's state.

use glam::Vec3;
use temblor_abi::{EntityId, EntityState, PlayerState, Trajectory, TrajectoryKind, UserCmd, angles};

use crate::WeaponId;
use crate::wire::{EntityFlags, EntityKind, Event, MoveFlags, MoveType, Persistent, Powerup, Stat, Team, WeaponState};

/// What the stock game means by the numbers in a [`PlayerState`].
#[allow(missing_docs, reason = "most are plain getters and setters")]
pub trait Player {
    /// A body with this much health or less has burst.
    const GIB_HEALTH: i32 = -40;

    fn stat(&self, stat: Stat) -> i32;
    fn stat_mut(&mut self, stat: Stat) -> &mut i32;
    fn persistent(&self, slot: Persistent) -> i32;
    fn persistent_mut(&mut self, slot: Persistent) -> &mut i32;
    fn move_type(&self) -> MoveType;
    fn move_flags(&self) -> MoveFlags;
    fn set_move_flags(&mut self, flags: MoveFlags, on: bool);
    fn entity_flags(&self) -> EntityFlags;
    fn set_entity_flags(&mut self, flags: EntityFlags, on: bool);
    fn weapon_phase(&self) -> WeaponState;
    /// The weapon in hand.
    fn held(&self) -> WeaponId;
    /// Negative for a weapon that needs none.
    fn rounds(&self, weapon: WeaponId) -> i32;
    fn rounds_mut(&mut self, weapon: WeaponId) -> &mut i32;
    fn has(&self, powerup: Powerup) -> bool;
    /// When the power-up runs out; 0 without it.
    fn powerup_mut(&mut self, powerup: Powerup) -> &mut i32;
    /// Queues an event that the player's own client predicts.
    fn add_event(&mut self, event: i32, parameter: i32);
    /// Turns the view, given the player's latest command.
    fn face(&mut self, view: Vec3, command: &UserCmd);
    /// Launches the player from a jump pad, if it affects them.
    fn touch_jump_pad(&mut self, pad: &EntityState);
    /// Forgets a pad that was not touched during the last command, so that the next touch is heard.
    fn leave_jump_pad(&mut self);
    /// Writes what others see of this player, all but events.
    fn describe(&self, entity: &mut EntityState);

    fn health(&self) -> i32 {
        self.stat(Stat::Health)
    }

    fn is_alive(&self) -> bool {
        self.health() > 0
    }

    fn team(&self) -> Team {
        Team::from_wire(self.persistent(Persistent::Team)).unwrap_or(Team::Free)
    }

    fn is_spectator(&self) -> bool {
        self.move_type() == MoveType::Spectator || self.team() == Team::Spectator
    }

    /// The team whose flag the player carries.
    fn carried_flag(&self) -> Option<Team> {
        Team::SIDES.into_iter().find(|team| team.flag().is_some_and(|flag| self.has(flag)))
    }

    fn owns(&self, weapon: WeaponId) -> bool {
        self.stat(Stat::Weapons) & weapon.bit() != 0
    }

    /// Whether the weapon is owned and loaded.
    fn can_fire(&self, weapon: WeaponId) -> bool {
        self.owns(weapon) && self.rounds(weapon) != 0
    }

    fn grant(&mut self, weapon: WeaponId) {
        *self.stat_mut(Stat::Weapons) |= weapon.bit();
    }
}

impl Player for PlayerState {
    fn stat(&self, stat: Stat) -> i32 {
        self.stats[stat as usize]
    }

    fn stat_mut(&mut self, stat: Stat) -> &mut i32 {
        &mut self.stats[stat as usize]
    }

    fn persistent(&self, slot: Persistent) -> i32 {
        self.persistant[slot as usize]
    }

    fn persistent_mut(&mut self, slot: Persistent) -> &mut i32 {
        &mut self.persistant[slot as usize]
    }

    fn move_type(&self) -> MoveType {
        MoveType::from_wire(self.pm_type).unwrap_or(MoveType::Frozen)
    }

    fn move_flags(&self) -> MoveFlags {
        MoveFlags::from_bits_retain(self.pm_flags)
    }

    fn set_move_flags(&mut self, flags: MoveFlags, on: bool) {
        self.pm_flags = if on { self.pm_flags | flags.bits() } else { self.pm_flags & !flags.bits() };
    }

    fn entity_flags(&self) -> EntityFlags {
        EntityFlags::from_bits_retain(self.flags)
    }

    fn set_entity_flags(&mut self, flags: EntityFlags, on: bool) {
        self.flags = if on { self.flags | flags.bits() } else { self.flags & !flags.bits() };
    }

    fn weapon_phase(&self) -> WeaponState {
        WeaponState::from_wire(self.weapon_state).unwrap_or(WeaponState::Ready)
    }

    fn held(&self) -> WeaponId {
        WeaponId::from_wire(self.weapon)
    }

    fn rounds(&self, weapon: WeaponId) -> i32 {
        self.ammo[weapon.index()]
    }

    fn rounds_mut(&mut self, weapon: WeaponId) -> &mut i32 {
        &mut self.ammo[weapon.index()]
    }

    fn has(&self, powerup: Powerup) -> bool {
        self.powerups[powerup as usize] != 0
    }

    fn powerup_mut(&mut self, powerup: Powerup) -> &mut i32 {
        &mut self.powerups[powerup as usize]
    }

    fn add_event(&mut self, event: i32, parameter: i32) {
        let slot = (self.event_sequence & 1) as usize;
        (self.events[slot], self.event_parms[slot]) = (event, parameter);
        self.event_sequence = self.event_sequence.wrapping_add(1);
    }

    fn face(&mut self, view: Vec3, command: &UserCmd) {
        self.delta_angles = std::array::from_fn(|axis| angles::to_short(view[axis]).wrapping_sub(command.angles[axis]));
        self.view_angles = view;
    }

    fn touch_jump_pad(&mut self, pad: &EntityState) {
        if self.move_type() != MoveType::Normal || self.has(Powerup::Flight) {
            return;
        }
        if self.jump_pad_entity != pad.number {
            let steep = pad.origin2.z.abs() >= pad.origin2.truncate().length();
            self.add_event(Event::JumpPad.wire(), steep.into());
        }
        (self.jump_pad_entity, self.jump_pad_frame, self.velocity) = (pad.number, self.pmove_frame_count, pad.origin2);
    }

    fn leave_jump_pad(&mut self) {
        if self.jump_pad_frame != self.pmove_frame_count {
            (self.jump_pad_entity, self.jump_pad_frame) = (EntityId(0), 0);
        }
    }

    fn describe(&self, entity: &mut EntityState) {
        let unseen = matches!(self.move_type(), MoveType::Intermission | MoveType::Spectator);
        let kind = if unseen || self.health() <= Self::GIB_HEALTH { EntityKind::Invisible } else { EntityKind::Player };
        let interpolated =
            |base, delta| Trajectory { kind: TrajectoryKind::INTERPOLATE, base, delta, ..Trajectory::default() };
        let mut flags = self.entity_flags();
        flags.set(EntityFlags::DEAD, !self.is_alive());
        *entity = EntityState {
            number: EntityId(self.client_num),
            kind: kind.wire(),
            flags: flags.bits(),
            pos: interpolated(self.origin.trunc(), self.velocity),
            apos: interpolated(self.view_angles.trunc(), Vec3::ZERO),
            angles2: Vec3::new(0.0, self.movement_dir as f32, 0.0),
            client_num: self.client_num,
            legs_anim: self.legs_anim,
            torso_anim: self.torso_anim,
            weapon: self.weapon,
            ground_entity: self.ground_entity,
            powerups: (0..).zip(self.powerups).map(|(bit, until)| i32::from(until != 0) << bit).sum(),
            loop_sound: self.loop_sound,
            generic1: self.generic1,
            ..*entity
        };
    }
}
