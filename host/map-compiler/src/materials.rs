//! What a material means to a compiler: contents, flags, size, colour and light.

use glam::{DVec2, Vec2, Vec3};
use temblor_abi::{Contents as C, SurfaceFlags as S};
use temblor_formats::image::{EXTENSIONS, Picture};
use temblor_formats::material::{Map, lookup_name};
use temblor_text::{BString, Tokens, number, text};

use crate::Setup;

pub(crate) const FLUIDS: C = C::WATER.union(C::SLIME).union(C::LAVA).union(C::FOG);
const SIZE_WITHOUT_IMAGE: f64 = 64.0;

/// The words of `surfaceparm`. Any contents but detail, structural and translucent also make a material not solid.
#[rustfmt::skip]
const PARMS: [(&str, C, S); 31] = [
    ("water", C::WATER, S::empty()), ("slime", C::SLIME, S::empty()), ("lava", C::LAVA, S::empty()), ("fog", C::FOG, S::empty()),
    ("playerclip", C::PLAYER_CLIP, S::empty()), ("monsterclip", C::MONSTER_CLIP, S::empty()), ("botclip", C::BOT_CLIP, S::empty()),
    ("nodrop", C::NO_DROP, S::empty()), ("origin", C::ORIGIN, S::empty()), ("areaportal", C::AREA_PORTAL, S::empty()),
    ("clusterportal", C::CLUSTER_PORTAL, S::empty()), ("donotenter", C::DO_NOT_ENTER, S::empty()),
    ("detail", C::DETAIL, S::empty()), ("structural", C::STRUCTURAL, S::empty()), ("trans", C::TRANSLUCENT, S::empty()),
    ("nonsolid", C::empty(), S::NON_SOLID), ("sky", C::empty(), S::SKY), ("slick", C::empty(), S::SLICK),
    ("ladder", C::empty(), S::LADDER), ("nodamage", C::empty(), S::NO_DAMAGE), ("noimpact", C::empty(), S::NO_IMPACT),
    ("nomarks", C::empty(), S::NO_MARKS), ("flesh", C::empty(), S::FLESH), ("nodraw", C::empty(), S::NO_DRAW),
    ("hint", C::empty(), S::HINT), ("nolightmap", C::empty(), S::NO_LIGHTMAP), ("metalsteps", C::empty(), S::METAL_STEPS),
    ("nosteps", C::empty(), S::NO_STEPS), ("alphashadow", C::empty(), S::ALPHA_SHADOW), ("nodlight", C::empty(), S::NO_DLIGHT),
    ("dust", C::empty(), S::DUST),
];

pub(crate) struct Material {
    pub(crate) name: BString,
    pub(crate) contents: C,
    pub(crate) flags: S,
    pub(crate) is_missing: bool,
    pub(crate) has_lightmap: bool,
    /// Its quads must stay whole, because they turn to the eye.
    pub(crate) is_sprite: bool,
    /// It moves its vertices, so it wants them this close.
    pub(crate) cell: Option<f64>,
    pub(crate) image: Option<Picture>,
    /// The mean of that image, from 0 to 1.
    pub(crate) color: Vec3,
    /// The light that it gives, as `q3map_surfacelight` counts it. A sky's comes from all directions.
    pub(crate) glow: Vec3,
    /// The way to each sun, and its light.
    pub(crate) suns: Vec<(Vec3, Vec3)>,
}

impl Material {
    pub(crate) fn load(name: BString, setup: Setup) -> Self {
        let key = lookup_name(&name);
        let script = setup.scripts.script(&key).map(|(script, _)| script);
        let settings = settings(setup.scripts.body(&key).unwrap_or_default());
        let values = |keyword: &'static str| {
            settings.iter().filter(move |(own, _)| own == keyword).map(|(_, values)| values.as_slice())
        };
        let first = |keyword| values(keyword).find_map(<[BString]>::first);
        let numbers = |values: &[BString]| {
            Vec::from_iter(values.iter().map(number::float).map(|value| if value.is_finite() { value } else { 0.0 }))
        };

        let parms = values("surfaceparm")
            .filter_map(|words| PARMS.iter().find(|row| words.first().is_some_and(|word| word == row.0)));
        let (mut contents, flags) =
            parms.fold((C::empty(), S::empty()), |(contents, flags), row| (contents | row.1, flags | row.2));
        let is_solid =
            (contents - C::DETAIL - C::STRUCTURAL - C::TRANSLUCENT).is_empty() && !flags.contains(S::NON_SOLID);
        contents.set(C::SOLID, is_solid);

