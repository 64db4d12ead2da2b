//! cgame's copy of the map.

use std::rc::Rc;

use temblor_abi::syscall::Collision;
use temblor_files::GamePath;
use temblor_services::{Map, read_box, read_placement};
use temblor_vm::{Call, Fault};
use temblor_world::{Path, Shape};

use crate::state::State;

/// The handle of the one temporary box. No known game uses capsules, so they are that box too.
const TEMPORARY_BOX: i32 = 255;

impl State {
    /// Takes a map's path, and makes that map cgame's.
    pub(super) fn load_map(&mut self, call: &mut Call<'_>) -> Result<Rc<Map>, Fault> {
        let path = GamePath::parse(call.string()?).map_err(Fault::abort)?;
        Ok(self.level.map.insert(self.services.shared_map(&path).map_err(Fault::abort)?).clone())
    }

    pub(super) fn collision(&mut self, which: Collision, call: &mut Call<'_>) -> Result<i32, Fault> {
        let world = || {
            self.level.map.as_ref().map(|map| &map.world).ok_or_else(|| Fault::abort("no map is loaded for collision"))
        };
        let shape = |handle| match handle {
            TEMPORARY_BOX => Ok(Shape::Box(self.level.temporary_box)),
            index => world()?.model(index).map(Shape::Model).map_err(Fault::abort),
        };
        match which {
            Collision::LoadMap => self.load_map(call).map(|_| 0),
            Collision::InlineModelCount => Ok(world()?.model_count() as i32),
            Collision::InlineModel => call.int().and_then(|index| shape(index).map(|_| index)),
            Collision::TempBoxModel | Collision::TempCapsuleModel => {
                self.level.temporary_box = read_box(call)?;
                Ok(TEMPORARY_BOX)
            }
            Collision::PointContents | Collision::PlacedPointContents => {
                let (point, shape) = (call.value()?, shape(call.int()?)?);
                let contents = match which {
                    Collision::PointContents => world()?.point_contents(shape, point),
                    _ => world()?.point_contents_placed(shape, read_placement(call)?, point),
                };
                Ok(contents.bits().cast_signed())
            }
            Collision::BoxTrace
            | Collision::CapsuleTrace
            | Collision::PlacedBoxTrace
            | Collision::PlacedCapsuleTrace => {
                let (to, start, end, bounds) = (call.ptr()?, call.value()?, call.value()?, read_box(call)?);
                let (shape, path) = (shape(call.int()?)?, Path { start, end, bounds, mask: call.word()? });
                let trace = match which {
                    Collision::BoxTrace | Collision::CapsuleTrace => world()?.trace(shape, path),
                    _ => world()?.trace_placed(shape, read_placement(call)?, path),
                };
                call.memory.write(to, &trace).map(|()| 0)
            }
            Collision::InPvs => Ok(self.scene.in_pvs(call.value()?, call.value()?).into()),
        }
    }
}
