//! The info strings that the server puts together from others' text.

use temblor_abi::limits::MAX_STRING;
use temblor_net::Address;
use temblor_text::{BStr, BString, Info, LeaveOut, text};

/// An info string within the protocol's limit.
pub(crate) struct Fitted {
    pub(crate) info: Info,
    /// The keys that had to go, the longest pair's last.
    left_out: Vec<BString>,
}

impl Fitted {
    /// `head`, and then the pairs. The longest go until the rest fits.
    pub(crate) fn new(head: &[u8], pairs: impl Iterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>) -> Self {
        let pairs: Vec<_> = pairs.map(|(key, value)| (plain(key.as_ref()), plain(value.as_ref()))).collect();
        let mut info = Info::new(head);
        let left_out = info.fill(&pairs, MAX_STRING, LeaveOut::Longest);
        Self { info, left_out }
    }

    /// A client's userinfo, with the host's own `ip` in it.
    pub(crate) fn userinfo(text: &[u8], address: Address) -> Self {
        // A client could send the key too, and games differ in which they read.
        let is_its_own = |(key, _): &(&BStr, &BStr)| !plain(key).eq_ignore_ascii_case(b"ip");
        Self::new(&text!("\\ip\\", address.host()), Info::new(text).pairs().filter(is_its_own))
    }

    /// What is left out, if anything is, for people to read.
    pub(crate) fn loss(&self) -> Option<String> {
        const NAMED: usize = 8;
        let mut keys: Vec<_> =
            self.left_out.iter().rev().take(NAMED).map(|key| format!("{:.32}", key.to_string())).collect();
        keys.extend((self.left_out.len() > NAMED).then(|| format!("and {} more", self.left_out.len() - NAMED)));
        (!keys.is_empty()).then(|| format!("has no room for {} in its {} bytes", keys.join(", "), MAX_STRING - 1))
    }
}

/// Text that cannot end the line, the command or the quoted word that its info string is put in.
pub(crate) fn plain(text: &[u8]) -> BString {
    text.iter().filter(|byte| !byte.is_ascii_control() && !b";\"".contains(byte)).copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_keys_nor_values_can_break_out_or_forge_the_address() {
        let fitted = Fitted::userinfo(b"\\i;p\\1.2.3.4\\a\nquit\\b;c\x1b\\IP\\5", Address::LOCAL_SERVER);
        assert_eq!(fitted.info.as_bstr(), r"\ip\localhost\aquit\bc");
        assert_eq!(fitted.loss(), None);
    }

    #[test]
    fn the_address_stays_however_short_the_other_pairs_are() {
        let fitted = Fitted::userinfo(r"\a\b".repeat(255).as_bytes(), Address::LOCAL_SERVER);
        assert_eq!(fitted.info.as_bstr(), text!(r"\ip\localhost", r"\a\b".repeat(252)));
        assert_eq!(fitted.loss().unwrap(), "has no room for a, a, a in its 1023 bytes");
    }

    #[test]
    fn a_flood_of_pairs_is_counted() {
        let fitted = Fitted::new(b"", std::iter::repeat_n(("a", ""), 65_536));
        assert_eq!(fitted.info.as_bstr(), r"\a\".repeat(341).as_str());
        assert_eq!(fitted.loss().unwrap(), "has no room for a, a, a, a, a, a, a, a, and 65187 more in its 1023 bytes");
    }
}
