//! Interrupting nodes, and forgetting their memory.

use bt_runtime::Status::Running;

use super::{IDLE, Machine, Tip, is_running};
use crate::plan::Work;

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
        if op.tip_count > 0 {
            self.halt_branches(tip, ctx);
        }
        if let Some(site) = plan.work(tip).site() {
            site.halt(op.slot as usize, self, ctx);
        }
        if self.observer.is_none() && !op.has_cleanup {
            return;
        }
        for op in plan.climb(tip).take_while(|op| op.id >= top) {
            if let Work::Finally(effect) = plan.work(op.id) {
                effect.run(self.variables, self.event);
            }
            self.report_halt(op.id);
        }
    }

    /// Halts each running child of a watcher, in source order.
    pub(crate) fn halt_branches(&mut self, id: u32, ctx: &mut C) {
        for word in self.plan.op(id).tips() {
            let tip = std::mem::replace(&mut self.words[word], IDLE);
            if is_running(tip) {
                self.halt(tip, ctx);
            }
        }
    }

    /// Frees the slot of a node that has turned out to be `Running`.
    #[inline]
    pub(crate) fn make_room(&mut self, id: u32, ctx: &mut C) {
        if self.displaced != IDLE {
            self.take_over(id, ctx);
        }
    }

    #[inline(never)]
    fn take_over(&mut self, id: u32, ctx: &mut C) {
        if self.plan.op(self.displaced).branch == self.plan.op(id).branch {
            self.report_result(id, Running);
            self.tip_is_reported = true;
            self.displace(ctx);
        }
    }

    /// Halts the displaced child, if there is one.
    #[inline(never)]
    pub(crate) fn displace(&mut self, ctx: &mut C) {
        let tip = std::mem::replace(&mut self.displaced, IDLE);
        self.urgent = false;
        self.halt_up_to(self.displaced_top, tip, ctx);
    }

    /// Forgets the memory of a node that is not running, and of those under it.
    pub(crate) fn forget(&mut self, id: u32) {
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
