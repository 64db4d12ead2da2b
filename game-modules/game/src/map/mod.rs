//! From a map's entity text to a running level.

mod keys;
mod lasers;
mod places;
mod portals;
mod remaps;
mod speakers;
mod targets;
mod triggers;

use std::collections::{BTreeMap, BTreeSet};

use temblor_module::abi::EntityId;
use temblor_module::text::{BString, ByteSlice, text};
use temblor_rules::movement::Profile;
use temblor_rules::wire::config;

use crate::messages::harmless;
use crate::objects::Kind;
use crate::{Game, Mod};
pub use keys::Keys;
pub(crate) use keys::{Name, Names};
pub(crate) use places::{Location, SpawnPoint};
pub(crate) use remaps::Remap;
pub(crate) use targets::Target;
pub(crate) use triggers::{Trigger, launch_velocity};

/// Clients expect this to be sound 1.
pub(crate) const BURNING_SOUND: &str = "sound/player/fry.wav";

/// A classname, and what makes a blank entity one of that class. `None` leaves the entity out of the level.
pub(crate) type Class<M> = (&'static str, fn(&mut Game<M>, EntityId, &Keys) -> Option<Kind>);

/// Seconds, as maps give them, in milliseconds.
pub(crate) fn milliseconds(seconds: f32) -> i32 {
    const DAY: f32 = 86_400.0;
    (seconds.clamp(-DAY, DAY) * 1000.0) as i32
}

impl<M: Mod> Game<M> {
    pub(crate) fn spawn_map(&mut self) {
        self.sound_index(BURNING_SOUND);
        self.host.set_configstring(config::LOCATIONS, "unknown");
        let (mut spawned, mut left_out, mut unknown) = (Vec::new(), Vec::new(), BTreeSet::new());
        for keys in self.read_entities() {
            if keys.is("worldspawn") {
                self.describe_world(&keys);
            } else if !keys.belongs_in(self.mode.game_type()) {
                left_out.push(keys);
            } else if !M::spawn_entity(self, &keys) {
                match self.spawn_entity(&keys) {
                    Ok(id) => spawned.extend(id.map(|id| (id, keys))),
                    Err(classname) => drop(unknown.insert(classname)),
                }
            }
        }
        // A map that keeps all its spawn points for other modes can still be played.
        if !self.has_spawn_point() {
            left_out.iter().filter(|keys| Self::is_spawn_point(keys)).for_each(|keys| drop(self.spawn_entity(keys)));
        }
        if !self.has_spawn_point() {
            self.refuse_map("there is no info_player_deathmatch to start at");
        }
        if !unknown.is_empty() {
            self.host.print(text!(self.map_path(), ": skipped unknown classes: ", bstr::join(" ", unknown), "\n"));
        }
        self.form_groups(&spawned);
        spawned.iter().for_each(|(id, keys)| self.connect_entity(*id, keys));
        self.announce_items();
    }

    fn read_entities(&self) -> Vec<Keys> {
        let mut tokens = std::iter::from_fn(|| self.host.entity_token());
        let read = |index| {
            Keys::parse(&mut tokens).unwrap_or_else(|fault| self.refuse_map(&format!("entity {index} {fault}")))
        };
        (0..).map_while(read).collect()
    }

    fn has_spawn_point(&self) -> bool {
        !self.state.objects.matching(|object| matches!(object.kind, Kind::SpawnPoint(_))).is_empty()
    }

    fn map_path(&self) -> BString {
        text!("maps/", self.host.cvar("mapname"), ".bsp")
    }

    fn refuse_map(&self, fault: &str) -> ! {
        self.host.abort(text!(self.map_path(), ": ", fault))
    }

    /// Reports a fault of the map that play can go on with.
    pub fn warn_of_map(&self, fault: impl AsRef<[u8]>) {
        self.host.print(text!("^3", self.map_path(), ": ", fault.as_ref(), "\n"));
    }

    fn describe_world(&mut self, keys: &Keys) {
        let value = |key| harmless(keys.get(key).unwrap_or_default().replace("\\n", " "));
        self.host.set_configstring(config::MUSIC, value("music"));
        self.host.set_configstring(config::MESSAGE, value("message"));
        self.host.set_cvar("g_gravity", keys.float("gravity", 800.0).to_string());
        // The system info could not carry just any text of the map's.
        let profile = Some(value("movement")).filter(|name| Profile::named(name) != Profile::default());
        self.host.set_cvar(Profile::CVAR, profile.unwrap_or_default());
        self.settings.update(&self.host);
    }

    /// The error is a classname that nothing knows.
    fn spawn_entity(&mut self, keys: &Keys) -> Result<Option<EntityId>, BString> {
        let classes = [Self::SPAWN_POINTS, Self::PLACES, Self::MOVERS, Self::TRIGGERS, Self::TARGETS];
        let class = classes.into_iter().flatten().find(|(name, _)| keys.is(name));
        let item = self.tables.numbered_items().find(|(_, item)| keys.is(item.classname)).map(|(id, _)| id);
        if class.is_none() && item.is_none() {
            return Err(harmless(keys.classname()));
        }
        let Some(id) = self.create(Kind::Marker, keys.vector("origin").unwrap_or_default()) else {
            self.refuse_map("it has more entities than the 950 that fit in a level")
        };
        self.entities[id].shared.angles = keys.angles();
        let kind = match item {
            Some(item) => self.spawn_item(id, item, keys),
            None => class.and_then(|(_, spawn)| spawn(self, id, keys)),
        };
        let Some((kind, object)) = kind.zip(self.state.objects.get_mut(id)) else {
            self.remove(id);
            return Ok(None);
        };
        let [name, target, kills] =
            ["targetname", "target", "killtarget"].map(|key| self.state.names.of(keys.get(key)));
        (object.kind, object.name, object.target, object.kills) = (kind, name, target, kills);
        object.remap = Remap::from_keys(keys, &mut self.state.names);
        Ok(Some(id))
    }

    /// Puts movers, and items, that have the same `team` under the first of them, which answers to their name.
    fn form_groups(&mut self, spawned: &[(EntityId, Keys)]) {
        let mut leaders = BTreeMap::new();
        for (id, keys) in spawned {
            let team = self.state.names.of(keys.get("team"));
            let (Some(team), Some(member)) = (team, self.state.objects.get_mut(*id)) else { continue };
            let is_mover = match member.kind {
                Kind::Mover(_) => true,
                Kind::Pickup(_) => false,
                _ => continue,
            };
            member.leader = *leaders.entry((team, is_mover)).or_insert(*id);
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
            Some(Kind::Mover(mover)) => self.connect_mover(id, mover, keys),
            Some(Kind::Trigger(Trigger::JumpPad)) => self.aim_jump_pad(id, keys),
            Some(Kind::Prop) => self.connect_map_prop(id, keys),
            Some(Kind::Marker) if keys.is("misc_portal_surface") => self.connect_portal(id),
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
