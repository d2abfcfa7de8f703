//! Trees of one macro call that contain each other. Across calls, rustc reports the cycle.

use crate::syntax::{Declaration, Kind, Node, Report};
use crate::tokens::{is_punct, to_vec};

pub(crate) fn subtree_cycles(declarations: &mut [Declaration], report: &mut Report) {
    let names: Vec<String> = declarations.iter().map(|declaration| declaration.name.to_string()).collect();
    let mut uses: Vec<Vec<usize>> = declarations
        .iter()
        .map(|declaration| declaration.tree.root.walk().filter_map(|node| used_tree(node, &names)).collect())
        .collect();
    for (index, declaration) in declarations.iter_mut().enumerate() {
        super::retain(&mut declaration.tree.root, &mut |node| {
            let is_self = matches!(&node.kind, Kind::Subtree(subtree) if subtree.label == "Self");
            let Some(inner) = used_tree(node, &names).or(is_self.then_some(index)) else {
                return true;
            };
            let Some(path) = path_between(inner, index, &uses) else {
                return true;
            };
            let cycle: Vec<&str> = std::iter::once(index).chain(path).map(|tree| names[tree].as_str()).collect();
            let message = format!(
                "`{}` contains itself ({}): to go round again, use `loop` or `repeat`",
                names[index],
                cycle.join(" > ")
            );
            report.error(node.span.clone(), message);
            uses[index].retain(|&other| other != inner);
            false
        });
    }
}

fn used_tree(node: &Node, names: &[String]) -> Option<usize> {
    let Kind::Subtree(subtree) = &node.kind else {
        return None;
    };
    let tokens = to_vec(&subtree.ty);
    let is_path = is_punct(tokens.get(1), ':') && !is_punct(tokens.get(3), '<');
    let first = tokens.first().filter(|_| !is_path)?.to_string();
    names.iter().position(|name| *name == first)
}

/// The shortest chain of trees from `from` to `to`, with both ends.
fn path_between(from: usize, to: usize, uses: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut reached_from = vec![None; uses.len()];
    let mut queue = std::collections::VecDeque::from([from]);
    while let Some(tree) = queue.pop_front() {
        if tree == to {
            let mut path: Vec<usize> = std::iter::successors(Some(to), |&tree| reached_from[tree]).collect();
            path.reverse();
            return Some(path);
        }
        for &next in &uses[tree] {
            if next != from && reached_from[next].is_none() {
                reached_from[next] = Some(tree);
                queue.push_back(next);
            }
        }
    }
    None
}