        let maps = || script.iter().flat_map(|script| &script.stages).filter_map(|stage| stage.map.as_ref());
        let staged = maps().find_map(|map| if let Map::Images { names, .. } = map { names.first() } else { None });
        let image = [first("qer_editorimage"), Some(&name), staged]
            .into_iter()
            .flatten()
            .find_map(|name| read_image(name, setup));
        let color = image.as_ref().map_or(Vec3::splat(0.5), mean);
        let stated = values("q3map_lightrgb").find_map(|values| numbers(values).first_chunk().copied()).map(Vec3::from);
        let hue = stated.or_else(|| Some(mean(&read_image(first("q3map_lightimage")?, setup)?))).unwrap_or(color);
        let sun = |values: &[BString]| {
            let &[red, green, blue, strength, azimuth, elevation] = numbers(values).first_chunk()?;
            let [azimuth, elevation] = [azimuth, elevation].map(|angle| Vec2::from_angle(angle.to_radians()));
            Some(((azimuth * elevation.x).extend(elevation.y), brightest(Vec3::new(red, green, blue)) * strength))
        };
        Self {
            is_missing: script.is_none() && image.is_none(),
            has_lightmap: !flags.intersects(S::NO_LIGHTMAP | S::SKY)
                && (script.is_none() || maps().any(|map| *map == Map::Lightmap)),
            is_sprite: script.as_ref().is_some_and(|script| script.reshape.is_some()),
            cell: first("tesssize").map(|size| f64::from(number::float(size).max(32.0))),
            glow: brightest(hue)
                * first("q3map_skylight").or(first("q3map_surfacelight")).map_or(0.0, number::float).clamp(0.0, 1e6),
            suns: values("q3map_sun").chain(values("q3map_sunext")).filter_map(sun).collect(),
            name,
            contents,
            flags,
            image,
            color,
        }
    }

    pub(crate) fn size(&self) -> DVec2 {
        self.image
            .as_ref()
            .map_or(DVec2::splat(SIZE_WITHOUT_IMAGE), |image| DVec2::new(image.width as f64, image.height as f64))
    }

    /// The nearest texel, from 0 to 1.
    pub(crate) fn texel(&self, place: Vec2) -> glam::Vec4 {
        let Some(image) = &self.image else { return self.color.extend(1.0) };
        let [x, y] = [(place.x, image.width), (place.y, image.height)]
            .map(|(at, side)| (at.rem_euclid(1.0) * side as f32) as usize % side);
        glam::U8Vec4::from(image.pixels[y * image.width + x]).as_vec4() / 255.0
    }

    pub(crate) fn is_drawn(&self) -> bool {
        !self.flags.contains(S::NO_DRAW)
    }

    pub(crate) fn is_sky(&self) -> bool {
        self.flags.contains(S::SKY)
    }
}

/// A colour scaled so that its greatest part is 1. Black stands for white.
pub(crate) fn brightest(color: Vec3) -> Vec3 {
    if color.max_element() > 0.0 { color.max(Vec3::ZERO) / color.max_element() } else { Vec3::ONE }
}

/// Each line of a script as a keyword and its values, in lower case.
fn settings(body: &[u8]) -> Vec<(BString, Vec<BString>)> {
    let mut tokens = Tokens::new(body);
    let line = || {
        let keyword = tokens.find(|word| word.len() > 1)?.to_ascii_lowercase().into();
        Some((
            keyword,
            std::iter::from_fn(|| tokens.next_on_line()).map(|word| word.to_ascii_lowercase().into()).collect(),
        ))
    };
    std::iter::from_fn(line).collect()
}

fn read_image(name: &BString, setup: Setup) -> Option<Picture> {
    EXTENSIONS.iter().find_map(|extension| {
        Picture::decode(extension.as_bytes(), &(setup.files)(&text!(lookup_name(name), ".", *extension))?).ok()
    })
}

fn mean(image: &Picture) -> Vec3 {
    let sum = image.pixels.iter().map(|&pixel| glam::U8Vec4::from(pixel).as_dvec4()).sum::<glam::DVec4>();
    (sum.truncate() / (255.0 * image.pixels.len() as f64)).as_vec3()
}
