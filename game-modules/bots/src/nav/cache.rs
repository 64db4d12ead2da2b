//! The file in which a survey's result is kept. It reads back to the bit, so a match does not depend on having one.
//!
//! Little-endian words: a mark, a version, the survey's key, the counts of areas and of reachabilities, those, and a
//! CRC-32 of all the rest. It can always be made anew, so a file of another version is simply replaced.

use super::NavigationError::{self, *};
use super::grid::Grid;
use super::survey::cell_area;
use super::{AreaId, Finder, Footing, Navigation, Reach, Travel, point, words};

const MARK: u32 = u32::from_le_bytes(*b"TNAV");
/// Raise it whenever a survey would come out differently.
const VERSION: u32 = 1;

const FOOTINGS: [Footing; 4] = [Footing::Firm, Footing::Brink, Footing::Water, Footing::Harmful];
#[rustfmt::skip]
const TRAVELS: [Travel; 11] = [
    Travel::Walk, Travel::Door, Travel::Crouch, Travel::Swim, Travel::WaterJump, Travel::Jump, Travel::Drop,
    Travel::Teleporter, Travel::JumpPad, Travel::Lift, Travel::RocketJump,
];

impl Navigation {
    /// The file for a survey with this [key](super::Survey::key).
    pub fn to_cache(&self, key: u32) -> Vec<u8> {
        let bits = |point: glam::Vec3| point.to_array().map(f32::to_bits);
        let mut words = vec![MARK, VERSION, key, self.areas.len() as u32, self.reaches.len() as u32];
        for area in &self.areas {
            words.extend(bits(area.middle).into_iter().chain([area.footing as u32, area.reaches.end]));
        }
        for reach in &self.reaches {
            words.extend(bits(reach.start).into_iter().chain(bits(reach.end)));
            words.extend([reach.to.0, reach.travel as u32, reach.cost]);
        }
        let mut file: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    /// Reads it back.
    pub fn from_cache(file: &[u8], key: u32) -> Result<Self, NavigationError> {
        let words = words(file);
        let &[MARK, version, own_key, area_count, reach_count, ref body @ .., checksum] = &words[..] else {
            return Err(WrongKind);
        };
        if version != VERSION {
            return Err(Version(version));
        } else if checksum != crc32fast::hash(&file[..file.len() - 4]) {
            return Err(Damaged("its checksum is wrong"));
        } else if own_key != key {
            return Err(OtherMap);
        }
        let (cells, links) = body.split_at_checked((area_count as usize).saturating_mul(5)).ok_or(CutShort)?;
        let (links, inconsistent) = (links.as_chunks::<9>().0, Damaged("its parts do not fit together"));
        let (mut areas, mut reaches, mut grid) = (Vec::new(), Vec::new(), Grid::default());
        for (from, cell) in (0..).map(AreaId).zip(cells.as_chunks::<5>().0) {
            let mut area = cell_area(point(cell)?, *FOOTINGS.get(cell[3] as usize).ok_or(inconsistent)?);
            area.reaches = reaches.len() as u32..cell[4];
            for link in links.get(reaches.len()..cell[4] as usize).ok_or(inconsistent)? {
                let travel = *TRAVELS.get(link[7] as usize).filter(|_| link[6] < area_count).ok_or(inconsistent)?;
                let (start, end) = (point(link)?, point(&link[3..])?);
                reaches.push(Reach { from, to: AreaId(link[6]), start, end, travel, cost: link[8] });
            }
            grid.insert(from, area.middle);
            areas.push(area);
        }
        let is_whole = reaches.len() == reach_count as usize;
        is_whole.then_some(Self { areas, reaches, finder: Finder::Grid(grid) }).ok_or(inconsistent)
    }
}
