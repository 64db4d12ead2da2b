//! Materials by name and handle, with what the host must know of each to cull, sort and mark.

use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use glam::Vec3;
use temblor_abi::ShaderId;
use temblor_formats::material::{FogLook, Reshape, Script, SurfaceParms, lookup_name};
use temblor_renderer::*;
use temblor_text::BString;

use super::{Assets, Upload};

/// Names that one level may ask for, found or not.
const MAX_NAMES: usize = 16384;
const MAX_NAME_LENGTH: usize = 255;

/// What a name is wanted for. It decides how a plain image is lit, and whether `$lightmap` has anything to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lighting {
    Lightmap,
    /// By the sum of so many lightmap layers, whose strengths change.
    Styled(u8),
    Vertex,
    White,
    Model,
    /// Whatever a module registers by name: pictures, sprites and marks.
    Flat,
}

/// How a look-up ended.
#[derive(Clone, Copy)]
pub(super) enum Found {
    Whole(MaterialId),
    /// The stages before a script's fault. Only skins show them.
    Partial(MaterialId),
    Nothing,
}

impl Found {
    pub(super) fn whole(self) -> Option<MaterialId> {
        if let Self::Whole(id) = self { Some(id) } else { None }
    }
}

#[derive(Default)]
pub(crate) struct Materials {
    /// A material's number is also its handle, and its place among those of equal sort.
    list: Vec<Material>,
    by_name: HashMap<(BString, Lighting), Found>,
    /// Of the script parsed last, as in Quake III, where every sky of a map shares one cloud layer.
    pub(crate) cloud_height: f32,
    /// Likewise.
    pub(crate) sun: Option<Vec3>,
}

pub(crate) struct Material {
    pub(crate) sort: f32,
    pub(crate) cull: Cull,
    pub(crate) reshape: Option<Reshape>,
    pub(crate) sky: Option<SkyLook>,
    pub(crate) fog: Option<FogLook>,
    pub(crate) surface: SurfaceParms,
    pub(crate) portal_range: f32,
    pub(crate) time_limit: Option<f32>,
    /// How far its deforms may move a vertex.
    pub(crate) reach: f32,
    pub(crate) has_stages: bool,
    /// Whether its geometry is drawn as the default material's is, so that light and fog can cover both at once.
    pub(crate) plain: bool,
    pub(crate) fades_in_fog: bool,
    pub(crate) reads_instance: bool,
    pub(crate) reads_time: bool,
    /// What is drawn in its place.
    remap: Option<MaterialId>,
    pub(crate) time_offset: f32,
    /// What a brush entity shows instead while its frame is not 0.
    pub(crate) alternate: Option<MaterialId>,
}

#[derive(Clone, Copy)]
pub(crate) struct SkyLook {
    /// For +x, −x, +y, −y, +z and −z.
    pub(crate) far_box: Option<[MaterialId; 6]>,
    pub(crate) is_dome: bool,
    /// The axis that it turns about, times the degrees in a second.
    pub(crate) spin: Vec3,
}

impl Materials {
    /// Shows where a material is missing.
    pub(crate) const DEFAULT: MaterialId = MaterialId(0);
    /// Fills with the vertex colour.
    pub(crate) const FILL: MaterialId = MaterialId(1);
    /// Adds red.
    pub(crate) const BEAM: MaterialId = MaterialId(2);
    /// The vertices' colour, added to what is behind.
    pub(crate) const MARKER: MaterialId = MaterialId(3);

    /// The material that a module's handle stands for.
    pub(crate) fn by_handle(&self, handle: ShaderId) -> MaterialId {
        u32::try_from(handle.0).ok().map(MaterialId).filter(|id| id.index() < self.list.len()).unwrap_or(Self::DEFAULT)
    }

    /// What is drawn where `id` is used.
    pub(crate) fn shown(&self, id: MaterialId) -> MaterialId {
        self[id].remap.unwrap_or(id)
    }
}

impl Index<MaterialId> for Materials {
    type Output = Material;

    fn index(&self, id: MaterialId) -> &Material {
        &self.list[id.index()]
    }
}

impl Assets {
    /// A script, or else an image with mipmaps that repeats.
    pub(crate) fn material(&mut self, name: &[u8], lighting: Lighting) -> Option<MaterialId> {
        self.find_material(name, lighting, true).whole()
    }

