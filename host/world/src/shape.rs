//! Traces and point contents against one shape, wherever it stands.

use glam::Vec3;
use temblor_abi::angles::Basis;
use temblor_abi::{Bounds, Contents, Plane, Trace};

use temblor_formats::bsp::Clip;

use crate::World;
use crate::brush::{Brush, box_sides};
use crate::geometry::Extent;
use crate::sweep::{SKIN, Sweep};
use crate::tree::Members;

/// What a trace or a point is tested against.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// One of the map's models; model 0 is [`Shape::WORLD`].
    Model(InlineModel),
    /// An entity's box. Its contents are always [`Contents::BODY`], and it never turns.
    Box(Bounds),
}

impl Shape {
    /// The map without its entities.
    pub const WORLD: Self = Self::Model(InlineModel(0));
}

/// A model that the map has: see [`World::model`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InlineModel(usize);

/// A model was asked for that the map lacks.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the map has no inline model {index}; it has {count}")]
pub struct NoSuchModel {
    index: i32,
    count: usize,
}

/// Where a shape stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// Its position.
    pub origin: Vec3,
    /// Pitch, yaw and roll. The box that is traced does not turn with them.
    pub angles: Vec3,
}

/// A box and the straight move that it tries. With equal ends it asks whether the box fits there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Path {
    /// Where the box's origin starts.
    pub start: Vec3,
    /// Where it would end.
    pub end: Vec3,
    /// The box, relative to its origin.
    pub bounds: Bounds,
    /// What stops it.
    pub mask: Contents,
}

pub(crate) struct Model {
    pub members: Members,
    pub bounds: Bounds,
    /// What a model of a Quake map has in place of members.
    pub hulls: Option<[Clip; 3]>,
}

impl World {
    /// How many models the map has, the world included.
    pub fn model_count(&self) -> usize {
        self.models.len()
    }

    /// The model that entities name as `*index`.
    pub fn model(&self, index: i32) -> Result<InlineModel, NoSuchModel> {
        let count = self.models.len();
        usize::try_from(index).ok().filter(|&index| index < count).map(InlineModel).ok_or(NoSuchModel { index, count })
    }

    /// A box around a model, one unit wider on every side than the map says.
    pub fn model_bounds(&self, model: InlineModel) -> Bounds {
        self.models.get(model.0).map(|model| model.bounds).unwrap_or_default()
    }

    /// Moves a box until it meets `shape`. The result's `entity` is left 0.
    ///
    /// A path with a number that is not finite gets nowhere: its fraction is 0, with no flags.
    #[doc(alias = "CM_BoxTrace")]
    pub fn trace(&self, shape: Shape, path: Path) -> Trace {
        let centre = path.bounds.center();
        let mut sweep = Sweep::new(path.start + centre, path.end + centre, path.bounds.max - centre, path.mask);
        self.run(shape, &mut sweep, path.start == path.end);
        result(&sweep, if sweep.fraction == 1.0 { path.end } else { path.at(sweep.fraction) })
    }

    /// As [`World::trace`], with the shape moved and turned.
    #[doc(alias = "CM_TransformedBoxTrace")]
    pub fn trace_placed(&self, shape: Shape, placement: Placement, path: Path) -> Trace {
        let (centre, frame) = (path.bounds.center(), Frame::new(shape, placement));
        let [start, end] = [path.start, path.end].map(|point| frame.to_local(point + centre));
        let mut sweep = Sweep::new(start, end, path.bounds.max - centre, path.mask);
        self.run(shape, &mut sweep, start == end);
        if let Some([forward, left, up]) = frame.axes {
            let normal = sweep.plane.normal;
            sweep.plane.normal = normal.x * forward + normal.y * left + normal.z * up;
        }
        result(&sweep, path.at(sweep.fraction))
    }

