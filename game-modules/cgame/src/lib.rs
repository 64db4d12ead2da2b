//! The stock client game: prediction, presentation and HUD.
//!
//! It is a library. A mod implements the hooks of [`Mod`] that it cares about and exports [`Cgame`] of itself:
//!
//! ```
//! use temblor_cgame::{Canvas, Cgame, Mod};
//!
//! #[derive(Default)]
//! struct Speedometer;
//!
//! impl Mod for Speedometer {
//!     fn draw_hud(cgame: &mut Cgame<Self>, canvas: &Canvas) {
//!         cgame.draw_stock_hud(canvas);
//!         let speed = cgame.player.velocity.truncate().length();
//!         canvas.number(16.0, canvas.height / 2.0, 20.0, speed as i32, [1.0; 4]);
//!     }
//! }
//!
//! temblor_module::export_cgame!(Cgame<Speedometer>);
//! ```
//!
//! Times are the server's, in milliseconds.

mod arsenal;
mod camera;
mod commands;
mod events;
mod feedback;
mod frame;
mod hooks;
mod hud;
mod level;
mod media;
mod obituary;
mod players;
mod predict;
mod scene;
mod settings;
mod snapshots;
mod solids;

use temblor_module::abi::PlayerState;
use temblor_module::cgame::{CgameSide, Host};
use temblor_rules::{Random, Tables, WeaponId};

pub use arsenal::{Burst, Impact, Projectile, WeaponLook};
pub use hooks::{Mod, Stock};
pub use media::Media;
pub use settings::Settings;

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
    /// The mod's own state.
    pub extension: M,
    /// The moment drawn before this one.
    previous_frame: i32,
    /// The weapon that user commands ask for.
    selected: WeaponId,
    looks: [WeaponLook; WeaponId::COUNT],
    random: Random,
    level: level::Level,
    timeline: snapshots::Timeline,
    prediction: predict::Prediction,
    solids: solids::Solids,
    camera: camera::Camera,
    effects: scene::Effects,
    marks: scene::Marks,
    feedback: feedback::Feedback,
    hud: hud::Hud,
}
