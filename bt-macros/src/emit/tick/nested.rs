//! Places that hold other machines: `parallel`, `custom` and `subtree`.
//!
//! An exclusive leaf inside one may displace a leaf of a machine further out. Each level wraps the
//! `__outer` closure that it was given, to halt its own machine too.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::flow::Label;
use super::resume::Resume;
use super::{Body, Exits};
use crate::emit::names::{function, memory_field, spill_field};
use crate::emit::signatures::Signatures;
use crate::emit::{Emitter, inline, number};
use crate::layout::Row;
use crate::syntax::{Kind, Subtree, Value, expressions};

/// How many nodes a `parallel` may hold and still be treated as small.
const SMALL_PARALLEL: usize = 8;

impl Body<'_> {
    /// A `parallel` or a `custom`.
    pub(super) fn branching(&mut self, row: &Row, start: Label, exits: Exits) {
        self.functions.code.extend(self.emitter.branching_function(row));
        if row.situation.displacing || row.spilled || self.emitter.is_small_parallel(row) {
            self.branching_as_local(row, start, exits);
        } else {
            self.branching_in_place(row, start, exits);
        }
    }

    fn call_branches(
        &self,
        row: &Row,
        starting: &TokenStream,
        own: &TokenStream,
        branches: &TokenStream,
    ) -> TokenStream {
        let (name, arguments) = (function("branches", row.id), &self.emitter.signatures.arguments);
        quote!(let __status = Self::#name((#starting, #own), #branches, #arguments, __outer).0;)
    }

    /// With nothing to displace, it starts inside the state: no copy, and one call to inline.
    fn branching_in_place(&mut self, row: &Row, start: Label, exits: Exits) {
        let (run, starting) = (self.flow.label(), format_ident!("__starting{}", row.id));
        let (state, variant) = (self.emitter.state(self.machine), self.emitter.own_variant(row));
        let (report, idle, goto) = (Self::report_start(row), self.emitter.idle_branches(row), self.flow.goto(run));
        self.flow.local(quote!(let mut #starting = false;));
        self.flow.block(start, quote!(#report #state = #variant(#idle); #starting = true; #goto));
        let call = self.call_branches(row, &quote!(#starting), &quote!(__bt::None), &quote!(__branches));
        let settled = self.settle(&[(row, exits)]);
        self.flow.block(
            run,
            quote!(let #variant(__branches) = &mut #state else { return __bt::unreachable() }; #call #settled),
        );
        self.resume_at(row.tags.clone(), run);
    }

    fn branching_as_local(&mut self, row: &Row, start: Label, exits: Exits) {
        let (report, idle, field) = (Self::report_start(row), self.emitter.idle_branches(row), spill_field(row));
        let (variant, settled, id) = (self.emitter.own_variant(row), self.settle(&[(row, exits)]), number(row.id));
        let resume = |branches| self.call_branches(row, &quote!(false), &quote!(__bt::None), &branches);
        let (suspend, arm) = if row.spilled {
            let (call, suspend) = (resume(quote!(&mut __branches)), self.suspend(row, None));
            let resume = quote! {
                let mut __branches = __bt::replace(&mut __memory.#field, #idle);
                #call
                if let __bt::Running = __status { __memory.#field = __branches; }
            };
            (quote!(__memory.#field = __branches; #suspend), quote!(#variant => { #resume #settled }))
        } else {
            let call = resume(quote!(__branches));
            (self.suspend(row, Some(quote!(__branches))), quote!(#variant(__branches) => { #call #settled }))
        };
        let fresh = self.call_branches(row, &quote!(true), &quote!(__bt::Some(&mut *__m)), &quote!(&mut __branches));
        let run = self.branch_on(&quote!(__probe.result(#id, __status)), &suspend, exits);
        self.flow.block(start, quote!(#report let mut __branches = #idle; #fresh #run));
        self.resumes.push(Resume::Arm(arm));
    }

    /// The statements that give a subtree its values, where their scope is open.
    pub(super) fn assign_inputs(&self, row: &Row, subtree: &Subtree) -> TokenStream {
        let field = memory_field(row);
        let assign = |(variable, value): &(proc_macro2::Ident, crate::syntax::Expr)| {
            let value = self.emitter.in_scope(row, value, &row.bound);
            quote!(__subtrees.#field.blackboard_mut().#variable = #value;)
        };
        subtree.inputs.iter().map(assign).collect()
    }

    /// Starting and resuming share one call, so that the subtree is inlined once.
    pub(super) fn subtree(&mut self, row: &Row, subtree: &Subtree, start: Label, exits: Exits) {
        let (emitter, run) = (self.emitter, self.flow.label());
        self.functions.code.extend(emitter.subtree_function(row, subtree));
        let inputs = (!self.prepared.contains(&row.id))
            .then(|| emitter.scoped(row, &expressions(&row.node.kind), self.assign_inputs(row, subtree)));
        let (report, goto) = (Self::report_start(row), self.flow.goto(run));
        self.flow.block(start, quote!(#inputs #report #goto));

        let (name, arguments, id, tag) =
            (function("subtree", row.id), &emitter.signatures.arguments, number(row.id), number(row.tags.start));
        let (suspend, running) = (self.suspend(row, None), self.running());
        let run_code = self.branch_on(&quote!(__status), &quote!(if __resumed { #running } #suspend), exits);
        let code = quote! {
            let __resumed = __m.__tag() == #tag;
            let __status = Self::#name(__m, #arguments, __outer);
            __probe.result(#id, __status);
            if __resumed && __status != __bt::Running { __m.__clear(); }
            #run_code
        };
        self.flow.block(run, code);
        self.resume_at(row.tags.clone(), run);
    }
}

impl Emitter<'_> {
    fn halt_lent(&self, row: &Row) -> TokenStream {
        let (halt, arguments, id) =
            (function("halt", self.machines[row.machine].root), &self.signatures.arguments, number(row.id));
        quote!(Self::#halt(__m, #arguments, #id);)
    }

    fn subtree_function(&self, row: &Row, subtree: &Subtree) -> Option<TokenStream> {
        let Signatures { stores, world, outer, arguments, .. } = &self.signatures;
        let (ty, ctx, (_, lent)) = (self.machine_type(row.machine), &self.names.context, self.names.subtrees.as_ref()?);
        let head = self.probed_fn(
            &function("subtree", row.id),
            &quote!(__m: &mut #ty, #stores, #world, #outer),
            &quote!(__bt::Status),
        );
        let (field, id, tag, as_subtree) =
            (memory_field(row), number(row.id), number(row.tags.start), self.as_subtree(subtree));
        let halt = row.situation.displacing.then(|| self.halt_lent(row));
        let halt = halt.map(|halt| quote!(if __m.__tag() > 2 && __m.__tag() != #tag { #halt }));
        let outputs = subtree.outputs.iter().map(|(theirs, ours)| {
            quote!(if __status != __bt::Running { __bt::Clone::clone_from(&mut __memory.blackboard.#ours, &__subtree.blackboard().#theirs); })
        });
        Some(quote! {
            #[inline]
            #head {
                let __subtrees = &mut #lent::of(__subtrees);
                let __subtree = __bt::handed(&mut __subtrees.#field);
                let __scope = __probe.enter(#id);
                let __status = #as_subtree::run(__subtree, #ctx, __probe, &mut |#ctx, __probe| {
                    let __inner = __probe.switch(__scope);
                    #halt
                    __outer.__displace(#arguments);
                    __probe.switch(__inner);
                });
                __probe.switch(__scope);
                #(#outputs)*
                __status
            }
        })
    }

    /// `__own` is the machine around the node, unless `__branches` are inside it.
    fn branching_function(&self, row: &Row) -> TokenStream {
        let Signatures { stores, world, outer, arguments, .. } = &self.signatures;
        let (own, branches) = (self.machine_type(row.machine), self.branches_type(row));
        let params = quote!((__starting, mut __own): (bool, __bt::Option<&mut #own>), __branches: &mut #branches, #stores, #world, #outer);
        let head = self.probed_fn(&function("branches", row.id), &params, &quote!(__bt::Exit));
        let wrap = row.situation.displacing.then(|| {
            let (halt, signature) = (self.halt_lent(row), &self.signatures.outer_parameters);
            quote! {
                let __outer = &mut |#signature| {
                    if let __bt::Some(__m) = __own.as_deref_mut() { if __m.__tag() > 2 { #halt } }
                    __outer.__displace(#arguments);
                };
            }
        });
        let code = match &row.node.kind {
            Kind::Custom(value) => self.custom(row, value),
            _ => self.parallel(row),
        };
        // Starting knows every child's state, so a small node is worth a copy for that.
        let inline = inline(self.is_small_parallel(row));
        quote!(#inline #head { #wrap #code })
    }

    fn is_small_parallel(&self, row: &Row) -> bool {
        let inside = &self.rows[row.id + 1..row.end];
        !matches!(row.node.kind, Kind::Custom(_))
            && inside.len() <= SMALL_PARALLEL
            && !inside.iter().any(Row::has_branches)
    }

    fn tick_branch(&self, child: &Row, machine: &TokenStream) -> TokenStream {
        let (tick, arguments) = (function("tick", child.id), &self.signatures.arguments);
        quote!(Self::#tick(&mut #machine, #arguments, __outer).0)
    }

    fn halt_running_branches(&self, row: &Row) -> TokenStream {
        let (halt, arguments) = (function("halt_branches", row.id), &self.signatures.lent_arguments);
        quote!(Self::#halt(__branches, #arguments);)
    }

    fn parallel(&self, row: &Row) -> TokenStream {
        let count = row.children.len();
        let (success, failure) = match &row.node.kind {
            Kind::Parallel { success, failure } => {
                let out_of_reach = (count + 1).saturating_sub(success.of(count));
                let failure =
                    number(failure.as_ref().map_or(out_of_reach, |failure| failure.of(count).min(out_of_reach)));
                (success.of(count), quote!(__bt::Some(#failure)))
            }
            Kind::ParallelEach { success } => (success.of(count), quote!(__bt::None)),
            _ => (count, quote!(__bt::None)),
        };
        let ticks = self.branches(row).map(|(child, machine)| self.tick_branch(child, &machine));
        let (success, halt) = (number(success), self.halt_running_branches(row));
        quote! {
            let mut __tally = __bt::Tally::new(__branches, #success, #failure);
            'decided: {
                #(if __tally.decides(#ticks, __branches) { break 'decided })*
                return __bt::Exit(__bt::Running);
            }
            #halt
            __bt::Exit(__tally.status())
        }
    }

    /// The control is taken out of the memory while it runs, as its children need all of that.
    /// So are its ports, which go back into the blackboard around each call to a child.
    fn custom(&self, row: &Row, value: &Value) -> TokenStream {
        let Signatures { lent_arguments, store_arguments, .. } = &self.signatures;
        let (field, ty, ctx) = (memory_field(row), &value.ty, &self.names.context);
        let (control, context, build) =
            (self.as_control(value), self.context_of(value), self.expression(row, &value.expr));
        let variables: Vec<_> = value.ports.iter().map(|port| &port.variable).collect();
        let locals: Vec<_> = (0..variables.len()).map(|index| format_ident!("__port{index}")).collect();
        let members = (1..=variables.len()).map(number);
        let swap = quote!(#(__bt::swap(&mut __memory.blackboard.#variables, __with.#members);)*);
        let (with, inner) = if variables.is_empty() {
            (quote!(&mut *#ctx), quote!(__with))
        } else {
            (quote!(&mut (&mut *#ctx, #(&mut #locals),*)), quote!(&mut *__with.0))
        };
        let running = self.branches(row).map(|(_, machine)| quote!(#machine.__tag() > 2));
        let requests = self.branches(row).map(|(child, machine)| {
            let (position, tick, halt) = (number(child.position), self.tick_branch(child, &machine), function("halt", child.id));
            let (first, end) = (number(child.id), number(child.end));
            let halt = (!child.tags.is_empty()).then(|| quote!((__bt::Request::Halt, #position) => Self::#halt(&mut #machine, #lent_arguments, __bt::NO_NODE),));
            quote! {
                (__bt::Request::Tick, #position) => __status = #tick,
                #halt
                (__bt::Request::Reset, #position) => Self::__forget(#store_arguments, #first..#end),
            }
        });
        let tick = if value.wired {
            let with = self.context_for(value);
            quote! {
                if __starting { #control::start(&mut __control, #with); }
                let __status = #control::tick(&mut __control, #ctx, __memory, |__memory| &mut __memory.blackboard, [#(#running),*], |__request, __index, #ctx, __memory| {
                    let mut __status = __bt::Failure;
                    match (__request, __index) { #(#requests)* _ => {} }
                    __status
                });
            }
        } else {
            quote! {
                #(let mut #locals = __bt::take(&mut __memory.blackboard.#variables);)*
                if __starting { #control::start(&mut __control, #with); }
                let __status = #control::tick(&mut __control, #with, &mut __bt::Kids::new([#(#running),*], |__request, __index, __with: &mut #context| {
                    let mut __status = __bt::Failure;
                    #swap
                    let #ctx = #inner;
                    match (__request, __index) { #(#requests)* _ => {} }
                    #swap
                    __status
                }));
                #(__memory.blackboard.#variables = #locals;)*
            }
        };
        let halt = self.halt_running_branches(row);
        quote! {
            let mut __control: #ty = match __memory.#field.take() { __bt::Some(__control) => __control, __bt::None => #build };
            #tick
            if __status != __bt::Running { #halt }
            if __status == __bt::Running || #control::KEEP { __memory.#field = __bt::Some(__control); }
            __bt::Exit(__status)
        }
    }
}
