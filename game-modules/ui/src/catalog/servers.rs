//! The servers that the engine has found, and when to ask it for more.

use std::cell::{Cell, RefCell};

use temblor_module::abi::ServerList;
use temblor_module::text::{BStr, BString, Info, number};
use temblor_module::ui::{Host, ServerStatus};
use temblor_rules::wire::GameType;

/// Milliseconds between two readings of a list, which may have thousands of servers, and of one server's players.
const LIST_LIFE: i32 = 250;
const STATUS_LIFE: i32 = 3000;

/// One server of a list.
#[derive(Clone)]
pub struct Listed(Info);

impl Listed {
    /// What `connect` takes.
    pub fn address(&self) -> &BStr {
        self.0.get("addr")
    }

    /// Its name, or else its address.
    pub fn title(&self) -> &BStr {
        Some(self.0.get("hostname")).filter(|name| !name.is_empty()).unwrap_or(self.address())
    }

    /// The round trip in milliseconds, if it has answered.
    pub fn ping(&self) -> Option<i32> {
        Some(self.number("ping")).filter(|&ping| ping > 0)
    }

    /// Whether it has been given up.
    pub fn is_silent(&self) -> bool {
        self.number("ping") == 0
    }

    /// Its humans, or its clients if it does not tell bots apart.
    pub fn humans(&self) -> i32 {
        self.number(if self.0.get("g_humanplayers").is_empty() { "clients" } else { "g_humanplayers" })
    }

    /// Anything else that it has said.
    pub fn get(&self, key: &str) -> &BStr {
        self.0.get(key)
    }

    /// The same as a number.
    pub fn number(&self, key: &str) -> i32 {
        number::int(self.0.get(key))
    }
}

/// What a mode's number is called.
pub fn mode_name(number: &[u8]) -> &'static str {
    GameType::from_wire(number::int(number)).map_or("Another mode", GameType::name)
}

/// The lists of servers.
pub struct Servers {
    host: Host,
    /// The lists that have been asked for since the menus started.
    asked: Cell<[bool; 4]>,
    last_list: RefCell<Option<(ServerList, i32, Vec<Listed>)>>,
    last_status: RefCell<(BString, i32, Option<ServerStatus>)>,
}

impl Servers {
    pub(super) fn new(host: &Host) -> Self {
        let (asked, last_list, last_status) = <_>::default();
        Self { host: *host, asked, last_list, last_status }
    }

    /// A list with the fullest servers first, and whether it is still being filled. The first call starts the search.
    pub fn list(&self, list: ServerList) -> (Vec<Listed>, bool) {
        if !self.asked.get()[list as usize] {
            self.refresh(list);
        }
        let (is_busy, now, mut last) =
            (self.host.ping_servers(list), self.host.milliseconds(), self.last_list.borrow_mut());
        last.take_if(|(kind, read, _)| *kind != list || now.wrapping_sub(*read) > LIST_LIFE);
        if last.is_none() {
            let Some(found) = self.host.servers(list) else { return (Vec::new(), true) };
            let mut found: Vec<Listed> = found.into_iter().map(Listed).collect();
            found.retain(|server| server.ping().is_some() || list == ServerList::Favorites);
            found.sort_by_cached_key(|server| (server.ping().is_none(), -server.humans(), server.ping()));
            *last = Some((list, now, found));
        }
        (last.iter().flat_map(|(.., found)| found).cloned().collect(), is_busy)
    }

    /// Searches afresh.
    pub fn refresh(&self, list: ServerList) {
        self.asked.update(|asked| std::array::from_fn(|kind| asked[kind] || kind == list as usize));
        self.last_list.take();
        match list {
            ServerList::Local => self.host.queue_command("localservers"),
            ServerList::Favorites => self.host.forget_pings(list),
            _ if self.has_master() => self.host.queue_command("globalservers"),
            _ => {}
        }
    }

    /// Whether the player has named a master.
    pub fn has_master(&self) -> bool {
        (1..=5).any(|number| !self.host.cvar(format!("sv_master{number}")).is_empty())
    }

    /// Whether the player keeps this server.
    pub fn is_favorite(&self, address: &[u8]) -> bool {
        let kept = self.host.servers(ServerList::Favorites).unwrap_or_default();
        kept.iter().any(|server| server.get("addr").eq_ignore_ascii_case(address))
    }

    /// Who is playing there, as of a few seconds ago.
    pub fn status(&self, address: &[u8]) -> Option<ServerStatus> {
        let (now, (known, read, status)) = (self.host.milliseconds(), &mut *self.last_status.borrow_mut());
        if known != address {
            (*known, *status) = (address.into(), None);
        }
        if let Some(fresh) = (status.is_none() || now.wrapping_sub(*read) > STATUS_LIFE)
            .then(|| self.host.server_status(address))
            .flatten()
        {
            (*read, *status) = (now, Some(fresh));
        }
        status.clone()
    }
}
