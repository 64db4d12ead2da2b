//! What a gamestate leads to: fetching the paks that are missing, taking up the server's files, and loading its level.

use temblor_abi::ConnectionState;
use temblor_files::{Files, GameDir, Layout};
use temblor_protocol::Configstrings;
use temblor_services::{LoadError, Map, purity, terminal};
use temblor_text::{Info, number};

use crate::state::State;
use crate::{Client, ClientError};

impl Client {
    pub(crate) fn enter_level(&mut self) -> Result<(), ClientError> {
        let (services, info) = (self.shared.services.clone(), self.state().info(Configstrings::SYSTEM_INFO));
        let (game, server) = (GameDir::parse(info.get("fs_game")), self.state().link.wire().map(|wire| wire.server));
        self.end_cgame()?;
        let visit = match server {
            Some(server) if server.is_local() => None,
            Some(_) => {
                let files = services.files_for(game.map_err(LoadError::from)?, purity::terms(&info))?;
                if self.state().plan_downloads(&files)? {
                    return Ok(());
                }
                Some((files, info))
            }
            None => game.ok().flatten().and_then(|game| self.files_of_demo(game)).map(|files| (files, Info::default())),
        };
        if let Some((files, info)) = visit {
            self.end_game()?;
            services.begin_visit(files, info);
        }
        self.load_level()
    }

    /// Goes back to the player's own files and menus.
    pub(crate) fn end_visit(&mut self) -> Result<(), ClientError> {
        if !self.shared.services.is_visiting() {
            return Ok(());
        }
        let ended = self.end_game();
        self.shared.services.end_visit();
        self.begin_game();
        ended
    }

    /// Most demos of a mod can be watched without it, so one that is missing is no error.
    fn files_of_demo(&self, game: GameDir) -> Option<Files> {
        let current = self.shared.services.files().layout().clone();
        let layout = Some(Layout { game: Some(game), ..current.clone() }).filter(|layout| *layout != current)?;
        Files::open(layout).inspect_err(|error| log::info!("The demo is played without its mod: {error}")).ok()
    }
}

impl State {
    pub(crate) fn info(&self, index: usize) -> Info {
        self.link.configstrings().map(|strings| strings.info(index)).unwrap_or_default()
    }

    /// Only the host can say who it is that wants a missing map.
    pub(crate) fn check_map(&self) -> Result<(), ClientError> {
        let (Some(connection), info) = (self.link.connection(), self.info(Configstrings::SERVER_INFO)) else {
            return Ok(());
        };
        if Map::path(info.get("mapname")).is_ok_and(|path| self.services.files().locate(&path).is_some()) {
            return Ok(());
        }
        Err(ClientError::NoMap { wanted_by: connection.name(), map: terminal::printable(info.get("mapname")) })
    }

    /// Ends the loading of a level. A server elsewhere is told which paks it was loaded from.
    pub(crate) fn finish_loading(&mut self) -> Result<(), ClientError> {
        let (info, files) = (self.info(Configstrings::SYSTEM_INFO), self.services.files());
        let Some(connection) = self.link.connection_mut() else { return Ok(()) };
        connection.stage = ConnectionState::PRIMED;
        let feed = connection.inbox.gamestate.as_ref().map_or(0, |gamestate| gamestate.checksum_feed);
        let remote = connection.wire_mut().filter(|wire| !wire.server.is_local());
        let (Some(wire), Some(map)) = (remote, &self.level.map) else { return Ok(()) };
        if Some(info.get("sv_mapChecksum"))
            .is_some_and(|told| !told.is_empty() && number::int(told) != map.bsp.checksum)
        {
            return Err(ClientError::OtherMap(map.location.to_string()));
        }
        Ok(wire.uplink.commands.push(&purity::pledge(&files, &map.location.path, wire.uplink.server_id, feed))?)
    }
}
