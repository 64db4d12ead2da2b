//! What each player sees and hears.

use temblor_canvas::Style;
use temblor_cgame::{Canvas, Cgame, Mod};
use temblor_rules::Tables;

#[derive(Default)]
struct Looks;

impl Mod for Looks {
    fn tables() -> Tables {
        temblor_mod_template::tables()
    }

    fn draw_hud(cgame: &mut Cgame<Self>, canvas: &Canvas) {
        cgame.draw_stock_hud(canvas);
        let speed = cgame.player.velocity.truncate().length();
        canvas.text(canvas.width / 2.0, canvas.height * 0.7, Style::new(16.0).centered(), format!("{speed:.0} ups"));
    }
}

temblor_module::export_cgame!(Cgame<Looks>);
