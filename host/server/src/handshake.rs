//! Joining: a challenge proves the address, and then the game decides.

use std::time::Duration;

use sha2::{Digest, Sha256};
use temblor_abi::{ClientId, STAND_IN};
use temblor_net::Address;
use temblor_protocol::connectionless::Packet;
use temblor_protocol::{Channel, GAME_NAME, Role, is_sendable};
use temblor_services::terminal::printable;
use temblor_text::{BString, Info, number, text};
use temblor_vm::VmError;

use crate::Server;
use crate::client::{Client, Link};
use crate::door::refusal;
use crate::info::Fitted;
use crate::rcon::is_password;
use crate::session::Session;

/// A challenge is good for at least this long, and at most for twice as long.
const CHALLENGE_LIFE: Duration = Duration::from_secs(20);
/// A `connect` that comes sooner than this after the last is a copy that the network made.
const RECONNECT_AFTER: Duration = Duration::from_secs(3);

/// A challenge is a keyed hash of the address and the time, so nothing is stored that a flood could push out.
pub(crate) struct Challenges(u128);

impl Challenges {
    pub(crate) fn new(secret: u128) -> Self {
        Self(secret)
    }

    fn issue(&self, peer: Address, now: Duration) -> i32 {
        let period = now.as_secs() / CHALLENGE_LIFE.as_secs();
        let hash = Sha256::digest(format!("{} {period} {peer:?}", self.0));
        // With 0 every check word would be 0.
        i32::from_le_bytes([hash[0] | 1, hash[1], hash[2], hash[3]])
    }

    fn verify(&self, peer: Address, challenge: i32, now: Duration) -> bool {
        [now, now.saturating_sub(CHALLENGE_LIFE)].into_iter().any(|then| self.issue(peer, then) == challenge)
    }
}

/// What becomes of a text in a userinfo.
fn as_sent(text: &[u8]) -> BString {
    text.iter().map(|&byte| if is_sendable(&[byte]) { byte } else { b'.' }).collect()
}

impl Server {
    pub(crate) fn answer_challenge(&mut self, peer: Address, request: &Packet<'_>) -> Result<Option<BString>, VmError> {
        if request.command.get(2).is_some_and(|game| game != GAME_NAME) {
            return Ok(Some(refusal(format!("Game mismatch: This is a {GAME_NAME} server"))));
        }
        let (challenge, echo) = (self.door.challenges.issue(peer, self.services.now()), request.command.word(1));
        let protocol = self.services.versions().checksummed;
        Ok(Some(text!("challengeResponse ", challenge, " ", number::int(echo), " ", protocol)))
    }

    pub(crate) fn answer_connect(&mut self, peer: Address, request: &Packet<'_>) -> Result<Option<BString>, VmError> {
        let (userinfo, link) = match self.vet(peer, request) {
            Ok(applicant) => applicant,
            Err(reason) => return Ok(Some(refusal(reason))),
        };
        let private = as_sent(self.services.cvar(self.settings.private_password).text());
        let is_invited = peer.is_local() || is_password(userinfo.info.get("password"), &private);
        let first_slot = if is_invited { 0 } else { self.private_slots() };
        self.session.as_mut().map_or(Ok(None), |session| session.admit(userinfo, link, first_slot))
    }

    fn vet(&self, peer: Address, request: &Packet<'_>) -> Result<(Fitted, Link), String> {
        let sent = Info::new(request.command.get(1).ok_or("Userinfo is too long, or damaged.")?);
        let [protocol, challenge, qport] = ["protocol", "challenge", "qport"].map(|key| number::int(sent.get(key)));
        let (versions, now, (date, _)) = (self.services.versions(), self.services.now(), self.services.real_time());
        if !versions.speaks(protocol) {
            return Err(format!("Server uses protocol version {} (yours is {protocol}).", versions.checksummed));
        } else if !self.door.challenges.verify(peer, challenge, now) {
            return Err("No or bad challenge for your address.".into());
        } else if let Some(ban) = peer.ip().and_then(|ip| self.door.bans.against(ip, date)) {
            let left = ban.until.map(|until| format!(" for {} more minutes", (until - date - 1) / 60 + 1));
            return Err(format!("You are banned from this server{}. {}", left.unwrap_or_default(), ban.reason));
        }
        let channel = Channel::new(Role::Server, challenge, versions.framing(protocol));
        Ok((Fitted::userinfo(sent.as_bstr(), peer), Link::new(peer, qport as u16, channel, now)))
    }
}

impl Session {
    fn admit(&mut self, userinfo: Fitted, link: Link, first_slot: usize) -> Result<Option<BString>, VmError> {
        let (peer, welcome) = (link.address, text!("connectResponse ", link.channel.challenge()));
        let mut state = self.state.borrow_mut();
        let former = state.links().find(|(_, old)| link.replaces(old));
        match former.map(|(_, old)| old).filter(|old| old.qport == link.qport) {
            // The answer was lost.
            Some(old) if !old.has_spoken() && old.channel.challenge() == link.channel.challenge() => {
                return Ok(Some(welcome));
            }
            Some(old) if link.joined < old.joined + RECONNECT_AFTER => return Ok(None),
            _ => {}
        }
        // Its farewells would now reach the new connection.
        let former = former.map(|(id, _)| id);
        for slot in &mut state.slots {
            slot.take_if(|old| old.is_dropped() && old.link.as_ref().is_some_and(|old| old.address == peer));
        }
        let yields = |bot: &Client| peer.is_local() || !bot.userinfo.get(STAND_IN).is_empty();
        let bots = state.present().filter(|(id, client)| id.index() >= first_slot && client.link.is_none());
        let bot = bots.filter(|(_, bot)| yields(bot)).last().map(|(id, _)| id);
        let Some(id) = former.or(state.free_slot(first_slot)).or(bot).or(state.resting_slot(first_slot)) else {
            return Ok(Some(refusal("Server is full.")));
        };
        state.drop_client(id, if former.is_some() { b"reconnected" } else { b"made room" });
        drop(state);
        self.settle()?;
        if let Some(loss) = userinfo.loss() {
            self.state.borrow().services.print_line(format!("^3warning: the userinfo from {peer} {loss}"));
        }
        self.seat(id, Client::human(userinfo.info, link)).map(|refused| Some(refused.map_or(welcome, refusal)))
    }

    /// Gives the game's refusal if it will not have the client.
    fn seat(&mut self, id: ClientId, client: Client) -> Result<Option<BString>, VmError> {
        let (name, address) = (printable(client.name()), client.link.as_ref().map(|link| link.address));
        let mut state = self.state.borrow_mut();
        let is_muted = address.and_then(Address::ip).is_some_and(|ip| state.muted_hosts.contains(ip));
        state.slots[id.index()].insert(client).link.iter_mut().for_each(|link| link.is_muted = is_muted);
        state.grant_pace(id);
        drop(state);
        let refused = self.connect(id, true)?;
        if refused.is_some() {
            self.state.borrow_mut().slots[id.index()] = None;
        } else if let Some(address) = address.filter(|address| !address.is_local()) {
            log::info!("{name} connects from {address} into slot {id}");
        }
        Ok(refused)
    }
}
