//! The built-in leaves that need no clock.

use std::sync::Arc;

use bt_runtime::__private::draw;
use bt_runtime::Status;

use super::assemble::Assembler;
use super::{Exits, Target};
use crate::plan::{Amount, Effect, Op, Test};

impl<C: ?Sized> Assembler<'_, C> {
    /// `not`, `and` and `or` become jumps.
    pub(super) fn condition(&mut self, test: &Test, exits: Exits) -> Target {
        let Exits { success, failure, .. } = exits;
        match test {
            Test::Not(test) => self.condition(test, Exits { success: failure, failure: success, ..exits }),
            Test::All(tests) if !tests.is_empty() => {
                tests.iter().rfold(success, |success, test| self.condition(test, Exits { success, ..exits }))
            }
            Test::Any(tests) if !tests.is_empty() => {
                tests.iter().rfold(failure, |failure, test| self.condition(test, Exits { failure, ..exits }))
            }
            &Test::Threshold(threshold) => {
                self.push(move |machine, _| if threshold.holds(machine.variables) { success } else { failure })
            }
            _ => {
                let test = test.clone();
                self.push(move |machine, _| if machine.data().holds(&test) { success } else { failure })
            }
        }
    }

    pub(super) fn wait_until(&mut self, op: &Op, test: &Test, exits: Exits) -> Target {
        let entry = self.condition(test, Exits { failure: exits.running, ..exits });
        self.on_resume(op, move |_, _| entry);
        entry
    }

    pub(super) fn action(&mut self, effect: &Arc<Effect>, exits: Exits) -> Target {
        let Exits { success, failure, .. } = exits;
        match **effect {
            Effect::SetScalar { variable, value } => self.push(move |machine, _| {
                machine.variables[variable].set_scalar(value);
                success
            }),
            _ => {
                let effect = effect.clone();
                self.push(
                    move |machine, _| if effect.run(machine.variables, machine.event) { success } else { failure },
                )
            }
        }
    }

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
