//! Gun game: frags take you up a ladder of weapons, and a frag with the last one wins.

use temblor_rules::WeaponId;

/// The cvar with the frags that each rung takes. It is in the server's info, so that clients can read it.
pub const FRAGS_A_RUNG: &str = "gg_frags";

/// From the first weapon to the last.
pub const LADDER: [WeaponId; 7] = [
    WeaponId::ROCKET_LAUNCHER,
    WeaponId::LIGHTNING,
    WeaponId::PLASMA_GUN,
    WeaponId::RAILGUN,
    WeaponId::SHOTGUN,
    WeaponId::MACHINEGUN,
    WeaponId::GAUNTLET,
];

/// The place on the ladder that a score reaches; past the end for one that has won.
pub fn rung(score: i32, frags_a_rung: i32) -> usize {
    (score.max(0) / frags_a_rung.max(1)) as usize
}
