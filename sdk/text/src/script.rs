//! Scripts with C's words, comments and preprocessor, such as Team Arena's menus and the files of bots.

mod arithmetic;
mod macros;
mod words;

use std::collections::VecDeque;
use std::rc::Rc;

pub use self::macros::Macros;
pub use self::words::{Kind, Token};
use crate::{BString, ByteSlice, plain_text, text};

const MAX_INCLUDE_DEPTH: usize = 16;
/// Counts each token that is read or made. So many must fit in a module's memory, beside its match.
const MAX_WORK: usize = 500_000;
const ENDLESS: &str = "the script is too long, or a macro never ends";

/// A script's tokens, after the preprocessor, as far as its first fault.
#[derive(Default)]
pub struct Script {
    /// In order.
    pub tokens: VecDeque<Token>,
    /// With its file and line.
    pub fault: Option<String>,
}

struct Reader<'a> {
    read: &'a dyn Fn(&[u8]) -> Option<Vec<u8>>,
    macros: Macros,
    output: VecDeque<Token>,
    work: usize,
}

/// One `#if` that has not ended.
struct Condition {
    is_met: bool,
    /// Whether an earlier branch was taken, or the whole of it is being skipped.
    is_settled: bool,
}

impl Script {
    /// Reads the file `name`, and those that it includes, through `read`. There is none if that lacks the first.
    pub fn load(name: &[u8], macros: Macros, read: &dyn Fn(&[u8]) -> Option<Vec<u8>>) -> Option<Self> {
        let (text, mut reader) = (read(name)?, Reader { read, macros, output: VecDeque::new(), work: 0 });
        let fault = reader.file(name, &text, 0).err();
        Some(Self { tokens: reader.output, fault })
    }
}

