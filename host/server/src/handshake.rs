//! Joining: a challenge proves the address, and then the game decides.

use std::collections::VecDeque;

use temblor_abi::ClientId;
use temblor_abi::limits::MAX_STRING;
use temblor_net::{Address, Datagram};
use temblor_protocol::{GAME_NAME, PROTOCOL, connectionless};
use temblor_text::command::Args;
use temblor_text::{BString, Info, number, text};
use temblor_vm::VmError;

use crate::client::{Client, Link};
use crate::session::Session;

const REMEMBERED: usize = 2048;

/// The challenges that have been issued, oldest first.
#[derive(Default)]
pub(crate) struct Challenges(VecDeque<(Address, i32)>);

/// A client's userinfo with the host's own `ip` in it, unless that makes it too long.
pub(crate) fn stamp_userinfo(text: &[u8], address: Address) -> Option<Info> {
    let mut userinfo = Info::new(text);
    userinfo.set("ip", address.to_string()).ok()?;
    (userinfo.as_bstr().len() < MAX_STRING).then_some(userinfo)
}

fn refusal(reason: impl AsRef<[u8]>) -> BString {
    text!("print\n", reason.as_ref(), "\n")
}

impl Session {
    /// Answers a connectionless request. One that is unknown gets no answer.
    pub(crate) fn answer(
        &mut self,
        peer: Address,
        request: &Args,
        challenges: &mut Challenges,
        random: &mut fastrand::Rng,
    ) -> Result<(), VmError> {
        let answer = if request.is("connect") {
            self.admit(peer, request, challenges)?
        } else if !request.is("getchallenge") {
            return Ok(());
        } else if request.get(2).is_some_and(|game| game != GAME_NAME) {
            refusal(format!("Game mismatch: This is a {GAME_NAME} server"))
        } else {
            let challenge = random.i32(..);
            challenges.0.push_back((peer, challenge));
            challenges.0.drain(..challenges.0.len().saturating_sub(REMEMBERED));
            text!("challengeResponse ", challenge, " ", number::int(request.word(1)), " ", PROTOCOL)
        };
        self.state.borrow_mut().outbox.push(Datagram { peer, bytes: connectionless::plain(answer) });
        Ok(())
    }

    fn admit(&mut self, peer: Address, request: &Args, challenges: &Challenges) -> Result<BString, VmError> {
        let Some(userinfo) = stamp_userinfo(request.word(1), peer) else { return Ok(refusal("Userinfo is too long.")) };
        let [protocol, challenge, qport] = ["protocol", "challenge", "qport"].map(|key| number::int(userinfo.get(key)));
        if protocol != PROTOCOL {
            return Ok(refusal(format!("Server uses protocol version {PROTOCOL} (yours is {protocol}).")));
        } else if !challenges.0.contains(&(peer, challenge)) {
            return Ok(refusal("No or bad challenge for your address."));
        }
        let Some(id) = self.slot_for(peer)? else { return Ok(refusal("Server is full.")) };
        let link = Link::new(peer, qport as u16, challenge, self.state.borrow().services.now());
        self.state.borrow_mut().slots[id.index()] = Some(Client::human(userinfo, link));
        let Some(reason) = self.connect(id, true)? else { return Ok(text!("connectResponse ", challenge)) };
        self.state.borrow_mut().slots[id.index()] = None;
        Ok(refusal(reason))
    }

    /// The slot that this address had before, emptied, or else a free one. Failing that, the local player takes a bot's.
    fn slot_for(&mut self, peer: Address) -> Result<Option<ClientId>, VmError> {
        let mut state = self.state.borrow_mut();
        let former = ClientId::all().find(|&id| state.link_mut(id).is_some_and(|link| link.address == peer));
        let bot =
            state.present().filter(|(_, client)| client.link.is_none() && peer.is_local()).last().map(|(id, _)| id);
        let slot = former.or(state.free_slot()).or(bot);
        if let Some(id) = slot {
            state.drop_client(id, if former.is_some() { b"reconnected" } else { b"made room" });
        }
        drop(state);
        self.settle().map(|()| slot)
    }
}
