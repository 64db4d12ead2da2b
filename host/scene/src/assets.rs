//! One level's images, films, glyphs, materials, models and skins, and the handles that name them.

mod allowance;
mod cache;
mod films;
mod images;
mod materials;
mod model_file;
mod models;
mod recipe;
mod sheets;
mod skins;
mod typeface;
mod uploads;

use std::collections::HashMap;
use std::sync::Arc;

use temblor_files::{Files, GamePath};
use temblor_formats::Embedded;
use temblor_formats::image::EXTENSIONS;
use temblor_formats::material::{Library, Script};
use temblor_text::BString;

use films::Films;
use images::Images;
pub(crate) use materials::{Lighting, Material, Materials, SkyLook};
pub(crate) use models::{Level, Model, Models};
use sheets::Sheets;
pub(crate) use sheets::Stamp;
use skins::Skins;
pub(crate) use typeface::{Typeface, oversampling};
pub(crate) use uploads::{LightmapData, Upload, Uploads};

pub(crate) struct Assets {
    files: Arc<Files>,
    scripts: Library,
    /// The materials that this level's maps and models have brought along.
    adopted: HashMap<BString, Script>,
    images: Images,
    sheets: Sheets,
    pub(crate) films: Films,
    pub(crate) materials: Materials,
    pub(crate) models: Models,
    pub(crate) skins: Skins,
    pub(crate) uploads: Uploads,
}

impl Assets {
    /// With `threaded`, images are decoded in the background as they are registered.
    pub(crate) fn new(files: Arc<Files>, threaded: bool) -> Self {
        let mut assets = Self {
            scripts: read_scripts(&files),
            files,
            adopted: HashMap::new(),
            images: Images::new(threaded),
            sheets: Sheets::default(),
            films: Films::default(),
            materials: Materials::default(),
            models: Models::default(),
            skins: Skins::default(),
            uploads: Uploads::new(),
        };
        assets.add_built_in_materials();
        assets
    }

    /// Forgets every handle. What was decoded stays until [`Self::release_unused`], in case it is asked for again.
    pub(crate) fn begin_level(&mut self, files: Arc<Files>) {
        if !Arc::ptr_eq(&files, &self.files) {
            self.scripts = read_scripts(&files);
            self.files = files;
        }
        self.adopted.clear();
        self.images.begin_level();
        self.models.begin_level();
        self.materials = Materials::default();
        self.sheets = Sheets::default();
        self.films = Films::default();
        self.skins = Skins::default();
        self.uploads = Uploads::new();
        self.add_built_in_materials();
    }

    /// Makes what a map or a model brings along known by name.
    pub(crate) fn adopt(&mut self, embedded: &Embedded) {
        self.adopted.extend(embedded.materials.iter().cloned());
        self.images.adopted.extend(embedded.images.iter().cloned());
    }

    /// Lets go of what earlier levels used and this one has not.
    pub(crate) fn release_unused(&mut self) {
        self.images.cache.release_unused();
        self.models.cache.release_unused();
    }
}

/// Every material script of a search path. What is wrong with them is logged.
pub fn read_scripts(files: &Files) -> Library {
    let mut scripts = Library::default();
    let read = |name: &BString| files.read(&GamePath::parse([b"scripts/", &name[..]].concat())?);
    let mut found: Vec<_> = files.list("scripts", ".shader").iter().map(read).collect();
    // A later definition replaces an earlier one.
    found.sort_by_key(|file| !file.as_ref().is_ok_and(|file| files.is_stranger(&file.location)));
    for built_in in found.extract_if(.., |file| file.as_ref().is_ok_and(|file| file.location.is_built_in())).flatten() {
        scripts.add_file(built_in.location.to_string(), &built_in.bytes);
    }
    // A script would win over the image by which a game's own data gives that material.
    let image_of = |name: &BString| files.locate_any(&GamePath::parse(name).ok()?, &EXTENSIONS);
    scripts.retain(|name| image_of(name).is_none_or(|image| image.is_built_in()));
    for file in found {
        match file {
            Ok(file) => {
                for skipped in scripts.add_file(file.location.to_string(), &file.bytes) {
                    log::warn!("{}, {skipped}", file.location);
                }
            }
            Err(error) => log::warn!("{error}"),
        }
    }
    scripts
}
