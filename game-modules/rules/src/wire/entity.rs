wire_enum! {
    /// How a client treats an entity. Numbers from [`EntityKind::Event`] up carry an event instead.
    EntityKind {
        General, Player, Item, Missile, Mover, Beam, Portal, Speaker, PushTrigger, TeleportTrigger, Invisible, Grapple,
        Team, Event,
    }
}

bitflags::bitflags! {
    /// The `flags` of an entity or a player.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct EntityFlags: i32 {
        const DEAD = 0x1;
        const TICKING = 0x2;
        /// Flips at a jump in position, which clients must not smooth over.
        const TELEPORTED = 0x4;
        const AWARD_EXCELLENT = 0x8;
        /// On an event entity: it happened to the player in `other_entity`.
        const PLAYER_EVENT = 0x10;
        const BOUNCE_HALF = 0x20;
        const AWARD_GAUNTLET = 0x40;
        const NO_DRAW = 0x80;
        const FIRING = 0x100;
        const KAMIKAZE = 0x200;
        const MOVER_STOP = 0x400;
        const AWARD_CAPTURE = 0x800;
        const TALK = 0x1000;
        const CONNECTION = 0x2000;
        const VOTED = 0x4000;
        const AWARD_IMPRESSIVE = 0x8000;
        const AWARD_DEFEND = 0x10000;
        const AWARD_ASSIST = 0x20000;
        const AWARD_DENIED = 0x40000;
        const TEAM_VOTED = 0x80000;
        /// Every medal that shows over a player's head.
        const AWARDS = 0x8 | 0x40 | 0x800 | 0x8000 | 0x10000 | 0x20000;
    }
}
