//! The calls that load a level.

use std::sync::Arc;

use temblor_abi::{ModelId, ShaderId, SkinId};
use temblor_files::{Files, GamePath};
use temblor_formats::bsp::Bsp;
use temblor_text::ByteSlice;

use crate::compose::Composer;
use crate::world::World;
use crate::{Scene, SceneError};

/// Assets.
impl Scene {
    /// Forgets the world, every handle and the frame so far. Files that the level asks for again are not decoded
    /// again; the rest are let go when its world is first drawn.
    pub fn begin_level(&mut self, files: Arc<Files>) {
        self.set_world(None);
        self.assets.begin_level(files);
    }

    /// Starts a film, which plays while the material that this gives is drawn. Also gives its length in seconds.
    pub fn screen_film(&mut self, path: &GamePath, repeats: bool) -> Result<(ShaderId, f64), String> {
        self.assets.screen_film(path, repeats).map_err(|error| error.to_string())
    }

    /// Makes `map` the world. `name` is for messages.
    #[doc(alias = "R_LoadWorldMap")]
    pub fn load_world(&mut self, name: &[u8], map: Arc<Bsp>) -> Result<(), SceneError> {
        if self.world.as_ref().is_none_or(|world| world.map.checksum != map.checksum) {
            let world = World::build(name.as_bstr(), map, &mut self.assets)?;
            self.set_world(Some(Arc::new(world)));
        }
        Ok(())
    }

    fn set_world(&mut self, world: Option<Arc<World>>) {
        (self.world, self.anchor) = (world, None);
        self.visibility.forget_world();
        self.composer = Composer::default();
        self.contents.clear_screen();
        self.frame.clear();
    }

    /// A model or a sprite of any format, or `*N` for a model of the world.
    pub fn register_model(&mut self, name: &[u8]) -> ModelId {
        let brush_models = self.world.as_ref().map_or(0, |world| world.map.models.len());
        self.assets.register_model(name, brush_models).unwrap_or(ModelId::NONE)
    }

    /// A `.skin` file.
    pub fn register_skin(&mut self, name: &[u8]) -> SkinId {
        self.assets.register_skin(name).unwrap_or(SkinId::NONE)
    }

    /// A scripted material, or else an image.
    pub fn register_shader(&mut self, name: &[u8]) -> ShaderId {
        self.assets.register_shader(name, true)
    }

    /// The same, but a plain image is clamped and gets no mipmaps.
    pub fn register_shader_no_mip(&mut self, name: &[u8]) -> ShaderId {
        self.assets.register_shader(name, false)
    }

    /// Draws `new` wherever `old` is used, with its time set back by `time_offset` seconds. Equal names undo that.
    pub fn remap_shader(&mut self, old: &[u8], new: &[u8], time_offset: f32) {
        self.assets.remap_material(old, new, if time_offset.is_finite() { time_offset } else { 0.0 });
    }
}
