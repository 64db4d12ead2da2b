//! A map as the bytes of IBSP 46.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use glam::Vec3;
use temblor_formats::bsp::{Bsp, Child, Lighting, Shape, Surface};

const NAME_SIZE: usize = 64;
const LUMPS: usize = 17;

#[derive(Default)]
struct Lump(Vec<u8>);

impl Lump {
    fn of<T>(records: &[T], write: impl for<'l> Fn(&'l mut Self, &T) -> &'l mut Self) -> Vec<u8> {
        let mut lump = Self::default();
        records.iter().for_each(|record| _ = write(&mut lump, record));
        lump.0
    }

    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn ints(&mut self, numbers: &[i32]) -> &mut Self {
        numbers.iter().fold(self, |lump, number| lump.bytes(&number.to_le_bytes()))
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        numbers.iter().fold(self, |lump, number| lump.bytes(&number.to_le_bytes()))
    }

    fn points(&mut self, points: &[Vec3]) -> &mut Self {
        points.iter().fold(self, |lump, point| lump.floats(&point.to_array()))
    }

    fn index(&mut self, index: impl Into<Option<usize>>) -> &mut Self {
        self.ints(&[index.into().map_or(-1, |index| index as i32)])
    }

    fn run(&mut self, range: &Range<usize>) -> &mut Self {
        self.index(range.start).index(range.len())
    }

    fn corners(&mut self, mins: Vec3, maxs: Vec3) -> &mut Self {
        self.ints(&mins.as_ivec3().to_array()).ints(&maxs.as_ivec3().to_array())
    }

    fn name(&mut self, name: &[u8]) -> &mut Self {
        let kept = &name[..name.len().min(NAME_SIZE - 1)];
        self.bytes(kept).bytes(&[0; NAME_SIZE][kept.len()..])
    }

    fn surface(&mut self, surface: &Surface, map: &Bsp) -> &mut Self {
        let positions = || map.vertices[surface.vertices.clone()].iter().map(|vertex| vertex.position);
        let (kind, vectors, size) = match surface.shape {
            Shape::Planar { normal } => (1, [Vec3::ZERO, Vec3::ZERO, normal], [0, 0]),
            Shape::Patch { width, height } => (
                2,
                [positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max), Vec3::ZERO],
                [width as i32, height as i32],
            ),
            Shape::Soup | Shape::Flare { .. } => (3, [Vec3::ZERO; 3], [0, 0]),
        };
        let page = if let Lighting::Lightmap(page) = surface.lighting { page as i32 } else { -3 };
        self.index(surface.shader).index(surface.fog).ints(&[kind]).run(&surface.vertices).run(&surface.indexes);
        self.ints(&[page, 0, 0, 0, 0]).points(&[Vec3::ZERO]).points(&vectors).ints(&size)
    }
}

pub(crate) fn to_bytes(map: &Bsp, visibility: &[FixedBitSet]) -> Vec<u8> {
    let child = |child| match child {
        Child::Node(node) => node as i32,
        Child::Leaf(leaf) => !(leaf as i32),
    };
    let (row_size, mut rows) = (visibility.len().div_ceil(64) * 8, Lump::default());
    rows.index(visibility.len()).index(row_size);
    for row in visibility {
        let mut bytes = vec![0; row_size];
        row.ones().for_each(|cluster| bytes[cluster / 8] |= 1 << (cluster % 8));
        rows.bytes(&bytes);
    }
    let lumps: [Vec<u8>; LUMPS] = [
        [map.entities.as_slice(), &[0]].concat(),
        Lump::of(&map.shaders, |lump, shader| {
            lump.name(&shader.name).ints(&[shader.surface_flags.bits() as i32, shader.contents.bits() as i32])
        }),
        Lump::of(&map.planes, |lump, plane| lump.points(&[plane.normal]).floats(&[plane.distance])),
        Lump::of(&map.nodes, |lump, node| {
            lump.index(node.plane).ints(&node.children.map(child)).corners(node.mins, node.maxs)
        }),
        Lump::of(&map.leafs, |lump, leaf| {
            lump.index(leaf.cluster)
                .index(leaf.area)
                .corners(leaf.mins, leaf.maxs)
                .run(&leaf.surfaces)
                .run(&leaf.brushes)
        }),
        Lump::of(&map.leaf_surfaces, |lump, &surface| lump.index(surface)),
        Lump::of(&map.leaf_brushes, |lump, &brush| lump.index(brush)),
        Lump::of(&map.models, |lump, model| {
            lump.points(&[model.mins, model.maxs]).run(&model.surfaces).run(&model.brushes)
        }),
        Lump::of(&map.brushes, |lump, brush| lump.run(&brush.sides).index(brush.shader)),
        Lump::of(&map.brush_sides, |lump, side| lump.index(side.plane).index(side.shader)),
        Lump::of(&map.vertices, |lump, vertex| {
            lump.points(&[vertex.position])
                .floats(&vertex.texture.to_array())
                .floats(&vertex.lightmap.to_array())
                .points(&[vertex.normal])
                .bytes(&vertex.color)
        }),
        Lump::of(&map.indexes, |lump, &index| lump.ints(&[index as i32])),
        Lump::of(&map.fogs, |lump, fog| {
            lump.name(&fog.shader)
                .index(fog.brush)
                .index(fog.visible_side.map(|side| side - map.brushes[fog.brush].sides.start))
        }),
        Lump::of(&map.surfaces, |lump, surface| lump.surface(surface, map)),
        Lump::of(&map.lightmaps, |lump, page| lump.bytes(page.as_flattened())),
        Lump::of(&map.light_grid, |lump, sample| {
            lump.bytes(&sample.ambient).bytes(&sample.directed).bytes(&sample.direction)
        }),
        rows.0,
    ];
    let (mut header, mut body) = (Lump(b"IBSP".to_vec()), Vec::new());
    header.ints(&[46]);
    for lump in lumps {
        header.index(8 + 8 * LUMPS + body.len()).index(lump.len());
        body.extend(lump);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [header.0, body].concat()
}
