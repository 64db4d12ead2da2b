//! The sums of `#if` and `$evalint`.

use super::words::{Kind, Token};

const MAX_DEPTH: u32 = 64;
/// The binary operators, from those that bind least.
const RANKS: [&str; 10] = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"];

struct Sum<'a> {
    rest: &'a [Token],
    is_whole: bool,
}

pub(super) fn value(terms: &[Token], is_whole: bool) -> Result<f64, String> {
    let mut sum = Sum { rest: terms, is_whole };
    let value = sum.choice(0)?;
    sum.rest.first().map_or(Ok(value), |extra| Err(format!("{} makes no sense in a sum", extra.text)))
}

impl Sum<'_> {
    fn take(&mut self, word: &str) -> bool {
        self.rest.first().is_some_and(|next| next.is(word)) && self.rest.split_off_first().is_some()
    }

    fn choice(&mut self, depth: u32) -> Result<f64, &'static str> {
        let condition = self.operation(0, depth)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let (yes, _, no) = (self.choice(depth + 1)?, self.take(":"), self.choice(depth + 1)?);
        Ok(if condition != 0.0 { yes } else { no })
    }

    fn operation(&mut self, rank: usize, depth: u32) -> Result<f64, &'static str> {
        let Some(operators) = RANKS.get(rank) else { return self.term(depth) };
        let mut left = self.operation(rank + 1, depth)?;
        while let Some(operator) = operators.split(' ').find(|operator| self.take(operator)) {
            let value = apply(operator, left, self.operation(rank + 1, depth)?)?;
            left = if self.is_whole { value.trunc() } else { value };
        }
        Ok(left)
    }

    fn term(&mut self, depth: u32) -> Result<f64, &'static str> {
        let token = self.rest.split_off_first().filter(|_| depth < MAX_DEPTH);
        match token.ok_or(if depth < MAX_DEPTH { "a sum ends too soon" } else { "a sum is nested too deeply" })? {
            Token { kind: Kind::Number { value, .. }, .. } => Ok(if self.is_whole { value.trunc() } else { *value }),
            // As in C, a name that is no macro.
            Token { kind: Kind::Name, .. } => Ok(0.0),
            token if token.is("(") => self
                .choice(depth + 1)
                .and_then(|value| self.take(")").then_some(value).ok_or("a bracket is never closed")),
            token if token.is("-") => Ok(-self.term(depth + 1)?),
            token if token.is("+") => self.term(depth + 1),
            token if token.is("!") => Ok((self.term(depth + 1)? == 0.0).into()),
            token if token.is("~") => Ok(!(self.term(depth + 1)? as i64) as f64),
            _ => Err("a sum holds something that is no number"),
        }
    }
}

fn apply(operator: &str, a: f64, b: f64) -> Result<f64, &'static str> {
    let (x, y) = (a as i64, b as i64);
    Ok(match operator {
        "/" | "%" if b == 0.0 => return Err("there is a division by zero"),
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "+" => a + b,
        "-" => a - b,
        "<<" => x.wrapping_shl(y as u32) as f64,
        ">>" => x.wrapping_shr(y as u32) as f64,
        "&" => (x & y) as f64,
        "^" => (x ^ y) as f64,
        "|" => (x | y) as f64,
        "&&" => (a != 0.0 && b != 0.0).into(),
        "||" => (a != 0.0 || b != 0.0).into(),
        "!=" => (a != b).into(),
        _ => (operator.contains('<') && a < b || operator.contains('>') && a > b || operator.ends_with('=') && a == b)
            .into(),
    })
}
