//! The renderer that draws on the processor, with all its cores and their vector instructions.
//!
//! A frame goes through three steps. One thread makes a *plan*: all that is the same for a whole draw. Then each takes
//! a share of the *geometry*, and sorts its triangles into the bins of the tiles that they touch. Then each takes a
//! *tile* at a time, finds what shows in it, and shades only that, 4 by 4 pixels at once.

mod assets;
mod crew;
mod finish;
mod geometry;
mod governor;
mod palette;
mod plan;
mod texture;
mod tile;

use std::time::Instant;

use temblor_renderer::glam::{IVec2, UVec2};
use temblor_renderer::table::Canvas;
use temblor_renderer::*;

use crew::{Crew, Job};
use finish::Finish;
use governor::Governor;
use plan::Plan;
use texture::Texture;

pub use assets::Assets;
pub use crew::Instructions;

/// The longest side of a picture or an image. It keeps a tile's edge functions within 32 bits.
const MAX_SIDE: i32 = 16384;

/// The renderer.
pub struct Soft {
    /// What it has been given.
    pub assets: Assets,
    crew: Crew,
    plan: Plan,
    finish: Finish,
    governor: Governor,
    /// The world's views while they are drawn at another size, as pixels and then as a texture to stretch.
    scaled: (Vec<u32>, Texture),
}

export_renderer!(Soft);

impl Renderer for Soft {
    const CANVAS: Canvas = Canvas::Pixels;

    fn new(host: &Host) -> Result<Self> {
        let soft = Self::with(None, Instructions::Best)?;
        host.describe(&Description {
            device: soft.crew.to_string(),
            vendor: "Temblor".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            max_image_side: MAX_SIDE as u32,
        });
        Ok(soft)
    }

    fn clear_assets(&mut self) -> Result {
        self.assets = Assets::default();
        Ok(())
    }

    fn add_image(&mut self, image: &Image) -> Result {
        self.assets.add_image(image);
        Ok(())
    }

    fn add_material(&mut self, material: &Material) -> Result {
        self.assets.add_material(material);
        Ok(())
    }

    fn add_mesh(&mut self, mesh: &Mesh) -> Result {
        self.assets.add_mesh(mesh);
        Ok(())
    }

    fn set_lightmaps(&mut self, lightmaps: &Lightmaps) -> Result {
        self.assets.set_lightmaps(lightmaps);
        Ok(())
    }

    fn draw(&mut self, _: &Host, frame: &Frame, pixels: &mut [u32]) -> Result {
        self.paint(frame, pixels);
        Ok(())
    }
}

impl Soft {
    /// Starts that many threads, or else one for each core.
    pub fn with(threads: Option<usize>, instructions: Instructions) -> Result<Self> {
        Ok(Self {
            assets: Assets::default(),
            crew: Crew::new(threads, instructions)?,
            plan: Plan::default(),
            finish: Finish::default(),
            governor: Governor::default(),
            scaled: Default::default(),
        })
    }

    /// Draws a frame into all of its pixels.
    pub fn paint(&mut self, frame: &Frame, pixels: &mut [u32]) {
        let Self { assets, crew, plan, finish, governor, scaled } = self;
        let started = Instant::now();
        assets.follow(frame);
        finish.follow(frame.options);

        let size = UVec2::new(frame.width, frame.height).as_ivec2();
        let world_size = (size.as_vec2() * governor.scale(frame.options)).round().as_ivec2();
        let world_size = world_size.clamp(IVec2::ONE, IVec2::splat(MAX_SIDE));
        let scaled_views = if world_size == size { 0 } else { frame.world_views as usize };
        let mut tally = Tally::default();
        let mut draw = |plan: &Plan, backdrop: Option<&Texture>, finish: Option<&Finish>, pixels: &mut [u32]| {
            crew.draw(
                &Job { plan, assets, own_mesh: frame.mesh(), light_styles: &frame.light_styles, backdrop, finish },
                pixels,
            );
            tally.draws += plan.batches.len() as u32;
            tally.triangles += plan.triangles as u32;
        };

        let (world, backdrop) = scaled;
        if scaled_views > 0 {
            world.resize(world_size.element_product() as usize, 0);
            plan.make(frame, frame.views.iter().take(scaled_views), world_size, assets);
            draw(plan, None, None, world);
            backdrop.refill(world_size, |at| world[at]);
        }
        plan.make(frame, frame.views.iter().skip(scaled_views), size, assets);
        draw(plan, (scaled_views > 0).then_some(backdrop), Some(finish), pixels);

        frame.tally.set(tally);
        if frame.world_views > 0 {
            governor.learn(frame.options, started.elapsed());
        }
    }
}
