//! The stock menus.
//!
//! A page is a list of [`Row`]s, made afresh in each frame. A mod changes those lists and exports [`Ui`] of itself:
//!
//! ```
//! use temblor_ui::{Action, Mod, Page, Row, Ui};
//!
//! #[derive(Default)]
//! struct Race;
//!
//! impl Mod for Race {
//!     fn amend_page(_: &Ui<Self>, page: Page, rows: &mut Vec<Row>) {
//!         if page == Page::InGame {
//!             rows.insert(1, Row::new("Back to the start", Action::Run("kill".into())));
//!         }
//!     }
//! }
//!
//! temblor_module::export_ui!(Ui<Race>);
//! ```

mod arenas;
mod connect;
mod dial;
mod input;
mod layout;
mod logo;
mod pages;
mod paint;

use temblor_canvas::Ink;
use temblor_module::ui::{Host, UiSide};

pub use dial::Dial;
pub use pages::{Action, Page, Row};

type Canvas = temblor_canvas::Canvas<UiSide>;

/// The menus, with the changes of the mod `M`.
pub struct Ui<M = Stock> {
    /// The engine.
    pub host: Host,
    /// The mod's own state.
    pub extension: M,
    ink: Ink,
    /// The open pages, each over the one that led to it.
    stack: Vec<layout::OpenPage>,
    arenas: arenas::Arenas,
    /// In canvas units, once the mouse has moved.
    cursor: Option<[f32; 2]>,
}

/// A mod's changes to the menus. Each default is the stock game; the mod's own value is [`Ui::extension`].
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Mod: Default + 'static {
    /// Changes the rows of a page. Those of a [`Page::Custom`] start empty.
    fn amend_page(ui: &Ui<Self>, page: Page, rows: &mut Vec<Row>) {}
}

/// The menus with nothing changed.
#[derive(Default)]
pub struct Stock;

impl Mod for Stock {}
