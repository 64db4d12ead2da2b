//! Where a mod changes what is seen and heard.

use temblor_module::abi::{EntityState, RefDef, Vec3};
use temblor_module::text::command::Args;
use temblor_rules::{Tables, WeaponId};

use crate::{Canvas, Cgame, Element, WeaponLook};

/// A mod's changes to the client. Each default is the stock game; the mod's own value is [`Cgame::extension`].
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Mod: Default + 'static {
    /// The weapons and items: the same as in the mod's game.
    fn tables() -> Tables {
        Tables::default()
    }

    /// How a weapon looks and sounds. Asked once for each slot.
    fn weapon_look(weapon: WeaponId) -> WeaponLook {
        WeaponLook::stock(weapon)
    }

    /// The level has loaded, behind the loading screen: the time to register cvars, commands and assets.
    fn loaded(cgame: &mut Cgame<Self>) {}

    /// The server has changed a configstring, which [`Level::string`](crate::Level::string) gives.
    fn configstring(cgame: &mut Cgame<Self>, index: usize) {}

    /// Takes over an event of an entity at `origin`, and answers whether it did.
    fn event(cgame: &mut Cgame<Self>, event: i32, entity: &EntityState, origin: Vec3) -> bool {
        false
    }

    /// The view to draw, given the stock one.
    fn view(cgame: &mut Cgame<Self>, view: RefDef) -> RefDef {
        view
    }

    /// Takes over adding an entity to the scene where it is now, and answers whether it did.
    fn entity(cgame: &mut Cgame<Self>, entity: &EntityState, origin: Vec3, angles: Vec3) -> bool {
        false
    }

    /// Adds to the scene, just before it is drawn.
    fn extend_scene(cgame: &mut Cgame<Self>) {}

    /// Draws over the scene.
    fn draw_hud(cgame: &mut Cgame<Self>, canvas: &Canvas) {
        cgame.draw_stock_hud(canvas);
    }

    /// Draws one part of the stock HUD, at the times when it shows.
    fn draw_element(cgame: &mut Cgame<Self>, canvas: &Canvas, element: Element) {
        cgame.draw_stock_element(canvas, element);
    }

    /// Takes over a command from the server, and answers whether it did.
    fn server_command(cgame: &mut Cgame<Self>, command: &Args) -> bool {
        false
    }

    /// Takes over a console line, and answers whether it did.
    fn console_command(cgame: &mut Cgame<Self>, command: &Args) -> bool {
        false
    }
}

/// The client with nothing changed.
#[derive(Default)]
pub struct Stock;

impl Mod for Stock {}
