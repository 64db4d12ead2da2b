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

#[derive(Default)]
pub(crate) struct Bans {
    /// Every line of the file, so that saving keeps comments and what could not be read.
    lines: Vec<Line>,
    /// Changes that the file lacks: each range's new rule, or none. They hold even while the disk is full.
    unsaved: Vec<(IpNet, Option<Rule>)>,
}

type Line = (Vec<u8>, Option<Rule>);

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
    pub(crate) fn load(services: &Services) -> Self {
        let mut bans = Self::default();
        if let Err(error) = bans.refresh(services) {
            services.console().fail(error);
            services.has_unread_settings.set(true);
        }
        bans
    }

    /// Gives a range a rule in place of any that it has, or leaves it with none, from the next [`Bans::refresh`] on.
    pub(crate) fn change(&mut self, range: IpNet, rule: Option<Rule>) {
        self.unsaved.retain(|(other, _)| *other != range);
        self.unsaved.push((range, rule));
    }

    /// Takes the file as it is now, in which the admin may have written, and saves the changes to it.
    pub(crate) fn refresh(&mut self, services: &Services) -> Result<(), ServerError> {
        let was_read = read(services).map(|lines| self.lines = lines);
        if self.unsaved.is_empty() {
            return was_read.map_err(ServerError::Command);
        }
        for (range, rule) in &self.unsaved {
            self.lines.retain(|(_, old)| old.as_ref().is_none_or(|old| old.range != *range));
            self.lines.extend(rule.iter().map(|rule| (rule.to_string().into(), Some(rule.clone()))));
        }
        self.lines.retain(|(_, rule)| rule.as_ref().is_none_or(|rule| rule.holds_at(services.real_time().0)));
        let saved = was_read.and_then(|()| write(services, &self.lines)).map(|()| self.unsaved.clear());
        saved.map_err(|error| ServerError::Command(format!("{error}; the change holds, and rehashbans will save it")))
    }

    /// Those that hold at a Unix time.
    pub(crate) fn rules(&self, now: i64) -> impl Iterator<Item = &Rule> {
        self.lines.iter().filter_map(|(_, rule)| rule.as_ref()).filter(move |rule| rule.holds_at(now))
    }

    /// The narrowest rule that covers an address decides.
    pub(crate) fn against(&self, ip: IpAddr, now: i64) -> Option<&Rule> {
        let covering = self.rules(now).filter(|rule| rule.range.contains(&ip));
        covering.max_by_key(|rule| rule.range.prefix_len()).filter(|rule| !rule.is_exception)
    }
}

/// A line that makes no sense gets a warning, and stays in the file.
fn read(services: &Services) -> Result<Vec<Line>, String> {
    let file = file(services);
    let read = || match std::fs::read(&file) {
        Ok(bytes) => (bytes, None),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => (HEADING.into(), None),
        Err(error) => (Vec::new(), Some(error.to_string())),
    };
    let (bytes, failure) = services.journal.ask(read);
    if let Some(cause) = failure {
        return Err(format!("{}: {cause}", file.display()));
    }
    let parse = |(number, line): (usize, &[u8])| {
        let warn =
            |fault: &_| services.print_line(format!("^3warning: {FILE}:{number}: this line is ignored: {fault}"));
        (line.to_vec(), Rule::parse(&printable(line)).inspect_err(warn).ok().flatten())
    };
    Ok((1..).zip(plain_text(&bytes).lines()).map(parse).collect())
}

fn write(services: &Services, lines: &[Line]) -> Result<(), String> {
    let text: Vec<u8> = lines.iter().flat_map(|(line, _)| line.iter().chain(b"\n")).copied().collect();
    // A replay writes nothing, and learns how it went.
    let failure = || temblor_files::replace_file(&file(services), &text).err().map(|error| error.to_string());
    services.journal.ask(failure).map_or(Ok(()), Err)
}

fn file(services: &Services) -> PathBuf {
    services.files().layout().home.join(FILE)
}
