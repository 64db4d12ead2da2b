//! Questions to single servers: pings, and who is playing.

use std::time::Duration;

use temblor_net::{Address, DEFAULT_PORT, Lookup};
use temblor_services::Services;
use temblor_text::command::Args;
use temblor_text::{BString, ByteSlice, Info, text};

use super::round_trip;

/// The ABI's count of pings in flight.
const SLOTS: usize = 32;
const RESEND_AFTER: Duration = Duration::from_millis(1100);
const STATUS_TRIES: u32 = 4;

/// A server that is asked something, and its answer.
struct Query<Answer> {
    name: String,
    server: Option<Address>,
    asked: Duration,
    tries: u32,
    answer: Option<Answer>,
}

impl<Answer> Query<Answer> {
    fn new(name: &[u8], now: Duration) -> Self {
        Self { name: name.to_str_lossy().into(), server: None, asked: now, tries: 0, answer: None }
    }

    /// The server, if it is to be asked now.
    fn take_due(&mut self, services: &Services, most_tries: u32) -> Option<Address> {
        let is_early = self.tries > 0 && services.now() < self.asked + RESEND_AFTER;
        if self.answer.is_some() || self.tries >= most_tries || is_early {
            return None;
        }
        match self.server.map_or_else(|| services.look_up(&self.name, DEFAULT_PORT), |known| Lookup::Found(vec![known]))
        {
            Lookup::Pending => return None,
            Lookup::Failed(message) => {
                log::warn!("{message}");
                self.tries = most_tries;
            }
            Lookup::Found(addresses) => {
                (self.server, self.asked, self.tries) = (Some(addresses[0]), services.now(), self.tries + 1)
            }
        }
        self.server
    }
}

/// What the `ping` command has asked. The menus read the slots and clear them.
#[derive(Default)]
pub(crate) struct Pings([Option<Query<(i32, Info)>>; SLOTS]);

impl Pings {
    /// With no slot free, the oldest is taken.
    pub(crate) fn begin(&mut self, name: &[u8], now: Duration) {
        let oldest = self.0.iter_mut().min_by_key(|slot| slot.as_ref().map(|query| query.asked));
        oldest.into_iter().for_each(|slot| *slot = Some(Query::new(name, now)));
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().flatten().count()
    }

    pub(crate) fn clear(&mut self, slot: usize) {
        self.0.get_mut(slot).map(Option::take);
    }

    /// The address and the round trip: 0 until it is answered or `patience` has run out.
    pub(crate) fn result(&self, slot: usize, now: Duration, patience: Duration) -> Option<(String, i32)> {
        let query = self.0.get(slot)?.as_ref()?;
        let waited = if now >= query.asked + patience { round_trip(query.asked, now) } else { 0 };
        let name = query.server.map_or(query.name.clone(), |server| server.to_string());
        Some((name, query.answer.as_ref().map_or(waited, |(took, _)| *took)))
    }

    pub(crate) fn info(&self, slot: usize) -> Option<BString> {
        let query = self.0.get(slot)?.as_ref()?;
        let family = if query.server?.ip()?.is_ipv4() { 1 } else { 2 };
        Some(text!(query.answer.as_ref()?.1.as_bstr(), "\\nettype\\", family))
    }

    pub(super) fn take_due(&mut self, services: &Services) -> Vec<Address> {
        self.0.iter_mut().flatten().filter_map(|query| query.take_due(services, 1)).collect()
    }

    pub(super) fn receive(&mut self, peer: Address, info: &Info, now: Duration) {
        for query in self.0.iter_mut().flatten().filter(|query| query.server == Some(peer)) {
            let (took, _) = query.answer.get_or_insert_with(|| (round_trip(query.asked, now), info.clone()));
            log::debug!("{peer} answers in {took} ms");
        }
    }
}

/// What `serverstatus` and the menus have asked, each with whether its answer is printed.
#[derive(Default)]
pub(crate) struct Statuses(Vec<(Query<BString>, bool)>);

impl Statuses {
    pub(crate) fn begin(&mut self, name: &[u8], is_printed: bool, now: Duration) {
        self.cancel(Some(name));
        self.0.drain(..self.0.len().saturating_sub(SLOTS));
        self.0.push((Query::new(name, now), is_printed));
    }

    /// Asks unless it has asked already, and gives the answer once: the server info, `\\`, and `\LINE` for each player.
    pub(crate) fn poll(&mut self, name: &[u8], now: Duration) -> Option<BString> {
        let Some(place) = self.0.iter().position(|(query, _)| query.name.as_bytes() == name) else {
            self.begin(name, false, now);
            return None;
        };
        let answer = self.0[place].0.answer.take()?;
        self.0.remove(place);
        let mut lines = answer.lines();
        let info = lines.next().unwrap_or_default();
        Some(text!(info, "\\", lines.map(|line| text!("\\", line.replace("\\", "/"))).collect::<BString>(), "\\"))
    }

    /// With no name, all of them.
    pub(crate) fn cancel(&mut self, name: Option<&[u8]>) {
        self.0.retain(|(query, _)| name.is_some_and(|name| query.name.as_bytes() != name));
    }

    pub(super) fn take_due(&mut self, services: &Services) -> Vec<Address> {
        let is_hopeless = |query: &Query<_>| {
            query.answer.is_none() && query.tries >= STATUS_TRIES && services.now() > query.asked + RESEND_AFTER
        };
        for (query, _) in self.0.extract_if(.., |(query, _)| is_hopeless(query)).filter(|(_, is_printed)| *is_printed) {
            services.print_line(format!("{} does not answer", query.name));
        }
        self.0.iter_mut().filter_map(|(query, _)| query.take_due(services, STATUS_TRIES)).collect()
    }

    pub(super) fn receive(&mut self, peer: Address, answer: &[u8], services: &Services) {
        let mut lines = answer.lines();
        if self.0.extract_if(.., |(query, is_printed)| *is_printed && query.server == Some(peer)).count() > 0 {
            for (key, value) in
                Info::new(lines.next().unwrap_or_default()).pairs().filter(|(key, _)| *key != "challenge")
            {
                services.print_line(text!(format!("{key:20} "), value));
            }
            services.print_line("score ping name");
            for player in lines.map(Args::parse) {
                services.print_line(text!(format!("{:>5} {:>4} ", player.word(0), player.word(1)), player.word(2)));
            }
        }
        for (query, _) in self.0.iter_mut().filter(|(query, _)| query.server == Some(peer)) {
            query.answer = Some(answer.into());
        }
    }
}
