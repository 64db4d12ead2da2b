//! How each kind of item looks.

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::Key;

use super::brush::{SURFACE, middle};
use super::{Brush, keycap_width};
use crate::input::{Task, key_label};
use crate::kit::Widget;
use crate::layout::{CAPTION, NOTE, PADDING, control, slider_track};
use crate::{Device, Item, Look, Pick};

const TEXT: Style = Style::new(14.0).flat();
const TRACK: Color = [1.0, 1.0, 1.0, 0.16];

/// One item in its place.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub brush: &'a Brush<'a>,
    pub item: &'a Item,
    pub place: Rect,
    pub look: Look,
    /// What the player is doing with it, if it has the focus.
    pub task: Option<&'a Task>,
}

impl Placed<'_> {
    pub(super) fn paint(&self) {
        let (canvas, Self { item, place, .. }) = (self.brush.canvas, *self);
        let (inner, value) = (place.width - 2.0 * PADDING, control(place));
        match &item.widget {
            Widget::Heading => {
                let style = Brush::CAPITALS.colored(palette::ACCENT).elided(inner);
                canvas.text(place.x + PADDING, middle(place) + 4.0, style, item.label.to_ascii_uppercase());
            }
            Widget::Note => {
                canvas.paragraph(
                    Rect { x: place.x + PADDING, width: inner, ..place },
                    NOTE.size,
                    palette::TEXT,
                    &item.label,
                );
            }
            Widget::Primary(_) => self.primary(),
            Widget::Tile(_) => self.tile(),
            Widget::Button(_) => self.button(),
            &Widget::Switch { is_on, .. } => self.switch(self.labelled(value), is_on),
            Widget::Choice { value: current, picks, .. } => {
                let shown = Pick::place(picks, current).map_or(current, |place| &picks[place].label);
                self.choice(self.labelled(value), shown);
            }
            Widget::Slider(setting, scale) => {
                let number = setting.float();
                self.slider(self.labelled(value), scale.share_of(number), &scale.label(number));
            }
            Widget::Field { setting, .. } => self.field(self.labelled(value), &setting.text),
            Widget::Binding { device, keys, .. } => self.binding(self.labelled(value), *device, keys),
        }
    }

    fn text(&self) -> Style {
        let opacity = if !self.item.is_enabled {
            0.3
        } else if self.task.is_some() {
            1.0
        } else {
            0.85
        };
        Style { verbatim: self.item.is_verbatim, ..TEXT.faded(opacity) }
    }

    fn accent(&self) -> Color {
        if self.item.is_enabled { palette::ACCENT } else { TRACK }
    }

    fn ground(&self) {
        let (canvas, place) = (self.brush.canvas, self.place);
        if self.look != Look::Front {
            canvas.fill(place, SURFACE);
        }
        if self.task.is_some() {
            let far = if self.look == Look::Front { 0.0 } else { 0.06 };
            canvas.blend_across(place, faded(palette::ACCENT, 0.32), faded(palette::ACCENT, far));
            canvas.fill(Rect { width: 3.0, ..place }, palette::ACCENT);
        }
    }

    /// Paints a setting's ground and label, and passes on the place of its value.
    fn labelled(&self, value: Rect) -> Rect {
        self.ground();
        let left = self.place.x + PADDING;
        self.brush.canvas.text(left, middle(value), self.text().elided(value.x - left - 6.0), &self.item.label);
        value
    }

    fn button(&self) {
        let (canvas, Self { item, place, .. }) = (self.brush.canvas, *self);
        self.ground();
        let (mut left, mut right, y) = (place.x + PADDING, place.x + place.width - PADDING, middle(place));
        if !item.picture.is_empty() {
            let side = place.height - 4.0;
            self.brush.picture(Rect::new(left, place.y + 2.0, side, side), &item.picture, 1.0);
            left += side + 8.0;
        }
        if item.is_marked {
            canvas.fill(Rect::new(right - 7.0, y - 3.5, 7.0, 7.0), palette::ACCENT);
            right -= 15.0;
        }
        let detail = Style { size: 12.0, color: palette::MUTED, ..self.text() }.right().elided(0.4 * place.width);
        right -= canvas.text(right, y, detail, &item.detail);
        let style = if self.look == Look::Front {
            Style { size: 0.6 * place.height, ..self.text() }.bold()
        } else {
            self.text()
        };
        canvas.text(left, y, style.elided(right - left - 6.0), &item.label);
    }

    fn primary(&self) {
        let (canvas, place) = (self.brush.canvas, self.place);
        let (ground, ink) =
            if self.task.is_some() { (palette::ACCENT, palette::NIGHT) } else { (SURFACE, self.accent()) };
        canvas.fill(place, ground);
        canvas.outline(place, 1.0, self.accent());
        let style = Style::new(17.0).bold().flat().tracked(0.08).centered().colored(ink).within(place.width - PADDING);
        canvas.text(place.x + place.width / 2.0, middle(place), style, self.item.label.to_ascii_uppercase());
    }

    fn tile(&self) {
        let (canvas, Self { item, place, .. }) = (self.brush.canvas, *self);
        let (picture, has_focus) = (Rect { height: place.height - CAPTION, ..place }, self.task.is_some());
        let caption = Rect { y: place.y + picture.height, height: CAPTION, ..place };
        self.brush.picture(picture, &item.picture, if has_focus { 1.0 } else { 0.8 });
        canvas.fill(caption, if has_focus { palette::ACCENT } else { SURFACE });
        let color = if has_focus {
            palette::NIGHT
        } else if item.is_marked {
            palette::ACCENT
        } else {
            palette::TEXT
        };
        let (style, room) = (Style { size: 12.0, color, ..self.text() }, place.width - 12.0);
        let style = if style.bold().width(&item.label) < 1.2 * room { style.within(room) } else { style.elided(room) };
        canvas.text(place.x + 6.0, middle(caption), if has_focus { style.bold() } else { style }, &item.label);
        if has_focus && !item.detail.is_empty() {
            let strip = Rect { y: caption.y - 16.0, height: 16.0, ..place };
            canvas.fill(strip, faded(palette::NIGHT, 0.8));
            canvas.text(
                place.x + 6.0,
                middle(strip),
                Style { size: 11.0, color: palette::TEXT, ..style },
                &item.detail,
            );
        }
        if has_focus || item.is_marked {
            canvas.outline(place, if has_focus { 2.0 } else { 1.0 }, palette::ACCENT);
        }
    }

    fn switch(&self, place: Rect, is_on: bool) {
        let (canvas, y) = (self.brush.canvas, middle(place));
        let slot = Rect::new(place.x + place.width - 32.0, y - 8.0, 32.0, 16.0);
        let (ground, knob, x) =
            if is_on { (self.accent(), palette::NIGHT, 19.0) } else { (TRACK, palette::MUTED, 3.0) };
        canvas.fill(slot, ground);
        canvas.fill(Rect::new(slot.x + x, y - 5.0, 10.0, 10.0), knob);
        let style = self.text().right().faded(if is_on { 1.0 } else { 0.6 });
        canvas.text(slot.x - 10.0, y, style, if is_on { "On" } else { "Off" });
    }

    fn choice(&self, place: Rect, shown: &[u8]) {
        let (canvas, y) = (self.brush.canvas, middle(place));
        canvas.text(place.x + place.width / 2.0, y, self.text().centered().elided(place.width - 32.0), shown);
        let arrow = Style::new(24.0).bold().flat().colored(if self.task.is_some() { palette::ACCENT } else { TRACK });
        // These glyphs stand lower than capitals.
        canvas.text(place.x, y - 2.0, arrow, "‹");
        canvas.text(place.x + place.width, y - 2.0, arrow.right(), "›");
    }

    fn slider(&self, place: Rect, share: f32, shown: &str) {
        let (canvas, y) = (self.brush.canvas, middle(place));
        let track = Rect { y: y - 2.0, height: 4.0, ..slider_track(self.place) };
        canvas.fill(track, TRACK);
        canvas.fill(Rect { width: share * track.width, ..track }, self.accent());
        let knob = Rect::new(track.x + share * track.width - 3.0, y - 7.0, 6.0, 14.0);
        canvas.fill(knob, if self.item.is_enabled { palette::TEXT } else { palette::MUTED });
        canvas.text(place.x + place.width, y, self.text().right().within(place.width - track.width - 8.0), shown);
    }

    fn field(&self, place: Rect, text: &[u8]) {
        let (canvas, y) = (self.brush.canvas, middle(place));
        let (well, room) = (Rect { y: y - 11.0, height: 22.0, ..place }, place.width - 14.0);
        canvas.fill(well, palette::NIGHT);
        let Some(Task::Typing(_, editor)) = self.task else {
            canvas.outline(well, 0.7, TRACK);
            canvas.text(well.x + 7.0, y, self.text().elided(room), text);
            return;
        };
        canvas.outline(well, 1.0, palette::ACCENT);
        let width = |part: &[u8]| TEXT.verbatim().width(part);
        let first =
            (0..editor.caret).find(|&first| width(&editor.text[first..editor.caret]) < room - 24.0).unwrap_or(0);
        canvas.text(well.x + 7.0, y, TEXT.verbatim().elided(room), &editor.text[first..]);
        let caret = Rect::new(well.x + 7.0 + width(&editor.text[first..editor.caret]), y - 7.0, 1.5, 14.0);
        canvas.fill(caret, faded(palette::ACCENT, 0.3 + self.brush.pulse()));
    }

    fn binding(&self, place: Rect, device: Device, keys: &[Key]) {
        let (canvas, y, mut right) = (self.brush.canvas, middle(place), place.x + place.width);
        if matches!(self.task, Some(Task::Binding)) {
            let style = TEXT.bold().right().colored(palette::ACCENT).faded(0.5 + 0.5 * self.brush.pulse());
            canvas.text(right, y, style, if device == Device::Gamepad { "Press a button…" } else { "Press a key…" });
            return;
        } else if keys.is_empty() {
            canvas.text(right, y, self.text().right().faded(0.35), "None");
        }
        for label in keys.iter().rev().map(|&key| key_label(key)) {
            if right - keycap_width(&label) < place.x {
                canvas.text(right, y, self.text().right(), "…");
                break;
            }
            right -= self.brush.keycap(right - keycap_width(&label), y, &label, self.text().color) + 5.0;
        }
    }
}
