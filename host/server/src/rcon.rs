//! The remote console. The server checks the password; its owner runs the command.

use subtle::ConstantTimeEq;
use temblor_net::Address;
use temblor_protocol::connectionless;
use temblor_services::terminal::printable;
use temblor_text::command::Args;
use temblor_text::{BString, ByteSlice, text};

use crate::Server;
use crate::door::refusal;
use crate::limiter::Request;

/// Clients read an answer into a buffer of 1024 bytes.
const PIECE: usize = 1000;

/// A command that came with the right password.
pub struct RemoteCommand {
    /// Who is to be answered.
    pub peer: Address,
    /// What to run.
    pub line: BString,
}

/// Takes the same time wherever they differ. No password is no match.
pub(crate) fn is_password(given: &[u8], password: &[u8]) -> bool {
    !password.is_empty() && bool::from(given.ct_eq(password))
}

/// What follows the first word, which may be quoted.
fn after_word(line: &[u8]) -> &[u8] {
    let rest = match line.trim_ascii_start() {
        [b'"', inside @ ..] => inside.split_once_str("\"").map(|(_, rest)| rest),
        word => word.iter().position(u8::is_ascii_whitespace).map(|end| &word[end..]),
    };
    rest.unwrap_or_default().trim_ascii()
}

/// As much of a command as may be logged.
fn up_to_password(line: &[u8]) -> BString {
    const WORD: &str = "password";
    line.to_ascii_lowercase().find(WORD).map_or(line.into(), |start| text!(&line[..start + WORD.len()], " ..."))
}

impl Server {
    /// The next remote command, which is to be run at once and its output given to [`Server::answer_remote_command`].
    pub fn take_remote_command(&mut self) -> Option<RemoteCommand> {
        self.door.remote_commands.pop_front()
    }

    /// Sends a command's output. Even none is sent, so that the admin knows that it ran.
    pub fn answer_remote_command(&mut self, peer: Address, output: &[u8]) {
        let mut rest = output;
        loop {
            let whole_lines = rest.get(..PIECE).map(|piece| piece.rfind_byte(b'\n').map_or(PIECE, |end| end + 1));
            let piece;
            (piece, rest) = rest.split_at(whole_lines.unwrap_or(rest.len()));
            self.door.say(peer, text!("print\n", piece));
            if rest.is_empty() {
                return;
            }
        }
    }

    /// A host that has guessed too often is not heard at all, or silence would tell it which guess was right.
    pub(crate) fn take_rcon(&mut self, peer: Address, datagram: &[u8]) {
        let now = self.services.now();
        if !self.door.limiter.has_room(Request::WrongPassword, peer, now) {
            self.counters.limited += 1;
            return;
        }
        let Some(packet) = connectionless::parse(datagram) else { return };
        let password = BString::from(self.services.cvar(self.services.cvars.rcon_password).text());
        // The packet's own words have a dot for each `%` and each high byte.
        if is_password(Args::parse(packet.line).word(1), &password) {
            let line = BString::from(after_word(after_word(packet.line)));
            log::info!("Rcon from {peer}: {}", printable(&up_to_password(&line)));
            self.door.remote_commands.push_back(RemoteCommand { peer, line });
        } else if self.door.limiter.charge(Request::WrongPassword, peer, now) {
            log::warn!("{peer} gave a wrong rcon password");
            let reason = if password.is_empty() { "No rconpassword set on the server." } else { "Bad rconpassword." };
            self.door.say(peer, refusal(reason));
        }
    }
}
