//! Joining strings, byte strings and numbers without loss.

use bstr::{BStr, BString};

/// Joins strings, byte strings and numbers into a [`BString`].
///
/// ```
/// let name: &[u8] = b"J\xfcrgen";
/// assert_eq!(temblor_text::text!(name, " has ", 3, " frags"), b"J\xfcrgen has 3 frags".as_slice());
/// ```
#[macro_export]
macro_rules! text {
    ($($piece:expr),* $(,)?) => {{
        let mut joined = ::std::vec::Vec::<u8>::new();
        $($crate::Piece::append_to(&$piece, &mut joined);)*
        $crate::BString::from(joined)
    }};
}

/// A value that [`text!`] can join.
pub trait Piece {
    /// Appends this value's text.
    fn append_to(&self, text: &mut Vec<u8>);
}

macro_rules! bytes_are_pieces {
    ($($kind:ty),*) => {$(
        impl Piece for $kind {
            fn append_to(&self, text: &mut Vec<u8>) {
                text.extend_from_slice(self.as_ref());
            }
        }
    )*};
}
bytes_are_pieces!(str, String, [u8], Vec<u8>, BStr, BString);

macro_rules! printables_are_pieces {
    ($($kind:ty),*) => {$(
        impl Piece for $kind {
            fn append_to(&self, text: &mut Vec<u8>) {
                text.extend_from_slice(self.to_string().as_bytes());
            }
        }
    )*};
}
printables_are_pieces!(char, u8, i8, u16, i16, u32, i32, u64, i64, usize, f32, f64, std::fmt::Arguments<'_>);

impl<const N: usize> Piece for [u8; N] {
    fn append_to(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(self);
    }
}

impl<T: Piece + ?Sized> Piece for &T {
    fn append_to(&self, text: &mut Vec<u8>) {
        T::append_to(self, text);
    }
}
