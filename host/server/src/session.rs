//! A running match: loading, restarting and advancing the game.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use temblor_abi::entry::Game;
use temblor_abi::{ClientId, ModuleKind, UserCmd};
use temblor_net::Datagram;
use temblor_services::{LoadError, Services};
use temblor_text::{BString, text};
use temblor_vm::{Address, Enter, Fault, Instance, Memory, VmError};

use crate::ServerError;
use crate::client::{Client, Stage};
use crate::level::Level;
use crate::settings::Settings;
use crate::state::State;
use crate::syscalls::GameSyscalls;
use crate::visibility::Visible;

/// A fresh game runs a few frames this far apart before anyone sees it, so that items drop to the floor.
const SETTLING_STEP: i32 = 100;
const SETTLING_FRAMES: usize = 3;
/// How long a client may hold a slot before it has sent its first message.
const FIRST_WORD_WITHIN: Duration = Duration::from_secs(15);

pub(crate) struct Session {
    pub(crate) state: Rc<RefCell<State>>,
    pub(crate) game: Instance,
    /// Whether the level has got through its start.
    pub(crate) has_started: bool,
    /// Whether the game has had its first call and not yet its last.
    spawned: bool,
}

/// Tells the game of the clients that were dropped. Each call may drop more.
pub(crate) fn settle(game: &mut impl Enter, state: &RefCell<State>) -> Result<(), VmError> {
    let next = || state.borrow_mut().leaving.pop_front();
    while let Some(client) = next() {
        game.call(Game::ClientDisconnect as i32, &[client.number()])?;
    }
    Ok(())
}

pub(crate) fn load_game(state: &Rc<RefCell<State>>) -> Result<Instance, LoadError> {
    let services = state.borrow().services.clone();
    services.load_module(ModuleKind::Game, Rc::new(GameSyscalls::new(services.clone(), state.clone())))
}

impl Session {
    /// A match with no clients, whose game has not been called yet.
    pub(crate) fn new(services: Rc<Services>, settings: Settings, level: Level) -> Result<Self, LoadError> {
        let state = Rc::new(RefCell::new(State::new(services, settings, level)));
        Ok(Self { game: load_game(&state)?, state, has_started: false, spawned: false })
    }

    pub(crate) fn call(&mut self, entry: Game, arguments: &[i32]) -> Result<i32, VmError> {
        self.settle()?;
        self.game.call(entry as i32, arguments)
    }

    pub(crate) fn settle(&mut self) -> Result<(), VmError> {
        settle(&mut self.game, &self.state)
    }

