//! Writes the program for one pass: a few calls to the functions of `vertex.glsl` and `fragment.glsl`.

use std::ops::Range;

use temblor_renderer::glam::Vec3;
use temblor_renderer::*;

use crate::inputs::{Input, Inputs, turbulences};
use crate::library;
use crate::passes::{Brightness, Use};

/// The source of the vertex program, then that of the fragment program.
pub(crate) type Text = [String; 2];

/// The uniform arrays that hold their [`Inputs`].
pub(crate) const ARRAY_NAMES: [&str; 2] = ["vertex_inputs", "fragment_inputs"];
const LIBRARIES: [&str; 2] = [include_str!("vertex.glsl"), include_str!("fragment.glsl")];
const SHARED: &str = include_str!("shared.glsl");

/// OpenGL promises a vertex program room for 256 vectors, of which a driver may take some.
const MAX_VECTORS: usize = 224;

pub(crate) struct Shader {
    pub(crate) text: Text,
    pub(crate) inputs: Inputs,
    /// How many instances its inputs have room for.
    pub(crate) copies_at_once: usize,
}

pub(crate) struct Writer<'a> {
    look: &'a Look,
    brightness: Brightness,
    style: Option<&'static str>,
    colors_are_light: bool,
    vertex: Half<'a>,
    fragment: Half<'a>,
    /// The type and the formula of each value that is passed from one to the other.
    varyings: Vec<(&'static str, String)>,
}

/// The vertex program or the fragment program.
struct Half<'a> {
    look: &'a Look,
    array: &'static str,
    /// Whether the array holds the inputs of many instances, one after another.
    for_copies: bool,
    inputs: Vec<Input>,
    body: String,
}

impl Half<'_> {
    /// An expression for each vector of an input, which gets a place in the array if it has none.
    fn vectors(&mut self, input: Input) -> Vec<String> {
        if !self.inputs.contains(&input) {
            self.inputs.push(input);
        }
        let before = self.inputs.iter().take_while(|&&earlier| earlier != input);
        let first: usize = before.map(|earlier| earlier.length(self.look)).sum();
        (first..first + input.length(self.look)).map(|at| format!("{}[FIRST + {at}]", self.array)).collect()
    }

    /// The same, as arguments to a function.
    fn arguments(&mut self, input: Input) -> String {
        self.vectors(input).join(", ")
    }

    fn statement(&mut self, statement: &str) {
        self.body.extend(["    ", statement, ";\n"]);
    }

    /// The vectors of one instance.
    fn length(&self) -> usize {
        self.inputs.iter().map(|input| input.length(self.look)).sum::<usize>().max(1)
    }

    fn copies_at_once(&self) -> usize {
        if self.for_copies { (MAX_VECTORS / self.length()).max(1) } else { 1 }
    }

    fn text(&self, library: &str, style: &str, direction: &str, varyings: &[(&str, String)]) -> String {
        let varyings: String =
            (0..).zip(varyings).map(|(number, (kind, _))| format!("{direction} {kind} passed{number};\n")).collect();
        let first = if self.for_copies { format!("gl_InstanceID * {}", self.length()) } else { "0".into() };
        let length = self.length() * self.copies_at_once();
        let Self { array, body, .. } = self;
        let program = format!(
            "{style}\n#define FIRST {first}\nuniform vec4 {array}[{length}];\n{varyings}void main() {{\n{body}}}\n"
        );
        library::link(&[SHARED, library].concat(), &program)
    }
}

impl<'a> Writer<'a> {
    /// Starts with what all passes of a material share: posing, deforming and projecting.
    pub(crate) fn new(look: &'a Look, Use { posed, copied, brightness, style, colors_are_light, .. }: Use) -> Self {
        let [mut vertex, fragment] =
            ARRAY_NAMES.map(|array| Half { look, array, for_copies: false, inputs: Vec::new(), body: String::new() });
        vertex.for_copies = copied;
        let projection = vertex.vectors(Input::Projection);
        let start = if posed {
            format!("pose({})", vertex.arguments(Input::Poses))
        } else {
            "position = own_position, normal = own_normal".into()
        };
        vertex.statement(&start);
        for (number, deform) in look.deforms.iter().enumerate() {
            let input = vertex.arguments(Input::Deform(number));
            vertex.statement(&match deform {
                Deform::Wave { wave, .. } => format!("DEFORM_WAVE({}, {input})", waveform(wave.form)),
                Deform::Move { .. } => format!("deform_move({input})"),
                Deform::Bulge { .. } => format!("deform_bulge({input})"),
                Deform::Normal { .. } => format!("deform_normal({input})"),
            });
        }
        vertex.statement(&format!("project(mat4({}), {})", projection[..4].join(", "), projection[4]));
        Self { look, brightness, style, colors_are_light, vertex, fragment, varyings: Vec::new() }
    }

