//! Info strings: `\key\value\key\value`.

use bstr::{BStr, BString, ByteSlice};

/// An info string. Keys ignore case, and the first match wins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info(BString);

/// A key or value that an info string cannot carry.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} cannot go in an info string, which has no room for \\, ; or \"")]
pub struct BadInfoText(pub BString);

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
    fn setting_replaces_every_copy_and_refuses_separators() {
        let mut info = Info::new(r"\ip\1\name\Ann\IP\2");
        info.set("ip", "localhost").unwrap();
        assert_eq!(info.as_bstr(), r"\name\Ann\ip\localhost");
        assert!(info.set("name", r"x\ip\3").is_err());
        assert_eq!(info.get("name"), "Ann");
    }
}
