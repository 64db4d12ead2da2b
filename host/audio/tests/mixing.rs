//! The signal that comes out, for real sounds.

use std::time::Duration;

use glam::{Vec2, Vec3};
use temblor_abi::{EntityId, SoundChannel, SoundId};
use temblor_audio::{Audio, Listener, Loop, Mixer, Volume};
use temblor_files::{Files, Layout};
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
    (0..2).for_each(|_| audio.start(sound, entity, SoundChannel::WEAPON, origin));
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
    audio.set_loop(OTHER, Some(Loop { sound, origin: Vec3::Y, ..Loop::default() }));
    assert!((0..100).all(|_| listen(&mut audio, &mut mixer, 22050).x > 0.001));
    audio.clear_loops(|_| true);
    (0..2).for_each(|_| _ = listen(&mut audio, &mut mixer, 22050));
    assert_eq!(listen(&mut audio, &mut mixer, 22050), Vec2::ZERO);
}

/// A rig whose only effect is a second of 440 Hz.
fn rig_with_tone(rate: u32, channels: u16) -> (Audio, Mixer, SoundId) {
    let home = tempfile::TempDir::new().unwrap();
    std::fs::create_dir(home.path().join("baseoa")).unwrap();
    let format =
        hound::WavSpec { channels, sample_rate: rate, bits_per_sample: 16, sample_format: hound::SampleFormat::Int };
    let mut file = hound::WavWriter::create(home.path().join("baseoa/tone.wav"), format).unwrap();
    for frame in 0..rate {
        let level = (frame as f32 / rate as f32 * 440.0 * std::f32::consts::TAU).sin();
        (0..channels).for_each(|_| file.write_sample((level * 20000.0) as i16).unwrap());
    }
    file.finalize().unwrap();

    let layout = Layout {
        data: vec![temblor_fixtures::data_folder()],
        home: home.path().into(),
        game: None,
        ..Layout::default()
    };
    let (mut audio, mixer) = rig();
    audio.begin_level(Files::open(layout).unwrap().into());
    let sound = audio.register(b"tone.wav");
    (audio, mixer, sound)
}

/// Rising zero crossings in the next second.
fn frequency(audio: &mut Audio, mixer: &mut Mixer) -> usize {
    audio.update(Duration::ZERO, Volume { master: 1.0, music: 1.0 });
    let mut frames = vec![Vec2::ZERO; 48000];
    mixer.mix(&mut frames, 48000);
    frames.windows(2).filter(|pair| pair[0].x <= 0.0 && pair[1].x > 0.0).count()
}

#[test]
fn a_tone_keeps_its_pitch_at_any_rate_and_channel_count() {
    for (rate, channels) in [(8000, 1), (11025, 2), (44100, 6), (96000, 2)] {
        let (mut audio, mut mixer, sound) = rig_with_tone(rate, channels);
        audio.start_local(sound);
        assert!(frequency(&mut audio, &mut mixer).abs_diff(440) <= 1, "{rate} Hz, {channels} channels");
    }
}

#[test]
fn a_loop_is_higher_as_it_comes_and_lower_as_it_goes() {
    let (mut audio, mut mixer, sound) = rig_with_tone(22050, 1);
    for (velocity, expected) in
        [(Vec3::X * -900.0, 489), (Vec3::Y * 900.0, 440), (Vec3::X * 900.0, 400), (Vec3::NAN, 440)]
    {
        audio.set_loop(OTHER, Some(Loop { sound, origin: Vec3::X * 300.0, velocity, lasting: false }));
        assert!(frequency(&mut audio, &mut mixer).abs_diff(expected) <= 1, "{velocity}");
    }
}

#[test]
fn the_announcer_keeps_its_voice_in_a_crowd() {
    for (channel, is_heard) in [(SoundChannel::ANNOUNCER, true), (SoundChannel::BODY, false)] {
        let (mut audio, mut mixer, sound) = rig_with_tone(22050, 1);
        audio.start(sound, OTHER, channel, Some(Vec3::X));
        (100..300).for_each(|far| audio.start(sound, EntityId(far), SoundChannel::AUTO, Some(Vec3::X * 5000.0)));
        assert_eq!(frequency(&mut audio, &mut mixer) > 0, is_heard, "{channel:?}");
    }
}

#[test]
fn mixing_neither_allocates_nor_frees() {
    let ((mut audio, mut mixer), mut frames) = (rig(), [Vec2::ZERO; 4800]);
    let mut loudest = 0.0_f32;
    for step in 0..60 {
        if step % 15 == 0 {
            audio.begin_level(temblor_fixtures::files());
            audio.start_music(b"music/oa01.wav", b"");
        }
        let sound = audio.register(if step < 15 { SHOT } else { b"sound/weapons/rocket/rockfly.wav" });
        audio.start(sound, EntityId(step), SoundChannel::AUTO, Some(Vec3::X));
        audio.set_loop(OTHER, Some(Loop { sound, ..Loop::default() }).filter(|_| step % 4 != 0));
        audio.update(Duration::from_millis(100) * step as u32, Volume { master: 1.0, music: 1.0 });
        let heap = allocation_counter::measure(|| mixer.mix(&mut frames, 48000));
        assert_eq!((heap.count_total, heap.count_current), (0, 0), "step {step}");
        loudest = frames.iter().fold(loudest, |loudest, frame| loudest.max(frame.x));
    }
    assert!(loudest > 0.1);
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
