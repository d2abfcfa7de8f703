//! What a tree is doing and remembers: a list of `(node, value)` entries, in an order that follows
//! from the tree's shape and from the entries before. Nothing in it depends on the layout in memory.

use core::convert::Infallible;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, SeqAccess, Visitor};
use serde::ser::{SerializeSeq, Serializer};
use serde::{Deserialize, Serialize};

use super::envelope::{Load, Save};
use crate::__private::{Machine, row, status};
use crate::Status;

/// Where a machine is.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Place {
    Idle,
    Succeeded,
    Failed,
    /// At this node.
    Running(u32),
    /// This node is the root of an event that has had no tick yet.
    Pending(u32),
}

/// A machine's place, unless an event is pending.
pub fn resting_place(machine: &impl Machine) -> Place {
    match status(machine) {
        None => Place::Idle,
        Some(Status::Success) => Place::Succeeded,
        Some(Status::Failure) => Place::Failed,
        Some(Status::Running) => Place::Running(row(machine)),
    }
}

pub trait Writer {
    type Error;

    fn put<T: Serialize>(&mut self, node: u32, value: &T) -> Result<(), Self::Error>;

    /// A flag and then the value, as TOML has no `None`, and JSON cannot tell it from `Some` of a unit struct.
    fn put_optional<T: Serialize>(&mut self, node: u32, value: Option<&T>) -> Result<(), Self::Error> {
        self.put(node, &value.is_some())?;
        value.map_or(Ok(()), |value| self.put(node, value))
    }
}

pub trait Reader<'de> {
    type Error: Error;

    fn take<T: Deserialize<'de>>(&mut self, node: u32) -> Result<T, Self::Error>;

    fn take_optional<T: Deserialize<'de>>(&mut self, node: u32) -> Result<Option<T>, Self::Error> {
        self.take::<bool>(node)?.then(|| self.take(node)).transpose()
    }

    /// A counter, brought into range: its limit may have been tuned since.
    fn count<T: TryFrom<u32>>(&mut self, node: u32, least: u32, most: u32) -> Result<T, Self::Error> {
        T::try_from(self.take::<u32>(node)?.min(most).max(least)).map_err(|_| self.damaged(node))
    }

    /// The order of a shuffled node's children.
    fn order<T: TryFrom<u32> + PartialEq>(&mut self, node: u32, order: &mut [T]) -> Result<(), Self::Error> {
        for position in 0..order.len() {
            let child = self.take::<u32>(node)?;
            let fits = usize::try_from(child).is_ok_and(|child| child < order.len());
            let child = T::try_from(child).ok().filter(|child| fits && !order[..position].contains(child));
            order[position] = child.ok_or_else(|| self.damaged(node))?;
        }
        Ok(())
    }

    fn damaged(&self, node: u32) -> Self::Error {
        Error::custom(format_args!(
            "the save is damaged: its entry for node {node} is not a state that the tree can be in"
        ))
    }

    fn require(&self, node: u32, holds: bool) -> Result<(), Self::Error> {
        if holds { Ok(()) } else { Err(self.damaged(node)) }
    }
}

/// Some formats need a list's length before its items.
struct Counter(usize);

impl Writer for Counter {
    type Error = Infallible;

    fn put<T: Serialize>(&mut self, _: u32, _: &T) -> Result<(), Infallible> {
        self.0 += 1;
        Ok(())
    }
}

struct Entries<S>(S);

impl<S: SerializeSeq> Writer for Entries<S> {
    type Error = S::Error;

    fn put<T: Serialize>(&mut self, node: u32, value: &T) -> Result<(), S::Error> {
        self.0.serialize_element(&(node, value))
    }
}

impl<'de, A: SeqAccess<'de>> Reader<'de> for Entries<A> {
    type Error = A::Error;

    fn take<T: Deserialize<'de>>(&mut self, node: u32) -> Result<T, A::Error> {
        match self.0.next_element::<(u32, T)>()? {
            Some((found, value)) if found == node => Ok(value),
            _ => Err(Error::custom(format_args!("the save is damaged: it lacks an entry for node {node}"))),
        }
    }
}

pub(super) struct Work<T>(pub(super) T);

impl<T: Save> Serialize for Work<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut counter = Counter(0);
        let Ok(()) = self.0.write(&mut counter);
        let mut entries = Entries(serializer.serialize_seq(Some(counter.0))?);
        self.0.write(&mut entries)?;
        entries.0.end()
    }
}

impl<'de, T: Load<'de>> DeserializeSeed<'de> for Work<&mut T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Load<'de>> Visitor<'de> for Work<&mut T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of the states of a tree's nodes")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, entries: A) -> Result<(), A::Error> {
        let mut entries = Entries(entries);
        self.0.read(&mut entries)?;
        match entries.0.next_element::<IgnoredAny>()? {
            None => Ok(()),
            Some(_) => Err(Error::custom("the save is damaged: it has more entries than the tree has use for")),
        }
    }
}
