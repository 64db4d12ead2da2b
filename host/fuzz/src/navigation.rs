//! AAS files, and the cache of a survey.

use glam::Vec3;
use temblor_abi::{Bounds, Contents, EntityId, Trace};
use temblor_bots::{Atlas, Features, Field, Navigation, Terrain};
use temblor_rules::movement::Setup;
use temblor_rules::{Collision, Tables};

use crate::inputs::{floats, ints};

/// The map's checksum, and the survey's key.
const KEY: u8 = 7;
const LUMPS: usize = 14;

/// A level with nothing in it.
struct Void;

impl Collision for Void {
    fn trace(&self, _: Vec3, end: Vec3, _: Bounds, _: Contents) -> Trace {
        Trace { fraction: 1.0, end, ..Trace::default() }
    }

    fn contents(&self, _: Vec3) -> Contents {
        Contents::empty()
    }
}

impl Terrain for Void {
    fn touches(&self, _: Bounds, _: EntityId) -> bool {
        false
    }
}

/// Finds routes between a few points. A cache is given the right checksum, or no change would get past that.
pub fn read(input: &[u8]) -> bool {
    let sealed = [input, &crc32fast::hash(input).to_le_bytes()].concat();
    let navigation = Navigation::from_aas(input, KEY.into()).or_else(|_| Navigation::from_cache(&sealed, KEY.into()));
    let Ok(navigation) = navigation else { return false };
    let features = Features { starts: [-32.0, 32.0, 99.0].map(|x| Vec3::X * x).into(), ..Features::default() };
    let setup = Setup { physics: <_>::default(), tables: &Tables::default(), mask: Contents::SOLID, melee_hit: false };
    let mut atlas = Atlas::new(navigation, &Field { terrain: &Void, features: &features, setup }, &[]);
    assert!(atlas.study(u32::MAX));
    true
}

/// Two areas that lead to each other, in each form.
pub fn seeds() -> Vec<Vec<u8>> {
    let area = |x: f32| [ints(&[0; 3]), floats(&[x - 32.0, -32.0, 0.0, x + 32.0, 32.0, 64.0, x, 0.0, 9.0])].concat();
    let link = |to: i32, travel: i32| [ints(&[to, 0, 0]), floats(&[1.0; 6]), ints(&[travel, 10])].concat();
    let mut lumps = vec![Vec::new(); LUMPS];
    lumps[2] = floats(&[1.0, 0.0, 0.0, 0.0, 0.0]);
    lumps[7] = [0.0, 32.0, -32.0].map(area).concat();
    lumps[8] = [[0; 7], [0, 0, 2, 0, 0, 1, 0], [1, 0, 2, 0, 0, 1, 1]].map(|settings| ints(&settings)).concat();
    lumps[9] = [link(2, 2), link(1, 8)].concat();
    lumps[10] = ints(&[0, 0, 0, 0, 2, -2, 0, -1, 0]);

    let (mut aas, mut offset) = ([b"EAAS".to_vec(), ints(&[4, KEY.into()])].concat(), 12 + 8 * LUMPS);
    for lump in &lumps {
        aas.extend(ints(&[offset as i32, lump.len() as i32]));
        offset += lump.len();
    }
    aas.extend(lumps.concat());
    let cache = Navigation::from_aas(&aas, KEY.into()).expect("a sound file").to_cache(KEY.into());
    vec![aas, cache[..cache.len() - 4].to_vec()]
}
