//! What clients send: acknowledgements, reliable commands and user commands.

use std::time::Duration;

use temblor_abi::entry::Game;
use temblor_abi::{ClientId, UserCmd};
use temblor_net::{Address, Datagram};
use temblor_protocol::{Channel, ClientHeader, ClientMessage, Message, ProtocolError};
use temblor_services::purity;
use temblor_text::command::Args;
use temblor_text::{BString, ByteSlice, number, text};
use temblor_vm::VmError;

use crate::client::{Client, Link, Stage};
use crate::info::Fitted;
use crate::limiter::Quota;
use crate::session::Session;
use crate::state::State;

const MAX_ARGUMENT: usize = 255;
const GAME_COMMANDS: Quota = Quota::new(10, 500);
const USERINFO_CHANGES: Quota = Quota::new(5, 1000);
const GAMESTATES: Quota = Quota::new(10, 500);
/// A client is followed to another port only when its own has been silent for this long. Anyone behind the same router
/// can send a copy of its packets.
const PORT_CHANGE_AFTER: Duration = Duration::from_secs(1);
/// The commands by which a player makes others read or hear something.
const SPEECH: [&str; 11] =
    ["say", "say_team", "tell", "vsay", "vsay_team", "vtell", "vosay", "vosay_team", "votell", "vtaunt", "callvote"];

impl Session {
    /// Says whether the datagram belonged to a client.
    pub(crate) fn receive(&mut self, datagram: &Datagram) -> Result<bool, VmError> {
        let Some((id, message)) = self.state.borrow_mut().open(datagram) else { return Ok(false) };
        let Some(message) = message else { return Ok(true) };
        for (number, text) in message.commands {
            let mut state = self.state.borrow_mut();
            let link =
                state.client_mut(id).filter(|client| !client.is_dropped()).and_then(|client| client.link.as_mut());
            if link.is_some_and(|link| link.from_client.receive(number, text.clone()) == Ok(true)) {
                drop(state);
                self.client_command(id, Args::parse(text))?;
            }
        }
        self.user_cmds(id, &message.user_cmds)?;
        self.settle().map(|()| true)
    }

    /// Tells the game of a changed userinfo, unless the client has made too many changes: those wait and are merged.
    pub(crate) fn pass_on_userinfo(&mut self, id: ClientId) -> Result<(), VmError> {
        let mut state = self.state.borrow_mut();
        let now = state.services.now();
        let is_due = |link: &&mut Link| link.userinfo_is_news;
        let Some(link) = state.link_mut(id).filter(is_due) else { return Ok(()) };
        link.userinfo_is_news = !link.address.is_local() && !link.userinfo_changes.take(USERINFO_CHANGES, now);
        if link.userinfo_is_news || state.client(id).is_none_or(|client| client.is_dropped()) {
            return Ok(());
        }
        drop(state);
        self.call(Game::ClientUserinfoChanged, &[id.number()]).map(drop)
    }