    /// Paints a run of stages. The first gives the output, and the program itself blends the others into that.
    pub(crate) fn stages(mut self, run: Range<usize>, in_fog: bool) -> Shader {
        let mut images = 0;
        self.fragment.statement("vec4 stage");
        for number in run.clone() {
            let stage = &self.look.stages[number];
            let factors = [self.texel(number, &mut images), self.color(number, in_fog)];
            let factors: Vec<_> = factors.into_iter().flatten().collect();
            let product = if factors.is_empty() { "vec4(1.0)".into() } else { factors.join(" * ") };
            self.fragment.statement(&format!("stage = {product}"));
            let keeps = match stage.alpha_test {
                AlphaTest::None => None,
                AlphaTest::AboveZero => Some("stage.a > 0.0"),
                AlphaTest::BelowHalf => Some("stage.a < 0.5"),
                AlphaTest::AtLeastHalf => Some("stage.a >= 0.5"),
            };
            let (source, destination) = (factor(stage.blend.source), factor(stage.blend.destination));
            let blend = format!("picture.rgb = min(stage.rgb * {source} + picture.rgb * {destination}, 1.0)");
            self.fragment.statement(&match (number == run.start, keeps) {
                (true, None) => "picture = stage".into(),
                (true, Some(keeps)) => format!("if ({keeps}) picture = stage; else discard"),
                (false, None) => blend,
                (false, Some(keeps)) => format!("if ({keeps}) {blend}"),
            });
        }
        self.finish()
    }

    pub(crate) fn fog(mut self) -> Shader {
        let reach = format!("fog_reach({})", self.vertex.arguments(Input::Fog));
        let (reach, color) = (self.pass_on("vec2", &reach), self.fragment.arguments(Input::FogColor));
        self.fragment.statement(&format!("picture = vec4({color}.rgb, fog_density({reach}))"));
        self.finish()
    }

    pub(crate) fn light(mut self) -> Shader {
        let offset = format!("light_offset({})", self.vertex.arguments(Input::Light));
        let (offset, color) = (self.pass_on("vec3", &offset), self.fragment.arguments(Input::LightColor));
        self.fragment.statement(&format!("picture = {color} * light_strength({offset})"));
        self.finish()
    }

    pub(crate) fn white(mut self) -> Shader {
        self.fragment.statement("picture = vec4(1.0)");
        self.finish()
    }

    fn finish(self) -> Shader {
        let text = [
            self.vertex.text(LIBRARIES[0], "", "out", &self.varyings),
            self.fragment.text(LIBRARIES[1], self.style.unwrap_or_default(), "in", &self.varyings),
        ];
        Shader {
            text,
            copies_at_once: self.vertex.copies_at_once(),
            inputs: [self.vertex.inputs, self.fragment.inputs],
        }
    }

    /// Works `value` out at each vertex, and returns its name in the fragment program.
    fn pass_on(&mut self, kind: &'static str, value: &str) -> String {
        let known = self.varyings.iter().position(|(_, formula)| formula == value);
        let name = format!("passed{}", known.unwrap_or(self.varyings.len()));
        if known.is_none() {
            self.varyings.push((kind, value.into()));
            self.vertex.statement(&format!("{name} = {value}"));
        }
        name
    }

    /// A stage's texture at the pixel, unless it is plain white. `images` counts the units that are taken.
    fn texel(&mut self, number: usize, images: &mut usize) -> Option<String> {
        let source = self.look.stages[number].source;
        let coordinates = (source != Source::White).then(|| self.coordinates(number))?;
        let brightness = (self.brightness != Brightness::AsStored).then(|| self.fragment.arguments(Input::Brightness));
        if let Source::Images { .. } = source {
            *images += 1;
            let sample = if self.style.is_some() { "styled_image" } else { "texture" };
            let texel = format!("{sample}(image{}, {})", *images - 1, self.pass_on("vec2", &coordinates));
            return Some(brightness.map(|brightness| format!("intensified({texel}, {brightness})")).unwrap_or(texel));
        }
        let place = self.pass_on("vec3", &format!("vec3({coordinates}, own_page)"));
        let light = match (source, brightness) {
            (Source::StyledLightmap { layers }, brightness) => {
                let sum = format!("layered_lightmap({place}, {}, {layers})", self.pass_on("vec4", "layer_strengths()"));
                brightness
                    .map(|brightness| format!("vec4(relit(vec4({sum}.rgb, 0.0), {brightness}), 1.0)"))
                    .unwrap_or(sum)
            }
            (_, Some(brightness)) => format!("vec4(relit(texture(lightmaps, {place}), {brightness}), 1.0)"),
            (_, None) => format!("vec4(texture(lightmaps, {place}).rgb, 1.0)"),
        };
        Some(self.as_light(light))
    }

    fn as_light(&self, color: String) -> String {
        if self.style.is_some() { format!("vec4(styled_light({color}.rgb), {color}.a)") } else { color }
    }

