//! Taking the words of a file in `botfiles/` one by one, once the preprocessor has been over it.

use std::collections::VecDeque;

use temblor_text::ByteSlice;
use temblor_text::script::{Kind, Macros, Script, Token};

/// Numbers stay within this, so that mixing two gives a number.
const LARGEST: f32 = 1e9;

/// Why a bot's file could not be used, with its name and the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("botfiles/{0}")]
pub struct ScriptError(String);

/// Gives the content of a file under `botfiles/`.
pub(super) type Read<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

/// What is left of a file.
pub(super) struct Reader {
    name: String,
    tokens: VecDeque<Token>,
}

impl Reader {
    pub(super) fn open(name: &str, read: Read) -> Result<Self, ScriptError> {
        match Script::load(name.as_bytes(), Macros::default(), &|name| read(&name.to_str_lossy())) {
            Some(Script { tokens, fault: None }) => Ok(Self { name: name.into(), tokens }),
            Some(Script { fault: Some(fault), .. }) => Err(ScriptError(fault)),
            None => Err(ScriptError(format!("{name}: there is no such file"))),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.tokens.is_empty()
    }

    /// Takes the next token if it is this one.
    pub(super) fn take(&mut self, wanted: &str) -> bool {
        self.tokens.pop_front_if(|next| next.is(wanted)).is_some()
    }

    pub(super) fn expect(&mut self, wanted: &str) -> Result<(), ScriptError> {
        if self.take(wanted) { Ok(()) } else { Err(self.lacks(wanted)) }
    }

    /// Takes the next token if it is a string.
    pub(super) fn string(&mut self) -> Option<String> {
        self.tokens.pop_front_if(|next| next.kind == Kind::String).map(|string| string.text.to_string())
    }

    pub(super) fn number(&mut self) -> Result<f32, ScriptError> {
        let sign = if self.take("-") { -1.0 } else { 1.0 };
        let Some(&Token { kind: Kind::Number { value, .. }, .. }) = self.tokens.front() else {
            return Err(self.lacks("a number"));
        };
        self.tokens.pop_front();
        Ok(if value.is_nan() { 0.0 } else { sign * (value as f32).min(LARGEST) })
    }

    /// An error at the next token.
    pub(super) fn fault(&self, problem: &str) -> ScriptError {
        ScriptError(self.tokens.front().map_or_else(|| format!("{}: {problem}", self.name), |next| next.blame(problem)))
    }

    /// The same, where something else should have come.
    pub(super) fn lacks(&self, wanted: &str) -> ScriptError {
        ScriptError(match self.tokens.front() {
            Some(found) => found.blame(&format!("expected {wanted}, not {:?}", found.text)),
            None => format!("{}: it ends where {wanted} should be", self.name),
        })
    }
}
