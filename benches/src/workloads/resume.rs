//! What it costs to reach a running leaf: under 32 plain composites, against under one.

use bt_runtime::{Action, Status, behavior_tree};

use crate::Contestant;
use crate::ledger::{Context, Ledger, Task};

behavior_tree! {
    struct Shallow(post: &mut Post) {
        sequence { Hold, Chore(1, 2) }
    }

    struct Nested(post: &mut Post) {
        sequence { selector { sequence { selector { sequence { selector { sequence { selector {
        sequence { selector { sequence { selector { sequence { selector { sequence { selector {
        sequence { selector { sequence { selector { sequence { selector { sequence { selector {
        sequence { selector { sequence { selector { sequence { selector { sequence { selector {
        Hold,
        Chore(1, 2) }, Chore(2, 2) }, Chore(3, 2) }, Chore(4, 2) }, Chore(5, 2) }, Chore(6, 2) }, Chore(7, 2) }, Chore(8, 2) },
        Chore(9, 2) }, Chore(10, 2) }, Chore(11, 2) }, Chore(12, 2) }, Chore(13, 2) }, Chore(14, 2) }, Chore(15, 2) }, Chore(16, 2) },
        Chore(17, 2) }, Chore(18, 2) }, Chore(19, 2) }, Chore(20, 2) }, Chore(21, 2) }, Chore(22, 2) }, Chore(23, 2) }, Chore(24, 2) },
        Chore(25, 2) }, Chore(26, 2) }, Chore(27, 2) }, Chore(28, 2) }, Chore(29, 2) }, Chore(30, 2) }, Chore(31, 2) }, Chore(32, 2) }
    }
}

pub(super) fn contestants() -> Vec<Contestant> {
    vec![
        Contestant::new("macro, under 1", Shallow::new, Shallow::tick),
        Contestant::new("macro, under 32", Nested::new, Nested::tick),
    ]
}

struct Post {
    ledger: Ledger,
    /// Always `Running`, which the optimiser cannot see: it must keep every other node.
    orders: Status,
}

impl Context for Post {
    fn new(agent: usize) -> Self {
        Self { ledger: Ledger::new(agent), orders: Status::Running }
    }

    #[inline]
    fn ledger(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    #[inline]
    fn update(&mut self) {
        self.ledger.stir();
    }
}

struct Hold;

impl Action<Post> for Hold {
    #[inline]
    fn tick(&mut self, post: &mut Post) -> Status {
        post.ledger.record(1);
        post.orders
    }
}

/// A task that may also fail, so that both the sequences and the selectors can go on.
struct Chore(u8, u8);

impl Action<Post> for Chore {
    #[inline]
    fn tick(&mut self, post: &mut Post) -> Status {
        let mut task = Task(self.0, self.1);
        let status = task.tick(post);
        self.1 = task.1;
        if status == Status::Running { status } else { post.orders }
    }
}
