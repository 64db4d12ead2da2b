//! Collision, PVS and areas: the questions that a map's geometry answers.
//!
//! A [`World`] never changes once it is built, so threads share it freely, and a query neither allocates nor locks.
//! Results agree with Quake III's to the bit, because a client predicts with them what its server will compute.
//!
//! - [`World::trace`] and [`World::point_contents`] run against one [`Shape`]. Looping over entities is the caller's.
//! - [`World::locate`], [`World::locate_box`] and [`World::sees`] answer visibility.
//! - [`AreaPortals`] is the one part that a running level changes.

mod areas;
mod brush;
mod build;
mod geometry;
mod hull;
mod patch;
mod shape;
mod sweep;
mod tree;
mod visibility;

pub use areas::{Area, AreaPortals, PortalNotOpen};
pub use build::WorldError;
pub use shape::{InlineModel, NoSuchModel, Path, Placement, Shape};
pub use visibility::{Cluster, Location};

/// A map's solids, in the tree that sorts them.
pub struct World {
    nodes: Vec<tree::Node>,
    leaves: Vec<tree::Leaf>,
    models: Vec<shape::Model>,
    /// Indexes into `solids`, in runs that leaves and models refer to.
    members: Vec<usize>,
    solids: Vec<tree::Solid>,
    sides: Vec<brush::Side>,
    clip_nodes: Vec<hull::Node>,
    visibility: Option<temblor_formats::bsp::Visibility>,
    area_count: usize,
}
