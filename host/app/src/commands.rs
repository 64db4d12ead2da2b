//! The commands that need more than the client or the server alone.

use temblor_abi::ModuleKind;
use temblor_console::{Command, CommandDef, Origin};
use temblor_files::{Files, GameDir, Layout};

use crate::engine::Failure;
use crate::{Engine, configs};

type Run = fn(&mut Engine, &Command) -> Result<(), Failure>;

pub(crate) const COMMANDS: &[CommandDef<Run>] = &[
    CommandDef { usage: "connect SERVER", help: "Joins the server at HOST or HOST:PORT.", run: Engine::connect },
    CommandDef { usage: "reconnect", help: "Joins the last server again.", run: Engine::reconnect },
    CommandDef { usage: "disconnect", help: "Leaves the match.", run: |engine, _| engine.leave() },
    CommandDef {
        usage: "demo DEMO",
        help: "Plays a demo from the demos folder, or any file by its path.",
        run: Engine::start_demo,
    },
    CommandDef {
        usage: "game_restart [MOD]",
        help: "Leaves the match and starts a mod, or with none the base game; it also finds new files.",
        run: game_restart,
    },
    CommandDef {
        usage: "mod reload [MODULE]",
        help: "Loads the modules and the assets again; or only game, cgame, ui or assets.",
        run: Engine::reload_by_command,
    },
    CommandDef { usage: "resetbinds", help: "Gives every key its default binding.", run: reset_bindings },
    CommandDef {
        usage: "renderer [RENDERER]",
        help: "Swaps the renderer; `list` lists them, and `reload` loads this one afresh.",
        run: renderer,
    },
];

fn game_restart(engine: &mut Engine, command: &Command) -> Result<(), Failure> {
    let open = || {
        command.users_choice()?;
        let game = GameDir::parse(command.args.word(1))?;
        anyhow::Ok(Files::open(Layout { game, ..engine.services.own_files().layout().clone() })?)
    };
    let Ok(files) = open().inspect_err(|error| engine.fail_command(command, error)) else { return Ok(()) };
    engine.leave()?;
    engine.client.end_game()?;
    engine.save_config();
    engine.services.change_game(files);
    engine.client.begin_game();
    engine.report_damaged_files();
    let script = engine.services.journal.ask(|| configs::startup(&engine.services, &[]).to_vec());
    engine.services.console().follow_up(Origin::User, script);
    Ok(())
}

fn reset_bindings(engine: &mut Engine, command: &Command) -> Result<(), Failure> {
    let script = configs::default_bindings(&engine.services);
    engine.services.console().follow_up(command.origin, script);
    Ok(())
}

fn renderer(engine: &mut Engine, command: &Command) -> Result<(), Failure> {
    let Engine { renderers, client, services, settings, .. } = engine;
    if command.origin == Origin::Module(ModuleKind::Ui) && !client.are_menus_in_use() {
        services.console().report(command, "the menus may pick a renderer only when the player asks them to");
        return Ok(());
    }
    let outcome = renderers.execute(command, &mut client.scene(), services, *settings);
    renderers.publish(&client.scene(), services, *settings);
    outcome.unwrap_or_else(|error| services.console().fail(command.locate(error)));
    Ok(())
}
