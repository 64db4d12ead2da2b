//! A disk that fills, a kill in the middle of a write, and caches that cannot be trusted.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use temblor_fixtures::{Program, Run, free_port, pk3, write};
use tempfile::TempDir;

use crate::common::Game;
use crate::limited::{FULL_DISK, KILLED_IN_MID_WRITE, drafts_in, play};

fn temblor(home: &Path, arguments: &str) -> Run {
    Run::new(env!("CARGO_BIN_EXE_temblor"), home, arguments)
}

fn first_in(folder: &Path) -> PathBuf {
    folder.read_dir().unwrap().next().unwrap().unwrap().path()
}

#[test]
fn a_config_a_screenshot_and_a_ban_list_outlive_a_full_disk_and_a_kill() {
    let settings = (0..40).map(|number| format!("seta mine{number} {}\n", "x".repeat(8000))).collect();
    for (name, content, commands) in [
        ("baseoa/temblor.cfg", settings, "+toggle in_joystick"),
        ("bans.txt", "ban 192.0.2.1\n".repeat(20_000), "+banaddr 192.0.2.2"),
        (
            "screenshots/own.png",
            String::new(),
            "+set bot_minplayers 0 +map oa_dm1 +wait 5 +renderer soft +screenshot own +wait 2",
        ),
    ] {
        let home = TempDir::new().unwrap();
        let file = home.path().join(name);
        write(&file, content);
        // This also fills the caches, which would otherwise be the first to meet the limit.
        assert!(play("true", home.path(), commands).0.success());
        let (old, drafts) = (std::fs::read(&file).unwrap(), || drafts_in(file.parent().unwrap()));
        let (_, log) = play(FULL_DISK, home.path(), commands);
        assert!(log.contains(&format!("{name}: cannot write")) && drafts() == 0, "{log}");
        let (status, log) = play(KILLED_IN_MID_WRITE, home.path(), commands);
        assert_eq!((status.code(), drafts()), (None, 1), "{name}: {log}");
        assert!(std::fs::read(&file).unwrap() == old, "{name}");
    }
}

#[test]
fn a_download_that_a_full_disk_or_a_kill_cuts_off_leaves_no_half_pak() {
    let [theirs, ours] = [(); 2].map(|()| TempDir::new().unwrap());
    let (pak, older) = (pk3(&[("maps/mine.bsp", &temblor_fixtures::read("maps/oa_dm1.bsp"))]), pk3(&[("a", b"b")]));
    let folder = ours.path().join("downloads/baseoa");
    write(theirs.path().join("baseoa/mine.pk3"), &pak);
    write(folder.join("mine.pk3"), &older);
    // Testing the workspace builds it beside the game.
    let program = Path::new(env!("CARGO_BIN_EXE_temblor")).with_file_name("temblor-server");
    let settings = format!("+set bot_minplayers 0 +set sv_dlRate 0 +set net_httpPort {} +map mine", free_port());
    let (_server, address) = Program::server(program, theirs.path(), &settings);
    let join = |limits| play(limits, ours.path(), &format!("+connect {address}"));
    let files = || folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let holds_only = |paks: &[&[u8]]| {
        let mut contents: Vec<_> = files().map(|file| std::fs::read(file).unwrap()).collect();
        contents.sort_by_key(Vec::len);
        contents == paks
    };
    // This fills the caches, which would otherwise be the first to meet the limit.
    play("true", ours.path(), "+wait");

    let (status, log) = join(FULL_DISK);
    for news in ["from http://", "from the server", "mine.pk3 could not be downloaded: File too large"] {
        assert!(log.contains(news) && !status.success(), "{news}: {log}");
    }
    assert!(holds_only(&[&older]));

    let (status, log) = join(KILLED_IN_MID_WRITE);
    assert_eq!((status.code(), drafts_in(&folder), files().count()), (None, 1, 2), "{log}");
    files().for_each(|file| std::fs::File::open(file).unwrap().set_modified(UNIX_EPOCH).unwrap());
    let (status, log) = join("true");
    assert!(status.success() && holds_only(&[&older, &pak]), "{log}");
}

