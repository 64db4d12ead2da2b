//! Sprites: Quake's SPR version 1, and Quake II's SP2 version 2.

use glam::Vec2;
use temblor_renderer::{Cull, Wrap};
use temblor_text::BString;

use super::cursor::{Cursor, fault};
use super::md2::find_image;
use super::{Card, Cycle, Facing, Form, Model, ModelError, Sprite};
use crate::image::indexed::HOLE;
use crate::image::{Palette, Picture};
use crate::legacy::looks::{Light, Skin};
use crate::material::{Map, Script};
use crate::{Embedded, Neighbours};

const MAX_CARDS: usize = 1024;
const FACINGS: [Facing; 5] = [Facing::Upright, Facing::UprightToEye, Facing::Parallel, Facing::Fixed, Facing::Rolled];

pub(super) fn parse(file: &[u8], neighbours: Neighbours) -> Result<Model, ModelError> {
    if let Some((_, game)) = [(2, "Half-Life"), (32, "DarkPlaces")]
        .into_iter()
        .find(|&(version, _)| file.get(4..8) == Some(&[version, 0, 0, 0]))
    {
        return Err(fault("the version", format_args!("is that of {game}, whose sprites are not read")));
    }
    let (mut cursor, mut embedded) = (Cursor::past_version(file, 1)?, Embedded::of(file));
    let facing = FACINGS[cursor.number("the orientation", 0..=FACINGS.len() - 1)?];
    cursor.take("the header", 3, 4)?;
    let frame_count = cursor.number("the count of frames", 1..=MAX_CARDS)?;
    cursor.take("the header", 2, 4)?;
    let palette = Palette::find(Palette::QUAKE, neighbours, |warning| embedded.warn(warning));
    let (mut frames, mut cards) = (Vec::new(), Vec::new());
    for _ in 0..frame_count {
        let cycle = cursor.cycle(cards.len(), 0)?;
        if cards.len() + cycle.ends.len() > MAX_CARDS {
            return Err(fault("the frames", format_args!("have over {MAX_CARDS} pictures")));
        }
        for _ in &cycle.ends {
            let (corner, size) =
                (Vec2::new(cursor.int("a picture")? as f32, cursor.int("a picture")? as f32), cursor.size()?);
            let material = material(Some(cursor.image(size)?.with_holes(&palette, HOLE)), &mut embedded);
            cards.push(Card { material, corner, size: size.map(|side| side as f32).into() });
        }
        frames.push(cycle);
    }
    Ok(Model { format: "SPR", form: Form::Sprite(Sprite { facing, cards }), frames, embedded })
}

pub(super) fn parse_sp2(file: &[u8], path: &[u8], neighbours: Neighbours) -> Result<Model, ModelError> {
    let (mut cursor, mut embedded) = (Cursor::past_version(file, 2)?, Embedded::of(file));
    let count = cursor.number("the count of frames", 1..=MAX_CARDS)?;
    let card = |mut frame: crate::record::Record| {
        let [width, height, from_left, from_bottom] = [(); 4].map(|()| frame.i32() as f32);
        let picture = find_image(frame.name(64), path, neighbours, &mut embedded, Picture::decode_with_holes);
        Card {
            material: material(picture, &mut embedded),
            corner: Vec2::new(-from_left, height - from_bottom),
            size: Vec2::new(width, height),
        }
    };
    let cards = cursor.records("the frames", count, 80)?.map(card).collect();
    let frames = (0..count).map(Cycle::single).collect();
    Ok(Model { format: "SP2", form: Form::Sprite(Sprite { facing: Facing::Parallel, cards }), frames, embedded })
}

fn material(picture: Option<Picture>, embedded: &mut Embedded) -> BString {
    let skin = picture.map(|picture| Skin::plain(picture, embedded)).unwrap_or_else(|| Skin::missing(embedded));
    let mut script = Script { cull: Cull::None, ..skin.script(Light::Full, &[], embedded) };
    if let Some(Map::Images { wrap, .. }) = &mut script.stages[0].map {
        *wrap = Wrap::Clamp;
    }
    embedded.add_material(script)
}
