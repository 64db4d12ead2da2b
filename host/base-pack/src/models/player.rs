//! The player: a robot of rigid parts, posed by where its hands and feet are.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::Paint::{Team, TeamGlow};
use super::md3::{self, Frame, SURFACES};
use super::mesh::{Mesh, ball, bar, block, slab, tube};
use super::{DARK, PALE, STEEL};
use crate::Pack;
use crate::images::rgb;

const FOLDER: &str = "models/players/tremor";
/// A name, the colour of the armour, and that of the lights.
pub(crate) const SKINS: [(&str, u32, u32); 7] = [
    ("default", 0xff9238, 0x5ff0ff),
    ("red", 0xff3c3c, 0xffb0a0),
    ("blue", 0x3878ff, 0xa0e0ff),
    ("lime", 0xa8e83a, 0xffffa0),
    ("violet", 0xb070ff, 0xffb0f0),
    ("gold", 0xffd23f, 0xff7040),
    ("teal", 0x20d0b0, 0xffffff),
];
/// Named for the study of earthquakes.
const BOTS: [&str; 10] =
    ["Richter", "Mercalli", "Rayleigh", "Moho", "Lehmann", "Benioff", "Omori", "Wadati", "Milne", "Gutenberg"];

const LEG_BONE: f32 = 12.5;
const ARM_BONE: f32 = 8.5;
/// The height of the ankles of one who stands.
const GROUND: f32 = -21.0;
const DEATH_FRAMES: usize = 10;

/// Its frames, how many of the last ones repeat, frames in a second, and the pose at each share of it from 0 to 1.
type Clip<Pose> = (usize, usize, usize, fn(f32) -> Pose);

#[derive(Clone, Copy)]
struct Legs {
    hips: Vec3,
    /// The left and the right.
    ankles: [Vec3; 2],
    /// Radians forward.
    lean: f32,
}

#[derive(Clone, Copy)]
struct Arms {
    grip: Vec3,
    /// Radians down.
    pitch: f32,
}

const STANDING: Legs = Legs {
    hips: Vec3::new(0.0, 0.0, 2.0),
    ankles: [Vec3::new(3.5, 5.5, GROUND), Vec3::new(-3.5, -5.5, GROUND)],
    lean: 0.0,
};
const CROUCHING: Legs = Legs { hips: Vec3::new(-4.0, 0.0, -11.0), lean: 0.3, ..STANDING };
const AIMING: Arms = Arms { grip: Vec3::new(7.5, -4.5, 7.0), pitch: 0.0 };

/// The gesture, two attacks, putting away, raising, and two ways to stand.
const TORSO: [Clip<Arms>; 7] = [
    (12, 0, 6, |share| Arms {
        grip: AIMING.grip + Vec3::new(-2.0, -3.0, 14.0) * arch(share),
        pitch: -1.3 * arch(share),
    }),
    (6, 0, 15, |share| Arms { grip: AIMING.grip - Vec3::X * 2.0 * (1.0 - share), pitch: -0.08 * (1.0 - share) }),
    (6, 0, 15, |share| Arms { grip: AIMING.grip + Vec3::new(4.0, 1.0, 3.0) * arch(share), ..AIMING }),
    (5, 0, 20, |share| Arms { grip: AIMING.grip - Vec3::new(2.0, 0.0, 5.0) * share, pitch: share }),
    (4, 0, 20, |share| Arms { grip: AIMING.grip - Vec3::new(2.0, 0.0, 5.0) * (1.0 - share), pitch: 1.0 - share }),
    (1, 0, 15, |_| AIMING),
    (1, 0, 15, |_| AIMING),
];

/// Creeping, walking, running, backing and swimming; a jump and its landing, forwards and back; two ways to idle;
/// turning.
const LEGS: [Clip<Legs>; 12] = [
    (8, 8, 14, |share| stride(CROUCHING, share, 7.0, 3.0)),
    (10, 10, 14, |share| stride(STANDING, share, 8.0, 3.5)),
    (12, 12, 22, |share| stride(Legs { lean: 0.14, ..STANDING }, share, 14.0, 10.0)),
    (10, 10, 20, |share| stride(Legs { lean: -0.06, ..STANDING }, -share, 11.0, 7.0)),
    (8, 8, 12, |share| stride(Legs { hips: Vec3::new(6.0, 0.0, 3.0), lean: 0.4, ..STANDING }, share, 6.0, 5.0)),
    (4, 0, 14, |share| tucked(share, 1.0)),
    (3, 0, 20, |share| Legs { hips: Vec3::Z * (-4.0 + 6.0 * share), ..STANDING }),
    (4, 0, 14, |share| tucked(share, -1.0)),
    (3, 0, 20, |share| Legs { hips: Vec3::Z * (-4.0 + 6.0 * share), ..STANDING }),
    (6, 6, 4, |share| Legs { hips: STANDING.hips + Vec3::Z * 0.4 * (TAU * share).sin(), ..STANDING }),
    (1, 0, 10, |_| CROUCHING),
    (6, 6, 15, |share| stride(STANDING, share, 2.0, 2.5)),
];

