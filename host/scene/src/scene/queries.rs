//! What modules ask of the scene.

use glam::Vec3;
use temblor_abi::{Bounds, ModelId, Orientation};

use crate::assets::Model;
use crate::{GridLight, Marks, Scene};

/// Questions about models and the world.
impl Scene {
    /// The box around a model's first frame; a point for a bad handle.
    pub fn model_bounds(&self, model: ModelId) -> Bounds {
        match self.assets.models.get(model) {
            Some(Model::Mesh(levels)) => levels[0].file.stated_bounds[0],
            Some(&Model::Brush(number)) => {
                let model = self.world.as_ref().and_then(|world| world.map.models.get(number));
                model.map_or(Bounds::POINT, |model| Bounds::new(model.mins, model.maxs))
            }
            None => Bounds::POINT,
        }
    }

    /// How many frames a model has, and how many skins of its own.
    pub fn model_counts(&self, model: ModelId) -> [usize; 2] {
        let Some(Model::Mesh(levels)) = self.assets.models.get(model) else { return [0; 2] };
        let (file, materials) = (&levels[0].file, levels[0].materials.iter().map(Vec::len).max().unwrap_or(0));
        [
            file.frames.len(),
            if file.skins.is_empty() && file.sprite.is_none() { materials } else { file.skins.len() }.max(1),
        ]
    }

    /// Where a tag is at `fraction` of the way between two frames, if the model has it.
    pub fn lerp_tag(&self, model: ModelId, from: i32, to: i32, fraction: f32, tag: &[u8]) -> Option<Orientation> {
        self.assets.models.tag(model, [from, to], fraction, tag)
    }

    /// The map's light at a point, if it has a light grid.
    pub fn light_for_point(&self, point: Vec3) -> Option<GridLight> {
        self.world.as_ref()?.light_at(point, &self.graphics.options)
    }

    /// Whether `to` may be visible from `from`. Closed doors are not considered.
    pub fn in_pvs(&self, from: Vec3, to: Vec3) -> bool {
        self.world.as_ref().is_some_and(|world| {
            let clusters = world.cluster_at(from).zip(world.cluster_at(to));
            clusters.is_some_and(|(from, to)| world.map.visibility.as_ref().is_none_or(|table| table.sees(from, to)))
        })
    }

    /// The pieces of the world under a convex polygon, along `projection`. Pieces that do not fit are left out.
    pub fn mark_fragments(
        &mut self,
        polygon: &[Vec3],
        projection: Vec3,
        max_points: usize,
        max_fragments: usize,
    ) -> &Marks {
        self.marker.clear();
        if let Some(world) = &self.world {
            self.marker.project(world, polygon, projection, max_points, max_fragments);
        }
        &self.marker.marks
    }
}
