//! What the configstrings say of the level.

use temblor_module::abi::limits::MAX_CLIENTS;
use temblor_module::abi::{Bounds, ClientId, EntityId, EntityState, GameState, ModelId, SoundChannel, SoundId};
use temblor_module::cgame::Host;
use temblor_module::text::{BString, ByteSlice, Info, Tokens, number, text};
use temblor_rules::movement;
use temblor_rules::wire::{DmFlags, GameType, Team, config};

use crate::players::Character;
use crate::{Cgame, Mod, Profile};

/// The map, the mode and the players.
pub struct Level {
    /// The player's own slot, whoever is being watched.
    pub own: ClientId,
    /// The server's public cvars.
    pub server_info: Info,
    /// How players move on this map.
    pub movement: movement::Profile,
    /// The mode. One that this client does not know is shown as a free-for-all.
    pub game_type: GameType,
    pub(crate) profiles: [Option<Profile>; MAX_CLIENTS],
    pub(crate) inline_models: Vec<InlineModel>,
    strings: Box<GameState>,
    models: [Option<ModelId>; config::ASSET_SLOTS],
    sounds: [Option<SoundId>; config::ASSET_SLOTS],
}

/// The geometry of a brush entity.
#[derive(Clone, Copy)]
pub(crate) struct InlineModel {
    pub model: Option<ModelId>,
    pub bounds: Option<Bounds>,
}

/// The time before a match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WarmUp {
    /// For players to join, or to be ready.
    Waiting,
    Until(i32),
}

impl Level {
    pub(crate) fn new(host: &Host, own: ClientId) -> Self {
        let mut level = Self {
            own,
            server_info: Info::default(),
            movement: movement::Profile::default(),
            game_type: GameType::FreeForAll,
            profiles: [const { None }; _],
            inline_models: Vec::new(),
            strings: host.game_state(),
            models: [None; _],
            sounds: [None; _],
        };
        level.apply(host, config::SERVER_INFO);
        level
    }

    /// A configstring.
    pub fn string(&self, index: usize) -> &[u8] {
        self.strings.get(index)
    }

    /// The number in one.
    pub fn number(&self, index: usize) -> i32 {
        number::int(self.string(index))
    }

    /// A number from the server info.
    pub fn setting(&self, key: &str) -> i32 {
        number::int(self.server_info.get(key))
    }

    /// Whether the match has ended.
    pub fn is_over(&self) -> bool {
        self.number(config::INTERMISSION) != 0
    }

    /// Whether the mode is played in rounds, with no coming back from the dead.
    pub fn has_rounds(&self) -> bool {
        matches!(self.game_type, GameType::Elimination | GameType::FlagElimination | GameType::LastManStanding)
    }

    /// Whoever is in a slot.
    pub fn profile(&self, client: ClientId) -> Option<&Profile> {
        self.profiles[client.index()].as_ref()
    }

    /// Everyone on the server.
    pub fn players(&self) -> impl Iterator<Item = (ClientId, &Profile)> {
        ClientId::all().filter_map(|client| Some((client, self.profile(client)?)))
    }

    /// A player's name, with its colour codes.
    pub fn name(&self, client: ClientId) -> BString {
        self.profile(client).map_or("someone".into(), |profile| profile.name.clone())
    }

    /// A player's team. An empty slot is a spectator.
    pub fn team(&self, client: ClientId) -> Team {
        self.profile(client).map_or(Team::Spectator, |profile| profile.team)
    }

    /// The player that a body, or an event, belongs to.
    pub(crate) fn owner(&self, entity: &EntityState) -> Option<&Profile> {
        self.profile(ClientId::new(entity.client_num)?)
    }

    pub(crate) fn character(&self, entity: &EntityState) -> Option<&Character> {
        self.owner(entity)?.character.as_deref()
    }

    pub(crate) fn dm_flags(&self) -> DmFlags {
        DmFlags::from_bits_retain(self.setting("dmflags"))
    }

    pub(crate) fn warm_up(&self) -> Option<WarmUp> {
        match self.number(config::WARM_UP) {
            0 => None,
            ..0 => Some(WarmUp::Waiting),
            time => Some(WarmUp::Until(time)),
        }
    }

    /// When the time limit falls, if there is one.
    pub(crate) fn ends_at(&self) -> Option<i32> {
        let minutes = Some(self.setting("timelimit").min(10_000)).filter(|&minutes| minutes > 0)?;
        Some(self.number(config::LEVEL_START_TIME).saturating_add(minutes * 60_000))
    }

    /// The score that ends the match, if any does.
    pub(crate) fn score_limit(&self) -> Option<i32> {
        let key = if self.game_type.counts_captures() { "capturelimit" } else { "fraglimit" };
        Some(self.setting(key)).filter(|&limit| limit > 0)
    }

