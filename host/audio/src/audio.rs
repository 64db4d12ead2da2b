//! The sound services, as modules call them.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use glam::{Vec2, Vec3};
use temblor_abi::limits::MAX_ENTITIES;
use temblor_abi::{EntityId, SoundChannel, SoundId};
use temblor_files::{Files, GamePath};

use crate::library::Library;
use crate::mixer::{Link, Order};
use crate::music::Track;
use crate::space::{FULL, Tone};
use crate::voices::{Effect, Place, Voices};
use crate::{Listener, Loop, Mixer};

/// How long after its end an effect keeps its voice, since the device plays it late.
const LATENCY_MARGIN: Duration = Duration::from_millis(200);
const AMBIENCE: f32 = 90.0 / 127.0;
/// The listener's own sounds within this distance have no side.
const OWN_RANGE: f32 = 48.0;

/// Loudness, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    /// Of everything.
    pub master: f32,
    /// Of the music besides.
    pub music: f32,
}

/// What is playing. Any argument may come straight from a module: a bad handle or entity plays nothing.
pub struct Audio {
    /// Set it each frame.
    pub listener: Listener,
    files: Arc<Files>,
    link: Arc<Link>,
    library: Library,
    voices: Voices,
    positions: Vec<Vec3>,
    loops: BTreeMap<usize, Loop>,
    audible_loops: Vec<(SoundId, Tone)>,
    track: Option<Track>,
    now: Duration,
}

impl Audio {
    /// Dropping the mixer leaves a silent `Audio` that still hands out handles.
    pub fn new(files: Arc<Files>) -> (Self, Mixer) {
        let (mixer, link) = Mixer::new();
        let audio = Self {
            listener: Listener::default(),
            files,
            link,
            library: Library::default(),
            voices: Voices::new(),
            positions: vec![Vec3::ZERO; MAX_ENTITIES],
            loops: BTreeMap::new(),
            audible_loops: Vec::new(),
            track: None,
            now: Duration::ZERO,
        };
        (audio, mixer)
    }

    /// Stops everything and forgets every handle. Sounds that the level asks for again are not decoded again.
    pub fn begin_level(&mut self, files: Arc<Files>) {
        self.stop_all();
        self.update(self.now, Volume { master: 0.0, music: 0.0 });
        self.library.begin_level();
        if !Arc::ptr_eq(&std::mem::replace(&mut self.files, files), &self.files) {
            // The same names may be other sounds now, so nothing is carried over.
            self.library.begin_level();
        }
    }

    /// The same handle for the same name, or `NONE` if it does not load.
    pub fn register(&mut self, name: &[u8]) -> SoundId {
        let audible = self.is_audible();
        GamePath::parse(name).map_or(SoundId::NONE, |path| self.library.register(&self.files, path, audible))
    }

    /// Plays an effect at `origin`, or with none, wherever `entity` goes. As in Quake III, a channel cuts off no
    /// earlier sound: it decides which one gives way when every voice is busy.
    pub fn start(&mut self, sound: SoundId, entity: EntityId, channel: SoundChannel, origin: Option<Vec3>) {
        self.start_effect(sound, entity, channel, origin.map_or(Place::OnEntity, Place::At));
    }

    /// Plays an effect that has no place.
    pub fn start_local(&mut self, sound: SoundId) {
        self.start_effect(sound, self.listener.entity, SoundChannel::LOCAL_SOUND, Place::Nowhere);
    }

    /// Moves the effects that follow an entity.
    pub fn place(&mut self, entity: EntityId, origin: Vec3) {
        entity.index().into_iter().for_each(|index| self.positions[index] = origin);
    }

    /// Sets or ends an entity's one loop.
    pub fn set_loop(&mut self, entity: EntityId, sound: Option<Loop>) {
        match (entity.index(), sound) {
            (Some(index), Some(sound)) => drop(self.loops.insert(index, sound)),
            (Some(index), None) => drop(self.loops.remove(&index)),
            (None, _) => {}
        }
    }

