//! A player model that stands in a menu.

use temblor_canvas::{Style, palette};
use temblor_module::Rect;
use temblor_module::abi::angles::Basis;
use temblor_module::abi::{ModelId, RefDef, RefEntity, RenderFlags, SkinId, Vec3, ViewFlags};
use temblor_module::text::{plain_text, text};
use temblor_module::ui::Host;
use temblor_rules::wire::Animation;
use temblor_rules::{Animations, Clip};

use super::Brush;
use super::brush::middle;
use crate::catalog::Outfit;

const WEAPON: &str = "models/weapons2/railgun/railgun.md3";
/// From the eye to the figure, and how much of the world fits the picture there.
const DISTANCE: f32 = 180.0;
const VIEW_HEIGHT: f32 = 68.0;
const VIEW_WIDTH: f32 = 58.0;
/// A warm lamp in front and a cool one behind: their places from the figure, their reach and their colours.
const LAMPS: [(Vec3, f32, [f32; 3]); 2] =
    [(Vec3::new(-80.0, 70.0, 70.0), 260.0, [1.0, 0.85, 0.7]), (Vec3::new(20.0, -90.0, 20.0), 240.0, [1.0, 0.5, 0.15])];

#[derive(Clone, Copy)]
pub(super) struct Figure {
    /// Legs, torso and head.
    parts: [(ModelId, SkinId); 3],
    /// Of the legs and of the torso.
    clips: [Clip; 2],
}

impl Figure {
    pub(super) fn load(host: &Host, outfit: &Outfit) -> Option<Self> {
        let animations = Animations::parse(&plain_text(&host.read_file(outfit.file("animation.cfg"))?)).ok()?;
        let part = |name: &str| {
            let skin = host.register_skin(outfit.file(text!(name, "_", outfit.skin, ".skin")))?;
            Some((host.register_model(outfit.file(text!(name, ".md3")))?, skin))
        };
        let clips = [Animation::Idle, Animation::Stand].map(|animation| animations.clip(animation));
        Some(Self { parts: [part("lower")?, part("upper")?, part("head")?], clips })
    }
}

impl Brush<'_> {
    /// A player who holds a railgun that glows in `color`, turned by `yaw` degrees from facing the eye.
    pub fn figure(&self, place: Rect, outfit: &Outfit, yaw: f32, color: [u8; 4]) {
        let Some(Figure { parts, clips }) = self.media.figure(outfit) else {
            let style = Style::new(13.0).flat().centered().verbatim().colored(palette::MUTED).elided(place.width);
            self.canvas.text(place.x + place.width / 2.0, middle(place), style, text!("No model ", outfit.name()));
            return;
        };
        let (host, origin) = (&self.host, Vec3::new(DISTANCE, 0.0, -5.0));
        let (flags, axes) =
            (RenderFlags::LIGHTING_ORIGIN | RenderFlags::NO_SHADOW, Basis::new(Vec3::Y * (180.0 + yaw)).axes());
        let bare = RefEntity { origin, lighting_origin: origin, axes, flags, color, ..<_>::default() };
        let [legs, torso, head] = parts.map(|(model, custom_skin)| RefEntity { model, custom_skin, ..bare });
        let legs = self.animated(legs, clips[0]);
        let torso = self.attached(self.animated(torso, clips[1]), &legs, "tag_torso");
        let weapon = RefEntity { model: host.register_model(WEAPON).unwrap_or_default(), ..bare };
        host.clear_scene();
        for part in [legs, torso, self.attached(head, &torso, "tag_head"), self.attached(weapon, &torso, "tag_weapon")]
        {
            host.add_entity(&part);
        }
        LAMPS.into_iter().for_each(|(offset, reach, color)| host.add_light(origin + offset, reach, color));

        let zoom = (VIEW_HEIGHT / place.height).max(VIEW_WIDTH / place.width);
        let [fov_x, fov_y] =
            [place.width, place.height].map(|side| 2.0 * (side * zoom / 2.0).atan2(DISTANCE).to_degrees());
        let [x, y, width, height] =
            [place.x, place.y, place.width, place.height].map(|units| (units * self.canvas.scale) as i32);
        let (time, flags) = (self.now, ViewFlags::NO_WORLD);
        host.render_scene(&RefDef {
            x,
            y,
            width,
            height,
            fov_x,
            fov_y,
            axes: Vec3::AXES,
            time,
            flags,
            ..<_>::default()
        });
    }

    fn animated(&self, part: RefEntity, clip: Clip) -> RefEntity {
        let (step, into) = (self.now.abs() / clip.period, self.now.abs() % clip.period);
        let back_lerp = 1.0 - into as f32 / clip.period as f32;
        RefEntity { old_frame: clip.frame(step), frame: clip.frame(step + 1), back_lerp, ..part }
    }

    fn attached(&self, part: RefEntity, carrier: &RefEntity, tag: &str) -> RefEntity {
        let tag = self.host.tag(carrier, tag);
        let turned = |local: Vec3| carrier.axes[0] * local.x + carrier.axes[1] * local.y + carrier.axes[2] * local.z;
        RefEntity { origin: carrier.origin + turned(tag.origin), axes: tag.axes.map(turned), ..part }
    }
}
