//! Ranges of addresses that may not join, kept in a text file that the admin may edit.

use std::net::IpAddr;
use std::path::PathBuf;

use ipnet::IpNet;
use temblor_services::Services;
use temblor_services::terminal::printable;
use temblor_text::{ByteSlice, plain_text};

use crate::ServerError;

/// It lies above the game folders, where no module can write.
const FILE: &str = "bans.txt";
const HEADING: &str = "# ban|except ADDRESS[/BITS] [until UNIX-TIME] [# REASON]";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rule {
    /// An exception lets a part of a banned range in.
    pub(crate) is_exception: bool,
    pub(crate) range: IpNet,
    pub(crate) until: Option<i64>,
    pub(crate) reason: String,
}

/// Every line of the file, so that saving keeps comments and what could not be read.
#[derive(Default)]
pub(crate) struct Bans(Vec<(Vec<u8>, Option<Rule>)>);

/// An address or a range, as people write them.
pub(crate) fn parse_range(text: &str) -> Option<IpNet> {
    let single = || text.parse().or(text.parse().map(|socket: std::net::SocketAddr| socket.ip())).ok();
    text.parse().ok().or_else(|| single().map(|ip: IpAddr| ip.to_canonical().into())).map(|range: IpNet| range.trunc())
}

impl Rule {
    fn parse(line: &str) -> Result<Option<Self>, &'static str> {
        let (rule, reason) = line.split_once('#').unwrap_or((line, ""));
        let words: Vec<String> = rule.split_whitespace().map(str::to_ascii_lowercase).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (is_exception, rest) = match &words[..] {
            [] => return Ok(None),
            ["except", rest @ ..] => (true, rest),
            ["ban", rest @ ..] | rest => (false, rest),
        };
        let (range, until) = match rest {
            [range] => (range, None),
            [range, "until", time] => (range, Some(time.parse().map_err(|_| "the time is not a number")?)),
            _ => return Err("it is not of the form: ban ADDRESS[/BITS] [until UNIX-TIME]"),
        };
        let range = parse_range(range).ok_or("the address is not valid")?;
        Ok(Some(Self { is_exception, range, until, reason: reason.trim().into() }))
    }

    fn holds_at(&self, now: i64) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} {}", if self.is_exception { "except" } else { "ban" }, self.range)?;
        self.until.iter().try_for_each(|until| write!(formatter, " until {until}"))?;
        if self.reason.is_empty() { Ok(()) } else { write!(formatter, " # {}", self.reason) }
    }
}

impl Bans {
    /// A line that makes no sense gets a warning, and stays in the file.
    pub(crate) fn load(services: &Services) -> Result<Self, ServerError> {
        let file = file(services);
        let read = || match std::fs::read(&file) {
            Ok(bytes) => (bytes, None),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => (HEADING.into(), None),
            Err(error) => (Vec::new(), Some(error.to_string())),
        };
        let (bytes, None) = services.journal.ask(read) else {
            return Err(ServerError::Command(format!("{}: {}", file.display(), read().1.unwrap_or_default())));
        };
        let parse = |(index, line): (usize, &[u8])| {
            let warn = |fault: &_| log::warn!("{}:{}: this line is ignored: {fault}", file.display(), index + 1);
            (line.to_vec(), Rule::parse(&printable(line)).inspect_err(warn).ok().flatten())
        };
        Ok(Self(plain_text(&bytes).lines().enumerate().map(parse).collect()))
    }

    /// Changes the file as it is now, in which the admin may have written since it was read. Bans that have run out go.
    pub(crate) fn edit(&mut self, services: &Services, change: impl FnOnce(&mut Self)) -> Result<(), ServerError> {
        *self = Self::load(services)?;
        change(self);
        self.remove(|rule| !rule.holds_at(services.real_time().0));
        let text: Vec<u8> = self.0.iter().flat_map(|(line, _)| line.iter().chain(b"\n")).copied().collect();
        if !services.journal.is_replaying() {
            temblor_files::replace_file(&file(services), &text)
                .map_err(|error| ServerError::Command(error.to_string()))?;
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, rule: Rule) {
        self.remove(|old| old.range == rule.range);
        self.0.push((rule.to_string().into(), Some(rule)));
    }

    pub(crate) fn remove(&mut self, goes: impl Fn(&Rule) -> bool) {
        self.0.retain(|(_, rule)| !rule.as_ref().is_some_and(&goes));
    }

    /// Those that hold at a Unix time.
    pub(crate) fn rules(&self, now: i64) -> impl Iterator<Item = &Rule> {
        self.0.iter().filter_map(|(_, rule)| rule.as_ref()).filter(move |rule| rule.holds_at(now))
    }

    /// The narrowest rule that covers an address decides.
    pub(crate) fn against(&self, ip: IpAddr, now: i64) -> Option<&Rule> {
        let covering = self.rules(now).filter(|rule| rule.range.contains(&ip));
        covering.max_by_key(|rule| rule.range.prefix_len()).filter(|rule| !rule.is_exception)
    }
}

fn file(services: &Services) -> PathBuf {
    services.files().layout().home.join(FILE)
}
