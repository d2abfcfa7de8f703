//! `parallel` and `parallel each`.

use bt_runtime::Status::{self, Running};

use super::assemble::Assembler;
use super::{Exits, Target};
use crate::plan::Op;
use crate::run::{FAILED, IDLE, Machine, SUCCEEDED};

struct Parallel {
    id: u32,
    /// The word that holds its first child's tip.
    word: usize,
    children: Box<[Target]>,
    success: u32,
    failure: Option<u32>,
}

impl<C: ?Sized> Assembler<'_, C> {
    pub(super) fn parallel(&mut self, op: &Op, success: u32, failure: Option<u32>, exits: Exits) -> Target {
        let (children, tips) = (self.children(op, Self::segment), op.tips());
        let parallel = Parallel { id: op.id, word: tips.start, children, success, failure };
        let tick = self.push(move |machine, ctx| exits.on(parallel.tick(machine, ctx)));
        self.on_resume(op, move |_, _| tick);
        self.push(move |machine, _| {
            machine.words[tips.clone()].fill(IDLE);
            tick
        })
    }
}

impl Parallel {
    #[inline]
    fn tick<C: ?Sized>(&self, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        let (mut succeeded, mut failed) = (0, 0);
        for &tip in &machine.words[self.word..][..self.children.len()] {
            succeeded += u32::from(tip == SUCCEEDED);
            failed += u32::from(tip == FAILED);
        }
        for (word, &entry) in (self.word..).zip(&self.children) {
            let tip = machine.words[word];
            if matches!(tip, SUCCEEDED | FAILED) {
                continue;
            }
            let tip = machine.tick(entry, tip, ctx);
            machine.words[word] = tip;
            succeeded += u32::from(tip == SUCCEEDED);
            failed += u32::from(tip == FAILED);
            if self.failure.is_some_and(|failure| succeeded >= self.success || failed >= failure) {
                machine.halt_branches(self.id, ctx);
                return (succeeded >= self.success).into();
            }
        }
        if ((succeeded + failed) as usize) < self.children.len() { Running } else { (succeeded >= self.success).into() }
    }
}
