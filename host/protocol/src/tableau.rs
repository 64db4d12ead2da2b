//! One moment's entities, kept and coded once for all the clients that see a part of them.

use std::rc::Rc;

use temblor_abi::EntityState;

use crate::bits::{BitWriter, Run};
use crate::snapshot::{Change, write_changes};
use crate::{Baselines, Snapshot, delta};

/// Every entity that anyone might see at one moment, in rising number.
#[derive(Debug, Default)]
pub struct Tableau {
    serial: u64,
    entities: Vec<EntityState>,
}

/// A snapshot whose entities are a choice from a [`Tableau`].
#[derive(Debug, Default)]
pub struct SharedSnapshot {
    /// All but the entities.
    pub head: Snapshot,
    /// What they are chosen from.
    pub tableau: Rc<Tableau>,
    /// Rising places in it.
    pub seen: Vec<u16>,
}

/// Makes tableaux, and remembers how the newest one's entities were coded against each earlier one.
#[derive(Default)]
pub struct Coder {
    newest: u64,
    codes: BitWriter,
    /// The tableaux that have been coded against. `None` stands for the baselines.
    sources: Vec<Option<u64>>,
    /// For each of those, where the code of each entity is.
    runs: Vec<Option<Run>>,
}

impl SharedSnapshot {
    /// A copy that stands alone.
    pub fn unshared(&self) -> Snapshot {
        Snapshot { entities: self.entities().copied().collect(), ..self.head.clone() }
    }

    fn entities(&self) -> impl Iterator<Item = &EntityState> {
        self.seen.iter().map(|&place| &self.tableau.entities[usize::from(place)])
    }

    pub(crate) fn write(
        &self,
        writer: &mut BitWriter,
        source: Option<&Self>,
        baselines: &Baselines,
        coder: &mut Coder,
    ) {
        self.head.write_head(writer, source.map(|source| &source.head));
        let is_shared = self.tableau.serial == coder.newest;
        let rows = [None, source.map(|source| source.tableau.serial)]
            .map(|source| is_shared.then(|| coder.row_for(source, self.tableau.entities.len())));
        let before = source.into_iter().flat_map(Self::entities);
        write_changes(writer, before, self.entities(), |writer, turn, change| {
            let Some(row) = rows[usize::from(change.old.is_some())] else { return change.write(writer, baselines) };
            let Coder { codes, runs, .. } = coder;
            let run = runs[row + usize::from(self.seen[turn])]
                .get_or_insert_with(|| codes.run(|codes| change.write(codes, baselines)));
            writer.copy(codes, *run);
        });
    }
}

impl Change<'_> {
    /// Writes nothing for an entity that is as it was.
    pub(crate) fn write(self, writer: &mut BitWriter, baselines: &Baselines) {
        let Self { old, new } = self;
        if old.is_none_or(|old| bytemuck::bytes_of(old) != bytemuck::bytes_of(new)) {
            delta::write_entity(writer, new.number, old.unwrap_or(baselines.get(new.number)), Some(new));
        }
    }
}

impl Coder {
    /// Makes the next tableau, and forgets the codes of the last. The baselines must not change until the next.
    pub fn begin(&mut self, entities: Vec<EntityState>) -> Rc<Tableau> {
        self.newest += 1;
        self.codes.clear();
        self.sources.clear();
        self.runs.clear();
        Rc::new(Tableau { serial: self.newest, entities })
    }

    /// Where a source's part of `runs` begins.
    fn row_for(&mut self, source: Option<u64>, length: usize) -> usize {
        let row = self.sources.iter().position(|known| *known == source).unwrap_or_else(|| {
            self.sources.push(source);
            self.runs.resize(self.sources.len() * length, None);
            self.sources.len() - 1
        });
        row * length
    }
}

#[cfg(test)]
mod tests {
    use temblor_abi::EntityId;

    use super::*;

    #[test]
    fn shared_snapshots_have_the_bits_of_separate_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut coder, mut baselines) = (Coder::default(), Baselines::default());
        baselines.set(EntityState { number: EntityId(3), time: 77, ..<_>::default() });
        let mut histories: [Vec<SharedSnapshot>; 8] = Default::default();
        for number in 0..40 {
            let mut entity = |number| {
                let (time, frame) = (random.i32(0..2) * 0x1234_5678, random.i32(0..2));
                (random.u8(..) > 40).then(|| EntityState { number: EntityId(number), time, frame, ..<_>::default() })
            };
            let tableau = coder.begin((0..60).filter_map(&mut entity).collect());
            for history in &mut histories {
                let seen = (0..tableau.entities.len() as u16).filter(|_| random.u8(..) > 60).collect();
                let head = Snapshot { number, ..<_>::default() };
                let snapshot = SharedSnapshot { head, tableau: tableau.clone(), seen };
                let source = history.iter().rev().nth(random.usize(..4)).filter(|_| random.u8(..) > 30);
                let [mut shared, mut separate] = <[BitWriter; 2]>::default();
                snapshot.write(&mut shared, source, &baselines, &mut coder);
                snapshot.unshared().write(&mut separate, source.map(SharedSnapshot::unshared).as_ref(), &baselines);
                assert_eq!(shared.finish(), separate.finish());
                history.push(snapshot);
            }
        }
    }
}
