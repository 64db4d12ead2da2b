//! All cvars, and who may change which.

use std::collections::BTreeMap;

use temblor_abi::limits::MAX_BIG_STRING;
use temblor_abi::{CvarFlags, ModuleKind};
use temblor_text::{BString, ByteSlice, Info};

use crate::help::Help;
use crate::{Cvar, CvarId, Origin};

/// How many cvars there may be when one more is registered, set, or sent by a server. So neither a script nor a server
/// can take the room that the modules need, and a server not the user's.
const ROOM_TO_REGISTER: usize = 8192;
const ROOM_TO_SET: usize = 7168;
const ROOM_FOR_SERVER: usize = 4096;
pub(crate) const MAX_NAME: usize = 255;
const IN_INFO: CvarFlags = CvarFlags::USER_INFO.union(CvarFlags::SERVER_INFO).union(CvarFlags::SYSTEM_INFO);
/// No code has registered the cvar, so its default and its flags are provisional.
const UNCLAIMED: CvarFlags = CvarFlags::USER_CREATED.union(CvarFlags::SERVER_CREATED);
/// Prediction depends on these, and modules register them without the system info flag.
const ALWAYS_FROM_SERVER: [&str; 3] = ["pmove_fixed", "pmove_msec", "g_synchronousclients"];

/// Why a cvar was not changed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name} {reason}")]
pub struct CvarError {
    name: BString,
    reason: &'static str,
}

