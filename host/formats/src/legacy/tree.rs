//! The tree and the visibility table, which differ little between the games.

use glam::Vec3;

use crate::bsp::lump::{Fields, Lumps};
use crate::bsp::{self, Bsp, BspError, Child, Lump, Node, Visibility};

/// A larger table is left out, which costs only speed.
const MAX_TABLE_BYTES: usize = 256 << 20;

/// How wide a file's numbers are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Width {
    Short,
    /// In BSP2.
    Long,
}

impl Width {
    pub(super) fn number(self, fields: &mut Fields) -> i32 {
        if self == Self::Long { fields.raw.i32() } else { fields.raw.u16().into() }
    }

    pub(super) fn index(self, fields: &mut Fields, field: &'static str, target: Lump) -> Result<usize, BspError> {
        let value = self.number(fields);
        fields.below(field, value, fields.count(target))
    }

    pub(super) fn run(
        self,
        fields: &mut Fields,
        field: &'static str,
        target: Lump,
    ) -> Result<std::ops::Range<usize>, BspError> {
        let (first, count) = (self.number(fields), self.number(fields));
        fields.run(field, first, count, target)
    }

    /// A record of `own`, or a negative number. Large maps use all 16 bits for the first.
    pub(super) fn child(self, fields: &mut Fields, own: Lump) -> i32 {
        match self.number(fields) {
            child if self == Self::Short && child as usize >= fields.count(own) => child - 65536,
            child => child,
        }
    }

    pub(super) fn corner(self, fields: &mut Fields) -> Result<Vec3, BspError> {
        match self {
            Self::Long => fields.point("bounds"),
            Self::Short => Ok(Vec3::from([(); 3].map(|()| f32::from(fields.raw.u16().cast_signed())))),
        }
    }
}

pub(super) fn nodes(lumps: &Lumps, children: Width, bounds: Width) -> Result<Vec<Node>, BspError> {
    lumps.read(Lump::Nodes, |fields| {
        let plane = fields.index("plane", Lump::Planes)?;
        let [front, back] = [(); 2].map(|()| children.child(fields, Lump::Nodes));
        let children = [fields.child(front)?, fields.child(back)?];
        Ok(Node { plane, children, mins: bounds.corner(fields)?, maxs: bounds.corner(fields)? })
    })
}

/// Makes the world's root node 0, once nothing else needs the other models' nodes.
pub(super) fn plant(map: &mut Bsp, root: Child) -> Result<(), BspError> {
    let Child::Node(root) = root else { return Err(Lump::Models.error("the world has no tree")) };
    map.nodes[0] = map.nodes[root].clone();
    bsp::limits::check_tree(&map.nodes)
}

/// Expands a row for each cluster, from its offset in `lump`. One without an offset sees everything.
pub(super) fn visibility(lump: &[u8], offsets: &[Option<usize>]) -> Result<Option<Visibility>, BspError> {
    let row_size = offsets.len().div_ceil(8);
    if lump.is_empty() || offsets.is_empty() || offsets.len() * row_size > MAX_TABLE_BYTES {
        return Ok(None);
    }
    let mut rows = vec![u8::MAX; offsets.len() * row_size];
    for (number, (row, offset)) in rows.chunks_exact_mut(row_size).zip(offsets).enumerate() {
        let Some(offset) = *offset else { continue };
        let beyond = || {
            Lump::Visibility.error(format_args!("row {number} starts at {offset}, but there are {} bytes", lump.len()))
        };
        let (mut coded, mut filled) = (lump.get(offset..).ok_or_else(beyond)?.iter().copied(), 0);
        // Some compilers' last row ends early. What it leaves unsaid stays visible.
        while let Some(byte) = coded.next().filter(|_| filled < row_size) {
            let count = if byte == 0 { coded.next().unwrap_or(0).max(1).into() } else { 1 };
            row[filled..row_size.min(filled + count)].fill(byte);
            filled += count;
        }
    }
    Ok(Some(Visibility::new(offsets.len(), rows)))
}
