//! Where each node stands, and where control goes from it.

use bt_runtime::Status::{Failure, Success};

use super::narrow;
use crate::plan::{Jump, Op, Plan, Work};

/// The place of the plan's next node, as far as the nodes before it tell.
pub(super) fn place<C: ?Sized>(plan: &Plan<C>, id: u32, parent: Option<u32>, position: usize, children: usize) -> Op {
    let mut op = Op {
        id,
        position: narrow(position),
        first_child: narrow(plan.children.len()),
        child_count: narrow(children),
        word: narrow(plan.word_count),
        ..Op::default()
    };
    if let Some(parent) = parent {
        let (above, work) = (plan.op(parent), plan.work(parent));
        op.parent = parent;
        op.top = if work.watches() { id } else { above.top };
        op.branch = if work.branches() { id } else { above.branch };
        op.outer_gate = if work.watches() { 0 } else { above.gate };
        op.gate = if position > 0 && matches!(work, Work::ReactiveList(_)) { id } else { op.outer_gate };
        op.has_cleanup = !work.watches() && (above.has_cleanup || matches!(work, Work::Finally(_)));
    }
    op
}

/// Works out the jumps that skip sequences, selectors and the like.
pub(super) fn thread_jumps<C: ?Sized>(plan: &mut Plan<C>) {
    for id in (0..plan.steps.len()).rev() {
        plan.steps[id].0.entry = match plan.steps[id].1 {
            Work::List(_) | Work::ReactiveList(_) | Work::Map(_) | Work::Passes(_, None) | Work::Finally(_) => {
                plan.steps[id + 1].0.entry
            }
            _ => narrow(id),
        };
    }
    for id in 0..plan.steps.len() {
        let op = &plan.steps[id].0;
        let parent = plan.op(op.parent);
        let onward = |status| parent.next[usize::from(status == Failure)];
        plan.steps[id].0.next = [Success, Failure].map(|status| match plan.work(op.parent) {
            _ if op.id == op.top => Jump::Finish(status),
            Work::List(goes_on) | Work::ReactiveList(goes_on) if status == *goes_on && op.end < parent.end => {
                Jump::Start { id: op.end, entry: plan.op(op.end).entry }
            }
            Work::List(_) | Work::ReactiveList(_) | Work::Choose(_) | Work::Events => onward(status),
            Work::Map(results) => onward(results[usize::from(status == Failure)]),
            _ => Jump::Leave(op.id, status),
        });
    }
}
