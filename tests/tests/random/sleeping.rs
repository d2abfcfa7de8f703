use std::time::Duration;

use bt_runtime::{ClockShift, Status};

use crate::each_step;
use crate::play::{Answer, Machine, Step};

#[test]
fn a_tree_sleeps_as_long_as_the_reference_does() {
    each_step(6, |pair| {
        pair.advance();
        pair.place.same(&pair.tree.wake(), &pair.reference.wake());
    });
}

#[test]
fn skipping_needless_ticks_changes_nothing_that_leaves_see() {
    let mut skipped = 0;
    each_step(12, |pair| {
        let step = pair.player.next_step();
        let frame = if step == Step::Tick && !pair.tree.wake().is_due(pair.player.world.now) {
            skipped += 1;
            pair.player.frame(step, Answer::Status(Status::Running), &*pair.tree)
        } else {
            pair.player.take(step, &mut *pair.tree, None)
        };
        pair.require_of_reference(&frame);
    });
    assert!(skipped > 100, "only {skipped} ticks were skipped");
}

#[test]
fn moving_to_another_clock_at_every_step_changes_nothing() {
    each_step(4, |pair| {
        let now = Duration::from_millis([100_000, 7_000_123, 5_000][pair.place.step % 3] + 60_000);
        pair.tree.shift_clock(ClockShift::new(pair.player.world.now, now));
        pair.player.world.now = now;
        pair.advance();
    });
}
