//! Passing messages, countdowns and votes, and what the viewer can do next.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;
use temblor_module::abi::ClientId;
use temblor_module::text::{BString, text};
use temblor_rules::Player;
use temblor_rules::wire::{EntityFlags, GameType, MoveFlags, Stat, Team, config};

use super::sketch::Sketch;
use super::theme::{self, LABEL, STATUS_HEIGHT, Sides, seconds, underline};
use super::{Element, Situation, feeds};
use crate::level::{WarmUp, dotted};
use crate::{Cgame, Mod};

const MOST_BANNER_ROWS: u8 = 8;
const VOTE_SIZE: (f32, f32) = (170.0, 50.0);
/// The wire has a bit of readiness for only this many slots.
const READY_BITS: usize = 16;

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_banner(&self, canvas: &Sketch, frame: Rect) {
        let (middle, top) = (frame.middle_x(), canvas.height * 0.31);
        let start =
            if let Some(WarmUp::Until(start)) = self.level.warm_up() { Some(start) } else { self.round_start() };
        let large = Style::new(46.0).bold().centered().tracked(0.06);
        if let Some(left @ 1..=5000) = start.map(|start| start.saturating_sub(self.now)) {
            let beat = ((left - 1) % 1000) as f32 / 1000.0;
            canvas.text(middle, top + 52.0, large.faded(0.6 + beat), seconds(left).to_string());
        } else if let Some((word, opacity)) = self.hud.shout.shown(self.now) {
            canvas.text(middle, top + 52.0, large.colored(palette::ACCENT).faded(opacity), word);
        }
        if let Some((text, opacity)) = self.hud.banner.shown(self.now) {
            for (row, line) in (0..MOST_BANNER_ROWS).zip(feeds::wrap(Style::new(14.0), text, frame.width)) {
                let style = if row == 0 { Style::new(19.0).bold() } else { Style::new(14.0) };
                canvas.text(
                    middle,
                    top + 18.0 * f32::from(row),
                    style.centered().within(frame.width).faded(opacity),
                    line,
                );
            }
        }
        let shown: Vec<_> = self.hud.medals.all_shown(self.now).collect();
        let is_latest = |&(place, ((name, _), _)): &(usize, &(&(&str, i32), f32))| {
            shown[place + 1..].iter().all(|((later, _), _)| later != name)
        };
        let medals: Vec<_> = shown.iter().enumerate().filter(is_latest).map(|(_, medal)| medal).collect();
        for (place, &&(&(name, count), opacity)) in (0u8..).zip(&medals) {
            let x = middle + 44.0 * (f32::from(place) - (medals.len() - 1) as f32 / 2.0);
            canvas.icon([x, top - 42.0], 34.0, self.media.shader(name), opacity);
            if count > 1 {
                canvas.text(x, top - 19.0, Style::new(11.0).bold().centered().faded(opacity), text!(b"\xd7", count));
            }
        }
    }

    pub(super) fn draw_vote(&self, canvas: &Sketch, frame: Rect) {
        let Some(called_at) = Some(self.level.number(config::VOTE_TIME)).filter(|&time| time != 0) else { return };
        let left = called_at.saturating_add(config::VOTE_DURATION).saturating_sub(self.now).max(0);
        // Above the scoreboard, or between the team overlay and chat.
        let top = if self.shows(Element::Scoreboard) { frame.y - 8.0 } else { frame.y + 196.0 };
        let panel = Rect::new(frame.x, top, VOTE_SIZE.0, VOTE_SIZE.1);
        canvas.fill(panel, palette::PANEL);
        underline(canvas, panel, left as f32 / config::VOTE_DURATION as f32, palette::ACCENT);
        canvas.text(panel.x + 8.0, top + 9.0, LABEL.colored(palette::ACCENT), "VOTE");
        canvas.text(panel.right() - 8.0, top + 9.0, LABEL.right(), text!(seconds(left), " s"));
        let question = Style::new(13.0).bold().elided(panel.width - 16.0);
        canvas.text(panel.x + 8.0, top + 23.0, question, self.level.string(config::VOTE_TEXT));
        let can_vote = !self.player.entity_flags().contains(EntityFlags::VOTED) && self.is_taking_part();
        let answers =
            [("vote yes", "Yes", config::VOTE_YES, theme::GOOD), ("vote no", "No", config::VOTE_NO, palette::DANGER)];
        for (place, (command, answer, index, color)) in (0u8..).zip(answers) {
            let (x, style) = (panel.x + 8.0 + 80.0 * f32::from(place), Style::new(11.5));
            let tally = text!(answer, " ", self.level.number(index));
            let width = style.bold().width(&tally);
            canvas.text(x, top + 38.0, style.bold().colored(color), tally);
            if let Some(key) = self.key_name(command).filter(|_| can_vote) {
                canvas.text(x + width + 6.0, top + 38.0, style.colored(palette::MUTED).elided(70.0 - width), key);
            }
        }
    }

    pub(super) fn draw_prompt(&self, canvas: &Sketch, frame: Rect) {
        let Some((headline, hints)) = self.prompt() else { return };
        let (hints, large, small) = (dotted(&hints), Style::new(16.0).bold().centered(), Style::new(11.5).centered());
        let width = (large.width(&headline).max(small.width(&hints)) + 36.0).min(frame.width);
        let height = if hints.is_empty() { 26.0 } else { STATUS_HEIGHT };
        // While the status bar has the bottom, this goes under the clock.
        let top = match (self.shows(Element::Vitals), self.shows(Element::Scoreboard)) {
            (true, true) => return,
            (true, false) => frame.y + 41.0,
            (false, _) => frame.bottom() - height,
        };
        let panel = Rect::new(frame.middle_x() - width / 2.0, top, width, height);
        canvas.fill(panel, palette::PANEL);
        canvas.text(panel.middle_x(), top + 13.0, large.within(width - 12.0), headline);
        canvas.text(panel.middle_x(), top + 29.0, small.within(width - 12.0).colored(palette::ACCENT), hints);
    }

    /// A headline, and what can be done.
    fn prompt(&self) -> Option<(BString, Vec<BString>)> {
        let is_following = self.player.move_flags().contains(MoveFlags::FOLLOW);
        let own_team = self.level.team(self.level.own);
        let (headline, hints) = match self.situation() {
            Situation::Over if self.is_demo || own_team == Team::Spectator => return None,
            Situation::Over if self.is_ready(self.level.own) => ("Ready".into(), vec!["Waiting for the others".into()]),
            Situation::Over => ("Match over".into(), vec![self.hint("+attack", "ready for the next")]),
            _ if is_following => {
                let name = self.viewer().client().map(|followed| self.level.name(followed)).unwrap_or_default();
                (text!("Following ", name), vec![self.hint("+attack", "next player"), self.hint("+button2", "roam")])
            }
            Situation::Roaming if own_team != Team::Spectator => {
                ("Out until the next round".into(), vec![self.hint("+attack", "follow a player")])
            }
            Situation::Roaming => {
                let is_queued = self.level.game_type == GameType::Tournament;
                let join = if is_queued { "You are in line to play".into() } else { "ESCAPE: join".into() };
                ("Spectating".into(), vec![self.hint("+attack", "follow a player"), join])
            }
            Situation::Dead => {
                let headline =
                    self.hud.killer.as_ref().map_or("You died".into(), |killer| text!("Fragged by ", killer));
                let standing = (!self.level.game_type.has_teams()).then(|| self.standing());
                (headline, standing.into_iter().chain([self.respawn_hint()]).collect())
            }
            Situation::Playing => self.warm_up_prompt()?,
        };
        Some((headline, if self.is_demo { Vec::new() } else { hints }))
    }

    fn respawn_hint(&self) -> BString {
        match self.standings.respawn_at.saturating_sub(self.now) {
            _ if self.round_start().is_some() && self.standings.eliminated.contains(&self.level.own) => {
                "Out until the next round".into()
            }
            left @ 1.. => text!("Respawn in ", seconds(left)),
            _ => self.hint("+attack", "respawn"),
        }
    }

    fn warm_up_prompt(&self) -> Option<(BString, Vec<BString>)> {
        let players = || self.level.players().filter(|(_, profile)| profile.team != Team::Spectator);
        match self.level.warm_up()? {
            WarmUp::Until(_) if self.level.game_type == GameType::Tournament => {
                let mut names = players().map(|(_, profile)| &profile.name);
                Some((text!(names.next()?, "^7  vs  ", names.next()?), Vec::new()))
            }
            WarmUp::Until(_) => Some((self.level.game_type.name().into(), Vec::new())),
            WarmUp::Waiting if self.level.setting("g_readyUp") == 0 || players().count() < 2 => {
                Some(("Waiting for players".into(), Vec::new()))
            }
            WarmUp::Waiting => {
                let ready =
                    players().filter(|&(client, profile)| profile.skill.is_some() || self.is_ready(client)).count();
                let hint = if self.is_ready(self.level.own) {
                    "You are ready".into()
                } else {
                    self.hint("ready", "get ready")
                };
                Some((text!(ready, " of ", players().count(), " ready"), vec![hint]))
            }
        }
    }

    /// To begin the match, or to leave it when it is over.
    pub(super) fn is_ready(&self, client: ClientId) -> bool {
        client.index() < READY_BITS && self.player.stat(Stat::ClientsReady) >> client.index() & 1 != 0
    }

    fn is_taking_part(&self) -> bool {
        !self.is_demo && self.level.team(self.level.own) != Team::Spectator
    }

    fn key_name(&self, command: &str) -> Option<String> {
        self.host.key_for(command).map(|key| key.to_string().to_uppercase())
    }

    /// How to do something: by its key, or else by its command.
    fn hint(&self, command: &str, action: &str) -> BString {
        match self.key_name(command) {
            // Its key is often one of several, and every player knows the trigger.
            _ if command == "+attack" => text!("FIRE: ", action),
            Some(key) => text!(key, ": ", action),
            None => text!("Type \"", command, "\" in the console to ", action),
        }
    }
}
