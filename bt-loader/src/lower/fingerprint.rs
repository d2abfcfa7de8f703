//! The hash by which a save knows its tree. Saves hold it, so it never changes.

use bt_files::{Expr, Kind, Node, Pattern, fold};

/// Covers kinds, nesting, names, node types, events, and which variable each key is bound to; not
/// constants, counts, durations, weights, thresholds or the order of keys.
pub(super) fn of(root: &Node) -> u64 {
    let mut hash = Fnv(0xCBF2_9CE4_8422_2325);
    for node in root.walk() {
        hash.add(node.kind.keyword());
        hash.add(&node.children.len().to_string());
        hash.add(node.name.as_ref().map_or("", |name| &name.text));
        match &node.kind {
            Kind::Leaf(user) | Kind::Custom(user) => {
                hash.add(&fold(&user.ty.text));
                let bound = user.settings.iter().filter_map(|setting| match &setting.value {
                    Expr::Variable(variable) => Some((fold(&setting.key.text), &variable.text)),
                    _ => None,
                });
                let mut bound: Vec<_> = bound.collect();
                bound.sort();
                for (key, variable) in bound {
                    hash.add(&key);
                    hash.add(variable);
                }
            }
            Kind::Passes(_, Some(_)) => hash.add("counted"),
            Kind::Events(arms) => {
                for arm in arms {
                    if let Pattern::Event { name, .. } = &arm.pattern {
                        hash.add(&fold(&name.text));
                    }
                }
            }
            _ => {}
        }
    }
    hash.0
}

struct Fnv(u64);

impl Fnv {
    /// No text holds the byte that ends it.
    fn add(&mut self, text: &str) {
        for byte in text.bytes().chain([0xFF]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
        }
    }
}
