//! The engine's end of the SDK's test harness: a server and its puppets, on a clock that the test moves.

use std::io::Write;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use temblor_console::{Lane, Origin};
use temblor_harness::FRAME;
use temblor_harness::wire::{Answer, Request, Sight};
use temblor_lab::Puppet;
use temblor_server_core::Server;
use temblor_services::{Circumstances, CommandLine, Folders, Services, Setup, StockModules, terminal};

/// The frames that a puppet may take to get in.
const JOINING: u32 = 40;

struct Stage {
    services: Rc<Services>,
    server: Server,
    puppets: Vec<Puppet>,
    clock: Duration,
}

/// Answers requests until its input ends, or anything fails.
pub(super) fn serve(folders: &Folders, name: &str) -> Result<()> {
    let (command_line, _) = CommandLine::split(["+set", "fs_game", name]);
    let circumstances = Circumstances { command_line, seed: 1, ..Circumstances::default() };
    let stock = StockModules { game: temblor_bundle::GAME, ..StockModules::default() };
    let services = Services::new(Setup {
        folders: folders.clone(),
        circumstances,
        stock,
        cache: Folders::cache(),
        echo: terminal::echo,
    })?;
    services.set_cvar(services.cvars.dedicated, "1");
    let mut stage =
        Stage { server: Server::new(services.clone()), services, puppets: Vec::new(), clock: Duration::ZERO };
    let log = folders.home()?.join(name).join("games.log");
    for line in std::io::stdin().lines() {
        stage.obey(serde_json::from_str(&line?)?)?;
        let log = String::from_utf8_lossy(&std::fs::read(&log).unwrap_or_default()).into_owned();
        let answer = Answer { players: stage.puppets.iter().map(sight).collect(), log };
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

fn sight(Puppet { snapshot, heard, .. }: &Puppet) -> Sight {
    let (state, entities) = (bytemuck::bytes_of(&snapshot.player), bytemuck::cast_slice(&snapshot.entities));
    Sight { state: state.into(), entities: entities.into(), heard: heard.clone() }
}

impl Stage {
    fn obey(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Console(line) => self.services.console().append(Lane::Typed, Origin::User, line),
            Request::Join { userinfo } => self.join(&userinfo)?,
            Request::Command { player, line } => self.puppet(player)?.queue(&line),
            Request::Input { player, user_cmd } => {
                self.puppet(player)?.input =
                    bytemuck::try_pod_read_unaligned(&user_cmd).map_err(|error| anyhow!("{error}"))?;
            }
            Request::Wait { milliseconds } => (0..milliseconds.div_ceil(FRAME)).try_for_each(|_| self.frame())?,
        }
        Ok(())
    }

    fn puppet(&mut self, player: usize) -> Result<&mut Puppet> {
        self.puppets.get_mut(player).context("that player is of another match")
    }

    fn join(&mut self, userinfo: &str) -> Result<()> {
        let player = self.puppets.len();
        self.puppets.push(Puppet::new(1 + player as u16, userinfo));
        for _ in 0..JOINING {
            self.frame()?;
            if self.puppets[player].snapshot.server_time > 0 {
                return Ok(());
            }
        }
        Err(anyhow!(
            "the player does not get in: {}",
            self.puppets[player].heard.last().map_or("no level is running", String::as_str)
        ))
    }

    fn frame(&mut self) -> Result<()> {
        self.clock += Duration::from_millis(FRAME.into());
        self.services.advance(self.clock);
        while let Some(command) = self.services.next_command() {
            let is_known = self.services.execute(&command)
                || self.server.execute(&command)?
                || self.server.offer_to_game(&command)?;
            ensure!(is_known, "{}", command.unknown());
        }
        for puppet in &mut self.puppets {
            puppet.transmit()?.iter().try_for_each(|datagram| self.server.receive(datagram))?;
        }
        self.server.stay_awake();
        self.server.frame()?;
        for datagram in self.server.outgoing() {
            let mut addressed = self.puppets.iter_mut().filter(|puppet| puppet.address == datagram.peer);
            addressed.try_for_each(|puppet| puppet.receive(&datagram.bytes))?;
        }
        Ok(())
    }
}