    fn coordinates(&mut self, number: usize) -> String {
        let stage = &self.look.stages[number];
        let start = match stage.tc_gen {
            TcGen::Base => "own_texture".into(),
            TcGen::Lightmap => "own_lightmap".into(),
            TcGen::Environment => format!("environment({})", self.vertex.arguments(Input::Eye)),
            TcGen::Vector(_) => format!("from_vectors({})", self.vertex.arguments(Input::CoordinateVectors(number))),
        };
        if stage.tc_mods.is_empty() {
            return start;
        }
        let vectors = self.vertex.vectors(Input::TextureTransform(number));
        let pair = |pair: usize| vectors[2 * pair..][..2].join(", ");
        let ripples: String =
            (1..=turbulences(stage)).map(|number| format!(" + turbulence({})", pair(number))).collect();
        format!("transformed({start}, {}){ripples}", pair(0))
    }

    /// A stage's colour at the pixel, unless it is opaque white.
    fn color(&mut self, number: usize, in_fog: bool) -> Option<String> {
        let (stage, vertex) = (&self.look.stages[number], &mut self.vertex);
        let color = match stage.color {
            ColorGen::Vertex if self.brightness == Brightness::AdjustedWithColors => {
                Some(format!("relit(vec4(own_color.rgb, own_excess), {})", vertex.arguments(Input::Brightness)))
            }
            ColorGen::Vertex => Some("own_color.rgb".into()),
            ColorGen::OneMinusVertex => Some("1.0 - own_color.rgb".into()),
            ColorGen::Diffuse => {
                let ceiling = match self.brightness {
                    Brightness::AsStored => "1.0".into(),
                    _ => vertex.arguments(Input::Brightness) + ".y",
                };
                Some(format!("diffuse({}, {ceiling})", vertex.arguments(Input::Lighting)))
            }
            _ => None,
        };
        let alpha = match stage.alpha {
            AlphaGen::Vertex => Some("own_color.a".into()),
            AlphaGen::OneMinusVertex => Some("1.0 - own_color.a".into()),
            AlphaGen::Specular => Some(format!(
                "specular(vec3{:?}, {})",
                <(f32, f32, f32)>::from(SPECULAR_LIGHT),
                vertex.arguments(Input::Eye)
            )),
            AlphaGen::Portal(_) => Some(format!(
                "portal({}, {})",
                vertex.arguments(Input::Eye),
                vertex.arguments(Input::PortalRange(number))
            )),
            _ => None,
        };
        let faded = match stage.fog_fade {
            FogFade::Color if in_fog => Some("1, 1, 1, 0"),
            FogFade::Alpha if in_fog => Some("0, 0, 0, 1"),
            FogFade::Both if in_fog => Some("1"),
            _ => None,
        };
        let is_tinted = !(color.is_some() || stage.color == ColorGen::Constant(Vec3::ONE))
            || !(alpha.is_some() || stage.alpha == AlphaGen::Constant(1.0));
        // Only the vertex half knows which copy it is drawing.
        if color.is_none() && alpha.is_none() && faded.is_none() && !(is_tinted && vertex.for_copies) {
            return is_tinted.then(|| self.fragment.arguments(Input::Tint(number)));
        }
        let (color, alpha) = (color.unwrap_or_else(|| "vec3(1.0)".into()), alpha.unwrap_or_else(|| "1.0".into()));
        let mut value = format!("vec4({color}, {alpha})");
        if is_tinted {
            value += &format!(" * {}", vertex.arguments(Input::Tint(number)));
        }
        if let Some(channels) = faded {
            value += &format!(" * (1.0 - vec4({channels}) * fog_density(fog_reach({})))", vertex.arguments(Input::Fog));
        }
        let is_light = stage.color == ColorGen::Diffuse || stage.color == ColorGen::Vertex && self.colors_are_light;
        let passed = self.pass_on("vec4", &value);
        Some(if is_light { self.as_light(passed) } else { passed })
    }
}

fn waveform(form: Waveform) -> &'static str {
    match form {
        Waveform::Sine => "sine",
        Waveform::Square => "square",
        Waveform::Triangle => "triangle",
        Waveform::Sawtooth => "sawtooth",
        Waveform::InverseSawtooth => "inverse_sawtooth",
        Waveform::Noise => "noise_wave",
    }
}

fn factor(factor: BlendFactor) -> &'static str {
    match factor {
        BlendFactor::Zero => "0.0",
        BlendFactor::One => "1.0",
        BlendFactor::StageColor => "stage.rgb",
        BlendFactor::OneMinusStageColor => "(1.0 - stage.rgb)",
        BlendFactor::StageAlpha => "stage.a",
        BlendFactor::OneMinusStageAlpha => "(1.0 - stage.a)",
        BlendFactor::PictureColor => "picture.rgb",
        BlendFactor::OneMinusPictureColor => "(1.0 - picture.rgb)",
    }
}
