//! Calls users' leaves.

use std::any::Any;
use std::sync::Arc;

use bt_runtime::files::FileNode;
use bt_runtime::files::support::AsLeaf;
use bt_runtime::{ClockShift, Status, Wake};

use super::bound::{Bound, Live, Slot, Store};
use super::site::{Placement, Site, slot_of};
use super::{typed, typed_mut};
use crate::program::Instruction;
use crate::run::Machine;

pub(super) struct Leaf<T: FileNode>(pub(super) Arc<Bound<T>>);

impl<T: FileNode> Leaf<T> {
    /// Builds, starts and ticks it.
    ///
    /// The new leaf is a local until it is `Running`, as its slot may still hold the one that it
    /// displaces.
    fn start_with<C, const ANNOUNCES: bool>(
        &self,
        placement: &Placement,
        build: impl Fn(&Machine<'_, C>) -> Option<Live<T>> + Send + Sync + 'static,
    ) -> Instruction<C>
    where
        C: ?Sized + 'static,
        T: AsLeaf<C>,
    {
        let (bound, &Placement { id, slot, exits, .. }) = (self.0.clone(), placement);
        Box::new(move |machine, ctx| {
            let new = build(machine);
            if new.as_ref().is_some_and(|live| live.0.exclusive()) || (ANNOUNCES && machine.urgent) {
                machine.displace(ctx);
            }
            if ANNOUNCES && machine.observer.is_some() {
                machine.report_start(id);
            }
            let Some(mut live) = new else {
                return exits.failure;
            };
            let status = bound.call(&mut live, machine.variables, |leaf, ports, variables| {
                leaf.start(ctx, ports);
                bound.lend_again(ports, variables);
                leaf.tick(ctx, ports)
            });
            if status == Status::Running {
                machine.make_room(id, ctx);
                *slot_of(slot, machine.slots) = Some(live);
            }
            exits.on(status)
        })
    }
}

impl<C: ?Sized + 'static, T: AsLeaf<C>> Site<C> for Leaf<T> {
    fn start(&self, placement: Placement) -> Instruction<C> {
        let (bound, draft) = (self.0.clone(), self.0.constants());
        if placement.announces {
            self.start_with::<C, true>(&placement, move |machine| bound.build(machine.data()))
        } else if let Some(draft) = draft {
            self.start_with::<C, false>(&placement, move |_| T::build(draft.clone()))
        } else {
            self.start_with::<C, false>(&placement, move |machine| bound.build(machine.data()))
        }
    }

    fn resume(&self, placement: Placement) -> Instruction<C> {
        let (bound, Placement { slot, exits, .. }) = (self.0.clone(), placement);
        Box::new(move |machine, ctx| {
            let slot = slot_of::<T>(slot, machine.slots);
            let Some(live) = slot else {
                return exits.failure;
            };
            let status = bound.call(live, machine.variables, |leaf, ports, _| leaf.tick(ctx, ports));
            if status != Status::Running {
                *slot = None;
            }
            exits.on(status)
        })
    }

    fn halt(&self, slot: usize, machine: &mut Machine<'_, C>, ctx: &mut C) {
        if let Some(mut live) = slot_of::<T>(slot, machine.slots).take() {
            self.0.call(&mut live, machine.variables, |leaf, ports, _| leaf.halt(ctx, ports));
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
        &*self.0
    }
}
