//! Finding servers: the lists that the menus show, and the questions that fill them.

mod favorites;
mod queries;

use std::cmp::Ordering;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use temblor_abi::ServerList;
use temblor_abi::limits::MAX_STRING;
use temblor_net::{Address, DEFAULT_PORT, Datagram, LAN_GROUP, Lookup};
use temblor_protocol::connectionless::{self, Packet};
use temblor_protocol::{GAME_NAME, MASTER_PORT, masters};
use temblor_services::Services;
use temblor_text::{BString, Info, color, number, text};

pub(crate) use self::queries::{Pings, Statuses};

/// The most servers in each list.
const ROOM: [usize; 3] = [128, 4096, 128];
/// How many servers of a list are asked at once. More would slow each other's answers, and spoil the pings.
const IN_FLIGHT: usize = 32;
/// How many ports, from the usual one on, a server on the LAN may have.
const LAN_PORTS: u16 = 4;
const MASTER_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Browser {
    lists: [Vec<Entry>; 3],
    pub(crate) pings: Pings,
    pub(crate) statuses: Statuses,
    /// The names of masters that have yet to be found, each with the words of its request.
    seeking: Vec<(String, BString)>,
    /// Only these may send lists.
    masters: Vec<Address>,
    awaits_master_until: Duration,
    /// When the LAN was last asked.
    scanned: Option<Duration>,
    /// Echoed by answers, so that only those who were asked can give one.
    token: u32,
    outbox: Vec<Datagram>,
}

/// One server of a list.
#[derive(Default)]
pub(crate) struct Entry {
    /// As the player wrote it, or else its address.
    pub(crate) name: String,
    address: Option<Address>,
    info: Info,
    ping: Ping,
    pub(crate) is_hidden: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Ping {
    #[default]
    Unknown,
    Asked(Duration),
    Silent,
    Took(i32),
}

impl Entry {
    fn at(address: Address) -> Self {
        Self { name: address.to_string(), address: Some(address), ..Self::default() }
    }

    /// As the ABI has it: −1 until it is known, and 0 for a server that did not answer.
    pub(crate) fn ping(&self) -> i32 {
        match self.ping {
            Ping::Unknown | Ping::Asked(_) => -1,
            Ping::Silent => 0,
            Ping::Took(milliseconds) => milliseconds,
        }
    }

    pub(crate) fn describe(&self) -> BString {
        let family = self.address.and_then(Address::ip).map_or(0, |ip| if ip.is_ipv4() { 1 } else { 2 });
        text!("\\addr\\", self.name, "\\ping\\", self.ping(), "\\nettype\\", family, self.info.as_bstr())
    }

    /// By the ABI's keys: the name, the map, the players, the mode and the ping.
    pub(crate) fn compare(&self, other: &Self, key: i32) -> Ordering {
        let rank = |entry: &Self| {
            let (words, count) = (|key| color::strip(entry.info.get(key)), |key| number::int(entry.info.get(key)));
            match key {
                0 => (words("hostname").to_ascii_lowercase(), 0, 0),
                1 => (words("mapname").to_ascii_lowercase(), 0, 0),
                2 => (Vec::new(), count("clients"), count("sv_maxclients")),
                3 => (Vec::new(), count("gametype"), 0),
                _ => (Vec::new(), entry.ping(), 0),
            }
        };
        rank(self).cmp(&rank(other))
    }
}

fn place(list: ServerList) -> usize {
    match list {
        ServerList::Local => 0,
        ServerList::Mplayer | ServerList::Internet => 1,
        ServerList::Favorites => 2,
    }
}

impl Browser {
    pub(crate) fn new(services: &Services, token: u32) -> Self {
        let mut browser = Self { token, ..Self::default() };
        browser.load_favorites(services);
        browser
    }

    pub(crate) fn list(&mut self, list: ServerList) -> &mut Vec<Entry> {
        &mut self.lists[place(list)]
    }

    /// There is none while a master's answer is awaited.
    pub(crate) fn count(&self, list: ServerList, now: Duration) -> Option<usize> {
        (place(list) != 1 || now >= self.awaits_master_until).then(|| self.lists[place(list)].len())
    }

