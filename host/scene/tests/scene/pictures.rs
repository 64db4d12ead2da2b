//! What the GL renderer draws.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use temblor_abi::*;
use temblor_files::{Files, Layout};
use temblor_formats::bsp::Shape;
use temblor_formats::material::Library;
use temblor_renderer::{Instance, Vertex};
use temblor_scene::{Scene, Screenshot, Settings, Size};

use crate::*;

in_gl_and_soft! {
    stages_blend_in_order_and_clamp_after_each,
    texture_coordinates_move_as_the_shared_maths_says,
    sprites_and_rails_face_the_eye_in_their_own_rectangle,
    a_model_is_posed_between_two_frames,
    a_wave_swells_and_shrinks_a_model_along_its_normals,
    autosprites_turn_to_the_eye_about_their_middle_or_their_long_side,
    a_dynamic_light_brightens_its_own_channel_nearby,
    a_mirror_shows_the_players_own_body_on_the_same_side,
    threads_on_and_off_draw_the_same_pictures,
    no_numbers_from_a_module_harm_later_frames,
}

const SCRIPTS: &str = "
paint { cull none
  { map $whiteimage \n rgbGen vertex } }
layers {
  { map $whiteimage \n rgbGen const ( 0.8 0.4 0.2 ) }
  { map $whiteimage \n blendFunc add \n rgbGen const ( 0.4 0 0 ) }
  { map $whiteimage \n blendFunc filter \n rgbGen wave sawtooth 0 1 0 1 }
  { map $whiteimage \n blendFunc add \n alphaGen const 0.4 \n alphaFunc GE128 } }
veil {
  { map $whiteimage \n blendFunc blend \n rgbGen const ( 0 0 1 ) \n alphaGen const 0.2 }
  { map $whiteimage \n blendFunc GL_DST_COLOR GL_ONE \n rgbGen const ( 0.25 0 0 ) } }
swirl {
  { clampMap ramp \n tcMod rotate 20 \n tcMod turb 0 0.05 0.1 0.3 \n tcMod stretch sin 1.2 0.1 0 1 \n } }
slide { cull none \n deformVertexes move 0 0 1 square 0 25 0 0.5 \n deformVertexes normal 0.1 1
  { map $whiteimage \n rgbGen entity } }
swell { deformVertexes wave 100 square 0 4 0 0.5 \n { map $whiteimage } }
glow { deformVertexes autosprite \n { map $whiteimage } }
flame { cull none \n deformVertexes autosprite2 \n { map $whiteimage } }
sign { deformVertexes text2 \n { map ramp } }
cinema { { videoMap idlogo.roq } }
blackout { { map $whiteimage \n rgbGen const ( 0 1 0 ) } \n { videoMap nothing.roq } }
lit { { map $whiteimage \n rgbGen lightingDiffuse } }
";

/// A scene whose data also has [`SCRIPTS`], and an image whose red and green are its coordinates.
pub(crate) fn scripted_scene(renderer: &str) -> (Scene, tempfile::TempDir) {
    let home = tempfile::tempdir().unwrap();
    let texels = (0..=255).rev().flat_map(|green| (0..=255).flat_map(move |red| [0, green, red]));
    let ramp: Vec<u8> = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 24, 0].into_iter().chain(texels).collect();
    for (name, content) in [("scripts/test.shader", SCRIPTS.as_bytes()), ("ramp.tga", &ramp)] {
        temblor_files::replace_file(&home.path().join("baseoa").join(name), content).unwrap();
    }
    // A download replaces no material, so `layers` must be drawn as above.
    let download = temblor_fixtures::pk3(&[("scripts/other.shader", b"layers { { map $whiteimage } }")]);
    temblor_fixtures::write(home.path().join("downloads/baseoa/other.pk3"), &download);
    let layout = Layout {
        data: vec![temblor_fixtures::data_folder()],
        home: home.path().into(),
        game: None,
        ..Layout::default()
    };
    (scene_with(Arc::new(Files::open(layout).unwrap()), &stock(renderer), Settings::default()), home)
}

#[track_caller]
pub(crate) fn assert_near(found: [u8; 3], expected: [u8; 3]) {
    assert!(
        found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2),
        "{found:?}, not {expected:?}"
    );
}

