//! The directories of pk3 and PAK files, and what they lead to.

use std::sync::LazyLock;

use temblor_files::{BuiltIn, Files, Layout};
use temblor_fixtures::{older, pk3};

const FILES: [(&str, &[u8]); 3] = [("maps/a.bsp", b"one"), ("\\Maps\\B.BSP", b"two"), ("//scripts/empty", b"")];
/// A search path needs something to begin with.
static BUILT_IN: LazyLock<Vec<u8>> = LazyLock::new(|| pk3(&[]));

/// Lists an archive and reads its first files.
pub fn read(input: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let layout = Layout { home: folder.path().into(), built_in: BuiltIn(&BUILT_IN), ..Layout::default() };
    let mut files = Files::open(layout).expect("a bare search path");
    let archive = folder.path().join(if input.starts_with(b"PACK") { "a.pak" } else { "a.pk3" });
    std::fs::write(&archive, input).expect("room for a file");
    let Ok(names) = files.lay_over(&archive) else { return false };
    files.list("maps", ".bsp");
    names.iter().take(8).all(|name| {
        assert!(files.locate(name).is_some(), "{name} is listed and cannot be found");
        files.read(name).is_ok()
    })
}

/// One of each kind.
pub fn seeds() -> Vec<Vec<u8>> {
    vec![pk3(&FILES), older::pak(&FILES)]
}
