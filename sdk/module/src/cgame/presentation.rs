//! Drawing and sound that need a world.

use temblor_abi::syscall::{Extension, Render, Sound};
use temblor_abi::{EntityId, MarkFragment, RefDef, ShaderId, SoundChannel, SoundId, Vec3};

use super::Host;
use crate::call::{Text, call};
use crate::media::handle;

/// The map's light at a point. Colours run from 0 to 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Light {
    /// From all sides.
    pub ambient: Vec3,
    /// From `direction`.
    pub directed: Vec3,
    /// Towards the light.
    pub direction: Vec3,
}

impl Host {
    /// Loads `maps/NAME.bsp` for drawing.
    pub fn load_world(&self, path: impl AsRef<[u8]>) {
        call!(self, Render::LoadWorld, &Text::new(path));
    }

    /// A material, or a plain image with mipmaps: for sprites, marks and shells.
    pub fn register_shader(&self, name: impl AsRef<[u8]>) -> Option<ShaderId> {
        handle(call!(self, Render::RegisterShader, &Text::new(name)), ShaderId)
    }

    /// Draws `new` wherever `old` is used, with its time starting at `seconds`. Equal names undo it.
    pub fn remap_shader(&self, old: impl AsRef<[u8]>, new: impl AsRef<[u8]>, seconds: f32) {
        call!(self, Render::RemapShader, &Text::new(old), &Text::new(new), &Text::new(seconds.to_string()));
    }

    /// Names the view that will be rendered, so that the host works out what it shows while entities are being added.
    pub fn announce_view(&self, view: &RefDef) {
        call!(self, Extension::AnnounceView, view);
    }

    /// The light at a point, if the map has a light grid.
    pub fn light_at(&self, point: Vec3) -> Option<Light> {
        let mut light = Light::default();
        let Light { ambient, directed, direction } = &mut light;
        (call!(self, Render::LightForPoint, &point, ambient, directed, direction) != 0).then_some(light)
    }

    /// Projects a convex polygon onto the drawn world, and hands each piece of surface under it to `piece`.
    pub fn project_mark(&self, polygon: &[Vec3], projection: Vec3, mut piece: impl FnMut(&[Vec3])) {
        const POINTS: usize = 384;
        const PIECES: usize = 128;
        let (mut points, mut pieces) = ([Vec3::ZERO; POINTS], [MarkFragment::default(); PIECES]);
        let corners = polygon.len();
        let count =
            call!(self, Render::MarkFragments, corners, polygon, &projection, POINTS, &mut points, PIECES, &mut pieces);
        for run in &pieces[..count as usize] {
            piece(&points[run.first_point as usize..][..run.point_count as usize]);
        }
    }

    /// Plays a sound at `origin`, or with none, wherever `entity` goes.
    pub fn start_sound(&self, sound: SoundId, entity: EntityId, channel: SoundChannel, origin: Option<Vec3>) {
        call!(self, Sound::Start, origin.as_ref(), entity, channel, sound);
    }

    /// Ends the loops of [`Host::add_loop`] unless they are added again. Call it at the start of each frame.
    pub fn clear_loops(&self) {
        call!(self, Sound::ClearLoops, false);
    }

    /// The same for lasting loops too.
    pub fn clear_all_loops(&self) {
        call!(self, Sound::ClearLoops, true);
    }

    /// Keeps an entity's one loop playing for this frame.
    pub fn add_loop(&self, sound: SoundId, entity: EntityId, origin: Vec3, velocity: Vec3) {
        call!(self, Sound::AddLoop, entity, &origin, &velocity, sound);
    }

    /// Keeps it playing until it is stopped.
    pub fn add_lasting_loop(&self, sound: SoundId, entity: EntityId, origin: Vec3) {
        call!(self, Sound::AddLastingLoop, entity, &origin, &Vec3::ZERO, sound);
    }

    /// Stops an entity's loop.
    pub fn stop_loop(&self, entity: EntityId) {
        call!(self, Sound::StopLoop, entity);
    }

    /// Moves the sounds that follow an entity.
    pub fn place_sounds(&self, entity: EntityId, origin: Vec3) {
        call!(self, Sound::UpdateEntityPosition, entity, &origin);
    }

    /// Places the listener, whose own entity's sounds are heard on both sides. The axes are forward, left and up.
    pub fn set_listener(&self, entity: EntityId, origin: Vec3, axes: [Vec3; 3], in_water: bool) {
        call!(self, Sound::SetListener, entity, &origin, &axes, in_water);
    }
}
