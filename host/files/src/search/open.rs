//! Which folders and archives make up the search path, and in what order.

use temblor_text::BString;

use super::Files;
use crate::archive::Archive;
use crate::inventory::Inventory;
use crate::layout::QUAKE_3;
use crate::shelf::{Shelf, Source, best_first};
use crate::{BASE_GAME, FileError, GameDir, Layout, Terms};

impl Files {
    /// Reads the directory of every archive. One that does not open is left out, and kept in [`Files::damaged`].
    pub fn open(layout: Layout) -> Result<Self, FileError> {
        layout.check_mod()?;
        Self::gather(layout, None)
    }

    /// The same on a server's terms. Its mod need not be installed, since many have nothing for clients.
    pub fn open_for(layout: Layout, terms: Terms) -> Result<Self, FileError> {
        Self::gather(layout, Some(terms))
    }

    fn gather(layout: Layout, terms: Option<Terms>) -> Result<Self, FileError> {
        // First, so that an archive which changes meanwhile counts as changed.
        let inventory = Inventory::of(&layout);
        let mut damaged = Vec::new();
        let game = Shelf::new(game_sources(&layout, terms.as_ref(), &mut damaged)?);
        let older = layout.older_folders().iter().map(|folder| Shelf::of_folder(folder, &mut damaged)).collect();
        let is_inherited = |error: &mut FileError| matches!(error, FileError::Archive { archive, .. } if layout.inherited.iter().any(|home| archive.starts_with(home)));
        damaged.extract_if(.., is_inherited).for_each(|error| log::warn!("{error}"));
        let mut files =
            Self { layout, front: Vec::new(), game, older, built_in: Shelf::default(), terms, damaged, inventory };
        let may_be_bare = files.is_pure() || files.layout.data.is_empty() && !files.layout.built_in.0.is_empty();
        if !may_be_bare && !files.game.has_archives() && files.list("maps", "").is_empty() {
            let searched = files.layout.data;
            return Err(files.damaged.into_iter().next().unwrap_or(FileError::NoData { searched }));
        }
        // Only now, or its maps would pass for game data.
        files.built_in =
            Shelf::new(Archive::built_in(files.layout.built_in.0).map(Source::Archive).into_iter().collect());
        Ok(files)
    }
}

/// The mod's folders and downloads and then the base game's, unless a pure server has another order.
fn game_sources(
    layout: &Layout,
    terms: Option<&Terms>,
    damaged: &mut Vec<FileError>,
) -> Result<Vec<Source>, FileError> {
    let (base_folders, mod_folders) = (layout.base_folders()?, layout.mod_folders());
    let mut sources = Vec::new();
    if let Some(game) = &layout.game {
        for folder in &mod_folders {
            sources.extend(Source::of_folder(folder, game.as_str(), true, &[".PK3"], damaged));
        }
        sources.extend(downloads(layout, Some(game), terms));
    }
    for folder in base_folders.iter().filter(|folder| !mod_folders.contains(folder)) {
        // Quake III's paks keep their folder's name, by which a server knows not to give them away.
        let is_quake_3 = folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(QUAKE_3));
        let name = if is_quake_3 { QUAKE_3 } else { BASE_GAME };
        sources.extend(Source::of_folder(folder, name, false, &[".PK3"], damaged));
    }
    sources.extend(downloads(layout, None, terms));
    if let Some(Terms { pure, .. }) = terms.filter(|terms| !terms.pure.is_empty()) {
        let place = |source: &Source| source.pak().map(|pak| pure.iter().position(|&listed| listed == pak.checksum));
        // Folders have no place, and come first.
        sources.retain(|source| place(source).is_none_or(|place| place.is_some()));
        sources.sort_by_key(place);
    }
    Ok(sources)
}

/// Nobody chose these, so they supply no config, and no module but to the server that asks for it or to their mod.
fn downloads(layout: &Layout, game: Option<&GameDir>, terms: Option<&Terms>) -> impl Iterator<Item = Source> {
    let open = |(_, path)| Archive::open(path, game.map_or(BASE_GAME, GameDir::as_str).as_bytes(), game.is_some());
    let opened =
        best_first(&layout.download_folder(game)).into_iter().filter(|(name, _)| name.ends_with(b".PK3")).map(open);
    let mut archives: Vec<Archive> =
        opened.filter_map(|opened| opened.map_err(|error| log::warn!("{error}")).ok()).collect();
    let is_named = |archive: &Archive| terms.map(|terms| terms.names(archive.pak.checksum));
    archives.sort_by_key(|archive| is_named(archive) != Some(true));
    for archive in &mut archives {
        let has_modules = is_named(archive).unwrap_or(game.is_some());
        let is_hidden = |name: &&mut BString| name.ends_with(b".cfg") || !has_modules && name.starts_with(b"vm/");
        archive.names.iter_mut().filter(is_hidden).for_each(|name| name.clear());
    }
    archives.into_iter().map(Source::Archive)
}
