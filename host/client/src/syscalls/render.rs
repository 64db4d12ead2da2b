//! Assets and drawing.

use glam::Vec3;
use temblor_abi::syscall::Render;
use temblor_abi::{GlConfig, Orientation, PolyVert};
use temblor_scene::{Scene, Size};
use temblor_text::{number, write_terminated};
use temblor_vm::{Call, Fault};

use crate::state::State;

/// Stock modules stop loading player models when this is low, and there is no pool to run out of.
const PLENTY_OF_MEMORY: i32 = 1 << 30;
const MAX_CORNERS: usize = 64;
const MAX_POLYGONS: usize = 4096;

impl State {
    pub(super) fn render(&mut self, which: Render, call: &mut Call<'_>) -> Result<i32, Fault> {
        let scene = &mut self.scene;
        match which {
            Render::GetGlConfig => call.answer(&gl_config(scene))?,
            Render::MemoryRemaining => return Ok(PLENTY_OF_MEMORY),
            // Only one that is asked for in the middle of another gets here.
            Render::UpdateScreen => {}
            Render::LoadWorld => {
                let map = self.load_map(call)?;
                self.scene.load_world(map.location.path.as_bstr(), map.bsp.clone()).map_err(Fault::abort)?;
            }
            Render::RegisterModel => return Ok(scene.register_model(&call.string()?).0),
            Render::RegisterSkin => return Ok(scene.register_skin(&call.string()?).0),
            Render::RegisterShader => return Ok(scene.register_shader(&call.string()?).0),
            Render::RegisterShaderNoMip => return Ok(scene.register_shader_no_mip(&call.string()?).0),
            Render::RegisterFont => super::fonts::register_baked(scene, &self.services, call)?,
            Render::RemapShader => {
                let (old, new, offset) = (call.string()?, call.string()?, call.optional_string()?);
                scene.remap_shader(&old, &new, offset.map_or(0.0, number::float));
            }
            Render::ClearScene => scene.clear_scene(),
            Render::AddEntity => scene.add_entity(&call.value()?).map_err(Fault::abort)?,
            Render::AddPoly | Render::AddPolys => {
                let (shader, corners, first) =
                    (call.word()?, call.index("corner count", MAX_CORNERS + 1)?, call.ptr()?);
                let polygons =
                    if which == Render::AddPolys { call.index("polygon count", MAX_POLYGONS + 1)? } else { 1 };
                let mut all = call.memory.read_all(first, corners * polygons)?;
                let polygon = &mut [PolyVert::default(); MAX_CORNERS][..corners];
                for _ in 0..polygons {
                    polygon.iter_mut().zip(&mut all).for_each(|(corner, read)| *corner = read);
                    scene.add_polygon(shader, polygon);
                }
            }
            Render::AddLight | Render::AddAdditiveLight => {
                let add = if which == Render::AddLight { Scene::add_light } else { Scene::add_additive_light };
                add(scene, call.value()?, call.word()?, call.floats()?.into());
            }
            Render::RenderScene => scene.render_scene(&call.value()?),
            Render::SetColor => scene.set_color(call.optional_value()?),
            Render::DrawStretchPic => scene.draw_picture(call.floats()?, call.floats()?, call.word()?),
            Render::ModelBounds => {
                let bounds = scene.model_bounds(call.word()?);
                answer_vectors(call, [bounds.min, bounds.max])?;
            }
            Render::LerpTag => {
                let to = call.ptr()?;
                let tag = scene.lerp_tag(call.word()?, call.int()?, call.int()?, call.word()?, call.last_string()?);
                call.memory.write(to, &tag.unwrap_or(Orientation::IDENTITY))?;
                return Ok(tag.is_some().into());
            }
            Render::LightForPoint => {
                let Some(light) = scene.light_for_point(call.value()?) else { return Ok(0) };
                answer_vectors(call, [light.ambient, light.directed, light.direction])?;
                return Ok(1);
            }
            Render::MarkFragments => {
                let (corners, first, projection) = (call.length()?.min(MAX_CORNERS), call.ptr()?, call.value()?);
                let (point_room, points, fragment_room, fragments) =
                    (call.length()?, call.ptr()?, call.length()?, call.ptr()?);
                let polygon = &mut [Vec3::ZERO; MAX_CORNERS][..corners];
                polygon.iter_mut().zip(call.memory.read_all(first, corners)?).for_each(|(to, read)| *to = read);
                let marks = scene.mark_fragments(polygon, projection, point_room, fragment_room);
                call.memory.write_all(points, &marks.points)?;
                call.memory.write_all(fragments, &marks.fragments)?;
                return Ok(marks.fragments.len() as i32);
            }
        }
        Ok(0)
    }
}

fn answer_vectors<const N: usize>(call: &mut Call<'_>, vectors: [Vec3; N]) -> Result<(), Fault> {
    let addresses = [(); N].map(|()| call.ptr());
    addresses.into_iter().zip(vectors).try_for_each(|(to, vector)| call.memory.write(to?, &vector))
}

fn gl_config(scene: &Scene) -> GlConfig {
    let (Size { width, height }, renderer) = (scene.size(), scene.description());
    let mut config = GlConfig {
        max_texture_size: renderer.max_image_side.cast_signed(),
        texture_units: 2,
        color_bits: 24,
        depth_bits: 24,
        width: width.cast_signed(),
        height: height.cast_signed(),
        aspect: width as f32 / height as f32,
        threaded: scene.settings.threads.into(),
        ..GlConfig::default()
    };
    write_terminated(&mut config.renderer, renderer.device.as_bytes());
    write_terminated(&mut config.vendor, renderer.vendor.as_bytes());
    write_terminated(&mut config.version, renderer.version.as_bytes());
    config
}
