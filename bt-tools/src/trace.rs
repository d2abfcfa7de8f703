use std::fmt;

use bt_runtime::Status;
use bt_runtime::inspect::{Kind, Node, Observer};

use crate::text::one_line;

/// An observer that writes what happens as indented text, to print or to assert on.
///
/// A line is a node's name, or its source if it has none, and what it did: `start`, `Success`,
/// `Failure`, `Running` or `halt`. Lines are in the order of events.
///
/// ```
/// use bt_runtime::behavior_tree;
/// use bt_tools::Trace;
///
/// behavior_tree! { struct Idle { selector { condition(1 > 2), "rest": running } } }
///
/// let mut trace = Trace::new();
/// Idle::new().tick_observed(&mut trace);
/// assert_eq!(trace.take(), "\
/// selector: start
///   condition(1 > 2): start, Failure
///   rest: start, Running
/// selector: Running
/// ");
/// ```
#[derive(Debug, Clone, Default)]
pub struct Trace {
    text: String,
    leaves_only: bool,
    /// The node whose start was the last report, so that its result can share the line.
    just_started: Option<u32>,
}

impl Trace {
    /// A trace of every node.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// A trace of the leaves alone, not indented. It stays the same when a tree is rearranged
    /// without a change in what it does.
    #[must_use]
    pub fn leaves() -> Self {
        Self { leaves_only: true, ..Self::default() }
    }

    /// The lines so far.
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The lines so far, which the trace then forgets.
    pub fn take(&mut self) -> String {
        self.just_started = None;
        std::mem::take(&mut self.text)
    }

    fn write(&mut self, node: Node<'_>, report: &str) {
        if self.leaves_only && !is_leaf(node.kind) {
            return;
        }
        if self.just_started.take() == Some(node.id) {
            self.text.pop();
            self.text.push_str(", ");
        } else {
            let depth = if self.leaves_only { 0 } else { node.depth };
            self.text.extend((0..depth).map(|_| "  "));
            self.text += &one_line(node.name.unwrap_or(node.source));
            self.text.push_str(": ");
        }
        self.text.push_str(report);
        self.text.push('\n');
    }
}

fn is_leaf(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::Leaf
            | Kind::Condition
            | Kind::Action
            | Kind::Success
            | Kind::Failure
            | Kind::Running
            | Kind::Wait
            | Kind::WaitUntil
            | Kind::Chance
    )
}

impl Observer for Trace {
    fn start(&mut self, node: Node<'_>) {
        self.write(node, "start");
        self.just_started = (!self.leaves_only || is_leaf(node.kind)).then_some(node.id);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        let report = match status {
            Status::Success => "Success",
            Status::Failure => "Failure",
            Status::Running => "Running",
        };
        self.write(node, report);
    }

    fn halt(&mut self, node: Node<'_>) {
        self.write(node, "halt");
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
