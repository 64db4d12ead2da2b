//! A Temblor renderer that models the world in clay. Change it and build it while the game runs.

use temblor_raster::{Assets, DepthBuffer, pack};
use temblor_renderer::glam::Vec3;
use temblor_renderer::table::Canvas;
use temblor_renderer::{Frame, Host, Image, Material, Mesh, Renderer, Result, export_renderer};

// Start here: red, green and blue, each from 0 to 1.
const CLAY: Vec3 = Vec3::new(0.9, 0.5, 0.3);
const HAZE: Vec3 = Vec3::new(0.1, 0.1, 0.2);

/// The colour of a `point` on a surface, `depth` units ahead of the eye. Up is z, and a player is 56 units tall.
fn shade(point: Vec3, normal: Vec3, depth: f32) -> Vec3 {
    let sunlight = 0.65 + 0.35 * normal.dot(Vec3::new(0.3, 0.5, 0.8));
    let stripe = if (point.z + 0.5) as i32 & 32 == 0 { 1.0 } else { 0.9 };
    (CLAY * sunlight * stripe).lerp(HAZE, depth / (depth + 1000.0))
}

#[derive(Default)]
struct Clay {
    assets: Assets,
    depth: DepthBuffer,
}

export_renderer!(Clay);

impl Renderer for Clay {
    const CANVAS: Canvas = Canvas::Pixels;

    fn new(_host: &Host) -> Result<Self> {
        Ok(Self::default())
    }

    fn draw(&mut self, _host: &Host, frame: &Frame, pixels: &mut [u32]) -> Result {
        pixels.fill(pack(HAZE));
        for view in frame.views.iter() {
            self.depth.clear(frame, view);
            for batch in self.assets.batches(frame, view).filter(|batch| !batch.is_sky()) {
                if batch.solid_stage().is_none() {
                    // Flames, glass, the HUD, the menus and the console keep their own looks.
                    batch.paint(&self.depth, pixels);
                    continue;
                }
                for triangle in batch.triangles() {
                    let normal = triangle.normal();
                    batch.fill(&triangle, &mut self.depth, |pixel| {
                        let (point, depth) = (triangle.point(pixel.center), triangle.depth(pixel.center));
                        pixels[pixel.at] = pack(shade(point, normal, depth));
                    });
                }
            }
        }
        Ok(())
    }

    // The host lends each asset once, and again to each new build of this library.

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
}
