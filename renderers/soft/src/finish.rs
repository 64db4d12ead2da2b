//! What is done to finished pixels: the gamma curve, and the retro look.

use temblor_renderer::Options;

use crate::palette::Palette;
use crate::tile::Colors;

#[derive(Default)]
pub(crate) struct Finish {
    /// The gamma, unless it is 1, and what it makes of each level.
    curve: Option<(f32, [u8; 256])>,
    palette: Option<Palette>,
}

impl Finish {
    pub(crate) fn follow(&mut self, &Options { gamma, retro, .. }: &Options) {
        if self.curve.map_or(1.0, |(known, _)| known) != gamma {
            let curved = |level: usize| ((level as f32 / 255.0).powf(gamma.recip()) * 255.0).round() as u8;
            self.curve = (gamma != 1.0).then(|| (gamma, std::array::from_fn(curved)));
        }
        if self.palette.is_some() != retro {
            self.palette = retro.then(Palette::new);
        }
    }

    pub(crate) fn apply(&self, colors: &mut Colors) {
        if let Some((_, curve)) = &self.curve {
            for pixel in colors.0.as_flattened_mut() {
                let channel = |shift: u32| u32::from(curve[usize::from((*pixel >> shift) as u8)]) << shift;
                *pixel = channel(16) | channel(8) | channel(0);
            }
        }
        if let Some(palette) = &self.palette {
            colors.0.iter_mut().for_each(|block| palette.dither(block));
        }
    }
}
