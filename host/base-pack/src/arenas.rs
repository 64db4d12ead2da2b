//! The two arenas. Each is written as `.map` text and compiled as anyone's map is.

mod fault;
mod plan;
mod rift;

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use temblor_formats::material::Library;
use temblor_map_compiler::{Quality, Setup, compile};

use crate::{Outcome, Pack};

pub(crate) fn add(pack: &mut Pack) -> Outcome {
    let mut scripts = Library::default();
    for (path, text) in pack.0.iter().filter(|(path, _)| path.ends_with(".shader")) {
        scripts.add_file(path.clone(), text).first().map_or(Ok(()), |fault| Err(format!("{path}: {fault}")))?;
    }
    for (name, text) in [("fault", fault::plan().to_text()), ("rift", rift::plan().to_text())] {
        let files = |path: &[u8]| pack.0.get(str::from_utf8(path).ok()?).cloned();
        let setup = Setup { scripts: &scripts, files: &files, quality: Quality::Full, progress: &|_, _| {} };
        let map = compile(text.as_bytes(), setup).map_err(|failure| failure.fault);
        let map = map.and_then(|map| map.warnings.first().cloned().map_or(Ok(map), Err));
        let map = map.map_err(|fault| format!("{name}.map: {fault}"))?;
        let (mut picture, colors) =
            (Vec::new(), Vec::from_iter(map.picture.pixels.iter().flat_map(|pixel| &pixel[..3]).copied()));
        JpegEncoder::new_with_quality(&mut picture, 88).encode(
            &colors,
            map.picture.width as u32,
            map.picture.height as u32,
            ExtendedColorType::Rgb8,
        )?;
        pack.add(format!("levelshots/{name}.jpg"), picture);
        pack.add(format!("maps/{name}.bsp"), map.bsp);
        pack.add(format!("maps/{name}.map"), text);
    }
    pack.add("scripts/temblor.arena", include_str!("../text/arenas.arena"));
    Ok(())
}
