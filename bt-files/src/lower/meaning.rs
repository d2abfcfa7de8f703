//! Whose a node's type is: ours, BehaviorTree.CPP's or the user's.

use bt_model::Arity;

use super::cpp_words::{CppBuiltin, cpp_builtin, refusal};
use super::keys::Keys;
use super::words::{BUILTINS, Builtin, builtin};
use super::{Lowerer, USER_PREFIX};
use crate::fold;
use crate::read::written::Dialect;

/// What a node's type stands for.
pub(super) enum Meaning {
    Ours(&'static Builtin),
    Cpp(&'static CppBuiltin),
    Refused(&'static str),
    CppSubtree,
    User,
}

impl Lowerer<'_> {
    pub(super) fn meaning(&mut self, keys: &Keys, is_explicit: bool, has_children: bool) -> Meaning {
        let name = keys.ty.text.as_str();
        if keys.dialect != Dialect::Js {
            if matches!(name, "SubTree" | "SubTreePlus") {
                return Meaning::CppSubtree;
            }
            if let Some(reason) = refusal(name) {
                return Meaning::Refused(reason);
            }
            if let Some(builtin) = cpp_builtin(name) {
                // Older files have leaves of their own under names that BehaviorTree.CPP took later.
                let is_users = builtin.arity == Arity::Leaf && self.models.contains(name);
                let is_users = is_users
                    || (name == "Sleep"
                        && (keys.dialect == Dialect::Cpp3 || !keys.entries.is_empty())
                        && !resembles(keys, &["msec"]));
                return if is_users { Meaning::User } else { Meaning::Cpp(builtin) };
            }
            if !is_explicit
                && builtin(name).is_none()
                && !has_children
                && name != self.tree
                && self.trees.contains(name)
                && !self.models.contains(name)
            {
                return Meaning::CppSubtree;
            }
        }
        // `Sequence` is ours, but `Wait` and `Log` are likely to be the user's.
        let in_any_spelling = || {
            let folded = (has_children && keys.dialect == Dialect::Js).then(|| fold(name))?;
            BUILTINS.iter().find(|builtin| fold(builtin.word) == folded)
        };
        let Some(builtin) = builtin(name).or_else(in_any_spelling) else {
            return Meaning::User;
        };
        if builtin.arity == Arity::Leaf && has_children {
            return Meaning::User;
        }
        let known: Vec<_> = builtin.keys.iter().map(|(key, _)| *key).collect();
        if builtin.arity == Arity::Leaf && !builtin.needs.is_empty() && !resembles(keys, &known) {
            let message = format!(
                "this `{name}` has no `{}`, so it is taken for a leaf of your own: write `{USER_PREFIX}{name}` to say so",
                builtin.needs[0][0]
            );
            self.report.warning(keys.ty.span.clone(), message);
            return Meaning::User;
        }
        if is_explicit && keys.dialect != Dialect::Js {
            let message =
                format!("this is taken for the built-in `{name}`: for a node of your own, write `{USER_PREFIX}{name}`");
            self.report.warning(keys.ty.span.clone(), message);
        }
        Meaning::Ours(builtin)
    }
}

/// Whether one of the node's keys is one of the `known`, or a slip for one.
fn resembles(keys: &Keys, known: &[&str]) -> bool {
    keys.entries.iter().any(|(key, _)| bt_model::nearest(&key.text, known.iter().copied()).is_some())
}
