//! The directory of a map file, and fields that are checked as they are read.

use std::fmt;
use std::ops::Range;

use glam::Vec3;

use crate::record::Record;

/// Why a map was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BspError {
    /// The file ends inside its header.
    #[error("{0} bytes are too few for a map's header")]
    NoHeader(usize),
    /// Another game's map, or no map at all.
    #[error("not a Quake III map: its version is {0}, not 46")]
    Version(i32),
    /// A lump is wrong as a whole.
    #[error("{lump} lump: {problem}")]
    Lump {
        /// Which.
        lump: Lump,
        /// What is wrong with it.
        problem: String,
    },
    /// One field of one record is wrong.
    #[error("{lump} lump, record {record}: {field} {problem}")]
    Field {
        /// The lump that holds the record.
        lump: Lump,
        /// Its number, from 0.
        record: usize,
        /// The field's name.
        field: &'static str,
        /// What is wrong with it.
        problem: String,
    },
}

/// The parts of a map file, in the order of its directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the field of `Bsp` with the same name")]
pub enum Lump {
    Entities,
    Shaders,
    Planes,
    Nodes,
    Leafs,
    LeafSurfaces,
    LeafBrushes,
    Models,
    Brushes,
    BrushSides,
    Vertices,
    Indexes,
    Fogs,
    Surfaces,
    Lightmaps,
    LightGrid,
    Visibility,
}

/// Each lump with its name and the size of its records.
const LUMPS: [(Lump, &str, usize); 17] = [
    (Lump::Entities, "entities", 1),
    (Lump::Shaders, "shaders", 72),
    (Lump::Planes, "planes", 16),
    (Lump::Nodes, "nodes", 36),
    (Lump::Leafs, "leafs", 48),
    (Lump::LeafSurfaces, "leaf surfaces", 4),
    (Lump::LeafBrushes, "leaf brushes", 4),
    (Lump::Models, "models", 40),
    (Lump::Brushes, "brushes", 12),
    (Lump::BrushSides, "brush sides", 8),
    (Lump::Vertices, "vertices", 44),
    (Lump::Indexes, "indexes", 4),
    (Lump::Fogs, "fogs", 72),
    (Lump::Surfaces, "surfaces", 104),
    (Lump::Lightmaps, "lightmaps", super::LIGHTMAP_SIZE * super::LIGHTMAP_SIZE * 3),
    (Lump::LightGrid, "light grid", 8),
    (Lump::Visibility, "visibility", 1),
];
const VERSION: i32 = 46;
const HEADER_SIZE: usize = 8 + 8 * LUMPS.len();

impl Lump {
    fn record_size(self) -> usize {
        LUMPS[self as usize].2
    }

    pub(super) fn error(self, problem: impl fmt::Display) -> BspError {
        BspError::Lump { lump: self, problem: problem.to_string() }
    }
}

impl fmt::Display for Lump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(LUMPS[*self as usize].1)
    }
}

/// The bytes of each lump, known to be whole records.
pub(super) struct Lumps<'a>([&'a [u8]; LUMPS.len()]);

impl<'a> Lumps<'a> {
    pub(super) fn find(file: &'a [u8]) -> Result<Self, BspError> {
        let mut header = Record(file.get(..HEADER_SIZE).ok_or(BspError::NoHeader(file.len()))?);
        // The magic goes unchecked, as in Quake III.
        let (_magic, version) = (header.u32(), header.i32());
        if version != VERSION {
            return Err(BspError::Version(version));
        }
        let mut lumps = [&file[..0]; LUMPS.len()];
        for (lump, _, record_size) in LUMPS {
            let (offset, length) = (header.u32() as usize, header.u32() as usize);
            if length == 0 {
                continue;
            }
            lumps[lump as usize] = file.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
                lump.error(format_args!("{length} bytes at {offset} pass the end of the file, at {}", file.len()))
            })?;
            if !length.is_multiple_of(record_size) {
                return Err(lump.error(format_args!("{length} bytes are not whole records of {record_size}")));
            }
        }
        Ok(Self(lumps))
    }

    pub(super) fn bytes(&self, lump: Lump) -> &'a [u8] {
        self.0[lump as usize]
    }

    pub(super) fn count(&self, lump: Lump) -> usize {
        self.bytes(lump).len() / lump.record_size()
    }

    pub(super) fn read<T>(
        &self,
        lump: Lump,
        mut read: impl FnMut(&mut Fields) -> Result<T, BspError>,
    ) -> Result<Vec<T>, BspError> {
        let mut values = Vec::with_capacity(self.count(lump));
        for (number, bytes) in self.bytes(lump).chunks_exact(lump.record_size()).enumerate() {
            values.push(read(&mut Fields { raw: Record(bytes), lumps: self, lump, number })?);
        }
        Ok(values)
    }
}

/// A record that knows its place, so that it can check references and word errors.
pub(super) struct Fields<'a> {
    pub(super) raw: Record<'a>,
    lumps: &'a Lumps<'a>,
    lump: Lump,
    number: usize,
}

impl Fields<'_> {
    pub(super) fn error(&self, field: &'static str, problem: impl fmt::Display) -> BspError {
        BspError::Field { lump: self.lump, record: self.number, field, problem: problem.to_string() }
    }

    pub(super) fn below(&self, field: &'static str, value: i32, count: usize) -> Result<usize, BspError> {
        usize::try_from(value)
            .ok()
            .filter(|&index| index < count)
            .ok_or_else(|| self.error(field, format_args!("is {value}, but there are {count}")))
    }

    /// The number of a record in `target`.
    pub(super) fn index(&mut self, field: &'static str, target: Lump) -> Result<usize, BspError> {
        let value = self.raw.i32();
        self.below(field, value, self.lumps.count(target))
    }

    /// A number below `count`, or a negative one for none.
    pub(super) fn optional(&mut self, field: &'static str, count: usize) -> Result<Option<usize>, BspError> {
        let value = self.raw.i32();
        (value >= 0).then(|| self.below(field, value, count)).transpose()
    }

    /// A first record in `target` and a count. An empty run may start anywhere.
    pub(super) fn range(&mut self, field: &'static str, target: Lump) -> Result<Range<usize>, BspError> {
        let (first, count, total) = (self.raw.i32(), self.raw.i32(), self.lumps.count(target));
        match (usize::try_from(first), usize::try_from(count)) {
            (_, Ok(0)) => Ok(0..0),
            (Ok(first), Ok(count)) if first + count <= total => Ok(first..first + count),
            _ => Err(self.error(field, format_args!("are {count} from number {first}, but there are {total}"))),
        }
    }

    pub(super) fn finite(&mut self, field: &'static str) -> Result<f32, BspError> {
        let value = self.raw.f32();
        if value.is_finite() { Ok(value) } else { Err(self.error(field, format_args!("is {value}"))) }
    }

    pub(super) fn point(&mut self, field: &'static str) -> Result<Vec3, BspError> {
        Ok(Vec3::new(self.finite(field)?, self.finite(field)?, self.finite(field)?))
    }

    pub(super) fn integer_point(&mut self) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|_| self.raw.i32() as f32))
    }
}
