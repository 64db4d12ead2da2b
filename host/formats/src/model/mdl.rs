//! Quake models: MDL version 6.

use glam::Vec2;

use super::cursor::{Cursor, MAX_COUNT, fault};
use super::poses::{self, Part};
use super::{Form, Mesh, Model, ModelError};
use crate::image::Palette;
use crate::legacy::looks::{Light, Skin};
use crate::{Embedded, Neighbours};

const MAX_SKINS: usize = 256;
/// A later flag, by which the last colour of a skin is a hole.
const HAS_HOLES: i32 = 1 << 14;

pub(super) fn parse(file: &[u8], neighbours: Neighbours) -> Result<Model, ModelError> {
    let (mut cursor, mut embedded) = (Cursor::past_version(file, 6)?, Embedded::of(file));
    let (scale, offset) = (cursor.point("the scale")?, cursor.point("the offset")?);
    cursor.take("the header", 4, 4)?;
    let (skin_count, size) = (cursor.number("the count of skins", 0..=MAX_SKINS)?, cursor.size()?);
    let vertex_count = cursor.number("the count of vertices", 1..=MAX_COUNT)?;
    let triangle_count = cursor.number("the count of triangles", 1..=2 * MAX_COUNT)?;
    let frame_count = cursor.number("the count of frames", 1..=MAX_COUNT)?;
    let [_sync, flags, _size] = [cursor.int("the header")?, cursor.int("the header")?, cursor.int("the header")?];

    let palette = Palette::find(Palette::QUAKE, neighbours, |warning| embedded.warn(warning));
    let (mut skins, mut images) = (Vec::new(), Vec::new());
    for _ in 0..skin_count {
        let cycle = cursor.cycle(images.len(), 0)?;
        if images.len() + cycle.ends.len() > MAX_SKINS {
            return Err(fault("the skins", format_args!("have over {MAX_SKINS} images")));
        }
        for _ in &cycle.ends {
            images.push(Skin::glowing(cursor.image(size)?, &palette, flags & HAS_HOLES != 0, &mut embedded));
        }
        skins.push(cycle);
    }
    images.extend(images.is_empty().then(|| Skin::missing(&mut embedded)));
    let mut material = |skin: Skin| {
        let script = skin.script(Light::Diffuse, &[], &mut embedded);
        embedded.add_material(script)
    };
    let materials = images.into_iter().map(&mut material).collect();

    let places: Vec<[i32; 3]> = cursor
        .records("the places in the skin", vertex_count, 12)?
        .map(|mut place| [(); 3].map(|()| place.i32()))
        .collect();
    let mut triangles = Vec::new();
    for mut triangle in cursor.records("the triangles", triangle_count, 16)? {
        let faces_front = triangle.i32() != 0;
        let mut corner = || {
            let point = triangle.u32() as usize;
            let [on_seam, s, t] = *places
                .get(point)
                .ok_or_else(|| fault("a triangle", format_args!("uses vertex {point} of {vertex_count}")))?;
            // The back of a model is painted on the right half of its skin.
            let shift = if on_seam != 0 && !faces_front { size[0] / 2 } else { 0 };
            Ok::<_, ModelError>((
                point,
                (Vec2::new(s as f32 + shift as f32, t as f32) + 0.5) / Vec2::from(size.map(|side| side as f32)),
            ))
        };
        triangles.push([corner()?, corner()?, corner()?]);
    }

    let (mut frames, mut poses) = (Vec::new(), Vec::new());
    for _ in 0..frame_count {
        let cycle = cursor.cycle(poses.len(), 8)?;
        for _ in &cycle.ends {
            cursor.take("a frame's name", 24, 1)?;
            poses.push(poses::unpack(cursor.take("a frame's vertices", vertex_count, 4)?, scale, offset));
        }
        frames.push(cycle);
    }
    let (shape, pose_scale) = poses::assemble(&poses, vec![Part { materials, triangles }])?;
    Ok(Model {
        format: "MDL",
        form: Form::Mesh(Mesh { shape, pose_scale, skins, colors: Vec::new() }),
        frames,
        embedded,
    })
}
