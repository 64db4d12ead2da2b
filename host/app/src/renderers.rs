//! Which renderer draws: picking one, following its file, and standing in for one that fails.

mod catalog;
mod watch;

use std::time::Instant;

use anyhow::Result;
use temblor_console::Command;
use temblor_scene::{Output, RendererCode, RendererSource, Scene, SceneError};
use temblor_services::Services;

use crate::settings::Settings;
use watch::Watch;

pub(crate) use catalog::Catalog;

pub(crate) const DEFAULT: &str = "gl";
pub(crate) const WITHOUT_GL: &str = "soft";
/// Those that stand in, the first choice last.
const STAND_INS: [&str; 2] = [WITHOUT_GL, DEFAULT];
/// It draws nothing, so it is never remembered for the next run and never stands in.
const NULL: &str = "null";

pub(crate) struct Renderers {
    catalog: Catalog,
    /// The one that was last asked for. While another stands in, mending its file brings it back.
    wanted: String,
    /// The stock renderers that have not failed since then, last to be tried first.
    stand_ins: Vec<RendererSource>,
    watch: Watch,
}

impl Renderers {
    /// Makes a scene that draws with `wanted`, or with a stand-in if that fails.
    pub(crate) fn start(
        catalog: Catalog,
        wanted: String,
        services: &Services,
        output: Box<dyn Output>,
        settings: temblor_scene::Settings,
    ) -> Result<(Self, Scene)> {
        // The output lives in the scene from now on, so the scene begins with the one renderer that cannot fail.
        let mut scene = Scene::new(services.files(), output, &catalog.stock(NULL)?, settings)?;
        let (source, watch) = (catalog.find(&wanted)?, Watch::start(catalog.clone(), &wanted));
        let mut renderers = Self { stand_ins: catalog.stand_ins(), catalog, wanted, watch };
        if let Err(failure) = scene.replace_renderer(&source) {
            renderers
                .stand_ins
                .retain(|stock| stock.name != source.name || matches!(source.code, RendererCode::File(_)));
            renderers.stand_in(&mut scene, failure, services)?;
        }
        Ok((renderers, scene))
    }

    /// Replaces a renderer that has failed. It is an error only if no stock renderer draws either.
    pub(crate) fn stand_in(&mut self, scene: &mut Scene, failure: SceneError, services: &Services) -> Result<()> {
        while let Some(source) = self.stand_ins.pop() {
            match scene.replace_renderer(&source) {
                Ok(()) => {
                    let news = format!("{failure}. The stock renderer {} draws instead.", source.name);
                    // A machine with no OpenGL is no fault of anyone's.
                    match failure {
                        SceneError::NoOpenGl { .. } => log::warn!("{news}"),
                        _ => services.console().fail(news),
                    }
                    return Ok(());
                }
                Err(error) => log::debug!("{error}"),
            }
        }
        Err(failure.into())
    }

    /// Loads the wanted renderer again if its file has changed, and says whether the folders have.
    pub(crate) fn follow_files(&mut self, scene: &mut Scene, services: &Services) -> bool {
        let changes = self.watch.take_changes();
        if changes.wanted_file {
            self.swap(scene, &self.wanted.clone()).unwrap_or_else(|error| {
                let is_stuck = matches!(error.downcast_ref(), Some(SceneError::Stuck { .. }));
                let sequel =
                    if is_stuck { String::new() } else { format!(" {} draws on as before.", scene.renderer_name()) };
                services.console().fail(format!("{error}.{sequel}"));
            });
        }
        changes.any
    }

    /// Tells the menus what there is and what draws.
    pub(crate) fn publish(&self, scene: &Scene, services: &Services, settings: Settings) {
        let names: Vec<String> = self.catalog.all().into_iter().map(|source| source.name).collect();
        services.set_cvar(settings.installed_renderers, names.join(" "));
        services.set_cvar(settings.active_renderer, scene.renderer_name());
    }

    /// The `renderer` command.
    pub(crate) fn execute(
        &mut self,
        command: &Command,
        scene: &mut Scene,
        services: &Services,
        settings: Settings,
    ) -> Result<()> {
        command.users_choice()?;
        match command.args.word(1).to_string().as_str() {
            "" | "list" => self.list(scene, services),
            "reload" => self.swap(scene, &self.wanted.clone())?,
            name => {
                // The command line's choice is drawing by the time its turn comes.
                if !self.catalog.same(name, &self.wanted) || !self.catalog.same(name, scene.renderer_name()) {
                    self.swap(scene, name)?;
                }
                if self.wanted != NULL && !self.catalog.is_given(&self.wanted) {
                    services.set_cvar(settings.renderer, &self.wanted);
                }
            }
        }
        Ok(())
    }

    fn list(&self, scene: &Scene, services: &Services) {
        for source in self.catalog.all() {
            let mark = if source.name == scene.renderer_name() { '*' } else { ' ' };
            let place =
                if let RendererCode::File(file) = &source.code { file.display().to_string() } else { "stock".into() };
            services.print_line(format!("{mark} {:12} {place}", source.name));
        }
    }

    /// On an error the old renderer draws on.
    fn swap(&mut self, scene: &mut Scene, name: &str) -> Result<()> {
        let (source, started) = (self.catalog.find(name)?, Instant::now());
        scene.replace_renderer(&source)?;
        let device = Some(&scene.description().device).filter(|device| !device.is_empty());
        let device = device.map(|device| format!(" on {device}")).unwrap_or_default();
        log::info!("Renderer {} is drawing{device}, after {} ms", source.name, started.elapsed().as_millis());
        self.watch.follow(&source.name);
        (self.wanted, self.stand_ins) = (source.name, self.catalog.stand_ins());
        Ok(())
    }
}