impl Reader<'_> {
    fn file(&mut self, name: &[u8], text: &[u8], depth: usize) -> Result<(), String> {
        let (mut input, fault) =
            words::split(&plain_text(text), &Rc::from(name.to_str_lossy()), MAX_WORK - self.work.min(MAX_WORK));
        let mut conditions: Vec<Condition> = Vec::new();
        self.work += input.len() + 1 + text.len() / 16;
        while let Some(token) = input.pop_front() {
            let (is_read, blame) =
                (conditions.last().is_none_or(|last| last.is_met), |fault: String| token.blame(&fault));
            if self.work > MAX_WORK {
                return Err(token.blame(ENDLESS));
            } else if token.is("#") && token.begins_line {
                let line: Vec<Token> = std::iter::from_fn(|| input.pop_front_if(|next| !next.begins_line)).collect();
                let Some((word, rest)) = line.split_first() else { continue };
                if !self.choose(word, rest, &mut conditions).map_err(blame)? && is_read {
                    self.direct(word, rest, depth)?;
                }
            } else if is_read
                && token.is("$")
                && input.front().is_some_and(|next| next.is("evalint") || next.is("evalfloat"))
            {
                let is_whole = input.pop_front().is_some_and(|word| word.is("evalint"));
                let sum = macros::arguments(&mut input).map_err(blame)?.concat();
                self.put_value(&token, &sum, is_whole).map_err(blame)?;
            } else if is_read && !self.macros.expand(&token, &mut input, &mut self.work).map_err(blame)? {
                self.put(token);
            }
        }
        fault.or(conditions.last().map(|_| format!("{}: an #if has no #endif", name.as_bstr()))).map_or(Ok(()), Err)
    }

    /// Says whether the directive was one of those that choose what is read.
    fn choose(&mut self, word: &Token, rest: &[Token], conditions: &mut Vec<Condition>) -> Result<bool, String> {
        let name = word.text.to_str_lossy();
        if matches!(&*name, "if" | "ifdef" | "ifndef") {
            conditions
                .push(Condition { is_met: false, is_settled: conditions.last().is_some_and(|outer| !outer.is_met) });
        } else if !matches!(&*name, "elif" | "else" | "endif") {
            return Ok(false);
        }
        let Condition { is_settled, .. } = conditions.pop().ok_or(format!("#{name} has no #if"))?;
        let is_defined = || rest.first().map(|name| self.macros.has(name)).ok_or("a name is missing");
        let is_met = match &*name {
            "endif" => return Ok(true),
            _ if is_settled => false,
            "ifdef" => is_defined()?,
            "ifndef" => !is_defined()?,
            "else" => true,
            _ => self.value(rest, true)? != 0.0,
        };
        conditions.push(Condition { is_met, is_settled: is_settled || is_met });
        Ok(true)
    }

    fn direct(&mut self, word: &Token, rest: &[Token], depth: usize) -> Result<(), String> {
        let spelled = || {
            rest.iter()
                .filter(|token| !token.is("<") && !token.is(">"))
                .map(|token| token.text.clone())
                .collect::<BString>()
        };
        let outcome = match word.text.as_bytes() {
            b"include" if depth >= MAX_INCLUDE_DEPTH => Err("files include each other too deeply".into()),
            b"include" => match (self.read)(&spelled()) {
                Some(text) => return self.file(&spelled(), &text, depth + 1),
                None => Err(format!("there is no file {}", spelled())),
            },
            b"define" => self.macros.add(rest),
            b"undef" => {
                self.macros.remove(&spelled());
                Ok(())
            }
            b"eval" | b"evalfloat" => self.put_value(word, rest, word.is("eval")),
            b"error" => Err(spelled().to_string()),
            b"pragma" | b"line" => Ok(()),
            other => Err(format!("#{} is no directive", other.as_bstr())),
        };
        outcome.map_err(|fault| word.blame(&fault))
    }

    fn value(&mut self, sum: &[Token], is_whole: bool) -> Result<f64, String> {
        let (mut input, mut terms) = (VecDeque::from(sum.to_vec()), Vec::new());
        while let Some(token) = input.pop_front() {
            if token.is("defined") {
                let is_bracketed = input.pop_front_if(|next| next.is("(")).is_some();
                terms.push(token.number(f64::from(input.pop_front().is_some_and(|name| self.macros.has(&name))), true));
                input.pop_front_if(|next| is_bracketed && next.is(")"));
            } else if !self.macros.expand(&token, &mut input, &mut self.work)? {
                terms.push(token);
            }
        }
        arithmetic::value(&terms, is_whole)
    }

    /// A minus sign is a token of its own.
    fn put_value(&mut self, place: &Token, sum: &[Token], is_whole: bool) -> Result<(), String> {
        let value = self.value(sum, is_whole)?;
        self.output.extend((value < 0.0).then(|| Token { kind: Kind::Punctuation, text: "-".into(), ..place.clone() }));
        self.output.push_back(place.number(value.abs(), is_whole));
        Ok(())
    }

    /// Strings that follow each other are one.
    fn put(&mut self, token: Token) {
        match self.output.back_mut().filter(|last| last.kind == Kind::String && token.kind == Kind::String) {
            Some(last) if last.text.len() < words::MAX_LENGTH => last.text = text!(last.text, token.text),
            Some(_) => {}
            None => self.output.push_back(token),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let files = |name: &[u8]| {
            [("main", text), ("a.h", "#define A 7 // seven\r\n")]
                .iter()
                .find(|file| file.0.as_bytes() == name)
                .map(|file| file.1.into())
        };
        let Script { tokens, fault } = Script::load(b"main", Macros::default(), &files).unwrap();
        tokens.iter().map(|token| token.text.to_string()).chain(fault).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn the_preprocessor_is_cs() {
        for (text, tokens) in [
            ("a/* b */-1.5>>=.5 \"x\\ty\" \"z\" 'q' 0x1F", "a|-|1.5|>>=|.5|x\tyz|'q'|0x1F"),
            ("#include \"a.h\"\nA\n#undef A\nA", "7|A"),
            (
                "#define F(x, y) x ## y #x \\\n (y)\n#define G (1)\nF(a, (b, c)) G F",
                "a(|b|,|c|)|a|(|(|b|,|c|)|)|(|1|)|F",
            ),
            ("#if 1 + 2 * 3 == 7 && !defined(B)\nyes\n#if 0\n#error x\n#endif\n#elif 1\nno\n#else\nno\n#endif", "yes"),
            ("#ifdef B\n#if 1\nno\n#else\nno\n#endif\n#else\nyes\n#endif", "yes"),
            ("#define W 640\n$evalint(1 - W / 3) $evalfloat(W ? 1 / 4.0 : 0)", "-|212|0.25"),
        ] {
            assert_eq!(read(text), tokens);
        }
    }

    #[test]
    fn a_fault_has_its_place_and_nothing_runs_away() {
        for (text, fault) in [
            ("a\n\"open", "a|main, line 2: a string has no end"),
            ("#include \"main\"", "main, line 1: files include each other too deeply"),
            ("#define A A A\nA", "main, line 2: the script is too long, or a macro never ends"),
            (
                &format!("#define F(x) {}\nF({})", "x ".repeat(99_999), "1 ".repeat(99_999)),
                "main, line 2: the script is too long, or a macro never ends",
            ),
            ("#if 1 / 0", "main, line 1: there is a division by zero"),
            (&format!("#if {}", "(".repeat(9999)), "main, line 1: a sum is nested too deeply"),
            ("#endif", "main, line 1: #endif has no #if"),
        ] {
            assert_eq!(read(text), fault);
        }
    }

    #[test]
    fn a_macro_has_at_most_128_parameters() {
        let last_of = |count: usize| {
            let list = |letter| Vec::from_iter((1..=count).map(|number| format!("{letter}{number}"))).join(", ");
            read(&format!("#define LAST({}) p{count}\nLAST({})", list('p'), list('a')))
        };
        assert_eq!(last_of(128), "a128");
        assert_eq!(last_of(129), "main, line 1: a macro has over 128 parameters");
    }
}
