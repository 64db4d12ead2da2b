//! How a name becomes a material: from its script, or else from the image of that name.

use glam::Vec3;
use temblor_formats::material::{Clouds, Map, Script, ScriptStage, Sky, lookup_name, sort};
use temblor_renderer::*;
use temblor_text::ByteSlice;

use super::images::PLACEHOLDER;
use super::materials::Found;
use super::{Assets, Lighting, SkyLook};

/// The endings of a sky box's images for +x, −x, +y, −y, +z and −z.
const SKY_FACES: [&str; 6] = ["rt.tga", "lf.tga", "bk.tga", "ft.tga", "up.tga", "dn.tga"];

fn settings(sort: f32, cull: Cull) -> Script {
    Script { sort, cull, ..Script::default() }
}

impl Assets {
    /// In the order of the constants of [`Materials`](super::Materials).
    pub(super) fn add_built_in_materials(&mut self) {
        self.add_placeholder_image();
        let white = Stage::new(Source::White);
        let beam = Stage { color: ColorGen::Constant(Vec3::X), blend: Blend::ADD, depth_write: false, ..white };
        for (settings, stage) in [
            (settings(sort::OPAQUE, Cull::Back), Stage::new(Source::image(PLACEHOLDER))),
            (settings(sort::OPAQUE, Cull::Back), Stage { color: ColorGen::Vertex, ..white }),
            (settings(sort::BLENDED, Cull::None), beam),
            (settings(sort::BLENDED, Cull::None), Stage { color: ColorGen::Vertex, ..beam }),
        ] {
            self.add_material(&settings, vec![stage], None);
        }
    }

    pub(super) fn build_material(&mut self, name: &[u8], lighting: Lighting, mipmaps: bool) -> Found {
        let adopted = self.adopted.get(name).map(|script| (script.clone(), "a map or a model"));
        let Some((script, file)) = adopted.or_else(|| self.scripts.script(&lookup_name(name))) else {
            return self.plain_image_material(name, lighting, mipmaps).map_or(Found::Nothing, Found::Whole);
        };
        let file = file.to_owned();
        let mut fault = script.fault.as_ref().map(ToString::to_string);
        let mut stages = Vec::new();
        for ScriptStage { map, stage } in &script.stages {
            let Some(map) = map else { break };
            match self.source(map, lighting) {
                Ok(source) => stages.push(Stage { source, ..*stage }),
                // As in Quake III, the stages before a missing film still count.
                Err(cause) if matches!(map, Map::Film(_)) => {
                    log::warn!("{file}: material {}: {cause}", name.as_bstr());
                    break;
                }
                Err(cause) => {
                    fault = Some(cause);
                    break;
                }
            }
        }
        if let Some(fault) = fault {
            log::warn!("{file}: material {}: {fault}", name.as_bstr());
            return if stages.is_empty() {
                Found::Nothing
            } else {
                Found::Partial(self.add_material(&script, stages, None))
            };
        }
        self.materials.sun = script.sun.or(self.materials.sun);
        // The box comes first so that it sorts before the clouds.
        let sky = script.sky.as_ref().map(|sky| self.sky(sky));
        Found::Whole(self.add_material(&script, stages, sky))
    }

    fn source(&mut self, map: &Map, lighting: Lighting) -> Result<Source, String> {
        Ok(match map {
            Map::Lightmap if lighting == Lighting::Lightmap => Source::Lightmap,
            Map::Lightmap if let Lighting::Styled(layers) = lighting => {
                Source::StyledLightmap { layers: layers.into() }
            }
            Map::Lightmap | Map::White => Source::White,
            Map::Film(name) => Source::image(self.film(name).map_err(|cause| cause.to_string())?),
            Map::Images { names, rate, wrap, mipmaps } => {
                let images = names
                    .iter()
                    .map(|name| self.image(name, *wrap, *mipmaps).ok_or_else(|| format!("there is no image {name}")));
                Source::Images { images: images.collect::<Result<_, _>>()?, rate: *rate }
            }
        })
    }

    fn sky(&mut self, sky: &Sky) -> SkyLook {
        if let Clouds::Shell(height) = sky.clouds {
            self.materials.cloud_height = height;
        }
        let images = sky
            .far_box
            .as_ref()
            .map(|base| SKY_FACES.map(|ending| self.image(&[base, ending.as_bytes()].concat(), Wrap::Clamp, true)));
        // Many scripts name a box that never existed, so a missing first image quietly means none.
        let far_box = images.filter(|images| images[0].is_some()).map(|images| {
            images.map(|image| {
                let stage = Stage::new(Source::image(image.unwrap_or(PLACEHOLDER)));
                self.add_material(&settings(sort::SKY, Cull::None), vec![stage], None)
            })
        });
        SkyLook { far_box, is_dome: sky.clouds == Clouds::Dome, spin: sky.spin }
    }

    fn plain_image_material(&mut self, name: &[u8], lighting: Lighting, mipmaps: bool) -> Option<MaterialId> {
        let wrap = if mipmaps { Wrap::Repeat } else { Wrap::Clamp };
        self.image(name, wrap, mipmaps).map(|image| self.image_material(image, lighting))
    }

    pub(super) fn image_material(&mut self, image: ImageId, lighting: Lighting) -> MaterialId {
        let image = Stage::new(Source::image(image));
        let stages = match lighting {
            Lighting::Lightmap | Lighting::Styled(_) => {
                vec![image, Stage { blend: Blend::FILTER, depth_write: false, ..Stage::new(Source::Lightmap) }]
            }
            Lighting::Vertex => vec![Stage { color: ColorGen::Vertex, ..image }],
            Lighting::White => vec![image],
            Lighting::Model => vec![Stage { color: ColorGen::Diffuse, ..image }],
            Lighting::Flat => vec![Stage {
                color: ColorGen::Vertex,
                alpha: AlphaGen::Vertex,
                fog_fade: FogFade::Alpha,
                blend: Blend::ALPHA,
                depth_test: DepthTest::Always,
                depth_write: false,
                ..image
            }],
        };
        let sort = if lighting == Lighting::Flat { sort::BLENDED } else { sort::OPAQUE };
        self.add_material(&settings(sort, Cull::Back), stages, None)
    }
}
