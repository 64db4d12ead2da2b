//! The search path over small trees that the tests build.

use std::path::Path;

use temblor_files::{Draft, FileError, Files, GameDir, GamePath, Layout, PakName, Terms};
use tempfile::TempDir;

fn loose(root: &Path, name: &str, content: impl AsRef<[u8]>) {
    temblor_files::replace_file(&root.join(name), content.as_ref()).unwrap();
}

fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    temblor_fixtures::pk3(&entries.iter().map(|(name, content)| (*name, content.as_bytes())).collect::<Vec<_>>())
}

fn open(root: &TempDir, data: &str, game: &str) -> Result<Files, FileError> {
    let game = GameDir::parse(game.as_bytes()).unwrap();
    Files::open(Layout {
        data: vec![root.path().join(data)],
        home: root.path().join("home"),
        game,
        ..Layout::default()
    })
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
fn a_file_that_arrives_in_a_large_folder_is_found_in_any_case() {
    let (root, hour) = (tree(), std::time::Duration::from_secs(3600));
    let folder = root.path().join("home/baseoa");
    (0..40).for_each(|number| std::fs::write(folder.join(format!("Old{number}")), "old").unwrap());
    // Only a folder that has been left alone is remembered.
    std::fs::File::open(&folder).unwrap().set_modified(std::time::SystemTime::now() - hour).unwrap();
    let files = open(&root, "data", "").unwrap();
    assert!(files.locate(&path("new")).is_none());
    assert_eq!(content(&files, "old7"), "old");
    loose(&folder, "NEW", "arrived");
    assert_eq!(content(&files, "new"), "arrived");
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
    loose(root.path(), "data/baseoa/yy.pk3", b"");
    let report = open(&root, "data", "").unwrap().damage_report().unwrap();
    assert!(report.contains("zz.pk3: ") && report.ends_with("remove it. The same goes for yy.pk3"), "{report}");
}

#[test]
fn the_attributes_that_macos_leaves_are_not_listed() {
    let root = tree();
    ["._x.bsp", "x.bsp"].iter().for_each(|name| loose(root.path(), &format!("data/baseoa/mac/{name}"), b""));
    assert_eq!(open(&root, "data", "").unwrap().list("mac", ".bsp"), ["x.bsp"]);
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
fn a_write_removes_the_drafts_that_a_kill_has_left_and_no_other_file() {
    let root = TempDir::new().unwrap();
    let (at, hour_ago) = (root.path(), std::time::SystemTime::now() - std::time::Duration::from_secs(3600));
    let mut slow = temblor_files::Replacement::begin(&at.join("slow.dat")).unwrap();
    std::io::Write::write_all(slow.file(), b"whole").unwrap();
    slow.file().set_modified(hour_ago).unwrap();
    let old = [".temblor-killed.cfg.part", "film.mkv.part", ".temblor-notes"];
    old.iter().for_each(|name| std::fs::File::create(at.join(name)).unwrap().set_modified(hour_ago).unwrap());
    let young = at.join(".temblor-young.cfg.part");
    std::fs::write(&young, "").unwrap();

    loose(at, "a.cfg", "new");
    assert_eq!(old.map(|name| at.join(name).exists()), [false, true, true]);
    assert!(young.exists());
    slow.finish().unwrap();
    assert_eq!(std::fs::read(at.join("slow.dat")).unwrap(), b"whole");
}

#[test]
fn a_loose_file_over_the_limit_is_named_and_not_read() {
    let root = tree();
    std::fs::File::create(root.path().join("home/baseoa/huge.tga")).unwrap().set_len((256 << 20) + 1).unwrap();
    let error = open(&root, "data", "").unwrap().read(&path("huge.tga")).err().unwrap().to_string();
    assert!(error.ends_with("huge.tga: the file is larger than the limit of 256 MiB"), "{error}");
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

#[test]
fn checksums_are_the_references() {
    let files = temblor_fixtures::files();
    let sums =
        |name| files.paks().find(|pak| pak.name == name).map(|pak| [pak.checksum, pak.pure_checksum(0x1234_5678)]);
    assert_eq!(sums("baseoa/pak0"), Some([-1_059_476_049, 1_134_510_588]));
    assert_eq!(sums("baseoa/pak6-patch088"), Some([-693_262_601, 1_642_098_774]));
}

#[test]
fn a_download_overrides_nothing_and_supplies_no_config_or_module_unasked() {
    let root = tree();
    let offered = ["a", "new", "default.cfg", "maps/x.cfg", "vm/cgame.wasm"].map(|name| (name, "sent"));
    ["baseoa", "mod2"]
        .iter()
        .for_each(|game| loose(root.path(), &format!("home/downloads/{game}/zzz.pk3"), zipped(&offered)));
    let found =
        |files: &Files| offered.map(|(name, _)| files.read(&path(name)).is_ok_and(|file| file.bytes == b"sent"));
    let own = open(&root, "data", "").unwrap();
    assert_eq!(found(&own), [false, true, false, false, false]);
    assert!(own.list("", ".cfg").iter().all(|name| name != "default.cfg"));
    assert_eq!(["a", "new"].map(|name| own.is_stranger(&own.locate(&path(name)).unwrap())), [false, true]);
    assert_eq!(found(&open(&root, "data", "mod2").unwrap()), [true, true, false, false, true]);

    let checksum = |name| own.paks().find(|pak| pak.name == name).unwrap().checksum;
    let on = |terms| Files::open_for(own.layout().clone(), terms).unwrap();
    let (sent, base) = (checksum("baseoa/zzz"), checksum("baseoa/pakz"));
    assert_eq!(found(&on(Terms { pure: Vec::new(), referenced: vec![sent] })), [false, true, false, false, true]);
    loose(root.path(), "home/baseoa/mine.tga", "");
    loose(root.path(), "home/baseoa/mine.cfg", "");
    let pure = on(Terms { pure: vec![base, 7], referenced: Vec::new() });
    assert_eq!([content(&pure, "e"), content(&pure, "a")], ["pakz", "pakz"]);
    assert_eq!(["new", "mine.tga", "mine.cfg"].map(|name| pure.locate(&path(name)).is_some()), [false, false, true]);
}

#[test]
fn only_a_whole_pak_with_the_right_checksum_is_kept_and_none_is_replaced() {
    let root = tree();
    let good = zipped(&[("file", "the content")]);
    loose(root.path(), "data/baseoa/wanted.pk3", &good);
    let files = open(&root, "data", "").unwrap();
    let checksum = files.paks().find(|pak| pak.name == "baseoa/wanted").unwrap().checksum;
    let receive = |bytes: &[u8], limit| {
        let mut draft = Draft::begin(files.layout(), &PakName::parse(b"baseoa/x").unwrap(), checksum, limit)?;
        std::io::Write::write_all(&mut draft, bytes).and_then(|()| draft.keep())
    };
    let mut flipped = good.clone();
    flipped[good.windows(7).position(|word| word == b"content").unwrap()] ^= 1;
    for (bytes, limit, cause) in [
        (&good[..good.len() - 9], 999, "not a whole pk3"),
        (&zipped(&[("file", "another")]), 999, "checksum differs"),
        (&flipped, 999, "file is damaged"),
        (&good, 99, "larger than"),
    ] {
        assert!(receive(bytes, limit).unwrap_err().to_string().contains(cause), "{cause}");
    }
    let folder = root.path().join("home/downloads/baseoa");
    assert_eq!(folder.read_dir().unwrap().count(), 0);
    assert_eq!(
        [(); 2].map(|()| receive(&good, 999).unwrap()),
        ["x.pk3", &format!("x.{checksum:08x}.pk3")].map(|name| folder.join(name))
    );
}
