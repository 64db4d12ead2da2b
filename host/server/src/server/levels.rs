//! Loading a level, and starting it again.

use std::rc::Rc;

use temblor_abi::limits::MAX_CLIENTS;
use temblor_services::Map;

use crate::level::Level;
use crate::paks::Paks;
use crate::session::Session;
use crate::{Server, ServerError};

/// The level is loaded again by this time, before its clock can overflow.
const LATEST_LEVEL_TIME: i32 = 0x7000_0000;
/// A float holds every millisecond up to here, 4.7 hours. Later, old mods and clients animate in ever coarser steps.
const LATEST_EXACT_TIME: i32 = 1 << f32::MANTISSA_DIGITS;

impl Server {
    /// Loads a level. A map that does not load leaves the old level running.
    pub(crate) fn start(&mut self, map: &[u8], cheats: bool) -> Result<(), ServerError> {
        let path = Map::path(map)?;
        if self.services.files().is_out_of_date() {
            self.services.look_for_new_paks();
        }
        let map = self.services.load_map(&path)?;
        let (previous, had_cheats) = (self.read_level(|level| level.map.clone()), self.has_cheats());
        self.services.set_cvar(self.settings.next_map, "map_restart 0");
        let outcome = self.start_level(map, cheats);
        // A game that breaks as it starts may have met a fault of this map's.
        if let (Err(ServerError::Game(error)), Some(previous)) = (&outcome, previous)
            && let Some(session) = self.session.as_mut().filter(|session| self.revives && !session.has_started)
        {
            self.services.note_crash(error);
            session.abandon_game();
            let returned = self.start_level(previous, had_cheats);
            return self.stop_on_error(returned).and(outcome);
        }
        self.stop_on_error(outcome)
    }

    /// Starts the level again, by loading it if a setting has changed that clients must load for. A load also sets its
    /// clock back, and an old clock had better be set back now than in the middle of a match.
    pub(crate) fn restart(&mut self) -> Result<(), ServerError> {
        let (map, time) = self.read_level(|level| (level.map.clone(), level.time)).ok_or(ServerError::NotRunning)?;
        let is_young = time < LATEST_EXACT_TIME.min(self.latest_level_time() / 2);
        let outcome = if self.latch_level_shape() == self.level_shape && is_young {
            let (server_id, seed) = (self.next_server_id(), self.seeds.i32(..));
            self.session.iter_mut().try_for_each(|session| session.restart(server_id, seed))
        } else {
            self.reload(map)
        };
        self.stop_on_error(outcome)
    }

    /// After a frame.
    pub(super) fn restart_if_due(&mut self) -> Result<(), ServerError> {
        let Some((map, time, restart_at)) = self.read_level(|level| (level.map.clone(), level.time, level.restart_at))
        else {
            return Ok(());
        };
        match restart_at {
            _ if time >= self.latest_level_time() => self.reload(map),
            Some(due) if time >= due => self.restart(),
            _ => Ok(()),
        }
    }

    pub(crate) fn reload(&mut self, map: Rc<Map>) -> Result<(), ServerError> {
        self.start_level(map, self.has_cheats())
    }

    fn start_level(&mut self, map: Rc<Map>, cheats: bool) -> Result<(), ServerError> {
        self.session.iter_mut().try_for_each(|session| session.shut_down_game(false))?;
        let (services, settings) = (self.services.clone(), self.settings);
        services.set_cvar(settings.map_name, map.name());
        services.set_cvar(settings.map_checksum, map.bsp.checksum.to_string());
        services.set_cvar(settings.kill, "0");
        services.set_cvar(services.cvars.cheats, if cheats { "1" } else { "0" });
        services.set_cvar(services.cvars.pause_wanted, "0");
        if !cheats {
            services.console().cvars.reset_cheats();
        }
        self.level_shape = self.latch_level_shape();

        self.stay_awake();
        self.door.masters.hasten();

        let paks = Rc::new(Paks::publish(&services, settings, &map)?);
        let level = Level::new(map, paks, self.next_server_id(), self.secrets.i32(..));
        let session = match &mut self.session {
            Some(session) => session.change_level(level).map(|()| session)?,
            none => none.insert(Session::new(services.clone(), settings, level)?),
        };
        services.set_cvar(services.cvars.server_running, "1");
        self.last_frame = services.game_time();
        session.resize(self.level_shape[0] as usize, &mut self.door.outbox);
        Ok(session.start_level(self.seeds.i32(..))?)
    }

    fn read_level<T>(&self, read: impl FnOnce(&Level) -> T) -> Option<T> {
        self.session.as_ref().map(|session| read(&session.state.borrow().level))
    }

    fn latest_level_time(&self) -> i32 {
        let wanted = (self.services.cvar(self.settings.max_level_hours).float() * 3.6e6) as i32;
        if wanted > 0 { wanted.clamp(10_000, LATEST_LEVEL_TIME) } else { LATEST_LEVEL_TIME }
    }

    fn has_cheats(&self) -> bool {
        self.services.cvar(self.services.cvars.cheats).is_on()
    }

    fn latch_level_shape(&self) -> [i32; 2] {
        let (cvars, shape) = (&mut self.services.console().cvars, [self.settings.max_clients, self.settings.game_type]);
        shape.into_iter().for_each(|id| cvars.apply_latched(id));
        cvars.force(shape[0], cvars[shape[0]].int().clamp(1, MAX_CLIENTS as i32).to_string());
        shape.map(|id| cvars[id].int())
    }

    fn next_server_id(&self) -> i32 {
        let id = self.services.cvar(self.settings.server_id).int().saturating_add(1);
        self.services.set_cvar(self.settings.server_id, id.to_string());
        id
    }
}
