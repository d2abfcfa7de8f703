//! Taking and giving back a node's slots.
//!
//! A node that starts while a later one is still running may share that one's slot. It keeps the
//! old value in a local, and puts it back if it finishes without having displaced the other.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Body;
use crate::emit::names::{slot_field, slot_type};
use crate::layout::Row;

impl Body<'_> {
    /// The node's slot at `position`, as a place.
    pub(super) fn slot(row: &Row, position: usize) -> TokenStream {
        let field = slot_field(row.slots[position]);
        quote!(__m.#field)
    }

    fn kept(&self, row: &Row, slot: usize) -> Option<Ident> {
        let is_shared = self.emitter.machines[self.machine].slots[slot].users.last() != Some(&row.id);
        (row.situation.displacing && is_shared).then(|| format_ident!("__kept{}_{slot}", row.id))
    }

    /// Puts `values` in the node's slots. Call it once for a node.
    pub(super) fn take_slots(&mut self, row: &Row, values: &[TokenStream]) -> TokenStream {
        let mut code = TokenStream::new();
        for (&slot, value) in std::iter::zip(&row.slots, values) {
            let (field, (_, zero)) = (slot_field(slot), slot_type(self.emitter.machines[self.machine].slots[slot].ty));
            if let Some(kept) = self.kept(row, slot) {
                self.flow.local(quote!(let mut #kept = #zero;));
                code.extend(quote!(#kept = __m.#field;));
            }
            code.extend(quote!(__m.#field = #value;));
        }
        code
    }

    pub(super) fn release_slots(&self, row: &Row) -> TokenStream {
        let release = |&slot: &usize| {
            let (field, (_, zero)) = (slot_field(slot), slot_type(self.emitter.machines[self.machine].slots[slot].ty));
            match self.kept(row, slot) {
                Some(kept) => quote!(__m.#field = if __m.__tag() > 2 { #kept } else { #zero };),
                None => quote!(__m.#field = #zero;),
            }
        };
        row.slots.iter().map(release).collect()
    }
}
