//! Images, the lightmap array and the light styles.

#![expect(unsafe_code, reason = "calls OpenGL")]

use glow::{HasContext, PixelUnpackData, RGBA, TEXTURE_2D, TEXTURE_2D_ARRAY, UNSIGNED_BYTE};
use temblor_renderer::glam::IVec2;
use temblor_renderer::{Few, Frame, Image, ImageId, Lightmaps, Result, Wrap};

use crate::device::{Device, changes};

/// A pass's images take the first units, in order. The rest each hold one texture for good.
pub(crate) const IMAGE_UNITS: u32 = 8;
pub(crate) const LIGHTMAP_UNIT: u32 = 8;
pub(crate) const LIGHT_STYLE_UNIT: u32 = 9;
pub(crate) const POSE_UNIT: u32 = 10;
pub(crate) const DRAWN_UNIT: u32 = 11;
pub(crate) const DEPTH_UNIT: u32 = 12;

pub(crate) struct Textures {
    images: Vec<Stored>,
    bound: [Option<glow::Texture>; IMAGE_UNITS as usize],
    light_styles: Vec<f32>,
    /// Of every image with mip levels.
    filter: Filter,
}

#[derive(Clone, Copy, PartialEq)]
enum Filter {
    Nearest,
    Trilinear { anisotropy: u32 },
}

impl Filter {
    const PLAIN: Self = Self::Trilinear { anisotropy: 1 };

    fn set(self, device: &Device) {
        let (smaller, larger, anisotropy) = match self {
            Self::Nearest => (glow::NEAREST_MIPMAP_NEAREST, glow::NEAREST, 1),
            Self::Trilinear { anisotropy } => (glow::LINEAR_MIPMAP_LINEAR, glow::LINEAR, anisotropy),
        };
        // SAFETY: the context is current.
        unsafe {
            device.gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, smaller as i32);
            device.gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAG_FILTER, larger as i32);
            if device.max_anisotropy > 1 {
                device.gl.tex_parameter_f32(TEXTURE_2D, glow::TEXTURE_MAX_ANISOTROPY, anisotropy as f32);
            }
        }
    }
}

struct Stored {
    texture: glow::Texture,
    size: IVec2,
    has_levels: bool,
    /// The picture of a film that it holds.
    picture: Option<u32>,
}

/// Makes a texture, and leaves it bound to `unit`.
pub(crate) fn create(device: &mut Device, unit: u32, target: u32) -> Result<glow::Texture> {
    device.select_unit(unit);
    // SAFETY: the context is current.
    unsafe {
        let texture = device.gl.create_texture()?;
        device.gl.bind_texture(target, Some(texture));
        Ok(texture)
    }
}

/// The same for one that is to be drawn into. That on [`DEPTH_UNIT`] holds depths, and any other colours.
pub(crate) fn create_blank(device: &mut Device, unit: u32, size: IVec2) -> Result<glow::Texture> {
    let texture = create(device, unit, TEXTURE_2D)?;
    set_sampling(device, TEXTURE_2D, Wrap::Clamp, 1);
    let (format, channels, kind) = match unit {
        DEPTH_UNIT => (glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT),
        _ => (glow::RGBA8, RGBA, UNSIGNED_BYTE),
    };
    let nothing = PixelUnpackData::Slice(None);
    // SAFETY: the context is current.
    unsafe { device.gl.tex_image_2d(TEXTURE_2D, 0, format as i32, size.x, size.y, 0, channels, kind, nothing) }
    Ok(texture)
}

fn set_sampling(device: &Device, target: u32, wrap: Wrap, levels: i32) {
    let wrap = if wrap == Wrap::Clamp { glow::CLAMP_TO_EDGE } else { glow::REPEAT } as i32;
    let filter = if levels > 1 { glow::LINEAR_MIPMAP_LINEAR } else { glow::LINEAR } as i32;
    for (name, value) in
        [(glow::TEXTURE_WRAP_S, wrap), (glow::TEXTURE_WRAP_T, wrap), (glow::TEXTURE_MIN_FILTER, filter)]
    {
        // SAFETY: the context is current.
        unsafe { device.gl.tex_parameter_i32(target, name, value) }
    }
}

fn bytes<T: bytemuck::Pod>(values: &[T]) -> PixelUnpackData<'_> {
    PixelUnpackData::Slice(Some(bytemuck::cast_slice(values)))
}

impl Textures {
    pub(crate) fn new(device: &mut Device) -> Result<Self> {
        for (unit, target) in [(LIGHTMAP_UNIT, TEXTURE_2D_ARRAY), (LIGHT_STYLE_UNIT, TEXTURE_2D)] {
            create(device, unit, target)?;
            set_sampling(device, target, Wrap::Clamp, 1);
        }
        Ok(Self { images: Vec::new(), bound: Default::default(), light_styles: Vec::new(), filter: Filter::PLAIN })
    }

    pub(crate) fn clear(&mut self, device: &mut Device) {
        self.bound = Default::default();
        for Stored { texture, .. } in self.images.drain(..) {
            // SAFETY: the context is current.
            unsafe { device.gl.delete_texture(texture) }
        }
    }