    /// The contents of every brush of `shape` that holds `point`. Patches have no inside.
    #[doc(alias = "CM_PointContents")]
    pub fn point_contents(&self, shape: Shape, point: Vec3) -> Contents {
        match shape {
            _ if let Some([points, ..]) = self.hulls(shape) => self.contents_in_hull(points, point),
            Shape::WORLD => self.contents_of(&self.leaf_at(point).members, point),
            Shape::Model(model) => {
                self.models.get(model.0).map_or(Contents::empty(), |model| self.contents_of(&model.members, point))
            }
            Shape::Box(bounds) if bounds.touches(Bounds::new(point, point)) => Contents::BODY,
            Shape::Box(_) => Contents::empty(),
        }
    }

    /// As [`World::point_contents`], with the shape moved and turned.
    #[doc(alias = "CM_TransformedPointContents")]
    pub fn point_contents_placed(&self, shape: Shape, placement: Placement, point: Vec3) -> Contents {
        self.point_contents(shape, Frame::new(shape, placement).to_local(point))
    }

    fn hulls(&self, shape: Shape) -> Option<[Clip; 3]> {
        let Shape::Model(model) = shape else { return None };
        self.models.get(model.0)?.hulls
    }

    fn run(&self, shape: Shape, sweep: &mut Sweep, resting: bool) {
        if !(sweep.start.is_finite() && sweep.end.is_finite() && sweep.half_size.is_finite()) {
            sweep.fraction = 0.0;
        } else if let Some(hulls) = self.hulls(shape) {
            self.sweep_hulls(hulls, sweep);
        } else if !resting {
            self.sweep(shape, sweep);
        } else if let Some(contents) = self.overlap(shape, sweep) {
            sweep.stick_in(contents);
        }
    }

    fn sweep(&self, shape: Shape, sweep: &mut Sweep) {
        match shape {
            Shape::WORLD => self.sweep_tree(sweep),
            Shape::Model(model) => {
                if let Some(model) = self.models.get(model.0) {
                    self.sweep_model(&model.members, sweep);
                }
            }
            Shape::Box(Bounds { min, max }) => {
                let extent = Extent::new(min, max);
                if sweep.mask.contains(Contents::BODY) && extent.grown(SKIN).meets(&sweep.extent) {
                    Brush { extent: &extent, contents: Contents::BODY, sides: &box_sides(min, max) }.clip(sweep);
                }
            }
        }
    }

    fn overlap(&self, shape: Shape, resting: &Sweep) -> Option<Contents> {
        match shape {
            Shape::WORLD => self.overlap_in_tree(resting),
            Shape::Model(model) => self.overlap_among(&self.models.get(model.0)?.members, resting),
            Shape::Box(Bounds { min, max }) => {
                let touches = resting.mask.contains(Contents::BODY) && Extent::new(min, max).meets(&resting.extent);
                touches.then_some(Contents::BODY)
            }
        }
    }
}

impl Path {
    fn at(&self, fraction: f32) -> Vec3 {
        if fraction == 0.0 { self.start } else { self.start + fraction * (self.end - self.start) }
    }
}

/// A placed shape's own space.
struct Frame {
    origin: Vec3,
    axes: Option<[Vec3; 3]>,
}

impl Frame {
    fn new(shape: Shape, Placement { origin, angles }: Placement) -> Self {
        let turned = angles != Vec3::ZERO && matches!(shape, Shape::Model(_));
        Self { origin, axes: turned.then(|| Basis::new(angles).axes()) }
    }

    fn to_local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.origin;
        self.axes.map_or(offset, |axes| axes.map(|axis| axis.dot(offset)).into())
    }
}

fn result(sweep: &Sweep, end: Vec3) -> Trace {
    Trace {
        all_solid: sweep.all_solid.into(),
        start_solid: sweep.start_solid.into(),
        fraction: sweep.fraction,
        end,
        plane: Plane::new(sweep.plane.normal, sweep.plane.distance),
        surface: sweep.surface,
        contents: sweep.contents,
        ..Trace::default()
    }
}
