//! The open pages, and the actions that lead from one to another.

use std::rc::Rc;

use temblor_module::abi::KeyCatcher;

use crate::input::Task;
use crate::layout::Layout;
use crate::{Action, Item, Look, Mod, Page, PageId, Ui};

/// A page, and the player's place in it.
pub(crate) struct Open {
    source: Source,
    pub focus: usize,
    /// The first row in sight.
    pub scroll: usize,
    /// When it was opened, on the host's clock.
    pub since: i32,
}

enum Source {
    Declared(PageId),
    Made(Rc<Page>),
}

/// An open page as it is at this moment.
pub(crate) struct View {
    pub id: Option<PageId>,
    pub page: Rc<Page>,
    pub layout: Layout,
    /// `None` if no item takes it.
    pub focus: Option<usize>,
    pub scroll: usize,
}

impl Open {
    pub(crate) fn is(&self, page: PageId) -> bool {
        matches!(self.source, Source::Declared(id) if id == page)
    }
}

impl View {
    pub(crate) fn focused(&self) -> Option<&Item> {
        self.page.items.get(self.focus?)
    }
}

impl<M: Mod> Ui<M> {
    pub(crate) fn view_of(&self, open: &Open) -> View {
        let (id, page) = match &open.source {
            Source::Made(page) => (None, page.clone()),
            &Source::Declared(id) => {
                let mut page = (id.make)(&self.context);
                self.extension.amend(&self.context, id, &mut page);
                (Some(id), Rc::new(page))
            }
        };
        // Items come and go, so the one that had the focus may be gone.
        let candidates = (0..page.items.len()).filter(|&index| page.items[index].takes_focus());
        let focus = candidates.min_by_key(|index| index.abs_diff(open.focus));
        View { id, layout: Layout::new(&page, self.canvas().area()), page, focus, scroll: open.scroll }
    }

    /// The page on top.
    pub(crate) fn view(&self) -> Option<View> {
        self.stack.last().map(|open| self.view_of(open))
    }

    pub(crate) fn perform(&mut self, action: &Action) {
        let host = self.context.host;
        match action {
            &Action::Open(id) => self.push(Source::Declared(id)),
            Action::Show(page) => self.push(Source::Made(page.clone())),
            Action::Back if self.stack.len() > 1 => drop(self.stack.pop()),
            Action::Back if !self.context.is_in_game() => {}
            Action::Back | Action::Close => self.close(),
            Action::Set(setting, value) => setting.store(&host, value),
            Action::Run(words) => host.queue_command(words.to_line()),
            Action::Call(function) => function(&self.context),
            Action::All(actions) => actions.iter().for_each(|action| self.perform(action)),
        }
    }

    /// Makes a page the only one, and takes the keys.
    pub(crate) fn start_at(&mut self, id: PageId) {
        self.stack.clear();
        self.push(Source::Declared(id));
        self.context.host.set_key_catcher(self.context.host.key_catcher() | KeyCatcher::UI);
    }

    pub(crate) fn close(&mut self) {
        self.stack.clear();
        self.input.task = Task::Browsing;
        self.set_paused(false);
        self.context.host.set_key_catcher(self.context.host.key_catcher() - KeyCatcher::UI);
    }

    /// The host stops only a game that has no other player.
    pub(crate) fn set_paused(&self, is_paused: bool) {
        self.context.host.set_cvar("cl_paused", if is_paused { "1" } else { "0" });
    }

    fn push(&mut self, source: Source) {
        self.context.catalog.forget_what_changes();
        (self.input.task, self.input.notice) = (Task::Browsing, None);
        let mut open = Open { source, focus: 0, scroll: 0, since: self.context.host.milliseconds() };
        let view = self.view_of(&open);
        let marked = view.page.items.iter().position(|item| item.is_marked && view.page.look != Look::Sheet);
        open.focus = marked.or(view.focus).unwrap_or(0);
        open.scroll = view.layout.scroll_to(open.focus, 0);
        self.set_paused(view.page.pauses && self.context.is_in_game());
        self.stack.push(open);
    }
}
