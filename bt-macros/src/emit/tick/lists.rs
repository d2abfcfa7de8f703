//! Nodes that run their children one after another.

use bt_model::{Goal, Order};
use proc_macro2::TokenStream;
use quote::quote;

use super::flow::Label;
use super::resume::Resume;
use super::{Body, Exits, status};
use crate::emit::names::memory_field;
use crate::emit::number;
use crate::layout::{Row, Step};
use crate::syntax::Kind;

/// A child's exits, given where the list goes on and where it stops.
pub(super) fn exits_for(goal: Goal, goes_on: Label, cut_short: Label) -> Exits {
    match goal {
        Goal::All => Exits { success: goes_on, failure: cut_short },
        Goal::Any => Exits { success: cut_short, failure: goes_on },
    }
}

impl Body<'_> {
    /// Some or all of the children of the list in `row`.
    pub(super) fn group(&mut self, row: &Row, steps: &[Step], mut start: Label, exits: Exits) {
        let goal = match row.node.kind {
            Kind::List(goal, Order::Reactive) => {
                return self.reactive_list(row, goal, steps, false, start, exits);
            }
            Kind::List(goal, _) => goal,
            _ => Goal::All,
        };
        let (through, cut_short) = (exits.on(goal == Goal::All), exits.on(goal == Goal::Any));
        for (index, step) in steps.iter().enumerate() {
            let next = if index + 1 == steps.len() { through } else { self.flow.label() };
            match (&row.node.kind, step.row()) {
                (Kind::Each, Some(_)) => self.each_member(row, step, start, next),
                (Kind::PersistentSequence, Some(child)) => {
                    self.persistent_member(row, child, step, start, exits_for(goal, next, cut_short))
                }
                _ => self.step(step, start, exits_for(goal, next, cut_short)),
            }
            start = next;
        }
    }

    /// Its slot says whether a child has failed.
    pub(super) fn each(&mut self, row: &Row, steps: &[Step], start: Label, exits: Exits) {
        let (first, done) = (self.flow.label(), self.flow.label());
        let (report, take, goto) = (Self::report_start(row), self.take_slots(row, &[quote!(0)]), self.flow.goto(first));
        self.flow.block(start, quote!(#report #take #goto));
        self.group(row, steps, first, Exits { success: done, failure: done });
        let (slot, release) = (Self::slot(row, 0), self.release_slots(row));
        let (success, failure) = (self.finish(row, true, exits), self.finish(row, false, exits));
        self.flow.block(done, quote!(let __all = #slot == 0; #release if __all { #success } #failure));
    }

    fn each_member(&mut self, row: &Row, step: &Step, start: Label, next: Label) {
        let failed = self.flow.label();
        self.step(step, start, Exits { success: next, failure: failed });
        let (slot, goto) = (Self::slot(row, 0), self.flow.goto(next));
        self.flow.block(failed, quote!(#slot = 1; #goto));
    }

    /// Its memory counts the children that have succeeded.
    pub(super) fn persistent(&mut self, row: &Row, steps: &[Step], start: Label, exits: Exits) {
        let (first, ends, field) = (self.flow.label(), self.exits(), memory_field(row));
        let (report, goto) = (Self::report_start(row), self.flow.goto(first));
        self.flow.block(start, quote!(#report #goto));
        self.group(row, steps, first, ends);
        let (success, failure) = (self.finish(row, true, exits), self.finish(row, false, exits));
        self.flow.block(ends.success, quote!(__memory.#field = 0; #success));
        self.flow.block(ends.failure, failure);
    }

    fn persistent_member(&mut self, row: &Row, child: usize, step: &Step, start: Label, exits: Exits) {
        let (begin, succeeded, field) = (self.flow.label(), self.flow.label(), memory_field(row));
        let done = number(self.rows[child].position + 1);
        let (next, goto) = (self.flow.goto(exits.success), self.flow.goto(begin));
        self.flow.block(start, quote!(if __memory.#field >= #done { #next } #goto));
        self.step(step, begin, Exits { success: succeeded, ..exits });
        self.flow.block(succeeded, quote!(__memory.#field = #done; #next));
    }

    /// Its slots are the order, and how far along it the node is.
    pub(super) fn shuffled(&mut self, row: &Row, goal: Goal, steps: &[Step], start: Label, exits: Exits) {
        let (run, order, cursor) = (self.flow.label(), Self::slot(row, 0), Self::slot(row, 1));
        let positions: Vec<_> = (0..steps.len()).map(number).collect();
        let take = self.take_slots(row, &[quote!([#(#positions),*]), quote!(0)]);
        let (report, draw, goto) = (Self::report_start(row), self.draw(), self.flow.goto(run));
        self.flow.block(start, quote!(#report #take __bt::draw::shuffle(&mut #order, || #draw); #goto));
        let calls: Vec<TokenStream> =
            steps.iter().map(|step| self.part(if let Step::Call(inner) = step { inner } else { step })).collect();
        let (goes_on, running, release) = (status(goal == Goal::All), self.running(), self.release_slots(row));
        let (through, cut_short) =
            (self.finish(row, goal == Goal::All, exits), self.finish(row, goal == Goal::Any, exits));
        let code = quote! {
            loop {
                let __status = match #order.get(#cursor as usize) {
                    #(__bt::Some(&#positions) => #calls,)*
                    _ => { #release #through }
                };
                match __status { #goes_on => #cursor += 1, __bt::Running => #running, _ => { #release #cut_short } }
            }
        };
        self.flow.block(run, code);
        self.resume_at(row.tags.clone(), run);
    }

    /// The main root starts by default, and an event's root from the place that `send` left.
    pub(super) fn events(&mut self, steps: &[Step], start: Label, exits: Exits) {
        self.step(&steps[0], start, exits);
        let pending: Vec<TokenStream> = self.emitter.event_arms().map(|(_, _, pending)| pending).collect();
        for (step, pending) in std::iter::zip(&steps[1..], pending) {
            let begin = self.flow.label();
            let goto = self.flow.goto(begin);
            self.resumes.push(Resume::Arm(quote!(#pending => { __m.__clear(); #goto })));
            self.step(step, begin, exits);
        }
    }
}
