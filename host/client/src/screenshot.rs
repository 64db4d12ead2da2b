//! Pictures on disk.

use std::path::{Path, PathBuf};

use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use temblor_files::{FileError, GamePath, replace_file};
use temblor_scene::Screenshot;
use temblor_text::{ByteSlice, text};

/// Writes a picture as a PNG file.
pub fn save_png(file: &Path, Screenshot { size, rgb }: &Screenshot) -> Result<(), FileError> {
    let mut png = Vec::new();
    let encoded = PngEncoder::new(&mut png).write_image(rgb, size.width, size.height, image::ExtendedColorType::Rgb8);
    encoded.map_err(|cause| FileError::Write { file: file.to_owned(), cause: std::io::Error::other(cause) })?;
    replace_file(file, &png)
}

/// The file for a screenshot with this name, or with none, the first numbered one that is free.
pub(crate) fn file_for(home: &Path, name: Option<&[u8]>) -> Result<PathBuf, FileError> {
    let folder = home.join("screenshots");
    let Some(name) = name.map(GamePath::parse).transpose()? else {
        let mut numbered = (0..).map(|number: u32| folder.join(format!("shot{number:04}.png")));
        return Ok(numbered.find(|file| !file.exists()).unwrap_or_default());
    };
    let extension = if name.extension().is_some_and(|extension| extension == "png") { "" } else { ".png" };
    Ok(folder.join(text!(name.as_bstr(), extension).to_path_lossy()))
}
