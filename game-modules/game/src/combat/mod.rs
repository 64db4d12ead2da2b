//! Firing, hurting and dying.

mod damage;
mod death;
mod fire;
mod lag;
mod missiles;
mod shield;
mod sticky;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::ClientId;
use temblor_rules::wire::MeansOfDeath;

pub(crate) use death::Corpse;
pub use fire::Shot;
pub(crate) use lag::Trail;
pub(crate) use missiles::Projectile;

/// Damage on its way to a victim.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// `None` is the world.
    pub attacker: Option<ClientId>,
    /// Before armour.
    pub damage: i32,
    /// What the obituary blames.
    pub means: MeansOfDeath,
    /// Where it pushes the victim, if it does.
    pub direction: Option<Vec3>,
    /// What can stop it.
    pub protection: Protection,
}

/// What can stop a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protection {
    /// Being a team-mate, god mode and spawn protection stop it, and the battle suit halves it.
    Applies,
    /// The battle suit stops it too.
    SuitIsEnough,
    /// None of those stops it.
    Ignored,
}

impl Hit {
    /// Damage from the map, which pushes nobody.
    pub fn by_world(damage: i32, means: MeansOfDeath) -> Self {
        Self { attacker: None, damage, means, direction: None, protection: Protection::Applies }
    }

    /// Damage that nobody survives.
    pub fn fatal(attacker: Option<ClientId>, means: MeansOfDeath) -> Self {
        Self { attacker, damage: 100_000, means, direction: None, protection: Protection::Ignored }
    }
}

/// A point of impact in whole units, which are cheaper to send, rounded towards the shot's source and so out of the wall.
fn snap_towards(point: Vec3, source: Vec3) -> Vec3 {
    Vec3::select(source.cmple(point), point.floor(), point.ceil())
}
