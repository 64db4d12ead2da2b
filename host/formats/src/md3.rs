//! Quake III models: MD3 version 15.

use glam::{Vec2, Vec3};
use temblor_abi::{Bounds, Orientation};
use temblor_renderer::PoseVertex;
use temblor_text::BString;

use crate::record::Record;

/// The length of one step in a vertex's position.
pub const POSE_SCALE: f32 = 1.0 / 64.0;

const MAGIC: [u8; 4] = *b"IDP3";
const VERSION: i32 = 15;
const NAME_SIZE: usize = 64;
const HEADER_SIZE: usize = 108;

/// A model. It has at least one frame, and every surface and tag has them all.
#[derive(Clone, Debug)]
pub struct Md3 {
    /// The box around each frame, as stored. Some models reach outside it.
    pub frames: Vec<Bounds>,
    /// Places where other models attach.
    pub tags: Vec<Tag>,
    /// Its meshes.
    pub surfaces: Vec<Surface>,
}

/// A place where another model attaches.
#[derive(Clone, Debug)]
pub struct Tag {
    /// As stored; case matters.
    pub name: BString,
    /// Where it is in each frame. The axes need not be of unit length.
    pub frames: Vec<Orientation>,
}

/// A mesh with one material.
#[derive(Clone, Debug)]
pub struct Surface {
    /// As skins know it: in lower case, and without a suffix such as `_1`.
    pub name: BString,
    /// The materials that an entity's skin number chooses from.
    pub shaders: Vec<BString>,
    /// Clockwise, as indexes into `coordinates`.
    pub triangles: Vec<[u32; 3]>,
    /// The texture coordinates of each vertex.
    pub coordinates: Vec<Vec2>,
    /// Every vertex in frame 0, then in frame 1, …
    pub poses: Vec<PoseVertex>,
}

/// Why a model was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum Md3Error {
    #[error("not an MD3 model of version 15")]
    Version,
    #[error("it has no frames")]
    NoFrames,
    #[error("{what}: {count} at offset {offset} pass the end of the file")]
    Truncated { what: &'static str, count: usize, offset: usize },
    #[error("its parts overlap: they add up to more than the file")]
    Overlap,
    #[error("it has {found} frames, not the model's {expected}")]
    FrameCount { found: usize, expected: usize },
    #[error("a triangle uses vertex {index} of {count}")]
    Vertex { index: u32, count: usize },
    #[error("surface {number}: {cause}")]
    InSurface { number: u32, cause: Box<Md3Error> },
}

impl Md3 {
    /// Reads and checks a whole model file.
    pub fn parse(file: &[u8]) -> Result<Self, Md3Error> {
        let mut reader = Reader { file, budget: 2 * file.len() };
        let mut header = Record(reader.bytes("header", 0, 1, HEADER_SIZE)?);
        if header.bytes() != MAGIC || header.i32() != VERSION {
            return Err(Md3Error::Version);
        }
        let _name_and_flags = header.take(NAME_SIZE + 4);
        let [frame_count, tag_count, surface_count, _skins, frames_at, tags_at, mut surface_at] = words(&mut header);
        if frame_count == 0 {
            return Err(Md3Error::NoFrames);
        }
        let frames =
            reader.read("frames", frames_at, frame_count, 56, |frame| Bounds::new(point(frame), point(frame)))?;
        let places = reader.read("tags", tags_at, frame_count.saturating_mul(tag_count), 112, |tag| {
            (tag.name(NAME_SIZE), Orientation { origin: point(tag), axes: std::array::from_fn(|_| point(tag)) })
        })?;
        let tag = |number: usize| Tag {
            name: places[number].0.into(),
            frames: places[number..].iter().step_by(tag_count).map(|&(_, place)| place).collect(),
        };
        let surfaces = (0..surface_count as u32).map(|number| {
            surface(&mut reader, &mut surface_at, frame_count)
                .map_err(|cause| Md3Error::InSurface { number, cause: Box::new(cause) })
        });
        Ok(Self { frames, tags: (0..tag_count).map(tag).collect(), surfaces: surfaces.collect::<Result<_, _>>()? })
    }
}

/// Reads the surface at `start`, and moves that on to the next.
fn surface(reader: &mut Reader, start: &mut usize, model_frames: usize) -> Result<Surface, Md3Error> {
    let mut header = Record(reader.bytes("header", *start, 1, HEADER_SIZE)?);
    let (_magic, name) = (header.u32(), header.name(NAME_SIZE));
    let [_flags, frames, shaders, vertices, triangles] = words(&mut header);
    let [triangles_at, shaders_at, coordinates_at, poses_at, end] =
        words(&mut header).map(|at| start.saturating_add(at));
    *start = end;
    if frames < model_frames {
        return Err(Md3Error::FrameCount { found: frames, expected: model_frames });
    }
    let triangles = reader.read("triangles", triangles_at, triangles, 12, |corners| [(); 3].map(|()| corners.u32()))?;
    if let Some(&index) = triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
        return Err(Md3Error::Vertex { index, count: vertices });
    }
    let name = match name {
        [stem @ .., b'_', _] if !stem.is_empty() => stem,
        whole => whole,
    };
    Ok(Surface {
        name: name.to_ascii_lowercase().into(),
        shaders: reader.read("shaders", shaders_at, shaders, 68, |shader| shader.name(NAME_SIZE).into())?,
        triangles,
        coordinates: reader.read("coordinates", coordinates_at, vertices, 8, Record::vec2)?,
        poses: reader.read("vertices", poses_at, vertices.saturating_mul(model_frames), 8, |vertex| PoseVertex {
            position: [(); 3].map(|()| i16::from_le_bytes(vertex.bytes())),
            normal: vertex.bytes(),
        })?,
    })
}

fn words<const N: usize>(record: &mut Record) -> [usize; N] {
    std::array::from_fn(|_| record.u32() as usize)
}

fn point(record: &mut Record) -> Vec3 {
    Some(record.vec3()).filter(|point| point.is_finite()).unwrap_or_default()
}

struct Reader<'a> {
    file: &'a [u8],
    /// Bytes that may still be read. Offsets that all lead to one place would otherwise multiply a small file.
    budget: usize,
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, what: &'static str, offset: usize, count: usize, size: usize) -> Result<&'a [u8], Md3Error> {
        let bytes = self.file.get(offset..).unwrap_or_default().get(..count.saturating_mul(size));
        let bytes = bytes.ok_or(Md3Error::Truncated { what, count, offset })?;
        self.budget = self.budget.checked_sub(bytes.len()).ok_or(Md3Error::Overlap)?;
        Ok(bytes)
    }

    fn read<T>(
        &mut self,
        what: &'static str,
        offset: usize,
        count: usize,
        size: usize,
        read: impl Fn(&mut Record<'a>) -> T,
    ) -> Result<Vec<T>, Md3Error> {
        Ok(self.bytes(what, offset, count, size)?.chunks_exact(size).map(|bytes| read(&mut Record(bytes))).collect())
    }
}
