//! The game's datagrams in a pcap or pcapng file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use etherparse::{NetSlice, SlicedPacket, TransportSlice};
use pcap_file::DataLink;
use pcap_file::pcap::PcapReader;
use pcap_file::pcapng::{Block, PcapNgReader};
use temblor_net::{Address, DEFAULT_PORT};
use temblor_protocol::connectionless::asks_for;

use super::{Direction, Listener};

const PCAPNG: [u8; 4] = [0x0a, 0x0d, 0x0d, 0x0a];
/// For times in microseconds and in nanoseconds, in either order of bytes.
const PCAP: [u32; 2] = [0xa1b2_c3d4, 0xa1b2_3c4d];
const REQUESTS: [&str; 5] = ["getchallenge", "connect", "getinfo", "getstatus", "rcon"];

pub(super) fn is_capture(start: &[u8]) -> bool {
    start.starts_with(&PCAPNG)
        || PCAP
            .iter()
            .any(|magic| [magic.to_le_bytes(), magic.to_be_bytes()].iter().any(|magic| start.starts_with(magic)))
}

pub(super) fn read(file: &Path, server_port: Option<u16>, listener: &mut Listener) -> Result<()> {
    let (mut file, mut servers, mut count) = (BufReader::new(File::open(file)?), HashSet::new(), 0_u64);
    let mut take = |link: DataLink, time: Duration, frame: &[u8]| {
        count += 1;
        let Some((from, to, payload)) = datagram(link, frame)? else { return Ok(()) };
        if server_port.is_none() && !servers.contains(&from) && REQUESTS.iter().any(|name| asks_for(payload, name)) {
            servers.insert(to);
        }
        // A server that listens on every interface is asked at one address, and in its own capture has another.
        let rank = |end: SocketAddr| match server_port {
            Some(port) => (end.port() == port).then_some(0),
            None if servers.contains(&end) => Some(0),
            None => end.port().checked_sub(DEFAULT_PORT).filter(|&above| above < 10).map(|above| above + 1),
        };
        let ways = [(from, to, Direction::ToClient), (to, from, Direction::ToServer)].into_iter();
        if let Some((_, (server, client, direction))) = ways.filter_map(|way| Some((rank(way.0)?, way))).min() {
            listener.hear(time, (Address::Udp(server), Address::Udp(client)), direction, payload);
        }
        anyhow::Ok(())
    };
    let damage = if file.fill_buf()?.starts_with(&PCAPNG) {
        read_blocks(file, &mut take)?
    } else {
        read_packets(file, &mut take)?
    };
    listener.notes.extend(damage.map(|cause| format!("The file is cut off or damaged after packet {count}: {cause}.")));
    Ok(())
}

type Take<'a> = &'a mut dyn FnMut(DataLink, Duration, &[u8]) -> Result<()>;

/// A sniffer that is stopped leaves half a packet, so damage only ends the reading, and is given back.
fn read_packets(file: BufReader<File>, take: Take<'_>) -> Result<Option<String>> {
    let mut reader = PcapReader::new(file)?;
    let link = reader.header().datalink;
    while let Some(packet) = reader.next_packet() {
        match packet {
            Ok(packet) => take(link, packet.timestamp(), packet.data())?,
            Err(error) => return Ok(Some(error.to_string())),
        }
    }
    Ok(None)
}

fn read_blocks(file: BufReader<File>, take: Take<'_>) -> Result<Option<String>> {
    let (mut reader, mut links) = (PcapNgReader::new(file)?, Vec::new());
    while let Some(block) = reader.next_block() {
        match block.map(|(block, _)| block) {
            Ok(Block::SectionHeader(_)) => links.clear(),
            Ok(Block::InterfaceDescription(interface)) => links.push(interface.linktype),
            Ok(Block::EnhancedPacket(packet)) => {
                links
                    .get(packet.interface_id as usize)
                    .map_or(Ok(()), |&link| take(link, packet.timestamp, &packet.data))?;
            }
            Ok(_) => {}
            Err(error) => return Ok(Some(error.to_string())),
        }
    }
    Ok(None)
}

/// The sender, the receiver and the payload of a frame that is UDP.
fn datagram(link: DataLink, frame: &[u8]) -> Result<Option<(SocketAddr, SocketAddr, &[u8])>> {
    let after = |header: usize| SlicedPacket::from_ip(frame.get(header..).unwrap_or_default());
    let sliced = match link {
        DataLink::ETHERNET => SlicedPacket::from_ethernet(frame),
        DataLink::RAW | DataLink::IPV4 | DataLink::IPV6 => after(0),
        DataLink::NULL | DataLink::LOOP => after(4),
        DataLink::LINUX_SLL => after(16),
        DataLink::LINUX_SLL2 => after(20),
        other => bail!("frames of the kind {other:?} cannot be read: capture on Ethernet, a loopback or `any`"),
    };
    let Ok(SlicedPacket { net: Some(net), transport: Some(TransportSlice::Udp(udp)), .. }) = sliced else {
        return Ok(None);
    };
    let (from, to): (IpAddr, IpAddr) = match net {
        NetSlice::Ipv4(ip) => (ip.header().source_addr().into(), ip.header().destination_addr().into()),
        NetSlice::Ipv6(ip) => (ip.header().source_addr().into(), ip.header().destination_addr().into()),
        _ => return Ok(None),
    };
    Ok(Some((SocketAddr::new(from, udp.source_port()), SocketAddr::new(to, udp.destination_port()), udp.payload())))
}
