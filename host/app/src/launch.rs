//! What happens before there is a window: the files are opened and the configs run.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Receiver;

use anyhow::Result;
use temblor_client::Client;
use temblor_files::Installed;
use temblor_scene::Size;
use temblor_server_core::Server;
use temblor_services::terminal::LogLine;
use temblor_services::{Circumstances, Folders, Services, Setup, StockModules};
use temblor_text::command::Args;

use crate::configs;
use crate::renderers::{self, Catalog};
use crate::settings::Settings;

/// An engine that is waiting for somewhere to draw.
pub struct Launch {
    pub(crate) services: Rc<Services>,
    pub(crate) server: Server,
    pub(crate) settings: Settings,
    pub(crate) catalog: Catalog,
    /// The name or the path of the first renderer.
    pub(crate) renderer: String,
    pub(crate) log: Option<Receiver<LogLine>>,
    pub(crate) purpose: Purpose,
    pub(crate) sound_file: Option<PathBuf>,
    pub(crate) signalled: Arc<AtomicBool>,
}

/// What a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Play,
    /// It ends with its demo, and saves no settings.
    Timedemo,
    /// It saves no settings.
    Video,
}

impl Launch {
    /// Opens the game's files, runs the configs, and queues the command line. Printed text goes to `echo`.
    pub fn new(folders: Folders, circumstances: Circumstances, echo: fn(&[u8])) -> Result<Self> {
        let names_port = circumstances.command_line.settings().any(|(name, _)| name.eq_ignore_ascii_case(b"net_port"));
        let commands: Vec<Args> = circumstances.command_line.commands().iter().map(Args::parse).collect();
        let start = commands
            .iter()
            .take_while(|command| !["wait", "map", "devmap", "demo", "connect"].iter().any(|name| command.is(name)))
            .count();
        let (named, at_start) = (renderers_named(&commands), renderers_named(&commands[..start]).pop());

        let stock = StockModules { game: temblor_bundle::GAME, cgame: temblor_bundle::CGAME, ui: temblor_bundle::UI };
        // A home folder that was named is meant to stand alone.
        let old_homes = if folders.home.is_some() { Vec::new() } else { Installed::OpenArena.homes() };
        let services = Services::new(Setup { folders, circumstances, stock, cache: Folders::cache(), echo })?;
        let notice = services.cvar(services.cvars.data_notice).text().to_owned();
        if !notice.is_empty() {
            services.print_line(notice);
        }
        let settings = Settings::declare(&mut services.console().cvars);
        services.set_cvar(services.cvars.dedicated, "0");
        if names_port {
            services.set_cvar(settings.listen, "1");
        }
        let server = Server::new(services.clone());
        Client::declare(&services);
        services.console().declare(crate::commands::COMMANDS);
        services.run_startup_script(&configs::startup(&services, &old_homes));

        // A machine with no GL must be able to ask for another renderer before the default is tried.
        let catalog = Catalog::new(&services.files().layout().home, named.iter().map(String::as_str))?;
        let renderer = at_start.unwrap_or_else(|| {
            let kept = services.cvar(settings.renderer).text().to_string();
            catalog.find(&kept).inspect_err(|error| log::warn!("{error}")).map_or(renderers::DEFAULT.into(), |_| kept)
        });
        let (log, sound_file, signalled) = Default::default();
        Ok(Self { services, server, settings, catalog, renderer, log, purpose: Purpose::Play, sound_file, signalled })
    }

    /// Makes SIGTERM and SIGINT quit in good order, with the server told and the demo ended. A second one ends the process.
    pub fn quitting_on_signals(self) -> Result<Self> {
        for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGINT] {
            signal_hook::flag::register_conditional_default(signal, self.signalled.clone())?;
            signal_hook::flag::register(signal, self.signalled.clone())?;
        }
        Ok(self)
    }

    /// Plays the sound into a WAV file instead of a device.
    pub fn with_sound_file(self, sound_file: Option<PathBuf>) -> Self {
        Self { sound_file, ..self }
    }

    pub(crate) fn for_purpose(self, purpose: Purpose) -> Self {
        Self { purpose, ..self }
    }

    /// Shows the engine's log in the drop-down console too.
    pub fn showing_log(self, log: Receiver<LogLine>) -> Self {
        Self { log: Some(log), ..self }
    }

    /// The size that the cvars ask for, on a screen with `scale` pixels to a point.
    pub fn size(&self, scale: f64) -> Size {
        self.settings.size(&self.services.console().cvars, scale)
    }
}

fn renderers_named(commands: &[Args]) -> Vec<String> {
    let names = commands.iter().filter(|command| command.is("renderer")).map(|command| command.word(1).to_string());
    names.filter(|name| !matches!(name.as_str(), "" | "list" | "reload")).collect()
}
