//! Laying what a tool has been pointed at over the game's own files.

use std::path::{Path, PathBuf};

use super::Files;
use crate::archive::Archive;
use crate::shelf::{Shelf, Source};
use crate::{FileError, GamePath};

impl Files {
    /// Lays an archive or a game's folder over all else, and gives the names of its files.
    pub fn lay_over(&mut self, place: &Path) -> Result<Vec<GamePath>, FileError> {
        let mut damaged = Vec::new();
        self.front = match place.parent().filter(|_| place.is_file()) {
            Some(folder) => {
                let archive = Source::Archive(Archive::open(place.to_owned(), b"", false)?);
                // A palette or a texture is often in the archive next to it.
                vec![Shelf::new(vec![archive]), Shelf::of_folder(folder, &mut Vec::new())]
            }
            // So is one beside a folder of maps.
            None => {
                [place, home_of(&place.join("*")).as_path()].map(|folder| Shelf::of_folder(folder, &mut damaged)).into()
            }
        };
        damaged.into_iter().next().map_or_else(|| Ok(self.front[0].everything()), Err)
    }

    /// Lays the game folder that a loose file seems to be in over all else, and gives the file's name there.
    pub fn lay_over_home_of(&mut self, file: &Path) -> Result<GamePath, FileError> {
        let (root, file) = (home_of(file), std::path::absolute(file).unwrap_or(file.to_owned()));
        self.front = vec![Shelf::of_folder(&root, &mut Vec::new())];
        Ok(GamePath::parse(file.strip_prefix(root).unwrap_or(&file).as_os_str().as_encoded_bytes())?)
    }
}

/// The folder that holds the `maps`, `models` or the like that a file is in; else its own.
fn home_of(file: &Path) -> PathBuf {
    const TOPS: [&str; 11] =
        ["maps", "models", "progs", "players", "sprites", "scripts", "textures", "env", "gfx", "pics", "sound"];
    let file = std::path::absolute(file).unwrap_or(file.to_owned());
    let is_top =
        |folder: &&Path| folder.file_name().is_some_and(|name| TOPS.iter().any(|top| name.eq_ignore_ascii_case(top)));
    // Tops nest, as in `models/players`, so the outermost counts. A map lies in the nearest `maps`.
    let mut tops = file.ancestors().skip(1).take(5).filter(is_top);
    let maps = tops.clone().find(|top| top.file_name().is_some_and(|name| name.eq_ignore_ascii_case("maps")));
    let is_map = file.extension().is_some_and(|end| end.eq_ignore_ascii_case("map") || end.eq_ignore_ascii_case("bsp"));
    let top = maps.filter(|_| is_map).or_else(|| tops.by_ref().last()).unwrap_or(&file);
    top.parent().unwrap_or(top).to_owned()
}
