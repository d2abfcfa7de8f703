//! The nodes that read the context's clock.

use std::time::Duration;

use bt_runtime::__private::timer;
use bt_runtime::Clock;

use super::assemble::Assembler;
use super::{Exits, Target, either};
use crate::plan::{Amount, Op};
use crate::run::{Machine, deadline, set_deadline};

type Assemble<C> = fn(&mut Assembler<'_, C>, &Op, Amount<Duration>, Exits) -> Target;

/// Made where the context is known to be a `Clock`, so that its `now` is inlined in them.
pub(crate) struct Timers<C: ?Sized + 'static> {
    pub(super) wait: Assemble<C>,
    pub(super) timeout: Assemble<C>,
    pub(super) cooldown: Assemble<C>,
}

impl<C: ?Sized + Clock> Timers<C> {
    pub(crate) const ALL: &'static Self = &Self { wait, timeout, cooldown };
}

#[inline]
fn set<C: ?Sized + Clock>(word: u32, span: &Amount<Duration>, machine: &mut Machine<'_, C>, ctx: &C) {
    let over = timer::after(machine.amount(span), ctx.now());
    set_deadline(machine.words, word, over);
}

#[inline]
fn is_over<C: ?Sized + Clock>(word: u32, machine: &Machine<'_, C>, ctx: &C) -> bool {
    timer::is_over(deadline(machine.words, word), ctx.now())
}

fn wait<C: ?Sized + Clock>(assembler: &mut Assembler<'_, C>, op: &Op, span: Amount<Duration>, exits: Exits) -> Target {
    let word = op.word;
    let poll = move |exits: Exits| {
        move |machine: &mut Machine<'_, C>, ctx: &mut C| {
            either(is_over(word, machine, ctx), exits.success, exits.running)
        }
    };
    assembler.on_resume(op, poll(assembler.resumed(exits)));
    assembler.push(move |machine, ctx| {
        set(word, &span, machine, ctx);
        poll(exits)(machine, ctx)
    })
}

fn timeout<C: ?Sized + Clock>(
    assembler: &mut Assembler<'_, C>,
    op: &Op,
    span: Amount<Duration>,
    exits: Exits,
) -> Target {
    let (word, timer, child) = (op.word, op.word + 1, assembler.watched(op, op.id + 1, exits));
    let expire = assembler.push(move |machine, ctx| {
        machine.halt(machine.words[word as usize], ctx);
        exits.failure
    });
    assembler.on_resume(op, move |machine, ctx| {
        if is_over(timer, machine, ctx) { expire } else { machine.enter(child, machine.words[word as usize], ctx) }
    });
    assembler.push(move |machine, ctx| {
        set(timer, &span, machine, ctx);
        child
    })
}

fn cooldown<C: ?Sized + Clock>(
    assembler: &mut Assembler<'_, C>,
    op: &Op,
    span: Amount<Duration>,
    exits: Exits,
) -> Target {
    let word = op.word;
    let success = assembler.push(move |machine, ctx| {
        set(word, &span, machine, ctx);
        exits.success
    });
    let child = assembler.node(op.id + 1, Exits { success, ..exits });
    assembler.push(move |machine, ctx| either(is_over(word, machine, ctx), child, exits.failure))
}
