//! The servers that the player keeps: a line for each in `favorites.txt`, with its address and then its name.

use temblor_abi::ServerList;
use temblor_services::Services;
use temblor_text::{BString, ByteSlice, Info, plain_text, text};

use super::{Browser, Entry, ROOM, place};
use crate::home_file::HomeFile;

const FILE: &str = "favorites.txt";

/// A line's address and title, unless it is blank or a comment.
fn parse(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = Some(line.trim_ascii()).filter(|line| !line.starts_with(b"#") && !line.starts_with(b"//"))?;
    let address = line.split(u8::is_ascii_whitespace).next().filter(|address| !address.is_empty())?;
    Some((address, line[address.len()..].trim_ascii()))
}

impl Browser {
    pub(crate) fn load_favorites(&mut self, services: &Services) {
        self.list(ServerList::Favorites).clear();
        let read = || plain_text(&HomeFile::new(services, FILE).read().unwrap_or_default()).to_vec();
        for (address, title) in services.journal.ask(read).lines().filter_map(parse) {
            self.insert(ServerList::Favorites, title, address);
        }
    }

    /// Says whether it was added, unless the list is full or the address is not one word.
    pub(crate) fn add(&mut self, list: ServerList, title: &[u8], address: &[u8], services: &Services) -> Option<bool> {
        let is_new = self.insert(list, title, address)?;
        if is_new && list == ServerList::Favorites {
            let title: BString = title.iter().filter(|byte| !byte.is_ascii_control()).copied().collect();
            edit(services, |_| true, &text!(address, " ", title, "\n"));
        }
        Some(is_new)
    }

    pub(crate) fn remove(&mut self, list: ServerList, address: &[u8], services: &Services) {
        self.list(list).retain(|entry| !entry.is_called(address));
        if list == ServerList::Favorites {
            edit(services, |line| parse(line).is_none_or(|(kept, _)| !kept.eq_ignore_ascii_case(address)), b"");
        }
    }

    fn insert(&mut self, list: ServerList, title: &[u8], address: &[u8]) -> Option<bool> {
        let name =
            address.to_str().ok().filter(|name| name.split_whitespace().eq([*name]) && Info::check(address).is_ok())?;
        let entries = self.list(list);
        if entries.iter().any(|entry| entry.is_called(address)) {
            return Some(false);
        }
        let mut entry = Entry { name: name.into(), ..Entry::default() };
        let title: BString = title.iter().copied().filter(|&byte| Info::check(&[byte]).is_ok()).collect();
        drop(entry.info.set("hostname", title));
        (entries.len() < ROOM[place(list)]).then(|| entries.push(entry)).map(|()| true)
    }
}

impl Entry {
    fn is_called(&self, address: &[u8]) -> bool {
        self.name.as_bytes().eq_ignore_ascii_case(address)
    }
}

/// The player's own lines and comments stay as they are.
fn edit(services: &Services, keeps: impl Fn(&[u8]) -> bool, addition: &[u8]) {
    let file = HomeFile::new(services, FILE);
    let Some(old) = file.read().filter(|_| !services.journal.is_replaying()) else { return };
    let kept: BString = plain_text(&old).lines().filter(|line| keeps(line)).map(|line| text!(line, "\n")).collect();
    file.replace(&text!(kept, addition));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_room_for_128() {
        let mut browser = Browser::default();
        let mut keep = |port: u16| browser.insert(ServerList::Favorites, b"", format!("127.0.0.1:{port}").as_bytes());
        assert!((1..=128).all(|port| keep(port) == Some(true)));
        assert_eq!([keep(129), keep(128)], [None, Some(false)]);
    }
}
