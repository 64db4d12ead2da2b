//! The files that bots learn from, whole and damaged, through the real program.

use temblor_fixtures::{Run, read, write};
use tempfile::TempDir;

fn simulate(home: &TempDir, settings: &str) -> Run {
    let arguments =
        format!("--simulate=40 --seed=3 {settings} +map oa_dm1 +addbot sarge 4 +addbot major 4 +addbot grism 4");
    let run = Run::new(env!("CARGO_BIN_EXE_temblor-server"), home.path(), &arguments);
    assert!(run.success && run.stdout.matches(" Kill: ").count() >= 2, "{}{}", run.stdout, run.stderr);
    run
}

#[test]
fn a_survey_is_kept_and_the_log_is_the_same_with_its_file_whole_damaged_or_absent() {
    let home = TempDir::new().unwrap();
    let [cold, warm] = [(); 2].map(|()| simulate(&home, "+set bot_useAas 0"));
    assert!(cold.stderr.contains("have surveyed") && !warm.stderr.contains("have surveyed"));
    assert_eq!(cold.stdout, warm.stdout);

    let file = std::fs::read_dir(home.path().join("baseoa/navigation")).unwrap().next().unwrap().unwrap().path();
    let whole = std::fs::read(&file).unwrap();
    write(&file, &whole[..whole.len() / 2]);
    let mended = simulate(&home, "+set bot_useAas 0");
    assert!(mended.stderr.contains("navigation/oa_dm1-") && mended.stderr.contains("damaged"), "{}", mended.stderr);
    assert_eq!((mended.stdout, std::fs::read(&file).unwrap()), (cold.stdout, whole));
}

#[test]
fn a_bad_aas_file_is_named_and_the_bots_play_on() {
    let (home, whole) = (TempDir::new().unwrap(), read("maps/oa_dm1.aas"));
    assert!(!simulate(&home, "").stderr.contains("survey"));
    let scribbled = [&whole[..200], &vec![0x7f; whole.len() - 200]].concat();
    for (content, cause) in [
        (whole[..whole.len() / 2].to_vec(), "it is cut short"),
        (read("maps/oa_dm2.aas"), "it was made for another version of the map"),
        (scribbled, "it is damaged"),
        (b"not an area file".to_vec(), "it is no navigation file"),
    ] {
        write(home.path().join("baseoa/maps/oa_dm1.aas"), content);
        let warnings = simulate(&home, "").stderr;
        assert!(warnings.contains(&format!("maps/oa_dm1.aas: {cause}")), "{warnings}");
    }
}

#[test]
fn a_bad_character_is_named_and_the_bot_plays_on() {
    let home = TempDir::new().unwrap();
    write(home.path().join("baseoa/botfiles/bots/sarge_w.c"), "// mine\nweight \"Railgun\" { retrun 5; }");
    let warnings = simulate(&home, "").stderr;
    assert!(
        warnings.contains("botfiles/bots/sarge_w.c, line 2: expected return, not \"retrun\", so Sarge has"),
        "{warnings}"
    );
}
