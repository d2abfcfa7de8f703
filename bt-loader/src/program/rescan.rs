//! A reactive list tries its earlier children again before the one that is running resumes.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Program, Resume, Target};
use crate::plan::Plan;
use crate::run::{IDLE, Machine, Tip};

/// A child of a reactive list, but not the first.
#[derive(Clone)]
pub(crate) struct Gate {
    id: NonZero<u32>,
    entry: Target,
    /// The entry of the list's first child.
    first: Target,
    outer: Option<Arc<Gate>>,
}

pub(super) fn add_gates<C: ?Sized>(plan: &Plan<C>, program: &mut Program<C>) {
    let Program { entries, resumes, .. } = program;
    for op in plan.ops().filter(|op| op.gate != 0) {
        let outer = resumes[op.outer_gate as usize].gate.clone();
        resumes[op.id as usize].gate = if let Some(id) = NonZero::new(op.id).filter(|_| op.gate == op.id) {
            let (entry, first) = (entries[op.id as usize], entries[op.parent as usize + 1]);
            Some(Gate { id, entry, first, outer: outer.map(Arc::new) })
        } else {
            outer
        };
    }
}

impl<C: ?Sized> Resume<C> {
    /// For the root's segment, which is where most gates are.
    #[inline]
    pub(crate) fn run_in_line(&self, tip: Tip, machine: &mut Machine<'_, C>, ctx: &mut C) -> Target {
        if let Some(gate) = &self.gate
            && let ControlFlow::Break(next) = gate.rescan(tip, machine, ctx)
        {
            return next;
        }
        (self.instruction)(machine, ctx)
    }

    /// The same in less code.
    #[inline]
    pub(crate) fn run(&self, tip: Tip, machine: &mut Machine<'_, C>, ctx: &mut C) -> Target {
        if self.gate.is_some() { self.run_apart(tip, machine, ctx) } else { (self.instruction)(machine, ctx) }
    }

    #[inline(never)]
    fn run_apart(&self, tip: Tip, machine: &mut Machine<'_, C>, ctx: &mut C) -> Target {
        self.run_in_line(tip, machine, ctx)
    }
}

impl Gate {
    /// Outermost list first. If `tip` is displaced, it breaks with what follows.
    #[inline]
    fn rescan<C: ?Sized>(&self, tip: Tip, machine: &mut Machine<'_, C>, ctx: &mut C) -> ControlFlow<Target> {
        if let Some(outer) = &self.outer {
            outer.rescan_apart(tip, machine, ctx)?;
        }
        (machine.displaced, machine.displaced_top) = (tip, self.id.get());
        // The earlier children's code all comes after this one's entry, and no other code that
        // they jump to does.
        let (code, mut at) = (&machine.program.code[..], self.first);
        while let Some(instruction) = code.get(at.index()) {
            at = instruction(machine, ctx);
            if at.0 <= self.entry.0 {
                break;
            }
        }
        if at == self.entry && machine.displaced != IDLE {
            machine.displaced = IDLE;
            return ControlFlow::Continue(());
        }
        machine.displace(ctx);
        ControlFlow::Break(at)
    }

    /// The recursion goes through here, so that the innermost rescan can be inlined.
    #[inline(never)]
    fn rescan_apart<C: ?Sized>(&self, tip: Tip, machine: &mut Machine<'_, C>, ctx: &mut C) -> ControlFlow<Target> {
        self.rescan(tip, machine, ctx)
    }
}
