//! Skies. A sky surface is not drawn: it selects cells of a cube around the eye, at the far end of the depth range.

use glam::{IVec2, Quat, Vec2, Vec3};
use temblor_renderer::{DepthRange, MaterialId, Plane, Vertex};

use super::{Owner, Piece, ViewBuilder};
use crate::assets::SkyLook;
use crate::geometry::Clipper;

/// Cells from the middle of a face to its edge. A dome's clouds bend more than a shell's.
const HALF_CELLS: f32 = 4.0;
const DOME_HALF_CELLS: f32 = 12.0;
/// A dome is this much wider than it is high, and its image repeats so often from the top to the horizon.
const DOME_FLATNESS: f32 = 3.0;
const DOME_REPEATS: f32 = 378.0 / 128.0;
/// Over √3, so that the cube's corners stay inside the far plane.
const DEPTH_PER_HALF_SIZE: f32 = 1.75;
/// Clouds lie on a sphere around a planet of this radius.
const PLANET_RADIUS: f32 = 4096.0;

/// A side of the cube: the way to its middle, and the ways to the right and up in its image.
struct Face {
    middle: Vec3,
    right: Vec3,
    up: Vec3,
}

/// In the order of [`SkyLook::far_box`].
const FACES: [Face; 6] = [
    Face { middle: Vec3::X, right: Vec3::NEG_Y, up: Vec3::Z },
    Face { middle: Vec3::NEG_X, right: Vec3::Y, up: Vec3::Z },
    Face { middle: Vec3::Y, right: Vec3::X, up: Vec3::Z },
    Face { middle: Vec3::NEG_Y, right: Vec3::NEG_X, up: Vec3::Z },
    Face { middle: Vec3::Z, right: Vec3::NEG_Y, up: Vec3::NEG_X },
    Face { middle: Vec3::NEG_Z, right: Vec3::NEG_Y, up: Vec3::X },
];

/// The part of a face that shows, from −1 to 1 each way. It is empty while `low` exceeds `high`.
#[derive(Clone, Copy)]
pub(super) struct Patch {
    low: Vec2,
    high: Vec2,
}

impl ViewBuilder<'_> {
    fn sky_turn(&self, look: SkyLook) -> Quat {
        let degrees = (self.camera.time * f64::from(look.spin.length())).rem_euclid(360.0);
        Quat::from_axis_angle(look.spin.normalize_or(Vec3::Z), degrees.to_radians() as f32)
    }

    /// What shows of each face through these triangles.
    pub(super) fn sky_patches(
        &self,
        windows: impl Iterator<Item = [Vec3; 3]>,
        look: SkyLook,
        clipper: &mut Clipper,
    ) -> [Patch; 6] {
        let turn_back = self.sky_turn(look).inverse();
        let mut patches = [Patch { low: Vec2::ONE, high: Vec2::NEG_ONE }; 6];
        let pyramids = FACES.map(|Face { middle, right, up }| {
            [right, -right, up, -up].map(|side| Plane { normal: middle + side, distance: 0.0 })
        });
        for window in windows {
            let window = window.map(|corner| turn_back * (corner - self.camera.origin));
            for ((face, pyramid), patch) in FACES.iter().zip(&pyramids).zip(&mut patches) {
                if pyramid.iter().any(|side| window.iter().all(|&corner| side.height(corner) < 0.0)) {
                    continue;
                }
                for corner in clipper.clip(window, pyramid, 0.0) {
                    let place =
                        Vec2::new(corner.dot(face.right), corner.dot(face.up)) / corner.dot(face.middle).max(1e-3);
                    let place = place.clamp(Vec2::NEG_ONE, Vec2::ONE);
                    *patch = Patch { low: patch.low.min(place), high: patch.high.max(place) };
                }
            }
        }
        patches
    }

    pub(super) fn add_sky(
        &mut self,
        patches: &[Patch; 6],
        clouds: MaterialId,
        look: SkyLook,
        fog: Option<u32>,
        depth: f32,
    ) {
        let owner = Owner { depth_range: DepthRange::Far, ..Owner::WORLD };
        let (eye, cloud_height) = (self.camera.origin, self.assets.materials.cloud_height);
        let (turn, half_cells) = (self.sky_turn(look), if look.is_dome { DOME_HALF_CELLS } else { HALF_CELLS });
        let cloud_at = |way: Vec3| match look.is_dome {
            true => way.with_z(way.z * DOME_FLATNESS).normalize().truncate() * DOME_REPEATS,
            false => cloud_coordinates(way, cloud_height),
        };
        // Fog is painted on the clouds, so a bare box stays clear.
        let has_clouds = self.assets.materials[self.assets.materials.shown(clouds)].has_stages;
        for (number, (face, patch)) in FACES.iter().zip(patches).enumerate() {
            let (low, high) =
                ((patch.low * half_cells).floor().as_ivec2(), (patch.high * half_cells).ceil().as_ivec2());
            let places = || corners(low, high).map(|corner| corner.as_vec2() / half_cells);
            if low.cmpge(high).any() {
                continue;
            }
            let direction = |place: Vec2| face.middle + face.right * place.x + face.up * place.y;
            let vertex = |place: Vec2, texture: Vec2| Vertex {
                position: eye + turn * direction(place) * (depth / DEPTH_PER_HALF_SIZE),
                texture,
                color: [255; 4],
                ..Vertex::default()
            };
            if let Some(far_box) = look.far_box {
                let vertices = places().map(|place| vertex(place, 0.5 + Vec2::new(0.5, -0.5) * place));
                let piece = self.shape(far_box[number], owner, vertices, cells(high - low));
                self.add(piece, owner);
            }
            if has_clouds && (look.is_dome || face.middle != Vec3::NEG_Z) {
                let vertices = places().map(|place| vertex(place, cloud_at(direction(place))));
                let piece = self.shape(clouds, owner, vertices, cells(high - low));
                self.add(Piece { fog, ..piece }, owner);
            }
        }
    }
}

/// The corners of the cells from `low` to `high`, row by row.
fn corners(low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
    (low.y..=high.y).flat_map(move |row| (low.x..=high.x).map(move |column| IVec2::new(column, row)))
}

fn cells(counts: IVec2) -> impl Iterator<Item = u32> {
    let (columns, rows) = (counts.x as u32, counts.y as u32);
    let corners = (0..rows).flat_map(move |row| (0..columns).map(move |column| row * (columns + 1) + column));
    corners.flat_map(move |at| [at, at + columns + 1, at + 1, at + columns + 1, at + columns + 2, at + 1])
}

/// Where a ray from the planet's top meets the clouds, as two angles from its centre.
fn cloud_coordinates(direction: Vec3, height: f32) -> Vec2 {
    let direction = direction.normalize();
    let rise = PLANET_RADIUS * direction.z;
    let distance = (rise * rise + height * (2.0 * PLANET_RADIUS + height)).max(0.0).sqrt() - rise;
    (direction * distance + Vec3::Z * PLANET_RADIUS).normalize_or_zero().truncate().map(f32::acos)
}
