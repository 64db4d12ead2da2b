//! Textures, laid out so that one load fetches the four texels of a bilinear sample.

use temblor_renderer::glam::{IVec2, UVec2};
use temblor_renderer::{Image, Rgba, Wrap};

/// Each texel is followed by the one below it, and each row by the pair beyond its end.
pub(crate) struct Texture {
    /// `0xAARRGGBB`. There are always four or more.
    pub(crate) texels: Vec<u32>,
    /// Largest first; at least one.
    pub(crate) levels: Vec<Level>,
    pub(crate) wrap: Wrap,
}

#[derive(Clone, Copy)]
pub(crate) struct Level {
    /// In pairs.
    pub(crate) first: i32,
    pub(crate) size: IVec2,
}

/// One black texel.
impl Default for Texture {
    fn default() -> Self {
        Self { texels: vec![0; 4], levels: vec![Level { first: 0, size: IVec2::ONE }], wrap: Wrap::Clamp }
    }
}

impl Texture {
    pub(crate) fn new(image: &Image) -> Self {
        let room = image.levels().map(|(width, height, _)| 2 * (width as usize + 1) * height as usize).sum();
        let mut texture = Self { texels: Vec::with_capacity(room), levels: Vec::new(), wrap: image.wrap };
        for (width, height, texels) in image.levels() {
            texture.add_level(UVec2::new(width, height).as_ivec2(), |at| pack(texels[at]));
        }
        if texture.levels.is_empty() { Self::default() } else { texture }
    }

    pub(crate) fn size(&self) -> IVec2 {
        self.levels[0].size
    }

    /// Makes it one level. Unless it repeats, its sides need not be powers of two.
    pub(crate) fn refill(&mut self, size: IVec2, texel: impl Fn(usize) -> u32) {
        self.texels.clear();
        self.levels.clear();
        self.add_level(size, texel);
    }

    fn add_level(&mut self, size: IVec2, texel: impl Fn(usize) -> u32) {
        let [width, height] = size.max(IVec2::ONE).to_array().map(|side| side as usize);
        let start = self.texels.len();
        self.levels.push(Level { first: (start / 2) as i32, size });
        self.texels.resize(start + 2 * (width + 1) * height, 0);
        let beyond = |side: usize| if self.wrap == Wrap::Repeat { 0 } else { side - 1 };
        for (y, row) in self.texels[start..].as_chunks_mut().0.chunks_exact_mut(width + 1).enumerate() {
            let below = if y + 1 < height { y + 1 } else { beyond(height) };
            for (x, pair) in row[..width].iter_mut().enumerate() {
                *pair = [texel(y * width + x), texel(below * width + x)];
            }
            row[width] = row[beyond(width)];
        }
    }
}

pub(crate) fn pack([red, green, blue, alpha]: Rgba) -> u32 {
    u32::from_le_bytes([blue, green, red, alpha])
}
