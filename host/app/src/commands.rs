//! The commands that need more than the client or the server alone.

use temblor_console::{Command, CommandDef, CommandError, Origin};

use crate::engine::Failure;
use crate::{Engine, renderers};

type Run = fn(&mut Engine, &Command) -> Result<(), Failure>;

pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "disconnect", help: "Leaves the match.", run: disconnect },
    CommandDef {
        usage: "renderer [RENDERER]",
        help: "Changes the renderer, or lists those that there are.",
        run: renderer,
    },
];

fn disconnect(engine: &mut Engine, _: &Command) -> Result<(), Failure> {
    let left = engine.client.disconnect();
    engine.server.stop("The server has quit.");
    Ok(left?)
}

fn renderer(engine: &mut Engine, command: &Command) -> Result<(), Failure> {
    let (services, mut scene) = (&engine.services, engine.client.scene());
    let Some(name) = command.args.get(1) else {
        services.print_line(format!(
            "{} is drawing with {}; there are {}",
            scene.renderer_name(),
            scene.description().device,
            renderers::names()
        ));
        return Ok(());
    };
    let mut swap = || {
        anyhow::ensure!(
            command.origin != Origin::Server,
            CommandError::Forbidden { name: command.args.name().into(), origin: command.origin }
        );
        let source = renderers::find(&name.to_string())?;
        if source.name != scene.renderer_name() {
            scene.replace_renderer(&source)?;
        }
        // A later run that started with nothing on the screen would leave no way back.
        if source.name != "null" {
            services.set_cvar(engine.settings.renderer, &source.name);
        }
        Ok(())
    };
    swap().unwrap_or_else(|error| services.console().report(command, error));
    Ok(())
}
