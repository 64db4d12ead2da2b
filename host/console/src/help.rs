//! What commands and cvars say about themselves, and the reference that is made of it.

use std::fmt::Write;

use temblor_abi::{CvarFlags, ModuleKind};
use temblor_text::{BString, ByteSlice, text};

use crate::{Console, Cvar};

const MAX_MODULE_COMMANDS: usize = 1024;

/// The letters by which lists show a cvar's flags.
pub(crate) const FLAG_LETTERS: [(CvarFlags, char); 8] = [
    (CvarFlags::SERVER_INFO, 'S'),
    (CvarFlags::SYSTEM_INFO, 's'),
    (CvarFlags::USER_INFO, 'U'),
    (CvarFlags::ROM, 'R'),
    (CvarFlags::INIT, 'I'),
    (CvarFlags::ARCHIVE, 'A'),
    (CvarFlags::LATCH, 'L'),
    (CvarFlags::CHEAT, 'C'),
];

/// Whose sections the reference has, in order. `None` is the engine.
const PARTS: [(Option<ModuleKind>, &str); 4] = [
    (Some(ModuleKind::Game), "The match"),
    (Some(ModuleKind::Cgame), "The view and the HUD"),
    (Some(ModuleKind::Ui), "The menus"),
    (None, "The engine"),
];

/// A description, and who gave it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Help {
    pub(crate) text: BString,
    /// `None` for the engine.
    pub(crate) module: Option<ModuleKind>,
}

impl Help {
    pub(crate) fn is_the_engines(&self) -> bool {
        self.module.is_none() && !self.text.is_empty()
    }
}

/// A command that a module takes. The console only lists and completes it.
pub(crate) struct ModuleCommand {
    pub(crate) name: BString,
    arguments: BString,
    help: Help,
}

/// A command of the engine's or of a module's, as lists show it.
pub(crate) struct Entry {
    pub(crate) name: BString,
    pub(crate) usage: BString,
    pub(crate) help: Help,
}

impl Console {
    /// Offers a module's command for completion.
    pub fn offer_command(&mut self, module: ModuleKind, name: &[u8]) {
        self.describe_command(module, name, b"", b"");
    }

    /// The same with its arguments, such as `NAME [SKILL]`, and its help. The first description stands.
    pub fn describe_command(&mut self, module: ModuleKind, name: &[u8], arguments: &[u8], help: &[u8]) {
        let help = Help { text: help.trim_ascii().into(), module: Some(module) };
        let command = ModuleCommand { name: name.into(), arguments: arguments.into(), help };
        let count = self.module_commands.len();
        match self.module_commands.iter_mut().find(|known| known.name.eq_ignore_ascii_case(name)) {
            Some(known) if known.help.text.is_empty() => *known = command,
            None if count < MAX_MODULE_COMMANDS => self.module_commands.push(command),
            _ => {}
        }
    }

    /// Withdraws those of a module's commands whose names are `unwanted`.
    pub fn withdraw_commands(&mut self, module: ModuleKind, unwanted: impl Fn(&[u8]) -> bool) {
        self.module_commands.retain(|command| command.help.module != Some(module) || !unwanted(&command.name));
    }

    /// Every command, by name.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        let engine = self.commands.values().map(|row| Entry {
            name: row.name().into(),
            usage: row.usage.into(),
            help: Help { text: row.help.into(), module: None },
        });
        let modules = self.module_commands.iter().filter(|command| !self.is_engine_command(&command.name));
        let modules = modules.map(|ModuleCommand { name, arguments, help }| Entry {
            name: name.clone(),
            usage: text!(name, " ", arguments).trim_ascii().into(),
            help: help.clone(),
        });
        let mut entries: Vec<Entry> = engine.chain(modules).collect();
        entries.sort_by_key(|entry| entry.name.to_ascii_lowercase());
        entries
    }

    /// Markdown tables of every command and cvar that has help, those of the running modules included.
    pub fn reference(&self) -> String {
        let (mut page, entries) = (String::new(), self.entries());
        for (module, title) in PARTS {
            let belongs = |help: &Help| help.module == module && !help.text.is_empty();
            // Each `-command` only ends its `+command`.
            let commands = entries.iter().filter(|entry| belongs(&entry.help) && !entry.name.starts_with(b"-"));
            let commands = commands.map(|entry| format!("| {} | {} |\n", code(&entry.usage), cell(&entry.help.text)));
            let cvars = self.cvars.iter().filter(|cvar| belongs(&cvar.help)).map(cvar_row);
            let tables = [
                ("| Command | Does |\n|---|---|\n", commands.collect::<String>()),
                ("| Cvar | Default | Flags | Meaning |\n|---|---|---|---|\n", cvars.collect()),
            ];
            let tables = tables.iter().filter(|(_, rows)| !rows.is_empty());
            let section: String = tables.map(|(heading, rows)| ["\n", heading, rows].concat()).collect();
            if !section.is_empty() {
                _ = write!(page, "\n## {title}\n{section}");
            }
        }
        page
    }
}

fn cvar_row(cvar: &Cvar) -> String {
    let flags: String =
        FLAG_LETTERS.iter().filter(|(flag, _)| cvar.flags.contains(*flag)).map(|(_, letter)| letter).collect();
    format!("| {} | {} | {flags} | {} |\n", code(&cvar.name), code(&cvar.default), cell(&cvar.help.text))
}

fn cell(text: &[u8]) -> String {
    text.to_str_lossy().replace('|', "\\|").replace(['\r', '\n'], " ")
}

fn code(text: &[u8]) -> String {
    if text.is_empty() { String::new() } else { format!("`{}`", cell(text)) }
}
