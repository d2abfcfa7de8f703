use core::fmt;

use super::Inspect;

/// The running nodes of a tree, from [`Inspect::path`].
///
/// It prints as `root > flee > MoveTo`, with a line for each running branch of a `parallel` or a
/// `custom` node, and as nothing when the tree is not running.
#[derive(Debug)]
pub struct Path<'a, T: ?Sized>(pub(super) &'a T);

impl<T: Inspect + ?Sized> Path<'_, T> {
    fn write_down_to(&self, id: u32, is_tip: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(node) = self.0.node(id) else {
            return Ok(());
        };
        match node.parent {
            Some(parent) => {
                self.write_down_to(parent, false, f)?;
                write!(f, " > {}", node.label)
            }
            None if is_tip => f.write_str(node.label),
            None => f.write_str(node.name.unwrap_or("root")),
        }
    }
}

impl<T: Inspect + ?Sized> fmt::Display for Path<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut result = Ok(());
        let mut separator = "";
        self.0.visit_running(&mut |tip| {
            result = result.and_then(|()| f.write_str(separator)).and_then(|()| self.write_down_to(tip, true, f));
            separator = "\n";
        });
        result
    }
}
