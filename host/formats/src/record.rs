//! Reads the little-endian fields of one fixed-size record, in order.

use glam::{Vec2, Vec3};

/// The unread part of a record. Reading past its end gives zeros: parsers check lengths when they cut records.
pub(crate) struct Record<'a>(pub(crate) &'a [u8]);

impl<'a> Record<'a> {
    pub(crate) fn bytes<const N: usize>(&mut self) -> [u8; N] {
        let (field, rest) = self.0.split_first_chunk().unwrap_or((&[0; N], &[]));
        self.0 = rest;
        *field
    }

    pub(crate) fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.bytes())
    }

    pub(crate) fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.bytes())
    }

    pub(crate) fn i32(&mut self) -> i32 {
        i32::from_le_bytes(self.bytes())
    }

    pub(crate) fn f32(&mut self) -> f32 {
        f32::from_le_bytes(self.bytes())
    }

    pub(crate) fn vec2(&mut self) -> Vec2 {
        Vec2::new(self.f32(), self.f32())
    }

    pub(crate) fn vec3(&mut self) -> Vec3 {
        Vec3::new(self.f32(), self.f32(), self.f32())
    }

    /// A name in a field of `size` bytes. What follows its NUL is often junk.
    pub(crate) fn name(&mut self, size: usize) -> &'a [u8] {
        let field = self.take(size);
        field.split(|&byte| byte == 0).next().unwrap_or(field)
    }

    pub(crate) fn take(&mut self, size: usize) -> &'a [u8] {
        let (field, rest) = self.0.split_at(size.min(self.0.len()));
        self.0 = rest;
        field
    }
}
