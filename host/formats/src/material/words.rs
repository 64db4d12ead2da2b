//! Keywords and their arguments.

use glam::Vec3;
use temblor_renderer::{Wave, Waveform};
use temblor_text::{BStr, Tokens, number};

use super::ScriptError;

const WAVEFORMS: [(&str, Waveform); 5] = [
    ("square", Waveform::Square),
    ("triangle", Waveform::Triangle),
    ("sawtooth", Waveform::Sawtooth),
    ("inversesawtooth", Waveform::InverseSawtooth),
    ("noise", Waveform::Noise),
];

/// The rest of a definition. An argument must be on its keyword's line; one that is missing reads as empty or 0.
pub(super) struct Words<'a>(pub(super) Tokens<'a>);

impl<'a> Words<'a> {
    pub(super) fn error(&self, problem: impl Into<String>) -> ScriptError {
        ScriptError { line: self.0.line(), problem: problem.into() }
    }

    /// The next word on any line, in lower case.
    pub(super) fn keyword(&mut self) -> Result<String, ScriptError> {
        self.0.next().map(lower_case).ok_or_else(|| self.error("a } is missing"))
    }

    pub(super) fn argument(&mut self) -> Option<&'a BStr> {
        let mut ahead = self.0.clone();
        let argument = ahead.next_on_line()?;
        self.0 = ahead;
        Some(argument)
    }

    pub(super) fn required(&mut self, keyword: &str) -> Result<&'a BStr, ScriptError> {
        self.argument().ok_or_else(|| self.error(format!("{keyword} needs an argument")))
    }

    /// An argument in lower case.
    pub(super) fn choice(&mut self) -> String {
        self.argument().map(lower_case).unwrap_or_default()
    }

    pub(super) fn number(&mut self) -> f32 {
        self.argument().map_or(0.0, number::float)
    }

    /// `N` numbers, if all are there.
    pub(super) fn numbers<const N: usize>(&mut self) -> Option<[f32; N]> {
        let mut numbers = [0.0; N];
        for value in &mut numbers {
            *value = number::float(self.argument()?);
        }
        Some(numbers)
    }

    /// `( x y z )`.
    pub(super) fn vector(&mut self) -> Option<Vec3> {
        self.argument().filter(|&word| word == "(")?;
        let vector = self.numbers()?.into();
        self.argument().filter(|&word| word == ")").map(|_| vector)
    }

    pub(super) fn waveform(&mut self) -> Waveform {
        named(&WAVEFORMS, &self.choice()).unwrap_or(Waveform::Sine)
    }

    pub(super) fn wave(&mut self) -> Wave {
        let form = self.waveform();
        Wave { form, base: self.number(), amplitude: self.number(), phase: self.number(), frequency: self.number() }
    }

    pub(super) fn skip_line(&mut self) {
        self.0.skip_line();
    }
}

pub(super) fn lower_case(word: &BStr) -> String {
    word.to_string().to_ascii_lowercase()
}

/// The value that a table has for `word`.
pub(super) fn named<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| *name == word).map(|&(_, value)| value)
}
