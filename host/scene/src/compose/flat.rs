//! 2D pictures. Those that follow each other share a view, and a draw too while their material stays the same.

use glam::{Mat3, Vec2, Vec3};
use temblor_renderer::*;

use super::autosprite::SPRITE_INDEXES;
use crate::assets::Materials;
use crate::frame::{FrameData, WORLD_INSTANCE};

/// Its time and rectangle are known when the frame ends.
const FLAT_VIEW: View = View {
    time: 0.0,
    rect: Rect { x: 0, y: 0, width: 0, height: 0 },
    origin: Vec3::ZERO,
    axes: Mat3::IDENTITY,
    projection: Projection::Flat,
    clip_plane: Plane::EVERYWHERE,
    mirrored: false,
    draws: Span { first: 0, count: 0 },
};

/// `area` is x, y, width and height in pixels; `image` is the coordinates at the top left and bottom right.
pub(crate) fn add_picture(
    frame: &mut FrameData,
    materials: &Materials,
    material: MaterialId,
    area: [f32; 4],
    image: [f32; 4],
    color: Rgba,
) {
    if frame.is_full() || !area.iter().chain(&image).all(|value| value.is_finite()) {
        return;
    }
    if frame.views.last().is_none_or(|view| view.projection != Projection::Flat) {
        frame.begin_view(FLAT_VIEW);
    }
    let ([x, y, width, height], [left, top, right, bottom]) = (area, image);
    let corners = [
        (x, y, left, top),
        (x + width, y, right, top),
        (x + width, y + height, right, bottom),
        (x, y + height, left, bottom),
    ];
    let vertices = corners.map(|(x, y, across, down)| Vertex {
        position: Vec3::new(x, y, 0.0),
        texture: Vec2::new(across, down),
        color,
        ..Vertex::default()
    });
    let indexes = frame.add_shape(vertices, SPRITE_INDEXES);
    let material = materials.shown(material);
    let draw = Draw {
        material,
        pass: Pass::Stages,
        mesh: MeshId::FRAME,
        instance: WORLD_INSTANCE,
        time_offset: materials[material].time_offset,
        depth_range: DepthRange::Full,
        surfaces: Span::default(),
    };
    frame.add_draw(draw, indexes);
}

/// Gives the flat views their time, in seconds, and the whole picture.
pub(crate) fn finish_flat_views(frame: &mut FrameData, time: f64) {
    let rect = Rect { x: 0, y: 0, width: frame.size.width as i32, height: frame.size.height as i32 };
    for view in frame.views.iter_mut().filter(|view| view.projection == Projection::Flat) {
        (view.time, view.rect) = (time, rect);
    }
}
