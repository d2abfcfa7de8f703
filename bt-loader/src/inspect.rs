//! Looking at a loaded tree between ticks: where it is, and when it must wake.

use std::any::Any;
use std::fmt;

use bt_runtime::__private::timer;
use bt_runtime::inspect::{Inspect, Node, VariableVisitor};
use bt_runtime::{ClockShift, Wake};

use crate::LoadedTree;
use crate::erased::DataType;
use crate::plan::{Op, Work};
use crate::run::{Tip, deadline, is_running, set_deadline};

impl<C: ?Sized, E> LoadedTree<C, E> {
    /// The tips of the running children of a running node.
    fn running_under(&self, op: &Op) -> impl Iterator<Item = Tip> {
        let tips = &self.words[op.tips()];
        tips.iter().copied().filter(|&tip| is_running(tip))
    }

    /// Calls `visit` with the tip of each running segment, in source order.
    pub(crate) fn visit_tips(&self, tip: Tip, visit: &mut impl FnMut(&Op)) {
        if is_running(tip) {
            let op = self.blueprint.plan.op(tip);
            visit(op);
            self.running_under(op).for_each(|tip| self.visit_tips(tip, visit));
        }
    }

    /// When the next tick can matter. Skipping earlier ones changes nothing that a leaf sees.
    #[must_use]
    pub fn wake(&self) -> Wake {
        if is_running(self.tip) { self.wake_of(self.tip) } else { Wake::Now }
    }

    fn wake_of(&self, tip: Tip) -> Wake {
        let plan = &self.blueprint.plan;
        let op = plan.op(tip);
        let under = self.running_under(op).map(|tip| self.wake_of(tip)).min();
        let under = under.unwrap_or(Wake::OnEvent);
        let word = op.word;
        match plan.work(tip) {
            _ if op.gate != 0 => Wake::Now,
            Work::Leaf(site) | Work::Custom(site) => site.wake(&*self.slots[op.slot as usize], under),
            Work::Wait(_) => timer::wake(deadline(&self.words, word)),
            Work::Timeout(_) => under.min(timer::wake(deadline(&self.words, word + 1))),
            Work::Constant(_) | Work::Parallel { .. } => under,
            _ => Wake::Now,
        }
    }

    /// Moves every timer onto a clock with another origin, as after loading a save.
    pub fn shift_clock(&mut self, shift: ClockShift) {
        let plan = &self.blueprint.plan;
        let mut running = vec![false; plan.steps.len()];
        self.visit_tips(self.tip, &mut |op| running[op.id as usize] = true);
        for op in plan.ops() {
            let word = match plan.work(op.id) {
                Work::Wait(_) | Work::Cooldown(_) => op.word,
                Work::Timeout(_) => op.word + 1,
                Work::Leaf(site) | Work::Custom(site) if op.keeps || running[op.id as usize] => {
                    site.shift_clock(&mut *self.slots[op.slot as usize], shift);
                    continue;
                }
                _ => continue,
            };
            let mut time = deadline(&self.words, word);
            timer::move_to(&mut time, shift);
            set_deadline(&mut self.words, word, time);
        }
    }
}

impl<C: ?Sized, E> Inspect for LoadedTree<C, E> {
    fn tree_name(&self) -> &str {
        self.blueprint.name()
    }

    fn node_count(&self) -> u32 {
        self.blueprint.plan.op(0).end
    }

    fn node(&self, id: u32) -> Option<Node<'_>> {
        (id < self.node_count()).then(|| self.blueprint.plan.node(id))
    }

    fn visit_running(&self, visit: &mut impl FnMut(u32)) {
        self.visit_tips(self.tip, &mut |op| {
            if self.running_under(op).next().is_none() {
                visit(op.id);
            }
        });
    }

    fn visit_variables(&self, visitor: &mut impl VariableVisitor) {
        for (variable, value) in self.blueprint.plan.variables.iter().zip(&self.variables) {
            visitor.variable(None, &variable.field, &Shown(&*variable.ty, &**value));
        }
    }
}

struct Shown<'a>(&'a dyn DataType, &'a dyn Any);

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.debug(self.1, f)
    }
}
