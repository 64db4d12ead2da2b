//! Fetching the paks that a server's level needs, one after another: over HTTP where that is offered, else over UDP.

mod blocks;
mod job;

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::Duration;

use temblor_files::{Draft, Files, PakName};
use temblor_net::{Address, http};
use temblor_protocol::{Configstrings, ProtocolError, Received};
use temblor_services::terminal::printable;
use temblor_services::{Services, purity};
use temblor_text::{ByteSlice, Info, number, text};

use self::blocks::Blocks;
use self::job::{Job, Status};
use crate::connection::{Connection, Feed};
use crate::settings::Settings;
use crate::state::State;
use crate::wire::Wire;

/// The bits of `cl_allowDownload` and `sv_allowDownload`.
const ALLOWED: i32 = 1;
const NO_HTTP: i32 = 2;
const NO_UDP: i32 = 4;
const STALLED_AFTER: Duration = Duration::from_secs(30);
/// ioquake3 does not hear `donedl` if its match was restarted during the download.
const UNHEARD_AFTER: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Downloads {
    /// Every way to every pak that is still missing, the next first.
    attempts: VecDeque<Attempt>,
    current: Option<Transfer>,
    /// The checksums of the paks that are not to be asked for again.
    tried: Vec<i32>,
    /// The bytes of the paks that this server has sent.
    spent: u64,
    /// The number and the time of the command that asks for a fresh gamestate, until that has come.
    done_command: Option<(i32, Duration)>,
    /// Why the last pak that is missing could not be had.
    pub(crate) failure: Option<String>,
}

struct Attempt {
    name: PakName,
    checksum: i32,
    /// With none, it goes over the channel.
    url: Option<String>,
}

struct Transfer {
    attempt: Attempt,
    step: Step,
    /// The bytes so far, and when the last of them came.
    progress: (u64, Duration),
}

enum Step {
    Receiving(Blocks),
    /// Fetching over HTTP, or checking what has arrived.
    Working(Job),
}

impl State {
    /// Says whether the level must wait for paks.
    pub(crate) fn plan_downloads(&mut self, files: &Files) -> Result<bool, ProtocolError> {
        let [server_info, system_info] =
            [Configstrings::SERVER_INFO, Configstrings::SYSTEM_INFO].map(|at| self.info(at));
        let (services, settings) = (self.services.clone(), self.settings);
        let Some(wire) = self.link.wire() else { return Ok(false) };
        wire.uplink.server_id = number::int(system_info.get("sv_serverid"));
        let listed = purity::terms(&system_info).referenced;
        let lacks = |checksum: &&i32| files.paks().all(|pak| pak.checksum != **checksum);
        let missing: Vec<i32> = services.journal.ask(|| listed.iter().filter(lacks).copied().collect());
        let (ways, downloads) = (ways(&services, settings, &server_info, wire.server), &mut wire.downloads);
        // A gamestate ends whatever the channel was carrying.
        let is_over = |transfer: &mut Transfer| {
            matches!(transfer.step, Step::Receiving(_)) || !missing.contains(&transfer.attempt.checksum)
        };
        downloads.current.take_if(is_over);
        (downloads.attempts, downloads.done_command) = (VecDeque::new(), None);
        for (&checksum, name) in
            listed.iter().zip(system_info.get("sv_referencedPakNames").fields_with(char::is_whitespace))
        {
            let is_of_this_game = |name: &PakName| name.game.is_none() || name.game == files.layout().game;
            match (PakName::parse(name).filter(is_of_this_game), &ways) {
                _ if !missing.contains(&checksum) || downloads.tried.contains(&checksum) => {}
                (None, _) => downloads.give_up(checksum, &text!(name, ".pk3"), "its name is not fit for a file"),
                (Some(name), Err(reason)) => downloads.give_up(checksum, name.file(), reason),
                (Some(name), Ok(ways)) => downloads.attempts.extend(ways.iter().map(|base| {
                    let url = base.as_ref().map(|base| format!("{base}/{}", http::escape(name.file())));
                    Attempt { name: name.clone(), checksum, url }
                })),
            }
        }
        let is_needed = downloads.current.is_some() || !downloads.attempts.is_empty();
        self.follow_downloads().map(|()| is_needed)
    }

    /// Once a frame.
    pub(crate) fn follow_downloads(&mut self) -> Result<(), ProtocolError> {
        let Some(Connection { feed: Feed::Server(wire), inbox, .. }) = self.link.connection_mut() else {
            return Ok(());
        };
        let was_busy = wire.downloads.current.is_some() || !wire.downloads.attempts.is_empty();
        wire.check_transfer(&self.services, self.settings)?;
        while let (None, Some(_)) = (&wire.downloads.current, wire.downloads.attempts.front()) {
            inbox.next_block = 0;
            wire.begin_transfer(&self.services, self.settings)?;
        }
        if was_busy && wire.downloads.current.is_none() {
            self.services.set_cvar(self.settings.download_name, "");
            wire.uplink.commands.push(b"donedl")?;
            wire.downloads.done_command = Some((wire.uplink.commands.last_queued(), self.services.now()));
        }
        if wire.downloads.done_command.is_some_and(|(_, asked)| self.services.now() > asked + UNHEARD_AFTER) {
            wire.uplink.server_id = 0;
        }
        Ok(())
    }
}

impl Connection {
    /// Takes what a message means for the downloads.
    pub(crate) fn take_blocks(&mut self, received: &mut Received) -> Result<(), ProtocolError> {
        let Feed::Server(wire) = &mut self.feed else { return Ok(()) };
        // The gamestate was lost, and a server sends another only to a client that claims to have none.
        if !received.gamestate && wire.downloads.done_command.is_some_and(|(asked, _)| asked <= received.command_ack) {
            wire.uplink.server_id = 0;
        }
        if let Some(Transfer { step: Step::Receiving(blocks), .. }) = &mut wire.downloads.current {
            blocks.take(received, &mut wire.uplink.commands)?;
            self.inbox.next_block = blocks.expected();
        }
        Ok(())
    }
}

