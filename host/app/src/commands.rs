//! The commands that need more than the client or the server alone.

use temblor_console::{Command, CommandDef};

use crate::Engine;
use crate::engine::Failure;

type Run = fn(&mut Engine, &Command) -> Result<(), Failure>;

pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "disconnect", help: "Leaves the match.", run: disconnect },
    CommandDef {
        usage: "renderer [RENDERER]",
        help: "Swaps the renderer; `list` lists them, and `reload` loads this one afresh.",
        run: renderer,
    },
];

fn disconnect(engine: &mut Engine, _: &Command) -> Result<(), Failure> {
    let left = engine.client.disconnect();
    engine.server.stop("The server has quit.");
    Ok(left?)
}

fn renderer(engine: &mut Engine, command: &Command) -> Result<(), Failure> {
    let Engine { renderers, client, services, settings, .. } = engine;
    let outcome = renderers.execute(command, &mut client.scene(), services, *settings);
    renderers.publish(&client.scene(), services, *settings);
    outcome.unwrap_or_else(|error| services.console().fail(command.locate(error)));
    Ok(())
}
