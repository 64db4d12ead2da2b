//! Flares, films, text, shadows, levels of detail, the light on models, and mirrors that move.

use std::sync::Arc;

use glam::Vec3;
use temblor_abi::*;
use temblor_formats::bsp::{Model, Shape};
use temblor_scene::{Graphics, Scene, Screenshot};

use crate::pictures::{assert_near, scripted_scene, without_world};
use crate::*;

in_gl_and_soft! {
    a_flare_fades_in_unless_a_wall_or_a_model_hides_it,
    a_film_plays_in_real_time_and_a_missing_one_costs_only_its_stage,
    a_text_deform_spells_the_views_string,
    a_projected_shadow_lies_on_its_plane,
    a_light_falls_on_the_side_of_a_model_that_faces_it,
    a_mirror_on_a_brush_entity_moves_and_turns_with_it,
}

const LEGS: &[u8] = b"models/players/sarge/lower.md3";

fn count(picture: &Screenshot, wanted: impl Fn([u8; 3]) -> bool) -> usize {
    picture.rgb.as_chunks().0.iter().filter(|&&pixel| wanted(pixel)).count()
}

fn a_flare_fades_in_unless_a_wall_or_a_model_hides_it(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let mut map = temblor_fixtures::map("aggressor");
    let mut flares = map.surfaces.iter_mut().filter(|surface| matches!(surface.shape, Shape::Flare { .. }));
    let in_the_open = EYE + Vec3::X * 200.0;
    for origin in [in_the_open, EYE - Vec3::X * 200.0] {
        flares.next().unwrap().shape = Shape::Flare { origin, color: Vec3::Z, normal: (EYE - origin).normalize() };
    }
    flares.for_each(|flare| flare.shape = Shape::Flare { origin: Vec3::ZERO, color: Vec3::ZERO, normal: Vec3::Z });
    scene.load_world(b"flares", Arc::new(map)).unwrap();
    let (model, custom_shader) =
        (scene.register_model(b"models/powerups/health/mega_sphere.md3"), scene.register_shader(b"paint"));
    let center = scene.model_bounds(model).center();
    let ball = RefEntity { model, custom_shader, ..entity(EYE + Vec3::X * 120.0 - center) };

    let mut glow = |yaw, time, entities: &[RefEntity]| {
        let [plain, flaring] = [false, true].map(|flares| {
            scene.begin_screen(Graphics { flares, ..Graphics::default() });
            entities.iter().for_each(|entity| scene.add_entity(entity).unwrap());
            shoot(&mut scene, &RefDef { time, ..view(EYE, yaw) })
        });
        plain.rgb.iter().zip(&flaring.rgb).map(|(plain, flaring)| u32::from(flaring - plain)).sum::<u32>()
    };
    let [starting, whole, later] = [50, 500, 900].map(|time| glow(0.0, time, &[]));
    assert!(starting > 0 && whole > 2 * starting && later.abs_diff(whole) < whole / 10, "{starting}, {whole}, {later}");
    assert_eq!([glow(0.0, 2000, &[ball]), glow(180.0, 3000, &[])], [0, 0]);
}

fn a_film_plays_in_real_time_and_a_missing_one_costs_only_its_stage(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let [cinema, blackout] = [&b"cinema"[..], b"blackout"].map(|name| scene.register_shader(name));
    let shoot_at = |scene: &mut Scene, time| {
        scene.draw_picture([0.0, 0.0, 120.0, 120.0], [0.0, 0.0, 1.0, 1.0], cinema);
        scene.draw_picture([120.0, 0.0, 40.0, 120.0], [0.0; 4], blackout);
        scene.end_frame_with_screenshot(time).unwrap()
    };
    // Each step is three of its 124 pictures. Their corner is white in the first, grey in the third, black in the last.
    let pictures: Vec<_> = (0..=42).map(|step| shoot_at(&mut scene, 7010 + 100 * step + 5 * step.min(1))).collect();
    assert_eq!([0, 41, 42].map(|step| pixel(&pictures[step], 2, 2)), [[255; 3], [0; 3], [50; 3]]);
    assert!(difference(&pictures[0], &pictures[13]) > 100);
    assert_eq!(pixel(&pictures[0], 140, 60), [0, 255, 0]);

    let before = (1..=13).map(|step| shoot_at(&mut scene, 11215 + 100 * step)).last().unwrap();
    scene.replace_renderer(&stock(renderer)).unwrap();
    assert_eq!(difference(&shoot_at(&mut scene, 12515), &before), 0);
}

fn a_text_deform_spells_the_views_string(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let sign = RefEntity {
        kind: RefEntityKind::SPRITE,
        radius: 16.0,
        custom_shader: scene.register_shader(b"sign"),
        ..entity(Vec3::X * 80.0)
    };
    scene.add_entity(&sign).unwrap();
    let mut view = without_world(0);
    view.text[2][..3].copy_from_slice(b"A z");
    let picture = shoot(&mut scene, &view);
    // The image's red and green are its coordinates, so the middle of a letter shows its column and row.
    assert_near(pixel(&picture, 56, 60), [0x18, 0x48, 0]);
    assert_near(pixel(&picture, 104, 60), [0xa8, 0x78, 0]);
    assert_eq!(count(&picture, |pixel| pixel != [0; 3]), 2 * 24 * 32);
}

