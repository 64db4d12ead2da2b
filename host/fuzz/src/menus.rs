//! Scripts with C's preprocessor, such as Team Arena's menus.

use temblor_text::script::{Macros, Script};

use crate::inputs::{file_of, joined};

const MENU: &str = r#"#include "1"
#if defined(W) && W / 2 >= 0x10 || !~1
menuDef { name "a\t\x41" "b" rect -1.5 $evalint(W << 1) 'q' 017 PAIR(a, (b, c)) }
#elif 1 ? 2 : 3
#error no
#else
#evalfloat 1 % 4.0
#endif
"#;
const HEADER: &str =
    "#ifndef W // wide\n#define W 640\n#endif\n#define PAIR(x, y) x ## y #x \\\n /* and */ y\n#undef H\n";

/// Reads the first file, and the last line as a definition.
pub fn read(input: &[u8]) -> bool {
    let mut macros = Macros::default();
    macros.define(input.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
    Script::load(b"0", macros, &|name| file_of(input, name)).expect("a first file").fault.is_none()
}

/// A menu and its header.
pub fn seeds() -> Vec<Vec<u8>> {
    vec![joined(&[MENU, HEADER])]
}
