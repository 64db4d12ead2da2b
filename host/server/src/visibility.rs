//! Which entities a player is told of.

use glam::Vec3;
use temblor_abi::limits::{AREA_MASK_BYTES, MAX_SNAPSHOT_ENTITIES};
use temblor_abi::{EntityId, EntityState, PlayerState, ServerFlags};
use temblor_vm::{Fault, Memory};
use temblor_world::Cluster;

use crate::level::Level;
use crate::links::Link;

/// The entities that anyone might see, read from the game's memory once for all clients.
pub(crate) struct Visible<'a> {
    level: &'a Level,
    candidates: Vec<Candidate<'a>>,
}

struct Candidate<'a> {
    state: EntityState,
    flags: ServerFlags,
    single_client: i32,
    link: &'a Link,
}

/// What one player sees.
pub(crate) struct View {
    /// Places among [`Visible::states`].
    pub(crate) seen: Vec<u16>,
    pub(crate) hidden_areas: [u8; AREA_MASK_BYTES],
}

impl<'a> Visible<'a> {
    pub(crate) fn gather(level: &'a Level, memory: &Memory<'_>) -> Result<Self, Fault> {
        let mut candidates = Vec::new();
        // 1023 ends an entity list on the wire.
        let end = EntityId::NONE.min(EntityId(level.data.entity_count as i32));
        for (number, link) in level.links.iter().take_while(|(number, _)| *number < end) {
            let entity = memory.read(level.data.entity(number))?;
            let (flags, single_client) = (entity.shared.server_flags, entity.shared.single_client);
            if entity.shared.linked.get() && !flags.contains(ServerFlags::NO_CLIENT) {
                candidates.push(Candidate {
                    state: EntityState { number, ..entity.state },
                    flags,
                    single_client,
                    link,
                });
            }
        }
        Ok(Self { level, candidates })
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = EntityState> {
        self.candidates.iter().map(|candidate| candidate.state)
    }

    pub(crate) fn view(&self, player: &PlayerState, culls: bool) -> View {
        let Level { map, portals, .. } = self.level;
        let (mut taken, mut hidden_areas) = (vec![false; self.candidates.len()], [u8::MAX; AREA_MASK_BYTES]);
        // Each portal that is seen adds its camera, once.
        let mut eyes = vec![player.eye()];
        while let Some(eye) = eyes.pop() {
            let place = map.world.locate(eye);
            let cluster = place.cluster.unwrap_or(Cluster(0));
            hidden_areas.iter_mut().zip(portals.hidden_from(place.area)).for_each(|(all, here)| *all &= here);
            let in_sight = |link: &Link| {
                let link = link.whereabouts(&map.world);
                let joined = |area| place.area.is_some_and(|own| portals.connected(own, area));
                link.areas.into_iter().flatten().any(joined)
                    && link.clusters.iter().any(|&other| map.world.sees(cluster, other))
            };
            for (candidate, taken) in self.candidates.iter().zip(&mut taken) {
                if !*taken && candidate.is_meant_for(player.client_num) {
                    let broadcast = candidate.flags.contains(ServerFlags::BROADCAST);
                    *taken = broadcast || !culls || in_sight(candidate.link);
                    eyes.extend(candidate.camera(eye).filter(|_| *taken && !broadcast));
                }
            }
        }
        // Bits past the map's areas mean nothing, and zeros there are not sent.
        hidden_areas.iter_mut().skip(map.world.area_count().div_ceil(8)).for_each(|byte| *byte = 0);
        let mut seen = Vec::with_capacity(taken.iter().filter(|&&taken| taken).count());
        seen.extend((0..).zip(taken).filter_map(|(place, taken)| taken.then_some(place)).take(MAX_SNAPSHOT_ENTITIES));
        View { seen, hidden_areas }
    }
}

impl Candidate<'_> {
    fn is_meant_for(&self, viewer: i32) -> bool {
        let in_mask = self.single_client.checked_shr(viewer.cast_unsigned()).is_some_and(|bits| bits & 1 != 0);
        let rules = [
            (ServerFlags::SINGLE_CLIENT, self.single_client == viewer),
            (ServerFlags::NOT_SINGLE_CLIENT, self.single_client != viewer),
            (ServerFlags::CLIENT_MASK, in_mask),
        ];
        self.state.number.0 != viewer && rules.into_iter().all(|(flag, met)| met || !self.flags.contains(flag))
    }

    /// Where a portal looks out from, if `eye` is within its range.
    fn camera(&self, eye: Vec3) -> Option<Vec3> {
        let EntityState { origin, origin2, generic1: range, .. } = self.state;
        (self.flags.contains(ServerFlags::PORTAL) && (range == 0 || origin.distance(eye) <= range as f32))
            .then_some(origin2)
    }
}
