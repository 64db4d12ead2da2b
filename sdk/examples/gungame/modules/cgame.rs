//! The ladder, in the place of the weapon bar.

use gungame::{FRAGS_A_RUNG, LADDER, rung};
use temblor_canvas::Style;
use temblor_cgame::{Canvas, Cgame, Element, Mod};
use temblor_module::Rect;
use temblor_rules::Player;
use temblor_rules::wire::Persistent;

const STEP: f32 = 34.0;

#[derive(Default)]
struct GunGame;

impl Mod for GunGame {
    fn draw_element(cgame: &mut Cgame<Self>, canvas: &Canvas, element: Element) {
        if element != Element::Weapons {
            return cgame.draw_stock_element(canvas, element);
        }
        let reached = rung(cgame.player.persistent(Persistent::Score), cgame.level.setting(FRAGS_A_RUNG));
        let (left, y) = (canvas.width - STEP * LADDER.len() as f32 - 12.0, canvas.height - 48.0);
        for (place, weapon) in LADDER.into_iter().enumerate() {
            let tile = Rect { x: left + STEP * place as f32 + 2.0, y, width: STEP - 4.0, height: STEP - 4.0 };
            canvas.fill(tile, if place == reached { [1.0, 0.6, 0.1, 0.7] } else { [0.0, 0.0, 0.0, 0.5] });
            if let Some(icon) = cgame.weapon_icon(weapon) {
                canvas.picture(tile, icon, [1.0, 1.0, 1.0, if place < reached { 0.25 } else { 1.0 }]);
            }
        }
        let caption = format!("Weapon {} of {}", (reached + 1).min(LADDER.len()), LADDER.len());
        canvas.text(canvas.width - 14.0, y - 12.0, Style::new(13.0).bold().right(), caption);
    }
}

temblor_module::export_cgame!(Cgame<GunGame>);
