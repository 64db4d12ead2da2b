//! Drawing, sound and keys, which cgame and ui both have.

use std::num::NonZeroI32;

use temblor_abi::syscall::{Extension, Keys, Render, Sound};
use temblor_abi::{
    Bounds, Font, FontMetrics, GlConfig, Key, KeyCatcher, ModelId, Orientation, PolyVert, RefDef, RefEntity, ShaderId,
    SkinId, SoundChannel, SoundId, Vec3,
};

use crate::call::{Text, call, fetch};
use crate::{ClientSide, Host};

/// A rectangle, from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    /// The whole of a texture.
    pub const UNIT: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// The rectangle with this corner and size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether the point is inside.
    pub fn contains(self, x: f32, y: f32) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

pub(crate) fn handle<T>(number: i32, id: fn(i32) -> T) -> Option<T> {
    NonZeroI32::new(number).map(|number| id(number.get()))
}

/// Registering gives the same handle for the same name, and `None` if the asset does not load.
impl<S: ClientSide> Host<S> {
    /// The window's width and height in pixels. Ask in every frame: a module that asks is not restarted on a resize.
    pub fn window_size(&self) -> [i32; 2] {
        fetch(|size| call!(self, Extension::GetWindowSize, size))
    }

    /// The renderer and the window, as they are now. A module that learns the size only here is restarted on a resize.
    pub fn gl_config(&self) -> GlConfig {
        fetch(|config| call!(self, Render::GetGlConfig, config))
    }

    /// An MD3, or `*N` for an inline model of the map.
    pub fn register_model(&self, name: impl AsRef<[u8]>) -> Option<ModelId> {
        handle(call!(self, Render::RegisterModel, &Text::new(name)), ModelId)
    }

    /// A `.skin` file.
    pub fn register_skin(&self, name: impl AsRef<[u8]>) -> Option<SkinId> {
        handle(call!(self, Render::RegisterSkin, &Text::new(name)), SkinId)
    }

    /// A material, or a plain image, which is then clamped and has no mipmaps: for HUDs and menus.
    pub fn register_picture(&self, name: impl AsRef<[u8]>) -> Option<ShaderId> {
        handle(call!(self, Render::RegisterShaderNoMip, &Text::new(name)), ShaderId)
    }

    /// A sound effect.
    pub fn register_sound(&self, name: impl AsRef<[u8]>) -> Option<SoundId> {
        handle(call!(self, Sound::Register, &Text::new(name), 0), SoundId)
    }

    /// Forgets what was added since the last scene was drawn.
    pub fn clear_scene(&self) {
        call!(self, Render::ClearScene);
    }

    /// Adds to the scene.
    pub fn add_entity(&self, entity: &RefEntity) {
        call!(self, Render::AddEntity, entity);
    }

    /// Adds a convex polygon to the scene.
    pub fn add_polygon(&self, shader: ShaderId, corners: &[PolyVert]) {
        call!(self, Render::AddPoly, shader, corners.len(), corners);
    }

    /// Adds a light to the scene.
    pub fn add_light(&self, origin: Vec3, radius: f32, [red, green, blue]: [f32; 3]) {
        call!(self, Render::AddLight, &origin, radius, red, green, blue);
    }

    /// Draws the scene and starts an empty one.
    pub fn render_scene(&self, view: &RefDef) {
        call!(self, Render::RenderScene, view);
    }

    /// The colour of later pictures and text.
    pub fn set_color(&self, rgba: [f32; 4]) {
        call!(self, Render::SetColor, &rgba);
    }

    /// Draws `part` of a material, such as [`Rect::UNIT`], into `place` in window pixels.
    pub fn draw_picture(&self, place: Rect, part: Rect, shader: ShaderId) {
        let Rect { x, y, width, height } = place;
        let (right, bottom) = (part.x + part.width, part.y + part.height);
        call!(self, Render::DrawStretchPic, x, y, width, height, part.x, part.y, right, bottom, shader);
    }

    /// A font's measures.
    pub fn font_metrics(&self, font: Font) -> FontMetrics {
        fetch(|metrics| call!(self, Extension::GetFontMetrics, font as i32, metrics))
    }

    /// Draws a line from a point on its baseline, in window pixels. Colour codes are not read.
    pub fn draw_text(&self, [x, y]: [f32; 2], font: Font, size: f32, text: &[u8]) {
        call!(self, Extension::DrawText, x, y, font as i32, size, text, text.len());
    }

    /// The box of a model's first frame.
    pub fn model_bounds(&self, model: ModelId) -> Bounds {
        fetch(|Bounds { min, max }| call!(self, Render::ModelBounds, model, min, max))
    }

    /// A tag of the entity's model at the entity's blend of frames, in the model's space. A missing tag is the
    /// identity.
    pub fn tag(&self, entity: &RefEntity, name: impl AsRef<[u8]>) -> Orientation {
        let RefEntity { model, old_frame, frame, back_lerp, .. } = *entity;
        fetch(|tag| call!(self, Render::LerpTag, tag, model, old_frame, frame, 1.0 - back_lerp, &Text::new(name)))
    }

    /// Plays a sound that has no place.
    pub fn start_local_sound(&self, sound: SoundId, channel: SoundChannel) {
        call!(self, Sound::StartLocal, sound, channel);
    }

    /// Plays `intro` once and then repeats `repeated`, or the intro if that is empty.
    pub fn start_music(&self, intro: impl AsRef<[u8]>, repeated: impl AsRef<[u8]>) {
        call!(self, Sound::StartMusic, &Text::new(intro), &Text::new(repeated));
    }

    /// Stops the music.
    pub fn stop_music(&self) {
        call!(self, Sound::StopMusic);
    }

    /// Who takes key presses now.
    pub fn key_catcher(&self) -> KeyCatcher {
        KeyCatcher::from_bits_retain(call!(self, Keys::GetCatcher).cast_unsigned())
    }

    /// Replaces that, except that an open console stays open. A change releases every key.
    pub fn set_key_catcher(&self, catcher: KeyCatcher) {
        call!(self, Keys::SetCatcher, catcher);
    }

    /// Whether a key is held.
    pub fn key_is_down(&self, key: Key) -> bool {
        call!(self, Keys::IsDown, key) != 0
    }
}
