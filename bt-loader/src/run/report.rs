//! Tells the observer what happens, in the order of a compiled tree.

use bt_runtime::Status::{self, Running};

use super::Machine;
use crate::plan::Work;

impl<C: ?Sized> Machine<'_, C> {
    /// A node that only steers is reported with the first node under it that acts.
    pub(crate) fn report_start(&mut self, id: u32) {
        let (plan, op) = (self.plan, self.plan.op(id));
        match plan.work(op.parent) {
            Work::List(_) if op.position > 0 => {}
            Work::List(_) | Work::Map(_) | Work::Events if id > 0 => self.report_start(op.parent),
            _ => {}
        }
        if let Some(observer) = &mut self.observer {
            observer.start(plan.node(id));
        }
    }

    #[inline]
    pub(crate) fn report_result(&mut self, id: u32, status: Status) {
        if let Some(observer) = &mut self.observer {
            observer.result(self.plan.node(id), status);
        }
    }

    /// The tip, then the halt of what it displaces, then the nodes above it.
    pub(crate) fn report_suspension(&mut self, tip: u32, ctx: &mut C) {
        self.make_room(tip, ctx);
        let reported = std::mem::take(&mut self.tip_is_reported);
        for op in self.plan.climb(tip).skip(reported.into()) {
            self.report_result(op.id, Running);
        }
    }

    pub(super) fn report_halt(&mut self, id: u32) {
        if let Some(observer) = &mut self.observer {
            observer.halt(self.plan.node(id));
        }
    }
}
