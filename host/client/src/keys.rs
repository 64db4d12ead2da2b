//! Who gets a key.

use std::time::Duration;

use glam::Vec2;
use temblor_abi::entry::{Cgame, Menu, Ui};
use temblor_abi::{ConnectionState, Key, KeyCatcher};
use temblor_console::{Lane, Origin};
use temblor_vm::VmError;

use crate::Client;
use crate::modules::{Entry, Modules};

const A_MOMENT: Duration = Duration::from_secs(1);

/// The key below Escape, whatever the layout prints on it.
const CONSOLE_KEY: Key = Key::ascii(b'`');
/// The catchers in the order in which they are offered a press.
const PRECEDENCE: [KeyCatcher; 4] = [KeyCatcher::CONSOLE, KeyCatcher::UI, KeyCatcher::CGAME, KeyCatcher::MESSAGE];

impl Client {
    /// Whether the player has just pressed a key in the menus, so that what they ask for may be the player's wish.
    pub fn are_menus_in_use(&self) -> bool {
        let pressed_at = self.state().keyboard.menus_pressed_at;
        pressed_at.is_some_and(|then| self.shared.services.now() < then + A_MOMENT)
    }
}

impl Modules<'_, '_> {
    /// A press, or its repeat. `text` is what it typed, in Latin-1.
    pub(crate) fn press(&mut self, key: Key, text: &[u8]) -> Result<(), VmError> {
        let (catcher, repeat) = (self.catcher(), !self.state().keyboard.down.insert(key));
        let [shift, control] = [Key::SHIFT, Key::CTRL].map(|modifier| self.state().keyboard.down.contains(&modifier));
        let taker = PRECEDENCE.into_iter().find(|&one| catcher.contains(one)).unwrap_or_default();
        // With Shift it types a tilde into a line that is being edited.
        let toggles_console = match key {
            CONSOLE_KEY => !(shift && text == b"~" && matches!(taker, KeyCatcher::CONSOLE | KeyCatcher::MESSAGE)),
            Key::ESCAPE => shift || taker == KeyCatcher::CONSOLE,
            _ => false,
        };
        match taker {
            _ if repeat && (toggles_console || key == Key::ESCAPE || catcher.is_empty()) => {}
            _ if toggles_console => {
                self.set_catcher(catcher ^ KeyCatcher::CONSOLE)?;
                // It is still held, and its repeats must not toggle again.
                self.state().keyboard.down.insert(key);
            }
            KeyCatcher::CONSOLE => {
                let state = &mut *self.state();
                state.drop_down.press(key, text, control, &state.services);
            }
            _ if self.state().stop_feature() => {}
            KeyCatcher::UI => {
                self.state().keyboard.menus_pressed_at = Some(self.shared.services.now());
                self.deliver(Entry::Ui(Ui::KeyEvent), [key.code(), 1])?;
                let typed = if key == Key::BACKSPACE { &[8] } else { text };
                for &character in typed {
                    self.deliver(Entry::Ui(Ui::KeyEvent), [i32::from(character) | Key::CHARACTER_FLAG, 1])?;
                }
            }
            _ if key == Key::ESCAPE => {
                self.escape()?;
                self.state().keyboard.down.insert(key);
            }
            KeyCatcher::CGAME => self.deliver(Entry::Cgame(Cgame::KeyEvent), [key.code(), 1])?,
            KeyCatcher::MESSAGE => {
                let state = &mut *self.state();
                if let Some(command) = state.chat.press(key, text, control) {
                    state.keyboard.catcher.remove(KeyCatcher::MESSAGE);
                    state.services.console().append(Lane::Typed, Origin::User, command);
                }
            }
            _ if self.state().press_demo_key(key) => {}
            _ => self.shared.services.console().press(key, self.shared.services.milliseconds()),
        }
        Ok(())
    }

    /// A release, which ends a `+command` whoever is catching keys.
    pub(crate) fn release(&mut self, key: Key) -> Result<(), VmError> {
        if !self.state().keyboard.down.remove(&key) {
            return Ok(());
        }
        self.shared.services.console().release(key, self.shared.services.milliseconds());
        self.offer(Entry::Ui(Ui::KeyEvent), Entry::Cgame(Cgame::KeyEvent), [key.code(), 0]).map(drop)
    }

    pub(crate) fn release_all(&mut self) -> Result<(), VmError> {
        let held = self.state().keyboard.down.clone();
        held.into_iter().try_for_each(|key| self.release(key))
    }

    pub(crate) fn move_mouse(&mut self, counts: [i32; 2]) -> Result<(), VmError> {
        let caught = self.catcher().contains(KeyCatcher::CONSOLE)
            || self.offer(Entry::Ui(Ui::MouseEvent), Entry::Cgame(Cgame::MouseEvent), counts)?;
        if !caught {
            self.state().input.mouse += Vec2::from(counts.map(|count| count as f32));
        }
        Ok(())
    }

    pub(crate) fn catcher(&self) -> KeyCatcher {
        self.state().keyboard.catcher
    }

    /// A change releases every key first, to the catcher that had the presses.
    pub(crate) fn set_catcher(&mut self, catcher: KeyCatcher) -> Result<(), VmError> {
        if catcher != self.catcher() {
            self.release_all()?;
            self.state().keyboard.catcher = catcher;
        }
        Ok(())
    }

    /// Escape, when neither the console nor a menu is open. It is never bound.
    pub(crate) fn escape(&mut self) -> Result<(), VmError> {
        let (catcher, stage) = (self.catcher(), self.state().link.stage());
        if catcher.contains(KeyCatcher::CGAME) {
            self.set_catcher(catcher - KeyCatcher::CGAME)?;
            self.cgame(Cgame::EventHandling, &[0])?;
        } else if catcher.contains(KeyCatcher::MESSAGE) {
            self.set_catcher(catcher - KeyCatcher::MESSAGE)?;
        } else if stage == ConnectionState::ACTIVE {
            self.ui(Ui::SetActiveMenu, &[Menu::InGame as i32])?;
        } else {
            self.shared.services.console().append(Lane::Typed, Origin::User, "disconnect");
        }
        Ok(())
    }

    /// Gives an event to the ui or else to cgame, if one of them is catching, and says whether one was.
    fn offer(&mut self, to_ui: Entry, to_cgame: Entry, arguments: [i32; 2]) -> Result<bool, VmError> {
        let takers = [(KeyCatcher::UI, to_ui), (KeyCatcher::CGAME, to_cgame)];
        let taker = takers.into_iter().find(|&(catcher, _)| self.catcher().contains(catcher));
        taker.map_or(Ok(false), |(_, entry)| self.deliver(entry, arguments).map(|()| true))
    }
}
