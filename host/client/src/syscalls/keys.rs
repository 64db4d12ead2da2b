//! The keyboard and its bindings.

use temblor_abi::syscall::Keys;
use temblor_abi::{Key, KeyCatcher, ModuleKind};
use temblor_console::Origin;
use temblor_vm::{Fault, Guest};

use crate::modules::{Modules, Shared};

pub(super) fn serve(which: Keys, shared: &Shared, kind: ModuleKind, guest: &mut Guest<'_>) -> Result<i32, Fault> {
    let (call, services) = (&mut guest.arguments(), &shared.services);
    let keyboard = || std::cell::RefMut::map(shared.state.borrow_mut(), |state| &mut state.keyboard);
    match which {
        Keys::GetCatcher => return Ok(keyboard().catcher.bits().cast_signed()),
        Keys::SetCatcher => {
            let catcher = call.word::<KeyCatcher>()? & KeyCatcher::all() | keyboard().catcher & KeyCatcher::CONSOLE;
            Modules { shared, caller: Some((kind, guest)) }.set_catcher(catcher)?;
        }
        Keys::ReleaseAll => Modules { shared, caller: Some((kind, guest)) }.release_all()?,
        Keys::IsDown => return Ok(Key::new(call.int()?).is_some_and(|key| keyboard().down.contains(&key)).into()),
        Keys::FindBinding => {
            let (wanted, console) = (call.string()?, services.console());
            let found = console.bindings.iter().find(|(_, command)| command.eq_ignore_ascii_case(&wanted));
            return Ok(found.map_or(-1, |(key, _)| key.code()));
        }
        Keys::GetName => {
            let name = Key::new(call.int()?).map(|key| key.to_string());
            call.answer_text(name.unwrap_or_default())?;
        }
        Keys::GetBinding => {
            let (key, console) = (Key::new(call.int()?), services.console());
            call.answer_text(key.map(|key| console.bindings.get(key)).unwrap_or_default())?;
        }
        Keys::SetBinding => {
            if let (Some(key), command) = (Key::new(call.int()?), call.string()?) {
                services.console().bindings.set(key, &command, Origin::Module(kind));
            }
        }
        Keys::GetOverstrike => return Ok(keyboard().overstrike.into()),
        Keys::SetOverstrike => keyboard().overstrike = call.flag()?,
    }
    Ok(0)
}
