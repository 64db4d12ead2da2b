//! The safe API that Temblor mods are written against.
//!
//! A module is one type that implements [`game::Game`], [`cgame::Cgame`] or [`ui::Ui`], and one line in a `cdylib`
//! built for `wasm32-unknown-unknown`: [`export_game!`], [`export_cgame!`] or [`export_ui!`]. Everything else that it
//! can do is a method of the [`Host`] that it is handed. A panic prints its message and ends the level.
//!
//! ```
//! use temblor_module::game::{Entities, Game, Host, LevelStart};
//!
//! struct Clock;
//!
//! impl Game for Clock {
//!     fn init(_: &Host, _: Entities, _: LevelStart) -> Self {
//!         Clock
//!     }
//!
//!     fn frame(&mut self, host: &Host, now: i32) {
//!         host.print(format!("{now} ms\n"));
//!     }
//! }
//!
//! temblor_module::export_game!(Clock);
//! ```

pub mod cgame;
pub mod game;
pub mod ui;

#[doc(hidden)]
pub mod export;

mod call;
mod console;
mod files;
mod media;

pub use call::{ClientSide, Host, Side};
pub use console::Cvar;
pub use files::FileWriter;
pub use media::Rect;
pub use temblor_abi as abi;
pub use temblor_text as text;
