//! The stock menus, for mouse, keyboard and gamepad.
//!
//! A [`Page`] is a list of [`Item`]s, which a function makes afresh in each frame from the cvars and the game data.
//! Layout, drawing and input follow from that list. A mod declares pages of its own, changes the stock [`pages`], and
//! exports [`Ui`] of itself:
//!
//! ```
//! use temblor_ui::{Action, Context, Item, Mod, Page, PageId, Scale, Ui, pages};
//!
//! const RACE: PageId = PageId::new("Race", race);
//!
//! fn race(menus: &Context) -> Page {
//!     Page::sheet("Race", [
//!         Item::slider("Laps", menus.setting_or("race_laps", "3"), Scale::new(1.0, 10.0, 1.0)),
//!         Item::toggle("Ghost", menus.setting_or("race_ghost", "1")).help("Shows your best lap beside you."),
//!         Item::button("Back to the start", Action::Close.then(Action::run(["kill"]))),
//!     ])
//! }
//!
//! #[derive(Default)]
//! struct Race;
//!
//! impl Mod for Race {
//!     fn amend(&self, _: &Context, id: PageId, page: &mut Page) {
//!         if id == pages::IN_GAME {
//!             page.insert_after("Resume", Item::button("Race", Action::Open(RACE)));
//!         }
//!     }
//! }
//!
//! temblor_module::export_ui!(Ui<Race>);
//! ```

pub mod catalog;
pub mod pages;

mod context;
mod entry;
mod input;
mod kit;
mod layout;
mod paint;
mod stack;

use temblor_module::ui::UiSide;

pub use context::Context;
pub use kit::{Action, Device, Item, Look, Page, PageId, Pick, Scale, Setting};
pub use paint::Brush;

/// What the menus are drawn on.
pub type Canvas = temblor_canvas::Canvas<UiSide>;

/// The menus, with the changes of the mod `M`.
pub struct Ui<M = Stock> {
    extension: M,
    context: Context,
    media: paint::Media,
    /// The open pages, each over the one that led to it.
    stack: Vec<stack::Open>,
    input: input::Input,
}

/// A mod's changes to the menus. Each default is the stock game.
#[expect(unused_variables, reason = "the defaults ignore what they are given")]
pub trait Mod: Default + 'static {
    /// Changes a page each time that it is made.
    fn amend(&self, menus: &Context, id: PageId, page: &mut Page) {}

    /// The mod's own pages that the command `menu PAGE` may open.
    fn pages(&self) -> Vec<PageId> {
        Vec::new()
    }
}

/// The menus with nothing changed.
#[derive(Default)]
pub struct Stock;

impl Mod for Stock {}
