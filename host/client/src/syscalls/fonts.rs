//! Text: the host's scalable fonts, and those that the game data has as pictures.

use temblor_abi::{BakedFont, Font};
use temblor_files::GamePath;
use temblor_scene::Scene;
use temblor_services::Services;
use temblor_text::{until_nul, write_terminated};
use temblor_vm::{Call, Fault};

pub(super) fn metrics(call: &mut Call<'_>) -> Result<i32, Fault> {
    let font = call.checked("font", Font::from_number)?;
    call.answer(Scene::font_metrics(font)).map(|()| 0)
}

/// The name plays no part: there is one font of each size.
pub(super) fn register_baked(scene: &mut Scene, services: &Services, call: &mut Call<'_>) -> Result<(), Fault> {
    let (_name, points) = (call.int()?, call.int()?);
    let name = format!("fonts/fontImage_{}.dat", if points > 0 { points } else { 12 });
    let file = GamePath::parse(&name).ok().and_then(|path| services.read_file(&path).ok());
    let Some(mut font) = file.and_then(|file| bytemuck::try_pod_read_unaligned::<BakedFont>(&file).ok()) else {
        log::warn!("{name} is missing, or is not the {} bytes of a font", size_of::<BakedFont>());
        return Ok(());
    };
    font.glyphs.iter_mut().for_each(|glyph| glyph.shader = scene.register_shader_no_mip(until_nul(&glyph.shader_name)));
    write_terminated(&mut font.name, name.as_bytes());
    call.answer(&font)
}

pub(super) fn draw(scene: &mut Scene, call: &mut Call<'_>) -> Result<i32, Fault> {
    let (pen, font, size) = (call.floats()?, call.checked("font", Font::from_number)?, call.word()?);
    let (text, length) = (call.address()?, call.length()?);
    scene.draw_text(pen, font, size, call.memory.bytes(text, length)?);
    Ok(0)
}
