//! A buffer that is only appended to, until a level ends.

#![expect(unsafe_code, reason = "calls OpenGL")]

use glow::{COPY_READ_BUFFER, COPY_WRITE_BUFFER, HasContext};
use temblor_renderer::Result;

use crate::calls::Calls;

pub(crate) struct Arena {
    /// Another after each time that it grows.
    pub(crate) buffer: glow::Buffer,
    /// In bytes.
    used: i32,
    capacity: i32,
}

impl Arena {
    const LEAST_CAPACITY: i32 = 1 << 20;

    pub(crate) fn new(gl: &Calls) -> Result<Self> {
        // SAFETY: the context is current.
        Ok(Self { buffer: unsafe { gl.create_buffer()? }, used: 0, capacity: 0 })
    }

    /// A new buffer follows, as writing over what a frame may still read makes a driver wait or copy.
    pub(crate) fn clear(&mut self) {
        (self.used, self.capacity) = (0, 0);
    }

    /// Returns the number of the first new element.
    pub(crate) fn append<T: bytemuck::Pod>(&mut self, gl: &Calls, elements: &[T]) -> Result<usize> {
        let needed = i32::try_from(self.used as usize + size_of_val(elements)).map_err(|_| "the meshes pass 2 GiB")?;
        // SAFETY: the context is current, and every range is within its buffer.
        unsafe {
            if needed > self.capacity || self.capacity == 0 {
                self.capacity = needed.saturating_mul(2).max(Self::LEAST_CAPACITY);
                let old = std::mem::replace(&mut self.buffer, gl.create_buffer()?);
                gl.bind_buffer(COPY_WRITE_BUFFER, Some(self.buffer));
                gl.buffer_data_size(COPY_WRITE_BUFFER, self.capacity, glow::STATIC_DRAW);
                if self.used > 0 {
                    gl.bind_buffer(COPY_READ_BUFFER, Some(old));
                    gl.copy_buffer_sub_data(COPY_READ_BUFFER, COPY_WRITE_BUFFER, 0, 0, self.used);
                }
                gl.delete_buffer(old);
            }
            gl.bind_buffer(COPY_WRITE_BUFFER, Some(self.buffer));
            gl.buffer_sub_data_u8_slice(COPY_WRITE_BUFFER, self.used, bytemuck::cast_slice(elements));
        }
        Ok(std::mem::replace(&mut self.used, needed) as usize / size_of::<T>())
    }
}
