//! Runs a workload on `bonsai-bt`.
//!
//! Its actions hold no state and hear of no halt, so a running leaf's state is in the blackboard
//! and halts are left out of the comparison. Its reactive nodes forget the running child, so an
//! interruption is a `Race` with a watcher, after which the tree starts again in the same tick.

use bonsai_bt::{BT, Behavior, Event};
use bt_runtime::{Action, Status};

use crate::Contestant;
use crate::ledger::{Context, Task};

pub(crate) trait Step<C>: Clone + 'static {
    type Blackboard: Default;

    fn run(&self, ctx: &mut C, blackboard: &mut Self::Blackboard) -> Status;

    /// Whether the tree finished because a watcher saw something more urgent.
    fn take_interruption(_: &mut Self::Blackboard) -> bool {
        false
    }
}

pub(crate) fn contestant<C: Context, A: Step<C>>(build: fn() -> Behavior<A>) -> Contestant {
    Contestant::new("bonsai-bt", move || BT::new(build(), A::Blackboard::default()), tick::<C, A>).without_halts()
}

fn tick<C, A: Step<C>>(tree: &mut BT<A, A::Blackboard>, ctx: &mut C) -> Status {
    loop {
        let result = tree.tick(&Event::zero_dt_args(), &mut |args, blackboard| {
            let status = match args.action.run(ctx, blackboard) {
                Status::Success => bonsai_bt::Success,
                Status::Failure => bonsai_bt::Failure,
                Status::Running => bonsai_bt::Running,
            };
            (status, 0.0)
        });
        let (status, _) = result.expect("a finished tree is reset at once");
        if status == bonsai_bt::Running {
            return Status::Running;
        }
        tree.reset_bt();
        if !A::take_interruption(tree.blackboard_mut()) {
            return (status == bonsai_bt::Success).into();
        }
    }
}

/// Ticks `task`, whose remaining ticks are in `left`: zero until it starts.
#[inline]
pub(crate) fn work<C: Context>(mut task: Task, left: &mut u8, ctx: &mut C) -> Status {
    if *left != 0 {
        task.1 = *left;
    }
    let status = task.tick(ctx);
    *left = task.1;
    status
}
