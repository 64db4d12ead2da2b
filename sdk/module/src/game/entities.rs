//! The two arrays that the game shares with the host, and the queries that read them.

use std::ops::{Index, IndexMut};
use std::ptr::NonNull;

use temblor_abi::limits::{MAX_CLIENTS, MAX_ENTITIES};
use temblor_abi::syscall::{Server, Space};
use temblor_abi::{Bounds, ClientId, Contents, EntityId, PlayerState, SharedEntity, Trace, Vec3};

use super::Host;
use crate::call::{Text, call, fetch};

const HOST: Host = Host::NEW;
const USUAL_CROWD: usize = 32;

#[derive(bytemuck::Zeroable)]
struct Arrays {
    entities: [SharedEntity; MAX_ENTITIES],
    players: [PlayerState; MAX_CLIENTS],
}

/// Every entity, indexed by [`EntityId`], and every player's state, indexed by [`ClientId`].
///
/// The host builds snapshots from these and collides with the linked ones. It knows an entity by its `state.number`,
/// which the methods here keep right.
pub struct Entities(NonNull<Arrays>);

#[expect(unsafe_code, reason = "the host also reaches the arrays, so no `Box` may claim them as its own")]
impl Entities {
    fn arrays(&self) -> &Arrays {
        // SAFETY: the arrays are leaked and this is their only handle. The host writes to them only between calls into
        // the module and during the methods that take `&mut self`.
        unsafe { self.0.as_ref() }
    }

    fn arrays_mut(&mut self) -> &mut Arrays {
        // SAFETY: as above; and during a call into the module the host reads them only in methods of `self`.
        unsafe { self.0.as_mut() }
    }
}

impl Entities {
    pub(super) fn share() -> Self {
        let arrays = NonNull::from(Box::leak(bytemuck::zeroed_box::<Arrays>()));
        let entities = arrays.as_ptr().expose_provenance() + std::mem::offset_of!(Arrays, entities);
        let players = arrays.as_ptr().expose_provenance() + std::mem::offset_of!(Arrays, players);
        let (entity_size, player_size) = (size_of::<SharedEntity>(), size_of::<PlayerState>());
        call!(HOST, Space::LocateGameData, entities, MAX_ENTITIES, entity_size, players, player_size);
        let mut shared = Self(arrays);
        (0..MAX_ENTITIES as i32).for_each(|number| shared.reset(EntityId(number)));
        shared
    }

    pub(super) const BYTES: usize = Self::PLAYERS_AT + size_of::<[PlayerState; MAX_CLIENTS]>();
    const PLAYERS_AT: usize = size_of::<[SharedEntity; MAX_ENTITIES]>();

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        [bytemuck::cast_slice::<_, u8>(&self.arrays().entities), bytemuck::cast_slice(&self.arrays().players)].concat()
    }

    /// The host links entities by number, so its links hold for these too.
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let (mut shared, (entities, players)) = (Self::share(), bytes.split_at(Self::PLAYERS_AT));
        bytemuck::cast_slice_mut(&mut shared.arrays_mut().entities).copy_from_slice(entities);
        bytemuck::cast_slice_mut(&mut shared.arrays_mut().players).copy_from_slice(players);
        shared
    }

    /// Unlinks an entity and zeroes it, except that it keeps its number and has no owner.
    pub fn reset(&mut self, id: EntityId) {
        if self[id].shared.linked.get() {
            self.unlink(id);
        }
        self[id] = SharedEntity::default();
        self[id].state.number = id;
        self[id].shared.owner = EntityId::NONE;
    }

    /// Puts an entity into the world at its `shared.origin`, to be seen and collided with. Link again after each move.
    pub fn link(&mut self, id: EntityId) {
        call!(HOST, Space::LinkEntity, self.numbered(id));
    }

    /// Takes it out of the world.
    pub fn unlink(&mut self, id: EntityId) {
        call!(HOST, Space::UnlinkEntity, self.numbered(id));
    }

    /// Gives an entity the shape of the inline model `*N`, with every kind of contents, and links it.
    pub fn set_brush_model(&mut self, id: EntityId, name: impl AsRef<[u8]>) {
        call!(HOST, Space::SetBrushModel, self.numbered(id), &Text::new(name));
    }

    /// Opens or closes the portal between the two areas that a door touches. Every close must follow an open.
    pub fn adjust_area_portal(&mut self, door: EntityId, open: bool) {
        call!(HOST, Space::AdjustAreaPortal, self.numbered(door), open);
    }

    /// Gives back a slot from [`Host::allocate_bot`], without a call back.
    pub fn free_bot(&mut self, bot: ClientId) {
        call!(HOST, Server::BotFreeClient, bot);
    }

    /// Sweeps a box through the world and the linked entities, ignoring `pass`, what it owns and what shares its owner.
    pub fn trace(&self, start: Vec3, end: Vec3, bounds: Bounds, pass: EntityId, mask: Contents) -> Trace {
        fetch(|trace| call!(HOST, Space::Trace, trace, &start, &bounds.min, &bounds.max, &end, pass, mask))
    }

    /// The contents of the world and of every linked entity but `pass` at a point. Any box counts as `BODY`.
    pub fn point_contents(&self, point: Vec3, pass: EntityId) -> Contents {
        Contents::from_bits_retain(call!(HOST, Space::PointContents, &point, pass).cast_unsigned())
    }

    /// The linked entities whose world bounds meet a box.
    pub fn in_box(&self, bounds: Bounds) -> Vec<EntityId> {
        let ask = |room: usize| {
            let mut found = vec![EntityId::default(); room];
            let count = call!(HOST, Space::EntitiesInBox, &bounds.min, &bounds.max, &mut found[..], room);
            found.truncate(count as usize);
            found
        };
        // Most boxes hold a few, and clearing room for all would cost more than the search.
        Some(ask(USUAL_CROWD)).filter(|found| found.len() < USUAL_CROWD).unwrap_or_else(|| ask(MAX_ENTITIES))
    }

    /// Whether a box in the world overlaps an entity's exact shape.
    pub fn touches(&self, bounds: Bounds, id: EntityId) -> bool {
        call!(HOST, Space::EntityContact, &bounds.min, &bounds.max, &self[id]) != 0
    }

    fn numbered(&mut self, id: EntityId) -> &mut SharedEntity {
        self[id].state.number = id;
        &mut self[id]
    }
}

impl Index<EntityId> for Entities {
    type Output = SharedEntity;

    fn index(&self, id: EntityId) -> &SharedEntity {
        &self.arrays().entities[id.0 as usize]
    }
}

impl IndexMut<EntityId> for Entities {
    fn index_mut(&mut self, id: EntityId) -> &mut SharedEntity {
        &mut self.arrays_mut().entities[id.0 as usize]
    }
}

impl Index<ClientId> for Entities {
    type Output = PlayerState;

    fn index(&self, client: ClientId) -> &PlayerState {
        &self.arrays().players[client.index()]
    }
}

impl IndexMut<ClientId> for Entities {
    fn index_mut(&mut self, client: ClientId) -> &mut PlayerState {
        &mut self.arrays_mut().players[client.index()]
    }
}
