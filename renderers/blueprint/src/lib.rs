//! A hidden-line technical drawing of the game, in white ink on blue.
//!
//! It first finds the face that shows at each pixel. Wherever two faces meet, their geometry then says whether a
//! draughtsman would draw a line there, and exactly where it runs; so lines are smooth, and hidden ones never arise.

mod face;
mod sheet;

use temblor_raster::{Area, Assets, DepthBuffer, pack};
use temblor_renderer::table::Canvas;
use temblor_renderer::*;

use sheet::{PAPER, Sheet};

#[derive(Default)]
struct Blueprint {
    assets: Assets,
    depth: DepthBuffer,
    sheet: Sheet,
}

export_renderer!(Blueprint);

impl Renderer for Blueprint {
    const CANVAS: Canvas = Canvas::Pixels;

    fn new(host: &Host) -> Result<Self> {
        host.describe(&Description {
            device: "the processor".into(),
            vendor: "Temblor".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            max_image_side: 2048,
        });
        Ok(Self::default())
    }

    fn clear_assets(&mut self) -> Result {
        self.assets.clear();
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

    fn draw(&mut self, _host: &Host, frame: &Frame, pixels: &mut [u32]) -> Result {
        let Self { assets, depth, sheet } = self;
        pixels.fill(pack(PAPER));
        for view in frame.views.iter() {
            depth.clear(frame, view);
            if view.projection == Projection::Flat {
                assets.batches(frame, view).for_each(|batch| batch.paint(depth, pixels));
                continue;
            }
            let area = Area::of(frame, view);
            sheet.clear(frame, &area);
            assets.batches(frame, view).for_each(|batch| sheet.add(&batch, depth));
            sheet.trace(&area);
            sheet.print(&area, pixels);
            assets.batches(frame, view).for_each(|batch| sheet::wash(&batch, depth, pixels));
        }
        Ok(())
    }
}
