//! Heartbeats, by which a public server gets onto the masters' lists.

use std::time::Duration;

use temblor_net::{Address, Lookup};
use temblor_protocol::MASTER_PORT;

use crate::Server;

const INTERVAL: Duration = Duration::from_secs(300);
/// Players who come and go bring a heartbeat forward, but not nearer to the last than this.
const LEAST_INTERVAL: Duration = Duration::from_secs(10);
const HEARTBEAT: &str = "heartbeat QuakeArena-1\n";

#[derive(Default)]
pub(crate) struct Masters {
    known: [Master; 5],
    /// Whether the server was empty, and whether it was full.
    occupancy: (bool, bool),
}

#[derive(Default)]
struct Master {
    name: String,
    addresses: Vec<Address>,
    due: Duration,
    last: Option<Duration>,
}

impl Masters {
    pub(crate) fn addresses(&self) -> impl Iterator<Item = Address> {
        self.known.iter().flat_map(|master| &master.addresses).copied()
    }

    /// Something has changed that the lists show.
    pub(crate) fn hasten(&mut self) {
        for master in &mut self.known {
            master.due = master.due.min(master.last.map_or(Duration::ZERO, |last| last + LEAST_INTERVAL));
        }
    }

    pub(crate) fn beat_now(&mut self) {
        self.known.iter_mut().for_each(|master| master.due = Duration::ZERO);
    }
}

impl Server {
    /// A name is looked up again for each heartbeat, since a server runs for longer than an address lasts.
    pub(crate) fn send_heartbeats(&mut self) {
        let (services, now) = (self.services.clone(), self.services.now());
        if services.cvar(services.cvars.dedicated).int() != 2 || !self.is_running() {
            return;
        }
        let census = self.census();
        let occupancy = (census.humans == 0, census.humans + census.bots >= census.slots);
        if std::mem::replace(&mut self.door.masters.occupancy, occupancy) != occupancy {
            self.door.masters.hasten();
        }
        for (index, id) in self.settings.masters().into_iter().enumerate() {
            let (name, master) = (services.cvar(id).text().to_string(), &mut self.door.masters.known[index]);
            if master.name != name {
                *master = Master { name, ..Master::default() };
            }
            if master.name.is_empty() || now < master.due {
                continue;
            }
            match services.look_up(&master.name, MASTER_PORT) {
                Lookup::Pending => continue,
                Lookup::Found(mut addresses) => {
                    addresses.dedup_by_key(|address| address.overhead());
                    master.addresses = addresses;
                }
                Lookup::Failed(message) => log::warn!("sv_master{}: {message}", index + 1),
            }
            (master.due, master.last) = (now + INTERVAL, Some(now));
            master.addresses.clone().into_iter().for_each(|address| self.door.say(address, HEARTBEAT));
        }
    }

    /// A master that hears of a server and then gets no answer from it takes it off its list.
    pub(crate) fn leave_masters(&mut self) {
        let masters = std::mem::take(&mut self.door.masters);
        masters.addresses().chain(masters.addresses()).for_each(|address| self.door.say(address, HEARTBEAT));
    }
}
