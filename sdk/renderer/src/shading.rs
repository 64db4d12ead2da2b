//! What materials mean, as formulas.
//!
//! Those that depend on time and the instance alone are for every renderer, once in a draw. Those that take a vertex
//! or a pixel are for renderers that run on the processor; a GPU program restates them.

use std::f64::consts::TAU;

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4};

use crate::*;

/// Where highlights come from, in each instance's own space. It is no real light.
pub const SPECULAR_LIGHT: Vec3 = Vec3::new(-960.0, 1980.0, 96.0);

/// All of a stage's [`TcMod`]s at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextureTransform {
    /// Everything but turbulence.
    pub affine: Affine2,
    /// Offsets to add to its result, one for each [`TcMod::Turbulence`] and [`TcMod::Warp`].
    pub turbulence: Few<Turbulence, 4>,
}

/// An offset of `matrix · (sine((x + z) / length + cycle), sine(y / length + cycle))` at the position (x, y, z).
#[derive(Clone, Copy, Debug, Default)]
pub struct Turbulence {
    /// The amplitude, carried through the changes that follow it.
    pub matrix: Mat2,
    /// Its place in its cycle.
    pub cycle: f32,
    /// Units from one crest to the next.
    pub length: f32,
}

impl TextureTransform {
    /// The final coordinates of a vertex at `position`.
    #[inline]
    pub fn apply(&self, coordinates: Vec2, position: Vec3) -> Vec2 {
        let across = Vec2::new(position.x + position.z, position.y);
        let ripple = |turbulence: &Turbulence| {
            turbulence.matrix * (across / turbulence.length + turbulence.cycle).map(|cycles| Waveform::Sine.at(cycles))
        };
        self.affine.transform_point2(coordinates) + self.turbulence.iter().map(ripple).sum::<Vec2>()
    }
}

impl Stage {
    /// The image that it shows at `time`, unless it shows a lightmap or plain white.
    #[inline]
    pub fn image(&self, time: f64) -> Option<ImageId> {
        let Source::Images { images, rate } = &self.source else { return None };
        if let [only] = images[..] {
            return Some(only);
        }
        ((time * f64::from(*rate)) as usize).checked_rem(images.len()).map(|number| images[number])
    }

    /// Its changes to texture coordinates at `time`.
    pub fn texture_transform(&self, time: f64, instance: &Instance) -> TextureTransform {
        let scroll =
            |rates: Vec2| Affine2::from_translation(rates.map(|rate| (f64::from(rate) * time).rem_euclid(1.0) as f32));
        let centered = |matrix: Mat2| Affine2::from_mat2_translation(matrix, 0.5 - matrix * Vec2::splat(0.5));
        let mut whole = TextureTransform::default();
        for change in self.tc_mods.iter() {
            let step = match *change {
                TcMod::Transform([first, second, offset]) => Affine2::from_cols(first, second, offset),
                TcMod::Scroll(rates) => scroll(rates),
                TcMod::InstanceScroll => scroll(instance.scroll),
                TcMod::Rotate(rate) => {
                    // Far from the centre, the steps of the sine show in the picture.
                    let turns = (-f64::from(rate) * time / 360.0).fract() as f32;
                    let [sin, cos] =
                        [turns, turns + if turns < 0.0 { -0.75 } else { 0.25 }].map(|turns| Waveform::Sine.at(turns));
                    centered(Mat2::from_cols(Vec2::new(cos, sin), Vec2::new(-sin, cos)))
                }
                // A stretch to nothing would divide by zero.
                TcMod::Stretch(wave) => centered(Mat2::IDENTITY * wave.at(time).recip().clamp(-1e4, 1e4)),
                TcMod::Turbulence(wave) => {
                    whole.turbulence.push(Turbulence {
                        matrix: Mat2::IDENTITY * wave.amplitude,
                        cycle: wave.cycle(time),
                        length: 1024.0,
                    });
                    continue;
                }
                TcMod::Warp { amplitude, length, frequency } => {
                    whole.turbulence.push(Turbulence {
                        matrix: Mat2::from_cols(Vec2::Y, Vec2::X) * amplitude,
                        cycle: Wave { frequency, ..Wave::default() }.cycle(time),
                        length,
                    });
                    continue;
                }
            };
            let carried = |earlier: &Turbulence| Turbulence { matrix: step.matrix2 * earlier.matrix, ..*earlier };
            whole.affine = step * whole.affine;
            if !whole.turbulence.is_empty() {
                whole.turbulence = whole.turbulence.iter().map(carried).collect();
            }
        }
        whole
    }

