//! What the export macros expand to. Not for direct use.

use std::cell::RefCell;
use std::collections::VecDeque;

use crate::call::Text;
use crate::game::Saved;
use crate::{Host, Side};

/// A call into the module: the command, and the three arguments that any command has at most.
pub type Entry = (i32, [i32; 3]);

/// The module's one instance, which is never lent twice.
pub struct Slot<T> {
    module: RefCell<Option<T>>,
    postponed: RefCell<VecDeque<Entry>>,
    /// Text that the host reads after the call that answered with its address.
    pub(crate) answer: RefCell<Text>,
    /// A match that is leaving or arriving, and its address and length for the host to read.
    pub(crate) parcel: RefCell<(Saved, [u32; 2])>,
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        let (module, postponed, answer, parcel) = Default::default();
        Self { module, postponed, answer, parcel }
    }
}

impl<T> Slot<T> {
    /// Runs `entry` and then whatever was postponed meanwhile. `None` means that the module is in use further up the
    /// stack.
    pub(crate) fn enter(&self, entry: Entry, run: impl Fn(&mut Option<T>, Entry) -> i32) -> Option<i32> {
        let mut module = self.module.try_borrow_mut().ok()?;
        let answer = run(&mut module, entry);
        while let Some(entry) = self.next_postponed() {
            run(&mut module, entry);
        }
        Some(answer)
    }

    pub(crate) fn postpone(&self, entry: Entry) {
        self.postponed.borrow_mut().push_back(entry);
    }

    fn next_postponed(&self) -> Option<Entry> {
        self.postponed.borrow_mut().pop_front()
    }
}

pub(crate) fn report_panics<S: Side>() {
    std::panic::set_hook(Box::new(|panic| Host::<S>::NEW.abort(panic.to_string().replace(":\n", ": "))));
}

#[doc(hidden)]
#[macro_export]
macro_rules! export_module {
    ($module:ty, $dispatch:path $(, $name:literal => $export:path)*) => {
        const _: () = {
            ::std::thread_local! {
                static SLOT: $crate::export::Slot<$module> = ::std::default::Default::default();
            }

            $(const _: () = {
                #[cfg_attr(target_arch = "wasm32", unsafe(export_name = $name))]
                #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the sandbox calls it"))]
                extern "C" fn export(argument: i32) -> i32 {
                    SLOT.with(|slot| $export(slot, argument))
                }
            };)*

            // Compiled on every target, so that a native build checks the module's type too.
            #[cfg_attr(target_arch = "wasm32", unsafe(export_name = "vmMain"))]
            #[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, reason = "only the sandbox calls it"))]
            #[rustfmt::skip]
            extern "C" fn vm_main(
                command: i32, a: i32, b: i32, c: i32,
                _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32,
            ) -> i32 {
                SLOT.with(|slot| $dispatch(slot, (command, [a, b, c])))
            }
        };
    };
}

/// Makes a type that implements [`Game`](crate::game::Game) this library's module. Use it once, in the `cdylib`.
#[macro_export]
macro_rules! export_game {
    ($module:ty) => {
        $crate::export_module!(
            $module, $crate::game::dispatch,
            "vmSave" => $crate::game::save, "vmRoom" => $crate::game::make_room, "vmRestore" => $crate::game::restore
        );
    };
}

/// Makes a type that implements [`Cgame`](crate::cgame::Cgame) this library's module. Use it once, in the `cdylib`.
#[macro_export]
macro_rules! export_cgame {
    ($module:ty) => {
        $crate::export_module!($module, $crate::cgame::dispatch);
    };
}

/// Makes a type that implements [`Ui`](crate::ui::Ui) this library's module. Use it once, in the `cdylib`.
#[macro_export]
macro_rules! export_ui {
    ($module:ty) => {
        $crate::export_module!($module, $crate::ui::dispatch);
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_call_waits_for_the_outer_one() {
        let slot = Slot::<Vec<i32>>::default();
        slot.enter((1, [0; 3]), |log, (command, _)| {
            if command == 1 {
                assert_eq!(slot.enter((2, [0; 3]), |_, _| unreachable!("the module is lent")), None);
                slot.postpone((2, [0; 3]));
            }
            log.get_or_insert_default().push(command);
            0
        });
        assert_eq!(slot.module.take(), Some(vec![1, 2]));
    }
}
