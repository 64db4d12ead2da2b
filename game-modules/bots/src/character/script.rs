//! The language of `botfiles/`: C's tokens, its preprocessor and its expressions.

use std::collections::BTreeMap;
use std::rc::Rc;

use temblor_text::{ByteSlice, number, plain_text};

/// How deep includes, macros and brackets may nest.
const DEEPEST: usize = 48;
/// Counts each token that is read or made: includes and macros can multiply a file's size.
const MOST_TOKENS: usize = 400_000;
/// A file counts as a token for each so many bytes besides, since it may be all comments.
const BYTES_A_TOKEN: usize = 16;
const MOST_PARAMETERS: usize = 128;
/// Numbers stay within this, so that mixing two gives a number.
const LARGEST: f32 = 1e9;

type Operator<F> = (&'static str, F);
type Binary = fn(f32, f32) -> f32;
type Unary = fn(f32) -> f32;

/// Operators, from the loosest to the tightest.
#[rustfmt::skip]
const OPERATORS: [&[Operator<Binary>]; 6] = [
    &[("||", |a, b| f32::from(a != 0.0 || b != 0.0))],
    &[("&&", |a, b| f32::from(a != 0.0 && b != 0.0))],
    &[("==", |a, b| f32::from(a == b)), ("!=", |a, b| f32::from(a != b))],
    &[("<", |a, b| f32::from(a < b)), (">", |a, b| f32::from(a > b)), ("<=", |a, b| f32::from(a <= b)), (">=", |a, b| f32::from(a >= b))],
    &[("+", |a, b| a + b), ("-", |a, b| a - b)],
    &[("*", |a, b| a * b), ("/", |a, b| if b == 0.0 { 0.0 } else { a / b })],
];

/// Why a bot's file could not be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("botfiles/{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ScriptError {
    file: Rc<str>,
    line: Option<usize>,
    cause: String,
}

/// Gives the content of a file under `botfiles/`.
pub(super) type Read<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

#[derive(Clone, Debug)]
struct Token {
    /// A string keeps its opening quote.
    text: Rc<str>,
    file: Rc<str>,
    line: usize,
    /// Whether it touches the token before, which tells a macro's parameters from its body.
    is_joined: bool,
}

#[derive(Clone)]
struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Token>,
}

/// A file with its includes read and its macros expanded.
pub(super) struct Script {
    name: Rc<str>,
    tokens: Vec<Token>,
    next: usize,
}

struct Preprocessor<'a> {
    read: Read<'a>,
    macros: BTreeMap<Rc<str>, Rc<Macro>>,
    work: usize,
}

impl Token {
    fn error(&self, cause: impl Into<String>) -> ScriptError {
        ScriptError { file: self.file.clone(), line: Some(self.line), cause: cause.into() }
    }
}

fn tokenize(file: &Rc<str>, mut rest: &[u8]) -> Vec<Token> {
    let (mut tokens, mut line, mut is_joined) = (Vec::new(), 1, false);
    let until = |rest: &[u8], from: usize, ends: &dyn Fn(u8) -> bool| {
        (from..rest.len()).find(|&at| ends(rest[at])).unwrap_or(rest.len())
    };
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte);
    while let [first, ..] = *rest
        && tokens.len() <= MOST_TOKENS
    {
        let (length, is_token) = match rest {
            [b'/', b'/', ..] => (until(rest, 2, &|byte| byte == b'\n'), false),
            [b'/', b'*', body @ ..] => (body.find("*/").map_or(rest.len(), |end| end + 4), false),
            [..=b' ', ..] => (1, false),
            [b'"', ..] => ((until(rest, 1, &|byte| b"\"\n".contains(&byte)) + 1).min(rest.len()), true),
            [b'<' | b'>' | b'=' | b'!', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => (2, true),
            _ if is_word(first) => (until(rest, 1, &|byte| !is_word(byte)), true),
            _ => (1, true),
        };
        let (piece, after) = rest.split_at(length);
        if is_token {
            let text = piece.strip_suffix(b"\"").filter(|_| length > 1).unwrap_or(piece).trim_ascii_end();
            tokens.push(Token { text: text.to_str_lossy().into(), file: file.clone(), line, is_joined });
        }
        line += piece.find_iter("\n").count();
        (rest, is_joined) = (after, is_token);
    }
    tokens
}

