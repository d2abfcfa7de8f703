//! The nodes that read the context's clock.

use std::time::Duration;

use bt_runtime::__private::timer;
use bt_runtime::Clock;

use super::assemble::Assembler;
use super::{Exits, Target};
use crate::plan::{Amount, Op};
use crate::run::{IDLE, Machine, deadline, set_deadline};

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
fn set<C: ?Sized + Clock>(word: usize, span: &Amount<Duration>, machine: &mut Machine<'_, C>, ctx: &C) {
    let over = timer::after(machine.amount(span), ctx.now());
    set_deadline(machine.words, word, over);
}

#[inline]
fn is_over<C: ?Sized + Clock>(word: usize, machine: &Machine<'_, C>, ctx: &C) -> bool {
    timer::is_over(deadline(machine.words, word), ctx.now())
}

fn wait<C: ?Sized + Clock>(assembler: &mut Assembler<'_, C>, op: &Op, span: Amount<Duration>, exits: Exits) -> Target {
    let word = op.word as usize;
    let poll = move |machine: &mut Machine<'_, C>, ctx: &mut C| {
        if is_over(word, machine, ctx) { exits.success } else { exits.running }
    };
    assembler.on_resume(op, poll);
    assembler.push(move |machine, ctx| {
        set(word, &span, machine, ctx);
        poll(machine, ctx)
    })
}

fn timeout<C: ?Sized + Clock>(
    assembler: &mut Assembler<'_, C>,
    op: &Op,
    span: Amount<Duration>,
    exits: Exits,
) -> Target {
    let (word, child) = (op.word as usize, assembler.segment(op.id + 1));
    assembler.on_resume(op, move |machine, ctx| {
        let tip = machine.words[word];
        if is_over(word + 1, machine, ctx) {
            machine.halt(tip, ctx);
            return exits.failure;
        }
        let tip = machine.tick(child, tip, ctx);
        machine.words[word] = tip;
        exits.after(tip)
    });
    assembler.push(move |machine, ctx| {
        set(word + 1, &span, machine, ctx);
        let tip = machine.tick(child, IDLE, ctx);
        machine.words[word] = tip;
        exits.after(tip)
    })
}

fn cooldown<C: ?Sized + Clock>(
    assembler: &mut Assembler<'_, C>,
    op: &Op,
    span: Amount<Duration>,
    exits: Exits,
) -> Target {
    let word = op.word as usize;
    let success = assembler.push(move |machine, ctx| {
        set(word, &span, machine, ctx);
        exits.success
    });
    let child = assembler.node(op.id + 1, Exits { success, ..exits });
    assembler.push(move |machine, ctx| if is_over(word, machine, ctx) { child } else { exits.failure })
}
