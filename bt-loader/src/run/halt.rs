//! Interrupting nodes, and forgetting their memory.

use super::{IDLE, Machine, Tip, is_running};
use crate::plan::{Op, Work};

impl<C: ?Sized> Machine<'_, C> {
    /// Halts the segment that is at `tip`, if it is running: innermost nodes first.
    pub(crate) fn halt(&mut self, tip: Tip, ctx: &mut C) {
        self.halt_up_to(0, tip, ctx);
    }

    /// Leaves the nodes above `top` running.
    fn halt_up_to(&mut self, top: u32, tip: Tip, ctx: &mut C) {
        if !is_running(tip) {
            return;
        }
        let plan = self.plan;
        let op = plan.op(tip);
        self.halt_branches(op, ctx);
        if let Some(site) = plan.work(tip).site() {
            site.halt(op, self, ctx);
        }
        if self.observer.is_none() && !op.has_cleanup {
            return;
        }
        for op in plan.climb(tip).take_while(|op| op.id >= top) {
            if let Work::Finally(effect) = plan.work(op.id) {
                effect.run(self.variables, self.event);
            }
            self.report::<true>(|observer| observer.halt(plan.node(op.id)));
        }
    }

    /// Halts each running child of a watcher, in source order.
    pub(crate) fn halt_branches(&mut self, op: &Op, ctx: &mut C) {
        for word in self.plan.tips(op) {
            let tip = std::mem::replace(&mut self.words[word], IDLE);
            self.halt(tip, ctx);
        }
    }

    #[inline(never)]
    pub(super) fn displace(&mut self, ctx: &mut C) {
        let tip = std::mem::replace(&mut self.displaced, IDLE);
        self.urgent = false;
        self.halt_up_to(self.displaced_top, tip, ctx);
    }

    /// Forgets the memory of a node that is not running, and of those under it.
    pub(super) fn forget(&mut self, id: u32) {
        let plan = self.plan;
        for (op, work) in &plan.steps[id as usize..plan.op(id).end as usize] {
            match work {
                Work::Custom(site) if op.keeps => site.store().clear(&mut *self.slots[op.slot as usize]),
                work if work.remembers() => self.words[plan.words(op)].fill(0),
                _ => {}
            }
        }
    }
}
