//! Draws an outline as text, Mermaid or DOT.

mod dot;
mod mermaid;
mod text_tree;

use bt_runtime::inspect::Kind;

pub(crate) use dot::Dot;
pub(crate) use mermaid::Mermaid;
pub(crate) use text_tree::write_text;

use crate::Outline;
use crate::text::{one_line, shorten};

/// More source than this makes a box wider than the rest of its diagram.
const SOURCE_LIMIT: usize = 60;
const RUNNING_FILL: &str = "#dbeafe";
const RUNNING_LINE: &str = "#1d4ed8";

#[derive(Clone, Copy)]
enum Figure {
    Branch,
    Subtree,
    Condition,
    Leaf,
}

/// A node as Mermaid and DOT draw it.
struct Vertex {
    id: usize,
    parent: Option<u32>,
    figure: Figure,
    lines: Vec<String>,
    running: bool,
}

fn vertices(outline: &Outline) -> impl Iterator<Item = Vertex> {
    let nodes = &outline.shape.nodes;
    nodes.iter().enumerate().map(|(id, node)| {
        let next_parent = nodes.get(id + 1).and_then(|next| next.parent);
        let figure = if node.kind == Kind::Subtree.keyword() {
            Figure::Subtree
        } else if next_parent.is_some_and(|parent| parent as usize == id) {
            Figure::Branch
        } else if node.kind == Kind::Condition.keyword() {
            Figure::Condition
        } else {
            Figure::Leaf
        };
        let name = node.name.as_deref().map(one_line);
        let source = shorten(one_line(&node.source), SOURCE_LIMIT);
        Vertex {
            id,
            parent: node.parent,
            figure,
            lines: name.into_iter().chain([source]).collect(),
            running: outline.running[id],
        }
    })
}
