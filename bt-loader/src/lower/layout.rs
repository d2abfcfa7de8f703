//! Where each node stands.

use super::narrow;
use crate::plan::{Op, Plan, Work};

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
