//! What reading one file shows.

use std::cell::RefCell;

use anyhow::Result;
use temblor_files::{File, Files, GamePath, Location};
use temblor_formats::bsp::{Bsp, Shape};
use temblor_formats::film::Film;
use temblor_formats::image::{EXTENSIONS, INDEXED_EXTENSIONS, Picture, Wad};
use temblor_formats::material::{Library, Map, Script, lookup_name};
use temblor_formats::model::{Form, Model};
use temblor_formats::sound::Sound;
use temblor_formats::{Embedded, skin};
use temblor_text::{BStr, BString, ByteSlice, text};
use temblor_world::World;

pub(super) struct Findings {
    /// What it is, or why it cannot be used.
    pub(super) outcome: Result<String>,
    pub(super) warnings: Vec<String>,
    pub(super) used: Vec<Location>,
}

pub(super) struct Inspector<'a> {
    files: &'a Files,
    scripts: Library,
}

/// One file's inspection. Parsers ask for its neighbours through a shared reference.
struct Visit<'a> {
    inspector: &'a Inspector<'a>,
    file: File,
    warnings: RefCell<Vec<String>>,
    used: RefCell<Vec<Location>>,
}

impl<'a> Inspector<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        Self { files, scripts: temblor_scene::read_scripts(files) }
    }

    /// Nothing, for a kind of file that the engine does not read.
    pub(super) fn inspect(&self, path: &GamePath) -> Option<Findings> {
        let inspect: fn(&Visit) -> Result<String> = match path.extension()?.to_str().ok()? {
            "bsp" => |visit| visit.map(),
            "md3" | "mdl" | "md2" | "spr" | "sp2" => |visit| visit.model(),
            "shader" => |visit| visit.materials(),
            "skin" => |visit| visit.skin(),
            "wad" => |visit| Ok(format!("a WAD of {} images", Wad::parse(&visit.file.bytes)?.0.len())),
            "wav" | "ogg" => {
                |visit| Ok(format!("a sound of {} samples a second", Sound::decode(visit.file.bytes.clone())?.rate))
            }
            "roq" => |visit| Ok(format!("a film of {} pictures", Film::parse(visit.file.bytes.clone())?.length())),
            // These are tables.
            "lmp"
                if ["palette.lmp", "colormap.lmp", "gfx/pop.lmp"]
                    .iter()
                    .any(|table| path.folded().ends_with_str(table)) =>
            {
                return None;
            }
            extension if EXTENSIONS.contains(&extension) || INDEXED_EXTENSIONS.contains(&extension) => {
                |visit| visit.image()
            }
            _ => return None,
        };
        let (warnings, used) = Default::default();
        Some(match self.files.read(path) {
            Ok(file) => {
                let visit = Visit { inspector: self, file, warnings, used };
                Findings { outcome: inspect(&visit), warnings: visit.warnings.take(), used: visit.used.take() }
            }
            Err(error) => Findings { outcome: Err(error.into()), warnings: Vec::new(), used: Vec::new() },
        })
    }
}

fn add_once<T: PartialEq>(list: &RefCell<Vec<T>>, item: T) {
    if !list.borrow().contains(&item) {
        list.borrow_mut().push(item);
    }
}

