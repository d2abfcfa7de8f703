//! A whole save: its version, its fingerprints, the variables, and the work.

use core::fmt;
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::{SerializeStruct, Serializer};
use serde::{Deserialize, Serialize};

use super::Restored;
use super::keys::Key;
use super::variables::{LoadVariables, Variables};
use super::work::{Reader, Work, Writer};
use crate::inspect::Describe;

const FORMAT: u32 = 1;
const NAME: &str = "BehaviorTree";

/// In alphabetical order too, so that a format that sorts keys still gives the checks first.
const FIELDS: &[&str] = &["format", "shape", "variable_shape", "variables", "work"];

pub trait Saved: Describe + Default {
    type Blackboard;
    const VARIABLE_SHAPE: u64;

    fn saved_variables(&self) -> &Self::Blackboard;
    fn set_variables(&mut self, variables: Self::Blackboard);
}

pub trait Save: Saved<Blackboard: Serialize> {
    fn write<W: Writer>(&self, writer: &mut W) -> Result<(), W::Error>;
}

#[diagnostic::on_unimplemented(message = "`{Self}` is not a tree with `#[derive(Deserialize)]`")]
pub trait Load<'de>: Saved<Blackboard: LoadVariables<'de>> {
    /// `self` is new.
    fn read<R: Reader<'de>>(&mut self, reader: &mut R) -> Result<(), R::Error>;
}

/// A fingerprint in two halves, as JavaScript and TOML cannot hold all of a `u64`.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
struct Halves((u32, u32));

impl From<u64> for Halves {
    fn from(whole: u64) -> Self {
        Self(((whole >> 32) as u32, (whole & 0xFFFF_FFFF) as u32))
    }
}

pub fn serialize<T: Save, S: Serializer>(tree: &T, serializer: S) -> Result<S::Ok, S::Error> {
    let mut save = serializer.serialize_struct(NAME, FIELDS.len())?;
    save.serialize_field(FIELDS[0], &FORMAT)?;
    save.serialize_field(FIELDS[1], &Halves::from(T::DESCRIPTION.fingerprint()))?;
    save.serialize_field(FIELDS[2], &Halves::from(T::VARIABLE_SHAPE))?;
    save.serialize_field(FIELDS[3], tree.saved_variables())?;
    save.serialize_field(FIELDS[4], &Work(tree))?;
    save.end()
}

pub fn deserialize<'de, T: Load<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    load(deserializer, false).map(Restored::into_tree)
}

pub(super) fn load<'de, T: Load<'de>, D: Deserializer<'de>>(
    deserializer: D,
    may_restart: bool,
) -> Result<Restored<T>, D::Error> {
    let is_self_describing = deserializer.is_human_readable();
    let loading =
        Loading { tree: T::default(), may_restart, is_self_describing, edited: false, variables_edited: false };
    deserializer.deserialize_struct(NAME, FIELDS, loading)
}

#[expect(clippy::struct_excessive_bools, reason = "four independent facts")]
struct Loading<T> {
    tree: T,
    may_restart: bool,
    /// Whether the format can skip a value without knowing its type.
    is_self_describing: bool,
    edited: bool,
    variables_edited: bool,
}

impl<T> Loading<T> {
    fn finish(self) -> Restored<T> {
        if self.edited { Restored::Restarted(self.tree) } else { Restored::Resumed(self.tree) }
    }
}

impl<'de, T: Load<'de>> Visitor<'de> for Loading<T> {
    type Value = Restored<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a save of the tree `{}`", T::DESCRIPTION.name())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut values: A) -> Result<Self::Value, A::Error> {
        for (field, &name) in FIELDS.iter().enumerate() {
            if name == "work" && self.edited && !self.is_self_describing {
                break;
            }
            if values.next_element_seed(Field(&mut self, field))?.is_none() {
                return Err(Error::invalid_length(field, &self));
            }
        }
        Ok(self.finish())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut seen = [false; FIELDS.len()];
        while let Some(Some(field)) = entries.next_key_seed(Key { names: FIELDS, skips_unknown: false })? {
            if core::mem::replace(&mut seen[field], true) {
                return Err(Error::duplicate_field(FIELDS[field]));
            }
            entries.next_value_seed(Field(&mut self, field))?;
            if FIELDS[field] == "shape" && self.edited && seen[FIELDS.len() - 1] {
                return Err(Error::custom(
                    "this save is of an edited tree, and can be restored only with `shape` before `work`",
                ));
            }
        }
        match seen.iter().position(|seen| !seen) {
            Some(field) => Err(Error::missing_field(FIELDS[field])),
            None => Ok(self.finish()),
        }
    }
}

struct Field<'a, T>(&'a mut Loading<T>, usize);

impl<'de, T: Load<'de>> DeserializeSeed<'de> for Field<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self(loading, field) = self;
        match FIELDS[field] {
            "format" => match u32::deserialize(deserializer)? {
                FORMAT => {}
                other => {
                    return Err(Error::custom(format_args!(
                        "this save has format {other}, and this release reads format {FORMAT}"
                    )));
                }
            },
            "shape" => {
                loading.edited = Halves::deserialize(deserializer)? != T::DESCRIPTION.fingerprint().into();
                if loading.edited && !loading.may_restart {
                    return Err(Error::custom(format_args!(
                        "this save does not fit the tree `{}`: its shape was edited since, or the save is of another tree; \
                         `bt_runtime::save::restore` keeps the variables and restarts it",
                        T::DESCRIPTION.name()
                    )));
                }
            }
            "variable_shape" => {
                loading.variables_edited = Halves::deserialize(deserializer)? != T::VARIABLE_SHAPE.into()
            }
            "variables" => {
                let variables =
                    Variables { edited: loading.may_restart && loading.variables_edited, blackboard: PhantomData };
                loading.tree.set_variables(variables.deserialize(deserializer)?);
            }
            _ if loading.edited => drop(IgnoredAny::deserialize(deserializer)?),
            _ => Work(&mut loading.tree).deserialize(deserializer)?,
        }
        Ok(())
    }
}
