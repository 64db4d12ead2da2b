//! The C-like scripts that one module is reading.

use temblor_abi::ScriptToken;
use temblor_abi::syscall::Script as Which;
use temblor_files::GamePath;
use temblor_formats::script::{Kind, Macros, Script, Token};
use temblor_text::write_terminated;
use temblor_vm::{Fault, Guest};

use crate::Services;

const MAX_OPEN: usize = 63;
/// A script is read whole when it is opened, so this bounds what one module can make the host hold.
const MAX_TOKENS_HELD: usize = 1 << 20;

#[derive(Default)]
pub(super) struct OpenScripts {
    macros: Macros,
    /// Handle n is slot n − 1. Each has its name, and the line of its last token.
    slots: Vec<Option<(Script, String, u32)>>,
}

impl OpenScripts {
    pub(super) fn serve(&mut self, which: Which, guest: &mut Guest<'_>, services: &Services) -> Result<i32, Fault> {
        let call = &mut guest.arguments();
        if matches!(which, Which::Define | Which::Load) {
            let text = call.string()?;
            guest.note_loading();
            return Ok(if which == Which::Define {
                self.macros.define(&text).into()
            } else {
                self.load(&text, services).unwrap_or(0)
            });
        }
        let Some(slot @ Some(_)) = (call.int()? as usize).checked_sub(1).and_then(|index| self.slots.get_mut(index))
        else {
            return Ok(0);
        };
        match (which, slot) {
            (Which::ReadToken, Some((script, file, line))) => {
                let token = script.tokens.pop_front();
                call.answer(&token.as_ref().map(for_module).unwrap_or_default())?;
                let Some(token) = token else {
                    script.fault.take().into_iter().for_each(|fault| services.print_line(format!("^3{fault}")));
                    return Ok(0);
                };
                (*file, *line) = (token.file.to_string(), token.line);
            }
            (Which::Locate, Some((_, file, line))) => {
                let (to, name) = (call.address()?, &file.as_bytes()[..file.len().min(63)]);
                write_terminated(call.memory.bytes_mut(to, name.len() + 1)?, name);
                call.answer(line)?;
            }
            (_, slot) => *slot = None,
        }
        Ok(1)
    }

    fn load(&mut self, name: &[u8], services: &Services) -> Option<i32> {
        self.slots.resize_with(MAX_OPEN, || None);
        let held: usize = self.slots.iter().flatten().map(|(script, ..)| script.tokens.len()).sum();
        let index = self.slots.iter().position(Option::is_none).filter(|_| held <= MAX_TOKENS_HELD)?;
        let read = |name: &[u8]| services.read_for_module(&GamePath::parse(name).ok()?).ok();
        self.slots[index] =
            Some((Script::load(name, self.macros.clone(), &read)?, String::from_utf8_lossy(name).into(), 1));
        Some(index as i32 + 1)
    }
}

fn for_module(token: &Token) -> ScriptToken {
    let (kind, subkind, value) = match token.kind {
        Kind::String => (1, token.text.len() as i32, 0.0),
        Kind::Character(code) => (2, code.into(), 0.0),
        Kind::Number { value, radix, is_whole } => {
            let base = [(16, 0x100), (8, 0x200), (2, 0x400)]
                .into_iter()
                .find(|&(own, _)| own == radix)
                .map_or(0x8, |(_, bit)| bit);
            let suffixes = [(b'l', 0x2000), (b'u', 0x4000)]
                .into_iter()
                .filter(|(letter, _)| token.text.to_ascii_lowercase().contains(letter));
            (3, suffixes.fold(base | if is_whole { 0x1000 } else { 0x800 }, |bits, (_, bit)| bits | bit), value)
        }
        Kind::Name => (4, token.text.len() as i32, 0.0),
        Kind::Punctuation => (5, 0, 0.0),
    };
    let mut told =
        ScriptToken { kind, subkind, int: value as i64 as i32, float: value as f32, ..ScriptToken::default() };
    write_terminated(&mut told.text, &token.text);
    told
}
