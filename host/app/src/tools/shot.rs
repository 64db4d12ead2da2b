//! `temblor shot`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use temblor_abi::{RefEntity, SkinId};
use temblor_files::{File, Files, GamePath};
use temblor_formats::model::Model;
use temblor_scene::{Scene, SceneError, Screenshot, Settings, Size};
use temblor_services::Map;
use temblor_text::{ByteSlice, text};

use crate::renderers::{self, Catalog};

#[derive(clap::Args)]
pub struct Shot {
    /// A map's name, such as oa_dm1, or a map's or a model's file: on disk, or by its name in the game
    #[arg(value_name = "MAP|MODEL")]
    subject: PathBuf,
    /// A model's frame
    #[arg(long, value_name = "N")]
    frame: Option<u16>,
    /// A model's skin: its number, or a .skin file
    #[arg(long, value_name = "N|FILE")]
    skin: Option<String>,
    /// The eye [default: at the map's first spawn point]
    #[arg(long, value_name = "X,Y,Z", value_parser = numbers::<3>, allow_hyphen_values = true)]
    at: Option<[f32; 3]>,
    /// Where it looks, in degrees; positive pitch is down [default: 0,0, as the spawn point faces, or 15,150 at a model]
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
    pub(super) fn run(self, mut files: Files) -> Result<()> {
        let path = super::game_file(&mut files, &self.subject)?;
        let files = Arc::new(files);
        let is_map = path.extension().is_some_and(|extension| extension == "bsp") && self.frame.is_none();
        let picture = if is_map { self.shoot_map(&files, &path)? } else { self.shoot_model(&files, &path)? };
        Ok(temblor_client::save_png(&self.out, &picture)?)
    }

    fn shoot_map(&self, files: &Arc<Files>, path: &GamePath) -> Result<Screenshot> {
        ensure!(self.skin.is_none(), "{path} is a map, and --skin is for models");
        let map = Map::load(files, path)?;
        let (eye, yaw) = match self.at {
            Some(at) => (at.into(), 0.0),
            None => spawn_view(&map).with_context(|| {
                format!("{}: the map has no spawn point, so give --at, or --frame=0 to see it as a model", map.location)
            })?,
        };
        let ([pitch, yaw], mut scene) = (self.angles.unwrap_or([0.0, yaw]), self.scene(files)?);
        scene.load_world(path.as_bstr(), map.bsp)?;
        Ok(scene.shoot_world(eye, Vec3::new(pitch, yaw, 0.0), self.time)?)
    }

    fn shoot_model(&self, files: &Arc<Files>, path: &GamePath) -> Result<Screenshot> {
        ensure!(self.at.is_none(), "{path} is shown whole, so turn it with --angles instead of --at");
        let File { bytes, location } = files.read(path)?;
        Model::parse(&bytes, path.as_bstr(), &|_| None).with_context(|| location.to_string())?;
        let mut scene = self.scene(files)?;
        let model = scene.register_model(path.as_bstr());
        let ([frames, skins], frame) = (scene.model_counts(model), self.frame.unwrap_or(0));
        ensure!(usize::from(frame) < frames, "{location}: it has {frames} frames, which count from 0");
        let mut entity =
            RefEntity { model, frame: frame.into(), old_frame: frame.into(), color: [255; 4], ..RefEntity::default() };
        match self.skin.as_deref().map(|skin| skin.parse::<u16>().map_err(|_| skin)) {
            Some(Ok(number)) => {
                ensure!(usize::from(number) < skins, "{location}: it has {skins} skins, which count from 0");
                entity.skin_num = number.into();
            }
            Some(Err(name)) => {
                let folder = path.as_bstr().rsplit_once_str("/").map_or(b"".as_slice(), |(folder, _)| folder);
                let mut found =
                    [name.into(), text!(folder, "/", name)].into_iter().map(|name| scene.register_skin(&name));
                entity.custom_skin = found
                    .find(|&skin| skin != SkinId::NONE)
                    .with_context(|| format!("{name}: no such skin in the game data or beside the model"))?;
            }
            None => entity.custom_skin = scene.register_skin(&text!(path.stem(), "_default.skin")),
        }
        Ok(scene.shoot_model(&entity, self.angles.unwrap_or([15.0, 150.0]), self.time)?)
    }

    fn scene(&self, files: &Arc<Files>) -> Result<Scene> {
        let catalog = Catalog::new(&files.layout().home, self.renderer.as_deref())?;
        let start = |name| {
            anyhow::Ok(Scene::new(
                files.clone(),
                temblor_display::headless(self.size),
                &catalog.find(name)?,
                Settings::default(),
            ))
        };
        Ok(match start(self.renderer.as_deref().unwrap_or(renderers::DEFAULT))? {
            Err(failure @ SceneError::NoOpenGl { .. }) if self.renderer.is_none() => {
                log::warn!("{failure}. The stock renderer {} draws instead.", renderers::WITHOUT_GL);
                start(renderers::WITHOUT_GL)??
            }
            started => started?,
        })
    }
}

/// The eye and the yaw of a player at the first spawn point.
fn spawn_view(map: &Map) -> Option<(Vec3, f32)> {
    const EYE_HEIGHT: f32 = 26.0;
    map.entity_tokens.split(|token| token == "}").find_map(|entity| {
        let value = |key: &str| {
            entity
                .get(1..)?
                .chunks_exact(2)
                .find(|pair| pair[0].eq_ignore_ascii_case(key.as_bytes()))
                .map(|pair| pair[1].to_ascii_lowercase())
        };
        value("classname").filter(|class| class == b"info_player_deathmatch" || class == b"info_player_start")?;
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
