//! What lasts as long as one map.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use glam::Vec3;
use temblor_abi::{Bool, Bounds, Contents, EntityState, SharedEntity};
use temblor_protocol::{Baselines, Configstrings};
use temblor_services::Map;
use temblor_vm::Fault;
use temblor_world::AreaPortals;

use crate::game_data::GameData;
use crate::links::Links;
use crate::paks::Paks;

pub(crate) struct Level {
    pub(crate) map: Rc<Map>,
    pub(crate) paks: Rc<Paks>,
    pub(crate) configstrings: Configstrings,
    pub(crate) baselines: Baselines,
    pub(crate) checksum_feed: i32,
    /// The server ids since the map was loaded: one more for each restart.
    pub(crate) ids: std::ops::RangeInclusive<i32>,
    /// The time of the last frame, in milliseconds.
    pub(crate) time: i32,
    /// Whether the game has yet to be told of any client.
    pub(crate) is_spawning: bool,
    /// When a delayed `map_restart` is due.
    pub(crate) restart_at: Option<i32>,
    pub(crate) data: GameData,
    pub(crate) links: Links,
    pub(crate) portals: AreaPortals,
    /// How many of the map's entity tokens the game has taken.
    pub(crate) tokens_taken: usize,
    /// By their ids.
    pub(crate) polygons: BTreeMap<i32, DebugPolygon>,
    /// Those that have been given.
    pub(crate) warnings: BTreeSet<String>,
}

/// Something that the game wants drawn for whoever is debugging it.
#[derive(Clone, Debug)]
pub struct DebugPolygon {
    /// Red is 1, green 2 and blue 4.
    pub color: i32,
    /// In the world's space.
    pub corners: Vec<temblor_abi::Vec3>,
}

impl Level {
    pub(crate) fn new(map: Rc<Map>, paks: Rc<Paks>, server_id: i32, checksum_feed: i32) -> Self {
        let extent = map.world.model(0).map(|world| map.world.model_bounds(world)).unwrap_or_default();
        Self {
            configstrings: Configstrings::default(),
            baselines: Baselines::default(),
            checksum_feed,
            ids: server_id..=server_id,
            time: 0,
            is_spawning: true,
            restart_at: None,
            data: GameData::default(),
            links: Links::new(extent),
            portals: AreaPortals::new(map.world.area_count()),
            tokens_taken: 0,
            polygons: BTreeMap::new(),
            warnings: BTreeSet::new(),
            paks,
            map,
        }
    }

    /// Forgets the game's instance, and keeps what the clients hold.
    pub(crate) fn restart(&mut self, server_id: i32) {
        let old =
            std::mem::replace(self, Self::new(self.map.clone(), self.paks.clone(), server_id, self.checksum_feed));
        (self.configstrings, self.baselines, self.time) = (old.configstrings, old.baselines, old.time);
        self.warnings = old.warnings;
        self.ids = *old.ids.start()..=server_id;
    }

    pub(crate) fn server_id(&self) -> i32 {
        *self.ids.end()
    }

    /// Links an entity, and fills in the fields that the host owns.
    pub(crate) fn link(&mut self, entity: &mut SharedEntity) -> Result<(), Fault> {
        let index = number_of(entity)?;
        let SharedEntity { state, shared } = entity;
        state.solid = match (shared.brush_model.get(), shared.contents.intersects(Contents::SOLID | Contents::BODY)) {
            (true, _) => EntityState::SOLID_MODEL,
            (false, true) => EntityState::pack_solid(shared.bounds),
            (false, false) => 0,
        };
        let turned = shared.brush_model.get() && shared.angles != Vec3::ZERO;
        let reach = if turned { Bounds::POINT.grown(shared.bounds.radius()) } else { shared.bounds };
        shared.world_bounds = reach.moved(shared.origin).grown(1.0);
        (shared.linked, shared.link_count) = (Bool::TRUE, shared.link_count.wrapping_add(1));
        self.links.link(index, shared.world_bounds);
        Ok(())
    }

    /// Whether `to` is in the PVS of `from`, and if `through_portals`, not behind a closed door.
    pub(crate) fn in_pvs(&self, from: Vec3, to: Vec3, through_portals: bool) -> bool {
        let (from, to) = (self.map.world.locate(from), self.map.world.locate(to));
        from.cluster.zip(to.cluster).is_some_and(|(from, to)| self.map.world.sees(from, to))
            && (!through_portals || from.area.zip(to.area).is_some_and(|(from, to)| self.portals.connected(from, to)))
    }
}

/// The host knows an entity by this field, not by its address.
pub(crate) fn number_of(entity: &SharedEntity) -> Result<usize, Fault> {
    let number = entity.state.number;
    number.index().ok_or(Fault::OutOfRange { what: "entity number", value: number.0 })
}
