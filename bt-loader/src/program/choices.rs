//! The nodes that run one of their children.

use std::sync::Arc;

use bt_runtime::__private::{draw, highest};

use super::assemble::Assembler;
use super::{Exits, Target};
use crate::plan::{Choice, Op, Work};
use crate::run::{IDLE, Machine, is_running};

impl<C: ?Sized> Assembler<'_, C> {
    pub(super) fn events(&mut self, op: &Op, exits: Exits) -> Target {
        let arms = self.children(op, |this, child| this.node(child, exits));
        self.push(move |machine, _| arms[machine.arm as usize])
    }

    pub(super) fn choice(&mut self, op: &Op, choice: Arc<Choice>, exits: Exits) -> Target {
        let arms = self.children(op, |this, child| this.node(child, exits));
        self.push(move |machine, ctx| *arms.get(choose(&choice, arms.len(), machine, ctx)).unwrap_or(&exits.failure))
    }

    pub(super) fn reactive_choice(&mut self, op: &Op, choice: Arc<Choice>, exits: Exits) -> Target {
        let entries = self.children(op, |this, child| this.watched(op, child, exits));
        let arms: Box<[_]> = self.plan.children(op).iter().copied().zip(entries).collect();
        let word = op.word as usize;
        let tick = self.push(move |machine, ctx| {
            let mut tip = machine.words[word];
            let Some(&(arm, entry)) = arms.get(choose(&choice, arms.len(), machine, ctx)) else {
                machine.halt(tip, ctx);
                return exits.failure;
            };
            if is_running(tip) && machine.plan.op(tip).top != arm {
                let old = std::mem::replace(&mut tip, IDLE);
                // An arm that is one leaf is built before the old arm is halted.
                if matches!(machine.plan.work(arm), Work::Leaf(_)) {
                    (machine.displaced, machine.displaced_top, machine.urgent) = (old, machine.plan.op(old).top, true);
                } else {
                    machine.halt(old, ctx);
                }
            }
            machine.enter(entry, tip, ctx)
        });
        self.on_resume(op, move |_, _| tick);
        self.set_word(word, IDLE, tick)
    }
}

/// The position of the child to run, or `count` for none.
fn choose<C: ?Sized>(choice: &Choice, count: usize, machine: &Machine<'_, C>, ctx: &mut C) -> usize {
    match choice {
        Choice::Even => draw::index(count, (machine.plan.random)(ctx)),
        Choice::Weighted(weights) => {
            draw::weighted_by(weights.iter().map(|weight| machine.amount(weight)), (machine.plan.random)(ctx))
        }
        Choice::Highest(scores) => {
            // Two at a time, as a list of all the scores would need memory.
            let scores = scores.iter().map(|score| machine.amount(score)).enumerate();
            let better =
                |best: (usize, f32), next: (usize, f32)| if highest(&[best.1, next.1]) == 1 { next } else { best };
            scores.fold((count, f32::NAN), better).0
        }
        Choice::First(tests) => tests.iter().take_while(|test| !machine.data().holds(test)).count(),
    }
}
