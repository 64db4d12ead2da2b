//! What the configstrings say of the level, and loading it.

use temblor_module::abi::limits::MAX_CLIENTS;
use temblor_module::abi::{Bounds, ClientId, EntityId, GameState, ModelId, SoundChannel, SoundId};
use temblor_module::cgame::Host;
use temblor_module::text::{BString, ByteSlice, Info, Tokens, number, text};
use temblor_rules::ItemKind;
use temblor_rules::wire::config;

use crate::hud::LoadingScreen;
use crate::media::{model, shader, sound};
use crate::players::Profile;
use crate::{Cgame, Mod};

pub(crate) struct Level {
    strings: Box<GameState>,
    /// The player's own slot, whoever is being watched.
    pub own: ClientId,
    pub server_info: Info,
    pub profiles: Vec<Option<Profile>>,
    inline_models: Vec<InlineModel>,
    models: [Option<ModelId>; config::ASSET_SLOTS],
    sounds: [Option<SoundId>; config::ASSET_SLOTS],
}

/// The geometry of a brush entity.
#[derive(Clone, Copy)]
pub(crate) struct InlineModel {
    pub model: Option<ModelId>,
    pub bounds: Option<Bounds>,
}

impl Level {
    pub(crate) fn new(host: &Host, own: ClientId) -> Self {
        let strings = host.game_state();
        let version = strings.get(config::GAME_VERSION);
        // Demos from before OpenArena had a version of its own carry Quake III's.
        if version != config::VERSION.as_bytes() && version != b"baseq3-1" {
            host.abort(text!("The server's game is \"", version, "\", and this client plays ", config::VERSION, "."));
        }
        Self {
            own,
            server_info: Info::new(strings.get(config::SERVER_INFO)),
            strings,
            profiles: (0..MAX_CLIENTS).map(|_| None).collect(),
            inline_models: Vec::new(),
            models: [None; _],
            sounds: [None; _],
        }
    }

    pub(crate) fn string(&self, index: usize) -> &[u8] {
        self.strings.get(index)
    }

    /// A number from the server info.
    pub(crate) fn setting(&self, key: &str) -> i32 {
        number::int(self.server_info.get(key))
    }

    pub(crate) fn started_at(&self) -> i32 {
        number::int(self.string(config::LEVEL_START_TIME))
    }

    pub(crate) fn is_over(&self) -> bool {
        number::int(self.string(config::INTERMISSION)) != 0
    }

    /// The map's own title, or its name.
    pub(crate) fn title(&self) -> BString {
        let message = self.string(config::MESSAGE);
        if message.is_empty() { self.server_info.get("mapname").into() } else { message.into() }
    }

    pub(crate) fn profile(&self, client: i32) -> Option<&Profile> {
        self.profiles[ClientId::new(client)?.index()].as_ref()
    }

    pub(crate) fn name(&self, client: i32) -> BString {
        self.profile(client).map_or("someone".into(), |profile| profile.name.clone())
    }

    pub(crate) fn inline_model(&self, index: i32) -> Option<InlineModel> {
        self.inline_models.get(usize::try_from(index).ok()?.checked_sub(1)?).copied()
    }

    pub(crate) fn model(&self, index: i32) -> Option<ModelId> {
        *self.models.get(usize::try_from(index).ok()?)?
    }

    /// The sound that an entity means by an index. A name that begins with `*` is in the voice of the player `speaker`.
    pub(crate) fn sound(&self, index: i32, speaker: i32) -> Option<SoundId> {
        let index = usize::try_from(index).ok().filter(|&index| index < config::ASSET_SLOTS)?;
        match self.string(config::SOUNDS + index).strip_prefix(b"*") {
            Some(cry) => self.profile(speaker)?.voice.cry(cry.strip_suffix(b".wav").unwrap_or(cry)),
            None => self.sounds[index],
        }
    }
}

impl<M: Mod> Cgame<M> {
    pub(crate) fn load_level(&mut self) {
        let (host, screen) = (self.host, self.loading_screen());
        let progress = |share: f32, step: &'static str| {
            let screen = screen.clone();
            host.show_loading_screen(move |host| screen.draw(host, share, step));
        };
        progress(0.0, "Map");
        let path = text!("maps/", self.level.server_info.get("mapname"), ".bsp");
        host.load_collision_map(&path);
        host.load_world(&path);
        let inline_model = |index| {
            let model = host.register_model(text!("*", index));
            let bounds = model.map(|model| host.model_bounds(model)).filter(|bounds| bounds.min != bounds.max);
            InlineModel { model, bounds }
        };
        self.level.inline_models = (1..host.inline_model_count()).map(inline_model).collect();

        progress(0.5, "Effects");
        self.preload_effects();
        progress(0.65, "Weapons and items");
        self.preload_items();
        progress(0.85, "Players");
        (config::MODELS..config::PLAYERS + MAX_CLIENTS)
            .chain([config::MUSIC, config::REMAPS])
            .for_each(|index| self.apply_configstring(index));
        self.hud.loading = Some(screen);
    }

    fn loading_screen(&self) -> LoadingScreen {
        LoadingScreen::new(&self.host, self.hud.ink, self.level.server_info.get("mapname"), self.level.title())
    }

    fn preload_effects(&self) {
        for name in sound::ALL.iter().copied().chain(crate::events::sounds()) {
            self.media.sound(name);
        }
        for name in shader::ALL {
            self.media.shader(name);
        }
        for name in model::ALL.iter().chain(&crate::scene::GIBS) {
            self.media.model(name);
        }
    }

    fn preload_items(&self) {
        let in_level = self.level.string(config::ITEMS);
        for (_, item) in self.tables.numbered_items().filter(|(id, _)| in_level.get(id.0 as usize) == Some(&b'1')) {
            for name in item.models {
                self.media.model(name);
            }
            self.media.icon(item.icon);
            self.media.sound(item.sound);
            if let (ItemKind::Weapon(weapon), Some(name)) = (item.kind, item.models.first()) {
                self.media.gun(name);
                self.look(weapon).preload(&self.media);
            }
        }
    }

    /// The server has changed a configstring.
    pub(crate) fn refresh_configstring(&mut self, index: usize) {
        self.level.strings = self.host.game_state();
        self.apply_configstring(index);
    }

    fn apply_configstring(&mut self, index: usize) {
        let (host, level) = (&self.host, &mut self.level);
        let text = level.strings.get(index);
        let asset = Some(text).filter(|name| !name.is_empty() && !name.starts_with(b"*"));
        match index {
            config::SERVER_INFO => level.server_info = Info::new(text),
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
                level.models[index - config::MODELS] = asset.and_then(|name| host.register_model(name))
            }
            config::SOUNDS..config::PLAYERS => {
                level.sounds[index - config::SOUNDS] = asset.and_then(|name| host.register_sound(name))
            }
            _ => {
                if let Some(slot) = index.checked_sub(config::PLAYERS).and_then(|client| level.profiles.get_mut(client))
                {
                    *slot = (!text.is_empty()).then(|| Profile::load(host, &Info::new(text)));
                }
            }
        }
    }

    /// Plays the sound that an entity means by an index.
    pub(crate) fn play_indexed(&self, index: i32, source: EntityId, speaker: i32) {
        if let Some(sound) = self.level.sound(index, speaker) {
            self.host.start_sound(sound, source, SoundChannel::VOICE, None);
        }
    }
}
