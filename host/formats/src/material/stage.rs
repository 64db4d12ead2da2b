//! The keywords inside a stage.

use glam::{Vec2, Vec3};
use temblor_renderer::*;
use temblor_text::{BStr, number};

use super::words::{Words, lower_case, named};
use super::{Map, ScriptError, ScriptStage};

const MAX_ANIMATION_IMAGES: usize = 8;
const DEFAULT_PORTAL_RANGE: f32 = 256.0;

const BLENDS: [(&str, Blend); 3] = [("add", Blend::ADD), ("filter", Blend::FILTER), ("blend", Blend::ALPHA)];

/// The picture has no alpha, so the factors that read it are constants.
const EITHER_FACTORS: [(&str, BlendFactor); 6] = [
    ("gl_one", BlendFactor::One),
    ("gl_zero", BlendFactor::Zero),
    ("gl_src_alpha", BlendFactor::StageAlpha),
    ("gl_one_minus_src_alpha", BlendFactor::OneMinusStageAlpha),
    ("gl_dst_alpha", BlendFactor::One),
    ("gl_one_minus_dst_alpha", BlendFactor::Zero),
];
const SOURCE_FACTORS: [(&str, BlendFactor); 3] = [
    ("gl_dst_color", BlendFactor::PictureColor),
    ("gl_one_minus_dst_color", BlendFactor::OneMinusPictureColor),
    ("gl_src_alpha_saturate", BlendFactor::Zero),
];
const DESTINATION_FACTORS: [(&str, BlendFactor); 2] =
    [("gl_src_color", BlendFactor::StageColor), ("gl_one_minus_src_color", BlendFactor::OneMinusStageColor)];

const ALPHA_TESTS: [(&str, AlphaTest); 3] =
    [("gt0", AlphaTest::AboveZero), ("lt128", AlphaTest::BelowHalf), ("ge128", AlphaTest::AtLeastHalf)];
const DEPTH_TESTS: [(&str, DepthTest); 2] = [("lequal", DepthTest::LessOrEqual), ("equal", DepthTest::Equal)];

pub(super) struct Parsed {
    /// Its fog fade is what it would be if the first stage blended.
    pub(super) script: ScriptStage,
    pub(super) blends: bool,
}

/// Parses a stage from after its opening brace.
pub(super) fn parse(words: &mut Words, mipmaps: bool) -> Result<Parsed, ScriptError> {
    let mut stage = Stage { depth_write: false, ..Stage::new(Source::White) };
    let (mut map, mut tc_gen, mut alpha) = (None, None, None);
    let mut vertex_alpha = false;
    // A tcMod that makes no sense ends the list.
    let mut tc_mods = Vec::new();
    let images = |names: &[&BStr], rate, wrap| {
        Some(Map::Images { names: names.iter().map(|&name| name.into()).collect(), rate, wrap, mipmaps })
    };
    loop {
        let keyword = words.keyword()?;
        match keyword.as_str() {
            "map" | "clampmap" => {
                let name = words.required(&keyword)?;
                map = match lower_case(name).as_str() {
                    "$lightmap" => Some(Map::Lightmap),
                    "$whiteimage" | "*white" => Some(Map::White),
                    _ => images(&[name], 0.0, if keyword == "map" { Wrap::Repeat } else { Wrap::Clamp }),
                };
            }
            "animmap" => {
                let rate = number::float(words.required(&keyword)?);
                let names: Vec<_> = std::iter::from_fn(|| words.argument()).take(MAX_ANIMATION_IMAGES).collect();
                map = images(&names, rate, Wrap::Repeat).filter(|_| !names.is_empty());
                while words.argument().is_some() {}
            }
            "videomap" => {
                let name = words.required(&keyword)?;
                let folder: &[u8] = if name.contains(&b'/') || name.contains(&b'\\') { b"" } else { b"video/" };
                map = Some(Map::Film([folder, name].concat().into()));
            }
            "blendfunc" => stage.blend = blend(words)?,
            "alphafunc" => {
                stage.alpha_test =
                    named(&ALPHA_TESTS, &lower_case(words.required(&keyword)?)).unwrap_or(AlphaTest::None);
            }
            "depthfunc" => {
                stage.depth_test =
                    named(&DEPTH_TESTS, &lower_case(words.required(&keyword)?)).unwrap_or(stage.depth_test);
            }
            "depthwrite" => stage.depth_write = true,
            "detail" => {}
            "rgbgen" => {
                let kind = words.choice();
                vertex_alpha |= kind == "vertex";
                stage.color = color_gen(&kind, words).unwrap_or(stage.color);
            }
            "alphagen" => alpha = alpha_gen(words).or(alpha),
            "tcgen" | "texgen" => tc_gen = self::tc_gen(words).or(tc_gen),
            "tcmod" => {
                tc_mods.push(tc_mod(words));
                words.skip_line();
            }
            _ if keyword.starts_with('}') => break,
            _ => return Err(words.error(format!("unknown keyword {keyword} in a stage"))),
        }
    }
    let blends = stage.blend != Blend::REPLACE;
    stage.depth_write |= !blends;
    stage.fog_fade = fog_fade(stage.blend);
    stage.alpha = alpha.unwrap_or(if vertex_alpha { AlphaGen::Vertex } else { stage.alpha });
    stage.tc_gen = tc_gen.unwrap_or(if map == Some(Map::Lightmap) { TcGen::Lightmap } else { TcGen::Base });
    stage.tc_mods = tc_mods.into_iter().map_while(|change| change).collect();
    Ok(Parsed { script: ScriptStage { map, stage }, blends })
}

