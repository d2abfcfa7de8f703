//! A file as it is written, whatever its format: what its words mean is settled later.

use super::data::{Data, Entry};
use crate::{Catalogue, NodeType, Span, Variable, Word};

#[derive(Default)]
pub(crate) struct WrittenFile {
    pub(crate) includes: Vec<Word>,
    pub(crate) trees: Vec<WrittenTree>,
    pub(crate) main: Option<Word>,
    /// Whether it has a `format_version`.
    pub(crate) is_ours: bool,
    pub(crate) catalogue: Catalogue,
    /// The ports that a `TreeNodesModel` gives to trees.
    pub(crate) subtree_models: Vec<NodeType>,
    /// The first thing that is only for people or editors, such as a comment.
    pub(crate) remark: Option<Span>,
}

pub(crate) struct WrittenTree {
    pub(crate) name: Word,
    pub(crate) variables: Vec<Variable>,
    pub(crate) root: Option<Element>,
    pub(crate) events: Vec<WrittenEvent>,
}

pub(crate) struct WrittenEvent {
    pub(crate) name: Word,
    pub(crate) priority: Option<Data>,
    pub(crate) root: Element,
}

/// A node.
pub(crate) struct Element {
    pub(crate) ty: Word,
    pub(crate) name: Option<Word>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) children: Vec<Element>,
    pub(crate) dialect: Dialect,
    /// Whether it is written `<Action ID="…"/>` or the like, and so names no tree.
    pub(crate) is_explicit: bool,
}

/// Whose words a file speaks, beside ours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// JSON and YAML: BehaviorTree.js.
    Js,
    /// XML that does not say `BTCPP_format="4"`.
    Cpp3,
    Cpp4,
}

impl WrittenFile {
    pub(crate) fn note_remark(&mut self, span: &Span) {
        self.remark.get_or_insert_with(|| span.clone());
    }
}

impl Element {
    /// Takes the place of a child whose fault is reported, so that its parent is still checked.
    pub(super) fn stand_in(span: &Span) -> Self {
        Self {
            ty: Word::new("success", span),
            name: None,
            entries: Vec::new(),
            children: Vec::new(),
            dialect: Dialect::Js,
            is_explicit: true,
        }
    }
}
