//! Turns what an observer hears and what a tree shows into steps.

use std::fmt::{self, Debug, Write};
use std::sync::Arc;

use bt_runtime::Status;
use bt_runtime::inspect::{Inspect, Node, Observer, VariableVisitor};

use crate::outline::Shape;
use crate::recording::step::{Report, Variable, Variables, What};

/// The most bytes kept of a value, so that a map in a variable cannot swamp a recording.
const VALUE_LIMIT: usize = 4096;

/// The observer that [`Recorder::record`](crate::Recorder::record) lends out.
#[derive(Debug)]
pub struct StepObserver {
    /// The tree as last seen.
    pub(super) shape: Option<Arc<Shape>>,
    pub(super) reports: Vec<Report>,
    /// How many of the first reports are halts of nodes of `shape`. If the tree is reloaded in this
    /// step, those are the end of the old one.
    pub(super) leading_halts: usize,
    /// Whether there is a sign of a reload. Each restarts the root.
    may_have_changed: bool,
}

impl StepObserver {
    pub(super) fn new(shape: Option<Arc<Shape>>) -> Self {
        Self { shape, reports: Vec::new(), leading_halts: 0, may_have_changed: false }
    }

    /// The shape last seen, if `tree` still has it. Most ticks get by without a look at each node.
    pub(super) fn unchanged_shape(&self, tree: &impl Inspect, is_tick: bool) -> Option<Arc<Shape>> {
        let shape = self.shape.as_ref()?;
        let has = |id| tree.node(id).is_some_and(|node| shape.has(node));
        let is_same = shape.nodes.len() == tree.node_count() as usize
            && shape.name == tree.tree_name()
            && ((is_tick && !self.may_have_changed) || (0..tree.node_count()).all(has));
        is_same.then(|| Arc::clone(shape))
    }

    fn report(&mut self, node: Node<'_>, what: What) {
        let is_known = self.shape.as_ref().is_some_and(|shape| shape.has(node));
        self.may_have_changed |= !is_known || (what == What::Start && node.id == 0);
        if is_known && what == What::Halt && self.leading_halts == self.reports.len() {
            self.leading_halts += 1;
        }
        let node = node.id;
        self.reports.push(Report { node, what });
    }
}

impl Observer for StepObserver {
    fn start(&mut self, node: Node<'_>) {
        self.report(node, What::Start);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        let what = match status {
            Status::Success => What::Success,
            Status::Failure => What::Failure,
            Status::Running => What::Running,
        };
        self.report(node, what);
    }

    fn halt(&mut self, node: Node<'_>) {
        self.report(node, What::Halt);
    }
}

/// The variables of `tree`, sharing with `before` those that are the same.
pub(super) fn variables(tree: &impl Inspect, before: &Variables) -> Variables {
    let mut collector =
        Collector { before, now: Vec::with_capacity(before.len()), value: String::new(), changed: false };
    tree.visit_variables(&mut collector);
    if collector.changed || collector.now.len() != before.len() { collector.now.into() } else { Arc::clone(before) }
}

struct Collector<'a> {
    before: &'a Variables,
    now: Vec<Arc<Variable>>,
    value: String,
    changed: bool,
}

impl VariableVisitor for Collector<'_> {
    fn variable(&mut self, subtree: Option<u32>, name: &str, value: &impl Debug) {
        self.value.clear();
        push_debug(&mut self.value, value);
        let same = (self.before.get(self.now.len()))
            .filter(|before| before.key() == (subtree, name) && before.value == self.value);
        self.changed |= same.is_none();
        self.now.push(
            same.cloned()
                .unwrap_or_else(|| Arc::new(Variable { subtree, name: name.to_owned(), value: self.value.clone() })),
        );
    }
}

/// Appends `value` as `Debug` prints it, with an ellipsis in place of what is past the limit.
pub(super) fn push_debug(text: &mut String, value: &impl Debug) {
    struct Limited<'a>(&'a mut String);

    impl Write for Limited<'_> {
        fn write_str(&mut self, part: &str) -> fmt::Result {
            let room = VALUE_LIMIT.saturating_sub(self.0.len());
            if part.len() <= room {
                self.0.push_str(part);
                return Ok(());
            }
            let end = (0..=room).rfind(|&end| part.is_char_boundary(end));
            self.0.push_str(&part[..end.unwrap_or(0)]);
            Err(fmt::Error)
        }
    }

    if write!(Limited(text), "{value:?}").is_err() {
        text.push('…');
    }
}
