//! A timer is the clock reading at which it is over.

use core::time::Duration;

use crate::ClockShift;

/// When `span` will have passed. A span of zero is over even if the clock then steps back.
#[inline]
#[must_use]
pub fn deadline(span: Duration, now: Duration) -> Duration {
    if span.is_zero() {
        Duration::ZERO
    } else {
        now.saturating_add(span)
    }
}

/// Moves a deadline to another clock. Zero means "over" on every clock.
pub fn shift(deadline: &mut Duration, shift: ClockShift) {
    if !deadline.is_zero() {
        *deadline = shift.apply(*deadline);
    }
}
