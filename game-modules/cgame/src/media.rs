//! Assets by name. Each is registered when it is first asked for, which the loading screen does for all that it can.

use std::cell::RefCell;
use std::collections::BTreeMap;

use temblor_module::abi::{EntityId, ModelId, ShaderId, SoundChannel, SoundId, Vec3};
use temblor_module::cgame::Host;
use temblor_module::text::text;

/// Declares constants for asset names, and a list of them all.
macro_rules! names {
    ($module:ident { $($constant:ident = $name:literal,)* }) => {
        pub(crate) mod $module {
            $(pub(crate) const $constant: &str = $name;)*
            pub(crate) const ALL: &[&str] = &[$($name),*];
        }
    };
}
pub(crate) use names;

names!(sound {
    HIT = "feedback/hit",
    HIT_MATE = "feedback/hit_teammate",
    TALK = "player/talk",
    LOW_AMMO = "weapons/noammo",
    QUAD_SHOT = "items/damage3",
    WEARING_OFF = "items/wearoff",
    POWERUP_TAKEN = "items/n_health",
    MEDKIT = "items/use_medkit",
    SHIELD = "items/invul_activate",
    NOTHING_TO_USE = "items/use_nothing",
    FLYING = "items/flight",
    TICKING = "weapons/proxmine/wstbtick",
    MINE_ON_STONE = "weapons/proxmine/wstbimpd",
    MINE_ON_METAL = "weapons/proxmine/wstbimpm",
    MINE_ON_FLESH = "weapons/proxmine/wstbimpl",
});

names!(shader {
    SMOKE = "smokePuff",
    HASTE_SMOKE = "hasteSmokePuff",
    BUBBLE = "waterBubble",
    WAKE = "wake",
    BLOOD = "bloodExplosion",
    BLOOD_TRAIL = "bloodTrail",
    BLOOD_MARK = "bloodMark",
    BLOOD_ON_SCREEN = "viewBloodBlend",
    SHADOW = "markShadow",
    TRACER = "gfx/misc/tracer",
    RAIL_CORE = "railCore",
    RAIL_DISC = "railDisc",
    LIGHTNING = "lightningBoltNew",
    TELEPORT = "teleportEffect",
    INVISIBLE = "powerups/invisibility",
    QUAD = "powerups/quad",
    QUAD_WEAPON = "powerups/quadWeapon",
    SUIT = "powerups/battleSuit",
    SUIT_WEAPON = "powerups/battleWeapon",
    REGENERATION = "powerups/regen",
    BRIGHT = "overloadCrystal",
    DISCONNECTED = "disconnected",
    TALKING = "sprites/balloon3",
    FRIEND = "sprites/foe",
    IMPRESSIVE = "medal_impressive",
    EXCELLENT = "medal_excellent",
    GAUNTLET = "medal_gauntlet",
    DEFEND = "medal_defend",
    ASSIST = "medal_assist",
    CAPTURE = "medal_capture",
});

names!(model {
    TELEPORT = "misc/telep",
    HANDS = "weapons2/shotgun/shotgun_hand",
});

names!(picture {
    NO_CONNECTION = "gfx/2d/net",
    HEALTH = "icons/iconh_yellow",
    ARMOR = "icons/iconr_yellow",
    SKULL = "icons/skull_red",
});

