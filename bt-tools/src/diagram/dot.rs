use std::fmt;

use super::{Figure, RUNNING_FILL, RUNNING_LINE, vertices};
use crate::Outline;
use crate::text::one_line;

pub(crate) struct Dot<'a>(pub &'a Outline);

impl fmt::Display for Dot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let title = escape(&one_line(&self.0.shape.name));
        writeln!(f, "digraph {{")?;
        writeln!(f, "    graph [label=\"{title}\", labelloc=t, ordering=out, fontname=\"sans-serif\"];")?;
        writeln!(f, "    node [shape=box, style=filled, fillcolor=white, fontname=\"sans-serif\"];")?;
        let thick = format!("color=\"{RUNNING_LINE}\", penwidth=3");
        for vertex in vertices(self.0) {
            let id = vertex.id;
            let lines: Vec<_> = vertex.lines.iter().map(|line| escape(line)).collect();
            write!(f, "    n{id} [label=\"{}\"", lines.join("\\n"))?;
            f.write_str(match vertex.figure {
                Figure::Branch => "",
                Figure::Subtree => ", peripheries=2",
                Figure::Condition => ", shape=ellipse",
                Figure::Leaf => ", style=\"filled,rounded\"",
            })?;
            if vertex.running {
                write!(f, ", class=running, fillcolor=\"{RUNNING_FILL}\", {thick}")?;
            }
            writeln!(f, "];")?;
            match vertex.parent {
                Some(parent) if vertex.running => writeln!(f, "    n{parent} -> n{id} [{thick}];")?,
                Some(parent) => writeln!(f, "    n{parent} -> n{id};")?,
                None => {}
            }
        }
        writeln!(f, "}}")
    }
}

/// Graphviz reads entities such as `&lt;` in plain labels too.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
