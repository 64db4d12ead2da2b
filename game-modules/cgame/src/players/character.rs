//! A player model in one skin, with its animations and its voice.

use temblor_module::abi::{ModelId, ShaderId, SkinId, SoundId};
use temblor_module::cgame::Host;
use temblor_module::text::{BString, plain_text, text};
use temblor_rules::Animations;

use crate::media::optional_sound;

#[rustfmt::skip]
const CRIES: [&str; 13] = [
    "death1", "death2", "death3", "jump1", "pain25_1", "pain50_1", "pain75_1", "pain100_1", "falling1", "gasp", "drown",
    "fall1", "taunt",
];

pub(crate) struct Character {
    /// Legs, torso and head.
    pub parts: [(ModelId, SkinId); 3],
    pub animations: Animations,
    pub icon: Option<ShaderId>,
    pub voice: Voice,
}

pub(crate) struct Voice {
    cries: [Option<SoundId>; CRIES.len()],
    pub steps: Vec<SoundId>,
}

impl Character {
    /// Each part wears the first of `skins` that it has. An error names the file at fault.
    pub(super) fn load(host: &Host, model: &[u8], skins: &[BString]) -> Result<Self, BString> {
        let path = |name: BString| text!("models/players/", model, "/", name);
        let missing = |path: &BString| text!(path, " is missing or damaged");
        let config = path("animation.cfg".into());
        let file = host.read_file(&config).ok_or_else(|| missing(&config))?;
        let animations = Animations::parse(&plain_text(&file)).map_err(|fault| text!(config, " ", fault))?;
        let skin_of = |part: &str| skins.iter().find(|skin| host.file_exists(path(text!(part, "_", skin, ".skin"))));
        let part = |name: &str| {
            let skin = skin_of(name).or(skins.first()).cloned().unwrap_or_default();
            let (mesh, paint) = (path(text!(name, ".md3")), path(text!(name, "_", skin, ".skin")));
            Ok::<_, BString>((
                host.register_model(&mesh).ok_or_else(|| missing(&mesh))?,
                host.register_skin(&paint).ok_or_else(|| missing(&paint))?,
            ))
        };
        let parts = [part("lower")?, part("upper")?, part("head")?];
        let icons = skins.iter().flat_map(|skin| [".tga", ".jpg", ".png"].map(|kind| path(text!("icon_", skin, kind))));
        let icon = icons.into_iter().find(|icon| host.file_exists(icon)).and_then(|icon| host.register_picture(icon));
        Ok(Self { parts, icon, voice: Voice::load(host, model, &animations.footsteps), animations })
    }
}

impl Voice {
    fn load(host: &Host, model: &[u8], footsteps: &[u8]) -> Self {
        let cry = |model: &[u8], name| optional_sound(host, text!("sound/player/", model, "/", name));
        let step = |take| optional_sound(host, text!("sound/player/footsteps/", footsteps, take));
        let stand_in = temblor_canvas::stand_in_model(host);
        Self {
            cries: CRIES.map(|name| cry(model, name).or_else(|| cry(stand_in, name))),
            steps: (1..=4).filter_map(step).collect(),
        }
    }

    pub(crate) fn cry(&self, name: &[u8]) -> Option<SoundId> {
        self.cries[CRIES.iter().position(|known| known.as_bytes().eq_ignore_ascii_case(name))?]
    }
}
