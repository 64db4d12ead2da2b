//! Joining, changing one's name or looks, and leaving.

use temblor_module::abi::{ClientId, PlayerState, ServerFlags};
use temblor_module::game::Arrival;
use temblor_module::text::{BString, ByteSlice, Info, color, number, text};
use temblor_rules::wire::{Event, Team, config};

use super::parse_team;
use crate::items::Loss;
use crate::{Client, Game, Mod, Phase, Presence, Seat};

const LONGEST_NAME: usize = 35;
/// With these, 64 players' configstrings fit in the gamestate whatever their clients send. No longer model and skin
/// would fit in a path.
const LONGEST_MODEL: usize = 37;
const LONGEST_NUMBER: usize = 4;
const RENAME_INTERVAL: i32 = 10_000;

impl<M: Mod> Game<M> {
    pub(crate) fn admit(&mut self, id: ClientId, arrival: Arrival) -> Result<(), BString> {
        let info = self.host.userinfo(id);
        let is_local = info.get("ip") == "localhost";
        let is_trusted = arrival.bot || is_local || !arrival.first_time;
        if !is_trusted
            && self.settings.needs_password()
            && info.get("password") != as_sent(self.settings.password.text())
        {
            return Err("Invalid password".into());
        }
        self.remove_client(id);
        self.state.clients[id] = Client {
            presence: Presence::Connecting,
            name: clean_name(info.get("name"), id),
            is_bot: arrival.bot,
            is_host: is_local && !self.is_dedicated(),
            is_carried_over: !arrival.first_time,
            ..Client::default()
        };
        self.entities[id.entity()].shared.server_flags.set(ServerFlags::BOT, arrival.bot);
        self.log(format!("ClientConnect: {id}"));
        if arrival.first_time || !self.restore_seat(id) {
            self.seek_seat(id, self.first_wish(id, &info));
        }
        self.read_userinfo(id);
        if arrival.bot {
            self.wake_bot(id, &info);
        } else if arrival.first_time && !is_local {
            self.tell_all(text!(self.state.clients[id].name, "^7 connected"));
        }
        Ok(())
    }

    /// A stranger picks a team for themselves. Whoever started the match, or was in the last one, wants to play.
    fn first_wish(&self, id: ClientId, info: &Info) -> Team {
        let client = &self.state.clients[id];
        let joins = client.is_host || client.is_carried_over || self.settings.auto_join.is_on();
        match parse_team(info.get("team")).unwrap_or(Team::Free) {
            wish if client.is_bot || wish == Team::Spectator => wish,
            _ if joins || !self.mode.game_type().has_teams() => Team::Free,
            _ => Team::Spectator,
        }
    }

    pub(crate) fn enter(&mut self, id: ClientId) {
        let client = &mut self.state.clients[id];
        if client.presence == Presence::Absent {
            return;
        }
        client.command = self.host.user_cmd(id);
        if std::mem::replace(&mut client.presence, Presence::InGame) == Presence::InGame {
            // It has only reloaded the level.
            return;
        }
        (client.joined_at, client.heard_at) = (self.state.now, self.state.now);
        self.entities[id] = PlayerState::default();
        self.log(format!("ClientBegin: {id}"));
        // A line for each of 64 clients at once would overflow their queues.
        if !self.state.clients[id].is_carried_over {
            self.tell_all(text!(self.state.clients[id].name, "^7 entered the game"));
        }
        self.embody(id);
        self.rank_players();
        self.greet(id);
    }

    fn greet(&self, id: ClientId) {
        let client = &self.state.clients[id];
        match self.state.phase {
            Phase::Intermission { .. } => self.send_scores(id),
            _ if client.seat.ticket.is_some() => self.tell(id, "You are in the queue to play."),
            _ if !client.is_playing() => {
                self.tell(id, "You are watching. Join from the menu, or with the command team free.")
            }
            Phase::WarmUp { .. } if self.settings.ready_up.is_on() => {
                self.tell(id, "The match starts once everyone has given the command ready.");
            }
            _ => {}
        }
        if self.state.round.starts_at != 0 {
            self.host.send(id, self.round_command());
        }
    }

    pub(crate) fn read_changed_userinfo(&mut self) {
        self.state.clients.matching(|client| client.has_news).into_iter().for_each(|id| self.read_userinfo(id));
    }

