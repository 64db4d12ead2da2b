//! Images, filtered bilinearly.

use temblor_renderer::glam::{Vec2, Vec4};
use temblor_renderer::{Image, Rgba, Wrap};

pub(crate) struct Texture(Vec<Level>);

pub(crate) struct Level {
    width: i32,
    height: i32,
    wrap: Wrap,
    is_plain: bool,
    texels: Vec<Rgba>,
}

impl Texture {
    pub(crate) fn new(image: &Image) -> Self {
        let keep = |(width, height, texels): (u32, u32, &[Rgba])| Level {
            width: width as i32,
            height: height as i32,
            wrap: image.wrap,
            is_plain: texels.iter().all(|texel| *texel == texels[0]),
            texels: texels.to_vec(),
        };
        Self(image.levels().map(keep).collect())
    }

    /// The sharpest level that does not sparkle where one pixel covers this `share` of the image.
    pub(crate) fn level(&self, share: f32) -> Option<&Level> {
        self.0.iter().find(|level| level.texels.len() as f32 * share <= 4.0).or(self.0.last())
    }
}

impl Level {
    /// Whether it is all of one colour.
    pub(crate) fn is_plain(&self) -> bool {
        self.is_plain
    }

    pub(crate) fn sample(&self, coordinates: Vec2) -> Vec4 {
        let place = coordinates * Vec2::new(self.width as f32, self.height as f32) - 0.5;
        // `floor` is a slow library call on x86-64's baseline.
        let [left, top] = place.to_array().map(|along| (along as i32).wrapping_sub(i32::from(along < 0.0)));
        let pair = |first: i32, side: i32| {
            [first, first.wrapping_add(1)].map(|along| match self.wrap {
                Wrap::Repeat => along & (side - 1),
                Wrap::Clamp => along.clamp(0, side - 1),
            })
        };
        let ([x0, x1], [y0, y1]) = (pair(left, self.width), pair(top, self.height));
        let texel = |x: i32, y: i32| Vec4::from_array(self.texels[(y * self.width + x) as usize].map(f32::from));
        let row = |y| texel(x0, y).lerp(texel(x1, y), place.x - left as f32);
        row(y0).lerp(row(y1), place.y - top as f32) * (1.0 / 255.0)
    }
}
