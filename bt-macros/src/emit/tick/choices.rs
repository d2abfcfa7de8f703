//! Nodes that pick one child.
//!
//! An arm holds only a jump, and the arguments of a leaf that needs its bindings. The leaf itself
//! runs after the `match` has ended, when nothing borrows from the context any more.

use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use super::flow::Label;
use super::leaves::handed;
use super::{Body, Exits};
use crate::emit::names::within;
use crate::emit::{at, number};
use crate::layout::{Row, Step, is_reactive_choice};
use crate::syntax::{Expr, Kind, expressions};
use crate::tokens::{flatten, is_punct, is_word};

/// When a child's arguments are evaluated.
#[derive(Clone, Copy, PartialEq)]
enum Evaluation {
    /// By the child, as it starts.
    InChild,
    /// In the arm, before the old branch is halted.
    BeforeHalt,
    /// In the arm, after the old branch is halted.
    AfterHalt,
}

impl Body<'_> {
    pub(super) fn choice(&mut self, row: &Row, steps: &[Step], start: Label, exits: Exits) {
        let entries: Vec<Label> = steps.iter().map(|_| self.flow.label()).collect();
        self.choose(row, &entries, start, exits);
        for (step, entry) in std::iter::zip(steps, entries) {
            if is_reactive_choice(&row.node.kind) {
                let switch = self.halt_other_arm(row, step.tags(self.rows));
                self.watched(step, entry, switch, exits);
            } else {
                self.step(step, entry, exits);
            }
        }
        if is_reactive_choice(&row.node.kind) {
            self.resume_at(row.tags.clone(), start);
        }
    }

    fn halt_other_arm(&self, row: &Row, arm: std::ops::Range<usize>) -> TokenStream {
        if arm.len() == row.tags.len() {
            return TokenStream::new();
        }
        let (in_node, in_arm, halt) = (within(&row.tags), within(&arm), self.emitter.halt_for(row));
        quote!(if #in_node && !#in_arm { #halt })
    }

    /// Adds the block that jumps to one of `entries`.
    fn choose(&mut self, row: &Row, entries: &[Label], start: Label, exits: Exits) {
        let (emitter, rows) = (self.emitter, self.rows);
        let mut exprs = expressions(&row.node.kind);
        let mut arms = Vec::new();
        for (&child, &entry) in std::iter::zip(&row.children, entries) {
            let (child, goto) = (&rows[child], self.flow.goto(entry));
            let prepare = self.prepare(row, child, &mut exprs);
            arms.push(quote_spanned!(at(child.node.span.span)=> { #prepare #goto }));
        }
        let reactive = is_reactive_choice(&row.node.kind);
        let (none, draw) = (self.flow.label(), self.draw());
        let by_index = |index: TokenStream| {
            let indices = (0..arms.len()).map(number);
            quote!(match #index { #(#indices => #arms)* _ => {} })
        };
        let (selection, is_total) = match &row.node.kind {
            Kind::Random { weights: None } => {
                let count = number(arms.len());
                (by_index(quote!(__bt::draw::index(#count, #draw))), false)
            }
            Kind::Random { weights: Some(weights) } => {
                let weights = weights.iter().map(|weight| emitter.number_in_scope(row, weight, &[]));
                (by_index(quote!(__bt::draw::weighted(&[#(#weights),*], #draw))), false)
            }
            Kind::Utility { scores, .. } => {
                let scores = scores.iter().map(|score| emitter.number_in_scope(row, score, &[]));
                (by_index(quote!(__bt::highest(&[#(#scores),*]))), false)
            }
            Kind::Match { value, patterns, .. } => {
                let arms = std::iter::zip(patterns, &arms).map(|(pattern, arm)| {
                    let (tokens, guard) = (
                        &pattern.tokens,
                        pattern.guard.as_ref().map(|guard| emitter.in_scope(row, guard, &pattern.bindings)),
                    );
                    let guard = guard.map(|guard| quote!(if #guard));
                    quote!(#tokens #guard => #arm)
                });
                let value = emitter.in_scope(row, value, &[]);
                (quote_spanned!(at(row.node.span.span)=> match #value { #(#arms)* }), true)
            }
            Kind::If { conditions, .. } => {
                let tests = std::iter::zip(conditions, &arms).map(|(condition, arm)| {
                    let condition = emitter.in_scope(row, condition, &[]);
                    quote!(if #condition #arm)
                });
                let otherwise = arms.get(conditions.len());
                (quote!(#(#tests)* #otherwise), otherwise.is_some())
            }
            _ => (TokenStream::new(), false),
        };
        let (scope, report, running) = (emitter.scope(row, &exprs), Self::report_start(row), within(&row.tags));
        let report = if reactive { quote!(if !#running { #report }) } else { report };
        let fall_through = (!is_total).then(|| self.flow.goto(none));
        self.flow.block(start, quote!(#report { #scope #selection } #fall_through));
        if !is_total {
            let (halt, fail) = (reactive.then(|| self.halt_other_arm(row, 0..0)), self.finish(row, false, exits));
            self.flow.block(none, quote!(#halt #fail));
        }
    }

    /// The code that evaluates a leaf's arguments in its arm, if that is where they belong. Adds
    /// to `exprs` those that need the choice's scope.
    fn prepare<'r>(&mut self, row: &Row, child: &Row<'r>, exprs: &mut Vec<&'r Expr>) -> TokenStream {
        let evaluation = self.evaluation(row, child);
        if evaluation == Evaluation::InChild {
            return TokenStream::new();
        }
        self.prepared.insert(child.id);
        let mut code = if let Kind::Subtree(subtree) = &child.node.kind {
            self.assign_inputs(child, subtree)
        } else {
            let ((ty, value), local) = (self.argument_in_scope(child), handed(child));
            self.flow.local(quote!(let mut #local = __bt::None;));
            quote!(let __value: #ty = #value; #local = __bt::Some(__value);)
        };
        if evaluation == Evaluation::AfterHalt {
            let (halt, scope) =
                (self.halt_other_arm(row, 0..0), self.emitter.scope(child, &expressions(&child.node.kind)));
            code = quote!(#halt #scope #code);
        } else {
            exprs.extend(expressions(&child.node.kind));
        }
        let resuming = within(&child.tags);
        if is_reactive_choice(&row.node.kind) && !child.tags.is_empty() {
            quote!(if !#resuming { #code })
        } else {
            code
        }
    }

    fn evaluation(&self, row: &Row, child: &Row) -> Evaluation {
        let reactive = is_reactive_choice(&row.node.kind);
        let uses_bindings = expressions(&child.node.kind).iter().any(|expr| expr.uses_any(&child.bound));
        match &child.node.kind {
            Kind::Leaf(_) | Kind::Subtree(_) if reactive => Evaluation::BeforeHalt,
            _ if !uses_bindings => Evaluation::InChild,
            // An action that touches the context is the new branch's work, so it follows the halt;
            // unless its bindings borrow, and so could not outlive one.
            Kind::Action(effect)
                if reactive
                    && effect.expr.uses(&self.emitter.names.context)
                    && !binds_by_reference(row, child.position) =>
            {
                Evaluation::AfterHalt
            }
            _ => Evaluation::BeforeHalt,
        }
    }
}

fn binds_by_reference(row: &Row, arm: usize) -> bool {
    let sources = match &row.node.kind {
        Kind::If { conditions, .. } => vec![&conditions[arm].tokens],
        Kind::Match { value, patterns, .. } => vec![&value.tokens, &patterns[arm].tokens],
        _ => Vec::new(),
    };
    let tokens: Vec<TokenTree> = sources.into_iter().flat_map(flatten).map(|(_, token)| token).collect();
    (0..tokens.len()).any(|index| {
        let begins_value = index == 0 || is_punct(tokens.get(index - 1), '=');
        (begins_value && is_punct(tokens.get(index), '&'))
            || ["ref", "as_ref", "as_mut", "as_deref"].iter().any(|word| is_word(tokens.get(index), word))
    })
}
