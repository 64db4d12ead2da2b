//! A small map as a model, as Quake's boxes of health and ammunition are.

use super::poses::{self, Part};
use super::{Cycle, Form, Mesh, Model, ModelError};
use crate::Neighbours;
use crate::bsp::{Game, Surface};
use crate::legacy::{self, Purpose};

pub(super) fn parse(game: Game, file: &[u8], path: &[u8], neighbours: Neighbours) -> Result<Model, ModelError> {
    let map = legacy::convert(game, file, path, neighbours, Purpose::Model)?;
    let mut surfaces: Vec<&Surface> = map.surfaces[map.models[0].surfaces.clone()].iter().collect();
    surfaces.sort_by_key(|surface| surface.shader);
    let corners = |surface: &&Surface| {
        let first = surface.vertices.start;
        map.indexes[surface.indexes.clone()]
            .as_chunks()
            .0
            .iter()
            .map(move |corners: &[u32; 3]| corners.map(|index| first + index as usize))
    };
    let part = |alike: &[&Surface]| Part {
        materials: vec![map.shaders[alike[0].shader].name.clone()],
        triangles: alike
            .iter()
            .flat_map(corners)
            .map(|points| points.map(|point| (point, map.vertices[point].texture)))
            .collect(),
    };
    let parts = surfaces.chunk_by(|one, other| one.shader == other.shader).map(part).collect();
    let (shape, pose_scale) = poses::assemble(&[map.vertices.iter().map(|vertex| vertex.position).collect()], parts)?;

    // Each vertex is one surface's alone, and is numbered when it is first used.
    let mut is_used = vec![false; map.vertices.len()];
    let used =
        surfaces.iter().flat_map(corners).flatten().filter(|&point| !std::mem::replace(&mut is_used[point], true));
    let colors = used.map(|point| map.vertices[point].color).collect();
    let mesh = Mesh { shape, pose_scale, skins: Vec::new(), colors };
    Ok(Model { format: "brush model", form: Form::Mesh(mesh), frames: vec![Cycle::single(0)], embedded: map.embedded })
}
