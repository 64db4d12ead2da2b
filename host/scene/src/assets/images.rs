//! Images by name. One that exists has its number at once, and is decoded while loading goes on.

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, LazyLock};

use temblor_files::{Files, GamePath, Location};
use temblor_formats::image::{EXTENSIONS, INDEXED_EXTENSIONS, Picture};
use temblor_renderer::{Image, ImageId, Rgba, StructSize, Wrap};
use temblor_text::BString;

use super::Assets;
use super::allowance::{Allowance, Share};
use super::cache::Cache;

/// The first image of every level: dark grey with a white border.
pub(super) const PLACEHOLDER: ImageId = ImageId(0);

/// Of all the files that are held decoded, the last level's among them. A small archive can unpack to far more.
const MAX_BYTES: u64 = 4 << 30;

/// Whichever thread needs it first decodes it.
type Decoded = Arc<LazyLock<MipChain, Box<dyn FnOnce() -> MipChain + Send>>>;

pub(super) struct Images {
    by_name: HashMap<BString, ImageId>,
    /// A file has any number of names, and a renderer copies each image.
    by_file: HashMap<(BString, bool, bool), ImageId>,
    pub(super) adopted: HashMap<BString, Arc<Picture>>,
    pub(super) cache: Cache<Decoded>,
    allowance: Allowance,
    threaded: bool,
}

impl Images {
    pub(super) fn new(threaded: bool) -> Self {
        let (by_name, by_file, adopted, cache) = Default::default();
        Self { by_name, by_file, adopted, cache, allowance: Allowance::new(MAX_BYTES), threaded }
    }

    pub(super) fn begin_level(&mut self) {
        self.by_name.clear();
        self.by_file.clear();
        self.adopted.clear();
        self.cache.begin_level();
    }
}

fn decode_soon(threaded: bool, decode: impl FnOnce() -> MipChain + Send + 'static) -> Decoded {
    let decoded: Decoded = Arc::new(LazyLock::new(Box::new(decode)));
    if threaded {
        let decoded = decoded.clone();
        rayon::spawn(move || _ = LazyLock::force(&decoded));
    }
    decoded
}

impl Assets {
    /// The first user of a name fixes its wrapping and mipmaps, as in Quake III.
    pub(super) fn image(&mut self, name: &[u8], wrap: Wrap, mipmaps: bool) -> Option<ImageId> {
        if let Some(&known) = self.images.by_name.get(name) {
            return Some(known);
        }
        let id = match self.images.adopted.get(name).cloned() {
            Some(picture) => {
                let decoded =
                    decode_soon(self.images.threaded, move || MipChain::new(picture.enlarged_to_power_of_two()));
                self.uploads.add_image(ImageData { decoded, wrap, mipmaps })
            }
            None => self.image_from_file(&GamePath::parse(name).ok()?, wrap, mipmaps)?,
        };
        self.images.by_name.insert(name.into(), id);
        Some(id)
    }

    fn image_from_file(&mut self, path: &GamePath, wrap: Wrap, mipmaps: bool) -> Option<ImageId> {
        let Self { files, images: Images { by_file, cache, allowance, threaded, .. }, uploads, .. } = self;
        let location = if is_indexed(path) { files.locate(path) } else { files.locate_any(path, &EXTENSIONS) }?;
        let add = || {
            let (files, source, allowance) = (files.clone(), location.clone(), allowance.clone());
            let decoded = cache.get(&location, || decode_soon(*threaded, move || load(&files, &source, &allowance)));
            uploads.add_image(ImageData { decoded, wrap, mipmaps })
        };
        Some(*by_file.entry((location.path.folded().into(), wrap == Wrap::Clamp, mipmaps)).or_insert_with(add))
    }

    pub(super) fn add_placeholder_image(&mut self) {
        let decoded = decode_soon(false, || MipChain::new(placeholder()));
        self.uploads.add_image(ImageData { decoded, wrap: Wrap::Repeat, mipmaps: true });
    }
}

