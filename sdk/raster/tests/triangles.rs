//! Which pixels triangles cover, seen from the origin along x, 90° across.

use std::cell::Cell;

use temblor_raster::{Assets, DepthBuffer};
use temblor_renderer::glam::{Mat3, Vec2, Vec3};
use temblor_renderer::*;

const SIDE: usize = 16;
const VIEW: View = View {
    time: 0.0,
    rect: Rect { x: 0, y: 0, width: SIDE as i32, height: SIDE as i32 },
    origin: Vec3::ZERO,
    axes: Mat3::IDENTITY,
    projection: Projection::Perspective { tan_half_fov: Vec2::ONE, near: 1.0, far: 1000.0 },
    clip_plane: Plane::EVERYWHERE,
    mirrored: false,
    draws: Span { first: 0, count: 1 },
};

/// For each pixel, the points that passed the depth test there.
fn draw(view: View, triangles: &[[[f32; 3]; 3]]) -> Vec<Vec<Vec3>> {
    let (mut assets, stages) = (Assets::default(), [Stage::new(Source::White)]);
    assets.add_material(&Material {
        size: StructSize::of::<Material>(),
        cull: Cull::Back,
        polygon_offset: false,
        deforms: Few::default(),
        stages: stages[..].into(),
    });
    let vertices: Vec<_> =
        triangles.as_flattened().iter().map(|&at| Vertex { position: at.into(), ..Vertex::default() }).collect();
    let (indexes, surfaces): (Vec<u32>, _) = ((0..vertices.len() as u32).collect(), [Span::from(0..vertices.len())]);
    let draws = [Draw {
        material: MaterialId(0),
        pass: Pass::Stages,
        mesh: MeshId::FRAME,
        instance: 0,
        time_offset: 0.0,
        depth_range: DepthRange::Full,
        surfaces: Span::from(0..1),
    }];
    let frame = Frame {
        size: StructSize::of::<Frame>(),
        width: SIDE as u32,
        height: SIDE as u32,
        views: std::slice::from_ref(&view).into(),
        draws: draws[..].into(),
        surfaces: surfaces[..].into(),
        instances: [Instance::WORLD][..].into(),
        fogs: [][..].into(),
        lights: [][..].into(),
        vertices: vertices[..].into(),
        indexes: indexes[..].into(),
        light_styles: [][..].into(),
        options: &Options::default(),
        world_views: 1,
        films: [][..].into(),
        film_texels: [][..].into(),
        tally: &Cell::default(),
    };

    let (mut depth, mut points) = (DepthBuffer::default(), vec![Vec::new(); SIDE * SIDE]);
    depth.clear(&frame, &view);
    for batch in assets.batches(&frame, &view) {
        for triangle in batch.triangles() {
            batch.fill(&triangle, &mut depth, |pixel| points[pixel.at].push(triangle.point(pixel.center)));
        }
    }
    points
}

/// Eight triangles that fill the view at depth `x`. Their shared edges run through the centres of pixels.
fn wall(x: f32) -> Vec<[[f32; 3]; 3]> {
    let rim = [[2, 2], [0, 2], [-2, 2], [-2, 0], [-2, -2], [0, -2], [2, -2], [2, 0], [2, 2]];
    let corner = |[y, z]: [i8; 2]| [x, (f32::from(y) + 1.0 / 16.0) * x, (f32::from(z) + 1.0 / 16.0) * x];
    rim.windows(2).map(|pair| [[0, 0], pair[0], pair[1]].map(corner)).collect()
}

fn covered(points: &[Vec<Vec3>]) -> usize {
    points.iter().map(Vec::len).sum()
}

#[test]
fn neighbours_cover_each_pixel_once_and_hide_what_is_behind() {
    for points in draw(VIEW, &[wall(16.0), wall(32.0)].concat()) {
        assert!(points.len() == 1 && (points[0].x - 16.0).abs() < 1e-3, "{points:?}");
    }
}

#[test]
fn a_floor_that_reaches_behind_the_eye_ends_at_the_horizon() {
    let points = draw(VIEW, &[[[-50.0, 9000.0, -10.0], [9000.0, 0.0, -10.0], [-50.0, -9000.0, -10.0]]]);
    let (above, below) = points.split_at(SIDE * SIDE / 2);
    assert_eq!((covered(above), covered(below)), (0, SIDE * SIDE / 2));
    // The ray through the last pixel falls and turns right by 15 in 16.
    assert!(points[SIDE * SIDE - 1][0].abs_diff_eq(Vec3::new(160.0 / 15.0, -10.0, -10.0), 0.01));
}

#[test]
fn backs_clip_planes_and_the_edges_of_the_picture_cut() {
    let left_half = Plane::through(Vec3::ZERO, Vec3::Y);
    for (view, depth, expected) in [
        (View { mirrored: true, ..VIEW }, 16.0, 0),
        (VIEW, 0.5, 0),
        (VIEW, -16.0, 0),
        (VIEW, f32::NAN, 0),
        (View { clip_plane: left_half, ..VIEW }, 16.0, SIDE * SIDE / 2),
        (View { rect: Rect { x: -12, y: 14, ..VIEW.rect }, ..VIEW }, 16.0, 4 * 2),
    ] {
        assert_eq!(covered(&draw(view, &wall(depth))), expected, "{view:?} {depth}");
    }
}
