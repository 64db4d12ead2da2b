//! Burns, holes and shadows on the world's surfaces.

use std::collections::VecDeque;

use glam::Vec3;
use temblor_module::abi::{PolyVert, ShaderId};

use super::axes_along;
use crate::{Cgame, Mod};

const MOST_PIECES: usize = 384;
const LIFETIME: i32 = 12_000;
const FADE_TIME: f32 = 1000.0;
const PROJECTION_DEPTH: f32 = 20.0;

/// A square of a material, to be pressed onto the world.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Decal {
    /// As [`Media::shader`](crate::Media::shader) takes it.
    pub shader: &'static str,
    pub origin: Vec3,
    pub normal: Vec3,
    pub radius: f32,
    pub color: [u8; 4],
}

/// The pieces of lasting decals, oldest first.
#[derive(Default)]
pub(crate) struct Marks(VecDeque<Piece>);

struct Piece {
    shader: ShaderId,
    corners: Vec<PolyVert>,
    color: [u8; 4],
    until: i32,
}

impl<M: Mod> Cgame<M> {
    /// Shows a decal for this frame.
    pub fn add_passing_decal(&self, decal: Decal) {
        self.project(decal, 0.0, |shader, corners| self.host.add_polygon(shader, &corners));
    }

    /// Shows it for a while.
    pub fn leave_decal(&mut self, decal: Decal) {
        if !self.settings.marks.is_on() {
            return;
        }
        let (roll, mut pieces) = (360.0 * self.random.unit(), std::mem::take(&mut self.marks.0));
        self.project(decal, roll, |shader, corners| {
            pieces.push_back(Piece { shader, corners, color: decal.color, until: self.now + LIFETIME })
        });
        pieces.drain(..pieces.len().saturating_sub(MOST_PIECES));
        self.marks.0 = pieces;
    }

    pub(super) fn add_marks(&mut self) {
        self.marks.0.retain(|piece| piece.until > self.now);
        for piece in &mut self.marks.0 {
            let left = (piece.until - self.now) as f32 / FADE_TIME;
            if left < 1.0 {
                piece
                    .corners
                    .iter_mut()
                    .for_each(|corner| corner.color = piece.color.map(|part| (f32::from(part) * left) as u8));
            }
            self.host.add_polygon(piece.shader, &piece.corners);
        }
    }

    fn project(&self, decal: Decal, roll: f32, mut piece: impl FnMut(ShaderId, Vec<PolyVert>)) {
        let Decal { origin, radius, color, .. } = decal;
        let Some(shader) = self.media.shader(decal.shader).filter(|_| radius > 0.0) else { return };
        let [normal, across, up] = axes_along(decal.normal, roll);
        let square =
            [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(|(x, y)| origin + (across * x + up * y) * radius);
        let corner = |&position: &Vec3| PolyVert {
            position,
            tex_coord: [across, up].map(|axis| 0.5 + (position - origin).dot(axis) / (2.0 * radius)),
            color,
        };
        self.host.project_mark(&square, -normal * PROJECTION_DEPTH, |points| {
            piece(shader, points.iter().map(corner).collect())
        });
    }
}