impl Preprocessor<'_> {
    fn include(&mut self, name: Rc<str>, depth: usize, out: &mut Vec<Token>) -> Result<(), ScriptError> {
        let refuse = |cause: &str| ScriptError { file: name.clone(), line: None, cause: cause.into() };
        if depth > DEEPEST {
            return Err(refuse("it includes itself"));
        }
        let file = (self.read)(&name).ok_or_else(|| refuse("there is no such file"))?;
        let tokens = tokenize(&name, &plain_text(&file));
        self.work += tokens.len() + file.len() / BYTES_A_TOKEN;
        if self.work > MOST_TOKENS {
            return Err(refuse("it is too long, or is included too often"));
        }
        let (mut conditions, mut plain) = (Vec::<bool>::new(), Vec::new());
        for line in tokens.chunk_by(|a, b| a.line == b.line) {
            let is_live = conditions.iter().all(|&holds| holds);
            let Some((directive, rest)) =
                line.split_first().filter(|(hash, _)| &*hash.text == "#").and_then(|(_, rest)| rest.split_first())
            else {
                plain.extend(line.iter().filter(|_| is_live).cloned());
                continue;
            };
            self.expand(&std::mem::take(&mut plain), depth, out)?;
            let operand = rest.first().map(|token| token.text.clone()).unwrap_or_default();
            match &*directive.text {
                "if" | "ifdef" | "ifndef" if conditions.len() == DEEPEST => {
                    return Err(directive.error("its conditions nest too deeply"));
                }
                "ifdef" | "ifndef" => {
                    conditions.push(self.macros.contains_key(&operand) == (&*directive.text == "ifdef"))
                }
                "if" => {
                    let mut condition = Script { name: name.clone(), tokens: Vec::new(), next: 0 };
                    self.expand(rest, depth, &mut condition.tokens)?;
                    conditions.push(is_live && condition.number()? != 0.0);
                }
                "else" => *conditions.last_mut().ok_or_else(|| directive.error("#else follows no #if"))? ^= true,
                "endif" => drop(conditions.pop()),
                "include" if is_live => self.include(operand.trim_start_matches('"').into(), depth + 1, out)?,
                "undef" if is_live => drop(self.macros.remove(&operand)),
                "define" if is_live => {
                    let defined = define(rest.get(1..).unwrap_or_default());
                    if defined.parameters.as_ref().is_some_and(|names| names.len() > MOST_PARAMETERS) {
                        return Err(directive.error(format!("a macro has over {MOST_PARAMETERS} parameters")));
                    }
                    self.macros.insert(operand, defined.into());
                }
                _ => {}
            }
        }
        self.expand(&plain, depth, out)
    }

    fn expand(&mut self, mut tokens: &[Token], depth: usize, out: &mut Vec<Token>) -> Result<(), ScriptError> {
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            if depth > DEEPEST || self.work > MOST_TOKENS {
                return Err(token.error("its macros never end"));
            }
            let Some(found) = self.macros.get(&token.text).cloned() else {
                out.push(token.clone());
                continue;
            };
            let mut arguments = Vec::new();
            if found.parameters.is_some() {
                (arguments, tokens) =
                    split_arguments(rest).ok_or_else(|| token.error(format!("{} lacks its arguments", token.text)))?;
            }
            let substitute = |part: &Token| {
                let number = found.parameters.iter().flatten().position(|parameter| *parameter == part.text);
                let own = || vec![Token { text: part.text.clone(), ..token.clone() }];
                number.and_then(|number| arguments.get(number)).map_or_else(own, |argument| argument.to_vec())
            };
            let body: Vec<Token> = found.body.iter().flat_map(substitute).take(MOST_TOKENS).collect();
            self.work += 1 + body.len().max(found.body.len());
            self.expand(&body, depth + 1, out)?;
        }
        Ok(())
    }
}

fn define(tokens: &[Token]) -> Macro {
    match split_arguments(tokens).filter(|_| tokens[0].is_joined) {
        Some((names, body)) => {
            let names = names.iter().filter_map(|name| Some(name.first()?.text.clone()));
            Macro { parameters: Some(names.collect()), body: body.to_vec() }
        }
        None => Macro { parameters: None, body: tokens.to_vec() },
    }
}

