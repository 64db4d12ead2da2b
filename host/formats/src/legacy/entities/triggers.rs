//! Volumes that act on players, and what passes a signal on.

use glam::Vec3;
use temblor_abi::{Bounds, Contents};
use temblor_text::ByteSlice;

use super::{Entity, Part, Rewriter, Solidity};
use crate::bsp::Game;

/// Quake limits each part of a velocity.
const FASTEST: f32 = 2000.0;
/// About the origin of Quake II's teleporter: what sets it off, and the light that stands in for its sparks.
const TELEPORTER: Bounds = Bounds::new(Vec3::new(-8.0, -8.0, 8.0), Vec3::new(8.0, 8.0, 24.0));
const GLOW: Bounds = Bounds::new(Vec3::new(-18.0, -18.0, -24.0), Vec3::new(18.0, 18.0, 48.0));

impl Rewriter<'_> {
    pub(super) fn trigger(&mut self, number: usize) -> Option<()> {
        let (old, is_quake) = (self.old[number], self.game == Game::Quake);
        let volume = self
            .part(old, Solidity::Box(Contents::TRIGGER))
            .map(|part| Part { bounds: part.bounds.grown(1.0), ..part });
        let named = |class| Entity::of(class).with_keys(old, &["origin", "targetname"]);
        let wait = if old.class() == "trigger_multiple" { old.number("wait", 0.2) } else { -1.0 };
        let (mut new, part) = match old.class().to_str().ok()? {
            // One with a name works only just after it is used, which is for monsters.
            "trigger_teleport" if old.get("targetname").is_none() => {
                return self.add(Entity::of("trigger_teleport").with_keys(old, &["origin", "target"]), Some(volume?));
            }
            "misc_teleporter" => {
                let made = |bounds: Bounds, solidity| {
                    Some(Part { source: None, bounds: bounds.moved(old.origin()), solidity })
                };
                self.add(Entity::of("func_static"), made(GLOW, Solidity::Glow));
                return self.add(
                    Entity::of("trigger_teleport").with_keys(old, &["target"]),
                    made(TELEPORTER, Solidity::Box(Contents::TRIGGER)),
                );
            }
            "trigger_push" => {
                let velocity = old.direction() * old.number("speed", 1000.0) * 10.0;
                let velocity =
                    if is_quake { velocity.clamp(Vec3::splat(-FASTEST), Vec3::splat(FASTEST)) } else { velocity };
                return self.add(named("trigger_push").with("velocity", velocity), Some(volume?));
            }
            "trigger_hurt" => {
                let flags = if is_quake { 16 } else { old.flags(1 | 2 | 4 | 8 | 16) };
                return self
                    .add(named("trigger_hurt").with("dmg", old.number("dmg", 5.0)).with_flags(flags), Some(volume?));
            }
            "trigger_multiple" | "trigger_once" | "trigger_secret" if is_quake && old.number("health", 0.0) > 0.0 => {
                // A button that is shot, and has no way to go.
                let part = self.part(old, Solidity::Box(Contents::SOLID))?;
                let button = named("func_button")
                    .with("health", 1.0)
                    .with("wait", wait)
                    .with("lip", part.bounds.max.x - part.bounds.min.x + 2.0);
                (button, Some(part))
            }
            "trigger_multiple" | "trigger_once" | "trigger_secret" => {
                let is_touched = !old.flag(if is_quake { 1 } else { 2 });
                let solidity = Solidity::Box(if is_touched { Contents::TRIGGER } else { Contents::empty() });
                (named("trigger_multiple").with("wait", wait), Some(Part { solidity, ..volume? }))
            }
            "trigger_relay" => (named("target_relay"), None),
            "trigger_counter" => (named("target_counter").with("count", old.number("count", 2.0)), None),
            "trigger_always" => (named("trigger_always"), None),
            "func_timer" => {
                let timer =
                    named("func_timer").with("wait", old.number("wait", 1.0)).with("random", old.number("random", 0.0));
                (timer.with_flags(old.flags(1)), None)
            }
            "target_laser" => {
                let laser = named("target_laser").with_keys(old, &["angle", "angles", "dmg", "target"]);
                return self.add(laser.with_flags(old.flags(1)), None);
            }
            _ => return None,
        };
        self.aim(&mut new, old);
        self.add(new, part)
    }
}