    /// Reads or writes the game's memory between calls. A fault is the game's, which gave the addresses.
    pub(crate) fn inspect<T>(
        &mut self,
        look: impl FnOnce(&mut State, &mut Memory<'_>) -> Result<T, Fault>,
    ) -> Result<T, VmError> {
        look(&mut self.state.borrow_mut(), &mut self.game.memory()).map_err(|fault| {
            self.game.blame(Fault::abort(format!("it gave the server a bad address, or none, for its data: {fault}")))
        })
    }

    /// Makes the game's last call, unless it has failed.
    pub(crate) fn shut_down_game(&mut self, restart: bool) -> Result<(), VmError> {
        if !std::mem::take(&mut self.spawned) || self.game.has_failed() {
            Ok(())
        } else {
            self.call(Game::Shutdown, &[restart.into()]).map(drop)
        }
    }

    /// Makes no more calls into a game that has broken.
    pub(crate) fn abandon_game(&mut self) {
        self.spawned = false;
        self.state.borrow_mut().leaving.clear();
    }

    /// Moves the clients on to a fresh game on another level. The old game has been shut down.
    pub(crate) fn change_level(&mut self, level: Level) -> Result<(), LoadError> {
        self.game = load_game(&self.state)?;
        let State { level: current, slots, .. } = &mut *self.state.borrow_mut();
        let old_time = std::mem::replace(current, level).time;
        for client in slots.iter_mut().flatten().filter(|client| !client.is_dropped()) {
            (client.stage, client.last_cmd) = (Stage::Connected, UserCmd::default());
            client.recorder.take_if(|recorder| recorder.is_automatic);
            client.recorder.iter_mut().for_each(|recorder| recorder.gamestate = None);
            if let Some(link) = &mut client.link {
                link.time_bias = link.time_bias.saturating_add(old_time);
            }
        }
        Ok(())
    }

    /// Spawns the level, and brings in the clients of the last.
    pub(crate) fn start_level(&mut self, seed: i32) -> Result<(), VmError> {
        // The server's own configstrings take their room before the game's can.
        self.state.borrow_mut().publish_cvars();
        self.spawn(seed, false)?;
        let states: Vec<_> =
            self.inspect(|state, memory| Ok(Visible::gather(&state.level, memory)?.states().collect()))?;
        self.readmit(|client| client.link.is_none())?;
        self.state.borrow_mut().choose_baselines(&states);
        Ok(())
    }

    /// Starts the level again with a fresh game. Clients keep their gamestate and their cgame.
    pub(crate) fn restart(&mut self, server_id: i32, seed: i32) -> Result<(), ServerError> {
        self.shut_down_game(true)?;
        self.game = load_game(&self.state)?;
        self.state.borrow_mut().level.restart(server_id);
        self.spawn(seed, true)?;
        self.state.borrow_mut().broadcast(b"map_restart\n");
        Ok(self.readmit(|client| client.stage == Stage::Active)?)
    }

    pub(crate) fn run_frame(&mut self, step: i32) -> Result<(), VmError> {
        self.inspect(|state, memory| {
            state.present().try_for_each(|(id, client)| memory.write(state.level.data.ping(id), &client.ping()))
        })?;
        self.state.borrow_mut().level.time += step;
        self.call_with_time(Game::RunFrame)
    }

    /// Asks the game to take a client, and gives its refusal if it will not.
    pub(crate) fn connect(&mut self, id: ClientId, first_time: bool) -> Result<Option<BString>, VmError> {
        let bot = self.state.borrow().client(id).is_some_and(|client| client.link.is_none());
        let refusal =
            Address::from_word(self.call(Game::ClientConnect, &[id.number(), first_time.into(), bot.into()])?);
        self.inspect(|_, memory| refusal.map(|text| memory.string(text).map(BString::from)).transpose())
    }

    /// Puts a client that has loaded the level into the game.
    pub(crate) fn begin(&mut self, id: ClientId, first_cmd: UserCmd) -> Result<(), VmError> {
        self.inspect(|state, memory| {
            let Some(client) = state.client_mut(id) else { return Ok(()) };
            (client.stage, client.last_cmd) = (Stage::Active, first_cmd);
            if let Some(link) = &mut client.link {
                link.delta_source = None;
                std::mem::take(&mut link.stale_configstrings)
                    .into_iter()
                    .for_each(|index| state.send_configstring(id, index));
            }
            state.record_if_wanted(id);
            memory.write(state.level.data.entity_field(id.entity(), 0), &id.entity())
        })?;
        self.call(Game::ClientBegin, &[id.number()]).map(drop)
    }

    /// Drops the clients that have gone silent, frees the slots that have rested, and takes up changed settings.
    pub(crate) fn tend_clients(&mut self, timeout: Duration) -> Result<(), VmError> {
        let (now, present) = (self.state.borrow().services.now(), self.state.borrow().present_ids());
        for id in present {
            let mut state = self.state.borrow_mut();
            let Some(link) = state.link_mut(id) else { continue };
            let patience = if link.has_spoken() { timeout } else { timeout.min(FIRST_WORD_WITHIN) };
            // The local player is silent only when the whole process is.
            if !link.address.is_local() && now - link.last_heard > patience {
                state.drop_client(id, b"timed out");
            } else {
                state.grant_pace(id);
                drop(state);
                self.pass_on_userinfo(id)?;
            }
        }
        self.settle()?;
        for slot in &mut self.state.borrow_mut().slots {
            slot.take_if(|client| matches!(client.stage, Stage::Dropped { until } if until <= now));
        }
        Ok(())
    }

    /// Clients whose slots are gone are dismissed: the new game never knew them.
    pub(crate) fn resize(&mut self, slot_count: usize, outbox: &mut Vec<Datagram>) {
        let mut state = self.state.borrow_mut();
        for id in ClientId::all().skip(slot_count) {
            state.dismiss(id, b"the server now has fewer slots");
            state.send_empty_snapshot(id);
        }
        state.flush(outbox);
        state.slots.resize_with(slot_count, || None);
    }

    fn spawn(&mut self, seed: i32, restart: bool) -> Result<(), VmError> {
        let time = self.state.borrow().level.time;
        self.has_started = false;
        self.state.borrow().services.console().withdraw_commands(ModuleKind::Game, |_| true);
        self.call(Game::Init, &[time, seed, restart.into()])?;
        self.spawned = true;
        (0..SETTLING_FRAMES).try_for_each(|_| self.settling_frame())?;
        self.state.borrow_mut().level.is_spawning = false;
        Ok(())
    }

    fn readmit(&mut self, begins_at_once: impl Fn(&Client) -> bool) -> Result<(), VmError> {
        let carried: Vec<_> =
            self.state.borrow().present().map(|(id, client)| (id, begins_at_once(client), client.last_cmd)).collect();
        for (id, begins, cmd) in carried {
            match self.connect(id, false)? {
                Some(refusal) => drop(self.state.borrow_mut().dismiss(id, &text!("refused: ", refusal))),
                None if begins => self.begin(id, cmd)?,
                None => {}
            }
        }
        self.settling_frame()?;
        self.has_started = true;
        self.state.borrow_mut().publish_cvars();
        Ok(())
    }

    fn settling_frame(&mut self) -> Result<(), VmError> {
        self.call_with_time(Game::RunFrame)?;
        self.state.borrow_mut().level.time += SETTLING_STEP;
        Ok(())
    }

    fn call_with_time(&mut self, entry: Game) -> Result<(), VmError> {
        let time = self.state.borrow().level.time;
        self.call(entry, &[time]).map(drop)
    }
}