fn load(files: &Files, location: &Location, allowance: &Allowance) -> MipChain {
    let decode = || -> Result<MipChain, Box<dyn Error>> {
        if allowance.is_spent() {
            return Err(format!("{location}: the images that are loaded fill {} GiB already", MAX_BYTES >> 30).into());
        }
        let bytes = files.read(&location.path)?.bytes;
        let extension = location.path.extension().unwrap_or_default();
        let picture = Picture::decode_any(extension, &bytes, &files.neighbours_of(location), |warning| {
            log::warn!("{location}: {warning}")
        });
        let picture = picture.map_err(|cause| format!("{location}: {cause}"))?;
        let chain =
            MipChain::new(if is_indexed(&location.path) { picture.enlarged_to_power_of_two() } else { picture });
        Ok(MipChain { _share: Some(allowance.take(size_of_val(&chain.texels[..]))), ..chain })
    };
    decode().inspect_err(|error| log::warn!("{error}")).unwrap_or_else(|_| MipChain::new(placeholder()))
}

fn is_indexed(path: &GamePath) -> bool {
    path.extension().is_some_and(|own| INDEXED_EXTENSIONS.iter().any(|extension| own == extension))
}

fn placeholder() -> Picture {
    const SIDE: usize = 16;
    let on_border = |at: usize| [at % SIDE, at / SIDE].iter().any(|&place| place == 0 || place == SIDE - 1);
    let pixels = (0..SIDE * SIDE).map(|at| [if on_border(at) { 255 } else { 32 }; 4]).collect();
    Picture { width: SIDE, height: SIDE, pixels }
}

/// Every level of an image, largest first.
pub(super) struct MipChain {
    width: usize,
    height: usize,
    texels: Vec<Rgba>,
    _share: Option<Share>,
}

impl MipChain {
    fn new(picture: Picture) -> Self {
        let picture = picture.into_power_of_two();
        let (width, height) = (picture.width, picture.height);
        let levels: Vec<_> = std::iter::successors(Some(picture), Picture::halved).map(|level| level.pixels).collect();
        Self { width, height, texels: levels.concat(), _share: None }
    }
}

#[derive(Clone)]
pub(crate) struct ImageData {
    decoded: Decoded,
    wrap: Wrap,
    mipmaps: bool,
}

impl ImageData {
    /// A clamped image of one level.
    pub(super) fn single(Picture { width, height, pixels }: Picture) -> Self {
        let decoded = decode_soon(false, move || MipChain { width, height, texels: pixels, _share: None });
        Self { decoded, wrap: Wrap::Clamp, mipmaps: false }
    }

    /// Waits for the decoding, or does it.
    pub(crate) fn lend(&self) -> Image<'_> {
        let MipChain { width, height, ref texels, .. } = **self.decoded;
        let texels = if self.mipmaps { texels } else { &texels[..width * height] };
        Image {
            size: StructSize::of::<Image>(),
            width: width as u32,
            height: height as u32,
            wrap: self.wrap,
            texels: texels.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_one_image_under_any_name_and_those_beyond_the_limit_wait_for_room() {
        let mut assets = Assets::new(temblor_fixtures::files(), false);
        assets.images.allowance = Allowance::new(1);
        let width = |assets: &mut Assets, name: &str| {
            assets.uploads.take_new();
            assets.image(name.as_bytes(), Wrap::Repeat, true).unwrap();
            match &assets.uploads.take_new()[..] {
                [crate::assets::Upload::Image(image)] => Some(image.lend().width as usize),
                _ => None,
            }
        };
        let (font, shot, refused) = ("gfx/2d/bigchars", "levelshots/oa_dm1", Some(placeholder().width));
        assert!(width(&mut assets, font) > refused);
        assert_eq!(width(&mut assets, "GFX/2d/BigChars.tga"), None);
        assert_eq!(width(&mut assets, shot), refused);

        assets.begin_level(temblor_fixtures::files());
        assets.release_unused();
        assert!(width(&mut assets, shot) > refused);
    }
}
