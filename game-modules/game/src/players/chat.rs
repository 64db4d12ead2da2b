//! Talking: to everyone, to the team, or to one player.

use temblor_module::abi::ClientId;
use temblor_module::text::command::Args;
use temblor_module::text::{BString, text};
use temblor_rules::wire::GameType;

use crate::admin::Outcome;
use crate::messages::harmless;
use crate::{Game, Mod, Phase};

const LONGEST_CHAT: usize = 149;
/// A player may say one line in this many milliseconds, after a burst of five.
const CHAT_INTERVAL: i32 = 1000;
/// Marks the parts of a line that a name cannot forge. Clients leave it out.
const MARK: &str = "\x19";

/// What is left of a player's words for others to read, if anything is.
pub(crate) fn chat_text(words: impl AsRef<[u8]>) -> Option<BString> {
    let mut words = harmless(words);
    words.truncate(LONGEST_CHAT);
    Some(words).filter(|words| !words.is_empty())
}

impl<M: Mod> Game<M> {
    pub(super) fn say(&mut self, id: ClientId, line: &Args) -> Outcome {
        let Some(words) = chat_text(line.joined_from(1)) else { return Ok(()) };
        self.throttle(id)?;
        let name = self.state.clients[id].name.clone();
        self.log(text!("say: ", name, ": ", words));
        for listener in self.state.clients.in_game().into_iter().filter(|&listener| self.can_hear(listener, id)) {
            self.host.send(listener, text!("chat \"", name, "^7", MARK, ": ^2", words, "\""));
        }
        Ok(())
    }

    pub(super) fn say_to_team(&mut self, id: ClientId, line: &Args) -> Outcome {
        if !self.mode.game_type().has_teams() {
            return self.say(id, line);
        }
        let Some(words) = chat_text(line.joined_from(1)) else { return Ok(()) };
        self.throttle(id)?;
        let (name, place) = (self.state.clients[id].name.clone(), self.whereabouts(id));
        self.log(text!("sayteam: ", name, ": ", words));
        for listener in self.state.clients.on_team(self.team_of(id)) {
            self.host
                .send(listener, text!("tchat \"", MARK, "(", name, "^7", MARK, ")", place, MARK, ": ^5", words, "\""));
        }
        Ok(())
    }

    pub(super) fn whisper(&mut self, id: ClientId, line: &Args) -> Outcome {
        let words = chat_text(line.joined_from(2)).ok_or("Usage: tell PLAYER TEXT")?;
        let listener = self.find_player(line.word(1))?;
        if !self.can_hear(listener, id) {
            return Err("Those who play a tournament do not hear the spectators.".into());
        }
        self.throttle(id)?;
        let [name, listeners_name] = [id, listener].map(|client| self.state.clients[client].name.clone());
        self.log(text!("tell: ", name, " to ", listeners_name, ": ", words));
        let place = if self.are_team_mates(id, listener) { self.whereabouts(id) } else { BString::default() };
        let message = text!("chat \"", MARK, "[", name, "^7", MARK, "]", place, MARK, ": ^6", words, "\"");
        self.host.send(listener, &message);
        if listener != id {
            self.host.send(id, &message);
        }
        Ok(())
    }

    /// Counts something that a player makes everyone read, and refuses a flood.
    pub(crate) fn throttle(&mut self, id: ClientId) -> Outcome {
        if !self.guards_against_floods() {
            return Ok(());
        }
        let (now, client) = (self.state.now, &mut self.state.clients[id]);
        if client.chat_clock > now + 4 * CHAT_INTERVAL && !client.is_host {
            return Err("You are talking too fast.".into());
        }
        client.chat_clock = client.chat_clock.max(now) + CHAT_INTERVAL;
        Ok(())
    }

    /// Spectators cannot coach the players of a duel.
    fn can_hear(&self, listener: ClientId, speaker: ClientId) -> bool {
        let is_duel = self.mode.game_type() == GameType::Tournament && self.state.phase == Phase::Playing;
        !is_duel || !self.state.clients[listener].is_playing() || self.state.clients[speaker].is_playing()
    }

    fn whereabouts(&self, id: ClientId) -> BString {
        self.locate(id).map_or_else(BString::default, |(_, place)| text!(" (", place.label, ")"))
    }
}