/// Fails with the reason of the first rule that is broken.
fn check<const N: usize>(name: &[u8], rules: [(bool, &'static str); N]) -> Result<(), CvarError> {
    let broken = rules.into_iter().find(|(broken, _)| *broken);
    broken.map_or(Ok(()), |(_, reason)| Err(CvarError { name: name.into(), reason }))
}

/// Every cvar. Names ignore case.
#[derive(Debug, Default)]
pub struct Cvars {
    slots: Vec<Cvar>,
    by_name: BTreeMap<Vec<u8>, CvarId>,
    /// Slots of cvars that were unset. Nothing that is running holds the id of one.
    free: Vec<CvarId>,
    changed: CvarFlags,
}

impl std::ops::Index<CvarId> for Cvars {
    type Output = Cvar;

    fn index(&self, id: CvarId) -> &Cvar {
        &self.slots[id.0]
    }
}

impl Cvars {
    /// The cvar with this name.
    pub fn get(&self, name: impl AsRef<[u8]>) -> Option<&Cvar> {
        self.find(name.as_ref()).map(|id| &self[id])
    }

    /// The same, except that only the user sees protected cvars.
    pub fn get_for(&self, origin: Origin, name: impl AsRef<[u8]>) -> Option<&Cvar> {
        self.get(name).filter(|cvar| cvar.is_open_to(origin))
    }

    /// The cvar behind a module's handle.
    pub fn by_handle(&self, origin: Origin, handle: i32) -> Option<&Cvar> {
        self.slots.get(usize::try_from(handle).ok()?.checked_sub(1)?).filter(|cvar| cvar.is_open_to(origin))
    }

    /// Every cvar, by name.
    pub fn iter(&self) -> impl Iterator<Item = &Cvar> {
        self.by_name.values().map(|&id| &self[id])
    }

    /// The info string of the unprotected cvars that have any of `flags`, shorter than `limit`; and the names of
    /// those that did not fit. Only the system info keeps empty values.
    pub fn info_string(&self, flags: CvarFlags, limit: usize) -> (Info, Vec<BString>) {
        let (mut text, mut left_out) = (Vec::new(), Vec::new());
        let shared = |cvar: &&Cvar| cvar.flags.intersects(flags) && !cvar.flags.contains(CvarFlags::PROTECTED);
        let mut cvars: Vec<&Cvar> = self.iter().filter(shared).collect();
        // A huge value is the first to be left out, then the user's notes, then a mod's keys, and the engine's last.
        // The lists of paks are meant to be long.
        let is_huge = |cvar: &Cvar| cvar.text().len() > 255 && flags != CvarFlags::SYSTEM_INFO;
        cvars.sort_by_key(|cvar| {
            let is_note = cvar.flags.contains(CvarFlags::USER_CREATED);
            (is_huge(cvar), !cvar.help.is_the_engines(), is_note, cvar.text().len() > 64)
        });
        for cvar in cvars.into_iter().filter(|cvar| !cvar.text().is_empty() || flags == CvarFlags::SYSTEM_INFO) {
            let pair = temblor_text::text!("\\", cvar.name, "\\", cvar.text());
            if text.len() + pair.len() < limit && Info::check(cvar.text()).is_ok() {
                text.extend_from_slice(&pair);
            } else {
                left_out.push(cvar.name.clone());
            }
        }
        (Info::new(text), left_out)
    }

    /// Whether a cvar with `flag` has changed since this was last asked.
    pub fn take_changed(&mut self, flag: CvarFlags) -> bool {
        let changed = self.changed.intersects(flag);
        self.changed.remove(flag);
        changed
    }

    /// Creates one of the engine's cvars, or claims the one that the user has set already.
    pub fn declare(&mut self, name: &str, default: &str, flags: CvarFlags, help: &str) -> CvarId {
        let id = self.claim(name.as_bytes(), default.as_bytes(), flags);
        self.slots[id.0].help = Help { text: help.into(), module: None };
        id
    }

    /// The same for a module, which also lets a latched value take effect. A protected cvar gives no id.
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

    /// Gives a cvar a module's help. The engine's stands, and so does the game's, whose cvars the other modules only read.
    pub fn describe(&mut self, module: ModuleKind, name: &[u8], help: &[u8]) {
        let Some(id) = self.find(name) else { return };
        let known = &mut self.slots[id.0].help;
        let outranks = |other| other == module || module == ModuleKind::Game || other == ModuleKind::Ui;
        if known.text.is_empty() || known.module.is_some_and(outranks) {
            *known = Help { text: help.trim_ascii().into(), module: Some(module) };
        }
    }

    /// Forgets what a game and its configs have set, before another's run. No module may be running.
    pub fn forget_game(&mut self) {
        for (name, id) in self.by_name.clone() {
            if !self[id].help.is_the_engines() {
                self.remove(&name);
            } else if self[id].flags.contains(CvarFlags::ARCHIVE) {
                self.force(id, self[id].default.clone());
            }
        }
    }

    /// Lets a latched value take effect.
    pub fn apply_latched(&mut self, id: CvarId) {
        if let Some(pending) = self.slots[id.0].pending.take() {
            self.assign(id, &pending);
        }
    }

    /// The engine's own change, which no flag stops.
    pub fn force(&mut self, id: CvarId, value: impl AsRef<[u8]>) {
        self.slots[id.0].origin = Origin::User;
        self.assign(id, value.as_ref());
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
        check(name, [(self.get(name).is_none(), "is no cvar")])?;
        let default = self.get(name).map(|cvar| cvar.default.clone()).unwrap_or_default();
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
        let id = self.find_or_create(name, value, CvarFlags::SERVER_CREATED | CvarFlags::ROM);
        let open = self[id].flags.intersects(UNCLAIMED | CvarFlags::SYSTEM_INFO)
            || ALWAYS_FROM_SERVER.iter().any(|open| name.eq_ignore_ascii_case(open.as_bytes()));
        check(name, [(!open, "is not the server's to set")])?;
        self.set_now(Origin::Server, name, Some(value))
    }

    /// Removes a cvar that no code has registered.
    pub fn unset(&mut self, name: &[u8]) -> Result<(), CvarError> {
        let claimed = self.get(name).is_some_and(|cvar| !cvar.flags.contains(CvarFlags::USER_CREATED));
        check(name, [(claimed, "belongs to the engine or a module: use reset")])?;
        self.remove(name);
        Ok(())
    }

    /// Restores the defaults of the cvars that need cheats.
    pub fn reset_cheats(&mut self) {
        for id in (0..self.slots.len()).map(CvarId) {
            if self[id].flags.contains(CvarFlags::CHEAT) {
                self.assign(id, &self[id].default.clone());
            }
        }
    }

    fn remove(&mut self, name: &[u8]) {
        if let Some(id) = self.by_name.remove(&name.to_ascii_lowercase()) {
            self.changed |= std::mem::take(&mut self.slots[id.0]).flags;
            self.free.push(id);
        }
    }

    fn find(&self, name: &[u8]) -> Option<CvarId> {
        // Modules look some up by name in every frame, so this does not allocate.
        let mut buffer = [0; MAX_NAME];
        let lower = buffer.get_mut(..name.len())?;
        lower.copy_from_slice(name);
        lower.make_ascii_lowercase();
        self.by_name.get(&*lower).copied()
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

    fn find_or_create(&mut self, name: &[u8], value: &[u8], flags: CvarFlags) -> CvarId {
        self.find(name).unwrap_or_else(|| {
            let id = self.free.pop().unwrap_or_else(|| {
                self.slots.push(Cvar::default());
                CvarId(self.slots.len() - 1)
            });
            let cvar = &mut self.slots[id.0];
            (cvar.name, cvar.default, cvar.flags) = (name.into(), value.into(), flags);
            self.by_name.insert(name.to_ascii_lowercase(), id);
            self.assign(id, value);
            id
        })
    }

    fn claim(&mut self, name: &[u8], default: &[u8], flags: CvarFlags) -> CvarId {
        let id = self.find_or_create(name, default, flags);
        let cvar = &mut self.slots[id.0];
        if cvar.flags.intersects(UNCLAIMED) {
            // A server's value stands; a user's gives way where the user has no say.
            let fits = !flags.intersects(IN_INFO) || Info::check(cvar.text()).is_ok();
            if cvar.flags.contains(CvarFlags::USER_CREATED) && (flags.contains(CvarFlags::ROM) || !fits) {
                cvar.pending = Some(default.into());
            }
            (cvar.name, cvar.default) = (name.as_bstr().into(), default.into());
            cvar.flags.remove(UNCLAIMED);
        }
        self.add_flags(id, flags);
        self.apply_latched(id);
        id
    }

    fn add_flags(&mut self, id: CvarId, flags: CvarFlags) {
        self.changed |= flags - self[id].flags;
        self.slots[id.0].flags |= flags;
    }

    fn assign(&mut self, id: CvarId, value: &[u8]) {
        if self.slots[id.0].assign(value) {
            self.changed |= self[id].flags;
        }
    }
}
