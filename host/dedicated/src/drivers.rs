//! The three things that can move a server on: the clock, a journal, and a simulation.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use temblor_console::{Command, Origin};
use temblor_net::Waiter;
use temblor_net::journal::Entry;
use temblor_services::{Services, terminal};

use crate::dedicated::Dedicated;
use crate::endpoint::Endpoint;
use crate::operator;

/// The first frame's commands may choose the port, so it is opened after them.
fn first_frame(dedicated: &mut Dedicated) -> Result<()> {
    (dedicated.has_console, dedicated.server.revives) = (true, true);
    dedicated.begin_frame(Duration::ZERO)?;
    if !dedicated.services.is_quitting() {
        let is_as_meant = !dedicated.services.has_unread_settings.get();
        ensure!(is_as_meant, "the server does not open its port without the settings that it could not read");
        dedicated.wiring.listen(0)?;
        dedicated.is_listening = true;
    }
    Ok(())
}

/// Runs in real time, and sleeps whenever nothing is due.
pub(crate) fn serve(dedicated: &mut Dedicated) -> Result<()> {
    let mut waiter = Waiter::new().context("cannot wait for packets")?;
    let events = operator::listen(&waiter.alarm()).context("cannot handle signals")?;
    first_frame(dedicated)?;
    dedicated.wiring.network.wake(&waiter).context("cannot wait for packets")?;
    let endpoint = Endpoint::open(&dedicated.wiring.http_addresses()?)?;
    endpoint.iter().for_each(|endpoint| endpoint.post(&dedicated.server, Duration::ZERO));
    terminal::stop_blocking();
    let started = Instant::now();
    loop {
        let has_news = events.try_iter().map(|event| dedicated.handle(&event)).count() > 0;
        if dedicated.services.is_quitting() {
            return Ok(());
        }
        let now = started.elapsed();
        if has_news || now >= dedicated.next_frame() {
            dedicated.begin_frame(now)?;
            dedicated.end_frame()?;
            endpoint.iter().for_each(|endpoint| endpoint.post(&dedicated.server, started.elapsed() - now));
        } else {
            dedicated.exchange(now)?;
        }
        let sooner = [dedicated.server.next_send(), dedicated.wiring.network.next_due()];
        let due = sooner.into_iter().flatten().fold(dedicated.next_frame(), Duration::min);
        if !dedicated.services.is_quitting() {
            waiter.wait(due.saturating_sub(started.elapsed()));
        }
    }
}

/// Takes the steps of a journal, as fast as it can.
pub(crate) fn replay(dedicated: &mut Dedicated) -> Result<()> {
    first_frame(dedicated)?;
    let journal = dedicated.services.journal.clone();
    while let Some(step) = journal.upcoming() {
        match step {
            Entry::Frame(now) => dedicated.begin_frame(now).and_then(|()| dedicated.end_frame())?,
            Entry::Clock(now) => dedicated.exchange(now)?,
            Entry::Input(input) => journal.read_input(&input).into_iter().for_each(|event| dedicated.handle(&event)),
            _ => break,
        }
    }
    Ok(())
}

/// Runs so much game time as fast as it can, with nobody but bots.
pub(crate) fn simulate(dedicated: &mut Dedicated, length: Duration) -> Result<()> {
    dedicated.services.divert_game_log(std::io::stdout());
    drop(dedicated.services.console().cvars.set_now(Origin::User, b"g_logEcho", Some(b"0")));
    let mut now = Duration::ZERO;
    while now <= length {
        dedicated.begin_frame(now)?;
        if dedicated.services.is_quitting() {
            break;
        }
        let_game_prepare(dedicated)?;
        dedicated.server.stay_awake();
        dedicated.server.frame()?;
        now += dedicated.server.frame_time();
    }
    Ok(terminal::verdict(&dedicated.services.console())?)
}

/// Time stands still until the game's background work is done, so a log does not depend on what was cached.
fn let_game_prepare(Dedicated { services, server, .. }: &mut Dedicated) -> Result<()> {
    let mut prepare = Command::default();
    prepare.args = ["prepare"].into_iter().collect();
    let is_preparing =
        |services: &Services| services.console().cvars.get("g_preparing").is_some_and(|cvar| cvar.is_on());
    while is_preparing(services) && server.offer_to_game(&prepare)? {}
    Ok(())
}
