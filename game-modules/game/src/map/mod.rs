//! From a map's entity text to a running level.

mod keys;
mod portals;
mod remaps;
mod targets;
mod triggers;

use std::collections::BTreeMap;

use temblor_module::abi::EntityId;
use temblor_module::text::{ByteSlice, text};
use temblor_rules::wire::config;

use crate::messages::harmless;
use crate::objects::Kind;
use crate::{Game, Mod};
pub use keys::Keys;
pub(crate) use keys::{Name, Names};
pub(crate) use remaps::Remap;
pub(crate) use targets::Target;
pub(crate) use triggers::Trigger;

/// Clients expect this to be sound 1.
pub(crate) const BURNING_SOUND: &str = "sound/player/fry.wav";

#[derive(Clone, Copy, Debug)]
pub(crate) struct SpawnPoint {
    /// It belongs to a team game, and is used only on maps that have few others.
    pub borrowed: bool,
    /// The local player starts here.
    pub initial: bool,
    pub for_bots: bool,
    pub for_humans: bool,
}

/// Seconds, as maps give them, in milliseconds.
pub(crate) fn milliseconds(seconds: f32) -> i32 {
    const DAY: f32 = 86_400.0;
    (seconds.clamp(-DAY, DAY) * 1000.0) as i32
}

impl<M: Mod> Game<M> {
    pub(crate) fn spawn_map(&mut self) {
        self.sound_index(BURNING_SOUND);
        let host = self.host;
        let mut tokens = std::iter::from_fn(|| host.entity_token());
        let mut spawned = Vec::new();
        for index in 0.. {
            let keys = match Keys::parse(&mut tokens) {
                Ok(Some(keys)) => keys,
                Ok(None) => break,
                Err(fault) => self.refuse_map(&format!("entity {index} {fault}")),
            };
            if keys.classname().eq_ignore_ascii_case(b"worldspawn") {
                self.describe_world(&keys);
            } else if keys.belongs_in_free_for_all() && !M::spawn_entity(self, &keys) {
                spawned.extend(self.spawn_entity(&keys).map(|id| (id, keys)));
            }
        }
        self.form_groups(&spawned);
        for (id, keys) in &spawned {
            self.connect_entity(*id, keys);
        }
        self.announce_items();
        if self.state.objects.matching(|object| matches!(object.kind, Kind::SpawnPoint(_))).is_empty() {
            self.refuse_map("there is no info_player_deathmatch to start at");
        }
    }

    fn refuse_map(&self, fault: &str) -> ! {
        self.host.abort(text!("maps/", self.host.cvar("mapname"), ".bsp: ", fault))
    }

    fn describe_world(&mut self, keys: &Keys) {
        let value = |key| harmless(keys.get(key).unwrap_or_default().replace("\\n", " "));
        self.host.set_configstring(config::MUSIC, value("music"));
        self.host.set_configstring(config::MESSAGE, value("message"));
        self.host.set_cvar("g_gravity", keys.float("gravity", 800.0).to_string());
        self.settings.update(&self.host);
    }

    fn spawn_entity(&mut self, keys: &Keys) -> Option<EntityId> {
        let class = keys.classname().to_ascii_lowercase();
        let class = class.to_str().ok()?;
        let is_aimed_at = keys.get("targetname").is_some();
        if matches!(class, "light" | "misc_model" | "func_group" | "info_null") {
            return None;
        }
        let Some(id) = self.create(Kind::Marker, keys.vector("origin").unwrap_or_default()) else {
            self.refuse_map("it has more entities than the 950 that fit in a level")
        };
        self.entities[id].shared.angles = keys.angles();
        let spawn_point = |borrowed| {
            let [for_bots, for_humans] = ["nobots", "nohumans"].map(|key| keys.int(key, 0) == 0);
            Some(Kind::SpawnPoint(SpawnPoint { borrowed, initial: keys.flag(1), for_bots, for_humans }))
        };
        let item = self.tables.numbered_items().find(|(_, item)| item.classname.eq_ignore_ascii_case(class));
        let kind = match (class, item) {
            (_, Some((item, _))) => self.spawn_item(id, item, keys),
            ("info_player_deathmatch" | "info_player_start", _) => spawn_point(false),
            ("team_ctf_redspawn" | "team_ctf_bluespawn" | "team_ctf_redplayer" | "team_ctf_blueplayer", _) => {
                spawn_point(true)
            }
            ("info_player_intermission", _) => Some(Kind::Viewpoint),
            ("path_corner", _) => {
                Some(Kind::Corner { speed: keys.float("speed", 0.0), wait: milliseconds(keys.float("wait", 0.0)) })
            }
            ("misc_portal_surface", _) => Some(Kind::Marker),
            _ => self
                .spawn_mover(id, class, keys)
                .or_else(|| self.spawn_trigger(id, class, keys))
                .or_else(|| self.spawn_target(id, class, keys))
                .or_else(|| self.spawn_camera(id, class, keys))
                .or(is_aimed_at.then_some(Kind::Marker)),
        };
        let Some(kind) = kind else {
            self.remove(id);
            return None;
        };
        let object = self.state.objects.get_mut(id)?;
        let [name, target] = ["targetname", "target"].map(|key| self.state.names.of(keys.get(key)));
        (object.kind, object.name, object.target) = (kind, name, target);
        object.remap = Remap::from_keys(keys, &mut self.state.names);
        Some(id)
    }

    /// Puts movers, and items, that have the same `team` under the first of them, which answers to their name.
    fn form_groups(&mut self, spawned: &[(EntityId, Keys)]) {
        let mut leaders = BTreeMap::new();
        for (id, keys) in spawned {
            let team = self.state.names.of(keys.get("team"));
            let (Some(team), Some(member)) = (team, self.state.objects.get_mut(*id)) else { continue };
            member.leader = *leaders.entry((team, matches!(member.kind, Kind::Mover(_)))).or_insert(*id);
            let (leader, name) = (member.leader, member.name.take());
            if let Some(leader) = self.state.objects.get_mut(leader) {
                leader.name = name.or(leader.name);
            }
        }
    }

    /// Does what had to wait until every entity was there.
    fn connect_entity(&mut self, id: EntityId, keys: &Keys) {
        match self.state.objects.kind(id) {
            Some(Kind::Pickup(pickup)) => self.settle_item(id, pickup),
            Some(Kind::Mover(mover)) => self.connect_mover(id, mover),
            Some(Kind::Trigger(Trigger::JumpPad)) => self.aim_jump_pad(id),
            Some(Kind::Marker) if keys.classname() == "misc_portal_surface" => self.connect_portal(id),
            _ => {}
        }
    }

    /// Gives an entity the inline model that its keys name, if they name one.
    pub(crate) fn take_brush_model(&mut self, id: EntityId, keys: &Keys) -> Option<()> {
        let model = keys.get("model").filter(|model| model.starts_with(b"*"))?;
        // The angles of a brush entity give a direction; they do not turn it.
        self.entities[id].shared.angles = glam::Vec3::ZERO;
        self.entities.set_brush_model(id, model);
        Some(())
    }
}
