//! What the player's settings do to the picture.

use glam::Vec3;
use temblor_abi::{PolyVert, RefDef};
use temblor_scene::{Graphics, Options, Pvs, Scene, Screenshot};

use crate::pictures::{assert_near, fight, scripted_scene};
use crate::*;

in_gl_and_soft! {
    gamma_curves_every_pixel,
    brightness_settings_change_the_world_and_not_the_pictures_over_it,
    overbright_restores_only_light_that_was_cut_off,
    render_scale_blurs_the_world_and_not_the_pictures_over_it,
    settings_work_together_and_leave_no_trace,
}

fn arena(renderer: &str) -> (Scene, tempfile::TempDir) {
    let (mut scene, home) = scripted_scene(renderer);
    load(&mut scene, "aggressor");
    (scene, home)
}

fn with(options: Options) -> Graphics {
    Graphics { options, ..Graphics::default() }
}

/// The world, with a grey dot of one pixel over it.
fn shoot_with(scene: &mut Scene, options: Options) -> Screenshot {
    scene.begin_screen(with(options));
    scene.render_scene(&view(EYE, 90.0));
    let paint = scene.register_shader(b"paint");
    scene.set_color(Some([0.5, 0.5, 0.5, 1.0]));
    scene.draw_picture([3.0, 3.0, 1.0, 1.0], [0.0; 4], paint);
    scene.end_frame_with_screenshot(0).unwrap()
}

fn mean(picture: &Screenshot) -> f32 {
    picture.rgb.iter().copied().map(f32::from).sum::<f32>() / picture.rgb.len() as f32
}

/// How much neighbours in these rows differ, all told.
fn detail(picture: &Screenshot, rows: std::ops::Range<u32>) -> u32 {
    let step = |x, y| u32::from(pixel(picture, x, y)[1].abs_diff(pixel(picture, x + 1, y)[1]));
    rows.flat_map(|y| (1..SIZE.width).map(move |x| step(x - 1, y))).sum()
}

fn gamma_curves_every_pixel(renderer: &str) {
    let (mut scene, _home) = arena(renderer);
    // Both are drawn off the screen, since a driver may round differently there.
    let plain = shoot_with(&mut scene, Options { gamma: 1.0001, ..Options::default() });
    let bright = shoot_with(&mut scene, Options { gamma: 2.0, ..Options::default() });
    for (plain, bright) in plain.rgb.as_chunks::<3>().0.iter().zip(bright.rgb.as_chunks().0) {
        assert_near(*bright, plain.map(|channel| (f32::from(channel) * 255.0).sqrt().round() as u8));
    }
}

fn brightness_settings_change_the_world_and_not_the_pictures_over_it(renderer: &str) {
    let (mut scene, _home) = arena(renderer);
    let plain = shoot_with(&mut scene, Options::default());
    let mut gain = |options| {
        let picture = shoot_with(&mut scene, options);
        assert_eq!(pixel(&picture, 3, 3), [127; 3]);
        mean(&picture) / mean(&plain)
    };
    // These walls are the product of two images.
    assert!((2.0..4.0).contains(&gain(Options { intensity: 2.0, ..Options::default() })));
    assert!((0.5..0.7).contains(&gain(Options { light_scale: 0.5, ..Options::default() })));
    let [capped, overbright] =
        [1.0, 4.0].map(|light_ceiling| gain(Options { light_scale: 4.0, light_ceiling, ..Options::default() }));
    assert!(capped > 1.1 && overbright > 2.0 * capped && overbright < 4.1, "{capped}, {overbright}");
}

fn overbright_restores_only_light_that_was_cut_off(renderer: &str) {
    let (mut scene, _home) = arena(renderer);
    let mut restored = 0;
    for yaw in [0.0, 90.0] {
        let [plain, overbright] = [1.0, 2.0].map(|light_ceiling| {
            scene.begin_screen(with(Options { light_ceiling, ..Options::default() }));
            shoot(&mut scene, &view(EYE, yaw))
        });
        let channels =
            || plain.rgb.iter().zip(&overbright.rgb).map(|(&plain, &over)| (i32::from(plain), i32::from(over)));
        assert!(channels().all(|(plain, over)| (plain - 2..=2 * plain + 3).contains(&over)));
        restored += channels().filter(|(plain, over)| over - plain > 4).count();
    }
    assert!((0.2..0.7).contains(&(restored as f32 / (2 * 3 * SIZE.width * SIZE.height) as f32)), "{restored}");
}