#[test]
fn settings_that_could_not_be_saved_are_saved_later() {
    let mut game = Game::new("");
    let config = game.home.path().join("baseoa/temblor.cfg");
    std::fs::remove_file(&config).unwrap();
    std::os::unix::fs::symlink("/dev/full", &config).unwrap();
    game.run("seta mine kept; wait 300");
    std::fs::remove_file(&config).unwrap();
    game.run("wait 300");
    assert!(std::fs::read_to_string(config).unwrap().contains("seta mine \"kept\""));
}

#[test]
fn a_demo_of_which_nothing_could_be_written_is_neither_left_nor_announced() {
    let home = TempDir::new().unwrap();
    let demos = home.path().join("baseoa/demos");
    std::fs::create_dir_all(&demos).unwrap();
    std::os::unix::fs::symlink("/dev/full", demos.join("take.dm_71")).unwrap();
    let (_, log) = play("true", home.path(), "+set bot_minplayers 0 +map oa_dm1 +record take +wait");
    assert!(log.contains("take.dm_71: cannot write") && !log.contains("Wrote"), "{log}");
    assert_eq!(demos.read_dir().unwrap().count(), 0);
}

#[test]
fn a_config_that_cannot_be_read_is_not_saved_over() {
    let (home, huge) = (TempDir::new().unwrap(), "seta mine 1\n".repeat(400_000));
    write(home.path().join("baseoa/temblor.cfg"), &huge);
    let mut game = Game::in_home(home, "");
    assert!(std::fs::read_to_string(game.home.path().join("baseoa/temblor-1.cfg")).unwrap() == huge);
    game.run("exec temblor-1");
    assert!(game.has_printed("temblor-1.cfg: a script may have at most 4 MiB"));
}

#[test]
fn a_demo_a_capture_and_a_journal_end_where_the_disk_does_and_can_be_read_up_to_there() {
    let home = TempDir::new().unwrap();
    let home = home.path();
    // The renderer is too large to be unpacked under the limit.
    play("true", home, "+wait");
    write(home.join("baseoa/demos/take.dm_71"), "an old demo");
    write(home.join("baseoa/captures/wire.pcap"), "an old capture");
    let commands = "+set bot_minplayers 0 +set com_maxfps 20 +set net_capture wire +map oa_dm1 +record take ++left \
                    ++forward ++attack +wait 8000 +echo played-on";
    let (status, log) = play(FULL_DISK, home, &format!("--journal HOME/run.journal {commands}"));
    for news in ["the recording ends here", "the capture ends here", "run.journal: cannot write", "played-on"] {
        assert!(log.contains(news) && !status.success(), "{news}: {log}");
    }
    let old = ["demos/take-1.dm_71", "captures/wire-1.pcap"].map(|name| std::fs::read(home.join("baseoa").join(name)));
    assert_eq!(old.map(Result::unwrap), ["an old demo".as_bytes(), b"an old capture"]);

    let digest: serde_json::Value = serde_json::from_str(&temblor(home, "demo digest take").stdout).unwrap();
    assert!(digest["snapshots"].as_u64().unwrap() > 100, "{digest}");
    for (arguments, news) in [
        ("--headless --renderer null +set com_maxfps 5 +demo take", ""),
        ("traffic HOME/baseoa/captures/wire.pcap", ""),
        ("--replay HOME/run.journal", "was replayed as far as it goes"),
    ] {
        let run = temblor(home, arguments);
        assert!(run.success && run.stderr.contains(news), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn a_damaged_cache_is_rebuilt_and_an_unwritable_one_is_done_without() {
    let home = TempDir::new().unwrap();
    let start = |cache: &Path| {
        let (status, log) = play(&format!("export XDG_CACHE_HOME='{}'", cache.display()), home.path(), "+wait 2");
        assert!(status.success(), "{log}");
        log
    };
    let cache = home.path().join("cache");
    start(&cache);
    let cached = ["renderers", "modules"].map(|kind| first_in(&cache.join("temblor").join(kind)));
    let sizes = || cached.each_ref().map(|file| file.metadata().unwrap().len());
    let whole = sizes();
    cached.iter().for_each(|file| write(file, &std::fs::read(file).unwrap()[..5000]));
    start(&cache);
    assert_eq!(sizes(), whole);

    // Not even root can make a folder below a file.
    assert!(start(&cached[0]).contains("cannot write"));
}
