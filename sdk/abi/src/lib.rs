//! Quake III's module ABI, bit for bit, declared once for the host and for modules.
//!
//! A module exports `memory` and `vmMain(command, a0..a11)`, and imports `env.syscall(number, args)`, where `args`
//! points at an array of 32-bit words. [`entry`] numbers the calls into a module and [`syscall`] the calls out of it.
//! Every struct here is plain data with the layout that it has in module memory, so flags and kinds keep whatever
//! bits the other side wrote.

pub mod angles;
pub mod entry;
pub mod limits;
pub mod syscall;

mod client;
mod collision;
mod entity;
mod font;
mod ids;
mod keys;
mod macros;
mod player;
mod render;
mod system;

pub use client::{ConnectionState, GameState, ServerList, Snapshot, SnapshotFlags, SoundChannel, UiClientState};
pub use collision::{Bounds, Contents, Plane, SurfaceFlags, Trace};
pub use entity::{EntityShared, EntityState, ServerFlags, SharedEntity, Trajectory, TrajectoryKind};
pub use font::{BakedFont, Font, FontMetrics, Glyph};
pub use glam::Vec3;
pub use ids::{ClientId, EntityId, ModelId, ShaderId, SkinId, SoundId};
pub use keys::{Key, KeyCatcher};
pub use player::{Buttons, PlayerState, UserCmd};
pub use render::{
    GlConfig, MarkFragment, Orientation, PolyVert, RefDef, RefEntity, RefEntityKind, RenderFlags, ViewFlags,
};
pub use system::{Bool, CvarFlags, ExecWhen, FileMode, ModuleKind, RealTime, STAND_IN, ScriptToken, SeekFrom, VmCvar};
