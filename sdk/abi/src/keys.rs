//! Key codes, their names, and who receives them.

use crate::macros::flags;

macro_rules! named_keys {
    ($($name:ident = $code:literal,)*) => {
        impl Key {
            $(#[doc = concat!("`", stringify!($code), "`.")] pub const $name: Self = Self($code);)*
        }

        const NAMED: &[(&str, Key)] = &[$((stringify!($name), Key::$name),)*];
    };
}

named_keys! {
    TAB = 9, ENTER = 13, ESCAPE = 27, SPACE = 32, SEMICOLON = 59, BACKSPACE = 127, COMMAND = 128, CAPSLOCK = 129,
    POWER = 130, PAUSE = 131, UPARROW = 132, DOWNARROW = 133, LEFTARROW = 134, RIGHTARROW = 135, ALT = 136,
    CTRL = 137, SHIFT = 138, INS = 139, DEL = 140, PGDN = 141, PGUP = 142, HOME = 143, END = 144, KP_HOME = 160,
    KP_UPARROW = 161, KP_PGUP = 162, KP_LEFTARROW = 163, KP_5 = 164, KP_RIGHTARROW = 165, KP_END = 166,
    KP_DOWNARROW = 167, KP_PGDN = 168, KP_ENTER = 169, KP_INS = 170, KP_DEL = 171, KP_SLASH = 172, KP_MINUS = 173,
    KP_PLUS = 174, KP_NUMLOCK = 175, KP_STAR = 176, KP_EQUALS = 177, MOUSE1 = 178, MOUSE2 = 179, MOUSE3 = 180,
    MOUSE4 = 181, MOUSE5 = 182, MWHEELDOWN = 183, MWHEELUP = 184, WINDOWS = 329, COMPOSE = 330, MODE = 331,
    HELP = 332, PRINT = 333, SYSREQ = 334, SCROLLOCK = 335, BREAK = 336, MENU = 337, EURO = 338, UNDO = 339,
    PAD0_A = 340, PAD0_B = 341, PAD0_X = 342, PAD0_Y = 343, PAD0_BACK = 344, PAD0_GUIDE = 345, PAD0_START = 346,
    PAD0_LEFTSTICK_CLICK = 347, PAD0_RIGHTSTICK_CLICK = 348, PAD0_LEFTSHOULDER = 349, PAD0_RIGHTSHOULDER = 350,
    PAD0_DPAD_UP = 351, PAD0_DPAD_DOWN = 352, PAD0_DPAD_LEFT = 353, PAD0_DPAD_RIGHT = 354,
    PAD0_LEFTSTICK_LEFT = 355, PAD0_LEFTSTICK_RIGHT = 356, PAD0_LEFTSTICK_UP = 357, PAD0_LEFTSTICK_DOWN = 358,
    PAD0_RIGHTSTICK_LEFT = 359, PAD0_RIGHTSTICK_RIGHT = 360, PAD0_RIGHTSTICK_UP = 361, PAD0_RIGHTSTICK_DOWN = 362,
    PAD0_LEFTTRIGGER = 363, PAD0_RIGHTTRIGGER = 364, PAD0_MISC1 = 365, PAD0_PADDLE1 = 366, PAD0_PADDLE2 = 367,
    PAD0_PADDLE3 = 368, PAD0_PADDLE4 = 369, PAD0_TOUCHPAD = 370,
}

/// Runs of numbered keys: the name's start, its numbers, and the first key's code.
const NUMBERED: [(&str, std::ops::RangeInclusive<u16>, u16); 4] =
    [("F", 1..=15, 145), ("JOY", 1..=32, 185), ("AUX", 1..=16, 217), ("WORLD_", 0..=95, 233)];

/// A key or a button, by position. A printable key is its lower-case ASCII code on a US keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u16);

impl Key {
    /// How many key codes there are.
    pub const COUNT: usize = 372;
    /// Added to a character to make it a key event of the ui that carries typed text.
    pub const CHARACTER_FLAG: i32 = 1024;

    /// The key with this code.
    pub fn new(code: i32) -> Option<Self> {
        u16::try_from(code).ok().filter(|&code| usize::from(code) < Self::COUNT).map(Self)
    }

    /// The key that types this character.
    pub const fn ascii(character: u8) -> Self {
        Self(character.to_ascii_lowercase() as u16)
    }

    /// Every key, lowest code first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    /// The key's code, as the ABI carries it.
    pub fn code(self) -> i32 {
        self.0.into()
    }

    /// The key that `bind` knows by this name, in any case.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        match name {
            [character @ b' '..=b'~'] => Some(Self::ascii(*character)),
            [b'0', b'x' | b'X', digits @ ..] => Self::new(i32::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?),
            _ => Self::all().find(|key| key.to_string().as_bytes().eq_ignore_ascii_case(name)),
        }
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some((name, _)) = NAMED.iter().find(|(_, key)| key == self) {
            return formatter.pad(name);
        }
        let numbered = NUMBERED.iter().find_map(|(prefix, numbers, first)| {
            let number = self.0.checked_sub(*first)? + numbers.start();
            numbers.contains(&number).then(|| format!("{prefix}{number}"))
        });
        // A quote or a capital would not read back as the same key.
        let printable =
            u8::try_from(self.0).ok().filter(|c| c.is_ascii_graphic() && !c.is_ascii_uppercase() && *c != b'"');
        let name = numbered.or(printable.map(|character| char::from(character).to_string()));
        formatter.pad(&name.unwrap_or_else(|| format!("{:#04x}", self.0)))
    }
}

flags! {
    /// Who takes key presses away from the bindings. The first that is set of `CONSOLE`, `UI`, `CGAME`, `MESSAGE` wins.
    KeyCatcher {
        CONSOLE = 0x1,
        UI = 0x2,
        MESSAGE = 0x4,
        CGAME = 0x8,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back() {
        for key in Key::all() {
            assert_eq!(Key::from_name(key.to_string().as_bytes()), Some(key), "{key}");
        }
    }

    #[test]
    fn names_give_the_abis_codes() {
        for (name, code) in [("W", 119), ("f12", 156), ("mwheelup", 184), (";", 59), ("0x22", 34), ("WORLD_95", 328)] {
            assert_eq!(Key::from_name(name.as_bytes()).map(Key::code), Some(code), "{name}");
        }
        assert_eq!(Key::from_name(b"F16"), None);
    }
}
