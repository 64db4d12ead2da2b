//! The two arenas. Each is written as `.map` text and compiled as anyone's map is.

mod fault;
mod parts;
mod plan;
mod rift;

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use temblor_formats::material::Library;
use temblor_map_compiler::{Compiled, Quality, Setup, compile};

use crate::{Outcome, Pack};

pub(crate) fn add(pack: &mut Pack) -> Outcome {
    let mut scripts = Library::default();
    for (path, text) in pack.0.iter().filter(|(path, _)| path.ends_with(".shader")) {
        if let Some(fault) = scripts.add_file(path.clone(), text).first() {
            return Err(format!("{path}: {fault}").into());
        }
    }
    for (name, text) in [("fault", fault::plan().to_text()), ("rift", rift::plan().to_text())] {
        let files = |path: &[u8]| pack.0.get(str::from_utf8(path).ok()?).cloned();
        let setup = Setup { scripts: &scripts, files: &files, quality: Quality::Full, progress: &|_, _| {} };
        let map = compile(text.as_bytes(), setup).map_err(|failure| format!("{name}.map: {}", failure.fault))?;
        if let Some(warning) = map.warnings.first() {
            return Err(format!("{name}.map: {warning}").into());
        }
        pack.add(format!("levelshots/{name}.jpg"), levelshot(&map)?);
        pack.add(format!("maps/{name}.bsp"), map.bsp);
        pack.add(format!("maps/{name}.map"), text);
    }
    pack.add("scripts/temblor.arena", include_str!("../text/arenas.arena"));
    Ok(())
}

fn levelshot(Compiled { picture, .. }: &Compiled) -> Outcome<Vec<u8>> {
    let colors: Vec<u8> = picture.pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect();
    let (mut file, width, height) = (Vec::new(), picture.width as u32, picture.height as u32);
    JpegEncoder::new_with_quality(&mut file, 88).encode(&colors, width, height, ExtendedColorType::Rgb8)?;
    Ok(file)
}