fn a_projected_shadow_lies_on_its_plane(renderer: &str) {
    const FLOOR: f32 = 304.0;
    let (mut scene, _home) = scripted_scene(renderer);
    load(&mut scene, "aggressor");
    let (model, custom_shader) = (scene.register_model(LEGS), scene.register_shader(b"paint"));
    let origin = (EYE + Vec3::X * 120.0).with_z(FLOOR + 40.0);
    let legs = RefEntity {
        model,
        custom_shader,
        flags: RenderFlags::SHADOW_PLANE,
        shadow_plane: FLOOR + 1.0,
        ..entity(origin)
    };
    let [plain, shadowed] = [false, true].map(|projected_shadows| {
        scene.begin_screen(Graphics { projected_shadows, ..Graphics::default() });
        scene.add_entity(&legs).unwrap();
        shoot(&mut scene, &view(EYE, 0.0))
    });
    let places = (0..SIZE.height).flat_map(|y| (0..SIZE.width).map(move |x| (x, y)));
    let shadow: Vec<_> = places.filter(|&(x, y)| pixel(&plain, x, y) != pixel(&shadowed, x, y)).collect();
    assert!(shadow.len() > 20 && shadow.iter().all(|&(x, y)| y > 80 && pixel(&shadowed, x, y) == [0; 3]), "{shadow:?}");
}

#[test]
fn a_model_is_coarser_from_afar_or_when_asked() {
    let (mut scene, _home) = scripted_scene("gl");
    let (model, custom_shader) =
        (scene.register_model(b"models/powerups/health/large_sphere.md3"), scene.register_shader(b"paint"));
    let mut triangles = |distance: f32, detail_bias| {
        for _ in 0..3 {
            scene.begin_screen(Graphics { detail_bias, ..Graphics::default() });
            scene.add_entity(&RefEntity { model, custom_shader, ..entity(Vec3::X * distance) }).unwrap();
            shoot(&mut scene, &without_world(0));
        }
        scene.speeds().tally.triangles
    };
    let [near, far] = [triangles(50.0, 0), triangles(1500.0, 0)];
    assert!(near > far && far > 0, "{near}, {far}");
    assert_eq!([triangles(50.0, 2), triangles(1500.0, -2)], [far, near]);
}

fn a_light_falls_on_the_side_of_a_model_that_faces_it(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let (model, custom_shader) =
        (scene.register_model(b"models/powerups/health/mega_sphere.md3"), scene.register_shader(b"lit"));
    let (middle, center) = (Vec3::X * 40.0, scene.model_bounds(model).center());
    let flags = RenderFlags::LIGHTING_ORIGIN;
    let ball = RefEntity { model, custom_shader, flags, lighting_origin: middle, ..entity(middle - center) };
    let mut shoot_lit = |offset: Vec3, color| {
        scene.add_entity(&ball).unwrap();
        scene.add_light(middle + offset, 300.0, color);
        shoot(&mut scene, &without_world(0))
    };
    let from_the_left = shoot_lit(Vec3::Y * 40.0, Vec3::X);
    let [left, right] = [70, 90].map(|x| pixel(&from_the_left, x, 60));
    assert!(left[0] == 255 && left[1] < 255 && right == [182; 3], "{left:?}, {right:?}");
    assert_eq!(difference(&shoot_lit(Vec3::ZERO, Vec3::ZERO), &shoot_lit(Vec3::Y * 1e9, Vec3::ZERO)), 0);
}

fn a_mirror_on_a_brush_entity_moves_and_turns_with_it(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let mut map = temblor_fixtures::map("oa_dm1");
    let mirror =
        map.surfaces.iter().position(|surface| map.shaders[surface.shader].name == "textures/common/portal").unwrap();
    let corners = &map.vertices[map.surfaces[mirror].vertices.clone()];
    let middle = corners.iter().map(|corner| corner.position).sum::<Vec3>() / corners.len() as f32;
    let name = format!("*{}", map.models.len());
    map.models.push(Model {
        hulls: None,
        mins: middle - 64.0,
        maxs: middle + 64.0,
        surfaces: mirror..mirror + 1,
        brushes: 0..0,
    });
    scene.load_world(b"oa_dm1", Arc::new(map)).unwrap();

    // It faced +x. Turned about, it stands across the room, with the world's own mirror behind the eye.
    let (camera, place) = (view(middle + Vec3::X * 80.0, 0.0), middle + Vec3::X * 120.0);
    let axes = [-Vec3::X, -Vec3::Y, Vec3::Z];
    let door =
        RefEntity { model: scene.register_model(name.as_bytes()), axes, ..entity(place + middle.with_z(-middle.z)) };
    let marker =
        RefEntity { kind: RefEntityKind::PORTAL_SURFACE, old_origin: place - Vec3::X, ..entity(place - Vec3::X) };
    let body = RefEntity {
        kind: RefEntityKind::SPRITE,
        flags: RenderFlags::THIRD_PERSON,
        radius: 4.0,
        custom_shader: scene.register_shader(b"paint"),
        color: [255, 0, 255, 255],
        ..entity(camera.origin + Vec3::Y * 20.0)
    };
    let mut shows_body = |entities: &[RefEntity]| {
        entities.iter().for_each(|entity| scene.add_entity(entity).unwrap());
        let picture = shoot(&mut scene, &camera);
        [60, 100].map(|x| pixel(&picture, x, 60)).map(|[red, green, blue]| red.min(blue).saturating_sub(green) > 100)
    };
    assert_eq!([shows_body(&[body, marker]), shows_body(&[body, marker, door])], [[false, false], [true, false]]);
}
