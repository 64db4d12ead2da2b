//! Scalable text.

use temblor_abi::Font;

use super::*;

fn write(scene: &mut Scene, size: f32, text: &[u8]) -> Screenshot {
    scene.draw_text([10.0, 100.0], Font::Bold, size, text);
    scene.end_frame_with_screenshot(0).unwrap()
}

#[test]
fn a_capital_is_as_tall_as_the_metrics_say_and_its_stem_is_sharp() {
    let mut scene = scene("gl");
    for size in [13.0, 31.0, 47.0, 120.0] {
        let picture = write(&mut scene, size, b"I");
        let brightest = |y| (0..SIZE.width).map(|x| pixel(&picture, x, y)[0]).max().unwrap();
        let rows: Vec<u32> = (0..SIZE.height).filter(|&y| brightest(y) > 16).collect();
        let height = (size * Scene::font_metrics(Font::Bold).cap_height).round() as u32;
        assert_eq!(rows, Vec::from_iter(100 - height..100), "at {size}");
        assert!(rows.iter().all(|&y| brightest(y) > 220), "at {size}");
    }
}

#[test]
fn text_outlasts_odd_input_a_crowd_of_sizes_a_new_renderer_and_a_new_level() {
    let (mut scene, every_byte) = (scene("gl"), Vec::from_iter(0..=255));
    let first = write(&mut scene, 20.0, b"J\xfcrgen 42");
    assert!(first.rgb.contains(&255));
    for size in [f32::NAN, f32::INFINITY, -3.0, 0.0, 0.2, 1e30].into_iter().chain((4..300_u16).map(f32::from)) {
        scene.draw_text([-90.0 * size, 0.0], Font::Regular, size, &every_byte);
    }
    for _ in 0..100 {
        write(&mut scene, 27.0, b"There is no room for this size.");
    }
    assert_eq!(difference(&first, &write(&mut scene, 20.0, b"J\xfcrgen 42")), 0);
    scene.replace_renderer(&stock("gl")).unwrap();
    assert_eq!(difference(&first, &write(&mut scene, 20.0, b"J\xfcrgen 42")), 0);
    scene.begin_level(temblor_fixtures::files());
    assert_eq!(difference(&first, &write(&mut scene, 20.0, b"J\xfcrgen 42")), 0);
}
