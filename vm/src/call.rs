//! A syscall's arguments, taken in order.

use bytemuck::Pod;

use crate::{Address, Fault, Memory, Ptr};

/// The longest string that a syscall copies in. Whole scripts fit, and no syscall does unbounded work on text.
const MAX_STRING: usize = 128 << 10;

/// One syscall in progress. Take every argument before writing any result, since the two may overlap.
pub struct Call<'a> {
    /// The caller's memory.
    pub memory: Memory<'a>,
    pub(crate) next: Ptr<i32>,
}

/// Where a string is to be written, with room for at least its NUL.
#[derive(Clone, Copy, Debug)]
pub struct Buffer {
    at: Address,
    size: usize,
}

impl Call<'_> {
    /// An integer.
    #[inline]
    pub fn int(&mut self) -> Result<i32, Fault> {
        let word = self.memory.read(self.next)?;
        self.next = self.next.address().field(size_of::<i32>());
        Ok(word)
    }

    /// Any value that is one word wide: a float, a handle, a set of flags.
    #[inline]
    pub fn word<T: Pod>(&mut self) -> Result<T, Fault> {
        self.int().map(bytemuck::cast)
    }

    /// Several floats.
    #[inline]
    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N], Fault> {
        let floats = self.memory.read(self.next.address().field(0))?;
        self.next = self.next.address().field(size_of::<[f32; N]>());
        Ok(floats)
    }

    /// A truth value.
    pub fn flag(&mut self) -> Result<bool, Fault> {
        Ok(self.int()? != 0)
    }

    /// An integer that `convert` must accept; `what` names it in the error.
    #[inline]
    pub fn checked<T>(&mut self, what: &'static str, convert: impl FnOnce(i32) -> Option<T>) -> Result<T, Fault> {
        let value = self.int()?;
        convert(value).ok_or(Fault::OutOfRange { what, value })
    }

    /// A length or a count.
    pub fn length(&mut self) -> Result<usize, Fault> {
        self.checked("length", |length| length.try_into().ok())
    }

    /// An index below `limit`.
    pub fn index(&mut self, what: &'static str, limit: usize) -> Result<usize, Fault> {
        self.checked(what, |index| index.try_into().ok().filter(|&index| index < limit))
    }

    /// An address, to be checked when it is used.
    #[inline]
    pub fn address(&mut self) -> Result<Address, Fault> {
        self.word().map(Address)
    }

    /// The address of a `T`, likewise.
    #[inline]
    pub fn ptr<T>(&mut self) -> Result<Ptr<T>, Fault> {
        Ok(self.address()?.field(0))
    }

    /// The same where it may be absent.
    #[inline]
    pub fn optional_ptr<T>(&mut self) -> Result<Option<Ptr<T>>, Fault> {
        Ok(Address::from_word(self.int()?).map(|address| address.field(0)))
    }

    /// A copy of the value that the argument points to.
    #[inline]
    pub fn value<T: Pod>(&mut self) -> Result<T, Fault> {
        let at = self.ptr()?;
        self.memory.read(at)
    }

    /// The same where it may be absent.
    #[inline]
    pub fn optional_value<T: Pod>(&mut self) -> Result<Option<T>, Fault> {
        self.optional_ptr()?.map(|at| self.memory.read(at)).transpose()
    }

    /// A copy of a string.
    pub fn string(&mut self) -> Result<Vec<u8>, Fault> {
        self.optional_string()?.ok_or(Fault::Null)
    }

    /// The same where it may be absent.
    pub fn optional_string(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        Ok(self.lend_string()?.map(<[u8]>::to_vec))
    }

    /// A string where it lies, which suits the last argument of a frequent call.
    pub fn last_string(&mut self) -> Result<&[u8], Fault> {
        self.lend_string()?.ok_or(Fault::Null)
    }

    fn lend_string(&mut self) -> Result<Option<&[u8]>, Fault> {
        let Some(at) = Address::from_word(self.int()?) else { return Ok(None) };
        match self.memory.string_within(at, MAX_STRING)? {
            text if text.len() == MAX_STRING => Err(Fault::abort("a string is longer than the limit of 128 KiB")),
            text => Ok(Some(text)),
        }
    }

    /// Two words: a buffer and its size.
    pub fn buffer(&mut self) -> Result<Buffer, Fault> {
        let at = self.address()?;
        Ok(Buffer { at, size: self.checked("buffer size", |size| size.try_into().ok().filter(|&size| size > 0))? })
    }

    /// Writes as much of `text` as fits, and a NUL.
    pub fn fill(&mut self, buffer: Buffer, text: &[u8]) -> Result<(), Fault> {
        let (bytes, length) = (self.memory.bytes_mut(buffer.at, buffer.size)?, text.len().min(buffer.size - 1));
        bytes[..length].copy_from_slice(&text[..length]);
        bytes[length] = 0;
        Ok(())
    }

    /// Takes a [`Call::buffer`] and fills it.
    pub fn answer_text(&mut self, text: impl AsRef<[u8]>) -> Result<(), Fault> {
        let buffer = self.buffer()?;
        self.fill(buffer, text.as_ref())
    }

    /// Takes a [`Call::ptr`] and writes to it.
    pub fn answer<T: Pod>(&mut self, value: &T) -> Result<(), Fault> {
        let at = self.ptr()?;
        self.memory.write(at, value)
    }
}
