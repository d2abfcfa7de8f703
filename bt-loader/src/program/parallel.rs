//! `parallel` and `parallel each`.

use bt_runtime::Status::{self, Running};

use super::assemble::Assembler;
use super::{Exits, Target};
use crate::plan::Op;
use crate::run::{FAILED, IDLE, Machine, SUCCEEDED, Tip, is_running};

#[derive(Clone)]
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
        let (resumed, exits_resumed) = (parallel.clone(), self.resumed(exits));
        self.on_resume(op, move |machine, ctx| exits_resumed.on(resumed.tick(machine, ctx)));
        self.push(move |machine, ctx| {
            machine.words[tips.clone()].fill(IDLE);
            exits.on(parallel.tick(machine, ctx))
        })
    }
}

impl Parallel {
    fn tick<C: ?Sized>(&self, machine: &mut Machine<'_, C>, ctx: &mut C) -> Status {
        // On most ticks no child ends, and nothing need be counted.
        let (mut ended, mut any_runs) = (None::<Ended>, false);
        for (word, &entry) in (self.word..).zip(&self.children) {
            let tip = machine.words[word];
            if matches!(tip, SUCCEEDED | FAILED) {
                continue;
            }
            let tip = machine.tick(entry, tip, ctx);
            machine.words[word] = tip;
            if is_running(tip) {
                any_runs = true;
            } else if let Some(failure) = self.failure {
                let so_far = ended.map_or_else(|| self.count(machine.words), |ended| ended.and(tip));
                if so_far.succeeded >= self.success || so_far.failed >= failure {
                    machine.halt_branches(self.id, ctx);
                    return (so_far.succeeded >= self.success).into();
                }
                ended = Some(so_far);
            }
        }
        if any_runs { Running } else { (self.count(machine.words).succeeded >= self.success).into() }
    }

    fn count(&self, words: &[u32]) -> Ended {
        words[self.word..][..self.children.len()].iter().copied().fold(Ended::default(), Ended::and)
    }
}

/// How many children have ended each way.
#[derive(Clone, Copy, Default)]
struct Ended {
    succeeded: u32,
    failed: u32,
}

impl Ended {
    #[inline]
    fn and(self, tip: Tip) -> Self {
        Self { succeeded: self.succeeded + u32::from(tip == SUCCEEDED), failed: self.failed + u32::from(tip == FAILED) }
    }
}
