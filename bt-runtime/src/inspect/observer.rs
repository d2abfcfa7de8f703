use super::Node;
use crate::Status;

/// Hears what happens in [`Tree::tick_observed`](crate::Tree::tick_observed).
///
/// A node's `start` comes before its children's. Its `result` or `halt` comes after theirs. Every
/// node that is running at the end of a tick and was reached in it reports `Running`, and the
/// root's result is the tick's last report. A pair of observers is an observer.
///
/// ```
/// use bt_runtime::inspect::{Node, Observer};
/// use bt_runtime::behavior_tree;
///
/// struct Started(Vec<String>);
///
/// impl Observer for Started {
///     fn start(&mut self, node: Node<'_>) { self.0.push(node.label.to_owned()); }
/// }
///
/// behavior_tree! { struct Demo { selector { failure, "fallback": success } } }
///
/// let mut started = Started(Vec::new());
/// Demo::new().tick_observed(&mut started);
/// assert_eq!(started.0, ["selector", "failure", "fallback"]);
/// ```
pub trait Observer {
    /// The node begins a run.
    fn start(&mut self, node: Node<'_>) {
        let _ = node;
    }

    /// The node gave its result for this tick.
    fn result(&mut self, node: Node<'_>, status: Status) {
        let _ = (node, status);
    }

    /// The node was interrupted while running.
    fn halt(&mut self, node: Node<'_>) {
        let _ = node;
    }
}

impl<O: Observer + ?Sized> Observer for &mut O {
    fn start(&mut self, node: Node<'_>) {
        O::start(self, node);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        O::result(self, node, status);
    }

    fn halt(&mut self, node: Node<'_>) {
        O::halt(self, node);
    }
}

impl<A: Observer, B: Observer> Observer for (A, B) {
    fn start(&mut self, node: Node<'_>) {
        self.0.start(node);
        self.1.start(node);
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        self.0.result(node, status);
        self.1.result(node, status);
    }

    fn halt(&mut self, node: Node<'_>) {
        self.0.halt(node);
        self.1.halt(node);
    }
}