    pub(crate) fn forget_pings(&mut self, list: ServerList) {
        self.list(list).iter_mut().for_each(|entry| entry.ping = Ping::Unknown);
    }

    /// Asks this machine, and the LAN too unless `net_ip` keeps the game to the loopback.
    pub(crate) fn scan_lan(&mut self, services: &Services) {
        let own_ip = services.cvar(services.network.ip).text().to_string();
        let is_confined = own_ip == "localhost" || own_ip.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let hosts: [IpAddr; 3] = [Ipv4Addr::LOCALHOST.into(), Ipv4Addr::BROADCAST.into(), LAN_GROUP.into()];
        let own_port = u16::try_from(services.cvar(services.network.port).int()).ok();
        let usual = DEFAULT_PORT..DEFAULT_PORT + LAN_PORTS;
        for port in usual.clone().chain(own_port.filter(|port| *port != 0 && !usual.contains(port))) {
            // Twice, since a broadcast is easily lost.
            for &host in hosts[..if is_confined { 1 } else { 3 }].iter().flat_map(|host| [host; 2]) {
                self.ask_for_info(Address::Udp(SocketAddr::new(host, port)));
            }
        }
        (self.lists[0], self.scanned) = (Vec::new(), Some(services.now()));
    }

    /// `words` are the protocol's number, and any of `empty` and `full`.
    pub(crate) fn ask_masters(&mut self, names: Vec<String>, words: &[u8], now: Duration) {
        self.seeking = names.into_iter().map(|name| (name, words.into())).collect();
        (self.lists[1], self.masters, self.awaits_master_until) = (Vec::new(), Vec::new(), now + MASTER_PATIENCE);
    }

    /// Asks the next few servers of a list whose pings are not known, and says whether any are left.
    pub(crate) fn update_pings(&mut self, list: ServerList, services: &Services, patience: Duration) -> bool {
        let (now, mut entries) = (services.now(), std::mem::take(self.list(list)));
        let is_late = |entry: &&mut Entry| matches!(entry.ping, Ping::Asked(at) if now > at + patience);
        entries.iter_mut().filter(is_late).for_each(|entry| entry.ping = Ping::Silent);
        let room =
            IN_FLIGHT.saturating_sub(entries.iter().filter(|entry| matches!(entry.ping, Ping::Asked(_))).count());
        for entry in entries.iter_mut().filter(|entry| !entry.is_hidden && entry.ping == Ping::Unknown).take(room) {
            match entry
                .address
                .map_or_else(|| services.look_up(&entry.name, DEFAULT_PORT), |known| Lookup::Found(vec![known]))
            {
                Lookup::Pending => {}
                Lookup::Failed(_) => entry.ping = Ping::Silent,
                Lookup::Found(addresses) => {
                    self.ask_for_info(*entry.address.insert(addresses[0]));
                    entry.ping = Ping::Asked(now);
                }
            }
        }
        *self.list(list) = entries;
        self.list(list).iter().any(|entry| !entry.is_hidden && entry.ping() < 0)
    }

    /// Once a frame.
    pub(crate) fn send(&mut self, services: &Services, outbox: &mut Vec<Datagram>) {
        for (name, words) in std::mem::take(&mut self.seeking) {
            match services.look_up(&name, MASTER_PORT) {
                Lookup::Pending => self.seeking.push((name, words)),
                Lookup::Failed(message) => log::warn!("{message}"),
                Lookup::Found(addresses) => {
                    let is_v6 = addresses[0].ip().is_some_and(|ip| ip.is_ipv6());
                    let request = if is_v6 { text!("getserversExt ", GAME_NAME) } else { text!("getservers") };
                    self.say(addresses[0], text!(request, " ", words));
                    self.masters.push(addresses[0]);
                }
            }
        }
        self.pings.take_due(services).into_iter().for_each(|server| self.ask_for_info(server));
        for server in self.statuses.take_due(services) {
            self.say(server, text!("getstatus ", self.token.to_string()));
        }
        outbox.append(&mut self.outbox);
    }

