//! Users' types behind trait objects, so that the rest of the loader is compiled once.

mod bound;
mod control;
mod data;
mod direct;
mod event;
mod key;
mod leaf;
mod site;
mod stored;

use std::any::Any;

pub(crate) use bound::{Binding, Bindings, Lending, Source};
pub(crate) use data::{DataType, Ron, built_in, data_type};
pub(crate) use event::{EventField, EventType};
pub(crate) use site::{NodeType, Placement, Site};
pub(crate) use stored::{Scalar, ScalarType, ScalarVisitor, Stored};

/// The slot of a running node, or a value that is no [`Scalar`].
pub(crate) type Boxed = Box<dyn Any + Send + Sync>;

/// Types are matched when a file is loaded, so this cannot fail.
#[inline]
fn typed<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("types were matched on loading")
}

#[inline]
fn typed_mut<T: 'static>(value: &mut dyn Any) -> &mut T {
    value.downcast_mut().expect("types were matched on loading")
}
