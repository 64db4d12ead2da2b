//! Quake II models: MD2 version 8. The triangles are drawn, and the commands that repeat them are not read.

use glam::Vec2;
use temblor_text::{BString, ByteSlice, text};

use super::cursor::{Cursor, MAX_COUNT, fault};
use super::poses::{self, Part};
use super::{Model, ModelError};
use crate::image::{EXTENSIONS, Picture};
use crate::legacy::looks::{Light, Skin};
use crate::{Embedded, Neighbours};

const MAX_SKINS: usize = 64;
const ANY: std::ops::RangeInclusive<usize> = 0..=i32::MAX as usize;

pub(super) fn parse(file: &[u8], path: &[u8], neighbours: Neighbours) -> Result<Model, ModelError> {
    let (mut header, mut embedded) = (Cursor::past_version(file, 8)?, Embedded::of(file));
    let size =
        Vec2::new(header.int("the skin's width")? as f32, header.int("the skin's height")? as f32).max(Vec2::ONE);
    let (frame_size, skin_count) =
        (header.number("the size of a frame", 40..=1 << 20)?, header.number("the count of skins", 0..=MAX_SKINS)?);
    let vertex_count = header.number("the count of vertices", 0..=(frame_size - 40) / 4)?;
    let place_count = header.number("the count of places in the skin", ANY)?;
    let (triangle_count, _commands) = (header.number("the count of triangles", ANY)?, header.int("the header")?);
    let frame_count = header.number("the count of frames", 1..=MAX_COUNT)?;
    let mut part = |field, count: usize, size| {
        Cursor(file.get(header.int(field)? as usize..).unwrap_or_default()).records(field, count, size)
    };

    let names: Vec<_> = part("the skins", skin_count, 64)?.map(|mut skin| skin.name(64)).collect();
    let place = |mut place: crate::record::Record| {
        (Vec2::from([(); 2].map(|()| f32::from(place.u16().cast_signed()))) + 0.5) / size
    };
    let places: Vec<_> = part("the places in the skin", place_count, 4)?.map(place).collect();
    let mut triangles = Vec::new();
    for mut triangle in part("the triangles", triangle_count, 12)? {
        let [points, own] = [(); 2].map(|()| [(); 3].map(|()| usize::from(triangle.u16())));
        if let Some(stray) = points.iter().find(|&&point| point >= vertex_count) {
            return Err(fault("a triangle", format_args!("uses vertex {stray} of {vertex_count}")));
        }
        if let Some(stray) = own.iter().find(|&&place| place >= place_count && place_count > 0) {
            return Err(fault("a triangle", format_args!("uses place {stray} of {place_count} in the skin")));
        }
        triangles.push([0, 1, 2].map(|corner| (points[corner], places.get(own[corner]).copied().unwrap_or_default())));
    }
    let pose = |frame: crate::record::Record| {
        let mut frame = Cursor(frame.0);
        let (scale, offset, _name) =
            (frame.point("a frame's scale")?, frame.point("a frame's offset")?, frame.take("a frame", 16, 1)?);
        Ok(poses::unpack(frame.take("a frame", vertex_count, 4)?, scale, offset))
    };
    let poses = part("the frames", frame_count, frame_size)?.map(pose).collect::<Result<Vec<_>, ModelError>>()?;

    let mut material = |name: &[u8]| {
        let found = find_image(name, path, neighbours, &mut embedded, Picture::decode);
        let skin = found
            .map(|picture| Skin::plain(picture.opaque(), &mut embedded))
            .unwrap_or_else(|| Skin::missing(&mut embedded));
        let script = skin.script(Light::Diffuse, &[], &mut embedded);
        embedded.add_material(script)
    };
    let materials = if names.is_empty() { vec![material(b"")] } else { names.into_iter().map(material).collect() };
    let (shape, pose_scale) = poses::assemble(&poses, vec![Part { materials, triangles }])?;
    Ok(Model::from_mesh("MD2", shape, pose_scale, embedded))
}

/// The image that a model names. Many name a place on their author's machine or nothing, so it may lie beside them too.
pub(super) fn find_image(
    name: &[u8],
    model: &[u8],
    neighbours: Neighbours,
    embedded: &mut Embedded,
    decode: impl Fn(&[u8], &[u8]) -> Result<Picture, crate::image::ImageError>,
) -> Option<Picture> {
    if !embedded.has_room() {
        return None;
    }
    let without_extension = |path: &[u8]| -> BString {
        path[..path.rfind_byteset(b"./\\").filter(|&at| at > 0 && path[at] == b'.').unwrap_or(path.len())].into()
    };
    let (named, own) = (without_extension(name), without_extension(model));
    let folder = &model[..model.rfind_byte(b'/').map_or(0, |at| at + 1)];
    // In UFO: Alien Invasion a leading dot stands for the model's folder.
    let last =
        named.rsplit(|byte| b"/\\:".contains(byte)).next().unwrap_or_default().trim_start_with(|letter| letter == '.');
    let stems = [named.clone(), text!(folder, last), text!(folder, "skin"), own.clone(), text!(own, "0")];
    for (stem, extension) in
        stems.iter().filter(|stem| !stem.is_empty()).flat_map(|stem| EXTENSIONS.map(|extension| (stem, extension)))
    {
        let path = text!(stem, ".", extension);
        match neighbours(&path).map(|file| decode(extension.as_bytes(), &file)) {
            Some(Ok(picture)) => return Some(picture),
            Some(Err(cause)) => embedded.warn(format!("{path}: {cause}")),
            None => {}
        }
    }
    embedded.warn(if name.is_empty() {
        "it names no skin, and none lies beside it".into()
    } else {
        format!("the image {} is missing", name.as_bstr())
    });
    None
}
