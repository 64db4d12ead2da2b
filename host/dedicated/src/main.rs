//! The dedicated server.

use std::hash::{BuildHasher, RandomState};
use std::process::ExitCode;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::Parser;
use temblor_console::{Command, Lane};
use temblor_server_core::Server;
use temblor_services::{Calendar, CommandLine, Folders, Services, Setup, StockModules, terminal};

const NO_LEVEL: &str = "no level is running: name a map, as in +map oa_dm1";

/// Temblor's dedicated server. It opens no socket, so only bots play.
#[derive(Parser)]
#[command(
    name = "temblor-server",
    version,
    override_usage = "temblor-server [OPTIONS] [+COMMAND [ARGUMENT]...]...",
    after_help = "Example:\n  temblor-server --simulate=600 --seed=1 +set bot_minplayers 4 +map oa_dm1"
)]
struct Options {
    #[command(flatten)]
    folders: Folders,
    /// Run this much game time as fast as possible, and print the game log
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    simulate: Option<Duration>,
    /// Seed the game; the same seed gives the same log [default: 0 when simulating, else random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn main() -> ExitCode {
    let (command_line, arguments) = CommandLine::split(std::env::args_os());
    let options = Options::parse_from(arguments);
    drop(terminal::install_logger());
    terminal::exit_code(Dedicated::start(&options, command_line).and_then(|server| server.run(options.simulate)))
}

struct Dedicated {
    services: Rc<Services>,
    server: Server,
}

impl Dedicated {
    fn start(options: &Options, command_line: CommandLine) -> Result<Self> {
        let simulating = options.simulate.is_some();
        let services = Services::new(Setup {
            folders: options.folders.clone(),
            command_line,
            stock: StockModules { game: temblor_bundle::GAME, ..StockModules::default() },
            calendar: if simulating { Calendar::default() } else { Calendar::now() },
            cache: Folders::cache(),
            echo: terminal::echo,
        })?;
        if let Some(damaged) = services.files().damaged().first() {
            bail!("{damaged}");
        }
        services.set_cvar(services.cvars.dedicated, "1");
        if simulating {
            services.divert_game_log(std::io::stdout());
        }
        let seed = options.seed.unwrap_or_else(|| if simulating { 0 } else { RandomState::new().hash_one(()) });
        let server = Server::new(services.clone(), seed);
        services.run_startup(&["autoexec.cfg"]);
        Ok(Self { services, server })
    }

    fn run(mut self, simulate: Option<Duration>) -> Result<()> {
        let (started, mut now) = (Instant::now(), Duration::ZERO);
        loop {
            self.services.advance(now);
            self.execute_commands()?;
            if self.services.is_quitting() {
                break;
            }
            // Nothing can reach this program, so with no level and no script left it would idle for ever.
            if !self.server.is_running() && self.services.console().is_done(Lane::Startup) {
                terminal::verdict(&self.services.console())?;
                bail!(NO_LEVEL);
            }
            if simulate.is_some() {
                self.let_game_prepare()?;
            }
            self.server.frame()?;
            now += self.server.frame_time();
            match simulate {
                Some(end) if now > end => break,
                Some(_) => {}
                None => std::thread::sleep(now.saturating_sub(started.elapsed())),
            }
        }
        self.server.stop("The server has quit.");
        Ok(terminal::verdict(&self.services.console())?)
    }

    /// Time stands still until the game's background work is done, so a log does not depend on what was cached.
    fn let_game_prepare(&mut self) -> Result<()> {
        let mut prepare = Command::default();
        prepare.args = ["prepare"].into_iter().collect();
        let is_preparing =
            |services: &Services| services.console().cvars.get("g_preparing").is_some_and(|cvar| cvar.is_on());
        while is_preparing(&self.services) && self.server.offer_to_game(&prepare)? {}
        Ok(())
    }

    fn execute_commands(&mut self) -> Result<()> {
        while let Some(command) = self.services.next_command() {
            match self.execute(&command) {
                Ok(true) => {}
                Ok(false) => self.services.console().report(&command, command.unknown()),
                Err(error) if self.server.is_running() => self.services.console().fail(command.locate(error)),
                Err(error) => bail!(command.locate(error)),
            }
        }
        Ok(())
    }

    /// Says whether anyone took it.
    fn execute(&mut self, command: &Command) -> Result<bool> {
        Ok(self.services.execute(command) || self.server.execute(command)? || self.server.offer_to_game(command)?)
    }
}
