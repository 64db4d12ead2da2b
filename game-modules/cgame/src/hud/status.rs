//! Health, armour, weapons and belongings, along the bottom.

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::ShaderId;
use temblor_module::text::text;
use temblor_rules::wire::{Powerup, Stat, Team};
use temblor_rules::{Item, ItemId, ItemKind, Player, WeaponId};

use super::sketch::Sketch;
use super::theme::{self, GAP, STATUS_HEIGHT, Sides, underline};
use crate::media::picture;
use crate::{Cgame, Mod};

const GAUGE_WIDTH: f32 = 88.0;
/// A face and two gauges.
const VITALS_WIDTH: f32 = STATUS_HEIGHT + 2.0 * (GAP + GAUGE_WIDTH);
const SLOT_WIDTH: f32 = 30.0;
const BELONGING: (f32, f32) = (62.0, 28.0);

/// A number on a panel, with an icon beside it and a bar beneath.
struct Gauge {
    icon: Option<ShaderId>,
    value: Option<i32>,
    /// How much of the bar is filled. What is over 1 fills it again, in the colour of surplus.
    share: f32,
    color: Color,
}

impl Gauge {
    fn draw(&self, canvas: &Sketch, panel: Rect) {
        let (y, size) = (panel.middle_y() - 1.0, panel.height * 0.56);
        canvas.fill(panel, palette::PANEL);
        underline(canvas, panel, 1.0, palette::FAINT);
        underline(canvas, panel, self.share, if self.share > 1.0 { palette::TEXT } else { self.color });
        underline(canvas, panel, self.share - 1.0, palette::SURPLUS);
        let Some(value) = self.value else { return canvas.icon([panel.middle_x(), y], size, self.icon, 1.0) };
        canvas.icon([panel.x + 6.0 + size / 2.0, y], size, self.icon, 1.0);
        let style = Style::new(panel.height * 0.8).bold().right().within(panel.width - size - 16.0).colored(self.color);
        canvas.text(panel.right() - 7.0, y, style, value.to_string());
    }
}

