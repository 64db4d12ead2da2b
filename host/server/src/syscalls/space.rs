//! Entities in the world.

use temblor_abi::syscall::Space;
use temblor_abi::{Bool, Contents, SharedEntity};
use temblor_services::read_box;
use temblor_text::{ByteSlice, number};
use temblor_vm::{Call, Fault};
use temblor_world::{Area, Path};

use crate::game_data::GameData;
use crate::level::{DebugPolygon, Level, number_of};

const MAX_POLYGONS: usize = 4096;
const MAX_CORNERS: usize = 64;

/// Takes a pointer to an entity, and writes back what `change` makes of it.
fn edit(
    call: &mut Call<'_>,
    change: impl FnOnce(&mut SharedEntity, &mut Call<'_>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let at = call.ptr()?;
    let mut entity = call.memory.read(at)?;
    change(&mut entity, call)?;
    call.memory.write(at, &entity)
}

impl Level {
    pub(super) fn serve(&mut self, which: Space, call: &mut Call<'_>) -> Result<i32, Fault> {
        match which {
            Space::LocateGameData => self.data = GameData::read(call)?,
            Space::LinkEntity => edit(call, |entity, _| self.link(entity))?,
            Space::UnlinkEntity => edit(call, |entity, _| {
                entity.shared.linked = Bool::FALSE;
                number_of(entity).map(|index| self.links.unlink(index))
            })?,
            Space::SetBrushModel => edit(call, |entity, call| self.set_brush_model(entity, &call.string()?))?,
            // No known game uses capsules, so they collide as their boxes.
            Space::Trace | Space::TraceCapsule => {
                let (to, start, bounds, end, pass) =
                    (call.ptr()?, call.value()?, read_box(call)?, call.value()?, call.word()?);
                let path = Path { start, end, bounds, mask: call.word()? };
                call.memory.write(to, &self.trace(&call.memory, path, pass)?)?;
            }
            Space::EntityContact | Space::EntityContactCapsule => {
                return Ok(self.touches(read_box(call)?, &call.value()?)?.into());
            }
            Space::PointContents => {
                let (point, pass) = (call.value()?, call.word()?);
                return Ok(self.point_contents(&call.memory, point, pass)?.bits().cast_signed());
            }
            Space::EntitiesInBox => {
                let (bounds, to, room) = (read_box(call)?, call.ptr()?, call.length()?);
                let found = self.entities_in(&call.memory, bounds).take(room).collect::<Result<Vec<_>, _>>()?;
                call.memory.write_all(to, &found)?;
                return Ok(found.len() as i32);
            }
            Space::InPvs | Space::InPvsIgnorePortals => {
                return Ok(self.in_pvs(call.value()?, call.value()?, which == Space::InPvs).into());
            }
            Space::AreasConnected => {
                let areas = u8::try_from(call.int()?).ok().zip(u8::try_from(call.int()?).ok());
                return Ok(areas.is_some_and(|(a, b)| self.portals.connected(Area(a), Area(b))).into());
            }
            Space::AdjustAreaPortal => {
                let door = self.links.last_link(number_of(&call.value()?)?).whereabouts(&self.map.world);
                match (door.areas, call.flag()?) {
                    ([Some(a), Some(b)], true) => self.portals.open(a, b),
                    ([Some(a), Some(b)], false) => self.portals.close(a, b).map_err(Fault::abort)?,
                    _ => {}
                }
            }
            Space::DebugPolygonCreate => {
                let (color, count) = (call.int()?, call.index("count of corners", MAX_CORNERS + 1)?);
                let at = call.ptr()?;
                let corners = call.memory.read_all(at, count)?.collect();
                if self.polygons.len() < MAX_POLYGONS {
                    let id = self.polygons.last_key_value().map_or(1, |(last, _)| last.wrapping_add(1).max(1));
                    self.polygons.insert(id, DebugPolygon { color, corners });
                    return Ok(id);
                }
            }
            Space::DebugPolygonDelete => drop(self.polygons.remove(&call.int()?)),
        }
        Ok(0)
    }

    fn set_brush_model(&mut self, entity: &mut SharedEntity, name: &[u8]) -> Result<(), Fault> {
        let refuse = |cause: &dyn std::fmt::Display| Fault::abort(format!("{}: {cause}", self.map.location));
        let index =
            name.strip_prefix(b"*").ok_or_else(|| refuse(&format!("{:?} is no inline model", name.as_bstr())))?;
        entity.state.model_index = number::int(index);
        let model = self.map.world.model(entity.state.model_index).map_err(|cause| refuse(&cause))?;
        let shared = &mut entity.shared;
        (shared.brush_model, shared.bounds, shared.contents) =
            (Bool::TRUE, self.map.world.model_bounds(model), Contents::ANY);
        self.link(entity)
    }
}
