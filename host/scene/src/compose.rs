//! Turns a scene's contents and a camera into views with sorted draws.

mod autosprite;
mod camera;
mod contents;
mod draw_list;
mod effects;
mod flares;
mod flat;
mod models;
mod portal;
mod reshape;
mod sky;
mod sprites;
mod surfaces;
mod text;

use std::sync::Arc;

use temblor_abi::{Bounds, RefEntityKind, RenderFlags};
use temblor_renderer::{DepthRange, MaterialId, Span};

use crate::assets::{Assets, Lighting};
use crate::frame::FrameData;
use crate::geometry::{Clipper, Frustum};
use crate::visibility::{Lists, Visibility};
use crate::world::World;
use crate::{Graphics, Techniques};
pub(crate) use camera::Camera;
pub(crate) use contents::Contents;
use draw_list::{DrawList, Owner, Piece};
use flares::Fades;
pub(crate) use flat::{add_picture, finish_flat_views};
pub(crate) use text::add_text;

/// The far plane of a view without a world.
const DEPTH_WITHOUT_WORLD: f32 = 2048.0;

/// What a scene is made from.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub(crate) assets: &'a Assets,
    pub(crate) world: Option<&'a Arc<World>>,
    pub(crate) contents: &'a Contents,
    pub(crate) graphics: &'a Graphics,
    pub(crate) extras: Extras,
    pub(crate) without: Techniques,
}

/// The materials that the engine draws with of its own accord, while the player asks for them.
#[derive(Clone, Copy)]
pub(crate) struct Extras {
    flare: Option<MaterialId>,
    shadow: Option<MaterialId>,
}

impl Extras {
    pub(crate) fn register(assets: &mut Assets, graphics: &Graphics) -> Self {
        let mut material = |wanted: bool, name: &[u8]| wanted.then(|| assets.material(name, Lighting::Model)).flatten();
        Self {
            flare: material(graphics.flares, b"flareShader"),
            shadow: material(graphics.projected_shadows, b"projectionShadow"),
        }
    }
}

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(crate) struct Composer {
    main: DrawList,
    through_portal: DrawList,
    /// A portal is found in the worker's lists, so there is nothing to do while its own are made.
    portal_lists: Lists,
    clipper: Clipper,
    fades: Fades,
}

impl Composer {
    /// Adds the camera's view to `frame`, after the view through a portal or mirror if it shows one.
    pub(crate) fn add_scene(
        &mut self,
        frame: &mut FrameData,
        camera: &Camera,
        sources: Sources,
        visibility: &mut Visibility,
    ) {
        let lights = Span { first: frame.lights.len() as u32, count: sources.contents.lights.len() as u32 };
        frame.lights.extend(&sources.contents.lights);
        if let Some(world) = sources.world {
            visibility.request(world, camera.viewpoint(world));
            frame.set_light_styles(&world.map.light_styles, camera.time);
            frame.fogs.clear();
            frame.fogs.extend(world.fogs.iter().map(|&(fog, _)| fog));
        }
        // The worker runs while the entities are added.
        ViewBuilder::new(frame, &mut self.main, camera, sources, lights).add_contents();
        let Some(world) = sources.world else {
            return self.main.finish(frame, camera.view(DEPTH_WITHOUT_WORLD));
        };
        let (lists, first_view) = (visibility.wait(), frame.views.len());

        if let Some(remote) = portal::remote_camera(camera, world, &lists.surfaces, sources) {
            self.portal_lists.update(world, remote.viewpoint(world));
            let mut builder = ViewBuilder::new(frame, &mut self.through_portal, &remote, sources, lights);
            builder.add_contents();
            builder.add_world(world, &self.portal_lists, &mut self.clipper);
            self.through_portal.finish(frame, remote.view(self.portal_lists.depth));
        }
        let mut builder = ViewBuilder::new(frame, &mut self.main, camera, sources, lights);
        builder.add_world(world, lists, &mut self.clipper);
        builder.add_flares(world, &mut self.fades);
        self.main.finish(frame, camera.view(lists.depth));
        // Pictures over the world stay sharp, so a second look at it after them is not scaled either.
        if frame.world_views == 0 || frame.world_views == first_view {
            frame.world_views = frame.views.len();
        }
    }
}

/// One view in the making. Each kind of thing that it draws has a module of its own.
struct ViewBuilder<'a> {
    frame: &'a mut FrameData,
    list: &'a mut DrawList,
    camera: &'a Camera,
    frustum: Frustum,
    assets: &'a Assets,
    world: Option<&'a World>,
    contents: &'a Contents,
    graphics: &'a Graphics,
    extras: Extras,
    without: Techniques,
    /// Where the contents' lights are among the frame's.
    lights: Span,
}

impl<'a> ViewBuilder<'a> {
    fn new(
        frame: &'a mut FrameData,
        list: &'a mut DrawList,
        camera: &'a Camera,
        sources: Sources<'a>,
        lights: Span,
    ) -> Self {
        let Sources { assets, world, contents, graphics, extras, without } = sources;
        (list.time, list.is_ungrouped) = (camera.time, without.contains(Techniques::GROUPING));
        Self {
            frame,
            list,
            camera,
            frustum: camera.frustum(),
            assets,
            world: world.map(Arc::as_ref),
            contents,
            graphics,
            extras,
            without,
            lights,
        }
    }

    fn add_contents(&mut self) {
        let hidden = if self.camera.through_portal { RenderFlags::FIRST_PERSON } else { RenderFlags::THIRD_PERSON };
        for (number, entity) in self.contents.entities.iter().enumerate() {
            if entity.flags.intersects(hidden) {
                continue;
            }
            let depth_range =
                if entity.flags.contains(RenderFlags::DEPTH_HACK) { DepthRange::Near } else { DepthRange::Full };
            let owner = Owner {
                rank: number as u16,
                time_offset: entity.shader_time,
                depth_range,
                shadow_plane: entity.shadow_plane,
                ..Owner::WORLD
            };
            match entity.kind {
                RefEntityKind::MODEL => self.add_model(entity, owner),
                RefEntityKind::PORTAL_SURFACE => {}
                _ => self.add_effect(entity, owner),
            }
        }
        self.add_polygons();
    }

    fn fog_at(&self, bounds: Bounds) -> Option<u32> {
        self.world?.fog_at(bounds)
    }

    fn add(&mut self, piece: Piece, owner: Owner) {
        self.list.add(&self.assets.materials, piece, owner);
    }
}
