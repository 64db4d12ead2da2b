//! Who may create and change which cvar.

use temblor_abi::limits::MAX_BIG_STRING;
use temblor_abi::{CvarFlags, ModuleKind};
use temblor_text::{BString, Info};

use super::{Cvars, IN_INFO, MAX_NAME, UNCLAIMED};
use crate::command::Stored;
use crate::{Cvar, CvarId, Origin};

/// How many cvars there may be when one more is registered, set, or sent by a server. So neither a script nor a server
/// can take the room that the modules need, and a server not the user's.
const ROOM_TO_REGISTER: usize = 8192;
const ROOM_TO_SET: usize = 7168;
const ROOM_FOR_SERVER: usize = 4096;
/// Prediction depends on these, and modules register them without the system info flag.
const ALWAYS_FROM_SERVER: [&str; 3] = ["pmove_fixed", "pmove_msec", "g_synchronousclients"];

/// Why a cvar was not changed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {reason}")]
pub struct CvarError {
    name: BString,
    reason: &'static str,
}

impl Cvars {
    /// [`Cvars::declare`] for a module, which also lets a latched value take effect. A protected cvar gives no id.
    pub fn register(
        &mut self,
        module: ModuleKind,
        name: &[u8],
        default: &[u8],
        mut flags: CvarFlags,
    ) -> Result<Option<CvarId>, CvarError> {
        let known = self.get(name);
        if known.is_some_and(|cvar| cvar.flags.contains(CvarFlags::PROTECTED)) {
            return Ok(None);
        }
        let is_new = known.is_none();
        self.check_storable(name, default, CvarFlags::empty(), ROOM_TO_REGISTER)?;
        flags &= CvarFlags::all() - UNCLAIMED - CvarFlags::PROTECTED - CvarFlags::GUARDED;
        if flags.contains(CvarFlags::ARCHIVE) {
            flags.remove(CvarFlags::ROM);
        }
        let id = self.claim(name, default, flags);
        if is_new || self[id].text() == default && !self[id].help.is_the_engines() {
            self.slots[id.0].origin = Origin::Module(module);
        }
        Ok(Some(id))
    }

    /// A change from the console, which creates the cvar if need be, adds `flags`, and heeds every guard.
    pub fn set(&mut self, origin: Origin, name: &[u8], value: &[u8], flags: CvarFlags) -> Result<(), CvarError> {
        self.check_storable(name, value, flags, ROOM_TO_SET)?;
        if let Some(cvar) = self.get(name) {
            let guarded = |flag| cvar.flags.contains(flag) && cvar.text() != value;
            let cheats = self.get("sv_cheats").is_some_and(Cvar::is_on);
            check(
                name,
                [
                    (!cvar.heeds(origin), "is protected"),
                    (guarded(CvarFlags::ROM), "is read only"),
                    (guarded(CvarFlags::INIT), "can be set only on the command line"),
                    (guarded(CvarFlags::CHEAT) && !cheats, "needs cheats, which devmap turns on"),
                ],
            )?;
        }
        let id = self.find_or_create(name, value, CvarFlags::USER_CREATED);
        self.add_flags(id, flags);
        let cvar = &mut self.slots[id.0];
        cvar.origin = origin;
        if cvar.flags.contains(CvarFlags::LATCH) && cvar.text() != value {
            cvar.pending = Some(value.into());
            self.changed |= cvar.flags & CvarFlags::ARCHIVE;
        } else {
            self.assign(id, value);
        }
        Ok(())
    }

    /// Sets a cvar to its default, as [`Cvars::set`] would.
    pub fn reset(&mut self, origin: Origin, name: &[u8]) -> Result<(), CvarError> {
        let default =
            self.get(name).ok_or_else(|| CvarError { name: name.into(), reason: "is no cvar" })?.default.clone();
        self.set(origin, name, &default, CvarFlags::empty())
    }