/// What stands between the commas of the brackets that `tokens` begin with, and what follows those.
fn split_arguments(tokens: &[Token]) -> Option<(Vec<&[Token]>, &[Token])> {
    tokens.first().filter(|first| &*first.text == "(")?;
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(&*token.text == "(") - i32::from(&*token.text == ")");
        if depth == 0 || depth == 1 && &*token.text == "," {
            arguments.push(&tokens[std::mem::replace(&mut start, at + 1)..at]);
        }
        if depth == 0 {
            return Some((arguments, &tokens[start..]));
        }
    }
    None
}

impl Script {
    pub(super) fn load(name: &str, read: Read) -> Result<Self, ScriptError> {
        let mut script = Self { name: name.into(), tokens: Vec::new(), next: 0 };
        Preprocessor { read, macros: BTreeMap::new(), work: 0 }.include(name.into(), 0, &mut script.tokens)?;
        Ok(script)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.next == self.tokens.len()
    }

    /// Takes the next token if it is this one.
    pub(super) fn take(&mut self, wanted: &str) -> bool {
        self.take_if(|text| (text == wanted).then_some(())).is_some()
    }

    pub(super) fn expect(&mut self, wanted: &str) -> Result<(), ScriptError> {
        if self.take(wanted) { Ok(()) } else { Err(self.lacks(wanted)) }
    }

    /// Takes the next token if it is a string.
    pub(super) fn string(&mut self) -> Option<String> {
        self.take_if(|text| text.strip_prefix('"').map(str::to_owned))
    }

    /// An expression. `$evalint` and `$evalfloat` are as good as brackets around one.
    pub(super) fn number(&mut self) -> Result<f32, ScriptError> {
        let value = self.conditional(0)?;
        Ok(if value.is_nan() { 0.0 } else { value.clamp(-LARGEST, LARGEST) })
    }

    /// One term alone, since the value that follows it may begin with a minus.
    pub(super) fn index(&mut self) -> Result<i32, ScriptError> {
        self.operand(0).map(|index| index as i32)
    }

    /// An error at the next token.
    pub(super) fn lacks(&self, wanted: &str) -> ScriptError {
        match self.tokens.get(self.next) {
            Some(found) => found.error(format!("expected {wanted}, not {:?}", found.text)),
            None => {
                ScriptError { file: self.name.clone(), line: None, cause: format!("it ends where {wanted} should be") }
            }
        }
    }

    fn take_if<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        read(&self.tokens.get(self.next)?.text).inspect(|_| self.next += 1)
    }

    fn conditional(&mut self, depth: usize) -> Result<f32, ScriptError> {
        let condition = self.binary(0, depth)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let if_so = self.conditional(depth + 1)?;
        self.expect(":")?;
        self.conditional(depth + 1).map(|if_not| if condition != 0.0 { if_so } else { if_not })
    }

    fn binary(&mut self, level: usize, depth: usize) -> Result<f32, ScriptError> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(depth) };
        let mut value = self.binary(level + 1, depth)?;
        while let Some((_, apply)) = operators.iter().find(|(sign, _)| self.take(sign)) {
            value = apply(value, self.binary(level + 1, depth)?);
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Result<f32, ScriptError> {
        const PREFIXES: [Operator<Unary>; 4] = [
            ("-", |value| -value),
            ("!", |value| f32::from(value == 0.0)),
            ("$evalint", f32::trunc),
            ("$evalfloat", |value| value),
        ];
        if depth > DEEPEST {
            Err(self.lacks("fewer brackets"))
        } else if let Some((_, apply)) = PREFIXES.iter().find(|(sign, _)| self.take(sign)) {
            self.operand(depth + 1).map(apply)
        } else if self.take("(") {
            let value = self.conditional(depth + 1)?;
            self.expect(")").map(|()| value)
        } else {
            // Real files have slips such as `0..30`, which read as far as they make sense.
            let is_number = |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || first == '.');
            self.take_if(|text| is_number(text).then(|| number::float(text))).ok_or_else(|| self.lacks("a number"))
        }
    }
}
