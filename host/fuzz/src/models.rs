//! Models and sprites of every format.

use temblor_fixtures::older::{self, Format, Room};
use temblor_formats::model::{Cycle, Form, Mesh, Model};

use crate::inputs::{floats, ints};

/// Parses one, and checks what those who draw it rely on.
pub fn read(input: &[u8]) -> bool {
    let Ok(model) = Model::parse(input, b"model", &crate::older_maps::neighbours) else { return false };
    model.embedded.images.iter().for_each(|(_, picture)| crate::images::check(picture));
    assert!(!model.frames.is_empty());
    match &model.form {
        Form::Sprite(sprite) => check_cycles(&model.frames, sprite.cards.len()),
        Form::Mesh(mesh) => {
            check_cycles(&model.frames, mesh.shape.frames.len());
            check_mesh(mesh);
        }
    }
    true
}

fn check_cycles(cycles: &[Cycle], count: usize) {
    for (members, share) in cycles.iter().flat_map(|cycle| [-1.0, 0.0, 1.5, 1e9].map(|time| cycle.at(time))) {
        assert!(members.iter().all(|&member| member < count) && (0.0..=1.0).contains(&share));
    }
}

fn check_mesh(Mesh { shape, pose_scale, skins, colors }: &Mesh) {
    let vertices: usize = shape.surfaces.iter().map(|surface| surface.coordinates.len()).sum();
    assert!(pose_scale.is_normal() && (colors.is_empty() || colors.len() == vertices));
    assert!(shape.tags.iter().all(|tag| tag.frames.len() == shape.frames.len()));
    for surface in &shape.surfaces {
        check_cycles(skins, surface.shaders.len());
        assert_eq!(surface.poses.len(), surface.coordinates.len() * shape.frames.len());
        assert!(surface.triangles.as_flattened().iter().all(|&index| (index as usize) < surface.coordinates.len()));
    }
}

/// One of each.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut room = Room::default();
    room.light.clear();
    vec![md3(), older::mdl(), older::md2("skin.pcx"), older::spr(3), older::sp2("skin.pcx"), room.to_bsp(Format::Quake)]
}

/// One frame, one tag and one triangle.
pub(crate) fn md3() -> Vec<u8> {
    let name = |text: &str| format!("{text:\0<64}").into_bytes();
    let header = [b"IDP3".to_vec(), ints(&[15]), name(""), ints(&[0, 1, 1, 1, 0, 108, 164, 276, 512])];
    let frame_and_tag = [floats(&[1.0; 14]), name("tag_head"), floats(&[1.0; 12])];
    let surface = [b"IDP3".to_vec(), name("body_1"), ints(&[0, 1, 1, 3, 1, 108, 120, 188, 212, 236])];
    let mesh = [ints(&[0, 1, 2]), name("textures/a"), ints(&[0]), floats(&[0.5; 6]), ints(&[0, 0, 64, 0, 0, 64])];
    [header.concat(), frame_and_tag.concat(), surface.concat(), mesh.concat()].concat()
}
