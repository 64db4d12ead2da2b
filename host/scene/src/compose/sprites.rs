//! The sprites of Quake and Quake II, which modules register and place as models.

use glam::{Vec2, Vec3};
use temblor_abi::{Bounds, RefEntity};
use temblor_formats::model::{Card, Facing, Sprite};
use temblor_renderer::{MaterialId, Vertex};

use super::autosprite::{SPRITE_INDEXES, sprite};
use super::{Owner, Piece, ViewBuilder};

impl ViewBuilder<'_> {
    pub(super) fn add_card(
        &mut self,
        entity: &RefEntity,
        model: &Sprite,
        card: usize,
        material: MaterialId,
        owner: Owner,
    ) {
        let (view, [_, own_left, own_up]) = (self.camera.facing(&temblor_renderer::Instance::WORLD), entity.axes);
        let upright = |forward: Vec3| (Vec3::Z.cross(forward).normalize_or_zero(), Vec3::Z);
        let (left, up) = match model.facing {
            Facing::Upright => upright(view.forward),
            Facing::UprightToEye => upright(entity.origin - self.camera.origin),
            Facing::Parallel => (view.left, view.up),
            Facing::Fixed => (own_left.normalize_or_zero(), own_up.normalize_or_zero()),
            Facing::Rolled => {
                let Vec2 { x: cos, y: sin } = Vec2::new(own_up.z, own_left.z).normalize_or(Vec2::X);
                (view.left * cos - view.up * sin, view.up * cos + view.left * sin)
            }
        };
        let Card { corner, size, .. } = model.cards[card];
        let (left, up, half) = (left * own_left.length(), up * own_up.length(), size / 2.0);
        let position = entity.origin - left * (corner.x + half.x) + up * (corner.y - half.y);
        let bounds = Bounds::POINT.moved(position).grown((left * half.x + up * half.y).length());
        if self.frustum.meets(bounds) {
            let middle = Vertex { position, normal: -view.forward, color: [255; 4], ..Vertex::default() };
            let piece = self.shape(material, owner, sprite(middle, left * half.x, up * half.y), SPRITE_INDEXES);
            self.add(Piece { fog: self.fog_at(bounds), ..piece }, owner);
        }
    }
}
