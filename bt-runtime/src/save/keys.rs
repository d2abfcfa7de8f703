//! The keys of a struct, read without allocation.

use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, Visitor};

/// Reads a key as its position in `names`.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub(super) names: &'static [&'static str],
    /// Give `None` for an unknown key, and not an error.
    pub(super) skips_unknown: bool,
}

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for Key {
    type Value = Option<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a field's name")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<Self::Value, E> {
        match self.names.iter().position(|name| *name == key) {
            None if !self.skips_unknown => Err(E::unknown_field(key, self.names)),
            position => Ok(position),
        }
    }

    fn visit_bytes<E: Error>(self, key: &[u8]) -> Result<Self::Value, E> {
        self.visit_str(core::str::from_utf8(key).map_err(E::custom)?)
    }

    fn visit_u64<E: Error>(self, position: u64) -> Result<Self::Value, E> {
        let name = usize::try_from(position).ok().and_then(|position| self.names.get(position));
        self.visit_str(name.unwrap_or(&""))
    }
}