fn arch(share: f32) -> f32 {
    (1.6 * (PI * share).sin()).min(1.0)
}

fn stride(base: Legs, share: f32, reach: f32, lift: f32) -> Legs {
    let ankle = |side: f32| {
        let (sin, cos) = (TAU * share).sin_cos();
        Vec3::new(side * sin * reach - 0.15 * reach, side * 4.5, GROUND + lift * (side * cos + 0.3).max(0.0) / 1.3)
    };
    Legs {
        hips: base.hips - Vec3::Z * 0.1 * reach * (2.0 * TAU * share).cos().mul_add(-0.7, 1.0),
        ankles: [ankle(1.0), ankle(-1.0)],
        ..base
    }
}

fn tucked(share: f32, way: f32) -> Legs {
    let [left, right] = STANDING.ankles;
    Legs {
        ankles: [left + Vec3::new(3.0 * way, 0.0, 11.0) * share, right + Vec3::new(-8.0 * way, 0.0, 6.0) * share],
        ..STANDING
    }
}

pub(super) fn add(pack: &mut Pack) {
    let (mut lower, mut upper, mut config) = (Vec::new(), Vec::new(), String::from("sex n\nfootsteps mech\n\n"));
    for axis in [Vec3::NEG_Y, Vec3::Y, Vec3::new(0.5, -0.87, 0.0).normalize()] {
        config += &format!("{} {DEATH_FRAMES} 0 14\n{} 1 0 14\n", lower.len(), lower.len() + DEATH_FRAMES - 1);
        for share in (1..=DEATH_FRAMES).map(|frame| (frame as f32 / DEATH_FRAMES as f32).powi(2)) {
            let fall = Affine3A::from_rotation_translation(
                Quat::from_axis_angle(axis, share * PI / 2.0),
                Vec3::Z * -20.0 * share,
            );
            lower.push(legs(Legs { hips: STANDING.hips - Vec3::Z * 7.0 * (PI * share).sin(), ..STANDING }, fall));
            upper.push(torso(Arms { grip: AIMING.grip.lerp(Vec3::new(2.0, -12.0, 1.0), share), pitch: 1.4 * share }));
        }
    }
    play(&TORSO, &mut upper, &mut config, torso);
    play(&LEGS, &mut lower, &mut config, |pose| legs(pose, Affine3A::IDENTITY));
    pack.add(format!("{FOLDER}/animation.cfg"), config);
    for (part, frames) in [("lower", lower), ("upper", upper), ("head", vec![Frame { mesh: head(), tags: Vec::new() }])]
    {
        pack.add(format!("{FOLDER}/{part}.md3"), md3::to_bytes(&frames));
        for (skin, ..) in SKINS {
            let lines =
                SURFACES.map(|(surface, material)| format!("{surface},{}\n", material.replace("default", skin)));
            pack.add(format!("{FOLDER}/{part}_{skin}.skin"), lines.concat());
        }
    }
    for (skin, armour, _) in SKINS {
        pack.paint(&format!("{FOLDER}/{skin}"), 4, |_| rgb(armour).extend(1.0));
        pack.icon(&format!("{FOLDER}/icon_{skin}"), head().turned(Vec3::Z, -65.0), rgb(armour));
    }
    let bot = |(name, (skin, ..)): (&&str, &(&str, u32, u32))| format!("{{\nname {name}\nmodel tremor/{skin}\n}}\n\n");
    pack.add("scripts/bots.txt", BOTS.iter().zip(SKINS.iter().cycle().skip(1)).map(bot).collect::<String>());
}

fn play<Pose>(clips: &[Clip<Pose>], frames: &mut Vec<Frame>, config: &mut String, draw: impl Fn(Pose) -> Frame) {
    for &(count, looping, rate, pose) in clips {
        *config += &format!("{} {count} {looping} {rate}\n", frames.len());
        let steps = if looping > 0 { count } else { (count - 1).max(1) };
        frames.extend((0..count).map(|frame| draw(pose(frame as f32 / steps as f32))));
    }
}

/// The places of two bones of one length between two points, with the joint towards `bend`. A bone lies along x.
fn limb(from: Vec3, to: Vec3, length: f32, bend: Vec3) -> [Affine3A; 2] {
    let to = from + (to - from).clamp_length_max(1.98 * length);
    let side = (to - from).cross(bend).normalize();
    let joint = from.midpoint(to)
        + side.cross(to - from).normalize() * (length * length - from.distance_squared(to) / 4.0).sqrt();
    [(from, joint), (joint, to)].map(|(start, end)| {
        let along = (end - start).normalize();
        Affine3A::from_mat3_translation(Mat3::from_cols(along, -side, side.cross(along)), start)
    })
}

