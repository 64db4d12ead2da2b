//! A frame's way from its views to draw calls.

use std::marker::PhantomData;
use std::ops::Range;

use temblor_renderer::glam::IVec2;
use temblor_renderer::table::Canvas;
use temblor_renderer::*;

use crate::device::{Device, PassState};
use crate::foresight::Guess;
use crate::inputs::{Context, Placement};
use crate::materials::Materials;
use crate::meshes::Meshes;
use crate::order::{Order, is_sky};
use crate::passes::{Brightness, Paint, Use};
use crate::programs::Programs;
use crate::style::Style;
use crate::targets::{Targets, size_of_picture};
use crate::textures::Textures;

/// How many programs one frame may compile before they are needed.
const PROGRAMS_AHEAD: usize = 32;

/// The renderer that draws in the style `S`.
pub struct OpenGl<S> {
    device: Device,
    textures: Textures,
    meshes: Meshes,
    materials: Materials,
    programs: Programs,
    targets: Targets,
    /// The draws of the view in hand, as they are to be made.
    order: Order,
    /// The surfaces whose depths are drawn first.
    walls: Vec<Span>,
    /// Of the draw in hand.
    placements: Vec<Placement>,
    /// Asking for errors stalls a threaded driver, so it is done only after loading.
    has_new_assets: bool,
    style: PhantomData<S>,
}

impl<S: Style> Renderer for OpenGl<S> {
    const CANVAS: Canvas = Canvas::Gl;

    fn new(host: &Host) -> Result<Self> {
        let mut device = Device::new(host)?;
        host.describe(&device.description);
        Ok(Self {
            textures: Textures::new(&mut device)?,
            meshes: Meshes::new(&mut device)?,
            materials: Materials::default(),
            programs: Programs::default(),
            targets: Targets::new(S::OVER_SOLIDS),
            order: Order::default(),
            walls: Vec::new(),
            placements: Vec::new(),
            has_new_assets: false,
            style: PhantomData,
            device,
        })
    }

    /// Programs stay: the next level's materials will mostly have the same shapes.
    fn clear_assets(&mut self) -> Result {
        self.textures.clear(&mut self.device);
        self.meshes.clear();
        self.materials.clear();
        Ok(())
    }

    fn add_image(&mut self, image: &Image) -> Result {
        self.has_new_assets = true;
        self.textures.add_image(&mut self.device, image)
    }

    fn add_material(&mut self, material: &Material) -> Result {
        self.materials.add(material);
        Ok(())
    }

    fn add_mesh(&mut self, mesh: &Mesh) -> Result {
        self.has_new_assets = true;
        self.meshes.add(&mut self.device, mesh)
    }

    fn set_lightmaps(&mut self, lightmaps: &Lightmaps) -> Result {
        self.has_new_assets = true;
        self.textures.set_lightmaps(&mut self.device, lightmaps);
        Ok(())
    }

    fn draw(&mut self, host: &Host, frame: &Frame, pixels: &mut [u32]) -> Result {
        self.meshes.set_frame_mesh(&mut self.device, frame)?;
        self.textures.update(&mut self.device, frame);
        let world_size = self.targets.begin_frame(&mut self.device, host, frame)?;
        self.device.begin_frame(world_size);
        let mut views = frame.views.iter();
        for view in views.by_ref().take(frame.world_views as usize) {
            self.draw_view(frame, view, world_size, S::OVER_SOLIDS.is_some())?;
        }
        self.targets.end_world(&mut self.device, frame);
        for view in views {
            self.draw_view(frame, view, size_of_picture(frame), false)?;
        }
        self.targets.end_frame(&mut self.device, &mut self.programs, frame)?;
        if !pixels.is_empty() {
            self.device.read_pixels(frame, pixels);
        }
        // The first picture of a level, or of a new renderer, has enough to compile.
        if frame.world_views == 0 || !self.has_new_assets {
            self.look_ahead(frame.options)?;
        }
        if let Some(error) = std::mem::take(&mut self.has_new_assets).then(|| self.device.error()).flatten() {
            host.warn(&format!("OpenGL error {error:#x} while loading; some things may not be drawn"));
        }
        frame.tally.set(self.device.gl.take_tally());
        Ok(())
    }
}

impl<S: Style> OpenGl<S> {
    /// Compiles some of what the materials will probably need.
    fn look_ahead(&mut self, options: &Options) -> Result {
        let enough = self.programs.count() + PROGRAMS_AHEAD;
        while self.programs.count() < enough
            && let Some((material, guesses)) = self.materials.next_unprepared()
        {
            let style = S::SOLIDS.filter(|_| self.materials.is_opaque(material));
            for &Guess { streamed, posed, copied } in guesses {
                let wanted = Use { posed, copied, ..Use::plain(options, streamed, style) };
                self.materials.passes(&self.device, &mut self.programs, material, wanted)?;
            }
        }
        Ok(())
    }

