//! The map's surfaces: the world and brush models, with the dynamic lights that fall on them.

use glam::Vec3;
use temblor_abi::Bounds;
use temblor_formats::material::sort;
use temblor_renderer::{Light, MaterialId};

use super::{Owner, Piece, ViewBuilder};
use crate::geometry::Clipper;
use crate::visibility::Lists;
use crate::world::{Surface, SurfaceShape, World};

impl ViewBuilder<'_> {
    pub(super) fn add_world(&mut self, world: &World, lists: &Lists, clipper: &mut Clipper) {
        let surface = |&place: &u32| &world.surfaces[place as usize];
        let materials = &self.assets.materials;
        let alike = |one: &u32, other: &u32| {
            (surface(one).material, surface(one).fog) == (surface(other).material, surface(other).fog)
        };
        for run in lists.surfaces.chunk_by(alike) {
            let surfaces = run.iter().map(surface);
            let &Surface { material, fog, .. } = surface(&run[0]);
            match materials[materials.shown(material)].sky {
                Some(look) => {
                    let windows = surfaces.flat_map(|surface| world.triangles(surface));
                    let patches = self.sky_patches(windows, look, clipper);
                    self.add_sky(&patches, material, look, fog, lists.depth);
                }
                None if self.list.is_ungrouped => surfaces.for_each(|surface| {
                    self.add_surface(world, surface, material, Owner { rank: surface.rank, ..Owner::WORLD });
                }),
                None => surfaces.for_each(|surface| self.add_surface(world, surface, material, Owner::WORLD)),
            }
        }
    }

    pub(super) fn add_surface(&mut self, world: &World, surface: &Surface, material: MaterialId, owner: Owner) {
        let piece = Piece { material, mesh: world.mesh_id, indexes: surface.indexes, fog: surface.fog };
        let piece = self.reshaped_if_asked(piece, owner, &world.mesh, surface.vertices.clone());
        self.add(piece, owner);
        let (materials, instance) = (&self.assets.materials, &self.frame.instances[owner.instance as usize]);
        if materials[material].sort > sort::OPAQUE || materials[material].surface.no_lights {
            return;
        }
        for (number, light) in (self.lights.first..).zip(&self.contents.lights) {
            if reaches(Light { origin: instance.local_point(light.origin), ..*light }, surface) {
                self.list.add_light(materials, piece, owner, number);
            }
        }
    }
}

fn reaches(light: Light, surface: &Surface) -> bool {
    let column = Vec3::new(0.5, 0.5, 1.0) * light.radius;
    surface.bounds.touches(Bounds::new(light.origin - column, light.origin + column))
        && !matches!(surface.shape, SurfaceShape::Planar(plane) if plane.height(light.origin).abs() > light.radius)
}
