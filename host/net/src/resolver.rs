//! Turning names into addresses without holding up a frame.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::thread::JoinHandle;

use serde::{Deserialize, Serialize};

use crate::Address;

/// A module could ask for any number of names.
const MAX_PENDING: usize = 32;

/// How the search for a name stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lookup {
    /// Ask again in a later frame.
    #[default]
    Pending,
    /// At least one address, those of IPv4 first.
    Found(Vec<Address>),
    /// A sentence that names the host and the cause.
    Failed(String),
}

/// The searches that are under way, each on a thread of its own.
#[derive(Debug, Default)]
pub struct Resolver(HashMap<(String, u16), JoinHandle<Lookup>>);

impl Resolver {
    /// Starts or continues the search for `HOST`, `HOST:PORT` or `[IPV6]:PORT`. A number or `localhost` is found at once.
    pub fn look_up(&mut self, name: &str, default_port: u16) -> Lookup {
        let key = match split(name, default_port) {
            Ok(key) => key,
            Err(fault) => return Lookup::Failed(format!("{name:?} is not an address: {fault}")),
        };
        let is_own = key.0.eq_ignore_ascii_case("localhost");
        if let Some(ip) = is_own.then_some(Ipv4Addr::LOCALHOST.into()).or(key.0.parse::<IpAddr>().ok()) {
            return Lookup::Found(vec![Address::Udp(SocketAddr::new(ip.to_canonical(), key.1))]);
        }
        match self.0.remove(&key) {
            Some(search) if search.is_finished() => return search.join().unwrap_or_default(),
            Some(search) => drop(self.0.insert(key, search)),
            None if self.0.len() >= MAX_PENDING => self.0.retain(|_, search| !search.is_finished()),
            None => drop(self.0.insert(key.clone(), std::thread::spawn(move || search(&key.0, key.1)))),
        }
        Lookup::Pending
    }

    /// The same, for a program that has nothing else to do.
    pub fn wait_for(name: &str, default_port: u16) -> Result<Address, String> {
        let mut resolver = Self::default();
        loop {
            match resolver.look_up(name, default_port) {
                Lookup::Pending => std::thread::sleep(std::time::Duration::from_millis(5)),
                Lookup::Found(addresses) => return Ok(addresses[0]),
                Lookup::Failed(message) => return Err(message),
            }
        }
    }
}

fn split(name: &str, default_port: u16) -> Result<(String, u16), &'static str> {
    let name = name.trim();
    let (host, port) = match name.rsplit_once(':') {
        Some((host, port)) if host.ends_with(']') || !host.contains(':') => {
            (host, port.parse().ok().filter(|&port| port != 0).ok_or("the port must be from 1 to 65535")?)
        }
        _ => (name, default_port),
    };
    let host = host.trim_start_matches('[').trim_end_matches(']');
    if host.is_empty() { Err("it names no host") } else { Ok((host.to_owned(), port)) }
}

fn search(host: &str, port: u16) -> Lookup {
    let mut found: Vec<SocketAddr> = match (host, port).to_socket_addrs() {
        Ok(found) => found.collect(),
        Err(error) => return Lookup::Failed(format!("cannot find the host {host}: {error}")),
    };
    found.sort_by_key(SocketAddr::is_ipv6);
    if found.is_empty() {
        return Lookup::Failed(format!("the host {host} has no address"));
    }
    Lookup::Found(found.into_iter().map(Address::Udp).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_address_is_read() {
        let read = |name| Resolver::wait_for(name, 27960).map(|address| address.to_string());
        for (name, address) in [
            ("127.0.0.1", "127.0.0.1:27960"),
            (" LocalHost:5 ", "127.0.0.1:5"),
            ("::1", "[::1]:27960"),
            ("[::1]", "[::1]:27960"),
            ("[::1]:7", "[::1]:7"),
            ("[::ffff:127.0.0.1]:7", "127.0.0.1:7"),
        ] {
            assert_eq!(read(name).as_deref(), Ok(address));
        }
        for bad in ["", ":5", "127.0.0.1:0", "127.0.0.1:70000", "localhost:x"] {
            assert!(read(bad).unwrap_err().contains("is not an address"), "{bad}");
        }
    }
}
