//! Reads a blackboard, which is saved as a plain struct.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::keys::Key;

pub trait LoadVariables<'de>: Default {
    const NAME: &'static str;
    const FIELDS: &'static [&'static str];
    /// `[bool; FIELDS.len()]`.
    type Seen: AsMut<[bool]>;
    const NONE_SEEN: Self::Seen;

    fn load<D: Deserializer<'de>>(&mut self, field: usize, deserializer: D) -> Result<(), D::Error>;
}

pub fn deserialize_variables<'de, B: LoadVariables<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<B, D::Error> {
    Variables { edited: false, blackboard: PhantomData }.deserialize(deserializer)
}

pub(super) struct Variables<B> {
    /// The tree's variables are not those that were saved.
    pub(super) edited: bool,
    pub(super) blackboard: PhantomData<B>,
}

impl<'de, B: LoadVariables<'de>> DeserializeSeed<'de> for Variables<B> {
    type Value = B;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<B, D::Error> {
        deserializer.deserialize_struct(B::NAME, B::FIELDS, self)
    }
}

impl<'de, B: LoadVariables<'de>> Visitor<'de> for Variables<B> {
    type Value = B;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a tree's {} variables", B::FIELDS.len())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<B, A::Error> {
        if self.edited {
            return Err(Error::custom(
                "the tree's variables have changed since this save, and its format does not name them",
            ));
        }
        let mut blackboard = B::default();
        for field in 0..B::FIELDS.len() {
            values
                .next_element_seed(Field(&mut blackboard, field))?
                .ok_or_else(|| Error::invalid_length(field, &self))?;
        }
        Ok(blackboard)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<B, A::Error> {
        let (mut blackboard, mut seen) = (B::default(), B::NONE_SEEN);
        let seen = seen.as_mut();
        while let Some(field) = entries.next_key_seed(Key { names: B::FIELDS, skips_unknown: self.edited })? {
            match field {
                Some(field) if core::mem::replace(&mut seen[field], true) => {
                    return Err(Error::duplicate_field(B::FIELDS[field]));
                }
                Some(field) => entries.next_value_seed(Field(&mut blackboard, field))?,
                None => drop(entries.next_value::<IgnoredAny>()?),
            }
        }
        for field in (0..seen.len()).filter(|&field| !seen[field] && !self.edited) {
            blackboard.load(field, Missing(B::FIELDS[field], PhantomData::<A::Error>))?;
        }
        Ok(blackboard)
    }
}

struct Field<'a, B>(&'a mut B, usize);

impl<'de, B: LoadVariables<'de>> DeserializeSeed<'de> for Field<'_, B> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.load(self.1, deserializer)
    }
}

/// A variable that the save leaves out. Only an `Option` can be, as TOML writes no `None`.
struct Missing<E>(&'static str, PhantomData<E>);

impl<'de, E: Error> Deserializer<'de> for Missing<E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, E> {
        Err(E::missing_field(self.0))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
