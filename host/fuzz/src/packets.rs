//! Datagrams, as a client and a server take them. In an input each follows its sender and its length.

use temblor_net::Side;
use temblor_protocol::{
    Assembler, Channel, ClientMessage, Commands, Inbox, MAX_USER_CMDS, Piece, Progress, Uplink, connectionless, masters,
};
use temblor_text::Info;
use temblor_text::command::Args;

use crate::session;

/// They are accepted if both a snapshot and a move get through.
pub fn read(mut input: &[u8]) -> bool {
    let (mut handshake, mut uplink, mut channel) = (session::handshake(), None, session::servers_channel());
    let (mut inbox, mut assembler, mut executed, mut moves) =
        (Inbox::default(), Assembler::default(), Commands::default(), 0);
    while let Some((&[sender, low, high], rest)) = input.split_first_chunk() {
        let datagram;
        (datagram, input) = rest.split_at(rest.len().min(u16::from_le_bytes([low, high]).into()));
        if let Some(packet) = connectionless::parse(datagram) {
            masters::read_list(datagram);
            Info::new(packet.command.word(1)).remove("ip");
            if let Progress::Accepted(new) = handshake.receive(&packet) {
                uplink = Some(new);
            }
        } else if sender == Side::Client as u8 {
            moves += take_from_client(datagram, &mut channel, &mut executed, &inbox).unwrap_or(0);
        } else if let Some(uplink) = &mut uplink {
            take_from_server(datagram, uplink, &mut inbox, &mut assembler);
        }
    }
    inbox.latest().is_some() && moves > 0
}

/// How many user commands came. `inbox` stands in for the server's memory of what it has sent.
fn take_from_client(datagram: &[u8], channel: &mut Channel, executed: &mut Commands, inbox: &Inbox) -> Option<usize> {
    let message = channel.receive(datagram, &inbox.commands)?;
    let read = ClientMessage::read(&message.bytes, inbox.gamestate.as_ref()?.checksum_feed, &inbox.commands).ok()?;
    channel.accept(&message);
    assert!(read.user_cmds.len() <= MAX_USER_CMDS);
    for (number, text) in read.commands {
        executed.receive(number, text).ok()?;
    }
    Some(read.user_cmds.len())
}

fn take_from_server(datagram: &[u8], uplink: &mut Uplink, inbox: &mut Inbox, assembler: &mut Assembler) -> Option<()> {
    let message = uplink.receive(datagram)?;
    let received = inbox.read(message.sequence, &message.bytes).ok()?;
    uplink.send(inbox, Vec::new(), drop).expect("an answer");
    let strings = &mut inbox.gamestate.as_mut()?.configstrings;
    for command in received.commands {
        if let Piece::Whole(index, text) = assembler.take(&Args::parse(command)).ok()? {
            strings.set(index, &text).ok()?;
            assert_eq!(strings.packed().get(index), text);
        }
    }
    Some(())
}

/// A visit, and a master's list.
pub fn seeds() -> Vec<Vec<u8>> {
    let list = connectionless::plain(b"getserversResponse\\\x7f\0\0\x01\x6d\x38\\EOT");
    let framed = |(sender, datagram): (Side, Vec<u8>)| {
        [sender as u8].into_iter().chain((datagram.len() as u16).to_le_bytes()).chain(datagram)
    };
    vec![session::datagrams().into_iter().chain([(Side::Server, list)]).flat_map(framed).collect()]
}
