//! The one thing that movement asks of its surroundings.

use glam::Vec3;
use temblor_abi::{Bounds, Contents, Trace};

/// The map and its solid entities, as one player meets them: that player's own body is never hit.
pub trait Collision {
    /// Moves a box until it meets something in `mask`, and names what it met.
    fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, mask: Contents) -> Trace;

    /// What a point is inside.
    fn contents(&self, point: Vec3) -> Contents;
}

/// What stops what.
pub mod mask {
    use temblor_abi::Contents;

    /// A dead player or a spectator.
    pub const GHOST: Contents = Contents::SOLID.union(Contents::PLAYER_CLIP);
    /// A living player.
    pub const PLAYER: Contents = GHOST.union(Contents::BODY);
    /// A bullet or a missile.
    pub const SHOT: Contents = Contents::SOLID.union(Contents::BODY).union(Contents::CORPSE);
    /// What a player swims in.
    pub const LIQUID: Contents = Contents::WATER.union(HARMFUL);
    /// The liquids that burn.
    pub const HARMFUL: Contents = Contents::LAVA.union(Contents::SLIME);
}
