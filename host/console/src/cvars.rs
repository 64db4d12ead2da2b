//! Where cvars are kept, and what the engine itself does with them.

mod info;
mod rights;

use std::collections::BTreeMap;

use temblor_abi::{CvarFlags, ModuleKind};
use temblor_text::{ByteSlice, Info};

pub use self::rights::CvarError;
use crate::command::Stored;
use crate::help::Help;
use crate::{Cvar, CvarId, Origin};

pub(crate) const MAX_NAME: usize = 255;
const IN_INFO: CvarFlags = CvarFlags::USER_INFO.union(CvarFlags::SERVER_INFO).union(CvarFlags::SYSTEM_INFO);
/// No code has registered the cvar, so its default and its flags are provisional.
const UNCLAIMED: CvarFlags = CvarFlags::USER_CREATED.union(CvarFlags::SERVER_CREATED);

/// Every cvar. Names ignore case.
#[derive(Debug, Default)]
pub struct Cvars {
    slots: Vec<Cvar>,
    by_name: BTreeMap<Vec<u8>, CvarId>,
    /// Slots of cvars that were unset. Nothing that is running holds the id of one.
    free: Vec<CvarId>,
    changed: CvarFlags,
    /// What a server's values have taken the place of, by name. A cvar that it made had none.
    displaced: BTreeMap<Vec<u8>, Option<Stored>>,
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
            // Read-only was the server's flag too, and would stay for every later match.
            cvar.flags.remove(UNCLAIMED | CvarFlags::ROM);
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
        // A saved config holds the latched value, which this drops.
        if self[id].pending.is_some() {
            self.changed |= self[id].flags & CvarFlags::ARCHIVE;
        }
        if self.slots[id.0].assign(value) {
            self.changed |= self[id].flags;
        }
    }
}