pub(crate) fn without_world(time: i32) -> RefDef {
    RefDef { flags: ViewFlags::NO_WORLD, time, ..view(Vec3::ZERO, 0.0) }
}

fn stages_blend_in_order_and_clamp_after_each(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let [layers, veil, paint] = [&b"layers"[..], b"VEIL.tga", b"paint"].map(|name| scene.register_shader(name));
    scene.draw_picture([0.0, 0.0, 100.0, 20.0], [0.0; 4], layers);
    scene.draw_picture([50.0, 0.0, 50.0, 20.0], [0.0; 4], veil);
    scene.set_color(Some([0.0, 1.0, 0.5, 1.0]));
    scene.draw_picture([150.0, 110.0, 1e9, 1e9], [0.0; 4], paint);
    let picture = scene.end_frame_with_screenshot(1500).unwrap();
    assert_near(pixel(&picture, 10, 10), [128, 51, 25]);
    assert_near(pixel(&picture, 60, 10), [128, 41, 71]);
    assert_eq!([pixel(&picture, 10, 20), pixel(&picture, 155, 115)], [[0; 3], [0, 255, 127]]);

    scene.remap_shader(b"layers", b"paint", 0.0);
    scene.resize(Size::new(8, 4));
    scene.draw_picture([0.0, 0.0, 8.0, 4.0], [0.0; 4], layers);
    assert_eq!(scene.end_frame_with_screenshot(0).unwrap().rgb, [0, 255, 127].repeat(32));
}

fn texture_coordinates_move_as_the_shared_maths_says(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let swirl = scene.register_shader(b"swirl");
    scene.draw_picture([30.0, 40.0, 50.0, 50.0], [0.3, 0.6, 0.3, 0.6], swirl);
    let picture = scene.end_frame_with_screenshot(2250).unwrap();

    let mut library = Library::default();
    library.add_file(String::new(), SCRIPTS.as_bytes());
    let stage = library.script(&"swirl".into()).unwrap().0.stages[0].stage;
    let corner = Vertex { position: Vec3::new(30.0, 40.0, 0.0), texture: Vec2::new(0.3, 0.6), ..Vertex::default() };
    let expected = stage.texture_transform(2.25, &Instance::WORLD).apply(corner.texture, corner.position) * 255.0;
    assert_near(pixel(&picture, 30, 40), [expected.x as u8, expected.y as u8, 0]);
}

fn sprites_and_rails_face_the_eye_in_their_own_rectangle(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let (paint, slide) = (scene.register_shader(b"paint"), scene.register_shader(b"slide"));
    let sprite =
        RefEntity { kind: RefEntityKind::SPRITE, radius: 10.0, custom_shader: paint, ..entity(Vec3::X * 80.0) };
    let rail = RefEntity { kind: RefEntityKind::RAIL_CORE, old_origin: Vec3::new(80.0, 70.0, -40.0), ..sprite };
    for entity in [
        RefEntity { origin: Vec3::new(80.0, 40.0, 0.0), color: [255, 0, 0, 255], ..sprite },
        RefEntity { color: [0, 255, 0, 255], custom_shader: slide, ..sprite },
        RefEntity { origin: Vec3::new(80.0, -70.0, -40.0), color: [0, 0, 255, 255], ..rail },
        RefEntity { flags: RenderFlags::THIRD_PERSON, ..sprite },
    ] {
        scene.add_entity(&entity).unwrap();
    }
    scene.render_scene(&without_world(0));
    scene.add_entity(&RefEntity { radius: 500.0, ..sprite }).unwrap();
    let picture = shoot(&mut scene, &RefDef { x: 150, y: 10, width: 20, height: 5, ..without_world(0) });

    let count = |color: [u8; 3]| picture.rgb.chunks(3).filter(|&pixel| pixel == color).count();
    assert_eq!([count([255, 0, 0]), count([0, 255, 0]), count([255; 3])], [20 * 20, 20 * 20, 10 * 5]);
    let found = [(40, 60), (80, 35), (140, 100), (159, 10)].map(|(x, y)| pixel(&picture, x, y));
    assert_eq!(found, [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]]);
}

