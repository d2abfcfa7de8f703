//! Ticks and halts one agent.
//!
//! `SEEN` is whether an observer listens. Without one, the jumps of the plan skip every node that
//! only steers; with one, each node is visited, so that it can be reported.

mod halt;
mod step;
mod watchers;

use bt_runtime::__private::timer::Deadline;
use std::any::Any;

use bt_runtime::Status::{self, Failure, Running, Success};
use bt_runtime::inspect::Observer;

use crate::erased::Boxed;
use crate::plan::{Data, Jump, Op, Plan, Work};

/// Where a segment stands: at a node's id, or at one of these.
pub(crate) type Tip = u32;
pub(crate) const IDLE: Tip = Tip::MAX;
pub(crate) const SUCCEEDED: Tip = Tip::MAX - 1;
pub(crate) const FAILED: Tip = Tip::MAX - 2;

#[inline]
pub(crate) fn is_running(tip: Tip) -> bool {
    tip < FAILED
}

#[inline]
pub(crate) fn status_of(tip: Tip) -> Status {
    match tip {
        SUCCEEDED => Success,
        FAILED => Failure,
        _ => Running,
    }
}

#[inline]
pub(crate) fn deadline(words: &[u32], at: usize) -> Deadline {
    [words[at], words[at + 1], words[at + 2]]
}

#[inline]
pub(crate) fn set_deadline(words: &mut [u32], at: usize, deadline: Deadline) {
    words[at..at + deadline.len()].copy_from_slice(&deadline);
}

/// An agent's state, for the length of one call.
pub(crate) struct Machine<'a, C: ?Sized + 'static> {
    pub(crate) plan: &'a Plan<C>,
    pub(crate) words: &'a mut [u32],
    pub(crate) slots: &'a mut [Boxed],
    pub(crate) variables: &'a mut [Boxed],
    pub(crate) event: Option<&'a dyn Any>,
    /// The child of the `events` node that runs.
    pub(crate) arm: u32,
    pub(crate) observer: Option<&'a mut dyn Observer>,
    /// The tip of a running child, while its reactive parent tries an earlier one. That one has
    /// only new nodes, so there is never a second.
    pub(crate) displaced: Tip,
    /// Whether it must be halted before the next leaf starts, exclusive or not.
    pub(crate) urgent: bool,
    /// Whether the observer already knows that the newest node is `Running`.
    pub(crate) tip_is_reported: bool,
}

/// What a node does next.
enum Step {
    Start(u32),
    Give(Status),
}

impl<C: ?Sized> Machine<'_, C> {
    /// Ticks the segment under `top`: from `tip` if it is running, else from its start.
    #[inline]
    pub(crate) fn tick(&mut self, top: u32, tip: Tip, ctx: &mut C) -> Tip {
        if self.observer.is_some() {
            self.run::<true>(top, tip, ctx)
        } else {
            self.run::<false>(top, tip, ctx)
        }
    }

    #[inline]
    fn run<const SEEN: bool>(&mut self, top: u32, tip: Tip, ctx: &mut C) -> Tip {
        let plan = self.plan;
        let mut op = plan.op(if is_running(tip) { tip } else { top });
        let mut step = if is_running(tip) {
            self.resume::<SEEN>(op, ctx)
        } else {
            Step::Start(top)
        };
        loop {
            step = match step {
                Step::Start(id) => {
                    op = plan.op(if SEEN { id } else { plan.op(id).entry });
                    if SEEN
                        && !matches!(
                            plan.work(op.id),
                            Work::Leaf(_) | Work::List(_) | Work::Map(_) | Work::Events
                        )
                    {
                        self.report_start(op);
                    }
                    self.start::<SEEN>(op, ctx)
                }
                Step::Give(Running) => {
                    if SEEN {
                        self.report_suspension(op, ctx);
                    }
                    return op.id;
                }
                Step::Give(status) => {
                    self.report::<SEEN>(|observer| observer.result(plan.node(op.id), status));
                    let jump = match (SEEN, op.id == top) {
                        (false, _) => op.next[usize::from(status == Failure)],
                        (true, true) => Jump::Finish(status),
                        (true, false) => Jump::Leave(op.id, status),
                    };
                    match jump {
                        Jump::Start(id) => Step::Start(id),
                        Jump::Finish(Success) => return SUCCEEDED,
                        Jump::Finish(_) => return FAILED,
                        Jump::Leave(child, status) => {
                            let child = plan.op(child);
                            op = plan.op(child.parent);
                            self.leave(op, child, status, ctx)
                        }
                    }
                }
            };
        }
    }

    /// In the order of a compiled tree, where a node that only steers is reported with the first
    /// node under it that acts, and a leaf after the halt of what it excludes.
    #[cold]
    fn report_start(&mut self, op: &Op) {
        let plan = self.plan;
        match plan.work(op.parent) {
            Work::List(_) if op.position > 0 => {}
            Work::List(_) | Work::Map(_) | Work::Events if op.id > 0 => {
                self.report_start(plan.op(op.parent))
            }
            _ => {}
        }
        self.report::<true>(|observer| observer.start(plan.node(op.id)));
    }

    /// In the order of a compiled tree: the tip, the halt of what it displaces, the nodes above.
    fn report_suspension(&mut self, tip: &Op, ctx: &mut C) {
        self.make_room(tip, ctx);
        let (plan, reported) = (self.plan, std::mem::take(&mut self.tip_is_reported));
        for op in plan.climb(tip.id).skip(reported.into()) {
            self.report::<true>(|observer| observer.result(plan.node(op.id), Running));
        }
    }

    #[inline]
    fn report<const SEEN: bool>(&mut self, report: impl FnOnce(&mut dyn Observer)) {
        if SEEN && let Some(observer) = &mut self.observer {
            report(*observer);
        }
    }

    #[inline]
    pub(crate) fn data(&self) -> Data<'_> {
        Data {
            variables: self.variables,
            event: self.event,
        }
    }

    #[inline]
    fn word(&mut self, op: &Op, offset: usize) -> &mut u32 {
        &mut self.words[op.word as usize + offset]
    }
}
