//! Datagrams that belong to no channel: the handshake and queries.

use temblor_abi::limits::MAX_STRING;
use temblor_text::command::Args;
use temblor_text::{BStr, ByteSlice, Info, text, until_nul};

use crate::adaptive;
use crate::bits::clean;

const MARK: &[u8] = &[0xff; 4];
const CONNECT: &[u8] = b"connect ";

/// A received one.
#[derive(Debug, PartialEq, Eq)]
pub struct Packet<'a> {
    /// Its first line. A `connect` that does not decode has no words.
    pub command: Args,
    /// That line as it came.
    pub line: &'a [u8],
    /// What follows it.
    pub body: &'a BStr,
}

/// Whether a datagram is connectionless.
pub fn is_marked(datagram: &[u8]) -> bool {
    datagram.starts_with(MARK)
}

/// Whether it is, and its first word is `name`. This decodes nothing.
pub fn asks_for(datagram: &[u8], name: &str) -> bool {
    let split = datagram.strip_prefix(MARK).and_then(|content| content.split_at_checked(name.len()));
    split.is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(name.as_bytes()) && rest.first().is_none_or(|&next| next <= b' ')
    })
}

/// Reads a datagram, unless it belongs to a channel.
pub fn parse(datagram: &[u8]) -> Option<Packet<'_>> {
    let command = |line: &[u8]| Args::parse(line.iter().copied().map(clean).collect::<Vec<u8>>());
    let content = datagram.strip_prefix(MARK)?;
    if let Some(coded) = content.strip_prefix(CONNECT) {
        let line = adaptive::decode(coded, MAX_STRING + 2).map(|userinfo| text!(CONNECT, userinfo));
        return Some(Packet { command: command(&line.unwrap_or_default()), line: &[], body: <_>::default() });
    }
    let (line, body) = content.split_once_str("\n").unwrap_or((content, b""));
    let line = until_nul(&line[..line.len().min(MAX_STRING - 1)]);
    Some(Packet { command: command(line), line, body: body.as_bstr() })
}

/// The datagram that carries `text`.
pub fn plain(text: impl AsRef<[u8]>) -> Vec<u8> {
    [MARK, text.as_ref()].concat()
}

/// The datagram that asks to join.
pub fn connect(userinfo: &Info) -> Vec<u8> {
    [MARK, CONNECT, &adaptive::encode(&text!("\"", userinfo.as_bstr(), "\""))].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connect_is_the_references_byte_for_byte() {
        let userinfo = Info::new(r"\challenge\1234\qport\5\protocol\71\name\a");
        let datagram = connect(&userinfo);
        let expected = "ffffffff636f6e6e65637420002c4474308e050cc726c314ec8ef967301a\
                        26c14c58021c1787c3be711a5c9ab076e719b5b11fb097c704d8eaee0d";
        assert_eq!(datagram.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), expected);
        assert_eq!(parse(&datagram).unwrap().command.word(1), userinfo.as_bstr());
    }

    #[test]
    fn the_first_line_is_the_command() {
        let datagram = plain("print 100%\nServer is full.\n");
        let packet = parse(&datagram).unwrap();
        assert_eq!((packet.command.word(1), packet.body), ("100.".into(), "Server is full.\n".into()));
        assert_eq!(parse(&[1, 0, 0, 0, 9]), None);
    }
}
