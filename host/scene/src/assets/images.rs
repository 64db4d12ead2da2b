//! Images by name. One that exists has its number at once, and is decoded while loading goes on.

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, LazyLock};

use temblor_files::{Files, GamePath, Location};
use temblor_formats::image::{EXTENSIONS, INDEXED_EXTENSIONS, Picture};
use temblor_renderer::{Image, ImageId, Rgba, StructSize, Wrap};
use temblor_text::BString;

use super::Assets;
use super::cache::Cache;

/// The first image of every level: dark grey with a white border.
pub(super) const PLACEHOLDER: ImageId = ImageId(0);

/// Whichever thread needs it first decodes it.
type Decoded = Arc<LazyLock<MipChain, Box<dyn FnOnce() -> MipChain + Send>>>;

pub(super) struct Images {
    by_name: HashMap<BString, ImageId>,
    pub(super) adopted: HashMap<BString, Arc<Picture>>,
    pub(super) cache: Cache<Decoded>,
    threaded: bool,
}

impl Images {
    pub(super) fn new(threaded: bool) -> Self {
        Self { by_name: HashMap::new(), adopted: HashMap::new(), cache: Cache::default(), threaded }
    }

    pub(super) fn begin_level(&mut self) {
        self.by_name.clear();
        self.adopted.clear();
        self.cache.begin_level();
    }
}

fn decode_soon(threaded: bool, picture: impl FnOnce() -> Picture + Send + 'static) -> Decoded {
    let decoded: Decoded = Arc::new(LazyLock::new(Box::new(|| MipChain::new(picture()))));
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
        let threaded = self.images.threaded;
        let decoded = match self.images.adopted.get(name).cloned() {
            Some(picture) => decode_soon(threaded, move || picture.enlarged_to_power_of_two()),
            None => {
                let path = GamePath::parse(name).ok()?;
                let location = if is_indexed(&path) {
                    self.files.locate(&path)
                } else {
                    self.files.locate_any(&path, &EXTENSIONS)
                };
                let (location, files) = (location?, self.files.clone());
                self.images.cache.get(&location.clone(), || decode_soon(threaded, move || picture(&files, &location)))
            }
        };
        let id = self.uploads.add_image(ImageData { decoded, wrap, mipmaps });
        self.images.by_name.insert(name.into(), id);
        Some(id)
    }

    pub(super) fn add_placeholder_image(&mut self) {
        let decoded: Decoded = Arc::new(LazyLock::new(Box::new(|| MipChain::new(placeholder()))));
        self.uploads.add_image(ImageData { decoded, wrap: Wrap::Repeat, mipmaps: true });
    }
}

fn picture(files: &Files, location: &Location) -> Picture {
    let decode = || -> Result<Picture, Box<dyn Error>> {
        let bytes = files.read(&location.path)?.bytes;
        let extension = location.path.extension().unwrap_or_default();
        let picture = Picture::decode_any(extension, &bytes, &files.neighbours_of(location), |warning| {
            log::warn!("{location}: {warning}")
        });
        let picture = picture.map_err(|cause| format!("{location}: {cause}"))?;
        Ok(if is_indexed(&location.path) { picture.enlarged_to_power_of_two() } else { picture })
    };
    decode().inspect_err(|error| log::warn!("{error}")).unwrap_or_else(|_| placeholder())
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
}

impl MipChain {
    fn new(picture: Picture) -> Self {
        let picture = picture.into_power_of_two();
        let (width, height) = (picture.width, picture.height);
        let levels: Vec<_> = std::iter::successors(Some(picture), Picture::halved).map(|level| level.pixels).collect();
        Self { width, height, texels: levels.concat() }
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
        let decoded: Decoded = Arc::new(LazyLock::new(Box::new(move || MipChain { width, height, texels: pixels })));
        Self { decoded, wrap: Wrap::Clamp, mipmaps: false }
    }

    /// Waits for the decoding, or does it.
    pub(crate) fn lend(&self) -> Image<'_> {
        let MipChain { width, height, ref texels } = **self.decoded;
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