    pub(crate) fn register_shader(&mut self, name: &[u8], mipmaps: bool) -> ShaderId {
        self.find_material(name, Lighting::Flat, mipmaps).whole().map_or(ShaderId::NONE, |id| ShaderId(id.0 as i32))
    }

    pub(super) fn find_material(&mut self, name: &[u8], lighting: Lighting, mipmaps: bool) -> Found {
        let key = (lookup_name(name), lighting);
        if let Some(&found) = self.materials.by_name.get(&key) {
            return found;
        }
        if name.is_empty() || name.len() > MAX_NAME_LENGTH || self.materials.by_name.len() >= MAX_NAMES {
            return Found::Nothing;
        }
        let found = self.build_material(name, lighting, mipmaps);
        let alternate = self.adopted.get(&key.0).and_then(|script| script.alternate.clone());
        self.materials.by_name.insert(key, found);
        if let Some((id, alternate)) = found.whole().zip(alternate) {
            self.materials.list[id.index()].alternate = self.material(&alternate, lighting);
        }
        if self.materials.by_name.len() == MAX_NAMES {
            log::warn!("this level has asked for {MAX_NAMES} materials; no more will be found");
        }
        found
    }

    /// Draws `new` wherever `old` is used so far, with its time set back. Equal names undo that.
    pub(crate) fn remap_material(&mut self, old: &[u8], new: &[u8], time_offset: f32) {
        let old = lookup_name(old);
        for lighting in [Lighting::Lightmap, Lighting::Vertex, Lighting::White, Lighting::Model, Lighting::Flat] {
            let Some(&Found::Whole(from)) = self.materials.by_name.get(&(old.clone(), lighting)) else { continue };
            let Some(to) = self.material(new, lighting) else {
                return log::warn!("cannot remap {old} to {}: there is no such material", BString::from(new));
            };
            self.materials.list[from.index()].remap = (to != from).then_some(to);
            self.materials.list[to.index()].time_offset = time_offset;
        }
    }

    /// Adds a material with the settings of `script` and these stages.
    pub(super) fn add_material(&mut self, script: &Script, stages: Vec<Stage>, sky: Option<SkyLook>) -> MaterialId {
        // A sky's own triangles are culled by the host; what is drawn is a cube around the eye.
        let drawn_cull = if sky.is_some() { Cull::None } else { script.cull };
        let id = MaterialId(self.materials.list.len() as u32);
        self.films.cast(id, &stages);
        self.materials.list.push(Material {
            sort: script.sort.max(0.0),
            cull: script.cull,
            reshape: script.reshape,
            sky,
            fog: script.fog,
            surface: script.surface,
            portal_range: script.portal_range,
            time_limit: script.time_limit,
            reach: script.deforms.iter().map(Deform::reach).sum(),
            has_stages: !stages.is_empty(),
            plain: script.deforms.is_empty() && drawn_cull == Cull::Back && !script.polygon_offset,
            fades_in_fog: stages.iter().any(|stage| stage.fog_fade != FogFade::None),
            reads_instance: stages.iter().any(reads_instance),
            reads_time: !script.deforms.is_empty() || stages.iter().any(reads_time),
            remap: None,
            time_offset: 0.0,
            alternate: None,
        });
        let look = Look { cull: drawn_cull, polygon_offset: script.polygon_offset, deforms: script.deforms, stages };
        self.uploads.add(Upload::Material(Arc::new(look)));
        id
    }
}

fn reads_instance(stage: &Stage) -> bool {
    matches!(stage.color, ColorGen::Instance | ColorGen::OneMinusInstance)
        || matches!(stage.alpha, AlphaGen::Instance | AlphaGen::OneMinusInstance)
        || stage.tc_mods.contains(&TcMod::InstanceScroll)
}

fn reads_time(stage: &Stage) -> bool {
    matches!(stage.source, Source::Images { images, .. } if images.len() > 1)
        || matches!(stage.color, ColorGen::Wave(_))
        || matches!(stage.alpha, AlphaGen::Wave(_))
        || stage.tc_mods.iter().any(|change| !matches!(change, TcMod::Transform(_)))
}
