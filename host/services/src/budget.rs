//! How much the modules may write to disk. It is shared, since a module can have itself started afresh.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use temblor_abi::FileMode;
use temblor_console::Origin;
use temblor_files::GamePath;
use temblor_vm::Fault;

use crate::Services;

const BURST: u64 = 256 << 20;
/// Far more than the log of a full server.
const BYTES_A_SECOND: u64 = 16 << 10;
/// What a new file counts as, so that empty ones cannot fill the disk's tables.
const COST_OF_A_FILE: u64 = 32 << 10;
const COST_OF_A_DEMO: u64 = 1 << 20;
const LOGS_REMEMBERED: usize = 1024;

#[derive(Default)]
pub(crate) struct Budget {
    /// When the allowance will be whole again.
    paid_until: Cell<Duration>,
    /// The files that have been opened to be added to. The disk is not asked, since a replay must come to the same sum.
    logs: RefCell<HashSet<GamePath>>,
}

impl Services {
    /// Counts what a command writes, unless it is the user who gave it.
    pub fn charge_for_command(&self, origin: Origin, bytes: u64) -> Result<(), Fault> {
        self.charge_for_writing(if origin == Origin::User { 0 } else { bytes })
    }

    /// The same for the start of a demo.
    pub fn charge_for_demo(&self, origin: Origin) -> Result<(), Fault> {
        self.charge_for_command(origin, COST_OF_A_DEMO)
    }

    /// Counts the file that opening one may make. A log counts once, since some mods open theirs for each line.
    pub(crate) fn charge_for_opening(&self, path: &GamePath, mode: FileMode) -> Result<(), Fault> {
        let logs = &mut *self.budget.logs.borrow_mut();
        match mode {
            FileMode::Read => Ok(()),
            FileMode::Write => self.charge_for_writing(COST_OF_A_FILE),
            FileMode::Append | FileMode::AppendSync if logs.contains(path) => Ok(()),
            FileMode::Append | FileMode::AppendSync => {
                self.charge_for_writing(COST_OF_A_FILE)?;
                if logs.len() == LOGS_REMEMBERED {
                    logs.clear();
                }
                logs.insert(path.clone());
                Ok(())
            }
        }
    }

    /// Counts bytes that are written on a module's account, unless they are too many.
    pub(crate) fn charge_for_writing(&self, bytes: u64) -> Result<(), Fault> {
        let time_for = |bytes: u64| Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND as f64);
        let paid_until = self.budget.paid_until.get().max(self.now()) + time_for(bytes);
        if paid_until > self.now() + time_for(BURST) {
            return Err(Fault::abort(format!(
                "modules may write {} MiB at once, and {} KiB a second",
                BURST >> 20,
                BYTES_A_SECOND >> 10
            )));
        }
        self.budget.paid_until.set(paid_until);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_may_be_opened_for_each_line_but_new_files_run_out() {
        let (services, _home) = Services::of_empty_mod();
        let open = |name: &str| services.charge_for_opening(&GamePath::parse(name).unwrap(), FileMode::Append).is_ok();
        assert!((0..20_000).all(|_| open("stats.log")));
        assert_eq!((0..20_000).filter(|number| open(&format!("{number}.log"))).count(), 8192 - 1);
    }
}