/// A name's length comes first, which settles most comparisons.
struct Cache<T>(RefCell<BTreeMap<(usize, &'static str), Option<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Copy> Cache<T> {
    fn get(&self, name: &'static str, register: impl FnOnce() -> Option<T>) -> Option<T> {
        *self
            .0
            .borrow_mut()
            .entry((name.len(), name))
            .or_insert_with(|| if name.is_empty() { None } else { register() })
    }
}

/// A weapon's model and the parts that go with it, which are all optional.
#[derive(Clone, Copy)]
pub(crate) struct GunModels {
    pub body: ModelId,
    pub hands: Option<ModelId>,
    pub barrel: Option<ModelId>,
    pub flash: Option<ModelId>,
}

/// The assets in use. An empty name, or one that does not load, gives `None`.
pub struct Media {
    host: Host,
    sounds: Cache<SoundId>,
    models: Cache<ModelId>,
    shaders: Cache<ShaderId>,
    icons: Cache<ShaderId>,
    sprites: Cache<ShaderId>,
    pictures: Cache<ShaderId>,
    guns: Cache<GunModels>,
}

impl Media {
    pub(crate) fn new(host: &Host) -> Self {
        let (sounds, models, shaders, icons, sprites, pictures, guns) = Default::default();
        Self { host: *host, sounds, models, shaders, icons, sprites, pictures, guns }
    }

    /// `sound/NAME.wav`.
    pub fn sound(&self, name: &'static str) -> Option<SoundId> {
        self.sounds.get(name, || optional_sound(&self.host, text!("sound/", name)))
    }

    /// `models/NAME.md3`.
    pub fn model(&self, name: &'static str) -> Option<ModelId> {
        self.models.get(name, || self.host.register_model(text!("models/", name, ".md3")))
    }

    /// A material for the scene.
    pub fn shader(&self, name: &'static str) -> Option<ShaderId> {
        self.shaders.get(name, || self.host.register_shader(name))
    }

    /// `icons/NAME`, for the HUD.
    pub fn icon(&self, name: &'static str) -> Option<ShaderId> {
        self.icons.get(name, || self.host.register_picture(text!("icons/", name)))
    }

    /// The same for the scene, where a picture for the HUD would show through walls.
    pub fn icon_sprite(&self, name: &'static str) -> Option<ShaderId> {
        self.sprites.get(name, || self.host.register_shader(text!("icons/", name)))
    }

    /// Any other picture for the HUD.
    pub fn picture(&self, name: &'static str) -> Option<ShaderId> {
        self.pictures.get(name, || self.host.register_picture(name))
    }

    /// Plays a sound that follows an entity.
    pub fn play_on(&self, name: &'static str, entity: EntityId) {
        if let Some(sound) = self.sound(name) {
            self.host.start_sound(sound, entity, SoundChannel::AUTO, None);
        }
    }

    /// Plays a sound at a place.
    pub fn play_at(&self, name: &'static str, origin: Vec3) {
        if let Some(sound) = self.sound(name) {
            self.host.start_sound(sound, EntityId::WORLD, SoundChannel::AUTO, Some(origin));
        }
    }

    /// Plays a sound that has no place.
    pub fn play_local(&self, name: &'static str) {
        if let Some(sound) = self.sound(name) {
            self.host.start_local_sound(sound, SoundChannel::LOCAL_SOUND);
        }
    }

    /// Keeps a sound playing on an entity for this frame.
    pub fn keep_playing(&self, name: &'static str, entity: EntityId, origin: Vec3, velocity: Vec3) {
        if let Some(sound) = self.sound(name) {
            self.host.add_loop(sound, entity, origin, velocity);
        }
    }

    pub(crate) fn gun(&self, name: &'static str) -> Option<GunModels> {
        let part = |suffix| {
            let path = text!("models/", name, suffix, ".md3");
            self.host.file_exists(&path).then(|| self.host.register_model(&path))?
        };
        self.guns.get(name, || {
            let hands = part("_hand").or_else(|| self.model(model::HANDS));
            Some(GunModels { body: self.model(name)?, hands, barrel: part("_barrel"), flash: part("_flash") })
        })
    }
}

/// A sound by its path without the extension. The data lacks some that the game names, and that needs no warning.
pub(crate) fn optional_sound(host: &Host, stem: impl AsRef<[u8]>) -> Option<SoundId> {
    let mut paths = [".wav", ".ogg"].into_iter().map(|extension| text!(stem.as_ref(), extension));
    host.register_sound(paths.find(|path| host.file_exists(path))?)
}
