//! The search path over small trees that the tests build.

use std::io::Write;
use std::path::Path;

use temblor_files::{FileError, Files, GameDir, GamePath, Layout};
use tempfile::TempDir;

fn loose(root: &Path, name: &str, content: impl AsRef<[u8]>) {
    temblor_files::replace_file(&root.join(name), content.as_ref()).unwrap();
}

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn open(root: &TempDir, data: &str, game: &str) -> Result<Files, FileError> {
    let game = GameDir::parse(game.as_bytes()).unwrap();
    Files::open(Layout { data: vec![root.path().join(data)], home: root.path().join("home"), game })
}

fn path(name: &str) -> GamePath {
    GamePath::parse(name).unwrap()
}

fn content(files: &Files, name: &str) -> String {
    String::from_utf8(files.read(&path(name)).unwrap().bytes).unwrap()
}

fn tree() -> TempDir {
    let root = TempDir::new().unwrap();
    let at = root.path();
    let all = ["a", "b", "c", "d", "e", "autoexec.cfg", "Maps\\One.bsp", "maps/x/two.bsp", "maps/x/y/three.bsp"];
    loose(at, "data/baseoa/pakz.pk3", zipped(&all.map(|name| (name, "pakz"))));
    loose(at, "data/baseoa/pak_.PK3", zipped(&["b", "c", "d", "e"].map(|name| (name, "pak_"))));
    loose(at, "data/baseoa/C", "loose");
    loose(at, "data/baseoa/MAPS/Four.BSP", "loose");
    loose(at, "home/baseoa/d", "home");
    loose(at, "home/baseoa/e", "home");
    loose(at, "data/arena/pak0.pk3", zipped(&[("e", "mod")]));
    loose(at, "data/arena/description.txt", "\u{feff}Rocket Arena\r\n");
    root
}

#[test]
fn the_best_source_wins_from_a_game_folder_or_its_parent() {
    let root = tree();
    for data in ["data", "data/baseoa"] {
        let files = open(&root, data, "arena").unwrap();
        let winners = ["a", "b", "c", "d", "e"].map(|name| content(&files, name));
        assert_eq!(winners, ["pakz", "pak_", "loose", "home", "mod"]);
        assert_eq!(["d", "e"].map(|name| files.locate(&path(name)).unwrap().in_mod), [false, true]);
        assert_eq!(files.layout().mods()[0].title, "Rocket Arena");
    }
}

#[test]
fn case_and_slashes_do_not_matter() {
    let root = tree();
    let files = open(&root, "data", "").unwrap();
    assert_eq!(content(&files, "maps/ONE.bsp"), "pakz");
    assert_eq!(content(&files, "maps/four.bsp"), "loose");
    assert_eq!(files.list("maps/", ".bsp"), ["Four.BSP", "one.bsp", "x/two.bsp"]);
    assert!(files.list("../..", "").is_empty());
}

#[test]
fn an_archive_cannot_supply_a_start_up_script() {
    let root = tree();
    assert!(matches!(open(&root, "data", "").unwrap().read(&path("autoexec.cfg")), Err(FileError::NotFound(_))));
}

#[test]
fn a_truncated_archive_is_named_and_costs_only_itself() {
    let root = tree();
    loose(root.path(), "data/baseoa/zz.pk3", &zipped(&[("a", "cut")])[..40]);
    let files = open(&root, "data", "").unwrap();
    assert_eq!(content(&files, "a"), "pakz");
    assert!(files.damaged()[0].to_string().contains("zz.pk3: the archive is truncated"));
}

#[test]
fn missing_folders_are_named() {
    let root = tree();
    let message = |data, game| open(&root, data, game).err().unwrap().to_string();
    assert!(message("nowhere", "").contains("nowhere: cannot use this data folder"));
    assert!(message("data", "nomod").contains("no mod folder named nomod"));
    std::fs::create_dir(root.path().join("empty")).unwrap();
    assert!(message("empty", "").contains("no game data in"));
}

#[test]
#[cfg(unix)]
fn replacing_a_file_keeps_its_mode_and_spares_one_that_is_read_only() {
    use std::os::unix::fs::PermissionsExt;
    let root = TempDir::new().unwrap();
    let file = root.path().join("a.cfg");
    loose(root.path(), "a.cfg", "old");
    for (mode, replaced) in [(0o600, true), (0o400, false)] {
        std::fs::set_permissions(&file, std::fs::Permissions::from_mode(mode)).unwrap();
        assert_eq!(temblor_files::replace_file(&file, b"new").is_ok(), replaced);
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn writes_go_to_the_mods_home_and_never_make_code() {
    let root = tree();
    let files = open(&root, "data", "arena").unwrap();
    assert_eq!(files.save(&path("logs/a.txt"), b"new").unwrap(), root.path().join("home/arena/logs/a.txt"));
    assert_eq!(content(&files, "logs/a.txt"), "new");
    for name in ["vm/qagame.WASM", "x.pk3", "x.pk3dir/default.cfg", "evil.dll. "] {
        assert!(matches!(files.create(&path(name)), Err(FileError::Forbidden(_))), "{name}");
    }
}
