//! The real `temblor-server`, on the loopback.

mod admin;
mod lasting;
mod queries;
mod upkeep;

use std::net::SocketAddr;
use std::thread::JoinHandle;

use temblor_fixtures::Program;
use temblor_lab::swarm::{Record, Swarm};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_temblor-server");

struct Served {
    server: Program,
    address: SocketAddr,
    home: TempDir,
}

impl Served {
    fn new(arguments: &str) -> Self {
        Self::in_home(TempDir::new().unwrap(), arguments)
    }

    fn in_home(home: TempDir, arguments: &str) -> Self {
        let arguments = format!("+set rconPassword secret +set bot_minplayers 0 {arguments} +map oa_dm1");
        let (server, address) = Program::server(PROGRAM, home.path(), &arguments);
        Self { server, address, home }
    }

    fn rcon(&self, line: &str) -> String {
        temblor_fixtures::ask(self.address, &format!("rcon secret {line}"))
    }

    /// Starts a swarm, and waits until all of it is in the game.
    fn crowd(&mut self, players: u8, seconds: u32) -> JoinHandle<Vec<Record>> {
        let swarm = swarm(self.address, players, seconds);
        let playing = std::thread::spawn(move || swarm.run(Some(temblor_fixtures::files())).unwrap());
        (0..players).for_each(|_| drop(self.server.expect("ClientBegin:")));
        playing
    }

    /// How one player fares who stays for no time at all.
    fn visit(&self, userinfo: &[(&str, &str)]) -> String {
        let userinfo = userinfo.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        let records = Swarm { userinfo, ..swarm(self.address, 1, 0) }.run(None).unwrap();
        records[0].fate.clone().unwrap_or("played".into())
    }
}

fn swarm(server: SocketAddr, players: u8, seconds: u32) -> Swarm {
    let (server, userinfo) = (server.to_string(), Vec::new());
    Swarm {
        server,
        players,
        seconds,
        stagger: Some(20),
        spread: false,
        packets: 30,
        no_delta: false,
        userinfo,
        seed: Some(1),
    }
}

fn fates(playing: JoinHandle<Vec<Record>>) -> Vec<String> {
    let fate = |record: Record| record.fate.or(record.joined.is_none().then(|| "never got in".into()));
    playing.join().unwrap().into_iter().filter_map(fate).collect()
}
