//! Arrays and sizes in the shapes in which they cross the C boundary.

#![expect(unsafe_code, reason = "a pointer and a length stand for a borrow")]

use std::marker::PhantomData;
use std::ops::{Deref, Range};

/// The first field of a struct that is passed by pointer: how many bytes its writer knew of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct StructSize(u32);

impl StructSize {
    /// The size of `T` in this build.
    pub const fn of<T>() -> Self {
        Self(size_of::<T>() as u32)
    }

    /// Whether a struct of this size has every field of `T`.
    pub const fn holds<T>(self) -> bool {
        self.0 as usize >= size_of::<T>()
    }
}

/// A borrowed array of values whose layout never changes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Slice<'a, T> {
    first: *const T,
    count: usize,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T> From<&'a [T]> for Slice<'a, T> {
    fn from(values: &'a [T]) -> Self {
        Self { first: values.as_ptr(), count: values.len(), borrow: PhantomData }
    }
}

// SAFETY: it is a shared borrow in all but its layout.
unsafe impl<T: Sync> Sync for Slice<'_, T> {}

impl<T> Deref for Slice<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        if self.count == 0 {
            return &[];
        }
        // SAFETY: the pointer and count came from one live borrow, on this side of the boundary or the other.
        unsafe { std::slice::from_raw_parts(self.first, self.count) }
    }
}

/// A borrowed array of records, which a newer host may have lengthened.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct List<'a, T> {
    first: *const T,
    count: usize,
    stride: StructSize,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T> From<&'a [T]> for List<'a, T> {
    fn from(records: &'a [T]) -> Self {
        Self { first: records.as_ptr(), count: records.len(), stride: StructSize::of::<T>(), borrow: PhantomData }
    }
}

// SAFETY: it is a shared borrow in all but its layout.
unsafe impl<T: Sync> Sync for List<'_, T> {}

impl<'a, T> List<'a, T> {
    /// The record with this number. Panics if there is none.
    pub fn at(&self, number: u32) -> &'a T {
        assert!((number as usize) < self.count, "record {number} of {}", self.count);
        assert!(self.stride.holds::<T>(), "the host is older than this renderer");
        // SAFETY: the lender has `count` records `stride` bytes apart, and each begins with a `T`.
        unsafe { &*self.first.byte_add(number as usize * self.stride.0 as usize) }
    }

    /// The records of a span, in order.
    pub fn span(&self, span: Span) -> impl ExactSizeIterator<Item = &'a T> {
        (span.first..span.end()).map(|number| self.at(number))
    }

    /// Every record, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a T> {
        self.span(Span::from(0..self.count))
    }
}

/// A run in some array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Span {
    /// Where it starts.
    pub first: u32,
    /// How long it is.
    pub count: u32,
}

impl Span {
    /// The first place after it.
    pub fn end(self) -> u32 {
        self.first + self.count
    }

    /// The same run, to index a slice with.
    pub fn range(self) -> Range<usize> {
        self.first as usize..self.end() as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { first: range.start as u32, count: range.len() as u32 }
    }
}

/// Up to `N` values, stored in place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Few<T, const N: usize> {
    count: u32,
    values: [T; N],
}

impl<T: Copy + Default, const N: usize> Default for Few<T, N> {
    fn default() -> Self {
        Self { count: 0, values: [T::default(); N] }
    }
}

impl<T, const N: usize> Few<T, N> {
    /// Whether it holds `N` values.
    pub fn is_full(&self) -> bool {
        self.count as usize == N
    }

    /// Appends `value`, or drops it if there is no room.
    pub fn push(&mut self, value: T) {
        if let Some(place) = self.values.get_mut(self.count as usize) {
            *place = value;
            self.count += 1;
        }
    }
}

impl<T: Copy + Default, const N: usize> FromIterator<T> for Few<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut few = Self::default();
        values.into_iter().for_each(|value| few.push(value));
        few
    }
}

impl<T, const N: usize> Deref for Few<T, N> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.values[..self.count as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_renderer_steps_over_fields_that_it_does_not_know() {
        let grown = [[1_u32, 100], [2, 200], [3, 300]];
        let List { first, count, stride, .. } = List::from(&grown[..]);
        let old = List::<u32> { first: first.cast(), count, stride, borrow: PhantomData };
        assert_eq!(old.iter().copied().collect::<Vec<_>>(), [1, 2, 3]);
    }

    #[test]
    fn few_keeps_the_first_values() {
        let few: Few<u8, 2> = [7, 8, 9].into_iter().collect();
        assert_eq!(*few, [7, 8]);
    }
}
