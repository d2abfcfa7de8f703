//! The nodes that act on every tick, before their running children do.

use bt_runtime::__private::Request;
use bt_runtime::Status::{self, Failure, Running};

use super::{FAILED, IDLE, Machine, SUCCEEDED, Tip, is_running, status_of};
use crate::plan::{Choice, Op, Work};

impl<C: ?Sized> Machine<'_, C> {
    #[inline(never)]
    pub(super) fn watch<const SEEN: bool>(&mut self, op: &Op, work: &Work<C>, is_new: bool, ctx: &mut C) -> Status {
        let plan = self.plan;
        if is_new {
            self.words[plan.tips(op)].fill(IDLE);
        }
        match work {
            Work::ReactiveChoose(choice) => self.reactive_choice::<SEEN>(op, choice, ctx),
            Work::Parallel { success, failure } => self.parallel::<SEEN>(op, *success, *failure, ctx),
            Work::Timeout(span) => {
                let tip = *self.word(op, 0);
                if is_new {
                    self.set_timer(op, 1, span, ctx);
                } else if self.is_over(op, 1, ctx) {
                    self.halt(tip, ctx);
                    return Failure;
                }
                self.follow::<SEEN>(op, op.id + 1, tip, ctx)
            }
            Work::Custom(site) => {
                self.words[plan.tips(op).end..][..op.tip_count as usize].fill(0);
                if is_new { site.start(op, self, ctx) } else { site.resume(op, self, ctx) }
            }
            _ => Failure,
        }
    }

    /// Ticks the one child of `op` that runs.
    fn follow<const SEEN: bool>(&mut self, op: &Op, child: u32, tip: Tip, ctx: &mut C) -> Status {
        let tip = self.run::<SEEN>(child, tip, ctx);
        *self.word(op, 0) = tip;
        status_of(tip)
    }

    fn reactive_choice<const SEEN: bool>(&mut self, op: &Op, choice: &Choice, ctx: &mut C) -> Status {
        let old = *self.word(op, 0);
        let Some(child) = self.choose(op, choice, ctx) else {
            self.halt(old, ctx);
            return Failure;
        };
        if !is_running(old) || self.plan.op(old).top == child {
            return self.follow::<SEEN>(op, child, old, ctx);
        }
        // An arm that is one leaf is built before the old arm is halted.
        if matches!(self.plan.work(child), Work::Leaf(_)) {
            (self.displaced, self.displaced_top, self.urgent) = (old, self.plan.op(old).top, true);
        } else {
            self.halt(old, ctx);
        }
        self.follow::<SEEN>(op, child, IDLE, ctx)
    }

    fn parallel<const SEEN: bool>(&mut self, op: &Op, success: u32, failure: Option<u32>, ctx: &mut C) -> Status {
        let (tips, children) = (self.plan.tips(op), self.plan.children(op));
        let (mut succeeded, mut failed) = (0, 0);
        for &tip in &self.words[tips.clone()] {
            succeeded += u32::from(tip == SUCCEEDED);
            failed += u32::from(tip == FAILED);
        }
        for (word, &child) in tips.zip(children) {
            if matches!(self.words[word], SUCCEEDED | FAILED) {
                continue;
            }
            let tip = self.run::<SEEN>(child, self.words[word], ctx);
            self.words[word] = tip;
            succeeded += u32::from(tip == SUCCEEDED);
            failed += u32::from(tip == FAILED);
            if failure.is_some_and(|failure| succeeded >= success || failed >= failure) {
                self.halt_branches(op, ctx);
                return (succeeded >= success).into();
            }
        }
        if succeeded + failed < op.child_count { Running } else { (succeeded >= success).into() }
    }

    /// The answer to a control's request that must not reach the child. The rules are those of
    /// `Kids`, which cannot be used here, as its length is a constant.
    pub(crate) fn refusal(&mut self, op: &Op, request: Request, index: usize) -> Option<Status> {
        let count = op.child_count as usize;
        match request {
            _ if index >= count => Some(Failure),
            Request::Tick => (std::mem::replace(self.word(op, count + index), 1) == 1).then_some(Running),
            Request::Halt if !self.branch_is_running(op, index) => Some(Failure),
            Request::Halt | Request::Reset => None,
        }
    }

    /// Does what a control asks of a child, if there is no [`refusal`](Self::refusal).
    pub(crate) fn serve(&mut self, op: &Op, request: Request, index: usize, ctx: &mut C) -> Status {
        let child = self.plan.children(op)[index];
        if let Request::Tick = request {
            let tip = *self.word(op, index);
            let tip = self.tick(child, tip, ctx);
            *self.word(op, index) = tip;
            return status_of(tip);
        }
        let tip = std::mem::replace(self.word(op, index), IDLE);
        self.halt(tip, ctx);
        if let Request::Reset = request {
            self.forget(child);
        }
        Failure
    }

    pub(crate) fn branch_is_running(&self, op: &Op, index: usize) -> bool {
        self.words[self.plan.tips(op)].get(index).is_some_and(|&tip| is_running(tip))
    }
}
