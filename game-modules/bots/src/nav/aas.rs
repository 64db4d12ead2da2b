//! Reading `.aas` files, versions 4 and 5. Most come without their faces, so only the tree and the links are used.

use glam::Vec3;
use temblor_abi::Bounds;

use super::NavigationError::{self, *};
use super::{Area, AreaId, Finder, Footing, Navigation, Reach, Travel, point, words};

const HEADER_BYTES: usize = 124;
/// In any one lump that is used.
const MOST_RECORDS: usize = 1 << 20;
/// Each bot walks down the tree several times a frame.
const DEEPEST: u16 = 1024;

/// A lump's number, and the words in each of its records.
struct Lump<const WORDS: usize>(usize);

const PLANES: Lump<5> = Lump(2);
const AREAS: Lump<12> = Lump(7);
const SETTINGS: Lump<7> = Lump(8);
const REACHES: Lump<11> = Lump(9);
const NODES: Lump<3> = Lump(10);

const WATER: u32 = 1;
/// Lava, slime and "do not enter".
const HARMFUL: u32 = 2 | 4 | 256;
const ROOM_TO_STAND: u32 = 2;

/// The file's numbers for the kinds of travel that bots know. The grappling hook and bobbing platforms are left out.
#[rustfmt::skip]
const TRAVELS: [(u32, Travel); 11] = [
    (2, Travel::Walk), (3, Travel::Crouch), (4, Travel::Jump), (5, Travel::Jump), (7, Travel::Drop), (8, Travel::Swim),
    (9, Travel::WaterJump), (10, Travel::Teleporter), (11, Travel::Lift), (12, Travel::RocketJump), (18, Travel::JumpPad),
];

/// Where to look for the area of a point that is in none with a way out: on a slope, an edge or a wall.
#[rustfmt::skip]
const NEARBY: [[f32; 3]; 12] = [
    [0.0, 0.0, 1.0], [0.0, 0.0, 12.0], [0.0, 0.0, -12.0], [6.0, 6.0, 4.0], [-6.0, 6.0, 4.0], [-6.0, -6.0, 4.0],
    [6.0, -6.0, 4.0], [20.0, 0.0, 8.0], [0.0, 20.0, 8.0], [-20.0, 0.0, 8.0], [0.0, -20.0, 8.0], [0.0, 0.0, -40.0],
];

/// Splits space into areas. The root is node 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tree(Vec<Node>);

#[derive(Clone, Copy, Debug, PartialEq)]
struct Node {
    normal: Vec3,
    distance: f32,
    /// In front and behind: a later node, or minus an area, or 0 for solid.
    children: [i32; 2],
}

impl Navigation {
    /// Reads the `.aas` file of the map whose checksum is `map_checksum`.
    pub fn from_aas(file: &[u8], map_checksum: i32) -> Result<Self, NavigationError> {
        let header = header(file)?;
        if header[2] != map_checksum.cast_unsigned() {
            return Err(OtherMap);
        }
        let (settings, links) = (SETTINGS.read(file, &header)?, REACHES.read(file, &header)?);
        let boxes = AREAS.read(file, &header)?;
        if boxes.len() != settings.len() || boxes.len() < 2 {
            return Err(Damaged("its areas and their settings do not match"));
        }

        let (mut areas, mut reaches) = (Vec::new(), Vec::new());
        for ((from, record), &[contents, .., count, first]) in (0..).map(AreaId).zip(&boxes).zip(&settings) {
            let own = links.get(first as usize..).and_then(|rest| rest.get(..count as usize));
            let first = reaches.len() as u32;
            for link in own
                .filter(|own| reaches.len() + own.len() <= links.len())
                .ok_or(Damaged("an area's links are missing"))?
            {
                let &[_, _, presence, ..] = settings.get(link[0] as usize).ok_or(Damaged("a link leads to no area"))?;
                let Some(&(_, travel)) = TRAVELS.iter().find(|(number, _)| *number == link[9] & 0xff_ffff) else {
                    continue;
                };
                let travel =
                    if travel == Travel::Walk && presence & ROOM_TO_STAND == 0 { Travel::Crouch } else { travel };
                let (start, end, cost) = (point(&link[3..])?, point(&link[6..])?, 10 * (link[10] & 0xffff));
                reaches.push(Reach { from, to: AreaId(link[0]), start, end, travel, cost });
            }
            let footing = [(HARMFUL, Footing::Harmful), (WATER, Footing::Water)]
                .into_iter()
                .find(|(bits, _)| contents & bits != 0);
            areas.push(Area {
                bounds: Bounds::new(point(&record[3..])?, point(&record[6..])?),
                middle: point(&record[9..])?,
                footing: footing.map_or(Footing::Firm, |(_, footing)| footing),
                reaches: first..reaches.len() as u32,
            });
        }
        if reaches.is_empty() {
            return Err(Damaged("it has no reachabilities"));
        }
        let tree = Tree::new(&NODES.read(file, &header)?, &PLANES.read(file, &header)?, areas.len())?;
        Ok(Self { areas, reaches, finder: Finder::Tree(tree) })
    }
}

