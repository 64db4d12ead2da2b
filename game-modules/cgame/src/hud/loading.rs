//! The screen that shows while a level loads.

use temblor_canvas::{Ink, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::ShaderId;
use temblor_module::cgame::Host;
use temblor_module::text::BString;
use temblor_rules::wire::config;

use super::theme::{self, LABEL, Sides};
use crate::level::dotted;
use crate::{Canvas, Level};

const BAND_HEIGHT: f32 = 118.0;

#[derive(Clone)]
pub(crate) struct LoadingScreen {
    ink: Ink,
    picture: Option<ShaderId>,
    map: BString,
    title: BString,
    summary: BString,
    /// Its name and its message of the day.
    server: BString,
}

impl LoadingScreen {
    pub(crate) fn new(host: &Host, ink: Ink, level: &Level) -> Self {
        let map = level.server_info.get("mapname");
        let is_local = host.cvar("sv_running") == "1";
        let name = if is_local { &[][..] } else { level.server_info.get("sv_hostname") };
        let about = [name, level.string(config::MESSAGE_OF_THE_DAY)].into_iter().filter(|text| !text.is_empty());
        Self {
            ink,
            picture: temblor_canvas::map_picture(host, map),
            map: map.to_ascii_uppercase().into(),
            title: level.title(),
            summary: level.summary(),
            server: dotted(&about.map(BString::from).collect::<Vec<_>>()),
        }
    }

    pub(crate) fn draw(&self, host: &Host, progress: f32, step: &str) {
        let canvas = Canvas::new(host, self.ink);
        let band = Rect::new(0.0, canvas.height - BAND_HEIGHT, canvas.width, BAND_HEIGHT);
        canvas.fill(canvas.area(), palette::NIGHT);
        if let Some(picture) = self.picture {
            canvas.photograph(canvas.area(), picture, palette::WHITE);
        }
        canvas.fill(band, faded(palette::NIGHT, 0.9));
        canvas.fill(Rect { height: 3.0, ..band }, palette::FAINT);
        canvas.fill(Rect { width: band.width * progress, height: 3.0, ..band }, palette::ACCENT);
        let frame = theme::frame(&canvas);
        let (left, right, room) = (frame.x + 24.0, frame.right() - 24.0, frame.width - 48.0);
        canvas.text(left, band.y + 24.0, LABEL.colored(palette::ACCENT), &self.map);
        canvas.text(right, band.y + 24.0, LABEL.right(), format!("{}  {:.0}%", step.to_uppercase(), 100.0 * progress));
        canvas.text(left, band.y + 48.0, Style::new(28.0).bold().within(room).flat(), &self.title);
        canvas.text(left, band.y + 76.0, Style::new(14.0).within(room).flat(), &self.summary);
        canvas.text(left, band.y + 96.0, Style::new(12.0).elided(room).colored(palette::MUTED).flat(), &self.server);
    }
}