    pub(crate) fn add_image(&mut self, device: &mut Device, image: &Image) -> Result {
        let texture = create(device, 0, TEXTURE_2D)?;
        self.bound[0] = Some(texture);
        let most = device.description.max_image_side;
        let levels = || image.levels().filter(|&(width, height, _)| width.max(height) <= most);
        // The filter comes first: by it, a driver decides whether to make room for every level at once.
        set_sampling(device, TEXTURE_2D, image.wrap, levels().count() as i32);
        let (size, has_levels) = (IVec2::new(image.width as i32, image.height as i32), levels().count() > 1);
        self.images.push(Stored { texture, size, has_levels, picture: None });
        if has_levels && self.filter != Filter::PLAIN {
            self.filter.set(device);
        }
        for (level, (width, height, texels)) in (0..).zip(levels()) {
            let (width, height, format) = (width as i32, height as i32, glow::RGBA8 as i32);
            // SAFETY: the context is current, and a level holds all its texels.
            unsafe {
                device.gl.tex_image_2d(TEXTURE_2D, level, format, width, height, 0, RGBA, UNSIGNED_BYTE, bytes(texels))
            }
        }
        Ok(())
    }

    pub(crate) fn set_lightmaps(&mut self, device: &mut Device, lightmaps: &Lightmaps) {
        let (side, pages, format) = (lightmaps.side as i32, lightmaps.pages as i32, glow::RGBA8 as i32);
        let texels = lightmaps.texels_with_excess();
        let texels = bytes(&texels[..side as usize * side as usize * pages as usize]);
        device.select_unit(LIGHTMAP_UNIT);
        // SAFETY: the context is current, and the slice holds every page.
        unsafe {
            device.gl.tex_image_3d(TEXTURE_2D_ARRAY, 0, format, side, side, pages, 0, RGBA, UNSIGNED_BYTE, texels)
        }
    }

    /// Takes what a frame changes: light styles, the filter and the pictures of films.
    pub(crate) fn update(&mut self, device: &mut Device, frame: &Frame) {
        self.set_light_styles(device, &frame.light_styles);
        let anisotropy = frame.options.anisotropy.min(device.max_anisotropy).max(1);
        let filter = if frame.options.point_sampling { Filter::Nearest } else { Filter::Trilinear { anisotropy } };
        if std::mem::replace(&mut self.filter, filter) != filter {
            for number in 0..self.images.len() {
                if self.images[number].has_levels {
                    self.select(device, ImageId(number as u32));
                    filter.set(device);
                }
            }
        }
        for film in frame.films.iter() {
            let Stored { size: IVec2 { x, y }, ref mut picture, .. } = self.images[film.image.index()];
            if changes(picture, film.picture) {
                self.select(device, film.image);
                let texels = bytes(&frame.film_texels[film.texels.range()][..(x * y) as usize]);
                // SAFETY: the context is current, and the slice holds every texel.
                unsafe { device.gl.tex_sub_image_2d(TEXTURE_2D, 0, 0, 0, x, y, RGBA, UNSIGNED_BYTE, texels) }
            }
        }
    }

    /// Later texture calls act on this image.
    fn select(&mut self, device: &mut Device, image: ImageId) {
        self.bind_images(device, std::iter::once(image));
        device.select_unit(0);
    }

    fn set_light_styles(&mut self, device: &mut Device, styles: &[f32]) {
        if self.light_styles != styles {
            styles.clone_into(&mut self.light_styles);
            let (width, format) = (styles.len() as i32, glow::R32F as i32);
            device.select_unit(LIGHT_STYLE_UNIT);
            // SAFETY: the context is current, and the slice is the whole row.
            unsafe { device.gl.tex_image_2d(TEXTURE_2D, 0, format, width, 1, 0, glow::RED, glow::FLOAT, bytes(styles)) }
        }
    }

    pub(crate) fn bind_images(&mut self, device: &mut Device, images: impl Iterator<Item = ImageId>) {
        let mut changed = Few::<u32, { IMAGE_UNITS as usize }>::default();
        for ((unit, bound), image) in (0..).zip(&mut self.bound).zip(images) {
            if changes(bound, self.images[image.index()].texture) {
                device.gl.count_bind();
                changed.push(unit);
            }
        }
        if let (Some(bind_textures), Some(&first), Some(&last)) =
            (device.bind_textures, changed.first(), changed.last())
        {
            let names = self.bound.map(|texture| texture.map_or(0, |texture| texture.0.get()));
            let names = &names[first as usize..=last as usize];
            device.gl.count_call();
            // SAFETY: the context is current, and there are that many names.
            return unsafe { bind_textures(first, names.len() as i32, names.as_ptr()) };
        }
        for &unit in changed.iter() {
            device.select_unit(unit);
            // SAFETY: the context is current.
            unsafe { device.gl.bind_texture(TEXTURE_2D, self.bound[unit as usize]) }
        }
    }
}
