//! Numbers that name things.

use crate::limits::{MAX_CLIENTS, MAX_ENTITIES};
use crate::macros::open_enum;

open_enum! {
    /// An entity number. The first 64 are the clients' own.
    EntityId { WORLD = 1022, NONE = 1023, }
}
open_enum! {
    /// A registered model.
    ModelId { NONE = 0, }
}
open_enum! {
    /// A registered skin.
    SkinId { NONE = 0, }
}
open_enum! {
    /// A registered material. `NONE` draws as the default one.
    ShaderId { NONE = 0, }
}
open_enum! {
    /// A registered sound.
    SoundId { NONE = 0, }
}

impl EntityId {
    /// The number as an index below [`MAX_ENTITIES`], if it is one.
    pub fn index(self) -> Option<usize> {
        usize::try_from(self.0).ok().filter(|&index| index < MAX_ENTITIES)
    }

    /// The client whose entity this is.
    pub fn client(self) -> Option<ClientId> {
        ClientId::new(self.0)
    }
}

/// A client slot, always below [`MAX_CLIENTS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct ClientId(u8);

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for ClientId {
    fn deserialize<D: serde::Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Self::new(u8::deserialize(source)?.into()).ok_or_else(|| serde::de::Error::custom("no such client slot"))
    }
}

impl ClientId {
    /// The slot with this number.
    pub fn new(number: i32) -> Option<Self> {
        u8::try_from(number).ok().filter(|&slot| usize::from(slot) < MAX_CLIENTS).map(Self)
    }

    /// Every slot, lowest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..MAX_CLIENTS as u8).map(Self)
    }

    /// The slot's number, as the ABI and the wire carry it.
    pub fn number(self) -> i32 {
        self.0.into()
    }

    /// The slot's number, as an index.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// The client's own entity.
    pub fn entity(self) -> EntityId {
        EntityId(self.number())
    }
}

impl std::fmt::Display for ClientId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
