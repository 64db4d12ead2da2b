//! A buffer for one frame's own triangles. Where the driver allows, it stays mapped, and filling it is a plain copy.

#![expect(unsafe_code, reason = "calls OpenGL, and writes to memory that it maps")]

use std::ptr::NonNull;

use glow::{COPY_WRITE_BUFFER, HasContext};
use temblor_renderer::Result;

use crate::device::Device;

const LEAST_CAPACITY: i32 = 1 << 20;
const MAPPED: u32 = glow::MAP_WRITE_BIT | glow::MAP_PERSISTENT_BIT | glow::MAP_COHERENT_BIT;

#[derive(Default)]
pub(crate) struct Stream {
    buffer: Option<glow::Buffer>,
    /// All of the buffer.
    mapping: Option<NonNull<[u8]>>,
    /// Follows the last draw that reads the mapping.
    in_use_until: Option<glow::Fence>,
}

impl Stream {
    /// For when all the draws that read it have been made.
    pub(crate) fn retire(&mut self, device: &Device) -> Result {
        if self.mapping.is_some() {
            // SAFETY: the context is current.
            self.in_use_until = Some(unsafe { device.gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0)? });
        }
        Ok(())
    }

    /// Lays the parts end to end, and returns the buffer if it is a new one. It must have been retired since the last time.
    pub(crate) fn fill(&mut self, device: &Device, parts: [&[u8]; 2]) -> Result<Option<glow::Buffer>> {
        let length = i32::try_from(parts[0].len() + parts[1].len()).map_err(|_| "a frame's mesh passes 2 GiB")?;
        self.wait(device);
        let is_new = self.buffer.is_none() || self.mapping.is_some_and(|mapping| mapping.len() < length as usize);
        if is_new {
            self.replace(device, length.saturating_mul(2).max(LEAST_CAPACITY))?;
        }
        let gl = &device.gl;
        match self.mapping {
            // SAFETY: the buffer is alive and holds both parts, and no draw reads it any longer.
            Some(mapping) => unsafe {
                let start = mapping.cast::<u8>().as_ptr();
                start.copy_from_nonoverlapping(parts[0].as_ptr(), parts[0].len());
                start.add(parts[0].len()).copy_from_nonoverlapping(parts[1].as_ptr(), parts[1].len());
            },
            // SAFETY: the context is current, and both ranges are within the buffer.
            None => unsafe {
                gl.bind_buffer(COPY_WRITE_BUFFER, self.buffer);
                gl.buffer_data_size(COPY_WRITE_BUFFER, length, glow::STREAM_DRAW);
                gl.buffer_sub_data_u8_slice(COPY_WRITE_BUFFER, 0, parts[0]);
                gl.buffer_sub_data_u8_slice(COPY_WRITE_BUFFER, parts[0].len() as i32, parts[1]);
            },
        }
        Ok(self.buffer.filter(|_| is_new))
    }

    fn wait(&mut self, device: &Device) {
        let Some(fence) = self.in_use_until.take() else { return };
        // SAFETY: the context is current, and the fence is deleted only here.
        unsafe {
            while device.gl.client_wait_sync(fence, glow::SYNC_FLUSH_COMMANDS_BIT, i32::MAX) == glow::TIMEOUT_EXPIRED {}
            device.gl.delete_sync(fence);
        }
    }

    fn replace(&mut self, device: &Device, capacity: i32) -> Result {
        let gl = &device.gl;
        self.mapping = None;
        // SAFETY: the context is current, and the old mapping, which ends with its buffer, is forgotten.
        unsafe {
            if let Some(old) = self.buffer.replace(gl.create_buffer()?) {
                gl.delete_buffer(old);
            }
            if device.keeps_mappings {
                gl.bind_buffer(COPY_WRITE_BUFFER, self.buffer);
                gl.buffer_storage(COPY_WRITE_BUFFER, capacity, None, MAPPED);
                let start = NonNull::new(gl.map_buffer_range(COPY_WRITE_BUFFER, 0, capacity, MAPPED));
                let start = start.ok_or("the driver has no memory for a frame's mesh")?;
                self.mapping = Some(NonNull::slice_from_raw_parts(start, capacity as usize));
            }
        }
        Ok(())
    }
}
