//! The commands that list, record, silence and remove people.

use temblor_abi::ClientId;
use temblor_console::{Command, Origin};
use temblor_services::terminal::printable;
use temblor_text::{BString, ByteSlice, color, number, text};

use super::Outcome;
use crate::bans::{Rule, parse_range};
use crate::{Server, ServerError};

impl Server {
    /// The players that `wanted` names: by slot, else by name, else `all` or `allbots`.
    pub(crate) fn players(&mut self, wanted: &[u8]) -> Result<Vec<ClientId>, ServerError> {
        let state = self.running()?.state.borrow();
        let is = |name: &[u8]| color::strip(name).eq_ignore_ascii_case(&color::strip(wanted));
        let by_slot = state.present().filter(|(id, _)| id.to_string().as_bytes() == wanted).collect::<Vec<_>>();
        let by_name = state.present().filter(|(_, client)| is(client.name())).collect();
        let by_kind = state.present().filter(|(_, client)| match &client.link {
            Some(link) => is(b"all") && !link.address.is_local(),
            None => is(b"all") || is(b"allbots"),
        });
        let found = [by_slot, by_name, by_kind.collect()].into_iter().find(|found| !found.is_empty());
        let found = found.or((is(b"all") || is(b"allbots")).then(Vec::new));
        Ok(found.ok_or(ServerError::NoSuchClient(wanted.into()))?.into_iter().map(|(id, _)| id).collect())
    }

    fn drop_all(&mut self, players: Vec<ClientId>, reason: &[u8]) -> Outcome {
        let Some(session) = &mut self.session else { return Ok(()) };
        players.into_iter().for_each(|id| session.state.borrow_mut().drop_client(id, reason));
        let told = session.settle();
        self.stop_on_error(told)
    }

    fn drop_banned(&mut self) -> Outcome {
        let (bans, (date, _)) = (&self.door.bans, self.services.real_time());
        let state = self.session.as_ref().map(|session| session.state.borrow());
        let links = state.iter().flat_map(|state| state.links());
        let banned = links.filter(|(_, link)| link.address.ip().is_some_and(|ip| bans.against(ip, date).is_some()));
        let banned = banned.map(|(id, _)| id).collect();
        drop(state);
        self.drop_all(banned, b"was banned")
    }
}

/// The columns are ioquake3's, which admins' tools read.
pub(super) fn status(server: &mut Server, _: &Command) -> Outcome {
    let table = server.running()?.inspect(|state, memory| {
        let heading = format!("cl score ping {:15} {:39} rate", "name", "address");
        let rule = [2, 5, 4, 15, 39, 5].map(|width| "-".repeat(width)).join(" ");
        let mut table = text!("map: ", state.level.map.name(), "\n", heading, "\n", rule, "\n");
        for (id, client) in state.present() {
            let (score, link) = (memory.read(state.level.data.player(id))?.persistant[0], client.link.as_ref());
            let address = link.map_or("bot".into(), |link| link.address.to_string());
            let rate = link.and_then(|link| link.line.pace.rate).unwrap_or(99_999);
            let padding = " ".repeat(15_usize.saturating_sub(color::strip(client.name()).len()));
            let muted = if link.is_some_and(|link| link.is_muted) { " muted" } else { "" };
            let (left, right) =
                (format!("{id:2} {score:5} {:4} ", client.ping()), format!("{address:39} {rate:5}{muted}"));
            table = text!(table, left, client.name(), padding, " ^7", right, "\n");
        }
        Ok(table)
    });
    let table = server.stop_on_error(table)?;
    server.services.console().print(table);
    Ok(())
}

pub(super) fn dump_user(server: &mut Server, command: &Command) -> Outcome {
    for id in server.players(&command.args.joined_from(1))? {
        let userinfo = server.running()?.state.borrow().client(id).map(|client| client.userinfo.clone());
        server.print_info(&userinfo.unwrap_or_default());
    }
    Ok(())
}

pub(super) fn kick(server: &mut Server, command: &Command) -> Outcome {
    let players = server.players(&command.args.joined_from(1))?;
    server.drop_all(players, b"was kicked")
}

/// A vote names a slot, which a player must not be able to shadow with a name.
pub(super) fn kick_slot(server: &mut Server, command: &Command) -> Outcome {
    let wanted = command.args.word(1);
    let mut players = server.players(wanted)?;
    players.retain(|id| id.to_string() == wanted);
    let reason = command.args.get(2).map(|_| text!(": ", command.args.joined_from(2))).unwrap_or_default();
    if players.is_empty() {
        return Err(ServerError::NoSuchClient(wanted.into()));
    }
    server.drop_all(players, &text!("was kicked", reason))
}

