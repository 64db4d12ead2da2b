//! The lists that master servers send.

use std::net::{IpAddr, SocketAddr};

/// The servers in a datagram, if it is such a list.
pub fn read_list(datagram: &[u8]) -> Option<Vec<SocketAddr>> {
    let content = datagram.strip_prefix(b"\xff\xff\xff\xffgetservers")?;
    let mut rest = content.strip_prefix(b"Ext").unwrap_or(content).strip_prefix(b"Response")?;
    rest = &rest[rest.iter().position(is_mark).unwrap_or(rest.len())..];
    let records = std::iter::from_fn(|| {
        let (ip, after) = match rest.split_first()? {
            (b'\\', record) => record.split_first_chunk::<4>().map(|(ip, after)| (IpAddr::from(*ip), after))?,
            (_, record) => record.split_first_chunk::<16>().map(|(ip, after)| (IpAddr::from(*ip), after))?,
        };
        let port;
        // Only another mark shows that this was a record, and not the closing `\EOT`.
        (port, rest) = after.split_first_chunk().filter(|(_, after)| after.first().is_some_and(is_mark))?;
        Some(SocketAddr::new(ip.to_canonical(), u16::from_be_bytes(*port)))
    });
    let is_one_host = |ip: IpAddr| !ip.is_unspecified() && !ip.is_multicast() && ip != IpAddr::from([255; 4]);
    Some(records.filter(|server| server.port() != 0 && is_one_host(server.ip())).collect())
}

fn is_mark(byte: &u8) -> bool {
    matches!(byte, b'\\' | b'/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_are_stepped_by_size_and_the_end_mark_is_none() {
        let v6 = [b"/".as_slice(), &[0; 15], &[1, 0, 7]].concat();
        let records = [b"\\\x7f\\\n\x01\x6d\x38".as_slice(), b"\\\xff\xff\xff\xff\x6d\x38", &v6].concat();
        for end in [b"\\EOT".as_slice(), b"\\EOT\0\0\0"] {
            let list = read_list(&[b"\xff\xff\xff\xffgetserversExtResponse".as_slice(), &records, end].concat());
            assert_eq!(format!("{list:?}"), "Some([127.92.10.1:27960, [::1]:7])");
        }
        assert_eq!(read_list(b"\xff\xff\xff\xffinfoResponse"), None);
    }
}
