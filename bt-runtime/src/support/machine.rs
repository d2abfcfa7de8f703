//! What generated code asks of any state machine.
//!
//! A machine is a state enum and the counters beside it. A tree has one, and one more for each
//! child of a `parallel` or a `custom`. Tags 0, 1 and 2 are `Idle`, `Succeeded` and `Failed`; the
//! places where it can be suspended follow in source order, so those under a node are a range.

use super::{NO_NODE, Probe, Scope};
use crate::Status::{self, Failure, Running, Success};

const SUCCEEDED: u32 = 1;
const FAILED: u32 = 2;

pub trait Machine: Sized {
    /// The row of each place's node, by tag; [`NO_NODE`] where no node is running.
    const ROWS: &'static [u32];

    fn tag(&self) -> u32;
    /// Drops the running leaf, and leaves the counters.
    fn clear(&mut self);
}

#[inline]
pub fn tag(machine: &impl Machine) -> u32 {
    machine.tag()
}

#[inline]
pub fn clear(machine: &mut impl Machine) {
    machine.clear();
}

#[inline]
pub fn running(machine: &impl Machine) -> bool {
    machine.tag() > FAILED
}

#[inline]
pub fn succeeded(machine: &impl Machine) -> bool {
    machine.tag() == SUCCEEDED
}

#[inline]
pub fn failed(machine: &impl Machine) -> bool {
    machine.tag() == FAILED
}

/// Whether the machine is suspended at a tag from `first` to `last`.
#[inline]
pub fn within(machine: &impl Machine, first: u32, last: u32) -> bool {
    machine.tag().wrapping_sub(first) <= last - first
}

#[inline]
pub fn row<M: Machine>(machine: &M) -> u32 {
    M::ROWS
        .get(machine.tag() as usize)
        .copied()
        .unwrap_or(NO_NODE)
}

/// The last tick's result. An event that waits for its first tick has halted the tree.
#[inline]
pub fn status(machine: &impl Machine) -> Option<Status> {
    match machine.tag() {
        SUCCEEDED => Some(Success),
        FAILED => Some(Failure),
        _ => (row(machine) != NO_NODE).then_some(Running),
    }
}

/// Takes the result of a place that was resumed, and leaves the place if it finished.
#[inline]
pub fn settle<P: Probe>(
    machine: &mut impl Machine,
    probe: &mut P,
    status: Status,
) -> (u32, Status) {
    let tag = machine.tag();
    if P::ACTIVE {
        probe.result(row(machine), status);
    }
    if !matches!(status, Running) {
        machine.clear();
    }
    (tag, status)
}

/// Takes the result of a whole machine's tick.
#[inline]
pub fn ticked<P: Probe>(status: Status, machine: &impl Machine, probe: &mut P) -> Status {
    if P::ACTIVE && matches!(status, Running) {
        probe.suspended(row(machine));
    }
    status
}

/// Visits the running place, unless something `deeper` in it is running. Returns whether either is.
pub fn visit_tip(
    machine: &impl Machine,
    scope: Scope,
    deeper: bool,
    visit: &mut impl FnMut(u32),
) -> bool {
    let row = row(machine);
    if row != NO_NODE && !deeper {
        visit(scope.id(row));
    }
    row != NO_NODE
}

/// Takes a value that an earlier step of the same tick put there.
#[inline]
pub fn handed<T>(value: &mut Option<T>) -> T {
    value.take().unwrap_or_else(|| unreachable())
}

/// Fills a branch that the generator knows is never taken.
#[cold]
#[must_use]
pub fn unreachable<T>() -> T {
    unreachable!("a behaviour tree reached a state that its compiler ruled out")
}

/// Tells the optimiser to lay the branch that calls it out of the way.
#[cold]
#[inline]
pub fn unlikely() {}
