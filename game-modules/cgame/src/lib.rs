//! The stock client game: prediction, presentation and HUD.
//!
//! It is a library. A mod implements the hooks of [`Mod`] that it cares about and exports [`Cgame`] of itself. This
//! one has a speedometer in place of the weapon bar, and a puff of smoke at each jump:
//!
//! ```
//! use temblor_cgame::{Canvas, Cgame, Effect, Element, Fade, Mod, sprite_at};
//! use temblor_module::abi::{EntityState, Vec3};
//! use temblor_rules::wire::Event;
//!
//! #[derive(Default)]
//! struct Racer;
//!
//! impl Mod for Racer {
//!     fn draw_element(cgame: &mut Cgame<Self>, canvas: &Canvas, element: Element) {
//!         if element != Element::Weapons {
//!             return cgame.draw_stock_element(canvas, element);
//!         }
//!         let speed = cgame.player.velocity.truncate().length();
//!         canvas.number(canvas.width / 2.0, canvas.height - 40.0, 20.0, speed as i32, [1.0; 4]);
//!     }
//!
//!     fn event(cgame: &mut Cgame<Self>, event: i32, _: &EntityState, origin: Vec3) -> bool {
//!         if let Some(smoke) = cgame.media.shader("smokePuff").filter(|_| event == Event::Jump.wire()) {
//!             let puff = Effect::still(sprite_at(smoke, origin, 8.0), cgame.now, 500);
//!             cgame.effects.add(puff.growing(24.0).fading(Fade::Alpha));
//!         }
//!         false
//!     }
//! }
//!
//! temblor_module::export_cgame!(Cgame<Racer>);
//! ```
//!
//! Times are the server's, in milliseconds.

mod announcer;
mod arsenal;
mod camera;
mod commands;
mod events;
mod feedback;
mod frame;
mod free_camera;
mod hooks;
mod hud;
mod level;
mod loading;
mod media;
mod obituary;
mod players;
mod predict;
mod scene;
mod settings;
mod snapshots;
mod solids;
mod standings;
mod teleporters;

use temblor_module::abi::PlayerState;
use temblor_module::cgame::{CgameSide, Host};
use temblor_rules::{Random, Tables, WeaponId};

pub use announcer::Announcer;
pub use arsenal::{Brass, Burst, Impact, Projectile, Trail, WeaponLook};
pub use hooks::{Mod, Stock};
pub use hud::{Element, Hud};
pub use level::Level;
pub use media::Media;
pub use players::Profile;
pub use scene::{Decal, Effect, Effects, Fade, Form, Ribbon, axes_along, model_at, sprite_at};
pub use settings::Settings;
pub use standings::{Mate, Score, Standings};

/// The window, for one frame.
pub type Canvas = temblor_canvas::Canvas<CgameSide>;

/// One level as a client presents it, with the changes of the mod `M`.
pub struct Cgame<M = Stock> {
    /// The engine.
    pub host: Host,
    /// The moment being drawn.
    pub now: i32,
    /// The viewer, as predicted for that moment.
    pub player: PlayerState,
    /// The weapons and items.
    pub tables: Tables,
    /// Sounds, models and materials by name.
    pub media: Media,
    /// cgame's cvars, as of this frame.
    pub settings: Settings,
    /// The map, the mode and the players.
    pub level: Level,
    /// Scores, rounds and team-mates.
    pub standings: Standings,
    /// Smoke, sparks and the like.
    pub effects: Effects,
    /// The voice that calls the match.
    pub announcer: Announcer,
    /// What is on show over the scene for a while.
    pub hud: Hud,
    /// Chance, for looks only.
    pub random: Random,
    /// The mod's own state.
    pub extension: M,
    /// The moment drawn before this one.
    previous_frame: i32,
    is_demo: bool,
    ink: temblor_canvas::Ink,
    /// The weapon that user commands ask for.
    selected: WeaponId,
    looks: [WeaponLook; WeaponId::COUNT],
    wardrobe: players::Wardrobe,
    timeline: snapshots::Timeline,
    prediction: predict::Prediction,
    solids: solids::Solids,
    camera: camera::Camera,
    marks: scene::Marks,
    feedback: feedback::Feedback,
}
