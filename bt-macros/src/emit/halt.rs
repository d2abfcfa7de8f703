//! Interrupting a machine, and forgetting memory.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::names::{function, memory_field, range_pattern, slot_field, slot_type, spill_field};
use super::signatures::Signatures;
use super::types::Field;
use super::{Emitter, inline, number};
use crate::layout::Row;
use crate::syntax::{Effect, Kind};

/// How many nodes a tree may have and still get a copy of its halt wherever it needs one.
const SMALL_TREE: usize = 48;

impl Emitter<'_> {
    pub(super) fn halt_functions(&self) -> TokenStream {
        let machines = self.lasting_machines().map(|machine| self.halt_machine(machine));
        let nodes = self.rows.iter().filter_map(|row| match &row.node.kind {
            Kind::Finally(effect) => Some(self.finally(row, effect)),
            _ => row.has_branches().then(|| self.halt_branches(row)),
        });
        machines.chain(nodes).chain(self.forget()).collect()
    }

    /// Halts `__m` for the node in `row`, from a function that ticks.
    pub(super) fn halt_for(&self, row: &Row) -> TokenStream {
        if self.machines[row.machine].places.is_empty() {
            return TokenStream::new();
        }
        let (halt, arguments, asker) =
            (function("halt", self.machines[row.machine].root), &self.signatures.lent_arguments, number(row.id));
        quote!(Self::#halt(__m, #arguments, #asker);)
    }

    /// Ends the running place, and every node above it that is not also above `__asker`.
    fn halt_machine(&self, index: usize) -> TokenStream {
        let Signatures { lent_stores, world, .. } = &self.signatures;
        let machine = &self.machines[index];
        let (ty, state, ctx) = (self.machine_type(index), self.state(index), &self.names.context);
        let params = quote!(__m: &mut #ty, #lent_stores, #world, __asker: u32);
        let head = self.probed_fn(&function("halt", machine.root), &params, &quote!(()));
        let leaves = self.leaf_arms(self.places(index)).into_iter().map(|(value, pattern)| {
            let (action, context) = (self.as_action(value), self.context_for(value));
            quote!(#pattern => #action::halt(__leaf, #context),)
        });
        let nested = self.places(index).filter_map(|row| self.halt_nested(row));
        let finallys = machine.rows.iter().rev().map(|&row| &self.rows[row]);
        let finallys =
            finallys.filter(|row| matches!(row.node.kind, Kind::Finally(_)) && !row.tags.is_empty()).map(|row| {
                let (tags, rows, call) =
                    (range_pattern(&row.tags), range_pattern(&(row.id..row.end)), self.call_finally(row));
                quote!(match (__tag, __asker) { (_, #rows) => {} (#tags, _) => { #call } _ => {} })
            });
        let slots = machine.slots.iter().enumerate().map(|(index, slot)| {
            let users = slot.users.iter().map(|&user| range_pattern(&(user..self.rows[user].end)));
            let (field, (_, zero)) = (slot_field(index), slot_type(slot.ty));
            quote!(match __asker { #(#users)|* => {} _ => __m.#field = #zero })
        });
        let (idle, at_rest) = (
            &self.names.machines[index].0,
            (index != 0).then(|| {
                quote!(if __tag <= 2 {
                    return;
                })
            }),
        );
        // One call that is left in a tick makes every tick save registers.
        let inline = inline(index == 0 && self.rows.len() <= SMALL_TREE);
        quote! {
            #inline
            #head {
                let _ = #ctx;
                let __tag = __m.__tag();
                #at_rest
                let __row = if __P::ACTIVE { __bt::row(__m) } else { 0 };
                // Taken out first, so that a leaf whose `halt` panics is not halted again.
                match &mut __bt::replace(&mut #state, #idle::Idle) { #(#leaves)* #(#nested)* _ => {} }
                __probe.halted(__row, __asker);
                #(#finallys)*
                #(#slots)*
            }
        }
    }

    fn halt_nested(&self, row: &Row) -> Option<TokenStream> {
        let (field, ctx, id) = (memory_field(row), &self.names.context, number(row.id));
        if let Kind::Subtree(subtree) = &row.node.kind {
            let (variant, subtree) = (self.own_variant(row), self.as_subtree(subtree));
            return Some(quote! {
                #variant => if let __bt::Some(__subtree) = &mut __subtrees.#field {
                    let __scope = __probe.enter(#id);
                    #subtree::stop(__subtree, #ctx, __probe);
                    __probe.switch(__scope);
                },
            });
        }
        if !row.has_branches() {
            return None;
        }
        let (spill, idle) = (spill_field(row), self.idle_branches(row));
        let (pattern, _) = self.match_branches(row, &quote!(&mut));
        let take = row.spilled.then(|| quote!(let __branches = &mut __bt::replace(&mut __memory.#spill, #idle);));
        let (halt, arguments) = (function("halt_branches", row.id), &self.signatures.arguments);
        let control = if let Kind::Custom(value) = &row.node.kind {
            let (control, context) = (self.as_control(value), self.context_for(value));
            Some(quote! {
                if let __bt::Some(mut __control) = __memory.#field.take() {
                    #control::halt(&mut __control, #context);
                    if #control::KEEP { __memory.#field = __bt::Some(__control); }
                }
            })
        } else {
            None
        };
        Some(quote!(#pattern => { #take Self::#halt(__branches, #arguments); #control }))
    }

    fn halt_branches(&self, row: &Row) -> TokenStream {
        let Signatures { lent_stores, world, arguments, .. } = &self.signatures;
        let ty = self.branches_type(row);
        let head = self.probed_fn(
            &function("halt_branches", row.id),
            &quote!(__branches: &mut #ty, #lent_stores, #world),
            &quote!(()),
        );
        let halts = self.lasting_branches(row).map(|(child, machine)| {
            let halt = function("halt", child.id);
            quote!(Self::#halt(&mut #machine, #arguments, __bt::NO_NODE);)
        });
        let ctx = &self.names.context;
        quote!(#[inline] #head { let _ = #ctx; #(#halts)* })
    }

    pub(super) fn call_finally(&self, row: &Row) -> TokenStream {
        let (finally, ctx) = (function("finally", row.id), &self.names.context);
        quote!(Self::#finally(__memory, #ctx);)
    }

    fn finally(&self, row: &Row, effect: &Effect) -> TokenStream {
        let Signatures { generics, bounds, .. } = &self.signatures;
        let super::names::Names { memory, arguments, context: ctx, .. } = &self.names;
        let (name, context) = (function("finally", row.id), &self.layout.generics.context);
        let value = self.scoped(
            row,
            &[&effect.expr],
            self.effect_in_scope(row, &Effect { is_statement: true, ..effect.clone() }),
        );
        quote! {
            #[inline]
            fn #name<#generics>(__memory: &mut #memory #arguments, #ctx: &mut #context) -> __bt::Exit<()> #bounds {
                let _ = #ctx;
                #value
                __bt::Exit(())
            }
        }
    }

    /// For `Children::reset`: forgets the memory of the nodes in `__rows`.
    fn forget(&self) -> Option<TokenStream> {
        self.rows.iter().find(|row| matches!(row.node.kind, Kind::Custom(_)))?;
        let forget = |row: &Row, store: TokenStream, Field { name, initial, .. }: Field| {
            let id = number(row.id);
            quote!(if __rows.contains(&#id) { #store.#name = #initial; })
        };
        let memory = self.rows.iter().filter_map(|row| Some(forget(row, quote!(__memory), Self::memory_of(row)?)));
        let subtrees = std::iter::zip(self.subtrees(), self.subtree_fields())
            .map(|((row, _), field)| forget(row, quote!(__subtrees), field));
        let (name, stores) = (format_ident!("__forget"), &self.signatures.stores);
        Some(quote!(#[inline] fn #name(#stores, __rows: ::core::ops::Range<u32>) { #(#memory)* #(#subtrees)* }))
    }
}