    /// The map's own title, or its name.
    pub(crate) fn title(&self) -> BString {
        let message = self.string(config::MESSAGE);
        if message.is_empty() { self.server_info.get("mapname").into() } else { message.into() }
    }

    /// The mode and its limits, in a line.
    pub(crate) fn summary(&self) -> BString {
        let switches = [("g_instantgib", "Instagib"), ("g_rockets", "All rockets")];
        let minutes = Some(self.setting("timelimit")).filter(|&minutes| minutes > 0);
        let mut parts = vec![text!(self.game_type.name())];
        parts.extend(switches.into_iter().filter(|(key, _)| self.setting(key) != 0).map(|(_, name)| text!(name)));
        parts.extend(self.score_limit().map(|limit| text!("First to ", limit)));
        parts.extend(minutes.map(|minutes| text!(minutes, " min")));
        dotted(&parts)
    }

    pub(crate) fn inline_model(&self, index: i32) -> Option<InlineModel> {
        self.inline_models.get(usize::try_from(index).ok()?.checked_sub(1)?).copied()
    }

    /// The model that an entity means by an index.
    pub fn model(&self, index: i32) -> Option<ModelId> {
        *self.models.get(usize::try_from(index).ok()?)?
    }

    /// The sound that an entity means by an index. A name that begins with `*` is in the voice of `speaker`.
    pub fn sound(&self, index: i32, speaker: EntityId) -> Option<SoundId> {
        let index = usize::try_from(index).ok().filter(|index| (1..config::ASSET_SLOTS).contains(index))?;
        let Some(cry) = self.string(config::SOUNDS + index).strip_prefix(b"*") else { return self.sounds[index] };
        self.profile(speaker.client()?)?.character.as_ref()?.voice.cry(cry.strip_suffix(b".wav").unwrap_or(cry))
    }

    /// Acts on what a configstring says now.
    pub(crate) fn apply(&mut self, host: &Host, index: usize) {
        let text = self.strings.get(index);
        let asset = Some(text).filter(|name| !name.is_empty() && !name.starts_with(b"*"));
        match index {
            config::SYSTEM_INFO => {
                self.movement = movement::Profile::named(Info::new(text).get(movement::Profile::CVAR))
            }
            config::SERVER_INFO => {
                self.server_info = Info::new(text);
                self.game_type = GameType::from_wire(self.setting("g_gametype")).unwrap_or(GameType::FreeForAll);
            }
            config::MUSIC => {
                let mut tracks = Tokens::new(text);
                match tracks.next() {
                    Some(intro) => host.start_music(intro, tracks.next().unwrap_or_default()),
                    None => host.stop_music(),
                }
            }
            config::REMAPS => {
                for (old, rest) in text.split_str("@").filter_map(|remap| remap.split_once_str("=")) {
                    let (new, since) = rest.split_once_str(":").unwrap_or((rest, b""));
                    host.remap_shader(old, new, number::float(since.trim_ascii()));
                }
            }
            config::MODELS..config::SOUNDS => {
                self.models[index - config::MODELS] = asset.and_then(|name| host.register_model(name))
            }
            config::SOUNDS..config::PLAYERS => {
                self.sounds[index - config::SOUNDS] = asset.and_then(|name| host.register_sound(name))
            }
            config::PLAYERS..config::LOCATIONS => {
                self.profiles[index - config::PLAYERS] = (!text.is_empty()).then(|| Profile::parse(&Info::new(text)))
            }
            _ => {}
        }
    }
}

/// Phrases in a row, with dots between them.
pub(crate) fn dotted(phrases: &[BString]) -> BString {
    phrases.iter().map(|phrase| phrase.as_slice()).collect::<Vec<_>>().join(&b"  \xb7  "[..]).into()
}

impl<M: Mod> Cgame<M> {
    /// The server has changed a configstring.
    pub(crate) fn refresh_configstring(&mut self, index: usize) {
        self.level.strings = self.host.game_state();
        self.level.apply(&self.host, index);
        if (config::PLAYERS..config::LOCATIONS).contains(&index) {
            self.wardrobe.refit();
            self.dress_players();
            self.standings.is_stale = true;
        }
        self.announce_change(index);
        M::configstring(self, index);
    }

    /// Plays the sound that an entity means by an index.
    pub(crate) fn play_indexed(&self, index: i32, source: EntityId, speaker: EntityId) {
        if let Some(sound) = self.level.sound(index, speaker) {
            self.host.start_sound(sound, source, SoundChannel::VOICE, None);
        }
    }
}
