//! Icons, which are small pictures of the models themselves.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Paint;
use super::mesh::Mesh;
use crate::Pack;
use crate::images::rgb;

const SIDE: usize = 64;
/// The picture is first drawn this large.
const CANVAS: usize = 192;
const OUTLINE: f32 = 0.05;

impl Pack {
    /// Seen from its right side, and leaning towards `tint`.
    pub(super) fn icon(&mut self, path: &str, mesh: Mesh, tint: Vec3) {
        let [min, max] = mesh.bounds();
        let middle = -min.midpoint(max);
        let mesh = mesh.at(middle.x, middle.y, middle.z).scaled(1.8 / (max - min).xz().max_element());
        let place_of =
            |at: usize| (Vec2::new((at % CANVAS) as f32, (at / CANVAS) as f32) + 0.5) * 2.0 / CANVAS as f32 - 1.0;
        let mut canvas: Vec<Option<(f32, Vec3)>> = vec![None; CANVAS * CANVAS];
        for face in mesh.0.iter().filter(|face| face.normal().y < -0.01) {
            let (normal, first) = (face.normal(), face.corners[0]);
            let shade = 0.8 + 0.3 * normal.dot(Vec3::new(-0.3, -0.5, 0.8));
            let color = match face.paint {
                Paint::Lit(tone) => tone.color().lerp(tint, 0.55) * shade,
                Paint::Glow(tone) => tone.color().lerp(Vec3::ONE, 0.15) * (0.5 + 0.5 * shade),
                Paint::Team => tint * shade,
                Paint::TeamGlow => Vec3::ONE,
                Paint::Haze(_) | Paint::Flash => continue,
            };
            let edges = || face.corners.iter().zip(face.corners.iter().cycle().skip(1));
            for (place, pixel) in canvas.iter_mut().enumerate().map(|(at, pixel)| (place_of(at), pixel)) {
                let depth = first.y - normal.xz().dot(place - first.xz()) / normal.y;
                if edges().all(|(from, to)| (to - from).xz().perp_dot(place - from.xz()) >= 0.0)
                    && pixel.is_none_or(|(nearest, _)| depth < nearest)
                {
                    *pixel = Some((depth, color));
                }
            }
        }
        let seen = |place: Vec2| {
            let at =
                Some((place + 1.0) / 2.0 * CANVAS as f32).filter(|_| place.abs().max_element() < 0.999)?.as_usizevec2();
            canvas[at.y * CANVAS + at.x].map(|(_, color)| color)
        };
        let is_near = |place: Vec2| {
            (0..8u8).any(|way| seen(place + Vec2::from_angle(f32::from(way) * 0.785) * OUTLINE).is_some())
        };
        self.paint(path, SIDE, |place| {
            seen(place).map_or_else(|| rgb(0x141826).extend(is_near(place).into()), |color| color.extend(1.0))
        });
    }
}
