//! Carrying a match over to a new build of the module. Tables, cvars and the bots' minds are made afresh.

use temblor_module::game::{Host, Saved};

use crate::{Game, Match, Mod, Settings, modes};

impl<M: Mod> Game<M> {
    pub(crate) fn save_match(&self) -> Option<Saved> {
        Saved::new(&self.entities, &(self.mode.game_type().wire(), &self.state, &self.extension))
    }

    pub(crate) fn restore_match(host: &Host, saved: Saved) -> Option<Self> {
        let (entities, (game_type, state, extension)) = saved.open::<(i32, Match, M)>()?;
        let mode = modes::numbered::<M>(game_type).ok()?;
        let mut game = Self::assemble(host, entities, Settings::register(host), mode, state, extension);
        game.with_movers_at_rest(Self::survey_for_bots);
        for bot in game.state.clients.matching(|client| client.is_bot) {
            game.wake_bot(bot, &host.userinfo(bot));
        }
        M::reloaded(&mut game);
        Some(game)
    }
}
