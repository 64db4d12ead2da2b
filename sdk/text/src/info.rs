//! Info strings: `\key\value\key\value`.

use bstr::{BStr, BString, ByteSlice};

/// An info string. Keys ignore case, and the first match wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info(BString);

/// A key or value that an info string cannot carry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} cannot go in an info string, which has no room for \\, ; or \"")]
pub struct BadInfoText(pub BString);

/// Which pairs an info string does without when it has no room for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeaveOut {
    /// Those that the pairs before them leave no room for.
    Last,
    /// The longest, so that as many as can be stay.
    Longest,
}

impl Info {
    /// Wraps received text. The leading backslash may be absent.
    pub fn new(text: impl Into<BString>) -> Self {
        Self(text.into())
    }

    /// Checks that `text` can be a key or a value.
    pub fn check(text: &[u8]) -> Result<(), BadInfoText> {
        text.find_byteset(b"\\;\"").map_or(Ok(()), |_| Err(BadInfoText(text.into())))
    }

    /// Every key with its value, in order.
    pub fn pairs(&self) -> impl Iterator<Item = (&BStr, &BStr)> {
        let mut fields = self.0.strip_prefix(b"\\").unwrap_or(&self.0).split_str("\\").map(ByteSlice::as_bstr);
        std::iter::from_fn(move || Some((fields.next()?, fields.next()?)))
    }

    /// The value of `key`, or nothing if it is absent.
    #[doc(alias = "Info_ValueForKey")]
    pub fn get(&self, key: impl AsRef<[u8]>) -> &BStr {
        let found = self.pairs().find(|(name, _)| name.eq_ignore_ascii_case(key.as_ref()));
        found.map(|(_, value)| value).unwrap_or_default()
    }

    /// Gives `key` this value and no other.
    pub fn set(&mut self, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Result<(), BadInfoText> {
        let (key, value) = (key.as_ref(), value.as_ref());
        Self::check(key)?;
        Self::check(value)?;
        self.remove(key);
        self.0.extend([b"\\", key, b"\\", value].concat());
        Ok(())
    }

    /// Adds pairs in their order, and stays shorter than `limit`. Gives the keys of those that it has no room for or
    /// cannot carry.
    pub fn fill<T: AsRef<[u8]>>(&mut self, pairs: &[(T, T)], limit: usize, leave_out: LeaveOut) -> Vec<BString> {
        let pair = |place: usize| (pairs[place].0.as_ref(), pairs[place].1.as_ref());
        let length = |place: usize| pair(place).0.len() + pair(place).1.len() + 2;
        let mut kept: Vec<usize> = (0..pairs.len()).collect();
        if leave_out == LeaveOut::Longest {
            kept.sort_by_key(|&place| length(place));
        }
        let (mut total, mut left_out) = (self.0.len(), Vec::new());
        kept.retain(|&place| {
            let (key, value) = pair(place);
            let fits = total + length(place) < limit && Self::check(key).and(Self::check(value)).is_ok();
            if fits {
                total += length(place);
            } else {
                left_out.push(BString::from(key));
            }
            fits
        });
        kept.sort_unstable();
        for (key, value) in kept.into_iter().map(pair) {
            self.0.extend([b"\\", key, b"\\", value].concat());
        }
        left_out
    }

    /// Removes every pair with this key.
    pub fn remove(&mut self, key: impl AsRef<[u8]>) {
        let kept = self.pairs().filter(|(name, _)| !name.eq_ignore_ascii_case(key.as_ref()));
        self.0 = kept.map(|(name, value)| crate::text!("\\", name, "\\", value)).collect();
    }

    /// The text as it is sent.
    pub fn as_bstr(&self) -> &BStr {
        self.0.as_bstr()
    }
}

impl AsRef<[u8]> for Info {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_ignore_case_and_the_first_wins() {
        let info = Info::new(r"n\Ann\g_redteam\\N\Bob\odd");
        assert_eq!(info.get("N"), "Ann");
        assert_eq!(info.get("g_redteam"), "");
        assert_eq!(info.get("odd"), "");
    }

    #[test]
    fn filling_keeps_the_order_and_names_what_it_leaves_out() {
        let pairs = [("a", "123456"), ("b", "x;"), ("c", "1234"), ("d", "1")];
        for (leave_out, kept, lost) in
            [(LeaveOut::Last, r"\k\v\a\123456\d\1", ["b", "c"]), (LeaveOut::Longest, r"\k\v\c\1234\d\1", ["b", "a"])]
        {
            let mut info = Info::new(r"\k\v");
            assert_eq!(info.fill(&pairs, 20, leave_out), lost);
            assert_eq!(info.as_bstr(), kept);
        }
    }

    #[test]
    fn setting_replaces_every_copy_and_refuses_separators() {
        let mut info = Info::new(r"\ip\1\name\Ann\IP\2");
        info.set("ip", "localhost").unwrap();
        assert_eq!(info.as_bstr(), r"\name\Ann\ip\localhost");
        assert!(info.set("name", r"x\ip\3").is_err());
        assert_eq!(info.get("name"), "Ann");
    }
}
