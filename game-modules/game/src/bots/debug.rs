//! Looking into the bots' minds.

use temblor_module::text::command::Args;
use temblor_module::text::text;

use crate::admin::Outcome;
use crate::{Game, Mod, Watch};

/// Milliseconds from one drawing to the next.
const INTERVAL: i32 = 100;

impl<M: Mod> Game<M> {
    /// The `botstatus` command.
    pub(crate) fn describe_bots(&mut self, _: &Args) -> Outcome {
        for (&id, mind) in &self.bots.minds {
            let state = format!("^7 at {:.0}: {}\n", self.entities[id].origin, mind.intention());
            self.host.print(text!(self.state.clients[id].name, state));
        }
        for trouble in self.bots.learning.atlas().iter().flat_map(|atlas| atlas.troubles()) {
            self.host.print(text!(trouble, "\n"));
        }
        Ok(())
    }

    /// Draws for the first person in the match: the bot that they follow, or else every bot.
    pub(super) fn draw_bots_minds(&mut self) {
        let (now, level) = (self.state.now, self.settings.bot_debug.int());
        if now < self.bots.next_drawing {
            return;
        }
        self.bots.next_drawing = now + INTERVAL;
        self.bots.drawn.drain(..).for_each(|polygon| self.host.erase_polygon(polygon));
        let viewer = || self.state.clients.matching(|client| !client.is_bot && client.is_in_game()).first().copied();
        let Some((viewer, atlas)) = (level > 0).then(viewer).flatten().zip(self.bots.learning.atlas()) else { return };

        let followed = if let Some(Watch::Player(id)) = self.state.clients[viewer].watch { Some(id) } else { None };
        let mut marks = if level > 1 { atlas.sketch(self.entities[viewer].origin) } else { Vec::new() };
        for (&id, mind) in self.bots.minds.iter().filter(|(id, _)| followed.is_none_or(|followed| followed == **id)) {
            marks.extend(mind.sketch(atlas, self.entities[id].origin, now));
        }
        self.bots.drawn = marks.iter().filter_map(|mark| self.host.draw_polygon(mark.color, &mark.corners)).collect();
        if let Some(mind) = followed.and_then(|id| self.bots.minds.get(&id)).filter(|_| now % 500 < INTERVAL) {
            self.show_notice(viewer, text!(mind.intention()));
        }
    }
}
