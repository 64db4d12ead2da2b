//! Which pixels triangles cover, and that nothing but the frame decides the picture.

mod common;

use std::cell::RefCell;
use std::collections::HashSet;

use proptest::prelude::*;
use temblor_renderer::glam::{EulerRot, Mat3, Vec2, Vec3};
use temblor_renderer::*;
use temblor_soft::{Instructions, Soft};

use common::*;

thread_local! {
    static SOFT: RefCell<Soft> = Soft::with(Some(2), Instructions::Best).unwrap().into();
}

fn draw(sketch: &Sketch, view: View) -> Vec<u32> {
    SOFT.with_borrow_mut(|soft| sketch.draw(soft, view))
}

fn paint(color: Vec3) -> Stage {
    Stage { color: ColorGen::Constant(color), ..Stage::new(Source::White) }
}

/// How many triangles cover each pixel.
fn layers(corners: impl IntoIterator<Item = Vec3>, view: View) -> Vec<u32> {
    let (mut sketch, one_more) =
        (Sketch::default(), Stage { blend: Blend::ADD, depth_write: false, ..paint(Vec3::Z / 255.0) });
    sketch.add(Pass::Stages, &[one_more], corners.into_iter().map(|position| Vertex { position, ..Vertex::default() }));
    draw(&sketch, view)
}