fn status_panel(frame: Rect, x: f32, width: f32) -> Rect {
    Rect::new(x, frame.bottom() - STATUS_HEIGHT, width, STATUS_HEIGHT)
}

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_vitals(&self, canvas: &Sketch, frame: Rect) {
        let (player, face) = (&self.player, status_panel(frame, frame.x, STATUS_HEIGHT));
        let profile = self.viewer().client().and_then(|viewer| self.level.profile(viewer));
        canvas.fill(face, palette::PANEL);
        canvas.icon([face.middle_x(), face.middle_y() - 1.0], 32.0, profile.and_then(|profile| profile.icon()), 1.0);
        canvas.veil(face, faded(palette::DANGER, 0.6 * self.hud.wound.left(self.now)));
        underline(
            canvas,
            face,
            1.0,
            player.team().side().map_or(palette::ACCENT, |_| theme::team_color(player.team())),
        );

        let most = player.stat(Stat::MaxHealth).max(1);
        let throb = 0.75 + 0.25 * ((self.now % 628) as f32 / 100.0).sin();
        let vitals = [
            (picture::HEALTH, player.health(), faded(palette::DANGER, throb)),
            (picture::ARMOR, player.stat(Stat::Armor), palette::MUTED),
        ];
        for (place, (name, value, low)) in (0u8..).zip(vitals) {
            let share = value as f32 / most as f32;
            let color = if share > 1.0 {
                palette::SURPLUS
            } else if share > 0.25 {
                palette::TEXT
            } else {
                low
            };
            let panel = status_panel(frame, face.right() + GAP + f32::from(place) * (GAUGE_WIDTH + GAP), GAUGE_WIDTH);
            Gauge { icon: self.media.picture(name), value: Some(value), share, color }.draw(canvas, panel);
        }
    }

    pub(super) fn draw_weapons(&self, canvas: &Sketch, frame: Rect) {
        let (weapon, rounds) = (self.player.held(), self.player.rounds(self.player.held()));
        let (ammo, is_low) =
            (status_panel(frame, frame.right() - GAUGE_WIDTH, GAUGE_WIDTH), self.is_low_on_ammo(&self.player, weapon));
        if weapon != WeaponId::NONE {
            let share = if rounds < 0 { 1.0 } else { (rounds as f32 / (3 * self.box_of(weapon)) as f32).min(1.0) };
            let color = if is_low { palette::DANGER } else { palette::TEXT };
            Gauge { icon: self.weapon_icon(weapon), value: (rounds >= 0).then_some(rounds), share, color }
                .draw(canvas, ammo);
        }

        // The bar is centred where there is room for that.
        let owned: Vec<WeaponId> = WeaponId::all().filter(|&weapon| self.player.owns(weapon)).collect();
        let (first, last) = (frame.x + VITALS_WIDTH + 3.0 * GAP, ammo.x - 3.0 * GAP);
        let pitch = ((last - first) / owned.len() as f32).min(SLOT_WIDTH);
        let width = pitch * owned.len() as f32;
        let left = (frame.middle_x() - width / 2.0).min(last - width).max(first);
        for (place, &weapon) in (0u8..).zip(&owned) {
            self.draw_slot(canvas, status_panel(frame, left + pitch * f32::from(place), pitch - 1.0), weapon);
        }
        let caption = match self.hud.weapon.shown(self.now) {
            Some((&weapon, opacity)) => self
                .tables
                .item_of_kind(ItemKind::Weapon(weapon))
                .map(|(_, item)| (item.name, faded(palette::TEXT, opacity))),
            None if is_low && weapon != WeaponId::NONE => {
                Some((if rounds == 0 { "Out of ammo" } else { "Low ammo" }, palette::DANGER))
            }
            None => None,
        };
        if let Some((caption, color)) = caption {
            canvas.text(left + width / 2.0, ammo.y - 9.0, Style::new(12.0).bold().centered().colored(color), caption);
        }
    }

    fn draw_slot(&self, canvas: &Sketch, slot: Rect, weapon: WeaponId) {
        let (rounds, is_selected) = (self.player.rounds(weapon), weapon == self.selected);
        canvas.fill(slot, palette::PANEL);
        if is_selected {
            canvas.fill(slot, faded(palette::ACCENT, 0.22));
        }
        underline(canvas, slot, 1.0, if is_selected { palette::ACCENT } else { palette::FAINT });
        let y = if rounds < 0 { slot.middle_y() - 1.0 } else { slot.y + 12.5 };
        canvas.icon([slot.middle_x(), y], 17.0, self.weapon_icon(weapon), 1.0);
        if rounds == 0 {
            canvas.veil(slot, palette::PANEL);
        }
        if rounds >= 0 {
            let color = match () {
                () if self.is_low_on_ammo(&self.player, weapon) => palette::DANGER,
                () if is_selected => palette::TEXT,
                () => palette::MUTED,
            };
            let style = Style::new(11.0).bold().centered().within(slot.width - 2.0).colored(color).flat();
            canvas.text(slot.middle_x(), slot.y + 28.5, style, rounds.to_string());
        }
    }

    pub(super) fn draw_belongings(&self, canvas: &Sketch, frame: Rect) {
        let (top, (width, height)) = (frame.bottom() - STATUS_HEIGHT, BELONGING);
        for (row, gauge) in (1u8..).zip(self.tables.numbered_items().filter_map(|(id, item)| self.belonging(id, item)))
        {
            let width = if gauge.value.is_some() { width } else { height + GAP };
            gauge.draw(canvas, Rect::new(frame.right() - width, top - f32::from(row) * (height + GAP), width, height));
        }
        if let Some((&(id, count), opacity)) = self.hud.pickup.shown(self.now)
            && let Some(item) = self.tables.item(id)
        {
            canvas.icon([frame.x + 10.0, top - 13.0], 18.0, self.media.icon(item.icon), opacity);
            let name = if count > 1 { text!(item.name, b"  \xd7", count) } else { text!(item.name) };
            canvas.text(frame.x + 25.0, top - 13.0, Style::new(13.0).bold().faded(opacity), name);
        }
    }

    /// The gauge of an item that the viewer has on them.
    fn belonging(&self, id: ItemId, item: &Item) -> Option<Gauge> {
        let kept = |color| Some(Gauge { icon: self.media.icon(item.icon), value: None, share: 1.0, color });
        match item.kind {
            ItemKind::Powerup(powerup) => {
                let left =
                    Some(self.player.powerups[powerup as usize].saturating_sub(self.now)).filter(|&left| left > 0)?;
                let share = (left as f32 / (1000 * item.quantity.max(1)) as f32).min(1.0);
                let value = Some(theme::seconds(left)).filter(|&seconds| seconds < 1000);
                Some(Gauge { value, share, ..kept(if left < 5000 { palette::DANGER } else { palette::ACCENT })? })
            }
            ItemKind::Flag(team) if self.player.carried_flag() == Some(team) => kept(theme::team_color(team)),
            ItemKind::Objective
                if item.classname == "team_CTF_neutralflag" && self.player.has(Powerup::NeutralFlag) =>
            {
                kept(theme::team_color(Team::Free))
            }
            _ if [Stat::Holdable, Stat::Rune].iter().any(|&stat| self.player.stat(stat) == id.0) => {
                kept(palette::MUTED)
            }
            _ => None,
        }
    }
}
