//! Mirrors, and surfaces that show another place.

use temblor_module::abi::{EntityId, ServerFlags};
use temblor_rules::wire::{EntityKind, direction_to_byte};

use crate::objects::Kind;
use crate::{Game, Keys, Mod};

impl<M: Mod> Game<M> {
    /// A camera keeps its settings in the fields where its surface will send them.
    pub(super) fn spawn_camera(&mut self, id: EntityId, keys: &Keys) -> Option<Kind> {
        let camera = &mut self.entities[id].state;
        camera.event_parm = direction_to_byte(keys.direction());
        camera.frame = [(1, 25), (2, 75)].into_iter().find(|&(bit, _)| keys.flag(bit)).map_or(0, |(_, spin)| spin);
        camera.powerups = (!keys.flag(4)).into();
        camera.client_num = (keys.float("roll", 0.0) * 256.0 / 360.0) as i32 & 255;
        Some(Kind::Marker)
    }

    pub(super) fn connect_portal(&mut self, id: EntityId) {
        let camera = self.pick_target(id).unwrap_or(id);
        let (mut settings, eye) = (self.entities[camera].state, self.entities[camera].shared.origin);
        if let Some(subject) = self.pick_target(camera) {
            settings.event_parm = direction_to_byte((self.entities[subject].shared.origin - eye).normalize_or_zero());
        }
        let surface = &mut self.entities[id];
        (settings.number, settings.kind, settings.pos) = (id, EntityKind::Portal.wire(), surface.state.pos);
        (settings.origin, settings.origin2) = (surface.shared.origin, eye);
        (surface.state, surface.shared.server_flags) = (settings, ServerFlags::PORTAL);
        self.entities.link(id);
    }
}
