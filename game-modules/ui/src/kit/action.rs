//! What choosing an item does.

use std::rc::Rc;

use temblor_module::text::BString;
use temblor_module::text::command::Args;

use crate::{Context, Page, PageId, Setting};

/// What choosing an item does. Join several with [`Action::then`].
#[derive(Clone)]
pub enum Action {
    /// Goes on to a page.
    Open(PageId),
    /// Goes on to a page that is already made, such as a question.
    Show(Rc<Page>),
    /// Returns to the page before, or to the game.
    Back,
    /// Closes the menus. With no game running, the main menu comes back.
    Close,
    /// Changes a setting.
    Set(Setting, BString),
    /// Runs one console command. Its words stay words, so a name that holds `;` or `$` is safe in it.
    Run(Args),
    /// Anything else.
    Call(Rc<dyn Fn(&Context)>),
    /// Each in turn.
    All(Vec<Action>),
}

impl Action {
    /// Runs the console command with these words.
    pub fn run<Word: AsRef<[u8]>>(words: impl IntoIterator<Item = Word>) -> Self {
        Self::Run(words.into_iter().collect())
    }

    /// Calls a function.
    pub fn call(function: impl Fn(&Context) + 'static) -> Self {
        Self::Call(Rc::new(function))
    }

    /// This, and then another.
    pub fn then(self, next: Self) -> Self {
        Self::All(vec![self, next])
    }

    /// This, if the player confirms it with the button `answer`.
    pub fn after_asking(self, question: impl Into<BString>, answer: &str) -> Self {
        let answers = [crate::Item::button(answer, Self::Back.then(self)), crate::Item::button("Cancel", Self::Back)];
        Self::Show(Rc::new(Page::dialog(question, answers)))
    }
}
