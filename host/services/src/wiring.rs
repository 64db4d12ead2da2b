//! The network, set up as the cvars ask.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use temblor_console::{CvarId, cvar_table};
use temblor_files::GamePath;
use temblor_net::{BindError, Capture, Datagram, Impairment, Interfaces, Network, Side};
use temblor_text::{BString, ByteSlice};

use crate::Services;

cvar_table! {
    /// The cvars of the sockets and of the link.
    pub struct NetworkCvars {
        /// Which sockets may be opened: 1 for IPv4, 2 for IPv6, 3 for both.
        enabled: "net_enabled" = "3", PROTECTED;
        /// The IPv4 address to listen on; 0.0.0.0 is every one.
        ip: "net_ip" = "0.0.0.0", PROTECTED;
        /// The IPv6 address to listen on. If empty it follows net_ip: every one, the loopback's, or none.
        ip6: "net_ip6" = "", PROTECTED;
        /// The server's UDP port; 0 is any.
        port: "net_port" = "27960", GUARDED;
        /// Its port for IPv6, if that is another.
        port6: "net_port6" = "", GUARDED;
        /// The dedicated server's TCP port for health, metrics and paks over HTTP; 0 opens none.
        http_port: "net_httpPort" = "0", SERVER_INFO | GUARDED;
        /// The address for that port. If empty it is where the game listens.
        http_ip: "net_httpIp" = "", PROTECTED;
        /// The number of the scrambled protocol: 71 for OpenArena, 68 for Quake III, 0 for none.
        legacy_protocol: "com_legacyprotocol" = "71", INIT;
        /// The number of ioquake3's checksummed protocol.
        protocol: "com_protocol" = "71", SERVER_INFO | INIT;
        /// Milliseconds by which each packet is delayed, in each direction.
        delay: "net_delay" = "0", PROTECTED;
        /// Up to this many more, at random.
        jitter: "net_jitter" = "0", PROTECTED;
        /// The percentage of packets that is lost, in each direction.
        loss: "net_loss" = "0", PROTECTED;
        /// The percentage that arrives twice.
        duplicate: "net_duplicate" = "0", PROTECTED;
        /// The percentage that is held for 60 ms more, so that later ones overtake it.
        reorder: "net_reorder" = "0", PROTECTED;
        /// Seeds those impairments.
        seed: "net_seed" = "0", PROTECTED;
        /// While it is set, packets are written to this pcap file: a path, or a name in the captures folder.
        capture: "net_capture" = "", PROTECTED;
        /// 1 prints a line for each packet.
        show_packets: "showpackets" = "0";
    }
}

