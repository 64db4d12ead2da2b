//! The C-like scripts that one module is reading.

use temblor_abi::ScriptToken;
use temblor_abi::syscall::Script as Which;
use temblor_files::GamePath;
use temblor_text::script::{Kind, Macros, Script, Token};
use temblor_text::write_terminated;
use temblor_vm::{Call, Fault, Guest};

use crate::Services;

const MAX_OPEN: usize = 63;
/// A script is read whole when it is opened, so this bounds what one module can make the host hold.
const MAX_TOKENS_HELD: usize = 1 << 20;
/// What a module has room for, with the NUL.
const MAX_FILE_NAME: usize = 64;

/// The values of [`ScriptToken::kind`].
#[derive(Clone, Copy)]
enum TokenKind {
    String = 1,
    Character,
    Number,
    Name,
    Punctuation,
}

/// The bits of a number's [`ScriptToken::subkind`].
mod number {
    pub(super) const DECIMAL: i32 = 0x8;
    pub(super) const HEXADECIMAL: i32 = 0x100;
    pub(super) const OCTAL: i32 = 0x200;
    pub(super) const BINARY: i32 = 0x400;
    pub(super) const REAL: i32 = 0x800;
    pub(super) const WHOLE: i32 = 0x1000;
    pub(super) const LONG: i32 = 0x2000;
    pub(super) const UNSIGNED: i32 = 0x4000;
}

#[derive(Default)]
pub(super) struct OpenScripts {
    macros: Macros,
    /// Handle n is slot n − 1.
    slots: Vec<Option<Open>>,
}

struct Open {
    script: Script,
    /// Where its last token stood.
    file: String,
    line: u32,
}

impl OpenScripts {
    pub(super) fn serve(&mut self, which: Which, guest: &mut Guest<'_>, services: &Services) -> Result<i32, Fault> {
        let call = &mut guest.arguments();
        match which {
            Which::Define => {
                let text = call.string()?;
                guest.note_loading();
                Ok(self.macros.define(&text).into())
            }
            Which::Load => {
                let name = call.string()?;
                guest.note_loading();
                Ok(self.load(&name, services).unwrap_or(0))
            }
            Which::ReadToken => match self.slot(call)? {
                Some(Some(open)) => open.read_token(call, services),
                _ => Ok(0),
            },
            Which::Locate => match self.slot(call)? {
                Some(Some(open)) => open.locate(call),
                _ => Ok(0),
            },
            Which::Free => Ok(self.slot(call)?.and_then(Option::take).is_some().into()),
        }
    }

    /// Takes a handle.
    fn slot(&mut self, call: &mut Call<'_>) -> Result<Option<&mut Option<Open>>, Fault> {
        Ok((call.int()? as usize).checked_sub(1).and_then(|index| self.slots.get_mut(index)))
    }

    fn load(&mut self, name: &[u8], services: &Services) -> Option<i32> {
        self.slots.resize_with(MAX_OPEN, || None);
        let held: usize = self.slots.iter().flatten().map(|open| open.script.tokens.len()).sum();
        let index = self.slots.iter().position(Option::is_none).filter(|_| held <= MAX_TOKENS_HELD)?;
        let read = |name: &[u8]| services.read_for_module(&GamePath::parse(name).ok()?).ok();
        let script = Script::load(name, self.macros.clone(), &read)?;
        self.slots[index] = Some(Open { script, file: String::from_utf8_lossy(name).into(), line: 1 });
        Some(index as i32 + 1)
    }
}

impl Open {
    fn read_token(&mut self, call: &mut Call<'_>, services: &Services) -> Result<i32, Fault> {
        let token = self.script.tokens.pop_front();
        call.answer(&token.as_ref().map(for_module).unwrap_or_default())?;
        let Some(token) = token else {
            self.script.fault.take().into_iter().for_each(|fault| services.print_line(format!("^3{fault}")));
            return Ok(0);
        };
        (self.file, self.line) = (token.file.to_string(), token.line);
        Ok(1)
    }

    fn locate(&self, call: &mut Call<'_>) -> Result<i32, Fault> {
        let (to, name) = (call.address()?, &self.file.as_bytes()[..self.file.len().min(MAX_FILE_NAME - 1)]);
        write_terminated(call.memory.bytes_mut(to, name.len() + 1)?, name);
        call.answer(&self.line)?;
        Ok(1)
    }
}

fn for_module(token: &Token) -> ScriptToken {
    let (kind, subkind, value) = match token.kind {
        Kind::String => (TokenKind::String, token.text.len() as i32, 0.0),
        Kind::Character(code) => (TokenKind::Character, code.into(), 0.0),
        Kind::Number { value, radix, is_whole } => {
            let base = match radix {
                2 => number::BINARY,
                8 => number::OCTAL,
                16 => number::HEXADECIMAL,
                _ => number::DECIMAL,
            };
            let sort = if is_whole { number::WHOLE } else { number::REAL };
            let suffix = |letter: u8, bit: i32| if token.text.to_ascii_lowercase().contains(&letter) { bit } else { 0 };
            (TokenKind::Number, base | sort | suffix(b'l', number::LONG) | suffix(b'u', number::UNSIGNED), value)
        }
        Kind::Name => (TokenKind::Name, token.text.len() as i32, 0.0),
        Kind::Punctuation => (TokenKind::Punctuation, 0, 0.0),
    };
    let (kind, int, float) = (kind as i32, value as i64 as i32, value as f32);
    let mut told = ScriptToken { kind, subkind, int, float, ..ScriptToken::default() };
    write_terminated(&mut told.text, &token.text);
    told
}
