//! What both ends of a download over HTTP need.

use std::io::{self, Read};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use socket2::{Domain, Socket, Type};
use ureq::tls::{TlsConfig, TlsProvider};
use ureq::{Agent, Proxy};

const ANSWER_WITHIN: Duration = Duration::from_secs(10);

/// The answer to a request that was granted.
pub struct Body {
    /// What the server says of its length.
    pub size: Option<u64>,
    /// Reading it blocks.
    pub content: Box<dyn Read + Send>,
}

/// Asks for an `http` or `https` URL, and follows redirections to the same. It blocks. The environment's proxy is used
/// unless `is_nearby`. A read of the body fails after `silence` with no byte.
pub fn get(url: &str, is_nearby: bool, silence: Duration) -> io::Result<Body> {
    if !["http://", "https://"].iter().any(|scheme| url.to_ascii_lowercase().starts_with(scheme)) {
        return Err(io::Error::other("only http and https are spoken"));
    }
    #[expect(deprecated, reason = "the other provider needs cmake to build, and a pak is public and checked anyway")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(
            TlsConfig::builder().provider(TlsProvider::Rustls).unversioned_rustls_crypto_provider(crypto).build(),
        )
        .proxy(Proxy::try_from_env().filter(|_| !is_nearby))
        .user_agent(concat!("Temblor/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(ANSWER_WITHIN))
        .timeout_recv_response(Some(ANSWER_WITHIN))
        .timeout_per_read(Some(silence));
    let body = Agent::from(config.build()).get(url).call().map_err(io::Error::other)?.into_body();
    Ok(Body { size: body.content_length(), content: Box::new(body.into_reader()) })
}

/// Opens a TCP port for one family of addresses, so that the other family can have the same number.
pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(true)?;
    }
    // A server that restarts must not wait for its old connections to fade. On Windows this would mean sharing.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(128)?;
    Ok(socket.into())
}

/// A path as a URL spells it.
pub fn escape(path: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.iter().map(spell).collect()
}

/// The path that a URL spells.
pub fn unescape(spelled: &str) -> Vec<u8> {
    let mut pieces = spelled.split('%');
    let mut path = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest))) {
            Some((byte, rest)) => path.extend([byte].iter().chain(rest.as_bytes())),
            None => path.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn odd_names_survive_a_url_and_odd_schemes_are_refused() {
        assert_eq!(escape(b"a/b#[1]+.pk3"), "a/b%23%5B1%5D%2B.pk3");
        assert_eq!(unescape("a/b%23%5b1%5D%2B%.pk3%"), b"a/b#[1]+%.pk3%");
        assert!(get("file:///a.pk3", true, ANSWER_WITHIN).is_err_and(|error| error.to_string().contains("only http")));
    }

    #[test]
    fn a_body_that_stalls_lets_its_reader_go() {
        let port = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/a.pk3", port.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut peer, _) = port.accept().unwrap();
            peer.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
            peer.read_exact(&mut [0; 4]).unwrap();
            peer.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nPK").unwrap();
            peer.read_to_end(&mut Vec::new())
        });
        let mut arrived = Vec::new();
        assert!(get(&url, true, Duration::from_secs(3)).unwrap().content.read_to_end(&mut arrived).is_err());
        assert_eq!(arrived, b"PK");
        server.join().unwrap().expect("the client hangs up first");
    }
}