/// Why the server's port could not be opened.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum ListenError {
    #[error("{cvar} is {value:?}, which is not {wanted}")]
    Setting { cvar: BString, value: BString, wanted: &'static str },
    #[error("{0}; net_port and net_ip choose another")]
    Bind(#[from] BindError),
}

/// A program's [`Network`].
pub struct Wiring {
    /// The network itself.
    pub network: Network,
    services: Rc<Services>,
    /// The side that the program is for, whose link is the one that is impaired.
    side: Side,
    capturing: BString,
}

impl Wiring {
    /// With no socket open.
    pub fn new(services: Rc<Services>, side: Side) -> Self {
        Self { network: Network::new(services.journal.clone()), services, side, capturing: BString::default() }
    }

    /// Takes up the services' time, and any change of the cvars.
    pub fn advance(&mut self) {
        let (services, ids) = (self.services.clone(), self.services.network);
        let amount =
            |id, most: f32| Some(services.cvar(id).float()).filter(|set| *set > 0.0).map_or(0.0, |set| set.min(most));
        let [delay, jitter] = [ids.delay, ids.jitter].map(|id| Duration::from_millis(amount(id, 60e3) as u64));
        let [loss, duplication, reordering] =
            [ids.loss, ids.duplicate, ids.reorder].map(|id| amount(id, 100.0) / 100.0);
        let seed = services.cvar(ids.seed).int().cast_unsigned().into();
        self.network.impair(self.side, Impairment { delay, jitter, loss, duplication, reordering, seed });
        if self.side == Side::Client {
            self.network.call_from(self.interfaces().unwrap_or(Interfaces::ALL));
        }
        if services.cvar(ids.capture).text() != self.capturing {
            self.capturing = services.cvar(ids.capture).text().into();
            let opened = self.open_capture();
            let failed = |error| services.console().fail(format!("net_capture {}: {error}", self.capturing));
            self.network.capture(opened.map_err(failed).ok().flatten());
        }
        self.network.advance(services.now());
    }

    /// Opens the server's port, or if that is taken one of the `spare` ones after it.
    pub fn listen(&mut self, spare: u16) -> Result<(), ListenError> {
        let addresses = self.network.listen(self.interfaces()?, spare)?;
        addresses.iter().for_each(|address| self.services.print_line(format!("Listening on UDP {address}")));
        if let Some(port) = self.services.journal.ask(|| addresses.first().map(SocketAddr::port)) {
            self.services.set_cvar(self.services.network.port, port.to_string());
        }
        Ok(())
    }

    /// Sends one side's datagrams.
    pub fn send(&mut self, side: Side, datagrams: Vec<Datagram>) {
        self.show(side, "sends", "to", &datagrams);
        self.network.send(side, datagrams);
    }

    /// Some or all of what has arrived for one side.
    pub fn receive(&mut self, side: Side) -> Vec<Datagram> {
        let datagrams = self.network.receive(side);
        self.show(side, "receives", "from", &datagrams);
        datagrams
    }

    /// Where the HTTP endpoint is to listen, if anywhere.
    pub fn http_addresses(&self) -> Result<Vec<SocketAddr>, ListenError> {
        let ids = self.services.network;
        let Some(port @ 1..) = self.setting(ids.http_port, "a port")? else { return Ok(Vec::new()) };
        let of_game = self.interfaces()?.0.into_iter().flatten().map(|own| own.ip()).collect();
        let ips = self.setting(ids.http_ip, "an address")?.map_or(of_game, |ip: IpAddr| vec![ip]);
        Ok(ips.into_iter().map(|ip| SocketAddr::new(ip, port)).collect())
    }

    fn show(&self, side: Side, verb: &str, preposition: &str, datagrams: &[Datagram]) {
        if side != self.side || !self.services.cvar(self.services.network.show_packets).is_on() {
            return;
        }
        for Datagram { peer, bytes } in datagrams {
            let kind = match bytes.first_chunk().copied().map(i32::from_le_bytes) {
                None | Some(-1) => "connectionless".to_owned(),
                Some(sequence @ 0..) => format!("message {sequence}"),
                Some(marked) => format!("a fragment of message {}", marked & i32::MAX),
            };
            self.services.print_line(format!("{side:?} {verb} {:4} bytes {preposition} {peer}: {kind}", bytes.len()));
        }
    }

    fn interfaces(&self) -> Result<Interfaces, ListenError> {
        let ids = self.services.network;
        let is_named = self.services.cvar(ids.ip).text().eq_ignore_ascii_case(b"localhost");
        let ip = if is_named { Some(Ipv4Addr::LOCALHOST) } else { self.setting(ids.ip, "an IPv4 address")? };
        let ip = ip.unwrap_or(Ipv4Addr::UNSPECIFIED);
        let alike = [(ip.is_unspecified(), Ipv6Addr::UNSPECIFIED), (ip.is_loopback(), Ipv6Addr::LOCALHOST)];
        let ip6 = self.setting(ids.ip6, "an IPv6 address")?;
        let ip6 = ip6.or(alike.into_iter().find_map(|(is_so, ip6)| is_so.then_some(ip6)));
        let port = self.setting(ids.port, "a port")?.unwrap_or(temblor_net::DEFAULT_PORT);
        let port6 = self.setting(ids.port6, "a port")?.unwrap_or(port);
        let enabled = self.services.cvar(ids.enabled).int();
        let both = [(1, Some(IpAddr::V4(ip)), port), (2, ip6.map(IpAddr::V6), port6)];
        Ok(Interfaces(both.map(|(bit, ip, port)| Some(SocketAddr::new(ip.filter(|_| enabled & bit != 0)?, port)))))
    }

    /// Nothing, if the cvar is empty.
    fn setting<T: std::str::FromStr>(&self, id: CvarId, wanted: &'static str) -> Result<Option<T>, ListenError> {
        let cvar = self.services.cvar(id);
        let bad = |_| ListenError::Setting { cvar: cvar.name().into(), value: cvar.text().into(), wanted };
        (!cvar.text().is_empty()).then(|| cvar.text().to_str_lossy().trim().parse().map_err(bad)).transpose()
    }

    fn open_capture(&self) -> Result<Option<Capture>, Box<dyn std::error::Error>> {
        let name = self.capturing.to_str_lossy();
        if matches!(&*name, "" | "0") || self.services.journal.is_replaying() {
            return Ok(None);
        }
        let (file, place) = if name.contains(['/', '\\']) {
            temblor_files::set_aside(Path::new(&*name))?;
            (std::fs::File::create(&*name)?, Path::new(&*name).to_owned())
        } else {
            let path = GamePath::parse(format!("captures/{}.pcap", name.trim_end_matches(".pcap")))?;
            self.services.files().create_keeping_old(&path)?
        };
        self.services.print_line(format!("Capturing to {}", place.display()));
        Ok(Some(Capture::new(file, self.services.clock.calendar.epoch())?))
    }
}
