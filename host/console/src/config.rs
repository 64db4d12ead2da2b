//! The script that restores the settings.

use temblor_abi::CvarFlags;
use temblor_text::command::Args;
use temblor_text::{BString, text};

use crate::expand::spell;
use crate::{Console, Cvar, Origin};

impl Console {
    /// Whether [`Console::config`] may have changed since this was last asked.
    pub fn take_config_changed(&mut self) -> bool {
        let cvars = self.cvars.take_changed(CvarFlags::ARCHIVE);
        cvars | std::mem::take(&mut self.bindings.changed) | std::mem::take(&mut self.aliases_changed)
    }

    /// Forgets a game's cvars and aliases, before another's configs run. No module may be running.
    pub fn forget_game(&mut self) {
        self.cvars.forget_game();
        self.aliases.clear();
        self.module_commands.clear();
    }

    /// A script that restores the bindings, the aliases and the archived cvars that have been changed, each with its origin.
    pub fn config(&self) -> BString {
        let bindings = self
            .bindings
            .bound
            .iter()
            .map(|(key, bound)| line(bound.origin, "bind", key.to_string().as_bytes(), &bound.text));
        let aliases = self.aliases.iter().map(|(name, alias)| line(alias.origin, "alias", name, &alias.text));
        // Leaving defaults out lets a later version improve them.
        let chosen = |cvar: &&Cvar| cvar.next_text() != cvar.default || cvar.flags.contains(CvarFlags::USER_CREATED);
        let cvars =
            self.cvars.iter().filter(|cvar| cvar.flags.contains(CvarFlags::ARCHIVE)).filter(chosen).map(|cvar| {
                // A number can be no command, so who wrote it does not matter.
                let is_number = cvar.next_text().iter().all(|byte| byte.is_ascii_digit() || b"-.".contains(byte));
                line(if is_number { Origin::User } else { cvar.origin }, "seta", cvar.name(), cvar.next_text())
            });
        [text!("unbindall\n")].into_iter().chain(bindings).chain(aliases).chain(cvars).collect()
    }
}

fn line(origin: Origin, command: &str, name: &[u8], value: &[u8]) -> BString {
    let lowered = if origin == Origin::User { String::new() } else { format!("as {} ", origin.name()) };
    let name = if name.contains(&b'"') { spell(name) } else { Args::from_iter([name]).to_line() };
    text!(lowered, command, " ", name, " ", spell(value), "\n")
}
