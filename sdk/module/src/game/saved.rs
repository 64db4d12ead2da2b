//! A match on its way from one build of a game to the next.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Entities, Host};

/// The entities, the players and a value of the game's own, as bytes.
///
/// The value is kept by the names of its fields. So it still fits when a field has been removed or moved, or added
/// with `#[serde(default)]`.
#[derive(Default)]
pub struct Saved(pub(crate) Vec<u8>);

impl Saved {
    /// There is none if the value refuses to be serialised.
    pub fn new(entities: &Entities, value: &impl Serialize) -> Option<Self> {
        let mut bytes = entities.to_bytes();
        ciborium::into_writer(value, &mut bytes).ok().map(|()| Self(bytes))
    }

    /// Gives the host the entities as they were, linked as they were. If the value no longer fits, this prints why.
    pub fn open<T: DeserializeOwned>(self) -> Option<(Entities, T)> {
        let (arrays, value) = self.0.split_at_checked(Entities::BYTES)?;
        match ciborium::from_reader(value) {
            Ok(value) => return Some((Entities::from_bytes(arrays), value)),
            Err(ciborium::de::Error::Semantic(_, cause)) => Host::NEW.print(format!("^3The saved match: {cause}\n")),
            Err(_) => {}
        }
        None
    }
}
