//! Decorators that have code of their own.

use std::time::Duration;

use bt_model::Passes;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::flow::Label;
use super::{Body, Exits};
use crate::emit::names::memory_field;
use crate::emit::{at, number};
use crate::layout::{Row, Step};
use crate::syntax::Number;

impl Body<'_> {
    /// Adds the block that does `code` and goes on to the child, whose start label it returns.
    fn open(&mut self, start: Label, code: &TokenStream) -> Label {
        let begin = self.flow.label();
        let goto = self.flow.goto(begin);
        self.flow.block(start, quote!(#code #goto));
        begin
    }

    /// Adds the blocks at `ends` that do `code` for the child's result, and pass that result on.
    fn close(&mut self, ends: Exits, exits: Exits, code: impl Fn(bool) -> TokenStream) {
        for succeeded in [true, false] {
            let (code, goto) = (code(succeeded), self.flow.goto(exits.on(succeeded)));
            self.flow.block(ends.on(succeeded), quote!(#code #goto));
        }
    }

    /// Its slot counts the passes that are left.
    pub(super) fn passes(
        &mut self,
        row: &Row,
        passes: Passes,
        count: Option<&Number<u32>>,
        child: &Step,
        start: Label,
        exits: Exits,
    ) {
        let succeeds_at_last = passes != Passes::Retry;
        let (mut counting, mut last_pass) = (Self::report_start(row), None);
        if let Some(count) = count {
            let ty = matches!(count, Number::Computed(_)).then(|| quote_spanned!(at(row.node.span.span)=> : u32));
            let may_be_zero = count.literal().is_none_or(|count| count == 0);
            let (count, take) = (self.emitter.number(row, count), self.take_slots(row, &[quote!(__count)]));
            let (slot, release, finish) =
                (Self::slot(row, 0), self.release_slots(row), self.finish(row, succeeds_at_last, exits));
            let no_pass = may_be_zero.then(|| quote!(if __count == 0 { #finish }));
            counting.extend(quote!(let __count #ty = #count; #no_pass #take));
            last_pass = Some(quote!(if #slot <= 1 { #release #finish } #slot -= 1;));
        }
        let begin = self.open(start, &counting);
        let again = self.flow.label();
        let stops = if passes == Passes::Loop { again } else { self.flow.label() };
        let ends = if succeeds_at_last {
            Exits { success: again, failure: stops }
        } else {
            Exits { success: stops, failure: again }
        };
        self.step(child, begin, ends);
        let (id, suspend, goto) = (number(row.id), self.suspend(row, None), self.flow.goto(begin));
        self.flow.block(again, quote!(#last_pass __probe.result(#id, __bt::Running); #suspend));
        if stops != again {
            let (release, finish) = (self.release_slots(row), self.finish(row, !succeeds_at_last, exits));
            self.flow.block(stops, quote!(#release #finish));
        }
        self.resume_with(row, &quote!(__m.__clear(); #goto));
    }

    pub(super) fn timeout(&mut self, row: &Row, span: &Number<Duration>, child: &Step, start: Label, exits: Exits) {
        let (span, now, slot) = (self.emitter.number(row, span), self.now(), Self::slot(row, 0));
        let take = self.take_slots(row, &[quote!(__deadline)]);
        let begin = self.open(start, &quote!(let __deadline = __bt::timer::after(#span, #now); #take));
        let (watch, ends) = (self.flow.label(), self.exits());
        let (halt, fail, id) = (self.emitter.halt_for(row), self.flow.goto(ends.failure), number(row.id));
        self.watched_from(
            child,
            watch,
            quote!(if __bt::timer::is_over(#slot, #now) { #halt __probe.result(#id, __bt::Failure); #fail }),
            begin,
            ends,
        );
        let release = self.release_slots(row);
        self.close(ends, exits, |_| release.clone());
        self.resume_at(row.tags.clone(), watch);
    }

    /// Its memory is the time from which it is ready.
    pub(super) fn cooldown(&mut self, row: &Row, span: &Number<Duration>, child: &Step, start: Label, exits: Exits) {
        let (span, now, field, ends) = (self.emitter.number(row, span), self.now(), memory_field(row), self.exits());
        let (report, fail) = (Self::report_start(row), self.finish(row, false, exits));
        let begin = self.open(start, &quote!(#report if !__bt::timer::is_over(__memory.#field, #now) { #fail }));
        self.step(child, begin, ends);
        let rest = quote!(__memory.#field = __bt::timer::after(#span, #now););
        self.close(ends, exits, |succeeded| if succeeded { rest.clone() } else { TokenStream::new() });
    }

    pub(super) fn once(&mut self, row: &Row, child: &Step, start: Label, exits: Exits) {
        let (field, ends) = (memory_field(row), self.exits());
        let (report, success, failure) =
            (Self::report_start(row), self.finish(row, true, exits), self.finish(row, false, exits));
        let recall = quote!(#report match __memory.#field { __bt::Some(true) => { #success } __bt::Some(false) => { #failure } __bt::None => {} });
        let begin = self.open(start, &recall);
        self.step(child, begin, ends);
        self.close(ends, exits, |succeeded| quote!(__memory.#field = __bt::Some(#succeeded);));
    }

    pub(super) fn finally(&mut self, row: &Row, child: &Step, start: Label, exits: Exits) {
        let (ends, call) = (self.exits(), self.emitter.call_finally(row));
        self.step(child, start, ends);
        self.close(ends, exits, |_| call.clone());
    }
}
