//! Walks the map into a list of visible surfaces, on a thread of its own.
//!
//! The walk finds the leafs that any view within a margin of this one could see, and is reused while the view stays
//! within it. Each frame then tests just those leafs and their surfaces, so a reused list equals a fresh one.

use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use temblor_abi::Bounds;
use temblor_abi::limits::AREA_MASK_BYTES;
use temblor_formats::bsp::{Child, Leaf};

use crate::geometry::{Frustum, NO_BOUNDS, half_size};
use crate::graphics::Meter;
use crate::worker::Worker;
use crate::world::{World, leaf_bounds, walk_leafs};
use crate::{SceneError, Settings, Techniques};

/// How far the eye may move, in units.
const MOVE_MARGIN: f32 = 48.0;
/// How far the normal of each side of the view may move: about 11 degrees.
const TURN_MARGIN: f32 = 0.2;

/// All that decides what is visible.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewpoint {
    pub(crate) eye: Vec3,
    pub(crate) frustum: Frustum,
    /// Whose row of the visibility table counts. With none, as inside a wall, everything may be seen.
    pub(crate) cluster: Option<usize>,
    pub(crate) hidden_areas: [u8; AREA_MASK_BYTES],
}

impl Viewpoint {
    fn is_within_margin_of(&self, walked: &Self) -> bool {
        let mut sides = self.frustum.0.iter().zip(&walked.frustum.0);
        (self.cluster, self.hidden_areas) == (walked.cluster, walked.hidden_areas)
            && self.eye.distance(walked.eye) <= MOVE_MARGIN
            && sides.all(|(now, then)| now.normal.distance(then.normal) <= TURN_MARGIN)
    }

    /// Whether any view within the margin could meet the sphere around `bounds`.
    fn may_soon_meet(&self, bounds: Bounds) -> bool {
        let center = bounds.center();
        let allowance = half_size(bounds).length() + MOVE_MARGIN + TURN_MARGIN * center.distance(self.eye);
        self.frustum.0.iter().all(|side| side.height(center) >= -allowance)
    }

    fn may_see(&self, world: &World, leaf: &Leaf) -> bool {
        let Some(cluster) = leaf.cluster else { return false };
        let Some(own) = self.cluster else { return true };
        let hidden = leaf.area.is_some_and(|area| self.hidden_areas[area / 8] & (1 << (area % 8)) != 0);
        !hidden && world.map.visibility.as_ref().is_none_or(|table| table.sees(own, cluster))
    }
}

/// What one camera sees of one world, with the buffers that found it.
#[derive(Default)]
pub(crate) struct Lists {
    /// Places in [`World::surfaces`], in drawing order.
    pub(crate) surfaces: Vec<u32>,
    /// From the eye to the farthest corner of the box around the visible leafs.
    pub(crate) depth: f32,
    /// The viewpoint of `surfaces`.
    current: Option<Viewpoint>,
    /// The viewpoint of `leafs`.
    walked: Option<Viewpoint>,
    leafs: Vec<usize>,
    /// Whether each view has a walk of its own, with no margin.
    walks_afresh: bool,
    /// Whether `leafs` is newer than the last view that was counted.
    has_walked: bool,
    /// A bit for each of the world's surfaces.
    met: Vec<u64>,
}

impl Lists {
    pub(crate) fn update(&mut self, world: &World, view: Viewpoint) {
        if self.current.replace(view) == Some(view) {
            return;
        }
        if self.walks_afresh || !self.walked.is_some_and(|walked| view.is_within_margin_of(&walked)) {
            (self.walked, self.has_walked) = (Some(view), true);
            self.leafs.clear();
            let enters =
                |bounds| if self.walks_afresh { view.frustum.meets(bounds) } else { view.may_soon_meet(bounds) };
            walk_leafs(&world.map, Child::Node(0), &enters, &mut |leaf| {
                self.leafs.extend(view.may_see(world, &world.map.leafs[leaf]).then_some(leaf));
            });
        }

        self.met.resize(world.surfaces.len().div_ceil(64), 0);
        let mut seen = NO_BOUNDS;
        for leaf in self.leafs.iter().map(|&leaf| &world.map.leafs[leaf]) {
            if view.frustum.meets(leaf_bounds(leaf)) {
                seen = seen.union(leaf_bounds(leaf));
                world.leaf_surfaces(leaf).for_each(|place| self.met[place as usize / 64] |= 1 << (place % 64));
            }
        }
        self.depth = if seen == NO_BOUNDS { 0.0 } else { seen.moved(-view.eye).radius() };

        self.surfaces.clear();
        for (number, word) in self.met.iter_mut().enumerate() {
            while *word != 0 {
                let place = number as u32 * 64 + word.trailing_zeros();
                *word &= *word - 1;
                let surface = &world.surfaces[place as usize];
                if surface.faces(view.eye) && view.frustum.meets(surface.bounds) {
                    self.surfaces.push(place);
                }
            }
        }
    }
}

