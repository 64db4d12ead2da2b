//! How much the modules may write to disk. It is shared, since a module can have itself started afresh.

use std::time::Duration;

use temblor_console::Origin;
use temblor_vm::Fault;

use crate::Services;

const BURST: u64 = 256 << 20;
/// Far more than the log of a full server.
const BYTES_A_SECOND: u64 = 16 << 10;
/// What opening a file for writing counts as, so that empty ones cannot fill the disk's tables.
pub(crate) const COST_OF_A_FILE: u64 = 32 << 10;

const COST_OF_A_DEMO: u64 = 1 << 20;

impl Services {
    /// Counts what a command writes, unless it is the user who gave it.
    pub fn charge_for_command(&self, origin: Origin, bytes: u64) -> Result<(), Fault> {
        self.charge_for_writing(if origin == Origin::User { 0 } else { bytes })
    }

    /// The same for the start of a demo.
    pub fn charge_for_demo(&self, origin: Origin) -> Result<(), Fault> {
        self.charge_for_command(origin, COST_OF_A_DEMO)
    }

    /// Counts bytes that are written on a module's account, unless they are too many.
    pub(crate) fn charge_for_writing(&self, bytes: u64) -> Result<(), Fault> {
        let time_for = |bytes: u64| Duration::from_secs_f64(bytes as f64 / BYTES_A_SECOND as f64);
        let paid_until = self.writing_paid_until.get().max(self.now()) + time_for(bytes);
        if paid_until > self.now() + time_for(BURST) {
            return Err(Fault::abort(format!(
                "modules may write {} MiB at once, and {} KiB a second",
                BURST >> 20,
                BYTES_A_SECOND >> 10
            )));
        }
        self.writing_paid_until.set(paid_until);
        Ok(())
    }
}
