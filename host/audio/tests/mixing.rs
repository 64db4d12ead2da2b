//! The signal that comes out, for real sounds.

use std::time::Duration;

use glam::{Vec2, Vec3};
use temblor_abi::{EntityId, SoundId};
use temblor_audio::{Audio, Listener, Loop, Mixer, Volume};
use temblor_formats::sound::{EXTENSIONS, Sound};

const SHOT: &[u8] = b"sound/weapons/shotgun/sshotf1b.wav";
const OTHER: EntityId = EntityId(5);

fn rig() -> (Audio, Mixer) {
    let (mut audio, mixer) = Audio::new(temblor_fixtures::files());
    audio.listener = Listener { entity: EntityId(0), origin: Vec3::ZERO, left: Vec3::Y };
    (audio, mixer)
}

/// The RMS level on each side over the next tenth of a second.
fn listen(audio: &mut Audio, mixer: &mut Mixer, rate: u32) -> Vec2 {
    audio.update(Duration::ZERO, Volume { master: 1.0, music: 1.0 });
    let mut frames = vec![Vec2::ZERO; rate as usize / 10];
    mixer.mix(&mut frames, rate);
    (frames.iter().map(|frame| frame * frame).sum::<Vec2>() / frames.len() as f32).map(f32::sqrt)
}

fn shot_from(entity: EntityId, origin: Option<Vec3>, rate: u32) -> Vec2 {
    let (mut audio, mut mixer) = rig();
    let sound = audio.register(SHOT);
    audio.place(OTHER, Vec3::NEG_Y * 50.0);
    // The second is too soon after the first to count.
    (0..2).for_each(|_| audio.start(sound, entity, origin));
    listen(&mut audio, &mut mixer, rate)
}

#[test]
fn a_sound_is_as_loud_on_each_side_as_its_place_says() {
    let own = shot_from(EntityId(0), None, 44100);
    assert!(own.x > 0.02 && own.x == own.y, "{own}");
    for (origin, share) in [
        (Some(Vec3::Y * 80.0), [1.0, 0.0]),
        (None, [0.0, 1.0]),
        (Some(Vec3::X * 80.0), [0.5, 0.5]),
        (Some(Vec3::X * 705.0), [0.25, 0.25]),
        (Some(Vec3::X * 1400.0), [0.0, 0.0]),
        (Some(Vec3::NAN), [0.0, 0.0]),
    ] {
        let heard = shot_from(OTHER, origin, 44100) / own;
        assert!(heard.abs_diff_eq(share.into(), 1e-3), "{origin:?}: {heard}");
    }
    assert!((shot_from(EntityId(0), None, 48000) / own).abs_diff_eq(Vec2::ONE, 0.1));
}

#[test]
fn a_loop_plays_on_until_it_is_cleared() {
    let (mut audio, mut mixer) = rig();
    let sound = audio.register(b"sound/weapons/rocket/rockfly.wav");
    audio.set_loop(OTHER, Some(Loop { sound, origin: Vec3::Y, lasting: false }));
    assert!((0..100).all(|_| listen(&mut audio, &mut mixer, 22050).x > 0.001));
    audio.clear_loops(|_| true);
    (0..2).for_each(|_| _ = listen(&mut audio, &mut mixer, 22050));
    assert_eq!(listen(&mut audio, &mut mixer, 22050), Vec2::ZERO);
}

#[test]
fn music_goes_on_from_its_intro_to_its_loop() {
    let (mut audio, mut mixer) = rig();
    audio.start_music(SHOT, b"music/oa01.wav");
    let levels: Vec<f32> = (0..100).map(|_| listen(&mut audio, &mut mixer, 48000).x).collect();
    assert!(levels[0] > 0.02 && levels[80..].iter().sum::<f32>() > 0.1, "{levels:?}");
}

#[test]
fn handles_are_the_same_with_no_device() {
    let (mut audio, _) = rig();
    assert_eq!(
        [SHOT, b"sound/none.wav", SHOT].map(|name| audio.register(name)),
        [SoundId(1), SoundId::NONE, SoundId(1)]
    );
}

#[test]
fn every_effect_of_the_game_decodes() {
    let files = temblor_fixtures::files();
    let folders = ["sound", "sound/player", "sound/weapons"];
    let names = folders.iter().flat_map(|folder| EXTENSIONS.map(|suffix| (folder, files.list(folder, suffix))));
    let paths: Vec<String> =
        names.flat_map(|(folder, names)| names.into_iter().map(move |name| format!("{folder}/{name}"))).collect();
    assert!(paths.len() > 450, "{}", paths.len());
    for path in paths {
        assert!(!Sound::decode(temblor_fixtures::read(&path)).expect(&path).samples.is_empty(), "{path}");
    }
}
