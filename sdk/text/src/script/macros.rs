//! What `#define` makes.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::words::{self, Kind, MAX_LENGTH, Token};
use crate::{BString, text};

const MAX_GLOBAL: usize = 1024;
const MAX_PARAMETERS: usize = 128;

/// Macros by their names.
#[derive(Clone, Default)]
pub struct Macros(BTreeMap<BString, Rc<Macro>>);

struct Macro {
    /// None for one that takes no brackets.
    parameters: Option<Vec<BString>>,
    body: Vec<Token>,
}

impl Macros {
    /// Adds one as `#define` would from this text, and says whether it could.
    pub fn define(&mut self, text: &[u8]) -> bool {
        let (mut tokens, fault) = words::split(text, &"a definition".into(), MAX_LENGTH);
        fault.is_none() && self.0.len() < MAX_GLOBAL && self.add(tokens.make_contiguous()).is_ok()
    }

    pub(super) fn add(&mut self, line: &[Token]) -> Result<(), String> {
        let (name, rest) =
            line.split_first().filter(|(name, _)| name.kind == Kind::Name).ok_or("a macro needs a name")?;
        let (mut body, has_brackets) =
            (VecDeque::from(rest.to_vec()), rest.first().is_some_and(|next| next.is("(") && !next.follows_space));
        let parameters = has_brackets.then(|| arguments(&mut body)).transpose()?;
        let parameters = parameters.map(|names| Vec::from_iter(names.concat().into_iter().map(|name| name.text)));
        if parameters.as_ref().is_some_and(|names| names.len() > MAX_PARAMETERS) {
            return Err(format!("a macro has over {MAX_PARAMETERS} parameters"));
        }
        self.0.insert(name.text.clone(), Rc::new(Macro { parameters, body: body.into() }));
        Ok(())
    }

    pub(super) fn remove(&mut self, name: &BString) {
        self.0.remove(name);
    }

    pub(super) fn has(&self, name: &Token) -> bool {
        self.0.contains_key(&name.text)
    }

    /// If `token` uses a macro, puts what that stands for at the front of `input`, adds its length to `work`, and says so.
    pub(super) fn expand(&self, token: &Token, input: &mut VecDeque<Token>, work: &mut usize) -> Result<bool, String> {
        let Some(Macro { parameters, body }) =
            self.0.get(&token.text).filter(|_| token.kind == Kind::Name).map(Rc::as_ref)
        else {
            return Ok(false);
        };
        let given = match parameters {
            Some(_) if !input.front().is_some_and(|next| next.is("(")) => return Ok(false),
            Some(_) => arguments(input)?,
            None => Vec::new(),
        };
        let argument = |name: &Token| {
            given.get(parameters.as_ref()?.iter().position(|own| name.kind == Kind::Name && *own == name.text)?)
        };
        let cost = |token: &Token| 1 + token.text.len() / 16;
        let (mut made, mut before) = (Vec::<Token>::new(), None::<&Token>);
        for word in body {
            let mut tokens = argument(word).cloned().unwrap_or_else(|| vec![word.clone()]);
            match before.replace(word) {
                _ if word.is("##") => tokens.clear(),
                Some(before) if before.is("#") && argument(word).is_some() => {
                    let text = tokens.iter().flat_map(|token| token.text.iter().copied()).take(MAX_LENGTH).collect();
                    (_, tokens) = (made.pop(), vec![Token { kind: Kind::String, text, ..word.clone() }]);
                }
                Some(before) if before.is("##") && !tokens.is_empty() => {
                    let glued = tokens.remove(0).text;
                    made.last_mut()
                        .filter(|last| last.text.len() < MAX_LENGTH)
                        .into_iter()
                        .for_each(|last| last.text = text!(last.text, glued));
                }
                _ => {}
            }
            *work += argument(word).unwrap_or(&tokens).iter().map(cost).sum::<usize>() + 1;
            if *work > super::MAX_WORK {
                return Err(super::ENDLESS.into());
            }
            made.extend(tokens);
        }
        for word in made.into_iter().rev() {
            input.push_front(Token { file: token.file.clone(), line: token.line, begins_line: false, ..word });
        }
        *work += 1;
        Ok(true)
    }
}

/// Takes `(a, b c, (d, e))` off the front of `input`.
pub(super) fn arguments(input: &mut VecDeque<Token>) -> Result<Vec<Vec<Token>>, String> {
    input.pop_front().filter(|first| first.is("(")).ok_or("a bracket is missing")?;
    let (mut all, mut depth) = (vec![Vec::new()], 0);
    while let Some(token) = input.pop_front() {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        match depth {
            ..0 => return Ok(all),
            0 if token.is(",") => all.push(Vec::new()),
            _ => all.last_mut().into_iter().for_each(|last| last.push(token.clone())),
        }
    }
    Err("a bracket is never closed".into())
}
