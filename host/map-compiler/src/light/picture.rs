//! A picture of the lit map, for menus and loading screens.

use glam::{Vec2, Vec3};
use temblor_abi::angles::Basis;
use temblor_formats::image::Picture;

use super::Stage;
use super::tracer::Hit;
use crate::Workers;

/// Menus stretch it to four by three.
const SIDE: usize = 512;
const HALF_VIEW: Vec2 = Vec2::new(1.0, 0.75);

impl Stage<'_> {
    pub(super) fn picture(&self, workers: Workers) -> Picture {
        let of_class = |class: &&str| self.level.entities.iter().find(|entity| entity.is(class));
        let place = ["info_player_intermission", "info_player_deathmatch", "info_player_start"]
            .iter()
            .find_map(of_class)
            .unwrap_or(self.level.world());
        let eye = place.vector("origin").unwrap_or_default().as_vec3() + Vec3::Z * 26.0;
        let forward = self
            .level
            .aim_of(place)
            .map_or(Basis::new(place.angles()).forward, |aim| aim.as_vec3().normalize_or(Vec3::X));
        let right = forward.cross(Vec3::Z).normalize_or(Vec3::Y);
        let row = |y: usize| {
            let pixel = |x: usize| {
                let places = [0.25, 0.75]
                    .into_iter()
                    .flat_map(|down| [0.25, 0.75].map(|across| Vec2::new(x as f32 + across, y as f32 + down)));
                let ways = places
                    .map(|place| (place * 2.0 / SIDE as f32 - 1.0) * HALF_VIEW)
                    .map(|place| forward + right * place.x + forward.cross(right) * place.y);
                (ways.map(|way| self.seen(eye, way.normalize())).sum::<Vec3>() * 255.0 / 4.0)
                    .as_u8vec3()
                    .extend(255)
                    .to_array()
            };
            (0..SIDE).map(pixel).collect::<Vec<_>>()
        };
        Picture { width: SIDE, height: SIDE, pixels: workers.map("picture", SIDE, row).concat() }
    }

    fn seen(&self, eye: Vec3, way: Vec3) -> Vec3 {
        match self.tracer.nearest(eye, way) {
            // Its image is taken for a panorama from the zenith down.
            Some(Hit { material, .. }) if material.is_sky() => {
                material.texel(Vec2::new(0.5, 0.5 - 0.49 * way.z)).truncate()
            }
            Some(Hit { material, texture, lightmap: Some((page, place)) }) => {
                let light = (self.stored(page, place) + self.ambient).max(self.least) / 64.0;
                material.texel(texture).truncate() * light / light.max_element().max(1.0)
            }
            Some(Hit { material, texture, .. }) if material.is_drawn() => material.texel(texture).truncate(),
            _ => Vec3::ZERO,
        }
    }
}
