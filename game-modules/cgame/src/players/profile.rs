//! A player's name, body and voice.

use temblor_module::abi::{ModelId, ShaderId, SkinId, SoundId};
use temblor_module::cgame::Host;
use temblor_module::text::{BString, ByteSlice, Info, number, plain_text, text};

use super::animation::Animations;
use crate::media::optional_sound;

const DEFAULT_MODEL: &[u8] = b"sarge";
const CRIES: [&str; 13] = [
    "death1",
    "death2",
    "death3",
    "jump1",
    "pain25_1",
    "pain50_1",
    "pain75_1",
    "pain100_1",
    "falling1",
    "gasp",
    "drown",
    "fall1",
    "taunt",
];

pub(crate) struct Profile {
    pub name: BString,
    /// Of a rail's core and of its spiral.
    pub colors: [[u8; 4]; 2],
    pub is_bot: bool,
    /// `None` if not even the default model loads.
    pub body: Option<Body>,
    pub voice: Voice,
}

pub(crate) struct Body {
    /// Legs, torso and head.
    pub parts: [(ModelId, SkinId); 3],
    pub animations: Animations,
    pub icon: Option<ShaderId>,
}

pub(crate) struct Voice {
    cries: [Option<SoundId>; CRIES.len()],
    pub steps: Vec<SoundId>,
}

impl Profile {
    /// From a player's configstring.
    pub(crate) fn load(host: &Host, info: &Info) -> Self {
        let wanted = info.get("model");
        let (model, skin) = wanted.split_once_str("/").unwrap_or((wanted, b"default"));
        let choices = [(model, skin), (model, b"default"), (DEFAULT_MODEL, b"default")];
        let mut first_fault = None;
        let found = choices.into_iter().filter(|(model, _)| !model.is_empty()).find_map(|(model, skin)| {
            let body = Body::load(host, model, skin).map_err(|fault| first_fault.get_or_insert(fault));
            Some((model, body.ok()?))
        });
        if let Some(fault) = first_fault {
            host.print(text!("^3", fault, "\n"));
        }
        let (model, body) = found.unzip();
        let footsteps = body.as_ref().map_or("step".into(), |body| body.animations.footsteps.clone());
        let cry = |model: &[u8], name| optional_sound(host, text!("sound/player/", model, "/", name));
        let voice = Voice {
            cries: CRIES.map(|name| model.and_then(|model| cry(model, name)).or_else(|| cry(DEFAULT_MODEL, name))),
            steps: (1..=4)
                .filter_map(|take| optional_sound(host, text!("sound/player/footsteps/", footsteps, take)))
                .collect(),
        };
        let colors = ["c1", "c2"].map(|key| color(number::int(info.get(key))));
        Self { name: info.get("n").into(), colors, is_bot: !info.get("skill").is_empty(), body, voice }
    }
}

impl Body {
    fn load(host: &Host, model: &[u8], skin: &[u8]) -> Result<Self, BString> {
        let path = |name: BString| text!("models/players/", model, "/", name);
        let missing = |path: &BString| text!(path, " is missing or damaged");
        let config = path("animation.cfg".into());
        let file = host.read_file(&config).ok_or_else(|| missing(&config))?;
        let animations = Animations::parse(&plain_text(&file)).map_err(|fault| text!(config, " ", fault))?;
        let part = |name: &str| {
            let (mesh, paint) = (path(text!(name, ".md3")), path(text!(name, "_", skin, ".skin")));
            Ok::<_, BString>((
                host.register_model(&mesh).ok_or_else(|| missing(&mesh))?,
                host.register_skin(&paint).ok_or_else(|| missing(&paint))?,
            ))
        };
        let parts = [part("lower")?, part("upper")?, part("head")?];
        Ok(Self { parts, animations, icon: host.register_picture(path(text!("icon_", skin))) })
    }
}

impl Voice {
    pub(crate) fn cry(&self, name: &[u8]) -> Option<SoundId> {
        self.cries[CRIES.iter().position(|known| known.as_bytes().eq_ignore_ascii_case(name))?]
    }
}

/// 1 to 7 are bits for blue, green and red. Anything else is white.
fn color(number: i32) -> [u8; 4] {
    let bits = if (1..=7).contains(&number) { number } else { 7 };
    [4, 2, 1, 7].map(|bit| if bits & bit != 0 { 255 } else { 0 })
}