    /// A change by a module's syscall or by the command line. It takes effect at once, and only `PROTECTED` and
    /// `GUARDED` stop a module. No value restores the default.
    pub fn set_now(&mut self, origin: Origin, name: &[u8], value: Option<&[u8]>) -> Result<(), CvarError> {
        check(name, [(self.get(name).is_some_and(|cvar| !cvar.heeds(origin)), "is protected")])?;
        let Some(value) = value.map(BString::from).or(self.get(name).map(|cvar| cvar.default.clone())) else {
            return Ok(());
        };
        self.check_storable(name, &value, CvarFlags::empty(), ROOM_TO_SET)?;
        let id = self.find_or_create(name, &value, CvarFlags::USER_CREATED);
        self.slots[id.0].origin = origin;
        self.assign(id, &value);
        Ok(())
    }

    /// Whether a cvar is one that the engine takes from its command line alone, such as the game's folder.
    pub fn is_fixed(&self, name: &[u8]) -> bool {
        self.get(name).is_some_and(|cvar| cvar.flags.contains(CvarFlags::INIT) && cvar.help.is_the_engines())
    }

    /// A key of a server's system info. It may create a cvar, or change one that is meant to come from there.
    pub fn set_from_server(&mut self, name: &[u8], value: &[u8]) -> Result<(), CvarError> {
        self.check_storable(name, value, CvarFlags::empty(), ROOM_FOR_SERVER)?;
        let own = self.get(name).map(|cvar| Stored { text: cvar.text().into(), origin: cvar.origin });
        let id = self.find_or_create(name, value, CvarFlags::SERVER_CREATED | CvarFlags::ROM);
        let open = self[id].flags.intersects(UNCLAIMED | CvarFlags::SYSTEM_INFO)
            || ALWAYS_FROM_SERVER.iter().any(|open| name.eq_ignore_ascii_case(open.as_bytes()));
        check(name, [(!open, "is not the server's to set")])?;
        self.set_now(Origin::Server, name, Some(value))?;
        if own.as_ref().is_none_or(|own| own.text != value) {
            self.displaced.entry(name.to_ascii_lowercase()).or_insert(own);
        }
        Ok(())
    }

    /// Undoes what a server has set, or the next local match would be played by its rules.
    pub fn forget_server(&mut self) {
        for (name, own) in std::mem::take(&mut self.displaced) {
            let Some(id) = self.find(&name) else { continue };
            match own {
                Some(Stored { text, origin }) => {
                    self.slots[id.0].origin = origin;
                    self.assign(id, &text);
                }
                None if self[id].flags.contains(CvarFlags::SERVER_CREATED) => self.remove(&name),
                // Its default is of a module that the server chose, so it earns no more trust.
                None => self.assign(id, &self[id].default.clone()),
            }
        }
    }

    /// Removes a cvar that no code has registered.
    pub fn unset(&mut self, name: &[u8]) -> Result<(), CvarError> {
        let claimed = self.get(name).is_some_and(|cvar| !cvar.flags.contains(CvarFlags::USER_CREATED));
        check(name, [(claimed, "belongs to the engine or a module: use reset")])?;
        self.remove(name);
        Ok(())
    }

    fn check_storable(&self, name: &[u8], value: &[u8], added: CvarFlags, room: usize) -> Result<(), CvarError> {
        let known = self.get(name);
        let in_info = (added | known.map(Cvar::flags).unwrap_or_default()).intersects(IN_INFO);
        let plain = name.iter().all(|&byte| byte > b' ') && Info::check(name).is_ok();
        check(
            name,
            [
                (name.is_empty() || name.len() > MAX_NAME || !plain, "cannot be the name of a cvar"),
                (known.is_none() && self.by_name.len() >= room, "cannot be created: there are too many cvars"),
                (value.len() >= MAX_BIG_STRING, "cannot hold more than 8191 bytes"),
                (in_info && Info::check(value).is_err(), "is sent in an info string, so it cannot hold \\, ; or \""),
            ],
        )
    }
}

/// Fails with the reason of the first rule that is broken.
fn check<const N: usize>(name: &[u8], rules: [(bool, &'static str); N]) -> Result<(), CvarError> {
    let broken = rules.into_iter().find(|(broken, _)| *broken);
    broken.map_or(Ok(()), |(_, reason)| Err(CvarError { name: name.into(), reason }))
}
