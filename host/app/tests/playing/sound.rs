//! What a match sounds like.

use temblor_fixtures::Run;
use tempfile::TempDir;

/// The RMS level of each half second of a match in which the player fires after four seconds.
fn levels(settings: &str) -> Vec<f64> {
    let home = TempDir::new().unwrap();
    let arguments = format!(
        "--headless --renderer null --sound-file HOME/match.wav +set bot_minplayers 0 +set s_musicvolume 0 {settings} \
         +map oa_dm1 +wait 500 ++attack +wait 250 +quit"
    );
    let run = Run::new(env!("CARGO_BIN_EXE_temblor"), home.path(), &arguments);
    assert!(run.success, "{}", run.stderr);
    let samples: Vec<i16> =
        hound::WavReader::open(home.path().join("match.wav")).unwrap().into_samples().map(Result::unwrap).collect();
    let power = |part: &[i16]| part.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / part.len() as f64;
    samples.chunks_exact(48000).map(|part| power(part).sqrt()).collect()
}

#[test]
fn firing_is_heard_when_it_happens_and_as_loudly_as_was_asked() {
    let (full, half) = (levels("+set s_volume 0.8"), levels("+set s_volume 0.4"));
    assert_eq!(full.len(), 12);
    assert!(full[10] > 500.0 && full[10] > 3.0 * full[7], "{full:?}");
    assert!((half[10] / full[10] - 0.5).abs() < 0.05, "{half:?} {full:?}");
}