/// The triangles of a square from −1 to 1, which has `cells` by `cells` quads.
fn grid(cells: i32) -> impl Iterator<Item = Vec2> {
    let quad =
        move |at: i32| [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(|[x, y]| [at % cells + x, at / cells + y]);
    (0..cells * cells)
        .flat_map(quad)
        .map(move |corner| Vec2::from(corner.map(|at| (2 * at - cells) as f32 / cells as f32)))
}

fn wall(depth: f32, color: Vec3, sketch: &mut Sketch) {
    let corner = |at: Vec2| Vertex { position: Vec3::new(1.0, 2.0 * at.x, 2.0 * at.y) * depth, ..Vertex::default() };
    sketch.add(Pass::Stages, &[paint(color)], grid(3).map(corner));
}

/// The layers of a box, seen from a place within it.
fn room(cells: i32, sides: [f32; 3], place: [f32; 3], angles: [f32; 3]) -> Vec<u32> {
    let faces = |at: Vec2| [-1.0, 1.0].map(|side| [[side, at.x, at.y], [at.x, side, at.y], [at.x, at.y, side]]);
    let corners = (0..6)
        .flat_map(|face| grid(cells).map(move |at| Vec3::from(faces(at)[face / 3][face % 3]) * Vec3::from(sides)));
    let axes = Mat3::from_euler(EulerRot::ZYX, angles[0], angles[1], angles[2]);
    let view = View { origin: Vec3::from(place) * (Vec3::from(sides) - 8.0), axes, ..VIEW };
    layers(corners, view)
}

fn wild() -> impl Strategy<Value = f32> {
    let special =
        [0.0, 4.0, f32::MAX, f32::MIN, f32::MIN_POSITIVE, f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 1e9, -1e9, 1e20];
    prop_oneof![6 => -100.0_f32..100.0, 2 => prop::sample::select(special.to_vec()), 1 => any::<u32>().prop_map(f32::from_bits)]
}

proptest! {
    /// Its walls reach behind the eye and far beyond the picture, so many triangles are cut.
    #[test]
    fn a_room_covers_each_pixel_once_from_anywhere_inside(
        cells in 1..12,
        sides in prop::array::uniform3(30.0_f32..9000.0),
        place in prop::array::uniform3(-1.0_f32..1.0),
        angles in prop::array::uniform3(-3.2_f32..3.2),
    ) {
        // A sliver can turn over when its corners are rounded. Where it has, there are three layers, and never a gap.
        let others: Vec<_> = room(cells, sides, place, angles).into_iter().filter(|&count| count != 1).collect();
        prop_assert!(others.len() < 40 && others.iter().all(|count| count % 2 == 1), "{others:?}");
    }

    #[test]
    fn any_triangle_stays_in_its_view_and_harms_no_later_frame(
        seed in any::<u64>(),
        numbers in prop::collection::vec((0..216_usize, prop::array::uniform7(wild())), 1..100),
        point_sampling in any::<bool>(),
    ) {
        let (mut sketch, view) = (Sketch::random(seed), View { rect: Rect { x: 7, y: 9, width: 99, height: 70 }, ..VIEW });
        sketch.options.point_sampling = point_sampling;
        let (before, sound) = (draw(&sketch, view), sketch.vertices.clone());
        for (at, [x, y, z, s, t, u, v]) in numbers {
            let (position, texture, lightmap) = (Vec3::new(x, y, z), Vec2::new(s, t), Vec2::new(u, v));
            sketch.vertices[at] = Vertex { position, texture, lightmap, ..sketch.vertices[at] };
        }
        for projection in [view.projection, Projection::Flat] {
            for (at, pixel) in (0..).zip(draw(&sketch, View { projection, ..view })) {
                let is_inside = (7..106).contains(&(at % WIDTH)) && (9..79).contains(&(at / WIDTH));
                prop_assert!(pixel <= if is_inside { 0xff_ffff } else { 0 }, "{pixel:x} at {}, {}", at % WIDTH, at / WIDTH);
            }
        }
        sketch.vertices = sound;
        prop_assert!(draw(&sketch, view) == before);
    }

    #[test]
    fn any_view_is_drawn(rect in prop::array::uniform4(-20000..20000), numbers in prop::array::uniform7(wild())) {
        let ([x, y, width, height], [across, down, near, far, origin @ ..]) = (rect, numbers);
        let projection = Projection::Perspective { tan_half_fov: Vec2::new(across, down), near, far };
        let view = View { rect: Rect { x, y, width, height }, projection, origin: origin.into(), ..VIEW };
        prop_assert!(draw(&Sketch::random(2), view).into_iter().all(|pixel| pixel <= 0xff_ffff));
    }
}

#[test]
fn a_sliver_from_beside_the_eye_to_far_away_keeps_its_depth() {
    let layers =
        room(2, [884.55426, 30.0, 8532.229], [0.08662947, 0.99476075, -0.83668107], [0.0, -2.0394342, 2.8058105]);
    assert!(layers.into_iter().all(|count| count == 1));
}

#[test]
fn edges_through_the_centres_of_pixels_belong_to_one_side() {
    let corners = grid(10).map(|at| (at * 100.0 + 60.5).round().extend(0.0) + Vec3::new(0.5, 0.5, 0.0));
    assert!(layers(corners, View { projection: Projection::Flat, ..VIEW }).into_iter().all(|count| count == 1));
}

#[test]
fn the_nearest_wall_shows_however_many_there_are() {
    let mut sketch = Sketch::default();
    for number in 0..600 {
        wall(
            if number == 41 { 10.0 } else { 20.0 + (number * 7 % 100) as f32 },
            Vec3::Y * (number % 256) as f32 / 255.0,
            &mut sketch,
        );
    }
    assert!(draw(&sketch, VIEW).into_iter().all(|pixel| pixel == 41 << 8));
}

#[test]
fn more_layers_than_a_tile_can_list_all_count() {
    let layer = || grid(2).map(|at| Vec3::new(10.0, 20.0 * at.x, 20.0 * at.y));
    assert!(layers((0..200).flat_map(|_| layer()), VIEW).into_iter().all(|count| count == 200));
}

#[test]
fn threads_and_instructions_do_not_change_the_picture() {
    let mut crews = [(1, Instructions::Portable), (3, Instructions::Avx2), (8, Instructions::Best)]
        .map(|(threads, instructions)| Soft::with(Some(threads), instructions).unwrap());
    for seed in 0..60 {
        let mut sketch = Sketch::random(seed);
        sketch.options = match seed % 3 {
            0 => Options::default(),
            1 => Options { point_sampling: true, render_scale: 0.7, ..Options::default() },
            _ => Options { light_ceiling: 2.0, intensity: 1.5, show_triangles: true, ..Options::default() },
        };
        let [portable, avx2, best] = crews.each_mut().map(|soft| sketch.draw(soft, VIEW));
        assert!(portable.iter().collect::<HashSet<_>>().len() > 100, "seed {seed} shows little");
        assert!(portable == avx2 && portable == best, "seed {seed}");
    }
}

#[test]
fn retro_dithers_with_256_colours_and_keeps_the_mean() {
    let mut sketch = Sketch::random(3);
    let plain = draw(&sketch, VIEW);
    sketch.options.retro = true;
    let retro = draw(&sketch, VIEW);
    let colors = |picture: &[u32]| picture.iter().collect::<HashSet<_>>().len();
    assert!(colors(&plain) > 2000 && (50..=256).contains(&colors(&retro)), "{}, {}", colors(&plain), colors(&retro));
    for shift in [0, 8, 16] {
        let mean = |picture: &[u32]| picture.iter().map(|pixel| pixel >> shift & 0xff).sum::<u32>() / (WIDTH * HEIGHT);
        assert!(mean(&plain).abs_diff(mean(&retro)) <= 4);
    }

    let mut sketch = Sketch::default();
    wall(10.0, Vec3::splat(0.3), &mut sketch);
    sketch.options.retro = true;
    assert!(colors(&draw(&sketch, VIEW)) > 1);
}