fn render_scale_blurs_the_world_and_not_the_pictures_over_it(renderer: &str) {
    let (mut scene, _home) = arena(renderer);
    let plain = shoot_with(&mut scene, Options::default());
    let coarse = shoot_with(&mut scene, Options { render_scale: 0.25, ..Options::default() });
    assert!(detail(&coarse, 10..120) < detail(&plain, 10..120) / 2);
    assert!((mean(&coarse) - mean(&plain)).abs() < 2.0);
    assert!(pixel(&coarse, 3, 3) == [127; 3] && pixel(&coarse, 4, 3)[2] < 60);
}

#[test]
fn multisampling_mixes_the_pixels_along_an_edge() {
    let (mut scene, _home) = arena("gl");
    let paint = scene.register_shader(b"paint");
    let corner = |left, up| PolyVert {
        position: EYE + Vec3::new(8.0, left, up),
        color: [0, 0, 255, 255],
        ..PolyVert::default()
    };
    let [plain, smooth] = [1, 4].map(|samples| {
        scene.begin_screen(with(Options { samples, ..Options::default() }));
        scene.add_polygon(paint, &[corner(6.0, -3.0), corner(1.0, 4.0), corner(-6.0, -1.0)]);
        let picture = shoot(&mut scene, &view(EYE, 0.0));
        picture.rgb.chunks(3).filter(|pixel| (60..250).contains(&pixel[2].saturating_sub(pixel[0]))).count()
    });
    assert!(plain == 0 && smooth > 100, "{plain}, {smooth}");
}

#[test]
fn anisotropy_sharpens_a_floor() {
    let (mut scene, _home) = arena("gl");
    let [plain, sharp] = [1, 16]
        .map(|anisotropy| detail(&shoot_with(&mut scene, Options { anisotropy, ..Options::default() }), 92..120));
    assert!(sharp > plain + plain / 10, "{plain}, {sharp}");
}

fn settings_work_together_and_leave_no_trace(renderer: &str) {
    let (mut scene, _home) = arena(renderer);
    let plain = fight(&mut scene, 0);
    let all = Options {
        gamma: 1.01,
        light_ceiling: 1.01,
        render_scale: 1.5,
        samples: 16,
        anisotropy: 4,
        ..Options::default()
    };
    scene.begin_screen(with(all));
    let fancy = fight(&mut scene, 0);
    assert!(difference(&fancy, &plain) > 5000 && (mean(&fancy) - mean(&plain)).abs() < 3.0);

    scene.begin_screen(with(Options { show_triangles: true, ..Options::default() }));
    assert!(fight(&mut scene, 0).rgb.chunks(3).filter(|&pixel| pixel == [255; 3]).count() > 2000);
    scene.begin_screen(Graphics::default());
    assert_eq!(difference(&fight(&mut scene, 0), &plain), 0);
}

#[test]
fn the_visibility_table_can_be_locked_or_ignored() {
    let (mut scene, _home) = arena("gl");
    let (here, outside) = (view(EYE, 0.0), RefDef { origin: EYE - Vec3::X * 3000.0, ..view(EYE, 0.0) });
    let mut surfaces = |pvs, view: &RefDef| {
        scene.begin_screen(Graphics { pvs, ..Graphics::default() });
        shoot(&mut scene, view);
        scene.speeds().surfaces
    };
    assert!(surfaces(Pvs::Ignored, &here) > surfaces(Pvs::Followed, &here));
    let locked = surfaces(Pvs::Locked, &outside);
    assert!(locked > 0 && locked == surfaces(Pvs::Locked, &outside) && locked < surfaces(Pvs::Followed, &outside));
}

#[test]
fn speeds_count_the_renderers_work_and_the_reused_lists() {
    let (mut scene, _home) = arena("gl");
    for yaw in [0.0, 1.0, 1.0, 180.0] {
        shoot(&mut scene, &view(EYE, yaw));
    }
    assert_eq!(scene.speeds().reuse, 0.5);

    let pictures = [&b"ramp"[..], b"gfx/2d/bigchars"].map(|name| scene.register_shader(name));
    for _ in 0..4 {
        for shader in [pictures[0], pictures[0], pictures[1]] {
            scene.draw_picture([0.0, 0.0, 9.0, 9.0], [0.0; 4], shader);
        }
        scene.end_frame_with_screenshot(0).unwrap();
    }
    let tally = scene.speeds().tally;
    assert_eq!((tally.draws, tally.triangles, tally.binds), (2, 6, 2));
}