    /// Ends the loops that `ends` picks, unless they are set again before the next update.
    pub fn clear_loops(&mut self, ends: impl Fn(&Loop) -> bool) {
        self.loops.retain(|_, sound| !ends(sound));
    }

    /// Plays `intro` once and then repeats `repeated`, or the intro if that is empty. An empty intro stops the music.
    pub fn start_music(&mut self, intro: &[u8], repeated: &[u8]) {
        while self.link.music.pop().is_some() {}
        let intro = GamePath::parse(intro).ok().filter(|_| self.is_audible());
        self.track = intro
            .and_then(|intro| Track::open(&self.files, &intro, GamePath::parse(repeated).ok().or(Some(intro.clone()))));
    }

    /// Plays the sound of a film in place of the music.
    pub fn start_soundtrack(&mut self, film: &GamePath, repeats: bool) {
        self.start_music(b"", b"");
        self.track = self.is_audible().then(|| Track::open(&self.files, film, repeats.then(|| film.clone()))).flatten();
    }

    /// Ends effects, loops and music.
    pub fn stop_all(&mut self) {
        self.voices.stop_effects();
        self.loops.clear();
        self.start_music(b"", b"");
    }

    /// Tells the mixer what has changed. Call it once a frame.
    pub fn update(&mut self, now: Duration, volume: Volume) {
        self.now = now;
        let (listener, master) = (self.listener, volume.master.clamp(0.0, 1.0));
        self.gather_loops(master);
        let hear = |effect: &Effect| {
            let own = effect.entity == listener.entity;
            match effect.place {
                Place::At(origin) if !own || origin.distance(listener.origin) > OWN_RANGE => listener.hears(origin),
                Place::OnEntity if !own => {
                    effect.entity.index().map_or(Vec2::ZERO, |index| listener.hears(self.positions[index]))
                }
                _ => FULL,
            }
        };
        // With a stalled device the queue fills, and there is nobody to hear what is lost.
        let send = |order| drop(self.link.orders.push(order));
        self.voices.update(now, |effect| hear(effect) * master, &self.audible_loops, |id| self.library.get(id), send);

        self.track = self.track.take().and_then(|track| track.feed(&self.files, &self.link.music));
        if let Some(track) = &self.track {
            send(Order::Music { rate: track.rate(), gain: master * volume.music.clamp(0.0, 1.0) });
        }
    }

    fn is_audible(&self) -> bool {
        Arc::strong_count(&self.link) > 1
    }

    fn start_effect(&mut self, sound: SoundId, entity: EntityId, channel: SoundChannel, place: Place) {
        if let Some(samples) = self.library.get(sound) {
            let length = Duration::from_secs_f32(samples.samples.len() as f32 / samples.rate as f32);
            self.voices.start(Effect {
                sound,
                entity,
                place,
                is_spared: entity == self.listener.entity || channel == SoundChannel::ANNOUNCER,
                started: self.now,
                ends: self.now + length + LATENCY_MARGIN,
            });
        }
    }

    fn gather_loops(&mut self, master: f32) {
        self.audible_loops.clear();
        for source in self.loops.values() {
            let gain = self.listener.hears(source.origin) * if source.lasting { AMBIENCE } else { 1.0 } * master;
            let pitch = self.listener.pitch_of(source);
            match self.audible_loops.iter_mut().find(|(sound, _)| *sound == source.sound) {
                // The shared voice has the pitch of the source that dominates it.
                Some((_, sum)) => {
                    sum.pitch = if gain.element_sum() > sum.gain.element_sum() { pitch } else { sum.pitch };
                    sum.gain = (sum.gain + gain).min(Vec2::splat(master));
                }
                None if gain != Vec2::ZERO => self.audible_loops.push((source.sound, Tone { gain, pitch })),
                None => {}
            }
        }
        self.audible_loops.sort_unstable_by(|(_, a), (_, b)| b.gain.element_sum().total_cmp(&a.gain.element_sum()));
    }
}
