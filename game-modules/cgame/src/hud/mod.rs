//! What is drawn over the scene.

mod diagnostics;
mod feeds;
mod loading;
mod notices;
mod race;
mod scoreboard;
mod sights;
mod sketch;
mod status;
mod team;
mod theme;
mod timed;

use glam::Vec3;
use temblor_module::abi::ClientId;
use temblor_module::text::{BString, ByteSlice};
use temblor_rules::wire::MoveType;
use temblor_rules::{ItemId, Player, WeaponId};

use crate::{Canvas, Cgame, Mod};
pub(crate) use diagnostics::Lagometer;
pub(crate) use feeds::{Frag, Party};
pub(crate) use loading::LoadingScreen;
pub(crate) use race::FLAG_ICONS;
use sketch::Sketch;
use timed::Timed;

/// A part of the stock HUD, which a mod can replace by itself in [`Mod::draw_element`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// Where damage came from, and from whom.
    Wound,
    /// Health and armour.
    Vitals,
    /// The weapon bar and ammunition.
    Weapons,
    /// Power-ups, what is held for later, and the last pick-up.
    Belongings,
    /// The clock and the scores, with flags and survivors.
    Race,
    /// The kill feed.
    Frags,
    /// Chat, and the server's messages.
    Chat,
    /// How team-mates are doing.
    Team,
    /// The vote that is being held.
    Vote,
    /// The crosshair, and who is under it.
    Sights,
    /// Countdowns, medals and messages, in the middle.
    Banner,
    /// The table of players.
    Scoreboard,
    /// What the viewer is waiting for, and can do about it.
    Prompt,
    /// The frame rate, the lagometer and a lost connection.
    Diagnostics,
}

impl Element {
    /// In the order in which they are drawn.
    #[rustfmt::skip]
    pub const ALL: [Self; 14] = [
        Self::Wound, Self::Vitals, Self::Weapons, Self::Belongings, Self::Race, Self::Frags, Self::Chat, Self::Team,
        Self::Vote, Self::Sights, Self::Banner, Self::Scoreboard, Self::Prompt, Self::Diagnostics,
    ];
}

/// What the viewer is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Situation {
    /// Or following someone who is.
    Playing,
    Dead,
    Roaming,
    Over,
}

/// What the HUD has to show for a while.
#[derive(Default)]
pub struct Hud {
    pub(crate) loading: Option<LoadingScreen>,
    pub(crate) scoreboard: scoreboard::Scoreboard,
    pub(crate) lagometer: Lagometer,
    pub(crate) aimed_at: Timed<ClientId, 800>,
    pub(crate) hit: Timed<(), 200>,
    pub(crate) wound: Timed<Wound, 700>,
    pub(crate) attacker: Timed<ClientId, 10_000>,
    /// The weapon last selected.
    pub(crate) weapon: Timed<WeaponId, 1200>,
    /// Who last killed the viewer, unless they did it themselves.
    pub(crate) killer: Option<BString>,
    /// An item, and how many of it in a row.
    pickup: Timed<(ItemId, i32), 3000>,
    /// Their materials, and how many of each the player has.
    medals: Timed<(&'static str, i32), 3000, 3>,
    banner: Timed<BString, 3000>,
    shout: Timed<&'static str, 900>,
    frags: Timed<Frag, 5000, 5>,
    chat: Timed<feeds::Line, 7000, 6>,
    frame_rate: diagnostics::FrameRate,
}

/// Damage that the viewer has taken.
pub(crate) struct Wound {
    /// From 0 to 1.
    pub severity: f32,
    /// The direction that it came from.
    pub source: Option<Vec3>,
}

impl Hud {
    /// Shows lines of text in the middle of the screen.
    pub fn announce(&mut self, text: &[u8], now: i32) {
        self.banner.show(text.trim_ascii().into(), now);
    }

    /// Flashes a word in large letters.
    pub fn shout(&mut self, word: &'static str, now: i32) {
        self.shout.show(word, now);
    }

    /// Adds what a player said to the feed.
    pub fn add_chat(&mut self, text: &[u8], now: i32) {
        self.chat.show(feeds::Line { text: text.into(), is_chat: true }, now);
    }

