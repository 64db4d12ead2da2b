//! Turns a scene's contents and a camera into views with sorted draws.

mod autosprite;
mod camera;
mod contents;
mod draw_list;
mod effects;
mod flat;
mod models;
mod portal;
mod sky;
mod surfaces;

use std::ops::Range;
use std::sync::Arc;

use temblor_abi::{Bounds, RefEntityKind, RenderFlags};
use temblor_renderer::{DepthRange, MaterialId, MeshId, Span, Vertex};

use crate::assets::{Assets, MeshData};
use crate::frame::FrameData;
use crate::geometry::{Clipper, Frustum};
use crate::visibility::{Lists, Visibility};
use crate::world::World;
pub(crate) use camera::Camera;
pub(crate) use contents::Contents;
use draw_list::{DrawList, Owner, Piece};
pub(crate) use flat::{add_picture, finish_flat_views};

/// The far plane of a view without a world.
const DEPTH_WITHOUT_WORLD: f32 = 2048.0;

/// What a scene is made from.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub(crate) assets: &'a Assets,
    pub(crate) world: Option<&'a Arc<World>>,
    pub(crate) contents: &'a Contents,
}

/// Buffers that are kept from frame to frame.
#[derive(Default)]
pub(crate) struct Composer {
    main: DrawList,
    through_portal: DrawList,
    /// A portal is found in the worker's lists, so there is nothing to do while its own are made.
    portal_lists: Lists,
    clipper: Clipper,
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
            frame.fogs.clear();
            frame.fogs.extend(world.fogs.iter().map(|&(fog, _)| fog));
        }
        // The worker runs while the entities are added.
        ViewBuilder::new(frame, &mut self.main, camera, sources, lights).add_contents();
        let Some(world) = sources.world else {
            return self.main.finish(frame, camera.view(DEPTH_WITHOUT_WORLD));
        };
        let lists = visibility.wait();

        if let Some(remote) = portal::remote_camera(camera, world, &lists.surfaces, sources) {
            self.portal_lists.update(world, remote.viewpoint(world));
            let mut builder = ViewBuilder::new(frame, &mut self.through_portal, &remote, sources, lights);
            builder.add_contents();
            builder.add_world(world, &self.portal_lists, &mut self.clipper);
            self.through_portal.finish(frame, remote.view(self.portal_lists.depth));
        }
        ViewBuilder::new(frame, &mut self.main, camera, sources, lights).add_world(world, lists, &mut self.clipper);
        self.main.finish(frame, camera.view(lists.depth));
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
        let Sources { assets, world, contents } = sources;
        list.time = camera.time;
        Self { frame, list, camera, frustum: camera.frustum(), assets, world: world.map(Arc::as_ref), contents, lights }
    }

    fn add_contents(&mut self) {
        let hidden = if self.camera.through_portal { RenderFlags::FIRST_PERSON } else { RenderFlags::THIRD_PERSON };
        for (number, entity) in self.contents.entities.iter().enumerate() {
            if entity.flags.intersects(hidden) {
                continue;
            }
            let depth_range =
                if entity.flags.contains(RenderFlags::DEPTH_HACK) { DepthRange::Near } else { DepthRange::Full };
            let owner = Owner { rank: number as u16, time_offset: entity.shader_time, depth_range, ..Owner::WORLD };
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

    /// Puts triangles that exist for this frame alone into its mesh, turned to the eye if their material asks.
    fn shape(
        &mut self,
        material: MaterialId,
        owner: Owner,
        vertices: impl IntoIterator<Item = Vertex>,
        indexes: impl IntoIterator<Item = u32>,
    ) -> Piece {
        let first_vertex = self.frame.vertices.len();
        let indexes = if self.frame.is_full() { Span::default() } else { self.frame.add_shape(vertices, indexes) };
        if let Some(kind) = self.assets.materials[self.assets.materials.shown(material)].autosprite {
            let facing = self.camera.facing(&self.frame.instances[owner.instance as usize]);
            let (vertices, indexes) =
                (&mut self.frame.vertices[first_vertex..], &mut self.frame.indexes[indexes.range()]);
            autosprite::turn(kind, facing, vertices, indexes, first_vertex as u32);
        }
        Piece { material, mesh: MeshId::FRAME, indexes, fog: None }
    }

    /// A surface of a static mesh as it is, or a turned copy if its material is an autosprite.
    fn turned_if_asked(&mut self, piece: Piece, owner: Owner, mesh: &MeshData, vertices: Range<usize>) -> Piece {
        if self.assets.materials[self.assets.materials.shown(piece.material)].autosprite.is_none() {
            return piece;
        }
        let instance = self.frame.instances[owner.instance as usize];
        let indexes = mesh.indexes[piece.indexes.range()].iter().map(|index| index - vertices.start as u32);
        let posed = vertices.clone().map(|number| mesh.posed(number, &instance));
        Piece { fog: piece.fog, ..self.shape(piece.material, owner, posed, indexes) }
    }

    fn add(&mut self, piece: Piece, owner: Owner) {
        self.list.add(&self.assets.materials, piece, owner);
    }
}
