//! The cvars of the picture, which apply from the next frame on, and the figures of `r_speeds`.

use glam::Vec2;
use temblor_console::{CvarId, Cvars, cvar_table};
use temblor_scene::{Graphics, Options, Pvs, Speeds, Tally};
use temblor_text::color;

use crate::state::State;

/// The value of `cg_shadows` with which Quake III's cgames leave shadows to the engine.
const PROJECTED_SHADOWS: i32 = 3;
/// How the values of `r_textureMode` begin that show a texture's nearest texel.
const UNFILTERED: &[u8] = b"GL_NEAREST";
/// Maps are compiled for this many doublings of their light.
const USUAL_MAP_BITS: f32 = 2.0;

cvar_table! {
    /// The cvars of the picture.
    pub(crate) struct GraphicsCvars {
        /// The brightness of middle tones, from 0.5 to 3.
        gamma: "r_gamma" = "1", ARCHIVE;
        /// Multiplies the textures of the world and of models, from 1 to 4.
        intensity: "r_intensity" = "1", ARCHIVE;
        /// How many times strong light may double a texture's brightness, from 0 to 2.
        overbright_bits: "r_overBrightBits" = "0", ARCHIVE;
        /// How many times the map's light is doubled, from 0 to 4.
        map_overbright_bits: "r_mapOverBrightBits" = "2", ARCHIVE;
        /// The size at which the world is drawn, as a share of the window's, from 0.25 to 2.
        render_scale: "r_renderScale" = "1", ARCHIVE;
        /// Samples in each pixel of the world, to smooth its edges; 0 is off.
        multisample: "r_ext_multisample" = "0", ARCHIVE;
        /// Whether textures stay sharp at a slant.
        anisotropic: "r_ext_texture_filter_anisotropic" = "0", ARCHIVE;
        /// The most samples that this takes, from 1 to 16.
        max_anisotropy: "r_ext_max_anisotropy" = "16", ARCHIVE;
        /// Any mode that begins with GL_NEAREST shows textures unfiltered, which is faster in soft.
        texture_mode: "r_textureMode" = "GL_LINEAR_MIPMAP_LINEAR", ARCHIVE;
        /// The frames a second that soft holds by drawing the world smaller; 0 is off.
        target_rate: "r_targetFps" = "0", ARCHIVE;
        /// Whether soft dithers the picture down to 256 colours.
        retro: "r_retro" = "0", ARCHIVE;
        /// Whether lamps have flares.
        flares: "r_flares" = "0", ARCHIVE;
        /// Whether shots and power-ups light their surroundings.
        dynamic_lights: "r_dynamiclight" = "1", ARCHIVE;
        /// By how many levels of detail models are coarser, from -2 to 2.
        detail_bias: "r_lodbias" = "0", ARCHIVE;

        /// Whether to show what frames cost.
        speeds: "r_speeds" = "0";
        /// Whether to go on drawing only what may be seen from where you were.
        lock_pvs: "r_lockpvs" = "0", CHEAT;
        /// Whether to ignore the map's visibility table.
        no_vis: "r_novis" = "0", CHEAT;
        /// Whether to outline every triangle.
        show_triangles: "r_showtris" = "0", CHEAT;
    }
}

impl GraphicsCvars {
    fn read(&self, cvars: &Cvars) -> Graphics {
        let is_on = |id: CvarId| cvars[id].is_on();
        let within = |id: CvarId, least: f32, most: f32| least.max(cvars[id].float()).min(most);
        let mode = cvars[self.texture_mode].text().get(..UNFILTERED.len());
        Graphics {
            options: Options {
                gamma: within(self.gamma, 0.5, 3.0),
                intensity: within(self.intensity, 1.0, 4.0),
                light_scale: (within(self.map_overbright_bits, 0.0, 4.0) - USUAL_MAP_BITS).exp2(),
                light_ceiling: within(self.overbright_bits, 0.0, 2.0).exp2(),
                render_scale: within(self.render_scale, 0.25, 2.0),
                samples: within(self.multisample, 1.0, 16.0) as u32,
                anisotropy: if is_on(self.anisotropic) { within(self.max_anisotropy, 1.0, 16.0) as u32 } else { 1 },
                show_triangles: is_on(self.show_triangles),
                point_sampling: mode.is_some_and(|start| start.eq_ignore_ascii_case(UNFILTERED)),
                retro: is_on(self.retro),
                target_rate: within(self.target_rate, 0.0, 1000.0),
                ..Options::default()
            },
            flares: is_on(self.flares),
            no_dynamic_lights: !is_on(self.dynamic_lights),
            projected_shadows: cvars.get("cg_shadows").is_some_and(|cvar| cvar.int() == PROJECTED_SHADOWS),
            detail_bias: within(self.detail_bias, -2.0, 2.0) as isize,
            pvs: match (is_on(self.no_vis), is_on(self.lock_pvs)) {
                (true, _) => Pvs::Ignored,
                (false, true) => Pvs::Locked,
                (false, false) => Pvs::Followed,
            },
        }
    }
}

impl State {
    pub(crate) fn begin_screen(&mut self) {
        self.scene.begin_screen(self.graphics.read(&self.services.console().cvars));
    }

    /// At the right edge, from a quarter of the way down.
    pub(crate) fn draw_speeds(&mut self) {
        if !self.services.cvar(self.graphics.speeds).is_on() {
            return;
        }
        let rows = rows(self.scene.speeds());
        let mut pen = self.font.pen(&mut self.scene, self.services.cvar(self.settings.console_scale).float());
        let size = Vec2::new(rows[0].len() as f32, rows.len() as f32);
        let corner = Vec2::new(pen.grid.x - size.x - 1.0, (pen.grid.y / 4.0).round());
        pen.fill(corner - 0.5, size + 1.0, [0.0, 0.0, 0.0, 0.6]);
        for (number, row) in rows.iter().enumerate() {
            pen.write(corner + Vec2::Y * number as f32, color::glyphs(row.as_bytes()), None);
        }
    }
}

fn rows(Speeds { tally, surfaces, reuse, main, visibility, render, .. }: Speeds) -> [String; 9] {
    let Tally { draws, triangles, binds, calls } = tally;
    let [main, visibility, render] = [main, visibility, render].map(|time| format!("{:.2}", time.as_secs_f32() * 1e3));
    [
        ("draws", draws.to_string()),
        ("triangles", triangles.to_string()),
        ("binds", binds.to_string()),
        ("calls", calls.to_string()),
        ("surfaces", surfaces.to_string()),
        ("lists reused", format!("{:.0}%", reuse * 100.0)),
        ("main ms", main),
        ("visibility ms", visibility),
        ("render ms", render),
    ]
    .map(|(name, value)| format!("{name:13}{value:>8}"))
}
