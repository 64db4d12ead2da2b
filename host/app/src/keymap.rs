//! The window system's keys, by their position, as the ABI's.

use temblor_abi::Key;
use winit::event::MouseButton;
use winit::keyboard::KeyCode::{self, *};

#[rustfmt::skip]
const PRINTABLE: [(KeyCode, u8); 47] = [
    (KeyA, b'a'), (KeyB, b'b'), (KeyC, b'c'), (KeyD, b'd'), (KeyE, b'e'), (KeyF, b'f'), (KeyG, b'g'), (KeyH, b'h'),
    (KeyI, b'i'), (KeyJ, b'j'), (KeyK, b'k'), (KeyL, b'l'), (KeyM, b'm'), (KeyN, b'n'), (KeyO, b'o'), (KeyP, b'p'),
    (KeyQ, b'q'), (KeyR, b'r'), (KeyS, b's'), (KeyT, b't'), (KeyU, b'u'), (KeyV, b'v'), (KeyW, b'w'), (KeyX, b'x'),
    (KeyY, b'y'), (KeyZ, b'z'), (Digit0, b'0'), (Digit1, b'1'), (Digit2, b'2'), (Digit3, b'3'), (Digit4, b'4'),
    (Digit5, b'5'), (Digit6, b'6'), (Digit7, b'7'), (Digit8, b'8'), (Digit9, b'9'), (Backquote, b'`'), (Minus, b'-'),
    (Equal, b'='), (BracketLeft, b'['), (BracketRight, b']'), (Backslash, b'\\'), (Semicolon, b';'), (Quote, b'\''),
    (Comma, b','), (Period, b'.'), (Slash, b'/'),
];

#[rustfmt::skip]
const NAMED: [(KeyCode, Key); 46] = [
    (Tab, Key::TAB), (Enter, Key::ENTER), (Escape, Key::ESCAPE), (Space, Key::SPACE), (Backspace, Key::BACKSPACE),
    (CapsLock, Key::CAPSLOCK), (Pause, Key::PAUSE), (ArrowUp, Key::UPARROW), (ArrowDown, Key::DOWNARROW),
    (ArrowLeft, Key::LEFTARROW), (ArrowRight, Key::RIGHTARROW), (AltLeft, Key::ALT), (AltRight, Key::ALT),
    (ControlLeft, Key::CTRL), (ControlRight, Key::CTRL), (ShiftLeft, Key::SHIFT), (ShiftRight, Key::SHIFT),
    (SuperLeft, Key::WINDOWS), (SuperRight, Key::WINDOWS), (Insert, Key::INS), (Delete, Key::DEL),
    (PageDown, Key::PGDN), (PageUp, Key::PGUP), (Home, Key::HOME), (End, Key::END), (Numpad7, Key::KP_HOME),
    (Numpad8, Key::KP_UPARROW), (Numpad9, Key::KP_PGUP), (Numpad4, Key::KP_LEFTARROW), (Numpad5, Key::KP_5),
    (Numpad6, Key::KP_RIGHTARROW), (Numpad1, Key::KP_END), (Numpad2, Key::KP_DOWNARROW), (Numpad3, Key::KP_PGDN),
    (NumpadEnter, Key::KP_ENTER), (Numpad0, Key::KP_INS), (NumpadDecimal, Key::KP_DEL), (NumpadDivide, Key::KP_SLASH),
    (NumpadSubtract, Key::KP_MINUS), (NumpadAdd, Key::KP_PLUS), (NumLock, Key::KP_NUMLOCK),
    (NumpadMultiply, Key::KP_STAR), (NumpadEqual, Key::KP_EQUALS), (PrintScreen, Key::PRINT),
    (ScrollLock, Key::SCROLLOCK), (ContextMenu, Key::MENU),
];

/// Keys that `bind` knows by a number.
#[rustfmt::skip]
const NUMBERED: [(KeyCode, &str); 18] = [
    (F1, "F1"), (F2, "F2"), (F3, "F3"), (F4, "F4"), (F5, "F5"), (F6, "F6"), (F7, "F7"), (F8, "F8"), (F9, "F9"),
    (F10, "F10"), (F11, "F11"), (F12, "F12"), (F13, "F13"), (F14, "F14"), (F15, "F15"), (IntlBackslash, "WORLD_0"),
    (IntlRo, "WORLD_1"), (IntlYen, "WORLD_2"),
];

pub(crate) fn key(code: KeyCode) -> Option<Key> {
    fn find<T: std::marker::Copy>(table: &[(KeyCode, T)], code: KeyCode) -> Option<T> {
        table.iter().find(|(known, _)| *known == code).map(|&(_, value)| value)
    }
    let numbered = || Key::from_name(find(&NUMBERED, code)?.as_bytes());
    find(&PRINTABLE, code).map(Key::ascii).or(find(&NAMED, code)).or_else(numbered)
}

pub(crate) fn button(button: MouseButton) -> Option<Key> {
    match button {
        MouseButton::Left => Some(Key::MOUSE1),
        MouseButton::Right => Some(Key::MOUSE2),
        MouseButton::Middle => Some(Key::MOUSE3),
        MouseButton::Back => Some(Key::MOUSE4),
        MouseButton::Forward => Some(Key::MOUSE5),
        MouseButton::Other(_) => None,
    }
}
