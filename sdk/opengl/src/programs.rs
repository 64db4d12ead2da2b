//! Compiled programs. Their text holds no material's numbers, so all passes of one shape share one.

#![expect(unsafe_code, reason = "calls OpenGL")]

use std::collections::hash_map::{Entry, HashMap};

use glow::HasContext;
use temblor_renderer::Result;
use temblor_renderer::glam::Vec4;

use crate::calls::Calls;
use crate::device::{Device, changes};
use crate::glsl::{ARRAY_NAMES, Text};
use crate::inputs::{Context, Inputs, Placement};
use crate::textures::{DEPTH_UNIT, DRAWN_UNIT, IMAGE_UNITS, LIGHT_STYLE_UNIT, LIGHTMAP_UNIT, POSE_UNIT};

#[derive(Clone, Copy)]
pub(crate) struct ProgramId(usize);

struct Program {
    handle: glow::Program,
    /// The vertex program's array of inputs, then the fragment program's, each with the values that it holds.
    arrays: [(Option<glow::UniformLocation>, Vec<Vec4>); 2],
}

#[derive(Default)]
pub(crate) struct Programs {
    list: Vec<Program>,
    /// Compiled halves by their text. Many programs share one.
    halves: HashMap<String, glow::Shader>,
    by_halves: HashMap<[glow::Shader; 2], ProgramId>,
    in_use: Option<glow::Program>,
    values: Vec<Vec4>,
}

impl Programs {
    pub(crate) fn count(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn get(&mut self, device: &Device, [vertex, fragment]: Text) -> Result<ProgramId> {
        let mut half = |kind, source| -> Result<_> {
            Ok(match self.halves.entry(source) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *compile(&device.gl, kind, new.key()).map(|shader| new.insert(shader))?,
            })
        };
        let halves = [half(glow::VERTEX_SHADER, vertex)?, half(glow::FRAGMENT_SHADER, fragment)?];
        if let Some(&known) = self.by_halves.get(&halves) {
            return Ok(known);
        }
        let program = link(&device.gl, halves)?;
        self.in_use = Some(program.handle);
        self.list.push(program);
        Ok(*self.by_halves.entry(halves).or_insert(ProgramId(self.list.len() - 1)))
    }

    /// Makes a program current with the values of these inputs. Its vertex half gets them for each copy in turn.
    pub(crate) fn run(
        &mut self,
        device: &Device,
        id: ProgramId,
        inputs: &Inputs,
        context: &Context,
        copies: &[Placement],
    ) {
        self.run_with(device, id, |half, values| {
            for placement in if half == 0 { copies } else { &copies[..1] } {
                inputs[half].iter().for_each(|input| input.write(context, placement, values));
            }
        });
    }

    /// Makes a program current whose only input is one vector for its fragment half.
    pub(crate) fn run_on_pixels(&mut self, device: &Device, id: ProgramId, value: Vec4) {
        self.run_with(device, id, |half, values| values.extend((half == 1).then_some(value)));
    }

    fn run_with(&mut self, device: &Device, id: ProgramId, write: impl Fn(usize, &mut Vec<Vec4>)) {
        let program = &mut self.list[id.0];
        if changes(&mut self.in_use, program.handle) {
            // SAFETY: the context is current.
            unsafe { device.gl.use_program(self.in_use) }
        }
        for (half, (location, held)) in program.arrays.iter_mut().enumerate() {
            self.values.clear();
            write(half, &mut self.values);
            if self.values != *held {
                held.clone_from(&self.values);
                // SAFETY: the context is current.
                unsafe { device.gl.uniform_4_f32_slice(location.as_ref(), bytemuck::cast_slice(held)) }
            }
        }
    }
}

fn compile(gl: &Calls, kind: u32, source: &str) -> Result<glow::Shader> {
    // SAFETY: the context is current.
    unsafe {
        let shader = gl.create_shader(kind)?;
        gl.shader_source(shader, source);
        gl.compile_shader(shader);
        if !gl.get_shader_compile_status(shader) {
            return Err(format!("a program does not compile: {}\n{source}", gl.get_shader_info_log(shader)).into());
        }
        Ok(shader)
    }
}

/// Leaves the program in use.
fn link(gl: &Calls, halves: [glow::Shader; 2]) -> Result<Program> {
    // SAFETY: the context is current.
    unsafe {
        let handle = gl.create_program()?;
        halves.into_iter().for_each(|half| gl.attach_shader(handle, half));
        gl.link_program(handle);
        if !gl.get_program_link_status(handle) {
            return Err(format!("a program does not link: {}", gl.get_program_info_log(handle)).into());
        }
        gl.use_program(Some(handle));
        let images = (0..IMAGE_UNITS).map(|unit| (format!("image{unit}"), unit));
        let fixed = [
            ("lightmaps", LIGHTMAP_UNIT),
            ("light_styles", LIGHT_STYLE_UNIT),
            ("poses", POSE_UNIT),
            ("drawn", DRAWN_UNIT),
            ("depths", DEPTH_UNIT),
        ];
        for (name, unit) in images.chain(fixed.map(|(name, unit)| (name.to_owned(), unit))) {
            if let Some(location) = gl.get_uniform_location(handle, &name) {
                gl.uniform_1_i32(Some(&location), unit as i32);
            }
        }
        Ok(Program { handle, arrays: ARRAY_NAMES.map(|name| (gl.get_uniform_location(handle, name), Vec::new())) })
    }
}
