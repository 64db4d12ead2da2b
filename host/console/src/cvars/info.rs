//! The info strings that cvars are sent in.

use temblor_abi::CvarFlags;
use temblor_text::{BString, Info, LeaveOut};

use crate::{Cvar, Cvars};

/// A value of more bytes yields to its owner's other values.
const LONG: usize = 64;
/// One of more yields to everyone's.
const HUGE: usize = 255;

impl Cvars {
    /// The info string of the unprotected cvars that have any of `flags`, shorter than `limit`; and the names of
    /// those that did not fit. Only the system info keeps empty values.
    pub fn info_string(&self, flags: CvarFlags, limit: usize) -> (Info, Vec<BString>) {
        let is_system_info = flags == CvarFlags::SYSTEM_INFO;
        let is_shared = |cvar: &&Cvar| cvar.flags.intersects(flags) && !cvar.flags.contains(CvarFlags::PROTECTED);
        let mut cvars: Vec<&Cvar> =
            self.iter().filter(is_shared).filter(|cvar| is_system_info || !cvar.text().is_empty()).collect();
        // A huge value is the first to be left out, then the user's notes, then a mod's keys, and the engine's last.
        cvars.sort_by_key(|cvar| {
            // The lists of paks are meant to be long.
            let is_huge = cvar.text().len() > HUGE && !is_system_info;
            let is_note = cvar.flags.contains(CvarFlags::USER_CREATED);
            (is_huge, !cvar.help.is_the_engines(), is_note, cvar.text().len() > LONG)
        });
        let pairs: Vec<_> = cvars.into_iter().map(|cvar| (cvar.name(), cvar.text())).collect();
        let mut info = Info::default();
        let left_out = info.fill(&pairs, limit, LeaveOut::Last);
        (info, left_out)
    }
}