    /// Adds lines of news to the same feed.
    pub fn add_news(&mut self, text: &[u8], now: i32) {
        for line in text.lines().filter(|line| !line.trim_ascii().is_empty()) {
            self.chat.show(feeds::Line { text: line.into(), is_chat: false }, now);
        }
    }

    /// Shows a medal by its material, with how many of it the player has.
    pub fn add_medal(&mut self, shader: &'static str, count: i32, now: i32) {
        self.medals.show((shader, count), now);
    }

    pub(crate) fn add_frag(&mut self, frag: Frag, now: i32) {
        self.frags.show(frag, now);
    }

    pub(crate) fn add_pickup(&mut self, item: ItemId, now: i32) {
        let before = self.pickup.shown(now).filter(|((last, _), _)| *last == item).map_or(0, |((_, count), _)| *count);
        self.pickup.show((item, before + 1), now);
    }

    /// The view has come to another player, or to another life.
    pub(crate) fn forget_viewer(&mut self) {
        (self.wound, self.attacker, self.pickup, self.killer) = Default::default();
    }

    pub(crate) fn restart(&mut self) {
        (self.frags, self.medals, self.banner) = Default::default();
    }
}

impl<M: Mod> Cgame<M> {
    /// The window, in units as small as `cg_hudScale` asks.
    pub(crate) fn hud_canvas(&self) -> Canvas {
        let (mut canvas, size) = (Canvas::new(&self.host, self.ink), self.settings.hud_scale.float().clamp(0.5, 1.0));
        (canvas.scale, canvas.width, canvas.height) = (canvas.scale * size, canvas.width / size, canvas.height / size);
        canvas
    }

    /// Has [`Mod::draw_element`] draw each part of the stock HUD that should show now.
    pub fn draw_stock_hud(&mut self, canvas: &Canvas) {
        for element in Element::ALL {
            if self.shows(element) {
                M::draw_element(self, canvas, element);
            }
        }
    }

    /// Draws one part of the HUD as the stock game does.
    pub fn draw_stock_element(&mut self, canvas: &Canvas, element: Element) {
        let (frame, sketch) = (theme::frame(canvas), Sketch::new(canvas));
        let canvas = &sketch;
        match element {
            Element::Wound => self.draw_wound(canvas, frame),
            Element::Vitals => self.draw_vitals(canvas, frame),
            Element::Weapons => self.draw_weapons(canvas, frame),
            Element::Belongings => self.draw_belongings(canvas, frame),
            Element::Race => self.draw_race(canvas, frame),
            Element::Frags => self.draw_frags(canvas, frame),
            Element::Chat => self.draw_chat(canvas, frame),
            Element::Team => self.draw_team(canvas, frame),
            Element::Vote => self.draw_vote(canvas, frame),
            Element::Sights => self.draw_sights(canvas),
            Element::Banner => self.draw_banner(canvas, frame),
            Element::Scoreboard => self.draw_scoreboard(canvas, frame),
            Element::Prompt => self.draw_prompt(canvas, frame),
            Element::Diagnostics => self.draw_diagnostics(canvas, frame),
        }
        sketch.finish();
    }

    fn shows(&self, element: Element) -> bool {
        let situation = self.situation();
        let has_table = self.hud.scoreboard.held || matches!(situation, Situation::Dead | Situation::Over);
        match element {
            Element::Vitals | Element::Weapons => situation == Situation::Playing && self.settings.draw_status.is_on(),
            Element::Belongings => self.shows(Element::Vitals) && !has_table,
            Element::Wound => situation == Situation::Playing && !has_table,
            Element::Race => situation != Situation::Over,
            Element::Team => self.settings.draw_team.is_on() && self.player.team().side().is_some() && !has_table,
            Element::Sights => !has_table && !self.camera.is_outside,
            Element::Frags | Element::Banner => !has_table,
            Element::Scoreboard => has_table,
            Element::Chat | Element::Vote | Element::Prompt | Element::Diagnostics => true,
        }
    }

    fn situation(&self) -> Situation {
        match self.player {
            player if player.move_type() >= MoveType::Intermission => Situation::Over,
            player if player.is_spectator() => Situation::Roaming,
            player if player.is_alive() => Situation::Playing,
            _ => Situation::Dead,
        }
    }
}