fn a_model_is_posed_between_two_frames(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    // Another model comes first, so that this one does not start the static buffers.
    scene.register_model(b"models/players/sarge/upper.md3");
    let (model, custom_shader) =
        (scene.register_model(b"models/players/sarge/lower.md3"), scene.register_shader(b"paint"));
    let mut pose = |frame, old_frame, back_lerp| {
        scene
            .add_entity(&RefEntity { model, custom_shader, frame, old_frame, back_lerp, ..entity(Vec3::X * 60.0) })
            .unwrap();
        shoot(&mut scene, &without_world(0))
    };
    let (standing, fallen) = (pose(0, 0, 0.0), pose(29, 29, 0.0));
    assert!(difference(&standing, &fallen) > 200);
    assert_eq!(difference(&pose(0, 29, 1.0), &fallen), 0);
    assert_eq!(difference(&pose(29, 9999, 0.0), &standing), 0);
    let halfway = pose(0, 29, 0.5);
    assert!(difference(&halfway, &standing) > 100 && difference(&halfway, &fallen) > 100);
}

/// How many columns and rows have anything white.
fn white_extent(picture: &Screenshot) -> [usize; 2] {
    let is_white = |x, y| pixel(picture, x, y) == [255; 3];
    let columns = (0..SIZE.width).filter(|&x| (0..SIZE.height).any(|y| is_white(x, y)));
    let rows = (0..SIZE.height).filter(|&y| (0..SIZE.width).any(|x| is_white(x, y)));
    [columns.count(), rows.count()]
}

fn a_wave_swells_and_shrinks_a_model_along_its_normals(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let model = scene.register_model(b"models/powerups/health/medium_sphere.md3");
    let mut area = |shader: &[u8], time| {
        let custom_shader = scene.register_shader(shader);
        scene.add_entity(&RefEntity { model, custom_shader, ..entity(Vec3::X * 60.0) }).unwrap();
        let picture = shoot(&mut scene, &without_world(time));
        picture.rgb.chunks(3).filter(|&pixel| pixel != [0; 3]).count()
    };
    // The phase differs over the ball by less than half a turn, so at some moments all of it is out, or in.
    let areas: Vec<usize> = (0..20).map(|step| area(b"swell", step * 100)).collect();
    let (plain, least, most) = (area(b"white", 0), areas.iter().min().unwrap(), areas.iter().max().unwrap());
    assert!(plain > 300 && least * 10 < plain * 8 && most * 10 > plain * 13, "{plain}: {areas:?}");
}

