//! `temblor shot`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec3;
use temblor_files::Files;
use temblor_scene::{Scene, SceneError, Settings, Size};
use temblor_services::Map;

use crate::renderers::{self, Catalog};

#[derive(clap::Args)]
pub struct Shot {
    /// The map's name, such as oa_dm1
    map: String,
    /// The eye [default: at the map's first spawn point]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    at: Option<[f32; 3]>,
    /// Where it looks, in degrees; positive pitch is down [default: 0,0, or as the spawn point faces]
    #[arg(long, value_name = "PITCH,YAW", value_parser = numbers::<2>, allow_hyphen_values = true)]
    angles: Option<[f32; 2]>,
    /// The time of animated materials
    #[arg(long, value_name = "MS", default_value_t = 0)]
    time: i32,
    /// The picture's size; it is 90 degrees across
    #[arg(long, value_name = "WxH", value_parser = super::size, default_value = "640x480")]
    size: Size,
    /// The renderer: a name, or the path of a library [default: gl, or soft where there is no OpenGL]
    #[arg(long, value_name = "NAME|PATH")]
    renderer: Option<String>,
    /// The file to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
}

impl Shot {
    pub(super) fn run(self, files: Arc<Files>) -> Result<()> {
        let map = Map::load(&files, &Map::path(self.map.as_bytes())?)?;
        let catalog = Catalog::new(&files.layout().home, self.renderer.as_deref())?;
        let (eye, yaw) = match self.at {
            Some(at) => (at.into(), 0.0),
            None => spawn_view(&map)
                .with_context(|| format!("{}: the map has no spawn point, so give --at", map.location))?,
        };
        let [pitch, yaw] = self.angles.unwrap_or([0.0, yaw]);
        let start = |name| {
            anyhow::Ok(Scene::new(
                files.clone(),
                temblor_display::headless(self.size),
                &catalog.find(name)?,
                Settings::default(),
            ))
        };
        let mut scene = match start(self.renderer.as_deref().unwrap_or(renderers::DEFAULT))? {
            Err(failure @ SceneError::NoOpenGl { .. }) if self.renderer.is_none() => {
                log::warn!("{failure}. The stock renderer {} draws instead.", renderers::WITHOUT_GL);
                start(renderers::WITHOUT_GL)??
            }
            started => started?,
        };
        scene.load_world(map.location.path.as_bstr(), map.bsp)?;
        let picture = scene.shoot_world(eye, Vec3::new(pitch, yaw, 0.0), self.time)?;
        Ok(temblor_client::save_png(&self.out, &picture)?)
    }
}

/// The eye and the yaw of a player at the first spawn point.
fn spawn_view(map: &Map) -> Option<(Vec3, f32)> {
    const EYE_HEIGHT: f32 = 26.0;
    map.entity_tokens.split(|token| token == "}").find_map(|entity| {
        let value =
            |key: &str| entity.get(1..)?.chunks_exact(2).find(|pair| pair[0] == key).map(|pair| pair[1].clone());
        value("classname").filter(|class| class == "info_player_deathmatch" || class == "info_player_start")?;
        let origin = Vec3::from(temblor_text::number::floats(value("origin")?));
        Some((origin + Vec3::Z * EYE_HEIGHT, value("angle").map_or(0.0, temblor_text::number::float)))
    })
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N]> {
    let parsed: Option<Vec<f32>> =
        text.split(',').map(|part| part.trim().parse().ok().filter(|number: &f32| number.is_finite())).collect();
    parsed
        .and_then(|numbers| numbers.try_into().ok())
        .with_context(|| format!("expected {N} numbers with commas between them"))
}