    /// The part of its colour that is the same at every vertex. A channel that differs by vertex is 1.
    pub fn tint(&self, time: f64, instance: &Instance) -> Vec4 {
        let own = unit_color(instance.color);
        let color = match self.color {
            ColorGen::Constant(color) => color,
            ColorGen::Wave(wave) => Vec3::splat(wave.at(time)),
            ColorGen::Instance => own.truncate(),
            ColorGen::OneMinusInstance => 1.0 - own.truncate(),
            ColorGen::Vertex | ColorGen::OneMinusVertex | ColorGen::Diffuse => Vec3::ONE,
        };
        let alpha = match self.alpha {
            AlphaGen::Constant(alpha) => alpha,
            AlphaGen::Wave(wave) => wave.at(time),
            AlphaGen::Instance => own.w,
            AlphaGen::OneMinusInstance => 1.0 - own.w,
            AlphaGen::Vertex | AlphaGen::OneMinusVertex | AlphaGen::Specular | AlphaGen::Portal(_) => 1.0,
        };
        color.extend(alpha).clamp(Vec4::ZERO, Vec4::ONE)
    }

    /// The rest of its colour, to multiply the [tint](Self::tint) by. `eye` is in the instance's space.
    #[inline]
    pub fn shade(&self, vertex: &Vertex, instance: &Instance, eye: Vec3) -> Vec4 {
        let own = unit_color(vertex.color);
        let color = match self.color {
            ColorGen::Vertex => own.truncate(),
            ColorGen::OneMinusVertex => 1.0 - own.truncate(),
            ColorGen::Diffuse => {
                instance.ambient + instance.directed * vertex.normal.dot(instance.light_direction).max(0.0)
            }
            _ => Vec3::ONE,
        };
        let alpha = match self.alpha {
            AlphaGen::Vertex => own.w,
            AlphaGen::OneMinusVertex => 1.0 - own.w,
            AlphaGen::Specular => {
                reflection(vertex, SPECULAR_LIGHT).dot((eye - vertex.position).normalize_or_zero()).max(0.0).powi(4)
            }
            AlphaGen::Portal(range) => vertex.position.distance(eye) / range,
            _ => 1.0,
        };
        color.extend(alpha).min(Vec4::ONE)
    }
}

fn unit_color(color: Rgba) -> Vec4 {
    Vec4::from_array(color.map(f32::from)) / 255.0
}

/// The direction from a vertex to `source`, mirrored about its normal.
fn reflection(vertex: &Vertex, source: Vec3) -> Vec3 {
    let towards = (source - vertex.position).normalize_or_zero();
    2.0 * vertex.normal.dot(towards) * vertex.normal - towards
}

impl TcGen {
    /// The coordinates that `vertex` starts with. `eye` is in the instance's space.
    #[inline]
    pub fn at(&self, vertex: &Vertex, eye: Vec3) -> Vec2 {
        match self {
            Self::Base => vertex.texture,
            Self::Lightmap => vertex.lightmap,
            Self::Environment => {
                let reflected = reflection(vertex, eye);
                0.5 + 0.5 * Vec2::new(reflected.y, -reflected.z)
            }
            Self::Vector(vectors) => vectors.map(|vector| vector.dot(vertex.position)).into(),
        }
    }
}

impl Deform {
    /// All that time adds to it: a wave's or bulge's place in its cycle, how far it has moved, or the noise's time.
    pub fn progress(&self, time: f64) -> f32 {
        match *self {
            Self::Wave { wave, .. } => wave.cycle(time),
            Self::Move { wave, .. } => wave.at(time),
            Self::Bulge { speed, .. } => (time * f64::from(speed) / TAU).rem_euclid(1.0) as f32,
            Self::Normal { frequency, .. } => (time * f64::from(frequency)) as f32,
        }
    }

    /// Moves `vertex`, given the [progress](Self::progress).
    pub fn apply(&self, progress: f32, vertex: &mut Vertex) {
        let Vertex { position, normal, texture, .. } = *vertex;
        match *self {
            Self::Wave { spread, wave } => {
                let swing = wave.form.at(progress + spread * position.element_sum());
                vertex.position += normal * (wave.base + wave.amplitude * swing);
            }
            Self::Move { direction, .. } => vertex.position += direction * progress,
            Self::Bulge { width, height, .. } => {
                vertex.position += normal * height * Waveform::Sine.at(progress + texture.x * width / TAU as f32);
            }
            Self::Normal { amplitude, .. } => {
                let shake = |offset: f32| noise((position * 0.98 + Vec3::X * offset).extend(progress));
                vertex.normal = (normal + amplitude * Vec3::new(0.0, 100.0, 200.0).map(shake)).normalize_or_zero();
            }
        }
    }

    /// The farthest that it ever moves a vertex.
    pub fn reach(&self) -> f32 {
        let peak = |wave: Wave| wave.base.abs() + wave.amplitude.abs();
        match *self {
            Self::Wave { wave, .. } => peak(wave),
            Self::Move { direction, wave } => direction.length() * peak(wave),
            Self::Bulge { height, .. } => height.abs(),
            Self::Normal { .. } => 0.0,
        }
    }
}

impl Fog {
    /// The share of the line from the eye to a vertex that is in fog, from their heights over its surface.
    pub fn share(eye_height: f32, vertex_height: f32) -> f32 {
        match (eye_height, vertex_height) {
            (0.0.., 0.0..) => 1.0,
            (..0.0, 1.0..) => vertex_height / (vertex_height - eye_height),
            _ => 0.0,
        }
    }

