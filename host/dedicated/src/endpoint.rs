//! The HTTP endpoint: health, metrics, and the paks that clients need. It has threads of its own, and the game's
//! thread only leaves it a bulletin after each frame.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use temblor_net::http;
use temblor_server_core::{Census, Offer, Server};

use crate::metrics::{self, TickTimes};

const MAX_VISITORS: usize = 128;
const MAX_FROM_ONE_HOST: usize = 8;
const MAX_REQUEST: usize = 8192;
const REQUEST_WITHIN: Duration = Duration::from_secs(5);
/// A download that takes nothing for this long is given up.
const STALLED_AFTER: Duration = Duration::from_secs(30);
/// Even a sleeping server has a frame each second.
const HUNG_AFTER: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub(crate) struct Endpoint(Arc<Mutex<Bulletin>>);

#[derive(Default)]
struct Bulletin {
    census: Census,
    ticks: TickTimes,
    offers: Vec<Offer>,
    posted: Option<Instant>,
    /// One for each connection that is being served.
    visitors: Vec<IpAddr>,
}

struct Answer {
    status: &'static str,
    kind: &'static str,
    length: u64,
    body: Box<dyn Read>,
}

impl Endpoint {
    /// There is none for no address. As with the game's ports, only the first must be there to be had.
    pub(crate) fn open(addresses: &[SocketAddr]) -> Result<Option<Self>> {
        let endpoint = Self::default();
        for (index, address) in addresses.iter().enumerate() {
            let listener = match http::listen(*address) {
                Err(error) if index > 0 && error.kind() != ErrorKind::AddrInUse => continue,
                opened => opened.with_context(|| format!("cannot open the TCP port {address} of net_httpPort"))?,
            };
            log::info!("Listening on HTTP {address}");
            let endpoint = endpoint.clone();
            std::thread::spawn(move || endpoint.accept(&listener));
        }
        Ok((!addresses.is_empty()).then_some(endpoint))
    }

    /// After a frame that took so long.
    pub(crate) fn post(&self, server: &Server, took: Duration) {
        let (census, offers, mut bulletin) = (server.census(), server.offers(), self.bulletin());
        if census.counters.ticks != bulletin.census.counters.ticks {
            bulletin.ticks.add(took);
        }
        (bulletin.census, bulletin.offers, bulletin.posted) = (census, offers, Some(Instant::now()));
    }

    fn bulletin(&self) -> MutexGuard<'_, Bulletin> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn accept(&self, listener: &TcpListener) {
        loop {
            let Ok((stream, peer)) = listener.accept() else {
                // Most likely there are no descriptors left.
                std::thread::sleep(Duration::from_millis(100));
                continue;
            };
            let Some(visitor) = Visitor::admit(self, peer.ip()) else { continue };
            let serve = move || visitor.serve(stream).unwrap_or_else(|error| log::debug!("HTTP from {peer}: {error}"));
            drop(std::thread::Builder::new().spawn(serve));
        }
    }

    fn answer(&self, target: &str) -> Answer {
        let (path, bulletin) = (http::unescape(target.split('?').next().unwrap_or_default()), self.bulletin());
        match path.trim_ascii().strip_prefix(b"/").unwrap_or_default() {
            b"health" if bulletin.census.map.is_none() => {
                Answer::text("503 Service Unavailable", "no level is running\n")
            }
            b"health" if bulletin.posted.is_none_or(|posted| posted.elapsed() > HUNG_AFTER) => {
                Answer::text("503 Service Unavailable", "the game has stopped running frames\n")
            }
            b"health" => Answer::text("200 OK", "ok\n"),
            b"metrics" => Answer {
                kind: "text/plain; version=0.0.4; charset=utf-8",
                ..Answer::text("200 OK", metrics::render(&bulletin.census, &bulletin.ticks))
            },
            name => {
                let offer = bulletin.offers.iter().find(|offer| offer.name.eq_ignore_ascii_case(name)).cloned();
                drop(bulletin);
                let file = offer.and_then(|offer| Answer::file(File::open(offer.path).ok()?).ok());
                file.unwrap_or_else(|| {
                    Answer::text("404 Not Found", "there are /health, /metrics and this level's paks\n")
                })
            }
        }
    }
}

/// A place among those who are being served.
struct Visitor(Endpoint, IpAddr);

impl Visitor {
    fn admit(endpoint: &Endpoint, host: IpAddr) -> Option<Self> {
        let visitors = &mut endpoint.bulletin().visitors;
        let is_greedy = visitors.iter().filter(|other| **other == host).count() >= MAX_FROM_ONE_HOST;
        // Monitoring from this machine still gets through when downloads have taken every place.
        let has_room = if host.is_loopback() {
            visitors.len() < 2 * MAX_VISITORS
        } else {
            visitors.len() < MAX_VISITORS && !is_greedy
        };
        has_room.then(|| visitors.push(host)).map(|()| Self(endpoint.clone(), host))
    }

    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let (method, target) = read_request(&mut stream)?.unwrap_or_default();
        let Answer { status, kind, length, body } = match method.as_str() {
            "GET" | "HEAD" => self.0.answer(&target),
            "" => Answer::text("400 Bad Request", "that is not HTTP\n"),
            _ => Answer::text("405 Method Not Allowed", "only GET and HEAD are served\n"),
        };
        stream.set_write_timeout(Some(STALLED_AFTER))?;
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
        );
        stream.write_all(head.as_bytes())?;
        io::copy(&mut body.take(if method == "HEAD" { 0 } else { length }), &mut stream).map(drop)
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        let visitors = &mut self.0.bulletin().visitors;
        visitors.iter().position(|host| *host == self.1).map(|place| visitors.swap_remove(place));
    }
}

/// Its method and its target, unless it is malformed.
fn read_request(stream: &mut TcpStream) -> io::Result<Option<(String, String)>> {
    let (deadline, mut buffer, mut filled) = (Instant::now() + REQUEST_WITHIN, [0; MAX_REQUEST], 0);
    loop {
        stream.set_read_timeout(Some(deadline.checked_duration_since(Instant::now()).ok_or(ErrorKind::TimedOut)?))?;
        let count @ 1.. = stream.read(&mut buffer[filled..])? else { return Ok(None) };
        filled += count;
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&buffer[..filled]) {
            Ok(httparse::Status::Partial) => {}
            Ok(_) => return Ok(request.method.map(String::from).zip(request.path.map(String::from))),
            Err(_) => return Ok(None),
        }
    }
}

impl Answer {
    fn text(status: &'static str, text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            status,
            kind: "text/plain; charset=utf-8",
            length: text.len() as u64,
            body: Box::new(io::Cursor::new(text)),
        }
    }

    fn file(file: File) -> io::Result<Self> {
        Ok(Self { status: "200 OK", kind: "application/zip", length: file.metadata()?.len(), body: Box::new(file) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_has_8_of_128_places_and_this_machine_gets_in_when_they_are_gone() {
        let endpoint = Endpoint::default();
        let admit = |number: u8| Visitor::admit(&endpoint, [192, 0, 2, number].into());
        let greedy = Vec::from_iter((0..20).filter_map(|_| admit(0)));
        let others = Vec::from_iter((1..=200).filter_map(admit));
        assert_eq!([greedy.len(), others.len()], [8, 120]);
        assert!(Visitor::admit(&endpoint, [127, 0, 0, 1].into()).is_some());
        drop(others);
        assert!(admit(201).is_some() && admit(0).is_none());
    }
}
