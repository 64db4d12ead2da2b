//! Meshes as the bytes of MD3.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3};

use super::mesh::{Face, Mesh};
use super::{CELLS, Paint};

/// Every frame of a model has the same faces in the same order, and the same tags.
pub(super) struct Frame {
    pub(super) mesh: Mesh,
    pub(super) tags: Vec<(&'static str, Affine3A)>,
}

/// The names of surfaces, with their materials.
pub(super) const SURFACES: [(&str, &str); 6] = [
    ("lit", "models/temblor/lit"),
    ("glow", "models/temblor/glow"),
    ("haze", "models/temblor/haze"),
    ("team", "models/players/tremor/default"),
    ("teamglow", "models/players/tremor/default_glow"),
    ("flash", "models/temblor/flash"),
];
const HEADER_SIZE: usize = 108;

fn surface_of(paint: Paint) -> usize {
    match paint {
        Paint::Lit(_) => 0,
        Paint::Glow(_) => 1,
        Paint::Haze(_) => 2,
        Paint::Team => 3,
        Paint::TeamGlow => 4,
        Paint::Flash => 5,
    }
}

fn ints(numbers: impl IntoIterator<Item = usize>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u32).to_le_bytes()).collect()
}

fn floats(numbers: impl IntoIterator<Item = f32>) -> Vec<u8> {
    numbers.into_iter().flat_map(f32::to_le_bytes).collect()
}

fn name(text: &str, size: usize) -> Vec<u8> {
    text.bytes().chain(std::iter::repeat(0)).take(size).collect()
}

/// A header that ends with where each part begins and where the last one ends, and then the parts.
fn with_offsets<const N: usize>(start: Vec<u8>, parts: [Vec<u8>; N]) -> Vec<u8> {
    let offsets = (0..=N).map(|part| HEADER_SIZE + parts[..part].iter().map(Vec::len).sum::<usize>());
    [start, ints(offsets), parts.concat()].concat()
}

pub(super) fn to_bytes(frames: &[Frame]) -> Vec<u8> {
    let bounds = frames.iter().flat_map(|frame| {
        let [min, max] = frame.mesh.bounds();
        [
            floats([min, max, Vec3::ZERO].iter().flat_map(Vec3::to_array)),
            floats([min.abs().max(max.abs()).length()]),
            name("", 16),
        ]
        .concat()
    });
    let tags = frames.iter().flat_map(|frame| &frame.tags).flat_map(|(called, place)| {
        [name(called, 64), floats(place.translation.to_array()), floats(place.matrix3.to_cols_array())].concat()
    });
    let surfaces: Vec<_> = (0..SURFACES.len()).filter_map(|number| surface(frames, number)).collect();
    let start =
        [b"IDP3".to_vec(), ints([15]), name("", 64), ints([0, frames.len(), frames[0].tags.len(), surfaces.len(), 0])]
            .concat();
    with_offsets(start, [bounds.collect(), tags.collect(), surfaces.concat()])
}

fn surface(frames: &[Frame], number: usize) -> Option<Vec<u8>> {
    let is_own = |face: &&Face| surface_of(face.paint) == number;
    let (mut triangles, mut places) = (Vec::new(), Vec::new());
    for face in frames[0].mesh.0.iter().filter(is_own) {
        let first = places.len();
        triangles.extend((first + 2..first + face.corners.len()).map(|last| [first, last, last - 1]));
        places.extend((0..face.corners.len()).map(|corner| match face.paint {
            Paint::Lit(tone) | Paint::Glow(tone) | Paint::Haze(tone) => {
                [tone as usize % CELLS, tone as usize / CELLS].map(|cell| (cell as f32 + 0.5) / CELLS as f32)
            }
            Paint::Team | Paint::TeamGlow | Paint::Flash => {
                [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]][corner % 4]
            }
        }));
    }
    let vertices = frames.iter().flat_map(|frame| &frame.mesh.0).filter(is_own).flat_map(|face| {
        let normal = face.normal();
        let angles = [normal.z.clamp(-1.0, 1.0).acos(), normal.y.atan2(normal.x)]
            .map(|angle| (angle / TAU * 256.0).round() as i32 as u8);
        face.corners.iter().flat_map(move |corner| {
            (corner * 64.0).round().as_i16vec3().to_array().into_iter().flat_map(i16::to_le_bytes).chain(angles)
        })
    });
    let (called, material) = SURFACES[number];
    let start =
        [b"IDP3".to_vec(), name(called, 64), ints([0, frames.len(), 1, places.len(), triangles.len()])].concat();
    let parts = [ints(triangles.concat()), name(material, 68), floats(places.concat()), vertices.collect()];
    (!places.is_empty()).then(|| with_offsets(start, parts))
}
