//! An agent that uses time, chance, variables, a subtree and a custom node.

mod by_hand;
mod loaded;
mod rivals;

use std::time::Duration;

use bt_runtime::files::FileNode;
use bt_runtime::{Children, Clock, Control, Random, Status, behavior_tree};

use crate::ledger::{Context, Ledger, Task};
use crate::{Contestant, bonsai, boxed};
use by_hand::HandForager;

behavior_tree! {
    struct Harvest(camp: &mut Camp) {
        let effort: u8 = 1;
        let found: u8 = 0;
        sequence { Task(5, effort), chance(0.75), action(found = effort), wait(100ms) }
    }

    struct Forager(camp: &mut Camp) {
        let stock: u8 = 0;
        let haul: u8 = 0;
        reactive selector {
            "hide": cooldown(2s) { sequence { condition(camp.in_danger()), Task(1, 2), wait(300ms) } },
            "sell": sequence {
                condition(stock >= 8),
                random { 3 => Task(2, 2), 1 => Task(3, 4) },
                action(stock = 0),
            },
            "gather": sequence {
                custom(Recover::new(2)) {
                    timeout(500ms) { subtree(Harvest { effort: camp.hardness(), found => haul }) },
                    Task(4, 2),
                },
                action(stock += haul),
            },
        }
    }
}

// The tree's durations, for the other contestants.
const CALM: Duration = Duration::from_secs(2);
const LIE_LOW: Duration = Duration::from_millis(300);
const PATIENCE: Duration = Duration::from_millis(500);
const PACK: Duration = Duration::from_millis(100);

pub(super) fn contestants() -> Vec<Contestant> {
    vec![
        Contestant::new("hand-written", HandForager::default, HandForager::tick),
        Contestant::new("macro", Forager::new, Forager::tick),
        loaded::contestant(),
        boxed::contestant(rivals::boxed),
        bonsai::contestant(rivals::bonsai),
    ]
}

struct Camp {
    ledger: Ledger,
    now: Duration,
}

impl Camp {
    /// True on one tick in 32.
    #[inline]
    fn in_danger(&self) -> bool {
        self.ledger.noise < 1 << 27
    }

    /// From 2 to 5 ticks of digging, and on one tick in 8 too many to finish.
    #[inline]
    fn hardness(&self) -> u8 {
        [2, 2, 3, 3, 4, 4, 5, 7][self.ledger.noise as usize >> 20 & 7]
    }

    /// Draws as `chance(0.75)` does, and as `random` does for the first of weights 3 and 1.
    #[inline]
    fn three_in_four(&mut self) -> bool {
        self.random_u32() < 3 << 30
    }
}

impl Context for Camp {
    fn new(agent: usize) -> Self {
        Self { ledger: Ledger::new(agent), now: Duration::ZERO }
    }

    #[inline]
    fn ledger(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    #[inline]
    fn update(&mut self) {
        self.ledger.stir();
        self.now += Duration::from_millis(100);
    }
}

impl Clock for Camp {
    #[inline]
    fn now(&self) -> Duration {
        self.now
    }
}

impl Random for Camp {
    #[inline]
    fn random_u32(&mut self) -> u32 {
        self.ledger.stir()
    }
}

/// Runs its first child. When that fails, runs the second and tries again, `repairs` times at most.
#[derive(FileNode)]
struct Recover {
    repairs: u8,
    #[bt(skip)]
    repairing: bool,
}

impl Recover {
    #[inline]
    fn new(repairs: u8) -> Self {
        Self { repairs, repairing: false }
    }

    #[inline]
    fn drive(&mut self, mut tick_child: impl FnMut(usize) -> Status) -> Status {
        loop {
            match (self.repairing, tick_child(self.repairing.into())) {
                (false, Status::Failure) if self.repairs > 0 => {
                    *self = Self { repairs: self.repairs - 1, repairing: true }
                }
                (true, Status::Success) => self.repairing = false,
                (_, status) => return status,
            }
        }
    }
}

impl<C> Control<C> for Recover {
    #[inline]
    fn tick<K: Children<C>>(&mut self, ctx: &mut C, children: &mut K) -> Status {
        self.drive(|index| children.tick(index, ctx))
    }
}
