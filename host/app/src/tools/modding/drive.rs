//! The engine's end of the SDK's test harness: a server and its puppets, on a clock that the test moves.

use std::fs::File;
use std::io::{Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use temblor_console::{Lane, Origin};
use temblor_harness::FRAME;
use temblor_harness::wire::{Answer, Request, Sight};
use temblor_lab::{Puppet, Stage};
use temblor_services::{Circumstances, CommandLine, Folders, Setup, StockModules, terminal};

const STEP: Duration = Duration::from_millis(FRAME as u64);
/// The frames that a puppet may take to get in.
const JOINING: u32 = 40;

/// Answers requests until its input ends, or anything fails.
pub(super) fn serve(folders: &Folders, name: &str) -> Result<()> {
    let (command_line, _) = CommandLine::split(["+set", "fs_game", name]);
    let mut stage = Stage::new(Setup {
        folders: folders.clone(),
        circumstances: Circumstances { command_line, seed: 1, ..Circumstances::default() },
        stock: StockModules { game: temblor_bundle::GAME, ..StockModules::default() },
        cache: Folders::cache(),
        echo: terminal::echo,
    })?;

    let (log_file, mut log) = (folders.home()?.join(name).join("games.log"), None);
    for line in std::io::stdin().lines() {
        obey(&mut stage, serde_json::from_str(&line?)?)?;
        let mut logged = Vec::new();
        log = log.or_else(|| File::open(&log_file).ok());
        log.iter_mut().try_for_each(|log| log.read_to_end(&mut logged).map(drop))?;
        let logged = String::from_utf8_lossy(&logged).into_owned();
        let answer = Answer { players: stage.puppets.iter().map(sight).collect(), logged };
        writeln!(std::io::stdout(), "{}", serde_json::to_string(&answer)?)?;
    }
    Ok(())
}

fn sight(Puppet { snapshot, heard, .. }: &Puppet) -> Sight {
    let (state, entities) = (bytemuck::bytes_of(&snapshot.player), bytemuck::cast_slice(&snapshot.entities));
    Sight { state: state.into(), entities: entities.into(), heard: heard.clone() }
}

fn obey(stage: &mut Stage, request: Request) -> Result<()> {
    match request {
        Request::Console(line) => stage.services.console().append(Lane::Typed, Origin::User, line),
        Request::Join { userinfo } => join(stage, &userinfo)?,
        Request::Command { player, line } => puppet(stage, player)?.queue(&line),
        Request::Input { player, user_cmd } => {
            puppet(stage, player)?.input =
                bytemuck::try_pod_read_unaligned(&user_cmd).map_err(|error| anyhow!("{error}"))?;
        }
        Request::Wait { milliseconds } => (0..milliseconds.div_ceil(FRAME)).try_for_each(|_| stage.frame(STEP))?,
    }
    Ok(())
}

fn puppet(stage: &mut Stage, player: usize) -> Result<&mut Puppet> {
    stage.puppets.get_mut(player).context("that player is of another match")
}

fn join(stage: &mut Stage, userinfo: &str) -> Result<()> {
    let player = stage.admit(userinfo);
    for _ in 0..JOINING {
        stage.frame(STEP)?;
        if stage.puppets[player].snapshot.server_time > 0 {
            return Ok(());
        }
    }
    let why = stage.puppets[player].heard.last().map_or("no level is running", String::as_str);
    Err(anyhow!("the player does not get in: {why}"))
}