pub(super) fn mute(server: &mut Server, command: &Command) -> Outcome {
    let is_muted = command.args.is("mute");
    for id in server.players(&command.args.joined_from(1))? {
        let mut state = server.running()?.state.borrow_mut();
        let Some(link) = state.link_mut(id) else { continue };
        link.is_muted = is_muted;
        match link.address.ip() {
            Some(host) if is_muted => state.muted_hosts.add(host),
            Some(host) => state.muted_hosts.remove(host),
            None => {}
        }
        state.send_command(id, &text!("print \"You are ", if is_muted { "" } else { "no longer " }, "muted.\n\""));
    }
    Ok(())
}

pub(super) fn record(server: &mut Server, command: &Command) -> Outcome {
    let players = server.players(command.args.word(1))?;
    for &id in &players {
        server.services.charge_for_demo(command.origin).map_err(|error| ServerError::Command(error.to_string()))?;
        let suffix = if players.len() > 1 { format!("_{id}") } else { String::new() };
        let name = command.args.get(2).map(|name| text!(name, suffix));
        let mut state = server.running()?.state.borrow_mut();
        if players.len() > 1 && state.client(id).is_some_and(|client| client.recorder.is_some()) {
            continue;
        }
        let started = state.start_recording(id, name.as_ref().map(AsRef::as_ref));
        let path = started.map_err(|error| ServerError::Command(error.to_string()))?.recording.path.clone();
        state.services.print_line(format!("Slot {id} is being recorded in {}", path.display()));
    }
    Ok(())
}

pub(super) fn stop_recording(server: &mut Server, command: &Command) -> Outcome {
    let named = command.args.get(1).map(|name| server.players(name)).transpose()?;
    let mut state = server.running()?.state.borrow_mut();
    let players = named.unwrap_or_else(|| state.present_ids());
    let ended = players.into_iter().filter_map(|id| state.client_mut(id)?.recorder.take()).count();
    if ended == 0 { Err(ServerError::Command("no demo is being recorded".into())) } else { Ok(()) }
}

pub(super) fn ban(server: &mut Server, command: &Command) -> Outcome {
    check_may_ban(command)?;
    let target = command.args.word(1);
    let ranges: Vec<_> = match parse_range(&target.to_str_lossy()) {
        Some(range) => vec![range],
        None => {
            let unknown = |_| ServerError::Command(format!("{target} is no address, range or player"));
            let players = server.players(target).map_err(unknown)?;
            let state = server.running()?.state.borrow();
            let links = state.links().filter(|(id, _)| players.contains(id));
            links.filter_map(|(_, link)| link.address.ip().map(Into::into)).collect()
        }
    };
    if ranges.is_empty() {
        return Err(ServerError::Command(format!("{target} has no address")));
    }
    let length = command.args.get(2).filter(|word| matches!(word.first(), Some(b'0'..=b'9' | b'-' | b'+' | b'.')));
    if let Some(word) = length.filter(|word| !word.iter().all(u8::is_ascii_digit)) {
        return Err(ServerError::Command(format!("{word} is not a whole number of minutes")));
    }
    let minutes = length.map(number::int);
    let until =
        minutes.filter(|&minutes| minutes > 0).map(|minutes| server.services.real_time().0 + i64::from(minutes) * 60);
    let reason = printable(&command.args.joined_from(2 + usize::from(minutes.is_some()))).replace('\n', " ");
    for range in ranges {
        let rule = Rule { is_exception: command.args.is("exceptaddr"), range, until, reason: reason.clone() };
        server.services.print_line(format!("Added: {rule}"));
        server.door.bans.change(range, Some(rule));
    }
    reload_bans(server, command)
}

pub(super) fn unban(server: &mut Server, command: &Command) -> Outcome {
    check_may_ban(command)?;
    let (wanted, (date, _)) = (command.args.word(1).to_str_lossy(), server.services.real_time());
    let numbered =
        wanted.parse::<usize>().ok().and_then(|number| server.door.bans.rules(date).nth(number.checked_sub(1)?));
    let range = numbered.map(|rule| rule.range).or(parse_range(&wanted));
    let listed = range.filter(|&range| server.door.bans.rules(date).any(|rule| rule.range == range));
    let unlisted = || ServerError::Command(format!("{wanted} is not in the list that listbans shows"));
    server.door.bans.change(listed.ok_or_else(unlisted)?, None);
    reload_bans(server, command)
}

pub(super) fn list_bans(server: &mut Server, _: &Command) -> Outcome {
    let rules = (1..).zip(server.door.bans.rules(server.services.real_time().0));
    let list: BString = rules.map(|(number, rule)| text!(format!("{number:3} {rule}\n"))).collect();
    server.services.console().print(if list.is_empty() { "Nobody is banned.\n".into() } else { list });
    Ok(())
}

pub(super) fn reload_bans(server: &mut Server, _: &Command) -> Outcome {
    let refreshed = server.door.bans.refresh(&server.services);
    server.drop_banned().and(refreshed)
}

/// The list outlasts the mod that is running.
fn check_may_ban(command: &Command) -> Outcome {
    match command.origin {
        Origin::User | Origin::Server => Ok(()),
        origin => Err(ServerError::Command(format!("{} is not open to {origin}", command.args.name()))),
    }
}
