wire_enum! {
    /// The slots of a player's `stats`, which a respawn clears.
    Stat {
        Health,
        /// An item's index.
        Holdable,
        /// An item's index.
        Rune,
        /// A bit for each weapon.
        Weapons,
        Armor, DeadYaw,
        /// A bit for each client below 16 who wants the warm-up or the intermission to end.
        ClientsReady,
        MaxHealth,
    }
}

wire_enum! {
    /// The slots of a player's `persistent` numbers, which outlast a death.
    Persistent {
        Score, Hits,
        /// A [`Rank`], or in a team game a [`TeamLead`](super::TeamLead).
        Rank,
        Team, SpawnCount, PlayerEvents, Attacker,
        /// The last victim's `health << 8 | armor`.
        VictimCondition,
        Deaths, Impressive, Excellent, Defend, Assist, GauntletFrags, Captures,
    }
}

wire_enum! {
    /// The slots of a player's `powerups`, each holding the time at which it runs out.
    Powerup {
        Quad = 1, BattleSuit, Haste, Invisibility, Regeneration, Flight, RedFlag, BlueFlag, NeutralFlag, Scout, Guard,
        Doubler, AmmoRegeneration, Invulnerability,
    }
}

wire_enum! {
    /// An item that is kept until it is used.
    Holdable { Teleporter = 1, Medkit, Kamikaze, Portal, Invulnerability }
}

wire_enum! {
    /// Which rules move a player. From `Dead` on, input moves nothing.
    MoveType { Normal, Noclip, Spectator, Dead, Frozen, Intermission, Podium }
}

wire_enum! {
    WeaponState { Ready, Raising, Dropping, Firing }
}

bitflags::bitflags! {
    /// What movement remembers between commands.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct MoveFlags: i32 {
        const DUCKED = 1;
        const JUMP_HELD = 2;
        const BACKWARDS_JUMP = 8;
        const BACKWARDS_RUN = 16;
        const TIME_LAND = 32;
        /// No friction, and little control.
        const TIME_KNOCKBACK = 64;
        const TIME_WATER_JUMP = 256;
        /// No jumping or firing until the buttons are released.
        const RESPAWNED = 512;
        const USE_HELD = 1024;
        const GRAPPLE_PULL = 2048;
        const FOLLOW = 4096;
        const SCOREBOARD = 8192;
        const SHIELD_EXPANDED = 16384;
        const ROUND_WARMUP = 32768;
        /// The flags that end with the movement timer.
        const TIMED = Self::TIME_LAND.bits() | Self::TIME_KNOCKBACK.bits() | Self::TIME_WATER_JUMP.bits();
    }

    /// The cvar `dmflags`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct DmFlags: i32 {
        const NO_FALL_DAMAGE = 8;
        const FIXED_FOV = 16;
        const NO_FOOTSTEPS = 32;
        const INSTANT_WEAPON_CHANGE = 64;
        const NO_STRAFE_GAIN = 128;
        const TOTAL_INVISIBILITY = 256;
        /// A vote can pass without most of the voters taking part.
        const LIGHT_VOTING = 512;
        const NO_SELF_DAMAGE = 1024;
    }

    /// The bits of [`Persistent::PlayerEvents`]. Each *flips* when its event happens.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PlayerEvents: i32 {
        /// An enemy took a power-up from under the player's nose.
        const DENIED = 1;
        /// Killed by a gauntlet.
        const HUMILIATED = 2;
        /// A flag's carrier was killed just short of a capture.
        const NEAR_CAPTURE = 4;
    }
}

/// A player's place outside team games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank {
    /// How many players have a higher score.
    pub behind: i32,
    pub tied: bool,
}

impl Rank {
    const TIED: i32 = 0x4000;

    pub fn from_wire(number: i32) -> Self {
        Self { behind: number & !Self::TIED, tied: number & Self::TIED != 0 }
    }

    pub fn wire(self) -> i32 {
        self.behind | if self.tied { Self::TIED } else { 0 }
    }
}
