use super::{Probe, Scope};
use crate::inspect::{Describe, Description, VariableVisitor};
use crate::{ClockShift, Status, Wake};

/// A tree as its parent runs it. A tree with no context implements it for every `C`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a subtree of a tree over `{C}`",
    label = "expected a tree whose context is `{C}`, is generic, or is left out"
)]
pub trait Subtree<C: ?Sized> {
    /// Calls `displace` just before an exclusive leaf starts.
    fn run<P: Probe>(&mut self, ctx: &mut C, probe: &mut P, displace: &mut impl FnMut(&mut C, &mut P)) -> Status;
    fn stop<P: Probe>(&mut self, ctx: &mut C, probe: &mut P);
    fn next_wake(&self) -> Wake;
    fn shift(&mut self, shift: ClockShift);
}

/// [`Inspect`](crate::inspect::Inspect) for a tree that may sit inside another.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree",
    label = "expected a struct declared with `behavior_tree!`"
)]
pub trait Look: Describe + Default {
    // Reached through this trait, so that a type that is no tree gets one error.
    const NODES: &'static Description = Self::DESCRIPTION;

    #[inline]
    #[must_use]
    fn fresh() -> Self {
        Self::default()
    }

    /// Returns whether anything is running.
    fn running(&self, scope: Scope, visit: &mut impl FnMut(u32)) -> bool;
    fn variables(&self, scope: Scope, visitor: &mut impl VariableVisitor);
}