fn header(file: &[u8]) -> Result<Vec<u32>, NavigationError> {
    if !file.starts_with(b"EAAS") {
        return Err(WrongKind);
    }
    let mut header = file.get(..HEADER_BYTES).ok_or(CutShort)?.to_vec();
    match words(&header)[1] {
        4 => {}
        5 => header[8..].iter_mut().zip(0_u8..).for_each(|(byte, at)| *byte ^= at.wrapping_mul(119)),
        other => return Err(Version(other)),
    }
    Ok(words(&header))
}

impl<const WORDS: usize> Lump<WORDS> {
    fn read(&self, file: &[u8], header: &[u32]) -> Result<Vec<[u32; WORDS]>, NavigationError> {
        let [offset, length] = [3, 4].map(|field| header[2 * self.0 + field] as usize);
        let bytes = file.get(offset..).and_then(|rest| rest.get(..length)).ok_or(CutShort)?;
        if bytes.len() > 4 * WORDS * MOST_RECORDS {
            return Err(Damaged("a part of it has over a million records"));
        }
        Ok(words(bytes).as_chunks().0.to_vec())
    }
}

impl Tree {
    fn new(nodes: &[[u32; 3]], planes: &[[u32; 5]], area_count: usize) -> Result<Self, NavigationError> {
        let node = |(number, &[plane, front, back]): (usize, &[u32; 3])| {
            let children = [front, back].map(u32::cast_signed);
            // Children come after their parents, so no walk can go round in a circle.
            let exists = |&child: &i32| match child.unsigned_abs() as usize {
                later if child > 0 => (number + 1..nodes.len()).contains(&later),
                area => area < area_count,
            };
            let plane = planes.get(plane as usize).filter(|_| children.iter().all(exists));
            let plane = plane.ok_or(Damaged("its tree leads nowhere"))?;
            Ok(Node { normal: point(plane)?, distance: f32::from_bits(plane[3]), children })
        };
        let nodes: Vec<Node> = nodes.iter().enumerate().map(node).collect::<Result<_, _>>()?;
        let mut heights = vec![0_u16; nodes.len()];
        for (number, node) in nodes.iter().enumerate().rev() {
            let [front, back] = node.children.map(|child| if child > 0 { heights[child as usize] } else { 0 });
            heights[number] = front.max(back).saturating_add(1);
        }
        match heights.get(1) {
            None => Err(Damaged("it has no tree")),
            Some(..=DEEPEST) => Ok(Self(nodes)),
            Some(_) => Err(Damaged("its tree is too deep")),
        }
    }

    pub(super) fn locate(&self, origin: Vec3, areas: &[Area]) -> Option<AreaId> {
        let mut found = NEARBY.iter().map(|&offset| self.area_at(origin + Vec3::from(offset)));
        found.find(|area| area.0 != 0 && !areas[area.0 as usize].reaches.is_empty())
    }

    fn area_at(&self, point: Vec3) -> AreaId {
        let mut child = 1;
        while child > 0 {
            let Node { normal, distance, children } = self.0[child as usize];
            child = children[usize::from(normal.dot(point) <= distance)];
        }
        AreaId(child.unsigned_abs())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_may_be_only_so_deep() {
        let chain = |depth: u32| {
            let nodes: Vec<_> = (1..=depth).map(|next| [0, next, 0]).chain([[0; 3]]).collect();
            Tree::new(&nodes, &[[0; 5]], 1).err()
        };
        assert_eq!([1024, 1025].map(chain), [None, Some(Damaged("its tree is too deep"))]);
    }
}
