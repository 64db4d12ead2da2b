//! Sending a pak to a client over its channel.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::time::Duration;

use temblor_abi::ClientId;
use temblor_net::Datagram;
use temblor_protocol::Download;
use temblor_services::terminal::printable;
use temblor_text::text;

use crate::client::{Link, Stage};
use crate::paks::Offer;
use crate::state::State;

/// The bits of `sv_allowDownload`.
const ALLOWED: i32 = 1;
const NO_HTTP: i32 = 2;
const NO_UDP: i32 = 4;
/// The limits of the wait for an acknowledgement, after which the window is sent again.
const PATIENCE: [Duration; 2] = [Duration::from_millis(100), Duration::from_secs(1)];
/// Time in which the line was idle is made up for, up to this much.
const BURST: Duration = Duration::from_millis(50);

pub(crate) struct Transfer {
    file: File,
    size: u32,
    /// The first block that the client has yet to acknowledge.
    awaited: u32,
    next: u32,
    /// When that block was last sent, or else when the one before was acknowledged.
    waiting_since: Duration,
    patience: Duration,
}

impl Transfer {
    fn open(offer: &Offer, now: Duration) -> io::Result<Self> {
        let file = File::open(&offer.path)?;
        let size = i32::try_from(file.metadata()?.len()).map_err(|_| io::Error::other("it is larger than 2 GiB"))?;
        Ok(Self { file, size: size.cast_unsigned(), awaited: 0, next: 0, waiting_since: now, patience: PATIENCE[1] })
    }

    /// With the empty one that ends it.
    fn block_count(&self) -> u32 {
        self.size.div_ceil(Download::BLOCK_SIZE as u32) + 1
    }

    fn has_room(&self) -> bool {
        self.next < self.block_count().min(self.awaited + Download::WINDOW)
    }

    /// When it next has a block to send, if the rate allows.
    fn due(&self) -> Duration {
        if self.has_room() { Duration::ZERO } else { self.waiting_since + self.patience }
    }

    fn take_block(&mut self, now: Duration) -> io::Result<Download> {
        if !self.has_room() {
            (self.next, self.patience) = (self.awaited, (self.patience * 2).min(PATIENCE[1]));
        }
        if self.next == self.awaited {
            self.waiting_since = now;
        }
        let (number, mut bytes) = (self.next, Vec::with_capacity(Download::BLOCK_SIZE));
        self.file.seek(SeekFrom::Start(u64::from(number) * Download::BLOCK_SIZE as u64))?;
        self.file.by_ref().take(Download::BLOCK_SIZE as u64).read_to_end(&mut bytes)?;
        self.next += 1;
        Ok(Download::Block { number, size: (number == 0).then_some(self.size), bytes })
    }

    /// Says whether the client has the whole file.
    fn acknowledge(&mut self, now: Duration) -> bool {
        // Acknowledgements come in bunches, and the wait before the first of each is the one that tells.
        let waited = now - std::mem::replace(&mut self.waiting_since, now);
        self.patience = (waited * 2).max(self.patience - self.patience / 256).clamp(PATIENCE[0], PATIENCE[1]);
        self.awaited += 1;
        self.next = self.next.max(self.awaited);
        self.awaited == self.block_count()
    }
}

impl State {
    /// What clients may fetch over HTTP.
    pub(crate) fn offers_over_http(&self) -> Vec<Offer> {
        let is_allowed = self.services.cvar(self.settings.allow_download).int() & (ALLOWED | NO_HTTP) == ALLOWED;
        self.level.paks.offers().filter(|_| is_allowed).collect()
    }

    pub(crate) fn begin_download(&mut self, id: ClientId, name: &[u8]) {
        let is_allowed = self.services.cvar(self.settings.allow_download).int() & (ALLOWED | NO_UDP) == ALLOWED;
        let opened = match self.level.paks.offers().find(|offer| offer.name.eq_ignore_ascii_case(name)) {
            _ if self.stage(id) == Some(Stage::Active) => return,
            _ if !is_allowed => Err("this server sends no files over UDP".to_owned()),
            None => Err("this server does not offer it".to_owned()),
            Some(offer) => Transfer::open(&offer, self.services.now()).map_err(|error| error.to_string()),
        };
        let Some(link) = self.link_mut(id) else { return };
        log::debug!("{} asks for {:?}", link.address, printable(name));
        link.download = None;
        match opened {
            Ok(transfer) => link.download = Some(transfer),
            Err(reason) => {
                let refusal = Download::Refusal(text!(&name[..name.len().min(64)], ": ", reason));
                drop(link.begin_message().download(&refusal).and_then(|message| link.transmit(message)));
            }
        }
    }

    pub(crate) fn acknowledge_block(&mut self, id: ClientId, number: i32) {
        let now = self.services.now();
        let Some(Link { download: download @ Some(_), .. }) = self.link_mut(id) else { return };
        if download.as_ref().is_some_and(|transfer| transfer.awaited != number.cast_unsigned()) {
            return self.drop_client(id, b"broke off a download");
        }
        download.take_if(|transfer| transfer.acknowledge(now));
    }

    /// When [`State::send_blocks`] will next have something to send.
    pub(crate) fn next_block_due(&self) -> Option<Duration> {
        let ready = self.links().filter(|(_, link)| link.line.next_due().is_none());
        Some(ready.filter_map(|(_, link)| link.download.as_ref().map(Transfer::due)).min()?.max(self.downloads_free_at))
    }

    /// Sends blocks to each client in turn, as far as `sv_dlRate` allows. A client's own rate is for snapshots.
    pub(crate) fn send_blocks(&mut self, outbox: &mut Vec<Datagram>) {
        let (now, rate) = (self.services.now(), self.services.cvar(self.settings.download_rate).int());
        let block_time = Duration::from_secs(1).checked_div(rate.max(0).cast_unsigned()).unwrap_or_default();
        while self.next_block_due().is_some_and(|due| due <= now) {
            for id in self.present_ids() {
                let Some(link) = self.link_mut(id).filter(|link| link.line.next_due().is_none()) else { continue };
                let Some(transfer) = link.download.as_mut().filter(|transfer| transfer.due() <= now) else { continue };
                if let Err(error) = transfer.take_block(now).and_then(|block| link.send_block(&block, outbox)) {
                    self.drop_client(id, format!("lost a download: {error}").as_bytes());
                }
                self.downloads_free_at = self.downloads_free_at.max(now.saturating_sub(BURST)) + block_time;
            }
        }
    }
}

impl Link {
    fn send_block(&mut self, block: &Download, outbox: &mut Vec<Datagram>) -> io::Result<()> {
        let (message, peer) = (self.begin_message().download(block).map_err(io::Error::other)?, self.address);
        self.channel
            .send(message, &self.from_client, |bytes| outbox.push(Datagram { peer, bytes }))
            .map_err(io::Error::other)
    }
}
