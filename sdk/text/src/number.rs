//! Lenient numbers: the longest decimal prefix of the text counts, and no prefix is 0.

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn sign(text: &[u8]) -> usize {
    usize::from(matches!(text.first(), Some(b'+' | b'-')))
}

/// The leading integer, held within `i32`: `2.5x` is 2.
#[doc(alias = "atoi")]
pub fn int(text: impl AsRef<[u8]>) -> i32 {
    let text = text.as_ref().trim_ascii_start();
    let step = if text.first() == Some(&b'-') { -1 } else { 1 };
    let unsigned = &text[sign(text)..];
    let append = |value: i32, digit: &u8| value.saturating_mul(10).saturating_add(step * i32::from(digit - b'0'));
    unsigned[..digits(unsigned)].iter().fold(0, append)
}

/// The leading real number, always finite: `2.5x` is 2.5 and `nan` is 0.
#[doc(alias = "atof")]
pub fn float(text: impl AsRef<[u8]>) -> f32 {
    let text = text.as_ref().trim_ascii_start();
    let mut end = sign(text);
    end += digits(&text[end..]);
    if text.get(end) == Some(&b'.') {
        end += 1 + digits(&text[end + 1..]);
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + sign(&text[end + 1..]);
        if let length @ 1.. = digits(&text[exponent..]) {
            end = exponent + length;
        }
    }
    let value = str::from_utf8(&text[..end]).ok().and_then(|number| number.parse::<f32>().ok());
    value.map_or(0.0, |value| value.clamp(f32::MIN, f32::MAX))
}

/// The first `N` numbers of a list like `"16 -8 24.5"`. Missing ones are 0.
pub fn floats<const N: usize>(text: impl AsRef<[u8]>) -> [f32; N] {
    let mut words = text.as_ref().split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    std::array::from_fn(|_| words.next().map_or(0.0, float))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_counts() {
        for (text, whole, real) in [
            ("2.5x", 2, 2.5),
            (" -7", -7, -7.0),
            (".5", 0, 0.5),
            ("1.0f", 1, 1.0),
            ("1e2", 1, 100.0),
            ("3e", 3, 3.0),
            ("sin", 0, 0.0),
            ("nan", 0, 0.0),
            ("-", 0, 0.0),
            ("-2147483648", i32::MIN, -2_147_483_648.0),
            ("99999999999", i32::MAX, 99_999_999_999.0),
            ("1e99", 1, f32::MAX),
        ] {
            assert_eq!((int(text), float(text)), (whole, real), "{text}");
        }
        assert_eq!(floats("16  -8.5"), [16.0, -8.5, 0.0]);
    }
}
