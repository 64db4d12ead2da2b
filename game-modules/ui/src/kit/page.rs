//! One screen of the menus.

use std::rc::Rc;

use temblor_module::Rect;
use temblor_module::text::BString;

use crate::{Brush, Context, Item};

/// A page's name, and the function that makes it afresh in each frame.
#[derive(Clone, Copy, Debug)]
pub struct PageId {
    /// It labels the page's tab, and the command `menu PAGE` opens it.
    pub name: &'static str,
    pub(crate) make: fn(&Context) -> Page,
}

impl PageId {
    /// Declares a page.
    pub const fn new(name: &'static str, make: fn(&Context) -> Page) -> Self {
        Self { name, make }
    }
}

impl PartialEq for PageId {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// How a page is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// A few large buttons under the logo.
    Front,
    /// A list under a title, with help beside it.
    Sheet,
    /// Tiles across the whole width.
    Gallery,
    /// A small box over the page before.
    Dialog,
}

type Illustration = Rc<dyn Fn(&Brush, Rect) -> f32>;

/// One screen of the menus.
#[derive(Clone)]
pub struct Page {
    /// How it is laid out.
    pub look: Look,
    /// Its heading.
    pub title: BString,
    /// From the top down.
    pub items: Vec<Item>,
    /// The pages that are its tabs, itself among them.
    pub tabs: Vec<PageId>,
    pub(crate) illustration: Option<Illustration>,
    pub(crate) pauses: bool,
}

impl Page {
    /// A page of any look.
    pub fn new(look: Look, title: impl Into<BString>, items: impl IntoIterator<Item = Item>) -> Self {
        let items = items.into_iter().collect();
        Self { look, title: title.into(), items, tabs: Vec::new(), illustration: None, pauses: true }
    }

    /// A list under a title.
    pub fn sheet(title: impl Into<BString>, items: impl IntoIterator<Item = Item>) -> Self {
        Self::new(Look::Sheet, title, items)
    }

    /// A small box over the page before.
    pub fn dialog(title: impl Into<BString>, items: impl IntoIterator<Item = Item>) -> Self {
        Self::new(Look::Dialog, title, items)
    }

    /// With a function that paints the room beside the list from its top, and returns the height that it took.
    pub fn illustrated(self, paint: impl Fn(&Brush, Rect) -> f32 + 'static) -> Self {
        Self { illustration: Some(Rc::new(paint)), ..self }
    }

    /// A local match goes on behind it, so that it can show what its buttons did there.
    pub fn live(self) -> Self {
        Self { pauses: false, ..self }
    }

    /// Adds an item below the one with this label, or else at the end.
    pub fn insert_after(&mut self, label: &str, item: Item) {
        let place = self.items.iter().position(|item| item.label == label);
        self.items.insert(place.map_or(self.items.len(), |place| place + 1), item);
    }
}
