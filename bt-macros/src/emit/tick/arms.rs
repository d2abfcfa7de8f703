//! Where the leaf in an arm of a choice evaluates its arguments.
//!
//! A pattern's bindings end with the `match`, and may borrow what a halt needs. So an arm evaluates
//! the arguments that use them, and hands the value to the leaf, which runs after the `match`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::Body;
use crate::emit::at;
use crate::emit::expression::touch;
use crate::emit::names::within;
use crate::layout::{Row, is_reactive_choice};
use crate::syntax::{Effect, Expr, Kind, expressions};
use crate::tokens::{is_plain_borrow, is_punct, refilled, to_vec};

#[derive(Clone, Copy, PartialEq)]
enum Evaluation {
    /// By the child, as it starts.
    InChild,
    /// In the arm, before the old branch is halted.
    BeforeHalt,
    /// In the arm, after the old branch is halted. The bindings must not borrow.
    AfterHalt,
    /// By the child, after the halt, which borrows the bindings anew.
    MatchingAgain,
}

impl Body<'_> {
    /// The code for `child`'s arm of the choice in `row`. Adds to `exprs` those that need the
    /// choice's scope.
    pub(super) fn prepare<'r>(&mut self, row: &Row, child: &Row<'r>, exprs: &mut Vec<&'r Expr>) -> TokenStream {
        let code = match self.evaluation(row, child) {
            Evaluation::InChild => return TokenStream::new(),
            Evaluation::MatchingAgain => {
                self.prepared.insert(child.id, self.matched_again(row, child));
                return touch(&child.bound);
            }
            Evaluation::BeforeHalt => {
                exprs.extend(expressions(&child.node.kind));
                self.hand_over(child)
            }
            Evaluation::AfterHalt => {
                // If the bindings do borrow, rustc then blames the action.
                let halt = located_at(self.halt_other_arm(row, 0..0), child.node.span.span);
                let (scope, code) = (self.emitter.scope(child, &expressions(&child.node.kind)), self.hand_over(child));
                quote!(#halt #scope #code)
            }
        };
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
            // An action is the new branch's work, so it follows the halt.
            Kind::Action(effect) if reactive && !row.tags.is_empty() => {
                if matches_a_plain_borrow(row, child.position) {
                    Evaluation::MatchingAgain
                } else if self.may_clash_with_a_halt(row, child, effect) {
                    Evaluation::AfterHalt
                } else {
                    Evaluation::BeforeHalt
                }
            }
            _ => Evaluation::BeforeHalt,
        }
    }

    /// Whether the action names anything that halting another arm could read or write.
    fn may_clash_with_a_halt(&self, row: &Row, child: &Row, Effect { expr, .. }: &Effect) -> bool {
        let halts_with_variables = |row: &Row| match &row.node.kind {
            Kind::Leaf(value) | Kind::Custom(value) => !value.ports.is_empty(),
            kind => matches!(kind, Kind::Finally(_)),
        };
        expr.uses(&self.emitter.names.context)
            || (self.emitter.variables(child, &child.bound).iter().any(|variable| expr.uses(variable))
                && self.rows[row.id..row.end].iter().any(halts_with_variables))
    }

    fn hand_over(&mut self, child: &Row) -> TokenStream {
        if let Kind::Subtree(subtree) = &child.node.kind {
            self.prepared.insert(child.id, TokenStream::new());
            return self.assign_inputs(child, subtree);
        }
        let ((ty, value), local) = (self.argument_in_scope(child), format_ident!("__handed{}", child.id));
        self.flow.local(quote!(let mut #local = __bt::None;));
        self.prepared.insert(child.id, quote!(__bt::handed(&mut #local)));
        quote!(let __value: #ty = #value; #local = __bt::Some(__value);)
    }

    /// The action's success. It fails if the halt has taken away what the pattern matched.
    fn matched_again(&self, row: &Row, child: &Row) -> TokenStream {
        let (emitter, (_, action), touched) = (self.emitter, self.argument_in_scope(child), touch(&child.bound));
        let span = at(row.node.span.span);
        let (matched, code) = match &row.node.kind {
            Kind::Match { value, patterns, .. } => {
                let (tokens, pattern) = (emitter.in_scope(row, value, &[]), &patterns[child.position].tokens);
                (value, quote_spanned!(span=> match #tokens { #pattern if true => { #touched #action } _ => false }))
            }
            Kind::If { conditions, .. } => {
                let condition = emitter.in_scope(row, &conditions[child.position], &[]);
                (&conditions[child.position], quote_spanned!(span=> if #condition { #touched #action } else { false }))
            }
            _ => return action,
        };
        emitter.scoped(row, &[&[matched], &expressions(&child.node.kind)[..]].concat(), code)
    }
}

fn matches_a_plain_borrow(row: &Row, arm: usize) -> bool {
    match &row.node.kind {
        Kind::If { conditions, .. } => is_plain_borrow(&conditions[arm].tokens),
        Kind::Match { value, patterns, .. } => {
            let (pattern, value) = (&patterns[arm], &value.tokens);
            // Only the guard knows which of several alternatives matched.
            let has_alternatives = to_vec(&pattern.tokens).iter().any(|token| is_punct(Some(token), '|'));
            let tokens = &pattern.tokens;
            !(has_alternatives && pattern.guard.is_some()) && is_plain_borrow(&quote!(let #tokens = (#value)))
        }
        _ => false,
    }
}

fn located_at(tokens: TokenStream, place: proc_macro2::Span) -> TokenStream {
    let relocate = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = refilled(group, located_at(group.stream(), place));
        }
        token.set_span(token.span().located_at(place));
        token
    };
    if *crate::tokens::IN_EDITOR { tokens } else { tokens.into_iter().map(relocate).collect() }
}
