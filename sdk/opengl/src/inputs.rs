//! The numbers that a program is given for a draw. They travel as one array of vectors for each of its two halves.

use temblor_renderer::glam::{IVec2, Mat4, Vec3, Vec4};
use temblor_renderer::*;

use crate::meshes::MeshPlace;

/// Those of the vertex program, then those of the fragment program, in the order of their arrays.
pub(crate) type Inputs = [Vec<Input>; 2];

/// A run of vectors. Positions and planes are in the instance's space; a number is that of a stage or a deform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// The four columns of the matrix to clip space, then the clip plane.
    Projection,
    Eye,
    /// Where both poses start, in low and high halves because a float holds only 24 bits; then their mix and scale.
    Poses,
    /// Ambient, directed and direction.
    Lighting,
    Deform(usize),
    /// The two vectors that give a stage's coordinates.
    CoordinateVectors(usize),
    /// Two rows of an affine map; then for each turbulence, its matrix, and its cycle and length.
    TextureTransform(usize),
    Tint(usize),
    PortalRange(usize),
    /// Its surface; then the eye's height over that, and the inverse of its opaque depth.
    Fog,
    FogColor,
    /// Its origin, and the inverse of its radius.
    Light,
    LightColor,
    /// The player's scale and ceiling for light, and intensity for images.
    Brightness,
}

/// An instance as one view sees it.
pub(crate) struct Placement {
    pub(crate) number: u32,
    instance: Instance,
    to_clip: Mat4,
    eye: Vec3,
}

impl Placement {
    pub(crate) fn new(frame: &Frame, view: &View, number: u32) -> Self {
        let instance = *frame.instances.at(number);
        Self { number, instance, to_clip: view.to_clip() * instance.to_world(), eye: instance.local_point(view.origin) }
    }
}

/// All that inputs are worked out from, besides a placement.
pub(crate) struct Context<'a> {
    pub(crate) frame: &'a Frame<'a>,
    pub(crate) view: &'a View,
    pub(crate) draw: &'a Draw,
    pub(crate) mesh: MeshPlace,
    pub(crate) look: &'a Look,
    pub(crate) time: f64,
}

impl Input {
    /// How many vectors it takes.
    pub(crate) fn length(self, look: &Look) -> usize {
        match self {
            Self::Projection => 5,
            Self::Lighting => 3,
            Self::Poses | Self::CoordinateVectors(_) | Self::Fog => 2,
            Self::TextureTransform(stage) => 2 + 2 * turbulences(&look.stages[stage]),
            _ => 1,
        }
    }

    pub(crate) fn write(self, context: &Context, placement: &Placement, values: &mut Vec<Vec4>) {
        let &Context { frame, view, draw, mesh, look, time } = context;
        let instance = &placement.instance;
        let plane = |plane: Plane| {
            let Plane { normal, distance } = instance.local_plane(plane);
            normal.extend(-distance)
        };
        let volume = match draw.pass {
            Pass::Stages => 0,
            Pass::FadedStages(number) | Pass::Light(number) | Pass::Fog(number) | Pass::FogVolume(number) => number,
        };
        let padded = |vector: Vec3| vector.extend(0.0);
        match self {
            Self::Projection => {
                let Mat4 { x_axis, y_axis, z_axis, w_axis } = placement.to_clip;
                values.extend([x_axis, y_axis, z_axis, w_axis, plane(view.clip_plane)]);
            }
            Self::Eye => values.push(padded(placement.eye)),
            Self::Poses => {
                let first = mesh.first_pose.unwrap_or(0) as i32 - mesh.first_vertex as i32;
                let starts = IVec2::from(instance.poses.map(|pose| first + pose as i32 * mesh.vertex_count as i32));
                values.push(((starts & 0xffff).as_vec2(), (starts >> 16_i32).as_vec2()).into());
                values.push(Vec4::new(instance.pose_mix, mesh.pose_scale, 0.0, 0.0));
            }
            Self::Lighting => {
                values.extend([instance.ambient, instance.directed, instance.light_direction].map(padded))
            }
            Self::Deform(number) => values.push(deform(look.deforms[number], time)),
            Self::CoordinateVectors(stage) => {
                if let TcGen::Vector(vectors) = look.stages[stage].tc_gen {
                    values.extend(vectors.map(padded));
                }
            }
            Self::TextureTransform(stage) => {
                let TextureTransform { affine, turbulence } = look.stages[stage].texture_transform(time, instance);
                values.extend([0, 1].map(|row| padded(affine.matrix2.row(row).extend(affine.translation[row]))));
                for Turbulence { matrix, cycle, length } in turbulence.iter() {
                    values.extend([matrix.to_cols_array().into(), Vec4::new(*cycle, *length, 0.0, 0.0)]);
                }
            }
            Self::Tint(stage) => values.push(look.stages[stage].tint(time, instance)),
            Self::PortalRange(stage) => {
                if let AlphaGen::Portal(range) = look.stages[stage].alpha {
                    values.push(Vec4::splat(range));
                }
            }
            Self::Fog => {
                let Fog { surface, opaque_depth, .. } = *frame.fogs.at(volume);
                values.extend([plane(surface), Vec4::new(surface.height(view.origin), opaque_depth.recip(), 0.0, 0.0)]);
            }
            Self::FogColor => values.push(padded(frame.fogs.at(volume).color)),
            Self::Light => {
                let light = frame.lights.at(volume);
                values.push(instance.local_point(light.origin).extend(light.radius.recip()));
            }
            Self::LightColor => values.push(padded(frame.lights.at(volume).color)),
            Self::Brightness => {
                let Options { light_scale, light_ceiling, intensity, .. } = *frame.options;
                values.push(Vec4::new(light_scale, light_ceiling, intensity, 0.0));
            }
        }
    }
}

pub(crate) fn turbulences(stage: &Stage) -> usize {
    stage.tc_mods.iter().filter(|change| matches!(change, TcMod::Turbulence(_) | TcMod::Warp { .. })).count()
}

/// As the functions of `vertex.glsl` take it.
fn deform(deform: Deform, time: f64) -> Vec4 {
    let progress = deform.progress(time);
    match deform {
        Deform::Wave { spread, wave } => Vec4::new(progress, spread, wave.base, wave.amplitude),
        Deform::Move { direction, .. } => (direction * progress).extend(0.0),
        Deform::Bulge { width, height, .. } => Vec4::new(progress, width / std::f32::consts::TAU, height, 0.0),
        Deform::Normal { amplitude, .. } => Vec4::new(progress, amplitude, 0.0, 0.0),
    }
}
