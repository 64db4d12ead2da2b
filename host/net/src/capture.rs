//! Writing datagrams into a pcap file, as a sniffer would have seen them.

use std::fs::File;
use std::io::{self, BufWriter};
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use etherparse::PacketBuilder;
use pcap_file::DataLink;
use pcap_file::pcap::{PcapHeader, PcapPacket, PcapWriter};

const HOP_LIMIT: u8 = 64;

/// A pcap file of raw IP packets.
#[derive(Debug)]
pub struct Capture {
    writer: PcapWriter<BufWriter<File>>,
    /// The Unix time at which the program's clock was zero.
    epoch: Duration,
}

impl Capture {
    /// Begins one in an empty file.
    pub fn new(file: File, epoch: Duration) -> io::Result<Self> {
        let header = PcapHeader { datalink: DataLink::RAW, snaplen: 1 << 18, ..PcapHeader::default() };
        Ok(Self { writer: PcapWriter::with_header(BufWriter::new(file), header).map_err(io::Error::other)?, epoch })
    }

    /// Adds a datagram, at a time on the program's clock.
    pub fn write(&mut self, now: Duration, from: SocketAddr, to: SocketAddr, payload: &[u8]) -> io::Result<()> {
        let ip = match (from.ip(), to.ip()) {
            (IpAddr::V4(from), IpAddr::V4(to)) => PacketBuilder::ipv4(from.octets(), to.octets(), HOP_LIMIT),
            (from, to) => PacketBuilder::ipv6(as_v6(from).octets(), as_v6(to).octets(), HOP_LIMIT),
        };
        let mut bytes = Vec::new();
        ip.udp(from.port(), to.port()).write(&mut bytes, payload).map_err(io::Error::other)?;
        let packet = PcapPacket::new(self.epoch + now, bytes.len() as u32, bytes).map_err(io::Error::other)?;
        self.writer.write_packet(&packet).map(drop).map_err(io::Error::other)
    }

    /// Writes out what is buffered.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(io::Error::other)
    }
}

fn as_v6(ip: IpAddr) -> Ipv6Addr {
    match ip {
        IpAddr::V4(ip) => ip.to_ipv6_mapped(),
        IpAddr::V6(ip) => ip,
    }
}
