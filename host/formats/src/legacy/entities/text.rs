//! Entities as keys and values.

use glam::Vec3;
use temblor_abi::angles::Basis;
use temblor_text::{BStr, BString, ByteSlice, Tokens, number, text};

use crate::bsp::{BspError, Lump};

/// Eight times what the largest maps have. Entities are searched for each other, so this bounds the time too.
const MAX_ENTITIES: usize = 32768;
const MAX_KEYS: usize = 256;
/// A value may be copied into every new entity.
const MAX_VALUE_LENGTH: usize = 1 << 16;

#[derive(Clone, Default)]
pub(in crate::legacy) struct Entity(Vec<(BString, BString)>);

/// There is at least one: the world.
pub(in crate::legacy) fn parse(text: &[u8]) -> Result<Vec<Entity>, BspError> {
    let (mut tokens, mut entities) = (Tokens::new(text), Vec::new());
    // DOS editors end a file with a control character, which the tokens skip.
    while let Some(brace) = tokens.next() {
        let fault = |problem: &str| Lump::Entities.error(format_args!("entity {} {problem}", entities.len()));
        if brace != "{" || entities.len() == MAX_ENTITIES {
            return Err(fault(if brace == "{" { "is one too many" } else { "does not begin with {" }));
        }
        let mut entity = Entity::default();
        while let Some(key) = Some(tokens.next().ok_or_else(|| fault("has no closing }"))?).filter(|&key| key != "}") {
            let value = tokens.next().ok_or_else(|| fault("has a key with no value"))?;
            if entity.0.len() == MAX_KEYS || value.len() > MAX_VALUE_LENGTH {
                return Err(fault(&format!("has over {MAX_KEYS} keys, or a value of over {MAX_VALUE_LENGTH} bytes")));
            }
            entity.0.push((key.trim_ascii().to_ascii_lowercase().into(), value.into()));
        }
        entities.push(entity);
    }
    entities.resize(entities.len().max(1), Entity::default());
    Ok(entities)
}

pub(in crate::legacy) fn text(entities: &[Entity]) -> BString {
    // The upper half of Quake's font is the lower in another colour, and its first rows are ornaments.
    let plain = |value: &BString| -> BString {
        value.iter().map(|byte| byte & 0x7f).map(|byte| if byte < b' ' || byte == b'"' { b' ' } else { byte }).collect()
    };
    let block = |entity: &Entity| {
        let pairs = entity
            .0
            .iter()
            .filter(|(_, value)| value != "}")
            .map(|(key, value)| text!("\"", key, "\" \"", plain(value), "\"\n"));
        text!("{\n", pairs.collect::<BString>(), "}\n")
    };
    entities.iter().map(block).collect()
}

/// What can be a key's value.
pub(in crate::legacy) trait Value {
    fn text(self) -> BString;
}

macro_rules! values {
    ($($kind:ty => |$value:ident| $text:expr,)*) => {$(
        impl Value for $kind {
            fn text(self) -> BString {
                let $value = self;
                $text
            }
        }
    )*};
}

values! {
    f32 => |number| number.to_string().into(),
    Vec3 => |vector| format!("{} {} {}", vector.x, vector.y, vector.z).into(),
    &str => |text| text.into(),
    &BStr => |text| text.into(),
    &BString => |text| text.clone(),
    BString => |text| text,
}

impl Entity {
    pub(super) fn of(class: &str) -> Self {
        Self::default().with("classname", class)
    }

    /// Of equal keys the last counts, and an empty value is none.
    pub(in crate::legacy) fn get(&self, key: &str) -> Option<&BStr> {
        self.0.iter().rfind(|(own, _)| own == key).map(|(_, value)| value.as_bstr()).filter(|value| !value.is_empty())
    }

    pub(in crate::legacy) fn class(&self) -> &BStr {
        self.get("classname").unwrap_or_default()
    }

    /// In these games 0 means the default too.
    pub(in crate::legacy) fn number(&self, key: &str, default: f32) -> f32 {
        self.get(key).map(number::float).filter(|number| number.is_normal()).unwrap_or(default)
    }

    pub(in crate::legacy) fn vector(&self, key: &str) -> Vec3 {
        self.get(key)
            .map(|value| Vec3::from(number::floats(value)))
            .filter(|vector| vector.is_finite())
            .unwrap_or_default()
    }

    pub(super) fn origin(&self) -> Vec3 {
        self.vector("origin")
    }

    /// Where its angles point, with yaw −1 for up and −2 for down.
    pub(super) fn direction(&self) -> Vec3 {
        match self.get("angles").map_or(Vec3::Y * self.number("angle", 0.0), |_| self.vector("angles")).to_array() {
            [0.0, -1.0, 0.0] => Vec3::Z,
            [0.0, -2.0, 0.0] => Vec3::NEG_Z,
            angles => Basis::new(angles.into()).forward,
        }
    }

    pub(super) fn flags(&self, mask: i32) -> i32 {
        self.get("spawnflags").map_or(0, number::int) & mask
    }

    pub(in crate::legacy) fn flag(&self, bit: i32) -> bool {
        self.flags(bit) != 0
    }

    pub(in crate::legacy) fn set(&mut self, key: &str, value: impl Value) {
        self.0.retain(|(own, _)| own != key);
        self.0.push((key.into(), value.text()));
    }

    pub(super) fn with(mut self, key: &str, value: impl Value) -> Self {
        self.set(key, value);
        self
    }

    pub(super) fn with_flags(self, flags: i32) -> Self {
        self.with("spawnflags", flags as f32)
    }

    pub(super) fn at(self, origin: Vec3) -> Self {
        self.with("origin", origin)
    }

    /// With those of these keys that `other` has.
    pub(super) fn with_keys(self, other: &Self, keys: &[&str]) -> Self {
        keys.iter()
            .filter_map(|key| Some((key, other.get(key)?)))
            .fold(self, |entity, (key, value)| entity.with(key, value))
    }
}
