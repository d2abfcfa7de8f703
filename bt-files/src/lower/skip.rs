//! BehaviorTree.CPP's fourth status, SKIPPED, which `RunOnce` returns after its first run.
//!
//! We have no such status. Instead a node carries the condition under which it would be skipped, up
//! to the parent that steps over it. There it is wrapped in `if skipped { what lets that parent go
//! on } else { the node }`.

use bt_model::Status;

use super::keys::Keys;
use super::{Lowerer, cpp};
use crate::model::node;
use crate::read::written::Dialect;
use crate::{Expr, Kind, Node, Value};

/// A node, and the condition under which it is skipped.
pub(super) type Lowered = (Node, Option<Expr>);

fn unless_skipped((child, skipped): Lowered, instead: Status) -> Node {
    let Some(skipped) = skipped else { return child };
    let span = child.span.clone();
    let instead = node(Kind::Constant(instead), &span, vec![]);
    node(Kind::If { reactive: false, conditions: vec![skipped] }, &span, vec![instead, child])
}

impl Lowerer<'_> {
    /// `RunOnce`, unless it says `then_skip="false"`.
    pub(super) fn run_once(&mut self, keys: &mut Keys, once: Node) -> Lowered {
        if !keys.take("then_skip").and_then(|data| self.flag(&data)).unwrap_or(true) {
            return (once, None);
        }
        let ran = self.internal("ran", &once.span);
        let mut children = once.children;
        children.push(cpp::set(&ran, true));
        (node(Kind::Each, &once.span, children), Some(Expr::Variable(ran)))
    }

    /// The children of a node that is written as `keys`, and when it is skipped itself.
    pub(super) fn step_over(&mut self, keys: &Keys, children: Vec<Lowered>) -> (Vec<Node>, Option<Expr>) {
        if keys.dialect == Dialect::Js || children.iter().all(|(_, skipped)| skipped.is_none()) {
            return (children.into_iter().map(|(child, _)| child).collect(), None);
        }
        let all: Option<Vec<_>> = children.iter().map(|(_, skipped)| skipped.clone()).collect();
        let all = all.and_then(|mut all| if all.len() == 1 { all.pop() } else { Some(Expr::All(all)) });
        let all = all.filter(|all| {
            let bytes = all.to_string().len();
            self.spend(&keys.ty.span, bytes / 16, bytes).is_some()
        });
        let counts_from_all = keys.entries.iter().all(|(key, data)| {
            key.text.starts_with("failure") || data.value().and_then(Value::as_integer).is_none_or(|count| count < 0)
        });
        let (instead, passes_up, is_exact) = match keys.ty.text.as_str() {
            "Inverter" | "ForceSuccess" | "ForceFailure" | "Timeout" => {
                return (children.into_iter().map(|(child, _)| child).collect(), all);
            }
            "Sequence" | "AsyncSequence" | "ReactiveSequence" | "SequenceWithMemory" | "SequenceStar"
            | "ParallelAll" => (Status::Success, true, true),
            "Fallback" | "AsyncFallback" | "ReactiveFallback" => (Status::Failure, true, true),
            "KeepRunningUntilFailure" => (Status::Success, false, true),
            "Parallel" => (Status::Success, true, counts_from_all),
            "Repeat" | "Delay" => (Status::Success, true, false),
            "RetryUntilSuccessful" | "RetryUntilSuccesful" => (Status::Failure, true, false),
            _ => (Status::Success, false, false),
        };
        let children = children.into_iter().map(|child| {
            if is_exact { unless_skipped(child, instead) } else { self.stand_for_skipped(child, instead) }
        });
        (children.collect(), all.filter(|_| passes_up))
    }

    /// Where nothing steps over a skipped node, a status has to stand for SKIPPED.
    pub(super) fn stand_for_skipped(&mut self, child: Lowered, instead: Status) -> Node {
        if let Some(skipped) = &child.1 {
            let message = format!(
                "after its first run this `RunOnce` counts as {instead:?}; in BehaviorTree.CPP it is SKIPPED, which trees here do not have"
            );
            self.report.warning(skipped.span().clone(), message);
        }
        unless_skipped(child, instead)
    }
}
