//! What Tab does.

use temblor_abi::Key;
use temblor_text::{BString, ByteSlice, text};

use crate::{Console, Scripts};

/// A line with its last word completed as far as is certain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The new line.
    pub line: BString,
    /// Every word that fits.
    pub candidates: Vec<BString>,
}

impl Console {
    /// Completes the last word of `line`: a command, an alias or a cvar, or an argument whose kind the usage names.
    pub fn complete(&self, line: &[u8], scripts: &dyn Scripts) -> Completion {
        let command = line.rsplit_str(";").next().unwrap_or_default().trim_ascii_start();
        let command = command.strip_prefix(b"/").or(command.strip_prefix(b"\\")).unwrap_or(command);
        let (earlier, partial) = command.rsplit_once_str(" ").unwrap_or((b"", command));
        let earlier: Vec<&[u8]> = earlier.split_str(" ").filter(|word| !word.is_empty()).collect();

        let mut candidates = self.candidates(&earlier, scripts);
        candidates.retain(|word| shared_start(word, partial) == partial.len());
        candidates.sort_by_key(|word| word.to_ascii_lowercase());
        candidates.dedup();
        let completed = match candidates.as_slice() {
            [] => partial.into(),
            [only] => text!(only, " "),
            [first, .., last] => first[..shared_start(first, last)].into(),
        };
        Completion { line: text!(line[..line.len() - partial.len()], completed), candidates }
    }

    fn candidates(&self, earlier: &[&[u8]], scripts: &dyn Scripts) -> Vec<BString> {
        let cvars = self.cvars.iter().map(|cvar| cvar.name.clone());
        let kind = earlier.first().map_or(Some("COMMANDS"), |name| {
            let usage = self.commands.get(name.to_ascii_lowercase().as_slice())?.usage;
            Some(usage.split(' ').nth(earlier.len())?.trim_matches(['[', ']']))
        });
        match kind {
            Some("COMMANDS" | "NAME") => {
                let aliases = self.aliases.keys().cloned().map(BString::from);
                self.entries().into_iter().map(|entry| entry.name).chain(aliases).chain(cvars).collect()
            }
            Some("CVAR") => cvars.collect(),
            Some("KEY") => Key::all()
                .map(|key| key.to_string())
                .filter(|name| !name.starts_with("0x"))
                .map(BString::from)
                .collect(),
            Some("MAP") => scripts.list("maps", ".bsp").iter().map(|file| file[..file.len() - 4].into()).collect(),
            Some("DEMO") => scripts.list("demos", ""),
            Some("SCRIPT") => scripts.list("", ".cfg"),
            _ => Vec::new(),
        }
    }
}

fn shared_start(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}