    fn draw_view(&mut self, frame: &Frame, view: &View, size: IVec2, covers_solids: bool) -> Result {
        self.device.begin_view(frame, view, size);
        self.order.arrange(frame, view, &self.materials, &self.meshes);
        let (draws, all) = (|| self.order.draws(frame, self.order.all()), self.order.all().end);
        let is_solid = |draw: &Draw| self.materials.is_solid(view, draw) || is_sky(draw);
        let solids = covers_solids.then(|| draws().rposition(is_solid)).flatten().map_or(0, |last| last + 1);
        // A mirror's own surface, and whatever else is painted before the walls, must not be hidden early.
        let starts_solid = draws().next().is_some_and(|draw| self.materials.covers(draw));
        if self.device.is_software && starts_solid && view.projection != Projection::Flat {
            self.draw_depths(frame, view)?;
        }
        if solids > 0 {
            self.draw_list(frame, view, 0..solids, |draw| Some(draw.pass.into()))?;
            self.targets.cover_solids(&mut self.device, &mut self.programs, frame, view)?;
        }
        self.draw_list(frame, view, solids..all, |draw| Some(draw.pass.into()))?;
        if frame.options.show_triangles && view.projection != Projection::Flat {
            let outline = |draw: &Draw| draw.pass.paints_stages().then_some(Paint::Outline);
            self.device.set_polygon_mode(glow::LINE);
            self.draw_list(frame, view, 0..all, outline)?;
            self.device.set_polygon_mode(glow::FILL);
        }
        Ok(())
    }

    /// Settles the depths of the plain walls that a view starts with in one call, so that no hidden pixel is shaded.
    fn draw_depths(&mut self, frame: &Frame, view: &View) -> Result {
        let solids = self.order.draws(frame, self.order.all()).take_while(|draw| self.materials.covers(draw));
        let mut walls = solids.filter(|draw| self.materials.is_plain_wall(draw)).peekable();
        let Some(&first) = walls.peek() else { return Ok(()) };
        let mut spans = std::mem::take(&mut self.walls);
        spans.clear();
        spans.extend(
            walls.filter(|draw| draw.mesh == first.mesh).flat_map(|draw| &frame.surfaces[draw.surfaces.range()]),
        );
        self.placements.clear();
        self.placements.push(Placement::new(frame, view, first.instance));
        self.device.set_color_write(false);
        let drawn = self.draw_passes(frame, view, first, &spans, Paint::Depth);
        self.device.set_color_write(true);
        // The driver's threads can rasterise these while this one transforms the rest.
        self.device.flush();
        self.walls = spans;
        drawn
    }

    fn draw_list(
        &mut self,
        frame: &Frame,
        view: &View,
        turns: Range<usize>,
        paint: impl Fn(&Draw) -> Option<Paint>,
    ) -> Result {
        let order = std::mem::take(&mut self.order);
        let mut draws = order.draws(frame, turns).filter_map(|draw| Some((draw, paint(draw)?))).peekable();
        self.placements.clear();
        while let Some((draw, paint)) = draws.next() {
            self.placements.truncate(1);
            self.placements.retain(|last| last.number == draw.instance);
            if self.placements.is_empty() {
                self.placements.push(Placement::new(frame, view, draw.instance));
            }
            while let Some((copy, _)) = draws.next_if(|(next, _)| is_copy(frame, draw, next)) {
                self.placements.push(Placement::new(frame, view, copy.instance));
            }
            self.draw_passes(frame, view, draw, &frame.surfaces[draw.surfaces.range()], paint)?;
        }
        drop(draws);
        self.order = order;
        Ok(())
    }

    /// Draws some of its mesh at each of the placements.
    fn draw_passes(&mut self, frame: &Frame, view: &View, draw: &Draw, spans: &[Span], paint: Paint) -> Result {
        let Self { device, textures, meshes, materials, programs, placements, .. } = self;
        let (mesh, copied) = (meshes.select(device, draw.mesh, spans), placements.len() > 1);
        let style = S::SOLIDS.filter(|_| materials.is_solid(view, draw));
        let plain = Use::plain(frame.options, draw.mesh == MeshId::FRAME, style);
        let brightness = if view.projection == Projection::Flat { Brightness::AsStored } else { plain.brightness };
        let wanted = Use { paint, posed: mesh.is_posed(), copied, brightness, ..plain };
        let (look, passes) = materials.passes(device, programs, draw.material, wanted)?;
        let time = view.time - f64::from(draw.time_offset);
        let context = Context { frame, view, draw, mesh, look, time };
        let additive = matches!(draw.pass, Pass::Light(light) if frame.lights.at(light).additive);
        device.set_geometry_state(look.cull, look.polygon_offset, draw.depth_range);
        for pass in passes {
            device.set_pass_state(if additive { PassState { blend: Blend::ADD, ..pass.state } } else { pass.state });
            let images = look.stages[pass.stages.clone()].iter().filter_map(|stage| stage.image(time));
            textures.bind_images(device, images);
            for copies in placements.chunks(pass.copies_at_once) {
                programs.run(device, pass.program, &pass.inputs, &context, copies);
                if copied { meshes.draw_copies(device, copies.len()) } else { meshes.draw_selection(device) }
            }
        }
        Ok(())
    }
}

/// Whether `next` is the same thing in another place, as the items of a map are, and one call can draw both.
fn is_copy(frame: &Frame, draw: &Draw, next: &Draw) -> bool {
    *next == Draw { instance: next.instance, surfaces: next.surfaces, ..*draw }
        && draw.surfaces.count == 1
        && frame.surfaces[draw.surfaces.range()] == frame.surfaces[next.surfaces.range()]
}
