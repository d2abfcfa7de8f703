//! Saving.

use bt_model::Order;
use proc_macro2::TokenStream;
use quote::quote;

use crate::emit::names::{function, memory_field, slot_field, within};
use crate::emit::{Emitter, number};
use crate::layout::Row;
use crate::syntax::Kind;
use crate::tokens::plain;

/// `Writer::put`, with the type spelled out so that one that is not `Serialize` gets one error.
fn put(node: &TokenStream, ty: &TokenStream, value: &TokenStream) -> TokenStream {
    quote!(__writer.put::<#ty>(#node, #value)?;)
}

fn put_for(row: &Row, ty: &TokenStream, value: &TokenStream) -> TokenStream {
    let id = number(row.id);
    put(&quote!(#id), ty, value)
}

impl Emitter<'_> {
    pub(super) fn serialize(&self) -> TokenStream {
        let bounds = self.stored_bounds(&quote!(__bt::save::Serialize));
        let head = |implemented, name| self.impl_with(&[], &bounds, &implemented, name);
        let (name, blackboard) = (&self.declaration.name, &self.names.blackboard);
        let (tree, save) = (head(quote!(__bt::save::Serialize), name), head(quote!(__bt::save::Save), name));
        let (variables, inherent) = (head(quote!(__bt::save::Serialize), blackboard), self.impl_header(None));
        let (label, count) = (plain(blackboard), self.declaration.tree.variables.len());
        let fields = self.declaration.tree.variables.iter().map(|crate::syntax::Variable { name, ty, .. }| {
            let key = plain(name);
            quote!(__bt::save::SerializeStruct::serialize_field::<#ty>(&mut __fields, #key, &self.#name)?;)
        });
        let event = self.declaration.event_type.as_ref().map(|event| {
            let event = quote!(__writer.put_optional::<#event>(0, __memory.event.as_ref())?;);
            let priority = put_for(&self.rows[0], &quote!(i32), &quote!(&__memory.priority));
            quote!(#event #priority)
        });
        let (open, root) = (self.open_self(&quote!(self), &quote!(&)), function("write", 0));
        let stored = self.rows.iter().filter_map(Self::write_stored);
        let machines = (0..self.machines.len()).map(|machine| self.write_machine(machine, &bounds));
        let signature = quote!(fn serialize<__S: __bt::save::Serializer>(&self, __serializer: __S) -> __bt::Result<__S::Ok, __S::Error>);
        quote! {
            #tree { #signature { __bt::save::serialize(self, __serializer) } }
            #variables {
                #signature {
                    let mut __fields = __serializer.serialize_struct(#label, #count)?;
                    #(#fields)*
                    __bt::save::SerializeStruct::end(__fields)
                }
            }
            #save {
                fn write<__W: __bt::save::Writer>(&self, __writer: &mut __W) -> __bt::Result<(), __W::Error> {
                    #open
                    #event
                    Self::#root(__m, __memory, __writer)?;
                    #(#stored)*
                    __bt::Ok(())
                }
            }
            #inherent { #(#machines)* }
        }
    }

    fn write_stored(row: &Row) -> Option<TokenStream> {
        let (id, field) = (number(row.id), memory_field(row));
        let put_optional = |ty: &TokenStream| quote!(__writer.put_optional::<#ty>(#id, __memory.#field.as_ref())?;);
        let (ty, value) = match &row.node.kind {
            Kind::Subtree(subtree) => (subtree.ty.clone(), quote!(&__subtrees.#field)),
            Kind::Custom(value) => return Some(put_optional(&value.ty)),
            Kind::Once => return Some(put_optional(&quote!(bool))),
            Kind::Cooldown(_) => (quote!(_), quote!(&__bt::timer::split(__memory.#field))),
            Kind::PersistentSequence => (quote!(u32), quote!(&(__memory.#field as u32))),
            _ => return None,
        };
        Some(put_for(row, &ty, &value))
    }

    fn write_machine(&self, machine: usize, bounds: &[TokenStream]) -> TokenStream {
        let root = &self.rows[self.machines[machine].root];
        let (name, ty, state) = (function("write", root.id), self.machine_type(machine), self.state(machine));
        let (memory, arguments) = (&self.names.memory, &self.names.arguments);
        let pending = self.event_arms().filter(|_| machine == 0).map(|(_, root, variant)| {
            let id = number(root.id);
            quote!(#variant => __bt::save::Place::Pending(#id),)
        });
        let place =
            put_for(root, &quote!(_), &quote!(&match &#state { #(#pending)* _ => __bt::save::resting_place(__m) }));
        let slots = self.counting_rows(machine).map(Self::write_slots);
        let leaves = self.leaf_arms(self.places(machine)).into_iter().map(|(value, pattern)| {
            let leaf = put(&quote!(__bt::row(__m)), &value.ty, &quote!(__leaf));
            quote!(#pattern => { #leaf })
        });
        let nested = self.places(machine).filter(|row| row.has_branches()).map(|row| {
            let (pattern, bind) = self.match_branches(row, &quote!(&));
            let writes = self.branches(row).map(|(child, machine)| {
                let write = function("write", child.id);
                quote!(Self::#write(&#machine, __memory, __writer)?;)
            });
            quote!(#pattern => { #bind #(#writes)* })
        });
        quote! {
            fn #name<__W: __bt::save::Writer>(__m: &#ty, __memory: &#memory #arguments, __writer: &mut __W) -> __bt::Result<(), __W::Error>
            where #(#bounds,)*
            {
                #place
                match &#state { #(#leaves)* #(#nested)* _ => {} }
                #(#slots)*
                __bt::Ok(())
            }
        }
    }

    fn write_slots(row: &Row) -> TokenStream {
        let count = |value: TokenStream| put_for(row, &quote!(u32), &quote!(&(#value as u32)));
        let (first, last) = (slot_field(row.slots[0]), slot_field(row.slots[row.slots.len() - 1]));
        let code = match row.node.kind {
            Kind::Wait(_) | Kind::Timeout(_) => put_for(row, &quote!(_), &quote!(&__bt::timer::split(__m.#first))),
            Kind::List(_, Order::Shuffled) => {
                let (child, cursor) = (count(quote!(__child)), count(quote!(__m.#last)));
                quote!(for __child in __m.#first { #child } #cursor)
            }
            _ => count(quote!(__m.#first)),
        };
        let running = within(&row.tags);
        quote!(if #running { #code })
    }
}