fn legs(Legs { hips, ankles, lean }: Legs, whole: Affine3A) -> Frame {
    let pelvis = Affine3A::from_rotation_translation(Quat::from_rotation_y(lean), hips);
    let mut mesh = (bar(DARK, &[[-3.0, 2.5, 2.2], [0.0, 5.2, 3.2], [3.5, 4.2, 2.8]]).upright()
        + block(TeamGlow, [0.6, 2.4, 1.2]).at(3.1, 0.0, 1.0))
    .placed(pelvis);
    for (ankle, side) in ankles.into_iter().zip([1.0, -1.0]) {
        let [thigh, shin] = limb(hips + Vec3::Y * 4.0 * side, ankle, LEG_BONE, Vec3::new(1.0, 0.15 * side, 0.0));
        let calf = bar(PALE, &[[1.0, 2.0, 2.1], [4.0, 2.6, 2.9], [LEG_BONE, 1.9, 2.0]])
            + tube(DARK, 6, &[[-2.0, 2.0], [2.0, 2.0]]).turned(Vec3::Z, 90.0);
        let foot = slab(DARK, 4.4, &[[-3.0, -3.0], [6.0, -3.0], [5.5, -1.3], [1.5, 0.8], [-2.6, 0.8]]);
        let end = shin.transform_point3(Vec3::X * LEG_BONE);
        let foot = foot.turned(Vec3::Y, (5.0 * (end.z - GROUND)).min(45.0)).at(end.x, end.y, end.z);
        mesh = mesh
            + bar(Team, &[[0.0, 2.4, 2.7], [4.0, 2.9, 3.2], [11.0, 2.0, 2.2]]).placed(thigh)
            + calf.placed(shin)
            + foot;
    }
    Frame {
        mesh: mesh.placed(whole),
        tags: vec![("tag_torso", whole * pelvis * Affine3A::from_translation(Vec3::Z * 3.0))],
    }
}

fn torso(Arms { grip, pitch }: Arms) -> Frame {
    let chest = bar(Team, &[[4.0, 4.2, 3.0], [9.0, 6.6, 4.6], [14.0, 7.2, 4.4], [16.5, 4.5, 3.0]])
        + tube(STEEL, 6, &[[-1.0, 3.2], [5.0, 3.2]])
        + tube(DARK, 6, &[[16.0, 2.0], [18.5, 1.8]]);
    let plate = bar(PALE, &[[0.0, 4.6, 3.0], [1.4, 3.6, 2.2]]).at(4.2, 0.0, 11.8)
        + tube(TeamGlow, 6, &[[5.0, 1.5], [5.9, 1.3]]).at(0.0, 0.0, 11.8);
    let pack = block(DARK, [4.0, 8.0, 9.0]).at(-5.5, 0.0, 11.0)
        + block(TeamGlow, [0.6, 1.2, 6.0]).at(-7.6, 2.0, 11.0).paired();
    let shoulders = bar(PALE, &[[-3.6, 2.0, 1.6], [-2.0, 3.0, 2.8], [2.0, 3.0, 2.8], [3.6, 2.0, 1.6]])
        .turned(Vec3::X, -20.0)
        .at(0.0, 9.0, 14.6)
        .paired();
    let weapon = Affine3A::from_rotation_translation(Quat::from_rotation_y(pitch), grip);
    let mut mesh = chest.upright() + plate + pack + shoulders;
    for (hand, side) in [(weapon.transform_point3(Vec3::new(6.0, 1.0, 0.5)), 1.0), (grip, -1.0)] {
        let [upper, fore] = limb(Vec3::new(0.0, 8.5 * side, 13.5), hand, ARM_BONE, Vec3::new(-0.3, 0.5 * side, -1.0));
        let forearm = bar(Team, &[[-1.0, 1.6, 1.6], [2.0, 2.2, 2.2], [7.0, 1.6, 1.6]])
            + ball(DARK, 4, 2.2).at(ARM_BONE, 0.0, 0.0);
        mesh = mesh + tube(DARK, 5, &[[0.0, 1.8], [ARM_BONE, 1.5]]).placed(upper) + forearm.placed(fore);
    }
    Frame { mesh, tags: vec![("tag_head", Affine3A::from_translation(Vec3::Z * 17.5)), ("tag_weapon", weapon)] }
}

fn head() -> Mesh {
    let skull = bar(PALE, &[[-4.2, 2.4, 2.6], [-2.5, 3.6, 4.0], [2.5, 3.6, 4.0], [4.2, 2.8, 3.0]])
        + bar(DARK, &[[1.0, 3.75, 1.6], [4.5, 2.9, 1.5]]).at(0.0, 0.0, 0.3);
    let crest = slab(Team, 1.6, &[[-5.5, 2.0], [3.2, 3.4], [1.5, 4.9], [-5.5, 5.6]])
        + tube(Team, 6, &[[-4.3, 1.8], [4.3, 1.8]]).turned(Vec3::Z, 90.0).at(-0.8, 0.0, 0.0);
    (skull + crest + bar(TeamGlow, &[[2.0, 3.7, 0.7], [4.7, 2.6, 0.7]]).at(0.0, 0.0, 0.4)).at(0.5, 0.0, 4.2)
}
