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

const NO_GATE: u32 = u32::MAX;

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
    /// That child.
    pub(crate) displaced_top: u32,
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
        if self.observer.is_some() { self.run::<true>(top, tip, ctx) } else { self.run::<false>(top, tip, ctx) }
    }

    fn run<const SEEN: bool>(&mut self, top: u32, tip: Tip, ctx: &mut C) -> Tip {
        let plan = self.plan;
        let steps = &plan.steps[..];
        // While a reactive list tries its earlier children: the child that was running.
        let mut gate = NO_GATE;
        let mut at = &steps[if is_running(tip) { tip } else { top } as usize];
        let mut step = if is_running(tip) { self.go_down::<SEEN>(at, top, &mut gate, ctx) } else { Step::Start(top) };
        loop {
            let (mut id, mut entry) = match step {
                Step::Start(id) => (id, if SEEN { id } else { steps[id as usize].0.entry }),
                Step::Give(Running) => {
                    if SEEN {
                        self.report_suspension(&at.0, ctx);
                    }
                    self.close(&mut gate, ctx);
                    return at.0.id;
                }
                Step::Give(status) => match self.jump::<SEEN>(&at.0, status, &mut gate, ctx) {
                    Jump::Start { id, entry } => (id, entry),
                    Jump::Finish(status) => {
                        self.close(&mut gate, ctx);
                        return if status == Success { SUCCEEDED } else { FAILED };
                    }
                    Jump::Leave(child, status) => {
                        let child = &steps[child as usize].0;
                        if gate < child.end {
                            self.close(&mut gate, ctx);
                        }
                        at = &steps[child.parent as usize];
                        step = self.leave(at, child, status, ctx);
                        continue;
                    }
                },
            };
            // A loop of its own for the commonest case: one leaf ends, and the next starts.
            step = loop {
                if id == gate && self.displaced != IDLE {
                    at = &steps[std::mem::replace(&mut self.displaced, IDLE) as usize];
                    break self.go_down::<SEEN>(at, id, &mut gate, ctx);
                } else if id >= gate {
                    self.close(&mut gate, ctx);
                }
                at = &steps[entry as usize];
                let (op, Work::Leaf(site)) = at else {
                    break self.start::<SEEN>(at, ctx);
                };
                let status = site.start(op, self, ctx);
                match op.next[usize::from(status == Failure)] {
                    Jump::Start { id: next, entry: first } if !SEEN && status != Running => (id, entry) = (next, first),
                    _ => break Step::Give(status),
                }
            };
        }
    }

    /// Goes from `above` towards the running `tip`: to the next reactive list that has earlier
    /// children to try, or else all the way.
    #[inline]
    fn go_down<const SEEN: bool>(&mut self, tip: &(Op, Work<C>), above: u32, gate: &mut u32, ctx: &mut C) -> Step {
        if tip.0.gate <= above {
            *gate = NO_GATE;
            return self.resume::<SEEN>(tip, ctx);
        }
        let mut child = self.plan.op(tip.0.gate);
        while child.outer_gate > above {
            child = self.plan.op(child.outer_gate);
        }
        (self.displaced, self.displaced_top, *gate) = (tip.0.id, child.id, child.id);
        Step::Start(child.parent + 1)
    }

    /// An earlier child has decided a reactive list, so the one that was running is halted.
    #[inline]
    fn close(&mut self, gate: &mut u32, ctx: &mut C) {
        if std::mem::replace(gate, NO_GATE) != NO_GATE {
            self.displace(ctx);
        }
    }

    /// Where control goes when `op` ends.
    #[inline]
    fn jump<const SEEN: bool>(&mut self, op: &Op, status: Status, gate: &mut u32, ctx: &mut C) -> Jump {
        if !SEEN {
            return op.next[usize::from(status == Failure)];
        }
        if *gate < op.end {
            self.close(gate, ctx);
        }
        let plan = self.plan;
        self.report::<true>(|observer| observer.result(plan.node(op.id), status));
        if op.id == op.top { Jump::Finish(status) } else { Jump::Leave(op.id, status) }
    }

    /// In the order of a compiled tree, where a node that only steers is reported with the first
    /// node under it that acts, and a leaf after the halt of what it excludes.
    #[cold]
    fn report_start(&mut self, op: &Op) {
        let plan = self.plan;
        match plan.work(op.parent) {
            Work::List(_) if op.position > 0 => {}
            Work::List(_) | Work::Map(_) | Work::Events if op.id > 0 => self.report_start(plan.op(op.parent)),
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
        Data { variables: self.variables, event: self.event }
    }

    #[inline]
    fn word(&mut self, op: &Op, offset: usize) -> &mut u32 {
        &mut self.words[op.word as usize + offset]
    }
}
