//! Contestants behind one interface, so that all are driven by the same loop.

use std::hint::black_box;

use bt_runtime::Status;
use rayon::prelude::*;

use crate::ledger::{Checksum, Context};

/// A population, each member with a tree and a context of its own.
pub trait Agents {
    /// Gives every agent this many frames.
    fn run(&mut self, frames: usize);
    /// What each agent has done so far.
    fn checksums(&mut self) -> Vec<Checksum>;
}

/// One way to write a workload's behaviour.
pub struct Contestant {
    /// Its name in the table.
    pub name: &'static str,
    /// The bytes of an agent that are not its tree's: the context, and padding between the two.
    pub beside_tree: usize,
    /// Whether it works on several threads.
    pub uses_threads: bool,
    /// Whether it tells leaves that they were interrupted.
    pub halts_leaves: bool,
    spawn: Box<dyn Fn(usize) -> Box<dyn Agents>>,
}

pub(crate) type Tick<T, C> = fn(&mut T, &mut C) -> Status;

impl Contestant {
    /// `make` builds one agent's tree. What all agents share belongs in its captures.
    pub(crate) fn new<T: 'static, C: Context>(
        name: &'static str,
        make: impl Fn() -> T + 'static,
        tick: Tick<T, C>,
    ) -> Self {
        Self::with_driver::<T, C, _>(name, move |count| Crowd::new(count, &make, tick))
    }

    /// The same, on all cores.
    pub(crate) fn parallel<T: Send + 'static, C: Context>(
        name: &'static str,
        make: fn() -> T,
        tick: Tick<T, C>,
    ) -> Self {
        Self {
            uses_threads: true,
            ..Self::with_driver::<T, C, _>(name, move |count| Parallel(Crowd::new(count, make, tick)))
        }
    }

    /// For agents that hold a `(T, C)` each and have a loop of their own.
    pub(crate) fn with_driver<T, C, A: Agents + 'static>(
        name: &'static str,
        spawn: impl Fn(usize) -> A + 'static,
    ) -> Self {
        Self {
            name,
            beside_tree: size_of::<(T, C)>() - size_of::<T>(),
            uses_threads: false,
            halts_leaves: true,
            spawn: Box::new(move |count| Box::new(spawn(count))),
        }
    }

    pub(crate) fn without_halts(self) -> Self {
        Self { halts_leaves: false, ..self }
    }

    /// New agents. Those of every contestant meet the same worlds.
    #[must_use]
    pub fn spawn(&self, count: usize) -> Box<dyn Agents> {
        (self.spawn)(count)
    }
}

/// A behaviour, and the ways to write it.
pub struct Workload {
    /// Its name in the table.
    pub name: &'static str,
    /// How many agents are ticked in turn.
    pub agents: usize,
    /// The first is the baseline, and the second is the one that the workload is about.
    pub contestants: Vec<Contestant>,
}

impl Workload {
    /// Runs all contestants through the same frames.
    ///
    /// # Panics
    ///
    /// If their leaves do not all do the same things in the same order.
    pub fn assert_equal_results(&self, agents: usize, frames: usize) {
        let mut expected = None;
        for contestant in &self.contestants {
            let mut crowd = contestant.spawn(agents);
            crowd.run(frames);
            let sums = crowd.checksums();
            let expected = expected.get_or_insert_with(|| sums.clone());
            let agrees = |(got, expected): (&Checksum, &Checksum)| {
                got.ticks == expected.ticks && (got.halts == expected.halts || !contestant.halts_leaves)
            };
            assert!(sums.iter().any(|sum| sum.ticks != 0), "{}: no leaf ran", self.name);
            assert!(
                sums.iter().zip(&*expected).all(agrees),
                "{}: `{}` and `{}` disagree",
                self.name,
                contestant.name,
                self.contestants[0].name
            );
        }
    }
}

struct Crowd<T, C> {
    members: Vec<(T, C)>,
    tick: Tick<T, C>,
}

impl<T, C: Context> Crowd<T, C> {
    fn new(count: usize, make: impl Fn() -> T, tick: Tick<T, C>) -> Self {
        Self { members: (0..count).map(|agent| (make(), C::new(agent))).collect(), tick }
    }
}

#[inline]
fn frame<T, C: Context>(members: &mut [(T, C)], tick: Tick<T, C>) {
    for (tree, ctx) in members {
        ctx.update();
        let status = tick(tree, ctx);
        ctx.ledger().record(status as u8);
    }
}

impl<T, C: Context> Agents for Crowd<T, C> {
    fn run(&mut self, frames: usize) {
        // Hidden from the optimiser, which could otherwise fuse one tick with the next.
        let tick = black_box(self.tick);
        for _ in 0..frames {
            frame(&mut self.members, tick);
        }
    }

    fn checksums(&mut self) -> Vec<Checksum> {
        self.members.iter_mut().map(|(_, ctx)| ctx.ledger().sum).collect()
    }
}

struct Parallel<T, C>(Crowd<T, C>);

impl<T: Send, C: Context> Agents for Parallel<T, C> {
    fn run(&mut self, frames: usize) {
        let tick = black_box(self.0.tick);
        for _ in 0..frames {
            self.0.members.par_chunks_mut(4096).for_each(|chunk| frame(chunk, tick));
        }
    }

    fn checksums(&mut self) -> Vec<Checksum> {
        self.0.checksums()
    }
}
