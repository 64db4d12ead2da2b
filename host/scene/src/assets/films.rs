//! Films that materials show. Each loops, in real time, and waits while nothing shows it.

use std::error::Error;

use temblor_abi::ShaderId;
use temblor_files::{GamePath, Location};
use temblor_formats::film::Film;
use temblor_renderer::{ImageId, MaterialId, Rgba, Source, Span, Stage};

use super::Assets;
use super::images::ImageData;
use crate::frame::FrameData;

const MAX_FILMS: usize = 16;
/// With [`MAX_LAG`], this bounds the pictures that one frame decodes.
const MAX_RATE: u16 = 60;
/// A film that falls this many seconds behind goes on from where it is.
const MAX_LAG: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Films(Vec<Screening>);

struct Screening {
    location: Location,
    film: Film,
    image: ImageId,
    /// Those that show it.
    materials: Vec<MaterialId>,
    /// When its next picture is due, in seconds; never, after a fault.
    due: Option<f64>,
    pictures_played: u32,
    /// How many more it shows before it stands still, unless it loops.
    pictures_left: Option<usize>,
    texels: Vec<Rgba>,
}

impl Assets {
    /// The image that a film plays in.
    pub(super) fn film(&mut self, name: &[u8]) -> Result<ImageId, Box<dyn Error>> {
        let path = GamePath::parse(name)?;
        if let Some(known) = self.films.0.iter().find(|known| known.location.path.folded() == path.folded()) {
            return Ok(known.image);
        }
        if self.films.0.len() >= MAX_FILMS {
            return Err(format!("{path}: a level may have only {MAX_FILMS} films").into());
        }
        let file = self.files.read(&path)?;
        let film = Film::parse(file.bytes).map_err(|cause| format!("{}: {cause}", file.location))?;
        let first = film.picture().clone().into_power_of_two();
        let (texels, image) = (first.pixels.clone(), self.uploads.add_image(ImageData::single(first)));
        let (location, due) = (file.location, Some(f64::NEG_INFINITY));
        let (materials, pictures_played, pictures_left) = Default::default();
        self.films.0.push(Screening { location, film, image, materials, due, pictures_played, pictures_left, texels });
        Ok(image)
    }

    /// Starts a film from its beginning. Gives a material that is nothing but that film, and its length in seconds.
    pub(crate) fn screen_film(&mut self, path: &GamePath, repeats: bool) -> Result<(ShaderId, f64), Box<dyn Error>> {
        let image = self.film(path.as_bstr())?;
        let name = format!("*film{}", image.0);
        if self.scripts.script(&name.as_str().into()).is_none_or(|(_, label)| label != path.folded()) {
            let script = format!("{name}\n{{\n{{\nvideoMap \"{path}\"\n}}\n}}");
            self.scripts.add_file(path.folded().to_string(), script.as_bytes());
        }
        let screening = self.films.0.iter_mut().find(|known| known.image == image).ok_or("the film has gone")?;
        let (length, rate) = (screening.film.length(), screening.film.rate.min(MAX_RATE));
        screening.film.rewind();
        (screening.due, screening.pictures_left) = (Some(f64::NEG_INFINITY), (!repeats).then_some(length));
        Ok((self.register_shader(name.as_bytes(), false), length as f64 / f64::from(rate)))
    }
}

impl Films {
    /// Notes which films a new material shows.
    pub(super) fn cast(&mut self, material: MaterialId, stages: &[Stage]) {
        for screening in &mut self.0 {
            let shows_it = stages.iter().any(|stage| stage.source == Source::image(screening.image));
            screening.materials.extend(shows_it.then_some(material));
        }
    }

    /// Gives a finished frame the pictures of the films that it shows at `now` seconds.
    pub(crate) fn play(&mut self, frame: &mut FrameData, now: f64) {
        for screening in &mut self.0 {
            if frame.materials().any(|material| screening.materials.contains(&material)) {
                screening.run_to(now);
                let texels = Span { first: frame.film_texels.len() as u32, count: screening.texels.len() as u32 };
                let (image, picture) = (screening.image, screening.pictures_played);
                frame.films.push(temblor_renderer::Film { image, picture, texels });
                frame.film_texels.extend(&screening.texels);
            }
        }
    }
}

impl Screening {
    fn run_to(&mut self, now: f64) {
        let (interval, played_before) = (f64::from(self.film.rate.min(MAX_RATE)).recip(), self.pictures_played);
        self.due = self.due.map(|due| if (due - 2.0 * interval..due + MAX_LAG).contains(&now) { due } else { now });
        while let Some(due) = self.due.filter(|&due| due <= now && self.pictures_left != Some(0)) {
            self.pictures_left = self.pictures_left.map(|left| left - 1);
            let advanced = self.film.advance().inspect_err(|cause| log::warn!("{}: {cause}", self.location));
            self.due = advanced.ok().map(|()| due + interval);
            self.pictures_played = self.pictures_played.wrapping_add(1);
        }
        if self.pictures_played != played_before {
            self.texels = self.film.picture().clone().into_power_of_two().pixels;
        }
    }
}
