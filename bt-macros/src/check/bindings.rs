//! The bindings of `if let` and `match` last for one tick, so they reach only the arm's own leaf.

use bt_model::Arity;
use proc_macro2::Ident;

use crate::syntax::{Declaration, Kind, Node, Report, arm_bindings, expressions};
use crate::tokens::same_name;

pub(super) fn check(declaration: &mut Declaration, report: &mut Report) {
    let context = declaration.context.as_ref().map(|context| &context.name);
    Checker { context, expired: Vec::new(), report }.visit(&mut declaration.tree.root, Vec::new());
}

struct Checker<'a> {
    context: Option<&'a Ident>,
    /// Bound above the current node, too far up to reach it.
    expired: Vec<Ident>,
    report: &'a mut Report,
}

impl Checker<'_> {
    /// `bound` is what the parent's pattern binds for this node.
    fn visit(&mut self, node: &mut Node, mut bound: Vec<Ident>) {
        let outside = self.expired.len();
        if node.kind.arity() != Arity::Leaf || matches!(node.kind, Kind::WaitUntil(_)) {
            self.expired.append(&mut bound);
        }
        let mut sound = self.uses_only_live_names(node, &bound);
        for index in 0..node.children.len() {
            let bound = arm_bindings(&node.kind, index);
            sound &= self.keeps_context(&bound);
            self.visit(&mut node.children[index], bound);
        }
        if let Kind::Events(arms) = &node.kind {
            for arm in arms {
                sound &= self.keeps_context(&arm.pattern.bindings);
            }
        }
        self.expired.truncate(outside);
        if !sound {
            super::invalidate(node);
        }
    }

    fn uses_only_live_names(&mut self, node: &Node, bound: &[Ident]) -> bool {
        let among = |names: &[Ident], name| names.iter().any(|other| same_name(other, name));
        // A guard sees the bindings of its own pattern.
        let uses: Vec<&Ident> = match &node.kind {
            Kind::Match { value, patterns, .. } => {
                let guards = patterns.iter().flat_map(|pattern| {
                    let free = pattern.guard.iter().flat_map(|guard| &guard.free);
                    free.filter(|name| !among(&pattern.bindings, name))
                });
                value.free.iter().chain(guards).collect()
            }
            kind => expressions(kind).into_iter().flat_map(|expr| &expr.free).collect(),
        };
        let Some(name) = uses.into_iter().find(|name| among(&self.expired, name) && !among(bound, name)) else {
            return true;
        };
        let message = format!(
            "`{name}` is bound by a pattern, and this node may outlive that tick: copy it to a variable declared with `let`, or use it in a branch that is one leaf"
        );
        self.report.error(name.span().into(), message);
        false
    }

    fn keeps_context(&mut self, bound: &[Ident]) -> bool {
        let hiding = bound.iter().find(|name| self.context.is_some_and(|context| same_name(context, name)));
        if let Some(name) = hiding {
            self.report.error(name.span().into(), format!("`{name}` is the context's name: bind another"));
        }
        hiding.is_none()
    }
}
