//! Collects one view's surfaces, and puts them in the order in which Quake III draws.
//!
//! That order is by sort, then by the age of the material, then by entity; never by distance. Dynamic lights and fog
//! test for equal depth, so they wait until everything opaque is drawn, and then cover many materials in one draw.

use temblor_formats::material::sort;
use temblor_renderer::{DepthRange, Draw, MaterialId, MeshId, Pass, Span, View};

use super::flares::Obstacle;
use crate::assets::Materials;
use crate::frame::{FrameData, MAX_SURFACES, WORLD_INSTANCE};

/// Some triangles with one material.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub(super) material: MaterialId,
    pub(super) mesh: MeshId,
    pub(super) indexes: Span,
    pub(super) fog: Option<u32>,
}

/// The entity that pieces belong to.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    /// Its place among the users of a material.
    pub(super) rank: u16,
    pub(super) instance: u32,
    pub(super) time_offset: f32,
    pub(super) depth_range: DepthRange,
    /// The height in the world of its projected shadow.
    pub(super) shadow_plane: f32,
}

impl Owner {
    /// For the world and polygons, which come after entities.
    pub(super) const WORLD: Self = Self {
        rank: u16::MAX,
        instance: WORLD_INSTANCE,
        time_offset: 0.0,
        depth_range: DepthRange::Full,
        shadow_plane: 0.0,
    };
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    /// The bits of a float that is not negative, which order as it does.
    sort: u32,
    layer: Layer,
    rank: u16,
    /// The number of its fog or light.
    volume: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Material(MaterialId),
    Light,
    Fog,
}

struct Item {
    order: Order,
    /// Keeps equals in the order added, without the buffer that a stable sort would allocate.
    sequence: u32,
    /// Its surfaces are unset.
    draw: Draw,
    indexes: Span,
}

#[derive(Default)]
pub(super) struct DrawList {
    /// The view's time.
    pub(super) time: f64,
    /// Whether opaque pieces go by their owners' ranks alone.
    pub(super) is_ungrouped: bool,
    stages: Vec<Item>,
    /// Light and fog. Kept apart so that they do not break up the runs of stages.
    overlays: Vec<Item>,
    /// What entities put in the way of flares, while there are any.
    pub(super) obstacles: Vec<Obstacle>,
}

impl DrawList {
    /// Adds a piece's stages, and the fog over them.
    pub(super) fn add(&mut self, materials: &Materials, piece: Piece, owner: Owner) {
        let (own, shown) = (&materials[piece.material], &materials[materials.shown(piece.material)]);
        // A remapped material keeps its own place.
        let is_grouped = !self.is_ungrouped || own.sort != sort::OPAQUE;
        let layer = Layer::Material(if is_grouped { piece.material } else { Materials::DEFAULT });
        let order = Order { sort: own.sort.to_bits(), layer, rank: owner.rank, volume: piece.fog };
        if shown.has_stages {
            let pass = piece.fog.filter(|_| shown.fades_in_fog).map_or(Pass::Stages, Pass::FadedStages);
            let draw = self.draw(materials, piece, owner, pass);
            push(&mut self.stages, order, draw, piece.indexes);
        }
        let (order, pass) = match piece.fog {
            Some(fog) if own.sort <= sort::OPAQUE => {
                (Order { sort: sort::OPAQUE.to_bits(), layer: Layer::Fog, ..order }, Pass::Fog(fog))
            }
            Some(fog) if shown.surface.fog => (order, Pass::FogVolume(fog)),
            _ => return,
        };
        let draw = self.draw(materials, piece, owner, pass);
        push(&mut self.overlays, order, draw, piece.indexes);
    }

    pub(super) fn add_light(&mut self, materials: &Materials, piece: Piece, owner: Owner, light: u32) {
        let order = Order { sort: sort::OPAQUE.to_bits(), layer: Layer::Light, rank: owner.rank, volume: Some(light) };
        let draw = self.draw(materials, piece, owner, Pass::Light(light));
        push(&mut self.overlays, order, draw, piece.indexes);
    }

    /// Whatever would not show is made the same for all, so that more draws merge.
    fn draw(&self, materials: &Materials, piece: Piece, owner: Owner, pass: Pass) -> Draw {
        let shown = materials.shown(piece.material);
        let paints_stages = pass.paints_stages();
        let id = if paints_stages || !materials[shown].plain { shown } else { Materials::DEFAULT };
        let material = &materials[id];
        let least_offset = material.time_limit.map_or(f32::MIN, |limit| self.time as f32 - limit);
        let time_offset = (owner.time_offset + material.time_offset).max(least_offset);
        Draw {
            material: id,
            pass,
            mesh: piece.mesh,
            instance: owner.instance,
            time_offset: if material.reads_time { time_offset } else { 0.0 },
            depth_range: owner.depth_range,
            surfaces: Span::default(),
        }
    }

    /// Adds `view` to the frame with all that was collected, and starts afresh.
    pub(super) fn finish(&mut self, frame: &mut FrameData, view: View) {
        let first_overlay = self.stages.len() as u32;
        self.stages
            .extend(self.overlays.drain(..).map(|item| Item { sequence: first_overlay + item.sequence, ..item }));
        self.stages.sort_unstable_by_key(|item| (item.order, item.sequence));
        self.obstacles.clear();
        frame.begin_view(view);
        self.stages.drain(..).for_each(|item| frame.add_draw(item.draw, item.indexes));
    }
}

fn push(items: &mut Vec<Item>, order: Order, draw: Draw, indexes: Span) {
    let is_full = items.len() >= MAX_SURFACES;
    match items.last_mut() {
        _ if indexes.count == 0 || is_full => {}
        Some(last) if last.indexes.end() == indexes.first && last.order == order && last.draw == draw => {
            last.indexes.count += indexes.count;
        }
        _ => items.push(Item { order, sequence: items.len() as u32, draw, indexes }),
    }
}
