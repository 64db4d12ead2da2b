//! Geometry: one set of static buffers for every mesh, and one that is refilled with each frame's own triangles.
//!
//! Poses sit in a buffer texture that the vertex program reads, so animating a model changes no binding.

#![expect(unsafe_code, reason = "calls OpenGL")]

use std::mem::offset_of;

use glow::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, HasContext};
use temblor_renderer::{Frame, Mesh, MeshId, Result, Span, Vertex};

use crate::arena::Arena;
use crate::device::{Device, changes};
use crate::stream::Stream;
use crate::textures::{self, POSE_UNIT};

/// By location in `vertex.glsl`: each attribute's components, their type, whether 255 reads as 1, and its offset.
const ATTRIBUTES: [(i32, u32, bool, usize); 7] = [
    (3, glow::FLOAT, false, offset_of!(Vertex, position)),
    (3, glow::FLOAT, false, offset_of!(Vertex, normal)),
    (2, glow::FLOAT, false, offset_of!(Vertex, texture)),
    (2, glow::FLOAT, false, offset_of!(Vertex, lightmap)),
    (4, glow::UNSIGNED_BYTE, true, offset_of!(Vertex, color)),
    (4, glow::UNSIGNED_BYTE, false, offset_of!(Vertex, light_styles)),
    (1, glow::UNSIGNED_INT, false, offset_of!(Vertex, lightmap_page)),
];
const EXCESS_LOCATION: u32 = ATTRIBUTES.len() as u32;

/// Frames take turns with so many buffers, so that the one to be filled has long been drawn.
const STREAMS: usize = 3;

/// Where a mesh lies in the static buffers, in elements.
#[derive(Clone, Copy, Default)]
pub(crate) struct MeshPlace {
    pub(crate) first_vertex: usize,
    pub(crate) vertex_count: usize,
    first_index: usize,
    pub(crate) first_pose: Option<usize>,
    pub(crate) pose_scale: f32,
}

impl MeshPlace {
    pub(crate) fn is_posed(&self) -> bool {
        self.first_pose.is_some()
    }
}

pub(crate) struct Meshes {
    places: Vec<MeshPlace>,
    vertices: Arena,
    indexes: Arena,
    poses: Arena,
    /// A float for each vertex.
    excess: Arena,
    static_array: glow::VertexArray,
    /// The first holds this frame's mesh.
    streams: [(glow::VertexArray, Stream); STREAMS],
    frame_place: MeshPlace,
    bound: Option<glow::VertexArray>,
    /// The selected spans: how many indexes each has, and at which byte it starts.
    counts: Vec<i32>,
    offsets: Vec<usize>,
}

impl Meshes {
    pub(crate) fn new(device: &mut Device) -> Result<Self> {
        textures::create(device, POSE_UNIT, glow::TEXTURE_BUFFER)?;
        let gl = &device.gl;
        // SAFETY: the context is current.
        let array = || unsafe { gl.create_vertex_array() };
        let stream = || array().map(|array| (array, Stream::default()));
        Ok(Self {
            places: Vec::new(),
            vertices: Arena::new(gl)?,
            indexes: Arena::new(gl)?,
            poses: Arena::new(gl)?,
            excess: Arena::new(gl)?,
            static_array: array()?,
            streams: [stream()?, stream()?, stream()?],
            frame_place: MeshPlace::default(),
            bound: None,
            counts: Vec::new(),
            offsets: Vec::new(),
        })
    }

    pub(crate) fn clear(&mut self) {
        self.places.clear();
        for arena in [&mut self.vertices, &mut self.indexes, &mut self.poses, &mut self.excess] {
            arena.clear();
        }
    }

