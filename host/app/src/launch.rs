//! What happens before there is a window: the files are opened and the configs run.

use std::rc::Rc;
use std::sync::mpsc::Receiver;

use anyhow::Result;
use temblor_client::Client;
use temblor_scene::{RendererSource, Size};
use temblor_server_core::Server;
use temblor_services::{CONFIG_FILE, Calendar, CommandLine, Folders, Services, Setup, StockModules};
use temblor_text::command::Args;

use crate::renderers;
use crate::settings::Settings;

/// An engine that is waiting for somewhere to draw.
pub struct Launch {
    pub(crate) services: Rc<Services>,
    pub(crate) server: Server,
    pub(crate) settings: Settings,
    pub(crate) renderer: RendererSource,
    pub(crate) log: Option<Receiver<String>>,
    pub(crate) seed: u64,
}

impl Launch {
    /// Opens the game's files, runs the configs, and queues the command line. Printed text goes to `echo`.
    pub fn new(folders: Folders, command_line: CommandLine, seed: u64, echo: fn(&[u8])) -> Result<Self> {
        let early = command_line.commands().iter().map(Args::parse).take_while(|command| !command.is("wait"));
        // A machine with no GL must be able to ask for another renderer before the default is tried.
        let asked =
            early.filter(|command| command.is("renderer")).find_map(|command| command.get(1).map(ToString::to_string));

        let stock = StockModules { game: temblor_bundle::GAME, cgame: temblor_bundle::CGAME, ui: temblor_bundle::UI };
        let (calendar, cache) = (Calendar::now(), Folders::cache());
        let services = Services::new(Setup { folders, command_line, stock, calendar, cache, echo })?;
        let settings = Settings::declare(&mut services.console().cvars);
        let server = Server::new(services.clone(), seed);
        Client::declare(&services);
        services.console().declare(crate::commands::COMMANDS);
        services.run_startup(&["default.cfg", CONFIG_FILE, "autoexec.cfg"]);

        let renderer = match asked {
            Some(name) => renderers::find(&name)?,
            None => renderers::find(&services.cvar(settings.renderer).text().to_string()).or_else(|error| {
                log::warn!("{error}");
                renderers::find(renderers::DEFAULT)
            })?,
        };
        Ok(Self { services, server, settings, renderer, log: None, seed })
    }

    /// Shows the engine's log in the drop-down console too.
    pub fn showing_log(self, log: Receiver<String>) -> Self {
        Self { log: Some(log), ..self }
    }

    /// The size that the cvars ask for.
    pub fn size(&self) -> Size {
        self.settings.size(&self.services.console().cvars)
    }
}