impl Wire {
    fn begin_transfer(&mut self, services: &Services, settings: Settings) -> Result<(), ProtocolError> {
        let Some(attempt) = self.downloads.attempts.pop_front() else { return Ok(()) };
        let allowed = u64::from(services.cvar(settings.download_limit).int().max(0).cast_unsigned()) << 20;
        let (limit, mut draft) = (allowed.saturating_sub(self.downloads.spent), None);
        let begin = || Draft::begin(services.files().layout(), &attempt.name, attempt.checksum, limit);
        if let Some(error) =
            services.journal.ask(|| begin().map(|begun| draft = Some(begun)).err().map(|error| error.to_string()))
        {
            self.downloads.fail(&attempt, &error);
            return Ok(());
        }
        let source = attempt.url.as_deref().map_or("the server".into(), |url| printable(url.as_bytes()));
        services.print_line(format!("Downloading {} from {source}", attempt.name.file()));
        services.set_cvar(settings.download_name, attempt.name.file());
        services.set_cvar(settings.download_time, services.milliseconds().to_string());
        let step = match &attempt.url {
            Some(url) => Step::Working(Job::fetch(draft, url.clone(), self.server.is_lan())),
            None => {
                self.uplink.commands.push(&text!("download ", attempt.name.file()))?;
                Step::Receiving(Blocks::new(draft, self.uplink.commands.last_queued()))
            }
        };
        self.downloads.current = Some(Transfer { attempt, step, progress: (0, services.now()) });
        Ok(())
    }

    fn check_transfer(&mut self, services: &Services, settings: Settings) -> Result<(), ProtocolError> {
        let Some(mut transfer) = self.downloads.current.take() else { return Ok(()) };
        let Status { count, size, outcome } = services.journal.ask(|| match &mut transfer.step {
            Step::Receiving(blocks) => blocks.status.clone(),
            Step::Working(job) => job.status(),
        });
        services.set_cvar(settings.download_count, count.to_string());
        services.set_cvar(settings.download_size, size.to_string());
        if count != transfer.progress.0 {
            transfer.progress = (count, services.now());
        }
        let has_stalled = services.now() > transfer.progress.1 + STALLED_AFTER;
        let outcome = outcome.or(has_stalled.then(|| Err(format!("nothing has arrived for {STALLED_AFTER:?}"))));
        match (outcome, transfer.step) {
            (None, step) => self.downloads.current = Some(Transfer { step, ..transfer }),
            (Some(Ok(())), Step::Receiving(blocks)) => {
                self.downloads.current =
                    Some(Transfer { step: Step::Working(Job::check(blocks.draft, count)), ..transfer });
            }
            (Some(Ok(())), Step::Working(_)) => {
                services.print_line(format!("Downloaded {}: {count} bytes", transfer.attempt.name.file()));
                self.downloads.spent += count;
                self.downloads.settle(transfer.attempt.checksum);
            }
            (Some(Err(cause)), step) => {
                self.downloads.fail(&transfer.attempt, &cause);
                return if let Step::Receiving(_) = step { self.uplink.commands.push(b"stopdl") } else { Ok(()) };
            }
        }
        Ok(())
    }
}

impl Downloads {
    fn settle(&mut self, checksum: i32) {
        self.tried.push(checksum);
        self.attempts.retain(|attempt| attempt.checksum != checksum);
    }

    fn fail(&mut self, Attempt { name, checksum, .. }: &Attempt, cause: &str) {
        if self.attempts.iter().any(|other| other.checksum == *checksum) {
            log::warn!("{}: {}; there is another way to try", name.file(), printable(cause.as_bytes()));
        } else {
            self.give_up(*checksum, name.file(), cause);
        }
    }

    /// The level may well load without it, so this is said again only if it does not.
    fn give_up(&mut self, checksum: i32, name: &[u8], cause: &str) {
        self.settle(checksum);
        log::warn!("{}", self.failure.insert(printable(&text!(name, " could not be downloaded: ", cause))));
    }
}

/// The web folders that may hold the paks, and then `None` for the channel, as far as both ends allow them.
fn ways(
    services: &Services,
    settings: Settings,
    server_info: &Info,
    server: Address,
) -> Result<Vec<Option<String>>, &'static str> {
    let own = services.cvar(settings.allow_download).int();
    let theirs = Some(server_info.get("sv_allowDownload")).filter(|bits| !bits.is_empty()).map_or(ALLOWED, number::int);
    let named = server_info.get("sv_dlURL").to_str_lossy().trim().trim_end_matches('/').to_owned();
    // A config cannot hold `//` outside quotes, so admins leave the scheme out.
    let named = (!named.is_empty()).then(|| if named.contains("://") { named } else { format!("http://{named}") });
    let port = u16::try_from(number::int(server_info.get("net_httpPort"))).ok().filter(|&port| port != 0);
    let built_in = server.ip().zip(port).map(|(ip, port)| format!("http://{}", SocketAddr::new(ip, port)));
    let folders = named.into_iter().chain(built_in).filter(|_| (own | theirs) & NO_HTTP == 0).map(Some);
    let ways: Vec<_> = folders.chain(((own | theirs) & NO_UDP == 0).then_some(None)).collect();
    match () {
        () if own & ALLOWED == 0 => Err("cl_allowDownload is off"),
        () if theirs & ALLOWED == 0 => Err("the server allows no downloads"),
        () if ways.is_empty() => Err("cl_allowDownload rules out each way that the server offers"),
        () => Ok(ways),
    }
}