    pub(crate) fn add(&mut self, device: &mut Device, mesh: &Mesh) -> Result {
        let gl = &device.gl;
        let first_vertex = self.vertices.append(gl, &mesh.vertices)?;
        let excess = |number| mesh.excess.get(number).map_or(0.0, |&excess| f32::from(excess) / 255.0);
        self.excess.append(gl, &(0..mesh.vertices.len()).map(excess).collect::<Vec<f32>>())?;
        let indexes: Vec<_> = mesh.indexes.iter().map(|index| index + first_vertex as u32).collect();
        self.places.push(MeshPlace {
            first_vertex,
            vertex_count: mesh.vertices.len(),
            first_index: self.indexes.append(gl, &indexes)?,
            first_pose: (!mesh.poses.is_empty()).then(|| self.poses.append(gl, &mesh.poses)).transpose()?,
            pose_scale: mesh.pose_scale,
        });
        // An arena that grew has a new buffer.
        self.attach(device, self.static_array, [self.vertices.buffer, self.indexes.buffer]);
        // SAFETY: the context is current, and the offset is into a bound buffer.
        unsafe {
            device.gl.bind_buffer(ARRAY_BUFFER, Some(self.excess.buffer));
            device.gl.enable_vertex_attrib_array(EXCESS_LOCATION);
            device.gl.vertex_attrib_pointer_f32(EXCESS_LOCATION, 1, glow::FLOAT, false, 0, 0);
        }
        if !mesh.poses.is_empty() {
            device.select_unit(POSE_UNIT);
            // SAFETY: the context is current.
            unsafe { device.gl.tex_buffer(glow::TEXTURE_BUFFER, glow::RGBA16I, Some(self.poses.buffer)) }
        }
        Ok(())
    }

    pub(crate) fn set_frame_mesh(&mut self, device: &mut Device, frame: &Frame) -> Result {
        self.streams[0].1.retire(device)?;
        self.streams.rotate_left(1);
        let parts = [bytemuck::cast_slice(&frame.vertices), bytemuck::cast_slice(&frame.indexes)];
        self.frame_place.first_index = parts[0].len() / size_of::<u32>();
        if let Some(buffer) = self.streams[0].1.fill(device, parts)? {
            self.attach(device, self.streams[0].0, [buffer; 2]);
        }
        Ok(())
    }

    pub(crate) fn is_posed(&self, mesh: MeshId) -> bool {
        mesh != MeshId::FRAME && self.places[mesh.index()].is_posed()
    }

    /// Chooses what [`Self::draw_selection`] draws.
    pub(crate) fn select(&mut self, device: &Device, mesh: MeshId, spans: &[Span]) -> MeshPlace {
        let (array, place) = match mesh {
            MeshId::FRAME => (self.streams[0].0, self.frame_place),
            _ => (self.static_array, self.places[mesh.index()]),
        };
        self.bind(device, array);
        self.counts.clear();
        self.counts.extend(spans.iter().map(|span| span.count as i32));
        self.offsets.clear();
        self.offsets.extend(spans.iter().map(|span| (place.first_index + span.first as usize) * size_of::<u32>()));
        place
    }

    pub(crate) fn draw_selection(&self, device: &Device) {
        let (counts, offsets, spans) = (self.counts.as_ptr(), self.offsets.as_ptr(), self.counts.len() as i32);
        device.gl.count_call();
        device.gl.count_draw(self.counts.iter().map(|&count| count as u32 / 3).sum());
        // SAFETY: the context is current, both arrays are that long, and the host's spans lie within their mesh.
        unsafe { (device.multi_draw_elements)(glow::TRIANGLES, counts, glow::UNSIGNED_INT, offsets, spans) }
    }

    /// Draws a selection of one span several times over.
    pub(crate) fn draw_copies(&self, device: &Device, copies: usize) {
        let (count, offset) = (self.counts[0], self.offsets[0] as i32);
        device.gl.count_draw(count as u32 / 3 * copies as u32);
        // SAFETY: the context is current, and the host's span lies within its mesh.
        unsafe { device.gl.draw_elements_instanced(glow::TRIANGLES, count, glow::UNSIGNED_INT, offset, copies as i32) }
    }

    fn bind(&mut self, device: &Device, array: glow::VertexArray) {
        if changes(&mut self.bound, array) {
            // SAFETY: the context is current.
            unsafe { device.gl.bind_vertex_array(Some(array)) }
        }
    }

    fn attach(&mut self, device: &Device, array: glow::VertexArray, [vertices, indexes]: [glow::Buffer; 2]) {
        self.bind(device, array);
        let gl = &device.gl;
        // SAFETY: the context is current, and the offsets are into a bound buffer.
        unsafe {
            gl.bind_buffer(ARRAY_BUFFER, Some(vertices));
            gl.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(indexes));
            for (location, (components, kind, scaled, offset)) in (0..).zip(ATTRIBUTES) {
                gl.enable_vertex_attrib_array(location);
                gl.vertex_attrib_pointer_f32(
                    location,
                    components,
                    kind,
                    scaled,
                    size_of::<Vertex>() as i32,
                    offset as i32,
                );
            }
        }
    }
}
