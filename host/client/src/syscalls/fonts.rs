//! Scalable text.

use temblor_abi::Font;
use temblor_scene::Scene;
use temblor_vm::{Call, Fault};

pub(super) fn metrics(call: &mut Call<'_>) -> Result<i32, Fault> {
    let font = call.checked("font", Font::from_number)?;
    call.answer(Scene::font_metrics(font)).map(|()| 0)
}

pub(super) fn draw(scene: &mut Scene, call: &mut Call<'_>) -> Result<i32, Fault> {
    let (pen, font, size) = (call.floats()?, call.checked("font", Font::from_number)?, call.word()?);
    let (text, length) = (call.address()?, call.length()?);
    scene.draw_text(pen, font, size, call.memory.bytes(text, length)?);
    Ok(0)
}
