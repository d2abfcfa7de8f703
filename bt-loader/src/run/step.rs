//! What each node does when it starts, when it is resumed, and when a child ends.

use std::time::Duration;

use bt_model::Passes;
use bt_runtime::__private::{draw, highest, timer};
use bt_runtime::Status::{self, Failure, Running, Success};

use super::Step::{self, Give, Start};
use super::{IDLE, Machine, deadline, set_deadline};
use crate::plan::{Amount, Choice, Op, Work};

/// The words of a `once` that has ended.
const ONCE_SUCCEEDED: u32 = 1;
const ONCE_FAILED: u32 = 2;

impl<C: ?Sized> Machine<'_, C> {
    /// Starts any node but a user's leaf.
    #[inline]
    pub(super) fn start<const SEEN: bool>(&mut self, (op, work): &(Op, Work<C>), ctx: &mut C) -> Step {
        if SEEN && !matches!(work, Work::List(_) | Work::Map(_) | Work::Events) {
            self.report_start(op);
        }
        match work {
            Work::Condition(test) => Give(self.data().holds(test).into()),
            _ if work.watches() => Give(self.watch::<SEEN>(op, work, true, ctx)),
            _ => self.start_built_in(op, work, ctx),
        }
    }

    #[inline]
    pub(super) fn resume<const SEEN: bool>(&mut self, (op, work): &(Op, Work<C>), ctx: &mut C) -> Step {
        if let Work::Leaf(site) = work {
            return Give(site.resume(op, self, ctx));
        }
        match work {
            Work::Wait(_) | Work::WaitUntil(_) | Work::Constant(_) => Give(self.poll(op, work, ctx)),
            Work::Passes(..) => Start(op.id + 1),
            _ => Give(self.watch::<SEEN>(op, work, false, ctx)),
        }
    }

    fn poll(&self, op: &Op, work: &Work<C>, ctx: &C) -> Status {
        match work {
            Work::Wait(_) if self.is_over(op, 0, ctx) => Success,
            Work::WaitUntil(test) if self.data().holds(test) => Success,
            _ => Running,
        }
    }

    #[inline(never)]
    fn start_built_in(&mut self, op: &Op, work: &Work<C>, ctx: &mut C) -> Step {
        let (plan, first) = (self.plan, Start(op.id + 1));
        let children = || plan.children(op);
        match work {
            Work::Action(effect) => Give(effect.run(self.variables, self.event).into()),
            Work::Constant(status) => Give(*status),
            Work::Wait(span) => {
                self.set_timer(op, 0, span, ctx);
                Give(self.poll(op, work, ctx))
            }
            Work::WaitUntil(_) => Give(self.poll(op, work, ctx)),
            Work::Chance(probability) => {
                let probability = self.data().amount(probability);
                Give(draw::chance(probability, (plan.random)(ctx)).into())
            }
            Work::ShuffledList(_) => {
                let words = &mut self.words[plan.words(op)];
                words[0] = 0;
                words[1..].iter_mut().zip(0..).for_each(|(word, position)| *word = position);
                draw::shuffle(&mut words[1..], || (plan.random)(ctx));
                Start(children()[words[1] as usize])
            }
            Work::PersistentSequence => Start(children()[*self.word(op, 0) as usize]),
            Work::Each => {
                *self.word(op, 0) = 0;
                first
            }
            Work::Choose(choice) => self.choose(op, choice, ctx).map_or(Give(Failure), Start),
            Work::Passes(passes, Some(count)) => {
                *self.word(op, 0) = self.data().amount(count);
                match self.word(op, 0) {
                    0 => Give((*passes != Passes::Retry).into()),
                    _ => first,
                }
            }
            Work::Cooldown(_) if !self.is_over(op, 0, ctx) => Give(Failure),
            Work::Once => match *self.word(op, 0) {
                ONCE_SUCCEEDED => Give(Success),
                ONCE_FAILED => Give(Failure),
                _ => first,
            },
            Work::Events => Start(children()[self.arm as usize]),
            _ => first,
        }
    }

    /// `child` of `op` ended with `status`.
    #[inline(never)]
    pub(super) fn leave(&mut self, (op, work): &(Op, Work<C>), child: &Op, status: Status, ctx: &mut C) -> Step {
        let plan = self.plan;
        let is_last = child.end == op.end;
        match work {
            Work::List(goes_on) | Work::ReactiveList(goes_on) if status == *goes_on && !is_last => Start(child.end),
            Work::ShuffledList(goes_on) if status == *goes_on => {
                let words = &mut self.words[plan.words(op)];
                words[0] += 1;
                match words.get(1 + words[0] as usize) {
                    Some(&position) => Start(plan.children(op)[position as usize]),
                    None => Give(status),
                }
            }
            Work::PersistentSequence if status == Success => {
                *self.word(op, 0) = if is_last { 0 } else { child.position + 1 };
                if is_last { Give(Success) } else { Start(child.end) }
            }
            Work::Each => {
                let failed = self.word(op, 0);
                *failed |= u32::from(status == Failure);
                if is_last { Give((*failed == 0).into()) } else { Start(child.end) }
            }
            Work::Map(results) => Give(results[usize::from(status == Failure)]),
            Work::Passes(Passes::Repeat, _) if status == Failure => Give(Failure),
            Work::Passes(Passes::Retry, _) if status == Success => Give(Success),
            Work::Passes(_, None) => Give(Running),
            Work::Passes(passes, Some(_)) => {
                let left = self.word(op, 0);
                *left = left.saturating_sub(1);
                Give(if *left > 0 { Running } else { (*passes != Passes::Retry).into() })
            }
            Work::Cooldown(span) if status == Success => {
                self.set_timer(op, 0, span, ctx);
                Give(Success)
            }
            Work::Once => {
                *self.word(op, 0) = if status == Success { ONCE_SUCCEEDED } else { ONCE_FAILED };
                Give(status)
            }
            Work::Finally(effect) => {
                effect.run(self.variables, self.event);
                Give(status)
            }
            _ => Give(status),
        }
    }

    /// The child that a choice takes now, if any.
    pub(super) fn choose(&mut self, op: &Op, choice: &Choice, ctx: &mut C) -> Option<u32> {
        let (data, children) = (self.data(), self.plan.children(op));
        let position = match choice {
            Choice::Even => draw::index(children.len(), (self.plan.random)(ctx)),
            Choice::Weighted(weights) => {
                let number = (self.plan.random)(ctx);
                draw::weighted_by(weights.iter().map(|weight| data.amount(weight)), number)
            }
            Choice::Highest(scores) => {
                // Two at a time, as a list of all the scores would need memory.
                let scores = scores.iter().map(|score| data.amount(score)).enumerate();
                let better = |best: (usize, f32), next: (usize, f32)| {
                    if highest(&[best.1, next.1]) == 1 { next } else { best }
                };
                scores.fold((children.len(), f32::NAN), better).0
            }
            Choice::First(tests) => tests.iter().take_while(|test| !data.holds(test)).count(),
        };
        children.get(position).copied()
    }

    pub(super) fn set_timer(&mut self, op: &Op, offset: usize, span: &Amount<Duration>, ctx: &C) {
        let over = timer::after(self.data().amount(span), (self.plan.now)(ctx));
        set_deadline(self.words, op.word as usize + offset, over);
    }

    pub(super) fn is_over(&self, op: &Op, offset: usize, ctx: &C) -> bool {
        timer::is_over(deadline(self.words, op.word as usize + offset), (self.plan.now)(ctx))
    }

    /// Called between the building of a leaf and its `start`.
    #[inline]
    pub(crate) fn leaf_is_built(&mut self, op: &Op, exclusive: bool, ctx: &mut C) {
        if exclusive || self.urgent || self.observer.is_some() {
            self.announce(op, exclusive, ctx);
        }
    }

    #[cold]
    fn announce(&mut self, op: &Op, exclusive: bool, ctx: &mut C) {
        if exclusive || self.urgent {
            self.displace(ctx);
        }
        if self.observer.is_some() {
            self.report_start(op);
        }
    }

    /// Frees the slot of a node that has turned out to be `Running`.
    #[inline]
    pub(crate) fn make_room(&mut self, op: &Op, ctx: &mut C) {
        if self.displaced != IDLE {
            self.take_over(op, ctx);
        }
    }

    #[inline(never)]
    fn take_over(&mut self, op: &Op, ctx: &mut C) {
        let plan = self.plan;
        if plan.op(self.displaced).branch == op.branch {
            self.report::<true>(|observer| observer.result(plan.node(op.id), Running));
            self.tip_is_reported = true;
            self.displace(ctx);
        }
    }
}
