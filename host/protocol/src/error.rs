/// Why a message could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum ProtocolError {
    #[error("the message ends too soon")]
    Truncated,
    #[error("the message holds bits that are no Huffman code")]
    BadCode,
    #[error("{value} is not a valid {what}")]
    OutOfRange { what: &'static str, value: i64 },
    #[error("{what} would exceed the limit of {limit} bytes")]
    TooLong { what: &'static str, limit: usize },
    #[error("too many reliable commands are unacknowledged")]
    CommandOverflow,
    #[error("reliable commands were lost")]
    LostCommands,
    #[error("there is no gamestate: the file is empty, or cut off before its level begins")]
    NoGamestate,
}

impl ProtocolError {
    pub(crate) fn out_of_range(what: &'static str, value: impl TryInto<i64>) -> Self {
        Self::OutOfRange { what, value: value.try_into().unwrap_or(i64::MAX) }
    }

    /// `value` as a count or an index, if it is at most `most`.
    pub(crate) fn at_most(what: &'static str, value: impl Into<i64>, most: usize) -> Result<usize, Self> {
        let value = value.into();
        usize::try_from(value).ok().filter(|&value| value <= most).ok_or(Self::OutOfRange { what, value })
    }
}
