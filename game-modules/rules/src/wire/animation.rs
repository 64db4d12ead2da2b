wire_enum! {
    /// What a player's legs, torso or both are doing. The numbers are the rows of a model's `animation.cfg`.
    Animation {
        Death1, Dead1, Death2, Dead2, Death3, Dead3,
        Gesture, Attack, MeleeAttack, Drop, Raise, Stand, MeleeStand,
        CrouchWalk, Walk, Run, Back, Swim, Jump, Land, JumpBack, LandBack, Idle, CrouchIdle, Turn,
        GetFlag, GuardBase, Patrol, FollowMe, Affirmative, Negative,
        CrouchBack = 32, WalkBack,
    }
}

impl Animation {
    /// Flips whenever an animation starts, so that a client sees the same one start again.
    const TOGGLE: i32 = 128;

    /// What a `legs_anim` or `torso_anim` field is playing.
    pub fn playing_in(field: i32) -> Option<Self> {
        Self::from_wire(field & !Self::TOGGLE)
    }

    /// Starts this animation in such a field.
    pub fn start_in(self, field: &mut i32) {
        *field = (!*field & Self::TOGGLE) | self.wire();
    }
}
