//! The one place where a module's addresses are checked.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use crate::Fault;

/// An offset into a module's memory. It stays valid when the memory grows and moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address(pub u32);

/// The address of a `T`, which need not be aligned.
#[derive(Debug)]
pub struct Ptr<T>(Address, PhantomData<T>);

impl<T> Clone for Ptr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ptr<T> {}

impl Address {
    /// The address in a syscall's argument or `vmMain`'s answer. 0 is absent.
    pub fn from_word(word: i32) -> Option<Self> {
        (word != 0).then_some(Self(word.cast_unsigned()))
    }

    /// The `T` that lies `offset` bytes further on. Past 4 GiB it does not wrap, and so fails its check.
    pub fn field<T>(self, offset: usize) -> Ptr<T> {
        Ptr(Self(self.0.saturating_add(offset.try_into().unwrap_or(u32::MAX))), PhantomData)
    }
}

impl<T> Ptr<T> {
    /// The address without its type.
    pub fn address(self) -> Address {
        self.0
    }
}

/// A module's memory, borrowed between two calls into it.
pub struct Memory<'a>(pub(crate) &'a mut [u8], /** What the start of each range is masked with. */ pub(crate) u32);

impl Memory<'_> {
    #[inline]
    fn check(&self, Address(address): Address, length: u64) -> Result<Range<usize>, Fault> {
        let start = address & self.1;
        match u64::from(start).checked_add(length) {
            _ if length == 0 => Ok(0..0),
            _ if address == 0 => Err(Fault::Null),
            Some(end) if end <= self.0.len() as u64 => Ok(start as usize..end as usize),
            _ => Err(Fault::OutOfBounds { address, length }),
        }
    }

    /// A run of bytes.
    #[inline]
    pub fn bytes(&self, at: Address, length: usize) -> Result<&[u8], Fault> {
        Ok(&self.0[self.check(at, length as u64)?])
    }

    /// A run of bytes to write to.
    #[inline]
    pub fn bytes_mut(&mut self, at: Address, length: usize) -> Result<&mut [u8], Fault> {
        let range = self.check(at, length as u64)?;
        Ok(&mut self.0[range])
    }

    /// A copy of a value.
    #[inline]
    pub fn read<T: Pod>(&self, at: Ptr<T>) -> Result<T, Fault> {
        self.bytes(at.0, size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// Overwrites a value.
    #[inline]
    pub fn write<T: Pod>(&mut self, at: Ptr<T>, value: &T) -> Result<(), Fault> {
        self.write_all(at, std::slice::from_ref(value))
    }

    /// Copies of `count` values in a row.
    pub fn read_all<T: Pod>(&self, at: Ptr<T>, count: usize) -> Result<impl ExactSizeIterator<Item = T>, Fault> {
        let bytes = self.bytes(at.0, count.saturating_mul(size_of::<T>()))?;
        Ok(bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned))
    }

    /// Overwrites values in a row.
    #[inline]
    pub fn write_all<T: Pod>(&mut self, at: Ptr<T>, values: &[T]) -> Result<(), Fault> {
        self.bytes_mut(at.0, size_of_val(values))?.copy_from_slice(bytemuck::cast_slice(values));
        Ok(())
    }

    /// Copies bytes from one place to another, which may overlap.
    pub fn copy(&mut self, from: Address, to: Address, length: usize) -> Result<(), Fault> {
        let (from, to) = (self.check(from, length as u64)?, self.check(to, length as u64)?);
        self.0.copy_within(from, to.start);
        Ok(())
    }

    /// A NUL-terminated string, without the NUL.
    pub fn string(&self, at: Address) -> Result<&[u8], Fault> {
        self.string_within(at, usize::MAX)
    }

    /// The same, except that it also ends after `limit` bytes.
    pub fn string_within(&self, at: Address, limit: usize) -> Result<&[u8], Fault> {
        let rest = &self.0[self.check(at, limit.min(1) as u64)?.start..];
        match rest.iter().take(limit).position(|&byte| byte == 0) {
            Some(length) => Ok(&rest[..length]),
            None => rest.get(..limit).ok_or(Fault::Unterminated(at.0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_must_lie_wholly_inside() {
        let mut bytes = *b"\0abc\0xyz";
        let mut memory = Memory(&mut bytes, u32::MAX);
        assert_eq!(memory.read(Address(1).field::<u32>(0)).unwrap(), 0x0063_6261);
        assert!(memory.write(Address(4).field(0), &1_u32).is_ok());
        assert!(matches!(memory.write(Address(5).field(0), &1_u32), Err(Fault::OutOfBounds { .. })));
        assert!(matches!(memory.bytes(Address(u32::MAX), 2), Err(Fault::OutOfBounds { .. })));
        assert!(matches!(memory.read(Address(4).field::<u8>(1 << 32)), Err(Fault::OutOfBounds { .. })));
        assert!(memory.read_all(Address(4).field::<u32>(0), usize::MAX).is_err());
        assert!(matches!(memory.bytes(Address(0), 1), Err(Fault::Null)));
    }

    #[test]
    fn a_string_must_end_inside() {
        let mut bytes = *b"\0abc\0xyz";
        let memory = Memory(&mut bytes, u32::MAX);
        assert_eq!(memory.string(Address(1)).unwrap(), b"abc");
        assert!(matches!(memory.string(Address(5)), Err(Fault::Unterminated(5))));
        assert_eq!(memory.string_within(Address(5), 3).unwrap(), b"xyz");
        assert!(memory.string_within(Address(5), 4).is_err());
    }
}
