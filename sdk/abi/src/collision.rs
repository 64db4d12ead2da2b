//! What space holds, and what a trace through it finds.

use glam::Vec3;

use crate::macros::{flags, layout};
use crate::{Bool, EntityId};

flags! {
    /// What a brush or an entity is made of. As a mask, what a trace stops at.
    Contents {
        SOLID = 0x1,
        LAVA = 0x8,
        SLIME = 0x10,
        WATER = 0x20,
        FOG = 0x40,
        NOT_TEAM1 = 0x80,
        NOT_TEAM2 = 0x100,
        NO_BOT_CLIP = 0x200,
        AREA_PORTAL = 0x8000,
        PLAYER_CLIP = 0x1_0000,
        MONSTER_CLIP = 0x2_0000,
        TELEPORTER = 0x4_0000,
        JUMP_PAD = 0x8_0000,
        CLUSTER_PORTAL = 0x10_0000,
        DO_NOT_ENTER = 0x20_0000,
        BOT_CLIP = 0x40_0000,
        MOVER = 0x80_0000,
        ORIGIN = 0x100_0000,
        BODY = 0x200_0000,
        CORPSE = 0x400_0000,
        DETAIL = 0x800_0000,
        STRUCTURAL = 0x1000_0000,
        TRANSLUCENT = 0x2000_0000,
        TRIGGER = 0x4000_0000,
        NO_DROP = 0x8000_0000,
    }
}

impl Contents {
    /// Every bit, named or not.
    pub const ANY: Self = Self::from_bits_retain(u32::MAX);
}

flags! {
    /// How a surface behaves.
    SurfaceFlags {
        NO_DAMAGE = 0x1,
        SLICK = 0x2,
        SKY = 0x4,
        LADDER = 0x8,
        NO_IMPACT = 0x10,
        NO_MARKS = 0x20,
        FLESH = 0x40,
        NO_DRAW = 0x80,
        HINT = 0x100,
        SKIP = 0x200,
        NO_LIGHTMAP = 0x400,
        POINT_LIGHT = 0x800,
        METAL_STEPS = 0x1000,
        NO_STEPS = 0x2000,
        NON_SOLID = 0x4000,
        LIGHT_FILTER = 0x8000,
        ALPHA_SHADOW = 0x1_0000,
        NO_DLIGHT = 0x2_0000,
        DUST = 0x4_0000,
    }
}

layout! {
    /// The points where `normal · p = dist`.
    #[doc(alias = "cplane_t")]
    Plane (20 bytes) {
        /// Unit length, pointing to the front.
        normal: Vec3,
        /// Distance from the origin along the normal.
        dist: f32,
        /// 0, 1 or 2 for a normal along +x, +y or +z, else 3.
        axis: u8,
        /// Bit k is set if the normal's component k is negative.
        sign_bits: u8,
        /// Unused.
        padding: [u8; 2],
    }
}

impl Plane {
    /// The plane with `axis` and `sign_bits` filled in.
    pub fn new(normal: Vec3, dist: f32) -> Self {
        let axis = normal.to_array().iter().position(|&component| component == 1.0).unwrap_or(3) as u8;
        Self { normal, dist, axis, sign_bits: normal.cmplt(Vec3::ZERO).bitmask() as u8, padding: [0; 2] }
    }
}

layout! {
    /// How far a box got, and what stopped it.
    #[doc(alias = "trace_t")]
    Trace (56 bytes) {
        /// The box never left solid.
        all_solid: Bool,
        /// The box began in solid.
        start_solid: Bool,
        /// The share of the move that was made; 1 if nothing was hit.
        fraction: f32,
        /// Where the move ended.
        end: Vec3,
        /// The surface that was hit; meaningless when `all_solid`.
        plane: Plane,
        /// That surface's flags.
        surface: SurfaceFlags,
        /// What lies behind that surface.
        contents: Contents,
        /// What was hit, for the game's traces. cgame's leave it 0.
        entity: EntityId,
    }
}

/// A box whose sides follow the axes. The ABI passes its two corners apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The box of a ray.
    pub const POINT: Self = Self::new(Vec3::ZERO, Vec3::ZERO);

    /// The box between its lowest and highest corner.
    pub const fn new(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The box moved by `offset`.
    pub fn moved(self, offset: Vec3) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The box with every side moved outwards.
    pub fn grown(self, margin: f32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Whether the two overlap or touch.
    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && self.max.cmpge(other.min).all()
    }

    /// The middle.
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The distance from the origin to the farthest corner.
    pub fn radius(self) -> f32 {
        self.min.abs().max(self.max.abs()).length()
    }
}