    pub(crate) fn receive(&mut self, Datagram { peer, bytes }: &Datagram, packet: &Packet<'_>, services: &Services) {
        if let Some(listed) = masters::read_list(bytes).filter(|_| self.masters.contains(peer)) {
            return self.take_list(listed);
        }
        let info = Info::new(packet.body.split(|&byte| byte == b'\n' || byte == 0).next().unwrap_or_default());
        if info.get("challenge") != self.token.to_string() {
            return;
        } else if packet.command.is("statusResponse") {
            return self.statuses.receive(*peer, packet.body, services);
        }
        let is_this_game = ["", GAME_NAME].iter().any(|name| info.get("gamename") == name);
        if packet.command.is("infoResponse")
            && is_this_game
            && services.versions().speaks(number::int(info.get("protocol")))
        {
            self.take_info(*peer, info, services.now());
        }
    }

    fn take_list(&mut self, listed: Vec<SocketAddr>) {
        self.awaits_master_until = Duration::ZERO;
        for address in listed.into_iter().map(Address::Udp) {
            if self.lists[1].len() < ROOM[1] && self.lists[1].iter().all(|entry| entry.address != Some(address)) {
                self.lists[1].push(Entry::at(address));
            }
        }
    }

    fn take_info(&mut self, peer: Address, mut info: Info, now: Duration) {
        if info.as_bstr().len() >= MAX_STRING {
            return;
        }
        ["challenge", "addr", "ping", "nettype"].into_iter().for_each(|key| info.remove(key));
        self.pings.receive(peer, &info, now);
        // A server on this machine answers once over the loopback, and once for each family on the LAN.
        let port = |address: Option<Address>| if let Some(Address::Udp(socket)) = address { socket.port() } else { 0 };
        let is_listed = self.lists[0].iter().any(|entry| {
            entry.address == Some(peer)
                || port(entry.address) == port(Some(peer))
                    && entry.info == info
                    && peer.is_loopback() != entry.address.is_some_and(Address::is_loopback)
        });
        let scanned = self.scanned.filter(|&at| now < at + Duration::from_secs(2));
        if let Some(at) = scanned.filter(|_| peer.is_lan() && !is_listed && self.lists[0].len() < ROOM[0]) {
            self.lists[0].push(Entry { ping: Ping::Asked(at), ..Entry::at(peer) });
        }
        for entry in self.lists.iter_mut().flatten().filter(|entry| entry.address == Some(peer)) {
            if let Ping::Asked(at) = entry.ping {
                entry.ping = Ping::Took(round_trip(at, now));
            }
            entry.info = info.clone();
        }
    }

    fn ask_for_info(&mut self, server: Address) {
        self.say(server, format!("getinfo {}", self.token));
    }

    fn say(&mut self, peer: Address, text: impl AsRef<[u8]>) {
        self.outbox.push(Datagram { peer, bytes: connectionless::plain(text) });
    }
}

/// Never 0, which stands for no answer.
fn round_trip(asked: Duration, now: Duration) -> i32 {
    (now - asked).as_millis().clamp(1, 9999) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn server(port: u16) -> SocketAddr {
        (Ipv4Addr::LOCALHOST, port).into()
    }

    fn names(browser: &mut Browser, list: ServerList) -> Vec<String> {
        browser.list(list).iter().map(|entry| entry.name.clone()).collect()
    }

    #[test]
    fn masters_list_4096_servers_and_each_once() {
        let mut browser = Browser::default();
        browser.take_list((1..=100).map(server).collect());
        browser.take_list((1..=5000).map(server).collect());
        let first = Vec::from_iter((1..=4096).map(|port| server(port).to_string()));
        assert!(names(&mut browser, ServerList::Internet) == first);
    }

    #[test]
    fn the_lan_lists_128_servers_whose_info_fits() {
        let mut browser = Browser { scanned: Some(Duration::ZERO), ..Browser::default() };
        for port in 1..=200 {
            let info = format!("{:x<1$}", "\\hostname\\", if port == 1 { 1024 } else { 1023 });
            browser.take_info(Address::Udp(server(port)), Info::new(info.as_str()), Duration::ZERO);
        }
        let first = Vec::from_iter((2..=129).map(|port| server(port).to_string()));
        assert_eq!(names(&mut browser, ServerList::Local), first);
    }
}
