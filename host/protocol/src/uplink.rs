//! A client's end of a connection.

use temblor_abi::UserCmd;

use crate::bits::BitReader;
use crate::{Channel, ClientHeader, ClientMessage, Commands, Framing, Inbox, Message, ProtocolError};

/// The channel to a server, and the reliable commands for it. What comes down it is for an [`Inbox`] to read.
#[derive(Debug)]
pub struct Uplink {
    /// Reliable commands for the server.
    pub commands: Commands,
    /// The latest `sv_serverid` of the system info, which the server wants echoed; 0 before any gamestate.
    pub server_id: i32,
    /// Whether to ask for snapshots that are coded against earlier ones.
    pub wants_delta: bool,
    channel: Channel,
}

impl Uplink {
    pub(crate) fn new(channel: Channel) -> Self {
        Self { commands: Commands::default(), server_id: 0, wants_delta: true, channel }
    }

    /// The framing, as far as it is known.
    pub fn framing(&self) -> Framing {
        self.channel.framing()
    }

    /// The message that a datagram completes. One that acknowledges what was never sent is ignored.
    pub fn receive(&mut self, datagram: &[u8]) -> Option<Message> {
        let message = self.channel.receive(datagram, &self.commands)?;
        self.commands.acknowledge(BitReader::new(&message.bytes).int().ok()?).ok()?;
        self.channel.accept(&message);
        Some(message)
    }

    /// Hands `send` the datagrams of one message: what `inbox` acknowledges, the reliable commands and `user_cmds`.
    pub fn send(
        &mut self,
        inbox: &Inbox,
        user_cmds: Vec<UserCmd>,
        send: impl FnMut(Vec<u8>),
    ) -> Result<(), ProtocolError> {
        let (message_ack, command_ack) = (self.channel.last_received(), inbox.commands.latest());
        let header = ClientHeader { server_id: self.server_id, message_ack, command_ack };
        let wants_delta = self.wants_delta && inbox.snapshot(message_ack).is_some();
        let message = ClientMessage { user_cmds, wants_delta, ..ClientMessage::new(header, &self.commands) };
        let feed = inbox.gamestate.as_ref().map_or(0, |gamestate| gamestate.checksum_feed);
        self.channel.send(message.write(feed, &inbox.commands), &inbox.commands, send)
    }
}
