//! What clients send: acknowledgements, reliable commands and user commands.

use temblor_abi::entry::Game;
use temblor_abi::{ClientId, UserCmd};
use temblor_net::Datagram;
use temblor_protocol::{Channel, ClientHeader, ClientMessage, ProtocolError, scramble_for_server};
use temblor_text::command::Args;
use temblor_text::{BString, ByteSlice};
use temblor_vm::VmError;

use crate::client::Stage;
use crate::handshake::stamp_userinfo;
use crate::session::Session;
use crate::state::State;

const MAX_ARGUMENT: usize = 255;

impl Session {
    pub(crate) fn receive(&mut self, datagram: &Datagram) -> Result<(), VmError> {
        let Some((id, message)) = self.state.borrow_mut().open(datagram) else { return Ok(()) };
        for (number, text) in message.commands {
            let mut state = self.state.borrow_mut();
            let Some(link) =
                state.client_mut(id).filter(|client| !client.is_dropped()).and_then(|client| client.link.as_mut())
            else {
                break;
            };
            match link.from_client.receive(number, text.clone()) {
                Ok(false) => {}
                Ok(true) => {
                    drop(state);
                    self.client_command(id, Args::parse(text))?;
                }
                Err(error) => state.drop_client(id, error.to_string().as_bytes()),
            }
        }
        self.user_cmds(id, &message.user_cmds)?;
        self.settle()
    }

    fn client_command(&mut self, id: ClientId, command: Args) -> Result<(), VmError> {
        let mut state = self.state.borrow_mut();
        let entry = match command.name().as_bytes() {
            b"userinfo" => state.replace_userinfo(id, command.word(1)).then_some(Game::ClientUserinfoChanged),
            b"disconnect" => {
                state.drop_client(id, b"disconnected");
                None
            }
            // Pure checks, downloads and voice, which a server that offers none of them owes no answer to.
            b"cp" | b"vdr" | b"download" | b"nextdl" | b"stopdl" | b"donedl" | b"voip" => None,
            _ if state.stage(id) == Some(Stage::Active) => {
                state.services.set_current_command(command.words().iter().map(harmless).collect());
                Some(Game::ClientCommand)
            }
            _ => None,
        };
        drop(state);
        entry.map_or(Ok(()), |entry| self.call(entry, &[id.number()]).map(drop))
    }

    /// Runs those that are new, at once. Messages repeat earlier ones against loss.
    fn user_cmds(&mut self, id: ClientId, cmds: &[UserCmd]) -> Result<(), VmError> {
        let (Some(first), Some(last)) = (cmds.first(), cmds.last()) else { return Ok(()) };
        if self.state.borrow().stage(id) == Some(Stage::Primed) {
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
    /// The message that a datagram completes, if it is for this level.
    fn open(&mut self, datagram: &Datagram) -> Option<(ClientId, ClientMessage)> {
        let qport = Channel::qport(&datagram.bytes)?;
        let (id, _) = self.present().find(|(_, client)| {
            client.link.as_ref().is_some_and(|link| (link.address, link.qport) == (datagram.peer, qport))
        })?;
        let message = self.link_mut(id)?.channel.receive(&datagram.bytes)?;
        // Nothing proves that the client sent it, so a bad message costs only itself.
        let message = self.read_message(id, message).inspect_err(|error| log::debug!("client {id}: {error}"));
        Some((id, message.ok()??))
    }

    fn read_message(&mut self, id: ClientId, mut bytes: Vec<u8>) -> Result<Option<ClientMessage>, ProtocolError> {
        let (now, stage, ids, feed) =
            (self.services.now(), self.stage(id), self.level.ids.clone(), self.level.checksum_feed);
        let Some(link) = self.link_mut(id) else { return Ok(None) };
        let header = ClientHeader::read(&bytes)?;
        if !(0..link.channel.next_sequence()).contains(&header.message_ack) {
            return Err(ProtocolError::OutOfRange { what: "message number", value: header.message_ack.into() });
        }
        link.to_client.acknowledge(header.command_ack)?;
        link.last_heard = now;

        if header.server_id != *ids.end() {
            // This one rule delivers the first gamestate, the next level's, and another for one that was lost.
            let missed = link.gamestate_sequence.is_none_or(|sent| header.message_ack > sent);
            if !ids.contains(&header.server_id) && stage != Some(Stage::Active) && missed {
                self.send_gamestate(id);
            }
            return Ok(None);
        }
        scramble_for_server(&mut bytes, link.challenge, &link.to_client)?;
        let message = ClientMessage::read(&bytes, feed, &link.to_client)?;
        link.time_bias = 0;
        if !message.user_cmds.is_empty() {
            link.delta_source = message.wants_delta.then_some(header.message_ack);
            link.note_acknowledged(header.message_ack, now);
        }
        Ok(Some(message))
    }

    /// Says whether it was taken. One that has no room for `ip` drops the client.
    fn replace_userinfo(&mut self, id: ClientId, text: &[u8]) -> bool {
        let userinfo = self.link_mut(id).and_then(|link| stamp_userinfo(text, link.address));
        let taken = self.client_mut(id).zip(userinfo).map(|(client, userinfo)| client.userinfo = userinfo).is_some();
        if !taken {
            self.drop_client(id, b"sent too long a userinfo");
        }
        taken
    }
}
