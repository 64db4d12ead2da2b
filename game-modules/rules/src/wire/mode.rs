use super::Powerup;

wire_enum! {
    /// The cvar `g_gametype`.
    GameType {
        FreeForAll, Tournament, SinglePlayer, TeamDeathmatch, CaptureTheFlag, OneFlag, Overload, Harvester,
        Elimination, FlagElimination, LastManStanding, DoubleDomination, Domination,
    }
}

impl GameType {
    /// Whether red plays blue.
    pub fn has_teams(self) -> bool {
        self >= Self::TeamDeathmatch && self != Self::LastManStanding
    }

    /// Whether `capturelimit` ends it, in place of `fraglimit`.
    pub fn counts_captures(self) -> bool {
        self.has_teams() && self != Self::TeamDeathmatch
    }

    /// What players call it.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What the `gametype` key of a map's entity calls it.
    pub fn keyword(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::FreeForAll => ("Free for all", "ffa"),
            Self::Tournament => ("Tournament", "tournament"),
            Self::SinglePlayer => ("Single player", "single"),
            Self::TeamDeathmatch => ("Team deathmatch", "team"),
            Self::CaptureTheFlag => ("Capture the flag", "ctf"),
            Self::OneFlag => ("One flag", "oneflag"),
            Self::Overload => ("Overload", "obelisk"),
            Self::Harvester => ("Harvester", "harvester"),
            Self::Elimination => ("Elimination", "elimination"),
            Self::FlagElimination => ("Flag elimination", "ctf"),
            Self::LastManStanding => ("Last man standing", "lms"),
            Self::DoubleDomination => ("Double domination", "dd"),
            Self::Domination => ("Domination", "dom"),
        }
    }
}

wire_enum! {
    /// Outside team games, those who play are on `Free`.
    Team { Free, Red, Blue, Spectator }
}

impl Team {
    /// The two that play a team game, in the order of the configstrings that come in pairs.
    pub const SIDES: [Self; 2] = [Self::Red, Self::Blue];

    /// Its place in [`Team::SIDES`].
    pub fn side(self) -> Option<usize> {
        Self::SIDES.iter().position(|&side| side == self)
    }

    /// Blue for red and red for blue. The other two have no opposite, and give themselves.
    pub fn opponent(self) -> Self {
        self.side().map_or(self, |side| Self::SIDES[1 - side])
    }

    /// What the carrier of this team's flag has.
    pub fn flag(self) -> Option<Powerup> {
        self.side().map(|side| [Powerup::RedFlag, Powerup::BlueFlag][side])
    }

    /// In lower case, as the command `team` takes it.
    pub fn name(self) -> &'static str {
        ["free", "red", "blue", "spectator"][self as usize]
    }
}

wire_enum! {
    /// In a team game, this is every player's [`Persistent::Rank`](super::Persistent::Rank).
    TeamLead { Red, Blue, Tied }
}

wire_enum! {
    /// A digit of [`config::FLAGS`](super::config::FLAGS).
    FlagStatus { Home, Carried, Dropped }
}

wire_enum! {
    /// The parameter of [`Event::GlobalTeamSound`](super::Event::GlobalTeamSound).
    TeamSound {
        /// Red has scored.
        RedCapture,
        BlueCapture,
        /// The *blue* flag has gone home.
        RedReturn,
        BlueReturn,
        /// Red has taken the *blue* flag.
        RedTaken,
        BlueTaken, RedObeliskAttacked, BlueObeliskAttacked, RedScored, BlueScored, RedTookLead, BlueTookLead,
        TeamsTied, Kamikaze,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_openarenas() {
        let with_teams: Vec<i32> =
            GameType::ALL.iter().filter(|mode| mode.has_teams()).map(|mode| mode.wire()).collect();
        assert_eq!(with_teams, [3, 4, 5, 6, 7, 8, 9, 11, 12]);
        assert_eq!([TeamSound::RedTaken, TeamSound::TeamsTied].map(TeamSound::wire), [4, 12]);
    }
}
