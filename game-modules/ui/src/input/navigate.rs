//! Moving the focus, and using the item that has it.

use std::rc::Rc;

use temblor_module::text::{BString, color};

use super::{Editor, Intent, Task};
use crate::kit::Widget;
use crate::paint::Cue;
use crate::stack::View;
use crate::{Action, Item, Mod, Page, PageId, Pick, Ui, pages};

impl<M: Mod> Ui<M> {
    pub(super) fn obey(&mut self, view: &View, intent: Intent) {
        let (items, from) = (&view.page.items, view.focus.unwrap_or(0));
        let nearest_to = |wanted: isize| {
            let candidates = (0..items.len()).filter(|&index| items[index].takes_focus());
            candidates.min_by_key(|&index| (index as isize).abs_diff(wanted))
        };
        match (&self.input.task, intent) {
            (Task::Typing(..), Intent::Accept) => self.finish_typing(),
            (Task::Typing(..) | Task::Binding, Intent::Back) => self.input.task = Task::Browsing,
            (Task::Typing(..) | Task::Binding | Task::DraggingSlider | Task::DraggingScrollBar, _) => {}
            (_, Intent::Tab(direction)) if !view.page.tabs.is_empty() => {
                let tabs = &view.page.tabs;
                let place = tabs.iter().position(|&tab| Some(tab) == view.id).unwrap_or(0) as isize;
                self.switch_tab(tabs[(place + direction).rem_euclid(tabs.len() as isize) as usize]);
            }
            (_, Intent::Vertical(direction) | Intent::Tab(direction)) => {
                self.bring_into_focus(view, view.layout.next_in_column(items, from, direction));
            }
            (_, Intent::Horizontal(direction)) => match view.focused() {
                Some(Item { widget: Widget::Tile(_), .. }) => {
                    self.bring_into_focus(view, nearest_to(from as isize + direction));
                }
                focused => self.act(Cue::Moved, focused.and_then(|item| item.stepped(direction))),
            },
            (_, Intent::Page(direction)) => {
                let in_sight = view.layout.places(view.scroll).len() as isize;
                self.bring_into_focus(view, nearest_to(from as isize + direction * in_sight));
            }
            (_, Intent::End(direction)) => self.bring_into_focus(view, nearest_to(direction * items.len() as isize)),
            (_, Intent::Scroll(direction)) => {
                let rows = (view.layout.in_sight(view.scroll).len() / 4).max(1) as isize;
                self.scroll(view, view.scroll.saturating_add_signed(direction * rows));
            }
            (_, Intent::Accept) => view.focused().into_iter().for_each(|item| self.accept(item)),
            (_, Intent::Clear) => self.unbind(view),
            // Leaving an error's page must dismiss the error too.
            (_, Intent::Back) if view.id == Some(pages::ERROR) => self.obey(view, Intent::Accept),
            (_, Intent::Back) => self.act(Cue::Left, Some(Action::Back)),
        }
    }

    pub(super) fn accept(&mut self, item: &Item) {
        let action = match &item.widget {
            Widget::Button(action) | Widget::Primary(action) | Widget::Tile(action) => action.clone(),
            Widget::Switch { flip: action, .. } | Widget::Choice { browse: Some(action), .. } => action.clone(),
            Widget::Choice { value, picks, .. } => Action::Show(Rc::new(list_of(&item.label, value, picks))),
            Widget::Field { setting, max_length } => {
                return self.input.task = Task::Typing(setting.clone(), Editor::new(&setting.text, *max_length));
            }
            Widget::Binding { .. } => return self.input.task = Task::Binding,
            Widget::Heading | Widget::Note | Widget::Slider(..) => return,
        };
        self.act(Cue::Chosen, Some(action));
    }

    pub(super) fn act(&mut self, cue: Cue, action: Option<Action>) {
        if let Some(action) = action {
            self.media.play(cue);
            self.perform(&action);
        }
    }

    pub(super) fn switch_tab(&mut self, tab: PageId) {
        self.stack.pop();
        self.act(Cue::Moved, Some(Action::Open(tab)));
    }

    /// A letter goes to the next item that begins with it.
    pub(super) fn seek(&mut self, letter: u8) {
        let Some(view) = self.view() else { return };
        let (items, from) = (&view.page.items, view.focus.unwrap_or(0));
        let begins_with_it = |item: &Item| {
            item.takes_focus()
                && color::strip(&item.label).first().is_some_and(|first| first.eq_ignore_ascii_case(&letter))
        };
        let mut onwards = (1..=items.len()).map(|ahead| (from + ahead) % items.len());
        self.bring_into_focus(&view, onwards.find(|&index| begins_with_it(&items[index])));
    }

    /// Scrolls, and takes the focus along so that it stays in sight.
    pub(super) fn scroll(&mut self, view: &View, scroll: usize) {
        let in_sight = view.layout.places(scroll).into_iter().map(|(index, _)| index);
        let candidates = in_sight.filter(|&index| view.page.items[index].takes_focus());
        if let Some(open) = self.stack.last_mut() {
            open.focus = candidates.min_by_key(|index| index.abs_diff(open.focus)).unwrap_or(open.focus);
            open.scroll = scroll.min(view.layout.last_scroll());
        }
    }

    pub(super) fn focus(&mut self, item: usize) {
        if let Some(open) = self.stack.last_mut()
            && std::mem::replace(&mut open.focus, item) != item
        {
            self.media.play(Cue::Moved);
        }
    }

    fn bring_into_focus(&mut self, view: &View, item: Option<usize>) {
        if let (Some(item), Some(open)) = (item, self.stack.last_mut()) {
            open.scroll = view.layout.scroll_to(item, open.scroll);
            self.focus(item);
        }
    }
}

fn list_of(title: &BString, value: &[u8], picks: &[Pick]) -> Page {
    let current = Pick::place(picks, value);
    let button = |(place, pick): (usize, &Pick)| {
        Item::button(pick.label.clone(), Action::Back.then(pick.action.clone())).marked(Some(place) == current)
    };
    Page::dialog(title.clone(), picks.iter().enumerate().map(button))
}
