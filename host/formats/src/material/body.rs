//! The keywords outside stages.

use glam::Vec2;
use temblor_renderer::{AlphaGen, FogFade};
use temblor_text::{Tokens, number};

use super::stage::{self, Parsed};
use super::words::{Words, named};
use super::*;

const MAX_STAGES: usize = 8;
const DEFAULT_CLOUD_HEIGHT: f32 = 512.0;

const SORTS: [(&str, f32); 9] = [
    ("portal", sort::PORTAL),
    ("sky", sort::SKY),
    ("opaque", sort::OPAQUE),
    ("decal", sort::DECAL),
    ("seethrough", sort::SEE_THROUGH),
    ("banner", 6.0),
    ("underwater", 8.0),
    ("additive", 10.0),
    ("nearest", 16.0),
];

/// Parses a definition from after its opening brace. The line of a fault counts from there.
pub(super) fn parse(body: &[u8]) -> Script {
    let mut parser =
        Parser { words: Words(Tokens::new(body)), script: Script::default(), stages: Vec::new(), mipmaps: true };
    parser.script.fault = parser.keywords().err();
    parser.finish()
}

struct Parser<'a> {
    words: Words<'a>,
    script: Script,
    stages: Vec<Parsed>,
    /// For the images of stages still to come.
    mipmaps: bool,
}

impl Parser<'_> {
    fn keywords(&mut self) -> Result<(), ScriptError> {
        loop {
            let keyword = self.words.keyword()?;
            if keyword.starts_with('}') {
                let shows_something = !self.stages.is_empty() || self.script.sky.is_some() || self.script.surface.fog;
                return if shows_something { Ok(()) } else { Err(self.words.error("it has no stages")) };
            }
            if !keyword.starts_with('{') {
                self.setting(&keyword)?;
            } else if self.stages.len() < MAX_STAGES {
                self.stages.push(stage::parse(&mut self.words, self.mipmaps)?);
            } else {
                return Err(self.words.error(format!("it has more than {MAX_STAGES} stages")));
            }
        }
    }

    fn setting(&mut self, keyword: &str) -> Result<(), ScriptError> {
        let Self { words, script, .. } = self;
        match keyword {
            // A script's word names the side that is drawn.
            "cull" => match words.choice().as_str() {
                "none" | "twosided" | "disable" => script.cull = Cull::None,
                "back" | "backside" | "backsided" => script.cull = Cull::Front,
                _ => {}
            },
            "sort" => {
                let key = words.choice();
                script.sort = named(&SORTS, &key).unwrap_or_else(|| number::float(key));
            }
            "portal" => script.sort = sort::PORTAL,
            "polygonoffset" => script.polygon_offset = true,
            "nomipmaps" => self.mipmaps = false,
            "deformvertexes" => deform(words, script),
            "skyparms" => {
                if let (Some(name), height, Some(_inner_box)) = (words.argument(), words.number(), words.argument()) {
                    let cloud_height = if height == 0.0 { DEFAULT_CLOUD_HEIGHT } else { height };
                    script.sky = Some(Sky {
                        far_box: (name != "-").then(|| temblor_text::text!(name, "_")),
                        clouds: super::Clouds::Shell(cloud_height),
                        spin: Vec3::ZERO,
                    });
                }
            }
            "fogparms" => {
                let color = words.vector().ok_or_else(|| words.error("fogParms needs ( red green blue )"))?;
                script.fog = Some(FogLook { color, opaque_depth: words.number() });
                words.skip_line();
            }
            "surfaceparm" => match words.choice().as_str() {
                "fog" => (script.surface.fog, script.surface.no_marks) = (true, true),
                "nodraw" => script.surface.no_draw = true,
                "nodlight" | "sky" => script.surface.no_lights = true,
                "nomarks" | "noimpact" => script.surface.no_marks = true,
                _ => {}
            },
            "clamptime" => script.time_limit = Some(words.number()).filter(|&limit| limit != 0.0),
            "q3map_sun" | "q3map_sunext" => {
                if let Some([.., azimuth, elevation]) = words.numbers::<6>() {
                    let [azimuth, elevation] = [azimuth, elevation].map(|angle| Vec2::from_angle(angle.to_radians()));
                    script.sun = Some((azimuth * elevation.x).extend(elevation.y));
                }
                words.skip_line();
            }
            "light" => _ = words.argument(),
            // Images are never reduced, and sprites share a draw whenever they look the same for it.
            "nopicmip" | "entitymergable" => {}
            _ if keyword == "tesssize" || keyword.starts_with("qer") || keyword.starts_with("q3map") => {
                words.skip_line()
            }
            _ => return Err(words.error(format!("unknown keyword {keyword}"))),
        }
        Ok(())
    }

    fn finish(self) -> Script {
        let Self { mut script, stages, .. } = self;
        let blended_first = stages.first().filter(|first| first.blends).map(|first| first.script.stage);
        script.sort = match blended_first {
            _ if script.sky.is_some() => sort::SKY,
            _ if stages.is_empty() => sort::FOG,
            _ if script.sort != 0.0 => script.sort,
            _ if script.polygon_offset => sort::DECAL,
            Some(first) if first.depth_write => sort::SEE_THROUGH,
            Some(_) => sort::BLENDED,
            None => sort::OPAQUE,
        };
        for Parsed { script: mut stage, .. } in stages {
            if blended_first.is_none() {
                stage.stage.fog_fade = FogFade::None;
            }
            if let AlphaGen::Portal(range) = stage.stage.alpha {
                script.portal_range = range;
            }
            script.stages.push(stage);
        }
        script
    }
}

fn deform(words: &mut Words, script: &mut Script) {
    let deform = match words.choice().as_str() {
        "autosprite" => return script.reshape = Some(Reshape::Sprite),
        "autosprite2" => return script.reshape = Some(Reshape::AxialSprite),
        "projectionshadow" => return script.reshape = Some(Reshape::Shadow),
        kind if kind.starts_with("text") => {
            let number = kind[4..].parse().ok().filter(|&number| number < 8);
            return script.reshape = Some(Reshape::Text(number.unwrap_or(0)));
        }
        "wave" => {
            let (length, wave) = (words.number(), words.wave());
            let spread = match (wave.frequency, length) {
                (0.0, _) => 0.0,
                (_, 0.0) => 100.0,
                _ => length.recip(),
            };
            Deform::Wave { spread, wave }
        }
        "move" => Deform::Move { direction: words.numbers().unwrap_or_default().into(), wave: words.wave() },
        "bulge" => Deform::Bulge { width: words.number(), height: words.number(), speed: words.number() },
        "normal" => Deform::Normal { amplitude: words.number(), frequency: words.number() },
        _ => return,
    };
    script.deforms.push(deform);
}