fn autosprites_turn_to_the_eye_about_their_middle_or_their_long_side(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let mut extent = |shader: &[u8], half_height: f32| {
        let shader = scene.register_shader(shader);
        let corner = |[along, up]: [f32; 2]| PolyVert {
            position: Vec3::new(80.0 + 10.0 * along, 0.0, half_height * up),
            color: [255; 4],
            ..PolyVert::default()
        };
        scene.add_polygon(shader, &[[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(corner));
        white_extent(&shoot(&mut scene, &without_world(0)))
    };
    // The quad is seen edge on, at a distance where a unit is a pixel.
    assert_eq!([extent(b"paint", 10.0), extent(b"glow", 10.0), extent(b"flame", 30.0)], [[0, 0], [20, 20], [20, 60]]);
}

fn a_dynamic_light_brightens_its_own_channel_nearby(renderer: &str) {
    let mut scene = scene(renderer);
    load(&mut scene, "aggressor");
    let dark = shoot(&mut scene, &view(EYE, 0.0));
    scene.add_light(EYE + Vec3::new(90.0, 0.0, -30.0), 150.0, Vec3::X);
    let lit = shoot(&mut scene, &view(EYE, 0.0));
    let [red, green, blue] = pixel(&dark, 80, 104);
    assert!(red > 10);
    assert_near(pixel(&lit, 80, 104), [2 * red, green, blue]);
    assert_eq!(pixel(&lit, 5, 50), pixel(&dark, 5, 50));
}

fn a_mirror_shows_the_players_own_body_on_the_same_side(renderer: &str) {
    let (mut scene, _home) = scripted_scene(renderer);
    let map = temblor_fixtures::map("oa_dm1");
    let is_mirror = |shader: usize| map.shaders[shader].name == "textures/common/portal";
    let mirror = map.surfaces.iter().find(|surface| is_mirror(surface.shader)).unwrap();
    let Shape::Planar { normal } = mirror.shape else { panic!("the mirror is flat") };
    let corners = &map.vertices[mirror.vertices.clone()];
    let middle = corners.iter().map(|corner| corner.position).sum::<Vec3>() / corners.len() as f32;
    let camera = view(middle + normal * 40.0, angles::facing(-normal).y);
    load(&mut scene, "oa_dm1");

    let body = RefEntity {
        kind: RefEntityKind::SPRITE,
        flags: RenderFlags::THIRD_PERSON,
        radius: 4.0,
        custom_shader: scene.register_shader(b"paint"),
        color: [255, 0, 255, 255],
        ..entity(camera.origin + camera.axes[1] * 20.0)
    };
    let marker = middle + normal * 8.0;
    let portal = RefEntity { kind: RefEntityKind::PORTAL_SURFACE, old_origin: marker, ..entity(marker) };
    let mut shows_body = |entities: &[RefEntity]| {
        entities.iter().for_each(|entity| scene.add_entity(entity).unwrap());
        let picture = shoot(&mut scene, &camera);
        [60, 100].map(|x| pixel(&picture, x, 60)).map(|[red, green, blue]| red.min(blue).saturating_sub(green) > 100)
    };
    assert_eq!(shows_body(&[body]), [false, false]);
    assert_eq!(shows_body(&[body, portal]), [true, false]);
}

/// A frame with some of everything.
pub(crate) fn fight(scene: &mut Scene, step: u8) -> Screenshot {
    let ahead = |distance: f32, left: f32| EYE + Vec3::new(distance, left, -26.0);
    let model = scene.register_model(b"models/players/sarge/lower.md3");
    let custom_skin = scene.register_skin(b"models/players/sarge/lower_default.skin");
    scene.add_entity(&RefEntity { model, custom_skin, frame: step.into(), ..entity(ahead(90.0, 20.0)) }).unwrap();
    let custom_shader = scene.register_shader(b"railCore");
    let rail = RefEntity {
        kind: RefEntityKind::RAIL_CORE,
        custom_shader,
        old_origin: ahead(300.0, 0.0),
        ..entity(ahead(20.0, -20.0))
    };
    scene.add_entity(&rail).unwrap();
    scene.add_light(ahead(120.0, 0.0), 200.0, Vec3::new(1.0, 0.7, 0.0));
    let time = 50 * i32::from(step);
    scene.render_scene(&RefDef { time, ..view(EYE + Vec3::X * f32::from(step), 3.0 * f32::from(step)) });
    let font = scene.register_shader_no_mip(b"gfx/2d/bigchars");
    scene.draw_picture([0.0, 0.0, 64.0, 8.0], [0.0, 0.25, 1.0, 0.3125], font);
    scene.end_frame_with_screenshot(time).unwrap()
}

fn threads_on_and_off_draw_the_same_pictures(renderer: &str) {
    let [threaded, in_line] = [true, false].map(|threads| {
        let mut scene =
            scene_with(temblor_fixtures::files(), &stock(renderer), Settings { threads, ..Settings::default() });
        load(&mut scene, "aggressor");
        (0..6).map(|step| fight(&mut scene, step)).collect::<Vec<_>>()
    });
    assert!(threaded == in_line);
    assert!(difference(&threaded[0], &threaded[5]) > 10_000);
}

fn no_numbers_from_a_module_harm_later_frames(renderer: &str) {
    let mut scene = scene(renderer);
    load(&mut scene, "aggressor");
    let before = fight(&mut scene, 0);
    let scene = std::cell::RefCell::new(scene);
    let odd = [0.0, 1.0, -1.0, 90.0, 1e-30, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    let float = || prop_oneof![prop::sample::select(odd.to_vec()), -400.0..400.0_f32];
    let vector = || prop::array::uniform3(float()).prop_map(Vec3::from_array);
    let int = prop_oneof![4 => -1..9, 1 => Just(160), 1 => any::<i32>(), 1 => Just(i32::MIN), 1 => Just(i32::MAX)];
    proptest!(|(v in prop::array::uniform8(vector()), n in prop::array::uniform12(int))| {
        let scene = &mut *scene.borrow_mut();
        let (model, custom_shader, axes) = (ModelId(n[0]), ShaderId(n[1]), [v[0], v[1], v[2]]);
        for kind in (0..9).map(RefEntityKind) {
            let added = scene.add_entity(&RefEntity {
                kind, model, custom_shader, axes,
                flags: RenderFlags::from_bits_retain(n[2] as u32),
                old_origin: v[4], lighting_origin: v[5], custom_skin: SkinId(n[3]), frame: n[4], old_frame: n[5], skin_num: n[6],
                back_lerp: v[6].x, radius: v[6].y, rotation: v[6].z, shader_time: v[7].x,
                ..entity(EYE + v[3])
            });
            prop_assert_eq!(added.is_ok(), ![1, 8].contains(&kind.0));
        }
        scene.add_polygon(custom_shader, &axes.map(|position| PolyVert { position, ..PolyVert::default() }));
        scene.add_additive_light(EYE + v[4], v[5].x, v[6]);
        let rect = if n[7] % 2 == 0 { view(EYE, 0.0) } else { RefDef { x: n[7], y: n[8], width: n[9], height: n[10], ..view(v[7], 0.0) } };
        scene.render_scene(&RefDef { fov_y: v[7].y.abs(), time: n[11], axes: if n[8] % 4 == 0 { axes } else { rect.axes }, ..rect });
        scene.draw_picture(v[0].extend(v[1].x).into(), v[2].extend(v[3].x).into(), custom_shader);
        prop_assert!(scene.mark_fragments(&axes, v[3], 12, 3).fragments.len() <= 3);
        prop_assert!(scene.light_for_point(v[4]).unwrap().ambient.is_finite());
        _ = (scene.lerp_tag(model, n[4], n[5], v[6].x, b"tag_torso"), scene.model_bounds(model), scene.in_pvs(v[0], v[1]));
        scene.end_frame(n[11]).unwrap();
    });
    assert_eq!(difference(&fight(&mut scene.borrow_mut(), 0), &before), 0);
}

#[test]
fn soft_draws_a_fight_as_gl_does_and_toon_inks_it() {
    let [gl, soft, toon] = ["gl", "soft", "toon"].map(|renderer| {
        let mut scene = scene(renderer);
        load(&mut scene, "aggressor");
        fight(&mut scene, 0)
    });
    let off_by = |other: &Screenshot, levels| {
        gl.rgb.iter().zip(&other.rgb).filter(|(gl, other)| gl.abs_diff(**other) > levels).count()
    };
    assert!(off_by(&soft, 8) < gl.rgb.len() / 100, "{}", off_by(&soft, 8));
    assert!(off_by(&toon, 8) > gl.rgb.len() / 4, "{}", off_by(&toon, 8));
    // Toon is the brighter, so only ink can be darker.
    let inked = gl.rgb.chunks(3).zip(toon.rgb.chunks(3)).filter(|(gl, toon)| toon[0] < gl[0] / 2).count();
    assert!((50..2000).contains(&inked), "{inked}");
}

#[test]
fn copies_of_a_model_share_calls_and_keep_their_own_place_pose_and_color() {
    let (mut scene, _home) = scripted_scene("gl");
    let (model, custom_shader) =
        (scene.register_model(b"models/players/sarge/lower.md3"), scene.register_shader(b"slide"));
    let copies = (0..40_u8).map(|number| RefEntity {
        model,
        custom_shader,
        frame: number.into(),
        color: [255, 6 * number, 0, 255],
        ..entity(Vec3::new(400.0, f32::from(number % 8) * 90.0 - 315.0, f32::from(number / 8) * 100.0 - 220.0))
    });
    let [together, in_turn] = [copies.len(), 1].map(|at_once| {
        let draw = |_| {
            for batch in copies.clone().collect::<Vec<_>>().chunks(at_once) {
                batch.iter().for_each(|copy| scene.add_entity(copy).unwrap());
                scene.render_scene(&without_world(0));
            }
            scene.end_frame_with_screenshot(0).unwrap()
        };
        let [_, _, picture] = [(); 3].map(draw);
        (picture, scene.speeds().tally.draws)
    });
    assert!(together.0 == in_turn.0 && together.0.rgb.chunks(3).filter(|pixel| pixel[0] == 255).count() > 400);
    assert!(together.1 <= 3 && in_turn.1 == 40, "{} and {} draws", together.1, in_turn.1);
}