    /// How much of a pixel is fog, from its interpolated view depth and [share](Self::share).
    #[inline]
    pub fn density(&self, depth: f32, share: f32) -> f32 {
        (share * depth / self.opaque_depth).clamp(0.0, 1.0).sqrt()
    }
}

impl Light {
    /// The share of its colour that reaches a point at `offset` from it: an upright column, whatever the walls.
    #[inline]
    pub fn strength(&self, offset: Vec3) -> f32 {
        let offset = offset / self.radius;
        let sideways = offset.truncate().length().max(1e-3);
        let disc = (0.0613 / (sideways * sideways)).min(1.0) * (7.8 - 16.0 * sideways).clamp(0.0, 1.0);
        disc * (2.0 - 2.0 * offset.z.abs()).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stage_with(tc_mods: impl IntoIterator<Item = TcMod>) -> Stage {
        Stage { tc_mods: tc_mods.into_iter().collect(), ..Stage::new(Source::White) }
    }

    #[test]
    fn texture_changes_apply_in_the_order_written() {
        let double = TcMod::Transform([Vec2::X * 2.0, Vec2::Y * 2.0, Vec2::ZERO]);
        let ripple = TcMod::Turbulence(Wave { amplitude: 0.1, phase: 0.25, ..Wave::default() });
        let half = Wave { base: 0.5, ..Wave::default() };
        for (changes, expected) in [
            ([TcMod::Scroll(Vec2::new(1.25, -0.25)), double], Vec2::new(2.5, 2.5)),
            ([double, TcMod::Scroll(Vec2::new(1.25, -0.25))], Vec2::new(2.25, 1.75)),
            ([ripple, double], Vec2::new(2.2, 1.2)),
            ([double, ripple], Vec2::new(2.1, 1.1)),
            ([TcMod::Rotate(90.0), TcMod::Stretch(half)], Vec2::new(0.5, -0.5)),
        ] {
            let transform = stage_with(changes).texture_transform(1.0, &Instance::WORLD);
            let found = transform.apply(Vec2::new(1.0, 0.5), Vec3::ZERO);
            assert!(found.abs_diff_eq(expected, 5e-3), "{changes:?}: {found}");
        }
    }

    #[test]
    fn an_animation_loops_and_waits_on_its_first_image() {
        let stage = Stage::new(Source::Images { images: (5..8).map(ImageId).collect(), rate: 2.0 });
        assert_eq!([-1.0, 0.4, 1.2, 1.6].map(|time| stage.image(time).unwrap().0), [5, 5, 7, 5]);
    }

    #[test]
    fn colors_come_from_the_instance_and_the_vertex() {
        let instance = Instance {
            color: [0, 0, 0, 51],
            ambient: Vec3::splat(0.25),
            directed: Vec3::X * 2.0,
            light_direction: Vec3::Z,
            ..Instance::WORLD
        };
        let stage = Stage { color: ColorGen::Diffuse, alpha: AlphaGen::OneMinusInstance, ..stage_with([]) };
        let vertex = Vertex { normal: Vec3::Z, ..Vertex::default() };
        let color = stage.tint(0.0, &instance) * stage.shade(&vertex, &instance, Vec3::Z);
        assert_eq!(color, Vec4::new(1.0, 0.25, 0.25, 0.8));
        assert_eq!(TcGen::Environment.at(&vertex, Vec3::Z * 9.0), Vec2::new(0.5, 0.0));
    }

    #[test]
    fn a_wave_travels_across_a_surface() {
        let wave = Wave { form: Waveform::Triangle, amplitude: 8.0, frequency: 0.5, ..Wave::default() };
        let deform = Deform::Wave { spread: 1.0 / 64.0, wave };
        let mut vertex = Vertex { position: Vec3::X * 32.0, normal: Vec3::Z, ..Vertex::default() };
        deform.apply(deform.progress(0.5), &mut vertex);
        assert_eq!((vertex.position.z, deform.reach()), (-8.0, 8.0));
    }

    #[test]
    fn fog_counts_the_part_of_the_ray_inside_it_and_lights_end_at_their_radius() {
        let fog = Fog { color: Vec3::ONE, opaque_depth: 400.0, surface: Plane::EVERYWHERE };
        assert_eq!(fog.density(400.0, Fog::share(-30.0, 10.0)), 0.5);
        assert_eq!([Fog::share(5.0, 0.0), Fog::share(5.0, -1.0), Fog::share(-5.0, 0.5)], [1.0, 0.0, 0.0]);
        let light = Light { origin: Vec3::ZERO, radius: 200.0, color: Vec3::ONE, additive: false };
        assert_eq!([Vec3::ZERO, Vec3::Z * 150.0, Vec3::X * 100.0].map(|at| light.strength(at)), [1.0, 0.5, 0.0]);
    }
}
