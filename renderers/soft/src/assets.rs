//! Copies of what the host lends, in the forms in which they are read.

use temblor_renderer::glam::{IVec2, U8Vec3};
use temblor_renderer::*;

use crate::texture::{Texture, pack};

/// A level's images, materials, meshes and lightmaps. The calls are those of a [`Renderer`].
#[derive(Default)]
pub struct Assets {
    pub(crate) images: Vec<Texture>,
    pub(crate) looks: Vec<Look>,
    pub(crate) meshes: Vec<OwnedMesh>,
    /// The lightmaps under the player's settings, with white standing for the ceiling of light.
    pub(crate) pages: Vec<Texture>,
    /// The scale and ceiling that they were made for.
    pages_made_for: Option<[f32; 2]>,
    page_side: i32,
    /// Each texel as it came, with its excess in place of alpha.
    stored_light: Vec<Rgba>,
    /// The picture that each film's image holds.
    films: Vec<(ImageId, u32)>,
}

impl Assets {
    /// Keeps the next image.
    pub fn add_image(&mut self, image: &Image) {
        self.images.push(Texture::new(image));
    }

    /// Keeps the next material.
    pub fn add_material(&mut self, material: &Material) {
        self.looks.push(material.into());
    }

    /// Keeps the next mesh.
    pub fn add_mesh(&mut self, mesh: &Mesh) {
        self.meshes.push(mesh.into());
    }

    /// Replaces the lightmaps.
    pub fn set_lightmaps(&mut self, lightmaps: &Lightmaps) {
        self.page_side = lightmaps.side.max(1) as i32;
        self.stored_light = lightmaps.texels_with_excess();
        self.pages_made_for = None;
    }

    /// Takes what a frame changes: the settings for light, and the pictures of films.
    pub(crate) fn follow(&mut self, frame: &Frame) {
        let wanted = Some([frame.options.light_scale, frame.options.light_ceiling]);
        if std::mem::replace(&mut self.pages_made_for, wanted) != wanted {
            let side = self.page_side;
            let page = |stored: &[Rgba]| {
                let relit: Vec<_> = stored.iter().map(|&texel| pack(relit(frame.options, texel, texel[3]))).collect();
                let mut page = Texture::default();
                page.refill(IVec2::splat(side), |at| relit[at] | 0xff00_0000);
                page
            };
            self.pages = self.stored_light.chunks_exact((side * side).max(1) as usize).map(page).collect();
        }
        for film in frame.films.iter() {
            if !self.films.contains(&(film.image, film.picture)) {
                self.films.retain(|&(image, _)| image != film.image);
                self.films.push((film.image, film.picture));
                let (image, texels) = (&mut self.images[film.image.index()], &frame.film_texels[film.texels.range()]);
                image.refill(image.size(), |at| pack(texels[at]));
            }
        }
    }
}

/// Stored light as a share of the player's ceiling. Alpha stays.
pub(crate) fn relit(options: &Options, [red, green, blue, alpha]: Rgba, excess: u8) -> Rgba {
    let light = options.relit(U8Vec3::new(red, green, blue).as_vec3() / 255.0, excess);
    (light * 255.0 / options.light_ceiling + 0.5).as_u8vec3().extend(alpha).to_array()
}
