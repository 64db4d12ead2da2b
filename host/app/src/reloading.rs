//! Taking up a mod's changed files while it runs.

use temblor_abi::ModuleKind;
use temblor_client::ClientError;
use temblor_console::Command;
use temblor_services::Part;

use crate::Engine;
use crate::engine::Failure;

impl Engine {
    pub(crate) fn follow_mod_files(&mut self) -> anyhow::Result<()> {
        self.services.changed_parts().into_iter().try_for_each(|part| self.step(|engine| engine.reload(part)))
    }

    pub(crate) fn reload_by_command(&mut self, command: &Command) -> Result<(), Failure> {
        let parts = Part::named_by(command).inspect_err(|error| self.services.console().report(command, error));
        parts.unwrap_or_default().into_iter().try_for_each(|part| self.reload(part))
    }

    fn reload(&mut self, part: Part) -> Result<(), Failure> {
        let outcome = match part {
            Part::Module(ModuleKind::Game) => return Ok(self.server.reload_game()?),
            Part::Module(kind) => self.client.reload_module(kind),
            Part::Assets => self.client.reload_assets(),
        };
        match outcome {
            Err(ClientError::Load(error)) => self.services.console().fail(format!("{error}; the old module runs on")),
            other => other?,
        }
        Ok(())
    }
}
