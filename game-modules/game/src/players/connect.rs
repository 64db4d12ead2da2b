//! Joining, changing one's name or looks, and leaving.

use temblor_module::abi::{ClientId, PlayerState, ServerFlags};
use temblor_module::game::Arrival;
use temblor_module::text::{BString, ByteSlice, color, number, text};
use temblor_rules::Player;
use temblor_rules::wire::{Event, config};

use crate::{Client, Game, Mod, Presence};

const LONGEST_NAME: usize = 35;
/// Keeps every player's configstring short, whatever a client sends.
const LONGEST_SETTING: usize = 48;

impl<M: Mod> Game<M> {
    pub(crate) fn admit(&mut self, id: ClientId, arrival: Arrival) -> Result<(), BString> {
        let info = self.host.userinfo(id);
        let is_local = info.get("ip") == "localhost";
        let is_trusted = arrival.bot || is_local || !arrival.first_time;
        if !is_trusted && self.settings.needs_password() && info.get("password") != self.settings.password.text() {
            return Err("Invalid password".into());
        }
        self.remove_client(id);
        self.state.clients[id] =
            Client { presence: Presence::Connecting, is_bot: arrival.bot, is_local, ..Client::default() };
        self.entities[id.entity()].shared.server_flags.set(ServerFlags::BOT, arrival.bot);
        self.log(format!("ClientConnect: {id}"));
        self.read_userinfo(id);
        if arrival.bot {
            self.wake_bot(id, &info);
        } else if arrival.first_time && !is_local {
            self.tell_all(text!(self.state.clients[id].name, "^7 connected"));
        }
        Ok(())
    }

    pub(crate) fn enter(&mut self, id: ClientId) {
        let client = &mut self.state.clients[id];
        if client.presence == Presence::Absent {
            return;
        }
        (client.joined_at, client.command) = (self.state.now, self.host.user_cmd(id));
        if std::mem::replace(&mut client.presence, Presence::Playing) == Presence::Playing {
            // It has only reloaded the level.
            return;
        }
        self.entities[id] = PlayerState::default();
        self.log(format!("ClientBegin: {id}"));
        self.tell_all(text!(self.state.clients[id].name, "^7 entered the game"));
        self.respawn(id);
        self.rank_players();
    }

    pub(crate) fn read_userinfo(&mut self, id: ClientId) {
        let (info, client) = (self.host.userinfo(id), &mut self.state.clients[id]);
        if client.presence == Presence::Absent {
            return;
        }
        let name = clean_name(info.get("name"), id);
        let old_name = std::mem::replace(&mut client.name, name.clone());
        client.max_health =
            Some(number::int(info.get("handicap"))).filter(|health| (1..=100).contains(health)).unwrap_or(100);
        client.predicts_items = number::int(info.get("cg_predictItems")) != 0;
        let setting = |key| -> BString { info.get(key).bytes().filter(is_plain).take(LONGEST_SETTING).collect() };
        let looks = text!("\\t\\0\\model\\", setting("model"), "\\hmodel\\", setting("headmodel"));
        let colors = text!("\\c1\\", setting("color1"), "\\c2\\", setting("color2"));
        let skill = if client.is_bot { text!("\\skill\\", setting("skill")) } else { BString::default() };
        let description =
            text!("n\\", name, looks, colors, "\\hc\\", client.max_health, "\\w\\0\\l\\0", skill, "\\tt\\0\\tl\\0");
        if client.is_playing() && old_name != name {
            self.tell_all(text!(old_name, "^7 renamed to ", name));
        }
        self.host.set_configstring(config::PLAYERS + id.index(), &description);
        self.log(text!("ClientUserinfoChanged: ", id.number(), " ", description, "\\id\\", setting("cl_guid")));
    }

    pub(crate) fn remove_client(&mut self, id: ClientId) {
        let client = std::mem::take(&mut self.state.clients[id]);
        if client.presence == Presence::Absent {
            return;
        }
        if client.is_playing() && self.entities[id].is_alive() {
            self.emit(Event::TeleportOut, self.entities[id].origin, |event| event.state.client_num = id.number());
            self.drop_belongings(id);
        }
        self.entities.reset(id.entity());
        self.entities[id] = PlayerState::default();
        self.forget_bot(id);
        self.host.set_configstring(config::PLAYERS + id.index(), "");
        self.log(format!("ClientDisconnect: {id}"));
        self.rank_players();
    }
}

/// Whether a byte means nothing to a command, an info string or the log.
fn is_plain(byte: &u8) -> bool {
    *byte >= b' ' && !b"\"\\;\x7f".contains(byte)
}

fn clean_name(wanted: &[u8], id: ClientId) -> BString {
    let mut name = BString::default();
    for byte in wanted.trim_ascii().bytes().filter(is_plain) {
        if name.len() < LONGEST_NAME && !(byte == b' ' && name.ends_with(b"   ")) {
            name.push(byte);
        }
    }
    if color::strip(&name).trim_ascii().is_empty() { text!("Nameless", id.number()) } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_short_visible_and_only_text() {
        let clean = |name: &[u8]| clean_name(name, ClientId::new(3).unwrap());
        assert_eq!(clean(b"  ^1J\xfcrgen      \"x\";quit\\t\n"), b"^1J\xfcrgen   xquitt".as_slice());
        assert_eq!(clean(b" ^2 ^3"), "Nameless3");
        assert_eq!(clean(&[b'a'; 99]).len(), 35);
    }
}