    fn read_userinfo(&mut self, id: ClientId) {
        let (info, now, client) = (self.host.userinfo(id), self.state.now, &mut self.state.clients[id]);
        client.has_news = false;
        client.max_health =
            Some(number::int(info.get("handicap"))).filter(|health| (1..=100).contains(health)).unwrap_or(100);
        client.predicts_items = number::int(info.get("cg_predictItems")) != 0;
        client.wants_team_report = info.get("teamoverlay") != "0";
        client.delag = if info.get("cg_delag").is_empty() { 1 } else { number::int(info.get("cg_delag")) };
        client.time_nudge = number::int(info.get("cg_cmdTimeNudge")).clamp(-999, 999);
        let name = clean_name(info.get("name"), id);
        if name != client.name && now < client.next_rename && !client.is_host {
            self.tell(id, "You may change your name only once in ten seconds.");
        } else if name != client.name {
            let news = text!(client.name, "^7 renamed to ", name);
            (client.name, client.next_rename) = (name, now + RENAME_INTERVAL);
            self.tell_all(news);
        }
        self.publish_client(id);
    }

    /// Tells everyone a client's name, team, looks and record, if they have changed.
    pub fn publish_client(&mut self, id: ClientId) {
        let (info, client) = (self.host.userinfo(id), &self.state.clients[id]);
        // Its userinfo has yet to be read.
        if client.max_health == 0 {
            return;
        }
        let cut = |key: &str, length| -> BString { info.get(key).bytes().filter(is_plain).take(length).collect() };
        let (setting, figure) = (|key: &str| cut(key, LONGEST_MODEL), |key: &str| cut(key, LONGEST_NUMBER));
        let model = |key| {
            let for_teams = Some(setting(&format!("team_{key}"))).filter(|_| self.mode.game_type().has_teams());
            for_teams.filter(|model| !model.is_empty()).unwrap_or_else(|| setting(key))
        };
        let Seat { team, wins, losses, .. } = client.seat;
        let looks = text!("\\model\\", model("model"), "\\hmodel\\", model("headmodel"));
        let colors = text!("\\c1\\", figure("color1"), "\\c2\\", figure("color2"));
        let record = format!("\\hc\\{}\\w\\{wins}\\l\\{losses}", client.max_health);
        let skill = if client.is_bot { text!("\\skill\\", figure("skill")) } else { BString::default() };
        let description =
            text!("n\\", client.name, "\\t\\", team.wire(), looks, colors, record, skill, "\\tt\\0\\tl\\0");
        if !client.is_in_game() || description != self.host.configstring(config::PLAYERS + id.index()) {
            self.host.set_configstring(config::PLAYERS + id.index(), &description);
            self.log(text!("ClientUserinfoChanged: ", id.number(), " ", description, "\\id\\", setting("cl_guid")));
        }
    }

    pub(crate) fn remove_client(&mut self, id: ClientId) {
        if self.state.clients[id].presence == Presence::Absent {
            return;
        }
        if self.is_alive(id) && self.state.phase.is_live() {
            self.emit(Event::TeleportOut, self.entities[id].origin, |event| event.state.client_num = id.number());
            self.drop_belongings(id, Loss::Departure);
        }
        if self.state.clients[id].is_playing() {
            self.withdraw(id);
            self.mode.player_leaving(self, id);
        }
        self.state.clients[id] = Client::default();
        self.entities.reset(id.entity());
        self.entities[id] = PlayerState::default();
        self.forget_bot(id);
        self.drop_vote_on(id);
        self.host.set_configstring(config::PLAYERS + id.index(), "");
        self.log(format!("ClientDisconnect: {id}"));
        self.rank_players();
    }

    /// Undoes what would go on acting in the name of a player who is leaving their team.
    pub(super) fn withdraw(&mut self, id: ClientId) {
        self.return_rune(id);
        self.remove_projectiles_of(id);
        self.state.clients[id].life.detonates_at = None;
    }
}

/// Whether a byte means nothing to a command, an info string or the log.
fn is_plain(byte: &u8) -> bool {
    *byte >= b' ' && !b"\"\\;\x7f".contains(byte)
}

/// What becomes of a text on the wire.
fn as_sent(text: &[u8]) -> BString {
    text.iter().map(|&byte| if byte == b'%' || !byte.is_ascii() { b'.' } else { byte }).collect()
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
