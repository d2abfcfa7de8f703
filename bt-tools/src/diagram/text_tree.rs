use std::fmt;

use crate::Outline;
use crate::text::one_line;

pub(crate) fn write_text(outline: &Outline, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let nodes = &outline.shape.nodes;
    let last_children: std::collections::HashMap<_, _> = nodes.iter().map(|node| node.parent).zip(0u32..).collect();

    writeln!(f, "{}", one_line(&outline.shape.name))?;
    // Each node above the current one, and whether it is a last child.
    let mut above: Vec<(u32, bool)> = Vec::new();
    for (id, node) in (0..).zip(nodes) {
        while above.pop_if(|(id, _)| Some(*id) != node.parent).is_some() {}
        for (_, is_last) in &above {
            f.write_str(if *is_last { "   " } else { "│  " })?;
        }
        let is_last = last_children[&node.parent] == id;
        f.write_str(if is_last { "└─ " } else { "├─ " })?;
        if let Some(name) = &node.name {
            write!(f, "{}: ", one_line(name))?;
        }
        f.write_str(&one_line(&node.source))?;
        if outline.running[id as usize] {
            f.write_str("  ◀ running")?;
        }
        writeln!(f)?;
        above.push((id, is_last));
    }
    Ok(())
}
