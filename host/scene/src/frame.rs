//! The buffers of one frame. Two sets take turns: one is filled while the other is drawn.

use std::cell::Cell;

use temblor_renderer::*;

use crate::Size;

/// The number of [`Instance::WORLD`] in every frame.
pub(crate) const WORLD_INSTANCE: u32 = 0;

/// No real screen comes near these. They stop a module that draws for ever from taking all memory.
const MAX_VERTICES: usize = 1 << 20;
const MAX_INDEXES: usize = 1 << 23;
pub(crate) const MAX_SURFACES: usize = 1 << 20;
const MAX_VIEWS: usize = 512;

const LIGHT_STYLES: usize = 256;
const STYLE_STEPS_A_SECOND: f64 = 10.0;

pub(crate) struct FrameData {
    pub(crate) size: Size,
    pub(crate) views: Vec<View>,
    draws: Vec<Draw>,
    surfaces: Vec<Span>,
    pub(crate) instances: Vec<Instance>,
    pub(crate) fogs: Vec<Fog>,
    pub(crate) lights: Vec<Light>,
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indexes: Vec<u32>,
    light_styles: [f32; LIGHT_STYLES],
    pub(crate) options: Options,
    pub(crate) world_views: usize,
    pub(crate) films: Vec<Film>,
    pub(crate) film_texels: Vec<Rgba>,
    /// Of the last frame that was drawn from these buffers.
    pub(crate) tally: Cell<Tally>,
}

impl FrameData {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            size,
            views: Vec::new(),
            draws: Vec::new(),
            surfaces: Vec::new(),
            instances: vec![Instance::WORLD],
            fogs: Vec::new(),
            lights: Vec::new(),
            vertices: Vec::new(),
            indexes: Vec::new(),
            light_styles: [1.0; LIGHT_STYLES],
            options: Options::default(),
            world_views: 0,
            films: Vec::new(),
            film_texels: Vec::new(),
            tally: Cell::default(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.views.clear();
        self.draws.clear();
        self.surfaces.clear();
        self.instances.truncate(1);
        self.fogs.clear();
        self.lights.clear();
        self.vertices.clear();
        self.indexes.clear();
        self.world_views = 0;
        self.films.clear();
        self.film_texels.clear();
    }

    pub(crate) fn is_full(&self) -> bool {
        self.vertices.len() >= MAX_VERTICES
            || self.indexes.len() >= MAX_INDEXES
            || self.surfaces.len() >= MAX_SURFACES
            || self.views.len() >= MAX_VIEWS
    }

    /// Steps through each style's pattern.
    pub(crate) fn set_light_styles(&mut self, patterns: &[Vec<f32>], time: f64) {
        let step = (time * STYLE_STEPS_A_SECOND) as usize;
        self.light_styles.fill(1.0);
        for (strength, pattern) in self.light_styles.iter_mut().zip(patterns) {
            *strength = step.checked_rem(pattern.len()).map_or(1.0, |step| pattern[step]);
        }
    }

    /// That of each draw.
    pub(crate) fn materials(&self) -> impl Iterator<Item = MaterialId> {
        self.draws.iter().map(|draw| draw.material)
    }

    pub(crate) fn add_instance(&mut self, instance: Instance) -> u32 {
        self.instances.push(instance);
        self.instances.len() as u32 - 1
    }

    /// Adds triangles to [`MeshId::FRAME`], and returns their indexes. Those given count from the first new vertex.
    pub(crate) fn add_shape(
        &mut self,
        vertices: impl IntoIterator<Item = Vertex>,
        indexes: impl IntoIterator<Item = u32>,
    ) -> Span {
        let (first_vertex, first_index) = (self.vertices.len() as u32, self.indexes.len());
        self.vertices.extend(vertices);
        self.indexes.extend(indexes.into_iter().map(|index| first_vertex + index));
        Span::from(first_index..self.indexes.len())
    }

    /// Later draws belong to this view.
    pub(crate) fn begin_view(&mut self, view: View) {
        self.views.push(View { draws: Span { first: self.draws.len() as u32, count: 0 }, ..view });
    }

    /// Draws `indexes` with the state of `draw`: as part of the last draw, and of its last span, where that will do.
    pub(crate) fn add_draw(&mut self, draw: Draw, indexes: Span) {
        let Some(view) = self.views.last_mut() else { return };
        let same_state = |last: &&mut Draw| **last == Draw { surfaces: last.surfaces, ..draw };
        match (self.draws[view.draws.range()].last_mut().filter(same_state), self.surfaces.last_mut()) {
            (Some(_), Some(last)) if last.end() == indexes.first => return last.count += indexes.count,
            (Some(last), _) => last.surfaces.count += 1,
            (None, _) => {
                self.draws.push(Draw { surfaces: Span { first: self.surfaces.len() as u32, count: 1 }, ..draw });
                view.draws.count += 1;
            }
        }
        self.surfaces.push(indexes);
    }

    pub(crate) fn lend(&self) -> Frame<'_> {
        Frame {
            size: StructSize::of::<Frame>(),
            width: self.size.width,
            height: self.size.height,
            views: self.views[..].into(),
            draws: self.draws[..].into(),
            surfaces: self.surfaces[..].into(),
            instances: self.instances[..].into(),
            fogs: self.fogs[..].into(),
            lights: self.lights[..].into(),
            vertices: self.vertices[..].into(),
            indexes: self.indexes[..].into(),
            light_styles: self.light_styles[..].into(),
            options: &self.options,
            world_views: self.world_views as u32,
            films: self.films[..].into(),
            film_texels: self.film_texels[..].into(),
            tally: &self.tally,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat3, Vec3};

    use super::*;

    /// How often something can be added to a frame with one view.
    fn room_for(add: impl Fn(&mut FrameData, u32)) -> Option<u32> {
        let mut frame = FrameData::new(Size { width: 1, height: 1 });
        frame.begin_view(View {
            time: 0.0,
            rect: Rect::default(),
            origin: Vec3::ZERO,
            axes: Mat3::IDENTITY,
            projection: Projection::Flat,
            clip_plane: Plane::EVERYWHERE,
            mirrored: false,
            draws: Span::default(),
        });
        (1..1 << 21).find(|&count| {
            add(&mut frame, count);
            frame.is_full()
        })
    }

    #[test]
    fn a_frame_is_full_with_too_many_of_any_one_thing() {
        let draw = Draw {
            material: MaterialId(0),
            pass: Pass::Stages,
            mesh: MeshId::FRAME,
            instance: WORLD_INSTANCE,
            time_offset: 0.0,
            depth_range: DepthRange::Full,
            surfaces: Span::default(),
        };
        assert_eq!(room_for(|frame, _| _ = frame.add_shape([Vertex::default(); 4], [])), Some(1 << 18));
        assert_eq!(room_for(|frame, _| _ = frame.add_shape([], [0; 64])), Some(1 << 17));
        // With gaps between them, or they would be one surface.
        assert_eq!(room_for(|frame, count| frame.add_draw(draw, Span { first: 6 * count, count: 3 })), Some(1 << 20));
        assert_eq!(room_for(|frame, _| frame.begin_view(frame.views[0])), Some(511));
    }
}
