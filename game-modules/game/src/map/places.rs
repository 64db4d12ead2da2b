//! Entities that do nothing but be somewhere.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use temblor_module::abi::EntityId;
use temblor_module::text::{BString, text};
use temblor_rules::wire::{EntityKind, Team, config};

use super::{Class, milliseconds};
use crate::messages::harmless;
use crate::objects::Kind;
use crate::{Game, Keys, Mod};

/// All configstrings together hold only 16000 bytes.
const LONGEST_LOCATION: usize = 48;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SpawnPoint {
    /// Whose base it is in. Other modes use such points only on maps that have few others.
    pub team: Team,
    /// In a base: it is for a player's first life.
    pub for_joining: bool,
    /// The local player starts here.
    pub initial: bool,
    pub for_bots: bool,
    pub for_humans: bool,
}

/// A named part of the map. They are numbered from 1.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Location {
    pub origin: Vec3,
    /// In its colour, for chat.
    pub label: BString,
}

impl<M: Mod> Game<M> {
    pub(super) const SPAWN_POINTS: &[Class<M>] = &[
        ("info_player_deathmatch", |_, _, keys| spawn_point(keys, Team::Free, false)),
        ("info_player_start", |_, _, keys| spawn_point(keys, Team::Free, false)),
        ("team_CTF_redplayer", |_, _, keys| spawn_point(keys, Team::Red, true)),
        ("team_CTF_redspawn", |_, _, keys| spawn_point(keys, Team::Red, false)),
        ("team_CTF_blueplayer", |_, _, keys| spawn_point(keys, Team::Blue, true)),
        ("team_CTF_bluespawn", |_, _, keys| spawn_point(keys, Team::Blue, false)),
    ];

    pub(super) const PLACES: &[Class<M>] = &[
        ("info_player_intermission", |_, _, _| Some(Kind::Viewpoint)),
        ("path_corner", |_, _, keys| {
            Some(Kind::Corner {
                stops: keys.int("stop", 0) != 0,
                speed: keys.float("speed", 0.0),
                wait: milliseconds(keys.float("wait", 0.0)),
            })
        }),
        ("target_location", Self::spawn_location),
        ("misc_portal_surface", |_, _, _| Some(Kind::Marker)),
        ("misc_portal_camera", Self::spawn_camera),
        ("misc_prop", Self::spawn_map_prop),
        ("team_redobelisk", |game, id, _| game.spawn_flag_base(id, Team::Red)),
        ("team_blueobelisk", |game, id, _| game.spawn_flag_base(id, Team::Blue)),
        ("info_notnull", Self::spawn_marker),
        ("target_position", Self::spawn_marker),
        ("misc_teleporter_dest", |_, _, keys| {
            keys.get("targetname").map(|_| Kind::Exit { speed: keys.float("exit_speed", crate::players::EXIT_SPEED) })
        }),
        // These serve other bots and other modes.
        ("info_camp", Self::spawn_marker),
        ("item_botroam", Self::spawn_marker),
        ("info_player_dd", Self::spawn_marker),
        ("info_player_dd_red", Self::spawn_marker),
        ("info_player_dd_blue", Self::spawn_marker),
        ("domination_point", Self::spawn_marker),
        ("team_neutralobelisk", Self::spawn_marker),
        // These have served the map compiler, and cannot even be aimed at.
        ("light", |_, _, _| None),
        ("info_null", |_, _, _| None),
        ("misc_model", |_, _, _| None),
        ("func_group", |_, _, _| None),
    ];

    pub(super) fn is_spawn_point(keys: &Keys) -> bool {
        Self::SPAWN_POINTS.iter().any(|(name, _)| keys.is(name))
    }

    fn spawn_marker(&mut self, _: EntityId, keys: &Keys) -> Option<Kind> {
        keys.get("targetname").map(|_| Kind::Marker)
    }

    fn spawn_location(&mut self, id: EntityId, keys: &Keys) -> Option<Kind> {
        let number = self.state.locations.len() + 1;
        if let Some(mut name) = keys.get("message").map(harmless).filter(|_| number < config::LOCATION_SLOTS) {
            name.truncate(LONGEST_LOCATION);
            self.host.set_configstring(config::LOCATIONS + number, &name);
            let color = keys.int("count", 0).min(7);
            let label = if color > 0 { text!("^", color, name, "^7") } else { name };
            self.state.locations.push(Location { origin: self.entities[id].shared.origin, label });
        }
        self.spawn_marker(id, keys)
    }

    fn spawn_flag_base(&mut self, id: EntityId, team: Team) -> Option<Kind> {
        self.terms.flags.then(|| {
            let base = &mut self.entities[id];
            (base.state.kind, base.state.model_index) = (EntityKind::Team.wire(), team.wire());
            base.state.angles = base.shared.angles;
            self.entities.link(id);
            Kind::Marker
        })
    }
}

fn spawn_point(keys: &Keys, team: Team, for_joining: bool) -> Option<Kind> {
    let [for_bots, for_humans] = ["nobots", "nohumans"].map(|key| keys.int(key, 0) == 0);
    Some(Kind::SpawnPoint(SpawnPoint { team, for_joining, initial: keys.flag(1), for_bots, for_humans }))
}