impl Visit<'_> {
    fn path(&self) -> &BStr {
        self.file.location.path.as_bstr()
    }

    fn warn(&self, warning: String) {
        add_once(&self.warnings, warning);
    }

    fn neighbour(&self, name: &[u8]) -> Option<Vec<u8>> {
        let file = self.inspector.files.read_beside(&self.file.location, &GamePath::parse(name).ok()?).ok()?;
        add_once(&self.used, file.location);
        Some(file.bytes)
    }

    fn map(&self) -> Result<String> {
        let map = Bsp::load(&self.file.bytes, self.path(), &|name| self.neighbour(name))?;
        World::new(&map)?;
        let is_drawn = |surface: &&temblor_formats::bsp::Surface| {
            matches!(surface.shape, Shape::Patch { .. }) || !surface.indexes.is_empty()
        };
        let shaders: std::collections::BTreeSet<_> =
            map.surfaces.iter().filter(is_drawn).map(|surface| surface.shader).collect();
        self.follow(shaders.into_iter().map(|shader| &map.shaders[shader].name), &map.embedded);
        let (game, surfaces, entities) = (map.game, map.surfaces.len(), map.entities.find_iter("classname").count());
        let left_out = map.summary_of_left_out().map(|summary| format!("; {summary}")).unwrap_or_default();
        Ok(format!("a {game} map of {surfaces} surfaces and {entities} entities{left_out}"))
    }

    fn model(&self) -> Result<String> {
        let Model { format, form, frames, embedded } =
            Model::parse(&self.file.bytes, self.path(), &|name| self.neighbour(name))?;
        let content = match &form {
            Form::Mesh(mesh) => {
                // One with no name is dressed by a skin.
                let names =
                    mesh.shape.surfaces.iter().flat_map(|surface| &surface.shaders).filter(|name| !name.is_empty());
                self.follow(names, &embedded);
                format!(
                    "{} triangles",
                    mesh.shape.surfaces.iter().map(|surface| surface.triangles.len()).sum::<usize>()
                )
            }
            Form::Sprite(sprite) => {
                self.follow([].into_iter(), &embedded);
                format!("{} pictures", sprite.cards.len())
            }
        };
        Ok(format!("{format} with {content} in {} frames", frames.len()))
    }

    fn materials(&self) -> Result<String> {
        let mut own = Library::default();
        own.add_file(String::new(), &self.file.bytes).iter().for_each(|skipped| self.warn(skipped.to_string()));
        let mut names: Vec<_> = own.names().collect();
        names.sort();
        names
            .iter()
            .filter_map(|name| Some((name, own.script(name)?.0)))
            .for_each(|(name, script)| self.script(name, &script));
        Ok(format!("a script of {} materials", names.len()))
    }

    fn skin(&self) -> Result<String> {
        let pairs = skin::parse(&self.file.bytes);
        self.follow(pairs.iter().map(|pair| &pair.shader), &Embedded::default());
        Ok(format!("a skin for {} surfaces", pairs.len()))
    }

    fn image(&self) -> Result<String> {
        let extension = self.file.location.path.extension().unwrap_or_default();
        let picture = Picture::decode_any(extension, &self.file.bytes, &|name| self.neighbour(name), |warning| {
            self.warn(warning)
        })?;
        Ok(format!("an image of {} by {} pixels", picture.width, picture.height))
    }

    /// Looks for what each of these materials needs.
    fn follow<'n>(&self, names: impl Iterator<Item = &'n BString>, embedded: &Embedded) {
        embedded.warnings.iter().for_each(|warning| self.warn(warning.clone()));
        for name in names.filter(|&name| embedded.materials.iter().all(|(own, _)| own != name)) {
            match self.inspector.scripts.script(&lookup_name(name)) {
                Some((script, _)) => self.script(name, &script),
                None if self.has_image(name) => {}
                None => self.warn(format!("the texture {name} is missing")),
            }
        }
    }

    fn script(&self, name: &BString, script: &Script) {
        if let Some(fault) = script.fault.as_ref().filter(|_| !script.surface.no_draw) {
            self.warn(format!("material {name}: {fault}"));
        }
        for stage in &script.stages {
            let Some(Map::Images { names, .. }) = &stage.map else { continue };
            names
                .iter()
                .filter(|image| !self.has_image(image))
                .for_each(|image| self.warn(format!("material {name}: the image {image} is missing")));
        }
        if let Some(start) = script
            .sky
            .as_ref()
            .and_then(|sky| sky.far_box.as_ref())
            .filter(|start| !self.has_image(&text!(*start, "rt")))
        {
            self.warn(format!("material {name}: the sky box {start}rt is missing"));
        }
    }

    fn has_image(&self, name: &[u8]) -> bool {
        let found = GamePath::parse(name).ok().and_then(|path| self.inspector.files.locate_any(&path, &EXTENSIONS));
        found.map(|location| add_once(&self.used, location)).is_some()
    }
}
