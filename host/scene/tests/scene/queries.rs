//! Handles, and what the scene answers without drawing.

use glam::Vec3;
use temblor_abi::{Bounds, ModelId, ShaderId, SkinId};
use temblor_formats::md3::Md3;

use crate::*;

const LEGS: &str = "models/players/sarge/lower.md3";

#[test]
fn a_name_keeps_its_handle_until_the_next_level() {
    let mut scene = scene("null");
    let (legs, font) = (scene.register_model(LEGS.as_bytes()), scene.register_shader(b"gfx/2d/bigchars"));
    assert!(legs != ModelId::NONE && font != ShaderId::NONE);
    assert_eq!(scene.register_model(LEGS.to_uppercase().as_bytes()), legs);
    assert_eq!(scene.register_shader_no_mip(b"GFX/2d/bigchars.jpg"), font);
    for name in [&b""[..], b"nothing", b"../up", b"*1", b"\xff\0", b"textures/evil8_lights/e8tinylight"] {
        let handles = (scene.register_model(name), scene.register_skin(name), scene.register_shader(name));
        assert_eq!(handles, (ModelId::NONE, SkinId::NONE, ShaderId::NONE));
    }

    scene.begin_level(temblor_fixtures::files());
    assert_eq!(scene.model_bounds(legs), Bounds::POINT);
    load(&mut scene, "aggressor");
    let (model, stored) = (scene.register_model(b"*4"), &temblor_fixtures::map("aggressor").models[4]);
    assert_eq!(scene.model_bounds(model), Bounds::new(stored.mins, stored.maxs));
    assert_eq!(scene.register_model(b"*5"), ModelId::NONE);
}

#[test]
fn tags_mix_two_frames_and_stop_at_the_last() {
    let mut scene = scene("null");
    let legs = scene.register_model(LEGS.as_bytes());
    let tags = Md3::parse(&temblor_fixtures::read(LEGS)).unwrap().tags;
    let frames = &tags.iter().find(|tag| tag.name == "tag_torso").unwrap().frames;
    let mixed = scene.lerp_tag(legs, 20, 9999, 0.25, b"tag_torso").unwrap();
    assert!(mixed.origin.abs_diff_eq(0.75 * frames[20].origin + 0.25 * frames.last().unwrap().origin, 1e-4));
    assert!(mixed.axes.iter().all(|axis| axis.is_normalized()));
    assert_eq!(scene.lerp_tag(legs, 0, 0, 0.0, b"TAG_TORSO"), None);
}

#[test]
fn a_mark_on_a_floor_covers_its_square() {
    const FLOOR: f32 = 304.0;
    let mut scene = scene("null");
    load(&mut scene, "aggressor");
    let square = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)]
        .map(|(x, y)| EYE.with_z(FLOOR) + Vec3::new(x, y, 0.0) * 20.0);
    let marks = scene.mark_fragments(&square, Vec3::Z * -20.0, 384, 128);
    assert!(marks.points.iter().all(|point| (point.z - FLOOR).abs() < 0.01), "{marks:?}");
    let area = |corners: &[Vec3]| -> f32 {
        corners[1..].windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]).length() / 2.0).sum()
    };
    let pieces =
        marks.fragments.iter().map(|piece| &marks.points[piece.first_point as usize..][..piece.point_count as usize]);
    let covered: f32 = pieces.map(area).sum();
    assert!((covered - 1600.0).abs() < 16.0, "{covered}");

    assert!(scene.mark_fragments(&square, Vec3::Z * -20.0, 2, 128).fragments.is_empty());
    assert!(
        scene
            .mark_fragments(&square.map(|corner| corner + Vec3::Z * 30.0), Vec3::Z * -20.0, 384, 128)
            .points
            .is_empty()
    );
}

#[test]
fn light_at_a_grid_point_is_that_sample() {
    let mut scene = scene("null");
    assert_eq!(scene.light_for_point(EYE), None);
    load(&mut scene, "aggressor");
    let (map, cell, point) =
        (temblor_fixtures::map("aggressor"), Vec3::new(64.0, 64.0, 128.0), Vec3::new(64.0, 64.0, 384.0));
    let at = (point / cell - (map.models[0].mins / cell).ceil()).as_usizevec3();
    let stored = map.light_grid[at.x + 23 * (at.y + 24 * at.z)];
    let light = scene.light_for_point(point).unwrap();
    assert_eq!(light.ambient, Vec3::from_array(stored.ambient.map(f32::from)) * 4.0 * 0.6);
    assert!(light.ambient.min_element() > 0.0 && light.direction.is_normalized());
    assert!(scene.in_pvs(EYE, point) && !scene.in_pvs(EYE, Vec3::splat(1e5)));
}