    fn client_command(&mut self, id: ClientId, command: Args) -> Result<(), VmError> {
        let mut state = self.state.borrow_mut();
        match command.name().as_bytes() {
            b"userinfo" => {
                state.replace_userinfo(id, command.word(1));
                drop(state);
                return self.pass_on_userinfo(id);
            }
            b"disconnect" => state.let_go(id, b"disconnected"),
            b"cp" => state.check_purity(id, &command),
            b"download" => state.begin_download(id, command.word(1)),
            b"nextdl" => state.acknowledge_block(id, number::int(command.word(1))),
            b"stopdl" => state.link_mut(id).into_iter().for_each(|link| link.download = None),
            // For one that is playing, a gamestate would be a free respawn.
            b"donedl" if state.stage(id) != Some(Stage::Active) => state.grant_gamestate(id),
            // A client that restarts its modules reports its paks again afterwards, and voice is never offered.
            b"donedl" | b"vdr" | b"voip" => {}
            _ if state.stage(id) == Some(Stage::Active) && state.heeds(id, &command) => {
                state.services.set_current_command(command.words().iter().map(harmless).collect());
                drop(state);
                self.call(Game::ClientCommand, &[id.number()])?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Runs those that are new, at once. Messages repeat earlier ones against loss.
    fn user_cmds(&mut self, id: ClientId, cmds: &[UserCmd]) -> Result<(), VmError> {
        let (Some(first), Some(last)) = (cmds.first(), cmds.last()) else { return Ok(()) };
        if self.state.borrow().may_begin(id) {
            self.begin(id, *first)?;
        }
        for cmd in cmds.iter().filter(|cmd| cmd.server_time <= last.server_time) {
            let mut state = self.state.borrow_mut();
            let Some(client) = state.client_mut(id).filter(|client| client.stage == Stage::Active) else { break };
            if cmd.server_time > client.last_cmd.server_time {
                client.last_cmd = *cmd;
                drop(state);
                self.call(Game::ClientThink, &[id.number()])?;
            }
        }
        Ok(())
    }
}

/// Games paste a client's words into console commands, as votes do.
fn harmless(word: &BString) -> BString {
    word.iter().take(MAX_ARGUMENT).map(|&byte| if b";\r\n".contains(&byte) { b' ' } else { byte }).collect()
}

impl State {
    /// Whose a datagram is, and the message that it completes if that is sound and for this level.
    fn open(&mut self, Datagram { peer, bytes }: &Datagram) -> Option<(ClientId, Option<ClientMessage>)> {
        let (qport, now) = (Channel::qport(bytes)?, self.services.now());
        let candidates = || self.links().filter(|(_, link)| link.qport == qport);
        let has_moved = |link: &Link| link.is_behind_router_of(*peer) && now >= link.last_heard + PORT_CHANGE_AFTER;
        let (id, _) =
            candidates().find(|(_, link)| link.address == *peer).or(candidates().find(|(_, link)| has_moved(link)))?;
        let link = self.link_mut(id)?;
        let Some(message) = link.channel.receive(bytes, &link.to_client) else { return Some((id, None)) };
        // Nothing proves that the client sent it, so a bad message costs only itself.
        let message = self.read_message(id, *peer, &message).inspect_err(|error| log::debug!("client {id}: {error}"));
        Some((id, message.ok()?))
    }

    fn read_message(
        &mut self,
        id: ClientId,
        peer: Address,
        raw: &Message,
    ) -> Result<Option<ClientMessage>, ProtocolError> {
        let (now, stage, ids, feed) =
            (self.services.now(), self.stage(id), self.level.ids.clone(), self.level.checksum_feed);
        let Some(link) = self.link_mut(id) else { return Ok(None) };
        let header = ClientHeader::read(&raw.bytes)?;
        // No client sends more than a message in a millisecond.
        let reach = 64 + (now - link.last_heard).as_millis();
        if u128::from(raw.sequence.abs_diff(link.channel.last_received())) > reach {
            return Err(ProtocolError::OutOfRange { what: "sequence", value: raw.sequence.into() });
        } else if !(0..link.channel.next_sequence()).contains(&header.message_ack) {
            return Err(ProtocolError::OutOfRange { what: "message number", value: header.message_ack.into() });
        }
        // A client hears of a restart only once it is in the match, so until then any of the level's ids will do.
        let is_current =
            header.server_id == *ids.end() || stage != Some(Stage::Active) && ids.contains(&header.server_id);
        // A download goes on through a change of level, and its client cannot know of that.
        let message = (is_current || link.download.is_some())
            .then(|| ClientMessage::read(&raw.bytes, feed, &link.to_client))
            .transpose()?;
        link.to_client.acknowledge(header.command_ack)?;
        link.channel.accept(raw);
        (link.address, link.last_heard) = (peer, now);

        let Some(message) = message else {
            // This one rule delivers the first gamestate, the next level's, and another for one that was lost.
            let missed = link.gamestate_sequence.is_none_or(|sent| header.message_ack > sent);
            if !ids.contains(&header.server_id) && stage != Some(Stage::Active) && missed {
                self.grant_gamestate(id);
            }
            return Ok(None);
        };
        if is_current {
            link.time_bias = 0;
        }
        if !message.user_cmds.is_empty() {
            link.delta_source = message.wants_delta.then_some(header.message_ack);
            link.note_acknowledged(header.message_ack, now);
        }
        Ok(Some(message))
    }

    fn grant_gamestate(&mut self, id: ClientId) {
        let now = self.services.now();
        if self.link_mut(id).is_some_and(|link| link.address.is_local() || link.gamestates.take(GAMESTATES, now)) {
            self.send_gamestate(id);
        }
    }

    fn may_begin(&self, id: ClientId) -> bool {
        let is_trusted = |link: &Link| !self.level.paks.is_pure || link.is_proven_pure || link.address.is_local();
        self.client(id)
            .is_some_and(|client| client.stage == Stage::Primed && client.link.as_deref().is_some_and(is_trusted))
    }

    fn check_purity(&mut self, id: ClientId, command: &Args) {
        if !self.level.paks.is_pure || number::int(command.word(1)) < *self.level.ids.start() {
            return;
        }
        match purity::check_pledge(&self.level.paks.files, self.level.checksum_feed, command) {
            Ok(()) => self.link_mut(id).into_iter().for_each(|link| link.is_proven_pure = true),
            Err(cause) => self.drop_client(id, &text!("is not pure: ", cause)),
        }
    }

    /// Says whether the game gets a command, and if not tells the player why.
    fn heeds(&mut self, id: ClientId, command: &Args) -> bool {
        let (now, is_guarded) = (self.services.now(), self.services.cvar(self.settings.flood_protect).is_on());
        let Some(link) = self.link_mut(id) else { return false };
        if is_guarded && !link.address.is_local() && !link.game_commands.take(GAME_COMMANDS, now) {
            if !std::mem::replace(&mut link.is_flooding, true) {
                self.send_command(id, b"print \"Too many commands at once: some are ignored.\n\"");
            }
            return false;
        }
        link.is_flooding = false;
        let is_silenced = link.is_muted && SPEECH.iter().any(|name| command.is(name));
        if is_silenced {
            self.send_command(id, b"print \"You are muted.\n\"");
        }
        !is_silenced
    }

    fn replace_userinfo(&mut self, id: ClientId, text: &[u8]) {
        let Some(Client { userinfo, link: Some(link), .. }) = self.client_mut(id) else { return };
        let fitted = Fitted::userinfo(text, link.address);
        let loss = fitted.loss();
        (*userinfo, link.userinfo_is_news) = (fitted.info, true);
        self.grant_pace(id);
        if let Some(loss) = loss {
            self.send_command(id, &text!("print \"Your userinfo ", loss, ".\n\""));
            // Keys that a player chooses could use up the level's warnings.
            self.warn_once(format!("the userinfo of slot {id} is too long, and its longest keys are left out"));
        }
    }
}
