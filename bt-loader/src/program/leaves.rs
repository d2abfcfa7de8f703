//! The built-in leaves whose result is fixed, or drawn.

use bt_runtime::__private::draw;
use bt_runtime::Status;

use super::assemble::Assembler;
use super::{Exits, Target};
use crate::plan::{Amount, Op};

impl<C: ?Sized> Assembler<'_, C> {
    pub(super) fn constant(&mut self, op: &Op, status: Status, exits: Exits) -> Target {
        let next = exits.on(status);
        self.on_resume(op, move |_, _| next);
        self.push(move |_, _| next)
    }

    pub(super) fn chance(&mut self, probability: Amount<f32>, exits: Exits) -> Target {
        let random = self.plan.random;
        self.push(move |machine, ctx| exits.on(draw::chance(machine.amount(&probability), random(ctx)).into()))
    }
}
