//! Where the game keeps the arrays that it shares.

use std::mem::offset_of;

use temblor_abi::limits::MAX_ENTITIES;
use temblor_abi::{Bounds, ClientId, Contents, EntityId, PlayerState, SharedEntity};
use temblor_vm::{Address, Call, Fault, Ptr};

/// Offsets only, since the memory may move. Until the game has located them, every access fails its check.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GameData {
    entities: Address,
    pub(crate) entity_count: usize,
    entity_stride: usize,
    players: Address,
    player_stride: usize,
}

impl GameData {
    pub(crate) fn read(call: &mut Call<'_>) -> Result<Self, Fault> {
        let stride = |call: &mut Call<'_>, least| {
            call.checked("stride", |size| size.try_into().ok().filter(|&size| size >= least))
        };
        let data = Self {
            entities: call.address()?,
            entity_count: call.index("entity count", MAX_ENTITIES + 1)?,
            entity_stride: stride(call, size_of::<SharedEntity>())?,
            players: call.address()?,
            player_stride: stride(call, size_of::<PlayerState>())?,
        };
        // The count of players is not given, so all but the first are checked as they are used.
        call.memory.bytes(data.players, data.player_stride)?;
        call.memory.bytes(data.entities, data.entity_count * data.entity_stride).map(|_| data)
    }

    pub(crate) fn entity(&self, id: EntityId) -> Ptr<SharedEntity> {
        self.entity_field(id, 0)
    }

    pub(crate) fn world_bounds(&self, id: EntityId) -> Ptr<Bounds> {
        self.entity_field(id, offset_of!(SharedEntity, shared.world_bounds))
    }

    pub(crate) fn contents(&self, id: EntityId) -> Ptr<Contents> {
        self.entity_field(id, offset_of!(SharedEntity, shared.contents))
    }

    pub(crate) fn owner(&self, id: EntityId) -> Ptr<EntityId> {
        self.entity_field(id, offset_of!(SharedEntity, shared.owner))
    }

    pub(crate) fn entity_field<T>(&self, id: EntityId, offset: usize) -> Ptr<T> {
        self.entities.field(id.index().map_or(usize::MAX, |index| index * self.entity_stride + offset))
    }

    pub(crate) fn player(&self, client: ClientId) -> Ptr<PlayerState> {
        self.players.field(client.index() * self.player_stride)
    }

    pub(crate) fn ping(&self, client: ClientId) -> Ptr<i32> {
        self.player(client).address().field(offset_of!(PlayerState, ping))
    }
}