/// The main thread's end of the worker. The lists travel there and back.
pub(crate) struct Visibility {
    worker: Worker<(Arc<World>, Viewpoint, Lists), Lists>,
    lists: Lists,
    /// What the worker was last asked for.
    asked: Option<Viewpoint>,
}

impl Visibility {
    pub(crate) fn start(settings: Settings) -> Result<Self, SceneError> {
        let threaded = settings.threads && settings.uses(Techniques::WORKER);
        let job = move |(world, view, mut lists): (Arc<World>, Viewpoint, Lists)| {
            lists.walks_afresh = !settings.uses(Techniques::REUSE);
            lists.update(&world, view);
            lists
        };
        Ok(Self { worker: Worker::start("visibility", threaded, move || job)?, lists: Lists::default(), asked: None })
    }

    /// Starts on a view, unless that is the one already asked for.
    pub(crate) fn request(&mut self, world: &Arc<World>, view: Viewpoint) {
        if self.asked.replace(view) != Some(view) {
            self.wait();
            self.worker.send((world.clone(), view, std::mem::take(&mut self.lists)));
        }
    }

    /// The lists for the last request.
    pub(crate) fn wait(&mut self) -> &Lists {
        if let Some(lists) = self.worker.receive(None) {
            self.lists = lists;
        }
        &self.lists
    }

    /// Counts the view whose lists were last waited for.
    pub(crate) fn count_view(&mut self, meter: &mut Meter) {
        meter.count_view(self.lists.surfaces.len(), !std::mem::take(&mut self.lists.has_walked));
    }

    pub(crate) fn last_time(&self) -> Duration {
        self.worker.last_time
    }

    pub(crate) fn forget_world(&mut self) {
        self.wait();
        (self.lists, self.asked) = (Lists::default(), None);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use temblor_abi::RefDef;
    use temblor_abi::angles::Basis;

    use super::*;
    use crate::assets::Assets;
    use crate::compose::Camera;

    #[test]
    fn reused_lists_equal_fresh_ones_along_any_path() {
        let mut assets = Assets::new(temblor_fixtures::files(), false);
        let world = World::build("oa_dm5".into(), Arc::new(temblor_fixtures::map("oa_dm5")), &mut assets).unwrap();
        let open: Vec<_> = world.map.leafs.iter().filter(|leaf| leaf.cluster.is_some()).collect();
        let (reused, surfaces) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
        let vector = |limit: f32| prop::array::uniform3(-limit..limit).prop_map(Vec3::from_array);
        let steps = prop::collection::vec((vector(12.0), vector(5.0)), 30);
        proptest!(|(start in 0..open.len(), mut angles in vector(180.0), fov in 20.0..150.0_f32, steps in steps)| {
            let mut origin = leaf_bounds(open[start]).center();
            let mut lists = Lists::default();
            for (step, turn) in steps {
                (origin, angles) = (origin + step, angles + turn);
                let axes = Basis::new(angles).axes();
                let view = RefDef { width: 4, height: 3, fov_x: fov, fov_y: 0.75 * fov, origin, axes, ..RefDef::default() };
                let view = Camera::new(&view).unwrap().viewpoint(&world);
                let mut fresh = Lists::default();
                fresh.update(&world, view);
                lists.update(&world, view);
                prop_assert_eq!((&lists.surfaces, lists.depth), (&fresh.surfaces, fresh.depth));
                reused.update(|count| count + usize::from(lists.walked != Some(view)));
                surfaces.update(|count| count + fresh.surfaces.len());
            }
        });
        assert!(reused.get() > 2000 && surfaces.get() > 100_000, "{reused:?} reuses of {surfaces:?} surfaces");
    }
}
