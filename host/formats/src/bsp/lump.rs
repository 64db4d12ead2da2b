//! The directory of a map file, and fields that are checked as they are read.

use std::fmt;
use std::ops::Range;

use glam::Vec3;

use super::{Child, Plane};
use crate::record::Record;

/// Why a map was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BspError {
    /// The file ends inside its header.
    #[error("{0} bytes are too few for a map's header")]
    NoHeader(usize),
    /// No map at all.
    #[error("not a map of Quake, Quake II or Quake III: its version is {0}, not 29, 38 or 46")]
    Version(i32),
    /// A relative of the formats that are read.
    #[error("it is a map of {0}, which is not supported")]
    Relative(&'static str),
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

/// The parts of a map file: Quake III's in the order of its directory, and then those of the older games alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the formats' own")]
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
    Textures,
    TextureInfo,
    Faces,
    Lighting,
    ClipNodes,
    Edges,
    FaceEdges,
    Areas,
    AreaPortals,
    Unused,
}

const LUMP_COUNT: usize = Lump::Unused as usize + 1;

impl Lump {
    pub(crate) fn error(self, problem: impl fmt::Display) -> BspError {
        BspError::Lump { lump: self, problem: problem.to_string() }
    }
}

impl fmt::Display for Lump {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = format!("{self:?}")
            .chars()
            .map(|letter| if letter.is_uppercase() { format!(" {letter}") } else { letter.into() })
            .collect::<String>();
        f.write_str(&words.trim_start().to_lowercase())
    }
}

/// The bytes of each lump, known to be whole records, and the size of one.
pub(crate) struct Lumps<'a>([(&'a [u8], usize); LUMP_COUNT]);

impl<'a> Lumps<'a> {
    /// The directory is at `start`, and lists the lumps of `layout`, each of which comes with the size of its records.
    pub(crate) fn find(file: &'a [u8], start: usize, layout: &[(Lump, usize)]) -> Result<Self, BspError> {
        let mut header = Record(file.get(start..start + 8 * layout.len()).ok_or(BspError::NoHeader(file.len()))?);
        let mut lumps = [(&file[..0], 1); LUMP_COUNT];
        for &(lump, record_size) in layout {
            let (offset, length) = (header.u32() as usize, header.u32() as usize);
            if length == 0 {
                continue;
            }
            let bytes = file.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
                lump.error(format_args!("{length} bytes at {offset} pass the end of the file, at {}", file.len()))
            })?;
            if !length.is_multiple_of(record_size) {
                return Err(lump.error(format_args!("{length} bytes are not whole records of {record_size}")));
            }
            lumps[lump as usize] = (bytes, record_size);
        }
        Ok(Self(lumps))
    }

    pub(crate) fn require(&self, lumps: [Lump; 3]) -> Result<(), BspError> {
        lumps.into_iter().find(|&lump| self.count(lump) == 0).map_or(Ok(()), |lump| Err(lump.error("is empty")))
    }

    pub(crate) fn bytes(&self, lump: Lump) -> &'a [u8] {
        self.0[lump as usize].0
    }

    pub(crate) fn count(&self, lump: Lump) -> usize {
        self.bytes(lump).len() / self.0[lump as usize].1
    }

    /// They begin alike in every game.
    pub(crate) fn planes(&self) -> Result<Vec<Plane>, BspError> {
        self.read(Lump::Planes, |fields| {
            Ok(Plane { normal: fields.point("normal")?, distance: fields.finite("distance")? })
        })
    }

    pub(crate) fn read<T>(
        &self,
        lump: Lump,
        mut read: impl FnMut(&mut Fields) -> Result<T, BspError>,
    ) -> Result<Vec<T>, BspError> {
        let mut values = Vec::with_capacity(self.count(lump));
        for (number, bytes) in self.bytes(lump).chunks_exact(self.0[lump as usize].1).enumerate() {
            values.push(read(&mut Fields { raw: Record(bytes), lumps: self, lump, number })?);
        }
        Ok(values)
    }
}

/// A record that knows its place, so that it can check references and word errors.
pub(crate) struct Fields<'a> {
    pub(crate) raw: Record<'a>,
    lumps: &'a Lumps<'a>,
    lump: Lump,
    number: usize,
}

impl Fields<'_> {
    pub(crate) fn error(&self, field: &'static str, problem: impl fmt::Display) -> BspError {
        BspError::Field { lump: self.lump, record: self.number, field, problem: problem.to_string() }
    }

    pub(crate) fn below(&self, field: &'static str, value: i32, count: usize) -> Result<usize, BspError> {
        usize::try_from(value)
            .ok()
            .filter(|&index| index < count)
            .ok_or_else(|| self.error(field, format_args!("is {value}, but there are {count}")))
    }

    pub(crate) fn count(&self, lump: Lump) -> usize {
        self.lumps.count(lump)
    }

    /// A node, or if it is negative, a leaf.
    pub(crate) fn child(&self, value: i32) -> Result<Child, BspError> {
        match value {
            node @ 0.. => self.below("child node", node, self.count(Lump::Nodes)).map(Child::Node),
            leaf => self.below("child leaf", !leaf, self.count(Lump::Leafs)).map(Child::Leaf),
        }
    }

    /// The number of a record in `target`.
    pub(crate) fn index(&mut self, field: &'static str, target: Lump) -> Result<usize, BspError> {
        let value = self.raw.i32();
        self.below(field, value, self.lumps.count(target))
    }

    /// A number below `count`, or a negative one for none.
    pub(crate) fn optional(&mut self, field: &'static str, count: usize) -> Result<Option<usize>, BspError> {
        let value = self.raw.i32();
        (value >= 0).then(|| self.below(field, value, count)).transpose()
    }

    /// A first record in `target` and a count. An empty run may start anywhere.
    pub(crate) fn range(&mut self, field: &'static str, target: Lump) -> Result<Range<usize>, BspError> {
        let (first, count) = (self.raw.i32(), self.raw.i32());
        self.run(field, first, count, target)
    }

    pub(crate) fn run(
        &self,
        field: &'static str,
        first: i32,
        count: i32,
        target: Lump,
    ) -> Result<Range<usize>, BspError> {
        let total = self.count(target);
        match (usize::try_from(first), usize::try_from(count)) {
            (_, Ok(0)) => Ok(0..0),
            (Ok(first), Ok(count)) if first + count <= total => Ok(first..first + count),
            _ => Err(self.error(field, format_args!("are {count} from number {first}, but there are {total}"))),
        }
    }

    pub(crate) fn finite(&mut self, field: &'static str) -> Result<f32, BspError> {
        let value = self.raw.f32();
        if value.is_finite() { Ok(value) } else { Err(self.error(field, format_args!("is {value}"))) }
    }

    pub(crate) fn point(&mut self, field: &'static str) -> Result<Vec3, BspError> {
        Ok(Vec3::new(self.finite(field)?, self.finite(field)?, self.finite(field)?))
    }

    pub(crate) fn integer_point(&mut self) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|_| self.raw.i32() as f32))
    }
}