fn blend(words: &mut Words) -> Result<Blend, ScriptError> {
    let first = lower_case(words.required("blendFunc")?);
    if let Some(blend) = named(&BLENDS, &first) {
        return Ok(blend);
    }
    let second = words.argument().map(lower_case).ok_or_else(|| words.error("blendFunc needs two factors"))?;
    let factor = |own, word| named(&EITHER_FACTORS, word).or(named(own, word)).unwrap_or(BlendFactor::One);
    Ok(Blend { source: factor(&SOURCE_FACTORS, &first), destination: factor(&DESTINATION_FACTORS, &second) })
}

/// What must fade for a stage with this blend to vanish into fog.
fn fog_fade(blend: Blend) -> FogFade {
    use BlendFactor::*;
    match (blend.source, blend.destination) {
        (One, One) | (Zero, OneMinusStageColor) => FogFade::Color,
        (StageAlpha, OneMinusStageAlpha) => FogFade::Alpha,
        (One, OneMinusStageAlpha) => FogFade::Both,
        _ => FogFade::None,
    }
}

fn color_gen(kind: &str, words: &mut Words) -> Option<ColorGen> {
    Some(match kind {
        "identity" | "identitylighting" => ColorGen::Constant(Vec3::ONE),
        "const" => ColorGen::Constant(words.vector().unwrap_or_default()),
        "wave" => ColorGen::Wave(words.wave()),
        "vertex" | "exactvertex" => ColorGen::Vertex,
        "oneminusvertex" => ColorGen::OneMinusVertex,
        "entity" => ColorGen::Instance,
        "oneminusentity" => ColorGen::OneMinusInstance,
        "lightingdiffuse" => ColorGen::Diffuse,
        _ => return None,
    })
}

/// `identity` gives nothing, because it does not undo the alpha that `rgbGen vertex` brings.
fn alpha_gen(words: &mut Words) -> Option<AlphaGen> {
    Some(match words.choice().as_str() {
        "const" => AlphaGen::Constant(words.number()),
        "wave" => AlphaGen::Wave(words.wave()),
        "vertex" => AlphaGen::Vertex,
        "oneminusvertex" => AlphaGen::OneMinusVertex,
        "entity" => AlphaGen::Instance,
        "oneminusentity" => AlphaGen::OneMinusInstance,
        "lightingspecular" => AlphaGen::Specular,
        "portal" => AlphaGen::Portal(words.argument().map_or(DEFAULT_PORTAL_RANGE, number::float)),
        _ => return None,
    })
}

fn tc_gen(words: &mut Words) -> Option<TcGen> {
    Some(match words.choice().as_str() {
        "base" | "texture" => TcGen::Base,
        "lightmap" => TcGen::Lightmap,
        "environment" => TcGen::Environment,
        "vector" => TcGen::Vector([(); 2].map(|()| words.vector().unwrap_or_default())),
        _ => return None,
    })
}

fn tc_mod(words: &mut Words) -> Option<TcMod> {
    let wave = |form, [base, amplitude, phase, frequency]: [f32; 4]| Wave { form, base, amplitude, phase, frequency };
    Some(match words.choice().as_str() {
        "scale" => {
            let [across, down] = words.numbers()?;
            TcMod::Transform([Vec2::X * across, Vec2::Y * down, Vec2::ZERO])
        }
        "transform" => TcMod::Transform([words.numbers()?, words.numbers()?, words.numbers()?].map(Vec2::from)),
        "scroll" => TcMod::Scroll(words.numbers()?.into()),
        "entitytranslate" => TcMod::InstanceScroll,
        "rotate" => TcMod::Rotate(words.numbers::<1>()?[0]),
        "stretch" => TcMod::Stretch(wave(words.waveform(), words.numbers()?)),
        "turb" => TcMod::Turbulence(wave(Waveform::Sine, words.numbers()?)),
        _ => return None,
    })
}
