//! The lists of servers, as the menus read them. A list, an index or a slot that is not there gives nothing.

use std::time::Duration;

use temblor_abi::ServerList;
use temblor_abi::syscall::Servers;
use temblor_vm::{Call, Fault};

use crate::browser::Entry;
use crate::state::State;

impl State {
    pub(super) fn servers(&mut self, which: Servers, call: &mut Call<'_>) -> Result<i32, Fault> {
        let (services, browser, now) = (&self.services, &mut self.browser, self.services.now());
        let patience = Duration::from_millis(services.cvar(self.settings.max_ping).int().max(100) as u64);
        let list = |call: &mut Call<'_>| call.int().map(ServerList::from_number);
        let index = |call: &mut Call<'_>| call.int().map(|index| index as usize);
        match which {
            Servers::CountPings => return Ok(browser.pings.count() as i32),
            Servers::ClearPing => browser.pings.clear(index(call)?),
            Servers::GetPing => {
                let (name, took) = browser.pings.result(index(call)?, now, patience).unwrap_or_default();
                call.answer_text(name)?;
                call.answer(&took)?;
            }
            Servers::GetPingInfo => {
                let info = browser.pings.info(index(call)?);
                call.answer_text(info.unwrap_or_default())?;
            }
            Servers::Count => {
                return Ok(list(call)?.map_or(0, |list| browser.count(list, now).map_or(-1, |count| count as i32)));
            }
            Servers::GetAddress | Servers::GetInfo | Servers::IsVisible | Servers::GetServerPing => {
                let (list, index) = (list(call)?, index(call)?);
                return read_entry(which, list.and_then(|list| browser.list(list).get(index)), call);
            }
            Servers::MarkVisible => {
                let (list, wanted, is_visible) = (list(call)?, call.int()?, call.flag()?);
                let entries = list.map(|list| browser.list(list)).into_iter().flatten();
                for (_, entry) in (0..).zip(entries).filter(|(index, _)| wanted == -1 || wanted == *index) {
                    entry.is_hidden = !is_visible;
                }
            }
            Servers::UpdatePings => {
                return Ok(list(call)?.is_some_and(|list| browser.update_pings(list, services, patience)).into());
            }
            Servers::ResetPings => list(call)?.into_iter().for_each(|list| browser.forget_pings(list)),
            Servers::Load => browser.load_favorites(services),
            // Each change is saved as it is made.
            Servers::Save => {}
            Servers::Add => {
                let (list, title, address) = (list(call)?, call.string()?, call.string()?);
                return Ok(list.and_then(|list| browser.add(list, &title, &address, services)).map_or(-1, i32::from));
            }
            Servers::Remove => {
                let (list, address) = (list(call)?, call.string()?);
                list.into_iter().for_each(|list| browser.remove(list, &address, services));
            }
            Servers::GetStatus => {
                let (address, to, size) = (call.optional_string()?, call.optional_ptr::<u8>()?, call.int()?);
                let (Some(address), Some(to)) = (&address, to) else {
                    browser.statuses.cancel(address.as_deref());
                    return Ok(0);
                };
                let Some(status) = browser.statuses.poll(address, now) else { return Ok(0) };
                temblor_text::write_terminated(call.memory.bytes_mut(to.address(), size.max(0) as usize)?, &status);
                return Ok(1);
            }
            Servers::Compare => {
                let (list, key, is_descending, a, b) =
                    (list(call)?, call.int()?, call.flag()?, index(call)?, index(call)?);
                let entries = list.map_or(&[][..], |list| browser.list(list));
                let order = entries.get(a).zip(entries.get(b)).map_or(0, |(a, b)| a.compare(b, key) as i32);
                return Ok(if is_descending { -order } else { order });
            }
        }
        Ok(0)
    }
}

fn read_entry(which: Servers, entry: Option<&Entry>, call: &mut Call<'_>) -> Result<i32, Fault> {
    match which {
        Servers::GetAddress => call.answer_text(entry.map_or("", |entry| &entry.name)).map(|()| 0),
        Servers::GetInfo => call.answer_text(entry.map(Entry::describe).unwrap_or_default()).map(|()| 0),
        Servers::IsVisible => Ok(entry.is_some_and(|entry| !entry.is_hidden).into()),
        _ => Ok(entry.map_or(-1, Entry::ping)),
    }
}
