//! Calls users' leaves and control nodes.

use std::any::{Any, TypeId};
use std::sync::Arc;

use bt_runtime::files::FileNode;
use bt_runtime::files::support::{AsControl, AsLeaf, Declaration, Request};
use bt_runtime::{Children, ClockShift, Status, Wake};

use super::bound::{Bindings, Bound, Live, Slot, Store};
use super::key::Keys;
use super::{Boxed, DataType, typed, typed_mut};
use crate::plan::Op;
use crate::run::Machine;

/// A registered leaf or control type.
pub(crate) struct NodeType<C: ?Sized + 'static> {
    pub(crate) name: String,
    pub(crate) declaration: &'static Declaration,
    pub(crate) id: TypeId,
    pub(crate) is_control: bool,
    /// Each key's type and default.
    pub(crate) keys: Vec<(Arc<dyn DataType>, Option<Boxed>)>,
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

    fn new<T: FileNode + Send + Sync>(name: &str, site: fn(Bound<T>) -> Box<dyn Site<C>>) -> Self {
        let keys = Arc::new(Keys::<T>::new());
        Self {
            name: name.to_owned(),
            declaration: T::DECLARATION,
            id: TypeId::of::<T>(),
            is_control: false,
            keys: keys.keys.iter().map(|key| (key.ty(), key.fallback())).collect(),
            new_slot: || Box::new(Slot::<T>::None),
            keep: false,
            site: Box::new(move |bindings| site(Bound::new(keys.clone(), bindings))),
        }
    }
}

/// A node of the user's, at one place in a tree. `op` is that place.
pub(crate) trait Site<C: ?Sized + 'static>: Send + Sync {
    fn start(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status;
    fn resume(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status;
    fn halt(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C);
    fn wake(&self, slot: &dyn Any, children: Wake) -> Wake;
    fn shift_clock(&self, slot: &mut dyn Any, shift: ClockShift);
    fn store(&self) -> &dyn Store;
}

#[inline]
fn slot<'a, T: FileNode>(op: &Op, slots: &'a mut [Boxed]) -> &'a mut Slot<T> {
    typed_mut(&mut *slots[op.slot as usize])
}

struct Leaf<T: FileNode>(Bound<T>);

impl<C: ?Sized + 'static, T: AsLeaf<C>> Site<C> for Leaf<T> {
    /// The new leaf is a local until it is `Running`, as its slot may still hold the one that it
    /// displaces.
    fn start(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        let built = self.0.build(machine);
        machine.leaf_is_built(op, built.as_ref().is_some_and(|live| live.0.exclusive()), ctx);
        let Some(mut live) = built else {
            return Status::Failure;
        };
        self.0.call(&mut live, machine.variables, |leaf, ports| leaf.start(ctx, ports));
        let status = self.0.call(&mut live, machine.variables, |leaf, ports| leaf.tick(ctx, ports));
        if status == Status::Running {
            machine.make_room(op, ctx);
            *slot(op, machine.slots) = Some(live);
        }
        status
    }

    fn resume(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        let slot = slot::<T>(op, machine.slots);
        let Some(live) = slot else {
            return Status::Failure;
        };
        let status = self.0.call(live, machine.variables, |leaf, ports| leaf.tick(ctx, ports));
        if status != Status::Running {
            *slot = None;
        }
        status
    }

    fn halt(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) {
        if let Some(mut live) = slot::<T>(op, machine.slots).take() {
            self.0.call(&mut live, machine.variables, |leaf, ports| leaf.halt(ctx, ports));
        }
    }

    fn wake(&self, slot: &dyn Any, _: Wake) -> Wake {
        typed::<Slot<T>>(slot).as_ref().map_or(Wake::Now, |live| live.0.wake())
    }

    fn shift_clock(&self, slot: &mut dyn Any, shift: ClockShift) {
        if let Some((leaf, _)) = typed_mut::<Slot<T>>(slot) {
            leaf.shift_clock(shift);
        }
    }

    fn store(&self) -> &dyn Store {
        &self.0
    }
}

struct Control<T: FileNode>(Bound<T>);

impl<T: FileNode> Control<T> {
    /// The node is out of its slot meanwhile, as its children need the machine.
    fn tick<C>(&self, mut live: Live<T>, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status
    where
        C: ?Sized + 'static,
        T: AsControl<C>,
    {
        let (node, ports) = &mut live;
        self.0.lend(ports, machine.variables);
        let bound = &self.0;
        let status = node.tick(ctx, ports, &mut Family { bound, op, machine });
        self.0.take_back(ports, machine.variables);
        if status == Status::Running {
            machine.make_room(op, ctx);
        } else {
            machine.halt_branches(op, ctx);
        }
        if status == Status::Running || T::KEEP {
            *slot(op, machine.slots) = Some(live);
        }
        status
    }
}

impl<C: ?Sized + 'static, T: AsControl<C>> Site<C> for Control<T> {
    fn start(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        let kept = if T::KEEP { slot::<T>(op, machine.slots).take() } else { None };
        let Some(mut live) = kept.or_else(|| self.0.build(machine)) else {
            return Status::Failure;
        };
        self.0.call(&mut live, machine.variables, |node, ports| node.start(ctx, ports));
        self.tick(live, op, machine, ctx)
    }

    fn resume(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        match slot::<T>(op, machine.slots).take() {
            Some(live) => self.tick(live, op, machine, ctx),
            None => Status::Failure,
        }
    }

    fn halt(&self, op: &Op, machine: &mut Machine<'_, C>, ctx: &mut C) {
        let slot = slot::<T>(op, machine.slots);
        if let Some(live) = slot {
            self.0.call(live, machine.variables, |node, ports| node.halt(ctx, ports));
        }
        if !T::KEEP {
            *slot = None;
        }
    }

    fn wake(&self, slot: &dyn Any, children: Wake) -> Wake {
        typed::<Slot<T>>(slot).as_ref().map_or(Wake::Now, |live| live.0.wake(children))
    }

    fn shift_clock(&self, slot: &mut dyn Any, shift: ClockShift) {
        if let Some((node, _)) = typed_mut::<Slot<T>>(slot) {
            node.shift_clock(shift);
        }
    }

    fn store(&self) -> &dyn Store {
        &self.0
    }
}

/// A control's children. The variables go back to the blackboard while one is served.
struct Family<'a, 'm, C: ?Sized + 'static, T: FileNode> {
    bound: &'a Bound<T>,
    op: &'a Op,
    machine: &'a mut Machine<'m, C>,
}

impl<C: ?Sized + 'static, T: FileNode> Family<'_, '_, C, T> {
    fn serve(&mut self, request: Request, index: usize, (ctx, ports): &mut (&mut C, &mut T::Ports)) -> Status {
        if let Some(status) = self.machine.refusal(self.op, request, index) {
            return status;
        }
        self.bound.take_back(ports, self.machine.variables);
        let status = self.machine.serve(self.op, request, index, ctx);
        self.bound.lend(ports, self.machine.variables);
        status
    }
}

impl<C: ?Sized + 'static, T: FileNode> Children<(&mut C, &mut T::Ports)> for Family<'_, '_, C, T> {
    fn len(&self) -> usize {
        self.op.child_count as usize
    }

    fn tick(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) -> Status {
        self.serve(Request::Tick, index, ctx)
    }

    fn halt(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) {
        self.serve(Request::Halt, index, ctx);
    }

    fn reset(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) {
        self.serve(Request::Reset, index, ctx);
    }

    fn is_running(&self, index: usize) -> bool {
        self.machine.branch_is_running(self.op, index)
    }
}
