//! Calls users' control nodes, and serves what they ask of their children.

use std::any::Any;
use std::sync::Arc;

use bt_runtime::files::FileNode;
use bt_runtime::files::support::AsControl;
use bt_runtime::{Children, ClockShift, Status, Wake};

use super::bound::{Bound, Live, Slot, Store};
use super::site::{Placement, Site, slot_of};
use super::{typed, typed_mut};
use crate::plan::CHILDREN_IN_MASK;
use crate::program::{Instruction, Target};
use crate::run::{IDLE, Machine, is_running, status_of};

pub(super) struct Control<T: FileNode>(pub(super) Arc<Bound<T>>);

impl<C: ?Sized + 'static, T: AsControl<C>> Site<C> for Control<T> {
    fn start(&self, at: Placement) -> Instruction<C> {
        let bound = self.0.clone();
        Box::new(move |machine, ctx| {
            machine.words[at.word..][..at.children.len()].fill(IDLE);
            let kept = if T::KEEP { slot_of::<T>(at.slot, machine.slots).take() } else { None };
            let Some(mut live) = kept.or_else(|| bound.build(machine.data())) else {
                return at.exits.failure;
            };
            bound.call(&mut live, machine.variables, |node, ports, _| node.start(ctx, ports));
            tick(live, &bound, &at, machine, ctx)
        })
    }

    fn resume(&self, at: Placement) -> Instruction<C> {
        let bound = self.0.clone();
        Box::new(move |machine, ctx| match slot_of::<T>(at.slot, machine.slots).take() {
            Some(live) => tick(live, &bound, &at, machine, ctx),
            None => at.exits.failure,
        })
    }

    fn halt(&self, slot: usize, machine: &mut Machine<'_, C>, ctx: &mut C) {
        let slot = slot_of::<T>(slot, machine.slots);
        if let Some(live) = slot {
            self.0.call(live, machine.variables, |node, ports, _| node.halt(ctx, ports));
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
        &*self.0
    }
}

/// The node is out of its slot meanwhile, as its children need the machine.
#[inline(always)]
#[expect(clippy::inline_always, reason = "the node would be copied through another call on every tick")]
fn tick<C: ?Sized + 'static, T: AsControl<C>>(
    mut live: Live<T>,
    bound: &Bound<T>,
    at: &Placement,
    machine: &mut Machine<'_, C>,
    ctx: &mut C,
) -> Target {
    let count = at.children.len();
    if count > CHILDREN_IN_MASK {
        machine.words[at.word + count..][..count - CHILDREN_IN_MASK].fill(0);
    }
    let (node, ports) = &mut live;
    bound.lend(ports, machine.variables);
    let status = node.tick(ctx, ports, &mut Family { bound, at, machine, ticked: 0 });
    bound.take_back(ports, machine.variables);
    if status == Status::Running {
        machine.make_room(at.id, ctx);
    } else {
        machine.halt_branches(at.id, ctx);
    }
    if status == Status::Running || T::KEEP {
        *slot_of(at.slot, machine.slots) = Some(live);
    }
    at.exits.on(status)
}

/// A control's children. The variables go back to the blackboard while one is served.
///
/// The rules are those of `Kids`, which cannot be used here, as its length is a constant.
struct Family<'a, 'm, C: ?Sized + 'static, T: FileNode> {
    bound: &'a Bound<T>,
    at: &'a Placement,
    machine: &'a mut Machine<'m, C>,
    /// A bit for each of the first children that was ticked in this tick. The rest have a word.
    ticked: u64,
}

impl<C: ?Sized + 'static, T: FileNode> Family<'_, '_, C, T> {
    /// Marks a child as ticked, and returns whether it already was.
    #[inline]
    fn mark(&mut self, index: usize) -> bool {
        if let Some(past) = index.checked_sub(CHILDREN_IN_MASK) {
            return std::mem::replace(&mut self.machine.words[self.at.word + self.at.children.len() + past], 1) == 1;
        }
        let was_ticked = self.ticked & 1 << index != 0;
        self.ticked |= 1 << index;
        was_ticked
    }

    fn stop(&mut self, index: usize, forgets: bool, (ctx, ports): &mut (&mut C, &mut T::Ports)) {
        let machine = &mut *self.machine;
        self.bound.take_back(ports, machine.variables);
        let tip = std::mem::replace(&mut machine.words[self.at.word + index], IDLE);
        machine.halt(tip, ctx);
        if forgets {
            machine.forget(machine.plan.children(machine.plan.op(self.at.id))[index]);
        }
        self.bound.lend(ports, machine.variables);
    }
}

impl<C: ?Sized + 'static, T: FileNode> Children<(&mut C, &mut T::Ports)> for Family<'_, '_, C, T> {
    #[inline]
    fn len(&self) -> usize {
        self.at.children.len()
    }

    #[inline]
    fn tick(&mut self, index: usize, (ctx, ports): &mut (&mut C, &mut T::Ports)) -> Status {
        let Some(&entry) = self.at.children.get(index) else {
            return Status::Failure;
        };
        if self.mark(index) {
            return Status::Running;
        }
        let (machine, word) = (&mut *self.machine, self.at.word + index);
        self.bound.take_back(ports, machine.variables);
        let tip = machine.tick(entry, machine.words[word], ctx);
        machine.words[word] = tip;
        self.bound.lend(ports, machine.variables);
        status_of(tip)
    }

    fn halt(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) {
        if self.is_running(index) {
            self.stop(index, false, ctx);
        }
    }

    fn reset(&mut self, index: usize, ctx: &mut (&mut C, &mut T::Ports)) {
        if index < self.len() {
            self.stop(index, true, ctx);
        }
    }

    #[inline]
    fn is_running(&self, index: usize) -> bool {
        index < self.len() && is_running(self.machine.words[self.at.word + index])
    }
}
