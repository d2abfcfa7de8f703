//! Users' node types, and their uses in a tree.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bt_runtime::files::FileNode;
use bt_runtime::files::support::{AsControl, AsLeaf, Declaration};
use bt_runtime::{ClockShift, Wake};

use super::bound::{Bindings, Bound, Slot, Store};
use super::control::Control;
use super::key::Keys;
use super::leaf::Leaf;
use super::{Boxed, DataType, Stored, typed_mut};
use crate::program::{Exits, Instruction, Target};
use crate::run::Machine;

/// A registered leaf or control type.
pub(crate) struct NodeType<C: ?Sized + 'static> {
    pub(crate) name: String,
    pub(crate) declaration: &'static Declaration,
    pub(crate) id: TypeId,
    pub(crate) is_control: bool,
    /// Each key's type and default.
    pub(crate) keys: Vec<(Arc<dyn DataType>, Option<Stored>)>,
    pub(crate) new_slot: fn() -> Boxed,
    pub(crate) keep: bool,
    pub(crate) site: Box<dyn Fn(Bindings) -> Box<dyn Site<C>> + Send + Sync>,
}

impl<C: ?Sized + 'static> NodeType<C> {
    pub(crate) fn leaf<T: AsLeaf<C> + Send + Sync>(name: &str) -> Self {
        Self::new::<T>(name, |bound| Box::new(Leaf(bound)))
    }

    pub(crate) fn control<T: AsControl<C> + Send + Sync>(name: &str) -> Self {
        Self { is_control: true, keep: T::KEEP, ..Self::new::<T>(name, |bound| Box::new(Control(bound))) }
    }

    fn new<T: FileNode + Send + Sync>(name: &str, site: fn(Arc<Bound<T>>) -> Box<dyn Site<C>>) -> Self {
        let keys = Arc::new(Keys::<T>::new());
        Self {
            name: name.to_owned(),
            declaration: T::DECLARATION,
            id: TypeId::of::<T>(),
            is_control: false,
            keys: keys.keys.iter().map(|key| (key.ty(), key.fallback())).collect(),
            new_slot: || Box::new(Slot::<T>::None),
            keep: false,
            site: Box::new(move |bindings| site(Arc::new(Bound::new(keys.clone(), bindings)))),
        }
    }
}

/// Where a node of the user's stands in a program, and in an agent's state.
#[derive(Clone)]
pub(crate) struct Placement {
    pub(crate) id: u32,
    pub(crate) slot: usize,
    pub(crate) word: usize,
    pub(crate) exits: Exits,
    /// Each child's entry.
    pub(crate) children: Box<[Target]>,
    /// Whether an observer or a reactive choice must act between a leaf's building and its `start`.
    pub(crate) announces: bool,
}

/// A node of the user's, at one place in a tree.
pub(crate) trait Site<C: ?Sized + 'static>: Send + Sync {
    fn start(&self, placement: Placement) -> Instruction<C>;
    fn resume(&self, placement: Placement) -> Instruction<C>;
    fn halt(&self, slot: usize, machine: &mut Machine<'_, C>, ctx: &mut C);
    fn wake(&self, slot: &dyn Any, children: Wake) -> Wake;
    fn shift_clock(&self, slot: &mut dyn Any, shift: ClockShift);
    fn store(&self) -> &dyn Store;
}

#[inline]
pub(super) fn slot_of<T: FileNode>(slot: usize, slots: &mut [Boxed]) -> &mut Slot<T> {
    typed_mut(&mut *slots[slot])
}
