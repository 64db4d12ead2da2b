//! Health, armour, ammunition and belongings, along the bottom.

use temblor_canvas::{Color, Style, faded, palette};
use temblor_module::Rect;
use temblor_module::abi::ShaderId;
use temblor_rules::wire::Stat;
use temblor_rules::{ItemId, ItemKind, Player, WeaponId};

use super::MARGIN;
use crate::{Canvas, Cgame, Mod};

const GAUGE: (f32, f32) = (100.0, 40.0);
const GAP: f32 = 5.0;
const SLOT: f32 = 28.0;

/// A number on a panel, with an icon beside it and a bar beneath.
struct Gauge {
    icon: Option<ShaderId>,
    value: Option<i32>,
    /// How much of the bar is filled.
    share: f32,
    color: Color,
}

impl Gauge {
    fn draw(&self, canvas: &Canvas, x: f32, y: f32) {
        let (width, height) = GAUGE;
        canvas.fill(Rect::new(x, y, width, height), palette::PANEL);
        canvas.fill(Rect::new(x, y + height - 2.0, width * self.share.clamp(0.0, 1.0), 2.0), self.color);
        if let Some(icon) = self.icon {
            canvas.picture(Rect::new(x + 7.0, y + 8.0, 22.0, 22.0), icon, palette::WHITE);
        }
        if let Some(value) = self.value.map(|value| value.min(999)) {
            canvas.number(x + width - 9.0 - canvas.number_width(24.0, value), y + 7.0, 24.0, value, self.color);
        }
    }
}

impl<M: Mod> Cgame<M> {
    pub(super) fn draw_status(&self, canvas: &Canvas) {
        let (player, top) = (&self.player, canvas.height - MARGIN - GAUGE.1);
        let most = player.stat(Stat::MaxHealth).max(1);
        let vital = |icon, value: i32, low: Color| {
            let color = if value > most {
                palette::SURPLUS
            } else if 4 * value > most {
                palette::TEXT
            } else {
                low
            };
            Gauge { icon: self.media.icon(icon), value: Some(value), share: value as f32 / most as f32, color }
        };
        vital("iconh_yellow", player.health(), palette::DANGER).draw(canvas, MARGIN, top);
        vital("iconr_yellow", player.stat(Stat::Armor), palette::MUTED).draw(canvas, MARGIN + GAUGE.0 + GAP, top);

        let rounds = player.rounds(player.held());
        let pack = self.tables.item_of_kind(ItemKind::Ammo(player.held())).map_or(1, |(_, item)| item.quantity.max(1));
        let color = if (0..=pack / 3).contains(&rounds) { palette::DANGER } else { palette::TEXT };
        let ammo = Gauge {
            icon: self.weapon_icon(player.held()),
            value: (rounds >= 0).then_some(rounds),
            share: rounds as f32 / (2 * pack) as f32,
            color,
        };
        let right = canvas.width - MARGIN - GAUGE.0;
        ammo.draw(canvas, right, top);
        for (row, gauge) in (1u8..).zip(self.belongings()) {
            gauge.draw(canvas, right, top - f32::from(row) * (GAUGE.1 + GAP));
        }
        self.draw_weapon_bar(canvas, right - GAP, top);
        self.draw_pickup(canvas, top - 16.0);
    }

    /// What is held for later, and the seconds left of each power-up.
    fn belongings(&self) -> impl Iterator<Item = Gauge> {
        self.tables.numbered_items().filter_map(|(id, item)| {
            let left = match item.kind {
                ItemKind::Powerup(powerup) => {
                    Some(self.player.powerups[powerup as usize] - self.now).filter(|&left| left > 0)?
                }
                _ if id == ItemId(self.player.stat(Stat::Holdable)) => 0,
                _ => return None,
            };
            let (value, share) =
                ((left > 0).then_some((left + 999) / 1000), left as f32 / (1000 * item.quantity.max(1)) as f32);
            Some(Gauge { icon: self.media.icon(item.icon), value, share, color: palette::ACCENT })
        })
    }

    /// A slot for each weapon owned, ending at `right`.
    fn draw_weapon_bar(&self, canvas: &Canvas, right: f32, top: f32) {
        let owned: Vec<WeaponId> = WeaponId::all().filter(|&weapon| self.player.owns(weapon)).collect();
        let room = right - (MARGIN + 2.0 * (GAUGE.0 + GAP));
        let pitch = (room / owned.len() as f32).min(SLOT);
        for (index, &weapon) in owned.iter().enumerate() {
            let slot = Rect::new(right - pitch * (owned.len() - index) as f32 + 1.0, top, pitch - 1.0, GAUGE.1);
            let (middle, rounds) = (slot.x + slot.width / 2.0, self.player.rounds(weapon));
            canvas.fill(slot, palette::PANEL);
            if weapon == self.selected {
                canvas.fill(slot, faded(palette::ACCENT, 0.25));
                canvas.fill(Rect { y: top + GAUGE.1 - 2.0, height: 2.0, ..slot }, palette::ACCENT);
            }
            if let Some(icon) = self.weapon_icon(weapon) {
                canvas.picture(Rect::new(middle - 9.0, top + 4.0, 18.0, 18.0), icon, palette::WHITE);
            }
            if rounds == 0 {
                canvas.fill(slot, palette::PANEL);
            }
            if rounds >= 0 {
                let style = Style::new(12.0).centered().within(slot.width - 2.0);
                canvas.text(
                    middle,
                    top + 30.0,
                    if rounds == 0 { style.colored(palette::DANGER) } else { style },
                    rounds.to_string(),
                );
            }
        }
    }

    fn draw_pickup(&self, canvas: &Canvas, y: f32) {
        let Some((id, time)) = self.hud.pickup else { return };
        let (Some(item), Some(opacity)) = (self.tables.item(id), self.freshness(time, 2500)) else { return };
        if let Some(icon) = self.media.icon(item.icon) {
            canvas.picture(Rect::new(MARGIN + 7.0, y - 9.0, 18.0, 18.0), icon, faded(palette::WHITE, opacity));
        }
        canvas.text(MARGIN + 32.0, y, Style::new(15.0).faded(opacity), item.name);
    }
}
