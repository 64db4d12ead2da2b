//! Loading, replacing and outliving renderers.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use temblor_renderer::table::Canvas;
use temblor_renderer::{Frame, Host, Material, Renderer, Result};
use temblor_scene::{GlContext, LinkedRenderer, Output, OutputError, PixelScreen};

use crate::pictures::fight;
use crate::*;

/// Fills the picture with the number of its materials, and panics on a frame with more than one view.
#[derive(Default)]
struct Counter(u32);

impl Renderer for Counter {
    const CANVAS: Canvas = Canvas::Pixels;

    fn new(_host: &Host) -> Result<Self> {
        Ok(Self::default())
    }

    fn add_material(&mut self, _material: &Material) -> Result {
        self.0 += 1;
        Ok(())
    }

    fn draw(&mut self, _host: &Host, frame: &Frame, pixels: &mut [u32]) -> Result {
        assert!(frame.views.iter().len() <= 1, "too many views");
        pixels.fill(self.0);
        Ok(())
    }
}

fn counter() -> RendererSource {
    source("counter", RendererCode::Linked(LinkedRenderer::of::<Counter>()))
}

#[test]
fn a_swap_is_invisible_and_so_is_a_new_level() {
    let mut scene = scene("gl");
    load(&mut scene, "aggressor");
    let before = fight(&mut scene, 0);
    assert!(scene.description().max_image_side >= 1024);

    scene.replace_renderer(&stock("null")).unwrap();
    assert_eq!((scene.renderer_name(), scene.description().device.as_str()), ("null", "nothing"));
    assert!(fight(&mut scene, 0).rgb.iter().all(|&byte| byte == 0));
    for _ in 0..2 {
        scene.replace_renderer(&stock("gl")).unwrap();
        assert_eq!(difference(&fight(&mut scene, 0), &before), 0);
    }

    for (map, is_the_same) in [("oa_dm1", false), ("aggressor", true)] {
        scene.begin_level(temblor_fixtures::files());
        load(&mut scene, map);
        assert_eq!(fight(&mut scene, 0) == before, is_the_same);
    }
}

#[test]
fn a_bad_renderer_is_refused_and_the_old_one_draws_on() {
    let mut scene = scene("gl");
    load(&mut scene, "aggressor");
    let before = fight(&mut scene, 0);

    let (folder, whole) = (tempfile::tempdir().unwrap(), stock_bytes("null"));
    let mut renamed = whole.to_vec();
    for at in (0..whole.len()).filter(|&at| whole[at..].starts_with(b"temblor_renderer\0")) {
        renamed[at] = b'x';
    }
    for (name, content, cause) in [
        ("half.so", Some(&whole[..whole.len() / 2]), "cut short"),
        ("text.so", Some(&b"not a library"[..]), "dlopen"),
        ("other.so", Some(&renamed[..]), "does not export temblor_renderer"),
        ("absent.so", None, "No such file"),
    ] {
        let file = folder.path().join(name);
        content.inspect(|content| std::fs::write(&file, content).unwrap());
        let error = scene.replace_renderer(&source("bad", RendererCode::File(file))).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
    let error = scene.replace_renderer(&counter()).unwrap_err();
    assert_eq!(error.to_string(), "the renderer counter failed: it panicked: too many views");
    assert_eq!((difference(&fight(&mut scene, 0), &before), scene.renderer_name()), (0, "gl"));
}

#[test]
fn a_renderer_that_panics_ends_until_it_is_replaced() {
    let mut scene = scene_with(temblor_fixtures::files(), &counter(), Settings::default());
    scene.render_scene(&view(EYE, 0.0));
    scene.render_scene(&view(EYE, 0.0));
    scene.end_frame(0).unwrap();
    assert!(scene.finish().unwrap_err().to_string().ends_with("too many views"));
    assert!(scene.end_frame_with_screenshot(0).is_err());
    scene.replace_renderer(&stock("null")).unwrap();
    assert_eq!(scene.end_frame_with_screenshot(0).unwrap().size, SIZE);
}

/// A window that cannot show a picture while its lock is held. It notes the first pixel of each.
#[derive(Clone, Default)]
struct Window(Arc<Mutex<Vec<u32>>>);

impl Output for Window {
    fn size(&self) -> Size {
        SIZE
    }

    fn gl_context(&mut self) -> Result<Box<dyn GlContext>, OutputError> {
        Err(OutputError("there is no OpenGL here".into()))
    }

    fn pixel_screen(&mut self) -> Result<Box<dyn PixelScreen>, OutputError> {
        Ok(Box::new(self.clone()))
    }
}

impl PixelScreen for Window {
    fn present(&mut self, pixels: &[u32], _size: Size, _vsync: bool) -> Result<(), OutputError> {
        self.0.lock().unwrap().push(pixels[0]);
        Ok(())
    }
}

#[test]
fn a_blocked_swap_drops_frames_but_not_their_assets() {
    let window = Window::default();
    let mut scene =
        Scene::new(temblor_fixtures::files(), Box::new(window.clone()), &counter(), Settings::default()).unwrap();
    let hidden = window.0.lock().unwrap();
    assert!(scene.end_frame(0).unwrap());
    scene.register_shader(b"white");
    assert_eq!([scene.end_frame(1).unwrap(), scene.end_frame(2).unwrap()], [false; 2]);
    drop(hidden);

    scene.settings.patience = None;
    assert!((3..6).all(|time| scene.end_frame(time).unwrap()));
    scene.finish().unwrap();
    assert_eq!(*window.0.lock().unwrap(), [4, 5, 5, 5]);
}

#[test]
fn a_renderer_that_never_answers_is_named_and_does_not_keep_the_program_from_ending() {
    let (window, settings) = (Window::default(), Settings { longest_wait: Duration::from_secs(2), ..<_>::default() });
    let mut scene = Scene::new(temblor_fixtures::files(), Box::new(window.clone()), &counter(), settings).unwrap();
    let get_stuck = |scene: &mut Scene| {
        let forever = window.0.lock().unwrap();
        assert!(scene.end_frame(0).unwrap());
        let error = scene.replace_renderer(&counter()).unwrap_err().to_string();
        assert!(error.starts_with("the renderer counter has not answered for 2 s"), "{error}");
        assert!(!scene.end_frame(1).unwrap() && scene.end_frame_with_screenshot(2).is_err());
        forever
    };
    drop(get_stuck(&mut scene));
    while !scene.end_frame(3).unwrap() {}
    scene.finish().unwrap();
    let _forever = get_stuck(&mut scene);
    drop(scene);
}

#[test]
fn one_renderers_figures_are_not_shown_for_the_next() {
    let mut scene = scene("gl");
    let calls = |scene: &mut Scene| [0; 3].map(|time| (fight(scene, time), scene.speeds().tally.calls).1)[2];
    assert!(calls(&mut scene) > 0);
    scene.replace_renderer(&stock("null")).unwrap();
    assert_eq!(calls(&mut scene), 0);
}

#[test]
fn null_needs_no_opengl() {
    let start =
        |name| Scene::new(temblor_fixtures::files(), Box::new(Window::default()), &stock(name), Settings::default());
    assert_eq!(start("gl").err().unwrap().to_string(), "the renderer gl needs OpenGL 3.3 (there is no OpenGL here)");
    assert_eq!(start("null").unwrap().end_frame_with_screenshot(0).unwrap().rgb.len(), 160 * 120 * 3);
}
