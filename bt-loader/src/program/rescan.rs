//! A reactive list tries its earlier children again before the one that is running resumes.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Instruction, Program, Target};
use crate::plan::Plan;
use crate::run::{IDLE, Machine, Tip};

/// A child of a reactive list, but not the first.
#[derive(Clone)]
struct Gate {
    id: u32,
    entry: Target,
    /// The entry of the list's first child.
    first: Target,
    outer: Option<Arc<Gate>>,
}

/// Puts the rescan of each reactive list above a node before its resumption.
pub(super) fn before_resumes<C: ?Sized>(plan: &Plan<C>, program: Program<C>) -> Program<C> {
    let Program { code, root, entries, resumes } = program;
    let mut gates: Vec<Option<Arc<Gate>>> = vec![None; entries.len()];
    for op in plan.ops().filter(|op| op.id != 0 && op.gate == op.id) {
        let (entry, first) = (entries[op.id as usize], entries[op.parent as usize + 1]);
        let outer = gates[op.outer_gate as usize].clone();
        gates[op.id as usize] = Some(Arc::new(Gate { id: op.id, entry, first, outer }));
    }
    let resumes = resumes.into_iter().zip(plan.ops()).map(|(resume, op)| match &gates[op.gate as usize] {
        Some(gate) if plan.work(op.id).suspends() => gated(Gate::clone(gate), op.id, resume),
        _ => resume,
    });
    Program { code, root, entries, resumes: resumes.collect() }
}

fn gated<C: ?Sized>(gate: Gate, tip: Tip, resume: Instruction<C>) -> Instruction<C> {
    Box::new(move |machine, ctx| match gate.rescan(tip, machine, ctx) {
        ControlFlow::Continue(()) => resume(machine, ctx),
        ControlFlow::Break(next) => next,
    })
}

impl Gate {
    /// Outermost list first. If `tip` is displaced, it breaks with what follows.
    #[inline]
    fn rescan<C: ?Sized>(&self, tip: Tip, machine: &mut Machine<'_, C>, ctx: &mut C) -> ControlFlow<Target> {
        if let Some(outer) = &self.outer {
            outer.rescan_apart(tip, machine, ctx)?;
        }
        (machine.displaced, machine.displaced_top) = (tip, self.id);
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
