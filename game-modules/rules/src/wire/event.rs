wire_enum! {
    /// Something that a client shows or plays once.
    Event {
        None, Footstep, FootstepMetal, FootSplash, FootWade, Swim, Step4, Step8, Step12, Step16,
        FallShort, FallMedium, FallFar, JumpPad, Jump, WaterTouch, WaterLeave, WaterUnder, WaterClear,
        ItemPickup, GlobalItemPickup, NoAmmo, ChangeWeapon, FireWeapon,
        /// Using a holdable is this number plus the holdable's.
        UseItem,
        ItemRespawn = 40, ItemPop, TeleportIn, TeleportOut, GrenadeBounce, GeneralSound, GlobalSound, GlobalTeamSound,
        BulletHitFlesh, BulletHitWall, MissileHit, MissileMiss, MissileMissMetal, RailTrail, Shotgun,
        Pain = 56, Death1, Death2, Death3, Obituary, PowerupQuad, PowerupBattleSuit, PowerupRegeneration, GibPlayer,
        ScorePlum, MineStick, MineTrigger, Kamikaze, ObeliskExplode, ObeliskPain, InvulnerabilityImpact, Juiced,
        LightningBolt, DebugLine, StopLoopingSound, Taunt,
    }
}

impl Event {
    /// Count up beside the event in an entity, so that the same event can happen twice running.
    pub const SEQUENCE_BITS: i32 = 0x300;
    /// How long an event stays on its entity, in milliseconds.
    pub const LIFETIME: i32 = 300;

    /// Puts an event's number in an entity's `event` field.
    pub fn attach(number: i32, field: &mut i32) {
        *field = (((*field & Self::SEQUENCE_BITS) + 0x100) & Self::SEQUENCE_BITS) | number;
    }
}

wire_enum! {
    /// What did the damage.
    MeansOfDeath {
        Unknown, Shotgun, Gauntlet, Machinegun, Grenade, GrenadeSplash, Rocket, RocketSplash, Plasma, PlasmaSplash,
        Railgun, Lightning, Bfg, BfgSplash, Water, Slime, Lava, Crush, Telefrag, Falling, Suicide, TargetLaser,
        TriggerHurt, Nail, Chaingun, ProximityMine, Kamikaze, Juiced, Grapple,
    }
}

impl MeansOfDeath {
    /// As `games.log` spells it: `MOD_ROCKET_SPLASH`.
    pub fn log_name(self) -> String {
        let mut name = String::from("MOD");
        for letter in format!("{self:?}").chars() {
            name.extend(letter.is_ascii_uppercase().then_some('_'));
            name.push(letter.to_ascii_uppercase());
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_openarenas() {
        let events = [Event::FireWeapon, Event::UseItem, Event::Shotgun, Event::Obituary, Event::Taunt];
        assert_eq!(events.map(Event::wire), [23, 24, 54, 60, 76]);
        assert_eq!(Event::from_wire(55), None);
        assert_eq!(MeansOfDeath::from_wire(22).unwrap().log_name(), "MOD_TRIGGER_HURT");
    }

    #[test]
    fn a_repeated_event_changes_the_field() {
        let mut field = 0;
        let seen = [(); 5].map(|()| {
            Event::attach(Event::Pain.wire(), &mut field);
            field
        });
        assert_eq!(seen, [0x138, 0x238, 0x338, 0x38, 0x138]);
    }
}
