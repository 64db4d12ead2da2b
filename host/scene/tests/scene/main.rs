//! The scene with the real renderer libraries, on a headless output.

/// Makes a test of each of these functions for `gl`, and one for `soft`.
macro_rules! in_gl_and_soft {
    ($($test:ident,)*) => {
        mod gl { $(#[test] fn $test() { super::$test("gl") })* }
        mod soft { $(#[test] fn $test() { super::$test("soft") })* }
    };
}

mod graphics;
mod pictures;
mod queries;
mod renderers;
mod specials;
mod text;
mod views;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use temblor_abi::angles::Basis;
use temblor_abi::{RefDef, RefEntity};
use temblor_files::Files;
use temblor_scene::{RendererCode, RendererSource, Scene, Screenshot, Settings, Size};

const SIZE: Size = Size { width: 160, height: 120 };
/// Above a flat floor of `aggressor`, with room towards +x.
const EYE: Vec3 = Vec3::new(64.0, 64.0, 362.0);

fn source(name: &str, code: RendererCode) -> RendererSource {
    RendererSource { name: name.into(), code, cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("renderers") }
}

fn stock_bytes(name: &str) -> &'static [u8] {
    temblor_bundle::RENDERERS.iter().find(|(stock, _)| *stock == name).unwrap().1
}

fn stock(name: &str) -> RendererSource {
    source(name, RendererCode::Embedded(stock_bytes(name)))
}

fn scene_with(files: Arc<Files>, renderer: &RendererSource, settings: Settings) -> Scene {
    temblor_fixtures::claim_opengl();
    Scene::new(files, temblor_display::headless(SIZE), renderer, settings).unwrap_or_else(|error| panic!("{error}"))
}

fn scene(renderer: &str) -> Scene {
    scene_with(temblor_fixtures::files(), &stock(renderer), Settings::default())
}

fn load(scene: &mut Scene, map: &str) {
    scene.load_world(map.as_bytes(), Arc::new(temblor_fixtures::map(map))).unwrap();
}

/// A level view over the whole picture, 90° across.
fn view(origin: Vec3, yaw: f32) -> RefDef {
    let (width, height, axes) = (SIZE.width as i32, SIZE.height as i32, Basis::new(Vec3::Y * yaw).axes());
    RefDef { width, height, fov_x: 90.0, fov_y: 73.74, origin, axes, ..RefDef::default() }
}

fn entity(origin: Vec3) -> RefEntity {
    RefEntity { origin, axes: Vec3::AXES, color: [255; 4], ..RefEntity::default() }
}

fn shoot(scene: &mut Scene, view: &RefDef) -> Screenshot {
    scene.render_scene(view);
    scene.end_frame_with_screenshot(view.time).unwrap_or_else(|error| panic!("{error}"))
}

fn pixel(picture: &Screenshot, x: u32, y: u32) -> [u8; 3] {
    picture.rgb.as_chunks().0[(y * picture.size.width + x) as usize]
}

/// How many pixels differ.
fn difference(one: &Screenshot, other: &Screenshot) -> usize {
    one.rgb.chunks(3).zip(other.rgb.chunks(3)).filter(|(one, other)| one != other).count()
}
