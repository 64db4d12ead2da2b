//! What pages are made of. All of it is plain data, and none of it draws.

mod action;
mod item;
mod page;
mod setting;

pub use action::Action;
pub(crate) use item::Widget;
pub use item::{Device, Item, Pick};
pub use page::{Look, Page, PageId};
pub use setting::{Scale, Setting};
